//! The float operations that depend on the format's fields: class tests, saturation, and conversions to and from wide
//! integers. All of them round correctly.

use smallvec::SmallVec;

use super::Legalizer;
use crate::Result;
use crate::ir::{CondCode, Kind, Type, Value, op, ty};
use crate::rules::float_bits;

/// The widths of a binary float's fields.
#[derive(Clone, Copy)]
pub(super) struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    pub(super) fn of(ty: Type) -> Option<Format> {
        let exponent = match ty.kind() {
            Kind::Half => 5,
            Kind::BFloat | Kind::Float => 8,
            Kind::Double => 11,
            _ => return None,
        };
        Some(Format { exponent, fraction: ty.element_bits() - 1 - exponent })
    }

    pub(super) fn sign(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    fn bias(self) -> u32 {
        (1 << (self.exponent - 1)) - 1
    }

    fn smallest_normal(self) -> u64 {
        1 << self.fraction
    }

    fn infinity(self) -> u64 {
        self.sign() - self.smallest_normal()
    }

    /// The number that `bits` stand for, unless it is a denormal or a NaN.
    pub(super) fn normal_value(self, bits: u64) -> Option<f64> {
        let magnitude = match bits & !self.sign() {
            0 => 0.0,
            bits if bits == self.infinity() => f64::INFINITY,
            bits if (self.smallest_normal()..self.infinity()).contains(&bits) => {
                f64::from_bits((bits << (52 - self.fraction)) + (u64::from(1023 - self.bias()) << 52))
            }
            _ => return None,
        };
        Some(if bits & self.sign() == 0 { magnitude } else { -magnitude })
    }
}

impl Legalizer<'_> {
    fn format(&self, inst: Value, ty: Type) -> Result<Format> {
        Format::of(ty).filter(|_| self.types.contains(ty)).ok_or_else(|| self.unsupported(self.body[inst].opcode, ty))
    }

    /// Expands a scalar node that no rule can say for every format and width.
    pub(super) fn expand_float(&mut self, inst: Value) -> Result<Option<Value>> {
        match self.body[inst].opcode {
            op::IS_FPCLASS => self.test_class(inst).map(Some),
            op::FPTOSI_SAT | op::FPTOUI_SAT => self.saturate(inst).map(Some),
            _ => Ok(None),
        }
    }

    /// Each class is a range of magnitudes, so neighbours that are asked for with the same signs share one comparison.
    fn test_class(&mut self, inst: Value) -> Result<Value> {
        let value = self.body.operand(inst, 0);
        let format = self.format(inst, self.body.ty(value))?;
        let mask = self.constant(self.body.operand(inst, 1));
        let mask = mask.ok_or_else(|| self.error("the classes that `is_fpclass` tests for must be a constant"))?;
        let (normal, infinity) = (format.smallest_normal(), format.infinity());
        // Where each class starts, and its bits in the mask when positive and when negative.
        let classes = [
            (0, 6, 5),
            (1, 7, 4),
            (normal, 8, 3),
            (infinity, 9, 2),
            (infinity + 1, 0, 0),
            (infinity + normal / 2, 1, 1),
        ];
        let mut ranges: SmallVec<[(u64, [bool; 2]); 8]> = classes
            .iter()
            .map(|&(start, plus, minus)| (start, [plus, minus].map(|bit| mask >> bit & 1 != 0)))
            .collect();
        ranges.dedup_by_key(|range| range.1);
        ranges.push((format.sign(), [false; 2]));

        let bits = self.bitcast(value, Type::int(self.body.ty(value).bits()))?;
        let mut answer = self.body.imm(ty::I1, 0);
        for pair in ranges.windows(2) {
            let ((start, signs), end) = (pair[0], pair[1].0);
            let (tested, first) = match signs {
                [false, false] => continue,
                [true, false] => (bits, start),
                [false, true] => (bits, start | format.sign()),
                [true, true] => (self.with_number(op::AND, bits, (format.sign() - 1) as i64)?, start),
            };
            let distance = self.with_number(op::SUB, tested, first as i64)?;
            let inside = self.compare_with(CondCode::SETULT, distance, (end - start) as i64)?;
            answer = self.binary(op::OR, answer, inside)?;
        }
        Ok(answer)
    }

    /// The operand of a conversion, in a format that has arithmetic everywhere.
    fn at_least_single(&mut self, inst: Value) -> Result<(Value, Format)> {
        let mut value = self.body.operand(inst, 0);
        if self.body.ty(value).bits() < 32 {
            value = self.inst(op::FPEXT, ty::F32, &[value])?;
        }
        Ok((value, self.format(inst, self.body.ty(value))?))
    }

    fn saturate(&mut self, inst: Value) -> Result<Value> {
        let (ty, signed) = (self.body.ty(inst), self.body[inst].opcode == op::FPTOSI_SAT);
        let (value, _) = self.at_least_single(inst)?;
        let float = self.body.ty(value);
        let bits = ty.bits() - u32::from(signed);
        // The first number beyond the range, or infinity.
        let limit = 2f64.powi(bits as i32);
        let (largest, zero) = (self.largest(ty, bits)?, self.body.int(ty, 0));
        let mut cases = SmallVec::<[_; 3]>::new();
        cases.push((CondCode::SETOGE, limit, largest));
        if signed {
            cases.push((CondCode::SETOLE, -limit, self.with_number(op::XOR, largest, -1)?));
        }
        cases.push((if signed { CondCode::SETUO } else { CondCode::SETULE }, 0.0, zero));
        let mut result = self.inst(if signed { op::FPTOSI } else { op::FPTOUI }, ty, &[value])?;
        for (code, bound, instead) in cases {
            let bound = self.body.imm(float, float_bits(float, bound));
            let applies = self.setcc(code, value, bound)?;
            result = self.select(applies, instead, result)?;
        }
        Ok(result)
    }

    /// Shifts the significand into place.
    pub(super) fn float_to_wide(&mut self, inst: Value) -> Result<Value> {
        let (value, format) = self.at_least_single(inst)?;
        let (ty, width) = (self.body.ty(inst), self.body.ty(value).bits());
        let bits = self.bitcast(value, Type::int(width))?;
        let magnitude = self.with_number(op::AND, bits, (format.sign() - 1) as i64)?;
        let biased = self.with_number(op::SRL, magnitude, format.fraction)?;
        let fraction = self.with_number(op::AND, bits, (format.smallest_normal() - 1) as i64)?;
        let significand = self.with_number(op::OR, fraction, format.smallest_normal() as i64)?;

        let whole_from = self.body.int(Type::int(width), (format.bias() + format.fraction).into());
        let right = self.binary(op::USUBSAT, whole_from, biased)?;
        let right = self.with_number(op::UMIN, right, width - 1)?;
        let left = self.binary(op::USUBSAT, biased, whole_from)?;
        let truncated = self.binary(op::SRL, significand, right)?;
        let (truncated, left) = (self.resize(truncated, ty, op::ZEXT)?, self.resize(left, ty, op::ZEXT)?);
        let unsigned = self.binary(op::SHL, truncated, left)?;
        if self.body[inst].opcode == op::FPTOUI {
            return Ok(unsigned);
        }
        let zero = self.body.int(ty, 0);
        let negated = self.binary(op::SUB, zero, unsigned)?;
        let is_negative = self.compare_with(CondCode::SETLT, bits, 0)?;
        self.select(is_negative, negated, unsigned)
    }

    /// Converts the leading bits that fill one limb, with its lowest bit set if any below them is, and scales that.
    pub(super) fn wide_to_float(&mut self, inst: Value) -> Result<Value> {
        let (value, float, limb) = (self.body.operand(inst, 0), self.body.ty(inst), self.types.limb);
        let (format, ty) = (self.format(inst, float)?, self.body.ty(value));
        if limb.bits() < format.fraction + 3 {
            return Err(self.unsupported(self.body[inst].opcode, ty));
        }
        let signed = self.body[inst].opcode == op::SITOFP;
        let magnitude = if signed { self.unary(op::ABS, value)? } else { value };
        let zeros = self.unary(op::CTLZ, magnitude)?;
        let zeros = self.inst(op::TRUNC, limb, &[zeros])?;
        let most = self.body.int(limb, (ty.bits() - limb.bits()).into());
        let left = self.binary(op::UMIN, zeros, most)?;
        let count = self.inst(op::ZEXT, ty, &[left])?;
        let normalized = self.binary(op::SHL, magnitude, count)?;
        let limbs = self.pieces(normalized)?;
        let (&leading, below) = limbs.split_last().expect("a wide integer has limbs");
        let lost = below[1..].iter().try_fold(below[0], |lost, &limb| self.binary(op::OR, lost, limb))?;
        let sticky = self.with_number(op::UMIN, lost, 1)?;
        let leading = self.binary(op::OR, leading, sticky)?;
        let rounded = self.inst(op::UITOFP, float, &[leading])?;

        // A scale that the format cannot hold may be cut down: the product overflows all the same.
        let exponent = self.binary(op::SUB, most, left)?;
        let exponent = self.with_number(op::UMIN, exponent, format.bias())?;
        let biased = self.with_number(op::ADD, exponent, format.bias())?;
        let scale = self.with_number(op::SHL, biased, format.fraction)?;
        let scale = self.resize(scale, Type::int(float.bits()), op::ZEXT)?;
        let scale = self.bitcast(scale, float)?;
        let result = self.binary(op::FMUL, rounded, scale)?;
        if !signed {
            return Ok(result);
        }
        let negated = self.unary(op::FNEG, result)?;
        let is_negative = self.compare_with(CondCode::SETLT, value, 0)?;
        self.select(is_negative, negated, result)
    }
}
