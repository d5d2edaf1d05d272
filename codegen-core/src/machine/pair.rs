//! Joins two independent instructions into one that does both, on a target that has such an instruction.
//!
//! Needs physical registers. The partner is one of the next few instructions of the block. It moves up, or the first
//! moves down, across nothing that it depends on and nothing with side effects. Both halves read before either writes.

use smallvec::SmallVec;

use super::encode::Encoder;
use super::{FixedRegister, Function, Inst, Operand};
use crate::ir::Opcode;
use crate::target::{InstructionInfo, Properties, Subtarget};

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

struct Pairer<'a> {
    encoder: Encoder<'a>,
    pairing: &'a Pairing,
    info: &'static InstructionInfo,
    /// For each opcode.
    rows: Vec<SmallVec<[&'a Pairable; 2]>>,
}

pub fn run(function: &mut Function, target: &Subtarget, pairing: &Pairing, pairables: &[&Pairable]) {
    let Some(info) = target.instruction(pairing.pair).filter(|info| target.has(info.requires)) else { return };
    let count = pairables.iter().map(|row| usize::from(row.single.0) + 1).max().unwrap_or(0);
    let mut rows = vec![SmallVec::new(); count];
    pairables.iter().for_each(|&row| rows[usize::from(row.single.0)].push(row));
    let pairer = Pairer { encoder: Encoder { target, mask_units: function.mask_units }, pairing, info, rows };
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        // The instructions before `kept` are done, and those from `next` on are not.
        let (mut kept, mut next) = (0, 0);
        while next < insts.len() {
            let end = insts.len().min(next + 1 + WINDOW);
            if let Some((partner, rises, all)) = pairer.find(function, &insts[next..end]) {
                let pair = function.inst(pairing.pair, &all[..2], &all[2..]).at(insts[next].offset);
                if rises {
                    insts.copy_within(next + 1..next + partner, next + 2);
                }
                insts[if rises { next + 1 } else { next + partner }] = pair;
            } else {
                insts[kept] = insts[next];
                kept += 1;
            }
            next += 1;
        }
        insts.truncate(kept);
        function.blocks[block].insts = insts;
    }
}

#[inline]
fn overlap(a: Operand, b: Operand) -> bool {
    matches!((a, b), (Operand::Physical { first, len }, Operand::Physical { first: other, len: other_len })
        if first.0 < other.0 + u16::from(other_len) && other.0 < first.0 + u16::from(len))
}

impl Pairer<'_> {
    #[inline]
    fn rows(&self, inst: &Inst) -> &[&Pairable] {
        self.rows.get(usize::from(inst.opcode.0)).map_or(&[], |rows| rows)
    }

    /// The ways in which an instruction can be a half.
    fn halves(&self, function: &Function, inst: &Inst) -> SmallVec<[Half; 2]> {
        let (mut plain, mut count) = ([Operand::Constant(0); 5], 2);
        let kinds = self.encoder.target.instruction(inst.opcode).map_or(&[][..], |info| info.operands);
        for (&operand, kind) in function.operands(inst).iter().zip(kinds) {
            if !kind.banks.is_empty() && count < plain.len() {
                plain[count] = operand;
                count += 1;
            } else if operand != Operand::Constant(0) {
                return SmallVec::new();
            }
        }
        let (result, [.., a, b, c]) = (function.results(inst)[0], plain);
        let half = |row: &&Pairable| {
            let (a, b) = if row.swapped { (b, a) } else { (a, b) };
            [result, Operand::Constant(row.operation), a, b, c]
        };
        self.rows(inst).iter().map(half).collect()
    }

    /// The position of a partner for the first of `insts`, whether the pair takes the first's place, and its operands.
    #[inline]
    fn find(&self, function: &Function, insts: &[Inst]) -> Option<(usize, bool, [Operand; 10])> {
        let first = insts.first().filter(|first| !self.rows(first).is_empty())?;
        let (ours, result) = (self.halves(function, first), function.results(first)[0]);
        let mut can_sink = true;
        for (position, second) in insts.iter().enumerate().skip(1).take_while(|_| !ours.is_empty()) {
            if !self.rows(second).is_empty() && !function.all(second).iter().any(|&other| overlap(other, result)) {
                let can_rise = || insts[1..position].iter().all(|other| self.can_cross(function, second, other));
                if let Some(all) = self.join(&ours, function, second) {
                    match can_rise() {
                        rises if rises || can_sink => return Some((position, rises, all)),
                        _ => {}
                    }
                }
            }
            if self.is_barrier(function, second) {
                break;
            }
            can_sink = can_sink && self.can_cross(function, first, second);
        }
        None
    }

    fn join(&self, ours: &[Half], function: &Function, second: &Inst) -> Option<[Operand; 10]> {
        let clash = |(a, b): (Operand, Operand), bits: u16| match (a, b) {
            (Operand::Physical { first: a, .. }, Operand::Physical { first: b, .. }) => {
                (a.0 ^ b.0) & bits == 0 && self.encoder.is_per_lane(a) && self.encoder.is_per_lane(b)
            }
            _ => false,
        };
        if clash((ours[0][0], function.results(second)[0]), self.pairing.distinct[0]) {
            return None;
        }
        let theirs = self.halves(function, second);
        let both = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
        let mut both = both.filter(|(a, b)| !(2..5).any(|at| clash((a[at], b[at]), self.pairing.distinct[at - 1])));
        both.find_map(|(a, b)| {
            let orders = [[a, b], [b, a]].map(|halves| std::array::from_fn(|at| halves[at % 2][at / 2]));
            orders.into_iter().find(|all: &[Operand; 10]| self.encoder.fit(self.info, all, 0).is_some())
        })
    }

    fn is_barrier(&self, function: &Function, inst: &Inst) -> bool {
        let Some(info) = self.encoder.target.instruction(inst.opcode) else { return true };
        let lanes = self.pairing.active_lanes.operand(function.mask_units);
        let clobbers = info.clobbers.iter().map(|register| register.operand(function.mask_units));
        info.properties.intersects(Properties::SIDE_EFFECTS | Properties::TERMINATOR)
            && inst.opcode != self.pairing.pair
            || function.results(inst).iter().copied().chain(clobbers).any(|written| overlap(written, lanes))
    }

    /// Whether a half and an instruction that is no barrier can change places.
    fn can_cross(&self, function: &Function, half: &Inst, other: &Inst) -> bool {
        let clobbers = self.encoder.target.instruction(other.opcode).map_or(&[][..], |info| info.clobbers);
        let clobbers = clobbers.iter().map(|register| register.operand(function.mask_units));
        let (all, mut written) = (function.all(half), function.results(other).iter().copied().chain(clobbers));
        !function.operands(other).iter().any(|&read| overlap(read, all[0]))
            && !written.any(|written| all.iter().any(|&ours| overlap(ours, written)))
    }
}
