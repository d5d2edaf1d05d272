//! The forms of instructions, as `core/encodings.td` describes them, with every name resolved.
//!
//! An operand goes by its position among the instruction's results and operands together.

use super::PredicateId;

/// One way to encode an instruction.
pub struct Form {
    pub mnemonic: &'static str,
    /// The opcode and the other constant bits.
    pub bits: u128,
    pub shape: &'static Shape,
}

/// What the forms of many instructions have in common.
pub struct Shape {
    pub requires: &'static [PredicateId],
    /// In bytes, without a literal.
    pub size: u8,
    pub fields: &'static [Field],
    /// Pairs of operands that must be the same register.
    pub same: &'static [(u8, u8)],
    /// The operands that must be the constant 0.
    pub zeros: &'static [u8],
    /// The most literals and registers that are not per-lane that the operands may read.
    pub limit: u8,
    pub syntax: &'static [Token],
}

pub struct Field {
    /// Or [`Field::LABEL`].
    pub operand: u8,
    pub number: Number,
    pub coding: &'static Coding,
    /// The position and the width of each piece of the code, low bits first.
    pub pieces: &'static [(u8, u8)],
}

impl Field {
    /// Stands for the distance to a branch's target.
    pub const LABEL: u8 = u8::MAX;
    /// The position of a piece that is not encoded.
    pub const SKIPPED: u8 = u8::MAX;
}

/// How an operand reads a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    /// As 0 or 1.
    Bit,
    Half,
    Word,
    /// 64 bits or more.
    Long,
    Double,
    Mask,
}

/// The cases of a `Coding` that apply to one type.
pub struct Coding {
    pub registers: &'static [Case],
    pub constants: &'static [Case],
}

pub struct Case {
    pub requires: &'static [PredicateId],
    pub accepts: Accepts,
    pub code: u32,
    pub text: &'static [Token],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    /// The units or the constants from the first to the last, in the order of their codes.
    Range(i64, i64),
    Signed,
    Unsigned,
    Literal,
}

/// A piece of assembly text.
pub enum Token {
    Text(&'static str),
    Operand(u8),
    /// Of a constant operand: a number made of bits from a position on, and how many.
    Bits(u8, u8, u8),
    /// The opposite of one bit.
    Inverse(u8, u8),
    /// The bits of a mask, joined into a number. For the group it is as 0 if they are all ones.
    Limit(u8, i64),
    /// No text, but whether the operand has one of these bits counts for the group.
    Test(u8, i64),
    /// They enclose text that is left out unless it takes something other than 0 from an operand.
    Open,
    Close,
}

/// As the class of that name in `core/encodings.td`.
pub struct RegisterName {
    pub text: &'static str,
    pub first: u16,
    pub count: u8,
}
