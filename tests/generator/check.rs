//! What `Model::check` finds: nothing in a whole target, and the line to fix for each mistake that is made in one.

use std::fs;

use tdforge_tablegen::generator::Finding;

use crate::{DESCRIPTIONS, HERE, load, shipped};

fn rendered(findings: &[Finding]) -> String {
    findings.iter().map(|finding| format!("{finding}\n")).collect()
}

#[test]
fn whole_targets_have_no_findings() {
    let whole = load(DESCRIPTIONS, format!("{HERE}/whole.td")).unwrap();
    for (name, model) in shipped().into_iter().chain([("whole", whole)]) {
        let findings = model.check();
        assert!(findings.is_empty(), "{name}:\n{}", rendered(&findings));
    }
}

/// Each paragraph of `findings.txt` is a title and an edit of `whole.td`. The text after `-` gives way to that after `+`,
/// and without a `-` the lines are added at the end.
#[test]
fn messages() {
    let folder = tempfile::tempdir().unwrap();
    let (root, whole) = (folder.path().join("whole.td"), include_str!("whole.td").replace('\r', ""));
    let message = |case: &str| {
        let (title, edit) = case.split_once('\n').unwrap();
        let lines = |mark| edit.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n");
        let (old, new) = (lines('-'), lines('+'));
        assert!(old.is_empty() || whole.matches(&old).count() == 1, "{title}");
        fs::write(&root, if old.is_empty() { whole.clone() + &new } else { whole.replace(&old, &new) }).unwrap();
        let findings = load(DESCRIPTIONS, &root).map_or_else(|error| Finding::all_of(&error), |model| model.check());
        let is_own = |finding: &Finding| finding.location.as_ref().is_some_and(|at| root.as_path() == at.file.as_str());
        assert!(!findings.is_empty() && findings.iter().all(is_own), "{title}:\n{}", rendered(&findings));
        format!("== {title}\n{}\n", rendered(&findings))
    };
    let messages: String = include_str!("findings.txt").replace('\r', "").split("\n\n").map(message).collect();
    let without = |text: String, folder: &str| text.replace(&format!("{folder}{}", std::path::MAIN_SEPARATOR), "");
    insta::assert_snapshot!([folder.path().to_str().unwrap(), DESCRIPTIONS].into_iter().fold(messages, without));
}
