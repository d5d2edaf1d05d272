//! Puts a node's operands in their canonical order, and evaluates a node on constants.
//!
//! Integers of at most 64 bits are folded here, and wider ones limb by limb. Floats are folded only where the result is
//! exact and no denormal or NaN takes part, so that no mode can matter.

use super::Legalizer;
use super::floats::Format;
use crate::analysis::known_bits::sign_extend;
use crate::ir::{CondCode, Flags, Opcode, Type, Value, op};
use crate::rules::float_bits;
use crate::target::Properties;

impl Legalizer<'_> {
    /// The value of a node, if no instruction is needed for it.
    #[inline]
    pub(super) fn fold(&mut self, inst: Value, properties: Properties) -> Option<Value> {
        if !properties.contains(Properties::LANEWISE) {
            return None;
        }
        let (opcode, ty) = (self.body[inst].opcode, self.body.ty(inst));
        if opcode == op::SETCC && self.body[inst].flags.contains(Flags::NNAN) && !ty.is_vector() {
            match without_nans(self.body.cond_code(inst)) {
                CondCode::SETTRUE => return Some(self.body.imm(ty, 1)),
                CondCode::SETFALSE => return Some(self.body.imm(ty, 0)),
                code => self.body.operands_mut(inst)[2] = self.body.tag(code),
            }
        }
        let operands = self.body.operands(inst);
        if matches!(opcode, op::ZEXT | op::SEXT | op::TRUNC) && self.body.ty(operands[0]) == ty {
            return Some(operands[0]);
        }
        let a = self.constant(*operands.first()?)?;
        if opcode == op::SELECT {
            return (!self.body.ty(operands[0]).is_vector()).then(|| operands[if a != 0 { 1 } else { 2 }]);
        }
        let Some(b) = operands.get(1).map_or(Some(0), |&b| self.constant(b)) else {
            if opcode == op::SETCC {
                self.body.operands_mut(inst)[2] = self.body.tag(swapped(self.body.cond_code(inst)));
            }
            if opcode == op::SETCC || properties.contains(Properties::COMMUTATIVE) {
                self.body.operands_mut(inst).swap(0, 1);
            }
            return None;
        };
        let from = self.body.ty(operands[0]);
        let bits = if ty.is_vector() || ty.bits() > 64 {
            return None;
        } else if opcode == op::SETCC && from.is_int() {
            compare(self.body.cond_code(inst), from.bits(), a, b)?.into()
        } else if from.is_int() && ty.is_int() {
            integer(opcode, from.bits(), a, b)?
        } else {
            float(opcode, from, ty, a)?
        };
        Some(self.body.imm(ty, bits))
    }

    /// The bits of a constant of at most 64 bits. `undef` may as well be 0.
    #[inline]
    pub(super) fn constant(&self, value: Value) -> Option<u64> {
        let node = &self.body[value];
        (node.opcode == op::IMM || node.opcode == op::UNDEF && node.ty.bits() <= 64).then_some(node.aux)
    }
}

/// A shift by the width or more gives what shifting one place at a time would.
fn integer(opcode: Opcode, bits: u32, a: u64, b: u64) -> Option<u64> {
    let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
    let (count, unused) = (b.min(64) as u32, 64 - bits);
    Some(match opcode {
        op::ADD => a.wrapping_add(b),
        op::SUB => a.wrapping_sub(b),
        op::MUL => a.wrapping_mul(b),
        op::AND => a & b,
        op::OR => a | b,
        op::XOR => a ^ b,
        op::SHL => a.unbounded_shl(count),
        op::SRL => a.unbounded_shr(count),
        op::SRA => signed_a.unbounded_shr(count) as u64,
        op::UDIV => a.checked_div(b)?,
        op::UREM => a.checked_rem(b)?,
        op::SDIV => signed_a.checked_div(signed_b)? as u64,
        op::SREM => signed_a.checked_rem(signed_b)? as u64,
        op::MULHU => ((u128::from(a) * u128::from(b)) >> bits) as u64,
        op::MULHS => ((i128::from(signed_a) * i128::from(signed_b)) >> bits) as u64,
        op::TRUNC | op::ZEXT => a,
        op::SEXT => signed_a as u64,
        op::SEXT_INREG if count != 0 => sign_extend(a, count) as u64,
        op::UMIN => a.min(b),
        op::UMAX => a.max(b),
        op::SMIN => signed_a.min(signed_b) as u64,
        op::SMAX => signed_a.max(signed_b) as u64,
        op::ABS => signed_a.unsigned_abs(),
        op::CTPOP => a.count_ones().into(),
        op::CTLZ => (a.leading_zeros() - unused).into(),
        op::CTTZ => a.trailing_zeros().min(bits).into(),
        op::BSWAP => a.swap_bytes() >> unused,
        op::BITREVERSE => a.reverse_bits() >> unused,
        _ => return None,
    })
}

fn compare(code: CondCode, bits: u32, a: u64, b: u64) -> Option<bool> {
    let order = if is_signed(code) { sign_extend(a, bits).cmp(&sign_extend(b, bits)) } else { a.cmp(&b) };
    Some(match code {
        CondCode::SETEQ => order.is_eq(),
        CondCode::SETNE => order.is_ne(),
        CondCode::SETLT | CondCode::SETULT => order.is_lt(),
        CondCode::SETLE | CondCode::SETULE => order.is_le(),
        CondCode::SETGT | CondCode::SETUGT => order.is_gt(),
        CondCode::SETGE | CondCode::SETUGE => order.is_ge(),
        _ => return None,
    })
}

fn float(opcode: Opcode, from: Type, to: Type, a: u64) -> Option<u64> {
    let exactly = |number: f64| {
        let format = Format::of(to)?;
        Some(float_bits(to, number)).filter(|&bits| format.normal_value(bits) == Some(number))
    };
    let whole = |number: i128| (number.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).then_some(number as f64);
    match opcode {
        op::FNEG => Some(a ^ Format::of(from)?.sign()),
        op::FABS => Some(a & !Format::of(from)?.sign()),
        op::FPEXT | op::FPTRUNC => exactly(Format::of(from)?.normal_value(a)?),
        op::UITOFP => exactly(whole(a.into())?),
        op::SITOFP => exactly(whole(sign_extend(a, from.bits()).into())?),
        _ => None,
    }
}

/// Whether the code compares integers as signed numbers.
pub(super) fn is_signed(code: CondCode) -> bool {
    matches!(code, CondCode::SETLT | CondCode::SETLE | CondCode::SETGT | CondCode::SETGE)
}

/// The code that gives the same answer once the operands have changed places.
fn swapped(code: CondCode) -> CondCode {
    use CondCode::*;
    let pairs =
        [(SETOLT, SETOGT), (SETOLE, SETOGE), (SETULT, SETUGT), (SETULE, SETUGE), (SETLT, SETGT), (SETLE, SETGE)];
    pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|pair| pair.0 == code).map_or(code, |pair| pair.1)
}

/// The code for a float comparison in which no operand is a NaN.
fn without_nans(code: CondCode) -> CondCode {
    use CondCode::*;
    match code {
        SETOEQ | SETUEQ => SETEQ,
        SETONE | SETUNE => SETNE,
        SETOLT | SETULT => SETLT,
        SETOLE | SETULE => SETLE,
        SETOGT | SETUGT => SETGT,
        SETOGE | SETUGE => SETGE,
        SETO => SETTRUE,
        SETUO => SETFALSE,
        _ => code,
    }
}
