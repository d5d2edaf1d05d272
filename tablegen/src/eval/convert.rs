//! Implicit conversions between bit, bits, int and lists of them.

use super::{Evaluator, Vals};
use crate::error::Result;
use crate::store::{Op, Ty, Type, Val};

impl Evaluator<'_> {
    /// `val` as a `ty`, if that can be had now. `?` converts to everything.
    pub(super) fn convert(&mut self, val: Val, ty: Ty) -> Option<Val> {
        let store = &mut self.store;
        let value = *store.get(val);
        if value.ty.0 == ty.0 {
            return Some(val);
        }
        match (value.op, store.types.get(ty)) {
            (Op::Unset, _) => Some(val),
            (Op::Bit | Op::Bits, Type::Int) => store.as_int(val).map(|int| store.int(int)),
            (Op::Bits, Type::Bit) => (value.len == 1).then(|| store.operand(&value, 0)),
            (Op::Int, Type::Bit) => (value.data <= 1).then(|| Val::bit(value.data == 1)),
            (Op::Int, &Type::Bits(width)) => {
                let int = value.data as i64;
                let fits = width >= 64 || int >> width == 0 || (width > 0 && int >> (width - 1) == -1);
                fits.then(|| self.spread(val, ty, width as usize))
            }
            (Op::List, &Type::List(element)) => {
                let mut elements = Vals::from_slice(store.operands(val));
                for slot in &mut elements {
                    // Numbers grow when they become bits. Past the limit, the next check of memory reports it.
                    self.check_memory().ok()?;
                    *slot = self.convert(*slot, element)?;
                }
                let unchanged = self.store.operands(val) == &elements[..];
                Some(if unchanged { val } else { self.store.intern(Op::List, ty, 0, &elements) })
            }
            (_, Type::Bits(1)) if value.ty == Ty::BIT => Some(store.intern(Op::Bits, ty, 0, &[val])),
            _ => store.is_a(value.ty, ty).then_some(val),
        }
    }

    /// `val` as a `ty`, with a `!cast` around it if only its final value can tell.
    pub fn cast(&mut self, val: Val, ty: Ty) -> Option<Val> {
        let from = self.store.ty(val);
        if self.store.is_a(from, ty) {
            return Some(val);
        }
        self.convert(val, ty)
            .or_else(|| self.store.converts(from, ty).then(|| self.store.intern(Op::Cast, ty, 0, &[val])))
    }

    /// `val` as the content of a field of type `ty`. A field of bits always holds its bits one by one.
    pub fn fit(&mut self, val: Val, ty: Ty) -> Option<Val> {
        let val = self.cast(val, ty)?;
        Some(match self.store.types.get(ty) {
            &Type::Bits(width) if !matches!(self.store.op(val), Op::Bits) => self.spread(val, ty, width as usize),
            _ => val,
        })
    }

    /// The low `width` bits of `val`, as bits of type `ty`.
    fn spread(&mut self, val: Val, ty: Ty, width: usize) -> Val {
        let bits: Vals = (0..width).map(|index| self.store.bit_of(val, index)).collect();
        self.store.intern(Op::Bits, ty, 0, &bits)
    }

    /// `val` as a string, as `#` and `!cast<string>` make it.
    pub fn stringify(&mut self, val: Val) -> Result<Val> {
        if self.store.ty(val) == Ty::STRING { Ok(val) } else { self.apply(Op::Cast, Ty::STRING, &[val]) }
    }
}
