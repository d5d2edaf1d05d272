//! The `Deserializer`: decides how each kind of value answers each request.
//!
//! It runs on the caller's stack, so it refuses to go deeper than a limit. That also ends a cycle of references.

use serde::de::{self, Error as _, Unexpected, Visitor};

use super::Mismatch;
use super::access::{Entries, Sequence, Variant};
use crate::datum::DATUM_VARIANTS;
use crate::limits;
use crate::records::{Record, Records};
use crate::store::{Op, Val};

/// What is being deserialized: a value, or a part that has no value of its own in the store.
#[derive(Clone, Copy)]
pub(super) enum Item<'r> {
    Value(Val),
    Text(&'r str),
    Location(Record<'r>),
    Classes(Record<'r>),
    /// The arguments of a dag.
    Arguments(Val),
    /// One argument: its value and its name.
    Argument([Val; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Source<'r> {
    pub records: &'r Records,
    item: Item<'r>,
    depth: u32,
}

type Answer<'r, V> = Result<<V as Visitor<'r>>::Value, Mismatch>;

impl<'r> Source<'r> {
    pub fn new(records: &'r Records, item: Item<'r>) -> Self {
        Self { records, item, depth: 0 }
    }

    pub fn part(self, item: Item<'r>) -> Self {
        Self { item, ..self }
    }

    /// This source one level down, for its parts.
    fn inner(self) -> Result<Self, Mismatch> {
        if self.depth >= limits::DESERIALIZE_DEPTH {
            let limit = limits::DESERIALIZE_DEPTH;
            return Err(Mismatch::Text(format!(
                "values nest deeper than the limit of {limit}; read a cyclic reference as a `String`"
            )));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn val(self) -> Option<Val> {
        if let Item::Value(val) = self.item { Some(val) } else { None }
    }

    fn record(self) -> Option<Record<'r>> {
        Some(self.records.record(self.records.store.as_def(self.val()?)?))
    }

    fn bits(self) -> Option<&'r [Val]> {
        let store = &self.records.store;
        self.val().filter(|&val| store.op(val) == Op::Bits).map(|val| store.operands(val))
    }

    fn is_unset(self) -> bool {
        let all_unset = |bits: &[Val]| !bits.is_empty() && bits.iter().all(|&bit| bit == Val::UNSET);
        self.val() == Some(Val::UNSET) || self.bits().is_some_and(all_unset)
    }

    /// The number in bits that are all known, if it fits.
    fn unsigned(self) -> Option<u128> {
        self.bits()?.iter().rev().try_fold(0u128, |int, &bit| match bit {
            Val::TRUE | Val::FALSE => Some(int.checked_mul(2)? + u128::from(bit == Val::TRUE)),
            _ => None,
        })
    }

    fn refuse<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        let Some(val) = self.val() else { return de::Deserializer::deserialize_any(self, visitor) };
        let found = if self.is_unset() { "no value (`?`)".to_owned() } else { self.records.store.describe(val) };
        Err(Mismatch::invalid_type(Unexpected::Other(&found), &visitor))
    }

    /// Gives a number to a visitor that wants an integer of `width` bits, and that checks the range itself.
    /// A value whose type has exactly that width keeps its bits, whatever the sign.
    fn integer<V: Visitor<'r>>(self, visitor: V, width: u32, signed: bool) -> Answer<'r, V> {
        if let (Some(int), Some(bits)) = (self.unsigned(), self.bits()) {
            let unused = 128 - width;
            return match (signed && bits.len() == width as usize, u64::try_from(int)) {
                (true, _) if width < 128 => visitor.visit_i64(((int << unused) as i128 >> unused) as i64),
                (true, _) => visitor.visit_i128(int as i128),
                (false, Ok(int)) => visitor.visit_u64(int),
                (false, Err(_)) => visitor.visit_u128(int),
            };
        }
        match self.val().filter(|_| self.bits().is_none()).and_then(|val| self.records.store.as_int(val)) {
            Some(int) => visitor.visit_i64(int),
            None => self.refuse(visitor),
        }
    }

    fn sequence<V: Visitor<'r>>(self, visitor: V, items: impl ExactSizeIterator<Item = Item<'r>>) -> Answer<'r, V> {
        let (length, mut sequence) = (items.len(), Sequence { parent: self, items });
        let answer = visitor.visit_seq(&mut sequence)?;
        match sequence.items.len() {
            0 => Ok(answer),
            left => Err(Mismatch::Text(format!("expected {} elements, found {length}", length - left))),
        }
    }

    fn entries<V: Visitor<'r>>(self, visitor: V, entries: &[(&'r str, Item<'r>)]) -> Answer<'r, V> {
        visitor.visit_map(Entries::new(self, entries.iter().map(|&(key, item)| (key, item, None))))
    }

    /// Offers a record's fields: those `wanted`, or else all of them.
    fn fields<V: Visitor<'r>>(
        self,
        record: Record<'r>,
        wanted: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Answer<'r, V> {
        let real = |field: crate::Field<'r>| (field.name(), Item::Value(field.val()), Some(field));
        let entry = |&name: &&'static str| {
            let item = match name {
                "$name" => Item::Text(record.name()),
                "$location" => Item::Location(record),
                "$anonymous" => Item::Value(Val::bit(record.is_anonymous())),
                "$classes" => Item::Classes(record),
                _ => return record.field(name).map(real),
            };
            Some((name, item, None))
        };
        match wanted {
            Some(wanted) => visitor.visit_map(Entries::new(self.inner()?, wanted.iter().filter_map(entry))),
            None => visitor.visit_map(Entries::new(self.inner()?, record.fields().map(real))),
        }
        .map_err(|mismatch| Mismatch::Located(mismatch.in_record(record)))
    }

    fn datum_variant(self, val: Val) -> Option<&'static str> {
        let [unset, int, string, record, list, dag] = DATUM_VARIANTS;
        Some(match self.records.store.op(val) {
            _ if self.is_unset() => unset,
            Op::Int | Op::Bit => int,
            Op::Bits if self.unsigned().is_some_and(|number| i64::try_from(number).is_ok()) => int,
            Op::Bits if self.unsigned().is_some() && self.bits()?.len() == 64 => int,
            Op::String | Op::Code => string,
            Op::Def => record,
            Op::List | Op::Bits => list,
            Op::Dag => dag,
            _ => return None,
        })
    }
}

macro_rules! integers {
    ($($method:ident: $int:ty),*) => {$(
        fn $method<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
            self.integer(visitor, <$int>::BITS, <$int>::MIN != 0)
        }
    )*};
}

impl<'r> de::Deserializer<'r> for Source<'r> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        let store = &self.records.store;
        match self.item {
            Item::Text(text) => visitor.visit_borrowed_str(text),
            Item::Classes(record) => {
                self.sequence(visitor, record.classes().map(Item::Text).collect::<Vec<_>>().into_iter())
            }
            Item::Location(record) => super::access::location(record.location(), visitor),
            Item::Argument([val, name]) => {
                self.entries(visitor, &[("name", Item::Value(name)), ("value", Item::Value(val))])
            }
            Item::Arguments(dag) => self.sequence(
                visitor,
                store.as_dag(dag).unwrap_or_default().iter().skip(1).map(|&pair| Item::Argument(pair)),
            ),
            Item::Value(_) if self.is_unset() => visitor.visit_none(),
            Item::Value(val) => match (store.op(val), store.operands(val)) {
                (Op::Bit, _) => visitor.visit_bool(val == Val::TRUE),
                (Op::Int, _) => self.integer(visitor, 64, true),
                (Op::Bits, _) if self.unsigned().is_some() => self.integer(visitor, 128, false),
                (Op::String | Op::Code | Op::Def, _) => self.deserialize_str(visitor),
                (Op::List | Op::Bits, _) => self.deserialize_seq(visitor),
                (Op::Dag, &[operator, name, ..]) => {
                    let (operator, name) = (("operator", Item::Value(operator)), ("name", Item::Value(name)));
                    self.inner()?.entries(visitor, &[operator, name, ("args", Item::Arguments(val))])
                }
                _ => self.refuse(visitor),
            },
        }
    }

    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64, deserialize_i128: i128);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64, deserialize_u128: u128);

    fn deserialize_bool<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        match self.val().and_then(|val| self.records.store.as_int(val)) {
            Some(int @ (0 | 1)) => visitor.visit_bool(int == 1),
            _ => self.refuse(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        match self.record().map(Record::name).or_else(|| self.records.store.as_str(self.val()?)) {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.refuse(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        if self.is_unset() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'r>>(self, _: &'static str, visitor: V) -> Answer<'r, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        match self.bits().or_else(|| self.records.store.as_list(self.val()?)) {
            Some(elements) => self.inner()?.sequence(visitor, elements.iter().map(|&val| Item::Value(val))),
            None => self.refuse(visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'r>>(self, _: usize, visitor: V) -> Answer<'r, V> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'r>>(self, _: &'static str, _: usize, visitor: V) -> Answer<'r, V> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        match self.record() {
            Some(record) => self.fields(record, None, visitor),
            None => self.deserialize_struct("", &[], visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'r>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Answer<'r, V> {
        match (self.record(), self.val().map(|val| self.records.store.op(val))) {
            (Some(record), _) => self.fields(record, Some(fields), visitor),
            (_, None | Some(Op::Dag)) => self.deserialize_any(visitor),
            _ => self.refuse(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'r>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Answer<'r, V> {
        let variant = match (self.item, self.record()) {
            (Item::Value(val), _) if name == "Datum" && variants == DATUM_VARIANTS => self.datum_variant(val),
            (_, Some(record)) if variants.contains(&record.name()) => Some(record.name()),
            (_, Some(record)) => record.classes().rfind(|class| variants.contains(class)).or(Some(record.name())),
            (Item::Value(val), _) => self.records.store.as_str(val),
            (Item::Text(text), _) => Some(text),
            _ => None,
        };
        match variant {
            Some(name) => visitor.visit_enum(Variant { name, content: self }),
            None => self.refuse(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'r>>(self, _: &'static str, visitor: V) -> Answer<'r, V> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! { <W: Visitor<'r>> f32 f64 char bytes byte_buf identifier }
}
