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

mod build;
mod check;
mod description;
mod emit;
mod encodings;
mod errors;
mod exports;
mod instructions;
pub mod model;
mod rules;
mod summary;
mod tables;
mod tree;
mod types;

pub use build::build;
pub use check::{Finding, Note, Severity};
pub use model::Model;
pub use summary::Summary;

use crate::Error;
use description::Description;

type Result<T> = std::result::Result<T, Error>;

impl Model {
    /// Checks the model and returns it as formatted Rust for the 2024 edition.
    ///
    /// A target's code needs `tdforge-codegen-core`, and defines `TARGET`. A model with no target gives the generic
    /// vocabulary that the engine itself is built with.
    pub fn to_rust(&self) -> Result<String> {
        emit::format(emit::tokens(&Description::new(self)?)?.0)
    }

    /// All that is wrong with the model, in the order of the source. What is missing shows once there is no error.
    pub fn check(&self) -> Vec<Finding> {
        check::run(self).map_or_else(|error| Finding::all_of(&error), |(_, warnings)| warnings)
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
