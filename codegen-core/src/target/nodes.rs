//! What a description says about each node.

use bitflags::bitflags;

use crate::ir::{Opcode, Type};

bitflags! {
    /// The `SDNodeProperty` records of `core/node-classes.td`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Properties: u16 {
        const COMMUTATIVE = 1 << 0;
        const LANEWISE = 1 << 1;
        const VARIADIC = 1 << 2;
        const LEAF = 1 << 3;
        const TERMINATOR = 1 << 4;
        const MAY_TRAP = 1 << 5;
        const MAY_LOAD = 1 << 6;
        const MAY_STORE = 1 << 7;
        const HAS_ACCESS = 1 << 8;
        const SIDE_EFFECTS = 1 << 9;
        const CONVERGENT = 1 << 10;
        const DIVERGENT = 1 << 11;
        const UNIFORM = 1 << 12;
        const WRITES_NOTHING = 1 << 13;
        const IN_WORDS = 1 << 14;
        const WORDWISE = 1 << 15;

        /// Without any of these, an instruction's results depend on its operands alone.
        const IMPURE = Self::MAY_LOAD.bits() | Self::MAY_STORE.bits() | Self::SIDE_EFFECTS.bits()
            | Self::CONVERGENT.bits() | Self::TERMINATOR.bits();
    }
}

pub struct NodeInfo {
    pub name: &'static str,
    pub properties: Properties,
    pub results: &'static [TypeSpec],
    pub operands: &'static [TypeSpec],
    /// Where its key types are, counting results and then operands.
    pub key: &'static [u8],
    /// If not 0, the result has at most this many significant bits.
    pub result_bits: u8,
    /// The positions of the operands that must be equal in all lanes.
    pub uniform_operands: &'static [u8],
}

/// The types that a result or operand may have.
pub enum TypeSpec {
    /// One of these, by [`Type::described`].
    OneOf(&'static [Type]),
    /// That of an earlier position, counting results and then operands.
    SameAs(u8),
}

pub struct Intrinsic {
    pub name: &'static str,
    pub opcode: Opcode,
    /// The number of last arguments that the node does without.
    pub dropped: u8,
    /// Enum members that follow the arguments.
    pub extra: &'static [u8],
}
