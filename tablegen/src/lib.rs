//! The TableGen language in Rust, and a generator of compiler back ends.
//!
//! [`Loader`] reads `.td` files into the same [`Records`] as `llvm-tblgen`, and needs no LLVM.
//!
//! ```
//! use serde::Deserialize;
//!
//! #[derive(Deserialize)]
//! struct Opcode {
//!     #[serde(alias = "$name")]
//!     name: String,
//!     byte: u8,
//! }
//!
//! let text = "class Opcode<bits<8> c> { bits<8> byte = c; }
//!             foreach n = 0...1 in def Push#n : Opcode<!add(16, n)>;";
//! let records = tdforge_tablegen::Loader::new().load_text("opcodes.td", text)?;
//! let opcodes: Vec<Opcode> = records.all("Opcode")?;
//! assert_eq!((opcodes[1].name.as_str(), opcodes[1].byte), ("Push1", 17));
//! # Ok::<(), tdforge_tablegen::Error>(())
//! ```
//!
//! # serde
//!
//! A struct's fields are the record's fields of the same names. The record may have more.
//!
//! | TableGen | Rust |
//! | --- | --- |
//! | `bit` | `bool` |
//! | `int`, `bits<n>` | any integer that holds the value; `bits<n>` is also a sequence, least significant bit first |
//! | `string`, `code` | `String`, `&str`, or the enum variant of that name |
//! | `list<T>` | `Vec<T>`, an array or a tuple |
//! | `dag` | [`Dag`] |
//! | a record | `String` (its name), a struct or map (its fields), or the variant named like it or its nearest class |
//! | `?`, or a field that the record lacks | `None` |
//! | anything | [`Datum`] |
//!
//! Five more fields come from the record itself: `$name` (`String`), `$location` and `$origin` (each a
//! [`Location`], as [`Record::location`] and [`Record::origin`] give it), `$anonymous`
//! (`bool`) and `$classes` (`Vec<String>`). Ask for one with `#[serde(rename = "$name")]`, or with
//! `#[serde(alias = "$name")]` if the struct is also written as RON, whose identifiers cannot hold a `$`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod datum;
mod de;
mod dump;
mod error;
mod eval;
#[cfg(feature = "generator")]
pub mod generator;
mod limits;
mod loader;
mod read;
mod records;
mod store;
mod syntax;
mod value;

pub use datum::{Dag, DagArg, Datum};
pub use error::{Error, Location, Warning};
pub use loader::Loader;
pub use records::{Field, Record, Records};
pub use value::{DagRef, Elements, Expression, Value};
