//! Gives the register allocator its tables and a function's budget.

use tdforge_codegen_core::machine::allocate::liveness::{Demand, PerBank};
use tdforge_codegen_core::machine::allocate::tables::Tables;
use tdforge_codegen_core::machine::allocate::{self, Budget};
use tdforge_codegen_core::machine::{Bank, BankId, Function, Register};
use tdforge_codegen_core::target::Subtarget;
use tdforge_codegen_core::{Context, Result};
use tdforge_generated::amdgpu::data::bank::{AGPR, SGPR, VGPR};
use tdforge_generated::amdgpu::{data, predicate};

use super::Plan;
use super::occupancy::{Occupancy, Registers};

static TABLES: Tables = Tables {
    alignments: data::tuple_alignment::ALL,
    moves: data::register_move::ALL,
    gathers: data::gather::ALL,
    swaps: data::swap::ALL,
    lane_spills: data::lane_spill::ALL,
    overflows: data::overflow::ALL,
    stack_spills: data::stack_spill::ALL,
};

/// The first AGPR follows the VGPRs at a multiple of this.
const ACCUMULATOR_ALIGNMENT: u32 = 4;

pub fn run(function: &mut Function, cx: &Context, plan: &Plan) -> Result<()> {
    let most = Occupancy::new(cx.target).budget(cx, plan.lds_bytes(), &plan.inspection);
    within(function, cx.target, most, plan.inspection.verify_each)
}

fn within(function: &mut Function, target: &Subtarget, most: Registers, is_checked: bool) -> Result<()> {
    let id = |bank: &Bank| target.bank_of(Register(bank.first)).unwrap_or(BankId(0));
    let (scalar, vector, accumulator) = (id(&SGPR), id(&VGPR), id(&AGPR));
    let (occupancy, has_accumulators) = (Occupancy::new(target), target.has(&[predicate::HasMai]));
    let uses_accumulators = has_accumulators && function.banks.values().any(|&bank| bank == accumulator);
    let per_bank = |scalars: u32, vectors: u32, accumulators: u32| {
        let mut counts: Demand = PerBank::default();
        (counts[scalar], counts[vector]) = (scalars, vectors.min(VGPR.count.into()));
        counts[accumulator] = if has_accumulators { accumulators.min(AGPR.count.into()) } else { 0 };
        counts
    };
    // VGPRs and AGPRs share one file. Only code that names AGPRs gives up half of it to them.
    let half = (most.vectors / 2).next_multiple_of(ACCUMULATOR_ALIGNMENT);
    let vectors = if uses_accumulators { half } else { most.vectors }.min(VGPR.count.into());
    let step = |used: Demand| {
        let step = occupancy.step(Registers { scalars: 0, vectors: used[vector] + used[accumulator] });
        let scalars = occupancy.step(Registers { scalars: used[scalar], vectors: step.vectors }).scalars;
        let vectors = step.vectors.saturating_sub(used[accumulator]) / ACCUMULATOR_ALIGNMENT * ACCUMULATOR_ALIGNMENT;
        per_bank(scalars, vectors.max(used[vector]), u32::MAX)
    };
    let sizes = per_bank(occupancy.registers(1).scalars, u32::MAX, u32::MAX);
    let limit = per_bank(most.scalars, vectors, most.vectors.saturating_sub(vectors));
    allocate::run(function, target, &TABLES, &Budget { sizes, limit, step: &step }, is_checked)
}

#[cfg(test)]
mod tests;
