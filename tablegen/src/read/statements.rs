//! Statements, and where what they make goes: into a loop, into a multiclass, or straight to the finished records.

use std::rc::Rc;

use super::scopes::Behind;
use super::{Multiclass, Reader};
use crate::error::Result;
use crate::eval::{ClassRef, Defset, Entry, Loop};
use crate::limits;
use crate::store::{ClassId, Op, Sym, Ty, Val};
use crate::syntax::{Cursor, Item, Node, Pos, Rule};

impl Reader<'_> {
    pub(super) fn file(&mut self) -> Result<()> {
        while !self.parser.at_end()? {
            self.next_statement()?;
        }
        Ok(())
    }

    fn next_statement(&mut self) -> Result<()> {
        let item = self.parser.next(Rule::statement)?;
        self.statement(&item)
    }

    /// Reads the statements up to the `}` that closes the `{` at `open`.
    fn block(&mut self, open: Pos, mut check: impl FnMut(&Self, &Item) -> Result<()>) -> Result<()> {
        loop {
            if self.parser.at_end()? {
                let note = self.eval.sources.note(open, "the block starts here");
                return Err(self.eval.error_with(
                    self.parser.pos(),
                    "expected `}`, found the end of the file",
                    vec![note],
                ));
            }
            let item = self.parser.next(Rule::statement)?;
            check(self, &item)?;
            if item.root().rule() == Rule::close {
                return Ok(());
            }
            self.statement(&item)?;
        }
    }

    /// Reads what follows the head of a `let`, `foreach`, `if`, `else` or `defset`: a block or one statement.
    fn governed(&mut self, head: Cursor) -> Result<()> {
        match head.find(Rule::block) {
            Some(block) => self.block(block.pos(), |_, _| Ok(())),
            None => self.next_statement(),
        }
    }

    fn statement(&mut self, item: &Item) -> Result<()> {
        let (node, start) = (item.root(), item.start);
        let (rule, parts) = (node.rule(), node.children());
        let in_multiclass = self.multiclass.is_some();
        let misplaced = match rule {
            Rule::close => Some("this `}` closes nothing"),
            Rule::otherwise => Some("this `else` follows no `if`"),
            Rule::class | Rule::multiclass | Rule::defset if in_multiclass => {
                Some("this statement cannot stand in a multiclass")
            }
            Rule::class | Rule::multiclass if !self.loops.is_empty() => {
                Some("this statement cannot stand in `foreach` or `if`")
            }
            _ => None,
        };
        if let Some(message) = misplaced {
            return Err(self.error(start, message));
        }
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            return Err(self.error(start, format!("statements nest deeper than the limit of {}", limits::NESTING)));
        }
        (self.eval.here, self.eval.steps) = (start, 0);
        match rule {
            Rule::def => self.def(node, start),
            Rule::defm => self.defm(node),
            Rule::class => self.class(parts),
            Rule::multiclass => self.multiclass(parts),
            Rule::let_in => self.let_in(parts),
            Rule::foreach => self.foreach(parts, start),
            Rule::if_then => self.if_then(parts, start),
            Rule::defset => self.defset(parts),
            Rule::deftype => self.deftype(parts),
            Rule::defvar => self.defvar(parts),
            _ => self.check(node, start).and_then(|check| self.add(Entry::Check(check))),
        }?;
        self.nesting -= 1;
        Ok(())
    }

    /// Puts an entry in the innermost loop or the multiclass that is being read, or else carries it out.
    pub(super) fn add(&mut self, entry: Entry) -> Result<()> {
        let name = self.multiclass.map(|header| self.eval.store.class(header).name);
        let multiclass = name.and_then(|name| self.multiclasses.get_mut(&name));
        match (self.loops.last_mut(), multiclass, entry) {
            (Some(innermost), _, entry) => innermost.entries.push(entry),
            (None, Some(multiclass), Entry::Loop(body)) => {
                self.eval.unroll(&body, Some(Rc::make_mut(&mut multiclass.entries)))?
            }
            (None, Some(multiclass), entry) => Rc::make_mut(&mut multiclass.entries).push(entry),
            (None, None, entry) => self.eval.run(entry)?,
        }
        Ok(())
    }

    fn let_in(&mut self, mut parts: Cursor) -> Result<()> {
        let outer = self.lets.len();
        while let Some(binding) = parts.eat(Rule::binding) {
            let assignment = self.assignment(&mut binding.children())?;
            self.lets.push(assignment);
        }
        if parts.at(Rule::block) {
            self.scoped(Behind::Nothing, |this| this.governed(parts))
        } else {
            self.governed(parts)
        }?;
        self.lets.truncate(outer);
        Ok(())
    }

    /// Reads the body of a loop over `list`.
    fn repeat(&mut self, head: Cursor, pos: Pos, variable: Option<(Sym, Ty)>, list: Val) -> Result<()> {
        let behind = variable.map_or(Behind::Nothing, |(name, ty)| Behind::Loop(name, self.eval.store.var(name, ty)));
        self.loops.push(Loop { pos, variable: variable.map(|(name, _)| name), list, entries: Vec::new() });
        self.scoped(behind, |this| this.governed(head))?;
        self.loops.pop().map_or(Ok(()), |body| self.add(Entry::Loop(body)))
    }

    fn foreach(&mut self, mut parts: Cursor, pos: Pos) -> Result<()> {
        let name = self.name(parts.take())?;
        let mut numbers = Vec::new();
        if let Some(ranges) = parts.eat(Rule::bit_ranges) {
            numbers = self.constant_ranges(ranges)?;
        } else {
            let at = parts.peek().pos();
            let first = self.value(&mut parts, None)?;
            let element = self.eval.store.types.element(self.eval.store.ty(first));
            match element.filter(|_| !parts.at(Rule::range_end) && !parts.at(Rule::negated_end)) {
                Some(element) => return self.repeat(parts, pos, Some((name, element)), first),
                None => self.constant_range((first, at), &mut parts, &mut numbers)?,
            }
        }
        let numbers: Vec<Val> = numbers.iter().map(|&number| self.eval.store.int(number as i64)).collect();
        let list = self.eval.list(Ty::INT, &numbers)?;
        self.repeat(parts, pos, Some((name, Ty::INT)), list)
    }

    fn if_then(&mut self, mut parts: Cursor, pos: Pos) -> Result<()> {
        let test = self.value(&mut parts, None)?;
        let (once, never) = (self.eval.list(Ty::BIT, &[Val::TRUE])?, self.eval.list(Ty::BIT, &[])?);
        let ty = self.eval.store.ty(once);
        let list = self.eval.apply(Op::If, ty, &[test, once, never])?;
        self.repeat(parts, pos, None, list)?;
        if self.parser.at_else() {
            let item = self.parser.next(Rule::statement)?;
            let list = self.eval.apply(Op::If, ty, &[test, never, once])?;
            self.repeat(item.root().children(), pos, None, list)?;
        }
        Ok(())
    }

    fn defset(&mut self, mut parts: Cursor) -> Result<()> {
        let (written, node) = (parts.take(), parts.take());
        let ty = self.ty(written)?;
        let Some(element) = self.eval.store.types.element(ty) else {
            return Err(self.error(node.pos(), "a `defset` needs a list type"));
        };
        let name = self.name(node)?;
        self.check_new_global(name, node.pos())?;
        self.eval.defsets.push(Defset { element, pos: node.pos(), members: Vec::new() });
        self.governed(parts)?;
        let members = self.eval.defsets.pop().map_or_else(Vec::new, |defset| defset.members);
        self.globals.insert(name, self.eval.list(element, &members)?);
        Ok(())
    }

    fn deftype(&mut self, mut parts: Cursor) -> Result<()> {
        let (node, written) = (parts.take(), parts.take());
        let name = self.name(node)?;
        if self.aliases.contains_key(&name) || self.eval.store.symbols.get(name).class.is_some() {
            return Err(self.error(node.pos(), format!("`{}` is already a type", node.text())));
        }
        let ty = self.ty(written)?;
        if self.eval.store.types.classes(ty).is_some() {
            return Err(self.error(written.pos(), "`deftype` cannot give a class another name"));
        }
        self.aliases.insert(name, ty);
        Ok(())
    }

    fn multiclass(&mut self, mut parts: Cursor) -> Result<()> {
        let node = parts.take();
        let name = self.name(node)?;
        let header = self.eval.store.add_class(name, node.pos(), true);
        if let Some(earlier) = self.multiclasses.insert(name, Multiclass { header, entries: Rc::default() }) {
            let note = self
                .eval
                .sources
                .note(self.eval.store.class(earlier.header).record.pos, "the first definition is here");
            let message = format!("the multiclass `{}` is already defined", node.text());
            return Err(self.eval.error_with(node.pos(), message, vec![note]));
        }
        self.multiclass = Some(header);
        self.scoped(Behind::Multiclass(header), |this| this.multiclass_body(header, node, parts))?;
        self.multiclass = None;
        self.warn_of_unused(header);
        Ok(())
    }

    fn multiclass_body(&mut self, header: ClassId, name: Node, mut parts: Cursor) -> Result<()> {
        self.parameters(header, &mut parts)?;
        let own_name = self.eval.store.var(self.eval.store.class(header).name_variable, Ty::STRING);
        let inherits = parts.at(Rule::ident);
        let mut inherited = Vec::new();
        while parts.at(Rule::ident) {
            let base = self.multiclass_ref(&mut parts, false)?;
            self.expand(&base, own_name, None, &mut inherited)?;
        }
        self.multiclasses
            .insert(self.eval.store.class(header).name, Multiclass { header, entries: Rc::new(inherited) });
        let Some(block) = parts.eat(Rule::block) else {
            return if inherits {
                Ok(())
            } else {
                Err(self.error(name.end(), "a multiclass needs a body or a parent"))
            };
        };
        self.block(block.pos(), |this, item| match item.root().rule() {
            Rule::close if item.start == block.end() => {
                Err(this.error(item.start, "a multiclass's body cannot be empty"))
            }
            Rule::deftype => Err(this.error(item.start, "this statement cannot stand in a multiclass")),
            _ => Ok(()),
        })?;
        self.no_semicolon()
    }

    fn expand(&mut self, used: &ClassRef, name: Val, defm: Option<bool>, out: &mut Vec<Entry>) -> Result<()> {
        let entries = &self.multiclasses[&self.eval.store.class(used.class).name].entries;
        self.eval.expand_multiclass((used, name), entries, defm, out)
    }

    fn defm(&mut self, node: Node) -> Result<()> {
        let mut parts = node.children();
        let name = match self.record_name(node, &mut parts)? {
            Some(name) => name,
            None => {
                let name = self.eval.anonymous_name();
                self.prefixed(name)?
            }
        };
        let outermost = self.multiclass.is_none() && self.loops.is_empty();
        let mut entries = Vec::new();
        loop {
            let used = self.multiclass_ref(&mut parts, true)?;
            self.expand(&used, name, Some(outermost), &mut entries)?;
            let symbols = &self.eval.store.symbols;
            if parts.done() || symbols.find(parts.peek().text()).is_some_and(|next| symbols.get(next).class.is_some()) {
                break;
            }
        }
        while !parts.done() {
            let parent = self.class_ref(&mut parts)?;
            self.eval.inherit_all(&mut entries, &parent)?;
        }
        self.eval.assign_all(&mut entries, &self.lets)?;
        entries.into_iter().try_for_each(|entry| self.add(entry))
    }
}
