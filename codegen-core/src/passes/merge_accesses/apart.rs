//! Merges two loads or stores with one base into one access, where a space allows that for places that are not adjacent.
//!
//! Needs accesses to single registers. Neighbours by address are paired, under the same conditions as adjacent accesses
//! are merged. If their offsets are out of reach they get a new base, which later pairs share where they can.

use smallvec::SmallVec;

use super::entry::State;
use super::run::{Edits, Run};
use crate::ir::{Body, Node, Type, Value, op, ty};
use crate::passes::access_tuples;
use crate::{Context, Result};

/// As the class `AccessPairs` in `core/memory.td`.
pub struct Pairs {
    pub space: u16,
    pub sizes: &'static [i64],
    pub strides: &'static [i64],
    pub reach: i64,
}

/// An access looks this far among those with higher addresses for one that it can meet.
const MAX_CANDIDATES: usize = 4;

pub fn run(body: &mut Body, cx: &Context, pairs: &Pairs) -> Result<()> {
    let is_paired =
        |inst: Value| matches!(body[inst].opcode, op::LOAD | op::STORE) && body[inst].access().space() == pairs.space;
    if body.insts().any(is_paired) {
        let overlaps = |space| cx.target.spaces_overlap(space, pairs.space);
        super::for_each_family(body, cx, overlaps, |run, body, edits, family| {
            pairs.merge_family(run, body, edits, family)
        });
    }
    Ok(())
}

impl Pairs {
    /// Whether one access reaches both offsets.
    fn reaches(&self, size: i64, offsets: [i64; 2]) -> bool {
        let fits =
            |step: i64| offsets.iter().all(|&offset| offset % step == 0 && (0..self.reach * step).contains(&offset));
        self.strides.iter().any(|stride| fits(stride * size))
    }

    fn merge_family(&self, run: &mut Run, body: &mut Body, edits: &mut Edits, family: &[usize]) {
        let sample = run.entries[family[0]];
        let size = i64::from(sample.access.element_bytes());
        if sample.access.space() != self.space || !self.sizes.contains(&size) {
            return;
        }
        // The distances of the bases that there are from the family's own, and the pairs that use each.
        type Pairs = SmallVec<[[usize; 2]; 8]>;
        let mut bases: SmallVec<[(i64, Pairs); 4]> = smallvec::smallvec![(0, SmallVec::new())];
        for (rank, &first) in family.iter().enumerate() {
            let is_open = |index: usize| {
                run.entries[index].state == State::Open && run.entries[index].access.align().bytes() as i64 >= size
            };
            let low = run.entries[first].offset;
            let can_meet = |&&second: &&usize| {
                let distance = run.entries[second].offset - low;
                is_open(second)
                    && distance >= size
                    && self.reaches(size, [0, distance])
                    && run.can_move(&[first, second])
            };
            let partner = is_open(first).then(|| family[rank + 1..].iter().take(MAX_CANDIDATES).find(can_meet));
            let Some(&second) = partner.flatten() else { continue };
            let high = run.entries[second].offset;
            let serves = |index: &usize| self.reaches(size, [low - bases[*index].0, high - bases[*index].0]);
            let base = [0, bases.len() - 1].into_iter().find(serves).unwrap_or_else(|| {
                bases.push((low, SmallVec::new()));
                bases.len() - 1
            });
            bases[base].1.push([first, second]);
            // The one that moves is in the way of nothing at its old place, and of all that it overlaps at its new one.
            let place = run.meeting_place(&[first, second]);
            for index in [first, second] {
                run.entries[index].state = if index == place { State::Apart(low, high + size) } else { State::Gone };
            }
        }
        for (distance, pairs) in bases {
            let Some(earliest) = pairs.iter().map(|pair| run.meeting_place(pair)).min() else { continue };
            let mut base = sample.family.base;
            if distance != 0 {
                let (ty, origin) = (body.ty(base), body[run.entries[earliest].inst].origin);
                let offset = body.int(ty, distance);
                if body.as_unsigned(base) == Some(0) {
                    base = offset;
                } else {
                    base = body.add(Node::new(op::ADD, ty, origin), &[base, offset]);
                    edits.insts.push((run.entries[earliest].position, Some(base)));
                }
            }
            pairs.into_iter().for_each(|pair| replace(run, body, edits, pair, base, distance));
        }
    }
}

/// `base` is `distance` bytes from the family's own.
fn replace(run: &Run, body: &mut Body, edits: &mut Edits, pair: [usize; 2], base: Value, distance: i64) {
    let (place, entries) = (run.entries[run.meeting_place(&pair)], pair.map(|index| run.entries[index]));
    let (origin, access) = (body[place.inst].origin, place.access);
    let [first, second] = entries.map(|entry| body.imm(ty::I32, (entry.offset - distance) as u64));
    edits.insts.extend(entries.map(|entry| (entry.position, None)));
    let mut add = |body: &mut Body, node: Node, operands: &[Value]| {
        let inst = body.add(node, operands);
        edits.insts.push((place.position, Some(inst)));
        inst
    };
    if place.family.is_store {
        let [a, b] = entries.map(|entry| body.operand(entry.inst, 1));
        add(body, Node::new(op::STORE_APART, Type::VOID, origin).with_aux(access), &[base, first, second, a, b]);
        return;
    }
    let load = Node::new(op::LOAD_APART, access_tuples::register(2, place.ty), origin);
    let both = add(body, load.with_aux(access), &[base, first, second]);
    for (entry, unit) in entries.into_iter().zip([0, place.ty.bits() / 32]) {
        let unit = body.imm(ty::I32, unit.into());
        edits.results.set(entry.inst, add(body, Node::new(op::SUBREGISTER, entry.ty, origin), &[both, unit]));
    }
}
