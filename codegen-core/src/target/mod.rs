//! A back end as the engine sees it: the tables that the generator makes from a description.

mod encodings;
mod instructions;
mod nodes;
mod subtarget;

pub use encodings::{Accepts, Case, Coding, Field, Form, Number, RegisterName, Shape, Token};
pub use instructions::{Execution, InstructionInfo, OperandKind, Piece, RegisterClass, Traits};
pub use nodes::{Intrinsic, NodeInfo, Properties, TypeSpec};
pub use subtarget::{Features, Subtarget};

use crate::ir::{Convention, Opcode, Ordering, Type, Value};
use crate::machine::{Bank, Fixup, Register, RegisterSet};
use crate::rules::{Matcher, Recipe};

/// An index into [`Target::predicates`].
pub type PredicateId = u8;

/// Tries one kind of rules on a node. If it returns true, the matcher holds the rule that won.
pub type DecisionTree = fn(&mut Matcher<'_>, Value) -> bool;

/// The fields follow the classes of `core/`, whose comments describe them.
pub struct Target {
    pub name: &'static str,
    pub architectures: &'static [&'static str],
    pub data_layout: &'static str,
    pub default_processor: &'static str,
    pub predicates: &'static [Predicate],
    pub processors: &'static [Processor],

    pub classes: &'static [RegisterClass],
    /// Empty for a target that leaves its registers virtual.
    pub banks: &'static [&'static Bank],
    pub fixups: &'static [&'static Fixup],
    pub register_names: &'static [&'static RegisterName],
    pub refusals: &'static [&'static Refusal],
    pub legal_types: &'static [LegalType],
    pub asm_constraints: &'static [(&'static str, Type)],

    pub spaces: &'static [AddressSpace],
    pub generic_space: u16,
    pub global_space: u16,
    pub stack_space: u16,
    pub parameter_space: u16,
    pub scopes: &'static [Scope],
    pub vector_accesses: &'static [VectorAccess],
    /// An atomic access with one of these orderings gets a fence of that ordering before it.
    pub fenced_orderings: &'static [Ordering],

    /// The target's own nodes, whose opcodes count up from the generic ones.
    pub nodes: &'static [NodeInfo],
    /// The generic ones and the target's, sorted by name.
    pub intrinsics: &'static [Intrinsic],
    /// Their opcodes count up from the nodes.
    pub instructions: &'static [InstructionInfo],
    pub jump: Opcode,
    pub conventions: &'static [ConventionInfo],

    /// The first row that applies is taken.
    pub actions: fn(Opcode) -> &'static [ActionRow],
    pub recipes: &'static [Recipe],
    /// The recipe of each leaf of the trees.
    pub leaves: &'static [u16],
    pub combine: DecisionTree,
    pub expand: DecisionTree,
    pub select: DecisionTree,
}

impl Target {
    /// The intrinsic that a function's name stands for. The name may have type suffixes, such as `.v2f16.p3`.
    pub fn intrinsic(&self, mut name: &[u8]) -> Option<&'static Intrinsic> {
        loop {
            if let Ok(index) = self.intrinsics.binary_search_by(|intrinsic| intrinsic.name.as_bytes().cmp(name)) {
                return Some(&self.intrinsics[index]);
            }
            let dot = memchr::memrchr(b'.', name)?;
            let letters: Vec<u8> = name[dot + 1..].iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
            let is_type = matches!(letters.strip_prefix(b"v").unwrap_or(&letters), b"i" | b"f" | b"bf" | b"p");
            name = (is_type && name.last()?.is_ascii_digit()).then_some(&name[..dot])?;
        }
    }

    pub fn convention(&self, id: Convention) -> Option<&'static ConventionInfo> {
        self.conventions.iter().find(|convention| convention.id == id)
    }
}

pub struct Predicate {
    /// A feature's name, or what a condition needs.
    pub text: &'static str,
    pub kind: PredicateKind,
}

pub enum PredicateKind {
    Feature {
        implies: &'static [PredicateId],
    },
    /// A test of earlier predicates.
    Condition(fn(&[bool; 256]) -> bool),
}

pub struct Processor {
    pub name: &'static str,
    pub features: &'static [PredicateId],
}

/// Why there is no code for `nodes` on one of `types`, or on any type if that list is empty.
pub struct Refusal {
    pub nodes: &'static [Opcode],
    pub types: &'static [Type],
    pub predicates: &'static [PredicateId],
    pub reason: &'static str,
}

pub struct Scope {
    pub name: &'static str,
    pub requires: &'static [PredicateId],
}

/// The rules for one calling convention. Each returns `None` for a value that it cannot pass.
pub struct ConventionInfo {
    pub id: Convention,
    pub is_kernel: bool,
    pub arguments: fn(&mut Passed) -> Option<Placement>,
    pub results: fn(&mut Passed) -> Option<Placement>,
    /// The first register and the count of each range.
    pub preserved: &'static [(u16, u16)],
    pub has_hidden_inputs: bool,
    pub allows_tail_calls: bool,
}

impl ConventionInfo {
    /// The registers that a callee must leave as it found them.
    pub fn preserved(&self) -> RegisterSet {
        self.preserved.iter().flat_map(|&(first, count)| first..first + count).map(Register).collect()
    }
}

/// An argument or result on its way through a convention, which may widen its type.
#[derive(Default)]
pub struct Passed {
    pub ty: Type,
    pub by_value: bool,
    pub in_register: bool,
    /// The registers that the values before it have got, or that no value may get.
    pub taken: RegisterSet,
}

impl Passed {
    /// Takes the first free register of a range.
    pub fn take(&mut self, first: u16, count: u16) -> Option<Register> {
        let free = (first..first + count).map(Register).find(|&register| !self.taken.contains(register))?;
        self.taken.insert(free);
        Some(free)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    ScalarSlot,
    ByteSlot { align_limit: u64 },
    Register(Register),
    Stack { granule: u64 },
}

pub struct LegalType {
    pub ty: Type,
    /// An index into the target's register classes.
    pub class: u8,
    pub requires: &'static [PredicateId],
}

/// What the legalizer does with a node whose types are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Legal,
    /// Values of the type `from` among its results and operands are computed as `to`.
    Promote {
        from: Type,
        to: Type,
    },
    /// By a rule or the node's meaning; failing that, a vector is scalarized and a scalar is left to selection.
    Expand,
}

pub struct ActionRow {
    pub key: ActionKey,
    pub requires: &'static [PredicateId],
    pub action: Action,
}

/// A test of a node's key types: those that its profile leaves open, results first, padded with `void`.
pub enum ActionKey {
    Both([Type; 2]),
    Either(Type),
}

pub struct AddressSpace {
    pub number: u16,
    pub pointer_bits: &'static [u32],
    pub read_only: bool,
    /// Only one thread sees it.
    pub private: bool,
    /// If not 0, a wider atomic update does not work there.
    pub atomic_bits: u32,
    pub overlaps: &'static [u16],
    pub null_address: i64,
    pub requires: &'static [PredicateId],
}

pub struct VectorAccess {
    pub counts: &'static [u32],
    pub element_bits: &'static [u32],
    /// Empty for all.
    pub spaces: &'static [u16],
    /// In bytes. 0 is its whole size.
    pub align: u32,
    pub plain_only: bool,
    pub requires: &'static [PredicateId],
}
