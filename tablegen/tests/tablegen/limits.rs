//! Input past a limit is refused with a located message, and input just under it works, on a test thread's stack.

use tdforge_tablegen::{Datum, Value};

use crate::{load, printed, refuse};

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = refuse(text);
    assert!(error.message().contains(cause), "{}", error.message());
    assert!(error.location().is_some());
    assert!(error.to_string().len() < 10_000);
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn runaway_recursion() {
    for step in ["A<n>.v", "A<!add(n, 1)>.v", "!head(!foreach(x, [n], !cond(true : A<!add(x, 1)>.v)))"] {
        assert_refused(&format!("class A<int n> {{ int v = {step}; }} def a : A<0>;"), "evaluation nests deeper");
    }
    assert_refused(&format!("defvar s = \"a\"{};", " # 1".repeat(101_000)), "evaluation nests deeper");
}

#[test]
fn deep_recursion_that_ends() {
    let records = load("class A<int n> { int v = !if(n, !add(1, A<!sub(n, 1)>.v), 0); } def a : A<10000>;");
    assert_eq!(records.get("a").unwrap().get::<u32>("v").unwrap(), 10_000);
}

#[test]
fn absurd_sizes() {
    for (text, cause) in [
        ("defvar l = !range(1000000000000);", "elements are more than the limit"),
        ("defvar l = !range(-9223372036854775808, 9223372036854775807);", "elements are more than the limit"),
        ("defvar l = !listsplat(1, 1000000000000);", "elements are more than the limit"),
        ("defvar l = [1][0...1000000000000];", "elements are more than the limit"),
        ("defvar l = !listsplat(!listsplat(1, 20000), 20000);", "more parts than the limit"),
        ("foreach i = 0...1000000000000 in def a#i;", "more numbers than the limit"),
        ("foreach i = 0...20000 in foreach j = 0...20000 in def a#i#_#j;", "more turns than the limit"),
        ("def a { bits<4000000000> b; }", "the width must be"),
        ("def a { bits<8> b; let b{0...4000000000} = 0; }", "more numbers than the limit"),
        (
            "defvar s = !interleave(!range(100), !interleave(!range(1000), !interleave(!range(500), \"\")));",
            "longer than the limit",
        ),
        ("def op; defvar d = !foldl((op), !range(100), d, i, (op d, d));", "more parts than the limit"),
        ("def op; defvar d = !foldl((op), !range(30000), d, i, (op d));", "a value nests deeper"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn superclasses_that_double() {
    let level = |n: usize| format!("class L{n} : A{n}; class R{n} : A{n}; class A{} : L{n}, R{n};\n", n + 1);
    assert_refused(
        &format!("class A0;\n{}", (0..60).map(level).collect::<String>()),
        "more superclasses than the limit",
    );
}

#[test]
fn nesting() {
    let sum = |depth| format!("def a {{ int n = {}; }}", nested("!add(1, ", "0", ")", depth));
    assert_eq!(load(&sum(1990)).get("a").unwrap().get::<u32>("n").unwrap(), 1990);
    assert_refused(&sum(100_000), "brackets nest deeper");

    let choices = |depth| nested("if false then def a; else ", "def b;", "", depth);
    assert!(load(&choices(1990)).get("b").is_some());
    assert_refused(&choices(3000), "statements nest deeper");
}

#[test]
fn a_deep_mistake_is_found_without_backtracking() {
    assert_refused(&format!("defvar d = {} @", "(op[(op{".repeat(200)), "expected a value, found `@`");
}

#[test]
fn a_deep_value_prints_and_is_refused_by_serde() {
    let records = load("def op; def a { dag d = !foldl((op), !range(15000), inner, i, (op inner)); }");
    let text = nested("(op ", "(op)", ")", 15_000);
    assert!(printed(&records).contains(&text));
    let field = records.get("a").unwrap().field("d").unwrap();
    assert!(matches!(field.value(), Value::Dag(dag) if format!("{dag:?}").contains(&text)));
    assert!(field.deserialize::<Datum>().unwrap_err().message().contains("nest deeper than the limit"));
}

/// Were each partial result kept, these would pass the limit on memory.
#[test]
fn folds_that_append_keep_no_partial_results() {
    let records = load(
        "defvar steps = !range(30000);
         def a { int text = !size(!foldl(\"\", steps, s, i, s # \"12345\"));
                 int items = !size(!foldl([0], steps, l, i, l # [i])); }",
    );
    let a = records.get("a").unwrap();
    assert_eq!((a.get::<u32>("text").unwrap(), a.get::<u32>("items").unwrap()), (150_000, 30_001));
}
