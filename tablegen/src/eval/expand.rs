//! Templates: the bodies of loops, `if`s and multiclasses, which are read once and copied for each use.
//!
//! A loop whose list is not yet known stays a loop inside the enclosing template.

use super::Evaluator;
use super::errors::Use;
use super::records::{Assignment, Bindings, ClassRef};
use crate::error::Result;
use crate::limits;
use crate::store::{Check, Event, Op, RecordData, Sym, Val};
use crate::syntax::Pos;

#[derive(Clone)]
pub(crate) enum Entry {
    Record(RecordData),
    Loop(Loop),
    Check(Check),
}

/// A `foreach`, or one arm of an `if` as a loop over one element or none.
#[derive(Clone)]
pub(crate) struct Loop {
    pub pos: Pos,
    pub variable: Option<Sym>,
    pub list: Val,
    pub entries: Vec<Entry>,
}

struct Expansion<'o> {
    bindings: Bindings,
    /// Whether no enclosing template is left to supply variables.
    outermost: bool,
    /// The `defm` that asked for the copies.
    defm: Option<Pos>,
    in_loop: bool,
    /// The lengths of the enclosing loops, multiplied.
    turns: u64,
    /// Where the copies go. With none, they are finished at once.
    out: Option<&'o mut Vec<Entry>>,
}

impl Evaluator<'_> {
    /// Carries out an entry that stands in no template.
    pub fn run(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Record(record) => self.finish(record),
            Entry::Check(check) => self.run_check(&check),
            Entry::Loop(body) => self.unroll(&body, None),
        }
    }

    /// Unrolls a loop into the multiclass `out` as far as its list is known, or runs it if there is no multiclass.
    pub fn unroll(&mut self, body: &Loop, out: Option<&mut Vec<Entry>>) -> Result<()> {
        let outermost = out.is_none();
        self.expand_loop(
            body,
            &mut Expansion { bindings: Bindings::new(), outermost, defm: None, in_loop: true, turns: 1, out },
        )
    }

    /// Appends to `out` the `entries` of a multiclass in which `NAME` is `name`.
    /// `defm` is absent when another multiclass inherits them, and otherwise says whether it stands in no template.
    pub fn expand_multiclass(
        &mut self,
        (used, name): (&ClassRef, Val),
        entries: &[Entry],
        defm: Option<bool>,
        out: &mut Vec<Entry>,
    ) -> Result<()> {
        let mut bindings = self.bind_arguments(used.class, &used.arguments, used.pos)?;
        bindings.push((self.store.class(used.class).name_variable, name));
        let (outermost, defm) = (defm == Some(true), defm.map(|_| used.pos));
        self.begin(Use::Multiclass(used.class), used.pos);
        self.expand(entries, &mut Expansion { bindings, outermost, defm, in_loop: false, turns: 1, out: Some(out) })?;
        self.end();
        Ok(())
    }

    fn expand(&mut self, entries: &[Entry], how: &mut Expansion) -> Result<()> {
        self.deeper()?;
        for entry in entries {
            let mut copy = match entry {
                Entry::Loop(body) => {
                    self.expand_loop(body, how)?;
                    continue;
                }
                _ => entry.clone(),
            };
            if let Entry::Record(record) = &mut copy {
                if let Some(defm) = how.defm {
                    self.store.remember(record, Event::Expanded { in_loop: how.in_loop }, defm);
                }
                self.substitute_record(record, &how.bindings)?;
            } else if let Entry::Check(check) = &mut copy {
                self.with_bindings(&how.bindings, |this, pass| this.resolve_check(check, pass))?;
            }
            self.emit(copy, how)?;
        }
        self.shallower();
        Ok(())
    }

    fn emit(&mut self, entry: Entry, how: &mut Expansion) -> Result<()> {
        let Some(out) = &mut how.out else { return self.run(entry) };
        // A copy that is finished later is counted again, so here it counts for half.
        self.store.other_bytes +=
            if let Entry::Record(record) = &entry { record.bytes() / 2 } else { size_of::<Entry>() };
        out.push(entry);
        self.check_record_count(out.len())
    }

    fn expand_loop(&mut self, body: &Loop, how: &mut Expansion) -> Result<()> {
        self.here = body.pos;
        let list = self.loop_list(body, how)?;
        let (in_loop, turns) = (std::mem::replace(&mut how.in_loop, true), how.turns);
        if let Some(length) = self.store.as_list(list).map(<[Val]>::len) {
            how.turns *= length as u64;
            if how.turns > limits::STEPS {
                return Err(
                    self.error(body.pos, format!("these loops make more turns than the limit of {}", limits::STEPS))
                );
            }
            for index in 0..length {
                let outer = how.bindings.len();
                how.bindings.extend(body.variable.map(|variable| (variable, self.store.operands(list)[index])));
                self.expand(&body.entries, how)?;
                how.bindings.truncate(outer);
            }
        } else if how.outermost {
            let (why, list) = (self.store.why_symbolic(list), self.store.show(list));
            return Err(self.error(body.pos, format!("`foreach` needs a known list{why}: it stays `{list}`")));
        } else {
            let mut entries = Vec::new();
            let bindings = how.bindings.clone();
            self.expand(&body.entries, &mut Expansion { bindings, out: Some(&mut entries), ..*how })?;
            self.emit(Entry::Loop(Loop { list, entries, ..*body }), how)?;
        }
        (how.in_loop, how.turns) = (in_loop, turns);
        Ok(())
    }

    /// The list of a loop. An `if` cannot wait for its records to be finished, so its test is settled here.
    fn loop_list(&mut self, body: &Loop, how: &Expansion) -> Result<Val> {
        self.with_bindings(&how.bindings, |this, pass| {
            let list = this.resolve(body.list, pass)?;
            let (Op::If, true, &[test, then, otherwise]) =
                (this.store.op(list), how.outermost, this.store.operands(list))
            else {
                return Ok(list);
            };
            let test = this.resolve_for_good(test, pass)?;
            match this.store.as_int(test) {
                Some(test) => Ok(if test != 0 { then } else { otherwise }),
                None => Err(this
                    .error(body.pos, format!("`if` needs a known bit or number, found {}", this.store.describe(test)))),
            }
        })
    }

    /// Gives every record of `entries` a further parent.
    pub fn inherit_all(&mut self, entries: &mut [Entry], parent: &ClassRef) -> Result<()> {
        each_record(entries, &mut |record| self.inherit(record, parent, record.name))
    }

    /// Applies the enclosing `let`s to every record of `entries`.
    pub fn assign_all(&mut self, entries: &mut [Entry], lets: &[Assignment]) -> Result<()> {
        each_record(entries, &mut |record| lets.iter().try_for_each(|assignment| self.assign(record, assignment)))
    }
}

fn each_record(entries: &mut [Entry], visit: &mut impl FnMut(&mut RecordData) -> Result<()>) -> Result<()> {
    entries.iter_mut().try_for_each(|entry| match entry {
        Entry::Record(record) => visit(record),
        Entry::Loop(body) => each_record(&mut body.entries, visit),
        Entry::Check(_) => Ok(()),
    })
}
