//! The evaluator: substitutes variables, folds operators, and turns classes and templates into finished records.
//!
//! It knows no syntax. Values stay symbolic until their operands are known, and are visited in the order that
//! `llvm-tblgen` visits them, because that order decides the numbers of anonymous records.
//! Every loop counts against a limit, and all recursion passes through [`Evaluator::deeper`].

mod concat;
mod convert;
mod expand;
mod fold;
mod fold_dags;
mod fold_lists;
mod fold_strings;
mod records;
mod resolve;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use expand::{Entry, Loop};
pub(crate) use records::{Assignment, ClassRef, Defset};

use crate::error::{Error, Part, Result, Warning};
use crate::limits;
use crate::store::{ClassId, DefId, Event, History, Op, RecordData, Store, Sym, Ty, Val};
use crate::syntax::{Pos, Sources};

const EXPANDED: &str = "while expanding this multiclass";

pub(crate) type Vals = SmallVec<[Val; 8]>;

/// The record that is being worked on, which is where an operator's error is reported.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    name: Val,
    pos: Pos,
    history: History,
    /// Set while the record is being finished.
    def: Option<DefId>,
}

impl Owner {
    pub fn of(record: &RecordData) -> Self {
        Self { name: record.name, pos: record.pos, history: record.history, def: None }
    }
}

/// A use of a class or multiclass that is under way.
#[derive(Clone, Copy)]
enum Frame {
    Instance(Val),
    Parent(ClassId),
    Multiclass(ClassId),
}

/// Where a `Class<args>` value was first written, and its record once it has one.
#[derive(Clone, Copy)]
struct Instance {
    pos: Pos,
    record: Option<Val>,
}

pub(crate) struct Evaluator<'s> {
    pub store: Store,
    pub sources: &'s Sources,
    /// The construct being read, for errors that belong to no record.
    pub here: Pos,
    pub owner: Option<Owner>,
    /// Errors that let evaluation go on.
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    pub defsets: Vec<Defset>,
    /// Steps since the current statement began.
    pub steps: u64,
    depth: u32,
    frames: Vec<(Frame, Pos)>,
    next_anonymous: u32,
    instances: FxHashMap<Val, Instance>,
    merges: records::Merges,
    substitution: resolve::State,
    patterns: FxHashMap<Sym, regex_lite::Regex>,
    /// Room to join strings in.
    scratch: String,
}

impl<'s> Evaluator<'s> {
    pub fn new(sources: &'s Sources) -> Self {
        Self {
            store: Store::new(),
            sources,
            here: Pos(0),
            owner: None,
            errors: Vec::new(),
            warnings: Vec::new(),
            defsets: Vec::new(),
            steps: 0,
            depth: 0,
            frames: Vec::new(),
            next_anonymous: 0,
            instances: FxHashMap::default(),
            merges: Default::default(),
            substitution: Default::default(),
            patterns: FxHashMap::default(),
            scratch: String::new(),
        }
    }

    /// An error at `pos`, with the expansions and instantiations that led there.
    pub fn error(&self, pos: Pos, message: impl Into<String>) -> Error {
        self.error_with(pos, message, Vec::new())
    }

    pub fn error_with(&self, pos: Pos, message: impl Into<String>, mut notes: Vec<Part>) -> Error {
        const SHOWN: usize = 8;
        if let Some(owner) = self.owner {
            if owner.pos != pos && owner.def.is_some() && self.frames.is_empty() {
                notes.push(self.sources.note(owner.pos, format!("in `{}`", self.store.show_name(owner.name))));
            }
            notes.extend(expansion_notes(&self.store, self.sources, owner.history));
        }
        // A runaway recursion is shown by its innermost frames and the one that started it.
        let frames = self.frames.iter().enumerate().rev();
        for (index, &(frame, at)) in frames.filter(|&(index, _)| index == 0 || index + SHOWN > self.frames.len()) {
            if index == 0 && self.frames.len() > SHOWN {
                notes.push(Part::new("note", None, format!("... and {} more levels", self.frames.len() - SHOWN)));
            }
            notes.push(self.sources.note(
                at,
                match frame {
                    Frame::Instance(val) => format!("while making `{}`", self.store.show(val)),
                    Frame::Parent(class) => format!("while deriving from `{}`", self.store.class_name(class)),
                    Frame::Multiclass(class) => format!("while expanding `{}`", self.store.class_name(class)),
                },
            ));
        }
        notes.dedup_by(|a, b| a.location().is_some() && a.location() == b.location() && b.message == EXPANDED);
        Error(self.sources.report("error", pos, message.into(), notes))
    }

    /// An error in an operator, which is reported at the record that it is evaluated for.
    fn fault(&self, message: impl Into<String>) -> Error {
        self.error(self.owner.map_or(self.here, |owner| owner.pos), message)
    }

    /// Records an error and goes on, unless there are too many.
    fn defer(&mut self, error: Error) -> Result<()> {
        self.errors.push(error);
        if self.errors.len() < limits::ERRORS { Ok(()) } else { Err(Error::new("too many errors; stopping here")) }
    }

    /// Runs `work` for `owner`.
    fn working_on<T>(&mut self, owner: Option<Owner>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.owner, owner);
        let result = work(self)?;
        self.owner = outer;
        Ok(result)
    }

    /// Enters one level of recursion, which [`Evaluator::shallower`] leaves.
    #[inline(always)]
    pub fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        self.steps += 1;
        if self.depth > limits::RECURSION || self.steps > limits::STEPS { Err(self.runaway()) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn shallower(&mut self) {
        self.depth -= 1;
    }

    /// Counts work that is not recursion.
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps > limits::STEPS { Err(self.runaway()) } else { Ok(()) }
    }

    #[cold]
    fn runaway(&self) -> Error {
        self.fault(match self.depth > limits::RECURSION {
            true => {
                format!("evaluation nests deeper than the limit of {}; does a recursion never end?", limits::RECURSION)
            }
            false => format!("this statement takes more than the limit of {} evaluation steps", limits::STEPS),
        })
    }

    fn check_memory(&self) -> Result<()> {
        if self.store.bytes() > limits::MEMORY_BYTES {
            return Err(self
                .fault(format!("values and records need more than the limit of {} MiB", limits::MEMORY_BYTES >> 20)));
        }
        Ok(())
    }

    /// Refuses a list of `length` elements before it is built.
    pub fn check_length(&self, length: u128) -> Result<usize> {
        if length > limits::ELEMENTS as u128 {
            return Err(self.fault(format!("{length} elements are more than the limit of {}", limits::ELEMENTS)));
        }
        Ok(length as usize)
    }

    /// Interns a value as it stands.
    pub fn make(&mut self, op: Op, ty: Ty, data: u64, operands: &[Val]) -> Result<Val> {
        let val = self.store.intern(op, ty, data, operands);
        let value = self.store.get(val);
        if value.depth > limits::VALUE_DEPTH {
            return Err(self.fault(format!("a value nests deeper than the limit of {}", limits::VALUE_DEPTH)));
        }
        if value.parts > limits::VALUE_PARTS {
            return Err(self.fault(format!("a value has more parts than the limit of {}", limits::VALUE_PARTS)));
        }
        // Small values are checked now and then; they cannot add up to much in between.
        if operands.len() > 64 || val.index().is_multiple_of(1024) {
            self.spend(operands.len() / 8)?;
            self.check_memory()?;
        }
        Ok(val)
    }

    pub fn list(&mut self, element: Ty, elements: &[Val]) -> Result<Val> {
        self.check_length(elements.len() as u128)?;
        let ty = self.store.types.list_of(element);
        self.make(Op::List, ty, 0, elements)
    }

    /// The next `anonymous_N`.
    pub fn anonymous_name(&mut self) -> Val {
        let sym = self.store.symbols.intern(&format!("anonymous_{}", self.next_anonymous));
        self.next_anonymous += 1;
        self.store.intern(Op::AnonymousName, Ty::STRING, u64::from(sym.0), &[])
    }
}

/// One note for each `defm` that a record came through, innermost first.
pub(crate) fn expansion_notes(store: &Store, sources: &Sources, history: History) -> Vec<Part> {
    let expansions = store.events(history).filter(|(event, _)| matches!(event, Event::Expanded { .. }));
    let mut notes: Vec<_> = expansions.map(|(_, pos)| sources.note(pos, EXPANDED)).collect();
    notes.reverse();
    notes
}
