//! From files to syntax trees: the preprocessor, the pest grammar, and the map back to files and lines.
//!
//! The preprocessor splices all included files into one text without comments or needless blanks. The parser hands
//! out that text one statement at a time, so a mistake is found in reading order and no tree outlives its statement.

mod expected;
mod parser;
mod preprocess;
mod sources;

pub(crate) use expected::STATEMENT_WORDS;
pub(crate) use parser::{Cursor, Item, Node, Parser, Rule};
pub(crate) use preprocess::{Spliced, is_macro_name, preprocess};
pub(crate) use sources::{Pos, Sources, read_source};

/// Whether `byte` can be part of an identifier or number.
#[inline(always)]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_')
}
