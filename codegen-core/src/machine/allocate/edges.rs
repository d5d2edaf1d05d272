//! Replaces phis by parallel copies, which also bring each unit to where the next block expects it.
//!
//! The copies of an edge stand at the end of its source. If that is an empty block after a branch, they go before the
//! branch where that harms nothing, so that the block stays empty and costs no jump and no change of lanes.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::liveness::Liveness;
use super::loops::Loops;
use super::plan::Plan;
use super::prepare::{append, parallel_copy};
use super::rules::Rules;
use crate::ir::Block;
use crate::machine::{Function, Operand, Register, RegisterSet, Unit};

/// A branch that the whole wave takes one way is given at most this many moves that only one way needs.
const WASTED_MOVES: usize = 4;

type Pairs = SmallVec<[(Operand, Operand); 8]>;

/// The units that are not at home at one end of a block, in order.
#[derive(Clone, Default)]
pub struct Strays(pub Vec<(Unit, Register)>);

impl Strays {
    pub fn place(&self, unit: Unit, plan: &Plan) -> Register {
        self.0.binary_search_by_key(&unit, |stray| stray.0).map_or(plan.homes[unit.index()], |at| self.0[at].1)
    }
}

/// The block whose branch leads to `block`, if that is empty.
pub fn branch_before(function: &Function, block: Block, lanes: bool) -> Option<Block> {
    let data = &function.blocks[block];
    let &[before] = data.predecessors_in(lanes) else { return None };
    (data.insts.is_empty() && function.blocks[before].successors_in(lanes).len() == 2).then_some(before)
}

/// Whether it pays to run the `moves` of an edge into `to` before the branch at the end of `fork`.
fn is_worth_hoisting(function: &Function, loops: &Loops, fork: Block, to: Block, moves: usize) -> bool {
    let is_divergent = function.blocks[fork].successors.len() < 2;
    is_divergent || to <= fork || moves <= WASTED_MOVES && loops.depth(to) >= loops.depth(fork)
}

pub struct Edges<'a> {
    pub rules: &'a Rules<'a>,
    pub liveness: &'a Liveness,
    pub plan: &'a Plan,
    pub is_used: &'a [bool],
    /// By the index of the block.
    pub entries: &'a [Strays],
    pub exits: &'a [Strays],
}

impl Edges<'_> {
    pub fn connect(&self, function: &mut Function) {
        let loops = Loops::new(function, false);
        for lanes in [true, false] {
            // The copies of two edges would overwrite each other's results.
            let mut has_hoisted = vec![false; function.blocks.len()];
            for block in function.blocks.keys() {
                let count = function.blocks[block].predecessors_in(lanes).len();
                for edge in (0..count).filter(|_| count > 1) {
                    let (from, pairs) =
                        (function.blocks[block].predecessors_in(lanes)[edge], self.moves(function, block, lanes, edge));
                    if pairs.is_empty() {
                        continue;
                    }
                    let fork = branch_before(function, from, lanes).filter(|&fork| {
                        is_worth_hoisting(function, &loops, fork, block, pairs.len())
                            && self.is_harmless(function, fork, from, lanes, &pairs)
                            && !std::mem::replace(&mut has_hoisted[fork.index()], true)
                    });
                    let offset = function.blocks[block].insts.first().map_or(0, |inst| inst.offset);
                    let copy = parallel_copy(function, &pairs).at(offset);
                    append(function, fork.unwrap_or(from), [copy]);
                }
            }
        }
        function.blocks.values_mut().for_each(|data| _ = data.insts.drain(..data.phis().len()));
    }

    fn moves(&self, function: &Function, block: Block, lanes: bool, edge: usize) -> Pairs {
        let data = &function.blocks[block];
        let (entry, exit) = (&self.entries[block.index()], &self.exits[data.predecessors_in(lanes)[edge].index()]);
        let in_graph = |unit: &Unit| self.rules.bank(function.banks[*unit]).per_lane == lanes;
        let mut strays: Vec<Unit> = entry.0.iter().chain(&exit.0).map(|stray| stray.0).filter(in_graph).collect();
        strays.sort_unstable();
        strays.dedup();
        strays.retain(|unit| self.liveness.live_in(block).binary_search(unit).is_ok());

        let source = |unit: Unit| Operand::from(exit.place(unit, self.plan));
        let by_phi = data.phis().iter().filter_map(|phi| {
            let unit = function.definitions(phi).find(|unit| in_graph(unit) && self.is_used[unit.index()])?;
            let operand = function.operands(phi)[edge];
            Some((unit, function.units(operand).first().map_or(operand, |&from| source(from))))
        });
        let moves = strays.iter().map(|&unit| (unit, source(unit))).chain(by_phi);
        let pairs = moves.map(|(unit, from)| (entry.place(unit, self.plan).into(), from));
        pairs.filter(|&(to, from)| to != from && from != Operand::Undefined).collect()
    }

    /// Whether the branch of `fork`, and its way other than `taken`, can do without what `pairs` overwrite.
    fn is_harmless(&self, function: &Function, fork: Block, taken: Block, lanes: bool, pairs: &Pairs) -> bool {
        let data = &function.blocks[fork];
        let others = data.successors_in(lanes).iter().filter(|&&next| next != taken);
        let live = others.flat_map(|&next| self.liveness.live_in(next));
        let branch = data.insts.last().filter(|_| data.successors.len() > 1);
        let named = branch.into_iter().flat_map(|branch| function.all(branch)).flat_map(|operand| operand.registers());
        let needed: RegisterSet = live
            .filter(|&&unit| self.rules.bank(function.banks[unit]).per_lane == lanes)
            .map(|&unit| self.exits[fork.index()].place(unit, self.plan))
            .chain(named)
            .collect();
        !pairs.iter().flat_map(|(to, _)| to.registers()).any(|register| needed.contains(register))
    }
}
