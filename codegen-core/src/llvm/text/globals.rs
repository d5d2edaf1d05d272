//! Variables, aliases, comdats and the headers of functions.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::attributes::{Attributes, GroupUser};
use super::function::Argument;
use super::names::{Counter, Name, Names};
use super::{Parser, unsupported};
use crate::ir::{
    Function, FunctionAttributes, Linkage, Parameter, SymbolId, SymbolKind, Type, Value, Variable, Visibility,
    display_name, op,
};
use crate::llvm::keywords::{self, LINKAGES, VISIBILITIES};
use crate::{Diagnostic, Result};

#[derive(Default)]
pub struct Globals<'a> {
    pub ids: Names<'a, Option<SymbolId>>,
    /// By symbol.
    names: Vec<Name<'a>>,
    counter: Counter,
    /// A comdat only tells a linker which copies to merge, which linkage says too. So only its name is checked.
    comdats: FxHashSet<&'a [u8]>,
    comdat_uses: Vec<(&'a [u8], u32)>,
}

/// The words that open every global.
struct Prefix {
    linkage: Option<Linkage>,
    visibility: Visibility,
}

impl<'a> Parser<'a> {
    /// `@name`, as a pointer of type `ty`.
    pub(super) fn symbol(&mut self, ty: Type) -> Result<(SymbolId, Value)> {
        let start = self.input.offset();
        let name = self.input.name(1)?;
        if !ty.is_pointer() {
            return Err(self.misplaced(ty, &format!("`@{name}` is a pointer, and not of type"), start));
        }
        let id = self.mention(name, ty.space(), start);
        let found = Type::pointer(self.symbols.get(id).space);
        if found != ty {
            return Err(self.mismatch(&format!("`@{name}`"), found, ty, start));
        }
        Ok((id, self.builder.body.leaf(op::SYMBOL, ty, id.index() as u64)))
    }

    fn mention(&mut self, name: Name<'a>, space: u16, offset: u32) -> SymbolId {
        *self.globals.ids.entry(name).get_or_insert_with(|| {
            self.globals.names.push(name);
            self.symbols.mention(if let Name::Text(text) = name { text } else { b"" }, space, offset)
        })
    }

    fn declare(&mut self, name: Name<'a>, prefix: &Prefix, space: u16, offset: u32) -> Result<SymbolId> {
        let id = self.mention(name, space, offset);
        self.globals.counter.define(Some(name), offset)?;
        let earlier = self.symbols.get(id);
        if self.symbols.is_declared(id) {
            return Err(Diagnostic::at(offset, format!("`@{name}` is defined twice")));
        } else if earlier.space != space {
            let (found, used) = (Type::pointer(space), Type::pointer(earlier.space));
            return Err(self.mismatch(&format!("`@{name}`"), found, used, earlier.offset));
        }
        let symbol = self.symbols.declare(id);
        symbol.offset = offset;
        symbol.linkage = prefix.linkage.unwrap_or_default();
        symbol.visibility = prefix.visibility;
        Ok(id)
    }

    fn prefix(&mut self) -> Prefix {
        let linkage = self.input.eat_known(|word| keywords::meaning(LINKAGES, word));
        self.skip_any(&["dso_local", "dso_preemptable"]);
        let visibility = self.input.eat_known(|word| keywords::meaning(VISIBILITIES, word)).unwrap_or_default();
        self.skip_any(&["dllimport", "dllexport"]);
        Prefix { linkage, visibility }
    }

    fn skip_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.input.eat_word(word))
    }

    pub(super) fn global_definition(&mut self) -> Result<()> {
        let start = self.input.offset();
        let name = self.input.name(1)?;
        self.input.expect(b'=')?;
        let prefix = self.prefix();
        let thread_local = self.input.eat_word("thread_local");
        if thread_local && self.input.eat(b'(') {
            self.one_of(&["localdynamic", "initialexec", "localexec"], "a model of thread-local storage")?;
            self.input.expect(b')')?;
        }
        self.skip_any(&["unnamed_addr", "local_unnamed_addr"]);
        let is_alias = self.input.eat_word("alias");
        if is_alias || self.input.eat_word("ifunc") {
            return self.alias(name, &prefix, is_alias, start);
        }
        let space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.input.eat_word("externally_initialized");
        let constant = self.one_of(&["global", "constant"], "`global` or `constant`")? == "constant";
        let ty = self.ty()?;
        let id = self.declare(name, &prefix, space, start)?;
        let is_declaration = matches!(prefix.linkage, Some(Linkage::External | Linkage::ExternWeak));
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        self.symbols.get_mut(id).kind =
            SymbolKind::Variable(Variable { ty, initializer, constant, thread_local, externally_initialized });
        while self.input.eat(b',') {
            if self.input.peek() == b'!' {
                self.skip_attachment()?;
            } else if self.input.eat_word("code_model") {
                self.input.string()?;
            } else if !self.placement(id, name, is_declaration)? {
                let sanitizers =
                    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];
                self.one_of(&sanitizers, "a property of a variable, such as `align`")?;
            }
        }
        // With no comma before it, LLVM takes this for an attribute, which has no effect.
        if self.input.eat_word("align") {
            self.input.alignment()?;
        }
        self.function_attributes(&mut FunctionAttributes::default(), GroupUser::Nobody)
    }

    fn alias(&mut self, name: Name<'a>, prefix: &Prefix, is_alias: bool, start: u32) -> Result<()> {
        let ty = self.any_type()?;
        self.input.expect(b',')?;
        let offset = self.input.offset();
        let pointer = self.aliasee_type()?;
        if !pointer.is_pointer() {
            return Err(self.misplaced(pointer, "an alias stands for a pointer, and not for", offset));
        }
        let id = self.declare(name, prefix, pointer.space(), start)?;
        let target = self.constant(pointer)?;
        self.symbols.get_mut(id).kind =
            if is_alias { SymbolKind::Alias { ty, target } } else { SymbolKind::Indirect { ty, resolver: target } };
        while self.input.eat(b',') {
            if self.input.peek() == b'!' {
                self.skip_attachment()?;
            } else {
                self.input.expect_word("partition")?;
                self.input.string()?;
            }
        }
        Ok(())
    }

    /// LLVM leaves out the type before some expressions. The expression is then read twice, first for its type.
    fn aliasee_type(&mut self) -> Result<Type> {
        let start = self.input.offset();
        match self.input.peek_word() {
            word @ (b"getelementptr" | b"bitcast" | b"addrspacecast" | b"inttoptr") => {
                let instruction = keywords::Instruction::named(word).expect("these are instructions");
                self.input.word();
                let value = self.nested(|parser| parser.expression(instruction, start))?;
                self.input.seek(start);
                Ok(self.builder.body.ty(value))
            }
            _ => self.ty(),
        }
    }

    /// Reads a section, partition, comdat or alignment, if one comes next.
    fn placement(&mut self, id: SymbolId, name: Name<'a>, is_declaration: bool) -> Result<bool> {
        let start = self.input.offset();
        if self.input.eat_word("align") {
            self.symbols.get_mut(id).align = Some(self.input.alignment()?);
        } else if self.input.eat_word("section") {
            self.symbols.get_mut(id).section = Some(self.input.string()?.into());
        } else if self.input.eat_word("partition") {
            self.input.string()?;
        } else if self.input.eat_word("comdat") {
            let comdat = match name {
                _ if is_declaration => return Err(Diagnostic::at(start, "a declaration cannot be in a comdat")),
                _ if self.input.eat(b'(') => self.comdat_name().and_then(|n| self.input.expect(b')').map(|()| n))?,
                Name::Text(text) => text,
                Name::Number(_) => return Err(Diagnostic::at(start, "the comdat needs a name")),
            };
            self.globals.comdat_uses.push((comdat, start));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn comdat_name(&mut self) -> Result<&'a [u8]> {
        let start = self.input.offset();
        if self.input.peek() == b'$'
            && let Name::Text(name) = self.input.name(1)?
        {
            return Ok(name);
        }
        self.input.seek(start);
        Err(self.input.expected("the name of a comdat"))
    }

    pub(super) fn comdat_definition(&mut self) -> Result<()> {
        let start = self.input.offset();
        let name = self.comdat_name()?;
        self.input.expect(b'=')?;
        self.input.expect_word("comdat")?;
        self.one_of(&["any", "exactmatch", "largest", "nodeduplicate", "samesize"], "a kind of comdat")?;
        if !self.globals.comdats.insert(name) {
            return Err(Diagnostic::at(start, format!("the comdat `${}` is defined twice", display_name(name))));
        }
        Ok(())
    }

    /// What follows `define` or `declare`.
    pub(super) fn function(&mut self, start: u32, defined: bool) -> Result<()> {
        while !defined && self.input.peek() == b'!' {
            self.skip_attachment()?;
        }
        let prefix = self.prefix();
        let mut function = Function { convention: self.convention()?, defined, ..Function::default() };
        let mut attributes = Attributes::default();
        self.value_attributes(&mut attributes, true)?;
        let offset = self.input.offset();
        let ty = self.any_type()?;
        self.check_result_type(ty, offset)?;
        function.result = Parameter { ty, attributes: self.checked_attributes(attributes, ty)? };
        if self.input.peek() != b'@' {
            return Err(self.input.expected("the name of the function"));
        }
        let name = self.input.name(1)?;
        let arguments = self.parameters(&mut function)?;
        self.skip_any(&["unnamed_addr", "local_unnamed_addr"]);
        let space = self.address_space()?.unwrap_or(self.spaces.program);
        let id = self.declare(name, &prefix, space, start)?;
        loop {
            self.function_attributes(&mut function.attributes, GroupUser::Function(id))?;
            if !self.placement(id, name, !defined)? {
                break;
            }
        }
        self.symbols.get_mut(id).kind = SymbolKind::Function(function);
        self.function_trailers()?;
        if !defined {
            return Ok(());
        }
        while self.input.peek() == b'!' {
            self.function_attachment(id)?;
        }
        self.function_body(id, &arguments)
    }

    fn parameters(&mut self, function: &mut Function) -> Result<Vec<Argument<'a>>> {
        self.input.expect(b'(')?;
        let mut arguments = Vec::new();
        while self.input.next_item(function.parameters.is_empty(), b')')? {
            if self.eat_ellipsis()? {
                function.variadic = true;
                break;
            }
            let offset = self.input.offset();
            let ty = self.ty()?;
            function.parameters.push(Parameter { ty, attributes: self.parameter_attributes(ty)? });
            let name = if self.input.peek() == b'%' { Some(self.input.name(1)?) } else { None };
            if let (Some(Name::Text(text)), true) = (name, function.defined) {
                function.parameter_names.resize(arguments.len(), Box::default());
                function.parameter_names.push(text.into());
            }
            arguments.extend(function.defined.then_some(Argument { name, ty, offset }));
        }
        Ok(arguments)
    }

    fn function_trailers(&mut self) -> Result<()> {
        let start = self.input.offset();
        if self.input.eat_word("gc") {
            return Err(unsupported(start, "garbage collection (`gc`)"));
        } else if self.skip_any(&["prefix", "prologue"]) {
            return Err(unsupported(start, "data before a function (`prefix` or `prologue`)"));
        }
        // It only matters to the instructions of exception handling, which are refused.
        if self.input.eat_word("personality") {
            let ty = self.ty()?;
            self.constant(ty)?;
        }
        Ok(())
    }

    pub(super) fn check_globals_defined(&self) -> Result<()> {
        if let Some(id) = self.symbols.undefined() {
            let name = self.globals.names[id.index()];
            return Err(Diagnostic::at(self.symbols.get(id).offset, format!("`@{name}` is not defined")));
        }
        match self.globals.comdat_uses.iter().find(|(name, _)| !self.globals.comdats.contains(name)) {
            Some((name, at)) => {
                Err(Diagnostic::at(*at, format!("the comdat `${}` is not defined", display_name(name))))
            }
            None => Ok(()),
        }
    }
}
