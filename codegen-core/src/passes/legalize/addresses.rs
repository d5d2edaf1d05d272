//! Addresses as integer arithmetic.
//!
//! An address has the form `(add base, imm)` with as much as possible in the constant. Neighbouring accesses then share
//! one base, and selection folds each offset. The search for constants in an index has a bounded depth.

use cranelift_entity::EntityRef;

use super::Legalizer;
use crate::Result;
use crate::ir::{Flags, Opcode, Slot, SlotKind, Type, TypeDef, Value, op, ty};
use crate::rules::Values;

/// How far below an index a constant term is looked for.
const SEARCH_DEPTH: u32 = 6;
/// A small index less a constant below this still fits 32 bits.
const MAX_SMALL_TERM: i64 = 1 << 24;

/// A sum in the width of an address: a value, unless it is 0, and a constant.
#[derive(Clone, Copy)]
struct Sum {
    variable: Option<Value>,
    constant: i64,
}

impl Legalizer<'_> {
    pub(super) fn stack_slot(&mut self, inst: Value) -> Result<Value> {
        let object = self.body[inst].stack_object();
        let count = self.body.as_unsigned(self.body.operand(inst, 0));
        let size = count.and_then(|count| count.checked_mul(self.cx.layout.size(object.ty())));
        let size =
            size.ok_or_else(|| self.error("the size of a stack object must be a constant that fits in memory"))?;
        self.body.slots.push(Slot { kind: SlotKind::Stack, size, align: object.align(), scalar: None });
        let address = self.body.leaf(op::SLOT, self.body.ty(inst), self.body.slots.len() as u64 - 1);
        self.record_known_bits(address);
        Ok(address)
    }

    /// Takes an `addrspacecast` of the source, whose operand has not been replaced yet.
    pub(super) fn space_cast(&mut self, inst: Value) -> Result<Value> {
        let operand = self.body.operand(inst, 0);
        let [from, to] = [operand, inst].map(|value| self.sources[value.index()].ty.space());
        self.check_space(from)?;
        self.check_space(to)?;
        if !self.cx.target.spaces_overlap(from, to) {
            return Err(self.error(format!("address space {from} cannot be cast to address space {to}")));
        }
        let (pointers, ty) = (self.replacement(operand)?, self.body.ty(inst));
        let mut lanes = Values::new();
        for index in 0..ty.lanes().max(1) {
            let mut pointer = self.lane(pointers, index)?;
            if from != to {
                pointer = self.cross(op::TO_GENERIC, pointer, from)?;
                pointer = self.cross(op::FROM_GENERIC, pointer, to)?;
            }
            lanes.push(pointer);
        }
        self.vector(ty, &lanes)
    }

    /// Makes `to_generic` or `from_generic`, unless it undoes the other.
    fn cross(&mut self, opcode: Opcode, pointer: Value, space: u16) -> Result<Value> {
        let generic = self.cx.target.tables.generic_space;
        let ty = self.cx.address_type(if opcode == op::TO_GENERIC { generic } else { space });
        let number = self.body.imm(ty::I32, space.into());
        match self.body[pointer].opcode {
            _ if space == generic => Ok(pointer),
            op::UNDEF => Ok(self.body.undef(ty)),
            op::TO_GENERIC if opcode == op::FROM_GENERIC && self.body.operand(pointer, 1) == number => {
                Ok(self.body.operand(pointer, 0))
            }
            _ => self.inst(opcode, ty, &[pointer, number]),
        }
    }

    /// A mask that is narrower than the pointer leaves the high bits alone.
    pub(super) fn mask_pointer(&mut self, inst: Value) -> Result<Value> {
        let (operands, ty) = (self.operands(inst), self.body.ty(inst));
        let mut lanes = Values::new();
        for index in 0..ty.lanes().max(1) {
            let (pointer, mut mask) = (self.lane(operands[0], index)?, self.lane(operands[1], index)?);
            if self.body.ty(mask) != ty.element() {
                let cleared = self.with_number(op::XOR, mask, -1)?;
                let cleared = self.resize(cleared, ty.element(), op::ZEXT)?;
                mask = self.with_number(op::XOR, cleared, -1)?;
            }
            lanes.push(self.binary(op::AND, pointer, mask)?);
        }
        self.vector(ty, &lanes)
    }

    /// Takes a `getelementptr`.
    pub(super) fn element_address(&mut self, inst: Value) -> Result<Value> {
        let (node, operands) = (self.body[inst], self.operands(inst));
        let space = self.sources.get(inst.index()).and_then(|source| self.cx.target.space(source.ty.space()));
        let is_inside = node.flags.contains(Flags::INBOUNDS);
        let is_near =
            is_inside && node.ty.element_bits() > 32 && space.is_some_and(|space| space.pointer_bits.contains(&32));
        if !node.ty.is_vector() {
            return self.index_into(node.source_type(), operands[0], &operands[1..], is_near, is_inside);
        }
        let mut lanes = Values::new();
        for index in 0..node.ty.lanes() {
            let operands = operands.iter().map(|&operand| self.lane(operand, index)).collect::<Result<Values>>()?;
            lanes.push(self.index_into(node.source_type(), operands[0], &operands[1..], is_near, is_inside)?);
        }
        self.vector(node.ty, &lanes)
    }

    /// `is_near` says that every index stays inside an object far smaller than 2 GiB, and `is_inside` that it
    /// stays inside any one.
    fn index_into(
        &mut self,
        mut element: Type,
        base: Value,
        indices: &[Value],
        is_near: bool,
        mut is_inside: bool,
    ) -> Result<Value> {
        let (types, layout, ty) = (&self.cx.module.types, self.cx.layout, self.body.ty(base));
        if !layout.is_sized(element) {
            return Err(self.unsupported(op::GETELEMENTPTR, element));
        }
        let (mut address, mut offset) = self.base_and_offset(base);
        is_inside &= address == base || self.body[base].flags.contains(Flags::INBOUNDS);
        if let Some(constant) = self.body.as_signed(base) {
            (address, offset) = (self.body.imm(ty, 0), constant);
        }
        for (position, &index) in indices.iter().enumerate() {
            if position != 0 {
                let is_struct = matches!(types.get(element), Some(TypeDef::Struct { .. }));
                let field = if is_struct { self.constant(index) } else { Some(0) };
                let member = field.and_then(|field| layout.member(types, element, field));
                let (member, start) = member.ok_or_else(|| self.unsupported(op::GETELEMENTPTR, element))?;
                (element, offset) = (member, offset.wrapping_add(start as i64));
                if is_struct {
                    continue;
                }
            }
            let stride = layout.size(element) as i64;
            let depth = if self.cx.options.optimize { SEARCH_DEPTH } else { 0 };
            let sum = match self.find_constant(index, ty, op::SEXT, depth)? {
                None if is_near => self.find_constant_in_small(index, ty, depth)?,
                found => found,
            };
            let sum = self.or_whole(sum, index, ty, op::SEXT)?;
            let Sum { variable, constant } = self.scale(sum, stride)?;
            offset = offset.wrapping_add(constant);
            if let Some(variable) = variable {
                is_inside &= offset == 0;
                address = self.binary(op::ADD, address, variable)?;
            }
        }
        self.offset_address(address, offset, is_inside)
    }

    pub(super) fn base_and_offset(&self, address: Value) -> (Value, i64) {
        match *self.body.operands(address) {
            [base, offset] if self.body[address].opcode == op::ADD => {
                self.body.as_signed(offset).map_or((address, 0), |offset| (base, offset))
            }
            _ => (address, 0),
        }
    }

    /// The address `offset` bytes further on. `is_inside` says that both are in one object.
    pub(super) fn offset_address(&mut self, address: Value, offset: i64, is_inside: bool) -> Result<Value> {
        let (base, start) = self.base_and_offset(address);
        match start.wrapping_add(offset) {
            _ if offset == 0 => Ok(address),
            0 => Ok(base),
            total => {
                let (ty, start_flags) =
                    (self.body.ty(base), if base == address { Flags::all() } else { self.body[address].flags });
                let (flags, total) =
                    (if is_inside { start_flags & Flags::INBOUNDS } else { Flags::empty() }, self.body.int(ty, total));
                self.make(self.node(op::ADD, ty).with_flags(flags), &[base, total])
            }
        }
    }

    /// Parts `value`, once truncated or extended to `ty`, into a variable and a constant. Makes nothing if it finds no
    /// constant. An extension distributes over an operation only if that does not wrap.
    fn find_constant(&mut self, value: Value, ty: Type, extend: Opcode, depth: u32) -> Result<Option<Sum>> {
        let node = self.body[value];
        if node.opcode == op::IMM {
            return Ok(Some(Sum { variable: None, constant: self.extended_number(value, extend) }));
        }
        let (Some(depth), Some(&a)) = (depth.checked_sub(1), self.body.operands(value).first()) else {
            return Ok(None);
        };
        let is_extended = node.ty.bits() < ty.bits();
        match node.opcode {
            op::SEXT if extend == op::SEXT || !is_extended => self.find_constant(a, ty, op::SEXT, depth),
            op::ZEXT => {
                let is_signed_too = node.flags.contains(Flags::NNEG) || self.is_non_negative(a);
                match self.find_constant(a, ty, op::ZEXT, depth)? {
                    None if is_signed_too => self.find_constant(a, ty, op::SEXT, depth),
                    found => Ok(found),
                }
            }
            op::TRUNC if !is_extended => self.find_constant(a, ty, extend, depth),
            op::ADD | op::SUB | op::OR | op::XOR | op::MUL | op::SHL
                if self.distributes(value, is_extended, extend) =>
            {
                let b = self.body.operand(value, 1);
                if matches!(node.opcode, op::MUL | op::SHL) {
                    let factor = match (node.opcode, self.body.as_unsigned(b)) {
                        (op::MUL, Some(_)) => self.extended_number(b, extend),
                        (_, Some(count @ ..63)) => 1 << count,
                        _ => return Ok(None),
                    };
                    return self.find_constant(a, ty, extend, depth)?.map(|sum| self.scale(sum, factor)).transpose();
                }
                let (left, right) =
                    (self.find_constant(a, ty, extend, depth)?, self.find_constant(b, ty, extend, depth)?);
                if left.is_none() && right.is_none() {
                    return Ok(None);
                }
                let (left, right) = (self.or_whole(left, a, ty, extend)?, self.or_whole(right, b, ty, extend)?);
                let right = self.scale(right, if node.opcode == op::SUB { -1 } else { 1 })?;
                let variable = match (left.variable, right.variable) {
                    (Some(left), Some(right)) => Some(self.binary(op::ADD, left, right)?),
                    (left, right) => left.or(right),
                };
                Ok(Some(Sum { variable, constant: left.constant.wrapping_add(right.constant) }))
            }
            _ => Ok(None),
        }
    }

    /// The same for an index that is known to be small. Its low 32 bits tell all of it, so its terms may wrap there.
    fn find_constant_in_small(&mut self, mut index: Value, ty: Type, depth: u32) -> Result<Option<Sum>> {
        if matches!(self.body[index].opcode, op::SEXT | op::ZEXT) {
            index = self.body.operand(index, 0);
        }
        if self.body.ty(index) != ty::I32 {
            return Ok(None);
        }
        let Some(Sum { variable, constant }) = self.find_constant(index, ty::I32, op::SEXT, depth)? else {
            return Ok(None);
        };
        let constant = i64::from(constant as i32);
        let variable = variable.map(|variable| self.resize(variable, ty, op::SEXT)).transpose()?;
        Ok(Some(Sum { variable, constant }).filter(|_| constant.abs() < MAX_SMALL_TERM))
    }

    /// Whether `inst` is a sum, difference or product that gives the same when done on its resized operands.
    fn distributes(&self, inst: Value, is_extended: bool, extend: Opcode) -> bool {
        let node = &self.body[inst];
        let [a, b] = [0, 1].map(|index| u128::from(self.possible_ones(self.body.operand(inst, index))));
        let (promise, limit) = match extend {
            op::SEXT => (Flags::NSW, node.ty.mask() >> 1),
            _ => (Flags::NUW, node.ty.mask()),
        };
        match node.opcode {
            op::OR | op::XOR => node.flags.contains(Flags::DISJOINT) || a & b == 0,
            _ if !is_extended || node.flags.contains(promise) => true,
            op::ADD => a & b == 0 || a + b <= limit.into(),
            op::MUL => a * b <= limit.into(),
            op::SHL => b < 64 && a << b <= limit.into(),
            _ => false,
        }
    }

    fn is_non_negative(&self, value: Value) -> bool {
        self.possible_ones(value) <= self.body.ty(value).mask() >> 1
    }

    fn extended_number(&self, constant: Value, extend: Opcode) -> i64 {
        let signed = self.body.as_signed(constant).filter(|_| extend == op::SEXT);
        signed.unwrap_or(self.body[constant].aux as i64)
    }

    /// What [`Self::find_constant`] found, or else all of `value` as the variable.
    fn or_whole(&mut self, found: Option<Sum>, value: Value, ty: Type, extend: Opcode) -> Result<Sum> {
        match found {
            Some(sum) => Ok(sum),
            None => Ok(Sum { variable: Some(self.resize(value, ty, extend)?), constant: 0 }),
        }
    }

    fn scale(&mut self, sum: Sum, factor: i64) -> Result<Sum> {
        let variable = match sum.variable {
            Some(_) if factor == 0 => None,
            Some(variable) if factor != 1 => Some(self.with_number(op::MUL, variable, factor)?),
            unchanged => unchanged,
        };
        Ok(Sum { variable, constant: sum.constant.wrapping_mul(factor) })
    }
}
