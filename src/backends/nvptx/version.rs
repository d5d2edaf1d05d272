//! The PTX version that a module declares.

use tdforge_codegen_core::backend::Request;
use tdforge_codegen_core::target::{Features, Predicate, PredicateId, PredicateKind};
use tdforge_codegen_core::{Diagnostic, Result};
use tdforge_generated::nvptx::TARGET;

/// The feature that lets any instruction of the processor be selected, whichever version it came with.
const OPEN: &str = "any-ptx";

#[derive(Clone, Copy, Default)]
struct Version {
    /// Ten times the version.
    number: u32,
    feature: &'static str,
    id: PredicateId,
}

/// From the lowest up.
fn versions() -> impl DoubleEndedIterator<Item = Version> {
    let features =
        TARGET.predicates.iter().enumerate().filter(|entry| matches!(entry.1.kind, PredicateKind::Feature { .. }));
    features.filter_map(|(id, feature)| {
        let number = feature.text.strip_prefix("ptx")?.parse().ok()?;
        Some(Version { number, feature: feature.text, id: id as PredicateId })
    })
}

/// The highest version that is on.
fn current(features: &Features) -> Version {
    versions().rfind(|version| features.has(&[version.id])).unwrap_or_default()
}

/// Fixes the version if the request names one, and else leaves it to [`lowest`]. One that a function names is only a
/// lower bound.
pub fn settle(features: &mut Features, request: &Request) -> Result<()> {
    let is_named = |name| request.features.iter().any(|text| text.trim_start_matches('+') == name);
    let (processor, named) = (features.processor(), versions().rfind(|version| is_named(version.feature)));
    match named.map(|named| versions().find(|version| version.number > named.number)) {
        None => features.set(OPEN, true)?,
        Some(Some(next)) => features.set(next.feature, false)?,
        Some(None) => {}
    }
    if features.is_on(processor) {
        return Ok(());
    }
    let first = current(&Features::new(&TARGET, processor)?).feature;
    Err(Diagnostic::new(format!("{processor} needs {first} or later, and the features of every earlier processor")))
}

/// The lowest version that the features allow and under which each predicate marked in `required` holds.
pub fn lowest(features: &Features, required: &[bool; 256]) -> u32 {
    let floor = current(features).number;
    if !features.is_on(OPEN) {
        return floor;
    }
    let required: Vec<u8> = (0..=u8::MAX).filter(|&id| required[usize::from(id)]).collect();
    let mut features = features.clone();
    let mut serves = |name| features.set(OPEN, false).and(features.set(name, true)).is_ok() && features.has(&required);
    versions().find(|version| version.number >= floor && serves(version.feature)).map_or(floor, |found| found.number)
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
