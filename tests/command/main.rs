//! The `tdforge` command as a build calls it: spellings, statuses, messages, and what happens to output files.

mod check;
mod compile;
mod explain;
mod messages;
mod tblgen;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder to run the command in.
struct Project(TempDir);

#[derive(Debug, PartialEq)]
struct Outcome {
    status: Option<i32>,
    output: String,
    message: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in one of its folders, in order.
    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split into words as a shell would.
    fn run_with_input(&self, line: &str, input: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tdforge"));
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let ended = child.wait_with_output().unwrap();
        let [output, message] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: ended.status.code(), output, message }
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with_input(line, "")
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.message);
        outcome
    }

    /// The message of a call that has to end with `status` and no output.
    #[track_caller]
    fn fail(&self, status: i32, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!((outcome.status, outcome.output.as_str()), (Some(status), ""), "{line}: {}", outcome.message);
        outcome.message
    }
}
