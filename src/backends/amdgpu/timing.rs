//! Gives the engine's scheduler, wait pass and hazard pass their tables and their budget.

use tdforge_codegen_core::machine::{Function, delays, hazards, schedule, waits};
use tdforge_codegen_core::{Context, Result};
use tdforge_generated::amdgpu::{data, traits};

use super::Plan;
use super::occupancy::{Occupancy, Registers};

/// What assignment is taken to need beyond the units that are live, for alignment and copies.
const SPARE_SCALARS: u32 = 10;
const SPARE_VECTORS: u32 = 4;
const ADDRESSABLE_VECTORS: u32 = 256;

static HAZARDS: hazards::Tables = hazards::Tables {
    hazards: data::hazard::ALL,
    calls: traits::CALL,
    returns: traits::RETURN,
    active_lanes: &data::fixed_register::EXEC,
};

pub fn schedule(function: &mut Function, cx: &Context, plan: &Plan) -> Result<()> {
    if cx.options.optimize {
        let occupancy = Occupancy::new(cx.target);
        let limit = occupancy.budget(cx, plan.lds_bytes(), &plan.inspection);
        let free = occupancy.step(Registers { scalars: 0, vectors: 0 });
        schedule::run(function, cx, |[scalars, vectors]| {
            // A function that is past its last step anyway is better off with some room for loads.
            let vectors = if vectors > free.vectors { vectors + vectors / 8 } else { vectors };
            let step =
                occupancy.step(Registers { scalars: scalars.min(limit.scalars), vectors: vectors.min(limit.vectors) });
            let most = step.vectors.min(limit.vectors).min(ADDRESSABLE_VECTORS);
            [
                step.scalars.min(limit.scalars).saturating_sub(SPARE_SCALARS),
                (most - most / 16).saturating_sub(SPARE_VECTORS),
            ]
        });
    }
    Ok(())
}

pub fn avoid_hazards(function: &mut Function, cx: &Context) -> Result<()> {
    hazards::avoid::run(function, cx, &HAZARDS);
    Ok(())
}

pub fn insert_waits(function: &mut Function, cx: &Context) -> Result<()> {
    let (events, waits) = (data::wait_event::ALL, data::wait_instruction::ALL);
    waits::run(function, cx, &waits::Tables { events, waits, calls: traits::CALL, returns: traits::RETURN });
    Ok(())
}

pub fn fix_hazards(function: &mut Function, cx: &Context) -> Result<()> {
    hazards::run(function, cx, &HAZARDS);
    Ok(())
}

pub fn announce_delays(function: &mut Function, cx: &Context) -> Result<()> {
    delays::run(function, cx.target, &data::delays::AluDelays);
    Ok(())
}
