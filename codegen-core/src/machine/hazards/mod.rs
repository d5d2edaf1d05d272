//! Inserts what the hardware needs between instructions that come too close, from the description's tables.
//!
//! Needs physical registers, the final block order and the waits. No later pass may move or remove an instruction. Walks
//! blocks forward with the hazards that are open, and revisits a loop until its entry state settles.

pub mod avoid;
mod tables;
mod tracker;

use cranelift_entity::EntityRef;
pub use tables::{Fix, Hazard, Side, Tables, UnitRange};
use tracker::Tracker;

use super::{Function, Inst, Operand};
use crate::Context;
use crate::ir::Block;

pub fn run(function: &mut Function, cx: &Context, tables: &Tables) {
    let mut tracker = Tracker::new(function, cx, tables, |_| true);
    if !tracker.has_work() {
        return;
    }
    let count = function.blocks.len();
    let (mut entries, mut outputs, mut is_stale) =
        (vec![Vec::new(); count], vec![Vec::new(); count], vec![true; count]);
    let mut next = 0;
    while next < count {
        let (block, index) = (Block::new(next), next);
        next += 1;
        if !std::mem::take(&mut is_stale[index]) {
            continue;
        }
        tracker.open.clone_from(&entries[index]);
        outputs[index].clear();
        // What is open at a conditional branch is open at its target, whatever jump may follow it.
        let mut exit = Vec::new();
        for position in 0..function.blocks[block].insts.len() {
            let inst = function.blocks[block].insts[position];
            place(function, &mut tracker, inst, &mut outputs[index]);
            if cx.target.instruction(inst.opcode).is_some_and(|info| info.opposite.is_some()) {
                tracker::join(&mut exit, &tracker.open);
            }
        }
        tracker::join(&mut exit, &tracker.open);
        for successor in function.blocks[block].successors.iter().map(|successor| successor.index()) {
            if tracker::join(&mut entries[successor], &exit) {
                is_stale[successor] = true;
                next = next.min(successor);
            }
        }
    }
    function.blocks.values_mut().zip(outputs).for_each(|(block, insts)| block.insts = insts);
}

/// Appends an instruction with the fixes that it needs.
fn place(function: &mut Function, tracker: &mut Tracker, inst: Inst, out: &mut Vec<Inst>) {
    let fixes = tracker.needs(function, &inst);
    for after in [false, true] {
        if after {
            tracker.pass(function, &inst);
            out.push(inst);
        }
        for &(fix, mut remaining) in fixes.iter().filter(|(fix, _)| fix.after == after) {
            let alike = fixes.iter().filter(|other| other.0.instruction == fix.instruction && other.0.after == after);
            if alike.clone().next().is_some_and(|first| first.0 != fix && !fix.mask.is_empty()) {
                continue;
            }
            let mask = alike.flat_map(|other| other.0.mask).copied().reduce(|a, b| a & b);
            while remaining != 0 {
                let steps = if mask.is_some() { remaining } else { remaining.min(fix.repeats.max(1)) };
                let operand = mask.or((fix.repeats != 0).then_some(i64::from(steps) - 1)).map(Operand::Constant);
                let new = function.inst(fix.instruction, &[], operand.as_slice());
                tracker.pass(function, &new);
                out.push(new);
                remaining -= steps;
            }
        }
    }
}
