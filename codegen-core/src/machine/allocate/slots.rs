//! The places where spilled units wait: lanes of a register, registers of another bank, or the stack.
//!
//! All units of a class share a slot, so a phi that stays spilled moves nothing. On the stack the classes of a web are
//! adjacent, so that one access can serve several. A slot is used again once its class is dead for good.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::liveness::Demand;
use super::mask::Mask;
use super::occupants::too_few_registers;
use super::rules::Rules;
use super::spans::Span;
use super::webs::Webs;
use crate::Result;
use crate::ir::{Align, Opcode};
use crate::machine::{BankId, Function, Register, Unit};

/// Instructions of the allocator's own. One stores its operand in the [`Slot`] that `aux` is, and the other loads it.
pub const STORE: Opcode = Opcode(u16::MAX);
pub const LOAD: Opcode = Opcode(u16::MAX - 1);

pub const UNIT_BYTES: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Register(Register),
    Lane(Register, u8),
    /// A byte offset in the frame.
    Stack(u32),
}

impl From<Slot> for u64 {
    fn from(slot: Slot) -> u64 {
        match slot {
            Slot::Register(register) => register.0.into(),
            Slot::Lane(register, lane) => 1 << 32 | u64::from(lane) << 16 | u64::from(register.0),
            Slot::Stack(offset) => 2 << 32 | u64::from(offset),
        }
    }
}

impl From<u64> for Slot {
    fn from(bits: u64) -> Slot {
        match bits >> 32 {
            0 => Slot::Register(Register(bits as u16)),
            1 => Slot::Lane(Register(bits as u16), (bits >> 16) as u8),
            _ => Slot::Stack(bits as u32),
        }
    }
}

/// The classes of one bank that need a slot, by their leaders, and when.
#[derive(Default)]
pub struct Requests(FxHashMap<Unit, Span>);

impl Requests {
    pub fn add(&mut self, class: Unit, span: Span) {
        self.0.entry(class).and_modify(|old| *old = old.hull(span)).or_insert(span);
    }

    /// Gives each class a number, and returns how many there are. With `webs`, neighbours stay neighbours.
    fn number(&self, webs: Option<&Webs>) -> (FxHashMap<Unit, u32>, u32) {
        let seat = |class: Unit| webs.filter(|webs| class.as_u32() < webs.unit_count() as u32)?.seat(class);
        let mut classes: Vec<_> = self.0.iter().map(|(&class, &span)| (seat(class), class, span)).collect();
        classes.sort_unstable_by_key(|&(seat, class, _)| (seat, class));
        let rows = classes.chunk_by(|a, b| a.0.is_some_and(|seat| Some(seat.plus(1)) == b.0));
        let mut rows: Vec<_> =
            rows.map(|row| (row.iter().fold(row[0].2, |hull, class| hull.hull(class.2)), row)).collect();
        rows.sort_by_key(|(span, _)| span.start);

        let (mut numbers, mut count) = (FxHashMap::default(), 0);
        let mut busy = BinaryHeap::<Reverse<(u32, usize, u32)>>::new();
        let mut free_by_width = FxHashMap::<usize, BinaryHeap<_>>::default();
        for (span, row) in rows {
            while let Some(&Reverse((_, width, first))) = busy.peek().filter(|Reverse((end, ..))| *end < span.start) {
                free_by_width.entry(width).or_default().push(Reverse(first));
                busy.pop();
            }
            let Reverse(first) = free_by_width.get_mut(&row.len()).and_then(BinaryHeap::pop).unwrap_or(Reverse(count));
            count = count.max(first + row.len() as u32);
            numbers.extend(row.iter().map(|class| class.1).zip(first..));
            busy.push(Reverse((span.end, row.len(), first)));
        }
        (numbers, count)
    }

    /// Finds the slots, and takes their registers from `rules`. Each bank keeps as many as `needed` says.
    pub fn grant(
        &self,
        function: &mut Function,
        rules: &mut Rules,
        webs: &Webs,
        bank: BankId,
        (limit, needed): (Demand, Demand),
    ) -> Result<FxHashMap<Unit, Slot>> {
        if let Some(row) = rules.tables.lane_spills.iter().find(|row| rules.id(row.bank) == bank) {
            let (holder, lanes) = (rules.id(row.holder), 32 * u32::from(function.mask_units));
            let (numbers, count) = self.number(None);
            let holders = set_aside(rules, holder, rules.usable[holder], count.div_ceil(lanes));
            if (holders.len() as u32) < count.div_ceil(lanes) {
                return Err(too_few_registers(rules, holder));
            }
            holders.iter().for_each(|&register| function.whole_wave.insert(register));
            let slot = |number: u32| Slot::Lane(holders[(number / lanes) as usize], (number % lanes) as u8);
            return Ok(numbers.into_iter().map(|(class, number)| (class, slot(number))).collect());
        }
        let into = rules.tables.overflows.iter().find(|row| rules.id(row.bank) == bank).map(|row| rules.id(row.into));
        let room = into.map(|into| (into, rules.within(into, limit[into]) - Mask::below(needed[into] as usize)));
        let room = room.filter(|(_, room)| !room.is_empty());
        let (numbers, count) = self.number(room.is_none().then_some(webs));
        let registers = room.map_or(Vec::new(), |(into, room)| set_aside(rules, into, room, count));
        let (start, on_stack) = (function.frame.size.next_multiple_of(UNIT_BYTES), count - registers.len() as u32);
        if on_stack > 0 {
            function.frame.size = start.saturating_add(on_stack * UNIT_BYTES);
            function.frame.align = function.frame.align.max(Align::of(UNIT_BYTES.into()));
        }
        let slot = |number: u32| match number.checked_sub(registers.len() as u32) {
            Some(word) => Slot::Stack(start.saturating_add(word * UNIT_BYTES)),
            None => Slot::Register(registers[number as usize]),
        };
        Ok(numbers.into_iter().map(|(class, number)| (class, slot(number))).collect())
    }
}

/// Takes up to `count` registers of `room` that nothing pins or clobbers.
fn set_aside(rules: &mut Rules, bank: BankId, room: Mask, count: u32) -> Vec<Register> {
    let room = room - rules.mask(&(rules.pinned | rules.clobbered), bank);
    let (cheap, costly) = (room - rules.preserved[bank], room & rules.preserved[bank]);
    let positions: Vec<usize> = cheap.iter().chain(costly.iter()).take(count as usize).collect();
    positions.iter().for_each(|&position| rules.usable[bank].remove(position));
    positions.into_iter().map(|position| rules.register(bank, position)).collect()
}
