//! What a module compiles to, as named pieces of code and data: ELF, linked or not, and assembly text are written from it.

mod assembly;
mod elf;
mod link;

pub use assembly::{declare, quoted_name, write_assembly};
pub use elf::{CodeEnd, Format, write_elf};

use super::Data;
use crate::ir::{Linkage, Symbol, SymbolId, SymbolKind, Visibility};
use crate::machine::Fixup;
use crate::{Diagnostic, Result, Unit};

/// The most bytes that all sections together may take: code reaches its data by 32-bit distances.
const MAX_IMAGE_BYTES: u64 = 1 << 31;
const MAX_ALIAS_CHAIN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    ReadOnly,
    Code,
    Data,
    Zeros,
}

impl Section {
    const ALL: [Section; 4] = [Section::ReadOnly, Section::Code, Section::Data, Section::Zeros];

    fn name(self) -> &'static str {
        [".rodata", ".text", ".data", ".bss"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    Weak,
}

/// A place in a definition that depends on the address of a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub offset: u64,
    /// In bytes: 4 or 8.
    pub size: u8,
    pub fixup: &'static Fixup,
    /// An index into [`Object::symbols`].
    pub symbol: usize,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub section: Section,
    pub align: u64,
    pub size: u64,
    /// Zeros follow them, up to `size`.
    pub bytes: Vec<u8>,
    /// In the order of their offsets.
    pub references: Vec<Reference>,
    /// For code that is written as assembly, in place of `bytes`.
    pub text: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct ObjectSymbol {
    pub name: Vec<u8>,
    pub binding: Binding,
    pub visibility: Visibility,
    pub is_function: bool,
    pub definition: Option<Definition>,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The module's symbols at their own indices, and then a back end's. Those come first in their sections. One that
    /// is neither defined nor referred to is left out of the file.
    pub symbols: Vec<ObjectSymbol>,
    module_symbols: usize,
    aliases: Vec<Alias>,
}

/// A symbol that stands for a place in the definition of another. Both are indices into [`Object::symbols`].
#[derive(Clone, Copy, Debug)]
struct Alias {
    symbol: usize,
    target: usize,
    offset: u64,
}

impl Object {
    /// Names every symbol of the module, and defines those variables for which `is_in_image` holds. `address` is the
    /// fixup for a pointer in an initializer.
    pub fn new(unit: &Unit, address: &'static Fixup, is_in_image: impl Fn(&Symbol) -> bool) -> Result<Object> {
        let (mut symbols, mut total) = (Vec::new(), 0u64);
        for (id, symbol) in unit.module.symbols.iter() {
            let locate = |error: Diagnostic| error.or_at(symbol.offset);
            if symbol.name.contains(&0) {
                return Err(locate(Diagnostic::new("an object file cannot have a name with a zero byte")));
            }
            let is_kept =
                is_in_image(symbol) && !symbol.is_intrinsic() && symbol.linkage != Linkage::AvailableExternally;
            let definition =
                if is_kept { variable(unit, symbol, address, &is_in_image).map_err(locate)? } else { None };
            total = total.saturating_add(definition.as_ref().map_or(0, |own| own.size.saturating_add(own.align)));
            if total > MAX_IMAGE_BYTES {
                return Err(locate(Diagnostic::new("the module's variables take more than 2 GiB")));
            }
            symbols.push(ObjectSymbol {
                name: symbol_name(symbol, id.as_u32()),
                binding: match symbol.linkage {
                    Linkage::Private | Linkage::Internal => Binding::Local,
                    Linkage::External | Linkage::AvailableExternally | Linkage::Appending | Linkage::Common => {
                        Binding::Global
                    }
                    _ => Binding::Weak,
                },
                visibility: symbol.visibility,
                is_function: symbol.function().is_some(),
                definition,
            });
        }
        let mut aliases = Vec::new();
        for (id, symbol) in unit.module.symbols.iter().filter(|entry| matches!(entry.1.kind, SymbolKind::Alias { .. }))
        {
            let alias = alias(unit, id).map_err(|error| error.or_at(symbol.offset))?;
            symbols[alias.symbol].is_function = symbols[alias.target].is_function;
            aliases.push(alias);
        }
        Ok(Object { module_symbols: symbols.len(), symbols, aliases })
    }

    /// The definitions in one section, in order, each with its symbol's index.
    fn definitions(&self, section: Section) -> impl Iterator<Item = (usize, &Definition)> {
        let order = (self.module_symbols..self.symbols.len()).chain(0..self.module_symbols);
        let defined = order.filter_map(|index| Some((index, self.symbols[index].definition.as_ref()?)));
        defined.filter(move |entry| entry.1.section == section)
    }

    /// For each symbol, whether it belongs in the file.
    fn needed(&self) -> Vec<bool> {
        let mut needed: Vec<bool> = self.symbols.iter().map(|symbol| symbol.definition.is_some()).collect();
        self.aliases.iter().for_each(|alias| needed[alias.symbol] = true);
        let definitions = self.symbols.iter().filter_map(|symbol| symbol.definition.as_ref());
        definitions.flat_map(|definition| &definition.references).for_each(|one| needed[one.symbol] = true);
        needed
    }
}

/// The name in an object file of the module's symbol at `index`.
pub fn symbol_name(symbol: &Symbol, index: u32) -> Vec<u8> {
    match &*symbol.name {
        [] => format!("__unnamed_{index}").into_bytes(),
        // LLVM's mark for a name that is not to be mangled.
        [1, name @ ..] | name => name.to_vec(),
    }
}

/// Follows an alias, through any others, to a definition.
fn alias(unit: &Unit, id: SymbolId) -> Result<Alias> {
    let (mut target, mut offset) = (id, 0i64);
    for _ in 0..=MAX_ALIAS_CHAIN {
        let symbol = &unit.module.symbols[target];
        let size = match &symbol.kind {
            SymbolKind::Alias { target: value, .. } => {
                let Some(address) = Data::new(unit, *value)?.addresses.pop() else { break };
                (target, offset) = (address.symbol, offset.wrapping_add(address.addend));
                continue;
            }
            SymbolKind::Function(function) if function.defined => 0,
            SymbolKind::Variable(variable) if variable.initializer.is_some() => unit.layout.size(variable.ty),
            _ => break,
        };
        let is_in_image = unit.target.spaces_overlap(unit.target.tables.global_space, symbol.space);
        if offset as u64 > size || !is_in_image || symbol.linkage == Linkage::AvailableExternally {
            break;
        }
        return Ok(Alias { symbol: id.as_u32() as usize, target: target.as_u32() as usize, offset: offset as u64 });
    }
    Err(Diagnostic::new(
        "an alias must lead to a function, or into a variable in global memory, that the module defines",
    ))
}

fn variable(
    unit: &Unit,
    symbol: &Symbol,
    fixup: &'static Fixup,
    is_in_image: impl Fn(&Symbol) -> bool,
) -> Result<Option<Definition>> {
    let SymbolKind::Variable(variable) = &symbol.kind else { return Ok(None) };
    let Some(initializer) = variable.initializer else { return Ok(None) };
    let Data { bytes, addresses } = Data::new(unit, initializer)?;
    let mut references = Vec::new();
    for address in addresses {
        if address.size != 8 || !is_in_image(&unit.module.symbols[address.symbol]) {
            return Err(Diagnostic::new(
                "an initializer can hold only 64-bit addresses of functions and global memory",
            ));
        }
        let (offset, symbol) = (address.offset, address.symbol.as_u32() as usize);
        references.push(Reference { offset, size: 8, fixup, symbol, addend: address.addend });
    }
    let is_constant = variable.constant && !variable.externally_initialized;
    let section = match (is_constant, references.is_empty()) {
        (true, true) => Section::ReadOnly,
        (false, true) if bytes.is_empty() => Section::Zeros,
        _ => Section::Data,
    };
    // Hardware that reads whole words may read up to the next multiple of four.
    let align = symbol.align.unwrap_or_default().max(unit.layout.align(variable.ty)).bytes().max(4);
    Ok(Some(Definition { section, align, size: unit.layout.size(variable.ty), bytes, references, text: Vec::new() }))
}
