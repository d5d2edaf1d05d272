//! What the walk has to know in advance about the lane graph.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::analysis::nest::Nest;
use crate::ir::{Block, op};
use crate::machine::{BlockData, Function};

pub type Blocks = PrimaryMap<Block, BlockData>;

pub struct Shape {
    pub nest: Nest,
    /// The immediate post-dominators. A latch counts as leading to the exits of its loop.
    rejoins: Vec<Block>,
    /// The end of the run of blocks after each one that it dominates.
    region_ends: Vec<Block>,
    is_detour: Vec<bool>,
    /// By header.
    is_divergent: Vec<bool>,
}

pub fn has_divergent_branch(data: &BlockData) -> bool {
    data.insts.last().is_some_and(|inst| inst.opcode == op::BRCOND)
}

impl Shape {
    /// `is_bare` tells of a block whether it does nothing but prepare per-lane phis.
    pub fn new(function: &Function, is_bare: impl Fn(&BlockData) -> bool) -> Shape {
        let blocks = &function.blocks;
        let nest = Nest::new(blocks.values().map(|data| &data.predecessors[..]));
        let is_divergent =
            blocks.keys().map(|block| nest.is_header(block) && blocks[nest.end(Some(block))].sheds_lanes);
        let (is_divergent, own): (_, Vec<Block>) = (is_divergent.collect(), blocks.keys().collect());
        let is_detour = vec![false; blocks.len()];
        let mut shape = Shape { nest, rejoins: own.clone(), region_ends: own, is_detour, is_divergent };

        let mut is_only_exit = vec![false; blocks.len()];
        for (block, data) in blocks.iter().rev() {
            shape.rejoins[block.index()] = match data.successors[..] {
                [header] if header <= block => {
                    let rejoin = shape.common_rejoin(&shape.nest.exits(header, |at| &blocks[at].successors), block);
                    is_only_exit[rejoin.index()] = true;
                    rejoin
                }
                _ => shape.common_rejoin(&data.successors, block),
            };
            let mut end = block;
            while let Some(next) = blocks.get(Block::new(end.index() + 1))
                && next.predecessors.iter().all(|&from| from >= block)
            {
                end = shape.region_ends[end.index() + 1];
            }
            shape.region_ends[block.index()] = end;
        }

        for (block, data) in blocks.iter().filter(|(_, data)| data.successors.len() == 2) {
            let can_be_detour = |&way: &Block| {
                matches!(blocks[way].successors[..], [to] if blocks[to].predecessors.len() > 1 && !shape.nest.is_header(to))
                    && !is_only_exit[way.index()]
                    && is_bare(&blocks[way])
            };
            let ways = data.successors.iter().copied();
            let detour = match ways.clone().find(|&way| shape.nest.is_exit(block, way)) {
                Some(exit) => Some(exit).filter(|_| shape.leaves_divergent_loop(block, exit)).filter(can_be_detour),
                None if has_divergent_branch(data) => {
                    ways.filter(can_be_detour).max_by_key(|&way| blocks[way].successors[0])
                }
                None => None,
            };
            detour.into_iter().for_each(|way| shape.is_detour[way.index()] = true);
        }
        shape
    }

    fn common_rejoin(&self, blocks: &[Block], otherwise: Block) -> Block {
        let meet = |mut a: Block, mut b: Block| {
            while a != b {
                (a, b) = (self.rejoins[a.min(b).index()], a.max(b));
            }
            a
        };
        blocks.iter().copied().reduce(meet).unwrap_or(otherwise)
    }

    /// Where the lanes that part at `block`, or in the loop that it enters, all meet in this round of its own loop.
    pub fn rejoin(&self, block: Block) -> Option<Block> {
        let next = Some(Block::new(block.index() + 1)).filter(|&next| self.nest.is_header(next));
        let parting = if next.is_some() { self.nest.end(next) } else { block };
        Some(self.rejoins[parting.index()]).filter(|&rejoin| !self.nest.is_exit(block, rejoin))
    }

    pub fn region_end(&self, block: Block) -> Block {
        self.region_ends[block.index()]
    }

    /// Whether `block` only stands on an edge, and runs right after the branch that leads to it.
    pub fn is_detour(&self, block: Block) -> bool {
        self.is_detour[block.index()]
    }

    /// Whether `header` is that of a loop that lanes may leave at different times.
    pub fn is_divergent(&self, header: Block) -> bool {
        self.is_divergent[header.index()]
    }

    /// The loops that the edge leaves, from the innermost.
    pub fn loops_left(&self, from: Block, to: Block) -> impl Iterator<Item = Block> {
        let around = std::iter::successors(self.nest.innermost(from), |&header| self.nest.outer(header));
        around.take_while(move |&header| to > self.nest.end(Some(header)))
    }

    fn leaves_divergent_loop(&self, from: Block, to: Block) -> bool {
        self.loops_left(from, to).any(|header| self.is_divergent(header))
    }
}
