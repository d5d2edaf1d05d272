//! Turns parallel copies into steps that the target has, and joins loads and stores of adjacent slots.
//!
//! Afterwards a `copy` is one move, or with two results a swap or a gather. A cycle in a bank that cannot swap goes through a
//! register that nothing else uses, so no fixed register is ever touched.

use smallvec::SmallVec;

use super::contents::Contents;
use super::occupants::too_few_registers;
use super::rules::Rules;
use super::slots::{LOAD, STORE, Slot, UNIT_BYTES};
use crate::Result;
use crate::ir::{Block, op};
use crate::machine::{BankId, Function, Inst, Operand, Register, RegisterSet};

/// The registers that a function leaves unused.
pub struct Spares {
    used: RegisterSet,
}

impl Spares {
    pub fn new(function: &Function, rules: &Rules) -> Spares {
        let named = function.insts().flat_map(|inst| function.all(inst)).flat_map(|operand| operand.registers());
        Spares { used: rules.pinned | named.collect() }
    }

    /// The cheapest one of a bank but `skip`.
    pub fn get(&self, rules: &Rules, bank: BankId, skip: usize) -> Result<Register> {
        let unused = (rules.usable[bank] | rules.withheld[bank]) - rules.mask(&self.used, bank);
        let withheld = rules.withheld[bank].last().unwrap_or(usize::MAX);
        let cheap = (unused - rules.preserved[bank]).iter().take_while(|&position| position <= withheld);
        let position = cheap
            .chain((unused & rules.preserved[bank]).iter())
            .chain(unused.iter().filter(|&at| at > withheld))
            .nth(skip);
        position.map(|position| rules.register(bank, position)).ok_or_else(|| too_few_registers(rules, bank))
    }
}

struct Lowering<'a> {
    function: &'a mut Function,
    rules: &'a Rules<'a>,
    spares: &'a Spares,
    /// For each register, how many pending moves read it.
    readers: Vec<u16>,
    contents: Contents,
    out: Vec<Inst>,
}

type Moves = SmallVec<[(Register, Operand); 8]>;

pub fn run(function: &mut Function, rules: &Rules, spares: &Spares) -> Result<()> {
    let (readers, contents) = (vec![0; Register::LIMIT], Contents::new(function));
    let mut lowering = Lowering { function, rules, spares, readers, contents, out: Vec::new() };
    lowering.function.blocks.keys().try_for_each(|block| lowering.block(block))
}

fn register(operand: Operand) -> Option<Register> {
    operand.registers().next()
}

impl Lowering<'_> {
    fn push_move(&mut self, to: Operand, from: Operand) {
        self.out.push(self.function.copy(to, from));
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let mut old = std::mem::take(&mut self.function.blocks[block].insts);
        self.out.reserve(old.len());
        self.contents.enter(self.function, self.rules, block);
        let mut rest = &mut old[..];
        while let Some(&first) = rest.first() {
            let count = match first.opcode {
                LOAD | STORE => rest.iter().take_while(|inst| inst.opcode == first.opcode).count(),
                op::COPY => rest.iter().take_while(|inst| self.is_constant_move(inst)).count().max(1),
                _ => 1,
            };
            let (start, group);
            (start, (group, rest)) = (self.out.len(), rest.split_at_mut(count));
            if first.opcode == op::COPY {
                self.copies(group)?;
            } else {
                group
                    .iter()
                    .flat_map(|inst| self.function.results(inst))
                    .for_each(|&result| self.contents.forget(result));
                match first.opcode {
                    LOAD | STORE => self.accesses(group)?,
                    _ => self.out.push(first),
                }
                if first.opcode == op::PINNED {
                    self.contents.reset();
                }
            }
            self.out[start..].iter_mut().for_each(|inst| inst.offset = first.offset);
        }
        self.contents.leave(block);
        old.clear();
        self.function.blocks[block].insts = std::mem::replace(&mut self.out, old);
        Ok(())
    }

    /// A row of these can be made at once, and so in pairs.
    fn is_constant_move(&self, inst: &Inst) -> bool {
        inst.opcode == op::COPY
            && matches!(*self.function.all(inst), [Operand::Physical { first, .. }, Operand::Constant(_)] if self.rules.is_usable(first))
    }

    fn copies(&mut self, copies: &[Inst]) -> Result<()> {
        let mut pending = Moves::new();
        for copy in copies.iter().rev() {
            for (&to, &from) in self.function.results(copy).iter().zip(self.function.operands(copy)) {
                let moves = to.registers().enumerate().map(|(offset, to)| (to, from.part(offset, 1)));
                pending.extend(moves.filter(|&(to, from)| from != to.into() && from != Operand::Undefined));
            }
        }
        pending.sort_by_key(|&(to, _)| to);
        pending.dedup_by_key(|&mut (to, _)| to);
        let mut changes = SmallVec::<[_; 8]>::new();
        pending.retain(|&mut (to, from)| {
            let content = self.contents.of(self.rules, from);
            changes.push((to, content));
            content != self.contents.of(self.rules, to.into())
        });
        changes.into_iter().for_each(|(register, content)| self.contents.set(register, content));
        pending.iter().filter_map(|&(_, from)| register(from)).for_each(|from| self.readers[from.index()] += 1);
        while !pending.is_empty() {
            let mut ready = Moves::new();
            pending.retain(|&mut (to, from)| (self.readers[to.index()] == 0).then(|| ready.push((to, from))).is_none());
            ready.iter().filter_map(|&(_, from)| register(from)).for_each(|from| self.readers[from.index()] -= 1);
            if ready.is_empty() {
                self.break_cycle(&mut pending)?;
            }
            let mut rest = &ready[..];
            while let [(to, from), later @ ..] = rest {
                let pair = later.first().and_then(|&next| self.move_pair((*to, *from), next));
                self.out.push(pair.unwrap_or_else(|| self.function.copy((*to).into(), *from)));
                rest = &later[pair.is_some().into()..];
            }
        }
        Ok(())
    }

    /// One step that does the work of two moves.
    fn move_pair(&mut self, low: (Register, Operand), high: (Register, Operand)) -> Option<Inst> {
        let rules = self.rules;
        let are_adjacent = |a: Register, b: Register| {
            a.plus(1) == b && rules.is_aligned(a, 2) && rules.target.bank_of(a) == rules.target.bank_of(b)
        };
        let source = match (low.1, high.1) {
            _ if !are_adjacent(low.0, high.0) => return None,
            (Operand::Constant(low), Operand::Constant(high)) => Operand::Constant(high << 32 | low & 0xffff_ffff),
            (Operand::Physical { first, .. }, Operand::Physical { first: next, .. }) if are_adjacent(first, next) => {
                Operand::Physical { first, len: 2 }
            }
            _ => {
                rules.find_gather(low.0, [register(low.1)?, register(high.1)?])?;
                return Some(self.function.inst(op::COPY, &[low.0.into(), high.0.into()], &[low.1, high.1]));
            }
        };
        rules.find_move(self.function, rules.bank_of(low.0), source, 2)?;
        Some(self.function.copy(Operand::Physical { first: low.0, len: 2 }, source))
    }

    /// Frees one register of `pending`, which holds only cycles.
    fn break_cycle(&mut self, pending: &mut Moves) -> Result<()> {
        let rules = self.rules;
        let can_swap =
            |to, from| rules.bank_of(to) == rules.bank_of(from) && rules.find_swap(rules.bank_of(to)).is_some();
        let moves = pending.iter().enumerate().filter_map(|(at, &(to, from))| Some((at, to, register(from)?)));
        let cost = |&(_, to, from): &(usize, Register, Register)| {
            (!can_swap(to, from), rules.find_swap(rules.bank_of(from)).is_some())
        };
        let Some((at, to, from)) = moves.min_by_key(cost) else { return Ok(()) };
        self.readers[from.index()] -= 1;
        if can_swap(to, from) {
            let both = [to.into(), from.into()];
            self.out.push(self.function.inst(op::COPY, &both, &[both[1], both[0]]));
            pending.remove(at);
            self.readers[to.index()] = 0;
            pending.retain(|(next, source)| {
                if *source == to.into() {
                    *source = from.into();
                    self.readers[from.index()] += u16::from(*next != from);
                }
                *source != (*next).into()
            });
        } else {
            let spare = self.spares.get(rules, rules.bank_of(from), 0)?;
            self.push_move(spare.into(), from.into());
            self.readers[spare.index()] += 1;
            pending[at].1 = spare.into();
        }
        Ok(())
    }

    /// Lowers a row of loads, or one of stores.
    fn accesses(&mut self, group: &mut [Inst]) -> Result<()> {
        let place = |function: &Function, inst: &Inst| register(function.all(inst)[0]).unwrap_or(Register(0));
        let mut written: SmallVec<[u64; 16]> = match group[0].opcode {
            LOAD => group.iter().map(|load| place(self.function, load).0.into()).collect(),
            _ => group.iter().map(|store| store.aux).collect(),
        };
        written.sort_unstable();
        if written.windows(2).all(|pair| pair[0] != pair[1]) {
            group.sort_unstable_by_key(|inst| (inst.aux, place(self.function, inst)));
        }
        let mut rest = &*group;
        while let [inst, ..] = rest {
            let (first, opcode) = (place(self.function, inst), inst.opcode);
            let (bank, mut len) = (self.rules.bank_of(first), 1);
            match Slot::from(inst.aux) {
                Slot::Register(slot) if opcode == LOAD => self.push_move(first.into(), slot.into()),
                Slot::Register(slot) => self.push_move(slot.into(), first.into()),
                Slot::Lane(..) => self.out.push(*inst),
                Slot::Stack(_) if self.rules.stack_bank(bank) != bank => {
                    let spare = self.spares.get(self.rules, self.rules.stack_bank(bank), 1)?.into();
                    self.function.all_mut(inst)[0] = spare;
                    let moved = if opcode == LOAD { [first.into(), spare] } else { [spare, first.into()] };
                    let copy = self.function.copy(moved[0], moved[1]);
                    self.out.extend(if opcode == LOAD { [*inst, copy] } else { [copy, *inst] });
                }
                Slot::Stack(offset) => {
                    let follows = |&(index, next): &(usize, &Inst)| {
                        let slot = Slot::Stack(offset + index as u32 * UNIT_BYTES);
                        next.aux == slot.into() && place(self.function, next) == first.plus(index)
                    };
                    let has_access = |&width: &usize| {
                        self.rules.is_aligned(first, width)
                            && self.rules.bank(bank).contains(first.plus(width - 1))
                            && self.rules.find_stack_spill(self.function, bank, width, offset).is_some()
                    };
                    len = (2..=rest.iter().enumerate().take(32).take_while(follows).count())
                        .rev()
                        .find(has_access)
                        .unwrap_or(1);
                    self.function.all_mut(inst)[0] = Operand::Physical { first, len: len as u8 };
                    self.out.push(*inst);
                }
            }
            rest = &rest[len..];
        }
        Ok(())
    }
}
