//! Fills the gaps that hazards need with later instructions of the same block, so that fewer no-ops are left to insert.
//!
//! Needs physical registers, and comes before the waits. Only instructions without effects move, not far, and none that
//! would be the first to need a load's result.

use super::tables::{Span, Tables};
use super::tracker::{State, Tracker};
use crate::Context;
use crate::machine::{FixedRegister, Function, Inst, Operand, RegisterSet};
use crate::target::{InstructionInfo, Properties};

const WINDOW: usize = 12;

struct Filler<'a> {
    function: &'a Function,
    cx: &'a Context<'a>,
    tracker: Tracker<'a>,
    active_lanes: Span,
    /// The results of loads that nothing has touched since.
    loading: RegisterSet,
}

pub fn run(function: &mut Function, cx: &Context, tables: &Tables) {
    let Some(tracker) = Tracker::new(function, cx, tables, |hazard| hazard.fix.repeats != 0) else { return };
    let active_lanes = Span::of(tables.active_lanes.operand(function.mask_units)).unwrap_or_default();
    let mut blocks: Vec<_> = function.blocks.values_mut().map(|block| std::mem::take(&mut block.insts)).collect();
    let mut filler = Filler { function, cx, tracker, active_lanes, loading: RegisterSet::default() };
    blocks.iter_mut().for_each(|insts| filler.fill(insts));
    function.blocks.values_mut().zip(blocks).for_each(|(block, insts)| block.insts = insts);
}

impl Filler<'_> {
    fn fill(&mut self, insts: &mut [Inst]) {
        self.tracker.state = State::default();
        for position in 0..insts.len() {
            if let Some(need) = self.tracker.needs(self.function, &insts[position]).first() {
                let window = &insts[position..insts.len().min(position + WINDOW)];
                // The wait for a load counts as an instruction.
                let is_met = need.steps == 1 && self.awaits_load(&window[0]);
                match if is_met { None } else { self.find(window) } {
                    Some(distance) => insts[position..=position + distance].rotate_right(1),
                    None => self.tracker.idle(need.steps),
                }
            }
            self.pass(&insts[position]);
        }
    }

    fn awaits_load(&self, inst: &Inst) -> bool {
        Span::all(self.function.all(inst)).flat_map(Span::registers).any(|register| self.loading.contains(register))
    }

    #[inline]
    fn pass(&mut self, inst: &Inst) {
        self.tracker.pass(self.function, inst);
        let registers = |operands| Span::all(operands).flat_map(Span::registers);
        registers(self.function.all(inst)).for_each(|register| self.loading.remove(register));
        if self.cx.target.properties(inst.opcode).contains(Properties::HAS_ACCESS) {
            registers(self.function.results(inst)).for_each(|register| self.loading.insert(register));
        }
    }

    /// The position of an instruction that can go first, and needs nothing there.
    fn find(&mut self, insts: &[Inst]) -> Option<usize> {
        let (mut read, mut written) = (RegisterSet::default(), RegisterSet::default());
        for (position, inst) in insts.iter().enumerate() {
            let info = self.cx.target.instruction(inst.opcode)?;
            let (reads, writes) = spans(self.function, inst, info);
            let changes_lanes = writes.clone().any(|span| span.overlaps(self.active_lanes));
            if changes_lanes || info.properties.intersects(Properties::SIDE_EFFECTS | Properties::TERMINATOR) {
                return None;
            }
            let (reads, writes) = (reads.flat_map(Span::registers), writes.flat_map(Span::registers));
            let is_free = position != 0
                && !info.properties.intersects(Properties::MAY_LOAD | Properties::MAY_STORE)
                && !reads.clone().any(|register| written.contains(register))
                && !writes.clone().any(|register| written.contains(register) || read.contains(register));
            if is_free && !self.awaits_load(inst) && self.tracker.needs(self.function, inst).is_empty() {
                return Some(position);
            }
            reads.for_each(|register| read.insert(register));
            writes.for_each(|register| written.insert(register));
        }
        None
    }
}

/// The registers that an instruction reads, and those that it writes.
fn spans<'a>(
    function: &'a Function,
    inst: &Inst,
    info: &'static InstructionInfo,
) -> (impl Iterator<Item = Span> + Clone + use<'a>, impl Iterator<Item = Span> + Clone + use<'a>) {
    let spans = |operands: &'a [Operand], fixed: &'static [&'static FixedRegister]| {
        Span::all(operands).chain(fixed.iter().filter_map(|register| Span::of(register.operand(function.mask_units))))
    };
    (spans(function.operands(inst), info.reads), spans(function.results(inst), info.clobbers))
}
