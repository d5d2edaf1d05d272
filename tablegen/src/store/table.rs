//! A hash index over entries that are kept elsewhere.
//!
//! Interning is the evaluator's inner loop, and build scripts run it unoptimised. There the standard map's generic
//! layers and vector intrinsics are all real calls, while this is one short loop.

const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
}

#[derive(Clone, Default)]
pub(crate) struct IdTable {
    slots: Vec<Slot>,
    len: usize,
}

/// Folds `word` into a running hash, whose upper half is the well-mixed one.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u32) -> u64 {
    (hash ^ (hash >> 29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl IdTable {
    /// The entry with this hash that `matches` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u64, matches: impl Fn(usize) -> bool) -> Option<usize> {
        let (hash, slots) = ((hash >> 32) as u32, self.slots.as_slice());
        if slots.is_empty() {
            return None;
        }
        let mut at = hash as usize;
        loop {
            let slot = slots[at & (slots.len() - 1)];
            if slot.id == EMPTY {
                return None;
            }
            if slot.hash == hash && matches(slot.id as usize) {
                return Some(slot.id as usize);
            }
            at += 1;
        }
    }

    /// Adds an entry that is not yet present.
    pub fn insert(&mut self, hash: u64, id: usize) {
        self.len += 1;
        if self.len * 3 > self.slots.len() * 2 {
            let larger = vec![Slot { hash: 0, id: EMPTY }; (self.slots.len() * 2).max(16)];
            for slot in std::mem::replace(&mut self.slots, larger) {
                if slot.id != EMPTY {
                    self.place(slot);
                }
            }
        }
        self.place(Slot { hash: (hash >> 32) as u32, id: id as u32 });
    }

    fn place(&mut self, slot: Slot) {
        let slots = self.slots.as_mut_slice();
        let mask = slots.len() - 1;
        let mut at = slot.hash as usize & mask;
        while slots[at].id != EMPTY {
            at = (at + 1) & mask;
        }
        slots[at] = slot;
    }
}
