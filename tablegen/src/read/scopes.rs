//! What an identifier means: a local variable, a field, a template argument, a global, or just its text.

use rustc_hash::FxHashMap;

use super::{Open, Reader};
use crate::error::{Result, did_you_mean};
use crate::store::{ClassId, Op, Sym, Ty, Val};
use crate::syntax::{Cursor, Pos};

/// What a scope offers after its own variables.
#[derive(Clone, Copy)]
pub(super) enum Behind {
    Nothing,
    /// The fields of the open record, and its arguments if it is a class.
    Record,
    Multiclass(ClassId),
    /// The variable of a `foreach`.
    Loop(Sym, Val),
    /// A variable of `!foreach`, `!filter` or `!foldl`.
    Operator(Sym, Val),
}

pub(super) struct Scope {
    variables: FxHashMap<Sym, Val>,
    behind: Behind,
}

impl Reader<'_> {
    pub(super) fn scoped<T>(&mut self, behind: Behind, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Scope { variables: FxHashMap::default(), behind });
        let result = work(self)?;
        self.scopes.pop();
        Ok(result)
    }

    pub(super) fn is_local(&self, name: Sym) -> bool {
        self.scopes.last().is_some_and(|scope| scope.variables.contains_key(&name))
    }

    pub(super) fn is_field(&self, name: Sym) -> bool {
        self.open_record().is_some_and(|record| self.eval.store.field_index(record, name).is_some())
    }

    pub(super) fn is_operator_variable(&self, name: Sym) -> bool {
        self.scopes.iter().any(|scope| matches!(scope.behind, Behind::Operator(bound, _) if bound == name))
    }

    fn global(&self, name: Sym) -> Option<Val> {
        let store = &self.eval.store;
        store.symbols.get(name).def.map(|def| store.reference(def)).or_else(|| self.globals.get(&name).copied())
    }

    /// For a message about `val`: why it is a string, if it is the name of a global that was taken as text.
    pub(super) fn literal_hint(&self, val: Val) -> &'static str {
        match self.eval.store.as_sym(val).and_then(|name| self.global(name)) {
            Some(_) => {
                "; after `#` and in a record's name a global is plain text, so read it in a local `defvar` first"
            }
            None => "",
        }
    }

    pub(super) fn check_new_global(&self, name: Sym, pos: Pos) -> Result<()> {
        match self.global(name) {
            Some(_) => Err(self.error(pos, format!("`{}` is already a record or a global variable", self.text(name)))),
            None => Ok(()),
        }
    }

    pub(super) fn defvar(&mut self, mut parts: Cursor) -> Result<()> {
        let node = parts.take();
        let name = self.name(node)?;
        if self.is_local(name) || self.is_field(name) {
            let what = if self.is_local(name) { "a variable in this scope" } else { "a field" };
            return Err(self.error(node.pos(), format!("`{}` is already {what}", node.text())));
        }
        if self.scopes.is_empty() {
            self.check_new_global(name, node.pos())?;
        }
        let val = self.value(&mut parts, None)?;
        self.scopes.last_mut().map_or(&mut self.globals, |scope| &mut scope.variables).insert(name, val);
        Ok(())
    }

    fn parameter(&mut self, class: ClassId, name: Sym) -> Option<Val> {
        let header = self.eval.store.class_mut(class);
        let (qualified, ty) = if name == Sym::NAME {
            (header.name_variable, Ty::STRING)
        } else {
            let parameter = header.parameters.iter_mut().find(|parameter| parameter.name.0 == name.0)?;
            parameter.used = true;
            (parameter.qualified, parameter.ty)
        };
        Some(self.eval.store.var(qualified, ty))
    }

    fn member(&mut self, name: Sym) -> Option<Val> {
        let (store, record) = (&self.eval.store, self.open_record()?);
        match (store.field_index(record, name), &self.open) {
            (Some(index), _) => {
                let ty = store.field(record.layout, index).ty;
                Some(self.eval.store.var(name, ty))
            }
            (None, &Open::Class(class)) => self.parameter(class, name),
            _ => None,
        }
    }

    fn local(&mut self, name: Sym) -> Option<Val> {
        (0..self.scopes.len()).rev().find_map(|depth| {
            let scope = &self.scopes[depth];
            if !scope.variables.is_empty()
                && let Some(&val) = scope.variables.get(&name)
            {
                return Some(val);
            }
            match scope.behind {
                Behind::Loop(bound, val) | Behind::Operator(bound, val) if bound.0 == name.0 => Some(val),
                // Inside an operator's body the record's own names come before any `defvar`.
                Behind::Operator(..) if self.is_operator_variable(name) => None,
                Behind::Record | Behind::Operator(..) => self.member(name),
                Behind::Multiclass(class) => self.parameter(class, name),
                _ => None,
            }
        })
    }

    /// The value of an identifier. Where it is `literal`, one that is not local stands for its own text.
    pub(super) fn lookup(&mut self, name: Sym, pos: Pos, literal: bool) -> Result<Val> {
        if let Some(val) = self.local(name) {
            return Ok(val);
        }
        if literal {
            return Ok(self.eval.store.string_of(name));
        }
        if let Some(val) = self.global(name) {
            return Ok(val);
        }
        let store = &mut self.eval.store;
        // A record may refer to itself. The lookup waits until the record is finished.
        if let (Open::Def(record), None) = (&self.open, self.multiclass)
            && store.as_sym(record.name) == Some(name)
        {
            let ty = store.record_type(&record.parents);
            return Ok(store.intern(Op::Cast, ty, 0, &[record.name]));
        }
        let text = self.text(name);
        Err(self.error(
            pos,
            match self.eval.store.symbols.get(name).class {
                Some(_) => format!("`{text}` is a class and not a value; `{text}<...>` makes a record of it"),
                None => format!("`{text}` is not defined{}", did_you_mean(text, self.visible_names())),
            },
        ))
    }

    fn visible_names(&self) -> impl Iterator<Item = &str> {
        let store = &self.eval.store;
        let mut names: Vec<Sym> = self.globals.keys().copied().collect();
        for scope in &self.scopes {
            names.extend(scope.variables.keys());
            if let Behind::Loop(name, _) | Behind::Operator(name, _) = scope.behind {
                names.push(name);
            }
        }
        let class = if let Open::Class(class) = self.open { Some(class) } else { self.multiclass };
        names.extend(class.iter().flat_map(|&class| &store.class(class).parameters).map(|parameter| parameter.name));
        names.extend(self.open_record().iter().flat_map(|record| store.fields(record)).map(|field| field.name));
        names.into_iter().map(|name| self.text(name)).chain(store.finished.iter().map(|&def| store.def_name(def)))
    }
}
