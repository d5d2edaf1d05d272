//! The back-end generator: records become a [`Model`], the model is checked, and Rust is written from it.
//!
//! ```no_run
//! // build.rs
//! use tdforge_tablegen::{Loader, generator};
//!
//! fn main() -> Result<(), tdforge_tablegen::Error> {
//!     generator::build(&Loader::new().include_dir("descriptions"), "descriptions/toy/toy.td", "toy.rs")
//! }
//! ```

mod description;
mod emit;
mod encodings;
mod exports;
mod instructions;
pub mod model;
mod rules;
mod summary;
mod tables;
mod tree;
mod types;

use std::path::Path;

pub use model::Model;
pub use summary::Summary;

use crate::{Error, Loader};
use description::Description;

type Result<T> = std::result::Result<T, Error>;

impl Model {
    /// Checks the model and returns it as formatted Rust for the 2024 edition.
    ///
    /// A target's code needs `tdforge-codegen-core`, and defines `TARGET`. A model with no target gives the generic
    /// vocabulary that the engine itself is built with.
    pub fn to_rust(&self) -> Result<String> {
        emit::file(&Description::new(self)?)
    }

    /// Checks the model and counts what is in it.
    pub fn summary(&self) -> Result<Summary> {
        Summary::new(&Description::new(self)?)
    }

    /// The model as RON text.
    pub fn to_ron(&self) -> Result<String> {
        let config = ron::ser::PrettyConfig::new().depth_limit(3);
        ron::ser::to_string_pretty(self, config).map_err(|error| Error::new(format!("cannot write RON: {error}")))
    }

    /// Reads what [`Self::to_ron`] wrote. The model is checked when it is used.
    pub fn from_ron(text: &str) -> Result<Model> {
        let options = ron::Options::default().with_recursion_limit(512);
        options.from_str(text).map_err(|error| Error::new(format!("not a target model: {error}")))
    }
}

/// For a build script: generates `$OUT_DIR/{output}` from the description `root`, and tells cargo to run the script
/// again when one of the files that were read changes.
pub fn build(loader: &Loader, root: impl AsRef<Path>, output: &str) -> Result<()> {
    let folder =
        std::env::var_os("OUT_DIR").ok_or_else(|| Error::new("OUT_DIR is not set: call this from build.rs"))?;
    let records = loader.load(root)?;
    records.print_rerun_if_changed();
    let path = Path::new(&folder).join(output);
    std::fs::write(&path, Model::new(&records)?.to_rust()?)
        .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}
