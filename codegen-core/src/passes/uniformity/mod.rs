//! Finds the values on which the lanes of a wave may disagree, and marks them [`Flags::PER_LANE`].
//!
//! Needs the shape that [`structurize`] gives, and keeps it. Nodes that have the flag count as divergent. Afterwards:
//!
//! - A `brcond` has the flag if lanes may go both ways, and a latch's `br` if they may leave its loop at different times.
//! - A value of such a loop is used after it only through a `last_value` node, which selection cannot match through.
//! - An operand that has to be uniform is so, by a waterfall loop if need be.
//!
//! [`Flags::PER_LANE`]: crate::ir::Flags::PER_LANE

pub mod banks;
mod close;
mod joins;
mod spread;
mod waterfall;

use super::structurize;
use crate::ir::{Body, Opcode};
use crate::{Context, Result};

/// `first_lane` is the node that gives the value of an `i32` in the first active lane.
pub fn run(body: &mut Body, cx: &Context, first_lane: Opcode) -> Result<()> {
    let settle = |body: &mut Body| {
        let outcome = spread::run(body, cx);
        if outcome.has_divergent_loop {
            close::run(body);
        }
        outcome.needs_waterfall
    };
    if settle(body) {
        waterfall::run(body, cx, first_lane);
        structurize::run(body, cx)?;
        settle(body);
    }
    Ok(())
}
