//! Replaces the instructions that stand for a sequence, which the passes before had to keep in one piece.

use smallvec::SmallVec;

use super::{Function, Operand, Sequence};
use crate::ir::Opcode;
use crate::target::Subtarget;

/// As the class of that name in `core/data.td`.
pub struct PseudoExpansion {
    pub pseudo: Opcode,
    pub sequence: &'static Sequence,
}

/// The new instructions keep the pseudo's place in the source and its memory facts.
pub fn run(function: &mut Function, target: &Subtarget, expansions: &[&PseudoExpansion]) {
    let mut by_opcode = vec![None; expansions.iter().map(|row| usize::from(row.pseudo.0) + 1).max().unwrap_or(0)];
    expansions.iter().for_each(|row| by_opcode[usize::from(row.pseudo.0)] = Some(row.sequence));
    function.rewrite(|function, inst, out| match by_opcode.get(usize::from(inst.opcode.0)) {
        Some(Some(sequence)) => {
            let (start, parameters) = (out.len(), SmallVec::<[Operand; 8]>::from_slice(function.all(&inst)));
            sequence.emit(function, target, out, &parameters);
            out[start..].iter_mut().for_each(|new| *new = new.at(inst.offset).with_aux(inst.aux));
        }
        _ => out.push(inst),
    });
}
