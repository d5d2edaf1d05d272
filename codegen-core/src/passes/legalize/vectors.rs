//! Vectors: moving lanes, and splitting an operation into chunks or lanes.
//!
//! A legal vector is packed and unpacked by `build_vector` and `extract_element` where the target has them, and as an
//! integer where it has not. Neither is done where the other can be undone.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Legalizer;
use super::bits::Parts;
use super::pieces::Field;
use crate::Result;
use crate::ir::{CondCode, Opcode, Type, Value, op, ty};
use crate::rules::Values;
use crate::target::Properties;

/// How vectors were packed and unpacked as integers. Each key was made after its entry, which so dominates its uses.
#[derive(Default)]
pub(super) struct LaneMemory {
    /// From a vector to a bundle of its lanes.
    packed: FxHashMap<Value, Value>,
    /// From a lane to its vector and index.
    unpacked: FxHashMap<Value, (Value, u32)>,
}

/// The operation that a reduction folds its lanes with.
#[inline]
pub(super) fn reduction_step(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::REDUCE_ADD => op::ADD,
        op::REDUCE_MUL => op::MUL,
        op::REDUCE_AND => op::AND,
        op::REDUCE_OR => op::OR,
        op::REDUCE_XOR => op::XOR,
        op::REDUCE_SMIN => op::SMIN,
        op::REDUCE_SMAX => op::SMAX,
        op::REDUCE_UMIN => op::UMIN,
        op::REDUCE_UMAX => op::UMAX,
        op::REDUCE_FADD => op::FADD,
        op::REDUCE_FMUL => op::FMUL,
        op::REDUCE_FMIN => op::FMINNUM,
        op::REDUCE_FMAX => op::FMAXNUM,
        op::REDUCE_FMINIMUM => op::FMINIMUM,
        op::REDUCE_FMAXIMUM => op::FMAXIMUM,
        _ => return None,
    })
}

impl Legalizer<'_> {
    /// Whether `ty` is a legal vector that the target builds from lanes and takes lanes from.
    pub(super) fn has_lane_moves(&self, ty: Type) -> bool {
        ty.is_vector()
            && self.is_legal(op::BUILD_VECTOR, &[ty, ty.element()])
            && self.is_legal(op::EXTRACT_ELEMENT, &[ty.element(), ty, ty::I32])
    }

    /// One lane of a vector of any type. A scalar is the same in all lanes.
    pub(super) fn lane(&mut self, vector: Value, index: u32) -> Result<Value> {
        let node = self.body[vector];
        let (element, bits) = (node.ty.element(), node.ty.element_bits());
        match node.opcode {
            _ if !node.ty.is_vector() => Ok(vector),
            op::UNDEF => Ok(self.body.undef(element)),
            op::ZERO_CONSTANT => self.zero(element),
            op::IMM => Ok(self.body.imm(element, node.aux >> (index * bits))),
            op::BUILD_VECTOR => Ok(self.body.operand(vector, index as usize)),
            _ if !self.types.contains(node.ty) => {
                let (position, within) = self.locate(node.ty, index);
                let piece = self.piece(vector, position)?;
                self.lane(piece, within)
            }
            _ if self.has_lane_moves(node.ty) => {
                let index = self.body.imm(ty::I32, index.into());
                self.make_legal(op::EXTRACT_ELEMENT, element, &[vector, index])
            }
            _ => {
                if let Some(&lanes) = self.lanes.packed.get(&vector) {
                    return Ok(self.body.operand(lanes, index as usize));
                }
                let first_new = self.body.value_count();
                let whole = Field { ty: node.ty, offset: 0, bits: node.ty.bits() };
                let mut registers = Values::new();
                for field in self.fields(element)? {
                    let offset = field.offset + u64::from(index * bits);
                    registers.push(self.cut(Field { offset, ..field }, &[(whole, vector)])?);
                }
                let lane = self.join_registers(element, &registers)?;
                if lane.index() >= first_new && !self.body[lane].is_leaf() {
                    self.lanes.unpacked.insert(lane, (vector, index));
                }
                Ok(lane)
            }
        }
    }

    /// Which piece of a vector that is not legal has a lane, and the lane's index in it.
    fn locate(&self, ty: Type, index: u32) -> (usize, u32) {
        let width = self.types.chunk(ty).lanes().max(1);
        let in_chunks = ty.lanes() - ty.lanes() % width;
        match index.checked_sub(in_chunks) {
            Some(beyond) => ((in_chunks / width + beyond) as usize, 0),
            None => ((index / width) as usize, index % width),
        }
    }

    fn all_lanes(&mut self, vector: Value) -> Result<Values> {
        (0..self.body.ty(vector).lanes()).map(|index| self.lane(vector, index)).collect()
    }

    /// The vector of any type that has these lanes. A scalar is its one lane.
    pub(super) fn vector(&mut self, ty: Type, lanes: &[Value]) -> Result<Value> {
        if !ty.is_vector() {
            return Ok(lanes[0]);
        } else if self.types.contains(ty) {
            return self.pack(ty, lanes);
        }
        let mut pieces = Values::new();
        for (piece, offset) in self.piece_types(ty)? {
            let first = (offset / u64::from(ty.element_bits())) as usize;
            pieces.push(self.vector(piece, &lanes[first..][..piece.lanes().max(1) as usize])?);
        }
        Ok(self.bundle(ty, &pieces))
    }

    fn pack(&mut self, ty: Type, lanes: &[Value]) -> Result<Value> {
        let defined = || lanes.iter().copied().zip(0..).filter(|&(lane, _)| self.body[lane].opcode != op::UNDEF);
        let Some((first, _)) = defined().next() else { return Ok(self.body.undef(ty)) };
        let constant = |bits, (lane, index)| Some(bits | self.body.as_unsigned(lane)? << (index * ty.element_bits()));
        if ty.bits() <= 64
            && let Some(bits) = defined().try_fold(0, constant)
        {
            return Ok(self.body.imm(ty, bits));
        }
        if let Some((source, _)) = self.source_of(first)
            && self.body.ty(source) == ty
            && defined().all(|(lane, index)| self.source_of(lane) == Some((source, index)))
        {
            return Ok(source);
        }
        if self.has_lane_moves(ty) {
            return self.make_legal(op::BUILD_VECTOR, ty, lanes);
        }

        // Another packing may turn out to be the same value, so the lanes that are remembered must all be defined.
        let zero = self.zero(ty.element())?;
        let lanes: Values = lanes.iter().map(|&v| if self.body[v].opcode == op::UNDEF { zero } else { v }).collect();
        let mut parts = Parts::new();
        for (&lane, start) in lanes.iter().zip((0..).step_by(ty.element_bits() as usize)) {
            let moved = |(field, register): (Field, Value)| (Field { offset: field.offset + start, ..field }, register);
            parts.extend(self.parts(lane)?.into_iter().map(moved));
        }
        let first_new = self.body.value_count();
        let vector = self.assemble(ty, &parts)?;
        if vector.index() >= first_new && !self.body[vector].is_leaf() {
            let lanes = self.bundle(Type::VOID, &lanes);
            self.lanes.packed.insert(vector, lanes);
        }
        Ok(vector)
    }

    /// The vector and index that a value was taken from.
    fn source_of(&self, lane: Value) -> Option<(Value, u32)> {
        match *self.body.operands(lane) {
            [vector, index] if self.body[lane].opcode == op::EXTRACT_ELEMENT => {
                Some((vector, self.body[index].aux as u32))
            }
            _ => self.lanes.unpacked.get(&lane).copied(),
        }
    }

    /// Takes `build_vector`, `extract_element`, `insert_element` or `shuffle`.
    pub(super) fn move_lanes(&mut self, inst: Value) -> Result<Value> {
        let (operands, ty) = (self.operands(inst), self.body.ty(inst));
        let (vector, index) = (operands[0], operands[operands.len() - 1]);
        let count = self.body.ty(vector).lanes();
        match (self.body[inst].opcode, self.constant(index)) {
            (op::BUILD_VECTOR, _) => self.vector(ty, &operands),
            (op::SHUFFLE, _) => {
                let pick = |&index: &Value| match self.body.as_unsigned(index).filter(|&i| i < 2 * u64::from(count)) {
                    Some(index) => self.lane(operands[(index as u32 / count) as usize], index as u32 % count),
                    None => Ok(self.body.undef(ty.element())),
                };
                let lanes = operands[2..].iter().map(pick).collect::<Result<Values>>()?;
                self.vector(ty, &lanes)
            }
            (_, Some(index)) if index >= count.into() => Ok(self.body.undef(ty)),
            (op::EXTRACT_ELEMENT, Some(index)) => self.lane(vector, index as u32),
            (_, Some(index)) => self.with_lane(vector, index as u32, operands[1]),
            (opcode, None) => {
                let mut lanes = self.all_lanes(vector)?;
                let mut chosen = lanes[0];
                for (lane, position) in lanes.iter_mut().zip(0..=self.body.ty(index).mask()) {
                    let is_this = self.compare_with(CondCode::SETEQ, index, position as i64)?;
                    match opcode {
                        op::EXTRACT_ELEMENT => chosen = self.select(is_this, *lane, chosen)?,
                        _ => *lane = self.select(is_this, operands[1], *lane)?,
                    }
                }
                if opcode == op::EXTRACT_ELEMENT { Ok(chosen) } else { self.vector(ty, &lanes) }
            }
        }
    }

    /// `vector` with one lane replaced.
    fn with_lane(&mut self, vector: Value, index: u32, lane: Value) -> Result<Value> {
        let ty = self.body.ty(vector);
        if !ty.is_vector() {
            return Ok(lane);
        } else if !self.types.contains(ty) {
            let (mut pieces, (position, within)) = (self.pieces(vector)?, self.locate(ty, index));
            pieces[position] = self.with_lane(pieces[position], within, lane)?;
            return Ok(self.bundle(ty, &pieces));
        }
        let source = self.source_of(lane);
        if source == Some((vector, index)) {
            return Ok(vector);
        }
        if self.has_lane_moves(ty) || self.body[vector].is_leaf() || self.lanes.packed.contains_key(&vector) {
            let lanes = (0..ty.lanes()).map(|other| if other == index { Ok(lane) } else { self.lane(vector, other) });
            let lanes = lanes.collect::<Result<Values>>()?;
            return self.pack(ty, &lanes);
        }
        let start = index * ty.element_bits();
        let mut parts = self.parts(lane)?;
        parts.iter_mut().for_each(|part| part.0.offset += u64::from(start));
        let new = self.join_bits(Field { ty, offset: 0, bits: ty.bits() }, &parts)?;
        let old = self.as_integer(vector)?;
        let kept = self.with_number(op::AND, old, !(ty.element().mask() << start) as i64)?;
        let joined = self.binary(op::OR, kept, new)?;
        self.reinterpret(joined, ty)
    }

    pub(super) fn reduce(&mut self, inst: Value) -> Result<Value> {
        let (node, mut terms) = (self.body[inst], self.operands(inst));
        let step = reduction_step(node.opcode).zip(terms.pop());
        let (step, vector) = step.ok_or_else(|| self.unsupported(node.opcode, node.ty))?;
        terms.extend(self.all_lanes(vector)?);
        let step = self.node(step, node.ty).with_flags(node.flags);
        terms[1..].iter().try_fold(terms[0], |total, &term| self.make(step, &[total, term]))
    }

    pub(super) fn is_lanewise_on_vectors(&self, inst: Value) -> bool {
        self.body.ty(inst).is_vector()
            && self.cx.target.properties(self.body[inst].opcode).contains(Properties::LANEWISE)
    }

    /// Takes a lanewise node with a vector that is not legal. It goes by pieces if its vectors all split alike.
    pub(super) fn split_lanewise(&mut self, inst: Value) -> Result<Value> {
        if self.body[inst].opcode == op::SETCC {
            return self.compare_lanes(inst);
        }
        let (operands, ty) = (self.operands(inst), self.body.ty(inst));
        let width = self.types.chunk(ty).lanes();
        let mut types = self.body.results(inst).chain(operands.iter().copied()).map(|value| self.body.ty(value));
        if width == 0 || !types.all(|ty| !ty.is_vector() || self.types.chunk(ty).lanes() == width) {
            return self.scalarize(inst);
        }
        let types = self.piece_types(ty)?;
        let mut results: SmallVec<[Values; 2]> = self.body.results(inst).map(|_| Values::new()).collect();
        for (position, (piece, _)) in types.into_iter().enumerate() {
            let part = |&operand: &Value| match self.body.ty(operand).is_vector() {
                true => self.piece(operand, position),
                false => Ok(operand),
            };
            let operands = operands.iter().map(part).collect::<Result<Values>>()?;
            self.repeat(inst, piece.lanes(), &operands, &mut results)?;
        }
        let whole = self.body.results(inst).zip(&results).map(|(old, new)| self.bundle(self.body.ty(old), new));
        let whole: Values = whole.collect();
        Ok(self.join_results(&whole))
    }

    /// Does a lanewise node one lane at a time, or on an integer if lanes make no difference to it.
    pub(super) fn scalarize(&mut self, inst: Value) -> Result<Value> {
        let (operands, node) = (self.operands(inst), self.body[inst]);
        let is_bitwise = matches!(node.opcode, op::AND | op::OR | op::XOR)
            || node.opcode == op::SELECT && !self.body.ty(operands[0]).is_vector();
        if is_bitwise && self.types.contains(node.ty) {
            let integer = self.types.holder(node.ty.bits());
            let cast = |&v: &Value| if self.body.ty(v) == node.ty { self.as_integer(v) } else { Ok(v) };
            let operands = operands.iter().map(cast).collect::<Result<Values>>()?;
            let bits = self.inst(node.opcode, integer, &operands)?;
            return self.reinterpret(bits, node.ty);
        }
        let mut results: SmallVec<[Values; 2]> = self.body.results(inst).map(|_| Values::new()).collect();
        for index in 0..node.ty.lanes() {
            let operands = operands.iter().map(|&operand| self.lane(operand, index)).collect::<Result<Values>>()?;
            self.repeat(inst, 0, &operands, &mut results)?;
        }
        let whole = self.body.results(inst).zip(&results).map(|(old, new)| self.vector(self.body.ty(old), new));
        let whole = whole.collect::<Result<Values>>()?;
        Ok(self.join_results(&whole))
    }

    /// Makes `inst` again with fewer lanes, and appends each result to its list.
    fn repeat(&mut self, inst: Value, lanes: u32, operands: &[Value], results: &mut [Values]) -> Result<()> {
        let types: SmallVec<[Type; 2]> = self.body.results(inst).map(|v| self.body.ty(v).with_lanes(lanes)).collect();
        let made = self.make_with_results(self.body[inst], &types, operands)?;
        for (index, list) in results.iter_mut().enumerate() {
            list.push(if types.len() == 1 { made } else { self.result(made, index) });
        }
        Ok(())
    }

    /// Compares two lanes at a time where the target can.
    fn compare_lanes(&mut self, inst: Value) -> Result<Value> {
        let (operands, result) = (self.operands(inst), self.body.ty(inst));
        let ty = self.body.ty(operands[0]);
        let pair = self.types.chunk(ty);
        if pair.lanes() != 2 || !self.is_legal(op::SETCC_PAIR, &[ty::I1, ty::I1, pair, pair]) {
            return self.scalarize(inst);
        }
        let mut lanes = [Values::new()];
        for (a, b) in self.registers(operands[0])?.into_iter().zip(self.registers(operands[1])?) {
            if self.body.ty(a) == pair {
                let node = self.node(op::SETCC_PAIR, ty::I1).with_flags(self.body[inst].flags);
                let both = self.make_with_results(node, &[ty::I1; 2], &[a, b, operands[2]])?;
                lanes[0].extend([self.result(both, 0), self.result(both, 1)]);
            }
        }
        if ty.lanes() % 2 == 1 {
            let (a, b) = (self.lane(operands[0], ty.lanes() - 1)?, self.lane(operands[1], ty.lanes() - 1)?);
            self.repeat(inst, 0, &[a, b, operands[2]], &mut lanes)?;
        }
        self.vector(result, &lanes[0])
    }
}
