//! Expands the operations that need new blocks, which the legalizer cannot make.
//!
//! Needs resolved accesses. Afterwards there is no `switch`, `memcpy`, `memmove`, `memset` or `frem`, no division wider
//! than the widest legal integer, and no branch on a constant. Every atomic operation is legal, or is an `atomic_cas`
//! that is too wide for a register. Blocks with nothing to expand are scanned once and left alone.

mod atomics;
mod division;
mod remainder;
mod switch;
mod transfer;

use crate::analysis::split;
use crate::ir::{Block, Body, Builder, Node, Replacements, Value, op};
use crate::target::Properties;
use crate::{Context, Result};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let widest = cx.target.legal_types().iter().filter(|ty| ty.is_int()).map(|ty| ty.bits()).max().unwrap_or(0);
    let mut sources: Vec<Block> = body.blocks.keys().collect();
    let mut replacements = Replacements::default();
    let mut edges_changed = false;
    for block in body.blocks.keys() {
        let has_work = body.blocks[block].insts.iter().any(|&inst| job(&body[inst], cx, widest).is_some());
        if !has_work && only_successor(body, block).is_none() {
            continue;
        }
        edges_changed |= expand_block(&mut Builder::new(body, block), cx, widest, &mut replacements)?;
        sources.resize(body.blocks.len(), block);
    }
    body.replace_uses(&replacements);
    if edges_changed {
        split::reconnect(body, &sources);
    }
    Ok(())
}

enum Job {
    Switch,
    Transfer,
    Division,
    Remainder,
    Atomic,
}

#[inline]
fn job(node: &Node, cx: &Context, widest: u32) -> Option<Job> {
    match node.opcode {
        op::SWITCH => Some(Job::Switch),
        op::MEMCPY | op::MEMMOVE | op::MEMSET => Some(Job::Transfer),
        op::UDIV | op::SDIV | op::UREM | op::SREM => (node.ty.element_bits() > widest).then_some(Job::Division),
        op::FREM => remainder::fraction_bits(node.ty).map(|_| Job::Remainder),
        op::FENCE => None,
        opcode => {
            let is_access = cx.target.properties(opcode).contains(Properties::HAS_ACCESS);
            (is_access && !node.access().is_plain()).then_some(Job::Atomic)
        }
    }
}

/// Where a block that ends in a conditional branch always goes.
fn only_successor(body: &Body, block: Block) -> Option<Block> {
    let terminator = body.terminator(block);
    let (op::BRCOND, &[if_true, if_false]) = (body[terminator].opcode, &body.blocks[block].successors[..]) else {
        return None;
    };
    match body.as_unsigned(body.operand(terminator, 0)) {
        Some(0) => Some(if_false),
        Some(_) => Some(if_true),
        None => (if_true == if_false).then_some(if_true),
    }
}

/// Rebuilds the builder's block. Returns whether its edges changed.
fn expand_block(b: &mut Builder, cx: &Context, widest: u32, replacements: &mut Replacements) -> Result<bool> {
    let block = b.block;
    let (terminator, only_successor) = (b.body.terminator(block), only_successor(b.body, block));
    let successors = std::mem::take(&mut b.body.blocks[block].successors);
    for inst in b.restart(block) {
        let node = b.body[inst];
        b.origin = node.origin;
        let replacement = match (job(&node, cx, widest), only_successor) {
            (None, Some(to)) if inst == terminator => {
                let jump = b.jump(to);
                b.body[jump].flags = node.flags;
                return Ok(true);
            }
            (None, _) => {
                b.keep(inst);
                None
            }
            (Some(Job::Switch), _) => {
                switch::expand(b, inst, &successors);
                return Ok(true);
            }
            (Some(Job::Transfer), _) => transfer::expand(b, cx, inst).map(|()| None)?,
            (Some(Job::Division), _) => Some(by_lane(b, inst, |b, x, y| division::expand(b, node.opcode, x, y))),
            (Some(Job::Remainder), _) => Some(by_lane(b, inst, |b, x, y| remainder::expand(b, cx, x, y))),
            (Some(Job::Atomic), _) => atomics::expand(b, cx, widest, inst)?,
        };
        if let Some(value) = replacement {
            replacements.set(inst, value);
        }
    }
    b.body.blocks[b.block].successors = successors;
    Ok(b.block != block)
}

/// Applies the expansion of a scalar operation to the two operands of `inst`, or to each of their lanes.
fn by_lane(b: &mut Builder, inst: Value, scalar: impl Fn(&mut Builder, Value, Value) -> Value) -> Value {
    let (ty, x, y) = (b.body.ty(inst), b.body.operand(inst, 0), b.body.operand(inst, 1));
    if !ty.is_vector() {
        return scalar(b, x, y);
    }
    let lanes: Vec<Value> = (0..ty.lanes())
        .map(|lane| {
            let (x, y) = (b.lane(x, lane), b.lane(y, lane));
            scalar(b, x, y)
        })
        .collect();
    b.inst(op::BUILD_VECTOR, ty, &lanes)
}
