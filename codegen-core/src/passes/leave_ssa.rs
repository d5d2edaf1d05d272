//! Replaces phis and tied operands of inline assembly by copies, for a target with any number of registers.
//!
//! Runs after selection. A phi becomes a register that its predecessors assign before they branch. That is harmless on
//! an edge that is not taken, unless the phi's old value is still needed, which can only be so inside a loop that it
//! heads. Such a phi gets a second register, and is copied from it. No edge is split.

use smallvec::SmallVec;

use super::inline_asm::{self, Constraint};
use super::select::Selector;
use crate::ir::{Block, Body, Node, Origin, Type, Value, op};
use crate::{Context, Result};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let mut selector = Selector::new(body, cx);
    for block in selector.body.blocks.keys() {
        if !selector.body.phis(block).is_empty() {
            replace_phis(&mut selector, block)?;
        }
        if selector.body.may_contain(&[op::INLINE_ASM]) {
            untie(&mut selector, cx, block)?;
        }
    }
    Ok(())
}

fn assign(selector: &mut Selector, to: Value, from: Value, origin: Origin, insts: &mut Vec<Value>) -> Result<()> {
    if selector.body[from].opcode != op::UNDEF {
        selector.append(Node::new(op::ASSIGN, Type::VOID, origin), &[to, from], insts)?;
    }
    Ok(())
}

fn replace_phis(selector: &mut Selector, block: Block) -> Result<()> {
    let phis = selector.body.phis(block).to_vec();
    let predecessors = selector.body.blocks[block].predecessors.clone();
    let heads_loop = predecessors.iter().any(|&from| from >= block);
    let mut registers = SmallVec::<[Value; 8]>::new();
    let mut copies = Vec::new();
    for &phi in &phis {
        let Node { ty, origin, .. } = selector.body[phi];
        let register = if heads_loop { selector.body.add(Node::new(op::VARIABLE, ty, origin), &[]) } else { phi };
        if heads_loop {
            assign(selector, phi, register, origin, &mut copies)?;
        }
        registers.push(register);
    }
    selector.body.blocks[block].insts.splice(..phis.len(), copies);

    for (edge, &from) in predecessors.iter().enumerate() {
        if edge > 0 && predecessors[edge - 1] == from {
            continue;
        }
        let mut insts = std::mem::take(&mut selector.body.blocks[from].insts);
        let terminator = insts.pop().expect("a block ends in a terminator");
        for (&phi, &register) in phis.iter().zip(&registers) {
            assign(selector, register, selector.body.operand(phi, edge), selector.body[terminator].origin, &mut insts)?;
        }
        insts.push(terminator);
        selector.body.blocks[from].insts = insts;
    }
    for phi in phis {
        selector.body.change(phi, op::VARIABLE, &[]);
    }
    Ok(())
}

/// Puts each tied input into its output's register.
fn untie(selector: &mut Selector, cx: &Context, block: Block) -> Result<()> {
    let old = std::mem::take(&mut selector.body.blocks[block].insts);
    let mut insts = Vec::with_capacity(old.len());
    for inst in old {
        let node = selector.body[inst];
        let asm = (node.opcode == op::INLINE_ASM).then(|| &selector.body.asms[node.asm().index() as usize]);
        if let Some(asm) = asm.filter(|asm| asm.constraints.iter().any(u8::is_ascii_digit)) {
            let results: SmallVec<[Value; 8]> = selector.body.results(inst).collect();
            for (index, constraint) in inline_asm::constraints(asm, cx)?.into_iter().skip(results.len()).enumerate() {
                if let Constraint::Tied(output) = constraint {
                    let input = std::mem::replace(&mut selector.body.operands_mut(inst)[index], results[output]);
                    let ty = selector.body.ty(results[output]);
                    let input = match selector.body.ty(input) == ty {
                        true => input,
                        false => selector.append(Node::new(op::BITCAST, ty, node.origin), &[input], &mut insts)?,
                    };
                    assign(selector, results[output], input, node.origin, &mut insts)?;
                }
            }
        }
        insts.push(inst);
    }
    selector.body.blocks[block].insts = insts;
    Ok(())
}
