//! Finds all that is wrong or missing in a description.
//!
//! The errors are those that generating the code runs into. The warnings need a description without errors: they are
//! what would generate well, and then fail or go wrong when a program is compiled.

mod arrivals;
mod case;
mod coverage;
mod encodings;
mod gaps;
mod machine;
mod matching;
mod registers;
mod results;

use std::fmt;

use proc_macro2::TokenStream;
use serde::Serialize;

use super::description::Description;
use super::{Model, Result, emit, errors};
use crate::error::Report;
use crate::{Error, Location, Warning};

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// No code can be generated.
    Error,
    /// Code can be generated, but the back end would fail or go wrong on some program.
    Warning,
}

/// One thing that is wrong or missing in a description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// Whether it stops the generator.
    pub severity: Severity,
    /// The text alone.
    pub message: String,
    /// The line to change. A file that cannot be read has none.
    pub location: Option<Location>,
    /// Other lines that have a part in it.
    pub notes: Vec<Note>,
    /// All of it with the source lines, which is also how it displays.
    pub rendered: String,
}

/// A further place that a [`Finding`] points to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// What the place has to do with the finding.
    pub message: String,
    /// The place.
    pub location: Option<Location>,
}

impl Finding {
    /// One for each message in `error`.
    pub fn all_of(error: &Error) -> Vec<Finding> {
        errors::split(error).iter().map(|error| Finding::new(Severity::Error, &error.0)).collect()
    }

    fn new(severity: Severity, report: &Report) -> Finding {
        let notes = report.notes.iter().map(|n| Note { message: n.message.clone(), location: n.location().cloned() });
        let (message, location) = (report.head.message.clone(), report.head.location().cloned());
        Finding { severity, message, location, notes: notes.collect(), rendered: report.to_string() }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

/// The code for a model, and its warnings.
pub fn run(model: &Model) -> Result<(TokenStream, Vec<Finding>)> {
    let description = Description::new(model)?;
    let (tokens, sets) = emit::tokens(&description)?;
    let mut warnings: Vec<Warning> = Vec::new();
    if let [target] = &model.targets[..] {
        let forms = encodings::resolve(&description)?;
        for configurations in machine::configurations(&description)?.chunks(machine::MOST_CONFIGURATIONS) {
            let machine = machine::Machine::new(&description, target, &sets, configurations)?;
            warnings.extend(gaps::report(&machine, coverage::find_gaps(&machine)));
            encodings::check_overlaps(&machine, &forms, &mut warnings);
        }
        if !target.unset_bits_are_zero {
            encodings::check_unset_bits(&description, &mut warnings);
        }
        encodings::check_operands(&description, &forms, &mut warnings);
        registers::check(&description, &mut warnings);
    }
    let mut findings: Vec<_> = warnings.iter().map(|warning| Finding::new(Severity::Warning, &warning.0)).collect();
    findings.sort_by(|a, b| (&a.location, &a.message).cmp(&(&b.location, &b.message)));
    findings.dedup();
    Ok((tokens, findings))
}
