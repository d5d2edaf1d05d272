//! The copies that give an operand units of its own, where those that it names cannot be adjacent.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::liveness::Liveness;
use super::prepare::parallel_copy;
use crate::ir::Block;
use crate::machine::{Function, Inst, Operand, Unit};

/// A duplicate is kept beside its original for at most this many instructions between two uses.
const SHARING_DISTANCE: u32 = 24;

/// An operand of an instruction.
#[derive(Clone, Copy)]
pub struct Site {
    pub block: Block,
    pub index: u32,
    pub operand: u32,
    pub moment: u32,
}

impl Site {
    #[inline]
    pub fn inst(self, function: &Function) -> Inst {
        function.blocks[self.block].insts[self.index as usize]
    }
}

/// An operand in which some units were replaced by new ones, which nothing defines yet.
pub struct Duplicated {
    pub site: Site,
    pub old: Operand,
    pub new: Operand,
    pub is_tied: bool,
}

impl Duplicated {
    /// The offsets of the units that were replaced.
    fn changes(&self, function: &Function) -> impl Iterator<Item = usize> {
        (0..self.old.width()).filter(|&at| function.units(self.old)[at] != function.units(self.new)[at])
    }
}

/// Lets later operands of a block use the duplicates of an equal one, if that takes few more registers: because they
/// are near, or because the originals are not needed any longer. Returns whether any does.
pub fn share(function: &mut Function, liveness: &Liveness, all: &mut Vec<Duplicated>) -> bool {
    let (mut last_uses, mut is_shared) = (Vec::new(), vec![false; all.len()]);
    let mut by_units = FxHashMap::<(Block, SmallVec<[Unit; 4]>), SmallVec<[usize; 4]>>::default();
    for (index, one) in all.iter().enumerate().filter(|(_, one)| !one.is_tied) {
        by_units.entry((one.site.block, function.units(one.old).into())).or_default().push(index);
    }
    let mut copy_counts = FxHashMap::<Unit, usize>::default();
    for one in all.iter() {
        one.changes(function).for_each(|at| *copy_counts.entry(function.units(one.old)[at]).or_default() += 1);
    }
    let mut groups: Vec<_> = by_units.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable();
    for in_block in groups.chunk_by(|a, b| all[a[0]].site.block == all[b[0]].site.block) {
        last_uses.resize(function.banks.len(), 0);
        let block = all[in_block[0][0]].site.block;
        in_block
            .iter()
            .flat_map(|group| function.units(all[group[0]].old))
            .for_each(|unit| last_uses[unit.index()] = 0);
        liveness.last_uses(function, block, &mut last_uses);
        for group in in_block {
            let (mut leader, end) = (&all[group[0]], all[group[group.len() - 1]].site.index);
            let is_replaced = |unit: Unit| last_uses[unit.index()] <= end && copy_counts[&unit] <= group.len();
            let is_free = leader.changes(function).all(|at| is_replaced(function.units(leader.old)[at]));
            for pair in group.windows(2) {
                let (earlier, one) = (&all[pair[0]], &all[pair[1]]);
                if is_free || one.site.index - earlier.site.index <= SHARING_DISTANCE {
                    let inst = one.site.inst(function);
                    function.operands_mut(&inst)[one.site.operand as usize] = leader.new;
                    is_shared[pair[1]] = true;
                } else {
                    leader = one;
                }
            }
        }
    }
    let mut flags = is_shared.iter();
    all.retain(|_| flags.next() == Some(&false));
    is_shared.contains(&true)
}

/// Defines the new units, by one copy before each instruction. `all` is in order.
pub fn insert(function: &mut Function, all: &[Duplicated]) {
    for in_block in all.chunk_by(|a, b| a.site.block == b.site.block) {
        let block = in_block[0].site.block;
        let old = std::mem::take(&mut function.blocks[block].insts);
        let (mut new, mut done) = (Vec::with_capacity(old.len() + in_block.len()), 0);
        for at_inst in in_block.chunk_by(|a, b| a.site.index == b.site.index) {
            let index = at_inst[0].site.index as usize;
            new.extend_from_slice(&old[std::mem::replace(&mut done, index)..index]);
            let mut pairs = SmallVec::<[_; 8]>::new();
            for one in at_inst {
                pairs.extend(one.changes(function).map(|at| (one.new.part(at, 1), one.old.part(at, 1))));
            }
            new.push(parallel_copy(function, &pairs).at(old[index].offset));
        }
        new.extend_from_slice(&old[done..]);
        function.blocks[block].insts = new;
    }
}
