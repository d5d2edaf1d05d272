//! Turns the accesses to a promoted object into reads and writes of its pieces.

use super::pieces::{Piece, Pieces, lane_bytes};
use super::uses::Uses;
use crate::Context;
use crate::analysis::{pointers, ssa::Values};
use crate::ir::{Builder, SlotKind, Type, Value, op, ty};

pub struct Rewriter<'a> {
    pub cx: &'a Context<'a>,
    pub uses: &'a Uses,
    /// For each alloca, its pieces if it is promoted.
    pub objects: &'a [Option<Pieces>],
}

/// A byte of a promoted object.
#[derive(Clone, Copy)]
struct Position<'a> {
    pieces: &'a Pieces,
    offset: u64,
}

impl<'a> Position<'a> {
    fn plus(self, distance: u64) -> Self {
        Position { offset: self.offset + distance, ..self }
    }

    fn pieces(self, length: u64) -> &'a [Piece] {
        self.pieces.overlapping(self.offset..self.offset + length)
    }
}

impl<'a> Rewriter<'a> {
    fn position(&self, pointer: Value) -> Option<Position<'a>> {
        let place = self.uses.place(pointer)?;
        Some(Position { pieces: self.objects[place.object].as_ref()?, offset: place.offset })
    }

    /// Appends `inst` or what takes its place. Returns the value that replaces its result, if one does.
    pub fn rewrite(&self, b: &mut Builder, values: &mut Values, inst: Value) -> Option<Value> {
        let position = |index| b.body.operands(inst).get(index).and_then(|&pointer| self.position(pointer));
        match (b.body[inst].opcode, position(0), position(1)) {
            (op::LOAD, Some(from), _) => return Some(self.read(b, values, from, b.body.ty(inst))),
            (op::STORE, Some(to), _) => self.write(b, values, to, b.body.operand(inst, 1)),
            (op::MEMCPY | op::MEMMOVE | op::MEMSET, Some(to), from) => self.fill(b, values, inst, to, from),
            (op::MEMCPY | op::MEMMOVE, None, Some(from)) => copy_out(b, values, inst, from),
            _ if self.position(inst).is_some() => {}
            _ => b.keep(inst),
        }
        None
    }

    fn members(&self, ty: Type) -> impl Iterator<Item = (Type, u64)> {
        let types = &self.cx.module.types;
        (0..types.member_count(ty).unwrap_or(0)).filter_map(move |index| self.cx.layout.member(types, ty, index))
    }

    /// The size of the lanes of a vector at `at`, if it is better moved lane by lane than as one integer.
    fn separate_lanes(&self, at: Position, ty: Type, pieces: &[Piece]) -> Option<u64> {
        let starts_a_lane = |piece: &Piece, size| piece.bytes.start.abs_diff(at.offset).is_multiple_of(size);
        let is_one_lane = |piece: &Piece, size| piece.bytes.end - piece.bytes.start == size;
        lane_bytes(self.cx, ty)
            .filter(|&size| pieces.iter().all(|piece| starts_a_lane(piece, size) && is_one_lane(piece, size)))
    }

    /// The bytes need not start or end with a piece, since a copy asks for the pieces of another object.
    fn read(&self, b: &mut Builder, values: &Values, from: Position, ty: Type) -> Value {
        let (layout, size) = (self.cx.layout, self.cx.layout.store_size(ty));
        if ty.is_interned() {
            let members: Vec<Value> =
                self.members(ty).map(|(member, offset)| self.read(b, values, from.plus(offset), member)).collect();
            return b.inst(op::BUILD_AGGREGATE, ty, &members);
        }
        let pieces = from.pieces(size);
        if let [only] = pieces
            && only.bytes.start == from.offset
        {
            return b.reinterpret(layout, values.get(only.variable), ty);
        } else if self.separate_lanes(from, ty, pieces).is_some() {
            let lanes: Vec<Value> =
                pieces.iter().map(|piece| b.reinterpret(layout, values.get(piece.variable), ty.element())).collect();
            return b.inst(op::BUILD_VECTOR, ty, &lanes);
        }
        let int = Type::int(8 * size as u32);
        let mut whole = None;
        for piece in pieces {
            let (value, distance) = (values.get(piece.variable), piece.bytes.start as i64 - from.offset as i64);
            let part = if distance < 0 {
                self.bytes_of(b, value, distance.unsigned_abs(), int)
            } else {
                let wide = b.reinterpret(layout, value, int);
                if distance == 0 { wide } else { b.binary_with(op::SHL, wide, 8 * distance) }
            };
            whole = Some(whole.map_or(part, |lower| b.binary(op::OR, lower, part)));
        }
        b.reinterpret(layout, whole.expect("every byte that is read is in a piece"), ty)
    }

    /// The bytes of a scalar or vector from `offset` on, as a `ty`.
    fn bytes_of(&self, b: &mut Builder, mut value: Value, offset: u64, ty: Type) -> Value {
        let layout = self.cx.layout;
        if offset != 0 {
            let bits = b.reinterpret(layout, value, Type::int(8 * layout.store_size(b.body.ty(value)) as u32));
            value = b.binary_with(op::SRL, bits, 8 * offset as i64);
        }
        b.reinterpret(layout, value, ty)
    }

    fn write(&self, b: &mut Builder, values: &mut Values, to: Position, value: Value) {
        let ty = b.body.ty(value);
        if ty.is_interned() {
            for (index, (member, offset)) in (0..).zip(self.members(ty)) {
                let index = b.body.imm(ty::I32, index);
                let member = b.inst(op::EXTRACT_VALUE, member, &[value, index]);
                self.write(b, values, to.plus(offset), member);
            }
            return;
        }
        let pieces = to.pieces(self.cx.layout.store_size(ty));
        let lane_size = self.separate_lanes(to, ty, pieces);
        for piece in pieces {
            let offset = piece.bytes.start - to.offset;
            let (source, offset) = lane_size.map_or((value, offset), |size| (b.lane(value, (offset / size) as u32), 0));
            values.set(piece.variable, self.bytes_of(b, source, offset, piece.ty));
        }
    }

    /// A copy or a fill whose destination is promoted. All of it is read before any is written, as the two may overlap.
    fn fill(&self, b: &mut Builder, values: &mut Values, inst: Value, to: Position, from: Option<Position>) {
        let (node, source) = (b.body[inst], b.body.operand(inst, 1));
        let is_parameter = matches!(pointers::slot_behind(b.body, source), Some(SlotKind::Parameter(_)));
        let access = node.transfer().accesses().1.with_invariant(is_parameter);
        let pieces = to.pieces(length(b, inst));
        let fetch = |piece: &Piece| match (from, piece.bytes.start - to.offset) {
            _ if node.opcode == op::MEMSET => {
                let bits = b.repeat_byte(source, Type::int(8 * (piece.bytes.end - piece.bytes.start) as u32));
                b.reinterpret(self.cx.layout, bits, piece.ty)
            }
            (Some(from), offset) => self.read(b, values, from.plus(offset), piece.ty),
            (None, offset) => b.load_at(piece.ty, source, offset, access),
        };
        let fetched: Vec<Value> = pieces.iter().map(fetch).collect();
        pieces.iter().zip(fetched).for_each(|(piece, value)| values.set(piece.variable, value));
    }
}

/// A copy from a promoted object to memory.
fn copy_out(b: &mut Builder, values: &Values, inst: Value, from: Position) {
    let (destination, access) = (b.body.operand(inst, 0), b.body[inst].transfer().accesses().0);
    for piece in from.pieces(length(b, inst)) {
        b.store_at(values.get(piece.variable), destination, piece.bytes.start - from.offset, access);
    }
}

fn length(b: &Builder, transfer: Value) -> u64 {
    b.body.as_unsigned(b.body.operand(transfer, 2)).expect("a length that varies keeps the object in memory")
}
