//! Tests of the LLVM IR reader, its verifier and the printer.

mod errors;
mod generator;
mod limits;
mod meaning;
mod outline;
mod profile;
mod round_trip;

use tdforge_codegen_core::ir::Module;
use tdforge_codegen_core::{Diagnostic, llvm};

const TOUR: &str = include_str!("tour.ll");

fn read(text: &str) -> Module {
    llvm::read(text.as_bytes()).unwrap_or_else(|error| panic!("{}", located(text, &error)))
}

/// The message, then the line that it is about with a mark under the place.
fn located(text: &str, error: &Diagnostic) -> String {
    let offset = error.offset().expect("every error of the reader has a place") as usize;
    let start = text[..offset].rfind('\n').map_or(0, |index| index + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let notes: String = error.notes().iter().map(|note| format!(" ({note})")).collect();
    format!("{}{notes}\n  | {line}\n  | {}^", error.message(), " ".repeat(offset - start))
}
