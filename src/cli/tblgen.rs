//! `tdforge tblgen`: evaluates a TableGen file and dumps its records, with the options of `llvm-tblgen`.

use std::io;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use tdforge_tablegen::generator::Model;
use tdforge_tablegen::{Loader, Records};

use super::output::{self, IfUnchanged};
use super::{Failure, report};

#[derive(Args)]
#[command(group(ArgGroup::new("action")))]
pub struct Options {
    /// The .td file, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// Look for included files in DIR, after the working directory
    #[arg(short = 'I', alias = "I", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro for #ifdef
    #[arg(short = 'D', alias = "D", value_name = "NAME")]
    macros: Vec<String>,
    /// Write to OUT, where - is standard output
    #[arg(short = 'o', alias = "o", value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write a Makefile rule that lists the included files
    #[arg(short = 'd', alias = "d", value_name = "DEPFILE", requires = "output")]
    depfile: Option<PathBuf>,
    /// Leave OUT untouched if it would not change
    #[arg(long)]
    write_if_changed: bool,
    /// Do not warn of a template argument that is never used
    #[arg(long)]
    no_warn_on_unused_template_args: bool,
    /// Print all classes and records as text (the default)
    #[arg(long, group = "action")]
    print_records: bool,
    /// Print all records as JSON
    #[arg(long, group = "action")]
    dump_json: bool,
    /// Evaluate the file and print nothing
    #[arg(long, group = "action")]
    null_backend: bool,
    /// Print the target model of a back-end description as RON
    #[arg(long, group = "action")]
    dump_ron: bool,
    /// Check a back-end description and print its tables as Rust
    #[arg(long, group = "action")]
    gen_rust: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let records = load(options)?;
    records.warnings().iter().for_each(|warning| report(warning));
    let generated = match options {
        Options { dump_ron: true, .. } => Some(model(&records)?.to_ron()? + "\n"),
        Options { gen_rust: true, .. } => Some(model(&records)?.to_rust()?),
        _ => None,
    };
    // The depfile comes first, so that no new output stands beside a stale one.
    if let Some(depfile) = &options.depfile {
        let included = records.files().filter(|&path| path != options.input);
        let rule = make_rule(&options.output, included.collect());
        output::write(depfile, IfUnchanged::Replace, |out| out.write_all(rule.as_bytes()))?;
    }
    let if_unchanged = if options.write_if_changed { IfUnchanged::Keep } else { IfUnchanged::Replace };
    output::write(&options.output, if_unchanged, |out| match options {
        _ if let Some(text) = &generated => out.write_all(text.as_bytes()),
        Options { null_backend: true, .. } => Ok(()),
        Options { dump_json: true, .. } => records.write_json(out),
        _ => records.write_text(out),
    })?;
    // The process is about to end, which frees the records faster than dropping them would.
    std::mem::forget(records);
    Ok(())
}

fn load(options: &Options) -> Result<Records, Failure> {
    let loader = Loader::new().allow_unused_arguments(options.no_warn_on_unused_template_args);
    let loader = options.include_dirs.iter().fold(loader, Loader::include_dir);
    let loader = options.macros.iter().fold(loader, Loader::define);
    if options.input != Path::new("-") {
        return Ok(loader.load(&options.input)?);
    }
    let text =
        io::read_to_string(io::stdin()).map_err(|cause| format!("error: cannot read standard input: {cause}"))?;
    Ok(loader.load_text("<stdin>", text)?)
}

fn model(records: &Records) -> Result<Model, Failure> {
    if records.of_class("SDNode").is_err() {
        return Err("error: this is no back-end description: it does not include \"core/core.td\"".into());
    }
    Ok(Model::new(records)?)
}

/// `target: files`, in the syntax that Make and Ninja read.
fn make_rule(target: &Path, mut files: Vec<&Path>) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    files.sort_by_key(|path| path.as_os_str());
    let files: String = files.into_iter().map(|path| format!(" {}", escape(path))).collect();
    format!("{}:{files}\n", escape(target))
}
