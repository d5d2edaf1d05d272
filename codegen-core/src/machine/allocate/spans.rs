//! The times at which each unit is live.
//!
//! Time runs through the blocks in order. An instruction has the moment at which it reads its operands, and its
//! results exist from the next one's. A pinned instruction has a second moment, at which it clobbers. A block has a last
//! moment, at which what leaves it is live.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::liveness::Liveness;
use super::rules::Rules;
use crate::ir::op;
use crate::machine::{Function, Inst};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn at(moment: u32) -> Span {
        Span { start: moment, end: moment }
    }

    pub fn hull(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// Disjoint spans, in order.
#[derive(Clone, Default)]
pub struct Spans(pub SmallVec<[Span; 2]>);

impl Spans {
    /// Adds a moment that is after all others.
    #[inline]
    fn open(&mut self, moment: u32) {
        match self.0.last_mut() {
            Some(last) if last.end + 1 >= moment => last.end = moment,
            _ => self.0.push(Span::at(moment)),
        }
    }

    #[inline]
    fn extend(&mut self, moment: u32) {
        if let Some(last) = self.0.last_mut() {
            last.end = last.end.max(moment);
        }
    }

    pub fn hull(&self) -> Option<Span> {
        Some(self.0.first()?.hull(*self.0.last()?))
    }

    #[inline]
    pub fn meets(&self, span: Span) -> bool {
        self.0.get(self.0.partition_point(|own| own.end < span.start)).is_some_and(|own| own.start <= span.end)
    }

    #[inline]
    pub fn overlaps(&self, other: &Spans) -> bool {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|&span| many.meets(span))
    }

    /// Adds spans that overlap none of these.
    pub fn absorb(&mut self, mut other: Spans) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        for span in other.0 {
            let own = &mut self.0;
            let at = own.partition_point(|own| own.start < span.start);
            let joins_earlier = at > 0 && own[at - 1].end + 1 == span.start;
            match (joins_earlier, own.get(at).is_some_and(|later| span.end + 1 == later.start)) {
                (true, true) => own[at - 1].end = own.remove(at).end,
                (true, false) => own[at - 1].end = span.end,
                (false, true) => own[at].start = span.start,
                (false, false) => own.insert(at, span),
            }
        }
    }
}

/// The number of moments that an instruction has.
#[inline]
pub fn duration(inst: &Inst) -> u32 {
    match inst.opcode {
        op::PHI => 0,
        op::ENTRY | op::PINNED | op::RET => 2,
        _ => 1,
    }
}

pub struct Lifetimes {
    /// By the index of the unit.
    pub units: Vec<Spans>,
    /// Whether anything reads it.
    pub is_used: Vec<bool>,
    /// The moments of each block.
    pub blocks: Vec<Span>,
}

impl Lifetimes {
    pub fn new(function: &Function, rules: &Rules, liveness: &Liveness) -> Lifetimes {
        let (mut units, mut is_used) =
            (vec![Spans::default(); function.banks.len()], vec![false; function.banks.len()]);
        let (mut blocks, mut now) = (Vec::with_capacity(function.blocks.len()), 0);
        // Per-lane units pass over blocks without lanes, which keeps their spans few.
        let mut after_lanes = 0;
        for (block, data) in function.blocks.iter() {
            let start = now;
            for &unit in liveness.live_in(block) {
                let spans = &mut units[unit.index()];
                if rules.bank(function.banks[unit]).per_lane && spans.0.last().is_some_and(|s| s.end + 1 == after_lanes)
                {
                    spans.extend(start);
                }
                spans.open(start);
            }
            for inst in &data.insts {
                for unit in function.uses(inst).filter(|_| inst.opcode != op::PHI) {
                    units[unit.index()].extend(now);
                    is_used[unit.index()] = true;
                }
                let (shape, next) = (rules.shape(function, inst), now + duration(inst));
                for (index, &result) in function.results(inst).iter().enumerate() {
                    let is_early = shape.is_early(index) && shape.tied_operand(function, inst, index).is_none();
                    let span = Span { start: if is_early { now } else { next }, end: next };
                    function.units(result).iter().for_each(|unit| units[unit.index()].0.push(span));
                }
                now = next;
            }
            liveness.live_out(function, block, |unit| {
                units[unit.index()].extend(now);
                is_used[unit.index()] = true;
            });
            blocks.push(Span { start, end: now });
            now += 1;
            after_lanes = if data.has_lanes { now } else { after_lanes };
        }
        Lifetimes { units, is_used, blocks }
    }

    pub fn moments(&self) -> u32 {
        self.blocks.last().map_or(0, |last| last.end) + 1
    }
}
