//! Types as they are written, and uses of classes with their arguments.

use super::Reader;
use crate::error::{Result, did_you_mean};
use crate::eval::{ClassRef, Vals};
use crate::limits;
use crate::store::{ClassId, Parameter, Sym, Ty, Val};
use crate::syntax::{Cursor, Node, Rule};

impl Reader<'_> {
    pub(super) fn ty(&mut self, node: Node) -> Result<Ty> {
        match node.rule() {
            Rule::list_type => {
                let element = self.ty(node.children().take())?;
                Ok(self.eval.store.types.list_of(element))
            }
            Rule::bits_type => {
                let width = node.children().take();
                match usize::try_from(self.number(width)?) {
                    Ok(width @ ..=limits::BITS) => Ok(self.eval.store.types.bits(width)),
                    _ => {
                        Err(self
                            .error(width.pos(), format!("the width must be from 0 to the limit of {}", limits::BITS)))
                    }
                }
            }
            _ => {
                let store = &mut self.eval.store;
                let name = store.symbols.intern(node.text());
                match name {
                    Sym::BIT => Ok(Ty::BIT),
                    Sym::INT => Ok(Ty::INT),
                    Sym::STRING | Sym::CODE => Ok(Ty::STRING),
                    Sym::DAG => Ok(Ty::DAG),
                    _ => {
                        let class = store.symbols.get(name).class.map(|class| store.class(class).ty);
                        class.or_else(|| self.aliases.get(&name).copied()).ok_or_else(|| self.unknown_type(node, name))
                    }
                }
            }
        }
    }

    fn unknown_type(&self, node: Node, name: Sym) -> crate::Error {
        let text = node.text();
        if name.is_reserved() {
            return self.error(node.pos(), format!("expected a type, found the reserved word `{text}`"));
        }
        let aliases = self.aliases.keys().map(|&alias| self.text(alias));
        let known =
            self.class_names().chain(aliases).chain(["bit", "bits", "int", "string", "code", "dag", "list", "let"]);
        self.error(node.pos(), format!("there is no type or class `{text}`{}", did_you_mean(text, known)))
    }

    fn class_names(&self) -> impl Iterator<Item = &str> {
        self.eval.store.class_ids().map(|class| self.eval.store.class_name(class))
    }

    /// Reads a class's name and arguments.
    pub(super) fn class_ref(&mut self, parts: &mut Cursor) -> Result<ClassRef> {
        let node = parts.take();
        let (name, text) = (self.name(node)?, node.text());
        match self.eval.store.symbols.get(name).class {
            Some(class) => self.arguments(class, node, parts, true),
            None if self.multiclasses.contains_key(&name) => Err(self
                .error(node.pos(), format!("`{text}` is a multiclass, which only `defm` can use, ahead of any class"))),
            None => {
                Err(self
                    .error(node.pos(), format!("there is no class `{text}`{}", did_you_mean(text, self.class_names()))))
            }
        }
    }

    /// Reads a multiclass's name and arguments. Those of a multiclass's parent are not to `convert`: the language
    /// passes them on as they are.
    pub(super) fn multiclass_ref(&mut self, parts: &mut Cursor, convert: bool) -> Result<ClassRef> {
        let node = parts.take();
        let (name, text) = (self.name(node)?, node.text());
        if let Some(multiclass) = self.multiclasses.get(&name) {
            return self.arguments(multiclass.header, node, parts, convert);
        }
        let hint = match self.eval.store.symbols.get(name).class {
            Some(_) => "; use `def` for the class of that name".to_owned(),
            None => did_you_mean(text, self.multiclasses.keys().map(|&name| self.text(name))),
        };
        Err(self.error(node.pos(), format!("there is no multiclass `{text}`{hint}")))
    }

    fn arguments(&mut self, class: ClassId, name: Node, parts: &mut Cursor, convert: bool) -> Result<ClassRef> {
        let mut used = ClassRef { class, arguments: Vals::new(), pos: name.pos() };
        let Some(mut list) = parts.eat(Rule::arguments).map(Node::children) else { return Ok(used) };
        let mut positional = 0;
        while !list.done() {
            let (first, given) = (list.peek(), used.arguments.len() / 2);
            let parameters = &self.eval.store.class(class).parameters;
            if given >= parameters.len() {
                let message = format!("too many arguments: `{}` takes {}", name.text(), parameters.len());
                let declared = self.eval.sources.note(self.eval.store.class(class).record.pos, "it is declared here");
                return Err(self.eval.error_with(first.pos(), message, vec![declared]));
            }
            let mut after = list;
            after.take();
            let (key, parameter, val) = if let Some(named) = after.eat(Rule::named) {
                list = after;
                let parameter = self.named_parameter(&used, first, positional)?;
                let val = self.value(&mut named.children(), Some(parameter.ty))?;
                if val == Val::UNSET {
                    return Err(self.error(named.pos(), "a named argument cannot be `?`"));
                }
                (self.eval.store.string_of(parameter.qualified), parameter, val)
            } else {
                let parameter = parameters[given];
                let val = self.value(&mut list, Some(parameter.ty).filter(|_| positional == given))?;
                if list.at(Rule::named) {
                    return Err(self.error(first.pos(), "expected the name of an argument before `=`"));
                }
                if positional < given {
                    return Err(self.error(first.pos(), "an argument without a name cannot follow a named one"));
                }
                positional += 1;
                (self.eval.store.int(given as i64), parameter, val)
            };
            let Some(val) = (if convert { self.eval.cast(val, parameter.ty) } else { Some(val) }) else {
                let (store, argument) = (&self.eval.store, self.text(parameter.name));
                let (ty, found) = (store.type_name(parameter.ty), store.describe(val));
                let message =
                    format!("argument `{argument}` of `{}` is of type `{ty}` and cannot take {found}", name.text());
                let declared = self.eval.sources.note(parameter.pos, "the argument is declared here");
                return Err(self.eval.error_with(first.pos(), message, vec![declared]));
            };
            used.arguments.push(key);
            used.arguments.push(val);
        }
        Ok(used)
    }

    /// The parameter that `node` names, which must have no argument yet.
    fn named_parameter(&self, used: &ClassRef, node: Node, positional: usize) -> Result<Parameter> {
        let store = &self.eval.store;
        let name = match node.rule() {
            Rule::ident => node.text().into(),
            Rule::string => node.content(),
            _ => return Err(self.error(node.pos(), "expected the name of an argument before `=`")),
        };
        let parameters = &store.class(used.class).parameters;
        let names = parameters.iter().map(|parameter| self.text(parameter.name));
        let Some(index) = names.clone().position(|known| known == name) else {
            let (class, hint) = (store.class_name(used.class), did_you_mean(&name, names));
            return Err(self.error(node.pos(), format!("`{class}` has no argument `{name}`{hint}")));
        };
        let mut keys = used.arguments.iter().step_by(2);
        if index < positional || keys.any(|&key| store.as_sym(key) == Some(parameters[index].qualified)) {
            return Err(self.error(used.pos, format!("the argument `{name}` is given twice")));
        }
        Ok(parameters[index])
    }
}
