//! The command line: parses it, runs one subcommand, and turns the outcome into a status.
//!
//! The status is 0 for success, 1 for refused input, whose message goes to standard error, and 2 for a wrong call.

mod compile;
mod output;
mod statistics;
mod targets;
mod tblgen;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Why a subcommand failed. It displays as the whole message, starting with `FILE:LINE:COL: error:` or `error:`.
type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(Parser)]
#[command(name = "tdforge", version, about)]
enum Command {
    /// Compile LLVM IR for a GPU
    Compile(compile::Options),
    /// List the targets with their processors and features
    Targets,
    /// Evaluate a TableGen file and print its records
    Tblgen(tblgen::Options),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse_from(with_two_dashes(std::env::args_os().collect())) {
        Command::Compile(options) => compile::run(&options),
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

/// Rewrites each `-name` and `-name=value` that spells a long option of the subcommand, as LLVM's tools allow.
fn with_two_dashes(mut args: Vec<OsString>) -> Vec<OsString> {
    let command = Command::command();
    let Some(subcommand) = args.get(1).and_then(|name| command.find_subcommand(name)) else { return args };
    let is_long =
        |name: &str| name == "help" || subcommand.get_arguments().any(|option| option.get_long() == Some(name));
    for arg in args.iter_mut().skip(2).take_while(|arg| *arg != "--") {
        if arg.to_string_lossy().strip_prefix('-').and_then(|rest| rest.split('=').next()).is_some_and(is_long) {
            *arg = [OsString::from("-"), std::mem::take(arg)].into_iter().collect();
        }
    }
    args
}
