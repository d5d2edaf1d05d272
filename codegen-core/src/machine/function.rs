//! The data of a machine function: blocks of instructions, one pool of operands, and one of units.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::{BankId, Pins, Register, RegisterSet};
use crate::ir::{Access, Align, Block, Opcode, SymbolId, op};

/// A virtual register of 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit(u32);
entity_impl!(Unit, "%");

/// As the class of that name in `core/data.td`.
#[derive(Debug, PartialEq, Eq)]
pub struct Fixup {
    pub suffix: &'static str,
    pub relocation: u32,
    pub relative: bool,
    pub high: bool,
    pub indirect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Any value will do. Only a `phi` or a `copy` has one.
    Undefined,
    /// See [`Function::units`]. The list never changes, so operands can share it.
    Virtual {
        start: u32,
        len: u8,
    },
    Physical {
        first: Register,
        len: u8,
    },
    /// Sign-extended from the width of its type, so a true lane mask is -1. One of over 64 bits is 0.
    Constant(i64),
    /// `fixup` is an index into [`Target::fixups`](crate::target::Target::fixups).
    Symbol {
        symbol: SymbolId,
        fixup: u8,
        addend: i32,
    },
}

impl Operand {
    /// The number of units of a register, and 0 for anything else.
    #[inline]
    pub fn width(self) -> usize {
        if let Operand::Virtual { len, .. } | Operand::Physical { len, .. } = self { len.into() } else { 0 }
    }

    /// `len` units, from the one at `offset`.
    #[inline]
    pub fn part(self, offset: usize, len: u8) -> Operand {
        match self {
            Operand::Virtual { start, .. } => Operand::Virtual { start: start + offset as u32, len },
            Operand::Physical { first, .. } => Operand::Physical { first: first.plus(offset), len },
            Operand::Constant(bits) if len == 1 => Operand::Constant(((bits >> (32 * offset.min(1))) as i32).into()),
            other => other,
        }
    }

    /// The units of a physical register, and none of anything else.
    #[inline]
    pub fn registers(self) -> impl DoubleEndedIterator<Item = Register> {
        let range = if let Operand::Physical { first, len } = self { first.0..first.0 + u16::from(len) } else { 0..0 };
        range.map(Register)
    }
}

impl From<Register> for Operand {
    fn from(first: Register) -> Operand {
        Operand::Physical { first, len: 1 }
    }
}

/// An instruction. Those of the target have the results and the operands of their `InstructionInfo`.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    result_count: u16,
    /// Of results and operands together.
    count: u32,
    first: u32,
    /// The byte offset of its source in the input.
    pub offset: u32,
    /// The [`Access`] of one that has memory facts. [The module](super) gives its other uses.
    pub aux: u64,
}

impl Inst {
    #[inline]
    pub fn access(&self) -> Access {
        Access::from_bits(self.aux)
    }

    /// Where a branch goes, once the blocks are laid out.
    #[inline]
    pub fn target(&self) -> Block {
        Block::from_u32(self.aux as u32)
    }

    pub fn with_aux(self, aux: impl Into<u64>) -> Inst {
        Inst { aux: aux.into(), ..self }
    }

    pub fn at(self, offset: u32) -> Inst {
        Inst { offset, ..self }
    }

    #[inline]
    fn range(&self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Phis first.
    pub insts: Vec<Inst>,
    pub successors: SmallVec<[Block; 4]>,
    pub predecessors: SmallVec<[Block; 4]>,
    pub lane_successors: SmallVec<[Block; 4]>,
    pub lane_predecessors: SmallVec<[Block; 4]>,
    pub has_lanes: bool,
    /// Until the exec masks are made: it is the latch of a loop that lanes may leave at different times.
    pub sheds_lanes: bool,
}

impl BlockData {
    /// In the lane graph or in the wave graph.
    #[inline]
    pub fn predecessors_in(&self, lanes: bool) -> &[Block] {
        if lanes { &self.lane_predecessors } else { &self.predecessors }
    }

    #[inline]
    pub fn successors_in(&self, lanes: bool) -> &[Block] {
        if lanes { &self.lane_successors } else { &self.successors }
    }

    pub fn phis(&self) -> &[Inst] {
        &self.insts[..self.insts.iter().take_while(|inst| inst.opcode == op::PHI).count()]
    }
}

/// The stack memory of one lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// Spilling adds its slots at the end.
    pub size: u32,
    pub align: Align,
    /// The register that holds its address. Without one, that is 0.
    pub base: Option<Register>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// In the order in which they are laid out.
    pub blocks: PrimaryMap<Block, BlockData>,
    operands: Vec<Operand>,
    lists: Vec<Unit>,
    pub banks: PrimaryMap<Unit, BankId>,
    pub pins: Vec<Pins>,
    /// The width of a lane mask.
    pub mask_units: u8,
    pub frame: Frame,
    /// Registers that the allocator must leave alone.
    pub reserved: RegisterSet,
    /// Registers that the function has to save if it writes them.
    pub preserved: RegisterSet,
    /// Per-lane registers whose inactive lanes the function writes too, because they hold spilled scalars.
    pub whole_wave: RegisterSet,
    /// The registers that the entry, calls and inline assembly named, once those have been replaced.
    pub claimed: RegisterSet,
    /// The units that were spilled: scalar ones, then per-lane ones.
    pub spilled: [u32; 2],
}

impl Function {
    /// Makes an instruction. The caller puts it in a block.
    #[inline]
    pub fn inst(&mut self, opcode: Opcode, results: &[Operand], operands: &[Operand]) -> Inst {
        let (first, count) = (self.operands.len() as u32, (results.len() + operands.len()) as u32);
        self.operands.extend_from_slice(results);
        self.operands.extend_from_slice(operands);
        Inst { opcode, result_count: results.len() as u16, count, first, offset: 0, aux: 0 }
    }

    pub fn copy(&mut self, to: Operand, from: Operand) -> Inst {
        self.inst(op::COPY, &[to], &[from])
    }

    /// The results, then the operands.
    #[inline]
    pub fn all(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.range()]
    }

    #[inline]
    pub fn all_mut(&mut self, inst: &Inst) -> &mut [Operand] {
        &mut self.operands[inst.range()]
    }

    #[inline]
    pub fn results(&self, inst: &Inst) -> &[Operand] {
        &self.all(inst)[..inst.result_count.into()]
    }

    #[inline]
    pub fn results_mut(&mut self, inst: &Inst) -> &mut [Operand] {
        &mut self.all_mut(inst)[..inst.result_count.into()]
    }

    #[inline]
    pub fn operands(&self, inst: &Inst) -> &[Operand] {
        &self.all(inst)[inst.result_count.into()..]
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: &Inst) -> &mut [Operand] {
        &mut self.all_mut(inst)[inst.result_count.into()..]
    }

    /// The units of a virtual register, and none of anything else.
    #[inline]
    pub fn units(&self, operand: Operand) -> &[Unit] {
        if let Operand::Virtual { start, len } = operand { &self.lists[start as usize..][..len.into()] } else { &[] }
    }

    /// Whether any unit of a virtual register is in a per-lane bank.
    #[inline]
    pub fn has_lanes(&self, operand: Operand, target: &crate::target::Subtarget) -> bool {
        self.units(operand).iter().any(|&unit| target.is_per_lane(self.banks[unit]))
    }

    /// The units that an instruction defines.
    #[inline]
    pub fn definitions(&self, inst: &Inst) -> impl Iterator<Item = Unit> {
        self.results(inst).iter().flat_map(|&result| self.units(result)).copied()
    }

    /// The units that an instruction reads.
    #[inline]
    pub fn uses(&self, inst: &Inst) -> impl Iterator<Item = Unit> {
        self.operands(inst).iter().flat_map(|&operand| self.units(operand)).copied()
    }

    /// A register of `len` new units.
    #[inline]
    pub fn new_register(&mut self, bank: BankId, len: u8) -> Operand {
        let start = self.lists.len() as u32;
        self.lists.extend((0..len).map(|_| self.banks.push(bank)));
        Operand::Virtual { start, len }
    }

    /// A register of units that exist.
    #[inline]
    pub fn tuple(&mut self, units: &[Unit]) -> Operand {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(units);
        Operand::Virtual { start, len: units.len() as u8 }
    }

    /// The pins of an `entry`, a `pinned` or a `ret`.
    #[inline]
    pub fn pins_of(&self, inst: &Inst) -> Option<&Pins> {
        matches!(inst.opcode, op::ENTRY | op::PINNED | op::RET).then(|| &self.pins[inst.aux as usize])
    }

    /// Every instruction, in the order of the blocks.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }

    /// Rebuilds every block: `step` is given each instruction, and appends what takes its place.
    pub fn rewrite(&mut self, mut step: impl FnMut(&mut Function, Inst, &mut Vec<Inst>)) {
        let mut spare = Vec::new();
        for block in self.blocks.keys() {
            let mut old = std::mem::take(&mut self.blocks[block].insts);
            spare.reserve(old.len());
            old.drain(..).for_each(|inst| step(self, inst, &mut spare));
            self.blocks[block].insts = std::mem::replace(&mut spare, old);
        }
    }
}
