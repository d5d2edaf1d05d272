//! Divides integers that no register holds, one bit of the quotient at a time.

use crate::ir::{Body, Builder, CondCode, Opcode, Value, op, ty};

pub fn expand(b: &mut Builder, opcode: Opcode, dividend: Value, divisor: Value) -> Value {
    if matches!(opcode, op::UDIV | op::UREM) {
        return unsigned(b, opcode == op::UDIV, dividend, divisor);
    }
    let top = i64::from(b.body.ty(dividend).bits() - 1);
    let signs = [dividend, divisor].map(|value| b.binary_with(op::SRA, value, top));
    let magnitudes = (negate_if(b, dividend, signs[0]), negate_if(b, divisor, signs[1]));
    let magnitude = unsigned(b, opcode == op::SDIV, magnitudes.0, magnitudes.1);
    let sign = if opcode == op::SDIV { b.binary(op::XOR, signs[0], signs[1]) } else { signs[0] };
    negate_if(b, magnitude, sign)
}

/// `sign` is all ones or all zeros.
fn negate_if(b: &mut Builder, value: Value, sign: Value) -> Value {
    let flipped = b.binary(op::XOR, value, sign);
    b.binary(op::SUB, flipped, sign)
}

fn unsigned(b: &mut Builder, wants_quotient: bool, dividend: Value, divisor: Value) -> Value {
    let wide = b.body.ty(dividend);
    if let Some(exponent) = exact_log2(b.body, divisor) {
        if wants_quotient {
            return b.binary_with(op::SRL, dividend, exponent);
        }
        let mask = b.binary_with(op::ADD, divisor, -1);
        return b.binary(op::AND, dividend, mask);
    }
    let zero = b.body.int(wide, 0);
    let divides = b.setcc(CondCode::SETUGE, dividend, divisor);
    let [result] = b.when(divides, [if wants_quotient { zero } else { dividend }], |b| {
        // With the leading ones lined up, there is one step for each bit that the quotient can have.
        let [dividend_zeros, divisor_zeros] = [dividend, divisor].map(|value| {
            let zeros = b.inst(op::CTLZ, wide, &[value]);
            b.resize(zeros, ty::I32, op::ZEXT)
        });
        let steps = b.binary(op::SUB, divisor_zeros, dividend_zeros);
        let distance = b.resize(steps, wide, op::ZEXT);
        let lined_up = b.binary(op::SHL, divisor, distance);
        let [quotient, rest, ..] = b.repeat([zero, dividend, lined_up, steps], |b, [quotient, rest, part, steps]| {
            let fits = b.setcc(CondCode::SETUGE, rest, part);
            let (doubled, bit) = (b.binary_with(op::SHL, quotient, 1), b.inst(op::ZEXT, wide, &[fits]));
            let reduced = b.binary(op::SUB, rest, part);
            let next = [
                b.binary(op::OR, doubled, bit),
                b.select(fits, reduced, rest),
                b.binary_with(op::SRL, part, 1),
                b.binary_with(op::ADD, steps, -1),
            ];
            (next, b.setcc_with(CondCode::SETNE, steps, 0))
        });
        [if wants_quotient { quotient } else { rest }]
    });
    result
}

/// The exponent of a constant that is a power of two.
fn exact_log2(body: &Body, value: Value) -> Option<i64> {
    let limbs = match body[value].opcode {
        op::IMM => &[value],
        op::WIDE_CONSTANT => body.operands(value),
        _ => return None,
    };
    let mut nonzero = (0..).zip(limbs.iter().map(|&limb| body[limb].aux)).filter(|limb| limb.1 != 0);
    let (index, limb) = nonzero.next()?;
    (limb.is_power_of_two() && nonzero.next().is_none()).then(|| index * 64 + i64::from(limb.trailing_zeros()))
}
