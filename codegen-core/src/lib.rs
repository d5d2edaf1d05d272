//! The engine of tdforge: the IR, the LLVM IR reader, the passes, and table-driven legalization and selection.
//!
//! It names no target and keeps no global state. A back end reaches it as one `&'static` [`target::Target`].

pub mod analysis;
pub mod backend;
mod context;
mod diagnostic;
pub mod emit;
pub mod explain;
pub mod ir;
pub mod llvm;
pub mod machine;
pub mod passes;
pub mod pipeline;
pub mod rules;
pub mod target;
pub mod verify;

pub use context::{Context, FpContract, Options, Unit};
pub use diagnostic::{Diagnostic, Result};
