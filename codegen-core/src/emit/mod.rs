//! Writers of finished code.

mod text;

pub use text::{Counts, Names, TextWriter, write_number};
