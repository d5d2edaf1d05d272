//! A function: its header, its blocks and the names of its values.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::EntityRef;

use super::globals::{attributes, convention, prefix, strings, symbol_name, write_placement};
use super::metadata::Nodes;
use super::{list, when};
use crate::ir::{Block, Body, Function, Module, Symbol, Type, Value, op};
use crate::llvm::keywords::FUNCTION_FLAGS;
use crate::target::Subtarget;

pub struct Printer<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    /// Set when the body may have been through passes.
    pub target: Option<&'a Subtarget>,
    /// The number of each value that has one. Any other is written out where it is used.
    pub numbers: Vec<Option<u32>>,
    /// How many instructions at the start are written as constant expressions.
    inlined: usize,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module, body: &'a Body, target: Option<&'a Subtarget>) -> Self {
        // LLVM has no instruction that builds an aggregate, so one that was read is a constant, as is all before it.
        let is_build = |&inst: &Value| matches!(body[inst].opcode, op::BUILD_VECTOR | op::BUILD_AGGREGATE);
        let entry = body.blocks.get(Block::ENTRY).filter(|_| target.is_none());
        let inlined = entry.and_then(|entry| entry.insts.iter().rposition(is_build)).map_or(0, |last| last + 1);
        let results = body.insts().skip(inlined).flat_map(|inst| body.results(inst));
        let mut numbers = vec![None; body.value_count()];
        for (value, number) in body.arguments.iter().copied().chain(results).zip(0..) {
            numbers[value.index()] = Some(number);
        }
        Printer { module, body, target, numbers, inlined }
    }

    pub fn ty(&self, ty: Type) -> impl Display {
        self.module.types.display(ty)
    }

    /// Writes a declaration or a definition. With `nodes`, instructions get the metadata that stands for their facts.
    pub fn write_function(
        &self,
        symbol: &Symbol,
        function: &Function,
        mut nodes: Option<&mut Nodes<'_>>,
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        self.write_header(symbol, function, f)?;
        if !function.defined {
            return writeln!(f);
        }
        if let Some(scope) = nodes.as_mut().and_then(|nodes| nodes.begin_function(self.body)) {
            write!(f, " !dbg !{scope}")?;
        }
        writeln!(f, " {{")?;
        for (index, slot) in self.body.slots.iter().enumerate() {
            writeln!(f, "  ; slot{index}: {:?}, {} bytes, align {}", slot.kind, slot.size, slot.align.bytes())?;
        }
        for (block, data) in &self.body.blocks {
            writeln!(f, "{block}:")?;
            for &inst in &data.insts[if block == Block::ENTRY { self.inlined } else { 0 }..] {
                f.write_str("  ")?;
                if self.body.result_count(inst) > 0 {
                    let results: Vec<_> = self.body.results(inst).map(|result| self.value(result)).collect();
                    write!(f, "{} = ", list(&results))?;
                }
                self.write_instruction(inst, data, f)?;
                self.write_attachments(inst, nodes.as_deref_mut(), f)?;
                writeln!(f)?;
            }
        }
        writeln!(f, "}}")
    }

    fn write_header(&self, symbol: &Symbol, function: &Function, f: &mut Formatter<'_>) -> fmt::Result {
        let (types, result) = (&self.module.types, &function.result);
        write!(f, "{} {}", if function.defined { "define" } else { "declare" }, prefix(symbol))?;
        write!(f, "{}{}", convention(function.convention), attributes(types, &result.attributes))?;
        write!(f, "{} {}(", self.ty(result.ty), symbol_name(self.module, symbol))?;
        for (index, parameter) in function.parameters.iter().enumerate() {
            let (ty, attributes) = (self.ty(parameter.ty), attributes(types, &parameter.attributes));
            write!(f, "{}{ty} {attributes}%{index}", when(index > 0, ", "))?;
        }
        if function.variadic {
            write!(f, "{}...", when(!function.parameters.is_empty(), ", "))?;
        }
        f.write_str(")")?;
        if symbol.space != 0 {
            write!(f, " addrspace({})", symbol.space)?;
        }
        for (word, _) in FUNCTION_FLAGS.iter().filter(|row| function.attributes.flags.contains(row.1)) {
            write!(f, " {word}")?;
        }
        strings(&function.attributes.strings).try_for_each(|attribute| write!(f, " {attribute}"))?;
        write_placement(symbol, " ", f)
    }
}
