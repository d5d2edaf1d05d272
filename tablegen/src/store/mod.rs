//! Everything that evaluation makes: strings, types, values, classes and records, all behind 32-bit handles.
//!
//! The store knows nothing of statements or scopes and never fails. The evaluator checks the limits.

mod ops;
mod print;
mod records;
mod symbols;
mod table;
mod types;
mod values;

pub(crate) use ops::Op;
pub(crate) use print::Printer;
pub(crate) use records::{Check, ClassId, DefId, Event, FieldDecl, History, LayoutId, Parameter, RecordData};
pub(crate) use symbols::Sym;
pub(crate) use types::{Ty, Type};
pub(crate) use values::{Val, Value, trigger};

pub(crate) struct Store {
    pub symbols: symbols::Symbols,
    pub types: types::Types,
    values: values::Values,
    classes: Vec<records::Class>,
    defs: Vec<records::Def>,
    layouts: Vec<records::Layout>,
    links: Vec<records::Link>,
    /// The finished records, in the order in which they were finished.
    pub finished: Vec<DefId>,
    /// The memory of records and layouts, which is counted as they are made.
    pub other_bytes: usize,
}

impl Store {
    pub fn new() -> Self {
        let mut store = Self {
            symbols: symbols::Symbols::new(),
            types: types::Types::new(),
            values: values::Values::default(),
            classes: Vec::new(),
            defs: Vec::new(),
            layouts: vec![records::Layout::default()],
            links: Vec::new(),
            finished: Vec::new(),
            other_bytes: 0,
        };
        store.seed_values();
        store
    }

    /// About how much memory the store has taken.
    pub fn bytes(&self) -> usize {
        self.symbols.bytes() + self.values.bytes() + self.links.len() * size_of::<records::Link>() + self.other_bytes
    }
}
