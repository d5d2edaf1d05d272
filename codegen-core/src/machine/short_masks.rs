//! Puts short-lived lane masks into the one fixed register that short encodings imply.
//!
//! Needs virtual registers, and the order of the instructions to be final. A mask qualifies if an instruction that runs
//! in each lane makes it, all its uses follow closely in the same block and take it whole, and nothing else has the
//! register in between. The last use may be a copy to the register, which is dropped. Of two that overlap, the earlier gets it. Three walks.

use cranelift_entity::EntityRef;

use super::{FixedRegister, Function, Inst, Operand};
use crate::ir::{op, ty};
use crate::target::{Execution, OperandKind, Subtarget};

/// The most instructions from a definition to its last use.
const REACH: usize = 32;

pub fn run(function: &mut Function, target: &Subtarget, register: &FixedRegister) {
    let register = register.operand(function.mask_units);
    let mut uses = vec![0u32; function.banks.len()];
    function.insts().flat_map(|inst| function.uses(inst)).for_each(|unit| uses[unit.index()] += 1);
    let mut is_taken = Vec::new();
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        find_taken(function, target, &insts, register, &mut is_taken);
        let mut at = 0;
        while let Some(inst) = insts.get(at) {
            let info = target.instruction(inst.opcode).filter(|info| info.runs == Execution::InEachLane);
            let position = info.and_then(|info| info.results.iter().position(|kind| is_free_mask(kind)));
            let end = || {
                let end = at + is_taken[at..].iter().take(REACH).take_while(|&&is_taken| !is_taken).count();
                end + usize::from(end > at && insts.get(end).is_some_and(|next| is_copy_to(function, next, register)))
            };
            let mask = position.map(|position| function.results(inst)[position]);
            let span = mask.and_then(|mask| span(function, target, &insts[at..end()], mask, &uses));
            if let Some((mask, span)) = mask.zip(span) {
                insts[at..=at + span].iter().for_each(|inst| replace(function, inst, mask, register));
            }
            // The last user may make the next mask.
            at += span.unwrap_or(0).max(1);
        }
        insts.retain(|inst| !is_copy_to(function, inst, register) || function.operands(inst) != [register]);
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn is_free_mask(kind: &OperandKind) -> bool {
    kind.types == [ty::I1] && !kind.banks.is_empty() && !kind.tied && !kind.early_clobber
}

#[inline]
fn is_copy_to(function: &Function, inst: &Inst, register: Operand) -> bool {
    inst.opcode == op::COPY && function.results(inst) == [register]
}

/// Marks the instructions that name the register or may change it, and those across which it is live.
fn find_taken(function: &Function, target: &Subtarget, insts: &[Inst], register: Operand, is_taken: &mut Vec<bool>) {
    let is_it = |operand: &Operand| operand.registers().any(|unit| register.registers().any(|own| own == unit));
    let has_it = |fixed: &[&FixedRegister]| fixed.iter().any(|one| is_it(&one.operand(function.mask_units)));
    let mut is_live = false;
    is_taken.clear();
    is_taken.extend(insts.iter().rev().map(|inst| {
        let info = target.instruction(inst.opcode);
        let reads = function.operands(inst).iter().any(is_it) || info.is_some_and(|info| has_it(info.reads));
        let may_write = info.map_or(inst.opcode != op::COPY, |info| has_it(info.clobbers));
        let is_taken = is_live || reads || may_write || function.results(inst).iter().any(is_it);
        is_live = reads || is_live && !function.results(inst).contains(&register);
        is_taken
    }));
    is_taken.reverse();
}

/// The position of the last use of a mask that the first of `insts` makes, if all its uses are among them.
fn span(function: &Function, target: &Subtarget, insts: &[Inst], mask: Operand, uses: &[u32]) -> Option<usize> {
    let units = function.units(mask);
    let mut left = uses[units.first()?.index()];
    if units.iter().any(|unit| uses[unit.index()] != left) {
        return None;
    }
    insts.iter().position(|inst| {
        let kinds = target.instruction(inst.opcode).map_or(&[][..], |info| info.operands);
        let operands = function.operands(inst).iter().enumerate().filter(|(_, one)| function.units(**one) == units);
        let is_fixed_copy = inst.opcode == op::COPY && matches!(function.results(inst), [Operand::Physical { .. }]);
        left -=
            operands.filter(|&(at, _)| kinds.get(at).map_or(is_fixed_copy, |kind| is_free_mask(kind))).count() as u32;
        left == 0
    })
}

fn replace(function: &mut Function, inst: &Inst, mask: Operand, register: Operand) {
    for position in 0..function.all(inst).len() {
        if function.units(function.all(inst)[position]) == function.units(mask) {
            function.all_mut(inst)[position] = register;
        }
    }
}
