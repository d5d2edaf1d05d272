//! A module and its symbols, with their linkage and attributes.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::EntityRef;

use super::function::Printer;
use super::metadata::Nodes;
use super::when;
use crate::ir::{
    Body, Convention, Linkage, Module, ParameterAttributes, ParameterFlags, StringAttributes, Symbol, SymbolId,
    SymbolKind, TypeDef, Types, Variable, Visibility, display_name, display_string, op,
};
use crate::llvm::keywords::{self, LINKAGES, PARAMETER_FLAGS, VISIBILITIES};

pub fn write_module(module: &Module, f: &mut Formatter<'_>) -> fmt::Result {
    for (word, text) in [("datalayout", &module.data_layout), ("triple", &module.triple)] {
        text.iter().try_for_each(|text| writeln!(f, "target {word} = {}", display_string(text.value.as_bytes())))?;
    }
    for line in module.assembly.split_inclusive(|&byte| byte == b'\n') {
        writeln!(f, "module asm {}", display_string(line))?;
    }
    write_types(&module.types, f)?;

    let mut bodies = vec![&module.constants; module.symbols.len()];
    module.bodies.iter().for_each(|(id, body)| bodies[id.index()] = body);
    let overloaded = overloaded_intrinsics(module);
    let constants = Printer::new(module, &module.constants, None);
    let mut nodes = Nodes::new(module);
    for (id, symbol) in &module.symbols {
        let name = symbol_name(module, symbol);
        match &symbol.kind {
            SymbolKind::Function(_) if overloaded[id.index()] => {}
            SymbolKind::Function(function) if function.defined => {
                Printer::new(module, bodies[id.index()], None).write_function(symbol, function, Some(&mut nodes), f)?;
            }
            SymbolKind::Function(function) => constants.write_function(symbol, function, None, f)?,
            SymbolKind::Variable(variable) => write_variable(&constants, symbol, variable, f)?,
            SymbolKind::Alias { ty, target } | SymbolKind::Indirect { ty, resolver: target } => {
                let word = if matches!(symbol.kind, SymbolKind::Alias { .. }) { "alias" } else { "ifunc" };
                writeln!(f, "{name} = {}{word} {}, {}", prefix(symbol), constants.ty(*ty), constants.typed(*target))?;
            }
        }
    }
    nodes.finish(f)
}

fn write_types(types: &Types, f: &mut Formatter<'_>) -> fmt::Result {
    let mut named: Vec<_> = types
        .iter()
        .filter(|row| matches!(row.1, TypeDef::Opaque { .. } | TypeDef::Struct { name: Some(_), .. }))
        .collect();
    named.sort_by_cached_key(|&(ty, _)| types.display(ty).to_string());
    for (ty, definition) in named {
        match definition {
            TypeDef::Struct { fields, packed, .. } => {
                let fields = super::list(fields.iter().map(|&field| types.display(field)));
                writeln!(f, "{} = type {}{{ {fields} }}{}", types.display(ty), when(*packed, "<"), when(*packed, ">"))?;
            }
            _ => writeln!(f, "{} = type opaque", types.display(ty))?,
        }
    }
    Ok(())
}

/// For each symbol, whether it is an intrinsic that is called at several types, and so can have no declaration.
fn overloaded_intrinsics(module: &Module) -> Vec<bool> {
    let mut overloaded = vec![false; module.symbols.len()];
    let calls = |body: &Body| body.insts().filter(|&inst| body[inst].opcode == op::CALL).collect::<Vec<_>>();
    for (_, body) in &module.bodies {
        for call in calls(body) {
            let callee = &body[body.operand(call, 0)];
            if callee.opcode == op::SYMBOL && module.symbol_of(callee).is_intrinsic() {
                let id = SymbolId::new(callee.aux as usize);
                overloaded[id.index()] |= module.symbols[id].function().is_some_and(|f| !body.call_fits(call, f));
            }
        }
    }
    overloaded
}

fn write_variable(printer: &Printer, symbol: &Symbol, variable: &Variable, f: &mut Formatter<'_>) -> fmt::Result {
    let external = when(variable.initializer.is_none() && symbol.linkage == Linkage::External, "external ");
    write!(f, "{} = {external}{}", symbol_name(printer.module, symbol), prefix(symbol))?;
    f.write_str(when(variable.thread_local, "thread_local "))?;
    if symbol.space != 0 {
        write!(f, "addrspace({}) ", symbol.space)?;
    }
    f.write_str(when(variable.externally_initialized, "externally_initialized "))?;
    write!(f, "{} {}", if variable.constant { "constant" } else { "global" }, printer.ty(variable.ty))?;
    variable.initializer.iter().try_for_each(|&value| write!(f, " {}", printer.value(value)))?;
    write_placement(symbol, ", ", f)?;
    writeln!(f)
}

/// The section and the alignment, each after `separator`.
pub fn write_placement(symbol: &Symbol, separator: &str, f: &mut Formatter<'_>) -> fmt::Result {
    symbol.section.iter().try_for_each(|section| write!(f, "{separator}section {}", display_string(section)))?;
    symbol.align.iter().try_for_each(|align| write!(f, "{separator}align {}", align.bytes()))
}

/// A symbol with no name goes by its index.
pub fn symbol_name(module: &Module, symbol: &Symbol) -> impl Display {
    fmt::from_fn(move |f| match &*symbol.name {
        [] => write!(f, "@{}", module.symbols.values().as_slice().element_offset(symbol).unwrap_or(0)),
        name => write!(f, "@{}", display_name(name)),
    })
}

/// The linkage and the visibility unless they are the default, each before a space.
pub fn prefix(symbol: &Symbol) -> impl Display {
    let linkage = keywords::word(LINKAGES, symbol.linkage).filter(|_| symbol.linkage != Linkage::External);
    let visibility =
        keywords::word(VISIBILITIES, symbol.visibility).filter(|_| symbol.visibility != Visibility::Default);
    fmt::from_fn(move |f| linkage.iter().chain(&visibility).try_for_each(|word| write!(f, "{word} ")))
}

/// The convention before a space, unless it is the default.
pub fn convention(convention: Convention) -> impl Display {
    fmt::from_fn(move |f| match keywords::word(Convention::NAMES, convention) {
        _ if convention == Convention::default() => Ok(()),
        Some(word) => write!(f, "{word} "),
        None => write!(f, "cc {} ", convention.0),
    })
}

/// The attributes of a parameter or result, each before a space.
pub fn attributes(types: &Types, attributes: &ParameterAttributes) -> impl Display {
    fmt::from_fn(move |f| {
        for &(word, flag) in PARAMETER_FLAGS.iter().filter(|row| attributes.flags.contains(row.1)) {
            if flag.intersects(ParameterFlags::BY_VAL | ParameterFlags::BY_REF | ParameterFlags::STRUCT_RETURN) {
                write!(f, "{word}({}) ", types.display(attributes.pointee))?;
            } else {
                write!(f, "{word} ")?;
            }
        }
        attributes.align.iter().try_for_each(|align| write!(f, "align {} ", align.bytes()))?;
        attributes.stack_align.iter().try_for_each(|align| write!(f, "alignstack({}) ", align.bytes()))?;
        strings(&attributes.strings).try_for_each(|attribute| write!(f, "{attribute} "))
    })
}

pub fn strings(attributes: &StringAttributes) -> impl Iterator<Item = String> {
    attributes.0.iter().map(|(key, value)| match value.as_bytes() {
        [] => display_string(key.as_bytes()).to_string(),
        value => format!("{}={}", display_string(key.as_bytes()), display_string(value)),
    })
}
