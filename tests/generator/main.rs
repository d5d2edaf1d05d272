//! Tests of the back-end generator, through its public API, on a toy target and on the descriptions that ship.

mod check;
mod coverage;
mod golden;
mod interpreter;
mod limits;
mod mistakes;
mod model;
mod reference;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use tdforge_tablegen::generator::Model;
use tdforge_tablegen::{Error, Loader, Location};

const DESCRIPTIONS: &str = tdforge_descriptions::DIR;
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/generator");

fn load(include_dir: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Model, Error> {
    Model::new(&Loader::new().include_dir(include_dir.as_ref()).include_dir(HERE).load(root)?)
}

/// The description `root` without the rules and intrinsics that `core/` gives every target.
fn own_part(root: impl AsRef<Path>) -> Result<Model, Error> {
    let is_own = |location: &Location| !Path::new(&location.file).starts_with(DESCRIPTIONS);
    let mut model = load(DESCRIPTIONS, root)?;
    for rules in [&mut model.selections, &mut model.expansions, &mut model.combines] {
        rules.retain(|rule| is_own(&rule.location));
    }
    model.intrinsics.retain(|intrinsic| is_own(&intrinsic.location));
    model.nodes.iter_mut().filter(|node| !is_own(&node.location)).for_each(|node| node.meaning.clear());
    Ok(model)
}

/// The toy target with `text` added, from the file `more.td` in `folder`.
fn toy_with(folder: &Path, text: &str) -> Result<Model, Error> {
    let root = folder.join("more.td");
    fs::write(&root, format!("include \"toy.td\"\n{text}\n")).unwrap();
    own_part(root)
}

/// Each target that ships, by its name.
fn shipped() -> Vec<(&'static str, Model)> {
    let model = |name| load(DESCRIPTIONS, format!("{DESCRIPTIONS}/{name}/{name}.td")).unwrap();
    tdforge::targets().iter().map(|target| (target.name, model(target.name))).collect()
}

/// The files in `folder` and below it.
fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}
