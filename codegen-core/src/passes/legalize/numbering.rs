//! Finds an earlier instruction that has the same value and dominates the current block.
//!
//! The table keeps only the latest instruction of each value, so a look-up takes constant time.

use std::hash::{Hash, Hasher};

use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHasher;

use crate::Context;
use crate::analysis::cfg::Dominators;
use crate::ir::{Block, Body, Value};
use crate::target::Properties;

pub(super) struct Numbering {
    dominators: Dominators,
    /// Open addressing. The length is a power of two, and at most half is used.
    entries: Vec<Entry>,
    used: usize,
}

#[derive(Clone, Copy)]
struct Entry {
    inst: PackedOption<Value>,
    hash: u32,
    block: Block,
}

fn empty_table(length: usize) -> Vec<Entry> {
    vec![Entry { inst: None.into(), hash: 0, block: Block::ENTRY }; length]
}

impl Numbering {
    pub(super) fn new(body: &Body) -> Self {
        let entries = empty_table((body.value_count() + 16).next_power_of_two());
        Numbering { dominators: Dominators::new(body), entries, used: 0 }
    }

    /// An equal of the pure instruction `inst` that is available in `block`. With none, `inst` is taken to go there.
    #[inline]
    pub(super) fn find_or_add(&mut self, body: &Body, cx: &Context, inst: Value, block: Block) -> Option<Value> {
        let node = &body[inst];
        let commutes = cx.target.properties(node.opcode).contains(Properties::COMMUTATIVE);
        let key = |inst: Value| {
            let (node, operands) = (&body[inst], body.operands(inst));
            let (pair, rest) = match operands {
                [a, b, rest @ ..] if commutes => ([*a.min(b), *a.max(b)].map(Value::as_u32), rest),
                _ => ([0; 2], operands),
            };
            (node.opcode, node.ty, node.aux, pair, rest)
        };
        let wanted = key(inst);
        let mut hasher = FxHasher::default();
        hasher.write_u64(u64::from(node.opcode.0) << 32 | u64::from(node.ty.into_bits()));
        hasher.write_u64(node.aux);
        hasher.write_u64(u64::from(wanted.3[0]) << 32 | u64::from(wanted.3[1]));
        wanted.4.iter().for_each(|operand| operand.hash(&mut hasher));
        let hash = hasher.finish() as u32;

        let result_types = |inst| body.results(inst).map(|result| body.ty(result));
        let at = self.probe(hash, |other| key(other) == wanted && result_types(other).eq(result_types(inst)));
        let entry = &mut self.entries[at];
        if entry.inst.is_some() && self.dominators.dominates(entry.block, block) {
            return entry.inst.expand();
        }
        self.used += usize::from(entry.inst.is_none());
        *entry = Entry { inst: inst.into(), hash, block };
        if 2 * self.used > self.entries.len() {
            self.grow();
        }
        None
    }

    /// The position of the entry that `is_wanted` accepts, or else of a free one.
    #[inline]
    fn probe(&self, hash: u32, is_wanted: impl Fn(Value) -> bool) -> usize {
        let mut at = hash as usize;
        loop {
            at &= self.entries.len() - 1;
            let entry = self.entries[at];
            if entry.inst.expand().is_none_or(|inst| entry.hash == hash && is_wanted(inst)) {
                return at;
            }
            at += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = empty_table(2 * self.entries.len());
        for entry in std::mem::replace(&mut self.entries, larger).into_iter().filter(|entry| entry.inst.is_some()) {
            let at = self.probe(entry.hash, |_| false);
            self.entries[at] = entry;
        }
    }
}
