//! The AMDGPU back end: its passes, and what a code object holds beside the instructions.

pub mod abi;
mod allocate;
pub mod occupancy;
mod output;
mod splats;
mod timing;

use std::sync::Arc;

use tdforge_codegen_core::backend::{self, Backend, Job, Output};
use tdforge_codegen_core::emit::Counts;
use tdforge_codegen_core::ir::Body;
use tdforge_codegen_core::machine::{self, Function};
use tdforge_codegen_core::passes::*;
use tdforge_codegen_core::pipeline::{self, Pass};
use tdforge_codegen_core::target::Subtarget;
use tdforge_codegen_core::{Result, Unit};
use tdforge_generated::amdgpu::{TARGET, data, node};

use abi::{ModulePlan, Plan};

const PASSES: &[Pass<Body, Plan>] = &[
    Pass::required("resolve", resolve::run),
    Pass::planned("abi", abi::conventions),
    Pass::optional("promote-allocas", promote_allocas::run),
    Pass::optional("address-spaces", address_spaces::run),
    Pass::required("expand", expand::run),
    Pass::optional("flatten", flatten::run),
    Pass::planned("place-objects", abi::place_objects),
    Pass::required("legalize", legalize::run),
    Pass::planned("kernel-arguments", abi::load_arguments),
    Pass::optional("merge-accesses", merge_accesses::run),
    Pass::optional("unclobbered", unclobbered::run),
    Pass::required("access-tuples", access_tuples::run),
    Pass::optional("pair-accesses", |body, cx| merge_accesses::apart::run(body, cx, &data::access_pairs::LocalPairs)),
    Pass::required("structurize", structurize::run),
    Pass::required("uniformity", |body, cx| uniformity::run(body, cx, node::READ_FIRST_LANE)),
    Pass::required("banks", uniformity::banks::run),
    Pass::optional("address-modes", |body, cx| address_modes::run(body, cx, data::address_mode::ALL)),
    Pass::required("select", select::run),
];

const MACHINE_PASSES: &[Pass<Function, Plan>] = &[
    Pass::required("reserve", abi::reserve_registers),
    Pass::required("operands", machine::operands::run),
    Pass::required("dead-code", machine::dead::run),
    Pass::required("exec-masks", |function, cx| {
        machine::exec::run(function, cx.target, &data::mask_instructions::Masks);
        Ok(())
    }),
    Pass::planned("schedule", timing::schedule),
    Pass::optional("short-masks", |function, cx| {
        machine::short_masks::run(function, cx.target, &data::fixed_register::VCC);
        Ok(())
    }),
    Pass::planned("allocate", allocate::run),
    Pass::required("frame", abi::build_frame).leaving_ssa(),
    Pass::required("pseudos", |function, cx| {
        machine::pseudos::run(function, cx.target, data::pseudo_expansion::ALL);
        Ok(())
    }),
    Pass::required("splats", |function, cx| {
        splats::run(function, cx.target);
        Ok(())
    }),
    Pass::required("memory-model", |function, cx| {
        machine::memory_model::run(function, cx.target, &data::memory_model::Caches, data::memory_rule::ALL);
        Ok(())
    }),
    Pass::required("layout", |function, cx| {
        machine::layout::run(function, cx.target, &data::mask_instructions::Masks);
        Ok(())
    }),
    Pass::optional("pair", |function, cx| {
        machine::pair::run(function, cx.target, &data::pairing::DualIssue, data::pairable::ALL);
        Ok(())
    }),
    Pass::optional("avoid-hazards", timing::avoid_hazards).leaving_ssa(),
    Pass::required("waits", timing::insert_waits).leaving_ssa(),
    Pass::required("hazards", timing::fix_hazards).leaving_ssa(),
    Pass::optional("delays", timing::announce_delays).leaving_ssa(),
    Pass::required("long-branches", machine::encode::long_branches::run).leaving_ssa(),
    Pass::planned("entry-code", abi::entry_code).leaving_ssa(),
];

pub static BACKEND: Backend = Backend {
    tables: &TARGET,
    passes: || PASSES.iter().map(|pass| pass.name).chain(MACHINE_PASSES.iter().map(|pass| pass.name)).collect(),
    short_pointers: "",
    compile,
};

fn compile(job: Job) -> Result<Output> {
    let Job { request, mut module, features, layout, mut log, .. } = job;
    let (bodies, target) = (std::mem::take(&mut module.bodies), Subtarget::new(features));
    let unit = Unit { module: &module, layout: &layout, target: &target, options: &request.options };
    let (inspection, mask_units) = (&request.inspection, abi::mask_units(&target));
    let module_plan = Arc::new(log.time(inspection, "plan", || ModulePlan::new(&unit, &bodies, request))?);

    let finished = backend::compile_functions(unit, bodies, &[], request, &mut log, |id, body, cx, log| {
        let plan = Plan::new(&module_plan, id, inspection);
        pipeline::run(PASSES, body, cx, &plan, &plan.inspection, log)?;
        let mut function = log.time(inspection, "lower", || machine::lower::run(body, cx, mask_units))?;
        pipeline::run(MACHINE_PASSES, &mut function, cx, &plan, inspection, log)?;
        let code = log.time(inspection, "encode", || output::Code::new(id, &function, cx, request.file_type))?;
        Ok((abi::Usage::of(id, &function, &target), code))
    })?;
    let (usages, functions): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
    let mut counts = Counts::default();
    functions.iter().for_each(|function| counts += function.counts);
    let description = log.time(inspection, "describe", || abi::describe(&unit, &module_plan, &usages))?;
    let (bytes, extension) =
        log.time(inspection, "module", || output::write(&unit, functions, &description, request.file_type))?;
    let kernels = description.kernels.iter().map(|kernel| output::figures(&unit, kernel)).collect();
    Ok(Output { bytes, extension, counts, kernels, log })
}
