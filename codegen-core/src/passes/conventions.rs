//! Lowers arguments, results and calls as the target's convention functions say, and inline assembly to registers.
//!
//! Afterwards each value crosses a function boundary through a slot, by ordinary loads and stores that the legalizer
//! splits like any others. `ret` has no operand and `call` has only its callee. One walk.

use cranelift_entity::EntityRef;

use super::inline_asm;
use crate::ir::{
    Access, Align, Block, Body, Builder, Function, Parameter, ParameterAttributes, ParameterFlags, Replacements, Slot,
    SlotKind, StackObject, Transfer, Type, Value, op, ty,
};
use crate::target::{ConventionInfo, Passed, Placement};
use crate::{Context, Diagnostic, Result, Unit};

/// No parameter or result is larger, in bytes.
const MAX_SLOT_SIZE: u64 = 1 << 16;

/// The slots of a function's parameters in order, and then that of its result if it has one.
pub fn signature(unit: &Unit, function: &Function) -> Result<Vec<Slot>> {
    if function.variadic {
        return Err(Diagnostic::new("functions with a variable number of arguments are not supported"));
    }
    let convention = unit.convention(function.convention)?;
    let parameters =
        function.parameters.iter().zip(0..).map(|(parameter, index)| (parameter, SlotKind::Parameter(index)));
    let result = has_slot(unit, function.result.ty).then_some((&function.result, SlotKind::Result));
    parameters.chain(result).map(|(value, kind)| assign(unit, convention, value.ty, &value.attributes, kind)).collect()
}

fn has_slot(unit: &Unit, result: Type) -> bool {
    result != Type::VOID && !(unit.layout.is_sized(result) && unit.layout.size(result) == 0)
}

fn assign(
    unit: &Unit,
    rules: &ConventionInfo,
    ty: Type,
    attributes: &ParameterAttributes,
    kind: SlotKind,
) -> Result<Slot> {
    let layout = unit.layout;
    let by_value = attributes.flags.contains(ParameterFlags::BY_VAL);
    let mut passed = Passed { ty: if by_value { attributes.pointee } else { ty }, by_value, ..Passed::default() };
    let is_result = matches!(kind, SlotKind::Result | SlotKind::CallResult);
    let refuse = |why: &str| {
        let (what, ty) = (if is_result { "a result" } else { "a parameter" }, unit.module.types.display(ty));
        Diagnostic::new(format!("{what} of type {ty} cannot be passed: {why}"))
    };
    if attributes.flags.intersects(ParameterFlags::FOREIGN_ABI | ParameterFlags::BY_REF) {
        return Err(refuse("the target has no way to honour its attributes"));
    } else if !(1..=MAX_SLOT_SIZE).contains(&layout.size(passed.ty)) {
        return Err(refuse(&format!("its size must be from 1 to {MAX_SLOT_SIZE} bytes")));
    }
    let placement = if is_result { rules.results } else { rules.arguments }(&mut passed);
    let size = layout.size(passed.ty);
    match placement.ok_or_else(|| refuse("the calling convention has no place for it"))? {
        Placement::Register(_) | Placement::Stack { .. } => Err(refuse("the calling convention gives it no slot")),
        Placement::ScalarSlot => Ok(Slot { kind, size, align: Align::of(size), scalar: Some(passed.ty) }),
        Placement::ByteSlot { align_limit } => {
            let natural = layout.align(passed.ty).min(Align::of(align_limit));
            let stated = attributes.align.filter(|_| by_value).unwrap_or_default();
            Ok(Slot { kind, size, align: attributes.stack_align.unwrap_or(natural).max(stated), scalar: None })
        }
    }
}

/// The signature that a call uses, with a parameter for each argument, and whether that is the callee's own.
///
/// The declaration has the last word on a direct call. With other types it is a call through a pointer.
pub(super) fn called_function(body: &Body, unit: &Unit, call: Value) -> Result<(Function, bool)> {
    let info = &body.calls[body[call].aux as usize];
    let parameter = |(index, &value): (usize, &Value)| Parameter {
        ty: body.ty(value),
        attributes: info.arguments.get(index).cloned().unwrap_or_default(),
    };
    let mut called = Function {
        convention: info.convention,
        result: Parameter { ty: body.ty(call), attributes: info.result.clone() },
        parameters: body.operands(call)[1..].iter().enumerate().map(parameter).collect(),
        variadic: info.fixed_arguments.is_some(),
        ..Function::default()
    };
    let declared = body.as_symbol(body.operand(call, 0)).and_then(|id| unit.module.symbols[id].function());
    for function in declared.into_iter().chain([&called]) {
        if unit.convention(function.convention)?.is_kernel {
            return Err(Diagnostic::new("a kernel cannot be called"));
        }
    }
    let Some(declared) = declared.filter(|declared| body.call_fits(call, declared)) else { return Ok((called, false)) };
    for (site, parameter) in called.parameters.iter_mut().zip(&declared.parameters) {
        let flags = (site.attributes.flags - ParameterFlags::BY_VAL) | parameter.attributes.flags;
        site.attributes = ParameterAttributes { flags, ..parameter.attributes.clone() };
    }
    let flags = called.result.attributes.flags | declared.result.attributes.flags;
    called.result.attributes = ParameterAttributes { flags, ..declared.result.attributes.clone() };
    Ok((called, true))
}

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let first_slot = body.slots.len();
    body.slots.extend(signature(cx, cx.function)?);
    let in_place = read_in_place(body, cx);
    let mut lowering = Lowering { cx, out: Builder::new(body, Block::ENTRY), replacements: Replacements::default() };
    let has_calls = lowering.out.body.may_contain(&[op::INLINE_ASM]) || !lowering.out.body.calls.is_empty();
    for block in lowering.out.body.blocks.keys() {
        let returns = lowering.out.body[lowering.out.body.terminator(block)].opcode == op::RET;
        if block != Block::ENTRY && !returns && !has_calls {
            continue;
        }
        let insts = lowering.out.restart(block);
        if block == Block::ENTRY {
            lowering.arguments(first_slot, &in_place);
        }
        for inst in insts {
            let node = lowering.out.body[inst];
            lowering.out.origin = node.origin;
            let lowered = match node.opcode {
                op::CALL => lowering.call(inst),
                op::INLINE_ASM => inline_asm::lower(&mut lowering.out, cx, inst).map(|new| lowering.replace(inst, new)),
                op::RET => {
                    lowering.ret(inst, first_slot + cx.function.parameters.len());
                    continue;
                }
                _ => {
                    lowering.out.keep(inst);
                    continue;
                }
            };
            lowered.map_err(|error| error.or_at(node.origin.offset))?;
        }
    }
    lowering.out.body.replace_uses(&lowering.replacements);
    Ok(())
}

/// For each parameter: whether it is an object passed by value that the kernel can read where it is, with no copy.
fn read_in_place(body: &Body, cx: &Context) -> Vec<bool> {
    let has = |parameter: &Parameter, flag| parameter.attributes.flags.contains(flag);
    let parameters = &cx.function.parameters;
    let mut in_place: Vec<bool> = parameters.iter().map(|p| cx.is_kernel && has(p, ParameterFlags::BY_VAL)).collect();
    if !in_place.contains(&true) {
        return in_place;
    }
    let mut based_on = vec![None; body.value_count()];
    body.arguments.iter().enumerate().for_each(|(index, argument)| based_on[argument.index()] = Some(index));
    for inst in body.insts().filter(|&inst| body[inst].opcode == op::GETELEMENTPTR) {
        based_on[inst.index()] = based_on[body.operand(inst, 0).index()];
    }
    for inst in body.insts() {
        for (position, operand) in body.operands(inst).iter().enumerate() {
            let Some(index) = based_on[operand.index()] else { continue };
            let only_reads = match (body[inst].opcode, position) {
                (op::LOAD, _) => body[inst].access().is_plain(),
                (opcode, _) if opcode == op::GETELEMENTPTR => true,
                (opcode, position) => matches!(opcode, op::MEMCPY | op::MEMMOVE) && position == 1,
            };
            in_place[index] &= only_reads && cx.options.optimize || has(&parameters[index], ParameterFlags::READ_ONLY);
        }
    }
    in_place
}

struct Lowering<'a> {
    cx: &'a Context<'a>,
    out: Builder<'a>,
    replacements: Replacements,
}

impl Lowering<'_> {
    fn replace(&mut self, old: Value, new: Option<Value>) {
        new.into_iter().for_each(|new| self.replacements.set(old, new));
    }

    /// The address of a slot, and the facts of an access to all of it.
    fn slot(&mut self, index: usize) -> (Value, Access) {
        let (slot, space) = (self.out.body.slots[index], self.cx.target.tables.parameter_space);
        let access = Access::new().with_space(space).with_align(slot.align);
        let address = self.out.body.leaf(op::SLOT, Type::pointer(space), index as u64);
        (address, access.with_invariant(matches!(slot.kind, SlotKind::Parameter(_))))
    }

    fn load(&mut self, index: usize, ty: Type) -> Value {
        let (address, access) = self.slot(index);
        let stored = self.out.body.slots[index].scalar.unwrap_or(ty);
        let value = self.out.inst_with(op::LOAD, stored, access, &[address]);
        if stored == ty { value } else { self.out.inst(op::TRUNC, ty, &[value]) }
    }

    fn store(&mut self, index: usize, mut value: Value, attributes: &ParameterAttributes) {
        let ((address, access), slot) = (self.slot(index), self.out.body.slots[index]);
        if attributes.flags.contains(ParameterFlags::BY_VAL) {
            return self.copy((address, slot.align), (value, attributes.align.unwrap_or_default()), slot.size);
        }
        if let Some(stored) = slot.scalar.filter(|&stored| stored != self.out.body.ty(value)) {
            let is_signed = attributes.flags.contains(ParameterFlags::SIGN_EXTEND);
            value = self.out.inst(if is_signed { op::SEXT } else { op::ZEXT }, stored, &[value]);
        }
        self.out.inst_with(op::STORE, Type::VOID, access, &[address, value]);
    }

    fn copy(&mut self, to: (Value, Align), from: (Value, Align), size: u64) {
        let size = self.out.body.imm(ty::I64, size);
        let transfer = Transfer::new().with_destination_align(to.1).with_source_align(from.1);
        self.out.inst_with(op::MEMCPY, Type::VOID, transfer, &[to.0, from.0, size]);
    }

    fn arguments(&mut self, first_slot: usize, in_place: &[bool]) {
        self.out.origin.offset = self.cx.symbol.offset;
        let arguments = std::mem::take(&mut self.out.body.arguments);
        for (index, (argument, parameter)) in arguments.into_iter().zip(&self.cx.function.parameters).enumerate() {
            let slot = self.out.body.slots[first_slot + index];
            let mut value = if !parameter.attributes.flags.contains(ParameterFlags::BY_VAL) {
                self.load(first_slot + index, parameter.ty)
            } else if in_place[index] {
                self.slot(first_slot + index).0
            } else {
                let object = StackObject::new().with_ty(parameter.attributes.pointee).with_align(slot.align);
                let (one, source) = (self.out.body.imm(ty::I64, 1), self.slot(first_slot + index).0);
                let local =
                    self.out.inst_with(op::ALLOCA, Type::pointer(self.cx.target.tables.stack_space), object, &[one]);
                self.copy((local, slot.align), (source, slot.align), slot.size);
                local
            };
            if self.out.body.ty(value) != parameter.ty {
                value = self.out.inst(op::ADDRSPACECAST, parameter.ty, &[value]);
            }
            self.replacements.set(argument, value);
        }
    }

    fn ret(&mut self, inst: Value, result_slot: usize) {
        if has_slot(self.cx, self.cx.function.result.ty) {
            self.store(result_slot, self.out.body.operand(inst, 0), &self.cx.function.result.attributes);
        }
        self.out.body.set_operands(inst, &[]);
        self.out.keep(inst);
    }

    fn call(&mut self, inst: Value) -> Result<()> {
        let (node, body) = (self.out.body[inst], &*self.out.body);
        let (mut callee, arguments) = (body.operand(inst, 0), body.operands(inst)[1..].to_vec());
        if body.calls[node.aux as usize].must_tail {
            return Err(Diagnostic::new("`musttail` calls are not supported"));
        }
        let (called, is_declared) = called_function(body, self.cx, inst)?;
        if !is_declared && body[callee].is_leaf() {
            callee = self.out.inst(op::COPY, body.ty(callee), &[callee]);
        }

        let first = self.out.body.slots.len();
        self.out.body.slots.extend(signature(self.cx, &called)?.into_iter().map(|slot| {
            let kind = if let SlotKind::Parameter(index) = slot.kind {
                SlotKind::CallArgument(index)
            } else {
                SlotKind::CallResult
            };
            Slot { kind, ..slot }
        }));
        self.out.body.calls[node.aux as usize].slots = first as u32..self.out.body.slots.len() as u32;
        self.out.inst_with(op::CALL_BEGIN, Type::VOID, node.aux, &[]);
        for (index, (&argument, parameter)) in arguments.iter().zip(&called.parameters).enumerate() {
            self.store(first + index, argument, &parameter.attributes);
        }
        self.out.inst_with(op::CALL, Type::VOID, node.aux, &[callee]);
        let result = if has_slot(self.cx, node.ty) {
            self.load(first + arguments.len(), node.ty)
        } else {
            self.out.body.undef(node.ty)
        };
        self.out.inst_with(op::CALL_END, Type::VOID, node.aux, &[]);
        self.replacements.set(inst, result);
        Ok(())
    }
}
