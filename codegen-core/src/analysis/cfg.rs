//! Block order and dominators.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::ir::{Block, Body, Value};

/// The reachable blocks, each before its successors except along a back edge.
pub fn reverse_postorder(body: &Body) -> Vec<Block> {
    let mut order = Vec::with_capacity(body.blocks.len());
    let mut visited = vec![false; body.blocks.len()];
    visited[Block::ENTRY.index()] = true;
    let mut stack = vec![(Block::ENTRY, body.blocks[Block::ENTRY].successors.iter())];
    while let Some((block, successors)) = stack.last_mut() {
        // The successor that is visited last comes first in the result.
        match successors.next_back() {
            Some(&next) if std::mem::replace(&mut visited[next.index()], true) => {}
            Some(&next) => stack.push((next, body.blocks[next].successors.iter())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Drops unreachable blocks and renumbers the rest in reverse postorder.
///
/// Every pass from resolution on may rely on that order, and one that changes edges calls this to restore it.
pub fn sort_blocks(body: &mut Body) {
    reorder(body, reverse_postorder(body));
}

/// Renumbers the blocks, and drops those that `order` lacks. No edge may lead to those from the others.
pub fn reorder(body: &mut Body, order: Vec<Block>) {
    if order.len() == body.blocks.len() && order.is_sorted() {
        return;
    }
    let mut renamed = vec![None; body.blocks.len()];
    for (index, block) in order.iter().enumerate() {
        renamed[block.index()] = Some(Block::new(index));
    }
    let mut sorted = PrimaryMap::with_capacity(order.len());
    for block in order {
        retain_predecessors(body, block, |from| renamed[from.index()].is_some());
        let mut data = std::mem::take(&mut body.blocks[block]);
        for other in data.successors.iter_mut().chain(&mut data.predecessors) {
            *other = renamed[other.index()].expect("it is reachable");
        }
        sorted.push(data);
    }
    body.blocks = sorted;
}

/// Removes incoming edges of `block` with their phi operands. `keep` is asked once for each edge, in order.
pub fn retain_predecessors(body: &mut Body, block: Block, mut keep: impl FnMut(Block) -> bool) {
    let kept: smallvec::SmallVec<[bool; 16]> = body.blocks[block].predecessors.iter().map(|&from| keep(from)).collect();
    if !kept.contains(&false) {
        return;
    }
    for phi in body.phis(block).to_vec() {
        let operands: Vec<Value> = body.operands(phi).iter().zip(&kept).filter(|pair| *pair.1).map(|p| *p.0).collect();
        body.set_operands(phi, &operands);
    }
    let mut kept = kept.into_iter();
    body.blocks[block].predecessors.retain(|_| kept.next() == Some(true));
}

/// The dominator tree, with queries in constant time.
pub struct Dominators {
    parents: Vec<Option<Block>>,
    /// The preorder numbers of each block's subtree. That of an unreachable block is empty.
    spans: Vec<std::ops::Range<u32>>,
}

impl Dominators {
    /// Iterates over the blocks in reverse postorder until the tree settles, which takes one round unless the graph is
    /// irreducible.
    pub fn new(body: &Body) -> Dominators {
        const NONE: u32 = u32::MAX;
        let order = reverse_postorder(body);
        let mut position = vec![NONE; body.blocks.len()];
        order.iter().zip(0..).for_each(|(block, index)| position[block.index()] = index);
        let mut parent = vec![NONE; order.len()];
        parent[0] = 0;
        // Marks the blocks that this step has walked through, so that many edges from one long chain walk it once.
        let (mut walked, mut step) = (vec![0; order.len()], 0u32);
        loop {
            let mut changed = false;
            for (index, &block) in order.iter().enumerate().skip(1) {
                step += 1;
                let mut common = NONE;
                for from in &body.blocks[block].predecessors {
                    let mut other = position[from.index()];
                    if other == NONE || parent[other as usize] == NONE {
                        continue;
                    }
                    common = if common == NONE { other } else { common };
                    while other != common && (other < common || walked[other as usize] != step) {
                        let deeper = if other > common { &mut other } else { &mut common };
                        walked[*deeper as usize] = step;
                        *deeper = parent[*deeper as usize];
                    }
                }
                changed |= std::mem::replace(&mut parent[index], common) != common;
            }
            // The first round ignores back edges. One that goes to a dominator of its source would change nothing.
            let tree = Dominators::from_parents(&order, &parent, position.len());
            let is_harmless =
                |from: Block, to: Block| position[from.index()] < position[to.index()] || tree.dominates(to, from);
            let is_reducible =
                || order.iter().all(|&from| body.blocks[from].successors.iter().all(|&to| is_harmless(from, to)));
            if !changed || is_reducible() {
                return tree;
            }
        }
    }

    /// `parent` has, for each block of `order`, the position there of its immediate dominator.
    fn from_parents(order: &[Block], parent: &[u32], block_count: usize) -> Dominators {
        let mut sizes = vec![1; order.len()];
        (1..order.len()).rev().for_each(|index| sizes[parent[index] as usize] += sizes[index]);
        let mut tree = Dominators { parents: vec![None; block_count], spans: vec![0..0; block_count] };
        tree.spans[Block::ENTRY.index()] = 0..sizes[0];
        let mut next_child = vec![1; order.len()];
        for (index, block) in order.iter().enumerate().skip(1) {
            let start = next_child[parent[index] as usize];
            next_child[parent[index] as usize] += sizes[index];
            next_child[index] = start + 1;
            tree.parents[block.index()] = Some(order[parent[index] as usize]);
            tree.spans[block.index()] = start..start + sizes[index];
        }
        tree
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parents[block.index()]
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        !self.spans[block.index()].is_empty()
    }

    /// Whether every path to the reachable block `b` goes through `a`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.spans[a.index()].contains(&self.spans[b.index()].start)
    }
}
