//! Spreads divergence from its sources: to users, to the phis where parted lanes meet, and out of loops.
//!
//! Each use is followed once. The search for the meeting places of a branch ends where all of its lanes have met. Those
//! searches share a budget, beyond which every join and every loop counts as divergent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;

use super::waterfall;
use crate::Context;
use crate::analysis::nest::Nest;
use crate::ir::{Block, Body, Flags, Value, op};
use crate::target::Properties;

/// Blocks that the searches may visit: a fixed number, and this many for each block.
const BASE_BUDGET: usize = 1 << 16;
const BUDGET_PER_BLOCK: usize = 64;

#[derive(Default)]
pub struct Outcome {
    pub has_divergent_loop: bool,
    pub needs_waterfall: bool,
}

pub fn run(body: &mut Body, cx: &Context) -> Outcome {
    let nest = Nest::new(body.blocks.values().map(|data| &data.predecessors[..]));
    let (values, blocks) = (body.value_count(), body.blocks.len());
    let mut spread = Spread {
        body,
        cx,
        nest,
        first_use: vec![0; values],
        uses: Vec::with_capacity(2 * values),
        homes: vec![Block::ENTRY; values],
        values: Vec::new(),
        loops: Vec::new(),
        has_spread: vec![false; blocks],
        labels: vec![(0, Block::ENTRY); blocks],
        frontier: BinaryHeap::new(),
        search: 0,
        budget: Some(BASE_BUDGET + BUDGET_PER_BLOCK * blocks),
        outcome: Outcome::default(),
    };
    spread.find_sources();
    loop {
        if let Some(value) = spread.values.pop() {
            spread.reach_users(value, |_| true);
        } else if let Some(header) = spread.loops.pop() {
            spread.leave(header);
        } else {
            return spread.outcome;
        }
    }
}

struct Spread<'a> {
    body: &'a mut Body,
    cx: &'a Context<'a>,
    nest: Nest,
    /// Linked lists of the users of each value. The index 0 ends a list.
    first_use: Vec<u32>,
    uses: Vec<(Value, u32)>,
    homes: Vec<Block>,
    /// What is divergent and has yet to be followed.
    values: Vec<Value>,
    loops: Vec<Block>,
    /// For a header, that its loop is divergent. For a join, that its phis are.
    has_spread: Vec<bool>,
    /// The last search that reached a block, and the block through which all of its paths there go.
    labels: Vec<(u32, Block)>,
    frontier: BinaryHeap<Reverse<Block>>,
    search: u32,
    budget: Option<usize>,
    outcome: Outcome,
}

impl Spread<'_> {
    fn find_sources(&mut self) {
        self.uses.push((Value::new(0), 0));
        for block in self.body.blocks.keys() {
            for index in 0..self.body.blocks[block].insts.len() {
                let inst = self.body.blocks[block].insts[index];
                self.homes[inst.index()] = block;
                for &operand in self.body.operands(inst) {
                    let next = std::mem::replace(&mut self.first_use[operand.index()], self.uses.len() as u32);
                    self.uses.push((inst, next));
                }
                let is_pinned = matches!(self.body[inst].opcode, op::ENTRY | op::PINNED);
                if is_pinned {
                    self.values.extend(self.body.results(inst).filter(|&result| self.body.is_per_lane(result)));
                    continue;
                }
                // An earlier run's marks are found again, which also repeats what follows from them.
                let was_marked = self.body.is_per_lane(inst) && self.body.result_count(inst) > 0;
                if self.body.is_per_lane(inst) {
                    self.body
                        .results(inst)
                        .chain([inst])
                        .for_each(|value| self.body[value].flags.remove(Flags::PER_LANE));
                }
                if was_marked || self.is_source(inst) {
                    self.mark(inst);
                }
            }
        }
    }

    fn is_source(&self, inst: Value) -> bool {
        let (node, target) = (&self.body[inst], self.cx.target);
        let properties = target.properties(node.opcode);
        let may_be_private =
            |space| space == target.tables.generic_space || target.space(space).is_none_or(|space| space.private);
        properties.contains(Properties::DIVERGENT)
            || properties.contains(Properties::MAY_LOAD)
                && !properties.contains(Properties::UNIFORM)
                && self.body.result_count(inst) > 0
                && (properties.contains(Properties::MAY_STORE)
                    || properties.contains(Properties::HAS_ACCESS) && may_be_private(node.access().space()))
    }

    fn mark(&mut self, inst: Value) {
        for result in self.body.results(inst) {
            if !self.body.is_per_lane(result) {
                self.body[result].flags.insert(Flags::PER_LANE);
                self.values.push(result);
            }
        }
        self.body[inst].flags.insert(Flags::PER_LANE);
    }

    /// Takes `value` as divergent in the blocks that `is_affected` accepts.
    fn reach_users(&mut self, value: Value, is_affected: impl Fn(Block) -> bool) {
        let mut next = self.first_use[value.index()];
        while next != 0 {
            let user;
            (user, next) = self.uses[next as usize];
            let (opcode, home) = (self.body[user].opcode, self.homes[user.index()]);
            if !is_affected(home) {
                continue;
            }
            if waterfall::uniform_operands(self.body, self.cx, user)
                .any(|index| self.body.operand(user, index) == value)
            {
                self.outcome.needs_waterfall = true;
            } else if self.body.is_per_lane(user)
                || opcode == op::PINNED
                || self.cx.target.properties(opcode).contains(Properties::UNIFORM)
            {
                continue;
            }
            self.mark(user);
            if opcode == op::BRCOND {
                self.part(self.nest.innermost(home), &self.body.blocks[home].successors.clone());
            }
        }
    }

    /// Follows lanes that part for the blocks `ways`, as far as they stay in the loop `scope`.
    fn part(&mut self, scope: Option<Block>, ways: &[Block]) {
        let Some(mut budget) = self.budget else { return };
        self.search += 1;
        self.frontier.clear();
        ways.iter().for_each(|&way| self.arrive(scope, way, way));
        while self.frontier.len() > 1
            && let Some(Reverse(block)) = self.frontier.pop()
        {
            let Some(left) = budget.checked_sub(1) else { return self.give_up() };
            budget = left;
            for next in self.body.blocks[block].successors.clone().into_iter().filter(|&next| next > block) {
                self.arrive(scope, next, self.labels[block.index()].1);
            }
        }
        self.budget = Some(budget);
    }

    fn arrive(&mut self, scope: Option<Block>, block: Block, label: Block) {
        let known = &mut self.labels[block.index()];
        if let Some(header) = scope.filter(|_| block > self.nest.end(scope)) {
            self.diverge_at(header);
        } else if known.0 != self.search {
            *known = (self.search, label);
            self.frontier.push(Reverse(block));
        } else if known.1 != label {
            known.1 = block;
            self.diverge_at(block);
        }
    }

    /// Takes the loop that `block` heads as divergent, or else its phis.
    fn diverge_at(&mut self, block: Block) {
        if std::mem::replace(&mut self.has_spread[block.index()], true) {
        } else if self.nest.is_header(block) {
            self.loops.push(block);
        } else {
            (0..self.body.phis(block).len()).for_each(|index| self.mark(self.body.blocks[block].insts[index]));
        }
    }

    #[cold]
    fn give_up(&mut self) {
        self.budget = None;
        self.body.blocks.keys().for_each(|block| self.diverge_at(block));
    }

    /// Lanes may leave this loop at different times, and so by different exits and with different values.
    fn leave(&mut self, header: Block) {
        self.outcome.has_divergent_loop = true;
        let latch = self.nest.end(Some(header));
        self.mark(self.body.terminator(latch));
        for block in self.nest.blocks(header) {
            for index in 0..self.body.blocks[block].insts.len() {
                for result in self.body.results(self.body.blocks[block].insts[index]) {
                    if !self.body.is_per_lane(result) {
                        self.reach_users(result, |home| home < header || home > latch);
                    }
                }
            }
        }
        let exits = self.nest.exits(header, |block| &self.body.blocks[block].successors);
        self.part(self.nest.outer(header), &exits);
    }
}
