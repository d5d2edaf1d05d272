//! The run-time half of rules. A generated decision tree asks a [`Matcher`] about nodes and leaves the winning rule in
//! it; [`Fired::build`] then makes the rule's result from its [`Recipe`].

mod builtins;
mod matcher;
mod recipe;

pub use matcher::{Facts, Matcher};
pub use recipe::{Emit, Fired, Recipe, Step, TypeRef, Values, float_bits};
