//! Prepares the phis of the lane graph.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::shape::has_divergent_branch;
use crate::analysis::nest::Nest;
use crate::ir::Block;
use crate::machine::{Function, Inst, Operand};
use crate::target::Subtarget;

/// The most units that are set before a branch for the sake of one of its sides.
const MAX_EARLY_UNITS: usize = 8;

/// Makes before a branch the few moves that are sure to be needed on an otherwise empty side of it, such as those of
/// constants. If the side then stays empty, it needs no jump and no change of the exec mask.
pub fn clear_edges(function: &mut Function, target: &Subtarget) {
    let nest = Nest::new(function.blocks.values().map(|data| &data.predecessors[..]));
    for block in function.blocks.keys().filter(|&block| !nest.is_header(block)) {
        for position in 0..function.blocks[block].predecessors.len() {
            let blocks = &function.blocks;
            let edge = blocks[block].predecessors[position];
            let [from] = blocks[edge].predecessors[..] else { continue };
            // Only one side of a branch gets this, since moves for both would be in each other's way.
            let side = blocks[from].successors.iter().find(|&&side| {
                blocks[side].insts.is_empty() && matches!(blocks[side].successors[..], [to] if !nest.is_header(to))
            });
            if blocks[from].successors.len() != 2 || side != Some(&edge) || nest.is_exit(from, edge) {
                continue;
            }
            let needs_move = |phi: &&Inst| {
                let (is_per_lane, operand) =
                    (function.has_lanes(function.results(phi)[0], target), function.operands(phi)[position]);
                match operand {
                    Operand::Constant(_) => is_per_lane || phi.aux == 0 && !has_divergent_branch(&blocks[from]),
                    Operand::Virtual { .. } => is_per_lane && !function.has_lanes(operand, target),
                    _ => false,
                }
            };
            let phis: SmallVec<[Inst; 4]> = blocks[block].phis().iter().filter(needs_move).copied().collect();
            if phis.iter().map(|phi| function.results(phi)[0].width()).sum::<usize>() > MAX_EARLY_UNITS {
                continue;
            }
            for phi in phis {
                let result = function.results(&phi)[0];
                let early = function.new_register(function.banks[function.units(result)[0]], result.width() as u8);
                let operand = std::mem::replace(&mut function.operands_mut(&phi)[position], early);
                copy_before_branch(function, from, early, operand);
            }
        }
    }
}

pub fn copy_before_branch(function: &mut Function, block: Block, to: Operand, from: Operand) {
    let copy = function.copy(to, from);
    let insts = &mut function.blocks[block].insts;
    insts.insert(insts.len() - 1, copy);
}

/// Takes the scalar phis out of all blocks but headers. Their operands are made scalar while their lanes are active.
pub fn take_scalar(function: &mut Function, target: &Subtarget) -> SecondaryMap<Block, Vec<Inst>> {
    let mut taken = SecondaryMap::<Block, Vec<Inst>>::new();
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if data.phis().is_empty() || data.predecessors.last() >= Some(&block) {
            continue;
        }
        let (count, mut insts) = (data.phis().len(), std::mem::take(&mut function.blocks[block].insts));
        taken[block].extend(insts.extract_if(..count, |phi| !function.has_lanes(function.results(phi)[0], target)));
        function.blocks[block].insts = insts;
        for phi in &taken[block] {
            for position in 0..function.operands(phi).len() {
                let operand = function.operands(phi)[position];
                if function.has_lanes(operand, target) {
                    let scalar = function.new_register(target.bank_for(false), operand.width() as u8);
                    let (copy, from) = (function.copy(scalar, operand), function.blocks[block].predecessors[position]);
                    function.blocks[from].insts.push(copy);
                    function.operands_mut(phi)[position] = scalar;
                }
            }
        }
    }
    taken
}
