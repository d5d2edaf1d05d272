//! Checks finished AMDGPU code for missing waits and no-ops, which no emulator notices.
//!
//!     cargo run --example audit -- --compiler 'tdforge compile' --cpu gfx942 CORPUS
//!
//! It turns the compiler's assembly text into LLVM's machine IR, runs LLVM's wait and hazard passes over that, and
//! reports whatever they add. It knows the compiler only as a command.

mod compare;
mod listing;
mod mir;
mod opcodes;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const TRIPLE: &str = "amdgcn-amd-amdhsa";
const PASSES: &str = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
const WAVE64: &str = "+wavefrontsize64";
const SHOWN_PER_MODULE: usize = 3;

#[derive(Parser)]
struct Options {
    /// Modules (`.ll`), assembly files (`.s`), or folders to search for them
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The compiler and its extra flags. It is called as llc is
    #[arg(long)]
    compiler: String,
    #[arg(long)]
    cpu: String,
    /// Features, as for `-mattr`
    #[arg(long, allow_hyphen_values = true)]
    attr: Option<String>,
    /// Audit only this many inputs, spread evenly
    #[arg(long)]
    sample: Option<usize>,
    /// Succeed only if something is missing from the code
    #[arg(long)]
    expect_faults: bool,
    /// Leave the assembly and the machine IR in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
}

impl Options {
    fn asks_for_wave64(&self) -> bool {
        self.attr.as_ref().is_some_and(|attr| attr.contains(WAVE64))
    }
}

struct Outcome {
    functions: usize,
    instructions: usize,
    faults: Vec<String>,
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if path.is_dir() {
        for entry in path.read_dir()? {
            collect(&entry?.path(), files)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "ll" || extension == "s") {
        files.push(path.to_owned());
    }
    Ok(())
}

/// Runs a tool for the processor, and returns what it prints.
fn run(command: &mut Command, options: &Options, input: &Path) -> Result<String> {
    command.arg(format!("-mcpu={}", options.cpu)).args(options.attr.iter().map(|attr| format!("-mattr={attr}")));
    let program = command.get_program().display().to_string();
    let output = command.arg(input).output().map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        let telling = messages.lines().skip_while(|line| !line.contains("error") && !line.contains("***"));
        return Err(format!("{program} failed: {}", telling.take(5).collect::<Vec<_>>().join("\n")).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The assembly text of an input.
fn compile(input: &Path, stem: &Path, options: &Options) -> Result<PathBuf> {
    if input.extension().is_some_and(|extension| extension == "s") {
        return Ok(input.to_owned());
    }
    let (mut module, assembly) = (input.to_owned(), stem.with_extension("s"));
    if options.asks_for_wave64() {
        module = stem.with_extension("ll");
        std::fs::write(&module, std::fs::read_to_string(input)?.replace("+wavefrontsize32", WAVE64))?;
    }
    let words = shlex::split(&options.compiler).unwrap_or_default();
    let (program, flags) = words.split_first().ok_or("--compiler names no command")?;
    run(
        Command::new(program).args(flags).args([&format!("-mtriple={TRIPLE}"), "-filetype=asm", "-o"]).arg(&assembly),
        options,
        &module,
    )?;
    Ok(assembly)
}

fn audit(assembly: &Path, stem: &Path, options: &Options) -> Result<Outcome> {
    let listing = run(Command::new("llvm-mc-22").args(["-triple", TRIPLE, "-show-inst"]), options, assembly)?;
    let functions = listing::parse(&listing)?;
    let (before, file) = (mir::write(&functions, options.asks_for_wave64())?, stem.with_extension("mir"));
    std::fs::write(&file, &before)?;
    let after =
        run(Command::new("llc-22").args(["-O0", "-mtriple", TRIPLE, "-run-pass", PASSES, "-o", "-"]), options, &file)?;
    Ok(Outcome {
        functions: functions.len(),
        instructions: functions.iter().flat_map(|function| &function.blocks).map(|block| block.insts.len()).sum(),
        faults: compare::faults(&functions, &before, &after, &options.cpu)?,
    })
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut files = Vec::new();
    options.inputs.iter().try_for_each(|input| collect(input, &mut files))?;
    files.sort();
    let count = options.sample.map_or(files.len(), |sample| sample.min(files.len()));
    let scratch = tempfile::tempdir()?;
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;

    let outcomes: Vec<Outcome> = (0..count)
        .into_par_iter()
        .filter_map(|number| {
            let (file, stem) = (&files[number * files.len() / count], folder.join(number.to_string()));
            let show = |message: &dyn std::fmt::Display| println!("{} ({number}): {message}", file.display());
            let outcome = compile(file, &stem, &options).and_then(|assembly| audit(&assembly, &stem, &options));
            let outcome = outcome.inspect_err(|error| show(error)).ok()?;
            outcome.faults.iter().filter(|_| !options.expect_faults).take(SHOWN_PER_MODULE).for_each(|one| show(one));
            Some(outcome)
        })
        .collect();
    let total = |figure: fn(&Outcome) -> usize| outcomes.iter().map(figure).sum::<usize>();
    let (functions, instructions) = (total(|one| one.functions), total(|one| one.instructions));
    let (modules, unaudited, faults) = (outcomes.len(), count - outcomes.len(), total(|one| one.faults.len()));
    let cpu = &options.cpu;
    println!(
        "{cpu}: modules={modules} unaudited={unaudited} functions={functions} instructions={instructions} faults={faults}"
    );
    let is_good = unaudited == 0 && instructions != 0 && (faults != 0) == options.expect_faults;
    Ok(if is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
