//! The loops of a graph whose blocks are in the order that [`structurize`](crate::passes::structurize) leaves.
//!
//! There a loop is a range of blocks, so one scan finds them all. A loop goes by its header.

use cranelift_entity::EntityRef;

use crate::ir::Block;

pub struct Nest {
    innermost: Vec<Option<Block>>,
    /// For a header, the last block of its loop.
    latches: Vec<Option<Block>>,
}

impl Nest {
    /// `predecessors` has the list of each block in turn.
    pub fn new<'a>(predecessors: impl Iterator<Item = &'a [Block]>) -> Nest {
        let mut nest = Nest { innermost: Vec::new(), latches: Vec::new() };
        let mut open = Vec::new();
        for (block, predecessors) in (0..).map(Block::new).zip(predecessors) {
            let latch = predecessors.last().copied().filter(|&from| from >= block);
            nest.latches.push(latch);
            open.extend(latch.map(|latch| (block, latch)));
            nest.innermost.push(open.last().map(|&(header, _)| header));
            open.pop_if(|&mut (_, latch)| latch == block);
        }
        nest
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost[block.index()]
    }

    /// The loop around the loop `header`, which is that of the block before it.
    #[inline]
    pub fn outer(&self, header: Block) -> Option<Block> {
        self.innermost[header.index() - 1]
    }

    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.latches[block.index()].is_some()
    }

    /// The last block of a loop, or without one that of the function.
    #[inline]
    pub fn end(&self, header: Option<Block>) -> Block {
        header.and_then(|header| self.latches[header.index()]).unwrap_or(Block::new(self.latches.len() - 1))
    }

    /// Whether `to`, which is after `from`, is outside the innermost loop of that.
    pub fn is_exit(&self, from: Block, to: Block) -> bool {
        to > self.end(self.innermost(from))
    }

    pub fn blocks(&self, header: Block) -> impl Iterator<Item = Block> + use<> {
        (header.index()..=self.end(Some(header)).index()).map(Block::new)
    }

    /// The blocks that edges out of a loop lead to. This reads all of the loop's blocks.
    pub fn exits<'a>(&self, header: Block, successors: impl Fn(Block) -> &'a [Block]) -> Vec<Block> {
        let end = self.end(Some(header));
        self.blocks(header).flat_map(successors).copied().filter(|&to| to > end).collect()
    }
}
