//! What a description says about instructions, their operands and the register classes.

use super::{Form, PredicateId, Properties};
use crate::ir::{Opcode, Type, ty};
use crate::machine::{BankId, FixedRegister};

pub struct RegisterClass {
    pub name: &'static str,
    /// What the number of a virtual register follows.
    pub prefix: &'static str,
    /// How the assembly language names the class.
    pub text: &'static str,
    /// Numbers in the target's `Registers` enum. Empty for a class of virtual registers.
    pub members: &'static [u8],
}

pub struct InstructionInfo {
    pub name: &'static str,
    pub properties: Properties,
    pub requires: &'static [PredicateId],
    pub results: &'static [&'static OperandKind],
    /// An operand matcher stands here for its parts.
    pub operands: &'static [&'static OperandKind],
    pub syntax: &'static [Piece],
    /// For a target that we encode for, these take the place of `syntax`.
    pub forms: &'static [Form],
    /// The conditional branch that is taken when this one is not.
    pub opposite: Option<Opcode>,
    pub runs: Execution,
    pub traits: Traits,
    /// Fixed registers that it writes or reads beyond its results and operands.
    pub clobbers: &'static [&'static FixedRegister],
    pub reads: &'static [&'static FixedRegister],
    pub latency: u16,
}

/// As the class of that name in `core/banks.td`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    Anywhere,
    OncePerWave,
    InEachLane,
}

/// A set of the description's `Trait` records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits(pub u128);

impl Traits {
    #[inline]
    pub fn intersects(self, other: Traits) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn contains(self, other: Traits) -> bool {
        self.0 & other.0 == other.0
    }
}

pub enum Piece {
    Text(&'static str),
    /// The result at this position.
    Output(u8),
    /// The operand at this position.
    Input(u8),
    /// The block that a branch goes to.
    Label,
}

/// As the `Operand` class of `core/instructions.td`.
pub struct OperandKind {
    pub class: Option<u8>,
    pub accepts_constant: bool,
    pub accepts_symbol: bool,
    pub prefix: &'static str,
    pub hex_digits: u8,
    pub omit_zero: bool,
    /// For an enum, the text of each member.
    pub members: &'static [&'static str],
    pub types: &'static [Type],
    pub banks: &'static [BankId],
    pub fixed: Option<&'static FixedRegister>,
    pub tied: bool,
    pub early_clobber: bool,
}

impl OperandKind {
    /// The number of 32-bit units that it has as a register.
    #[inline]
    pub fn width(&self, mask_units: u8) -> u8 {
        self.types
            .first()
            .map_or(1, |&first| if first == ty::I1 { mask_units } else { first.bits().div_ceil(32) as u8 })
    }

    /// A constant that is printed in decimal, or as one of `members` if there are any.
    pub const fn member_of(members: &'static [&'static str]) -> OperandKind {
        OperandKind {
            class: None,
            accepts_constant: true,
            accepts_symbol: false,
            prefix: "",
            hex_digits: 0,
            omit_zero: false,
            members,
            types: &[],
            banks: &[],
            fixed: None,
            tied: false,
            early_clobber: false,
        }
    }
}
