//! Checks of the IR.
//!
//! A module that has just been read is held to the rules of LLVM (`module`, `instruction`), so passes may rely on them.
//! [`structure`] holds after every pass. Both check the flow of control and of values with `flow`. Each check is linear
//! in the size of what it checks.

mod flow;
mod instruction;
mod module;
mod profile;
mod types;

pub(crate) use module::module;
pub use profile::profile;
pub(crate) use types::holds_floats;

use crate::ir::{Body, Opcode};
use crate::target::Properties;
use crate::{Context, Result};

/// Checks what every pass must leave true: terminators, edges, phis, dominance, and the profile of each node that has
/// a fixed one. An error here is a fault of the compiler.
pub fn structure(body: &Body, cx: &Context) -> Result<()> {
    flow::edges(body, |opcode: Opcode| cx.target.properties(opcode).contains(Properties::TERMINATOR))?;
    flow::values(body)?;
    for inst in body.insts() {
        let info = cx.target.node(body[inst].opcode).filter(|info| !info.properties.contains(Properties::VARIADIC));
        info.map_or(Ok(()), |info| profile(body, inst, info, &cx.module.types))?;
    }
    Ok(())
}
