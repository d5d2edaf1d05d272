//! What binds the allocation of one function: the registers that it may hand out, and what instructions ask of theirs.

use super::liveness::{Demand, PerBank};
use super::mask::Mask;
use super::tables::{Gather, Move, StackSpill, Swap, Tables};
use crate::machine::{Bank, BankId, Function, Inst, Operand, Pin, Register, RegisterSet};
use crate::target::{InstructionInfo, Subtarget};

pub struct Rules<'a> {
    pub target: &'a Subtarget,
    pub tables: &'a Tables,
    /// The registers that can be handed out, whatever the budget.
    pub usable: PerBank<Mask>,
    /// Those that cost a save and a restore.
    pub preserved: PerBank<Mask>,
    /// Those that are kept from all units, so that moves find one that is free.
    pub withheld: PerBank<Mask>,
    /// The registers that some pin names, and those that some instruction clobbers.
    pub pinned: RegisterSet,
    pub clobbered: RegisterSet,
    /// For each bank, the multiple at which a tuple of each width starts. The last holds for wider ones too.
    alignments: PerBank<[u8; 32]>,
}

impl<'a> Rules<'a> {
    pub fn new(function: &Function, target: &'a Subtarget, tables: &'a Tables, sizes: Demand) -> Rules<'a> {
        let (none, empty) = (PerBank::default(), RegisterSet::default());
        let mut rules = Rules {
            target,
            tables,
            usable: none,
            preserved: none,
            withheld: none,
            pinned: empty,
            clobbered: empty,
            alignments: PerBank([[1; 32]; _]),
        };
        for pins in &function.pins {
            rules.clobbered = rules.clobbered | pins.clobbers;
            for &pin in pins.results.iter().chain(&pins.operands) {
                if let Pin::At(first, len) = pin {
                    Operand::Physical { first, len }.registers().for_each(|register| rules.pinned.insert(register));
                }
            }
        }
        for bank in rules.banks() {
            let size = (sizes[bank] as usize).min(rules.bank(bank).count.into());
            rules.usable[bank] = Mask::below(size) - rules.mask(&function.reserved, bank);
            rules.preserved[bank] = rules.mask(&function.preserved, bank);
        }
        for row in tables.alignments.iter().filter(|row| target.has(row.requires)) {
            let bank = rules.id(row.bank);
            rules.alignments[bank][row.width.into()..].iter_mut().for_each(|old| *old = row.multiple.max(*old));
        }
        rules
    }

    pub fn banks(&self) -> impl Iterator<Item = BankId> + use<> {
        (0..self.target.tables.banks.len() as u8).map(BankId)
    }

    #[inline]
    pub fn bank(&self, bank: BankId) -> &'static Bank {
        self.target.tables.banks[usize::from(bank.0)]
    }

    pub fn id(&self, bank: &Bank) -> BankId {
        self.bank_of(Register(bank.first))
    }

    /// A fixed register counts as one of the first bank that is not per lane.
    #[inline]
    pub fn bank_of(&self, register: Register) -> BankId {
        self.target.bank_of(register).unwrap_or_else(|| self.target.bank_for(false))
    }

    #[inline]
    pub fn register(&self, bank: BankId, position: usize) -> Register {
        Register(self.bank(bank).first).plus(position)
    }

    #[inline]
    pub fn position(&self, bank: BankId, register: Register) -> usize {
        register.0.wrapping_sub(self.bank(bank).first).into()
    }

    pub fn mask(&self, set: &RegisterSet, bank: BankId) -> Mask {
        Mask::of(set, self.bank(bank))
    }

    /// Whether a unit can be in this register.
    pub fn is_usable(&self, register: Register) -> bool {
        let bank = self.bank_of(register);
        self.usable[bank].contains(self.position(bank, register))
    }

    #[inline]
    pub fn within(&self, bank: BankId, limit: u32) -> Mask {
        self.usable[bank] & Mask::below(limit as usize)
    }

    /// Keeps the last register below `limit` from all units.
    pub fn withhold(&mut self, bank: BankId, limit: u32) {
        if let Some(position) = (self.within(bank, limit) - self.mask(&self.pinned, bank)).last() {
            self.usable[bank].remove(position);
            self.withheld[bank].insert(position);
        }
    }

    #[inline]
    pub fn alignment(&self, bank: BankId, width: usize) -> u8 {
        self.alignments[bank][width.min(31)]
    }

    /// Whether `width` units can start at `first`. A fixed register is as the description has it.
    pub fn is_aligned(&self, first: Register, width: usize) -> bool {
        let is_aligned = |bank| self.position(bank, first).is_multiple_of(self.alignment(bank, width).into());
        self.target.bank_of(first).is_none_or(is_aligned)
    }

    /// The bank of a register's first unit.
    #[inline]
    pub fn operand_bank(&self, function: &Function, operand: Operand) -> Option<BankId> {
        match operand {
            Operand::Physical { first, .. } => Some(self.bank_of(first)),
            _ => function.units(operand).first().map(|&unit| function.banks[unit]),
        }
    }

    /// The way to put `width` units of `source` into a bank.
    pub fn find_move(&self, function: &Function, to: BankId, source: Operand, width: u8) -> Option<&'static Move> {
        let from = self.operand_bank(function, source).map(|bank| self.bank(bank).first);
        let accepts = |row: &Move| match source {
            Operand::Constant(number) => (row.lowest..=row.highest).contains(&number),
            Operand::Symbol { .. } => row.lowest <= i32::MIN.into() && row.highest >= i32::MAX.into(),
            Operand::Undefined => true,
            _ => row.from.iter().any(|bank| Some(bank.first) == from),
        };
        let mut rows = self.tables.moves.iter().filter(|row| row.to.first == self.bank(to).first && row.width == width);
        rows.find(|row| accepts(row) && self.target.has(row.requires)).copied()
    }

    /// The way to move two registers into the pair at `to`.
    pub fn find_gather(&self, to: Register, sources: [Register; 2]) -> Option<&'static Gather> {
        let fits = |row: &Gather| {
            let is_half = |source: Register, half: u8| {
                row.bank.contains(source) && (source.0 - row.bank.first) % 2 == half.into()
            };
            is_half(to, 0)
                && is_half(sources[0], row.low)
                && is_half(sources[1], row.high)
                && self.target.has(row.requires)
        };
        self.tables.gathers.iter().copied().find(|row| fits(row))
    }

    pub fn find_swap(&self, bank: BankId) -> Option<&'static Swap> {
        self.tables.swaps.iter().find(|row| self.id(row.bank) == bank && self.target.has(row.requires)).copied()
    }

    /// The bank through which units of `bank` reach the stack.
    pub fn stack_bank(&self, bank: BankId) -> BankId {
        let is_direct = self.tables.stack_spills.iter().any(|row| self.id(row.bank) == bank);
        if is_direct { bank } else { self.target.bank_for(true) }
    }

    pub fn find_stack_spill(
        &self,
        function: &Function,
        bank: BankId,
        width: usize,
        offset: u32,
    ) -> Option<&'static StackSpill> {
        let fits = |row: &StackSpill| {
            usize::from(row.width) == width && row.has_base == function.frame.base.is_some() && offset <= row.reach
        };
        let mut rows = self.tables.stack_spills.iter().copied();
        rows.find(|row| fits(row) && self.id(row.bank) == bank && self.target.has(row.requires))
    }

    #[inline]
    pub fn shape(&self, function: &Function, inst: &Inst) -> Shape {
        match self.target.instruction(inst.opcode) {
            Some(info) => Shape::Described(info),
            None if function.pins_of(inst).is_some() => Shape::Pinned(inst.aux as usize),
            None => Shape::Free,
        }
    }
}

/// What an instruction asks of its registers, beyond that each be adjacent and aligned.
#[derive(Clone, Copy)]
pub enum Shape {
    Free,
    Described(&'static InstructionInfo),
    /// With the index of its pins.
    Pinned(usize),
}

impl Shape {
    /// The result whose registers an operand must have.
    #[inline]
    pub fn tie(self, function: &Function, operand: usize) -> Option<usize> {
        match self {
            Shape::Free => None,
            Shape::Described(info) => info.operands[operand].tied.then_some(0),
            Shape::Pinned(pins) => match function.pins[pins].operands[operand] {
                Pin::Tied(result) => Some(result.into()),
                _ => None,
            },
        }
    }

    /// The operand whose registers a result must have.
    #[inline]
    pub fn tied_operand(self, function: &Function, inst: &Inst, result: usize) -> Option<usize> {
        (0..function.operands(inst).len()).find(|&operand| self.tie(function, operand) == Some(result))
    }

    #[inline]
    pub fn is_early(self, result: usize) -> bool {
        matches!(self, Shape::Described(info) if info.results[result].early_clobber)
    }

    /// Where a result must be.
    #[inline]
    pub fn result_pin(self, function: &Function, result: usize) -> Option<Register> {
        let Shape::Pinned(pins) = self else { return None };
        if let Pin::At(first, _) = function.pins[pins].results[result] { Some(first) } else { None }
    }

    /// Where an operand must be.
    #[inline]
    pub fn operand_pin(self, function: &Function, operand: usize) -> Option<Register> {
        let Shape::Pinned(pins) = self else { return None };
        match function.pins[pins].operands[operand] {
            Pin::At(first, _) => Some(first),
            Pin::Tied(result) => self.result_pin(function, result.into()),
            Pin::In(..) | Pin::Constant => None,
        }
    }

    /// The registers in which no unit outlives the instruction.
    pub fn clobbers(self, function: &Function) -> Option<RegisterSet> {
        let Shape::Pinned(pins) = self else { return None };
        let pins = &function.pins[pins];
        let results = pins.results.iter().flat_map(|&pin| match pin {
            Pin::At(first, len) => Operand::Physical { first, len }.registers(),
            _ => Operand::Undefined.registers(),
        });
        Some(pins.clobbers | results.collect())
    }
}
