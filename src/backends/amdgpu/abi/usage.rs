//! The registers and the stack that a function uses, alone and with all that it calls.

use rustc_hash::FxHashMap;
use tdforge_codegen_core::Unit;
use tdforge_codegen_core::ir::SymbolId;
use tdforge_codegen_core::machine::{Bank, Function, RegisterSet};
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::data::bank::{AGPR, SGPR, VGPR};
use tdforge_generated::amdgpu::data::fixed_register::VCC_PAIR;

use super::ModulePlan;
use super::needs::is_final;

/// What one compiled function uses.
#[derive(Clone, Copy)]
pub struct Usage {
    pub(super) id: SymbolId,
    registers: RegisterSet,
    frame_bytes: u32,
    pub(super) spilled: [u32; 2],
    pub(super) instructions: usize,
}

impl Usage {
    /// Needs a function whose passes have all run.
    pub fn of(id: SymbolId, function: &Function, target: &Subtarget) -> Usage {
        let (mut registers, mut instructions) = (function.claimed, 0);
        for inst in function.insts() {
            instructions += 1;
            let implicit =
                target.instruction(inst.opcode).into_iter().flat_map(|info| info.clobbers.iter().chain(info.reads));
            implicit.for_each(|fixed| registers.insert(fixed.register()));
            for last in function.all(inst).iter().filter_map(|operand| operand.registers().next_back()) {
                registers.insert(last);
            }
        }
        Usage { id, registers, frame_bytes: function.frame.size, spilled: function.spilled, instructions }
    }
}

/// What a kernel uses with its callees. Each count is one more than the highest number.
pub struct Total {
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub uses_vcc: bool,
    /// The deepest chain of frames, in which a recursive function counts once.
    pub stack_bytes: u64,
    pub is_recursive: bool,
    /// It may run code that is not in the module.
    pub is_open: bool,
}

impl Total {
    pub fn new(unit: &Unit, plan: &ModulePlan, usages: &FxHashMap<SymbolId, &Usage>, kernel: SymbolId) -> Total {
        let (mut registers, mut depths) = (RegisterSet::default(), FxHashMap::default());
        let (mut is_recursive, mut is_open) = (false, false);
        for id in plan.graph.reach(kernel) {
            let (uses, usage) = (&plan.graph.uses[id], usages.get(&id));
            is_open |= uses.calls_indirectly || id != kernel && !is_final(&unit.module.symbols[id]);
            let indirect = if uses.calls_indirectly { &plan.graph.address_taken[..] } else { &[] };
            let mut deepest = 0;
            for callee in uses.callees.iter().chain(indirect) {
                is_recursive |= !depths.contains_key(callee);
                deepest = depths.get(callee).map_or(deepest, |&depth: &u64| depth.max(deepest));
            }
            depths.insert(id, deepest + usage.map_or(0, |usage| u64::from(usage.frame_bytes)));
            registers = registers | usage.map(|usage| usage.registers).unwrap_or_default();
        }
        let count = |bank: &Bank| {
            let last = registers.iter().filter(|&register| bank.contains(register)).last();
            last.map_or(0, |last| u32::from(last.0 - bank.first) + 1)
        };
        let uses_vcc = is_open || VCC_PAIR.registers().any(|register| registers.contains(register));
        let (sgprs, vgprs, agprs) = (count(&SGPR), count(&VGPR), count(&AGPR));
        Total { sgprs, vgprs, agprs, uses_vcc, stack_bytes: depths[&kernel], is_recursive, is_open }
    }
}
