//! The body of a function: its blocks, and the one namespace that its values and labels share.

use cranelift_entity::EntityRef;

use super::Parser;
use super::names::{Counter, Name, Names};
use crate::ir::{Node, Origin, SymbolId, Type, Value, op};
use crate::llvm::body::Label;
use crate::{Diagnostic, Result};

/// The fewest bytes that an instruction takes in the usual output of LLVM, on average.
const BYTES_PER_NODE: usize = 36;

#[derive(Default)]
pub struct Locals<'a> {
    /// Counts the functions from 1. The entries of earlier ones are stale, so the table needs no clearing.
    function: u32,
    names: Names<'a, (u32, Local)>,
    counter: Counter,
    /// The names that were used before their definition, and how many of them still lack it.
    early: Vec<(Name<'a>, u32)>,
    undefined: usize,
    /// Where the last search for the end of a function stopped.
    searched_to: u32,
}

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unknown,
    Value(Value),
    Promised(Value),
    Label(Label),
    PromisedLabel(Label),
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn entry(&mut self, name: Name<'a>) -> &mut Local {
        let entry = self.names.entry(name);
        if entry.0 != self.function {
            *entry = (self.function, Local::Unknown);
        }
        &mut entry.1
    }

    fn note_early(&mut self, name: Name<'a>, offset: u32) {
        self.early.push((name, offset));
        self.undefined += 1;
    }

    fn check_defined(&mut self) -> Result<()> {
        for index in 0..if self.undefined == 0 { 0 } else { self.early.len() } {
            let (name, offset) = self.early[index];
            if let Local::Promised(_) | Local::PromisedLabel(_) = self.entry(name) {
                return Err(Diagnostic::at(offset, format!("`%{name}` is not defined")));
            }
        }
        Ok(())
    }
}

/// A parameter as the function's header writes it.
pub struct Argument<'a> {
    pub name: Option<Name<'a>>,
    pub ty: Type,
    pub offset: u32,
}

impl<'a> Parser<'a> {
    pub(super) fn function_body(&mut self, id: SymbolId, arguments: &[Argument<'a>]) -> Result<()> {
        std::mem::swap(&mut self.builder, &mut self.waiting);
        self.locals.function += 1;
        self.locals.counter = Counter::default();
        self.reserve_nodes();
        for (index, argument) in arguments.iter().enumerate() {
            let value = self.builder.body.leaf(op::ARGUMENT, argument.ty, index as u64);
            self.builder.body.arguments.push(value);
            let name = self.locals.counter.define(argument.name, argument.offset)?;
            if !matches!(std::mem::replace(self.locals.entry(name), Local::Value(value)), Local::Unknown) {
                return Err(defined_twice(name, argument.offset));
            }
        }
        self.input.expect(b'{')?;
        self.block()?;
        while !self.input.eat(b'}') {
            if self.input.eat_word("uselistorder") { self.use_list_order()? } else { self.block()? }
        }
        self.locals.check_defined()?;
        self.locals.early.clear();
        self.locals.names.forget_hashed();
        self.module.bodies.push((id, self.builder.finish()?));
        std::mem::swap(&mut self.builder, &mut self.waiting);
        Ok(())
    }

    /// Sizes the body by the distance to a `}` that opens a line, so that it need not be moved as it grows.
    fn reserve_nodes(&mut self) {
        if self.input.offset() >= self.locals.searched_to {
            let rest = self.input.rest();
            let end = memchr::memchr_iter(b'}', rest).find(|&index| rest[..index].ends_with(b"\n"));
            self.locals.searched_to = self.input.offset() + end.unwrap_or(rest.len()) as u32;
            self.builder.body.reserve(end.unwrap_or(0) / BYTES_PER_NODE + 8);
        }
    }

    fn block(&mut self) -> Result<()> {
        let start = self.input.offset();
        let written = self.input.eat_label()?;
        let name = self.locals.counter.define(written, start)?;
        let entry = self.locals.entry(name);
        let (label, was_promised) = match *entry {
            Local::Unknown => (self.builder.label(), false),
            Local::PromisedLabel(label) => (label, true),
            Local::Promised(_) => return Err(Diagnostic::at(start, format!("the block `%{name}` is used as a value"))),
            Local::Value(_) | Local::Label(_) => return Err(defined_twice(name, start)),
        };
        *entry = Local::Label(label);
        self.locals.undefined -= usize::from(was_promised);
        self.builder.begin_block(label);
        while !self.statement()? {}
        self.builder.end_block();
        Ok(())
    }

    /// Reads an instruction with its name and its metadata, and tells whether it ends the block.
    #[inline]
    fn statement(&mut self) -> Result<bool> {
        while self.input.peek() == b'#' {
            self.debug_record()?;
        }
        let offset = self.input.offset();
        let mut written = None;
        if self.input.peek() == b'%' {
            written = Some(self.input.name(1)?);
            self.input.expect(b'=')?;
        }
        self.operands.clear();
        let mut node = Node::new(op::UNDEF, Type::VOID, Origin { offset, line: 0 });
        self.instruction(&mut node)?;
        while self.input.eat(b',') {
            self.instruction_attachment(&mut node)?;
        }
        if node.ty == Type::VOID {
            if written.is_some() {
                return Err(Diagnostic::at(offset, "an instruction with no result cannot have a name"));
            }
            self.builder.push(node, &self.operands, None);
            return Ok(matches!(node.opcode, op::BR | op::BRCOND | op::SWITCH | op::RET | op::UNREACHABLE));
        }
        let name = self.locals.counter.define(written, offset)?;
        let entry = self.locals.entry(name);
        let promised = match *entry {
            Local::Unknown => None,
            Local::Promised(value) if self.builder.body.ty(value) == node.ty => Some(value),
            other => return Err(self.bad_definition(name, other, &node)),
        };
        *entry = Local::Value(self.builder.push(node, &self.operands, promised));
        self.locals.undefined -= usize::from(promised.is_some());
        Ok(false)
    }

    #[cold]
    fn bad_definition(&self, name: Name<'a>, known: Local, node: &Node) -> Diagnostic {
        let early = self.locals.early.iter().find(|early| early.0 == name);
        match (known, early) {
            (Local::Promised(value), Some(&(_, offset))) => {
                self.mismatch(&format!("`%{name}`"), node.ty, self.builder.body.ty(value), offset)
            }
            (Local::PromisedLabel(_), Some(&(_, offset))) => not_a_block(name, offset),
            _ => defined_twice(name, node.origin.offset),
        }
    }

    /// `%name`, as a value.
    #[inline]
    pub(super) fn local(&mut self, ty: Type) -> Result<Value> {
        let start = self.input.offset();
        let name = self.input.name(1)?;
        match *self.locals.entry(name) {
            Local::Value(value) | Local::Promised(value) if self.builder.body.ty(value) == ty => Ok(value),
            known => self.unknown_local(name, known, ty, start),
        }
    }

    #[inline(never)]
    fn unknown_local(&mut self, name: Name<'a>, known: Local, ty: Type, start: u32) -> Result<Value> {
        match known {
            Local::Unknown => {
                let value = self.builder.promise(ty);
                *self.locals.entry(name) = Local::Promised(value);
                self.locals.note_early(name, start);
                Ok(value)
            }
            Local::Value(value) | Local::Promised(value) => {
                Err(self.mismatch(&format!("`%{name}`"), self.builder.body.ty(value), ty, start))
            }
            _ => Err(Diagnostic::at(start, format!("the block `%{name}` is used as a value"))),
        }
    }

    /// `%name`, as a block.
    pub(super) fn label(&mut self) -> Result<Label> {
        let start = self.input.offset();
        if self.input.peek() != b'%' {
            return Err(self.input.expected("the name of a block"));
        }
        let name = self.input.name(1)?;
        let entry = self.locals.entry(name);
        match *entry {
            Local::Label(label) | Local::PromisedLabel(label) => Ok(label),
            Local::Unknown => {
                let label = self.builder.label();
                *entry = Local::PromisedLabel(label);
                self.locals.note_early(name, start);
                Ok(label)
            }
            Local::Value(_) | Local::Promised(_) => Err(not_a_block(name, start)),
        }
    }

    /// The function and the block that the instruction being read will be in.
    pub(super) fn place(&self) -> (usize, usize) {
        (self.module.bodies.len(), self.builder.body.blocks.next_key().index())
    }
}

#[cold]
fn defined_twice(name: Name<'_>, offset: u32) -> Diagnostic {
    Diagnostic::at(offset, format!("`%{name}` is defined twice"))
}

#[cold]
fn not_a_block(name: Name<'_>, offset: u32) -> Diagnostic {
    Diagnostic::at(offset, format!("`%{name}` is a value, where a block is expected"))
}
