//! Moves pure instructions down to the block that dominates all of their uses, so that other paths skip them.
//!
//! Needs sorted blocks. Nothing enters a loop. It is one backward walk, so a whole expression follows its last
//! instruction, and each search of the dominator tree takes a bounded number of steps.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::analysis::cfg::Dominators;
use crate::analysis::loops::Loops;
use crate::ir::{Block, Body, Value};
use crate::{Context, Result};

/// A search that climbs more blocks than this gives up, and the instruction stays.
const MAX_STEPS: usize = 32;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    if body.blocks.len() == 1 {
        return Ok(());
    }
    let dominators = Dominators::new(body);
    let loops = Loops::new(body, &dominators);
    let ancestors = |block| std::iter::successors(Some(block), |&block| dominators.parent(block)).take(MAX_STEPS);
    // By instruction: a block that dominates the uses that have been seen.
    let mut needed: Vec<Option<Block>> = vec![None; body.value_count()];
    let note_use = |needed: &mut [Option<Block>], inst: Value, block: Block| {
        let common = |other| ancestors(other).find(|&above| dominators.dominates(above, block));
        let known = &mut needed[inst.index()];
        if *known != Some(block) {
            *known = Some(known.map_or(block, |other| common(other).unwrap_or(Block::ENTRY)));
        }
    };
    for (block, data) in &body.blocks {
        for &phi in body.phis(block) {
            for (&operand, &from) in body.operands(phi).iter().zip(&data.predecessors) {
                note_use(&mut needed, body.definition(operand), from);
            }
        }
    }

    // For each block, what moves into it, the last first.
    let mut arrivals = SecondaryMap::<Block, Vec<Value>>::new();
    for block in body.blocks.keys().rev() {
        let phi_count = body.phis(block).len();
        let mut insts = std::mem::take(&mut body.blocks[block].insts);
        let mut kept = insts.len();
        for position in (phi_count..insts.len()).rev() {
            let inst = insts[position];
            let lowest = needed[inst.index()].filter(|&lowest| lowest > block && cx.can_move(&body[inst]));
            let home = lowest
                .and_then(|lowest| {
                    let mut path = ancestors(lowest).take_while(|&above| above > block);
                    path.find(|&above| loops.innermost(above) == loops.innermost(block))
                })
                .unwrap_or(block);
            for &operand in body.operands(inst).iter().filter(|&&operand| !body[operand].is_leaf()) {
                note_use(&mut needed, body.definition(operand), home);
            }
            if home == block {
                kept -= 1;
                insts[kept] = inst;
            } else {
                arrivals[home].push(inst);
            }
        }
        insts.drain(phi_count..kept);
        body.blocks[block].insts = insts;
    }
    for (block, arrivals) in arrivals.iter().filter(|(_, arrivals)| !arrivals.is_empty()) {
        let start = body.phis(block).len();
        body.blocks[block].insts.splice(start..start, arrivals.iter().rev().copied());
    }
    Ok(())
}
