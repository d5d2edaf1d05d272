//! The classes of `core/hazards.td`, and what they select of an instruction.

use crate::ir::{Opcode, ty};
use crate::machine::{FixedRegister, Function, Inst, Operand};
use crate::target::{InstructionInfo, PredicateId, Traits};

pub struct UnitRange {
    pub first: u16,
    pub count: u16,
}

pub struct Side {
    pub traits: Traits,
    pub instructions: &'static [Opcode],
    pub with: Traits,
    pub unless: Traits,
    pub ranges: &'static [&'static UnitRange],
    pub writes: bool,
    pub reads: bool,
    pub operands: &'static [u8],
    pub min_width: u8,
    pub masks_only: bool,
    pub self_overlap: bool,
}

#[derive(PartialEq)]
pub struct Fix {
    pub instruction: Opcode,
    pub mask: &'static [i64],
    pub repeats: u8,
    pub after: bool,
}

pub struct Hazard {
    pub predicates: &'static [PredicateId],
    pub earlier: &'static Side,
    pub later: &'static Side,
    pub distance: u8,
    pub fix: &'static Fix,
    pub counted: Traits,
    pub ended_by: Traits,
    pub between: &'static [&'static Side],
    pub elsewhere: &'static [&'static Side],
    pub spares_same_opcode: bool,
    pub spares_same_registers: bool,
}

pub struct Tables {
    pub hazards: &'static [&'static Hazard],
    /// Calls and returns. Every hazard is resolved before one.
    pub exits: Traits,
    /// Every instruction that runs in each lane reads it.
    pub active_lanes: &'static FixedRegister,
}

/// Adjacent registers. The empty one stands for an instruction alone, and overlaps any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first: u16,
    pub len: u8,
}

impl Span {
    #[inline]
    pub fn of(operand: Operand) -> Option<Span> {
        if let Operand::Physical { first, len } = operand { Some(Span { first: first.0, len }) } else { None }
    }

    #[inline]
    pub fn overlaps(self, other: Span) -> bool {
        let ends_after = |a: Span, b: Span| a.first + u16::from(a.len) > b.first;
        ends_after(self, other) && ends_after(other, self) || self.len == 0 || other.len == 0
    }
}

impl Side {
    pub fn takes(&self, opcode: Opcode, traits: Traits) -> bool {
        let is_open = self.traits.0 == 0 && self.instructions.is_empty();
        (is_open || traits.intersects(self.traits) || self.instructions.contains(&opcode))
            && traits.contains(self.with)
            && !traits.intersects(self.unless)
    }

    /// Visits its registers in an instruction that it takes.
    #[inline]
    pub fn spans(&self, function: &Function, inst: &Inst, info: &InstructionInfo, mut visit: impl FnMut(Span)) {
        if self.ranges.is_empty() {
            return visit(Span::default());
        }
        let mut offer = |operand: Operand| {
            if let Some(span) = Span::of(operand)
                && span.len >= self.min_width
                && self.ranges.iter().any(|range| span.first.wrapping_sub(range.first) < range.count)
            {
                visit(span);
            }
        };
        let operands = function.operands(inst);
        if self.writes {
            let is_read =
                |span: Span| operands.iter().filter_map(|&one| Span::of(one)).any(|other| other.overlaps(span));
            let counts = |result: &&Operand| !self.self_overlap || Span::of(**result).is_some_and(is_read);
            function.results(inst).iter().filter(counts).for_each(|&result| offer(result));
            info.clobbers.iter().for_each(|fixed| offer(fixed.operand(function.mask_units)));
        }
        if self.reads && self.operands.is_empty() && !self.masks_only {
            operands.iter().for_each(|&operand| offer(operand));
            info.reads.iter().for_each(|fixed| offer(fixed.operand(function.mask_units)));
        } else if self.reads {
            let all =
                operands.iter().zip(info.operands).filter(|(_, kind)| !kind.banks.is_empty() || kind.fixed.is_some());
            for ((&operand, kind), position) in all.zip(0..) {
                if if self.masks_only { kind.types == [ty::I1] } else { self.operands.contains(&position) } {
                    offer(operand);
                }
            }
        }
    }
}
