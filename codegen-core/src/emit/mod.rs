//! Writers of finished code.

mod data;
pub mod object;
mod text;

pub use data::{Address, Data};
pub use text::{Counts, Names, TextWriter, write_number};
