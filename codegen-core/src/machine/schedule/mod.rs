//! Orders the instructions of each block: first to need few registers, and then to start loads early.
//!
//! Needs SSA form. A block is reordered for its registers only if that can gain waves, and the new order is kept only
//! if it needs fewer. The function's demand then settles a budget, within which loads move upward. No instruction
//! leaves its block or crosses one with side effects. The time is near linear in the instructions.

mod graph;
mod loads;
mod pressure;

use cranelift_entity::EntityRef;

use super::allocate::liveness::Liveness;
use super::{Function, Inst, Unit};
use crate::Context;
use graph::Graph;

/// A number of units: those of the wave, and those of each lane.
pub type Demand = [u32; 2];

/// One block's instructions after its phis.
struct Block<'a> {
    function: &'a Function,
    insts: &'a [Inst],
    /// For each unit.
    per_lane: &'a [bool],
}

/// A set of units that is emptied in constant time.
struct Live {
    marks: Vec<u32>,
    mark: u32,
    count: Demand,
}

impl Live {
    #[inline]
    fn contains(&self, unit: Unit) -> bool {
        self.marks[unit.index()] == self.mark
    }

    #[inline]
    fn insert(&mut self, unit: Unit, per_lane: &[bool]) {
        let is_new = std::mem::replace(&mut self.marks[unit.index()], self.mark) != self.mark;
        self.count[usize::from(per_lane[unit.index()])] += u32::from(is_new);
    }

    #[inline]
    fn remove(&mut self, unit: Unit, per_lane: &[bool]) {
        let was_there = std::mem::take(&mut self.marks[unit.index()]) == self.mark;
        self.count[usize::from(per_lane[unit.index()])] -= u32::from(was_there);
    }

    /// Walks a block backward from its end. Leaves what is live before each instruction, and returns the peak.
    fn walk(&mut self, block: &Block, demands: &mut Vec<Demand>) -> Demand {
        demands.clear();
        let mut peak = self.count;
        for inst in block.insts.iter().rev() {
            block.function.definitions(inst).for_each(|unit| self.remove(unit, block.per_lane));
            block.function.uses(inst).for_each(|unit| self.insert(unit, block.per_lane));
            demands.push(self.count);
            peak = larger(peak, self.count);
        }
        demands.reverse();
        peak
    }
}

fn larger(a: Demand, b: Demand) -> Demand {
    [a[0].max(b[0]), a[1].max(b[1])]
}

/// `budget` gives the most units that may be live if that many have to be.
pub fn run(function: &mut Function, cx: &Context, budget: impl Fn(Demand) -> Demand) {
    let liveness = Liveness::new(function, cx.target);
    let per_lane: Vec<bool> = function.banks.values().map(|&bank| cx.target.is_per_lane(bank)).collect();
    let mut live = Live { marks: vec![0; per_lane.len()], mark: 0, count: Demand::default() };
    let at_end = |live: &mut Live, function: &Function, id| {
        (live.mark, live.count) = (live.mark + 1, Demand::default());
        liveness.live_out(function, id, |unit| live.insert(unit, &per_lane));
    };
    let (mut graph, mut demands) = (Graph::default(), Vec::new());
    let ids: Vec<_> = function.blocks.keys().filter(|&id| function.blocks[id].has_lanes).collect();

    let (free, mut needed) = (budget(Demand::default()), Demand::default());
    let mut kept_demands = Vec::with_capacity(ids.len());
    for &id in &ids {
        let first = function.blocks[id].phis().len();
        let block = Block { function, insts: &function.blocks[id].insts[first..], per_lane: &per_lane };
        at_end(&mut live, function, id);
        let mut own = Vec::with_capacity(block.insts.len());
        let mut peak = live.walk(&block, &mut own);
        if peak[0] > free[0] || peak[1] > free[1] {
            graph.build(function, block.insts, cx);
            at_end(&mut live, function, id);
            let insts = pressure::order(&block, &graph, &live);
            let new_peak = live.walk(&Block { insts: &insts, ..block }, &mut demands);
            let excess = |peak: Demand| peak[0].saturating_sub(free[0]) + 4 * peak[1].saturating_sub(free[1]);
            if excess(new_peak) < excess(peak) {
                function.blocks[id].insts[first..].copy_from_slice(&insts);
                std::mem::swap(&mut own, &mut demands);
                peak = new_peak;
            }
        }
        needed = larger(needed, peak);
        kept_demands.push(own);
    }

    let budget = budget(needed);
    let is_slow =
        |inst: &Inst| cx.target.instruction(inst.opcode).is_some_and(|info| info.latency >= loads::MIN_LATENCY);
    for (id, demands) in ids.into_iter().zip(kept_demands) {
        let first = function.blocks[id].phis().len();
        let block = Block { function, insts: &function.blocks[id].insts[first..], per_lane: &per_lane };
        if block.insts.iter().skip(1).any(is_slow) {
            graph.build(function, block.insts, cx);
            let insts = loads::hoist(&block, &graph, &demands, budget);
            function.blocks[id].insts[first..].copy_from_slice(&insts);
        }
    }
}
