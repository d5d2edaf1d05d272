//! One plain load or store, as a range of bytes from a base.

use crate::Context;
use crate::ir::{Access, Body, Type, Value, op};

/// Accesses can merge only if this is the same for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    pub base: Value,
    pub is_store: bool,
    /// The access, less its alignment.
    facts: u64,
    register_bits: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Open,
    /// It stays as it is, or is the result of a merge.
    Closed,
    /// It is merged with one that is not adjacent. Both lie between these offsets.
    Apart(i64, i64),
    /// It has moved to another place.
    Gone,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub inst: Value,
    /// Where it is in its block.
    pub position: usize,
    pub family: Family,
    pub access: Access,
    pub offset: i64,
    pub count: u32,
    /// The type of its elements.
    pub ty: Type,
    pub state: State,
}

impl Entry {
    #[inline]
    pub fn new(body: &mut Body, inst: Value, position: usize) -> Option<Entry> {
        let node = body[inst];
        let (count, is_store) = match node.opcode {
            op::LOAD | op::SEXTLOAD => (1, false),
            op::LOAD2 => (2, false),
            op::LOAD3 => (3, false),
            op::LOAD4 => (4, false),
            op::LOAD8 => (8, false),
            op::STORE | op::STORE2 | op::STORE3 | op::STORE4 | op::STORE8 => {
                (body.operands(inst).len() as u32 - 1, true)
            }
            _ => return None,
        };
        let access = Some(node.access()).filter(|access| access.is_plain())?;
        let address = body.operand(inst, 0);
        // Offsets that are this small neither overflow nor wrap around an address space onto each other.
        let small = |value| body.as_signed(value).filter(|offset| offset.unsigned_abs() < 1 << 30);
        let (base, offset) = match (body[address].opcode, body.operands(address)) {
            (op::ADD, &[base, offset]) => small(offset).map_or((address, 0), |offset| (base, offset)),
            (op::IMM, _) => small(address).map_or((address, 0), |offset| (body.imm(body.ty(address), 0), offset)),
            _ => (address, 0),
        };
        let ty = if is_store { body.ty(body.operand(inst, 1)) } else { node.ty };
        let facts = access.with_align(Default::default()).into();
        let family = Family { base, is_store, facts, register_bits: ty.bits() };
        let state = if node.opcode == op::SEXTLOAD { State::Closed } else { State::Open };
        Some(Entry { inst, position, family, access, offset, count, ty, state })
    }

    pub fn end(&self) -> i64 {
        self.offset + i64::from(self.count) * i64::from(self.access.element_bytes())
    }

    /// Whether the order of the two matters.
    #[inline]
    pub fn conflicts_with(&self, other: &Entry, cx: &Context) -> bool {
        let (a, b) = (self.access, other.access);
        if other.state == State::Gone || !(self.family.is_store || other.family.is_store) {
            false
        } else if self.family.base == other.family.base && a.space() == b.space() {
            let (start, end) =
                if let State::Apart(start, end) = other.state { (start, end) } else { (other.offset, other.end()) };
            self.offset < end && start < self.end()
        } else {
            let may_be_one_object = a.object() == b.object() || a.object() == 0 || b.object() == 0;
            may_be_one_object && !a.invariant() && !b.invariant() && cx.target.spaces_overlap(a.space(), b.space())
        }
    }
}
