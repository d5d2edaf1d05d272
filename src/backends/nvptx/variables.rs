//! A module's variables, each after those whose addresses it holds.

use tdforge_codegen_core::emit::{Address, Data, write_number};
use tdforge_codegen_core::ir::{Linkage, Symbol, SymbolId, Variable};
use tdforge_codegen_core::{Diagnostic, Result, Unit};
use tdforge_generated::nvptx::{StateSpace, state_space_of};

use super::names::Names;
use super::{put, signature, version};

/// Writes those that are exported or marked in `is_used`, and marks and writes what their initializers name.
pub fn write(
    unit: &Unit,
    names: &Names,
    managed: &[bool],
    is_used: &mut [bool],
    required: &mut [bool; 256],
) -> Result<Vec<u8>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        Waiting,
        Written,
    }
    let symbols = &unit.module.symbols;
    let index = |id: SymbolId| id.as_u32() as usize;
    // The driver and inline assembly can name a local variable too.
    let is_root = |id, symbol| is_used[index(id)] || is_defined(symbol) && !Symbol::is_intrinsic(symbol);
    let mut pending: Vec<(SymbolId, Option<Data>)> =
        symbols.iter().rev().filter(|&(id, symbol)| is_root(id, symbol)).map(|(id, _)| (id, None)).collect();
    let (mut states, mut writer) =
        (vec![State::Unseen; symbols.len()], Writer { unit, names, required, out: Vec::new() });
    while let Some((id, data)) = pending.pop() {
        let symbol = &symbols[id];
        let locate = |error: Diagnostic| error.or_at(symbol.offset);
        is_used[index(id)] = true;
        let Some(variable) = symbol.variable() else { continue };
        match (data, states[index(id)]) {
            (Some(data), _) => {
                writer.variable(id, variable, &data, managed[index(id)]).map_err(locate)?;
                states[index(id)] = State::Written;
            }
            (None, State::Unseen) => {
                let initializer = variable.initializer.filter(|_| is_defined(symbol));
                let data = initializer.map_or(Ok(Data::default()), |value| Data::new(unit, value)).map_err(locate)?;
                let named: Vec<_> = data.addresses.iter().rev().map(|address| (address.symbol, None)).collect();
                states[index(id)] = State::Waiting;
                pending.push((id, Some(data)));
                pending.extend(named);
            }
            (None, State::Waiting) => {
                return Err(locate(Diagnostic::new("in PTX, no initializer can lead back to its own variable")));
            }
            (None, State::Written) => {}
        }
    }
    Ok(writer.out)
}

fn is_defined(symbol: &Symbol) -> bool {
    symbol.variable().is_some_and(|variable| variable.initializer.is_some())
        && symbol.linkage != Linkage::AvailableExternally
}

/// A variable of the generic space lives in the global one.
fn state_space(symbol: &Symbol) -> Result<StateSpace> {
    match state_space_of(symbol.space.into()) {
        Some(StateSpace::InGeneric | StateSpace::InGlobal) => Ok(StateSpace::InGlobal),
        Some(space @ (StateSpace::InShared | StateSpace::InConst)) => Ok(space),
        _ => Err(Diagnostic::at(symbol.offset, format!("a variable cannot be in address space {}", symbol.space))),
    }
}

struct Writer<'a> {
    unit: &'a Unit<'a>,
    names: &'a Names<'a>,
    required: &'a mut [bool; 256],
    out: Vec<u8>,
}

impl Writer<'_> {
    fn variable(&mut self, id: SymbolId, variable: &Variable, data: &Data, is_managed: bool) -> Result<()> {
        let (symbol, layout) = (&self.unit.module.symbols[id], self.unit.layout);
        let (space, size) = (state_space(symbol)?, layout.size(variable.ty));
        let align = symbol.align.unwrap_or(layout.align(variable.ty)).bytes();
        let end = data.addresses.last().map_or(0, |last| last.offset + last.size).max(data.bytes.len() as u64);
        if is_defined(symbol) && !layout.is_sized(variable.ty) {
            return Err(Diagnostic::new("the variable's type has no size, or is too large"));
        } else if end != 0 && space == StateSpace::InShared {
            return Err(Diagnostic::new("a variable in shared memory cannot have an initializer"));
        }

        // An address is one element, or else it is spelled a byte at a time.
        let in_words = !data.addresses.is_empty()
            && size % 8 == 0
            && data.addresses.iter().all(|address| address.size == 8 && address.offset % 8 == 0);
        let (element, width, align) = if in_words { (".u64", 8, align.max(8)) } else { (".u8", 1, align) };
        let linkage = match symbol.linkage {
            Linkage::Common if space == StateSpace::InGlobal => ".common ",
            _ => signature::linkage(symbol, is_defined(symbol)),
        };
        let managed = if is_managed { " .attribute(.managed)" } else { "" };
        put!(self.out, "{linkage}{}{managed} .align {align} {element} {}", space.text(), self.names.symbol(id)?);
        match size / width {
            0 if !is_defined(symbol) => put!(self.out, "[]"),
            count => put!(self.out, "[{}]", count.max(1)),
        }

        let mut addresses = data.addresses.iter().peekable();
        for offset in (0..end).step_by(width as usize) {
            self.out.extend_from_slice(if offset == 0 { b" = {" } else { b", " });
            addresses.next_if(|address| address.offset + address.size <= offset);
            match addresses.peek().filter(|address| address.offset <= offset) {
                Some(address) if in_words => self.address(address)?,
                Some(address) => {
                    version::require(
                        &self.unit.target.features,
                        self.required,
                        "ptx71",
                        "an unaligned or short address",
                    )?;
                    put!(self.out, "0xFF{}(", "00".repeat((offset - address.offset) as usize));
                    self.address(address)?;
                    self.out.push(b')');
                }
                None => {
                    let bytes = data.bytes.iter().skip(offset as usize).take(width as usize);
                    write_number(&mut self.out, bytes.rev().fold(0u64, |word, &byte| word << 8 | u64::from(byte)));
                }
            }
        }
        self.out.extend_from_slice(if end == 0 { b";\n" } else { b"};\n" });
        Ok(())
    }

    fn address(&mut self, address: &Address) -> Result<()> {
        let (symbol, name) = (&self.unit.module.symbols[address.symbol], self.names.symbol(address.symbol)?);
        let wanted = state_space_of(address.space.into());
        match symbol.variable().map(|_| state_space(symbol)).transpose()? {
            None if address.addend == 0 => put!(self.out, "{name}"),
            Some(StateSpace::InGlobal | StateSpace::InConst) if wanted == Some(StateSpace::InGeneric) => {
                put!(self.out, "generic({name})");
            }
            own @ Some(StateSpace::InGlobal | StateSpace::InConst) if wanted == own => put!(self.out, "{name}"),
            _ => return Err(Diagnostic::new(format!("an initializer cannot hold this address of `{name}`"))),
        }
        if address.addend != 0 {
            put!(self.out, "+{}", address.addend);
        }
        Ok(())
    }
}
