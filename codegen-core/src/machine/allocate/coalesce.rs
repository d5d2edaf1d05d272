//! Puts units into webs, so that operands are adjacent and few copies remain.
//!
//! First comes what must hold: results, tied operands, and then the other operands, those in deep loops first. A unit
//! that cannot be where an operand needs it is duplicated by a copy just before the instruction. Then come the wishes:
//! phis, copies, and results that could replace an operand. Afterwards every operand is a run of seats in one web.

use std::cmp::Reverse;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::duplicates::{self, Duplicated, Site};
use super::liveness::Liveness;
use super::loops::Loops;
use super::rules::{Rules, Shape};
use super::spans::{self, Lifetimes, Span};
use super::webs::{Alignment, Seat, Webs};
use crate::ir::op;
use crate::machine::{Function, Inst, Operand, Register, Unit};

/// Operands that overlap in part are joined up to this width. Wider webs are hard to place.
const WIDEST: usize = 4;

type Units = SmallVec<[Unit; 16]>;

/// In the order in which they are granted, among those at one depth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    Phi,
    Copy,
    Reuse,
}

struct Coalescer<'a> {
    function: &'a mut Function,
    rules: &'a Rules<'a>,
    webs: Webs,
    /// As [`WIDEST`], for operands.
    widest: usize,
    lists: Vec<(Reverse<(u32, usize)>, Site)>,
    wishes: Vec<(Reverse<u32>, Wish, Unit, Unit)>,
    duplicated: Vec<Duplicated>,
}

/// For a function that was coalesced before, and has been spilled since. Its operands fitted together then, and new
/// duplicates would take registers that are not there.
pub fn run_again(function: &mut Function, rules: &Rules, liveness: &Liveness) -> Webs {
    let (webs, duplicated) = weave(function, rules, liveness, usize::MAX);
    duplicates::insert(function, &duplicated);
    webs
}

pub fn run(function: &mut Function, rules: &Rules, liveness: &Liveness) -> Webs {
    let (mut webs, mut duplicated) = weave(function, rules, liveness, WIDEST);
    if duplicates::share(function, liveness, &mut duplicated) {
        duplicates::insert(function, &duplicated);
        (webs, duplicated) = weave(function, rules, liveness, WIDEST);
    }
    duplicates::insert(function, &duplicated);
    webs
}

fn weave(function: &mut Function, rules: &Rules, liveness: &Liveness, widest: usize) -> (Webs, Vec<Duplicated>) {
    let (webs, loops) = (Webs::new(Lifetimes::new(function, rules, liveness)), Loops::new(function, false));
    let (lists, wishes, duplicated) = Default::default();
    let mut coalescer = Coalescer { function, rules, webs, widest, lists, wishes, duplicated };
    for block in coalescer.function.blocks.keys() {
        let mut moment = coalescer.webs.lifetimes.blocks[block.index()].start;
        for index in 0..coalescer.function.blocks[block].insts.len() {
            let inst = coalescer.function.blocks[block].insts[index];
            coalescer.note(&inst, Site { block, index: index as u32, operand: 0, moment }, &loops);
            moment += spans::duration(&inst);
        }
    }
    let mut lists = std::mem::take(&mut coalescer.lists);
    lists.sort_by_key(|&(key, _)| key);
    lists.into_iter().for_each(|(_, site)| coalescer.lay_out(site));
    coalescer.grant_wishes();
    coalescer.duplicated.sort_by_key(|one| one.site.moment);
    (coalescer.webs, coalescer.duplicated)
}

impl Coalescer<'_> {
    fn alignment(&self, units: &[Unit]) -> Alignment {
        Alignment::of(self.rules.alignment(self.function.banks[units[0]], units.len()))
    }

    fn pin(&mut self, operand: Operand, first: Register) {
        let units = self.function.units(operand).iter().enumerate();
        self.webs.pinned.extend(units.map(|(offset, &unit)| (unit, first.plus(offset))));
    }

    /// Lays out the results and the tied operands of an instruction, and notes what else it asks for.
    fn note(&mut self, inst: &Inst, site: Site, loops: &Loops) {
        let (shape, depth) = (self.rules.shape(self.function, inst), loops.depth(site.block));
        if let Shape::Pinned(pins) = shape {
            self.webs.clobbers.push((site.moment + 1, pins));
        }
        for index in 0..self.function.results(inst).len() {
            let result = self.function.results(inst)[index];
            if let Some(first) = shape.result_pin(self.function, index) {
                self.pin(result, first);
            } else if let units @ [_, _, ..] = self.function.units(result) {
                let seat = self.webs.new_web(units.len(), self.alignment(units));
                units.iter().enumerate().for_each(|(offset, &unit)| self.webs.put(seat.plus(offset), unit));
            }
        }
        let (mut sources, mut last_source) = (0, Operand::Undefined);
        for index in 0..self.function.operands(inst).len() {
            let (operand, site) = (self.function.operands(inst)[index], Site { operand: index as u32, ..site });
            if matches!(shape, Shape::Described(info) if !info.operands[index].banks.is_empty()) {
                (sources, last_source) = (sources + 1, operand);
            }
            let Some(&unit) = self.function.units(operand).first() else { continue };
            if inst.opcode == op::PHI || inst.opcode == op::COPY {
                self.note_move(inst, site, unit, loops);
            } else if let Some(first) = shape.operand_pin(self.function, index) {
                self.pin(operand, first);
            } else if let Some(result) = shape.tie(self.function, index) {
                self.tie(site, result, shape.is_early(result));
            } else if operand.width() > 1 {
                self.lists.push((Reverse((depth, operand.width())), site));
            }
        }
        // A sum that replaces its addend has a shorter encoding on many targets, and keeps an accumulator in place.
        if let Some(&result) = self.function.results(inst).first().filter(|_| sources >= 3)
            && let ([to, ..], [from, ..]) = (self.function.units(result), self.function.units(last_source))
            && result.width() == last_source.width()
        {
            self.wishes.push((Reverse(0), Wish::Reuse, *to, *from));
        }
    }

    fn note_move(&mut self, inst: &Inst, site: Site, from: Unit, loops: &Loops) {
        let (results, data) = (self.function.results(inst), &self.function.blocks[site.block]);
        let (wish, result, block) = if inst.opcode == op::PHI {
            let predecessors = data.predecessors_in(self.rules.bank(self.function.banks[from]).per_lane);
            (Wish::Phi, results[0], predecessors[site.operand as usize])
        } else {
            (Wish::Copy, results[site.operand as usize], site.block)
        };
        if let [to] = *self.function.units(result) {
            self.wishes.push((Reverse(loops.depth(block) + 1), wish, to, from));
        }
    }

    fn tie(&mut self, site: Site, result: usize, is_early: bool) {
        let inst = site.inst(self.function);
        let Some(&first) = self.function.units(self.function.results(&inst)[result]).first() else { return };
        let seat = self.webs.seat(first).unwrap_or_else(|| {
            let seat = self.webs.new_web(1, Alignment::of(1));
            self.webs.put(seat, first);
            seat
        });
        let others = self.function.operands(&inst).iter().zip(0..).filter(|&(_, index)| index != site.operand);
        let read_late = others.filter(|_| is_early).flat_map(|(&operand, _)| self.function.units(operand));
        self.fill(site, seat, &read_late.copied().collect::<Units>());
    }

    fn lay_out(&mut self, site: Site) {
        let units = self.function.units(self.function.operands(&site.inst(self.function))[site.operand as usize]);
        let alignment = self.alignment(units);
        if let Some(seat) = self.webs.seat(units[0])
            && (1..units.len()).all(|offset| self.webs.seat(units[offset]) == Some(seat.plus(offset)))
            && self.webs.align(seat, alignment)
        {
            return;
        }
        let seat = self.webs.new_web(units.len(), alignment);
        self.fill(site, seat, &[]);
    }

    /// Brings the units of an operand to the seats from `seat` on, which are free at its moment, or else duplicates
    /// them there. The `barred` ones are always duplicated.
    fn fill(&mut self, site: Site, mut seat: Seat, barred: &[Unit]) {
        let inst = site.inst(self.function);
        let operand = self.function.operands(&inst)[site.operand as usize];
        let mut units = Units::from_slice(self.function.units(operand));
        let admits = |webs: &Webs, offset: isize, class: Unit| {
            units.get(offset as usize).is_none_or(|unit| {
                webs.leader(*unit) == class && !barred.contains(unit) || !webs.spans(class).meets(Span::at(site.moment))
            })
        };
        for offset in self.by_gain(&units) {
            let (unit, target) = (units[offset], seat.plus(offset));
            if !barred.contains(&unit) {
                let admits = |webs: &Webs, from_unit, class| admits(webs, from_unit + offset as isize, class);
                seat = seat.plus(self.webs.attach(target, unit, self.widest, admits).unwrap_or(0));
            }
        }
        for (offset, unit) in units.iter_mut().enumerate() {
            if self.webs.seat(*unit) != Some(seat.plus(offset)) {
                let duplicate = self.function.new_register(self.function.banks[*unit], 1);
                self.webs.add_unit(seat.plus(offset), site.moment);
                *unit = self.function.units(duplicate)[0];
            }
        }
        if units[..] != *self.function.units(operand) {
            let new = self.function.tuple(&units);
            self.function.operands_mut(&inst)[site.operand as usize] = new;
            let is_tied = self.rules.shape(self.function, &inst).tie(self.function, site.operand as usize).is_some();
            self.duplicated.push(Duplicated { site, old: operand, new, is_tied });
        }
    }

    /// The offsets of an operand, first those whose web brings the most of its units along.
    fn by_gain(&self, units: &[Unit]) -> SmallVec<[usize; 16]> {
        let mut offsets: SmallVec<[usize; 16]> = (0..units.len()).collect();
        if units.len() > 2 {
            let start =
                |offset: usize| self.webs.seat(units[offset]).map(|at| (at.web, at.offset as isize - offset as isize));
            let starts: SmallVec<[_; 16]> = (0..units.len()).map(start).collect();
            let gain = |start: &Option<_>| start.map_or(1, |_| starts.iter().filter(|&other| other == start).count());
            let gains: SmallVec<[usize; 16]> = starts.iter().map(gain).collect();
            offsets.sort_by_key(|&offset| Reverse(gains[offset]));
        }
        offsets
    }

    fn grant_wishes(&mut self) {
        let pinned: FxHashMap<Unit, Register> = self.webs.pinned.iter().copied().collect();
        self.wishes.sort_by_key(|&(depth, wish, ..)| (depth, wish));
        for &(_, wish, a, b) in &self.wishes {
            if self.function.banks[a] != self.function.banks[b] {
                continue;
            }
            let pin = |unit| if wish == Wish::Copy { pinned.get(&unit) } else { None };
            match (pin(a), pin(b)) {
                (Some(_), Some(_)) => {}
                (Some(&register), _) => self.webs.hints.push((b, register)),
                (_, Some(&register)) if self.webs.lifetimes.is_used[a.index()] => self.webs.hints.push((a, register)),
                (None, None) => self.webs.join(a, b, if wish == Wish::Reuse { 0 } else { WIDEST }),
                _ => {}
            }
        }
    }
}
