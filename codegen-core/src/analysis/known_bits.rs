//! The bits of each integer that are certainly 0.
//!
//! Needs blocks in reverse postorder. It is one forward walk at a constant cost for each node, so of a value that comes
//! round a loop only the low zeros of a counter are known. No fact rests on a flag such as `nuw`, and so none is lost when
//! flags are dropped.

use cranelift_entity::EntityRef;

use crate::Context;
use crate::ir::{Align, Body, Kind, ParameterFlags, SlotKind, Value, op};

/// A mask for each value. It is 0 for all but scalar integers of at most 64 bits.
pub fn compute(body: &Body, cx: &Context) -> Vec<u64> {
    let mut table = vec![0; body.value_count()];
    for leaf in (0..body.value_count()).map(Value::new).filter(|&value| body[value].is_leaf()) {
        table[leaf.index()] = known_zero(body, cx, &table, leaf);
    }
    for value in body.insts().flat_map(|inst| body.results(inst)) {
        table[value.index()] = known_zero(body, cx, &table, value);
    }
    table
}

/// The bits of an integer that may be 1, according to `table`. A constant needs no entry.
#[inline]
pub fn possible_ones(body: &Body, table: &[u64], value: Value) -> u64 {
    let node = &body[value];
    if node.opcode == op::IMM { node.aux } else { !table.get(value.index()).unwrap_or(&0) & node.ty.mask() }
}

/// The mask of one value, from those of its operands.
pub fn known_zero(body: &Body, cx: &Context, table: &[u64], value: Value) -> u64 {
    let ty = body.ty(value);
    if !ty.is_int() || ty.bits() > 64 { 0 } else { !transfer(body, cx, table, value) & ty.mask() }
}

/// The bits of `value` that may be 1. Those beyond its width are arbitrary.
#[inline]
fn transfer(body: &Body, cx: &Context, table: &[u64], value: Value) -> u64 {
    let inst = body.definition(value);
    let (node, operands, bits) = (&body[inst], body.operands(inst), body.ty(value).bits());
    let ones = |index: usize| possible_ones(body, table, operands[index]);
    let constant = || body.as_unsigned(operands[1]);
    let count = || constant().filter(|&count| count < bits.into());
    match node.opcode {
        op::IMM => node.aux,
        op::SYMBOL => {
            let symbol = cx.module.symbol_of(node);
            aligned(symbol.variable().and(symbol.align))
        }
        op::SLOT => aligned(Some(body.slots[node.aux as usize].align)),
        op::AND | op::WITHIN_MASK => ones(0) & ones(1),
        op::OR | op::XOR | op::UMAX | op::SMIN => ones(0) | ones(1),
        op::UMIN => (ones(0) | ones(1)) & up_to(ones(0).min(ones(1))),
        op::SMAX => (ones(0) | ones(1)) & (ones(0) & ones(1) | !(1 << (bits - 1))),
        op::SELECT => ones(1) | ones(2),
        op::PHI => merged(body, table, inst),
        // The largest operands carry wherever any do.
        op::ADD => ones(0) | ones(1) | ones(0).wrapping_add(ones(1)),
        op::SUB => from_lowest(ones(0) | ones(1)),
        op::MUL => {
            let low_zeros = ones(0).trailing_zeros() + ones(1).trailing_zeros();
            up_to(ones(0).saturating_mul(ones(1))) & u64::MAX.unbounded_shl(low_zeros)
        }
        op::MULHU => up_to(((u128::from(ones(0)) * u128::from(ones(1))) >> bits) as u64),
        op::UDIV => up_to(ones(0) / constant().unwrap_or(1).max(1)),
        op::UREM => up_to(ones(0).min(ones(1).wrapping_sub(1))),
        op::SHL => count().map_or_else(|| shifted_left(ones(0), ones(1)), |count| ones(0) << count),
        op::SRL => count().map_or_else(|| up_to(ones(0)), |count| ones(0) >> count),
        op::SRA => count().map_or_else(|| up_to(ones(0)), |count| (sign_extend(ones(0), bits) >> count) as u64),
        op::TRUNC | op::ZEXT | op::LAST_VALUE => ones(0),
        op::SUBREGISTER => match (constant(), body.ty(operands[0]).bits()) {
            (Some(unit @ ..2), width @ ..=64) if 32 * unit as u32 + bits <= width => ones(0) >> (32 * unit),
            _ => u64::MAX,
        },
        op::REGISTER_TUPLE if operands.len() == 2 && operands.iter().all(|&word| body.ty(word).bits() == 32) => {
            ones(1) << 32 | ones(0)
        }
        op::SEXT => sign_extend(ones(0), body.ty(operands[0]).bits()) as u64,
        op::SEXT_INREG => count().map_or(u64::MAX, |count| sign_extend(ones(0), count.max(1) as u32) as u64),
        op::CTPOP | op::CTLZ | op::CTTZ => up_to(bits.into()),
        // The window of a space is aligned at least this well. A narrower space may have a null that is not.
        op::TO_GENERIC | op::FROM_GENERIC if body.ty(operands[0]) == node.ty => from_lowest(ones(0) | 256),
        op::LOAD => loaded(node.access().element_bytes()) & aligned(parameter_align(body, cx, inst)),
        op::LOAD2 | op::LOAD3 | op::LOAD4 | op::LOAD8 => loaded(node.access().element_bytes()),
        opcode => match cx.target.node(opcode).map_or(0, |info| info.result_bits) {
            result_bits @ 1..64 if value == inst => (1 << result_bits) - 1,
            _ => u64::MAX,
        },
    }
}

/// The bits of a phi that may be 1. A counter keeps the low zeros that its start and its step have in common.
fn merged(body: &Body, table: &[u64], phi: Value) -> u64 {
    let (mut ones, mut counts) = (0, false);
    for &operand in body.operands(phi) {
        let term = match *body.operands(operand) {
            [from, step] if from == phi && body[operand].opcode == op::ADD => step,
            _ => operand,
        };
        counts |= term != operand;
        ones |= possible_ones(body, table, term);
    }
    if counts { from_lowest(ones) } else { ones }
}

/// The alignment that an attribute promises for the pointer that `load` reads from a parameter's slot.
fn parameter_align(body: &Body, cx: &Context, load: Value) -> Option<Align> {
    let address = Some(&body[body.operand(load, 0)]).filter(|address| address.opcode == op::SLOT)?;
    let SlotKind::Parameter(index) = body.slots[address.aux as usize].kind else { return None };
    let parameter = cx.function.parameters.get(index as usize)?;
    let in_place = parameter.attributes.flags.intersects(ParameterFlags::BY_VAL | ParameterFlags::BY_REF);
    parameter.attributes.align.filter(|_| parameter.ty.kind() == Kind::Pointer && !in_place)
}

fn aligned(align: Option<Align>) -> u64 {
    u64::MAX << align.unwrap_or(Align::ONE).into_bits()
}

fn loaded(bytes: u8) -> u64 {
    if matches!(bytes, 1..8) { (1 << (8 * bytes)) - 1 } else { u64::MAX }
}

/// The bits that may be 1 after a shift by at most `largest`.
fn shifted_left(ones: u64, largest: u64) -> u64 {
    from_lowest(ones) & up_to(ones.saturating_mul(1 << largest.min(63)))
}

/// Ones in every bit that a number up to `largest` may have.
fn up_to(largest: u64) -> u64 {
    u64::MAX.unbounded_shr(largest.leading_zeros())
}

/// Ones from the lowest one upward.
fn from_lowest(ones: u64) -> u64 {
    ones | ones.wrapping_neg()
}

/// The low `bits` bits of `number`, as a signed number.
#[inline]
pub(crate) fn sign_extend(number: u64, bits: u32) -> i64 {
    let unused = 64 - bits.min(64);
    ((number << unused) as i64) >> unused
}
