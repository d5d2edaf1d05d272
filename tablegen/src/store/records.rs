//! Records and classes. A record holds four bytes for each field; names and types live in a layout that it shares.
//!
//! A layout only grows, and a record uses as many of its fields as it has values. So a class and everything derived
//! from it share one layout until two of them add different fields.

use smallvec::SmallVec;

use super::table::{IdTable, mix};
use super::types::Type;
use super::{Op, Store, Sym, Ty, Val};
use crate::syntax::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DefId(pub u32);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LayoutId(u32);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FieldDecl {
    pub name: Sym,
    pub ty: Ty,
    /// Declared with the word `field`, so its value may stay symbolic.
    pub symbolic_ok: bool,
    pub pos: Pos,
}

#[derive(Default)]
pub(crate) struct Layout {
    fields: Vec<FieldDecl>,
    index: IdTable,
}

impl Layout {
    fn push(&mut self, field: FieldDecl) {
        self.index.insert(mix(0, field.name.0), self.fields.len());
        self.fields.push(field);
    }
}

/// A list of events that records share the older part of: 0 is the empty list, and `n` is `Store::links[n - 1]`.
#[derive(Clone, Copy, Default)]
pub(crate) struct History(u32);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// A `defm` copied the record out of a multiclass. `in_loop` if the record stood in a loop or `if` there.
    Expanded { in_loop: bool },
    /// A `let` or a second declaration set this field.
    Set(Sym),
}

pub(crate) struct Link {
    event: Event,
    pos: Pos,
    older: History,
}

/// An `assert` or, with no condition, a `dump`.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub pos: Pos,
    pub condition: Option<Val>,
    pub message: Val,
}

#[derive(Clone)]
pub(crate) struct RecordData {
    pub name: Val,
    pub pos: Pos,
    pub anonymous: bool,
    pub history: History,
    pub layout: LayoutId,
    pub values: Vec<Val>,
    pub parents: SmallVec<[ClassId; 4]>,
    pub checks: Vec<Check>,
}

impl RecordData {
    pub fn new(name: Val, pos: Pos, anonymous: bool) -> Self {
        let (history, layout) = Default::default();
        Self { name, pos, anonymous, history, layout, values: Vec::new(), parents: SmallVec::new(), checks: Vec::new() }
    }

    /// The layout and how much of it is used, which together identify the record's fields.
    pub fn shape(&self) -> (LayoutId, usize) {
        (self.layout, self.values.len())
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.values[..]) + size_of_val(&self.checks[..])
    }
}

impl Default for RecordData {
    fn default() -> Self {
        Self::new(Val::UNSET, Pos(0), false)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub name: Sym,
    /// `Class:name`, which is what the variable is called in values.
    pub qualified: Sym,
    pub ty: Ty,
    pub default: Val,
    pub symbolic_ok: bool,
    pub pos: Pos,
    pub used: bool,
}

/// A class, or the name and parameters of a multiclass.
pub(crate) struct Class {
    pub name: Sym,
    /// The qualified name of the implicit `NAME` parameter.
    pub name_variable: Sym,
    pub is_multiclass: bool,
    pub ty: Ty,
    pub parameters: Vec<Parameter>,
    pub record: RecordData,
    /// Every superclass once, sorted by id.
    pub ancestors: Vec<ClassId>,
    /// The length of [`Store::superclasses`].
    pub lineage: usize,
}

pub(crate) struct Def {
    pub record: RecordData,
    /// The value that refers to this record.
    pub reference: Val,
    name: Sym,
}

impl Store {
    #[inline(always)]
    pub fn class(&self, class: ClassId) -> &Class {
        &self.classes.as_slice()[class.0 as usize]
    }

    pub fn class_mut(&mut self, class: ClassId) -> &mut Class {
        &mut self.classes[class.0 as usize]
    }

    pub fn class_name(&self, class: ClassId) -> &str {
        self.symbols.text(self.class(class).name)
    }

    /// The classes, without the multiclasses.
    pub fn class_ids(&self) -> impl Iterator<Item = ClassId> {
        (0..self.classes.len() as u32).map(ClassId).filter(|&class| !self.class(class).is_multiclass)
    }

    #[inline(always)]
    pub fn def(&self, def: DefId) -> &RecordData {
        &self.defs.as_slice()[def.0 as usize].record
    }

    pub fn def_mut(&mut self, def: DefId) -> &mut RecordData {
        &mut self.defs[def.0 as usize].record
    }

    pub fn reference(&self, def: DefId) -> Val {
        self.defs[def.0 as usize].reference
    }

    /// The name of a record, or nothing until it is finished.
    pub fn def_name(&self, def: DefId) -> &str {
        self.symbols.text(self.defs[def.0 as usize].name)
    }

    /// The symbol of a string or an anonymous name.
    pub fn name_sym(&self, name: Val) -> Option<Sym> {
        let value = self.get(name);
        matches!(value.op, Op::String | Op::Code | Op::AnonymousName).then(|| value.sym())
    }

    pub fn add_class(&mut self, name: Sym, pos: Pos, is_multiclass: bool) -> ClassId {
        let id = ClassId(self.classes.len() as u32);
        let record = RecordData::new(self.string_of(name), pos, false);
        let ty = self.types.intern(Type::Record(Box::new([id])));
        let (parameters, ancestors) = Default::default();
        self.classes.push(Class {
            name,
            name_variable: name,
            is_multiclass,
            ty,
            parameters,
            record,
            ancestors,
            lineage: 0,
        });
        self.class_mut(id).name_variable = self.qualify(id, Sym::NAME);
        id
    }

    /// Updates what is cached about the superclasses of `class`, which has gained `parent`.
    pub fn note_ancestors(&mut self, class: ClassId, parent: ClassId) {
        let (inherited, lineage) = (self.class(parent).ancestors.clone(), self.class(parent).lineage);
        self.other_bytes += size_of_val(&inherited[..]);
        let class = self.class_mut(class);
        class.lineage += lineage + 1;
        class.ancestors.extend(inherited.into_iter().chain([parent]));
        class.ancestors.sort();
        class.ancestors.dedup();
    }

    /// What the parameter `name` of `class` is called in values.
    pub fn qualify(&mut self, class: ClassId, name: Sym) -> Sym {
        let separator = if self.class(class).is_multiclass { "::" } else { ":" };
        let qualified = [self.class_name(class), separator, self.symbols.text(name)].concat();
        self.symbols.intern(&qualified)
    }

    /// Gives a record its id and type. It is found by name only once it is finished.
    pub fn add_def(&mut self, record: RecordData) -> DefId {
        let id = DefId(self.defs.len() as u32);
        let ty = self.record_type(&record.parents);
        let reference = self.add(Op::Def, ty, u64::from(id.0), &[]);
        self.defs.push(Def { record, reference, name: Sym::EMPTY });
        id
    }

    /// Lets a record be found as `name`, unless that is taken; then gives the record that has it.
    pub fn publish(&mut self, def: DefId, name: Sym) -> Result<(), DefId> {
        self.symbols.get(name).def.map_or(Ok(()), Err)?;
        self.symbols.get_mut(name).def = Some(def);
        self.defs[def.0 as usize].name = name;
        self.other_bytes += self.def(def).bytes();
        self.finished.push(def);
        Ok(())
    }

    pub fn fields(&self, record: &RecordData) -> &[FieldDecl] {
        &self.layouts[record.layout.0 as usize].fields[..record.values.len()]
    }

    #[inline(always)]
    pub fn field(&self, layout: LayoutId, index: usize) -> FieldDecl {
        self.layouts.as_slice()[layout.0 as usize].fields.as_slice()[index]
    }

    pub fn field_index(&self, record: &RecordData, name: Sym) -> Option<usize> {
        let layout = &self.layouts.as_slice()[record.layout.0 as usize];
        let fields = layout.fields.as_slice();
        layout.index.find(mix(0, name.0), |index| index < record.values.len() && fields[index].name.0 == name.0)
    }

    /// Appends a field that the record lacks.
    pub fn add_field(&mut self, record: &mut RecordData, field: FieldDecl, value: Val) {
        let used = record.values.len();
        match self.layouts[record.layout.0 as usize].fields.get(used) {
            Some(next) if *next == field => {}
            Some(_) => {
                let mut layout = Layout::default();
                self.fields(record).iter().chain([&field]).for_each(|&field| layout.push(field));
                record.layout = LayoutId(self.layouts.len() as u32);
                self.layouts.push(layout);
                self.other_bytes += (used + 1) * 2 * size_of::<FieldDecl>();
            }
            None => self.layouts[record.layout.0 as usize].push(field),
        }
        record.values.push(value);
    }

    pub fn remember(&mut self, record: &mut RecordData, event: Event, pos: Pos) {
        self.links.push(Link { event, pos, older: record.history });
        record.history = History(self.links.len() as u32);
    }

    /// The events of a history, newest first.
    pub fn events(&self, history: History) -> impl Iterator<Item = (Event, Pos)> {
        let link = |history: History| history.0.checked_sub(1).map(|index| &self.links[index as usize]);
        std::iter::successors(link(history), move |newer| link(newer.older)).map(|link| (link.event, link.pos))
    }

    /// Where a field got its value: the last `let` that set it, or else its declaration.
    pub fn field_pos<'a>(&'a self, mut record: &'a RecordData, name: Sym) -> Option<Pos> {
        loop {
            let index = self.field_index(record, name)?;
            if let Some((_, pos)) = self.events(record.history).find(|&(event, _)| event == Event::Set(name)) {
                return Some(pos);
            }
            let mut parents = record.parents.iter().rev().map(|&parent| &self.class(parent).record);
            match parents.find(|parent| self.field_index(parent, name).is_some()) {
                Some(parent) => record = parent,
                None => return Some(self.field(record.layout, index).pos),
            }
        }
    }

    /// All superclasses, ancestors before their children. A class that is reached twice is there twice.
    pub fn superclasses(&self, record: &RecordData) -> Vec<ClassId> {
        let (mut pending, mut all) = (record.parents.to_vec(), Vec::new());
        while let Some(class) = pending.pop() {
            all.push(class);
            pending.extend_from_slice(&self.class(class).record.parents);
        }
        all.reverse();
        all
    }
}
