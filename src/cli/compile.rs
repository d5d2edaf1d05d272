//! `tdforge compile`: LLVM IR files to GPU code, with llc's options.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use tdforge::{FileType, Inspection, Output, Request};

use super::input::{self, STANDARD_STREAM};
use super::output::{self, IfUnchanged};
use super::statistics::{Format, Totals};
use super::{Failure, report, request};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// Files of LLVM IR, or - for standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// A file, - for standard output, or a folder that gets <stem>.<ext> [default: beside each input]
    #[arg(short = 'o', alias = "o", value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: request::Options,
    /// The kind of output [default: what a driver loads]
    #[arg(long)]
    filetype: Option<Kind>,
    /// Compile files and functions on N threads
    #[arg(short = 'j', value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Count the output instructions by where they come from
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    stats: Option<Format>,
    /// Report the time of each pass
    #[arg(long)]
    time_passes: bool,
    /// Print each function after these passes, or after all
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Leave these passes out, to find a fault
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    skip_pass: Vec<String>,
    /// Spill until each register bank needs at most N, as far as the instructions allow
    #[arg(long, value_name = "N")]
    max_registers: Option<u16>,
    /// Check each function after every pass
    #[arg(long)]
    verify_each: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Assembly text
    Asm,
    /// A relocatable object
    Obj,
}

/// A refused input does not stop the others.
pub fn run(options: &Options) -> Result<(), Failure> {
    let (request, folder) = (options.request(), options.output_folder());
    let compile = |input: &PathBuf| options.compile(input, folder, &request);
    let outcomes: Vec<_> = match options.jobs {
        1 => options.inputs.iter().map(compile).collect(),
        jobs => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).build();
            let pool = pool.map_err(|cause| format!("error: cannot start {jobs} threads: {cause}"))?;
            pool.install(|| options.inputs.par_iter().map(compile).collect())
        }
    };

    let (mut totals, mut failures) = (Totals::default(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(output) => {
                if !output.log.dumps.is_empty() {
                    report(&output.log.dumps.trim_end());
                }
                totals.add(output);
            }
            Err(failure) => failures.push(failure.to_string()),
        }
    }
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    if options.time_passes {
        report(&totals.times());
    }
    options.stats.into_iter().for_each(|format| report(&totals.statistics(format)));
    Ok(())
}

impl Options {
    fn request(&self) -> Request {
        let Options { time_passes, verify_each, .. } = *self;
        Request {
            file_type: self.filetype.map(|kind| match kind {
                Kind::Asm => FileType::Assembly,
                Kind::Obj => FileType::Object,
            }),
            parallel: self.jobs > 1,
            inspection: Inspection {
                time_passes,
                verify_each,
                print_after: self.print_after.clone(),
                skip: self.skip_pass.clone(),
                register_budget: self.max_registers,
                explain: None,
            },
            ..self.target.request()
        }
    }

    /// The folder that `-o` names, if it does. Ends the process if outputs would overwrite each other.
    fn output_folder(&self) -> Option<&Path> {
        let wrong_call = |message: String| clap::Error::raw(ErrorKind::ArgumentConflict, message + "\n").exit();
        let is_several = self.inputs.len() > 1;
        let folder = self
            .output
            .as_deref()
            .filter(|path| is_several || path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator));
        if is_several && self.inputs.iter().chain(&self.output).any(|path| path == STANDARD_STREAM) {
            wrong_call("`-` cannot be used with several inputs".to_owned());
        }
        let mut stems = HashSet::new();
        let stem = |input: &PathBuf| destination(input, folder, "");
        if let Some(second) = self.inputs.iter().find(|input| !stems.insert(stem(input))) {
            wrong_call(format!("`{}` would overwrite the output of an earlier input", second.display()));
        }
        folder
    }

    /// Compiles one input and writes its output, whose bytes are then let go.
    fn compile(&self, input: &Path, folder: Option<&Path>, request: &Request) -> Result<Output, Failure> {
        let is_piped = input == STANDARD_STREAM;
        let (name, source) = input::read(input)?;
        let mut compiled = tdforge::compile(&source, request).map_err(|error| error.display(&name).to_string())?;

        let path = match (&self.output, folder) {
            (Some(file), None) => file.clone(),
            (None, _) if is_piped => STANDARD_STREAM.into(),
            _ => destination(input, folder, compiled.extension),
        };
        if !is_piped && is_same_file(&path, input) {
            return Err(format!("{name}: error: the output would overwrite this input").into());
        }
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            let made = std::fs::create_dir_all(folder);
            made.map_err(|cause| format!("error: cannot make the folder `{}`: {cause}", folder.display()))?;
        }
        let bytes = std::mem::take(&mut compiled.bytes);
        output::write(&path, IfUnchanged::Replace, |out| out.write_all(&bytes))?;
        Ok(compiled)
    }
}

/// Where the output of `input` goes: into `folder`, or else beside it.
fn destination(input: &Path, folder: Option<&Path>, extension: &str) -> PathBuf {
    let name = if input == STANDARD_STREAM { Path::new("stdin") } else { input };
    folder.map_or(name.to_owned(), |folder| folder.join(name.file_name().unwrap_or_default())).with_extension(extension)
}

fn is_same_file(output: &Path, input: &Path) -> bool {
    // Most outputs are new files, for which this is one system call.
    output.is_file() && output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|it| it == output))
}
