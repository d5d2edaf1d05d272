//! Target knowledge stays in the descriptions, in a form that can be reasoned about.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use tdforge_tablegen::generator::Model;
use tdforge_tablegen::{Dag, Datum};

use crate::{files, shipped, toy_with};

#[test]
fn few_instructions_are_opaque_and_few_rules_use_rust() {
    for (name, model) in shipped() {
        let summary = model.summary().unwrap();
        assert!(summary.opaque_instructions * 10 <= summary.computing_instructions, "{name}: {summary:?}");
        assert!(summary.rules_with_rust * 20 <= summary.rules, "{name}: {summary:?}");
    }
}

#[test]
fn the_summary_counts_what_is_opaque_and_what_is_rust() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"def NOP : Instruction<(outs), (ins), "nop", []> { let Opaque = "it takes time"; }"#;
    let summary = toy_with(folder.path(), text).unwrap().summary().unwrap();
    assert_eq!((summary.instructions, summary.computing_instructions, summary.opaque_instructions), (8, 7, 1));
    assert_eq!(summary.rules_with_rust, 1);
}

/// The written rules that only repeat the meaning of the instruction that they give.
///
/// The generator refuses such a rule as a tie, unless the instruction's own rule has been turned off.
fn plain_rules(model: &Model) -> Vec<&str> {
    fn shape(dag: &Dag) -> String {
        let operands = dag.args.iter().map(|operand| match &operand.value {
            Datum::Dag(inner) => shape(inner),
            _ if operand.name.is_some() => "_".to_owned(),
            constant => format!("{constant:?}"),
        });
        format!("{}({})", dag.operator, operands.collect::<String>())
    }
    let plain = model.selections.iter().filter(|rule| {
        let [result] = &rule.results[..] else { return false };
        let meaning = model.instructions.iter().find(|one| one.id == result.operator).map(|one| &one.meaning[..]);
        rule.guards.is_empty()
            && result.args.iter().all(|operand| operand.value == Datum::Unset)
            && matches!(meaning, Some([meaning]) if shape(meaning) == shape(&rule.pattern))
    });
    plain.map(|rule| rule.id.as_str()).collect()
}

#[test]
fn no_plain_rule_is_written_out() {
    for (name, model) in shipped() {
        assert_eq!(plain_rules(&model), [""; 0], "{name}");
    }
    let text = r#"def OR : Binary<"or", (or $a, $b)> { let Selectable = false; }
                  def plain : Pat<(or i32:$x, $y), (OR $x, $y)>;"#;
    assert_eq!(plain_rules(&toy_with(tempfile::tempdir().unwrap().path(), text).unwrap()), ["plain"]);
}

/// What Rust code says outside its comments and its tests, in order.
#[derive(Default)]
pub struct Words {
    pub identifiers: Vec<String>,
    pub strings: Vec<String>,
}

pub fn words(code: &str) -> Words {
    fn gather(tokens: TokenStream, words: &mut Words) {
        for token in tokens {
            match token {
                TokenTree::Group(group) if group.stream().to_string().starts_with("doc =") => {}
                TokenTree::Group(group) => gather(group.stream(), words),
                TokenTree::Ident(identifier) => words.identifiers.push(identifier.to_string()),
                TokenTree::Literal(literal) => match syn::Lit::new(literal) {
                    syn::Lit::Str(text) => words.strings.push(text.value()),
                    syn::Lit::ByteStr(text) => words.strings.push(String::from_utf8_lossy(&text.value()).into()),
                    _ => {}
                },
                TokenTree::Punct(_) => {}
            }
        }
    }
    let mut words = Words::default();
    gather(code.split("\n#[cfg(test)]").next().unwrap().parse().unwrap(), &mut words);
    words
}

/// Each Rust file below a folder of the repository.
fn sources(folder: &str) -> impl Iterator<Item = (String, Words)> {
    let paths = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter();
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    paths.map(|path| (path.display().to_string(), words(&fs::read_to_string(path).unwrap())))
}

#[test]
fn the_engine_and_the_generator_name_no_target() {
    const NAMES: &[&str] = &["ptx", "nvvm", "cuda", "amdg", "gfx", "sgpr", "vgpr", "agpr", "spirv", "dxil"];
    let mut found = Vec::new();
    for (path, words) in sources("codegen-core/src").chain(sources("tablegen/src")) {
        let texts = words.identifiers.iter().chain(&words.strings).map(|text| text.to_lowercase());
        let named = texts.filter(|text| text.starts_with("sm_") || NAMES.iter().any(|name| text.contains(name)));
        found.extend(named.map(|text| format!("{path}: {text}")));
    }
    assert_eq!(found, [""; 0]);
}

/// An upper bound: a word like `and` in a message counts too.
#[test]
fn hand_written_rust_names_few_ptx_instructions() {
    let (_, model) = shipped().into_iter().find(|target| target.0 == "nvptx").unwrap();
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let first_words = model.instructions.iter().filter_map(|one| one.syntax.split(is_separator).next());
    let mnemonics: BTreeSet<&str> = first_words.filter(|word| !word.is_empty()).chain(["call"]).collect();
    let mut named = BTreeSet::new();
    for (_, words) in sources("src/backends/nvptx") {
        let in_text = words.strings.iter().flat_map(|text| text.split(is_separator));
        named.extend(in_text.filter(|word| mnemonics.contains(word)).map(str::to_owned));
        named.extend(words.identifiers.into_iter().filter(|word| model.instructions.iter().any(|one| one.id == *word)));
    }
    assert!(named.contains("call") && named.len() <= 25, "{named:?}");
}
