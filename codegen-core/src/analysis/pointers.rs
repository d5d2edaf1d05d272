//! Constant distances between pointers, before legalization makes integers of them.

use crate::Unit;
use crate::ir::{Body, SlotKind, Value, op};

/// The bytes that a scalar `getelementptr` adds to its base, if all of its indices are constants.
pub fn constant_offset(body: &Body, cx: &Unit, address: Value) -> Option<i64> {
    let Some((&first, rest)) = body.operands(address)[1..].split_first() else { return Some(0) };
    let mut ty = body[address].source_type();
    let mut offset = cx.layout.size(ty).wrapping_mul(body.as_signed(first)? as u64);
    for &index in rest {
        let (member, distance) = cx.layout.member(&cx.module.types, ty, body.as_signed(index)? as u64)?;
        (ty, offset) = (member, offset.wrapping_add(distance));
    }
    Some(offset as i64)
}

/// The kind of the slot that a pointer points into, if a short chain of casts and offsets shows it.
pub fn slot_behind(body: &Body, mut pointer: Value) -> Option<SlotKind> {
    const MAX_STEPS: usize = 8;
    for _ in 0..MAX_STEPS {
        match body[pointer].opcode {
            op::SLOT => return Some(body.slots[body[pointer].aux as usize].kind),
            op::GETELEMENTPTR | op::ADDRSPACECAST => pointer = body.operand(pointer, 0),
            _ => break,
        }
    }
    None
}
