//! Turns each access to several elements into one to a single wide register, for a target with banks.
//!
//! Needs legal types, and elements that are whole words. One walk, which most functions without such accesses skip.

use smallvec::SmallVec;

use crate::ir::{Block, Body, Builder, Kind, Replacements, Type, Value, op, ty};
use crate::{Context, Result};

pub fn run(body: &mut Body, _: &Context) -> Result<()> {
    const LOADS: [crate::ir::Opcode; 3] = [op::LOAD2, op::LOAD4, op::LOAD8];
    const STORES: [crate::ir::Opcode; 3] = [op::STORE2, op::STORE4, op::STORE8];
    if !body.may_contain(&LOADS) && !body.may_contain(&STORES) {
        return Ok(());
    }
    let (mut b, mut replacements) = (Builder::new(body, Block::ENTRY), Replacements::default());
    for block in b.body.blocks.keys() {
        for inst in b.restart(block) {
            let node = b.body[inst];
            b.origin = node.origin;
            if LOADS.contains(&node.opcode) {
                let (results, address) = (b.body.results(inst), b.body.operand(inst, 0));
                let whole = b.inst_with(op::LOAD, register(results.len(), node.ty), node.aux, &[address]);
                for (position, result) in (0..).zip(results) {
                    let index = b.body.imm(ty::I32, position * u64::from(node.ty.bits() / 32));
                    replacements.set(result, b.inst(op::SUBREGISTER, node.ty, &[whole, index]));
                }
                continue;
            } else if STORES.contains(&node.opcode) {
                let operands = SmallVec::<[Value; 9]>::from_slice(b.body.operands(inst));
                let ty = register(operands.len() - 1, b.body.ty(operands[1]));
                let whole = b.inst(op::REGISTER_TUPLE, ty, &operands[1..]);
                b.body.change(inst, op::STORE, &[operands[0], whole]);
            }
            b.keep(inst);
        }
    }
    body.replace_uses(&replacements);
    Ok(())
}

fn register(count: usize, element: Type) -> Type {
    match count as u32 * element.bits() {
        64 => ty::I64,
        bits => Type::new(Kind::Tuple, bits, 0),
    }
}
