//! Turns `memcpy`, `memmove` and `memset` into loads and stores of the widest pieces that are aligned.

use smallvec::SmallVec;

use crate::analysis::pointers;
use crate::ir::{Access, Align, Builder, CondCode, SlotKind, Type, Value, op, ty};
use crate::{Context, Diagnostic, Result};

const MAX_PIECE_BYTES: u64 = 16;
/// A constant length needs no loop if it has at most this many bytes, or this many pieces.
const MAX_UNROLLED_BYTES: u64 = 128;
const MAX_UNROLLED_PIECES: u64 = 32;
/// No loop can address an argument or a result, so their size is what bounds the code.
const MAX_SLOT_BYTES: u64 = 1 << 18;
/// A copy loads this many pieces before it stores them.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
enum Source {
    Memory(Value, Access),
    Byte(Value),
}

#[derive(Clone, Copy)]
struct Transfer {
    destination: Value,
    access: Access,
    source: Source,
    /// The size of the widest piece.
    width: u64,
}

pub fn expand(b: &mut Builder, cx: &Context, inst: Value) -> Result<()> {
    let node = b.body[inst];
    let [destination, source, length] = [0, 1, 2].map(|index| b.body.operand(inst, index));
    let (access, source_access) = node.transfer().accesses();
    let mut transfer = Transfer { destination, access, source: Source::Byte(source), width: access.align().bytes() };
    let mut spaces = [b.body.ty(destination).space(); 2];
    if node.opcode != op::MEMSET {
        transfer.source = Source::Memory(source, source_access);
        transfer.width = transfer.width.min(source_access.align().bytes());
        spaces[1] = b.body.ty(source).space();
    }
    transfer.width = transfer.width.min(MAX_PIECE_BYTES);
    let may_overlap = node.opcode == op::MEMMOVE && cx.target.spaces_overlap(spaces[0], spaces[1]);

    let forbids_loop = [destination, source].into_iter().any(|pointer| match pointers::slot_behind(b.body, pointer) {
        None | Some(SlotKind::Stack) => false,
        Some(SlotKind::Parameter(_)) => !cx.is_kernel,
        Some(_) => true,
    });
    let limit =
        if forbids_loop { MAX_SLOT_BYTES } else { MAX_UNROLLED_BYTES.max(MAX_UNROLLED_PIECES * transfer.width) };
    if let Some(length) = b.body.as_unsigned(length).filter(|&length| length <= limit) {
        transfer.unrolled(b, 0, length, if may_overlap { usize::MAX } else { BATCH });
        return Ok(());
    } else if forbids_loop {
        let message = format!("an argument or result that is passed by value can have at most {MAX_SLOT_BYTES} bytes");
        return Err(Diagnostic::at(node.origin.offset, message));
    }

    let index_type = cx.address_type(spaces[0]).max(cx.address_type(spaces[1]));
    let length = match b.body.as_unsigned(length) {
        Some(length) => b.body.imm(index_type, length),
        None => b.resize(length, index_type, op::ZEXT),
    };
    if !may_overlap {
        transfer.looped(b, length, false);
        return Ok(());
    }
    let generic = Type::pointer(cx.target.tables.generic_space);
    let [to, from] =
        [destination, source].map(|pointer| match spaces[0] == spaces[1] || b.body.ty(pointer) == generic {
            true => pointer,
            false => b.inst(op::ADDRSPACECAST, generic, &[pointer]),
        });
    let moves_up = b.setcc(CondCode::SETUGT, to, from);
    let (backward, forward, join) = (b.new_block(), b.new_block(), b.new_block());
    b.branch(moves_up, backward, forward);
    for block in [backward, forward] {
        b.block = block;
        transfer.looped(b, length, block == backward);
        b.jump(join);
    }
    b.block = join;
    Ok(())
}

fn piece_type(bytes: u64) -> Type {
    if bytes > 4 { ty::I32.with_lanes(bytes as u32 / 4) } else { Type::int(bytes as u32 * 8) }
}

impl Transfer {
    /// Moves the bytes `start..end`, of which the first is aligned, with `batch` loads ahead of their stores.
    fn unrolled(self, b: &mut Builder, mut start: u64, end: u64, batch: usize) {
        while start < end {
            let mut pieces = SmallVec::<[(u64, Value); BATCH]>::new();
            while start < end && pieces.len() < batch {
                let bytes = self.width.min(1 << (end - start).ilog2());
                pieces.push((start, self.fetch(b, piece_type(bytes), start)));
                start += bytes;
            }
            for (offset, value) in pieces {
                b.store_at(value, self.destination, offset, self.access);
            }
        }
    }

    fn fetch(self, b: &mut Builder, ty: Type, offset: u64) -> Value {
        match self.source {
            Source::Memory(pointer, access) => b.load_at(ty, pointer, offset, access),
            Source::Byte(byte) => {
                let lane = b.repeat_byte(byte, ty.element());
                if ty.is_vector() { b.inst(op::BUILD_VECTOR, ty, &[lane; 4][..ty.lanes() as usize]) } else { lane }
            }
        }
    }

    /// Moves `length` bytes: the wide pieces in one loop, and the bytes that are left in another or in none.
    fn looped(self, b: &mut Builder, length: Value, backward: bool) {
        let (index_type, constant) = (b.body.ty(length), b.body.as_unsigned(length));
        let zero = b.body.imm(index_type, 0);
        if self.width == 1 {
            return self.each_piece(b, zero, length, backward);
        }
        let wide_mask = self.width.wrapping_neg();
        let wide_end = match constant {
            Some(length) => b.body.imm(index_type, length & wide_mask),
            None => b.binary_with(op::AND, length, wide_mask as i64),
        };
        for is_tail in [backward, !backward] {
            match constant {
                _ if !is_tail => self.each_piece(b, zero, wide_end, backward),
                Some(length) => self.unrolled(b, length & wide_mask, length, usize::MAX),
                None => Transfer { width: 1, ..self }.each_piece(b, wide_end, length, backward),
            }
        }
    }

    /// A loop over the pieces of the bytes `start..end`. Where `end` is a constant, there is at least one.
    fn each_piece(self, b: &mut Builder, start: Value, end: Value, backward: bool) {
        let (first, last, stride) =
            if backward { (end, start, -(self.width as i64)) } else { (start, end, self.width as i64) };
        let emit = |b: &mut Builder| {
            b.repeat([first], |b, [offset]| {
                let next = b.binary_with(op::ADD, offset, stride);
                self.advanced(b, if backward { next } else { offset }).unrolled(b, 0, self.width, 1);
                ([next], b.setcc(CondCode::SETNE, next, last))
            });
            []
        };
        if b.body.as_unsigned(end).is_some() {
            emit(b);
        } else {
            let has_pieces = b.setcc(CondCode::SETNE, start, end);
            b.when(has_pieces, [], emit);
        }
    }

    /// The transfer that starts `offset` bytes further on, a multiple of the width.
    fn advanced(self, b: &mut Builder, offset: Value) -> Transfer {
        let align = Align::of(self.width);
        let source = match self.source {
            Source::Memory(pointer, access) => Source::Memory(b.advance(pointer, offset), access.with_align(align)),
            byte => byte,
        };
        Transfer {
            destination: b.advance(self.destination, offset),
            access: self.access.with_align(align),
            source,
            ..self
        }
    }
}
