//! `tdforge tblgen` as a build calls it: spellings, statuses, and what happens to output files.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};
use std::time::SystemTime;

use tempfile::TempDir;

const RECORDS: &str =
    "------------- Classes -----------------\n------------- Defs -----------------\ndef shared {\n}\n";

fn project() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("my lib")).unwrap();
    fs::write(dir.path().join("my lib/shared.td"), "def shared;").unwrap();
    fs::write(dir.path().join("a.td"), "include \"shared.td\"\n#ifdef BROKEN\ndef b : Missing;\n#endif\n").unwrap();
    dir
}

fn command(dir: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tdforge"));
    command.current_dir(dir).args(["tblgen", "-I", "my lib"]).args(args.split(' '));
    command
}

fn tblgen(dir: &Path, args: &str) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } = command(dir, args).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn options_take_one_dash_or_two() {
    let dir = project();
    for args in ["a.td", "-print-records a.td", "a.td --print-records -o=-", "-D OTHER -DMORE --I=. a.td"] {
        assert_eq!(tblgen(dir.path(), args), (Some(0), RECORDS.into(), String::new()), "{args}");
    }
    assert!(tblgen(dir.path(), "-dump-json a.td").1.starts_with(r#"{"!instanceof":{},"#));
    assert_eq!(tblgen(dir.path(), "-null-backend a.td").1, "");
}

#[test]
fn standard_input_is_read() {
    let dir = project();
    let output = command(dir.path(), "-").stdin(File::open(dir.path().join("a.td")).unwrap()).output().unwrap();
    assert_eq!(output.stdout, RECORDS.as_bytes());
}

#[test]
fn a_wrong_call_has_status_2() {
    for args in ["a.td --gen-nothing", "a.td --dump-json --null-backend", "a.td -d a.d", "a.td b.td"] {
        assert_eq!(tblgen(project().path(), args).0, Some(2), "{args}");
    }
}

#[test]
fn refused_input_leaves_the_old_output_and_nothing_else() {
    let dir = project();
    fs::write(dir.path().join("out"), "old").unwrap();
    let (status, _, message) = tblgen(dir.path(), "-DBROKEN a.td -o out -d out.d");
    assert_eq!(status, Some(1));
    assert!(message.starts_with("a.td:3:9: error: there is no class `Missing`\n"), "{message}");
    assert_eq!(fs::read_to_string(dir.path().join("out")).unwrap(), "old");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let (status, _, message) = tblgen(project().path(), "a.td -o absent/out");
    assert_eq!(status, Some(1));
    assert!(message.starts_with("error: cannot write `absent/out`: "), "{message}");
}

#[test]
fn the_depfile_lists_the_included_files() {
    let dir = project();
    assert_eq!(tblgen(dir.path(), "a.td -o out -d out.d").0, Some(0));
    let rule = fs::read_to_string(dir.path().join("out.d")).unwrap();
    assert_eq!(rule, format!("out: my\\ lib{}shared.td\n", std::path::MAIN_SEPARATOR));
}

#[test]
fn write_if_changed_touches_only_a_file_that_differs() {
    let dir = project();
    let out = dir.path().join("out");
    for (old, is_kept) in [(RECORDS, true), (&RECORDS[..20], false), (&format!("{RECORDS} "), false)] {
        fs::write(&out, old).unwrap();
        File::options().write(true).open(&out).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!(tblgen(dir.path(), "a.td -o out --write-if-changed").0, Some(0));
        assert_eq!(fs::metadata(&out).unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH, is_kept);
        assert_eq!(fs::read_to_string(&out).unwrap(), RECORDS);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let dir = project();
    fs::write(dir.path().join("real"), "old").unwrap();
    std::os::unix::fs::symlink("real", dir.path().join("link")).unwrap();
    assert_eq!(tblgen(dir.path(), "a.td -o link").0, Some(0));
    assert_eq!(fs::read_to_string(dir.path().join("real")).unwrap(), RECORDS);
}
