//! The loops of one graph of a machine function, as ranges of blocks.

use cranelift_entity::EntityRef;

use crate::ir::Block;
use crate::machine::Function;

#[derive(Clone, Copy)]
pub struct Loop {
    pub header: Block,
    pub last: Block,
    parent: Option<u32>,
    depth: u32,
}

pub struct Loops {
    all: Vec<Loop>,
    innermost: Vec<Option<u32>>,
}

impl Loops {
    pub fn new(function: &Function, lanes: bool) -> Loops {
        let mut loops = Loops { all: Vec::new(), innermost: Vec::with_capacity(function.blocks.len()) };
        let mut current: Option<u32> = None;
        for (block, data) in function.blocks.iter() {
            while let Some(ended) = current.map(|index| loops.all[index as usize]).filter(|open| open.last < block) {
                current = ended.parent;
            }
            if let Some(&last) = data.predecessors_in(lanes).iter().max().filter(|&&last| last >= block) {
                let depth = current.map_or(0, |parent| loops.all[parent as usize].depth) + 1;
                loops.all.push(Loop { header: block, last, parent: current, depth });
                current = Some(loops.all.len() as u32 - 1);
            }
            loops.innermost.push(current);
        }
        loops
    }

    /// The loops that hold a block, from the innermost.
    #[inline]
    pub fn around(&self, block: Block) -> impl Iterator<Item = &Loop> {
        let get = |index: Option<u32>| index.map(|index| &self.all[index as usize]);
        std::iter::successors(get(self.innermost[block.index()]), move |inner| get(inner.parent))
    }

    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.around(block).next().map_or(0, |inner| inner.depth)
    }

    /// A guess at how often a block runs.
    pub fn frequency(&self, block: Block) -> u64 {
        1 << (3 * self.depth(block).min(10))
    }
}
