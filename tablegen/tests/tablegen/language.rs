//! Each file in `tests/language` against its records. `tests/same-as-llvm` checks that LLVM prints the same.
//!
//! To add a test, add a file and run `INSTA_UPDATE=always cargo test -p tdforge-tablegen`.

use tdforge_tablegen::Loader;

use crate::{load, printed};

#[test]
fn records() {
    insta::glob!("..", "language/*.td", |path| {
        insta::assert_snapshot!(printed(&Loader::new().load(path).unwrap()));
    });
}

#[test]
fn json() {
    let records = load(
        r#"class Op<int n> { bits<2> b = {n, ?}; field bits<2> r; bit low = r{0}; field int sum = !add(r, n); }
multiclass Both { def _a : Op<1> { let low = 0; dag d = (?:$top "tab\t\"\\":$text, [1], $x); bits<1> ref = {r{1}}; } }
defm x : Both;
def "!z" { Op target = x_a; }"#,
    );
    let mut text = Vec::new();
    records.write_json(&mut text).unwrap();
    insta::assert_snapshot!(String::from_utf8(text).unwrap());
}

#[test]
fn instances_sort_numbers_by_value() {
    let records = load(
        "class C; foreach name = [\"a10\", \"b\", \"a9\", \"a\", \"a9x\", \"a100\"] in def name : C;
         def all { list<C> sorted = !instances<C>(); }",
    );
    let sorted: Vec<&str> = records.get("all").unwrap().get("sorted").unwrap();
    assert_eq!(sorted, ["a", "a9", "a9x", "a10", "a100", "b"]);
}
