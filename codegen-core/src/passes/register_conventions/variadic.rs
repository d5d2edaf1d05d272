//! Variadic arguments. The caller packs them into an object of its frame, and a `va_list` is a generic pointer into it.

use super::Lowering;
use crate::ir::{Access, Align, ParameterFlags, Type, Value, op, ty};
use crate::{Diagnostic, Result};

/// Each argument starts at a multiple of this, whatever its type.
const ALIGN: Align = Align::of(4);

impl Lowering<'_> {
    fn packed_size(&self, ty: Type) -> Result<u64> {
        let size = self.cx.layout.size(ty).next_multiple_of(ALIGN.bytes());
        let refuse = || Diagnostic::new(format!("{} cannot be a variadic argument", self.cx.module.types.display(ty)));
        Some(size).filter(|&size| self.cx.layout.is_sized(ty) && size <= u32::MAX.into()).ok_or_else(refuse)
    }

    fn list_type(&self) -> Type {
        Type::pointer(self.cx.target.tables.generic_space)
    }

    /// Packs the arguments of a call that follow the `fixed` ones, and gives their address.
    pub(super) fn pack_variadic(&mut self, call: Value, fixed: usize) -> Result<Value> {
        let body = &*self.out.body;
        let (mut arguments, mut size) = (Vec::new(), 0);
        for (position, &value) in body.operands(call)[1..].iter().enumerate().skip(fixed) {
            let attributes = body.calls[body[call].aux as usize].arguments.get(position);
            let object =
                attributes.filter(|given| given.flags.intersects(ParameterFlags::BY_VAL | ParameterFlags::BY_REF));
            arguments.push((value, size, object.map(|object| (object.pointee, object.align.unwrap_or_default()))));
            size += self.packed_size(object.map_or(body.ty(value), |object| object.pointee))?;
        }
        let buffer = self.stack_object(size, ALIGN);
        for (value, offset, object) in arguments {
            if let Some((ty, align)) = object {
                let offset = self.out.body.imm(ty::I64, offset);
                let address = self.out.advance(buffer, offset);
                self.copy((address, ALIGN), (value, align), self.cx.layout.size(ty));
            } else {
                self.out.store_at(value, buffer, offset, Access::new().with_align(ALIGN));
            }
        }
        Ok(self.cast(buffer, self.list_type()))
    }

    /// Takes `va_start`, `va_copy` or `va_arg`.
    pub(super) fn variadic(&mut self, inst: Value) -> Result<Option<Value>> {
        let (node, list) = (self.out.body[inst], self.out.body.operand(inst, 0));
        let (access, mut value) = (Access::new().with_align(ALIGN), None);
        let next = match node.opcode {
            op::VA_START => (self.variadic_arguments)
                .ok_or_else(|| Diagnostic::new("`va_start` is in a function that is not variadic"))?,
            op::VA_COPY => self.out.load_at(self.list_type(), self.out.body.operand(inst, 1), 0, access),
            _ => {
                let size = self.packed_size(node.ty)?;
                let (current, size) =
                    (self.out.load_at(self.list_type(), list, 0, access), self.out.body.imm(ty::I64, size));
                value = Some(self.out.load_at(node.ty, current, 0, access));
                self.out.advance(current, size)
            }
        };
        self.out.store_at(next, list, 0, access);
        Ok(value)
    }
}
