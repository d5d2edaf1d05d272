//! Gives the function its final blocks and branches.
//!
//! Needs assigned registers and no phis. Blocks keep their order. Empty ones go, as do changes of the exec mask that
//! nothing sees and skips that cost more than they save. Afterwards there is no lane graph, each block has at most one
//! branch, at its end, and a block without a jump falls into the next. It is one walk backward and two forward.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::exec::MaskInstructions;
use super::{BlockData, Function, Inst, Operand};
use crate::ir::Block;
use crate::target::{Execution, Properties, Subtarget};

pub fn run(function: &mut Function, target: &Subtarget, table: &MaskInstructions) {
    let exec = table.exec.operand(function.mask_units);
    let mut layout = Layout { function, target, table, exec };
    layout.prune();
    let chains = layout.join_chains();
    layout.add_branches(chains);
}

struct Layout<'a> {
    function: &'a mut Function,
    target: &'a Subtarget,
    table: &'a MaskInstructions,
    exec: Operand,
}

impl Layout<'_> {
    /// Leads edges past empty blocks, and drops what that or a short way makes needless. Predecessors go stale.
    fn prune(&mut self) {
        let mut onward: Vec<Block> = self.function.blocks.keys().collect();
        // The numbers of saved exec masks that are no longer restored.
        let mut unread = FxHashSet::default();
        for block in self.function.blocks.keys().rev() {
            let mut data = std::mem::take(&mut self.function.blocks[block]);
            if !unread.is_empty() {
                data.insts.retain(|inst| inst.opcode != self.table.copy || !unread.remove(&inst.aux));
            }
            data.successors.iter_mut().for_each(|to| *to = onward[to.index()]);
            if let ([taken, next], Some(&branch)) = (&mut data.successors[..], data.insts.last()) {
                let is_skip = branch.opcode == self.table.skip;
                if taken == next || is_skip && branch.aux == 1 && self.is_short_way(block, *next, *taken) {
                    data.insts.pop();
                    data.successors.remove(0);
                } else if is_skip && let Some(header) = self.idle_latch(block, *next) {
                    let last = data.insts.len() - 1;
                    data.insts.splice(last..last, std::mem::take(&mut self.function.blocks[*next].insts));
                    *next = header;
                }
            }
            if let [next] = data.successors[..] {
                if self.function.blocks[next].insts.first().is_some_and(|first| self.discards_exec(first)) {
                    while let Some(dropped) = data.insts.pop_if(|last| self.only_sets_exec(last)) {
                        unread.extend(Some(dropped.aux).filter(|&number| number != 0));
                    }
                }
                if data.insts.is_empty() && data.predecessors.iter().all(|&from| from < block) {
                    onward[block.index()] = next;
                }
            }
            self.function.blocks[block] = data;
        }
    }

    fn only_sets_exec(&self, inst: &Inst) -> bool {
        let table = self.table;
        [table.copy, table.and, table.and_not, table.or, table.xor].contains(&inst.opcode)
            && self.function.results(inst) == [self.exec]
    }

    fn discards_exec(&self, inst: &Inst) -> bool {
        inst.opcode == self.table.end || self.only_sets_exec(inst) && !self.function.operands(inst).contains(&self.exec)
    }

    /// Whether an instruction may run with no lanes.
    fn is_harmless(&self, inst: &Inst) -> bool {
        self.target.instruction(inst.opcode).is_some_and(|info| {
            [self.table.narrow, self.table.narrow_not].contains(&inst.opcode)
                || info.traits.intersects(self.table.inert)
                || info.traits.intersects(self.table.harmless)
                    && !info.traits.intersects(self.table.harmful)
                    && !info.properties.intersects(Properties::IMPURE)
        })
    }

    /// Whether a few harmless instructions lead straight from `from`, a successor of `block`, to `to`.
    fn is_short_way(&self, mut block: Block, mut from: Block, to: Block) -> bool {
        let mut count = 0;
        while from != to {
            let data = &self.function.blocks[from];
            count += data.insts.len();
            match data.successors[..] {
                [next] if from > block && count <= self.table.skip_cost as usize => (block, from) = (from, next),
                _ => return false,
            }
            if !data.insts.iter().all(|inst| self.is_harmless(inst)) {
                return false;
            }
        }
        true
    }

    /// The header that `latch` jumps to, if only `block` leads to it and it changes nothing when no lane is active.
    fn idle_latch(&self, block: Block, latch: Block) -> Option<Block> {
        let data = &self.function.blocks[latch];
        let is_idle = |inst: &Inst| {
            let mut written = self.function.results(inst).iter().flat_map(|result| result.registers());
            self.is_harmless(inst)
                && self.target.instruction(inst.opcode).is_some_and(|info| info.runs == Execution::InEachLane)
                && written
                    .all(|register| self.target.bank_of(register).is_some_and(|bank| self.target.is_per_lane(bank)))
        };
        match data.successors[..] {
            [header] if header <= block && data.predecessors[..] == [block] && data.insts.iter().all(is_idle) => {
                Some(header)
            }
            _ => None,
        }
    }

    /// The reachable blocks, each with those appended that only follow it.
    fn join_chains(&mut self) -> Vec<(Block, BlockData)> {
        let blocks = std::mem::take(&mut self.function.blocks);
        let mut edge_counts = vec![0; blocks.len()];
        edge_counts[Block::ENTRY.index()] = 1;
        for (block, data) in blocks.iter() {
            if edge_counts[block.index()] > 0 {
                data.successors.iter().for_each(|to| edge_counts[to.index()] += 1);
            }
        }
        let mut chains: Vec<(Block, BlockData)> = Vec::new();
        for (block, BlockData { insts, successors, .. }) in blocks {
            match (edge_counts[block.index()], chains.last_mut()) {
                (0, _) => {}
                (1, Some((_, last))) if last.successors[..] == [block] => {
                    let is_fused =
                        matches!((last.insts.last_mut(), insts.first()), (Some(a), Some(b)) if self.can_fuse(a, b));
                    if is_fused && let Some(narrow) = last.insts.last_mut() {
                        narrow.opcode =
                            if narrow.opcode == self.table.narrow { self.table.narrow_not } else { self.table.narrow };
                    }
                    last.insts.extend_from_slice(&insts[usize::from(is_fused)..]);
                    last.successors = successors;
                }
                _ => chains.push((block, BlockData { insts, successors, ..BlockData::default() })),
            }
        }
        chains
    }

    /// Whether `flip` goes over to the lanes that `narrow` left out.
    fn can_fuse(&self, narrow: &Inst, flip: &Inst) -> bool {
        [self.table.narrow, self.table.narrow_not].contains(&narrow.opcode)
            && flip.opcode == self.table.xor
            && self.function.all(flip) == [self.exec, self.exec, self.function.results(narrow)[0]]
    }

    fn add_branches(&mut self, chains: Vec<(Block, BlockData)>) {
        let mut blocks = PrimaryMap::<Block, BlockData>::with_capacity(chains.len());
        let mut renamed = vec![Block::ENTRY; chains.last().map_or(0, |last| last.0.index() + 1)];
        // The blocks that do not fall into the next.
        let mut ends = Vec::new();
        let mut chains = chains.into_iter().peekable();
        while let Some((block, mut data)) = chains.next() {
            let next = chains.peek().map(|next| next.0);
            if let ([taken, other], Some(branch)) = (&mut data.successors[..], data.insts.last_mut())
                && (Some(*taken) == next || Some(*other) != next && other < taken)
                && let Some(opposite) = self.target.instruction(branch.opcode).and_then(|info| info.opposite)
            {
                branch.opcode = opposite;
                std::mem::swap(taken, other);
            }
            renamed[block.index()] = blocks.next_key();
            // Until all blocks have their numbers, a block lists only the target of its branch.
            let onward = data.successors.pop();
            let jump = onward
                .filter(|&to| Some(to) != next)
                .map(|to| (self.function.inst(self.target.tables.jump, &[], &[]), to));
            if jump.is_some() && !data.successors.is_empty() {
                blocks.push(std::mem::take(&mut data));
            }
            if let Some((jump, to)) = jump {
                data.insts.push(jump);
                data.successors = smallvec![to];
            }
            let block = blocks.push(data);
            ends.extend((onward.is_none() || jump.is_some()).then_some(block));
        }
        let mut ends = ends.into_iter().peekable();
        for block in blocks.keys() {
            let data = &mut blocks[block];
            if let ([to], Some(branch)) = (&mut data.successors[..], data.insts.last_mut()) {
                *to = renamed[to.index()];
                branch.aux = to.as_u32().into();
            }
            if ends.next_if_eq(&block).is_none() {
                data.successors.push(Block::new(block.index() + 1));
            }
            data.successors.clone().into_iter().for_each(|to| blocks[to].predecessors.push(block));
        }
        self.function.blocks = blocks;
    }
}
