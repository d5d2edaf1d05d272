//! `def` and `class`: names, template parameters, parents, and the members of a body.

use super::scopes::Behind;
use super::{Open, Reader};
use crate::error::{Result, Warning};
use crate::eval::{Assignment, Entry, Owner};
use crate::store::{Check, ClassId, FieldDecl, Op, Parameter, RecordData, Sym, Ty, Val};
use crate::syntax::{Cursor, Node, Pos, Rule};

impl Reader<'_> {
    /// The name of a `def` or `defm`, which spans the `parts` before the first parent. `None` if it has none.
    pub(super) fn record_name(&mut self, statement: Node, parts: &mut Cursor) -> Result<Option<Val>> {
        if statement.text().starts_with([':', ';', '{']) {
            return Ok(None);
        }
        let name = self.value_in_mode(parts, Some(Ty::STRING), true)?;
        if name == Val::UNSET && self.multiclass.is_none() {
            return Ok(None);
        }
        self.prefixed(name).map(Some)
    }

    /// In a multiclass, puts `NAME` before a name that does not use it.
    pub(super) fn prefixed(&mut self, name: Val) -> Result<Val> {
        let Some(multiclass) = self.multiclass else { return Ok(name) };
        let store = &mut self.eval.store;
        let variable = store.class(multiclass).name_variable;
        if store.has_free(name, &mut Vec::new(), &|used| used == variable) {
            return Ok(name);
        }
        let prefix = store.var(variable, Ty::STRING);
        self.eval.apply(Op::StrConcat, Ty::STRING, &[prefix, name])
    }

    pub(super) fn def(&mut self, node: Node, keyword: Pos) -> Result<()> {
        let mut parts = node.children();
        let starts_with_identifier = parts.at(Rule::ident) && parts.peek().pos() == node.pos();
        let pos = if starts_with_identifier { node.pos() } else { keyword };
        let record = match self.record_name(node, &mut parts)? {
            Some(name) => {
                self.require(name, pos, "a record's name", &[Ty::STRING])?;
                RecordData::new(name, pos, false)
            }
            None => RecordData::new(self.eval.anonymous_name(), keyword, true),
        };
        let name = record.name;
        self.eval.owner = Some(Owner::of(&record));
        self.open = Open::Def(record);
        self.parents_and_body(parts, name)?;
        self.eval.owner = None;
        match std::mem::replace(&mut self.open, Open::Nothing) {
            Open::Def(record) => self.add(Entry::Record(record)),
            _ => unreachable!("records do not nest"),
        }
    }

    pub(super) fn class(&mut self, mut parts: Cursor) -> Result<()> {
        let node = parts.take();
        let name = self.name(node)?;
        let store = &mut self.eval.store;
        let class = store.symbols.get(name).class.unwrap_or_else(|| store.add_class(name, node.pos(), false));
        store.symbols.get_mut(name).class = Some(class);
        let header = store.class_mut(class);
        let earlier = std::mem::replace(&mut header.record.pos, node.pos());
        if !(header.record.values.is_empty() && header.record.parents.is_empty() && header.parameters.is_empty()) {
            let note = self.eval.sources.note(earlier, "the first definition is here");
            return Err(self.eval.error_with(
                node.pos(),
                format!("the class `{}` is already defined", node.text()),
                vec![note],
            ));
        }
        let variable = header.name_variable;
        self.eval.owner = Some(Owner::of(&header.record));
        if self.aliases.contains_key(&name) {
            return Err(self.error(node.pos(), format!("`{}` is already a type", node.text())));
        }
        self.open = Open::Class(class);
        let own_name = self.eval.store.var(variable, Ty::STRING);
        self.scoped(Behind::Record, |this| this.parameters(class, &mut parts))?;
        self.parents_and_body(parts, own_name)?;
        (self.open, self.eval.owner) = (Open::Nothing, None);
        self.warn_of_unused(class);
        Ok(())
    }

    pub(super) fn warn_of_unused(&mut self, class: ClassId) {
        let store = &self.eval.store;
        for parameter in store.class(class).parameters.iter().filter(|it| !it.used && self.warn_on_unused_arguments) {
            let (name, class) = (store.symbols.text(parameter.name), store.class_name(class));
            let message = format!("the argument `{name}` of `{class}` is never used");
            self.eval.warnings.push(Warning(self.eval.sources.report("warning", parameter.pos, message, Vec::new())));
        }
    }

    /// The part of a declaration before its `=`.
    fn declared(&mut self, parts: &mut Cursor) -> Result<FieldDecl> {
        let symbolic_ok = parts.eat(Rule::field_word).is_some();
        let ty = self.ty(parts.take())?;
        let node = parts.take();
        match self.name(node)? {
            Sym::NAME => Err(self.error(node.pos(), "`NAME` is always the record's name and cannot be declared")),
            name => Ok(FieldDecl { name, ty, symbolic_ok, pos: node.pos() }),
        }
    }

    pub(super) fn parameters(&mut self, class: ClassId, parts: &mut Cursor) -> Result<()> {
        while let Some(node) = parts.eat(Rule::declaration) {
            let mut parts = node.children();
            let field @ FieldDecl { name, ty, symbolic_ok, pos } = self.declared(&mut parts)?;
            if self.eval.store.class(class).parameters.iter().any(|earlier| earlier.name == name) {
                return Err(self.error(node.pos(), format!("there is already an argument `{}`", self.text(name))));
            }
            let (at, val) =
                if parts.done() { (pos, Val::UNSET) } else { (parts.peek().pos(), self.value(&mut parts, Some(ty))?) };
            let default = self.eval.fit(val, ty).ok_or_else(|| self.error(at, self.eval.misfit(field, val)))?;
            let qualified = self.eval.store.qualify(class, name);
            let parameter = Parameter { name, qualified, ty, default, symbolic_ok, pos, used: false };
            self.eval.store.class_mut(class).parameters.push(parameter);
        }
        Ok(())
    }

    /// Reads the rest of the open record, which its parents know as `name`.
    fn parents_and_body(&mut self, mut parts: Cursor, name: Val) -> Result<()> {
        self.scoped(Behind::Record, |this| {
            while parts.at(Rule::ident) {
                this.parent(&mut parts, name)?;
            }
            let lets = std::mem::take(&mut this.lets);
            this.change(|eval, record| lets.iter().try_for_each(|assignment| eval.assign(record, assignment)))?;
            this.lets = lets;
            if parts.at(Rule::block) {
                while this.body_member()? {}
                this.no_semicolon()?;
            }
            Ok(())
        })
    }

    fn parent(&mut self, parts: &mut Cursor, name: Val) -> Result<()> {
        let parent = self.class_ref(parts)?;
        let Open::Class(class) = self.open else {
            return self.change(|eval, record| eval.inherit(record, &parent, name));
        };
        if self.eval.store.derives(&[parent.class], class) {
            return Err(self.error(parent.pos, "a class cannot derive from itself"));
        }
        self.change(|eval, record| eval.inherit(record, &parent, name))?;
        self.eval.store.note_ancestors(class, parent.class);
        Ok(())
    }

    pub(super) fn no_semicolon(&self) -> Result<()> {
        match self.parser.at_semicolon() {
            true => Err(self.error(self.parser.pos(), "a body ends at its `}`; remove this `;`")),
            false => Ok(()),
        }
    }

    /// Reads one member, or the `}` and gives false.
    fn body_member(&mut self) -> Result<bool> {
        let item = self.parser.next(Rule::member)?;
        let node = item.root();
        let mut parts = node.children();
        match node.rule() {
            Rule::close => return Ok(false),
            Rule::defvar => self.defvar(parts)?,
            Rule::declaration => self.declaration(parts)?,
            Rule::let_field => {
                let assignment = self.assignment(&mut parts)?;
                self.change(|eval, record| eval.assign(record, &assignment))?;
            }
            _ => {
                let check = self.check(node, item.start)?;
                self.change(|_, record| record.checks.push(check));
            }
        }
        Ok(true)
    }

    fn declaration(&mut self, mut parts: Cursor) -> Result<()> {
        let field = self.declared(&mut parts)?;
        if self.is_local(field.name) {
            return Err(
                self.error(field.pos, format!("`{}` is already a variable in this scope", self.text(field.name)))
            );
        }
        self.change(|eval, record| eval.declare(record, field))?;
        if parts.done() {
            return Ok(());
        }
        let pos = parts.peek().pos();
        let value = self.value(&mut parts, Some(field.ty))?;
        self.change(|eval, record| {
            eval.initialize(record, &Assignment { field: field.name, bits: Vec::new(), value, pos })
        })
    }

    /// `field{bits} = value`. Inside a record, the field tells what type the value should have.
    pub(super) fn assignment(&mut self, parts: &mut Cursor) -> Result<Assignment> {
        let node = parts.take();
        let (field, pos) = (self.name(node)?, node.pos());
        let bits = parts.eat(Rule::bit_ranges).map_or(Ok(Vec::new()), |ranges| self.bit_numbers(ranges))?;
        let mut expected = None;
        if let Some(record) = self.open_record() {
            let ty = self.eval.store.field(record.layout, self.eval.field_to_set(record, field, pos)?).ty;
            let types = &mut self.eval.store.types;
            expected = Some(if !bits.is_empty() && types.width(ty).is_some() { types.bits(bits.len()) } else { ty });
        }
        Ok(Assignment { field, bits, value: self.value(parts, expected)?, pos })
    }

    /// An `assert` or a `dump`.
    pub(super) fn check(&mut self, node: Node, keyword: Pos) -> Result<Check> {
        let mut parts = node.children();
        let first = self.value(&mut parts, None)?;
        if node.rule() == Rule::assert {
            return Ok(Check { pos: node.pos(), condition: Some(first), message: self.value(&mut parts, None)? });
        }
        let message =
            if self.eval.store.op(first) == Op::Def { self.eval.apply(Op::Repr, Ty::STRING, &[first])? } else { first };
        // Outside a record there is no later moment at which a lookup by name would be final.
        let message = if self.open_record().is_none() { self.eval.settle(message)? } else { message };
        Ok(Check { pos: keyword, condition: None, message })
    }
}
