//! Counts of what a description holds, and of how much of it can be reasoned about.

use super::description::Description;
use super::errors::Errors;
use super::model::Property;
use super::rules::{Origin, RuleSets};
use super::{Result, instructions};

/// What a description holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// All instructions.
    pub instructions: usize,
    /// Instructions that neither load nor store.
    pub computing_instructions: usize,
    /// Those of them that have no meaning, or an opaque node in it.
    pub opaque_instructions: usize,
    /// Selection rules, expansions and combines.
    pub rules: usize,
    /// Those that follow from the meaning of an instruction or a node.
    pub derived_rules: usize,
    /// Those that use a `RustExpression`.
    pub rules_with_rust: usize,
}

impl Summary {
    pub(super) fn new(description: &Description) -> Result<Summary> {
        let mut errors = Errors::default();
        let sets = RuleSets::new(description, &mut errors);
        errors.finish()?;
        let rules = sets.selections.iter().chain(&sets.expansions).chain(&sets.combines);
        let computing = description.model.instructions.iter().filter(|instruction| {
            let properties = instructions::properties(description, instruction);
            instruction.meaning.is_empty()
                || !properties.iter().any(|p| matches!(p, Property::MayLoad | Property::MayStore))
        });
        Ok(Summary {
            instructions: description.model.instructions.len(),
            computing_instructions: computing.clone().count(),
            opaque_instructions: computing
                .filter(|instruction| instructions::is_opaque(description, instruction))
                .count(),
            rules: rules.clone().count(),
            derived_rules: rules.clone().filter(|rule| rule.origin != Origin::Written).count(),
            rules_with_rust: rules.filter(|rule| rule.uses_rust).count(),
        })
    }
}
