//! Joins two independent instructions into one that does both, on a target that has such an instruction.
//!
//! Needs physical registers. The partner is one of the next few instructions of the block. It moves up, or the first
//! moves down, across nothing that it depends on and nothing with side effects. Both halves read before either writes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::encode::Encoder;
use super::{FixedRegister, Function, Inst, Operand};
use crate::ir::Opcode;
use crate::target::{Field, Form, InstructionInfo, Properties, Subtarget};

/// How many instructions are searched for a partner.
const WINDOW: usize = 12;

/// As the class of that name in `core/encodings.td`.
pub struct Pairing {
    pub pair: Opcode,
    pub distinct: &'static [u16],
    pub active_lanes: &'static FixedRegister,
}

/// As the class of that name in `core/encodings.td`.
pub struct Pairable {
    pub single: Opcode,
    pub operation: i64,
    pub swapped: bool,
}

/// A result, the code of an operation, and its sources.
type Half = [Operand; 5];

/// An instruction, and the range of the halves that it can be.
#[derive(Clone, Copy)]
struct Entry {
    inst: Inst,
    halves: (u32, u32),
}

struct Pairer<'a> {
    encoder: Encoder<'a>,
    pairing: &'a Pairing,
    info: &'static InstructionInfo,
    /// Sorted by opcode.
    rows: Vec<&'a Pairable>,
    /// Those of the current block.
    halves: Vec<Half>,
    /// For the codes of a first and a second operation. Without a first: any form for the second.
    forms: FxHashMap<(Option<i64>, i64), Option<&'static Form>>,
}

pub fn run(function: &mut Function, target: &Subtarget, pairing: &Pairing, pairables: &[&Pairable]) {
    let Some(info) = target.instruction(pairing.pair).filter(|info| target.has(info.requires)) else { return };
    let (encoder, mut rows) = (Encoder { target, mask_units: function.mask_units }, pairables.to_vec());
    rows.sort_by_key(|row| row.single.0);
    let mut pairer = Pairer { encoder, pairing, info, rows, halves: Vec::new(), forms: FxHashMap::default() };
    let mut entries = Vec::new();
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        pairer.halves.clear();
        entries.clear();
        entries.extend(insts.drain(..).map(|inst| pairer.entry(function, inst)));
        for next in 0..entries.len() {
            let end = entries.len().min(next + 1 + WINDOW);
            let Some((partner, rises, all)) = pairer.find(function, &entries[next..end]) else {
                insts.push(entries[next].inst);
                continue;
            };
            let inst = function.inst(pairing.pair, &all[..2], &all[2..]).at(entries[next].inst.offset);
            if rises {
                entries.copy_within(next + 1..next + partner, next + 2);
            }
            entries[if rises { next + 1 } else { next + partner }] = Entry { inst, halves: (0, 0) };
        }
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn overlap(a: Operand, b: Operand) -> bool {
    matches!((a, b), (Operand::Physical { first, len }, Operand::Physical { first: other, len: other_len })
        if first.0 < other.0 + u16::from(other_len) && other.0 < first.0 + u16::from(len))
}

fn operation(half: &Half) -> i64 {
    if let Operand::Constant(code) = half[1] { code } else { 0 }
}

impl Entry {
    #[inline]
    fn halves(&self) -> Range<usize> {
        self.halves.0 as usize..self.halves.1 as usize
    }
}

impl Pairer<'_> {
    fn form(&mut self, first: Option<i64>, second: i64) -> Option<&'static Form> {
        let (encoder, forms) = (self.encoder, self.info.forms);
        let takes = |field: &Field| match (field.operand, first) {
            (2, Some(first)) => encoder.accepts(field, Operand::Constant(first)),
            (3, _) => encoder.accepts(field, Operand::Constant(second)),
            _ => true,
        };
        let suits = |form: &&Form| encoder.target.has(form.shape.requires) && form.shape.fields.iter().all(takes);
        *self.forms.entry((first, second)).or_insert_with(|| forms.iter().find(suits))
    }

    /// Whether it fits as a second half, whatever the first is.
    fn is_possible(&mut self, half: &Half) -> bool {
        let (is_ours, at) = (|position: u8| position % 2 == 1, |position: u8| half[usize::from(position / 2)]);
        self.form(None, operation(half)).is_some_and(|&Form { shape, .. }| {
            let mut fields = shape.fields.iter().filter(|field| is_ours(field.operand));
            shape.same.iter().all(|&(a, b)| !is_ours(a) || at(a) == at(b))
                && fields.all(|field| self.encoder.accepts(field, at(field.operand)))
        })
    }

    fn entry(&mut self, function: &Function, inst: Inst) -> Entry {
        let (start, mut row) = (self.halves.len(), self.rows.partition_point(|row| row.single.0 < inst.opcode.0));
        while let Some(&&Pairable { operation, swapped, .. }) =
            self.rows.get(row).filter(|row| row.single == inst.opcode)
            && let Some([a, b, c]) = self.sources(function, &inst)
        {
            let (a, b) = if swapped { (b, a) } else { (a, b) };
            let half = [function.results(&inst)[0], Operand::Constant(operation), a, b, c];
            if self.is_possible(&half) {
                self.halves.push(half);
            }
            row += 1;
        }
        Entry { inst, halves: (start as u32, self.halves.len() as u32) }
    }

    /// The operands that can be registers, if all others are 0.
    #[inline]
    fn sources(&self, function: &Function, inst: &Inst) -> Option<[Operand; 3]> {
        let (mut sources, mut count) = ([Operand::Constant(0); 3], 0);
        let kinds = self.encoder.target.instruction(inst.opcode)?.operands;
        for (&operand, kind) in function.operands(inst).iter().zip(kinds) {
            if !kind.banks.is_empty() {
                *sources.get_mut(count)? = operand;
                count += 1;
            } else if operand != Operand::Constant(0) {
                return None;
            }
        }
        Some(sources)
    }

    /// The position of a partner for the first entry, whether the pair takes the first's place, and its operands.
    #[inline]
    fn find(&mut self, function: &Function, entries: &[Entry]) -> Option<(usize, bool, [Operand; 10])> {
        let first = entries.first().filter(|first| !first.halves().is_empty())?;
        let result = function.results(&first.inst)[0];
        for (position, second) in entries.iter().enumerate().skip(1).filter(|one| !one.1.halves().is_empty()) {
            let (all, between) = (function.all(&second.inst), &entries[1..position]);
            if self.clash(result, all[0], 0) || all.iter().any(|&other| overlap(other, result)) {
                continue;
            }
            let can_move = |half: &Entry| between.iter().all(|other| self.can_cross(function, &half.inst, &other.inst));
            let rises = can_move(second);
            if (rises || can_move(first))
                && let Some(all) = self.join(first, second)
            {
                let is_free = !between.iter().any(|other| self.is_barrier(function, &other.inst));
                return is_free.then_some((position, rises, all));
            }
        }
        None
    }

    /// Whether two operands cannot both have this role: 0 for the results, and from 1 for the sources.
    #[inline]
    fn clash(&self, a: Operand, b: Operand, role: usize) -> bool {
        matches!((a, b), (Operand::Physical { first: a, .. }, Operand::Physical { first: b, .. })
            if (a.0 ^ b.0) & self.pairing.distinct[role] == 0 && self.encoder.is_per_lane(a) && self.encoder.is_per_lane(b))
    }

    fn join(&mut self, first: &Entry, second: &Entry) -> Option<[Operand; 10]> {
        for (a, b) in first.halves().flat_map(|a| second.halves().map(move |b| (a, b))) {
            let (a, b) = (self.halves[a], self.halves[b]);
            if (2..5).any(|at| self.clash(a[at], b[at], at - 1)) {
                continue;
            }
            for halves in [[a, b], [b, a]] {
                let all: [Operand; 10] = std::array::from_fn(|at| halves[at % 2][at / 2]);
                let form = self.form(Some(operation(&halves[0])), operation(&halves[1]));
                if form.is_some_and(|form| self.encoder.fit_form(self.info, form, &all, 0).is_some()) {
                    return Some(all);
                }
            }
        }
        None
    }

    fn is_barrier(&self, function: &Function, inst: &Inst) -> bool {
        let Some(info) = self.encoder.target.instruction(inst.opcode) else { return true };
        let lanes = self.pairing.active_lanes.operand(function.mask_units);
        let clobbers = info.clobbers.iter().map(|register| register.operand(function.mask_units));
        info.properties.intersects(Properties::SIDE_EFFECTS | Properties::TERMINATOR)
            && inst.opcode != self.pairing.pair
            || function.results(inst).iter().copied().chain(clobbers).any(|written| overlap(written, lanes))
    }

    /// Whether a half and another instruction can change places, as far as their registers go.
    fn can_cross(&self, function: &Function, half: &Inst, other: &Inst) -> bool {
        let clobbers = self.encoder.target.instruction(other.opcode).map_or(&[][..], |info| info.clobbers);
        let clobbers = clobbers.iter().map(|register| register.operand(function.mask_units));
        let (all, mut written) = (function.all(half), function.results(other).iter().copied().chain(clobbers));
        !function.operands(other).iter().any(|&read| overlap(read, all[0]))
            && !written.any(|written| all.iter().any(|&ours| overlap(ours, written)))
    }
}
