//! Finds and makes the merges within one run of accesses.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::entry::{Entry, State};
use crate::Context;
use crate::analysis::known_bits;
use crate::ir::{ACCESSES, Align, Body, Node, Opcode, Replacements, SlotKind, Type, Value, op, ty};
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
    /// Gives `merge` the entries of each family, and empties the run.
    pub fn finish(&mut self, mut merge: impl FnMut(&mut Self, &[usize])) {
        if self.entries.len() > 1 {
            let mut sorted = std::mem::take(&mut self.sorted);
            sorted.clear();
            sorted.extend(0..self.entries.len());
            sorted.sort_unstable_by_key(|&index| (self.entries[index].family, self.entries[index].offset, index));
            let mut rest = &sorted[..];
            while let Some(&first) = rest.first() {
                let length = rest.iter().take_while(|&&i| self.entries[i].family == self.entries[first].family).count();
                if length > 1 {
                    merge(self, &rest[..length]);
                }
                rest = &rest[length..];
            }
            self.sorted = sorted;
        }
        self.entries.clear();
    }

    pub fn merge_family(&mut self, body: &mut Body, edits: &mut Edits, family: &[usize]) {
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
        while count < ACCESSES[0].0 {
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
        let mut merged = self.entries[group[0]];
        merged.count = group.iter().map(|&index| self.entries[index].count).sum();
        let (known, size) = (merged.access.align(), (merged.end() - merged.offset) as u64);
        let serves_as_it_is = self.exists(&merged) || self.in_pairs(merged).is_some();
        let needed = if serves_as_it_is { known } else { Align::of(size.next_power_of_two()) };
        merged.access.set_align(known.max(needed));
        let converts = |a, b| self.is_legal(op::BITCAST, [a, b]) && self.is_legal(op::BITCAST, [b, a]);
        if !group.iter().map(|&index| self.entries[index].ty).all(|ty| ty == merged.ty || converts(ty, merged.ty)) {
            return None;
        }
        let merged = Some(merged).filter(|merged| self.exists(merged)).or_else(|| self.in_pairs(merged))?;

        let (base, offset) = (merged.family.base, merged.offset as u64);
        let known_zero = || self.known_zero.get_or_init(|| known_bits::compute(body, self.cx));
        let is_aligned = known >= needed
            || anchor.access.align().at_offset(offset.wrapping_sub(anchor.offset as u64)) >= needed
            || Align::of(offset) >= needed
                && (stack_slot(body, base).is_some() && needed.bytes() <= MAX_SLOT_ALIGN
                    || Align::of(known_bits::possible_ones(body, known_zero(), base)) >= needed);
        is_aligned.then_some(merged)
    }

    fn exists(&self, entry: &Entry) -> bool {
        ACCESSES.iter().any(|form| form.0 == entry.count)
            && self.cx.target.has_vector_access(entry.access, entry.count, 8 * u32::from(entry.access.element_bytes()))
    }

    /// The same access with half as many elements, each a vector of two.
    fn in_pairs(&self, entry: Entry) -> Option<Entry> {
        let (ty, bytes) = (entry.ty.with_lanes(2), 2 * entry.access.element_bytes());
        let paired = Entry { ty, count: entry.count / 2, access: entry.access.with_element_bytes(bytes), ..entry };
        let is_possible = paired.end() == entry.end()
            && !entry.ty.is_vector()
            && ty.bits() == 8 * u32::from(bytes)
            && self.exists(&paired)
            && self.is_legal(op::BUILD_VECTOR, [ty, entry.ty])
            && self.is_legal(op::EXTRACT_ELEMENT, [entry.ty, ty]);
        is_possible.then_some(paired)
    }

    /// `types` are those of the result and the first operand. Any other operand is an index.
    fn is_legal(&self, opcode: Opcode, types: [Type; 2]) -> bool {
        self.cx.target.action(opcode, |position| types.get(position).copied().unwrap_or(ty::I32)) == Action::Legal
    }

    /// The entry whose place the merged access takes.
    pub fn meeting_place(&self, group: &[usize]) -> usize {
        let pick = if self.entries[group[0]].family.is_store { usize::max } else { usize::min };
        group.iter().copied().fold(group[0], pick)
    }

    pub fn can_move(&self, group: &[usize]) -> bool {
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
        let (_, load, store) = *ACCESSES.iter().find(|form| form.0 == merged.count).expect("the merge was checked");
        let (base, mut address) = (merged.family.base, body.operand(merged.inst, 0));
        let lane_type = self.entries[group[0]].ty;
        let is_paired = merged.ty != lane_type;
        if merged.family.is_store {
            let stored = group.iter().flat_map(|&index| &body.operands(self.entries[index].inst)[1..]);
            let mut operands: SmallVec<[Value; 9]> = stored.copied().collect();
            for value in &mut operands {
                *value = match body.as_unsigned(*value) {
                    _ if body.ty(*value) == lane_type => *value,
                    Some(bits) => body.imm(lane_type, bits),
                    None => add(body, node(op::BITCAST), &[lane_type], &[*value]),
                };
            }
            if is_paired {
                operands =
                    operands.chunks(2).map(|pair| add(body, node(op::BUILD_VECTOR), &[merged.ty], pair)).collect();
            }
            operands.insert(0, address);
            add(body, node(store).with_aux(merged.access), &[], &operands);
        } else {
            if place != group[0] && address != base && body[address].opcode == op::ADD {
                let (ty, offset) = (body.ty(address), body.operand(address, 1));
                address = add(body, node(op::ADD).with_flags(body[address].flags), &[ty], &[base, offset]);
            }
            let types = &[merged.ty; ACCESSES[0].0 as usize][..merged.count as usize];
            let inst = add(body, node(load).with_aux(merged.access), types, &[address]);
            let old: SmallVec<[Value; 8]> = group.iter().flat_map(|&i| body.results(self.entries[i].inst)).collect();
            for (index, old) in old.into_iter().enumerate() {
                let mut new = Value::new(inst.index() + (index >> usize::from(is_paired)));
                if is_paired {
                    let lane = body.imm(ty::I32, index as u64 % 2);
                    new = add(body, node(op::EXTRACT_ELEMENT), &[lane_type], &[new, lane]);
                }
                if body.ty(old) != lane_type {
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
