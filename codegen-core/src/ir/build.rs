//! Short sequences that several passes build: arithmetic with constants, and accesses through typed pointers.

use super::{Access, Builder, CondCode, DataLayout, Kind, Opcode, Type, Value, op, ty};

impl Builder<'_> {
    /// An operation on the scalar integer `a` and a constant of its type.
    pub fn binary_with(&mut self, opcode: Opcode, a: Value, number: i64) -> Value {
        let number = self.body.int(self.body.ty(a), number);
        self.binary(opcode, a, number)
    }

    /// Compares the scalar integer `a` with a constant of its type.
    pub fn setcc_with(&mut self, code: CondCode, a: Value, number: i64) -> Value {
        let number = self.body.int(self.body.ty(a), number);
        self.setcc(code, a, number)
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.inst(op::SELECT, self.body.ty(a), &[condition, a, b])
    }

    /// One lane of a vector. That of a constant is a constant.
    pub fn lane(&mut self, vector: Value, lane: u32) -> Value {
        if matches!(self.body[vector].opcode, op::AGGREGATE_CONSTANT | op::BUILD_VECTOR) {
            return self.body.operand(vector, lane as usize);
        }
        let index = self.body.imm(ty::I32, lane.into());
        self.inst(op::EXTRACT_ELEMENT, self.body.ty(vector).element(), &[vector, index])
    }

    /// The bits of a scalar or vector as another such type. They are cut off or filled with zeros at the top.
    pub fn reinterpret(&mut self, layout: &DataLayout, mut value: Value, to: Type) -> Value {
        let from = self.body.ty(value);
        if from == to {
            return value;
        }
        let (flat_from, flat_to) = (layout.flatten(from), layout.flatten(to));
        if from.kind() == Kind::Pointer {
            value = self.inst(op::PTRTOINT, flat_from, &[value]);
        }
        if flat_from.bits() != flat_to.bits() {
            value = self.bitcast(value, Type::int(flat_from.bits()));
            value = self.resize(value, Type::int(flat_to.bits()), op::ZEXT);
        }
        value = self.bitcast(value, flat_to);
        if to.kind() == Kind::Pointer { self.inst(op::INTTOPTR, to, &[value]) } else { value }
    }

    /// An integer of type `ty` that has `byte` in each of its bytes.
    pub fn repeat_byte(&mut self, byte: Value, ty: Type) -> Value {
        let constant = self.body.as_unsigned(byte);
        let limb = constant.unwrap_or(1) * (u64::MAX / 0xff);
        let pattern = match ty.bits() {
            8 => return byte,
            ..=64 => self.body.imm(ty, limb),
            bits => self.body.wide_constant(ty, &vec![limb; bits.div_ceil(64) as usize]),
        };
        if constant.is_some() {
            return pattern;
        }
        let wide = self.inst(op::ZEXT, ty, &[byte]);
        self.binary(op::MUL, wide, pattern)
    }

    /// The pointer that is `bytes` further on.
    pub fn advance(&mut self, pointer: Value, bytes: Value) -> Value {
        if self.body.as_unsigned(bytes) == Some(0) {
            return pointer;
        }
        self.inst_with(op::GETELEMENTPTR, self.body.ty(pointer), ty::I8.into_bits(), &[pointer, bytes])
    }

    /// Loads from `offset` bytes past a pointer, whose alignment is that of `access`.
    pub fn load_at(&mut self, ty: Type, pointer: Value, offset: u64, access: Access) -> Value {
        let (address, access) = self.place(pointer, offset, access);
        self.inst_with(op::LOAD, ty, access, &[address])
    }

    /// Stores to `offset` bytes past a pointer, whose alignment is that of `access`.
    pub fn store_at(&mut self, value: Value, pointer: Value, offset: u64, access: Access) {
        let (address, access) = self.place(pointer, offset, access);
        self.inst_with(op::STORE, Type::VOID, access, &[address, value]);
    }

    fn place(&mut self, pointer: Value, offset: u64, access: Access) -> (Value, Access) {
        let access = access.with_space(self.body.ty(pointer).space()).with_align(access.align().at_offset(offset));
        let offset = self.body.imm(ty::I64, offset);
        (self.advance(pointer, offset), access)
    }
}
