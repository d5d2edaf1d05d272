//! The way in: options for reading a description, and the call that reads it.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::on_deep_stack;
use crate::records::Records;
use crate::{read, syntax};

/// Reads `.td` files into [`Records`].
///
/// The work runs on a thread of its own with a large stack, so deep input is safe whatever thread calls.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    include_dirs: Vec<PathBuf>,
    macros: Vec<String>,
    allow_unused_arguments: bool,
}

impl Loader {
    /// A loader with no include directories and no macros.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a directory in which `include` looks, after the working directory and those added before.
    #[must_use]
    pub fn include_dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.include_dirs.push(dir.as_ref().to_owned());
        self
    }

    /// Defines a macro for `#ifdef`.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>) -> Self {
        self.macros.push(name.into());
        self
    }

    /// Whether to leave out the warning about a template argument that is never used.
    #[must_use]
    pub fn allow_unused_arguments(mut self, allow: bool) -> Self {
        self.allow_unused_arguments = allow;
        self
    }

    /// Reads and evaluates the file at `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Records> {
        self.run(path.as_ref(), None)
    }

    /// Evaluates `text`, which messages call `name`.
    pub fn load_text(&self, name: impl AsRef<Path>, text: impl AsRef<str>) -> Result<Records> {
        self.run(name.as_ref(), Some(text.as_ref()))
    }

    fn run(&self, path: &Path, text: Option<&str>) -> Result<Records> {
        if let Some(name) = self.macros.iter().find(|name| !syntax::is_macro_name(name)) {
            return Err(Error::new(format!("`{name}` is no macro name: a macro is an identifier, and has no value")));
        }
        on_deep_stack(|| {
            let (sources, spliced) = syntax::preprocess(path, text, &self.include_dirs, &self.macros)?;
            let (store, warnings) = read::read(&sources, &spliced, !self.allow_unused_arguments)?;
            Ok(Records { store, sources, warnings })
        })
        .map_err(|cause| Error::new(format!("cannot start the evaluator's thread: {cause}")))?
    }
}
