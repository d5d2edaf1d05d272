//! The interface of kernels and functions: what a launch gives them, their frames, and what describes them to a runtime.
//!
//! [`ModulePlan`] settles what concerns several functions before any is compiled. The passes here apply it, and
//! [`describe`] makes the descriptors and the metadata from what the compiled functions use.

mod descriptor;
mod document;
mod entry_code;
mod identity;
mod inputs;
mod kernel;
mod lds;
mod metadata;
mod needs;
mod plan;
mod usage;

use tdforge_codegen_core::ir::{Block, Body, Node, Origin, Type, op};
use tdforge_codegen_core::machine::{Function, frame};
use tdforge_codegen_core::passes::register_conventions::{self, launch, objects};
use tdforge_codegen_core::target::Subtarget;
use tdforge_codegen_core::{Context, Result};
use tdforge_generated::amdgpu::data::stack_model::STACK;
use tdforge_generated::amdgpu::predicate;

pub use descriptor::{Description, Kernel, describe};
pub use entry_code::run as entry_code;
pub use plan::{ModulePlan, Plan};
pub use usage::Usage;

/// The number of registers that a lane mask takes.
pub fn mask_units(target: &Subtarget) -> u8 {
    if target.has(&[predicate::Wave64]) { 2 } else { 1 }
}

/// Lowers arguments, results, calls and the values that a launch gives.
pub fn conventions(body: &mut Body, cx: &Context, plan: &Plan) -> Result<()> {
    let inputs = inputs::Inputs::new(cx, plan)?;
    register_conventions::run(body, cx, plan.id, (&STACK, mask_units(cx.target)), &inputs)?;
    if plan.module.lds.is_stranded(plan.id) {
        let trap = body.add(Node::new(op::TRAP, Type::VOID, Origin { offset: cx.symbol.offset, line: 0 }), &[]);
        body.blocks[Block::ENTRY].insts.insert(1, trap);
    }
    Ok(())
}

/// Gives addresses to stack objects, LDS variables and kernel arguments.
pub fn place_objects(body: &mut Body, cx: &Context, plan: &Plan) -> Result<()> {
    let arguments = plan.kernel().and_then(|kernel| kernel.segment()).map(|segment| segment.address);
    objects::run(body, cx, &STACK, arguments, |variable| plan.module.lds.address(plan.id, variable).map(u64::from))
}

/// Reads a kernel's arguments with a few wide loads.
pub fn load_arguments(body: &mut Body, cx: &Context, plan: &Plan) -> Result<()> {
    if let Some(segment) = plan.kernel().and_then(|kernel| kernel.segment()) {
        launch::run(body, cx, &segment);
    }
    Ok(())
}

pub fn reserve_registers(function: &mut Function, cx: &Context) -> Result<()> {
    frame::reserve(function, cx, &STACK)
}

pub fn build_frame(function: &mut Function, cx: &Context) -> Result<()> {
    frame::run(function, cx, &STACK)
}
