//! The life of a record: it gains parents, its fields are set, and at last it is finished and checked.
//!
//! A finished record has a unique name, has passed its assertions or left an error, and never changes again.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::errors::Use;
use super::{Evaluator, Instance, Owner, Vals};
use crate::error::{Result, Warning, did_you_mean};
use crate::limits;
use crate::store::{Check, ClassId, DefId, Event, FieldDecl, LayoutId, Op, RecordData, Sym, Ty, Val, trigger};
use crate::syntax::Pos;

pub(super) type Bindings = SmallVec<[(Sym, Val); 16]>;

/// For the fields of a record and of a further parent: the joint layout, and where each of the parent's fields goes.
pub(super) type Merges = FxHashMap<[(LayoutId, usize); 2], (LayoutId, Rc<[u32]>)>;

/// A class or multiclass with its arguments, which are pairs as in an `Op::Instance`.
pub(crate) struct ClassRef {
    pub class: ClassId,
    pub arguments: Vals,
    pub pos: Pos,
}

/// `let field{bits} = value`.
pub(crate) struct Assignment {
    pub field: Sym,
    /// Least significant first. Empty for the whole field.
    pub bits: Vec<usize>,
    pub value: Val,
    pub pos: Pos,
}

/// A `defset` that is collecting records.
pub(crate) struct Defset {
    pub element: Ty,
    pub pos: Pos,
    pub members: Vec<Val>,
}

impl Evaluator<'_> {
    /// The value of each parameter: its argument, or else its default.
    pub(super) fn bind_arguments(&self, class: ClassId, arguments: &[Val], pos: Pos) -> Result<Bindings> {
        let (store, parameters) = (&self.store, self.store.class(class).parameters.as_slice());
        let mut bindings = Bindings::new();
        let pairs = arguments.as_chunks().0;
        for &[key, val] in pairs {
            let key = store.get(key);
            bindings.push((
                if matches!(key.op, Op::Int) { parameters[key.data as usize].qualified } else { key.sym() },
                val,
            ));
        }
        let positional = pairs.partition_point(|pair| matches!(store.op(pair[0]), Op::Int));
        for parameter in &parameters[positional..] {
            if bindings[positional..pairs.len()].iter().any(|binding| binding.0 == parameter.qualified) {
                continue;
            }
            if !store.is_complete(parameter.default) {
                let (class, name) = (store.class_name(class), store.symbols.text(parameter.name));
                let declared = self.sources.note(parameter.pos, "the argument is declared here");
                return Err(self.error_with(
                    pos,
                    format!("`{class}` needs a value for its argument `{name}`"),
                    vec![declared],
                ));
            }
            bindings.push((parameter.qualified, parameter.default));
        }
        Ok(bindings)
    }

    /// Gives `record` the fields and checks of a class, in which `NAME` is `name`.
    pub fn inherit(&mut self, record: &mut RecordData, parent: &ClassRef, name: Val) -> Result<()> {
        let &ClassRef { class, pos, .. } = parent;
        self.merge_fields(record, class, pos)?;
        let mut bindings = self.bind_arguments(class, &parent.arguments, pos)?;
        bindings.push((self.store.class(class).name_variable, name));
        record.checks.extend_from_slice(&self.store.class(class).record.checks);
        self.begin(Use::Parent(class), pos);
        self.substitute_record(record, &bindings)?;
        self.end();

        let store = &self.store;
        if store.derives(&record.parents, class) {
            let message =
                format!("`{}` already derives from `{}`", store.show_name(record.name), store.class_name(class));
            return Err(self.error(pos, message));
        }
        record.parents.push(class);
        if self.lineage(record) > limits::ANCESTORS {
            return Err(
                self.error(pos, format!("a record has more superclasses than the limit of {}", limits::ANCESTORS))
            );
        }
        Ok(())
    }

    /// How many superclasses the record lists.
    fn lineage(&self, record: &RecordData) -> usize {
        record.parents.iter().map(|&parent| self.store.class(parent).lineage + 1).sum()
    }

    fn merge_fields(&mut self, record: &mut RecordData, class: ClassId, pos: Pos) -> Result<()> {
        let parent = &self.store.class(class).record;
        if record.values.is_empty() {
            (record.layout, record.values) = (parent.layout, parent.values.clone());
            return Ok(());
        }
        let (own, key) = (record.values.len(), [record.shape(), parent.shape()]);
        let (layout, targets) = match self.merges.get(&key) {
            Some(known) => known.clone(),
            None => {
                let mut targets = Vec::new();
                for index in 0..key[1].1 {
                    let field = self.store.field(key[1].0, index);
                    let existing = self.store.field_index(record, field.name);
                    targets.push(existing.unwrap_or(record.values.len()) as u32);
                    if existing.is_none() {
                        self.store.add_field(record, field, Val::UNSET);
                    }
                }
                record.values.truncate(own);
                self.merges.entry(key).or_insert((record.layout, targets.into())).clone()
            }
        };
        record.layout = layout;
        record.values.reserve_exact(targets.iter().filter(|&&target| target as usize >= own).count());
        for (index, &target) in targets.iter().enumerate() {
            let val = self.store.class(class).record.values[index];
            if target as usize >= own {
                record.values.push(val);
            } else {
                self.store_field(record, target as usize, val, pos)?;
            }
        }
        Ok(())
    }

    pub fn misfit(&self, field: FieldDecl, val: Val) -> String {
        let (name, ty) = (self.store.symbols.text(field.name), self.store.type_name(field.ty));
        format!("`{name}` is of type `{ty}` and cannot hold {}", self.store.describe(val))
    }

    fn store_field(&mut self, record: &mut RecordData, index: usize, val: Val, pos: Pos) -> Result<()> {
        let field = self.store.field(record.layout, index);
        record.values[index] = self.fit(val, field.ty).ok_or_else(|| {
            let declared = (field.pos != pos).then(|| self.sources.note(field.pos, "the field is declared here"));
            self.error_with(pos, self.misfit(field, val), declared.into_iter().collect())
        })?;
        Ok(())
    }

    /// Adds a field with no value. A field of that name that is there already keeps its type and loses its value.
    pub fn declare(&mut self, record: &mut RecordData, field: FieldDecl) -> Result<()> {
        let unset = self.fit(Val::UNSET, field.ty).unwrap_or(Val::UNSET);
        match self.store.field_index(record, field.name) {
            Some(index) => {
                self.store.remember(record, Event::Set(field.name), field.pos);
                self.store_field(record, index, unset, field.pos)
            }
            None => {
                self.store.add_field(record, field, unset);
                Ok(())
            }
        }
    }

    pub fn field_to_set(&self, record: &RecordData, name: Sym, pos: Pos) -> Result<usize> {
        let store = &self.store;
        store.field_index(record, name).ok_or_else(|| {
            let (name, owner) = (store.symbols.text(name), store.show_name(record.name));
            let hint = did_you_mean(name, store.fields(record).iter().map(|field| store.symbols.text(field.name)));
            let notes = vec![self.sources.note(record.pos, "the record starts here")];
            self.error_with(pos, format!("`{owner}` has no field `{name}` to set{hint}"), notes)
        })
    }

    /// Carries out a `let`.
    pub fn assign(&mut self, record: &mut RecordData, assignment: &Assignment) -> Result<()> {
        self.store.remember(record, Event::Set(assignment.field), assignment.pos);
        self.initialize(record, assignment)
    }

    /// Gives a field the value in its declaration.
    pub fn initialize(&mut self, record: &mut RecordData, assignment: &Assignment) -> Result<()> {
        let &Assignment { field, mut value, pos, ref bits } = assignment;
        let index = self.field_to_set(record, field, pos)?;
        let given = self.store.get(value);
        if !bits.is_empty() {
            value = self.replace_bits(record.values[index], assignment)?;
        } else if matches!(given.op, Op::Var) && given.sym() == field {
            return Err(self.error(pos, format!("`{}` cannot be set to itself", self.store.symbols.text(field))));
        }
        self.store_field(record, index, value, pos)
    }

    fn replace_bits(&mut self, old: Val, assignment: &Assignment) -> Result<Val> {
        let &Assignment { field, value, pos, ref bits } = assignment;
        let refuse = |this: &Self, why: String| this.error(pos, format!("`{}` {why}", this.store.symbols.text(field)));
        if self.store.op(old) != Op::Bits {
            return Err(refuse(self, "is not of a `bits` type, so single bits of it cannot be set".into()));
        }
        let ty = self.store.types.bits(bits.len());
        let Some(source) = self.cast(value, ty) else {
            return Err(refuse(
                self,
                format!("cannot take {} in {} of its bits", self.store.describe(value), bits.len()),
            ));
        };
        let mut new = self.store.operands(old).to_vec();
        let mut set = vec![false; new.len()];
        for (from, &to) in bits.iter().enumerate() {
            match set.get_mut(to).map(|set| std::mem::replace(set, true)) {
                None => return Err(refuse(self, format!("has {} bits, so it has no bit {to}", new.len()))),
                Some(true) => return Err(refuse(self, format!("has its bit {to} set twice"))),
                Some(false) => new[to] = self.store.bit_of(source, from),
            }
        }
        self.make(Op::Bits, self.store.ty(old), 0, &new)
    }

    /// `class<arguments>`, which is a record as soon as the arguments hold no variable.
    pub fn instance(&mut self, class: ClassId, arguments: &[Val], pos: Pos) -> Result<Val> {
        let val = self.make(Op::Instance, self.store.class(class).ty, u64::from(class.0), arguments)?;
        let Instance { pos, record } = *self.instances.entry(val).or_insert(Instance { pos, record: None });
        if let Some(record) = record {
            return Ok(record);
        }
        let value = self.store.get(val);
        if value.triggers & trigger::VARIABLES != 0
            && (!value.binds || self.store.has_free(val, &mut Vec::new(), &|_| true))
        {
            return Ok(val);
        }

        self.deeper()?;
        self.begin(Use::Instance(val), pos);
        let bindings = self.bind_arguments(class, arguments, pos)?;
        let mut record = RecordData::new(self.anonymous_name(), pos, true);
        self.merge_fields(&mut record, class, pos)?;
        record.checks.clone_from(&self.store.class(class).record.checks);
        self.substitute_record(&mut record, &bindings)?;
        record.parents.push(class);
        let def = self.store.add_def(record);
        self.working_on(None, |this| {
            this.resolve_fields(def, None)?;
            this.publish(def)?;
            this.run_checks(def)
        })?;
        self.end();
        self.shallower();
        let record = self.store.reference(def);
        self.instances.insert(val, Instance { pos, record: Some(record) });
        Ok(record)
    }

    /// Checks a use of a class that may not be instantiated until later.
    pub fn check_arguments(&self, used: &ClassRef) -> Result<()> {
        self.bind_arguments(used.class, &used.arguments, used.pos).map(drop)
    }

    /// Makes a `def` final.
    pub(super) fn finish(&mut self, record: RecordData) -> Result<()> {
        let taken = self.store.name_sym(record.name).and_then(|name| self.store.symbols.get(name).def);
        let new_name = (taken.is_some() && record.anonymous).then(|| self.anonymous_name());
        self.working_on(Some(Owner::of(&record)), |this| {
            if let (Some(earlier), None) = (taken, new_name) {
                return Err(this.defined_twice(earlier));
            }
            let def = this.store.add_def(record);
            this.resolve_fields(def, new_name)?;
            this.check_memory()?;
            this.check_concrete(def)?;
            this.publish(def)?;
            this.run_checks(def)?;
            this.collect(def)
        })
    }

    fn defined_twice(&self, earlier: DefId) -> crate::Error {
        // The `def` in a multiclass is the same for all its records, so the outermost `defm` says more.
        let first = self.store.def(earlier);
        let defm = self.store.events(first.history).find(|(event, _)| matches!(event, Event::Expanded { .. }));
        let note = self.sources.note(defm.map_or(first.pos, |(_, pos)| pos), "the first definition is here");
        let message = format!("a record named `{}` is already defined", self.store.def_name(earlier));
        self.error_with(self.owner.map_or(self.here, |owner| owner.pos), message, vec![note])
    }

    /// Lets the record be found by its name.
    fn publish(&mut self, def: DefId) -> Result<()> {
        let record = self.store.def(def);
        let Some(name) = self.store.as_sym(record.name) else {
            return Err(self.fault(format!("the name `{}` does not become a string", self.store.show(record.name))));
        };
        self.store.publish(def, name).map_err(|earlier| self.defined_twice(earlier))?;
        self.check_record_count(self.store.finished.len())
    }

    pub(super) fn check_record_count(&self, count: usize) -> Result<()> {
        if count > limits::RECORDS {
            return Err(self.fault(format!("there are more records than the limit of {}", limits::RECORDS)));
        }
        self.check_memory()
    }

    fn collect(&mut self, def: DefId) -> Result<()> {
        let (store, record) = (&self.store, self.store.reference(def));
        if let Some(defset) = self.defsets.iter().find(|defset| !store.is_a(store.ty(record), defset.element)) {
            let message =
                format!("a `defset` of `{}` cannot take {}", store.type_name(defset.element), store.describe(record));
            let note = self.sources.note(defset.pos, "the `defset` starts here");
            return Err(self.error_with(store.def(def).pos, message, vec![note]));
        }
        self.defsets.iter_mut().for_each(|defset| defset.members.push(record));
        Ok(())
    }

    fn check_concrete(&mut self, def: DefId) -> Result<()> {
        let (store, record) = (&self.store, self.store.def(def));
        // A bit may stay a reference to a field that has no value: that is how an encoding names its operands.
        let is_known = |&bit: &Val| match store.op(bit) {
            Op::BitOf => {
                let source = store.get(store.operands(bit)[0]);
                source.op == Op::Var && store.field_index(record, source.sym()).is_some()
            }
            op => op == Op::Var || bit.is_concrete(),
        };
        let Some((field, &val)) = store.fields(record).iter().zip(&record.values).find(|&(field, &val)| {
            !(val.is_concrete()
                || field.symbolic_ok
                || (store.op(val) == Op::Bits && store.operands(val).iter().all(is_known)))
        }) else {
            return Ok(());
        };
        let (name, owner) = (store.symbols.text(field.name), store.show_name(record.name));
        let why = store.why_symbolic(val);
        let message = format!("field `{name}` of `{owner}` gets no final value{why}: it stays `{}`", store.show(val));
        let set = store.field_pos(record, field.name).map(|pos| self.sources.note(pos, "the field is set here"));
        self.defer(self.error_with(record.pos, message, set.into_iter().collect()))
    }

    /// Runs the assertions of a finished record and then its dumps.
    fn run_checks(&mut self, def: DefId) -> Result<()> {
        if self.store.def(def).checks.is_empty() {
            return Ok(());
        }
        let mut checks = std::mem::take(&mut self.store.def_mut(def).checks);
        checks.sort_by_key(|check| check.condition.is_none());
        checks.iter().try_for_each(|check| self.run_check(check))
    }

    pub(super) fn run_check(&mut self, check: &Check) -> Result<()> {
        let store = &self.store;
        let text = || store.as_str(check.message).map_or_else(|| store.show(check.message), str::to_owned);
        let message = match check.condition.map(|condition| (condition, store.as_int(condition))) {
            None if store.as_str(check.message).is_none() => {
                format!("`dump` needs a known string, found {}; `!repr` makes one", store.describe(check.message))
            }
            None => {
                let dump = Warning(self.sources.report("note", check.pos, text(), Vec::new()));
                self.store.other_bytes += dump.message().len() + 512;
                self.warnings.push(dump);
                return self.check_memory();
            }
            Some((_, Some(0))) => format!("assertion failed: {}", text()),
            Some((_, Some(_))) => return Ok(()),
            Some((condition, None)) => {
                format!("an assertion needs a known bit or number, found {}", store.describe(condition))
            }
        };
        self.defer(self.error(check.pos, message))
    }
}
