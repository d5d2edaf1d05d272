//! GPU back ends generated from TableGen descriptions: LLVM IR in, loadable code out, with no LLVM.
//!
//! ```
//! let source = "define ptx_kernel void @clear(ptr %p) {\n  store i32 0, ptr %p\n  ret void\n}";
//! let request = tdforge::Request { processor: Some("sm_90".to_owned()), ..Default::default() };
//! let output = tdforge::compile(source.as_bytes(), &request)?;
//! assert!(String::from_utf8_lossy(&output.bytes).contains(".entry clear("));
//! # Ok::<(), tdforge::Error>(())
//! ```
//!
//! There is no global state, so any number of threads can compile at once.

mod backends;
mod error;

pub use error::{Error, Position};
pub use tdforge_codegen_core::backend::{FileType, KernelFigures, Output, Request};
pub use tdforge_codegen_core::emit::Counts;
pub use tdforge_codegen_core::explain::{Explained, Explanation, Maker, Question};
pub use tdforge_codegen_core::llvm::limits::MAX_INPUT_BYTES;
pub use tdforge_codegen_core::pipeline::{Inspection, Log};
pub use tdforge_codegen_core::rules::Recipe;
use tdforge_codegen_core::target::PredicateKind;
pub use tdforge_codegen_core::{FpContract, Options};

/// Compiles a module of LLVM IR in text form.
pub fn compile(source: &[u8], request: &Request) -> Result<Output, Error> {
    tdforge_codegen_core::backend::compile(backends::ALL, source, request).map_err(|error| Error::new(&error, source))
}

/// A back end of this build, with the names that a [`Request`] can give it.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: &'static str,
    /// The first words of the triples that it serves.
    pub architectures: &'static [&'static str],
    pub default_processor: &'static str,
    pub processors: Vec<&'static str>,
    pub features: Vec<&'static str>,
    pub passes: Vec<&'static str>,
    pub rules: &'static [Recipe],
}

pub fn targets() -> Vec<Target> {
    let targets = backends::ALL.iter().map(|backend| {
        let tables = backend.tables;
        let features = tables.predicates.iter().filter(|entry| matches!(entry.kind, PredicateKind::Feature { .. }));
        Target {
            name: tables.name,
            architectures: tables.architectures,
            default_processor: tables.default_processor,
            processors: tables.processors.iter().map(|processor| processor.name).collect(),
            features: features.map(|feature| feature.text).collect(),
            passes: (backend.passes)(),
            rules: tables.recipes,
        }
    });
    targets.collect()
}
