//! Seeded properties: evaluation agrees with Rust, layout does not matter, and damaged text never panics.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tdforge_tablegen::Loader;

use crate::{load, printed};

/// An expression over `x`, and its value when `x` is `X`.
fn expression() -> impl Strategy<Value = (String, i64)> {
    type Operator = (&'static str, fn(i64, i64) -> i64);
    const OPERATORS: [Operator; 9] = [
        ("!add(A, B)", i64::wrapping_add),
        ("!sub(A, B)", i64::wrapping_sub),
        ("!mul(A, B)", i64::wrapping_mul),
        ("!and(A, B)", |a, b| a & b),
        ("!or(A, B)", |a, b| a | b),
        ("!sra(A, !and(B, 63))", |a, b| a >> (b & 63)),
        ("!if(!lt(A, 0), B, 7)", |a, b| if a < 0 { b } else { 7 }),
        ("!size(!strconcat(!cast<string>(A), \"_\", !cast<string>(B)))", |a, b| format!("{a}_{b}").len() as i64),
        ("Xor<[A, B]>.value", |a, b| a ^ b),
    ];
    let number = prop_oneof![-1..3i64, any::<i64>()].prop_map(|number| (number.to_string(), number));
    prop_oneof![number, Just(("x".to_owned(), X))].prop_recursive(5, 40, 2, |part| {
        (select(&OPERATORS[..]), part.clone(), part).prop_map(|((form, apply), a, b)| {
            let (before, rest) = form.split_once('A').unwrap();
            (format!("{before}{}{}", a.0, rest.replacen('B', &b.0, 1)), apply(a.1, b.1))
        })
    })
}

const X: i64 = 41;
const SAMPLES: [&str; 3] = [
    include_str!("../language/operators.td"),
    include_str!("../language/templates.td"),
    include_str!("../language/bits.td"),
];

fn seeded() -> Config {
    Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_result_is_the_same_however_late_the_variable_is_known((text, value) in expression()) {
        let records = load(&format!(
            "class Xor<list<int> l> {{ int value = !foldl(0, l, all, each, !xor(all, each)); }}
             class Result;
             def early : Result {{ defvar x = {X}; int n = {text}; }}
             class Argument<int x> : Result {{ int n = {text}; }}
             multiclass Copied<int y> {{
               foreach x = [y] in def _loop : Result {{ int n = {text}; }}
               def _class : Argument<y>;
             }}
             defm copied : Copied<{X}>;
             class Field : Result {{ int x = 0; int n = {text}; }}
             let x = {X} in def late : Field;"
        ));
        let results: Vec<i64> = records.of_class("Result").unwrap().map(|record| record.get("n").unwrap()).collect();
        prop_assert_eq!(results, [value; 4]);
    }

    #[test]
    fn any_text_survives_as_a_string(text in "[ -~\t\né→]{0,40}") {
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        let records = load(&format!("def a {{ string s = \"{escaped}\"; }}"));
        prop_assert_eq!(records.get("a").unwrap().get::<&str>("s").unwrap(), &text);
        let mut json = Vec::new();
        records.write_json(&mut json).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
        prop_assert_eq!(json["a"]["s"].as_str(), Some(&text[..]));
    }

    #[test]
    fn blanks_and_comments_between_tokens_change_nothing(
        gaps in prop::collection::vec(select(&[" ", "\t", "\r\n", "/* a /* b */ */", " // c\n"][..]), 1..9),
    ) {
        let tokens = "class C < bits < 4 > b , int n = -1 > { bits < 2 > l = b { 3 - 2 } ; \
                      list < bits < 1 > > s = [ { 1 } ] ; \
                      dag d = ( ? : $a n , $b ) ; } foreach i = 0 ... 1 in if !eq ( i , 0 ) then def a # i : C < 9 > ; \
                      else let l = C < 4 , n = 2 > . l in def : C < 0b0001 > ;";
        let spread: String = tokens.split(' ').zip(gaps.iter().cycle()).flat_map(|(token, gap)| [token, gap]).collect();
        prop_assert_eq!(printed(&load(&spread)), printed(&load(tokens)));
    }

    #[test]
    fn damaged_text_is_evaluated_or_refused_at_a_line_of_it(
        sample in select(&SAMPLES[..]), at: Index, from: Index, length in 0..12usize,
    ) {
        let (at, from) = (at.index(sample.len()), from.index(sample.len() - length));
        let text = [&sample[..at], &sample[from..from + length], &sample[at + 1..]].concat();
        match Loader::new().load_text("test.td", &text) {
            Ok(records) => prop_assert!(printed(&records).contains("def ")),
            Err(error) => prop_assert!(error.location().is_some_and(|at| at.line as usize <= text.lines().count() + 1)),
        }
    }
}
