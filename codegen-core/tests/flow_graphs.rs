//! Dominators and loops of small graphs, irreducible ones included, against their definitions.

use cranelift_entity::EntityRef;
use tdforge_codegen_core::analysis::cfg::{self, Dominators};
use tdforge_codegen_core::analysis::loops::Loops;
use tdforge_codegen_core::ir::{Block, BlockData, Body};

const BLOCKS: usize = 10;

/// Each block has two edges, to any but the entry.
fn graph(seed: u64) -> Body {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut body = Body::default();
    body.blocks.extend(std::iter::repeat_n(BlockData::default(), BLOCKS));
    for edge in 0..2 * BLOCKS {
        body.add_edge(Block::new(edge / 2), Block::new(random.usize(1..BLOCKS)));
    }
    cfg::sort_blocks(&mut body);
    body
}

/// Whether a path goes from `from` to `to` without leaving `avoided`.
fn reaches(body: &Body, from: Block, to: Block, avoided: Block) -> bool {
    let (mut seen, mut pending) = ([false; BLOCKS], vec![from]);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut seen[block.index()], true) && block != avoided {
            pending.extend(&body.blocks[block].successors);
        }
    }
    seen[to.index()]
}

#[test]
fn a_dominator_is_on_every_path() {
    for (seed, body) in (0..2000).map(graph).enumerate() {
        let dominators = Dominators::new(&body);
        for (a, b) in body.blocks.keys().flat_map(|a| body.blocks.keys().map(move |b| (a, b))) {
            assert_eq!(dominators.dominates(a, b), a == b || !reaches(&body, Block::ENTRY, b, a), "{seed}: {a} {b}");
        }
    }
}

#[test]
fn a_loop_holds_the_blocks_that_reach_its_back_edges() {
    for (seed, body) in (0..2000).map(graph).enumerate() {
        let dominators = Dominators::new(&body);
        let loops = Loops::new(&body, &dominators);
        for block in body.blocks.keys() {
            let holds = |&header: &Block| {
                let mut latches =
                    body.blocks[header].predecessors.iter().filter(|&&from| dominators.dominates(header, from));
                latches.any(|&latch| block == header || latch != header && reaches(&body, block, latch, header))
            };
            let found: Vec<Block> =
                std::iter::successors(loops.innermost(block), |&inner| loops.outer(inner)).collect();
            assert_eq!(found, body.blocks.keys().rev().filter(holds).collect::<Vec<_>>(), "{seed}: {block}");
        }
    }
}
