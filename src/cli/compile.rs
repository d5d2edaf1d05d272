//! `tdforge compile`: LLVM IR files to GPU code, with llc's options.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use tdforge::{FileType, FpContract, Inspection, Output, Request};

use super::output::{self, IfUnchanged};
use super::statistics::{Format, Totals};
use super::{Failure, report};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// Files of LLVM IR, or - for standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// A file, - for standard output, or a folder that gets <stem>.<ext> [default: beside each input]
    #[arg(short = 'o', alias = "o", value_name = "OUT")]
    output: Option<PathBuf>,
    /// The target triple [default: the module's]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The processor [default: the functions' target-cpu]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to turn on or off, as in +a,-b
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// 0 runs only the passes that are needed; 1, 2 and 3 run all
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// The kind of output [default: what a driver loads]
    #[arg(long)]
    filetype: Option<Kind>,
    /// Which multiplications and additions may be fused
    #[arg(long, value_name = "MODE", default_value = "on")]
    fp_contract: Contraction,
    /// Use 32-bit pointers to shared, constant and local memory
    #[arg(long)]
    nvptx_short_ptr: bool,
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

#[derive(Clone, Copy, ValueEnum)]
enum Contraction {
    /// None
    Off,
    /// Those that the IR allows
    On,
    /// All
    Fast,
}

const STANDARD_STREAM: &str = "-";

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
        let fp_contract = match self.fp_contract {
            Contraction::Off => FpContract::Off,
            Contraction::On => FpContract::On,
            Contraction::Fast => FpContract::Fast,
        };
        let Options { time_passes, verify_each, .. } = *self;
        Request {
            triple: self.mtriple.clone(),
            processor: self.mcpu.clone(),
            features: self.mattr.clone(),
            file_type: self.filetype.map(|kind| match kind {
                Kind::Asm => FileType::Assembly,
                Kind::Obj => FileType::Object,
            }),
            short_pointers: self.nvptx_short_ptr,
            parallel: self.jobs > 1,
            options: tdforge::Options { optimize: self.level != 0, fp_contract },
            inspection: Inspection {
                time_passes,
                verify_each,
                print_after: self.print_after.clone(),
                skip: self.skip_pass.clone(),
                register_budget: self.max_registers,
            },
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
        let name = if is_piped { Path::new("<stdin>") } else { input }.display();
        let source = read(input).map_err(|cause| format!("{name}: error: cannot read the file: {cause}"))?;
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

/// Reads no more than shows that the input is over the reader's limit.
fn read(input: &Path) -> io::Result<Vec<u8>> {
    let (mut source, limit) = (Vec::new(), tdforge::MAX_INPUT_BYTES as u64 + 1);
    if input == STANDARD_STREAM {
        io::stdin().take(limit).read_to_end(&mut source)?;
    } else {
        let file = std::fs::File::open(input)?;
        let size = file.metadata()?.len();
        if size >= limit {
            return Err(io::Error::other(format!("it is over the limit of {} bytes", limit - 1)));
        }
        source.reserve(size as usize + 1);
        file.take(limit).read_to_end(&mut source)?;
    }
    Ok(source)
}
