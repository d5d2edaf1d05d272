//! Includes, macros, and files as people save them.

use std::fs;
use std::path::Path;

use tdforge_tablegen::Loader;
use tempfile::TempDir;

use crate::{load, printed};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

fn message(dir: &Path) -> String {
    let error = Loader::new().include_dir(dir).load(dir.join("root.td")).unwrap_err();
    error.to_string().replace(&dir.join("").display().to_string(), "")
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = include_str!("../language/tokens.td").replace("\r\n", "\n");
    let expected = printed(&load(&text));
    for variant in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("{text}#ifdef X\n#endif"),
        text.trim_end().into(),
    ] {
        let dir = folder(&[("größe/é.td", &variant), ("root.td", "\u{feff}include \"größe/é.td\" // ¡sí!")]);
        let records = Loader::new().include_dir(dir.path()).load(dir.path().join("root.td")).unwrap();
        assert_eq!(printed(&records), expected);
    }
}

#[test]
fn a_file_that_is_not_utf8_is_named() {
    let dir = folder(&[("root.td", "include \"latin.td\"")]);
    fs::write(dir.path().join("latin.td"), b"// caf\xe9\n").unwrap();
    let message = message(dir.path());
    assert!(
        message.starts_with("root.td:1:9: error: cannot read `latin.td`") && message.contains("UTF-8"),
        "{message}"
    );
}

#[test]
fn a_missing_root_file_is_named() {
    assert!(message(folder(&[]).path()).starts_with("error: cannot read `root.td`: "));
}

#[test]
fn the_first_include_directory_wins_and_each_file_is_listed_once() {
    let guarded = "#ifndef SEEN\n#define SEEN\ninclude \"a.td\"\ndef first;\n#endif\n";
    let root =
        "include \"a.td\"\ninclude \"a.td\"\n#ifdef MORE\ndef list_ { list<int> l = [include \"b.td\"]; }\n#endif";
    let dir = folder(&[("one/a.td", guarded), ("two/a.td", "def second;"), ("two/b.td", "1, 2"), ("root.td", root)]);
    let [one, two, root] = ["one", "two", "root.td"].map(|name| dir.path().join(name));
    let loader = Loader::new().include_dir(&one).include_dir(&two);
    assert_eq!(loader.load(&root).unwrap().files().collect::<Vec<_>>(), [&root, &one.join("a.td")]);

    let records = loader.define("MORE").load(&root).unwrap();
    assert_eq!(format!("{records:?}"), "{first, list_}");
    assert_eq!(records.get("list_").unwrap().get::<Vec<u8>>("l").unwrap(), [1, 2]);
    assert_eq!(records.files().count(), 3);
}

#[test]
fn a_macro_has_no_value() {
    let error = Loader::new().define("A=1").load_text("a.td", "").unwrap_err();
    assert!(error.message().starts_with("`A=1` is no macro name"));
}

#[test]
fn an_error_shows_the_chain_of_includes() {
    let dir = folder(&[("root.td", "\ninclude \"a.td\""), ("a.td", "include \"b.td\""), ("b.td", "def x : Nothing;")]);
    insta::assert_snapshot!(message(dir.path()));
}

#[test]
fn an_earlier_mistake_is_reported_before_a_missing_include() {
    let dir = folder(&[("root.td", "def x : Nothing;\ninclude \"absent.td\"")]);
    assert!(message(dir.path()).starts_with("root.td:1:9: error: there is no class"));
}

#[test]
fn an_include_cycle_is_refused() {
    let dir = folder(&[("root.td", "include \"a.td\""), ("a.td", "include \"root.td\"")]);
    let message = message(dir.path());
    assert!(message.starts_with("a.td:1:9: error: `root.td` includes itself without end"), "{message}");
    assert!(message.lines().count() < 20);
}
