//! Puts the blocks of a reducible graph in the preorder of its dominator tree, and then gathers each loop at its header.

use cranelift_entity::EntityRef;

use crate::analysis::cfg::{self, Dominators};
use crate::analysis::loops::Loops;
use crate::ir::{Block, Body};

pub fn run(body: &mut Body) {
    cfg::sort_blocks(body);
    let dominators = Dominators::new(body);
    let loops = Loops::new(body, &dominators);
    let sorted: Vec<Block> = body.blocks.keys().collect();
    let by_dominance = preorder(&sorted, |block| dominators.parent(block));
    let order = preorder(&by_dominance, |block| match loops.innermost(block) {
        Some(header) if header == block => loops.outer(header),
        other => other,
    });
    cfg::reorder(body, order);
}

/// The preorder of a forest. Parents precede their children in `blocks`, and siblings keep the order they have there.
fn preorder(blocks: &[Block], parent: impl Fn(Block) -> Option<Block>) -> Vec<Block> {
    // Index 0 stands for the parent of the roots.
    let above = |block| parent(block).map_or(0, |parent: Block| parent.index() + 1);
    let mut sizes = vec![1; blocks.len() + 1];
    blocks.iter().rev().for_each(|&block| sizes[above(block)] += sizes[block.index() + 1]);
    let (mut next_child, mut order) = (vec![0; blocks.len() + 1], blocks.to_vec());
    for &block in blocks {
        let place = next_child[above(block)];
        next_child[above(block)] += sizes[block.index() + 1];
        (next_child[block.index() + 1], order[place]) = (place + 1, block);
    }
    order
}
