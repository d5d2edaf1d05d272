//! Builds SSA form for variables that a pass reads and writes as it rewrites the blocks.
//!
//! Needs sorted blocks. Phis go at the iterated dominance frontiers of the writes, and those that nothing uses are
//! dropped. The work has a budget in proportion to the function, and planning fails before anything is changed.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::cfg::Dominators;
use crate::ir::{Block, Body, Builder, Node, Replacements, Type, Value, op};

/// Steps of planning and phi operands allowed: a fixed number, and this many for each node of the function.
const BASE_BUDGET: usize = 1 << 18;
const BUDGET_PER_NODE: usize = 32;

/// A variable's type, and the blocks that write it.
pub struct Variable {
    pub ty: Type,
    pub writes: Vec<Block>,
}

/// The value that each variable has at the place that is being rewritten.
pub struct Values {
    current: Vec<Value>,
    /// The values that were overwritten on the way down the dominator tree.
    overwritten: Vec<(usize, Value)>,
}

impl Values {
    pub fn get(&self, variable: usize) -> Value {
        self.current[variable]
    }

    pub fn set(&mut self, variable: usize, value: Value) {
        self.overwritten.push((variable, std::mem::replace(&mut self.current[variable], value)));
    }

    fn restore(&mut self, length: usize) {
        self.overwritten.drain(length..).rev().for_each(|(variable, value)| self.current[variable] = value);
    }
}

/// Where the phis go.
pub struct Plan {
    types: Vec<Type>,
    merged: SecondaryMap<Block, Vec<usize>>,
    children: SecondaryMap<Block, Vec<Block>>,
}

impl Plan {
    /// Gives `None` if the phis would be too many.
    pub fn new(body: &Body, variables: &[Variable]) -> Option<Plan> {
        let mut budget = BASE_BUDGET + BUDGET_PER_NODE * body.value_count();
        let dominators = Dominators::new(body);
        let types = variables.iter().map(|variable| variable.ty).collect();
        let mut plan = Plan { types, merged: SecondaryMap::new(), children: SecondaryMap::new() };
        let mut frontiers = SecondaryMap::<Block, Vec<Block>>::new();
        for (block, data) in &body.blocks {
            let Some(parent) = dominators.parent(block) else { continue };
            plan.children[parent].push(block);
            for mut above in data.predecessors.iter().copied() {
                while above != parent && frontiers[above].last() != Some(&block) {
                    budget = budget.checked_sub(1)?;
                    frontiers[above].push(block);
                    above = dominators.parent(above)?;
                }
            }
        }
        let mut pending = Vec::new();
        for (index, variable) in variables.iter().enumerate() {
            pending.extend_from_slice(&variable.writes);
            while let Some(block) = pending.pop() {
                budget = budget.checked_sub(frontiers[block].len())?;
                for &join in &frontiers[block] {
                    if plan.merged[join].last() != Some(&index) {
                        budget = budget.checked_sub(body.blocks[join].predecessors.len())?;
                        plan.merged[join].push(index);
                        pending.push(join);
                    }
                }
            }
        }
        Some(plan)
    }

    /// Calls `rewrite` for each instruction, a block after its dominators, to append it or what takes its place.
    /// `rewrite` gives the value that replaces the instruction's result, if one does. Variables start undefined.
    pub fn apply(self, body: &mut Body, mut rewrite: impl FnMut(&mut Builder, &mut Values, Value) -> Option<Value>) {
        let current = self.types.iter().map(|&ty| body.undef(ty)).collect();
        let mut values = Values { current, overwritten: Vec::new() };
        let first_phi = body.value_count();
        let mut phis = SecondaryMap::<Block, Vec<Value>>::new();
        let mut edges = SecondaryMap::<Block, Vec<(Block, usize)>>::new();
        for (block, variables) in self.merged.iter().filter(|(_, variables)| !variables.is_empty()) {
            let (origin, count) = (body[body.terminator(block)].origin, body.blocks[block].predecessors.len());
            for &variable in variables {
                let node = Node::new(op::PHI, self.types[variable], origin);
                phis[block].push(body.add(node, &vec![values.get(variable); count]));
            }
            for (position, &from) in body.blocks[block].predecessors.iter().enumerate() {
                edges[from].push((block, position));
            }
        }
        let new_phis = first_phi..body.value_count();

        let mut replacements = Replacements::default();
        let mut builder = Builder::new(body, Block::ENTRY);
        let mut pending = vec![(Block::ENTRY, 0)];
        while let Some((block, depth)) = pending.pop() {
            values.restore(depth);
            self.merged[block].iter().zip(&phis[block]).for_each(|(&variable, &phi)| values.set(variable, phi));
            for inst in builder.restart(block) {
                builder.origin = builder.body[inst].origin;
                if let Some(value) = rewrite(&mut builder, &mut values, inst) {
                    replacements.set(inst, value);
                }
            }
            for &(to, position) in &edges[block] {
                for (&variable, &phi) in self.merged[to].iter().zip(&phis[to]) {
                    builder.body.operands_mut(phi)[position] = values.get(variable);
                }
            }
            pending.extend(self.children[block].iter().map(|&child| (child, values.overwritten.len())));
        }
        body.replace_uses(&replacements);
        insert_used(body, &phis, new_phis);
    }
}

/// Puts those of `phis` in their blocks that some instruction needs. They are the nodes in `range`.
fn insert_used(body: &mut Body, phis: &SecondaryMap<Block, Vec<Value>>, range: std::ops::Range<usize>) {
    let is_new = |value: &&Value| range.contains(&value.index());
    let mut used = vec![false; range.len()];
    let mut pending: Vec<Value> = body.insts().flat_map(|inst| body.operands(inst)).filter(is_new).copied().collect();
    while let Some(phi) = pending.pop() {
        if !std::mem::replace(&mut used[phi.index() - range.start], true) {
            pending.extend(body.operands(phi).iter().filter(is_new));
        }
    }
    for (block, phis) in phis.iter() {
        body.blocks[block].insts.splice(..0, phis.iter().copied().filter(|phi| used[phi.index() - range.start]));
    }
}
