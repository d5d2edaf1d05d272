//! The serde layer: records and values as the input of any `Deserialize` type.
//!
//! A mismatch comes out as an [`Error`] at the innermost field that was being read, and names that field's record.

mod access;
mod source;

use std::fmt;

use serde::de::{self, Deserialize};

use crate::error::{Error, did_you_mean};
use crate::records::{Field, Record};
use crate::value::Value;
use source::{Item, Source};

pub(crate) fn from_record<'r, T: Deserialize<'r>>(record: Record<'r>) -> Result<T, Error> {
    let source = Source::new(record.records, Item::Value(record.records.store.reference(record.def)));
    T::deserialize(source).map_err(|mismatch| mismatch.in_record(record))
}

pub(crate) fn from_field<'r, T: Deserialize<'r>>(field: Field<'r>) -> Result<T, Error> {
    T::deserialize(Source::new(field.record.records, Item::Value(field.val())))
        .map_err(|mismatch| mismatch.in_field(field))
}

/// An error on its way out to the field or record that gives it a location.
#[derive(Debug, thiserror::Error)]
enum Mismatch {
    #[error("{0}")]
    Text(String),
    #[error("the field `{0}` is missing")]
    Missing(&'static str),
    #[error(transparent)]
    Located(Error),
}

impl Mismatch {
    fn in_field(self, field: Field) -> Error {
        let message = || format!("field `{}` of `{}`: {self}", field.name(), field.record.name());
        match self {
            Self::Located(error) => error,
            // The place of an unset field is in some class, but it is the record that has left it so.
            _ if matches!(field.value(), Value::Unset) => field.record.error(message()),
            _ => field.error(message()),
        }
    }

    fn in_record(self, record: Record) -> Error {
        match self {
            Self::Located(error) => error,
            Self::Missing(field) => record.error(record.lacks(field)),
            Self::Text(text) => record.error(format!("`{}`: {text}", record.name())),
        }
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Text(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::Text(format!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(found: usize, expected: &dyn de::Expected) -> Self {
        Self::Text(format!("expected {expected}, found a list of {found}"))
    }

    fn unknown_variant(found: &str, variants: &'static [&'static str]) -> Self {
        let hint = did_you_mean(found, variants.iter().copied());
        Self::Text(format!("expected one of `{}`, found `{found}`{hint}", variants.join("`, `")))
    }
}
