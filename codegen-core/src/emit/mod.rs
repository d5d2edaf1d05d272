//! Writers of finished code.

mod data;
mod text;

pub use data::{Address, Data};
pub use text::{Counts, Names, TextWriter, write_number};
