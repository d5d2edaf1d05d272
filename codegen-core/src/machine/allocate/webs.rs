//! Groups of units whose registers are chosen together.
//!
//! A *class* is a set of units that are never live at once and share a register. A *web* is a row of classes in
//! adjacent registers. A class that is in no web stands for a web of its own.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use smallvec::{SmallVec, smallvec};

use super::spans::{Lifetimes, Span, Spans};
use crate::machine::{Register, Unit};

const NO_WEB: u32 = u32::MAX;

/// The position of a web's first class leaves `phase` when divided by `modulus`, a power of two.
#[derive(Clone, Copy)]
pub struct Alignment {
    pub modulus: u8,
    pub phase: u8,
}

impl Alignment {
    pub const fn of(modulus: u8) -> Alignment {
        Alignment { modulus, phase: 0 }
    }

    /// That of the register `by` further on.
    pub fn moved(self, by: isize) -> Alignment {
        Alignment { phase: self.phase.wrapping_add(by as u8) & (self.modulus - 1), ..self }
    }

    fn and(self, other: Alignment) -> Option<Alignment> {
        let (weak, strict) = if self.modulus <= other.modulus { (self, other) } else { (other, self) };
        (strict.phase & (weak.modulus - 1) == weak.phase).then_some(strict)
    }
}

pub struct Web {
    /// The leader of each class. There are gaps only while an operand is being laid out.
    pub classes: SmallVec<[PackedOption<Unit>; 4]>,
    pub alignment: Alignment,
}

/// A place in a web.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub web: u32,
    pub offset: u32,
}

impl Seat {
    pub fn plus(self, units: usize) -> Seat {
        Seat { offset: self.offset + units as u32, ..self }
    }
}

#[derive(Clone, Copy)]
struct Member {
    parent: Unit,
    /// Of a leader.
    seat: Seat,
    size: u32,
}

pub struct Webs {
    members: Vec<Member>,
    /// One that was joined to another is empty.
    pub webs: Vec<Web>,
    /// A leader has the spans of its whole class.
    pub lifetimes: Lifetimes,
    /// The units that must be in a certain register.
    pub pinned: Vec<(Unit, Register)>,
    /// The units that are copied from or to one of those.
    pub hints: Vec<(Unit, Register)>,
    /// The registers that are clobbered at a moment, by the index of the pins.
    pub clobbers: Vec<(u32, usize)>,
    /// The units from this one on were made to lay operands out. Their copies take no time.
    pub first_duplicate: Unit,
}

impl Webs {
    pub fn new(lifetimes: Lifetimes) -> Webs {
        let count = lifetimes.units.len();
        let members = (0..count).map(|index| Member::alone(Unit::new(index))).collect();
        let (pinned, hints, clobbers) = Default::default();
        Webs { members, webs: Vec::new(), lifetimes, pinned, hints, clobbers, first_duplicate: Unit::new(count) }
    }

    pub fn unit_count(&self) -> usize {
        self.members.len()
    }

    /// Adds the next unit, which is live at one moment, at a seat that is free then.
    pub fn add_unit(&mut self, seat: Seat, moment: u32) {
        let unit = Unit::new(self.members.len());
        self.members.push(Member::alone(unit));
        self.lifetimes.units.push(Spans(smallvec![Span::at(moment)]));
        self.lifetimes.is_used.push(true);
        self.put(seat, unit);
    }

    /// The unit that stands for a class. The smaller class joins the larger, so the path is short.
    #[inline]
    pub fn leader(&self, mut unit: Unit) -> Unit {
        while self.members[unit.index()].parent != unit {
            unit = self.members[unit.index()].parent;
        }
        unit
    }

    #[inline]
    pub fn seat(&self, unit: Unit) -> Option<Seat> {
        Some(self.members[self.leader(unit).index()].seat).filter(|seat| seat.web != NO_WEB)
    }

    /// Whether the register of a unit matters to any other.
    pub fn is_attached(&self, unit: Unit) -> bool {
        self.seat(unit).is_some() || self.members[self.leader(unit).index()].size > 1
    }

    #[inline]
    pub fn spans(&self, leader: Unit) -> &Spans {
        &self.lifetimes.units[leader.index()]
    }

    #[inline]
    pub fn class_at(&self, seat: Seat) -> Option<Unit> {
        self.webs[seat.web as usize].classes[seat.offset as usize].expand()
    }

    /// A web of gaps.
    pub fn new_web(&mut self, width: usize, alignment: Alignment) -> Seat {
        self.webs.push(Web { classes: smallvec![None.into(); width], alignment });
        Seat { web: self.webs.len() as u32 - 1, offset: 0 }
    }

    /// Demands an alignment of a seat, if that agrees with what its web has.
    pub fn align(&mut self, seat: Seat, alignment: Alignment) -> bool {
        let web = &mut self.webs[seat.web as usize];
        web.alignment.and(alignment.moved(-(seat.offset as isize))).map(|both| web.alignment = both).is_some()
    }

    /// Seats a class, which overlaps none that is there.
    pub fn put(&mut self, seat: Seat, leader: Unit) {
        let leader = self.class_at(seat).map_or(leader, |other| self.unite(leader, other));
        self.webs[seat.web as usize].classes[seat.offset as usize] = leader.into();
        self.members[leader.index()].seat = seat;
    }

    fn unite(&mut self, a: Unit, b: Unit) -> Unit {
        let (kept, other) = if self.members[a.index()].size >= self.members[b.index()].size { (a, b) } else { (b, a) };
        self.members[other.index()].parent = kept;
        self.members[kept.index()].size += self.members[other.index()].size;
        let spans = std::mem::take(&mut self.lifetimes.units[other.index()]);
        self.lifetimes.units[kept.index()].absorb(spans);
        kept
    }

    /// Brings a unit to `seat`, and the rest of its web along. Returns how far the web of `seat` grew at its start.
    ///
    /// Does nothing if classes would overlap, alignments disagree, the web would get wider than both `widest` and
    /// either part, or `admits` refuses a class at some offset from `seat`.
    pub fn attach(
        &mut self,
        seat: Seat,
        unit: Unit,
        widest: usize,
        admits: impl Fn(&Webs, isize, Unit) -> bool,
    ) -> Option<usize> {
        let leader = self.leader(unit);
        let fits = |webs: &Webs, there: Option<Unit>, class: Unit| {
            there.is_none_or(|there| !webs.spans(there).overlaps(webs.spans(class)))
        };
        let Some(from) = self.seat(leader) else {
            return fits(self, self.class_at(seat), leader).then(|| self.put(seat, leader)).map(|()| 0);
        };
        if from.web == seat.web {
            return (from == seat).then_some(0);
        }
        let (host, guest) = (&self.webs[seat.web as usize], &self.webs[from.web as usize]);
        let shift = seat.offset as isize - from.offset as isize;
        let grown = shift.min(0).unsigned_abs();
        let width = grown + host.classes.len().max(guest.classes.len().saturating_add_signed(shift));
        let alignment = host.alignment.and(guest.alignment.moved(-shift))?.moved(-(grown as isize));
        let mut guests = guest.classes.iter().zip(shift..).filter_map(|(class, at)| Some((class.expand()?, at)));
        let is_welcome = |(class, at): (Unit, isize)| {
            let there = host.classes.get(at as usize).and_then(|there| there.expand());
            fits(self, there, class) && admits(self, at - seat.offset as isize, class)
        };
        if width > widest.max(host.classes.len()).max(guest.classes.len()) || !guests.all(is_welcome) {
            return None;
        }
        let guests = std::mem::take(&mut self.webs[from.web as usize].classes);
        let joined = Web { classes: smallvec![None.into(); width], alignment };
        let hosts = std::mem::replace(&mut self.webs[seat.web as usize], joined).classes;
        for (classes, first) in [(hosts, grown), (guests, grown.saturating_add_signed(shift))] {
            for (class, offset) in classes.iter().zip(first as u32..) {
                class.expand().into_iter().for_each(|class| self.put(Seat { offset, ..seat }, class));
            }
        }
        Some(grown)
    }

    /// Gives two units one register, if that can be.
    pub fn join(&mut self, a: Unit, b: Unit, widest: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        match (self.seat(a), self.seat(b)) {
            (Some(seat), _) => _ = self.attach(seat, b, widest, |_, _, _| true),
            (_, Some(seat)) => _ = self.attach(seat, a, widest, |_, _, _| true),
            _ if a != b && !self.spans(a).overlaps(self.spans(b)) => _ = self.unite(a, b),
            _ => {}
        }
    }

    /// The leaders of the classes that are in no web and are ever live.
    pub fn lone_classes(&self) -> impl Iterator<Item = Unit> {
        let is_lone = |&(index, member): &(usize, &Member)| {
            member.seat.web == NO_WEB && !self.lifetimes.units[index].0.is_empty()
        };
        self.members.iter().enumerate().filter(is_lone).map(|(index, _)| Unit::new(index))
    }
}

impl Member {
    fn alone(unit: Unit) -> Member {
        Member { parent: unit, seat: Seat { web: NO_WEB, offset: 0 }, size: 1 }
    }
}
