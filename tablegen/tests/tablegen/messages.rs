//! What is said about mistakes.

use tdforge_tablegen::{Error, Loader, Location};

use crate::{load, refuse};

/// The first line of the message for each line of `mistakes.txt`, in which `\n` stands for a line break.
#[test]
fn headlines() {
    const PRELUDE: &str = "class Fruit<int grams> { int weight = grams; } def apple : Fruit<1>; def pear : Fruit<2>;\n";
    let headline = |mistake: &str| {
        let message = refuse(&format!("{PRELUDE}{}", mistake.replace("\\n", "\n"))).to_string();
        format!("{mistake}\n    {}\n", message.lines().next().unwrap())
    };
    insta::assert_snapshot!(include_str!("mistakes.txt").lines().map(headline).collect::<String>());
}

#[test]
fn an_error_shows_the_defms_and_classes_that_led_to_it() {
    insta::assert_snapshot!(refuse(
        r#"class Slot<int n> {
  assert !lt(n, 4), "there is no slot " # n;
}
class Card<int n> { Slot slot = Slot<!add(n, 1)>; }
multiclass Pair<int n> {
  def _a : Card<n>;
}
multiclass Rack<int n> {
  defm _top : Pair<n>;
}
defm main : Rack<3>;"#
    ));
}

#[test]
fn a_name_that_two_defms_give_shows_both() {
    let text =
        "multiclass Inner { def NAME; }\nmulticlass Outer { defm NAME : Inner; }\ndefm a : Outer;\ndefm a : Inner;";
    let message = refuse(text).to_string();
    assert!(message.contains("test.td:3:10: note: the first definition is here"), "{message}");
    assert!(message.contains("test.td:4:10: note: while expanding"), "{message}");
}

#[test]
fn an_operator_that_fails_late_shows_its_field() {
    insta::assert_snapshot!(refuse(
        "class Share<int people> {\n  int each = 0;\n  let each = !div(12, people);\n}\ndef nobody :\n  Share<0>;"
    ));
}

#[test]
fn a_failed_assertion_lets_later_errors_and_dumps_show() {
    insta::assert_snapshot!(refuse("dump \"begin\";\nassert 0, \"first\";\nassert 0, \"second\";\ndef a : Missing;"));
}

#[test]
fn endless_failures_stop_at_twenty() {
    let message = refuse("foreach i = 0...999 in assert 0, \"no\";").to_string();
    assert_eq!(message.matches("assertion failed").count(), 20);
    assert!(message.ends_with("too many errors; stopping here"));
}

#[test]
fn a_column_counts_characters() {
    insta::assert_snapshot!(refuse("def a {\n\tstring s = \"größer\" # !tolowr(\"x\");\n}"));
}

#[test]
fn dumps_and_unused_arguments_are_warnings() {
    let text = "class A<int used, int idle> { int n = used; dump \"n is \" # n; }
                def a : A<1, 2>;
                dump !repr(!exists<A>(\"b\"));";
    let messages: Vec<String> = load(text).warnings().iter().map(|warning| warning.message().to_owned()).collect();
    assert_eq!(messages, ["the argument `idle` of `A` is never used", "n is 1", "0"]);
    assert_eq!(Loader::new().allow_unused_arguments(true).load_text("a.td", text).unwrap().warnings().len(), 2);
}

#[test]
fn an_error_needs_no_records_and_no_file() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("a.td");
    std::fs::write(&file, "\u{feff}def first;\r\ndef second;\r\n").unwrap();
    let at = |line, column| Location { file: file.display().to_string(), line, column };
    let gone = Location { file: "gone.td".into(), line: 1, column: 1 };

    let error = Error::at(&at(2, 5), "clash").note(&gone, "with this").note(&at(9, 99), "and this");
    let expected = "F:2:5: error: clash\n  |\n2 | def second;\n  |     ^^^^^^\n\
         gone.td:1:1: note: with this\nF:9:99: note: and this";
    assert_eq!(error.to_string().replace(&at(1, 1).file, "F"), expected);
    assert_eq!(format!("{error:?}"), error.to_string());
    assert_eq!(error.location(), Some(&at(2, 5)));
    assert_eq!(Error::new("plain").to_string(), "error: plain");
}
