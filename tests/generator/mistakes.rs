//! The message for each kind of mistake in a description.

use crate::{DESCRIPTIONS, HERE, toy_with};

/// Each paragraph of `mistakes.txt` is a title, and lines to add to the toy target.
#[test]
fn messages() {
    let folder = tempfile::tempdir().unwrap();
    let message = |case: &str| {
        let (title, text) = case.split_once('\n').unwrap();
        let error = toy_with(folder.path(), text).and_then(|model| model.to_rust()).map(drop).expect_err(title);
        assert!(error.location().is_some_and(|at| at.file.ends_with("more.td")), "{title}: {error}");
        assert!(!error.to_string().contains(DESCRIPTIONS), "{title} clashes with `core/`: {error}");
        format!("== {title}\n{error}\n\n")
    };
    let messages: String = include_str!("mistakes.txt").replace('\r', "").split("\n\n").map(message).collect();
    let without = |text: String, folder: &str| text.replace(&format!("{folder}{}", std::path::MAIN_SEPARATOR), "");
    insta::assert_snapshot!([folder.path().to_str().unwrap(), HERE].into_iter().fold(messages, without));
}

#[test]
fn text_from_a_description_never_becomes_code() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"def "a*/b" : Feature<"\" }; fn injected() {} //\n">;
                  def "fn injected" : Member<Test, "\\\"">;
                  def "\n fn injected() {}" : Pat<(sub i32:$a, 0), (value $a)>;"#;
    let code = toy_with(folder.path(), text).unwrap().to_rust().unwrap();
    let words = crate::limits::words(&code);
    assert!(words.strings.contains(&"\" }; fn injected() {} //\n".to_owned()));
    assert!(!words.identifiers.contains(&"injected".to_owned()));
}
