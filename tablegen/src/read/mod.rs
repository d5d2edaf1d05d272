//! The reader: walks each statement's syntax tree, looks up names, checks types, and drives the evaluator.
//!
//! Each statement is read exactly once and in order, as the language demands: a name means what was defined before it.
//! Errors point at the line that `llvm-tblgen` points at.

mod bodies;
mod operators;
mod ranges;
mod scopes;
mod statements;
mod types;
mod values;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, Warning};
use crate::eval::{Assignment, Entry, Evaluator, Loop};
use crate::store::{ClassId, RecordData, Store, Sym, Ty, Val};
use crate::syntax::{Node, Parser, Pos, Sources, Spliced};

/// The record whose parents or body are being read.
enum Open {
    Nothing,
    /// A class stays in the store, where its own body may use it.
    Class(ClassId),
    Def(RecordData),
}

struct Multiclass {
    header: ClassId,
    entries: Rc<Vec<Entry>>,
}

struct Reader<'s> {
    parser: Parser<'s>,
    eval: Evaluator<'s>,
    open: Open,
    scopes: Vec<scopes::Scope>,
    /// Top-level `defvar`s and `defset`s.
    globals: FxHashMap<Sym, Val>,
    aliases: FxHashMap<Sym, Ty>,
    multiclasses: FxHashMap<Sym, Multiclass>,
    /// The multiclass being read.
    multiclass: Option<ClassId>,
    /// The loops being read, outermost first.
    loops: Vec<Loop>,
    /// The enclosing `let`s, outermost first.
    lets: Vec<Assignment>,
    nesting: usize,
    warn_on_unused_arguments: bool,
}

/// Evaluates a whole description. A failure carries all errors, and after them the warnings and dumps so far.
pub(crate) fn read(
    sources: &Sources,
    spliced: &Spliced,
    warn_on_unused_arguments: bool,
) -> Result<(Store, Vec<Warning>)> {
    let mut reader = Reader {
        parser: Parser::new(spliced, sources),
        eval: Evaluator::new(sources),
        open: Open::Nothing,
        scopes: Vec::new(),
        globals: FxHashMap::default(),
        aliases: FxHashMap::default(),
        multiclasses: FxHashMap::default(),
        multiclass: None,
        loops: Vec::new(),
        lets: Vec::new(),
        nesting: 0,
        warn_on_unused_arguments,
    };
    let fatal = reader.file().err();
    let Evaluator { store, errors, warnings, .. } = reader.eval;
    let mut errors = errors.into_iter().chain(fatal);
    let Some(first) = errors.next() else { return Ok((store, warnings)) };
    let later = errors.map(|error| error.0).chain(warnings.into_iter().map(|warning| warning.0));
    Err(later.fold(first, |error, report| error.followed_by(*report)))
}

impl Reader<'_> {
    fn error(&self, pos: Pos, message: impl Into<String>) -> Error {
        self.eval.error(pos, message)
    }

    fn text(&self, sym: Sym) -> &str {
        self.eval.store.symbols.text(sym)
    }

    /// The symbol of an identifier, which must not be a reserved word.
    fn name(&mut self, node: Node) -> Result<Sym> {
        let sym = self.eval.store.symbols.intern(node.text());
        if sym.is_reserved() {
            return Err(self.error(node.pos(), format!("expected a name, found the reserved word `{}`", node.text())));
        }
        Ok(sym)
    }

    fn open_record(&self) -> Option<&RecordData> {
        match &self.open {
            Open::Nothing => None,
            Open::Class(class) => Some(&self.eval.store.class(*class).record),
            Open::Def(record) => Some(record),
        }
    }

    /// Lets the evaluator change the open record.
    fn change<T>(&mut self, work: impl FnOnce(&mut Evaluator, &mut RecordData) -> T) -> T {
        match &mut self.open {
            Open::Def(record) => work(&mut self.eval, record),
            &mut Open::Class(class) => {
                let mut record = std::mem::take(&mut self.eval.store.class_mut(class).record);
                let result = work(&mut self.eval, &mut record);
                self.eval.store.class_mut(class).record = record;
                result
            }
            Open::Nothing => unreachable!("the grammar has fields and parents only inside records"),
        }
    }
}
