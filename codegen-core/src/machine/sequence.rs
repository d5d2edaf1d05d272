//! The instruction sequences of a description, which passes emit by name.

use smallvec::SmallVec;

use super::{FixedRegister, Function, Inst, Operand};
use crate::ir::Opcode;
use crate::target::{PredicateId, Subtarget};

/// As the class of that name in `core/data.td`.
pub struct Sequence(pub &'static [SequenceStep]);

pub struct SequenceStep {
    pub requires: &'static [PredicateId],
    pub opcode: Opcode,
    pub results: &'static [Argument],
    pub operands: &'static [Argument],
}

pub enum Argument {
    Parameter(u8),
    /// One unit of a parameter.
    Part(u8, u8),
    /// A parameter that is a symbol, with a fixup and an addend.
    Relocated(u8, u8, i32),
    Constant(i64),
    Fixed(&'static FixedRegister),
}

impl Sequence {
    /// Appends the steps that the target has.
    pub fn emit(&self, function: &mut Function, target: &Subtarget, out: &mut Vec<Inst>, parameters: &[Operand]) {
        let mask_units = function.mask_units;
        let operand = |argument: &Argument| match *argument {
            Argument::Parameter(index) => parameters[usize::from(index)],
            Argument::Part(index, unit) => parameters[usize::from(index)].part(unit.into(), 1),
            Argument::Relocated(index, fixup, more) => match parameters[usize::from(index)] {
                Operand::Symbol { symbol, addend, .. } => Operand::Symbol { symbol, fixup, addend: addend + more },
                other => other,
            },
            Argument::Constant(number) => Operand::Constant(number),
            Argument::Fixed(register) => register.operand(mask_units),
        };
        for step in self.0.iter().filter(|step| target.has(step.requires)) {
            let all: SmallVec<[Operand; 12]> = step.results.iter().chain(step.operands).map(operand).collect();
            let (results, operands) = all.split_at(step.results.len());
            out.push(function.inst(step.opcode, results, operands));
        }
    }
}
