//! Lowers arguments, results, calls and inline assembly for a target whose registers we assign.
//!
//! Needs resolved code. Afterwards the function opens with an `entry`, calls and assembly are `pinned`, and each of
//! these and each `ret` has its [`Pins`] and operands of one register. Only a kernel has more than one `ret`. A kernel's
//! arguments are loads from slots, which [`objects`] and [`launch`] take further. One walk.

mod assembly;
mod assign;
mod calls;
pub mod launch;
pub mod objects;
mod parts;
mod variadic;

use cranelift_entity::EntityRef;

use crate::ir::{
    Access, Align, Block, Body, Builder, Flags, NODES, Node, Opcode, ParameterFlags, Replacements, Slot, SlotKind,
    StackObject, SymbolId, Transfer, Type, Value, op, ty,
};
use crate::machine::frame::StackModel;
use crate::machine::{Pin, Pins, Register, RegisterSet, Role};
use crate::{Context, Result};
use assign::{Assignment, Place};

/// What the runtime gives a kernel beside its arguments, and callers pass on.
pub trait HiddenInputs {
    /// Those that this function receives. [`entry_value`] finds them.
    fn received(&self) -> Vec<(Register, Type)>;
    /// The registers that are set aside for them in a call. `None` is an unknown callee.
    fn withheld(&self, callee: Option<SymbolId>) -> RegisterSet;
    /// Computes those that a callee needs.
    fn passed(&self, out: &mut Builder, callee: Option<SymbolId>) -> Vec<(Register, Value)>;
    /// Computes the value of one of the target's nodes, if it stands for an input.
    fn read(&self, out: &mut Builder, opcode: Opcode) -> Result<Option<Value>>;
}

/// The result of the `entry` that arrives in `register`.
pub fn entry_value(body: &Body, register: Register) -> Option<Value> {
    let entry = *body.blocks[Block::ENTRY].insts.first().filter(|&&first| body[first].opcode == op::ENTRY)?;
    let mut pins = body.pins[body[entry].aux as usize].results.iter();
    pins.position(|pin| matches!(*pin, Pin::At(first, _) if first == register)).map(|at| Value::new(entry.index() + at))
}

/// `id` is the function's symbol, and `mask_units` the width of a lane mask.
pub fn run(
    body: &mut Body,
    cx: &Context,
    id: SymbolId,
    (stack, mask_units): (&StackModel, u8),
    inputs: &dyn HiddenInputs,
) -> Result<()> {
    let own = if cx.is_kernel { Assignment::default() } else { Assignment::new(cx, cx.function, inputs, Some(id))? };
    let mut lowering = Lowering {
        cx,
        stack,
        inputs,
        mask_units,
        own,
        out: Builder::new(body, Block::ENTRY),
        replacements: Replacements::default(),
        result_address: None,
        variadic_arguments: None,
        tail_call: None,
        makes_calls: false,
        kernel_return: None,
    };
    lowering.tail_call = lowering.find_tail_call()?;
    if !cx.is_kernel {
        let body = &*lowering.out.body;
        lowering.makes_calls =
            body.insts().any(|inst| body[inst].opcode == op::CALL && Some(inst) != lowering.tail_call);
        lowering.merge_returns();
    }
    for block in lowering.out.body.blocks.keys() {
        let insts = lowering.out.restart(block);
        if block == Block::ENTRY {
            lowering.entry()?;
        }
        for inst in insts {
            let origin = lowering.out.body[inst].origin;
            lowering.out.origin = origin;
            lowering.instruction(inst).map_err(|error| error.or_at(origin.offset))?;
        }
    }
    lowering.out.body.replace_uses(&lowering.replacements);
    Ok(())
}

struct Lowering<'a> {
    cx: &'a Context<'a>,
    stack: &'a StackModel,
    inputs: &'a dyn HiddenInputs,
    mask_units: u8,
    /// Where the function's own arguments and results are.
    own: Assignment,
    out: Builder<'a>,
    replacements: Replacements,
    /// The hidden first and last arguments.
    result_address: Option<Value>,
    variadic_arguments: Option<Value>,
    /// The call that takes the place of the function's `ret`.
    tail_call: Option<Value>,
    /// Whether it makes any other call.
    makes_calls: bool,
    /// The index of the pins that all returns of a kernel share.
    kernel_return: Option<u64>,
}

impl Lowering<'_> {
    #[inline]
    fn instruction(&mut self, inst: Value) -> Result<()> {
        let opcode = self.out.body[inst].opcode;
        let value = match opcode {
            op::CALL => self.call(inst)?,
            op::INLINE_ASM => self.assembly(inst)?,
            op::VA_START | op::VA_COPY | op::VA_ARG => self.variadic(inst)?,
            op::RET => {
                self.ret(inst);
                None
            }
            _ if usize::from(opcode.0) >= NODES.len()
                && let Some(value) = self.inputs.read(&mut self.out, opcode)? =>
            {
                Some(self.out.reinterpret(self.cx.layout, value, self.out.body.ty(inst)))
            }
            _ => {
                self.out.keep(inst);
                None
            }
        };
        value.into_iter().for_each(|value| self.replacements.set(inst, value));
        Ok(())
    }

    fn returning_blocks(&self) -> Vec<Block> {
        let body = &*self.out.body;
        body.blocks.keys().filter(|&block| body[body.terminator(block)].opcode == op::RET).collect()
    }

    fn merge_returns(&mut self) {
        let blocks = self.returning_blocks();
        if blocks.len() < 2 {
            return;
        }
        let (exit, mut values) = (self.out.new_block(), Vec::new());
        for block in blocks {
            let ret = self.out.body.terminator(block);
            values.extend_from_slice(self.out.body.operands(ret));
            self.out.body.change(ret, op::BR, &[]);
            self.out.body.add_edge(block, exit);
            self.out.origin = self.out.body[ret].origin;
        }
        self.out.block = exit;
        let phi = (!values.is_empty()).then(|| self.out.inst(op::PHI, self.cx.function.result.ty, &values));
        self.out.inst(op::RET, Type::VOID, phi.as_slice());
    }

    /// Appends an `entry`, a `pinned` or a `ret`.
    fn pinned(&mut self, opcode: Opcode, pins: Pins, results: &[Type], operands: &[Value]) -> Vec<Value> {
        let node = Node::new(opcode, Type::VOID, self.out.origin).with_aux(self.out.body.pins.len() as u64);
        let inst = self.out.body.add_with_results(node, results, operands);
        self.out.keep(inst);
        let (target, values) = (self.cx.target, self.out.body.results(inst).collect::<Vec<_>>());
        for ((&value, &pin), &ty) in values.iter().zip(&pins.results).zip(results) {
            let bank = match pin {
                Pin::At(register, _) => target.bank_of(register),
                Pin::In(bank, _) => Some(bank),
                Pin::Tied(_) | Pin::Constant => None,
            };
            let per_lane = ty == ty::I1 || bank.is_some_and(|bank| target.is_per_lane(bank));
            self.out.body[value].flags.set(Flags::PER_LANE, per_lane);
        }
        self.out.body.pins.push(pins);
        values
    }

    fn pin(&self, register: Register, ty: Type) -> Pin {
        Pin::At(register, self.cx.layout.flatten(ty).bits().div_ceil(32) as u8)
    }

    fn entry(&mut self) -> Result<()> {
        self.out.origin.offset = self.cx.symbol.offset;
        let mut received = self.inputs.received();
        let hidden = received.len();
        received.extend(self.own.registers().map(|register| (register, ty::I32)));
        let (results, types): (_, Vec<Type>) =
            received.iter().map(|&(register, ty)| (self.pin(register, ty), ty)).unzip();
        let values = self.pinned(op::ENTRY, Pins { role: Role::Entry, results, ..Pins::default() }, &types, &[]);
        let arguments =
            if self.cx.is_kernel { self.kernel_arguments()? } else { self.function_arguments(&values[hidden..]) };
        for (argument, value) in std::mem::take(&mut self.out.body.arguments).into_iter().zip(arguments) {
            let value = self.cast(value, self.out.body.ty(argument));
            self.replacements.set(argument, value);
        }
        Ok(())
    }

    fn kernel_arguments(&mut self) -> Result<Vec<Value>> {
        let space = self.cx.target.tables.parameter_space;
        let mut values = Vec::new();
        for (argument, index) in launch::layout(self.cx, self.cx.function)?.into_iter().zip(0..) {
            let (kind, align) = (SlotKind::Parameter(index), launch::BASE_ALIGN.at_offset(argument.offset));
            let address = self.out.body.leaf(op::SLOT, Type::pointer(space), self.out.body.slots.len() as u64);
            self.out.body.slots.push(Slot { kind, size: argument.size, align, scalar: None });
            let parameter = &self.cx.function.parameters[index as usize];
            values.push(if parameter.attributes.flags.contains(ParameterFlags::BY_REF) {
                address
            } else {
                self.out.load_at(parameter.ty, address, 0, Access::new().with_align(align).with_invariant(true))
            });
        }
        Ok(values)
    }

    fn function_arguments(&mut self, registers: &[Value]) -> Vec<Value> {
        let base = self.stack.base(self.makes_calls);
        let (mut registers, mut values) = (registers.iter().copied(), Vec::new());
        self.out.body.frame.0 = self.own.stack_bytes;
        for argument in self.own.arguments.clone() {
            let mut words = Vec::new();
            for &place in &argument.places {
                words.extend(match place {
                    Place::Register(_) => registers.next(),
                    Place::Stack(offset) => {
                        let (address, access) = self.on_stack(base, offset);
                        Some(if argument.is_object() { address } else { self.out.load_at(ty::I32, address, 0, access) })
                    }
                });
            }
            values.push(if argument.is_object() { words[0] } else { self.join(argument.parameter.ty, &words) });
        }
        self.variadic_arguments = self.cx.function.variadic.then(|| values.pop()).flatten();
        self.result_address = self.own.results.is_none().then(|| values.remove(0));
        values
    }

    fn ret(&mut self, inst: Value) {
        if self.cx.is_kernel {
            let pins = &mut self.out.body.pins;
            let shared = *self.kernel_return.get_or_insert_with(|| {
                pins.push(Pins::default());
                pins.len() as u64 - 1
            });
            self.out.inst_with(op::RET, Type::VOID, shared, &[]);
        } else if self.tail_call.is_none() {
            let mut words = Vec::new();
            match (self.out.body.operands(inst), self.result_address) {
                (&[value], Some(address)) => self.out.store_at(value, address, 0, self.whole(self.out.body.ty(value))),
                (&[value], None) => self.split(value, self.cx.function.result.attributes.flags, &mut words),
                _ => {}
            }
            let operands = self.own.results.iter().flatten().map(|&register| Pin::At(register, 1)).collect();
            self.pinned(op::RET, Pins { operands, ..Pins::default() }, &[], &words);
        }
    }

    /// The address that is `offset` bytes above that in `base`, and the facts of an access there.
    fn on_stack(&mut self, base: Register, offset: u32) -> (Value, Access) {
        let address = objects::above(&mut self.out, self.cx, base, offset.into());
        (address, Access::new().with_align(Align::of(self.stack.align as u64).at_offset(offset.into())))
    }

    /// The facts of an access to an object that is aligned as its type asks.
    fn whole(&self, ty: Type) -> Access {
        Access::new().with_align(self.cx.layout.align(ty))
    }

    fn stack_object(&mut self, size: u64, align: Align) -> Value {
        let (object, size) = (StackObject::new().with_ty(ty::I8).with_align(align), self.out.body.imm(ty::I64, size));
        self.out.inst_with(op::ALLOCA, Type::pointer(self.cx.target.tables.stack_space), object, &[size])
    }

    fn copy(&mut self, to: (Value, Align), from: (Value, Align), size: u64) {
        let size = self.out.body.imm(ty::I64, size);
        let transfer = Transfer::new().with_destination_align(to.1).with_source_align(from.1);
        self.out.inst_with(op::MEMCPY, Type::VOID, transfer, &[to.0, from.0, size]);
    }

    /// A pointer in another address space. A value that has the type already stays.
    fn cast(&mut self, value: Value, to: Type) -> Value {
        if self.out.body.ty(value) == to { value } else { self.out.inst(op::ADDRSPACECAST, to, &[value]) }
    }
}
