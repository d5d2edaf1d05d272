//! The run-time half of rules. A generated decision tree asks a [`Matcher`] about nodes and leaves the winning rule in
//! it; [`Fired::build`] then makes the rule's result from its [`Recipe`].

mod builtins;
mod matcher;
mod outline;
mod recipe;

pub use matcher::{Facts, Matcher};
pub use outline::nearest;
pub use recipe::{Emit, Fired, Recipe, Stage, Step, TypeRef, Values, float_bits};
