//! Identifiers and strings. Whatever bytes a name has in the input, it is one token here, and no two names meet.

use std::fmt::{self, Display, Write};

use rustc_hash::FxHashMap;
use tdforge_codegen_core::ir::{Module, SymbolId, display_name};
use tdforge_codegen_core::{Diagnostic, Result};

pub struct Names<'a> {
    module: &'a Module,
    /// What the names that we make up start with. No symbol's name does.
    pub prefix: String,
    /// The local symbols whose own names are no identifiers.
    renamed: FxHashMap<SymbolId, String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        let dollars =
            module.symbols.values().map(|symbol| symbol.name.iter().take_while(|&&byte| byte == b'$').count());
        let prefix = "$".repeat(dollars.max().unwrap_or(0) + 1);
        let unfit = module.symbols.iter().filter(|(_, symbol)| !is_identifier(&symbol.name));
        let renamed = unfit.filter(|(_, symbol)| symbol.is_local() || symbol.name.is_empty()).map(|(id, symbol)| {
            let readable =
                symbol.name.iter().map(|&byte| if byte.is_ascii_alphanumeric() { byte as char } else { '_' });
            (id, format!("{prefix}{}_{}", id.as_u32(), readable.collect::<String>()))
        });
        Names { module, renamed: renamed.collect(), prefix }
    }

    /// A symbol's identifier. One that other modules or the host can see must keep its name.
    pub fn symbol(&self, id: SymbolId) -> Result<&str> {
        let symbol = &self.module.symbols[id];
        let own = str::from_utf8(&symbol.name).ok().filter(|_| is_identifier(&symbol.name) && !symbol.is_intrinsic());
        own.or(self.renamed.get(&id).map(String::as_str)).ok_or_else(|| {
            let message =
                format!("`@{}` is not a PTX identifier, and is not local to the module", display_name(&symbol.name));
            Diagnostic::at(symbol.offset, message).note("an identifier has letters, digits, `_` and `$`")
        })
    }
}

fn is_identifier(name: &[u8]) -> bool {
    let starts_well = match name {
        [] | b"WARP_SZ" => false,
        [only] => only.is_ascii_alphabetic(),
        [first, ..] => !first.is_ascii_digit(),
    };
    starts_well && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$')
}

/// A string literal. PTX text is ASCII, so other bytes are octal escapes.
pub fn quoted(text: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in text {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:03o}")?,
            }
        }
        f.write_char('"')
    })
}
