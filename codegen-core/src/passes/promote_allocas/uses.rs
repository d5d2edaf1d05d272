//! Finds the byte ranges of each stack object that are read and written, and the objects whose address escapes.

use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::Context;
use crate::analysis::pointers;
use crate::ir::{Block, Body, Type, Value, op};

/// An aggregate that is loaded or stored whole may have this many members, at all depths together. This also bounds
/// the recursion over its type.
const MAX_MEMBERS: usize = 256;

/// A byte of a stack object.
#[derive(Clone, Copy)]
pub struct Place {
    pub object: usize,
    pub offset: u64,
}

pub struct Use {
    pub bytes: Range<u64>,
    /// The scalar or vector that is loaded or stored. A copy or a fill has none.
    pub ty: Option<Type>,
    /// The block of a write. A read has none.
    pub written_in: Option<Block>,
}

pub struct Uses {
    /// By value: where a pointer points.
    places: Vec<Option<Place>>,
    sizes: Vec<u64>,
    /// For each alloca, its uses, or `None` if it must stay in memory.
    pub objects: Vec<Option<Vec<Use>>>,
}

impl Uses {
    pub fn find(body: &Body, cx: &Context) -> Uses {
        let mut uses = Uses { places: vec![None; body.value_count()], sizes: Vec::new(), objects: Vec::new() };
        for (block, data) in &body.blocks {
            for &inst in &data.insts {
                let understood = uses.visit(body, cx, block, inst);
                uses.escape(&body.operands(inst)[understood..]);
            }
        }
        // A phi may come before its operands.
        for &phi in body.blocks.keys().flat_map(|block| body.phis(block)) {
            uses.escape(body.operands(phi));
        }
        uses
    }

    pub fn place(&self, pointer: Value) -> Option<Place> {
        self.places.get(pointer.index()).copied().flatten()
    }

    fn escape(&mut self, values: &[Value]) {
        for &value in values {
            if let Some(place) = self.place(value) {
                self.objects[place.object] = None;
            }
        }
    }

    /// Returns the number of first operands whose use is accounted for.
    fn visit(&mut self, body: &Body, cx: &Context, block: Block, inst: Value) -> usize {
        let (node, operands) = (&body[inst], body.operands(inst));
        match node.opcode {
            op::ALLOCA => {
                let count = body.as_unsigned(operands[0]).unwrap_or(0);
                self.places[inst.index()] = Some(Place { object: self.objects.len(), offset: 0 });
                self.sizes.push(cx.layout.size(node.stack_object().ty()).saturating_mul(count));
                self.objects.push(Some(Vec::new()));
                0
            }
            op::ADDRSPACECAST | op::GETELEMENTPTR if node.ty.is_pointer() => {
                let Some(base) = self.place(operands[0]) else { return 0 };
                let is_cast = node.opcode == op::ADDRSPACECAST;
                let distance = if is_cast { Some(0) } else { pointers::constant_offset(body, cx, inst) };
                let Some(distance) = distance else { return 0 };
                self.places[inst.index()] = Some(Place { offset: base.offset.wrapping_add_signed(distance), ..base });
                1
            }
            op::LOAD | op::STORE if !node.access().volatile() => {
                let Some(place) = self.place(operands[0]) else { return 0 };
                let (ty, written_in) = operands.get(1).map_or((node.ty, None), |&value| (body.ty(value), Some(block)));
                usize::from(self.add_typed(cx, place, ty, written_in).is_some())
            }
            op::MEMCPY | op::MEMMOVE | op::MEMSET if !node.transfer().volatile() => {
                let Some(length) = body.as_unsigned(operands[2]) else { return 0 };
                for (pointer, written_in) in [(operands[0], Some(block)), (operands[1], None)] {
                    if self.place(pointer).is_some_and(|place| self.add(place, length, None, written_in).is_none()) {
                        self.escape(&[pointer]);
                    }
                }
                2
            }
            _ => 0,
        }
    }

    /// Adds a use for each scalar or vector in `ty`.
    fn add_typed(&mut self, cx: &Context, place: Place, ty: Type, written_in: Option<Block>) -> Option<()> {
        let mut allowed = MAX_MEMBERS as u64;
        let mut pending = smallvec::SmallVec::<[(Type, u64); 8]>::from_slice(&[(ty, place.offset)]);
        while let Some((ty, offset)) = pending.pop() {
            if !ty.is_interned() {
                self.add(Place { offset, ..place }, cx.layout.store_size(ty), Some(ty), written_in)?;
                continue;
            }
            let count = cx.module.types.member_count(ty)?;
            allowed = allowed.checked_sub(count)?;
            for index in 0..count {
                let (member, distance) = cx.layout.member(&cx.module.types, ty, index)?;
                pending.push((member, offset.checked_add(distance)?));
            }
        }
        Some(())
    }

    /// Fails if the bytes are not all in the object, or if a value has more of them than an integer can.
    fn add(&mut self, place: Place, length: u64, ty: Option<Type>, written_in: Option<Block>) -> Option<()> {
        let end = place.offset.checked_add(length).filter(|&end| end <= self.sizes[place.object])?;
        if ty.is_some() && length > u64::from(Type::MAX_INT_BITS / 8) {
            return None;
        }
        self.objects[place.object].as_mut()?.push(Use { bytes: place.offset..end, ty, written_in });
        Some(())
    }
}
