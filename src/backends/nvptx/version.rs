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

/// The highest version that is on.
fn current(features: &Features) -> (u32, &'static str) {
    versions().rev().find(|version| features.is_on(version.1)).unwrap_or_default()
}

/// Fixes the version if the request names one, and else leaves it to [`lowest`]. One that a function names is only a
/// lower bound.
pub fn settle(features: &mut Features, request: &Request) -> Result<()> {
    let is_named = |name| request.features.iter().any(|text| text.trim_start_matches('+') == name);
    let (processor, named) = (features.processor(), versions().rev().find(|version| is_named(version.1)));
    match named.map(|named| versions().find(|version| version.0 > named.0)) {
        None => features.set(OPEN, true)?,
        Some(Some((_, next))) => features.set(next, false)?,
        Some(None) => {}
    }
    if features.is_on(processor) {
        return Ok(());
    }
    let (_, first) = current(&Features::new(&TARGET, processor)?);
    Err(Diagnostic::new(format!("{processor} needs {first} or later, and the features of every earlier processor")))
}

/// The lowest version that the features allow and under which each predicate marked in `required` holds.
pub fn lowest(features: &Features, required: &[bool; 256]) -> u32 {
    let required: Vec<u8> = (0..=u8::MAX).filter(|&id| required[usize::from(id)]).collect();
    let (floor, _) = current(features);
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
