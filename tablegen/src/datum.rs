//! Owned dags and untyped values, for structs that outlive the records. They are plain data in any serde format.

use serde::{Deserialize, Serialize};

/// A dag such as `(operator:$name 1, x:$a, $b)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dag {
    /// The name of the record that is the operator.
    pub operator: String,
    /// The operator's `$name`, without the `$`.
    pub name: Option<String>,
    /// The arguments in order.
    pub args: Vec<DagArg>,
}

/// One argument of a [`Dag`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DagArg {
    /// The argument's `$name`, without the `$`.
    pub name: Option<String>,
    /// The value, which is [`Datum::Unset`] for a lone `$name`.
    pub value: Datum,
}

/// A value of whatever type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Datum {
    /// `?`, or bits that are all `?`.
    Unset,
    /// An `int`, a `bit`, or up to 64 bits that are all known.
    Int(i64),
    /// A `string` or `code`.
    String(String),
    /// A record, by its name.
    Record(String),
    /// A list. Also bits that make no `Int`, least significant first.
    List(Vec<Datum>),
    /// A dag.
    Dag(Dag),
}

/// The variants of [`Datum`], by which the deserializer knows it from a user's enum.
pub(crate) const DATUM_VARIANTS: [&str; 6] = ["Unset", "Int", "String", "Record", "List", "Dag"];
