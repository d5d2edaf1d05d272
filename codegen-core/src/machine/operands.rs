//! Makes every instruction encodable, by copying the operands that it cannot take as they are.
//!
//! Needs virtual registers. Afterwards each instruction of the target has a form that fits wherever its registers are
//! assigned within their banks, given that a tied operand gets the registers of the result. An instruction without forms
//! gets a register for each operand that can be one. Phis and pinned instructions are left to the allocator.
//!
//! A recent copy in the same block serves again. A constant that was copied into a tuple is made anew in the bank that
//! is wanted, which can leave the first copy dead. One walk, with a few trials for an instruction that does not fit.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::encode::{self, Encoder};
use super::{BankId, Function, Inst, Operand, Register, Unit};
use crate::ir::op;
use crate::target::{InstructionInfo, OperandKind};
use crate::{Context, Result};

/// A copy that has not been used for this many instructions is made again, so that it does not hold a register.
const REUSE_DISTANCE: usize = 96;

type Operands = SmallVec<[Operand; 16]>;

/// What a copy was made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Unit(Unit),
    /// With its number of units.
    Constant(i64, u8),
}

struct Legalizer<'a> {
    function: &'a mut Function,
    cx: &'a Context<'a>,
    encoder: Encoder<'a>,
    /// Each copy, and the time of its last use.
    copies: FxHashMap<(Source, BankId), (Operand, usize)>,
    /// The units that are copies of constants.
    constants: FxHashMap<Unit, i64>,
    /// Counts instructions, and leaps at the start of a block.
    time: usize,
    out: Vec<Inst>,
}

pub fn run(function: &mut Function, cx: &Context) -> Result<()> {
    let (encoder, blocks) = (Encoder { target: cx.target, mask_units: function.mask_units }, function.blocks.keys());
    let (copies, constants, time, out) = Default::default();
    let mut legalizer = Legalizer { function, cx, encoder, copies, constants, time, out };
    for block in blocks {
        let mut insts = std::mem::take(&mut legalizer.function.blocks[block].insts);
        legalizer.time += REUSE_DISTANCE;
        legalizer.out.reserve(insts.len() + insts.len() / 8);
        for inst in insts.drain(..) {
            legalizer.time += 1;
            legalizer.instruction(&inst)?;
            legalizer.out.push(inst);
        }
        legalizer.function.blocks[block].insts = std::mem::replace(&mut legalizer.out, insts);
    }
    Ok(())
}

impl Legalizer<'_> {
    fn instruction(&mut self, inst: &Inst) -> Result<()> {
        let Some(info) = self.cx.target.instruction(inst.opcode) else {
            if let (op::COPY, &[to, from]) = (inst.opcode, self.function.all(inst)) {
                self.plain_copy(inst, to, from);
            }
            return Ok(());
        };
        if self.is_plain(inst, info) {
            return Ok(());
        }
        // The bank that each operand is copied to, if any.
        let mut moves: SmallVec<[Option<BankId>; 16]> = SmallVec::new();
        for (&operand, kind) in self.function.operands(inst).iter().zip(info.operands) {
            moves.push(kind.banks.first().copied().filter(|_| !self.suits(operand, info, kind)));
        }
        if !info.forms.is_empty() && !self.fits(inst, info, &moves) {
            self.search(inst, info, &mut moves)?;
        }
        for (index, bank) in moves.into_iter().enumerate() {
            if let Some(bank) = bank {
                let copy = self.copy(inst, self.function.operands(inst)[index], info.operands[index], bank);
                self.function.operands_mut(inst)[index] = copy;
            }
        }
        Ok(())
    }

    /// Notes a copy of a constant, and takes a per-lane value to a fixed register by way of a shared one.
    fn plain_copy(&mut self, inst: &Inst, to: Operand, from: Operand) {
        let is_per_lane = |&unit: &Unit| self.cx.target.is_per_lane(self.function.banks[unit]);
        match (to, from, self.function.units(to)) {
            (_, Operand::Constant(number), &[unit]) => _ = self.constants.insert(unit, number),
            (Operand::Physical { len, .. }, ..) if self.function.units(from).iter().any(is_per_lane) => {
                let shared = self.new_copy(inst, from, self.cx.target.bank_for(false), len);
                self.function.operands_mut(inst)[0] = shared;
            }
            _ => {}
        }
    }

    /// The bank of a virtual register whose units are all in one.
    #[inline]
    fn bank(&self, operand: Operand) -> Option<BankId> {
        let (first, rest) = self.function.units(operand).split_first()?;
        let bank = self.function.banks[*first];
        rest.iter().all(|&unit| self.function.banks[unit] == bank).then_some(bank)
    }

    /// The usual case, which needs no trial: each operand that can be a register is one, in the bank that its kind prefers,
    /// and at most one of them is shared by the lanes of an instruction that has others.
    #[inline]
    fn is_plain(&self, inst: &Inst, info: &InstructionInfo) -> bool {
        let (mut shared, mut per_lane) = (0, false);
        for (&operand, kind) in self.function.operands(inst).iter().zip(info.operands) {
            match kind.banks.first() {
                Some(&bank) if self.bank(operand) != Some(bank) => return false,
                Some(&bank) if self.cx.target.is_per_lane(bank) => per_lane = true,
                Some(_) => shared += 1,
                None => shared += usize::from(kind.fixed.is_some()),
            }
        }
        shared <= 1 || !per_lane
    }

    /// Whether the operand can stay as it is, as far as its kind says.
    fn suits(&self, operand: Operand, info: &InstructionInfo, kind: &OperandKind) -> bool {
        match operand {
            Operand::Virtual { .. } => self.bank(operand).is_some_and(|bank| kind.banks.contains(&bank)),
            _ => !kind.tied && !info.forms.is_empty(),
        }
    }

    /// Whether some form fits after `moves`. Each virtual register is tried as one of the last of its bank, which are
    /// those that the fewest fields reach.
    fn fits(&self, inst: &Inst, info: &InstructionInfo, moves: &[Option<BankId>]) -> bool {
        let (all, result_count) = (self.function.all(inst), info.results.len());
        let mut trial = Operands::new();
        for (position, &operand) in all.iter().enumerate() {
            let index = position.checked_sub(result_count);
            let moved = index.and_then(|index| moves[index]);
            let Some(bank) = moved.or_else(|| self.bank(operand)) else {
                trial.push(operand);
                continue;
            };
            let place = match index {
                Some(index) if info.operands[index].tied => 0,
                Some(index) => {
                    let is_twin =
                        |&earlier: &usize| moves[earlier] == moved && self.are_twins(inst, info, earlier, index);
                    result_count + (0..index).find(is_twin).unwrap_or(index)
                }
                None => position,
            };
            let bank = self.cx.target.tables.banks[usize::from(bank.0)];
            trial.push(Operand::Physical { first: Register(bank.first + bank.count - 1 - place as u16), len: 1 });
        }
        let mut forms = info.forms.iter().rev().filter(|form| self.cx.target.has(form.shape.requires));
        forms.any(|form| self.encoder.fit_form(info, form, &trial, 0).is_some())
    }

    /// Whether two operands have one kind and one value, so that they share a register or a copy.
    fn are_twins(&self, inst: &Inst, info: &InstructionInfo, a: usize, b: usize) -> bool {
        let operands = self.function.operands(inst);
        std::ptr::eq(info.operands[a], info.operands[b])
            && match operands[a] {
                Operand::Virtual { .. } => self.function.units(operands[a]) == self.function.units(operands[b]),
                constant => matches!(constant, Operand::Constant(_)) && constant == operands[b],
            }
    }

    /// The positions of the operands that are 0, and that the first form to allow that does without.
    fn absent(&self, inst: &Inst, info: &InstructionInfo) -> &'static [u8] {
        let all = self.function.all(inst);
        let mut zeros =
            info.forms.iter().filter(|form| self.cx.target.has(form.shape.requires)).map(|form| form.shape.zeros);
        zeros
            .find(|zeros| zeros.iter().all(|&position| all[usize::from(position)] == Operand::Constant(0)))
            .unwrap_or_default()
    }

    /// Moves everything to the bank that its kind prefers, and then takes back each move that can be done without.
    fn search(&self, inst: &Inst, info: &InstructionInfo, moves: &mut [Option<BankId>]) -> Result<()> {
        let operands = self.function.operands(inst);
        let mut order = SmallVec::<[(bool, usize, usize); 8]>::new();
        let absent = self.absent(inst, info);
        for (index, (&operand, kind)) in operands.iter().zip(info.operands).enumerate() {
            if let (None, Some(&bank)) = (moves[index], kind.banks.first())
                && !absent.contains(&((info.results.len() + index) as u8))
                && self.bank(operand) != Some(bank)
            {
                // What saves most comes first: a value with no copy yet, that is wide or used twice.
                let uses = operands.iter().filter(|&&other| other == operand).count();
                let saving = uses * usize::from(kind.width(self.encoder.mask_units));
                order.push((self.has_copy(operand, kind, bank), usize::MAX - saving, index));
                moves[index] = Some(bank);
            }
        }
        order.sort_unstable();
        let mut fits = false;
        let mut attempt = |moves: &mut [Option<BankId>], index: usize, to: Option<BankId>| {
            // Twins stay equal, which some instructions need.
            let twins =
                order.iter().map(|entry| entry.2).filter(|&one| one == index || self.are_twins(inst, info, one, index));
            let before = moves[index];
            twins.clone().for_each(|twin| moves[twin] = to);
            if self.fits(inst, info, moves) { fits = true } else { twins.for_each(|twin| moves[twin] = before) }
        };
        order.iter().for_each(|&(.., index)| attempt(moves, index, None));
        // A constant is better kept once for the wave than in each lane.
        let shared = self.cx.target.bank_for(false);
        for &(has_copy, _, index) in &order {
            let is_constant = !matches!(operands[index], Operand::Virtual { .. });
            if is_constant && !has_copy && moves[index].is_some() && info.operands[index].banks[1..].contains(&shared) {
                attempt(moves, index, Some(shared));
            }
        }
        if fits || self.fits(inst, info, moves) { Ok(()) } else { Err(encode::refusal(self.function, self.cx, inst)) }
    }

    fn source(&self, unit: Unit) -> Source {
        self.constants.get(&unit).map_or(Source::Unit(unit), |&number| Source::Constant(number, 1))
    }

    fn recent(&self, source: Source, bank: BankId) -> Option<Operand> {
        self.copies.get(&(source, bank)).filter(|copy| self.time - copy.1 <= REUSE_DISTANCE).map(|copy| copy.0)
    }

    fn has_copy(&self, operand: Operand, kind: &OperandKind, bank: BankId) -> bool {
        let source = match operand {
            Operand::Constant(number) => Some(Source::Constant(number, kind.width(self.encoder.mask_units))),
            _ => self.function.units(operand).first().map(|&unit| self.source(unit)),
        };
        source.is_some_and(|source| self.recent(source, bank).is_some())
    }

    fn new_copy(&mut self, user: &Inst, from: Operand, bank: BankId, width: u8) -> Operand {
        let to = self.function.new_register(bank, width);
        self.out.push(self.function.copy(to, from).at(user.offset));
        to
    }

    /// A copy of `source`. One that its user overwrites is not shared.
    fn shared_copy(&mut self, user: &Inst, source: Source, bank: BankId, is_shared: bool) -> Operand {
        let copy = self.recent(source, bank).filter(|_| is_shared).unwrap_or_else(|| {
            let (from, width) = match source {
                Source::Unit(unit) => (self.function.tuple(&[unit]), 1),
                Source::Constant(number, width) => (Operand::Constant(number), width),
            };
            self.new_copy(user, from, bank, width)
        });
        if is_shared {
            self.copies.insert((source, bank), (copy, self.time));
        }
        copy
    }

    /// `operand` as a register of `bank`.
    fn copy(&mut self, user: &Inst, operand: Operand, kind: &OperandKind, bank: BankId) -> Operand {
        let width = kind.width(self.encoder.mask_units);
        let mut units = match operand {
            Operand::Virtual { .. } => SmallVec::<[Unit; 16]>::from_slice(self.function.units(operand)),
            Operand::Constant(number) => {
                return self.shared_copy(user, Source::Constant(number, width), bank, !kind.tied);
            }
            _ => return self.new_copy(user, operand, bank, width),
        };
        let is_foreign = |&unit: &Unit| {
            let source = Source::Unit(unit);
            self.function.banks[unit] != bank && self.source(unit) == source && self.recent(source, bank).is_none()
        };
        if units.len() > 1 && units.iter().all(is_foreign) {
            // One copy, which may take fewer instructions than its units would.
            let copy = self.new_copy(user, operand, bank, units.len() as u8);
            for (index, unit) in units.into_iter().enumerate().filter(|_| !kind.tied) {
                self.copies.insert((Source::Unit(unit), bank), (copy.part(index, 1), self.time));
            }
            return copy;
        }
        for index in 0..units.len() {
            if self.function.banks[units[index]] != bank {
                let source = self.source(units[index]);
                let is_taken = |copy: Operand| units.contains(&self.function.units(copy)[0]);
                let is_shared = !kind.tied && !self.recent(source, bank).is_some_and(is_taken);
                let copy = self.shared_copy(user, source, bank, is_shared);
                units[index] = self.function.units(copy)[0];
            }
        }
        self.function.tuple(&units)
    }
}
