//! Fills the gaps that hazards need with later instructions of the same block, so that fewer no-ops are left to insert.
//!
//! Needs physical registers, and comes before the waits. Only instructions without effects move, and not far.

use super::tables::{Span, Tables};
use super::tracker::Tracker;
use crate::Context;
use crate::machine::{FixedRegister, Function, Inst, Operand};
use crate::target::{InstructionInfo, Properties};

const WINDOW: usize = 12;

pub fn run(function: &mut Function, cx: &Context, tables: &Tables) {
    let mut tracker = Tracker::new(function, cx, tables, |hazard| hazard.fix.repeats != 0);
    if !tracker.has_work() {
        return;
    }
    let active_lanes = Span::of(tables.active_lanes.operand(function.mask_units)).unwrap_or_default();
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        tracker.open.clear();
        for position in 0..insts.len() {
            if !tracker.needs(function, &insts[position]).is_empty() {
                match filler(
                    function,
                    cx,
                    &mut tracker,
                    active_lanes,
                    &insts[position..insts.len().min(position + WINDOW)],
                ) {
                    Some(distance) => insts[position..=position + distance].rotate_right(1),
                    None => tracker.open.clear(),
                }
            }
            tracker.pass(function, &insts[position]);
        }
        function.blocks[block].insts = insts;
    }
}

/// The position of an instruction that can go first, and needs nothing there.
fn filler(
    function: &Function,
    cx: &Context,
    tracker: &mut Tracker,
    active_lanes: Span,
    insts: &[Inst],
) -> Option<usize> {
    let (mut read, mut written) = (Vec::new(), Vec::new());
    for (position, inst) in insts.iter().enumerate() {
        let info = cx.target.instruction(inst.opcode)?;
        let (reads, writes) = registers(function, inst, info);
        let changes_lanes = writes.clone().any(|span| span.overlaps(active_lanes));
        if changes_lanes || info.properties.intersects(Properties::SIDE_EFFECTS | Properties::TERMINATOR) {
            return None;
        }
        let touches = |spans: &[Span], span: Span| spans.iter().any(|other| other.overlaps(span));
        let is_free = !info.properties.intersects(Properties::MAY_LOAD | Properties::MAY_STORE)
            && !reads.clone().any(|span| touches(&written, span))
            && !writes.clone().any(|span| touches(&written, span) || touches(&read, span));
        if position != 0 && is_free && tracker.needs(function, inst).is_empty() {
            return Some(position);
        }
        read.extend(reads);
        written.extend(writes);
    }
    None
}

/// Those that an instruction reads, and those that it writes.
fn registers<'a>(
    function: &'a Function,
    inst: &Inst,
    info: &'static InstructionInfo,
) -> (impl Iterator<Item = Span> + Clone + use<'a>, impl Iterator<Item = Span> + Clone + use<'a>) {
    let spans = |operands: &'a [Operand], fixed: &'static [&'static FixedRegister]| {
        let implicit = fixed.iter().map(|register| register.operand(function.mask_units));
        operands.iter().copied().chain(implicit).filter_map(Span::of)
    };
    (spans(function.operands(inst), info.reads), spans(function.results(inst), info.clobbers))
}
