//! Generates the tables of each back end whose feature is on.

use std::path::Path;

use tdforge_tablegen::{Error, Loader, generator};

const TARGETS: &[(&str, bool)] = &[("nvptx", cfg!(feature = "nvptx")), ("amdgpu", cfg!(feature = "amdgpu"))];

fn main() -> Result<(), Error> {
    let folder = Path::new(tdforge_descriptions::DIR);
    for (name, _) in TARGETS.iter().filter(|target| target.1) {
        let root = folder.join(name).join(format!("{name}.td"));
        generator::build(&Loader::new().include_dir(folder), root, &format!("{name}.rs"))?;
    }
    Ok(())
}
