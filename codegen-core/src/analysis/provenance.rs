//! What each pointer may point into: its address space, its object, and whether that memory can change.
//!
//! Needs typed pointers, lowered conventions and sorted blocks. Facts flow through offsets, casts, masks, selects and
//! phis, starting from the best case so that loops keep them. It makes a bounded number of rounds over the pointers.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::pointers;
use crate::Context;
use crate::ir::{Access, Body, ParameterFlags, SlotKind, Value, op};

/// Only a long cycle of phis takes more rounds than this, and nothing is then known about any phi.
const MAX_ROUNDS: usize = 16;
/// Windows of the generic space are aligned at least this well, so a mask of these bits works in either space.
const MASKABLE_BITS: i64 = 0xfff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Provenance {
    /// The pointer's own space, or a more specific one than the generic.
    pub space: u16,
    /// As in [`Access::object`](crate::ir::Access::object).
    pub object: u16,
    /// As in [`Access::invariant`](crate::ir::Access::invariant).
    pub invariant: bool,
}

pub struct Provenances {
    /// By value. `None` is a pointer that points nowhere, such as `undef`, or one that the analysis has not met.
    facts: Vec<Option<Provenance>>,
    objects: FxHashMap<Value, u16>,
}

impl Provenances {
    pub fn new(body: &Body, cx: &Context) -> Provenances {
        let mut all = Provenances { facts: vec![None; body.value_count()], objects: FxHashMap::default() };
        for value in (0..body.value_count()).map(Value::new).filter(|&value| body.ty(value).is_pointer()) {
            if sources(body, value).is_empty() && body[value].opcode != op::UNDEF {
                all.facts[value.index()] = Some(all.of_root(body, cx, value));
            }
        }
        let mut derived: Vec<Value> =
            body.insts().filter(|&inst| body.ty(inst).is_pointer() && !sources(body, inst).is_empty()).collect();
        let has_phis = derived.iter().any(|&inst| body[inst].opcode == op::PHI);
        for _ in 0..MAX_ROUNDS {
            if !all.update(body, cx, &derived) || !has_phis {
                return all;
            }
        }
        for phi in derived.extract_if(.., |inst| body[*inst].opcode == op::PHI) {
            all.facts[phi.index()] = Some(unknown(body, phi));
        }
        all.update(body, cx, &derived);
        all
    }

    /// What is known about a scalar pointer.
    #[inline]
    pub fn get(&self, body: &Body, pointer: Value) -> Provenance {
        self.facts.get(pointer.index()).copied().flatten().unwrap_or_else(|| unknown(body, pointer))
    }

    /// One round. Returns whether anything changed.
    fn update(&mut self, body: &Body, cx: &Context, derived: &[Value]) -> bool {
        let generic = cx.target.tables.generic_space;
        let mut changed = false;
        for &inst in derived {
            let known = sources(body, inst).iter().filter_map(|source| self.facts[source.index()]);
            let mut fact = known.reduce(|a, b| Provenance {
                space: if a.space == b.space { a.space } else { generic },
                object: if a.object == b.object { a.object } else { 0 },
                invariant: a.invariant && b.invariant,
            });
            if let Some(fact) = &mut fact {
                let own_space = body.ty(inst).space();
                let keeps_space = match body[inst].opcode {
                    op::ADDRSPACECAST => cx.target.space(fact.space).is_some(),
                    op::PTRMASK => body.as_signed(body.operand(inst, 1)).is_some_and(|m| m | MASKABLE_BITS == -1),
                    _ => true,
                };
                if own_space != generic || !keeps_space {
                    fact.space = own_space;
                }
            }
            changed |= std::mem::replace(&mut self.facts[inst.index()], fact) != fact;
        }
        changed
    }

    /// The facts of a pointer that is not derived from another.
    fn of_root(&mut self, body: &Body, cx: &Context, root: Value) -> Provenance {
        let mut fact = unknown(body, root);
        let (mut object, node) = (None, &body[root]);
        match node.opcode {
            op::ALLOCA => object = Some(root),
            op::SLOT => {
                fact.invariant = cx.is_kernel && matches!(body.slots[node.aux as usize].kind, SlotKind::Parameter(_));
            }
            op::SYMBOL => {
                if let Some(variable) = cx.module.symbol_of(node).variable() {
                    fact.invariant = variable.constant;
                    // Declarations may be names for one object, as all arrays of dynamic size are.
                    let is_distinct = variable.initializer.is_some() && cx.layout.size(variable.ty) != 0;
                    object = is_distinct.then_some(root);
                }
            }
            op::LOAD => {
                let address = body.operand(root, 0);
                let flags = argument_flags(body, cx, address);
                object = flags.contains(ParameterFlags::NO_ALIAS).then_some(address);
                fact.invariant = cx.is_kernel && flags.contains(ParameterFlags::NO_ALIAS | ParameterFlags::READ_ONLY);
            }
            _ => {}
        }
        if fact.space == cx.target.tables.generic_space && cx.is_kernel && comes_from_launch(body, root) {
            fact.space = cx.target.tables.global_space;
        }
        if let (Some(object), Ok(next @ ..=Access::MAX_OBJECT)) = (object, u16::try_from(self.objects.len() + 1)) {
            fact.object = *self.objects.entry(object).or_insert(next);
        }
        fact
    }
}

/// The pointers that `value` is computed from, which are a run of its operands.
#[inline]
pub fn source_positions(body: &Body, value: Value) -> std::ops::Range<usize> {
    match body[value].opcode {
        op::GETELEMENTPTR | op::ADDRSPACECAST | op::PTRMASK => 0..1,
        op::SELECT => 1..3,
        op::PHI => 0..body.operands(value).len(),
        _ => 0..0,
    }
}

#[inline]
fn sources(body: &Body, value: Value) -> &[Value] {
    &body.operands(value)[source_positions(body, value)]
}

fn unknown(body: &Body, pointer: Value) -> Provenance {
    Provenance { space: body.ty(pointer).space(), object: 0, invariant: false }
}

/// The attributes of the pointer argument that a load from `address` gives, if it gives one.
fn argument_flags(body: &Body, cx: &Context, address: Value) -> ParameterFlags {
    let slot = (body[address].opcode == op::SLOT).then(|| body.slots[body[address].aux as usize].kind);
    let Some(SlotKind::Parameter(index)) = slot else { return ParameterFlags::empty() };
    let flags = cx.function.parameters.get(index as usize).map(|parameter| parameter.attributes.flags);
    flags.filter(|flags| !flags.intersects(ParameterFlags::BY_VAL | ParameterFlags::BY_REF)).unwrap_or_default()
}

/// Whether a kernel's pointer is an argument or a part of one. The host knows addresses of global memory only.
fn comes_from_launch(body: &Body, pointer: Value) -> bool {
    let value = match body[pointer].opcode {
        op::INTTOPTR | op::EXTRACT_VALUE => body.operand(pointer, 0),
        _ => pointer,
    };
    body[value].opcode == op::LOAD
        && matches!(pointers::slot_behind(body, body.operand(value, 0)), Some(SlotKind::Parameter(_)))
}
