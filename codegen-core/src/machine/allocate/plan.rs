//! Chooses a home for each web: registers that nothing else has while its units are live.
//!
//! Pinned units come first, then webs that are copied from or to those, then the rest from the widest, each to the
//! lowest place that is free. A web for which there is no place below the limit stays without a home.

use std::cmp::Reverse;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::liveness::{Demand, PerBank};
use super::mask::Mask;
use super::rules::Rules;
use super::spans::Span;
use super::timeline::Timeline;
use super::webs::{Alignment, Webs};
use crate::machine::{BankId, Function, Register, Unit};

/// The home of a unit that has none.
pub const NOWHERE: Register = Register(u16::MAX);

pub struct Plan {
    /// By the index of the unit.
    pub homes: Vec<Register>,
    /// Whether every unit has a home.
    pub is_complete: bool,
    /// One more than the highest position that was chosen freely.
    pub extent: Demand,
    /// For the banks that have units.
    timelines: PerBank<Option<Timeline>>,
}

struct Planner<'a> {
    function: &'a Function,
    rules: &'a Rules<'a>,
    webs: &'a Webs,
    allowed: PerBank<Mask>,
    plan: Plan,
}

/// A web or a lone class.
#[derive(Clone, Copy)]
struct Row<'a> {
    classes: &'a [PackedOption<Unit>],
    alignment: Alignment,
}

impl Row<'_> {
    fn classes(self) -> impl Iterator<Item = (usize, Unit)> {
        self.classes.iter().enumerate().filter_map(|(offset, class)| Some((offset, class.expand()?)))
    }
}

impl Plan {
    pub fn new(function: &Function, rules: &Rules, webs: &Webs, limit: Demand) -> Plan {
        let homes = vec![NOWHERE; webs.unit_count()];
        let plan = Plan { homes, is_complete: true, extent: Demand::default(), timelines: PerBank::default() };
        let mut planner = Planner { function, rules, webs, allowed: PerBank::default(), plan };
        rules.banks().for_each(|bank| planner.allowed[bank] = rules.within(bank, limit[bank]));
        for &(unit, register) in &webs.pinned {
            let (bank, classes) = (function.banks[unit], [unit.into()]);
            let (row, position) =
                (Row { classes: &classes, alignment: Alignment::of(1) }, rules.position(bank, register));
            if planner.free_starts(row, bank, rules.usable[bank]).contains(position) {
                planner.settle(row, bank, position);
            } else {
                planner.plan.is_complete = false;
            }
        }
        webs.hints.iter().for_each(|&(unit, register)| planner.place(unit, Some(register)));

        let rows = webs.webs.iter().filter_map(|web| Some((web.classes.first()?.expand()?, web.classes.len())));
        let rows = rows.chain(webs.lone_classes().map(|class| (class, 1)));
        let start = |class: Unit| webs.spans(class).hull().map_or(0, |hull| hull.start);
        let mut order: Vec<_> = rows.map(|(class, width)| (Reverse(width as u32), start(class), class)).collect();
        order.sort_unstable();
        order.into_iter().for_each(|(.., class)| planner.place(class, None));

        let mut plan = planner.plan;
        (0..plan.homes.len()).for_each(|index| plan.homes[index] = plan.homes[webs.leader(Unit::new(index)).index()]);
        plan
    }

    /// The registers that are someone's home, or are clobbered, at some time of `span`.
    pub fn taken(&self, bank: BankId, span: Span) -> Mask {
        self.timelines[bank].as_ref().map_or(Mask::EMPTY, |timeline| timeline.taken(span))
    }
}

impl Planner<'_> {
    #[inline]
    fn timeline(&mut self, bank: BankId) -> &mut Timeline {
        self.plan.timelines[bank].get_or_insert_with(|| {
            let mut timeline = Timeline::new(self.webs.lifetimes.moments());
            for &(moment, pins) in &self.webs.clobbers {
                timeline.take_all(moment, self.rules.mask(&self.function.pins[pins].clobbers, bank));
            }
            timeline
        })
    }

    /// The positions at which a row could start, using only `registers`.
    #[inline]
    fn free_starts(&mut self, row: Row, bank: BankId, registers: Mask) -> Mask {
        let (webs, timeline) = (self.webs, self.timeline(bank));
        let free = |class| webs.spans(class).0.iter().fold(registers, |free, &span| free - timeline.taken(span));
        match row.classes {
            [only] if row.alignment.modulus == 1 => only.expand().map_or(registers, free),
            _ => {
                let aligned = Mask::every(row.alignment.modulus, row.alignment.phase);
                row.classes().fold(aligned, |starts, (offset, class)| starts & (free(class) >> offset))
            }
        }
    }

    #[inline]
    fn settle(&mut self, row: Row, bank: BankId, start: usize) {
        for (offset, class) in row.classes() {
            self.plan.homes[class.index()] = self.rules.register(bank, start + offset);
            let (spans, timeline) = (self.webs.spans(class), self.timeline(bank));
            spans.0.iter().for_each(|&span| timeline.take(span, start + offset));
        }
    }

    /// Finds a home for the web of `unit`. With a `hint`, only one that has the unit there will do.
    fn place(&mut self, unit: Unit, hint: Option<Register>) {
        let (webs, bank) = (self.webs, self.function.banks[unit]);
        let (leader, seat) = (webs.leader(unit), webs.seat(unit));
        if self.plan.homes[leader.index()] != NOWHERE {
            return;
        }
        let alone = [leader.into()];
        let row = match seat.map(|seat| &webs.webs[seat.web as usize]) {
            Some(web) => Row { classes: &web.classes, alignment: web.alignment },
            None => Row { classes: &alone, alignment: Alignment::of(1) },
        };
        let starts = self.free_starts(row, bank, self.allowed[bank]);
        let start = match hint {
            Some(register) => {
                let start =
                    self.rules.position(bank, register).checked_sub(seat.map_or(0, |seat| seat.offset as usize));
                start.filter(|&start| starts.contains(start))
            }
            None if self.rules.preserved[bank].is_empty() => starts.first(),
            None => {
                let is_cheap = (self.allowed[bank] - self.rules.preserved[bank]).runs(row.classes.len());
                (starts & is_cheap).or_else(starts).first()
            }
        };
        match start {
            Some(start) => {
                self.settle(row, bank, start);
                self.plan.extent[bank] = self.plan.extent[bank].max((start + row.classes.len()) as u32);
            }
            None => self.plan.is_complete &= hint.is_some(),
        }
    }
}
