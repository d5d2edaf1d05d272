//! `tdforge check`: reports all that is wrong or missing in a back-end description, without building it.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use tdforge_tablegen::generator::{Finding, Model, Severity};
use tdforge_tablegen::{Error, Loader};

use super::output::{self, IfUnchanged};
use super::{Failure, report};

#[derive(Args)]
pub struct Options {
    /// The root file of the description
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Look for included files in DIR, after the working directory
    #[arg(short = 'I', alias = "I", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro for #ifdef
    #[arg(short = 'D', alias = "D", value_name = "NAME")]
    macros: Vec<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// With their source lines, on standard error
    Text,
    /// As one array, on standard output
    Json,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let findings = load(options).map_or_else(|error| Finding::all_of(&error), |model| model.check());
    match options.format {
        Format::Text => findings.iter().for_each(|finding| report(&format_args!("{finding}\n"))),
        Format::Json => {
            let text = serde_json::to_string_pretty(&findings)? + "\n";
            output::write(Path::new("-"), IfUnchanged::Replace, |out| out.write_all(text.as_bytes()))?;
        }
    }
    let count = |severity, noun: &str| match findings.iter().filter(|finding| finding.severity == severity).count() {
        0 => None,
        1 => Some(format!("1 {noun}")),
        count => Some(format!("{count} {noun}s")),
    };
    match count(Severity::Error, "error").or(count(Severity::Warning, "warning")) {
        Some(count) => Err(format!("error: {} has {count}", options.input.display()).into()),
        None => Ok(()),
    }
}

fn load(options: &Options) -> Result<Model, Error> {
    let loader = options.include_dirs.iter().fold(Loader::new(), Loader::include_dir);
    let records = options.macros.iter().fold(loader, Loader::define).load(&options.input)?;
    if records.of_class("Target").is_err() {
        return Err(Error::new("this is no back-end description: it does not include \"core/core.td\""));
    }
    let model = Model::new(&records)?;
    if model.targets.is_empty() { Err(Error::new("the description has no `Target` record")) } else { Ok(model) }
}
