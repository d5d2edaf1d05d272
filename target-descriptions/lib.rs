//! The location of tdforge's `.td` files.
//!
//! Nothing is embedded, so an edit to one description rebuilds only what was generated from it.

/// The include path of every description: it holds `core/` and a folder for each shipped target.
pub const DIR: &str = env!("CARGO_MANIFEST_DIR");
