//! Values as strings of bits: bitcasts of every shape, and the cutting and joining that loads and stores share.

use smallvec::SmallVec;

use super::Legalizer;
use super::pieces::Field;
use crate::Result;
use crate::ir::{Flags, Type, Value, op};
use crate::rules::Values;

/// Registers with their places in a string of bits, in order. They do not overlap, and a gap reads as zeros.
pub(super) type Parts = SmallVec<[(Field, Value); 8]>;

impl Legalizer<'_> {
    pub(super) fn bitcast(&mut self, value: Value, to: Type) -> Result<Value> {
        let from = self.body.ty(value);
        if from == to {
            Ok(value)
        } else if self.types.contains(from) && self.types.contains(to) {
            self.reinterpret(value, to)
        } else {
            let parts = self.parts(value)?;
            self.assemble(to, &parts)
        }
    }

    /// A bitcast between legal types. An integer is the wider of the two if none has the other's width.
    pub(super) fn reinterpret(&mut self, value: Value, to: Type) -> Result<Value> {
        let node = self.body[value];
        match node.opcode {
            _ if node.ty == to => Ok(value),
            op::UNDEF => Ok(self.body.undef(to)),
            op::IMM => Ok(self.body.imm(to, node.aux)),
            op::BITCAST if self.body.ty(self.body.operand(value, 0)) == to => Ok(self.body.operand(value, 0)),
            _ if node.ty.is_int() || to.is_int() || self.is_legal(op::BITCAST, &[to, node.ty]) => {
                self.make_legal(op::BITCAST, to, &[value])
            }
            _ => {
                let bits = self.as_integer(value)?;
                self.reinterpret(bits, to)
            }
        }
    }

    /// The bits of a register, in a legal integer.
    pub(super) fn as_integer(&mut self, register: Value) -> Result<Value> {
        let integer = self.integer_for(self.body.ty(register))?;
        self.reinterpret(register, integer)
    }

    fn integer_for(&self, ty: Type) -> Result<Type> {
        let integer = self.types.holder(ty.bits());
        if self.types.contains(integer) { Ok(integer) } else { Err(self.unsupported(op::BITCAST, ty)) }
    }

    pub(super) fn parts(&mut self, value: Value) -> Result<Parts> {
        Ok(self.fields(self.body.ty(value))?.into_iter().zip(self.registers(value)?).collect())
    }

    /// The value of type `ty` that has the bits of `parts`.
    pub(super) fn assemble(&mut self, ty: Type, parts: &[(Field, Value)]) -> Result<Value> {
        let registers = self.fields(ty)?.into_iter().map(|field| self.cut(field, parts)).collect::<Result<Values>>()?;
        self.join_registers(ty, &registers)
    }

    /// A register with the bits that `parts` have at `field`.
    pub(super) fn cut(&mut self, field: Field, parts: &[(Field, Value)]) -> Result<Value> {
        let parts = &parts[parts.partition_point(|part| part.0.end() <= field.offset)..];
        let parts = &parts[..parts.partition_point(|part| part.0.offset < field.end())];
        let lane_bits = field.ty.element_bits();
        let is_same_place = |part: Field| (part.offset, part.bits) == (field.offset, field.bits);
        match *parts {
            [(part, value)] if is_same_place(part) && part.ty.bits() == field.ty.bits() => {
                return self.reinterpret(value, field.ty);
            }
            [(part, vector)] if self.has_lane_moves(part.ty) && part.ty.element_bits() == field.bits => {
                let (start, bits) = (field.offset.wrapping_sub(part.offset), u64::from(field.bits));
                if start % bits == 0 && start < part.bits.into() {
                    let lane = self.lane(vector, (start / bits) as u32)?;
                    return self.cut(field, &[(Field { ty: part.ty.element(), ..field }, lane)]);
                }
            }
            _ if self.has_lane_moves(field.ty) && parts.iter().all(|part| part.0.bits == lane_bits) => {
                let offsets = (field.offset..field.end()).step_by(lane_bits as usize);
                let lanes =
                    offsets.map(|offset| self.cut(Field { ty: field.ty.element(), offset, bits: lane_bits }, parts));
                let lanes = lanes.collect::<Result<Values>>()?;
                return self.vector(field.ty, &lanes);
            }
            _ => {}
        }
        let bits = self.join_bits(field, parts)?;
        self.reinterpret(bits, field.ty)
    }

    /// A legal integer with the bits at `field` of `parts`, which all overlap it.
    pub(super) fn join_bits(&mut self, field: Field, parts: &[(Field, Value)]) -> Result<Value> {
        let ty = self.integer_for(field.ty)?;
        let mut joined = None;
        for &(part, register) in parts {
            let start = part.offset.max(field.offset);
            let bits = self.as_integer(register)?;
            let bits = self.shift(op::SRL, bits, start - part.offset)?;
            let mut bits = self.resize_loosely(bits, ty)?;
            if part.end() < field.end() {
                bits = self.clear_above(bits, (part.end() - start) as u32)?;
            }
            let bits = self.shift(op::SHL, bits, start - field.offset)?;
            joined = Some(match joined {
                Some(lower) => self.make(self.node(op::OR, ty).with_flags(Flags::DISJOINT), &[lower, bits])?,
                None => bits,
            });
        }
        Ok(joined.unwrap_or_else(|| self.body.imm(ty, 0)))
    }

    pub(super) fn shift(&mut self, opcode: crate::ir::Opcode, value: Value, count: u64) -> Result<Value> {
        if count == 0 { Ok(value) } else { self.with_number(opcode, value, count as i64) }
    }

    /// Converts between legal integers. Any bits that this adds are arbitrary.
    pub(super) fn resize_loosely(&mut self, mut value: Value, to: Type) -> Result<Value> {
        if self.body[value].opcode == op::TRUNC && self.body.ty(value).bits() < to.bits() {
            value = self.body.operand(value, 0);
        }
        self.resize(value, to, op::ZEXT)
    }

    /// Keeps the low `bits` of a legal integer.
    pub(super) fn clear_above(&mut self, value: Value, bits: u32) -> Result<Value> {
        let mask = Type::int(bits).mask();
        if self.possible_ones(value) & !mask == 0 { Ok(value) } else { self.with_number(op::AND, value, mask as i64) }
    }
}
