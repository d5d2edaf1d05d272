//! `tdforge tblgen`.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::{Outcome, Project};

const RECORDS: &str =
    "------------- Classes -----------------\n------------- Defs -----------------\ndef shared {\n}\n";
const TBLGEN: &str = "tblgen -I 'my lib'";

fn project() -> Project {
    let root = "include \"shared.td\"\n#ifdef BROKEN\ndef b : Missing;\n#endif\n";
    Project::new(&[("my lib/shared.td", "def shared;"), ("a.td", root)])
}

#[test]
fn options_take_one_dash_or_two() {
    let project = project();
    for args in ["a.td", "-print-records a.td", "a.td --print-records -o=-", "-D OTHER -DMORE --I=. a.td"] {
        let expected = Outcome { status: Some(0), output: RECORDS.into(), message: String::new() };
        assert_eq!(project.run(&format!("{TBLGEN} {args}")), expected, "{args}");
    }
    assert!(project.succeed(&format!("{TBLGEN} -dump-json a.td")).output.starts_with(r#"{"!instanceof":{},"#));
    assert_eq!(project.succeed(&format!("{TBLGEN} -null-backend a.td")).output, "");
}

#[test]
fn standard_input_is_read() {
    let project = project();
    assert_eq!(project.run_with_input(&format!("{TBLGEN} -"), &project.read("a.td")).output, RECORDS);
}

#[test]
fn a_wrong_call_has_status_2() {
    for args in ["a.td --gen-nothing", "a.td --dump-json --null-backend", "a.td -d a.d", "a.td b.td"] {
        project().fail(2, &format!("{TBLGEN} {args}"));
    }
}

#[test]
fn refused_input_leaves_the_old_output_and_nothing_else() {
    let project = project();
    project.write("out", "old");
    let message = project.fail(1, &format!("{TBLGEN} -DBROKEN a.td -o out -d out.d"));
    assert!(message.starts_with("a.td:3:9: error: there is no class `Missing`\n"), "{message}");
    assert_eq!(project.read("out"), "old");
    assert_eq!(project.list("."), ["a.td", "my lib", "out"]);
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let message = project().fail(1, &format!("{TBLGEN} a.td -o absent/out"));
    assert!(message.starts_with("error: cannot write `absent/out`: "), "{message}");
}

#[test]
fn the_depfile_lists_the_included_files() {
    let project = project();
    project.succeed(&format!("{TBLGEN} a.td -o out -d out.d"));
    assert_eq!(project.read("out.d"), format!("out: my\\ lib{}shared.td\n", std::path::MAIN_SEPARATOR));
}

#[test]
fn write_if_changed_touches_only_a_file_that_differs() {
    let project = project();
    let out = project.path("out");
    for (old, is_kept) in [(RECORDS, true), (&RECORDS[..20], false), (&format!("{RECORDS} "), false)] {
        project.write("out", old);
        File::options().write(true).open(&out).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        project.succeed(&format!("{TBLGEN} a.td -o out --write-if-changed"));
        assert_eq!(fs::metadata(&out).unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH, is_kept);
        assert_eq!(project.read("out"), RECORDS);
        assert_eq!(project.list("."), ["a.td", "my lib", "out"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let project = project();
    project.write("real", "old");
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    project.succeed(&format!("{TBLGEN} a.td -o link"));
    assert_eq!(project.read("real"), RECORDS);
}

#[test]
fn a_back_end_s_description_gives_ron_and_rust() {
    let project = Project::new(&[("toy.td", include_str!("../generator/toy.td"))]);
    let call = format!("tblgen -I {} toy.td", shlex::try_quote(tdforge_descriptions::DIR).unwrap());
    let model = tdforge_tablegen::generator::Model::from_ron(&project.succeed(&format!("{call} --dump-ron")).output);
    assert!(project.succeed(&format!("{call} --gen-rust")).output == model.unwrap().to_rust().unwrap());
}

#[test]
fn other_records_are_no_back_end() {
    for action in ["--dump-ron", "--gen-rust"] {
        let message = project().fail(1, &format!("{TBLGEN} a.td {action}"));
        assert!(message.contains("core/core.td"), "{message}");
    }
}
