//! The `Deserializer`: decides how each kind of value answers each request.
//!
//! It runs on the caller's stack, so it refuses to go deeper than a limit.
//! The generic methods, which recurse, are kept small, and the plain ones do the work.

use serde::de::{self, Error as _, Unexpected, Visitor};

use super::Mismatch;
use super::access::{self, Entries, Entry, Sequence, Variant};
use crate::datum::DATUM_VARIANTS;
use crate::limits;
use crate::records::{Field, Record, Records};
use crate::store::{DefId, Op, Val};

/// What is being deserialized: a value, or a part that has no value of its own in the store.
#[derive(Clone, Copy)]
pub(super) enum Item<'r> {
    Value(Val),
    Text(&'r str),
    Location(Record<'r>),
    Origin(Record<'r>),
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
    /// An enclosing record and the visitor that reads it. To meet both again is to go round forever.
    /// It moves to the latest record each time the depth has doubled, which finds any cycle within a few rounds.
    mark: Option<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    record: DefId,
    visitor: &'static str,
    depth: u32,
}

type Answer<'r, V> = Result<<V as Visitor<'r>>::Value, Mismatch>;

impl<'r> Source<'r> {
    pub fn new(records: &'r Records, item: Item<'r>) -> Self {
        Self { records, item, depth: 0, mark: None }
    }

    pub fn part(self, item: Item<'r>) -> Self {
        Self { item, ..self }
    }

    /// This source one level down, for its parts.
    fn inner(self) -> Result<Self, Mismatch> {
        if self.depth >= limits::DESERIALIZE_DEPTH {
            return Err(Mismatch::Text(format!("values nest deeper than the limit of {}", limits::DESERIALIZE_DEPTH)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// This source as `visitor` starts to read it, unless that closes a cycle.
    fn marked(self, visitor: &'static str) -> Result<Self, Mismatch> {
        let Some(record) = self.record() else { return Ok(self) };
        match self.mark {
            Some(mark) if mark.record == record.def && mark.visitor == visitor => Err(Mismatch::Text(format!(
                "`{}` leads back to itself; read such a reference as a `String`",
                record.name()
            ))),
            Some(mark) if self.depth <= 2 * mark.depth => Ok(self),
            _ => Ok(Self { mark: Some(Mark { record: record.def, visitor, depth: self.depth }), ..self }),
        }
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

    fn refusal(self, expected: &dyn de::Expected) -> Mismatch {
        let found = match self.item {
            Item::Value(_) if self.is_unset() => "no value (`?`)".to_owned(),
            Item::Value(val) => self.records.store.describe(val),
            Item::Text(text) => format!("the name `{text}`"),
            Item::Location(_) | Item::Origin(_) => "a location".to_owned(),
            Item::Classes(_) => "a list of class names".to_owned(),
            Item::Arguments(_) | Item::Argument(_) => "part of a dag".to_owned(),
        };
        Mismatch::invalid_type(Unexpected::Other(&found), expected)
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
            None => Err(self.refusal(&visitor)),
        }
    }

    /// The elements of a sequence, and the source to read them from.
    fn elements(self) -> Result<Option<(Self, Vec<Item<'r>>)>, Mismatch> {
        let store = &self.records.store;
        Ok(Some(match self.item {
            Item::Classes(record) => (self, record.classes().map(Item::Text).collect()),
            Item::Arguments(dag) => {
                (self, store.as_dag(dag).into_iter().flatten().skip(1).map(|&pair| Item::Argument(pair)).collect())
            }
            Item::Value(val) if matches!(store.op(val), Op::List | Op::Bits) => {
                (self.inner()?, store.operands(val).iter().map(|&element| Item::Value(element)).collect())
            }
            _ => return Ok(None),
        }))
    }

    /// The entries of a dag, of its argument, or of a record: the fields that are `wanted`, or else all of them.
    fn entries(self, wanted: Option<&'static [&'static str]>) -> Result<Option<Entries<'r>>, Mismatch> {
        let plain = |key, val| (key, Item::Value(val), None);
        if let Item::Argument([val, name]) = self.item {
            return Ok(Some(Entries::new(self, vec![plain("name", name), plain("value", val)])));
        }
        let Some(val) = self.val() else { return Ok(None) };
        let entries = match (self.record(), wanted, self.records.store.as_dag(val)) {
            (Some(record), Some(wanted), _) => wanted.iter().filter_map(|name| named_entry(record, name)).collect(),
            (Some(record), None, _) => record.fields().map(field_entry).collect(),
            (_, _, Some(&[[operator, name], ..])) => {
                vec![plain("operator", operator), plain("name", name), ("args", Item::Arguments(val), None)]
            }
            _ => return Ok(None),
        };
        Ok(Some(Entries::new(self.inner()?, entries)))
    }

    fn map<V: Visitor<'r>>(self, wanted: Option<&'static [&'static str]>, visitor: V) -> Answer<'r, V> {
        let Some(entries) = self.marked(std::any::type_name::<V>())?.entries(wanted)? else {
            return Err(self.refusal(&visitor));
        };
        visitor.visit_map(entries).map_err(|mismatch| match self.record() {
            Some(record) => Mismatch::Located(mismatch.in_record(record)),
            None => mismatch,
        })
    }

    /// The variant of the enum `name` that this value stands for.
    fn variant(self, name: &str, variants: &[&str]) -> Option<&'r str> {
        match (self.item, self.record()) {
            (Item::Value(val), _) if name == "Datum" && variants == DATUM_VARIANTS => self.datum_variant(val),
            (_, Some(record)) if variants.contains(&record.name()) => Some(record.name()),
            (_, Some(record)) => record.classes().rfind(|class| variants.contains(class)).or(Some(record.name())),
            (Item::Value(val), _) => self.records.store.as_str(val),
            (Item::Text(text), _) => Some(text),
            _ => None,
        }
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

fn field_entry(field: Field) -> Entry {
    (field.name(), Item::Value(field.val()), Some(field))
}

/// A field of the record, or one of the pseudo-fields.
fn named_entry<'r>(record: Record<'r>, name: &'r str) -> Option<Entry<'r>> {
    let item = match name {
        "$name" => Item::Text(record.name()),
        "$location" => Item::Location(record),
        "$origin" => Item::Origin(record),
        "$anonymous" => Item::Value(Val::bit(record.is_anonymous())),
        "$classes" => Item::Classes(record),
        _ => return record.field(name).map(field_entry),
    };
    Some((name, item, None))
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
        match self.item {
            Item::Text(text) => visitor.visit_borrowed_str(text),
            Item::Classes(_) | Item::Arguments(_) => self.deserialize_seq(visitor),
            Item::Location(_) | Item::Origin(_) | Item::Argument(_) => self.deserialize_struct("", &[], visitor),
            Item::Value(_) if self.is_unset() => visitor.visit_none(),
            Item::Value(val) => match self.records.store.op(val) {
                Op::Bit => visitor.visit_bool(val == Val::TRUE),
                Op::Int => self.integer(visitor, 64, true),
                Op::Bits if self.unsigned().is_some() => self.integer(visitor, 128, false),
                Op::String | Op::Code | Op::Def => self.deserialize_str(visitor),
                Op::List | Op::Bits => self.deserialize_seq(visitor),
                _ => self.deserialize_struct("", &[], visitor),
            },
        }
    }

    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64);
    integers!(deserialize_i128: i128, deserialize_u128: u128);

    fn deserialize_bool<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        match self.val().and_then(|val| self.records.store.as_int(val)) {
            Some(int @ (0 | 1)) => visitor.visit_bool(int == 1),
            _ => Err(self.refusal(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        let text = if let Item::Text(text) = self.item { Some(text) } else { self.record().map(Record::name) };
        match text.or_else(|| self.records.store.as_str(self.val()?)) {
            Some(text) => visitor.visit_borrowed_str(text),
            None => Err(self.refusal(&visitor)),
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
        let Some((parent, items)) = self.elements()? else { return Err(self.refusal(&visitor)) };
        let (length, mut sequence) = (items.len(), Sequence { parent, items: items.into_iter() });
        let answer = visitor.visit_seq(&mut sequence);
        match sequence.items.len() {
            left @ 1.. if answer.is_ok() => {
                Err(Mismatch::invalid_length(length, &&*format!("{} elements", length - left)))
            }
            _ => answer,
        }
    }

    fn deserialize_tuple<V: Visitor<'r>>(self, _: usize, visitor: V) -> Answer<'r, V> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'r>>(self, _: &'static str, _: usize, visitor: V) -> Answer<'r, V> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'r>>(self, visitor: V) -> Answer<'r, V> {
        self.map(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'r>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Answer<'r, V> {
        match self.item {
            Item::Location(record) => access::location(record.location(), visitor),
            Item::Origin(record) => access::location(record.origin(), visitor),
            _ => self.map(Some(fields), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'r>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Answer<'r, V> {
        match self.variant(name, variants) {
            Some(name) => visitor.visit_enum(Variant { name, content: self }),
            None => Err(self.refusal(&visitor)),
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
