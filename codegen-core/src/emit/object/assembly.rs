//! Writes an object as text for an ELF assembler.

use std::fmt::Write;

use super::{Binding, Definition, Format, Object, ObjectSymbol, Section};
use crate::ir::{Visibility, display_name};
use crate::{Diagnostic, Result};

/// A symbol's name as an assembler reads it.
pub fn quoted_name(name: &[u8]) -> Result<String> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    match std::str::from_utf8(name) {
        Ok(text) if name.iter().all(is_plain) && text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => {
            Ok(text.to_owned())
        }
        Ok(text) if !text.contains(|c: char| c.is_control() || c == '"' || c == '\\') => Ok(format!("\"{text}\"")),
        _ => Err(Diagnostic::new(format!("assembly text cannot have the name `{}`", display_name(name)))),
    }
}

/// Appends all sections. A back end's own symbols are left out: its directives define them.
pub fn write_assembly(object: &Object, format: &Format, out: &mut String) -> Result<()> {
    for section in Section::ALL {
        let mut definitions = object.definitions(section).filter(|entry| entry.0 < object.module_symbols).peekable();
        if definitions.peek().is_none() {
            continue;
        }
        let _ = writeln!(out, "\n\t.section {}", section.name());
        for (index, definition) in definitions {
            let name = declare(&object.symbols[index], out)?;
            let kind = if section == Section::Code { "function" } else { "object" };
            let _ = writeln!(out, "\t.p2align {}\n\t.type {name},@{kind}\n{name}:", definition.align.ilog2());
            match section {
                Section::Code => out.push_str(&String::from_utf8_lossy(&definition.text)),
                _ => write_data(object, definition, out)?,
            }
            let _ = writeln!(out, "\t.size {name}, .-{name}\n");
        }
        if section == Section::Code {
            let end = &format.code_end;
            let (align, word, count) = (end.align.ilog2(), end.word, end.bytes / 4);
            let _ = writeln!(out, "\t.p2alignl {align}, {word:#x}\n\t.fill {count}, 4, {word:#x}");
        }
    }
    for (symbol, _) in
        object.symbols.iter().zip(object.needed()).filter(|entry| entry.1 && entry.0.definition.is_none())
    {
        declare(symbol, out)?;
    }
    for alias in &object.aliases {
        let [name, target] = [alias.symbol, alias.target].map(|index| quoted_name(&object.symbols[index].name));
        let _ = writeln!(out, "\t.set {}, {}+{}", name?, target?, alias.offset);
    }
    Ok(())
}

/// Writes the binding and the visibility, and returns the name.
pub fn declare(symbol: &ObjectSymbol, out: &mut String) -> Result<String> {
    let name = quoted_name(&symbol.name)?;
    let binding = match symbol.binding {
        Binding::Local => None,
        Binding::Global => Some("globl"),
        Binding::Weak => Some("weak"),
    };
    let visibility = match symbol.visibility {
        Visibility::Default => None,
        Visibility::Hidden => Some("hidden"),
        Visibility::Protected => Some("protected"),
    };
    binding.into_iter().chain(visibility).for_each(|directive| _ = writeln!(out, "\t.{directive} {name}"));
    Ok(name)
}

fn write_data(object: &Object, definition: &Definition, out: &mut String) -> Result<()> {
    let write_bytes = |start: u64, end: u64, out: &mut String| {
        let given = |at: u64| (at as usize).min(definition.bytes.len());
        let bytes = &definition.bytes[given(start)..given(end)];
        for line in bytes.chunks(24) {
            line.iter()
                .enumerate()
                .for_each(|(i, byte)| _ = write!(out, "{}{byte}", if i == 0 { "\t.byte " } else { "," }));
            out.push('\n');
        }
        if let zeros @ 1.. = end - start - bytes.len() as u64 {
            let _ = writeln!(out, "\t.zero {zeros}");
        }
    };
    let mut done = 0;
    for reference in &definition.references {
        write_bytes(done, reference.offset, out);
        let _ = writeln!(out, "\t.quad {}{:+}", quoted_name(&object.symbols[reference.symbol].name)?, reference.addend);
        done = reference.offset + 8;
    }
    write_bytes(done, definition.size, out);
    Ok(())
}
