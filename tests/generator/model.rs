//! The generated code follows from the model, and the model from the descriptions.

use std::fs;
use std::path::Path;

use tdforge_tablegen::generator::Model;

use crate::{DESCRIPTIONS, HERE, files, load, shipped};

#[test]
fn ron_gives_back_the_same_model() {
    for (name, model) in shipped() {
        assert!(Model::from_ron(&model.to_ron().unwrap()).unwrap() == model, "{name}");
    }
}

#[test]
fn a_model_from_ron_is_checked_and_gives_the_same_code() {
    let model = load(DESCRIPTIONS, format!("{HERE}/toy.td")).unwrap();
    let text = model.to_ron().unwrap();
    assert!(Model::from_ron(&text).unwrap().to_rust().unwrap() == model.to_rust().unwrap());

    let renamed = Model::from_ron(&text.replace("Id: \"Multiplier\"", "Id: \"Gone\"")).unwrap();
    assert!(renamed.to_rust().unwrap_err().message().contains("`Multiplier`"));
    assert!(Model::from_ron(&text[..text.len() / 2]).unwrap_err().message().starts_with("not a target model"));
}

#[test]
fn a_changed_compare_mode_changes_its_row_and_nothing_else() {
    let copy = tempfile::tempdir().unwrap();
    for file in files(Path::new(DESCRIPTIONS)) {
        let to = copy.path().join(file.strip_prefix(DESCRIPTIONS).unwrap());
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(&file, to).unwrap();
    }
    let generate = || load(copy.path(), copy.path().join("nvptx/nvptx.td")).unwrap().to_rust().unwrap();
    let before = generate();
    let path = copy.path().join("nvptx/compare.td");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("SETUNE, ComparedFloats, Cmp_neu", "SETUNE, ComparedFloats, Cmp_nan")).unwrap();
    let after = generate();

    let changed: Vec<_> = before.lines().zip(after.lines()).enumerate().filter(|(_, (old, new))| old != new).collect();
    let [(line, (old, new))] = changed[..] else { panic!("the changed lines are {changed:?}") };
    assert!(old.contains("CompareMode::Cmp_neu") && new.contains("CompareMode::Cmp_nan"), "{old} became {new}");
    let earlier: String = after.lines().take(line + 1).collect();
    assert!(earlier.rsplit("CondCode::").next().unwrap().starts_with("SETUNE"));
}
