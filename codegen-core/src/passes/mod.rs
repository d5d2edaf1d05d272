//! The passes. Each is a function `run(&mut Body, &Context) -> Result<()>`, and a back end lists those that it wants.

pub mod access_tuples;
pub mod address_modes;
pub mod address_spaces;
pub mod conventions;
pub mod expand;
pub mod flatten;
pub mod hoist;
pub mod inline_asm;
pub mod leave_ssa;
pub mod legalize;
pub mod merge_accesses;
pub mod promote_allocas;
pub mod register_conventions;
pub mod resolve;
pub mod select;
pub mod sink;
pub mod structurize;
pub mod unclobbered;
pub mod uniformity;
