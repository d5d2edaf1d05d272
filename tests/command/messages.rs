//! The whole message for refused input and for wrong calls.

use crate::Project;

/// Each paragraph of `bad-modules.txt` is a title and a module.
#[test]
fn bad_modules() {
    let message = |case: &str| {
        let (title, text) = case.split_once('\n').unwrap();
        format!("== {title}\n{}\n", Project::new(&[("a.ll", text)]).fail(1, "compile a.ll"))
    };
    let cases = include_str!("bad-modules.txt").replace('\r', "");
    insta::assert_snapshot!(cases.split("\n\n").map(message).collect::<String>());
}

fn transcript(status: i32, lines: &[&str]) -> String {
    let project = Project::new(&[("a.ll", include_str!("../../examples/saxpy.ll")), ("sub/a.ll", "")]);
    // Each system has its own words for a failure to open a file.
    let absent = std::fs::File::open(project.path("absent")).unwrap_err().to_string();
    let entry = |line| format!("$ tdforge {line}\n{}\n", project.fail(status, line).replace(&absent, "[not found]"));
    lines.iter().copied().map(entry).collect()
}

#[test]
fn bad_requests() {
    let lines = [
        "compile absent.ll",
        "compile a.ll -o absent/a.ptx",
        "compile a.ll -mtriple=riscv64",
        "compile a.ll -mcpu=sm_91",
        "compile a.ll -mattr=+ptx1",
        "compile a.ll -mcpu=sm_90 -mattr=+ptx70",
        "compile a.ll -mcpu=sm_90 -mattr=-ptx78",
        "compile a.ll -filetype=obj",
        "compile a.ll --print-after=regalloc",
    ];
    insta::assert_snapshot!(transcript(1, &lines));
}

#[test]
fn wrong_calls() {
    let lines = [
        "assemble a.ll",
        "compile",
        "compile a.ll --mcpus=sm_90",
        "compile a.ll -march=nvptx64",
        "compile a.ll -O4",
        "compile a.ll -j0",
        "compile a.ll -filetype=exe",
        "compile a.ll sub/a.ll -o out",
        "compile a.ll -",
    ];
    insta::assert_snapshot!(transcript(2, &lines));
}
