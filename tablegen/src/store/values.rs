//! Interned values: equal values have equal handles, and a value is stored once however many records hold it.
//!
//! Each value knows what could change it, so substitution skips all that it cannot affect. For a value that nothing
//! can change the handle alone says so.

use std::num::NonZeroU32;

use super::table::{IdTable, mix};
use super::{DefId, Op, Store, Sym, Ty};

/// A value's index above three bits: one always set, `OPEN` and `SYMBOLIC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Val(NonZeroU32);

const OPEN: u32 = 2;
const SYMBOLIC: u32 = 4;
const SMALL_INTS: i64 = 256;

impl Val {
    pub const UNSET: Self = Self::new(0, 0);
    pub const FALSE: Self = Self::new(1, 0);
    pub const TRUE: Self = Self::new(2, 0);
    pub const ZERO: Self = Self::new(3, 0);
    pub const ONE: Self = Self::new(4, 0);

    #[inline(always)]
    const fn new(index: usize, flags: u32) -> Self {
        Self(NonZeroU32::new((index as u32) << 3 | flags | 1).unwrap())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0.get() >> 3) as usize
    }

    /// Whether any substitution could change the value.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.0.get() & OPEN != 0
    }

    /// Whether the value is made of literals, records and `?` alone.
    #[inline(always)]
    pub fn is_concrete(self) -> bool {
        self.0.get() & SYMBOLIC == 0
    }

    pub fn bit(set: bool) -> Self {
        if set { Self::TRUE } else { Self::FALSE }
    }

    /// 0 or 1 as an `int`.
    pub fn flag(set: bool) -> Self {
        if set { Self::ONE } else { Self::ZERO }
    }
}

/// What a value reacts to: a Bloom filter of its variables, and three bits for other causes.
pub(crate) mod trigger {
    /// Any substitution at all changes the value.
    pub const ALWAYS: u64 = 1;
    /// The value may change when its record is finished.
    pub const FINISH: u64 = 2;
    /// The value holds an anonymous name.
    pub const ANONYMOUS: u64 = 4;
    pub const VARIABLES: u64 = !(ALWAYS | FINISH);

    #[inline(always)]
    pub fn of(variable: super::Sym) -> u64 {
        8 << (variable.0 % 61)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub op: Op,
    /// Whether a `!foreach`, `!filter` or `!foldl` is part of the value.
    pub binds: bool,
    pub depth: u16,
    pub ty: Ty,
    pub data: u64,
    pub triggers: u64,
    pub start: u32,
    pub len: u32,
    /// How many parts the value has when it is written out.
    pub parts: u32,
    handle: Val,
    /// The substitution that last reached the value, and what it gave.
    pub memo: (u32, Val),
}

impl Value {
    #[inline(always)]
    pub fn sym(&self) -> Sym {
        Sym(self.data as u32)
    }
}

#[derive(Default)]
pub(crate) struct Values {
    entries: Vec<Value>,
    operands: Vec<Val>,
    table: IdTable,
}

impl Values {
    pub fn bytes(&self) -> usize {
        self.entries.len() * (size_of::<Value>() + 16) + self.operands.len() * size_of::<Val>()
    }
}

impl Store {
    /// Interns the values that have constant handles.
    pub(super) fn seed_values(&mut self) {
        self.intern(Op::Unset, Ty::UNSET, 0, &[]);
        for bit in 0..2 {
            self.intern(Op::Bit, Ty::BIT, bit, &[]);
        }
        for int in 0..SMALL_INTS {
            self.intern(Op::Int, Ty::INT, int as u64, &[]);
        }
    }

    #[inline(always)]
    pub fn get(&self, val: Val) -> &Value {
        &self.values.entries.as_slice()[val.index()]
    }

    #[inline(always)]
    pub fn set_memo(&mut self, val: Val, memo: (u32, Val)) {
        self.values.entries.as_mut_slice()[val.index()].memo = memo;
    }

    #[inline(always)]
    pub fn op(&self, val: Val) -> Op {
        self.get(val).op
    }

    #[inline(always)]
    pub fn ty(&self, val: Val) -> Ty {
        self.get(val).ty
    }

    #[inline(always)]
    pub fn operands(&self, val: Val) -> &[Val] {
        let value = self.get(val);
        &self.values.operands.as_slice()[value.start as usize..(value.start + value.len) as usize]
    }

    #[inline(always)]
    pub fn operand(&self, value: &Value, index: usize) -> Val {
        self.values.operands.as_slice()[value.start as usize + index]
    }

    pub fn intern(&mut self, op: Op, ty: Ty, data: u64, operands: &[Val]) -> Val {
        let mut hash = mix(mix((data >> 32) << 8 | op as u64, ty.0 << 8), data as u32);
        let mut index = 0;
        while index < operands.len() {
            hash = mix(hash, operands[index].0.get());
            index += 1;
        }
        let entries = self.values.entries.as_slice();
        let found = self.values.table.find(hash, |id| {
            let old = &entries[id];
            old.op as u8 == op as u8 && old.ty.0 == ty.0 && old.data == data && self.has_operands(old, operands)
        });
        if let Some(id) = found {
            return entries[id].handle;
        }
        self.values.table.insert(hash, entries.len());
        self.add(op, ty, data, operands)
    }

    #[inline(always)]
    fn has_operands(&self, value: &Value, operands: &[Val]) -> bool {
        let mut same = 0;
        while same < operands.len()
            && value.len as usize == operands.len()
            && self.operand(value, same).0 == operands[same].0
        {
            same += 1;
        }
        same == value.len as usize && same == operands.len()
    }

    /// Stores a value that is known to be new.
    pub(super) fn add(&mut self, op: Op, ty: Ty, data: u64, operands: &[Val]) -> Val {
        // A `!cond` that is stuck on a test of `?` counts as a finished value.
        let mut symbolic = op as u8 > Op::Dag as u8 && !matches!(op, Op::Cond);
        let mut binds = matches!(op, Op::Foreach | Op::Filter | Op::Foldl);
        let mut triggers = self.own_triggers(op, data, operands);
        let (mut depth, mut parts) = (0, 1u32);
        for &operand in operands {
            let part = self.get(operand);
            symbolic |= !operand.is_concrete();
            binds |= part.binds;
            triggers |= part.triggers;
            depth = if part.depth > depth { part.depth } else { depth };
            // Bits of one expression each repeat it, but it is evaluated once.
            parts = parts.saturating_add(if matches!(op, Op::Bits) {
                1 + part.parts / operands.len() as u32
            } else {
                part.parts
            });
        }
        let flags = if triggers != 0 { OPEN } else { 0 } | if symbolic { SYMBOLIC } else { 0 };
        let values = &mut self.values;
        let handle = Val::new(values.entries.len(), flags);
        let (start, len, depth) = (values.operands.len() as u32, operands.len() as u32, depth.saturating_add(1));
        values.operands.extend_from_slice(operands);
        values.entries.push(Value {
            op,
            binds,
            depth,
            ty,
            data,
            triggers,
            start,
            len,
            parts,
            handle,
            memo: (0, handle),
        });
        handle
    }

    fn own_triggers(&self, op: Op, data: u64, operands: &[Val]) -> u64 {
        match op {
            Op::Var => trigger::of(Sym(data as u32)),
            Op::AnonymousName => trigger::ANONYMOUS,
            Op::Cast | Op::Exists | Op::Instances => trigger::FINISH,
            Op::And | Op::Or if self.decides(op, operands[0]).is_some() => trigger::ALWAYS,
            Op::Bits if operands.iter().any(|&bit| bit != Val::UNSET && !self.is_own_bit(bit)) => trigger::ALWAYS,
            _ => 0,
        }
    }

    /// The result of `!and` or `!or` if its first operand settles it.
    pub fn decides(&self, op: Op, first: Val) -> Option<i64> {
        self.as_int(first).filter(|&int| int == if op == Op::And { 0 } else { -1 })
    }

    /// Whether the value is one bit as it stands, and so is never written with a `{0}`.
    fn is_own_bit(&self, val: Val) -> bool {
        let value = self.get(val);
        value.ty.0 == Ty::BIT.0 && !matches!(value.op, Op::Cond | Op::Foldl)
    }

    /// Bit `index` of a number, of bits, or of an expression that will become either.
    pub fn bit_of(&mut self, val: Val, index: usize) -> Val {
        let value = self.get(val);
        match value.op {
            Op::Bits if index < value.len as usize => self.operand(value, index),
            Op::Bits => Val::FALSE,
            Op::Int => Val::bit(index < 64 && value.data >> index & 1 == 1),
            Op::Unset => val,
            _ if self.is_own_bit(val) => val,
            _ => self.intern(Op::BitOf, Ty::BIT, index as u64, &[val]),
        }
    }

    pub fn int(&mut self, int: i64) -> Val {
        match int {
            0..SMALL_INTS => Val::new(Val::ZERO.index() + int as usize, 0),
            _ => self.intern(Op::Int, Ty::INT, int as u64, &[]),
        }
    }

    pub fn string_of(&mut self, sym: Sym) -> Val {
        if let Some(val) = self.symbols.get(sym).value {
            return val;
        }
        let val = self.add(Op::String, Ty::STRING, u64::from(sym.0), &[]);
        self.symbols.get_mut(sym).value = Some(val);
        val
    }

    pub fn string(&mut self, text: &str) -> Val {
        self.text_value(text, false)
    }

    pub fn text_value(&mut self, text: &str, code: bool) -> Val {
        let sym = self.symbols.intern(text);
        if code { self.intern(Op::Code, Ty::STRING, u64::from(sym.0), &[]) } else { self.string_of(sym) }
    }

    pub fn var(&mut self, name: Sym, ty: Ty) -> Val {
        self.intern(Op::Var, ty, u64::from(name.0), &[])
    }

    /// The number in an `int` literal.
    pub fn as_int_literal(&self, val: Val) -> Option<i64> {
        let value = self.get(val);
        if matches!(value.op, Op::Int) { Some(value.data as i64) } else { None }
    }

    /// The number in an `int`, a bit, or bits that are all known and fit in 64.
    pub fn as_int(&self, val: Val) -> Option<i64> {
        let value = self.get(val);
        match value.op {
            Op::Int | Op::Bit => Some(value.data as i64),
            Op::Bits if val.is_concrete() => self.operands(val).iter().rev().try_fold(0i64, |int, &bit| {
                matches!(bit, Val::TRUE | Val::FALSE).then_some(int << 1 | i64::from(bit == Val::TRUE))
            }),
            _ => None,
        }
    }

    pub fn as_sym(&self, val: Val) -> Option<Sym> {
        let value = self.get(val);
        if matches!(value.op, Op::String | Op::Code) { Some(value.sym()) } else { None }
    }

    pub fn as_str(&self, val: Val) -> Option<&str> {
        self.as_sym(val).map(|sym| self.symbols.text(sym))
    }

    pub fn as_def(&self, val: Val) -> Option<DefId> {
        let value = self.get(val);
        if matches!(value.op, Op::Def) { Some(DefId(value.data as u32)) } else { None }
    }

    pub fn as_list(&self, val: Val) -> Option<&[Val]> {
        if matches!(self.op(val), Op::List) { Some(self.operands(val)) } else { None }
    }

    /// The pairs of a value and a name, of which the first is the operator.
    pub fn as_dag(&self, val: Val) -> Option<&[[Val; 2]]> {
        if matches!(self.op(val), Op::Dag) { Some(self.operands(val).as_chunks().0) } else { None }
    }

    /// Whether neither the value nor any of its bits or elements is `?`.
    pub fn is_complete(&self, val: Val) -> bool {
        match self.op(val) {
            Op::Unset => false,
            Op::Bits | Op::List | Op::Cond => self.operands(val).iter().all(|&part| self.is_complete(part)),
            _ => true,
        }
    }

    /// Whether the value has a variable or anonymous name that it does not bind itself and that `wanted` accepts.
    pub fn has_free(&self, val: Val, bound: &mut Vec<Sym>, wanted: &impl Fn(Sym) -> bool) -> bool {
        let value = self.get(val);
        if value.triggers & trigger::VARIABLES == 0 {
            return false;
        }
        let operands = self.operands(val);
        let Some((&last, others)) = operands.split_last() else {
            return !bound.contains(&value.sym()) && wanted(value.sym());
        };
        if others.iter().any(|&operand| self.has_free(operand, bound, wanted)) {
            return true;
        }
        let outer = bound.len();
        bound.extend(operands[value.op.binders()].iter().map(|&name| self.get(name).sym()));
        let found = self.has_free(last, bound, wanted);
        bound.truncate(outer);
        found
    }
}
