//! Borrowed views of a field's value, for walking lists, bits and dags by hand. Nothing is copied.

use std::fmt;

use crate::limits::{SHALLOW, on_deep_stack};
use crate::records::{Record, Records};
use crate::store::{DefId, Op, Val};

/// The value of a field, or a part of one.
#[derive(Clone, Copy, Debug)]
pub enum Value<'r> {
    /// `?`.
    Unset,
    /// A `bit`.
    Bit(bool),
    /// An `int`.
    Int(i64),
    /// A `string` or `code`.
    String(&'r str),
    /// A reference to a record.
    Record(Record<'r>),
    /// The bits of a `bits<n>`, least significant first.
    Bits(Elements<'r>),
    /// The elements of a list.
    List(Elements<'r>),
    /// A dag.
    Dag(DagRef<'r>),
    /// A value that stays symbolic, such as a bit of an encoding that refers to an operand.
    Expression(Expression<'r>),
}

impl<'r> Value<'r> {
    pub(crate) fn new(records: &'r Records, val: Val) -> Self {
        let (value, whole) = (records.store.get(val), Expression { records, val });
        match value.op {
            Op::Unset => Self::Unset,
            Op::Bit => Self::Bit(value.data == 1),
            Op::Int => Self::Int(value.data as i64),
            Op::String | Op::Code => Self::String(records.store.symbols.text(value.sym())),
            Op::Def => Self::Record(records.record(DefId(value.data as u32))),
            Op::Bits => Self::Bits(Elements(whole)),
            Op::List => Self::List(Elements(whole)),
            Op::Dag => Self::Dag(DagRef(whole)),
            _ => Self::Expression(whole),
        }
    }

    /// The number in an `int`, a `bit`, or `bits` that are all known. Of more than 64 bits, the low ones.
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int),
            Self::Bit(bit) => Some(i64::from(bit)),
            Self::Bits(Elements(bits)) => bits.records.store.as_int(bits.val),
            _ => None,
        }
    }
}

/// The elements of a list, or the bits of a `bits<n>`.
#[derive(Clone, Copy, Debug)]
pub struct Elements<'r>(Expression<'r>);

impl<'r> Elements<'r> {
    /// The elements in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'r>> + DoubleEndedIterator {
        let Expression { records, val } = self.0;
        records.store.operands(val).iter().map(|&element| Value::new(records, element))
    }
}

/// A dag inside [`Records`]. [`Dag`](crate::Dag) is the owned form.
#[derive(Clone, Copy, Debug)]
pub struct DagRef<'r>(Expression<'r>);

impl<'r> DagRef<'r> {
    fn pair(self, index: usize) -> (Option<&'r str>, Value<'r>) {
        let Expression { records, val } = self.0;
        let operands = records.store.operands(val);
        (records.store.as_str(operands[2 * index + 1]), Value::new(records, operands[2 * index]))
    }

    /// The operator, which is nearly always a record.
    pub fn operator(self) -> Value<'r> {
        self.pair(0).1
    }

    /// The `name` of `(operator:$name ...)`.
    pub fn name(self) -> Option<&'r str> {
        self.pair(0).0
    }

    /// The arguments, each with its name if it has one.
    pub fn args(self) -> impl ExactSizeIterator<Item = (Option<&'r str>, Value<'r>)> + DoubleEndedIterator {
        (1..self.0.records.store.operands(self.0.val).len() / 2).map(move |index| self.pair(index))
    }
}

/// A symbolic value. It displays as TableGen writes it.
#[derive(Clone, Copy)]
pub struct Expression<'r> {
    records: &'r Records,
    val: Val,
}

impl<'r> Expression<'r> {
    /// For `field{index}`, or a field of type `bit`, the field's name and the index.
    pub fn as_field_bit(self) -> Option<(&'r str, usize)> {
        let store = &self.records.store;
        let value = store.get(self.val);
        let (source, index) =
            if value.op == Op::BitOf { (store.get(store.operand(value, 0)), value.data) } else { (value, 0) };
        let is_bit = value.ty == crate::store::Ty::BIT;
        (source.op == Op::Var && is_bit).then(|| (store.symbols.text(source.sym()), index as usize))
    }
}

impl fmt::Display for Expression<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = || self.records.store.show_up_to(self.val, usize::MAX);
        let shallow = self.records.store.get(self.val).depth <= SHALLOW;
        f.write_str(&if shallow { show() } else { on_deep_stack(show).map_err(|_| fmt::Error)? })
    }
}

impl fmt::Debug for Expression<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
