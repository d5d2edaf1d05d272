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
use crate::ir::{Block, Body, Flags, Type, Value, op};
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
        uses: Vec::with_capacity(values / 2),
        homes: vec![Block::ENTRY; values],
        values: Vec::new(),
        loops: Vec::new(),
        branches: BinaryHeap::new(),
        joins: Joins::new(blocks),
        outcome: Outcome::default(),
    };
    spread.walk();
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
    /// Marks what follows from the order of the blocks alone, and lists the uses that may still matter.
    fn walk(&mut self) {
        self.uses.push((Value::new(0), 0));
        for block in self.body.blocks.keys() {
            for index in 0..self.body.blocks[block].insts.len() {
                let inst = self.body.blocks[block].insts[index];
                self.homes[inst.index()] = block;
                // What an earlier run concluded from a branch has to be concluded again.
                if self.body.ty(inst) == Type::VOID {
                    self.body[inst].flags.remove(Flags::PER_LANE);
                }
                let is_choosy = waterfall::has_uniform_operands(self.body, self.cx, inst);
                if self.is_source(inst) {
                    self.mark(inst);
                }
                for position in 0..self.body.operands(inst).len() {
                    let operand = self.body.operand(inst, position);
                    if self.body.is_per_lane(inst) && !is_choosy {
                        break;
                    } else if self.body.is_per_lane(operand) {
                        self.reach(inst, operand);
                    } else if !self.body[operand].is_leaf() {
                        let next = std::mem::replace(&mut self.first_use[operand.index()], self.uses.len() as u32);
                        self.uses.push((inst, next));
                    }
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
                && node.opcode != op::PINNED
                && !properties.contains(Properties::UNIFORM)
                && node.ty != Type::VOID
                && (properties.contains(Properties::MAY_STORE)
                    || properties.contains(Properties::HAS_ACCESS) && may_be_private(node.access().space()))
    }

    fn mark(&mut self, inst: Value) {
        for result in self.body.results(inst) {
            if !self.body.is_per_lane(result) {
                self.body[result].flags.insert(Flags::PER_LANE);
                self.values.extend((self.first_use[result.index()] != 0).then_some(result));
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
            if is_affected(self.homes[user.index()]) {
                self.reach(user, value);
            }
        }
    }

    /// `user` has the divergent operand `value`.
    #[inline]
    fn reach(&mut self, user: Value, value: Value) {
        let (body, opcode) = (&*self.body, self.body[user].opcode);
        if waterfall::has_uniform_operands(body, self.cx, user)
            && waterfall::uniform_operands(body, self.cx, user).any(|index| body.operand(user, index) == value)
        {
            self.outcome.needs_waterfall = true;
        } else if body.is_per_lane(user)
            || opcode == op::PINNED
            || self.cx.target.properties(opcode).contains(Properties::UNIFORM)
        {
            return;
        }
        self.mark(user);
        if opcode == op::BRCOND {
            self.branches.push(self.homes[user.index()]);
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
