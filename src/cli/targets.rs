//! `tdforge targets`: the back ends with the names that `compile` takes for them.

use std::path::Path;

use super::Failure;
use super::output::{self, IfUnchanged};

pub fn run() -> Result<(), Failure> {
    let written = output::write(Path::new("-"), IfUnchanged::Replace, |out| {
        for target in tdforge::targets() {
            writeln!(out, "{}", target.name)?;
            writeln!(out, "  architectures: {}", target.architectures.join(" "))?;
            writeln!(out, "  processors: {}", target.processors.join(" "))?;
            writeln!(out, "  default processor: {}", target.default_processor)?;
            writeln!(out, "  features: {}", target.features.join(" "))?;
            writeln!(out, "  passes: {}", target.passes.join(" "))?;
        }
        Ok(())
    });
    Ok(written?)
}
