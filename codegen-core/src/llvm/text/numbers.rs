//! Integer and floating-point literals.

use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::{SmallVec, smallvec};

use super::Parser;
use crate::ir::{Kind, Type, Value, ty};
use crate::{Diagnostic, Result};

type Limbs = SmallVec<[u64; 4]>;

impl Parser<'_> {
    /// A literal that opens with a digit, a sign, `u0x` or `s0x`.
    #[inline]
    pub(super) fn number_literal(&mut self, ty: Type) -> Result<Value> {
        let negative = self.input.peek() == b'-';
        if ty.is_int()
            && ty.bits() <= 64
            && let Some(number) = self.input.eat_number(negative.into())
        {
            return Ok(self.builder.body.imm(ty, if negative { number.wrapping_neg() } else { number }));
        }
        self.rarer_literal(ty)
    }

    #[inline(never)]
    fn rarer_literal(&mut self, ty: Type) -> Result<Value> {
        let rest = self.input.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let text = str::from_utf8(&rest[..length]).unwrap_or_default();
        let limbs = match ty {
            _ if ty.is_int() => integer(text, ty.bits()),
            _ if ty.is_float() => float(text, ty),
            _ => None,
        };
        let limbs = limbs.ok_or_else(|| self.bad_literal(text, ty))?;
        self.input.advance(length);
        Ok(self.builder.scalar(ty, &limbs))
    }

    #[cold]
    fn bad_literal(&self, text: &str, ty: Type) -> Diagnostic {
        let (shown, name) = (&text[..text.len().min(60)], self.module.types.display(ty));
        if ty.is_float() && float(text, ty::F64).is_some() {
            return self.input.error(format!("`{name}` cannot hold `{shown}` exactly"));
        }
        self.input.error(format!("`{shown}` is not a constant of type `{name}`"))
    }
}

/// As in LLVM, the bits that do not fit are dropped.
fn integer(text: &str, bits: u32) -> Option<Limbs> {
    let (digits, radix) = match text.as_bytes() {
        [b'-', ..] => (&text[1..], 10),
        [b'u' | b's', b'0', b'x', ..] => (&text[3..], 16),
        _ => (text, 10),
    };
    let mut limbs: Limbs = smallvec![0; bits.div_ceil(64) as usize];
    for digit in Some(digits).filter(|digits| !digits.is_empty())?.chars() {
        multiply_add(&mut limbs, radix.into(), digit.to_digit(radix)?.into());
    }
    if text.starts_with('-') {
        limbs.iter_mut().for_each(|limb| *limb = !*limb);
        multiply_add(&mut limbs, 1, 1);
    } else if text.starts_with('s')
        && let Some(top) = limbs.iter().rposition(|&limb| limb != 0)
        && 4 * digits.trim_start_matches('0').len() <= 64 * limbs.len()
    {
        // The highest bit that is set counts as the sign.
        limbs[top] |= u64::MAX << limbs[top].ilog2();
        limbs[top + 1..].fill(u64::MAX);
    }
    Some(limbs)
}

fn multiply_add(limbs: &mut [u64], factor: u64, mut carry: u64) {
    for limb in limbs {
        (*limb, carry) = limb.carrying_mul(factor, carry);
    }
}

fn float(text: &str, ty: Type) -> Option<Limbs> {
    let hex = |digits: &str| u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let double = match text.as_bytes() {
        [b'0', b'x', letter @ (b'H' | b'R' | b'K' | b'L' | b'M'), ..] => {
            let bits = hex(&text[3..])?;
            let exotic = |payload| ty == Type::new(Kind::ExoticFloat, payload, 0);
            return match letter {
                b'H' if ty == ty::F16 && bits <= 0xffff => Some(smallvec![bits as u64]),
                b'R' if ty == ty::BF16 && bits <= 0xffff => Some(smallvec![bits as u64]),
                b'K' if exotic(80) => Some(smallvec![bits as u64, (bits >> 64) as u64]),
                b'L' if exotic(128) => Some(smallvec![(bits >> 64) as u64, bits as u64]),
                b'M' if exotic(129) => Some(smallvec![(bits >> 64) as u64, bits as u64]),
                _ => None,
            };
        }
        [b'0', b'x', ..] => u64::try_from(hex(&text[2..])?).ok()?,
        [b'-' | b'+', b'0'..=b'9', ..] | [b'0'..=b'9', ..] if text.contains('.') => text.parse::<f64>().ok()?.to_bits(),
        _ => return None,
    };
    Some(smallvec![narrow(double, ty)?])
}

/// The bits of a double as a `ty`, if that loses nothing.
fn narrow(double: u64, ty: Type) -> Option<u64> {
    fn convert<T: Float>(double: u64) -> Option<u64>
    where
        Double: FloatConvert<T>,
    {
        let mut loses = false;
        let narrow: T = Double::from_bits(double.into()).convert(&mut loses).value;
        (!loses).then(|| narrow.to_bits() as u64)
    }
    let number = f64::from_bits(double);
    let fraction_bits = match ty {
        ty::F64 => return Some(double),
        ty::F32 => 23,
        ty::F16 => 10,
        ty::BF16 => 7,
        _ => return None,
    };
    match ty {
        // A conversion would quiet a signaling NaN.
        _ if number.is_nan() => (double.trailing_zeros() >= 52 - fraction_bits).then(|| {
            let sign = double >> 63 << (ty.bits() - 1);
            sign | double >> (52 - fraction_bits) & ty.mask() >> 1
        }),
        ty::F32 => (f64::from(number as f32) == number).then(|| (number as f32).to_bits().into()),
        ty::F16 => convert::<Half>(double),
        _ => convert::<BFloat>(double),
    }
}
