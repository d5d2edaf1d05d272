//! Decodes the text form in one pass over the bytes, with no tokens in between.
//!
//! Attribute groups and metadata come after their uses, so the uses are noted and filled in at the end.

mod attributes;
mod calls;
mod constants;
mod cursor;
mod function;
mod globals;
mod instructions;
mod lines;
mod memory;
mod metadata;
mod names;
mod numbers;
mod types;

use bumpalo::Bump;

use self::cursor::Cursor;
use super::body::BodyBuilder;
use super::limits::MAX_NESTING;
use super::symbols::SymbolTable;
use crate::ir::{DataLayout, Located, Module, Value};
use crate::{Diagnostic, Result, verify};

struct Parser<'a> {
    input: Cursor<'a>,
    module: Module,
    symbols: SymbolTable,
    /// Builds the current function, or between functions the module's constants. `waiting` is the other one.
    builder: BodyBuilder,
    waiting: BodyBuilder,
    /// The operands of the instruction being read, and above them those of the constants within it.
    operands: Vec<Value>,
    /// How many types and constants are open.
    depth: u32,
    spaces: LayoutSpaces,
    locals: function::Locals<'a>,
    globals: globals::Globals<'a>,
    types: types::NamedTypes<'a>,
    groups: attributes::Groups,
    metadata: metadata::MetadataIndex<'a>,
}

/// The address spaces that the data layout names. Functions are in `program` unless they say otherwise.
#[derive(Default)]
struct LayoutSpaces {
    stack: u16,
    global: u16,
    program: u16,
}

pub fn parse(text: &[u8]) -> Result<Module> {
    let arena = Bump::new();
    let mut parser = Parser {
        input: Cursor::new(text, &arena),
        module: Module { scopes: vec![Box::default()], ..Module::default() },
        symbols: SymbolTable::default(),
        builder: BodyBuilder::default(),
        waiting: BodyBuilder::default(),
        operands: Vec::with_capacity(64),
        depth: 0,
        spaces: LayoutSpaces::default(),
        locals: Default::default(),
        globals: Default::default(),
        types: Default::default(),
        groups: Default::default(),
        metadata: Default::default(),
    };
    parser.header()?;
    while !parser.input.rest().is_empty() {
        parser.entity()?;
    }
    parser.finish()
}

impl Parser<'_> {
    fn header(&mut self) -> Result<()> {
        loop {
            if self.input.eat_word("target") {
                self.target_definition()?;
            } else if self.input.eat_word("source_filename") {
                self.assigned_string()?;
            } else {
                return Ok(());
            }
        }
    }

    fn entity(&mut self) -> Result<()> {
        let start = self.input.offset();
        match self.input.peek() {
            b'!' => return self.metadata_definition(),
            b'@' => return self.global_definition(),
            b'%' => return self.type_definition(),
            b'$' => return self.comdat_definition(),
            b'^' => return self.summary_entry(),
            _ => {}
        }
        match self.input.word() {
            b"define" => self.function(start, true),
            b"declare" => self.function(start, false),
            b"attributes" => self.group_definition(),
            b"target" | b"source_filename" => Err(Diagnostic::at(start, "this must come before all definitions")),
            b"module" => {
                self.input.expect_word("asm")?;
                self.module.assembly.extend_from_slice(self.input.string()?);
                if self.module.assembly.last().is_some_and(|&last| last != b'\n') {
                    self.module.assembly.push(b'\n');
                }
                Ok(())
            }
            b"uselistorder" | b"uselistorder_bb" => self.use_list_order(),
            _ => {
                self.input.seek(start);
                Err(self.input.expected("a definition or a declaration"))
            }
        }
    }

    fn assigned_string(&mut self) -> Result<Located<String>> {
        self.input.expect(b'=')?;
        let offset = self.input.offset();
        Ok(Located { value: String::from_utf8_lossy(self.input.string()?).into_owned(), offset })
    }

    fn target_definition(&mut self) -> Result<()> {
        if self.input.eat_word("triple") {
            self.module.triple = Some(self.assigned_string()?);
        } else if self.input.eat_word("datalayout") {
            let layout = self.assigned_string()?;
            DataLayout::parse(&layout.value).map_err(|error| error.or_at(layout.offset))?;
            let space = |letter| layout.value.rsplit('-').find_map(|part| part.strip_prefix(letter)?.parse().ok());
            let [stack, global, program] = ['A', 'G', 'P'].map(|letter| space(letter).unwrap_or(0));
            self.spaces = LayoutSpaces { stack, global, program };
            self.module.data_layout = Some(layout);
        } else {
            return Err(self.input.expected("`triple` or `datalayout`"));
        }
        Ok(())
    }

    /// Skips `^1 = kind: ...`, which only a linker reads.
    fn summary_entry(&mut self) -> Result<()> {
        self.input.number::<u32>(1)?;
        self.input.expect(b'=')?;
        self.input.word();
        self.input.expect(b':')?;
        if self.input.peek() == b'(' { self.skip_group() } else { self.input.number::<u64>(0).map(drop) }
    }

    /// Skips the rest of a `uselistorder`, which has no bearing on the meaning.
    fn use_list_order(&mut self) -> Result<()> {
        while self.input.peek() != b'{' {
            self.skip_item()?;
            self.input.expect(b',')?;
        }
        self.skip_group()
    }

    /// Reads something that may hold more of its kind.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.input.error(format!("this is nested deeper than the limit of {MAX_NESTING}")));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    fn finish(mut self) -> Result<Module> {
        self.check_types_defined()?;
        self.check_globals_defined()?;
        self.check_metadata_defined()?;
        self.apply_groups()?;
        self.module.constants = std::mem::take(&mut self.builder.body);
        let declared = self.symbols.declared_count();
        let numbers = std::mem::take(&mut self.symbols).finish(&mut self.module)?;
        self.read_needed_metadata(&numbers)?;
        self.read_lines()?;
        verify::module(&self.module, declared, |ty| self.types.offset(ty))?;
        Ok(self.module)
    }
}

#[cold]
fn unsupported(offset: u32, what: &str) -> Diagnostic {
    Diagnostic::at(offset, format!("{what} is not supported"))
}
