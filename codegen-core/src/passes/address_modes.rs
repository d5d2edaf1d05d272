//! Reshapes addresses so that selection finds the target's address modes in them.
//!
//! Needs the banks chosen. A sum of uniform terms and small per-lane ones becomes a uniform base plus a 32-bit index. An
//! offset that is out of reach is parted into one that fits and a rest, which neighbouring accesses share. New nodes go
//! before the first access of a block that needs them. One walk, with a bounded look at each new base.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::known_bits;
use crate::ir::{Block, Body, Builder, Flags, Node, Opcode, Value, op, ty};
use crate::target::{PredicateId, Properties};
use crate::{Context, Result};

/// As the class `AddressMode` in `core/memory.td`.
pub struct Mode {
    pub predicates: &'static [PredicateId],
    pub spaces: &'static [u16],
    pub least: i64,
    pub width: u32,
    pub has_index: bool,
}

const MAX_TERMS: usize = 6;
type Terms = SmallVec<[Value; MAX_TERMS]>;

struct Shaper<'a> {
    b: Builder<'a>,
    cx: &'a Context<'a>,
    known_zero: OnceCell<Vec<u64>>,
    /// The nodes that were made in this block.
    made: FxHashMap<(Opcode, Value, Value), Value>,
    /// What stands for each base plus a constant in this block.
    bases: FxHashMap<(Value, i64), Value>,
}

pub fn run(body: &mut Body, cx: &Context, modes: &[&Mode]) -> Result<()> {
    let modes: SmallVec<[&Mode; 4]> = modes.iter().copied().filter(|mode| cx.target.has(mode.predicates)).collect();
    let (known_zero, made, bases) = Default::default();
    let mut shaper = Shaper { b: Builder::new(body, Block::ENTRY), cx, known_zero, made, bases };
    let mut edits = Vec::new();
    for block in shaper.b.body.blocks.keys() {
        shaper.b.block = block;
        shaper.made.clear();
        shaper.bases.clear();
        let count = shaper.b.body.blocks[block].insts.len();
        for position in 0..count {
            let inst = shaper.b.body.blocks[block].insts[position];
            let node = &shaper.b.body[inst];
            if node.flags.contains(Flags::PER_LANE)
                && cx.target.properties(node.opcode).contains(Properties::HAS_ACCESS)
                && !matches!(node.opcode, op::FENCE | op::LOAD_APART | op::STORE_APART)
                && let Some(mode) = modes.iter().find(|mode| mode.spaces.contains(&node.access().space()))
            {
                shaper.access(inst, mode);
                edits.resize(shaper.b.body.blocks[block].insts.len() - count, position);
            }
        }
        // The new nodes are at the end, and `edits` has the place of each.
        let insts = &mut shaper.b.body.blocks[block].insts;
        if !edits.is_empty() {
            let mut new = edits.drain(..).zip(&insts[count..]).peekable();
            let mut placed = Vec::with_capacity(insts.len());
            for (position, &inst) in insts[..count].iter().enumerate() {
                placed.extend(std::iter::from_fn(|| new.next_if(|entry| entry.0 == position)).map(|entry| *entry.1));
                placed.push(inst);
            }
            drop(new);
            *insts = placed;
        }
    }
    Ok(())
}

impl Shaper<'_> {
    fn access(&mut self, inst: Value, mode: &Mode) {
        let body = &*self.b.body;
        let address = body.operand(inst, 0);
        let (base, offset) = match *body.operands(address) {
            [base, offset] if body[address].opcode == op::ADD => {
                body.as_signed(offset).map_or((address, 0), |offset| (base, offset))
            }
            _ => (address, 0),
        };
        let rest = offset.wrapping_sub(mode.least) & -1 << mode.width;
        let may_regroup = mode.has_index && body[base].opcode == op::ADD && body.is_per_lane(base);
        if rest == 0 && !may_regroup {
            return;
        }
        self.b.origin = body[inst].origin;
        let shaped = self.bases.get(&(base, rest)).copied().unwrap_or_else(|| {
            let indexed = if may_regroup { self.indexed(base, rest) } else { None };
            let shaped = indexed.unwrap_or_else(|| self.plus(base, rest));
            self.bases.insert((base, rest), shaped);
            shaped
        });
        if shaped != base {
            self.b.body.operands_mut(inst)[0] = self.plus(shaped, offset.wrapping_sub(rest));
        }
    }

    /// `base + constant` as a uniform value plus an index, if it can be had in that form.
    fn indexed(&mut self, base: Value, constant: i64) -> Option<Value> {
        let body = &*self.b.body;
        let (mut pending, mut uniform, mut indices) = (Terms::from_slice(&[base]), Terms::new(), Terms::new());
        while let Some(term) = pending.pop() {
            match (body[term].opcode, body.operands(term)) {
                _ if !body.is_per_lane(term) => uniform.push(term),
                (op::ZEXT, &[index]) if body.ty(index) == ty::I32 => indices.push(index),
                (op::ADD, &[a, b]) if pending.len() + uniform.len() + indices.len() + 2 <= MAX_TERMS => {
                    pending.extend([b, a])
                }
                _ => return None,
            }
        }
        if (uniform.len(), indices.len(), constant) == (1, 1, 0) {
            return Some(base);
        }
        let known_zero = self.known_zero.get_or_init(|| known_bits::compute(body, self.cx));
        let largest: u64 = indices.iter().map(|&index| known_bits::possible_ones(body, known_zero, index)).sum();
        let room = u64::from(u32::MAX).checked_sub(largest)?;
        let (&first_uniform, &first_index) = uniform.first().zip(indices.first())?;
        let mut index = indices[1..].iter().fold(first_index, |sum, &term| self.make(op::ADD, sum, term));
        let mut scalar = uniform[1..].iter().fold(first_uniform, |sum, &term| self.make(op::ADD, sum, term));
        if constant as u64 <= room {
            index = self.plus(index, constant);
        } else {
            scalar = self.plus(scalar, constant);
        }
        let wide = self.make(op::ZEXT, index, index);
        Some(self.make(op::ADD, scalar, wide))
    }

    fn plus(&mut self, a: Value, constant: i64) -> Value {
        let b = self.b.body.int(self.b.body.ty(a), constant);
        if constant == 0 { a } else { self.make(op::ADD, a, b) }
    }

    /// A sum, or the extension of `a`.
    fn make(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        *self.made.entry((opcode, a, b)).or_insert_with(|| {
            let (ty, operands) =
                if opcode == op::ZEXT { (ty::I64, &[a][..]) } else { (self.b.body.ty(a), &[a, b][..]) };
            let mut node = Node::new(opcode, ty, self.b.origin);
            node.flags.set(Flags::PER_LANE, self.b.body.is_per_lane(a) || self.b.body.is_per_lane(b));
            self.b.node(node, operands)
        })
    }
}
