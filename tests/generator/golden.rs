//! The generated Rust, in one file of `tests/golden` for each kind of table.
//!
//! `INSTA_UPDATE=always cargo test --workspace` rewrites them, and every other snapshot.

use std::collections::BTreeMap;
use std::path::Path;

use syn::Item;

use crate::{DESCRIPTIONS, HERE, files, load, own_part};

fn assert_golden(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../golden", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// The kind of table that an item of the generated file belongs to.
fn kind(item: &Item) -> &'static str {
    let name = match item {
        Item::Enum(_) | Item::Impl(_) => return "enums",
        Item::Static(item) => item.ident.to_string(),
        Item::Const(item) => item.ident.to_string(),
        Item::Mod(item) => item.ident.to_string(),
        Item::Fn(item) => item.sig.ident.to_string(),
        _ => String::new(),
    };
    match name.as_str() {
        "predicate" | "PREDICATES" | "PROCESSORS" => "processors",
        "CLASSES" | "LEGAL_TYPES" => "registers",
        "SPACES" | "SCOPES" | "VECTOR_ACCESSES" => "memory",
        "node" | "NODES" | "MEMORY_NODES" => "nodes",
        "INTRINSICS" => "intrinsics",
        "operand" | "inst" | "INSTRUCTIONS" => "instructions",
        "CONVENTIONS" | "cc_toy" => "conventions",
        "test_of" => "keyed-tables",
        "actions" => "actions",
        "trees" => "trees",
        "RECIPES" | "LEAVES" => "recipes",
        "traits" | "data" => "data",
        "sequence" => "sequences",
        _ if ["CODING_", "FIELDS_", "SYNTAX_", "SHAPE_"].iter().any(|start| name.starts_with(start)) => "encodings",
        _ => "target",
    }
}

#[test]
fn a_target_s_tables() {
    // Without the rest of `core/`, an edit there seldom changes these files.
    const USED: &[&str] = &["imm", "br", "setcc", "add", "sub", "mul", "and", "shl", "fadd", "load", "builtin_op_end"];
    let mut model = own_part(format!("{HERE}/toy.td")).unwrap();
    model.nodes.retain(|node| USED.contains(&node.id.as_str()) || node.id.starts_with("toy_"));
    model.exports.retain(|export| ["Bank", "FixedRegister", "Stall"].contains(&export.class.as_str()));
    let code = model.to_rust().unwrap();
    let mut kinds: BTreeMap<&str, Vec<Item>> = BTreeMap::new();
    for item in syn::parse_file(&code).unwrap().items {
        kinds.entry(kind(&item)).or_default().push(item);
    }
    let on_disk = files(Path::new(&format!("{HERE}/../golden"))).into_iter();
    let on_disk = on_disk.filter(|path| path.extension().is_some_and(|extension| extension == "snap"));
    for name in on_disk.map(|path| path.file_stem().unwrap().display().to_string()) {
        assert!(name == "generic" || kinds.contains_key(name.as_str()), "nothing is generated for `{name}`");
    }
    for (kind, items) in kinds {
        assert_golden(kind, &prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items }));
    }
}

/// What the engine is built with, cut down to a few records of each class.
#[test]
fn the_generic_vocabulary() {
    let mut model = load(DESCRIPTIONS, format!("{DESCRIPTIONS}/core/generic.td")).unwrap();
    model.nodes.retain(|node| ["imm", "setcc", "add", "load", "builtin_op_end"].contains(&node.id.as_str()));
    model.enums.retain(|record| record.id == "CondCode");
    model.members.retain(|member| ["SETEQ", "SETNE"].contains(&member.id.as_str()));
    model.convention_ids.truncate(2);
    model.intrinsics.clear();
    let places = model.nodes.iter_mut().map(|node| &mut node.location);
    places.chain(model.enums.iter_mut().map(|record| &mut record.location)).for_each(|place| place.line = 1);
    assert_golden("generic", &model.to_rust().unwrap());
}
