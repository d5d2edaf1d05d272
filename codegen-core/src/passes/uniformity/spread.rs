//! Spreads divergence from its sources: to users, to the phis where parted lanes meet, and out of loops.
//!
//! Each use is followed once, and once more for each divergent loop around its value. Later branches are followed first,
//! so that the search from an earlier one can leap over them.

use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;

use super::joins::{Joins, Parting};
use super::waterfall;
use crate::Context;
use crate::analysis::nest::Nest;
use crate::ir::{Block, Body, Flags, Value, op};
use crate::target::Properties;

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
        branches: BinaryHeap::new(),
        joins: Joins::new(blocks),
        outcome: Outcome::default(),
    };
    spread.find_sources();
    loop {
        if let Some(value) = spread.values.pop() {
            spread.reach_users(value, |_| true);
        } else if let Some(block) = spread.branches.pop() {
            spread.part(Parting::Branch(block));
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
    branches: BinaryHeap<Block>,
    joins: Joins,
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
                self.branches.push(home);
            }
        }
    }

    /// Marks the phis where lanes that part meet again, and the loop that some of them leave.
    fn part(&mut self, parting: Parting) {
        self.joins.search(self.body, &self.nest, parting);
        while let Some(block) = self.joins.found.pop() {
            if self.nest.is_header(block) {
                self.loops.push(block);
            } else {
                (0..self.body.phis(block).len()).for_each(|index| self.mark(self.body.blocks[block].insts[index]));
            }
        }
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
        self.part(Parting::Loop(header));
    }
}
