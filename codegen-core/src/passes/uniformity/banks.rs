//! Also marks as per lane the uniform nodes that are only, or better, computed by vector instructions.
//!
//! Needs divergence marked. A uniform node is marked if no scalar rule takes it, or if an operand is in a per-lane
//! register already. Any such choice is correct, so what comes round loops is followed a fixed number of times.

use crate::ir::{Body, Flags, NODES, Value, op, ty};
use crate::rules::{Facts, Matcher, Stage};
use crate::target::Properties;
use crate::{Context, Result};

const MAX_ROUNDS: usize = 3;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    for round in 0..MAX_ROUNDS {
        for block in body.blocks.keys() {
            for index in 0..body.blocks[block].insts.len() {
                let inst = body.blocks[block].insts[index];
                if !body.is_per_lane(inst)
                    && (follows_operand(body, cx, inst) || round == 0 && lacks_rule(body, cx, inst))
                {
                    body[inst].flags.insert(Flags::PER_LANE);
                    body.results(inst).for_each(|result| body[result].flags.insert(Flags::PER_LANE));
                }
            }
        }
        let mut phis = body.blocks.keys().flat_map(|block| body.phis(block));
        if !phis.any(|&phi| !body.is_per_lane(phi) && follows_operand(body, cx, phi)) {
            break;
        }
    }
    Ok(())
}

/// Only a pure generic node is sure to have a vector rule.
#[inline]
fn follows_operand(body: &Body, cx: &Context, inst: Value) -> bool {
    let node = &body[inst];
    body.operands(inst).iter().any(|&operand| body.is_per_lane(operand))
        && usize::from(node.opcode.0) < NODES.len()
        && !cx.target.properties(node.opcode).intersects(Properties::IMPURE | Properties::UNIFORM)
        && (node.opcode != op::PHI || node.ty != ty::I1)
}

fn lacks_rule(body: &Body, cx: &Context, inst: Value) -> bool {
    match body[inst].opcode {
        op::PHI | op::SUBREGISTER | op::REGISTER_TUPLE | op::READ_REGISTER | op::ENTRY | op::PINNED => false,
        opcode if cx.target.properties(opcode).intersects(Properties::TERMINATOR | Properties::UNIFORM) => false,
        _ => Matcher::new(cx, body, Facts::default(), inst).run(Stage::Select).is_none(),
    }
}
