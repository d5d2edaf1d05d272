//! The command line: parses it, runs one subcommand, and turns the outcome into a status.
//!
//! The status is 0 for success, 1 for refused input, whose message goes to standard error, and 2 for a wrong call.

mod check;
mod compile;
mod coverage;
mod explain;
mod input;
mod output;
mod request;
mod statistics;
mod targets;
mod tblgen;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{Arg, CommandFactory, Parser};

/// Why a subcommand failed. It displays as the whole message, starting with `FILE:LINE:COL: error:` or `error:`.
type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Parser)]
#[command(name = "tdforge", version, about)]
enum Command {
    /// Report what is wrong or missing in a back-end description
    Check(check::Options),
    /// Compile LLVM IR for a GPU
    Compile(compile::Options),
    /// Show the rule behind each output instruction, or why a rule did not fire
    Explain(explain::Options),
    /// List the rules that a set of inputs leaves idle
    Coverage(coverage::Options),
    /// List the targets with their processors and features
    Targets,
    /// Evaluate a TableGen file and print its records
    Tblgen(tblgen::Options),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse_from(with_two_dashes(std::env::args_os().collect())) {
        Command::Check(options) => check::run(&options),
        Command::Compile(options) => compile::run(&options),
        Command::Explain(options) => explain::run(&options),
        Command::Coverage(options) => coverage::run(&options),
        Command::Targets => targets::run(),
        Command::Tblgen(options) => tblgen::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            report(&failure);
            ExitCode::FAILURE
        }
    }
}

/// Prints a message on standard error. If that is closed, there is nowhere left to say so.
fn report(message: &dyn std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Rewrites each `-name` and `-name=value` as a long option, which is how LLVM's tools take them, unless it is a short
/// option of the subcommand.
fn with_two_dashes(mut args: Vec<OsString>) -> Vec<OsString> {
    let command = Command::command();
    let Some(subcommand) = args.get(1).and_then(|name| command.find_subcommand(name)) else { return args };
    let long = |name: &str| subcommand.get_arguments().find(|option| option.get_long() == Some(name));
    let is_short = |letter: char| subcommand.get_arguments().any(|option| option.get_short() == Some(letter));
    // An unknown word counts too, so that the message names all of it.
    let is_word = |name: &str| name.len() > 1 && name.starts_with(char::is_alphabetic) && !name.starts_with(is_short);
    let mut rest = args.iter_mut().skip(2).take_while(|arg| *arg != "--");
    while let Some(arg) = rest.next() {
        let text = arg.to_string_lossy().into_owned();
        let name = text.strip_prefix('-').and_then(|rest| rest.split('=').next());
        if name.is_some_and(|name| long(name).is_some() || is_word(name)) {
            *arg = [OsString::from("-"), std::mem::take(arg)].into_iter().collect();
        }
        // The value in `-mattr -feature` is no option.
        if name.and(long(text.trim_start_matches('-'))).is_some_and(Arg::is_allow_hyphen_values_set) {
            rest.next();
        }
    }
    args
}
