//! Moves pure instructions whose operands do not change in a loop to the block before it.
//!
//! Needs sorted blocks. It makes no block, so a loop that is entered straight from another keeps its instructions.
//! It is one forward walk, in which an instruction leaves at most a fixed number of loops.

use cranelift_entity::EntityRef;

use crate::analysis::cfg::Dominators;
use crate::analysis::loops::{self, Loops};
use crate::ir::{Block, Body};
use crate::{Context, Result};

const MAX_LEVELS: usize = 8;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    if !loops::has_cycle(body) {
        return Ok(());
    }
    let dominators = Dominators::new(body);
    let loops = Loops::new(body, &dominators);
    let before_loop = |block| {
        let header = loops.innermost(block)?;
        dominators.parent(header).filter(|&parent| loops.innermost(parent) == loops.outer(header))
    };
    // By instruction. A leaf counts as being in the entry.
    let mut homes = vec![Block::ENTRY; body.value_count()];
    for block in body.blocks.keys() {
        let mut insts = std::mem::take(&mut body.blocks[block].insts);
        let exits: smallvec::SmallVec<[Block; MAX_LEVELS]> =
            std::iter::successors(before_loop(block), |&block| before_loop(block)).take(MAX_LEVELS).collect();
        insts.retain(|&inst| {
            let mut home = block;
            if !exits.is_empty() && cx.can_move(&body[inst]) {
                // All of these dominate the block, so the last in the order is dominated by the others.
                let last = body.operands(inst).iter().map(|&operand| homes[body.definition(operand).index()]).max();
                home = exits.iter().copied().take_while(|&exit| Some(exit) >= last).last().unwrap_or(block);
            }
            homes[inst.index()] = home;
            if home != block {
                let insts = &mut body.blocks[home].insts;
                insts.insert(insts.len() - 1, inst);
            }
            home == block
        });
        body.blocks[block].insts = insts;
    }
    Ok(())
}
