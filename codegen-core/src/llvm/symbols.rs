//! Collects the symbols of a module, which may be used before they are declared.
//!
//! The finished module has them in the order of their declarations, and then the intrinsics that were only called.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::ir::{Function, Linkage, Module, Symbol, SymbolId, SymbolKind, Visibility, op};
use crate::{Diagnostic, Result};

#[derive(Default)]
pub struct SymbolTable {
    entries: PrimaryMap<SymbolId, Entry>,
    declared: Vec<SymbolId>,
}

struct Entry {
    symbol: Symbol,
    state: State,
    /// Where it is first used other than as a callee.
    address_taken: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Used,
    /// An intrinsic with the signature of its first call.
    Called,
    Declared,
}

impl SymbolTable {
    /// Adds a symbol of which only the name and the address space are known.
    pub fn mention(&mut self, name: &[u8], space: u16, offset: u32) -> SymbolId {
        let symbol = Symbol {
            name: name.into(),
            offset,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            space,
            align: None,
            section: None,
            kind: SymbolKind::Function(Function::default()),
        };
        self.entries.push(Entry { symbol, state: State::Used, address_taken: None })
    }

    pub fn get(&self, id: SymbolId) -> &Symbol {
        &self.entries[id].symbol
    }

    pub fn get_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.entries[id].symbol
    }

    pub fn is_declared(&self, id: SymbolId) -> bool {
        self.entries[id].state == State::Declared
    }

    /// Marks the symbol as declared. The caller fills it in.
    pub fn declare(&mut self, id: SymbolId) -> &mut Symbol {
        self.declared.push(id);
        self.entries[id].state = State::Declared;
        self.get_mut(id)
    }

    pub fn take_address(&mut self, id: SymbolId, offset: u32) {
        self.entries[id].address_taken.get_or_insert(offset);
    }

    /// Notes a call, which is all the declaration that an intrinsic needs.
    #[inline]
    pub fn call(&mut self, id: SymbolId, signature: impl FnOnce() -> Function) {
        let entry = &mut self.entries[id];
        if entry.state == State::Used && entry.symbol.is_intrinsic() {
            entry.state = State::Called;
            entry.symbol.kind = SymbolKind::Function(signature());
        }
    }

    /// The first symbol that is used and never declared.
    pub fn undefined(&self) -> Option<SymbolId> {
        self.entries.iter().find(|(_, entry)| entry.state == State::Used).map(|(id, _)| id)
    }

    /// The number of symbols with a declaration.
    pub fn declared_count(&self) -> usize {
        self.declared.len()
    }

    /// Moves the symbols into the module, and gives the final number of each. None may be [`Self::undefined`].
    pub fn finish(self, module: &mut Module) -> Result<Vec<SymbolId>> {
        for Entry { symbol, address_taken, .. } in self.entries.values() {
            if let Some(offset) = address_taken.filter(|_| symbol.is_intrinsic() && symbol.function().is_some()) {
                return Err(Diagnostic::at(offset, "an intrinsic can only be called: it has no address"));
            }
        }
        let called = self.entries.iter().filter(|(_, entry)| entry.state == State::Called).map(|(id, _)| id);
        let mut numbers = vec![SymbolId::new(0); self.entries.len()];
        for (number, id) in self.declared.iter().copied().chain(called).enumerate() {
            numbers[id.index()] = SymbolId::new(number);
        }
        let mut symbols: Vec<_> = self.entries.into_iter().map(|(id, entry)| (id, entry.symbol)).collect();
        symbols.sort_by_cached_key(|(id, _)| numbers[id.index()]);
        module.symbols = symbols.into_iter().map(|(_, symbol)| symbol).collect();
        let renumber = |old: u64| numbers[old as usize].index() as u64;
        module.constants.renumber_leaves(op::SYMBOL, renumber);
        for (id, body) in &mut module.bodies {
            *id = numbers[id.index()];
            body.renumber_leaves(op::SYMBOL, renumber);
        }
        Ok(numbers)
    }
}
