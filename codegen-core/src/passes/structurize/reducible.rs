//! Gives every cycle a single entry.
//!
//! All edges to the entries of a cycle go to a new header, which branches on the number of the entry that was meant.
//! Nothing in a cycle dominates one of its entries, so only the entries' phis have to move. Needs sorted blocks and no
//! critical edges, and leaves that so.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::builder;
use crate::analysis::cfg::{self, Dominators};
use crate::ir::{Block, BlockData, Body, CondCode, Value, op, ty};

pub fn run(body: &mut Body) {
    let dominators = Dominators::new(body);
    let is_natural = |from: Block, to: Block| from < to || dominators.dominates(to, from);
    if body.blocks.iter().all(|(from, data)| data.successors.iter().all(|&to| is_natural(from, to))) {
        return;
    }
    let mut marks = Marks { marks: SecondaryMap::new(), last: 0 };
    let mut regions = vec![body.blocks.keys().collect::<Vec<_>>()];
    while let Some(region) = regions.pop() {
        for cycle in marks.cycles(body, &region) {
            let inside = marks.mark(&cycle);
            let is_entry =
                |&block: &Block| body.blocks[block].predecessors.iter().any(|&from| marks.marks[from] != inside);
            let (entries, rest): (Vec<Block>, Vec<Block>) = cycle.into_iter().partition(is_entry);
            if entries.len() > 1 {
                dispatch(body, &entries);
            }
            regions.push(rest);
        }
    }
    cfg::sort_blocks(body);
}

/// Tells sets of blocks apart by numbers that are used once.
struct Marks {
    marks: SecondaryMap<Block, u32>,
    last: u32,
}

impl Marks {
    fn mark(&mut self, blocks: &[Block]) -> u32 {
        self.last += 1;
        blocks.iter().for_each(|&block| self.marks[block] = self.last);
        self.last
    }

    /// Whether `block` has `mark`, which it then loses.
    fn take(&mut self, block: Block, mark: u32) -> bool {
        self.marks[block] == mark && std::mem::take(&mut self.marks[block]) != 0
    }

    /// The strongly connected components of `region` with several blocks, by Kosaraju's two searches.
    fn cycles(&mut self, body: &Body, region: &[Block]) -> Vec<Vec<Block>> {
        let (unseen, mut postorder, mut stack) = (self.mark(region), Vec::new(), Vec::new());
        for &root in region {
            stack.extend(self.take(root, unseen).then(|| (root, body.blocks[root].successors.iter())));
            while let Some((block, successors)) = stack.last_mut() {
                match successors.find(|&&next| self.take(next, unseen)) {
                    Some(&next) => stack.push((next, body.blocks[next].successors.iter())),
                    None => {
                        postorder.push(*block);
                        stack.pop();
                    }
                }
            }
        }
        let (unplaced, mut cycles) = (self.mark(region), Vec::new());
        for &root in postorder.iter().rev() {
            let mut cycle = Vec::from_iter(self.take(root, unplaced).then_some(root));
            let mut next = 0;
            while let Some(&block) = cycle.get(next) {
                cycle.extend(body.blocks[block].predecessors.iter().filter(|&&from| self.take(from, unplaced)));
                next += 1;
            }
            cycles.extend((cycle.len() > 1).then_some(cycle));
        }
        cycles
    }
}

fn dispatch(body: &mut Body, entries: &[Block]) {
    let header = body.blocks.push(BlockData::default());
    let edge_count = entries.iter().map(|&entry| body.blocks[entry].predecessors.len()).sum();
    let mut numbers: Vec<Value> = Vec::with_capacity(edge_count);
    for (&entry, number) in entries.iter().zip(0..) {
        let phi_count = body.phis(entry).len();
        for phi in body.blocks[entry].insts.drain(..phi_count).collect::<Vec<_>>() {
            let mut operands = vec![body.undef(body.ty(phi)); edge_count];
            operands[numbers.len()..][..body.operands(phi).len()].copy_from_slice(body.operands(phi));
            body.set_operands(phi, &operands);
            body.blocks[header].insts.push(phi);
        }
        for from in std::mem::take(&mut body.blocks[entry].predecessors) {
            body.blocks[from].successors.clear();
            body.add_edge(from, header);
            numbers.push(body.imm(ty::I32, number));
        }
    }
    let mut b = builder(body, header, entries[0]);
    let number = b.inst(op::PHI, ty::I32, &numbers);
    let mut pending = vec![(header, 0..entries.len())];
    while let Some((block, range)) = pending.pop() {
        let middle = range.start.midpoint(range.end);
        let [below, above] = [range.start..middle, middle..range.end].map(|half| match half.len() {
            1 => entries[half.start],
            _ => {
                pending.push((b.new_block(), half));
                Block::new(b.body.blocks.len() - 1)
            }
        });
        b.block = block;
        let is_below = b.setcc_with(CondCode::SETULT, number, middle as i64);
        b.branch(is_below, below, above);
    }
}
