//! Values as parts of one register each, the low part first.
//!
//! A struct or an array is its members in order. The lanes of a vector are packed if they have 16 bits or fill whole
//! registers, and otherwise each lane is a value of its own.

use super::Lowering;
use crate::ir::{Kind, ParameterFlags, Type, TypeDef, Value, op, ty};
use crate::{Diagnostic, Result, Unit};

const MAX_PARTS: u64 = Type::MAX_LANES as u64;
/// This bounds the recursion over a type.
const MAX_MEMBERS: u64 = 4 * MAX_PARTS;
const MAX_DEPTH: u32 = 64;

/// The number of parts of a type. [`Lowering::split`] and [`Lowering::join`] take only types that have one.
pub fn count(unit: &Unit, ty: Type) -> Result<usize> {
    let refuse = |why: &str| {
        Diagnostic::new(format!("a value of type {} cannot be passed: {why}", unit.module.types.display(ty)))
    };
    if ty == Type::VOID {
        return Ok(0);
    } else if !unit.layout.is_sized(ty) {
        return Err(refuse("it has no size"));
    }
    let (mut parts, mut members, mut pending) = (0, 0, vec![(ty, 0)]);
    while let Some((ty, depth)) = pending.pop() {
        let count = member_count(unit, ty);
        match count {
            Some(count) => members = count.saturating_add(members),
            None => parts += u64::from(unit.layout.flatten(ty).bits().div_ceil(32)),
        }
        if parts > MAX_PARTS || members > MAX_MEMBERS || depth > MAX_DEPTH {
            return Err(refuse("it is too large or too deeply nested"));
        }
        let types = (0..count.unwrap_or(0)).filter_map(|index| unit.module.types.member(ty, index));
        pending.extend(types.map(|member| (member, depth + 1)));
    }
    Ok(parts as usize)
}

/// The number of members or lanes that are passed one by one, unless the type is passed as a run of bits.
fn member_count(unit: &Unit, ty: Type) -> Option<u64> {
    match unit.module.types.get(ty) {
        Some(TypeDef::Array { count, .. }) => Some(*count),
        Some(TypeDef::Struct { fields, .. }) => Some(fields.len() as u64),
        _ => {
            let bits = unit.layout.flatten(ty).element_bits();
            (ty.is_vector() && bits != 16 && !bits.is_multiple_of(32)).then(|| ty.lanes().into())
        }
    }
}

impl Lowering<'_> {
    /// The type of the registers that hold a run of bits: `i32`, or a vector of it.
    fn words_of(&self, ty: Type) -> Type {
        let count = self.cx.layout.flatten(ty).bits().div_ceil(32);
        ty::I32.with_lanes(if count == 1 { 0 } else { count })
    }

    /// Appends the parts of a value. Each is an `i32`, or an `i16` if the rest of its register does not matter.
    pub(super) fn split(&mut self, mut value: Value, flags: ParameterFlags, parts: &mut Vec<Value>) {
        let ty = self.out.body.ty(value);
        if let Some(count) = member_count(self.cx, ty) {
            for (index, member) in (0..count).filter_map(|index| Some((index, self.cx.module.types.member(ty, index)?)))
            {
                let opcode = if ty.is_vector() { op::EXTRACT_ELEMENT } else { op::EXTRACT_VALUE };
                let index = self.out.body.imm(ty::I32, index);
                let member = self.out.inst(opcode, member, &[value, index]);
                self.split(member, flags, parts);
            }
            return;
        }
        let words = self.words_of(ty);
        if ty.is_int() && flags.contains(ParameterFlags::SIGN_EXTEND) {
            value = self.out.resize(value, Type::int(words.bits()), op::SEXT);
        } else if ty.kind() != Kind::Pointer && ty.bits() == 16 && !flags.contains(ParameterFlags::ZERO_EXTEND) {
            return parts.push(self.out.bitcast(value, ty::I16));
        }
        match self.out.reinterpret(self.cx.layout, value, words) {
            word if !words.is_vector() => parts.push(word),
            vector => parts.extend((0..words.lanes()).map(|lane| self.out.lane(vector, lane))),
        }
    }

    /// The value that `parts` make up, each of which is an `i32`.
    pub(super) fn join(&mut self, ty: Type, mut parts: &[Value]) -> Value {
        self.join_next(ty, &mut parts)
    }

    fn join_next(&mut self, ty: Type, parts: &mut &[Value]) -> Value {
        if let Some(count) = member_count(self.cx, ty) {
            let types = (0..count).filter_map(|index| self.cx.module.types.member(ty, index)).collect::<Vec<_>>();
            let members: Vec<Value> = types.into_iter().map(|member| self.join_next(member, parts)).collect();
            return self.out.inst(if ty.is_vector() { op::BUILD_VECTOR } else { op::BUILD_AGGREGATE }, ty, &members);
        }
        let words = self.words_of(ty);
        let (own, rest) = parts.split_at(words.lanes().max(1) as usize);
        *parts = rest;
        let bits = if let [word] = own { *word } else { self.out.inst(op::BUILD_VECTOR, words, own) };
        self.out.reinterpret(self.cx.layout, bits, ty)
    }
}
