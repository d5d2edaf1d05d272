//! The classes of `core/hazards.td`, and what they select of an instruction.

use crate::ir::{Opcode, ty};
use crate::machine::{FixedRegister, Function, Inst, Operand, Register};
use crate::target::{InstructionInfo, PredicateId, Properties, Traits};

pub struct UnitRange {
    pub first: u16,
    pub count: u16,
}

pub struct Side {
    pub traits: Traits,
    pub instructions: &'static [Opcode],
    pub with: Traits,
    pub unless: Traits,
    pub stores: bool,
    pub flags_set: i64,
    pub flags_clear: i64,
    pub ranges: &'static [&'static UnitRange],
    pub writes: bool,
    pub reads: bool,
    pub operands: &'static [u8],
    pub min_width: u8,
    pub masks_only: bool,
    pub self_overlap: bool,
}

pub struct Fix {
    pub instruction: Opcode,
    pub mask: &'static [i64],
    pub repeats: u8,
    pub after: bool,
    pub at_exits: u8,
}

pub struct Hazard {
    pub predicates: &'static [PredicateId],
    pub earlier: &'static Side,
    pub later: &'static Side,
    pub distance: u8,
    pub fix: &'static Fix,
    pub counted: Traits,
    pub uncounted: Traits,
    pub ended_by: Traits,
    pub ended_by_two: Traits,
    pub between: &'static [&'static Side],
    pub before: &'static [&'static Side],
    pub spares_same_opcode: bool,
    pub spares_same_registers: bool,
}

pub struct Tables {
    pub hazards: &'static [&'static Hazard],
    /// Every hazard is resolved before a call or a return.
    pub calls: Traits,
    pub returns: Traits,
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
    pub fn all(operands: &[Operand]) -> impl Iterator<Item = Span> + Clone {
        operands.iter().filter_map(|&operand| Span::of(operand))
    }

    #[inline]
    pub fn overlaps(self, other: Span) -> bool {
        let ends_after = |a: Span, b: Span| a.first + u16::from(a.len) > b.first;
        ends_after(self, other) && ends_after(other, self) || self.len == 0 || other.len == 0
    }

    #[inline]
    pub fn covers(self, other: Span) -> bool {
        self.first <= other.first && other.first + u16::from(other.len) <= self.first + u16::from(self.len)
    }

    #[inline]
    pub fn registers(self) -> impl Iterator<Item = Register> + Clone {
        (self.first..self.first + u16::from(self.len)).map(Register)
    }
}

impl Side {
    pub fn takes(&self, opcode: Opcode, info: &InstructionInfo) -> bool {
        (self.admits(info.traits) || self.instructions.contains(&opcode))
            && info.traits.contains(self.with)
            && !info.traits.intersects(self.unless)
            && (!self.stores || info.properties.contains(Properties::MAY_STORE))
    }

    /// False only if it takes no instruction whose traits are among these.
    pub fn may_take(&self, traits: Traits) -> bool {
        (self.admits(traits) || !self.instructions.is_empty()) && traits.contains(self.with)
    }

    fn admits(&self, traits: Traits) -> bool {
        traits.intersects(self.traits) || self.traits.0 == 0 && self.instructions.is_empty()
    }

    /// Visits its registers in an instruction that it takes.
    #[inline]
    pub fn spans(&self, function: &Function, inst: &Inst, info: &InstructionInfo, mut visit: impl FnMut(Span)) {
        let operands = function.operands(inst);
        if let Some(Operand::Constant(flags)) = operands.get(1)
            && (flags & self.flags_set != self.flags_set || flags & self.flags_clear != 0)
        {
            return;
        }
        if self.ranges.is_empty() {
            let counts = |result: Span| !self.self_overlap || Span::all(operands).any(|one| one.overlaps(result));
            if !self.writes || Span::all(function.results(inst)).any(counts) {
                visit(Span::default());
            }
            return;
        }
        let mut offer = |operand: Operand| {
            if let Some(span) = Span::of(operand)
                && span.len >= self.min_width
                && self.ranges.iter().any(|range| span.first.wrapping_sub(range.first) < range.count)
            {
                visit(span);
            }
        };
        if self.writes {
            function.results(inst).iter().for_each(|&result| offer(result));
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
