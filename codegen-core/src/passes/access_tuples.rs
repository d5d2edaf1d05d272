//! Turns each access to several elements into one to a single wide register, for a target with banks.
//!
//! Needs legal types, and elements that are whole words. One walk, which most functions without such accesses skip.

use smallvec::SmallVec;

use crate::ir::{ACCESSES, Access, Block, Body, Builder, Kind, Replacements, Type, Value, op, ty};
use crate::{Context, Result};

pub fn run(body: &mut Body, _: &Context) -> Result<()> {
    let several = &ACCESSES[..ACCESSES.len() - 1];
    if !several.iter().any(|&(_, load, store)| body.may_contain(&[load, store])) {
        return Ok(());
    }
    let (mut b, mut replacements) = (Builder::new(body, Block::ENTRY), Replacements::default());
    for block in b.body.blocks.keys() {
        for inst in b.restart(block) {
            let node = b.body[inst];
            b.origin = node.origin;
            if several.iter().any(|row| row.1 == node.opcode) {
                let (results, address) = (b.body.results(inst), b.body.operand(inst, 0));
                let ty = register(results.len(), node.ty);
                let whole = b.inst_with(op::LOAD, ty, sized(node.access(), ty), &[address]);
                for (position, result) in (0..).zip(results) {
                    let index = b.body.imm(ty::I32, position * u64::from(node.ty.bits() / 32));
                    replacements.set(result, b.inst(op::SUBREGISTER, node.ty, &[whole, index]));
                }
                continue;
            } else if several.iter().any(|row| row.2 == node.opcode) {
                let operands = SmallVec::<[Value; 9]>::from_slice(b.body.operands(inst));
                let ty = register(operands.len() - 1, b.body.ty(operands[1]));
                let whole = b.inst(op::REGISTER_TUPLE, ty, &operands[1..]);
                b.body[inst].aux = sized(node.access(), ty).into();
                b.body.change(inst, op::STORE, &[operands[0], whole]);
            }
            b.keep(inst);
        }
    }
    body.replace_uses(&replacements);
    Ok(())
}

fn sized(access: Access, ty: Type) -> Access {
    access.with_element_bytes((ty.bits() / 8) as u8)
}

/// The type of a register that holds `count` elements.
pub(super) fn register(count: usize, element: Type) -> Type {
    match count as u32 * element.bits() {
        64 => ty::I64,
        bits => Type::new(Kind::Tuple, bits, 0),
    }
}
