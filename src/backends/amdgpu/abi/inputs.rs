//! The values that a launch gives, as one function receives them, reads them and passes them on.

use tdforge_codegen_core::ir::{Builder, Opcode, SymbolId, Type, Value, op, ty};
use tdforge_codegen_core::machine::{Register, RegisterSet};
use tdforge_codegen_core::passes::register_conventions::{HiddenInputs, entry_value};
use tdforge_codegen_core::{Context, Diagnostic, Result};
use tdforge_generated::amdgpu::data::EntryValue;
use tdforge_generated::amdgpu::data::entry_value::{HIDDEN_POINTER, KERNARG_POINTER};
use tdforge_generated::amdgpu::node;

use super::Plan;
use super::kernel::GroupSize;
use super::needs::{Needs, entry_values};

pub struct Inputs<'a> {
    cx: &'a Context<'a>,
    plan: &'a Plan,
    group: GroupSize,
    /// Whether its convention gives it any.
    has_inputs: bool,
}

fn register(list: &[i64]) -> Option<Register> {
    list.first().map(|&number| Register(number as u16))
}

/// Where a caller puts a value, unless the callee finds it by itself.
fn passed_in(value: &EntryValue) -> Option<Register> {
    register(value.in_functions).filter(|_| value.everywhere.is_empty())
}

impl<'a> Inputs<'a> {
    pub fn new(cx: &'a Context<'a>, plan: &'a Plan) -> Result<Inputs<'a>> {
        let has_inputs = cx.is_kernel || cx.convention(cx.function.convention)?.has_hidden_inputs;
        Ok(Inputs { cx, plan, group: GroupSize::of(cx.function)?, has_inputs })
    }

    fn type_of(&self, value: &EntryValue) -> Type {
        if value.holds.is_pointer() { Type::pointer(self.cx.target.tables.parameter_space) } else { value.holds }
    }

    fn arrives_in(&self, value: &EntryValue) -> Option<Register> {
        match self.plan.kernel() {
            Some(kernel) => kernel.register(value),
            None => passed_in(value).filter(|_| self.has_inputs && self.plan.module.needs[self.plan.id].has(value)),
        }
    }

    /// The whole register that holds a value, if the function has it.
    fn holder(&self, out: &mut Builder, value: &EntryValue) -> Option<Value> {
        if let Some(register) = register(value.everywhere) {
            let number = out.body.imm(ty::I32, register.0.into());
            return Some(out.inst(op::READ_REGISTER, ty::I32, &[number]));
        } else if let Some(kernel) = self.plan.kernel().filter(|_| std::ptr::eq(value, &HIDDEN_POINTER)) {
            let (base, offset) = (self.holder(out, &KERNARG_POINTER)?, out.body.imm(ty::I64, kernel.hidden.start));
            return Some(out.advance(base, offset));
        }
        entry_value(out.body, self.arrives_in(value)?)
    }

    /// Cuts a value out of the register that it shares.
    fn field(&self, out: &mut Builder, value: &EntryValue, mut bits: Value) -> Value {
        let largest =
            value.item_axis.first().map_or((1 << value.bits) - 1, |&axis| self.group.last_item(axis as usize));
        let mask = i64::from(u32::MAX.unbounded_shr(largest.leading_zeros()));
        if value.shift != 0 {
            bits = out.binary_with(op::SRL, bits, value.shift);
        }
        let shares = |other: &EntryValue| {
            (other.in_kernels, other.everywhere) == (value.in_kernels, value.everywhere) && other.shift > value.shift
        };
        let is_alone = self.plan.kernel().is_some_and(|kernel| !kernel.values.iter().any(|other| shares(other.0)));
        let is_exact = value.shift == 0 && is_alone || value.shift + value.bits == 32;
        out.binary_with(if is_exact && mask != 0 { op::WITHIN_MASK } else { op::AND }, bits, mask)
    }
}

impl HiddenInputs for Inputs<'_> {
    fn received(&self) -> Vec<(Register, Type)> {
        let values = entry_values(self.cx.target);
        let mut received: Vec<_> =
            values.filter_map(|value| Some((self.arrives_in(value)?, self.type_of(value)))).collect();
        let preloaded = self.plan.kernel().map_or(0..0, |kernel| kernel.preloaded.clone());
        received.extend(preloaded.map(|number| (Register(number), ty::I32)));
        received.sort_unstable();
        received.dedup();
        received
    }

    fn withheld(&self, callee: Option<SymbolId>) -> RegisterSet {
        let given_up = callee.and_then(|id| self.cx.module.symbols[id].function()).map(Needs::given_up);
        let values = entry_values(self.cx.target).filter(|value| !given_up.unwrap_or_default().has(value));
        let units = |value: &EntryValue| self.cx.layout.flatten(self.type_of(value)).bits() as usize / 32;
        let firsts = values.filter_map(|value| Some((register(value.in_functions)?, units(value))));
        firsts.flat_map(|(first, units)| (0..units).map(move |unit| first.plus(unit))).collect()
    }

    fn passed(&self, out: &mut Builder, callee: Option<SymbolId>) -> Vec<(Register, Value)> {
        let needs = callee.map_or(Needs::ALL, |id| self.plan.module.needs[id]);
        let mut passed: Vec<(Register, Value)> = Vec::new();
        for value in entry_values(self.cx.target).filter(|value| needs.has(value)) {
            let Some(register) = passed_in(value).filter(|&at| passed.iter().all(|earlier| earlier.0 != at)) else {
                continue;
            };
            let mut sharers = entry_values(self.cx.target).filter(|other| other.in_functions == value.in_functions);
            let holder = sharers.find_map(|other| self.holder(out, other));
            // A kernel does not ask for an id that can only be 0.
            let holder = holder.or_else(|| (!value.item_axis.is_empty()).then(|| out.body.zero(ty::I32)));
            passed.extend(holder.map(|holder| (register, holder)));
        }
        passed
    }

    fn read(&self, out: &mut Builder, opcode: Opcode) -> Result<Option<Value>> {
        let unavailable =
            |to: &str| Diagnostic::new(format!("`{}` is available only to {to}", self.cx.target.name(opcode)));
        if opcode == node::GROUP_STATIC_SIZE {
            let size = self.cx.is_kernel.then(|| out.body.imm(ty::I32, self.plan.lds_bytes().into()));
            return size.map(Some).ok_or_else(|| unavailable("kernels"));
        }
        let Some(value) = entry_values(self.cx.target).find(|value| value.node.contains(&opcode)) else {
            return Ok(None);
        };
        Ok(Some(match self.holder(out, value) {
            Some(bits) if value.bits != 0 => self.field(out, value, bits),
            Some(whole) => whole,
            None if !self.has_inputs => return Err(unavailable("kernels and to functions with a convention of C")),
            // It can only be 0, or the function's attributes say that this does not run.
            None => out.body.zero(self.type_of(value)),
        }))
    }
}
