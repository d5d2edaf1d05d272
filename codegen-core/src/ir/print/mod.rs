//! Prints the IR as text.
//!
//! What LLVM has is written as LLVM writes it, so a module that has just been read comes out as valid LLVM IR. Any
//! other node is its name, its result types and its typed operands. Values are numbered in the order of the text, and
//! blocks keep their index. A body that a faulty pass has broken is still printed.

mod constants;
mod function;
mod globals;
mod instructions;
mod metadata;

use std::fmt;

use self::function::Printer;
use super::{Body, Module};
use crate::Context;

/// The module as LLVM IR, which [`crate::llvm::read`] reads back to the same module. It must be as that gave it.
pub fn module(module: &Module) -> String {
    fmt::from_fn(|f| globals::write_module(module, f)).to_string()
}

/// The function of `cx` with this body, after any pass.
pub fn body(body: &Body, cx: &Context) -> String {
    let printer = Printer::new(cx.module, body, Some(cx.target));
    fmt::from_fn(|f| printer.write_function(cx.symbol, cx.function, None, f)).to_string()
}

/// The items with commas between them.
fn list<T: fmt::Display>(items: impl IntoIterator<Item = T> + Clone) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let separators = std::iter::once("").chain(std::iter::repeat(", "));
        items.clone().into_iter().zip(separators).try_for_each(|(item, separator)| write!(f, "{separator}{item}"))
    })
}

/// `text` if it `applies`, and otherwise nothing.
fn when(applies: bool, text: &str) -> &str {
    if applies { text } else { "" }
}
