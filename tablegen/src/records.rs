//! The finished records, as users see them: looked up by name or class, and read field by field or through serde.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Location, Report, Result, Warning, did_you_mean};
use crate::eval::expansion_notes;
use crate::store::{ClassId, DefId, Event, FieldDecl, Store, Val};
use crate::syntax::{Pos, Sources};
use crate::value::Value;

/// All records of a description. [`Loader`](crate::Loader) makes them, and they never change.
pub struct Records {
    pub(crate) store: Store,
    pub(crate) sources: Sources,
    pub(crate) warnings: Vec<Warning>,
}

impl Records {
    /// Deserializes every record of `class`, in the order of definition. An unknown class is an error.
    ///
    /// The [crate's front page](crate#serde) gives the mapping.
    pub fn all<'r, T: Deserialize<'r>>(&'r self, class: &str) -> Result<Vec<T>> {
        self.of_class(class)?.map(Record::deserialize).collect()
    }

    /// The record with this name.
    pub fn get(&self, name: &str) -> Option<Record<'_>> {
        let symbols = &self.store.symbols;
        symbols.get(symbols.find(name)?).def.map(|def| self.record(def))
    }

    /// Every record of `class`, in the order of definition. An unknown class is an error.
    pub fn of_class<'r>(&'r self, class: &str) -> Result<impl Iterator<Item = Record<'r>> + use<'r>> {
        let class = self
            .class_id(class)
            .ok_or_else(|| Error::new(format!("there is no class `{class}`{}", did_you_mean(class, self.classes()))))?;
        Ok(self.iter().filter(move |record| record.derives(class)))
    }

    /// Every record, in the order of definition.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.store.finished.iter().map(|&def| self.record(def))
    }

    /// The names of all classes, in the order of declaration.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.store.class_ids().map(|class| self.store.class_name(class))
    }

    /// Every file that was read, once each, starting with the root file.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.paths()
    }

    /// Tells cargo to run the build script again when one of [`Records::files`] changes.
    pub fn print_rerun_if_changed(&self) {
        self.files().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    }

    /// The warnings, and what `dump` statements printed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn record(&self, def: DefId) -> Record<'_> {
        Record { records: self, def }
    }

    fn class_id(&self, name: &str) -> Option<ClassId> {
        self.store.symbols.get(self.store.symbols.find(name)?).class
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// One finished `def`, or the record that a `Class<args>` value made.
#[derive(Clone, Copy)]
pub struct Record<'r> {
    pub(crate) records: &'r Records,
    pub(crate) def: DefId,
}

impl<'r> Record<'r> {
    /// The record's name, which is `anonymous_N` if it was given none.
    pub fn name(self) -> &'r str {
        self.records.store.def_name(self.def)
    }

    /// Whether the record was given no name.
    pub fn is_anonymous(self) -> bool {
        self.data().anonymous
    }

    /// Where the `def` stands, also when a `defm` or loop made the record from it.
    pub fn location(self) -> Location {
        self.records.sources.location(self.data().pos)
    }

    /// The outermost `defm` that made the record, or else its [`Self::location`].
    pub fn origin(self) -> Location {
        let mut events = self.records.store.events(self.data().history);
        let defm = events.find(|(event, _)| matches!(event, Event::Expanded { .. }));
        self.records.sources.location(defm.map_or(self.data().pos, |(_, pos)| pos))
    }

    /// Whether the record derives from `class`, directly or not.
    pub fn is_a(self, class: &str) -> bool {
        self.records.class_id(class).is_some_and(|class| self.derives(class))
    }

    /// The names of all its classes, each once, ancestors before their children.
    pub fn classes(self) -> impl DoubleEndedIterator<Item = &'r str> {
        let (store, mut seen) = (&self.records.store, rustc_hash::FxHashSet::default());
        let mut classes = store.superclasses(self.data());
        classes.retain(|&class| seen.insert(class));
        classes.into_iter().map(|class| store.class_name(class))
    }

    /// The fields, in the order of declaration.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'r>> {
        (0..self.data().values.len()).map(move |index| Field { record: self, index })
    }

    /// The field with this name.
    pub fn field(self, name: &str) -> Option<Field<'r>> {
        let store = &self.records.store;
        store.field_index(self.data(), store.symbols.find(name)?).map(|index| Field { record: self, index })
    }

    /// Reads one field as any type that it deserializes to, such as `u32`, `&str` or `Vec<String>`.
    pub fn get<T: Deserialize<'r>>(self, field: &str) -> Result<T> {
        self.field(field).ok_or_else(|| self.error(self.lacks(field)))?.deserialize()
    }

    /// Reads the whole record. The [crate's front page](crate#serde) gives the mapping.
    pub fn deserialize<T: Deserialize<'r>>(self) -> Result<T> {
        crate::de::from_record(self)
    }

    /// An error at this record, with the `defm`s and includes that led to it.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error(self.report("error", self.data().pos, message.into()))
    }

    /// A warning at this record.
    pub fn warning(self, message: impl Into<String>) -> Warning {
        Warning(self.report("warning", self.data().pos, message.into()))
    }

    pub(crate) fn lacks(self, field: &str) -> String {
        format!("`{}` has no field `{field}`{}", self.name(), did_you_mean(field, self.fields().map(Field::name)))
    }

    pub(crate) fn data(self) -> &'r crate::store::RecordData {
        self.records.store.def(self.def)
    }

    fn derives(self, class: ClassId) -> bool {
        self.records.store.derives(&self.data().parents, class)
    }

    fn report(self, label: &'static str, pos: Pos, message: String) -> Box<Report> {
        let (Records { store, sources, .. }, record) = (self.records, self.data());
        let elsewhere = sources.line(pos) != sources.line(record.pos);
        let mut notes: Vec<_> =
            elsewhere.then(|| sources.note(record.pos, format!("in `{}`", self.name()))).into_iter().collect();
        notes.extend(expansion_notes(store, sources, record.history));
        sources.report(label, pos, message, notes)
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.records, other.records) && self.def == other.def
    }
}

impl Eq for Record<'_> {}

impl std::hash::Hash for Record<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.def.hash(state);
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// One field of one record.
#[derive(Clone, Copy, Debug)]
pub struct Field<'r> {
    pub(crate) record: Record<'r>,
    index: usize,
}

impl<'r> Field<'r> {
    /// The field's name.
    pub fn name(self) -> &'r str {
        self.record.records.store.symbols.text(self.declaration().name)
    }

    /// The declared type, as TableGen writes it.
    pub fn type_name(self) -> String {
        self.record.records.store.type_name(self.declaration().ty)
    }

    /// The value, to be walked by hand.
    pub fn value(self) -> Value<'r> {
        Value::new(self.record.records, self.val())
    }

    /// The value as any type that it deserializes to.
    pub fn deserialize<T: Deserialize<'r>>(self) -> Result<T> {
        crate::de::from_field(self)
    }

    /// Where the field got its value: the last `let` that set it, or else its declaration.
    pub fn location(self) -> Location {
        self.record.records.sources.location(self.pos())
    }

    /// An error at this field, with a note at its record.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error(self.record.report("error", self.pos(), message.into()))
    }

    /// A warning at this field.
    pub fn warning(self, message: impl Into<String>) -> Warning {
        Warning(self.record.report("warning", self.pos(), message.into()))
    }

    pub(crate) fn val(self) -> Val {
        self.record.data().values[self.index]
    }

    fn declaration(self) -> FieldDecl {
        self.record.records.store.field(self.record.data().layout, self.index)
    }

    fn pos(self) -> Pos {
        let declaration = self.declaration();
        self.record.records.store.field_pos(self.record.data(), declaration.name).unwrap_or(declaration.pos)
    }
}
