//! Finds the blocks that lanes can come to by different edges once they have parted, and the loops that they split.
//!
//! A search gives each way a label and carries the labels forward in the order of the blocks. Where two labels meet is a
//! join, which starts a label of its own. The search ends when one block is left. The searches share a budget, beyond
//! which every join and every loop counts as found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;

use crate::analysis::nest::Nest;
use crate::ir::{Block, Body};

/// Blocks that the searches may visit: a fixed number, and this many for each block.
const BASE_BUDGET: usize = 1 << 16;
const BUDGET_PER_BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub enum Parting {
    Branch(Block),
    /// At the exits of the loop with this header.
    Loop(Block),
}

#[derive(Clone, Copy)]
struct Visit {
    /// The last search that came here, its label for the block, and the edges by which it came.
    search: u32,
    label: Block,
    edges: usize,
    is_found: bool,
    /// Where the lanes of its branch all meet, if no search can find anything new on the way.
    leap: Option<Block>,
}

pub struct Joins {
    /// Joins, and the headers of loops. Each is given once.
    pub found: Vec<Block>,
    visits: Vec<Visit>,
    frontier: BinaryHeap<Reverse<Block>>,
    search: u32,
    budget: Option<usize>,
}

impl Joins {
    pub fn new(block_count: usize) -> Joins {
        let visits = vec![Visit { search: 0, label: Block::ENTRY, edges: 0, is_found: false, leap: None }; block_count];
        let budget = Some(BASE_BUDGET + BUDGET_PER_BLOCK * block_count);
        Joins { found: Vec::new(), visits, frontier: BinaryHeap::new(), search: 0, budget }
    }

    pub fn search(&mut self, body: &Body, nest: &Nest, parting: Parting) {
        let Some(mut budget) = self.budget.take() else { return };
        let (scope, ways) = match parting {
            Parting::Branch(block) => (nest.innermost(block), body.blocks[block].successors.clone()),
            Parting::Loop(header) => (nest.outer(header), nest.exits(header, |at| &body.blocks[at].successors).into()),
        };
        self.search += 1;
        self.frontier.clear();
        let (end, mut stays_inside) = (nest.end(scope), true);
        let mut step = |this: &mut Self, to: Block, label: Block| {
            if to > end { stays_inside = false } else { this.arrive(to, label) }
        };
        ways.into_iter().for_each(|way| step(self, way, way));
        // Whether other paths come in only at joins that have been found.
        let mut is_sealed = true;
        while self.frontier.len() > 1
            && let Some(Reverse(block)) = self.frontier.pop()
        {
            let Some(left) = budget.checked_sub(1) else {
                return body.blocks.keys().for_each(|block| self.find(block));
            };
            budget = left;
            let (visit, data) = (self.visits[block.index()], &body.blocks[block]);
            is_sealed &= visit.is_found || visit.edges == data.predecessors.len() || nest.is_header(block);
            let onward = if visit.leap.is_some() { visit.leap.as_slice() } else { &data.successors };
            onward.iter().filter(|&&next| next > block).for_each(|&next| step(self, next, visit.label));
        }
        self.budget = Some(budget);
        match (scope, parting) {
            (Some(header), _) if !stays_inside => self.find(header),
            (_, Parting::Branch(block)) if is_sealed => {
                self.visits[block.index()].leap = self.frontier.peek().map(|last| last.0)
            }
            _ => {}
        }
    }

    fn arrive(&mut self, block: Block, label: Block) {
        let visit = &mut self.visits[block.index()];
        if visit.search != self.search {
            (visit.search, visit.label, visit.edges) = (self.search, label, 1);
            return self.frontier.push(Reverse(block));
        }
        visit.edges += 1;
        if visit.label != label {
            visit.label = block;
            self.find(block);
        }
    }

    fn find(&mut self, block: Block) {
        if !std::mem::replace(&mut self.visits[block.index()].is_found, true) {
            self.found.push(block);
        }
    }
}
