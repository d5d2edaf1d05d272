//! Gives addresses to stack objects, to a kernel's arguments, and to the variables that the back end has laid out.
//!
//! Needs lowered conventions and typed pointers. It runs after the passes that tell objects apart and before the
//! legalizer, which then folds the addresses into offsets. Afterwards there is no `alloca` and no `slot`, and
//! [`Body::frame`] covers the objects. It costs one walk.

use cranelift_entity::EntityRef;

use super::{entry_value, launch};
use crate::ir::{Align, Block, Body, Builder, Replacements, SlotKind, SymbolId, Type, Value, op, ty};
use crate::machine::Register;
use crate::machine::frame::{StackModel, makes_calls};
use crate::{Context, Diagnostic, Result};

const MAX_FRAME_BYTES: u64 = 1 << 30;
/// The addresses of this many other variables are computed at the entry, and the rest wherever they are used.
const MAX_COMPUTED_ONCE: usize = 8;
/// Spills and wide accesses move whole registers.
const MIN_ALIGN: Align = Align::of(4);

/// `arguments` is the register in which a kernel gets their address.
pub fn run(
    body: &mut Body,
    cx: &Context,
    stack: &StackModel,
    arguments: Option<Register>,
    address_of: impl Fn(SymbolId) -> Option<u64>,
) -> Result<()> {
    let arguments = arguments.and_then(|register| entry_value(body, register));
    let layout = if cx.is_kernel { launch::layout(cx, cx.function)? } else { Vec::new() };
    let (mut replacements, mut out) = (Replacements::default(), Builder::new(body, Block::ENTRY));
    let rest = out.body.blocks[Block::ENTRY].insts.split_off(1);
    out.origin.offset = cx.symbol.offset;
    let mut copies = Vec::new();
    for leaf in (0..out.body.value_count()).map(Value::new) {
        let node = out.body[leaf];
        let address = match node.opcode {
            op::SYMBOL if let Some(address) = out.body.as_symbol(leaf).and_then(&address_of) => {
                out.body.imm(node.ty, address)
            }
            op::SYMBOL if copies.len() < MAX_COMPUTED_ONCE && cx.module.symbol_of(&node).variable().is_some() => {
                copies.push((out.inst(op::COPY, node.ty, &[leaf]), leaf));
                copies[copies.len() - 1].0
            }
            op::SLOT if let SlotKind::Parameter(index) = out.body.slots[node.aux as usize].kind => {
                let offset = out.body.imm(ty::I64, layout[index as usize].offset);
                let base = arguments.unwrap_or_else(|| out.body.zero(node.ty));
                out.advance(base, offset)
            }
            _ => continue,
        };
        replacements.set(leaf, address);
    }
    out.body.blocks[Block::ENTRY].insts.extend(rest);

    if out.body.may_contain(&[op::ALLOCA]) {
        for block in out.body.blocks.keys() {
            for inst in out.restart(block) {
                match out.body[inst].opcode {
                    op::ALLOCA => replacements.set(inst, place(&mut out, cx, stack, inst)?),
                    _ => out.keep(inst),
                }
            }
        }
    }
    body.replace_uses(&replacements);
    copies.into_iter().for_each(|(copy, symbol)| body.set_operands(copy, &[symbol]));
    Ok(())
}

/// Adds an object to the frame. One that asks for more alignment than the stack has gets room to be aligned in.
fn place(out: &mut Builder, cx: &Context, stack: &StackModel, alloca: Value) -> Result<Value> {
    let node = out.body[alloca];
    let (object, count) = (node.stack_object(), out.body[out.body.operand(alloca, 0)].aux);
    let wanted = object.align().max(MIN_ALIGN);
    let align = if cx.is_kernel { wanted } else { wanted.min(Align::of(stack.align as u64)) };
    let (offset, slack) = (u64::from(out.body.frame.0).next_multiple_of(align.bytes()), wanted.bytes() - align.bytes());
    let end = cx.layout.size(object.ty()).saturating_mul(count).saturating_add(offset + slack);
    if end > MAX_FRAME_BYTES {
        return Err(Diagnostic::at(node.origin.offset, format!("the frame is larger than {MAX_FRAME_BYTES} bytes")));
    }
    out.body.frame = (end.next_multiple_of(MIN_ALIGN.bytes()) as u32, out.body.frame.1.max(align));
    out.origin = node.origin;
    if cx.is_kernel {
        return Ok(out.body.imm(node.ty, offset));
    }
    let address = above(out, cx, stack.base(makes_calls(&out.body.pins)), offset + slack);
    if slack == 0 {
        return Ok(address);
    }
    let mask = out.body.imm(cx.address_type(node.ty.space()), wanted.bytes().wrapping_neg());
    Ok(out.inst(op::PTRMASK, node.ty, &[address, mask]))
}

/// The pointer into the stack that is `offset` bytes above the address in `base`.
pub(super) fn above(out: &mut Builder, cx: &Context, base: Register, offset: u64) -> Value {
    let space = cx.target.tables.stack_space;
    let (number, offset) = (out.body.imm(ty::I32, base.0.into()), out.body.imm(ty::I64, offset));
    let address = out.inst(op::READ_REGISTER, cx.address_type(space), &[number]);
    let pointer = out.inst(op::INTTOPTR, Type::pointer(space), &[address]);
    out.advance(pointer, offset)
}
