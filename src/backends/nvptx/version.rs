//! The PTX version that a module declares.

use tdforge_codegen_core::backend::Request;
use tdforge_codegen_core::target::{Features, Predicate, PredicateKind};
use tdforge_codegen_core::{Diagnostic, Result};
use tdforge_generated::nvptx::TARGET;

/// The feature that lets any instruction of the processor be selected, whichever version it came with.
const OPEN: &str = "any-ptx";

/// Each version as ten times its number, with its feature, from the lowest up.
fn versions() -> impl DoubleEndedIterator<Item = (u32, &'static str)> {
    let features = TARGET.predicates.iter().filter(|entry| matches!(entry.kind, PredicateKind::Feature { .. }));
    features.filter_map(|feature| Some((feature.text.strip_prefix("ptx")?.parse().ok()?, feature.text)))
}

/// Leaves the version to [`lowest`], unless the request names one. One that a function names is only a lower bound.
pub fn leave_open(features: &mut Features, request: &Request) -> Result<()> {
    let is_named = request.features.iter().any(|text| text.trim_start_matches('+').starts_with("ptx"));
    if is_named { Ok(()) } else { features.set(OPEN, true) }
}

/// The lowest version that the features allow and under which each predicate marked in `required` holds.
pub fn lowest(features: &Features, required: &[bool; 256]) -> u32 {
    let required: Vec<u8> = (0..=u8::MAX).filter(|&id| required[usize::from(id)]).collect();
    let floor = versions().rev().find(|version| features.is_on(version.1)).map_or(0, |version| version.0);
    let mut features = features.clone();
    let mut serves = |name| features.set(OPEN, false).and(features.set(name, true)).is_ok() && features.has(&required);
    versions().find(|&(number, name)| number >= floor && serves(name)).map_or(floor, |version| version.0)
}

/// Marks the version `name` as required, or says why `what` cannot be written.
pub fn require(features: &Features, required: &mut [bool; 256], name: &str, what: &str) -> Result<()> {
    let is_condition = |entry: &Predicate| matches!(entry.kind, PredicateKind::Condition(_));
    match TARGET.predicates.iter().position(|entry| entry.text == name && is_condition(entry)) {
        Some(id) if features.has(&[id as u8]) => {
            required[id] = true;
            Ok(())
        }
        _ => Err(Diagnostic::new(format!("{what} needs {name}"))),
    }
}
