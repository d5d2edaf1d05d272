//! The evaluator: substitutes variables, folds operators, and turns classes and templates into finished records.
//!
//! It knows no syntax. Values stay symbolic until their operands are known, and are visited in the order that
//! `llvm-tblgen` visits them, because that order decides the numbers of anonymous records.
//! Every loop counts against a limit, and all recursion passes through [`Evaluator::deeper`].

mod concat;
mod convert;
mod errors;
mod expand;
mod fold;
mod fold_dags;
mod fold_lists;
mod fold_strings;
mod records;
mod resolve;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use errors::expansion_notes;
pub(crate) use expand::{Entry, Loop};
pub(crate) use records::{Assignment, ClassRef, Defset};

use crate::error::{Error, Result, Warning};
use crate::limits;
use crate::store::{DefId, History, Op, RecordData, Store, Sym, Ty, Val};
use crate::syntax::{Pos, Sources};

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
    frames: Vec<errors::Frame>,
    /// Whether the error on its way out already says which expression it came from.
    blamed: bool,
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
            blamed: false,
            next_anonymous: 0,
            instances: FxHashMap::default(),
            merges: Default::default(),
            substitution: Default::default(),
            patterns: FxHashMap::default(),
            scratch: String::new(),
        }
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
