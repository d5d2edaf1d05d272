//! Finds and makes the merges within one run of accesses.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::entry::{Entry, FORMS, State};
use crate::Context;
use crate::analysis::known_bits;
use crate::ir::{Align, Body, Node, Replacements, SlotKind, Type, Value, op};
use crate::target::Action;

/// An access moves past at most this many others.
const MAX_DISTANCE: usize = 256;
/// A stack slot's alignment is raised to at most this many bytes.
const MAX_SLOT_ALIGN: u64 = 16;

/// Indices of entries, by rising address.
type Group = SmallVec<[usize; 8]>;

pub struct Edits {
    /// The instruction at each of these positions gives way to those that are listed for it, in order.
    pub insts: Vec<(usize, Option<Value>)>,
    pub results: Replacements,
}

pub struct Run<'a> {
    pub cx: &'a Context<'a>,
    pub entries: Vec<Entry>,
    /// Indices of entries, by family, offset and position.
    pub sorted: Vec<usize>,
    /// Computed when an alignment first falls short.
    pub known_zero: OnceCell<Vec<u64>>,
}

impl Run<'_> {
    /// Merges what it can, and empties the run.
    pub fn merge(&mut self, body: &mut Body, edits: &mut Edits) {
        if self.entries.len() > 1 {
            let mut sorted = std::mem::take(&mut self.sorted);
            sorted.clear();
            sorted.extend(0..self.entries.len());
            sorted.sort_unstable_by_key(|&index| (self.entries[index].family, self.entries[index].offset, index));
            let mut rest = &sorted[..];
            while let Some(&first) = rest.first() {
                let length = rest.iter().take_while(|&&i| self.entries[i].family == self.entries[first].family).count();
                if length > 1 {
                    self.merge_family(body, edits, &rest[..length]);
                }
                rest = &rest[length..];
            }
            self.sorted = sorted;
        }
        self.entries.clear();
    }

    fn merge_family(&mut self, body: &mut Body, edits: &mut Edits, family: &[usize]) {
        // All of a run executes together, so the best alignment in it says something about the base.
        let anchor = family.iter().map(|&index| &self.entries[index]).max_by_key(|entry| entry.access.align());
        let Some(&anchor) = anchor else { return };
        for (rank, &index) in family.iter().enumerate() {
            if self.entries[index].state != State::Open {
                continue;
            }
            let mut group = self.neighbours(index, &family[rank + 1..]);
            while group.len() > 1 {
                if let Some(merged) = self.merged(body, &group, &anchor).filter(|_| self.can_move(&group)) {
                    self.replace(body, edits, &group, merged);
                    break;
                }
                group.pop();
            }
        }
    }

    /// The entry `first` and those of `later` that continue it. Of several at one offset, it takes the nearest.
    fn neighbours(&self, first: usize, later: &[usize]) -> Group {
        let mut group = Group::from_slice(&[first]);
        let (mut end, mut count) = (self.entries[first].end(), self.entries[first].count);
        while count < FORMS[0].0 {
            let split = later.partition_point(|&index| (self.entries[index].offset, index) < (end, first));
            let candidates = later[split.saturating_sub(1)..later.len().min(split + 1)].iter().copied();
            let fitting = candidates.filter(|&i| self.entries[i].offset == end && self.entries[i].state == State::Open);
            let Some(next) = fitting.min_by_key(|index| index.abs_diff(first)) else { break };
            group.push(next);
            (end, count) = (self.entries[next].end(), count + self.entries[next].count);
        }
        group
    }

    /// The one access that does the work of `group`, if the target has it.
    fn merged(&self, body: &Body, group: &[usize], anchor: &Entry) -> Option<Entry> {
        let first = self.entries[group[0]];
        let count: u32 = group.iter().map(|&index| self.entries[index].count).sum();
        let element_bits = 8 * u32::from(first.access.element_bytes());
        let needed = Align::of(u64::from(count * element_bits / 8));
        let access = first.access.with_align(needed.max(first.access.align()));
        let exists =
            FORMS.iter().any(|form| form.0 == count) && self.cx.target.has_vector_access(access, count, element_bits);
        let (base, offset) = (first.family.base, first.offset as u64);
        let is_aligned = || {
            let known_zero = || self.known_zero.get_or_init(|| known_bits::compute(body, self.cx));
            first.access.align() >= needed
                || anchor.access.align().at_offset(offset.wrapping_sub(anchor.offset as u64)) >= needed
                || Align::of(offset) >= needed
                    && (stack_slot(body, base).is_some() && needed.bytes() <= MAX_SLOT_ALIGN
                        || Align::of(known_bits::possible_ones(body, known_zero(), base)) >= needed)
        };
        let is_convertible = |&index: &usize| self.can_convert(self.entries[index].ty, first.ty);
        (exists && group.iter().all(is_convertible) && is_aligned()).then_some(Entry { count, access, ..first })
    }

    fn can_convert(&self, a: Type, b: Type) -> bool {
        let is_legal = |types: [Type; 2]| self.cx.target.action(op::BITCAST, |at| types[at]) == Action::Legal;
        a == b || is_legal([a, b]) && is_legal([b, a])
    }

    /// The entry whose place the merged access takes.
    fn meeting_place(&self, group: &[usize]) -> usize {
        let pick = if self.entries[group[0]].family.is_store { usize::max } else { usize::min };
        group.iter().copied().fold(group[0], pick)
    }

    fn can_move(&self, group: &[usize]) -> bool {
        let place = self.meeting_place(group);
        group.iter().all(|&index| {
            let (entry, passed) = (&self.entries[index], &self.entries[index.min(place)..index.max(place)]);
            passed.len() <= MAX_DISTANCE && !passed.iter().skip(1).any(|other| entry.conflicts_with(other, self.cx))
        })
    }

    fn replace(&mut self, body: &mut Body, edits: &mut Edits, group: &[usize], merged: Entry) {
        let place = self.meeting_place(group);
        let (position, origin) = (self.entries[place].position, body[self.entries[place].inst].origin);
        edits.insts.extend(group.iter().map(|&index| (self.entries[index].position, None)));
        let mut add = |body: &mut Body, node: Node, results: &[Type], operands: &[Value]| {
            let inst = body.add_with_results(node, results, operands);
            edits.insts.push((position, Some(inst)));
            inst
        };
        let node = |opcode| Node::new(opcode, Type::VOID, origin);
        let (_, load, store) = *FORMS.iter().find(|form| form.0 == merged.count).expect("the merge was checked");
        let (base, mut address) = (merged.family.base, body.operand(merged.inst, 0));
        if merged.family.is_store {
            let mut operands = SmallVec::<[Value; 9]>::from_slice(&[address]);
            group.iter().for_each(|&index| operands.extend_from_slice(&body.operands(self.entries[index].inst)[1..]));
            for value in &mut operands[1..] {
                if body.ty(*value) != merged.ty {
                    *value = match body.as_unsigned(*value) {
                        Some(bits) => body.imm(merged.ty, bits),
                        None => add(body, node(op::BITCAST), &[merged.ty], &[*value]),
                    };
                }
            }
            add(body, node(store).with_aux(merged.access), &[], &operands);
        } else {
            if place != group[0] && address != base {
                let (ty, offset) = (body.ty(address), body.operand(address, 1));
                address = add(body, node(op::ADD).with_flags(body[address].flags), &[ty], &[base, offset]);
            }
            let types = &[merged.ty; FORMS[0].0 as usize][..merged.count as usize];
            let inst = add(body, node(load).with_aux(merged.access), types, &[address]);
            let old: SmallVec<[Value; 8]> = group.iter().flat_map(|&i| body.results(self.entries[i].inst)).collect();
            for (old, mut new) in old.into_iter().zip(body.results(inst)) {
                if body.ty(old) != merged.ty {
                    new = add(body, node(op::BITCAST), &[body.ty(old)], &[new]);
                }
                edits.results.set(old, new);
            }
        }
        if let Some(slot) = stack_slot(body, base) {
            let wanted = merged.access.align().min(Align::of(MAX_SLOT_ALIGN)).at_offset(merged.offset as u64);
            body.slots[slot].align = body.slots[slot].align.max(wanted);
        }
        group.iter().for_each(|&index| self.entries[index].state = State::Gone);
        self.entries[place] = Entry { position, state: State::Closed, ..merged };
    }
}

fn stack_slot(body: &Body, address: Value) -> Option<usize> {
    let slot = body[address].aux as usize;
    (body[address].opcode == op::SLOT && body.slots[slot].kind == SlotKind::Stack).then_some(slot)
}
