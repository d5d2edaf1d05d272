//! `tdforge check`.

use serde_json::{Value, json};

use crate::{Outcome, Project};

const WHOLE: &str = include_str!("../generator/whole.td");

fn check(text: &str, options: &str) -> Outcome {
    let include = shlex::try_quote(tdforge_descriptions::DIR).unwrap();
    Project::new(&[("a.td", text)]).run(&format!("check -I {include} a.td {options}"))
}

#[test]
fn a_whole_description_passes_in_silence() {
    let passed = |output: &str| Outcome { status: Some(0), output: output.into(), message: String::new() };
    assert_eq!(check(&format!("\u{feff}{}", WHOLE.replace('\r', "").replace('\n', "\r\n")), ""), passed(""));
    assert_eq!(check(WHOLE, "--format=json"), passed("[]\n"));
}

#[test]
fn every_finding_is_reported_with_its_place() {
    let text = format!("{WHOLE}def : Legal<[smin], [i32]>;\ndef : Legal<[smax], [i32]>;\n");
    let line = WHOLE.lines().count() + 1;
    let outcome = check(&text, "");
    assert_eq!((outcome.status, outcome.output.as_str()), (Some(1), ""));
    assert!(outcome.message.starts_with(&format!("a.td:{line}:1: warning: `smin` on i32")), "{}", outcome.message);
    assert!(outcome.message.ends_with("error: a.td has 2 warnings\n"), "{}", outcome.message);

    let outcome = check(&text, "-format json");
    let findings: Value = serde_json::from_str(&outcome.output).unwrap();
    assert_eq!(outcome.status, Some(1));
    assert_eq!(findings[1]["severity"], "warning");
    assert_eq!(findings[1]["location"], json!({ "file": "a.td", "line": line + 1, "column": 1 }));
}

#[test]
fn what_is_no_description_is_an_error() {
    for (text, words) in [
        ("def a : Missing;", "there is no class `Missing`"),
        ("def a;", "this is no back-end description"),
        ("include \"core/core.td\"", "no `Target` record"),
    ] {
        let outcome = check(text, "--format=json");
        let findings: Value = serde_json::from_str(&outcome.output).unwrap();
        assert_eq!((outcome.status, &findings[0]["severity"]), (Some(1), &json!("error")), "{text}");
        assert!(findings[0]["message"].as_str().unwrap().contains(words), "{findings}");
    }
}
