//! Inserts what the hardware needs between instructions that come too close, from the description's tables.
//!
//! Needs physical registers, the final blocks and the waits. No later pass may move or remove an instruction. Walks
//! blocks forward with the hazards that are open, and revisits a loop until its entry state settles.

pub mod avoid;
mod tables;
mod tracker;

use cranelift_entity::EntityRef;
pub use tables::{Fix, Hazard, Side, Tables, UnitRange};
use tracker::{Need, State, Tracker};

use super::{Function, Inst, Operand};
use crate::Context;
use crate::ir::Block;

pub fn run(function: &mut Function, cx: &Context, tables: &Tables) {
    let Some(mut tracker) = Tracker::new(function, cx, tables, |_| true) else { return };
    let count = function.blocks.len();
    let (mut entries, mut outputs) = (vec![State::default(); count], vec![Vec::new(); count]);
    entries[Block::ENTRY.index()] = State::at_entry(cx.is_kernel);
    let (mut is_stale, mut next) = (vec![true; count], 0);
    while next < count {
        let (block, index) = (Block::new(next), next);
        next += 1;
        if !std::mem::take(&mut is_stale[index]) {
            continue;
        }
        tracker.state.clone_from(&entries[index]);
        let (length, out) = (function.blocks[block].insts.len(), &mut outputs[index]);
        out.clear();
        out.reserve(length + length / 8);
        for position in 0..length {
            let inst = function.blocks[block].insts[position];
            let needs = tracker.needs(function, &inst);
            needs.iter().filter(|need| !need.fix.after).for_each(|&need| meet(function, &mut tracker, need, out));
            tracker.pass(function, &inst);
            out.push(inst);
            needs.iter().filter(|need| need.fix.after).for_each(|&need| meet(function, &mut tracker, need, out));
        }
        for successor in function.blocks[block].successors.iter().map(|successor| successor.index()) {
            if entries[successor].join(&tracker.state) {
                is_stale[successor] = true;
                next = next.min(successor);
            }
        }
    }
    function.blocks.values_mut().zip(outputs).for_each(|(block, insts)| block.insts = insts);
}

fn meet(function: &mut Function, tracker: &mut Tracker, need: Need, out: &mut Vec<Inst>) {
    let Need { fix, mask, steps: mut remaining } = need;
    while remaining != 0 {
        let steps = if mask.is_some() { remaining } else { remaining.min(fix.repeats.max(1)) };
        let operand = mask.or((fix.repeats != 0).then_some(i64::from(steps) - 1)).map(Operand::Constant);
        let new = function.inst(fix.instruction, &[], operand.as_slice());
        tracker.pass(function, &new);
        out.push(new);
        remaining -= steps;
    }
}
