//! `frem`, exactly: the remainder of the significands, taken a few bits of the exponents' difference at a time.

use crate::Context;
use crate::ir::{Builder, CondCode, Type, Value, op, ty};

/// The bits below the exponent, for the float types that are compiled.
pub fn fraction_bits(float: Type) -> Option<i64> {
    match float.element() {
        ty::F16 => Some(10),
        ty::BF16 => Some(7),
        ty::F32 => Some(23),
        ty::F64 => Some(52),
        _ => None,
    }
}

pub fn expand(b: &mut Builder, cx: &Context, x: Value, y: Value) -> Value {
    let float = b.body.ty(x);
    let fraction = fraction_bits(float).expect("only these types are expanded");
    let word = Type::int(float.bits().max(32));
    let magnitude_mask = (float.mask() >> 1) as i64;
    let infinity = magnitude_mask >> fraction << fraction;
    let flush = |b: &mut Builder, magnitude| {
        if !(cx.flushes_f32 && float == ty::F32) {
            return magnitude;
        }
        let (is_denormal, zero) = (b.setcc_with(CondCode::SETULT, magnitude, 1 << fraction), b.body.int(word, 0));
        b.select(is_denormal, zero, magnitude)
    };

    let bits = [x, y].map(|value| b.reinterpret(cx.layout, value, word));
    let [x, y] = bits.map(|bits| {
        let magnitude = b.binary_with(op::AND, bits, magnitude_mask);
        flush(b, magnitude)
    });
    // Taking one from a zero wraps, so one test finds both a zero and a NaN.
    let below_y = b.binary_with(op::ADD, y, -1);
    let valid = (b.setcc_with(CondCode::SETULT, x, infinity), b.setcc_with(CondCode::SETULT, below_y, infinity));
    let valid = b.binary(op::AND, valid.0, valid.1);
    let quiet_nan = b.body.int(word, infinity | 1 << (fraction - 1));
    let unreduced = b.select(valid, x, quiet_nan);
    let is_larger = b.setcc(CondCode::SETUGE, x, y);
    let reduces = b.binary(op::AND, valid, is_larger);
    let [magnitude] = b.when(reduces, [unreduced], |b| {
        let magnitude = reduce(b, x, y, fraction);
        [flush(b, magnitude)]
    });
    let sign = b.binary_with(op::AND, bits[0], !magnitude_mask);
    let result = b.binary(op::OR, magnitude, sign);
    b.reinterpret(cx.layout, result, float)
}

/// The bits of `x` modulo `y`, given those of two finite numbers with `x >= y > 0`.
fn reduce(b: &mut Builder, x: Value, y: Value, fraction: i64) -> Value {
    let spare_bits = i64::from(b.body.ty(x).bits()) - fraction - 1;
    // A number is its significand times two to its scale, in units of the least denormal.
    let [(x_scale, x_significand), (y_scale, y_significand)] = [x, y].map(|bits| {
        let exponent = b.binary_with(op::SRL, bits, fraction);
        let exponent = b.binary_with(op::UMAX, exponent, 1);
        let scale = b.binary_with(op::ADD, exponent, -1);
        let scale_bits = b.binary_with(op::SHL, scale, fraction);
        (scale, b.binary(op::SUB, bits, scale_bits))
    });
    let distance = b.binary(op::SUB, x_scale, y_scale);
    let [rest, _] = b.repeat([x_significand, distance], |b, [rest, distance]| {
        let step = b.binary_with(op::UMIN, distance, spare_bits);
        let shifted = b.binary(op::SHL, rest, step);
        let next = [b.binary(op::UREM, shifted, y_significand), b.binary(op::SUB, distance, step)];
        (next, b.setcc_with(CondCode::SETNE, next[1], 0))
    });

    // Normalizes as far as the scale allows. The leading one then adds itself to the exponent.
    let zeros = b.inst(op::CTLZ, b.body.ty(rest), &[rest]);
    let wanted = b.binary_with(op::ADD, zeros, -spare_bits);
    let shift = b.binary(op::UMIN, wanted, y_scale);
    let (scale, significand) = (b.binary(op::SUB, y_scale, shift), b.binary(op::SHL, rest, shift));
    let scale_bits = b.binary_with(op::SHL, scale, fraction);
    let bits = b.binary(op::ADD, scale_bits, significand);
    let is_zero = b.setcc_with(CondCode::SETEQ, rest, 0);
    b.select(is_zero, rest, bits)
}
