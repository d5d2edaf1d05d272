//! A back end as the engine sees it: the tables that the generator makes from a description.

mod nodes;
mod subtarget;

pub use nodes::{Intrinsic, NodeInfo, Properties, TypeSpec};
pub use subtarget::Subtarget;

use crate::ir::{Ordering, Type, Value};
use crate::rules::{Matcher, Recipe};

/// An index into [`Target::predicates`].
pub type PredicateId = u8;

/// Tries one kind of rules on a node. If it returns true, the matcher holds the rule that won.
pub type DecisionTree = fn(&mut Matcher<'_>, Value) -> bool;

pub struct Target {
    pub name: &'static str,
    /// The target's own nodes, which count up from the generic ones.
    pub nodes: &'static [NodeInfo],
    pub legal_types: &'static [LegalType],
    /// By opcode. The first row that applies is taken.
    pub actions: &'static [&'static [ActionRow]],
    pub spaces: &'static [AddressSpace],
    pub generic_space: u16,
    pub global_space: u16,
    pub stack_space: u16,
    pub parameter_space: u16,
    pub vector_accesses: &'static [VectorAccess],
    /// An atomic access with one of these orderings gets a fence of that ordering before it.
    pub fenced_orderings: &'static [Ordering],
    pub recipes: &'static [Recipe],
    pub combine: DecisionTree,
    pub expand: DecisionTree,
    pub select: DecisionTree,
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
    pub read_only: bool,
    /// Only one thread sees it.
    pub private: bool,
    pub overlaps: &'static [u16],
}

pub struct VectorAccess {
    pub counts: &'static [u32],
    pub element_bits: &'static [u32],
    /// Empty for all.
    pub spaces: &'static [u16],
    pub plain_only: bool,
    pub requires: &'static [PredicateId],
}
