//! Evaluation errors, with the chain of records, classes and `defm`s that led to them.
//!
//! The chain is kept as a stack of handles, so it costs nothing until an error needs it.

use super::{Evaluator, Owner};
use crate::error::{Error, Location, Part, Result};
use crate::limits;
use crate::store::{ClassId, Event, History, RecordData, Store, Val};
use crate::syntax::{Pos, Sources};

/// A use of a class or multiclass.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Instance(Val),
    Parent(ClassId),
    Multiclass(ClassId),
}

/// A use that is under way.
pub(super) struct Frame {
    what: Use,
    pos: Pos,
    /// The record that was being worked on when it began.
    owner: Option<Owner>,
}

impl Evaluator<'_> {
    pub(super) fn begin(&mut self, what: Use, pos: Pos) {
        self.frames.push(Frame { what, pos, owner: self.owner });
    }

    pub(super) fn end(&mut self) {
        self.frames.pop();
    }

    /// An error at `pos`, with the expansions and instantiations that led there.
    pub fn error(&self, pos: Pos, message: impl Into<String>) -> Error {
        self.error_with(pos, message, Vec::new())
    }

    /// The same, with `notes` ahead of the chain.
    pub fn error_with(&self, pos: Pos, message: impl Into<String>, mut notes: Vec<Part>) -> Error {
        let headline = self.sources.location(pos);
        for note in self.chain() {
            let is_shown =
                |at: &Location| *at == headline || notes.iter().any(|earlier| earlier.location() == Some(at));
            if !note.location().is_some_and(is_shown) {
                notes.push(note);
            }
        }
        Error(self.sources.report("error", pos, message.into(), notes))
    }

    /// What is under way, innermost first. Of a deep recursion, only the two ends.
    fn chain(&self) -> Vec<Part> {
        const EACH_END: usize = 8;
        let mut notes = self.owner_notes(self.owner, self.frames.len(), self.owner.is_some_and(|it| it.def.is_some()));
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            if depth >= EACH_END && depth + EACH_END < self.frames.len() {
                continue;
            }
            let store = &self.store;
            let doing = match frame.what {
                Use::Instance(val) => {
                    let arguments: Vec<_> =
                        store.operands(val).iter().skip(1).step_by(2).map(|&it| store.show(it)).collect();
                    format!("while making `{}<{}>`", store.type_name(store.ty(val)), arguments.join(", "))
                }
                Use::Parent(class) => format!("while deriving from `{}`", store.class_name(class)),
                Use::Multiclass(class) => format!("while expanding `{}`", store.class_name(class)),
            };
            notes.push(self.sources.note(frame.pos, doing));
            notes.extend(self.owner_notes(frame.owner, depth, matches!(frame.what, Use::Instance(_))));
        }
        notes
    }

    /// Where `owner`, which is worked on inside `depth` frames, comes from.
    fn owner_notes(&self, owner: Option<Owner>, depth: usize, name_it: bool) -> Vec<Part> {
        let Some(owner) = owner else { return Vec::new() };
        let is_instance = self.frames[..depth].last().is_some_and(|frame| matches!(frame.what, Use::Instance(_)));
        let named = (name_it && !is_instance).then(|| format!("in `{}`", self.store.show_name(owner.name)));
        let named = named.map(|text| self.sources.note(owner.pos, text));
        named.into_iter().chain(expansion_notes(&self.store, self.sources, owner.history)).collect()
    }

    /// An error in an operator, which is reported at the record that it is evaluated for.
    pub(super) fn fault(&self, message: impl Into<String>) -> Error {
        self.error(self.owner.map_or(self.here, |owner| owner.pos), message)
    }

    /// Adds to a fatal error the innermost expression that it came from.
    #[cold]
    pub fn blame(&mut self, mut error: Error, pos: Pos, message: String) -> Error {
        let note = self.sources.note(pos, message);
        if !std::mem::replace(&mut self.blamed, true) && note.location() != error.location() {
            error.0.notes.insert(0, note);
        }
        error
    }

    /// Adds to a fatal error the field of `record` that was being evaluated.
    #[cold]
    pub(super) fn blame_field(&mut self, error: Error, record: &RecordData, index: usize) -> Error {
        if self.blamed {
            return error;
        }
        let field = self.store.field(record.layout, index);
        // A parent that is being added is not yet among the record's parents.
        let parent = match self.frames.last() {
            Some(&Frame { what: Use::Parent(class), .. }) => Some(class),
            Some(&Frame { what: Use::Instance(val), .. }) => Some(ClassId(self.store.get(val).data as u32)),
            _ => None,
        };
        let inherited = parent.and_then(|class| self.store.field_pos(&self.store.class(class).record, field.name));
        let pos = inherited.or_else(|| self.store.field_pos(record, field.name)).unwrap_or(field.pos);
        self.blame(error, pos, format!("while evaluating `{}`", self.store.symbols.text(field.name)))
    }

    /// Records an error and goes on, unless there are too many.
    pub(super) fn defer(&mut self, error: Error) -> Result<()> {
        self.errors.push(error);
        self.blamed = self.errors.len() >= limits::ERRORS;
        if self.blamed { Err(Error::new("too many errors; stopping here")) } else { Ok(()) }
    }
}

/// One note for each `defm` that a record came through, innermost first.
pub(crate) fn expansion_notes(store: &Store, sources: &Sources, history: History) -> Vec<Part> {
    const SHOWN: usize = 16;
    let expansions = store.events(history).filter(|(event, _)| matches!(event, Event::Expanded { .. })).take(SHOWN);
    let mut notes: Vec<_> = expansions.map(|(_, pos)| sources.note(pos, "while expanding this multiclass")).collect();
    notes.reverse();
    notes
}
