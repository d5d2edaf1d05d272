//! The primitive operations on integers that are split into limbs. Rules say the rest in terms of these.
//!
//! A product takes time quadratic in the number of limbs, a shift `n log n`, and the others linear.

use super::Legalizer;
use crate::Result;
use crate::ir::{CondCode, Opcode, Type, Value, op, ty};
use crate::rules::Values;

impl Legalizer<'_> {
    /// Does a node on wide integers, if it is a primitive.
    pub(super) fn split_into_limbs(&mut self, inst: Value) -> Result<Option<Value>> {
        let (opcode, ty) = (self.body[inst].opcode, self.body.ty(inst));
        let operands = self.operands(inst);
        match opcode {
            op::ATOMIC_CAS => return self.exchange_pair(inst).map(Some),
            op::MULHU => return self.high_product(op::ZEXT, operands[0], operands[1]).map(Some),
            op::MULHS => return self.high_product(op::SEXT, operands[0], operands[1]).map(Some),
            op::SITOFP | op::UITOFP => return self.wide_to_float(inst).map(Some),
            op::FPTOSI | op::FPTOUI => return self.float_to_wide(inst).map(Some),
            _ => {}
        }
        let mut limbs_of = |index: usize| operands.get(index).map_or(Ok(Values::new()), |&v| self.registers(v));
        let (a, b) = (limbs_of(0)?, limbs_of(1)?);
        let mut limbs = match opcode {
            op::SETCC => return self.compare_limbs(self.body.cond_code(inst), &a, &b).map(Some),
            op::AND | op::OR | op::XOR => a.iter().zip(b).map(|(&a, b)| self.binary(opcode, a, b)).collect(),
            op::ADD | op::SUB => self.add_limbs(opcode, &a, &b),
            op::MUL => self.multiply_limbs(&a, &b),
            op::SHL | op::SRL | op::SRA => self.shift_limbs(opcode, a, b[0]),
            op::BSWAP | op::BITREVERSE => a.iter().rev().map(|&limb| self.unary(opcode, limb)).collect(),
            op::CTPOP | op::CTLZ | op::CTTZ => self.count_in_limbs(opcode, a).map(|count| Values::from_slice(&[count])),
            op::UDIV | op::UREM if self.is_short_divisor(&b) => self.divide_limbs(opcode, a, b[0]),
            _ => return Ok(None),
        }?;
        limbs.resize((ty.bits() / self.types.limb.bits()) as usize, self.body.imm(self.types.limb, 0));
        Ok(Some(self.bundle(ty, &limbs)))
    }

    /// The sum or difference of two limbs, and as a limb its carry or borrow.
    fn with_carry(&mut self, opcode: Opcode, a: Value, b: Value) -> Result<(Value, Value)> {
        let limb = self.types.limb;
        if self.constant(b) == Some(0) {
            return Ok((a, self.body.imm(limb, 0)));
        } else if self.constant(a) == Some(0) && opcode == op::ADD {
            return Ok((b, self.body.imm(limb, 0)));
        }
        let node = self.node(if opcode == op::ADD { op::UADDO } else { op::USUBO }, limb);
        let both = self.make_with_results(node, &[limb, ty::I1], &[a, b])?;
        Ok((self.result(both, 0), self.inst(op::ZEXT, limb, &[self.result(both, 1)])?))
    }

    /// Adds or subtracts `b` and a carry. What is carried out replaces the carry.
    fn add_step(&mut self, opcode: Opcode, a: Value, b: Value, carry: &mut Value) -> Result<Value> {
        let (partial, first) = self.with_carry(opcode, a, b)?;
        let (sum, second) = self.with_carry(opcode, partial, *carry)?;
        *carry = self.binary(op::ADD, first, second)?;
        Ok(sum)
    }

    fn add_limbs(&mut self, opcode: Opcode, a: &[Value], b: &[Value]) -> Result<Values> {
        let mut carry = self.body.imm(self.types.limb, 0);
        a.iter().zip(b).map(|(&a, &b)| self.add_step(opcode, a, b, &mut carry)).collect()
    }

    fn multiply_limbs(&mut self, a: &[Value], b: &[Value]) -> Result<Values> {
        let zero = self.body.imm(self.types.limb, 0);
        let mut product = Values::from_elem(zero, a.len());
        for (row, &factor) in b.iter().enumerate().filter(|pair| *pair.1 != zero) {
            let mut carry = zero;
            for (sum, &limb) in product[row..].iter_mut().zip(a) {
                let mut half = |opcode| if limb == zero { Ok(zero) } else { self.binary(opcode, limb, factor) };
                let (low, high) = (half(op::MUL)?, half(op::MULHU)?);
                *sum = self.add_step(op::ADD, *sum, low, &mut carry)?;
                carry = self.binary(op::ADD, high, carry)?;
            }
        }
        Ok(product)
    }

    fn high_product(&mut self, extend: Opcode, a: Value, b: Value) -> Result<Value> {
        let ty = self.body.ty(a);
        let double = Type::int(2 * ty.bits());
        let (a, b) = (self.inst(extend, double, &[a])?, self.inst(extend, double, &[b])?);
        let product = self.binary(op::MUL, a, b)?;
        let limbs = self.pieces(product)?;
        Ok(self.bundle(ty, &limbs[limbs.len() / 2..]))
    }

    /// Moves whole limbs by each high bit of the count in turn, and then shifts by the low bits.
    fn shift_limbs(&mut self, opcode: Opcode, mut limbs: Values, count: Value) -> Result<Values> {
        let (ty, length) = (self.types.limb, limbs.len());
        let fill = match opcode {
            op::SRA => self.with_number(op::SRA, limbs[length - 1], ty.bits() - 1)?,
            _ => self.body.imm(ty, 0),
        };
        // From here on, bits move toward the first limb.
        if opcode == op::SHL {
            limbs.reverse();
        }
        for distance in (0..).map(|stage| 1 << stage).take_while(|&distance| distance < length) {
            let bit = self.with_number(op::AND, count, distance as u32 * ty.bits())?;
            let moves = self.compare_with(CondCode::SETNE, bit, 0)?;
            for index in 0..length {
                limbs[index] =
                    self.select(moves, limbs.get(index + distance).copied().unwrap_or(fill), limbs[index])?;
            }
        }
        let count = self.with_number(op::AND, count, ty.bits() - 1)?;
        if self.constant(count) != Some(0) {
            for index in 0..length {
                limbs[index] = match limbs.get(index + 1) {
                    Some(&next) if opcode == op::SHL => self.inst(op::FSHL, ty, &[limbs[index], next, count])?,
                    Some(&next) => self.inst(op::FSHR, ty, &[next, limbs[index], count])?,
                    None => self.binary(opcode, limbs[index], count)?,
                };
            }
        }
        if opcode == op::SHL {
            limbs.reverse();
        }
        Ok(limbs)
    }

    /// The highest limbs that differ decide. Only the top one has a sign.
    fn compare_limbs(&mut self, code: CondCode, a: &[Value], b: &[Value]) -> Result<Value> {
        use CondCode::*;
        let unsigned = match code {
            SETLT => SETULT,
            SETLE => SETULE,
            SETGT => SETUGT,
            SETGE => SETUGE,
            _ => code,
        };
        let mut answer = self.setcc(unsigned, a[0], b[0])?;
        for index in 1..a.len() {
            let here = self.setcc(if index + 1 == a.len() { code } else { unsigned }, a[index], b[index])?;
            answer = match code {
                SETEQ => self.binary(op::AND, answer, here)?,
                SETNE => self.binary(op::OR, answer, here)?,
                _ => {
                    let equal = self.setcc(SETEQ, a[index], b[index])?;
                    self.select(equal, answer, here)?
                }
            };
        }
        Ok(answer)
    }

    fn count_in_limbs(&mut self, opcode: Opcode, mut limbs: Values) -> Result<Value> {
        // The limb where counting starts comes last.
        if opcode == op::CTTZ {
            limbs.reverse();
        }
        let mut total = self.unary(opcode, limbs[0])?;
        for &limb in &limbs[1..] {
            let here = self.unary(opcode, limb)?;
            total = self.binary(op::ADD, total, here)?;
            if opcode != op::CTPOP {
                let goes_on = self.compare_with(CondCode::SETEQ, limb, 0)?;
                total = self.select(goes_on, total, here)?;
            }
        }
        Ok(total)
    }

    /// Whether these are the limbs of a constant that fits in half of one, as the width in a funnel shift does.
    fn is_short_divisor(&self, limbs: &[Value]) -> bool {
        self.constant(limbs[0]).is_some_and(|low| low >> (self.types.limb.bits() / 2) == 0)
            && limbs[1..].iter().all(|&limb| self.constant(limb) == Some(0))
    }

    /// Long division, with half a limb for a digit.
    fn divide_limbs(&mut self, opcode: Opcode, mut limbs: Values, divisor: Value) -> Result<Values> {
        let half = self.types.limb.bits() / 2;
        let mut remainder = self.body.imm(self.types.limb, 0);
        if opcode == op::UREM && self.body[divisor].aux.is_power_of_two() {
            limbs.truncate(1);
            return Ok(Values::from_slice(&[self.binary(op::UREM, limbs[0], divisor)?]));
        }
        for limb in limbs.iter_mut().rev() {
            let digits = [self.with_number(op::SRL, *limb, half)?, self.clear_above(*limb, half)?];
            *limb = self.body.imm(self.types.limb, 0);
            for digit in digits {
                let dividend = self.append_digit(remainder, digit)?;
                let quotient = self.binary(op::UDIV, dividend, divisor)?;
                remainder = self.binary(op::UREM, dividend, divisor)?;
                *limb = self.append_digit(*limb, quotient)?;
            }
        }
        Ok(if opcode == op::UDIV { limbs } else { Values::from_slice(&[remainder]) })
    }

    fn append_digit(&mut self, number: Value, digit: Value) -> Result<Value> {
        let shifted = self.with_number(op::SHL, number, self.types.limb.bits() / 2)?;
        self.binary(op::OR, shifted, digit)
    }
}
