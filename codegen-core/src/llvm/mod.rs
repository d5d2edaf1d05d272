//! Reads LLVM IR into a verified [`Module`] that mirrors it. Intrinsics are still plain calls, and no target is needed.
//!
//! `text` decodes the syntax. What does not depend on the syntax stands beside it: `body` and `constants` put a
//! function together, `symbols` a module, and [`crate::verify`] checks the outcome. Time and memory are linear in the
//! input, and nothing recurses deeper than [`limits::MAX_NESTING`].

mod body;
mod constants;
pub(crate) mod keywords;
mod symbols;
mod text;

use crate::ir::Module;
use crate::{Diagnostic, Result};

/// Input past one of these is refused. See also `MAX_INT_BITS` and `MAX_LANES` of [`crate::ir::Type`].
pub mod limits {
    /// The size of the input.
    pub const MAX_INPUT_BYTES: usize = 1 << 30;
    /// How deep types, and constants, may nest.
    pub const MAX_NESTING: u32 = 64;
    /// The scalars in an aggregate that is held as a value: an operand, result or parameter.
    pub const MAX_VALUE_SCALARS: u64 = 1 << 16;
    /// The scalars in a type that is only held in memory.
    pub const MAX_MEMORY_SCALARS: u64 = 1 << 38;
    /// The different `syncscope` names in one module.
    pub const MAX_SCOPES: usize = 64;
}

/// Reads and verifies a module in the text form of LLVM 22.
pub fn read(text: &[u8]) -> Result<Module> {
    if text.starts_with(b"BC\xc0\xde") || text.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(Diagnostic::at(0, "this is LLVM bitcode, and only the text form can be read")
            .note("`llvm-dis` turns bitcode into text"));
    }
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(Diagnostic::at(0, "the file is UTF-16, and only UTF-8 can be read"));
    }
    if text.len() > limits::MAX_INPUT_BYTES {
        return Err(Diagnostic::at(0, format!("the input is over the limit of {} bytes", limits::MAX_INPUT_BYTES)));
    }
    text::parse(text)
}
