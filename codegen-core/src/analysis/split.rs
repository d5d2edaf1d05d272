//! Puts new control flow in the middle of a block.
//!
//! A pass takes a block's instructions and successors out, and rebuilds it as any number of blocks with the methods
//! here. When it has done so for all blocks, one call of [`reconnect`] repairs the phis of the blocks that were there
//! before, in time linear in the edges and phi operands.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::cfg;
use crate::ir::{Block, BlockData, Body, Builder, Type, Value, op};

impl Builder<'_> {
    pub fn new_block(&mut self) -> Block {
        self.body.blocks.push(BlockData::default())
    }

    /// Ends the current block with a jump.
    pub fn jump(&mut self, to: Block) -> Value {
        self.body.add_edge(self.block, to);
        self.inst(op::BR, Type::VOID, &[])
    }

    /// Ends the current block with a conditional branch.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        self.body.add_edge(self.block, if_true);
        self.body.add_edge(self.block, if_false);
        self.inst(op::BRCOND, Type::VOID, &[condition])
    }

    /// Runs `then` only if `condition` holds. Gives its values in that case, and `otherwise` in the other.
    pub fn when<const N: usize>(
        &mut self,
        condition: Value,
        otherwise: [Value; N],
        then: impl FnOnce(&mut Self) -> [Value; N],
    ) -> [Value; N] {
        let (taken, join) = (self.new_block(), self.new_block());
        self.branch(condition, taken, join);
        self.block = taken;
        let values = then(self);
        self.jump(join);
        self.block = join;
        std::array::from_fn(|i| self.inst(op::PHI, self.body.ty(values[i]), &[otherwise[i], values[i]]))
    }

    /// A loop that runs at least once. `step` gives the next state and whether to go round again. Gives the last state.
    pub fn repeat<const N: usize>(
        &mut self,
        initial: [Value; N],
        step: impl FnOnce(&mut Self, [Value; N]) -> ([Value; N], Value),
    ) -> [Value; N] {
        let (header, exit) = (self.new_block(), self.new_block());
        self.jump(header);
        self.block = header;
        let phis = initial.map(|value| self.inst(op::PHI, self.body.ty(value), &[value, value]));
        let (next, again) = step(self, phis);
        for (phi, value) in phis.into_iter().zip(next) {
            self.body.operands_mut(phi)[1] = value;
        }
        self.branch(again, header, exit);
        self.block = exit;
        next
    }
}

/// Makes the predecessors and phis of the old blocks agree with the successors of all blocks, and sorts the blocks.
///
/// `sources` gives, for each block, the old block that it is a part of. An old block is its own source. An edge into
/// an old block carries the values that the edge from its source did, so there must have been one.
pub fn reconnect(body: &mut Body, sources: &[Block]) {
    let old_count = sources.iter().enumerate().take_while(|(index, source)| source.index() == *index).count();
    let mut incoming = vec![SmallVec::<[Block; 4]>::new(); old_count];
    for (from, data) in &body.blocks {
        for to in data.successors.iter().filter(|to| to.index() < old_count) {
            incoming[to.index()].push(from);
        }
    }
    let mut old_position = vec![0; sources.len()];
    let mut operands = Vec::new();
    for (block, edges) in (0..).map(Block::new).zip(incoming) {
        // New edges were appended, so the first entry for a block is one that the phis know.
        for (position, from) in body.blocks[block].predecessors.iter().enumerate().rev() {
            old_position[from.index()] = position;
        }
        for index in 0..body.phis(block).len() {
            let phi = body.blocks[block].insts[index];
            operands.clear();
            operands.extend(edges.iter().map(|from| body.operand(phi, old_position[sources[from.index()].index()])));
            body.set_operands(phi, &operands);
        }
        body.blocks[block].predecessors = edges;
    }
    cfg::sort_blocks(body);
}
