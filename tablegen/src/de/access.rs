//! How a visitor gets at the parts of a list, a record, a dag or an enum.

use std::vec::IntoIter;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::Mismatch;
use super::source::{Item, Source};
use crate::error::Location;
use crate::records::Field;

pub(super) struct Sequence<'r> {
    pub parent: Source<'r>,
    pub items: IntoIter<Item<'r>>,
}

impl<'r> de::SeqAccess<'r> for Sequence<'r> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'r>>(&mut self, seed: T) -> Result<Option<T::Value>, Mismatch> {
        self.items.next().map(|item| seed.deserialize(self.parent.part(item))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

/// A key, its value, and the record's field that it is, if it is one.
pub(super) type Entry<'r> = (&'r str, Item<'r>, Option<Field<'r>>);

pub(super) struct Entries<'r> {
    parent: Source<'r>,
    entries: IntoIter<Entry<'r>>,
    current: Option<Entry<'r>>,
}

impl<'r> Entries<'r> {
    pub fn new(parent: Source<'r>, entries: Vec<Entry<'r>>) -> Self {
        Self { parent, entries: entries.into_iter(), current: None }
    }
}

impl<'r> de::MapAccess<'r> for Entries<'r> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'r>>(&mut self, seed: K) -> Result<Option<K::Value>, Mismatch> {
        self.current = self.entries.next();
        self.current.map(|(key, ..)| seed.deserialize(BorrowedStrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'r>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let (_, item, field) = self.current.take().ok_or(Mismatch::Missing("key"))?;
        seed.deserialize(self.parent.part(item)).map_err(|mismatch| match field {
            Some(field) => Mismatch::Located(mismatch.in_field(field)),
            None => mismatch,
        })
    }
}

/// An enum's variant. Whatever it holds is read from the same value that chose it.
pub(super) struct Variant<'r> {
    pub name: &'r str,
    pub content: Source<'r>,
}

impl<'r> de::EnumAccess<'r> for Variant<'r> {
    type Error = Mismatch;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'r>>(self, seed: V) -> Result<(V::Value, Self), Mismatch> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Mismatch>::new(self.name))?, self))
    }
}

impl<'r> de::VariantAccess<'r> for Variant<'r> {
    type Error = Mismatch;

    fn unit_variant(self) -> Result<(), Mismatch> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'r>>(self, seed: T) -> Result<T::Value, Mismatch> {
        seed.deserialize(self.content)
    }

    fn tuple_variant<V: Visitor<'r>>(self, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        self.content.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'r>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Mismatch> {
        self.content.deserialize_struct("", fields, visitor)
    }
}

/// A part of a [`Location`], which is owned and so is no [`Item`].
enum LocationPart {
    File(String),
    Number(u32),
}

impl<'r> Deserializer<'r> for LocationPart {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'r>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self {
            Self::File(file) => visitor.visit_string(file),
            Self::Number(number) => visitor.visit_u32(number),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'r>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Mismatch> for LocationPart {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Offers a location as its three fields in order.
pub(super) fn location<'r, V: Visitor<'r>>(location: Location, visitor: V) -> Result<V::Value, Mismatch> {
    let Location { file, line, column } = location;
    let parts = [LocationPart::File(file), LocationPart::Number(line), LocationPart::Number(column)];
    SeqDeserializer::new(parts.into_iter()).deserialize_any(visitor)
}
