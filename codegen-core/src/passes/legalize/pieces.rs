//! How a value whose type is not legal is held.
//!
//! It is a constant, or a `bundle` of its pieces one level down. A piece may be a bundle in turn.
//!
//! | Type | Pieces |
//! | --- | --- |
//! | struct, array | its members |
//! | vector | as many legal vectors as fit, then single lanes |
//! | integer, a multiple of the widest legal one | limbs of that type, lowest first |
//! | other integer | one of the next legal width or multiple; the bits that this adds are arbitrary |
//! | float | one integer with its bits |
//!
//! The legal values at the bottom are its *registers*.

use smallvec::SmallVec;

use super::Legalizer;
use crate::Result;
use crate::ir::{Kind, Type, Value, op, ty};
use crate::rules::Values;

/// The most pieces that a value may have, over all levels.
const MAX_PIECES: u64 = 1 << 14;

pub(super) struct LegalTypes<'a> {
    all: &'a [Type],
    /// Most of `all`, each at its hash.
    cache: [Type; 64],
    /// The widest integer.
    pub limb: Type,
}

impl<'a> LegalTypes<'a> {
    pub(super) fn new(all: &'a [Type]) -> Self {
        let mut cache = [ty::TAG; 64];
        all.iter().rev().for_each(|&ty| cache[Self::hash(ty)] = ty);
        let limb = all.iter().copied().filter(|ty| ty.is_int() && ty.bits() <= 64).max().unwrap_or(ty::I1);
        LegalTypes { all, cache, limb }
    }

    #[inline]
    fn hash(ty: Type) -> usize {
        (ty.into_bits().wrapping_mul(0x9e37_79b1) >> 26) as usize
    }

    #[inline]
    pub(super) fn contains(&self, ty: Type) -> bool {
        self.cache[Self::hash(ty)] == ty || ty == ty::TAG || self.all.contains(&ty)
    }

    /// The narrowest legal integer of at least `bits`, or else the next multiple of the widest.
    pub(super) fn holder(&self, bits: u32) -> Type {
        let wide_enough = self.all.iter().copied().filter(|ty| ty.is_int() && ty.bits() >= bits);
        wide_enough.min().unwrap_or(Type::int(bits.next_multiple_of(self.limb.bits())))
    }

    /// What an integer that is not legal is promoted to, unless it is split into limbs.
    pub(super) fn promotion(&self, ty: Type) -> Option<Type> {
        Some(self.holder(ty.bits())).filter(|&holder| holder != ty)
    }

    /// The longest legal vector that fits into `vector`, or else its element.
    pub(super) fn chunk(&self, vector: Type) -> Type {
        let fits = |ty: &Type| ty.element() == vector.element() && ty.lanes() <= vector.lanes();
        self.all.iter().copied().filter(fits).max().unwrap_or(vector.element())
    }
}

/// Where a register lies in a value, in bits. Only its low `bits` count.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub ty: Type,
    pub offset: u64,
    pub bits: u32,
}

impl Field {
    pub(super) fn end(self) -> u64 {
        self.offset + u64::from(self.bits)
    }
}

pub(super) type Fields = SmallVec<[Field; 8]>;

impl Legalizer<'_> {
    /// The type and bit offset of each piece of a type that is not legal.
    pub(super) fn piece_types(&self, ty: Type) -> Result<SmallVec<[(Type, u64); 8]>> {
        let (types, layout) = (&self.cx.module.types, self.cx.layout);
        let run =
            |piece: Type, count: u32, start: u32| (0..count).map(move |i| (piece, (start + i * piece.bits()).into()));
        Ok(match ty.kind() {
            _ if ty.is_vector() => {
                let chunk = self.types.chunk(ty);
                let (whole, rest) = (ty.bits() / chunk.bits(), ty.bits() % chunk.bits());
                run(chunk, whole, 0).chain(run(ty.element(), rest / ty.element_bits(), ty.bits() - rest)).collect()
            }
            Kind::Int => match self.types.promotion(ty) {
                Some(wider) => run(wider, 1, 0).collect(),
                None => run(self.types.limb, ty.bits() / self.types.limb.bits(), 0).collect(),
            },
            _ if ty.is_float() => run(Type::int(ty.bits()), 1, 0).collect(),
            _ => {
                let count = types.member_count(ty).filter(|_| layout.is_sized(ty));
                let count = count.ok_or_else(|| self.refuse_type(ty, "is not supported"))?;
                self.check_size(ty, count)?;
                let members = (0..count).filter_map(|index| layout.member(types, ty, index));
                members.map(|(member, offset)| (layout.flatten(member), 8 * offset)).collect()
            }
        })
    }

    fn check_size(&self, ty: Type, pieces: u64) -> Result<()> {
        match pieces {
            ..=MAX_PIECES => Ok(()),
            _ => Err(self.refuse_type(ty, &format!("has more than {MAX_PIECES} parts, which is not supported"))),
        }
    }

    #[cold]
    fn refuse_type(&self, ty: Type, reason: &str) -> crate::Diagnostic {
        self.error(format!("a value of type `{}` {reason}", self.cx.module.types.display(ty)))
    }

    /// The registers of a type, in order.
    pub(super) fn fields(&self, whole: Type) -> Result<Fields> {
        let mut fields = Fields::new();
        let mut pending: SmallVec<[(Type, u64, u64); 8]> = smallvec::smallvec![(whole, 0, u64::MAX)];
        let mut visited = 0;
        while let Some((ty, offset, limit)) = pending.pop() {
            let end = if ty.is_interned() { limit } else { limit.min(offset + u64::from(ty.bits())) };
            if self.types.contains(ty) {
                fields.push(Field { ty, offset, bits: (end - offset) as u32 });
            } else {
                let pieces = self.piece_types(ty)?;
                visited += pieces.len() as u64;
                self.check_size(whole, visited)?;
                pending.extend(pieces.iter().rev().map(|&(piece, start)| (piece, offset + start, end)));
            }
        }
        Ok(fields)
    }

    /// The pieces of a value whose type is not legal.
    pub(super) fn pieces(&mut self, value: Value) -> Result<Values> {
        if self.body[value].opcode == op::BUNDLE {
            return Ok(Values::from_slice(self.body.operands(value)));
        }
        let types = self.piece_types(self.body.ty(value))?;
        types.iter().map(|&(ty, offset)| self.constant_piece(value, ty, offset)).collect()
    }

    pub(super) fn piece(&mut self, value: Value, index: usize) -> Result<Value> {
        if self.body[value].opcode == op::BUNDLE {
            return Ok(self.body.operand(value, index));
        }
        let (ty, offset) = self.piece_types(self.body.ty(value))?[index];
        self.constant_piece(value, ty, offset)
    }

    fn constant_piece(&mut self, constant: Value, ty: Type, offset: u64) -> Result<Value> {
        let node = self.body[constant];
        Ok(match node.opcode {
            op::UNDEF => self.body.undef(ty),
            op::ZERO_CONSTANT => self.zero(ty)?,
            op::IMM => self.body.imm(ty, node.aux >> offset),
            op::BYTES_CONSTANT => {
                let bytes = self.body.bytes[node.aux as usize].iter().skip(offset as usize / 8).take(8);
                let bits = bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                self.body.imm(ty, bits)
            }
            op::WIDE_CONSTANT => {
                let limbs = &self.body.operands(constant)[offset as usize / 64..];
                let limbs: SmallVec<[u64; 4]> = limbs.iter().map(|&limb| self.body[limb].aux).collect();
                match ty.bits() {
                    ..=64 => self.body.imm(ty, limbs[0] >> (offset % 64)),
                    _ => self.body.wide_constant(ty, &limbs),
                }
            }
            opcode => return Err(self.unsupported(opcode, node.ty)),
        })
    }

    /// All zeros, of any type.
    pub(super) fn zero(&mut self, ty: Type) -> Result<Value> {
        if !ty.is_interned() && ty.bits() <= 64 {
            Ok(self.body.imm(ty, 0))
        } else if ty.is_vector() && self.types.contains(ty) {
            let lane = self.zero(ty.element())?;
            self.vector(ty, &vec![lane; ty.lanes() as usize])
        } else {
            Ok(self.body.zero(ty))
        }
    }

    /// The value with these pieces. A small integer stays a constant, so that it can still be folded.
    pub(super) fn bundle(&mut self, ty: Type, pieces: &[Value]) -> Value {
        match pieces {
            [piece] if ty.is_int() && self.body[*piece].opcode == op::IMM => self.body.imm(ty, self.body[*piece].aux),
            _ => self.body.add(self.node(op::BUNDLE, ty), pieces),
        }
    }

    /// The registers of a value of any type, in the order of its fields.
    pub(super) fn registers(&mut self, whole: Value) -> Result<Values> {
        let (mut registers, mut pending) = (Values::new(), Values::from_slice(&[whole]));
        let mut visited = 0;
        while let Some(value) = pending.pop() {
            if self.types.contains(self.body.ty(value)) {
                registers.push(value);
            } else {
                let pieces = self.pieces(value)?;
                visited += pieces.len() as u64;
                self.check_size(self.body.ty(whole), visited)?;
                pending.extend(pieces.into_iter().rev());
            }
        }
        Ok(registers)
    }

    /// The inverse of [`Self::registers`].
    pub(super) fn join_registers(&mut self, ty: Type, mut registers: &[Value]) -> Result<Value> {
        self.take_registers(ty, &mut registers)
    }

    fn take_registers(&mut self, ty: Type, registers: &mut &[Value]) -> Result<Value> {
        if self.types.contains(ty) {
            return Ok(*registers.split_off_first().expect("there is a register for each field"));
        }
        let types = self.piece_types(ty)?;
        let take = |&(piece, _): &(Type, u64)| self.nested(|this| this.take_registers(piece, registers));
        let pieces = types.iter().map(take).collect::<Result<Values>>()?;
        Ok(self.bundle(ty, &pieces))
    }
}
