//! One node, and what each opcode keeps beside its operands.
//!
//! | Opcode | Operands | `aux` |
//! | --- | --- | --- |
//! | `imm` | | the bits, zero-extended; lane 0 is lowest. A null pointer is 0 |
//! | `wide_constant` | the `i64` limbs of a scalar over 64 bits, lowest first | |
//! | `zero_constant` | | (all zeros, for a type that `imm` cannot hold) |
//! | `bytes_constant` | | index into [`Body::bytes`](super::Body::bytes) |
//! | `aggregate_constant` | members or lanes, all leaves | |
//! | `symbol`, `slot`, `argument` | | its index |
//! | `result` | | the distance back to its instruction |
//! | `phi` | a value for each entry of the block's `predecessors` | |
//! | `brcond` | the condition; the successors are the true and the false block | |
//! | `switch` | the value, then each case's constant; the successors are the default, then each case's | |
//! | `call` | the callee, then the arguments | index into [`Body::calls`](super::Body::calls) |
//! | `inline_asm` | the arguments | [`AsmRef`] |
//! | `entry`, `pinned`, and `ret` on a target with banks | the values that go into registers | index into [`Body::pins`](super::Body::pins) |
//! | `setcc` | two values and a `tag` constant with the [`CondCode`](super::CondCode) | |
//! | `shuffle` | two vectors, then an `i32` constant or `undef` for each lane | |
//! | `extract_value`, `insert_value` | the aggregate, the new member if any, then the `i32` indices | |
//! | `build_vector`, `build_aggregate` | the lanes or members | |
//! | `alloca` | the count | [`StackObject`] |
//! | `getelementptr` | the base, then the indices | the source element type |
//! | loads, stores, atomics, `fence` | the address first, also in a store | [`Access`] |
//! | `memcpy`, `memmove`, `memset` | destination, source or byte, length | [`Transfer`] |

use bitfield_struct::bitfield;
use bitflags::bitflags;
use cranelift_entity::entity_impl;

use super::{AccessNote, Ordering, Type, op};
use crate::target::Properties;

/// The index of the node that defines a value. An instruction goes by its first result, even if it has none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "%");

/// Generic nodes come first, then one target's nodes, then its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(pub u16);

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1 << 0;
        /// Also `nusw` on an address.
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NNAN = 1 << 7;
        const NINF = 1 << 8;
        const NSZ = 1 << 9;
        const ARCP = 1 << 10;
        const CONTRACT = 1 << 11;
        const AFN = 1 << 12;
        const REASSOC = 1 << 13;
        /// On a loop's back branch: the source forbids unrolling.
        const NO_UNROLL = 1 << 14;
        /// The value is computed in each lane, and not once for the wave. On a branch, or on a phi of lane masks: the
        /// lanes may go, or come, by different edges.
        const PER_LANE = 1 << 15;

        const FAST = 0x7f << 7;
    }
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The byte offset in the input.
    pub offset: u32,
    /// An index into [`Module::lines`](super::Module::lines). 0 is no line.
    pub line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The type of the first result.
    pub ty: Type,
    pub(super) first_operand: u32,
    pub(super) operand_count: u32,
    pub aux: u64,
    pub origin: Origin,
}

impl Node {
    /// A node that has yet to be added to a body.
    #[inline]
    pub fn new(opcode: Opcode, ty: Type, origin: Origin) -> Node {
        Node { opcode, flags: Flags::empty(), ty, first_operand: 0, operand_count: 0, aux: 0, origin }
    }

    #[inline]
    pub fn with_flags(self, flags: Flags) -> Node {
        Node { flags, ..self }
    }

    #[inline]
    pub fn with_aux(self, aux: impl Into<u64>) -> Node {
        Node { aux: aux.into(), ..self }
    }

    /// Whether this is a constant or a name, and so stands in no block. A further result of an instruction is not.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.opcode <= op::ARGUMENT
    }

    #[inline]
    pub fn access(&self) -> Access {
        Access::from_bits(self.aux)
    }

    pub fn transfer(&self) -> Transfer {
        Transfer::from_bits(self.aux)
    }

    pub fn stack_object(&self) -> StackObject {
        StackObject::from_bits(self.aux)
    }

    pub fn asm(&self) -> AsmRef {
        AsmRef::from_bits(self.aux)
    }

    /// The type that a `getelementptr` indexes into.
    pub fn source_type(&self) -> Type {
        Type::from_bits(self.aux as u32)
    }
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const ONE: Align = Align(0);

    /// The greatest alignment that `bytes` is a multiple of, and at most 2^32.
    pub const fn of(bytes: u64) -> Align {
        Align((bytes | 1 << 32).trailing_zeros() as u8)
    }

    pub const fn bytes(self) -> u64 {
        1 << self.0
    }

    /// The alignment of the address `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Align {
        self.min(Align::of(offset))
    }

    /// From its logarithm.
    pub const fn from_bits(log2: u8) -> Align {
        Align(log2)
    }

    /// Its logarithm.
    pub const fn into_bits(self) -> u8 {
        self.0
    }
}

/// The numbers of elements that an access can have, with the load and the store, the most first.
pub const ACCESSES: [(u32, Opcode, Opcode); 5] = [
    (8, op::LOAD8, op::STORE8),
    (4, op::LOAD4, op::STORE4),
    (3, op::LOAD3, op::STORE3),
    (2, op::LOAD2, op::STORE2),
    (1, op::LOAD, op::STORE),
];

/// The facts of one memory access.
#[bitfield(u64)]
#[derive(PartialEq, Eq)]
pub struct Access {
    pub space: u16,
    #[bits(6)]
    pub align: Align,
    #[bits(3)]
    pub ordering: Ordering,
    /// The ordering of a `cmpxchg` that fails. Resolution merges it into `ordering`.
    #[bits(3)]
    pub failure_ordering: Ordering,
    /// As read, an index into [`Module::scopes`](super::Module::scopes); once resolved, one into the target's.
    #[bits(6)]
    pub scope: u8,
    pub volatile: bool,
    /// Nothing writes the location while the kernel runs.
    pub invariant: bool,
    /// All threads of a wave use the same address.
    pub uniform: bool,
    pub nontemporal: bool,
    /// After legalization, the bytes that each element takes in memory.
    pub element_bytes: u8,
    /// If not 0, names the object that is accessed. Accesses to different objects never overlap.
    #[bits(12)]
    pub object: u16,
    /// A bit for each [`AccessNote`].
    #[bits(4)]
    pub notes: u8,
    /// The source states no alignment, so it is that of the type. Resolution fills it in.
    pub natural_align: bool,
    /// Nothing has written the location since the kernel began.
    pub unclobbered: bool,
}

impl Access {
    pub const MAX_OBJECT: u16 = (1 << Self::OBJECT_BITS) - 1;

    pub fn has_note(self, note: AccessNote) -> bool {
        self.notes() >> note.into_bits() & 1 != 0
    }

    /// Whether the access is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(self) -> bool {
        !self.volatile() && self.ordering() == Ordering::NotAtomic
    }
}

/// The facts of a `memcpy`, `memmove` or `memset`.
#[bitfield(u64)]
pub struct Transfer {
    #[bits(8)]
    pub destination_align: Align,
    #[bits(8)]
    pub source_align: Align,
    pub volatile: bool,
    /// As [`Access::invariant`], for the source.
    pub invariant_source: bool,
    #[bits(46)]
    __: u64,
}

impl Transfer {
    /// The facts of the stores and of the loads that do its work, less their spaces.
    pub fn accesses(self) -> (Access, Access) {
        let access = Access::new().with_volatile(self.volatile());
        let loads = access.with_align(self.source_align()).with_invariant(self.invariant_source());
        (access.with_align(self.destination_align()), loads)
    }
}

/// What an `alloca` makes room for.
#[bitfield(u64)]
pub struct StackObject {
    #[bits(32)]
    pub ty: Type,
    #[bits(8)]
    pub align: Align,
    /// As in [`Access::natural_align`].
    pub natural_align: bool,
    #[bits(23)]
    __: u32,
}

/// One use of inline assembly.
#[bitfield(u64)]
pub struct AsmRef {
    /// An index into [`Body::asms`](super::Body::asms).
    pub index: u32,
    pub side_effects: bool,
    /// Unset if it is known to touch no memory.
    pub touches_memory: bool,
    pub convergent: bool,
    #[bits(29)]
    __: u32,
}

impl AsmRef {
    pub fn properties(self) -> Properties {
        // The text is unknown, so even the purest one stays where the source runs it.
        let mut properties = Properties::MAY_TRAP;
        properties.set(Properties::SIDE_EFFECTS, self.side_effects());
        properties.set(Properties::MAY_LOAD | Properties::MAY_STORE, self.touches_memory());
        properties.set(Properties::CONVERGENT, self.convergent());
        properties
    }
}
