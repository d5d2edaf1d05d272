//! Interned strings. Names and string values share one table, so a string finds the record of its name at once.

use std::hash::Hasher;

use super::table::{IdTable, mix};
use super::{ClassId, DefId, Val};
use crate::syntax::STATEMENT_WORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sym(pub u32);

/// The words that are interned first, ahead of those that start a statement. All but the first two are reserved.
const WORDS: [&str; 15] =
    ["", "NAME", "bit", "int", "string", "code", "dag", "true", "false", "bits", "list", "field", "in", "then", "else"];

impl Sym {
    pub const EMPTY: Self = Self(0);
    pub const NAME: Self = Self(1);
    pub const BIT: Self = Self(2);
    pub const INT: Self = Self(3);
    pub const STRING: Self = Self(4);
    pub const CODE: Self = Self(5);
    pub const DAG: Self = Self(6);
    pub const TRUE: Self = Self(7);
    pub const FALSE: Self = Self(8);

    pub fn is_reserved(self) -> bool {
        self.0 > Self::NAME.0 && (self.0 as usize) < WORDS.len() + STATEMENT_WORDS.len()
    }
}

/// One string, and what goes by it.
pub(crate) struct Symbol {
    start: u32,
    end: u32,
    /// The string as a value, once that was needed.
    pub value: Option<Val>,
    pub def: Option<DefId>,
    pub class: Option<ClassId>,
}

pub(crate) struct Symbols {
    text: String,
    entries: Vec<Symbol>,
    table: IdTable,
}

impl Symbols {
    pub fn new() -> Self {
        let mut symbols = Self { text: String::new(), entries: Vec::new(), table: IdTable::default() };
        for word in WORDS.into_iter().chain(STATEMENT_WORDS) {
            symbols.intern(word);
        }
        symbols
    }

    fn hash(text: &str) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        hasher.write(text.as_bytes());
        mix(hasher.finish(), 0)
    }

    fn find_hashed(&self, hash: u64, text: &str) -> Option<Sym> {
        self.table.find(hash, |id| self.text(Sym(id as u32)) == text).map(|id| Sym(id as u32))
    }

    pub fn find(&self, text: &str) -> Option<Sym> {
        self.find_hashed(Self::hash(text), text)
    }

    pub fn intern(&mut self, text: &str) -> Sym {
        let hash = Self::hash(text);
        if let Some(sym) = self.find_hashed(hash, text) {
            return sym;
        }
        let (id, start) = (self.entries.len(), self.text.len() as u32);
        self.text.push_str(text);
        self.entries.push(Symbol { start, end: self.text.len() as u32, value: None, def: None, class: None });
        self.table.insert(hash, id);
        Sym(id as u32)
    }

    pub fn text(&self, sym: Sym) -> &str {
        let entry = self.get(sym);
        &self.text[entry.start as usize..entry.end as usize]
    }

    #[inline(always)]
    pub fn get(&self, sym: Sym) -> &Symbol {
        &self.entries.as_slice()[sym.0 as usize]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, sym: Sym) -> &mut Symbol {
        &mut self.entries.as_mut_slice()[sym.0 as usize]
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.entries.len() * (size_of::<Symbol>() + 16)
    }
}
