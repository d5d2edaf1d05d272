//! Interned types, and the rules for which type may stand for which.

use rustc_hash::FxHashMap;

use super::{ClassId, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ty(pub u32);

impl Ty {
    /// The type of `?`, which is no type: `?` fits anywhere but says nothing.
    pub const UNSET: Self = Self(0);
    pub const BIT: Self = Self(1);
    pub const INT: Self = Self(2);
    pub const STRING: Self = Self(3);
    pub const DAG: Self = Self(4);
    pub const ANY_RECORD: Self = Self(5);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Unset,
    Bit,
    Int,
    String,
    Dag,
    /// A record of all these classes, which are sorted by name.
    Record(Box<[ClassId]>),
    Bits(u32),
    List(Ty),
}

#[derive(Default)]
pub(crate) struct Types {
    /// Each type, and the list of it once that was needed.
    entries: Vec<(Type, Option<Ty>)>,
    ids: FxHashMap<Type, Ty>,
}

impl Types {
    pub fn new() -> Self {
        let mut types = Self::default();
        for basic in [Type::Unset, Type::Bit, Type::Int, Type::String, Type::Dag, Type::Record(Box::new([]))] {
            types.intern(basic);
        }
        types
    }

    pub fn intern(&mut self, kind: Type) -> Ty {
        *self.ids.entry(kind).or_insert_with_key(|kind| {
            self.entries.push((kind.clone(), None));
            Ty(self.entries.len() as u32 - 1)
        })
    }

    #[inline(always)]
    pub fn get(&self, ty: Ty) -> &Type {
        &self.entries.as_slice()[ty.0 as usize].0
    }

    pub fn list_of(&mut self, element: Ty) -> Ty {
        if let Some(list) = self.entries[element.0 as usize].1 {
            return list;
        }
        let list = self.intern(Type::List(element));
        self.entries[element.0 as usize].1 = Some(list);
        list
    }

    pub fn bits(&mut self, width: usize) -> Ty {
        self.intern(Type::Bits(width as u32))
    }

    pub fn element(&self, ty: Ty) -> Option<Ty> {
        if let Type::List(element) = self.get(ty) { Some(*element) } else { None }
    }

    pub fn width(&self, ty: Ty) -> Option<usize> {
        if let Type::Bits(width) = self.get(ty) { Some(*width as usize) } else { None }
    }

    pub fn classes(&self, ty: Ty) -> Option<&[ClassId]> {
        if let Type::Record(classes) = self.get(ty) { Some(classes) } else { None }
    }
}

impl Store {
    /// The type of a record with these direct parents.
    pub fn record_type(&mut self, classes: &[ClassId]) -> Ty {
        if let [class] = classes {
            return self.class(*class).ty;
        }
        let mut sorted = classes.to_vec();
        sorted.sort_by_key(|&class| self.class_name(class));
        sorted.dedup();
        self.types.intern(Type::Record(sorted.into()))
    }

    /// Whether one of `classes` is `base` or derives from it.
    pub fn derives(&self, classes: &[ClassId], base: ClassId) -> bool {
        classes.iter().any(|&class| class == base || self.class(class).ancestors.binary_search(&base).is_ok())
    }

    /// Whether a value of type `from` is a `to` as it stands.
    pub fn is_a(&self, from: Ty, to: Ty) -> bool {
        from.0 == to.0
            || match (self.types.get(from), self.types.get(to)) {
                (Type::Record(have), Type::Record(need)) => need.iter().all(|&base| self.derives(have, base)),
                (Type::List(from), Type::List(to)) => self.is_a(*from, *to),
                _ => false,
            }
    }

    /// Whether some values of type `from` convert to `to`.
    pub fn converts(&self, from: Ty, to: Ty) -> bool {
        from.0 == to.0
            || match (self.types.get(from), self.types.get(to)) {
                (Type::Bit, Type::Int | Type::Bits(1)) | (Type::Bits(1), Type::Bit) => true,
                (Type::Bits(_), Type::Int) | (Type::Int, Type::Bit | Type::Bits(_)) => true,
                (Type::List(from), Type::List(to)) => self.converts(*from, *to),
                _ => self.is_a(from, to),
            }
    }

    /// A type that values of both types convert to.
    pub fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if a.0 == b.0 {
            return Some(a);
        }
        if let (Some(first), Some(second)) = (self.types.classes(a), self.types.classes(b)) {
            let (mut pending, mut shared) = (first.to_vec(), Vec::new());
            while let Some(class) = pending.pop() {
                if self.derives(second, class) {
                    shared.push(class);
                } else {
                    pending.extend(&self.class(class).record.parents);
                }
            }
            return Some(self.record_type(&shared));
        }
        if self.converts(a, b) {
            return Some(b);
        }
        if self.converts(b, a) {
            return Some(a);
        }
        let element = self.common_type(self.types.element(a)?, self.types.element(b)?)?;
        Some(self.types.list_of(element))
    }
}
