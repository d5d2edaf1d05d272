//! Runs each `.ll` file under `tests/codegen` as a test, with the IR verified after every pass.
//!
//! A file's directives are comments at the start of a line. `compile` starts a run, and the others judge the last run:
//!
//! | Directive | Meaning |
//! | --- | --- |
//! | `; compile: FLAGS` | compile the file to assembly text with these flags |
//! | `; check: TEXT` | the output has `TEXT`, after what the run's previous `check` matched |
//! | `; check-not: TEXT` | the output has `TEXT` nowhere |
//! | `; count: N TEXT` | the output has `TEXT` exactly `N` times |
//! | `; error: TEXT` | the file is refused, at a line of it, and the message has `TEXT` |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use libtest_mimic::{Arguments, Failed, Trial};

enum Expectation<'a> {
    Next(&'a str),
    Count(usize, &'a str),
    Error(&'a str),
}

struct Run<'a> {
    flags: &'a str,
    /// Each with its line in the file.
    expectations: Vec<(usize, Expectation<'a>)>,
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/codegen");
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        Trial::test(name, move || test(&path))
    };
    libtest_mimic::run(&Arguments::from_args(), files(&root).into_iter().map(trial).collect()).exit_code()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let paths = paths.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect()
}

fn test(path: &Path) -> Result<(), Failed> {
    let text = fs::read_to_string(path)?;
    for run in parse(&text)? {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tdforge"));
        command.args(["compile", "--verify-each", "-filetype=asm", "-", "-o", "-"]).args(run.flags.split_whitespace());
        let Output { status, stdout, stderr } = command.stdin(fs::File::open(path)?).output()?;
        let (output, message) = (String::from_utf8(stdout)?, String::from_utf8(stderr)?);
        let faults = judge(&run, status.code(), &output, &message);
        if !faults.is_empty() {
            return Err(format!("with `{}`:\n{}\n\n{message}{output}", run.flags, faults.join("\n")).into());
        }
    }
    Ok(())
}

fn parse(text: &str) -> Result<Vec<Run<'_>>, String> {
    // A misspelt directive would check nothing, so any comment that looks like one has to be one.
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    let mut runs: Vec<Run> = Vec::new();
    for (line, comment) in (1..).zip(text.lines()) {
        let directive = comment.strip_prefix(';').and_then(|rest| rest.trim_start().split_once(':'));
        let Some((name, argument)) = directive.filter(|(name, _)| is_word(name)) else { continue };
        let argument = argument.trim();
        let counted = argument.split_once(' ').and_then(|(count, text)| Some((count.parse().ok()?, text)));
        let expectation = match name {
            "compile" => {
                runs.push(Run { flags: argument, expectations: Vec::new() });
                continue;
            }
            "check" if !argument.is_empty() => Expectation::Next(argument),
            "check-not" => Expectation::Count(0, argument),
            "count" if let Some((count, text)) = counted => Expectation::Count(count, text),
            "error" if !argument.is_empty() => Expectation::Error(argument),
            _ => return Err(format!("line {line}: `{comment}` is not a directive")),
        };
        let run = runs.last_mut().ok_or_else(|| format!("line {line}: `{name}` comes before any `compile`"))?;
        run.expectations.push((line, expectation));
    }
    if runs.is_empty() || runs.iter().any(|run| run.expectations.is_empty()) {
        return Err("a test needs a `compile`, and each `compile` needs something to check".to_owned());
    }
    Ok(runs)
}

/// What is wrong with the outcome of a run.
fn judge(run: &Run, status: Option<i32>, output: &str, message: &str) -> Vec<String> {
    let is_refusal = run.expectations.iter().any(|entry| matches!(entry.1, Expectation::Error(_)));
    if status != Some(is_refusal.into()) {
        return vec![format!("the status is {status:?}, and should be {}", i32::from(is_refusal))];
    }
    let is_located = message.strip_prefix("<stdin>:").is_some_and(|rest| rest.starts_with(char::is_numeric));
    // The message quotes a line of the file, which must not pass for what it says.
    let says = |text: &str| {
        message
            .lines()
            .enumerate()
            .any(|(index, line)| (index == 0 || line.starts_with("note:")) && line.contains(text))
    };
    let (mut rest, mut faults) = (output, Vec::new());
    for (line, expectation) in &run.expectations {
        match *expectation {
            Expectation::Next(text) => match rest.split_once(text) {
                Some((_, after)) => rest = after,
                None => faults.push(format!("line {line}: `{text}` does not follow")),
            },
            Expectation::Count(count, text) => match output.matches(text).count() {
                found if found == count => {}
                found => faults.push(format!("line {line}: `{text}` occurs {found} times, not {count}")),
            },
            Expectation::Error(text) if is_located && says(text) => {}
            Expectation::Error(text) => faults.push(format!("line {line}: no located error says `{text}`")),
        }
    }
    faults
}
