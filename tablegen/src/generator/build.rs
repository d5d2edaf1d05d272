//! The generator as a build script calls it.
//!
//! Cargo runs a whole script again when any file that it has read changes. So each output has a stamp beside it, which
//! says what it was made from, and an output whose stamp still holds costs only the reading of those files.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Model, Result, check, emit};
use crate::{Error, Loader};

#[derive(Serialize, Deserialize)]
struct Stamp {
    files: Vec<PathBuf>,
    fingerprint: u64,
    warnings: Vec<String>,
}

/// For a build script: generates `$OUT_DIR/{output}` from the description `root`, and tells cargo to run the script
/// again when one of the files that were read changes.
///
/// The errors of [`Model::check`] fail the call, and its warnings go to cargo. If neither the script nor those files have
/// changed, nothing is generated, so one script can serve several targets.
pub fn build(loader: &Loader, root: impl AsRef<Path>, output: &str) -> Result<()> {
    let folder =
        std::env::var_os("OUT_DIR").ok_or_else(|| Error::new("OUT_DIR is not set: call this from build.rs"))?;
    let stamp = refresh(loader, root.as_ref(), &Path::new(&folder).join(output))?;
    stamp.files.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    stamp.warnings.iter().flat_map(|text| text.lines()).for_each(|line| println!("cargo::warning={line}"));
    Ok(())
}

fn refresh(loader: &Loader, root: &Path, output: &Path) -> Result<Stamp> {
    let stamp_path = output.with_added_extension("stamp");
    let old = fs::read_to_string(&stamp_path).ok().and_then(|text| ron::from_str::<Stamp>(&text).ok());
    if let Some(old) = old.filter(|old| fingerprint(loader, root, &old.files, output) == Some(old.fingerprint)) {
        return Ok(old);
    }

    let started = std::time::SystemTime::now();
    let records = loader.load(root)?;
    let (tokens, warnings) = check::run(&Model::new(&records)?)?;
    write_if_changed(output, &emit::format(tokens)?)?;

    let files: Vec<PathBuf> = records.files().map(Path::to_owned).collect();
    // A file that was saved during the run may differ from what was read.
    let fingerprint = fingerprint(loader, root, &files, output);
    let is_settled = files.iter().all(|path| path.metadata().and_then(|m| m.modified()).is_ok_and(|at| at < started));
    let warnings = warnings.iter().map(ToString::to_string).collect();
    let stamp = Stamp { files, fingerprint: fingerprint.filter(|_| is_settled).unwrap_or(0), warnings };
    // A path that is not Unicode cannot be written, and then there is no stamp.
    write_if_changed(&stamp_path, &ron::to_string(&stamp).unwrap_or_default())?;
    Ok(stamp)
}

/// Of the running program, its options, what it reads and what it has written.
fn fingerprint(loader: &Loader, root: &Path, files: &[PathBuf], output: &Path) -> Option<u64> {
    let program = std::env::current_exe().and_then(fs::metadata).ok()?;
    let mut hasher = DefaultHasher::new();
    (program.modified().ok()?, program.len(), format!("{loader:?}"), root).hash(&mut hasher);
    for path in files.iter().map(PathBuf::as_path).chain([output]) {
        (path, fs::read(path).ok()?).hash(&mut hasher);
    }
    Some(hasher.finish())
}

fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    fs::write(path, text).map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::{Duration, SystemTime};

    use super::refresh;
    use crate::Loader;

    #[test]
    fn only_a_change_to_what_was_read_generates_again() {
        let folder = tempfile::tempdir().unwrap();
        let [root, part, output] = ["root.td", "part.td", "out.rs"].map(|name| folder.path().join(name));
        let save = |path: &std::path::Path, text: &str| {
            fs::write(path, text).unwrap();
            let file = fs::File::options().write(true).open(path).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        };
        let classes = ["ValueType", "TypeList", "TypeVar", "Enum", "Member", "KeyedTable", "Builtin", "RustExpression"];
        let classes: String = classes.iter().map(|name| format!("class {name};\n")).collect();
        save(
            &root,
            &(classes
                + r#"class Intrinsic; class SDNode; class ConventionId { string Text = "first"; int Number = 0; }
                     def list_of; def profile { dag Results = (list_of); dag Operands = (list_of); }
                     def builtin_op_end : SDNode {
                       list<int> Properties = []; list<dag> Meaning = []; list<int> UniformOperands = [];
                       string Primitive = ""; string Opaque = ""; string ErrorBound = ""; int ResultBits = 0;
                       Signature Profile = profile;
                     }
                     include "part.td""#)
                .replace("def profile", "class Signature; def profile : Signature"),
        );
        save(&part, "def first : ConventionId;");
        let loader = Loader::new().include_dir(folder.path());
        let generated = || refresh(&loader, &root, &output).map(|_| fs::read_to_string(&output).unwrap()).unwrap();
        assert!(generated().contains("\"first\""));

        // A stamp that still holds is taken at its word, so a warning that is planted in it comes back.
        let stamp = output.with_added_extension("stamp");
        fs::write(&stamp, fs::read_to_string(&stamp).unwrap().replace("warnings:[]", "warnings:[\"kept\"]")).unwrap();
        assert_eq!(refresh(&loader, &root, &output).unwrap().warnings, ["kept"]);

        save(&part, "def first : ConventionId { let Text = \"other\"; }");
        assert!(generated().contains("\"other\""));
        fs::write(&output, "").unwrap();
        assert!(generated().contains("\"other\""));
    }
}
