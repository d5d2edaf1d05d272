//! Replaces branches that only choose values by selects. Front ends leave few of those, but a `switch` expands to many.
//!
//! Needs sorted blocks, and `br` and `brcond` as the only branches. Both sides must lead to one block, with at most a few
//! cheap instructions on the way. One backward walk, so that a tree of branches goes from its leaves up.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use crate::analysis::cfg;
use crate::ir::{Block, Body, Builder, Type, Value, op};
use crate::{Context, Result};

const MAX_SELECTS: usize = 3;
/// Of the instructions that would run on both sides, the selects included.
const MAX_INSTRUCTIONS: usize = 8;
/// A block with more edges is not searched for the two of a branch.
const MAX_EDGES: usize = 64;

pub fn run(body: &mut Body, _: &Context) -> Result<()> {
    let mut changed = false;
    for block in body.blocks.keys().rev() {
        changed |= flatten(body, block).is_some();
    }
    if changed {
        cfg::sort_blocks(body);
    }
    Ok(())
}

fn is_small(ty: Type) -> bool {
    ty.is_pointer() || (ty.is_int() || ty.is_float()) && ty.bits() <= 64
}

fn is_cheap(body: &Body, inst: Value) -> bool {
    matches!(body[inst].opcode, op::SETCC | op::SELECT | op::SUB) && is_small(body.ty(body.operand(inst, 1)))
}

fn flatten(body: &mut Body, block: Block) -> Option<()> {
    let ways = <[Block; 2]>::try_from(&body.blocks[block].successors[..]).ok().filter(|ways| ways[0] != ways[1])?;
    // The last edge of each side, which starts at the branch if the side has no block of its own.
    let [(yes, join), (no, other_join)] = ways.map(|way| match &body.blocks[way] {
        data if data.predecessors.len() == 1 && data.successors.len() == 1 => (way, data.successors[0]),
        _ => (block, way),
    });
    let predecessors = &body.blocks[join].predecessors;
    if join != other_join || join.index() <= block.index() || predecessors.len() > MAX_EDGES {
        return None;
    }
    let sides: SmallVec<[Block; 2]> = [yes, no].into_iter().filter(|&side| side != block).collect();
    let moved = sides.iter().flat_map(|&side| body.blocks[side].insts.split_last().map_or(&[][..], |pair| pair.1));
    let moved: SmallVec<[Value; MAX_INSTRUCTIONS]> = moved.copied().take(MAX_INSTRUCTIONS + 1).collect();
    let edge = |from| predecessors.iter().position(|&known| known == from);
    let (kept, dropped) = (edge(yes)?, edge(no)?);
    let differs = |&phi: &Value| body.operand(phi, kept) != body.operand(phi, dropped);
    let phis: SmallVec<[Value; 4]> = body.phis(join).iter().copied().filter(differs).take(MAX_SELECTS + 1).collect();
    if phis.len() > MAX_SELECTS
        || phis.len() + moved.len() > MAX_INSTRUCTIONS
        || !phis.iter().all(|&phi| is_small(body.ty(phi)))
        || !moved.iter().all(|&inst| is_cheap(body, inst))
    {
        return None;
    }

    let branch = body.blocks[block].insts.pop()?;
    let (condition, origin) = (body.operand(branch, 0), body[branch].origin);
    body.blocks[block].insts.extend(moved);
    let mut b = Builder { body, block, origin };
    for phi in phis {
        b.body.operands_mut(phi)[kept] = b.select(condition, b.body.operand(phi, kept), b.body.operand(phi, dropped));
    }
    b.body.change(branch, op::BR, &[]);
    b.keep(branch);
    cfg::retain_predecessors(body, join, |from| from != no);
    body.blocks[join].predecessors[kept - usize::from(dropped < kept)] = block;
    body.blocks[block].successors = smallvec![join];
    Some(())
}
