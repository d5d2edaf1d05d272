//! Which unit is in which register at one point of a block, where the plan cannot be followed to the letter.

use cranelift_entity::EntityRef;

use super::liveness::{Demand, PerBank};
use super::mask::Mask;
use super::plan::{NOWHERE, Plan};
use super::rules::Rules;
use super::spans::Span;
use super::webs::Webs;
use crate::machine::{BankId, Register, Unit};
use crate::{Diagnostic, Result};

pub struct Occupants<'a> {
    pub rules: &'a Rules<'a>,
    pub webs: &'a Webs,
    pub plan: &'a Plan,
    /// It rises when nothing else helps.
    pub limit: Demand,
    /// Where each live unit is.
    pub places: Vec<Register>,
    pub occupied: PerBank<Mask>,
    /// The unit in each register that is occupied.
    holders: Vec<Unit>,
    /// See [`Liveness::last_uses`](super::liveness::Liveness::last_uses).
    pub last_uses: Vec<u32>,
    /// The index and the moment of the current instruction.
    pub index: u32,
    pub moment: u32,
}

impl<'a> Occupants<'a> {
    pub fn new(rules: &'a Rules<'a>, webs: &'a Webs, plan: &'a Plan, limit: Demand) -> Occupants<'a> {
        let (places, last_uses) = (vec![NOWHERE; webs.unit_count()], vec![0; webs.unit_count()]);
        let (occupied, holders) = (PerBank::default(), vec![Unit::new(0); Register::LIMIT]);
        Occupants { rules, webs, plan, limit, places, occupied, holders, last_uses, index: 0, moment: 0 }
    }

    #[inline]
    pub fn home(&self, unit: Unit) -> Register {
        self.plan.homes[unit.index()]
    }

    #[inline]
    pub fn is_at_home(&self, unit: Unit) -> bool {
        self.places[unit.index()] == self.home(unit)
    }

    /// Whether a unit outlives the current instruction.
    #[inline]
    pub fn survives(&self, unit: Unit) -> bool {
        self.last_uses[unit.index()] > self.index
    }

    #[inline]
    pub fn position(&self, bank: BankId, unit: Unit) -> usize {
        self.rules.position(bank, self.places[unit.index()])
    }

    #[inline]
    pub fn holder(&self, bank: BankId, position: usize) -> Option<Unit> {
        self.occupied[bank].contains(position).then(|| self.holders[self.rules.register(bank, position).index()])
    }

    #[inline]
    pub fn is_vacant(&self, bank: BankId, register: Register) -> bool {
        register != NOWHERE && !self.occupied[bank].contains(self.rules.position(bank, register))
    }

    #[inline]
    pub fn occupy(&mut self, bank: BankId, unit: Unit, register: Register) {
        (self.places[unit.index()], self.holders[register.index()]) = (register, unit);
        self.occupied[bank].insert(self.rules.position(bank, register));
    }

    #[inline]
    pub fn vacate(&mut self, bank: BankId, unit: Unit) {
        let position = self.position(bank, unit);
        self.occupied[bank].remove(position);
    }

    pub fn allowed(&self, bank: BankId) -> Mask {
        self.rules.within(bank, self.limit[bank])
    }

    pub fn raise_limit(&mut self, bank: BankId) -> Result<()> {
        let next = (self.rules.usable[bank] - self.allowed(bank)).first();
        self.limit[bank] = next.ok_or_else(|| too_few_registers(self.rules, bank))? as u32 + 1;
        Ok(())
    }

    /// A vacant register for a unit that cannot be at home.
    pub fn shelter(&mut self, bank: BankId, unit: Unit) -> Result<Register> {
        loop {
            match self.quietest(bank, unit, self.allowed(bank) - self.occupied[bank], 1) {
                Some(position) => return Ok(self.rules.register(bank, position)),
                None => self.raise_limit(bank)?,
            }
        }
    }

    /// That one of `starts` whose `width` registers the plan leaves alone for most of the life of `unit`.
    pub fn quietest(&self, bank: BankId, unit: Unit, mut starts: Mask, width: usize) -> Option<usize> {
        let start = self.moment;
        let spans = &self.webs.spans(self.webs.leader(unit)).0;
        let last = spans.get(spans.partition_point(|span| span.end <= start)).map_or(start, |span| span.end);
        for length in (0..16).map(|power| 1 << (2 * power)) {
            let span = Span { start: (start + 1).min(last), end: start.saturating_add(length).min(last) };
            let quiet = starts & (Mask::below(Mask::SIZE) - self.plan.taken(bank, span)).runs(width);
            starts = quiet.or_else(starts);
            if quiet.is_empty() || span.end == last {
                break;
            }
        }
        (starts - self.rules.preserved[bank]).or_else(starts).first()
    }
}

pub fn too_few_registers(rules: &Rules, bank: BankId) -> Diagnostic {
    let prefix = rules.bank(bank).prefix;
    Diagnostic::new(format!("this needs more `{prefix}` registers at once than the processor has"))
}
