//! Generates the engine's vocabulary: value types, enums and generic nodes.

use std::path::Path;

use tdforge_tablegen::{Error, Loader, generator};

fn main() -> Result<(), Error> {
    let folder = Path::new(tdforge_descriptions::DIR);
    generator::build(&Loader::new().include_dir(folder), folder.join("core/generic.td"), "generic.rs")
}
