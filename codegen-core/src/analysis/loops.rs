//! Natural loops and how they nest.
//!
//! Needs sorted blocks. Inner loops are found first, and a walk that meets one skips to its header, so the time is
//! near linear in the edges. A cycle with several entries is no loop here.

use cranelift_entity::SecondaryMap;

use super::cfg::Dominators;
use crate::ir::{Block, Body};

/// A loop goes by its header.
pub struct Loops {
    innermost: SecondaryMap<Block, Option<Block>>,
    /// For a header, the loop around its own.
    outer: SecondaryMap<Block, Option<Block>>,
}

impl Loops {
    pub fn new(body: &Body, dominators: &Dominators) -> Loops {
        let mut loops = Loops { innermost: SecondaryMap::new(), outer: SecondaryMap::new() };
        // For a header, some loop around it that has been found. Lookups shorten the paths.
        let mut enclosing = SecondaryMap::<Block, Option<Block>>::new();
        let mut pending = Vec::new();
        for (header, data) in body.blocks.iter().rev() {
            pending.extend(data.predecessors.iter().filter(|&&from| dominators.dominates(header, from)));
            if !pending.is_empty() {
                loops.innermost[header] = Some(header);
            }
            while let Some(block) = pending.pop() {
                let Some(mut inner) = loops.innermost[block] else {
                    loops.innermost[block] = Some(header);
                    pending.extend(&body.blocks[block].predecessors);
                    continue;
                };
                while let Some(next) = enclosing[inner] {
                    enclosing[inner] = Some(header);
                    inner = next;
                }
                if inner != header {
                    (loops.outer[inner], enclosing[inner]) = (Some(header), Some(header));
                    pending.extend(&body.blocks[inner].predecessors);
                }
            }
        }
        loops
    }

    /// The smallest loop that holds `block`.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost[block]
    }

    /// The loop around the loop `header`.
    #[inline]
    pub fn outer(&self, header: Block) -> Option<Block> {
        self.outer[header]
    }
}

/// Whether any edge goes back, which is cheaper to learn than the loops.
pub fn has_cycle(body: &Body) -> bool {
    body.blocks.iter().any(|(block, data)| data.successors.iter().any(|&to| to <= block))
}
