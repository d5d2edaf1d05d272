//! Gives any control flow the shape on which lanes can part and meet again. It copies no code.
//!
//! Needs `br` and `brcond` as the only branches. Afterwards:
//!
//! - The graph is reducible, and no edge leads from a block with two successors to one with several predecessors.
//! - A loop's header has two predecessors: the block before it, and then its *latch*. A loop's blocks are adjacent,
//!   and the latch is the last of them.
//! - Only the last block has no successor, and every block can reach it.
//! - Only a back edge leads to an earlier block. The blocks that a block dominates follow it with no other between
//!   them, except that the rest of a loop comes before all that is outside it.
//! - No phi has just one operand.
//!
//! The time is linear in the edges, and for irreducible graphs that times the depth of their cycles.

mod order;
mod reducible;

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use crate::analysis::{cfg, loops, split};
use crate::ir::{Block, BlockData, Body, Builder, Node, Replacements, Type, Value, op, ty};
use crate::{Context, Result};

pub fn run(body: &mut Body, _: &Context) -> Result<()> {
    if body.blocks.len() == 1 {
        return Ok(());
    }
    drop_idle_edges(body);
    join_chains(body);
    split_critical_edges(body);
    cfg::sort_blocks(body);
    if loops::has_cycle(body) {
        reducible::run(body);
        let latches = simplify_loops(body);
        open_endless_loops(body, &latches);
    }
    merge_ends(body);
    drop_single_phis(body);
    order::run(body);
    Ok(())
}

/// A builder that appends to `block`, with the origin of the terminator of `like`.
fn builder(body: &mut Body, block: Block, like: Block) -> Builder<'_> {
    let origin = body[body.terminator(like)].origin;
    Builder { body, block, origin }
}

/// A block that holds a jump, and whose edges the caller lists at their other ends.
fn new_jump(body: &mut Body, predecessors: SmallVec<[Block; 4]>, to: Block) -> Block {
    let origin = body[body.terminator(predecessors[0])].origin;
    let insts = vec![body.add(Node::new(op::BR, Type::VOID, origin), &[])];
    body.blocks.push(BlockData { insts, successors: smallvec![to], predecessors })
}

/// Makes a jump of each branch that has only one way to go.
fn drop_idle_edges(body: &mut Body) {
    let mut changed = false;
    for block in body.blocks.keys() {
        let [yes, no] = body.blocks[block].successors[..] else { continue };
        let branch = body.terminator(block);
        let is_unreachable =
            |to: Block| matches!(body.blocks[to].insts[..], [only] if body[only].opcode == op::UNREACHABLE);
        let only = match body.as_unsigned(body.operand(branch, 0)) {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no || is_unreachable(no) => yes,
            None if is_unreachable(yes) => no,
            None => continue,
        };
        body.change(branch, op::BR, &[]);
        body.blocks[block].successors = smallvec![only];
        changed = true;
    }
    if changed {
        split::reconnect(body, &body.blocks.keys().collect::<Vec<_>>());
    }
}

/// Appends each block to the one that alone leads to it and nowhere else. That leaves it unreachable.
fn join_chains(body: &mut Body) {
    drop_single_phis(body);
    let mut owners: Vec<Block> = body.blocks.keys().collect();
    for block in body.blocks.keys() {
        while let [next] = body.blocks[block].successors[..]
            && body.blocks[next].predecessors.len() == 1
        {
            let BlockData { insts, successors, .. } = std::mem::take(&mut body.blocks[next]);
            let data = &mut body.blocks[block];
            data.insts.pop();
            data.insts.extend(insts);
            (data.successors, owners[next.index()]) = (successors, block);
        }
    }
    body.blocks.values_mut().flat_map(|data| &mut data.predecessors).for_each(|from| *from = owners[from.index()]);
}

fn drop_single_phis(body: &mut Body) {
    let mut replacements = Replacements::default();
    for block in body.blocks.keys() {
        if body.blocks[block].predecessors.len() == 1 {
            let count = body.phis(block).len();
            body.phis(block).iter().for_each(|&phi| replacements.set(phi, body.operand(phi, 0)));
            body.blocks[block].insts.drain(..count);
        }
    }
    body.replace_uses(&replacements);
}

fn split_critical_edges(body: &mut Body) {
    for block in body.blocks.keys() {
        let count = body.blocks[block].predecessors.len();
        for position in (0..count).filter(|_| count > 1) {
            let from = body.blocks[block].predecessors[position];
            if let [first, _] = body.blocks[from].successors[..] {
                let middle = new_jump(body, smallvec![from], block);
                body.blocks[from].successors[usize::from(first != block)] = middle;
                body.blocks[block].predecessors[position] = middle;
            }
        }
    }
}

/// Gives each header one edge from outside and then one from inside, and returns the sources of the latter.
fn simplify_loops(body: &mut Body) -> Vec<Block> {
    let mut latches = Vec::new();
    for header in body.blocks.keys() {
        let predecessors = &body.blocks[header].predecessors;
        let (entering, returning): (Vec<usize>, Vec<usize>) =
            (0..predecessors.len()).partition(|&position| predecessors[position] < header);
        if returning.is_empty() {
            continue;
        }
        let [(before, first), (latch, next)] = [entering, returning].map(|edges| funnel(body, header, &edges));
        for (index, operands) in first.into_iter().zip(next).enumerate() {
            body.set_operands(body.blocks[header].insts[index], &<[Value; 2]>::from(operands));
        }
        body.blocks[header].predecessors = smallvec![before, latch];
        latches.push(latch);
    }
    latches
}

/// Leads the edges at these positions among those into `to` through one block. Gives it, and its value for each phi.
fn funnel(body: &mut Body, to: Block, edges: &[usize]) -> (Block, Vec<Value>) {
    let sources: SmallVec<[Block; 4]> = edges.iter().map(|&edge| body.blocks[to].predecessors[edge]).collect();
    let mut block = sources[0];
    if edges.len() > 1 {
        block = new_jump(body, sources.clone(), to);
        sources.into_iter().for_each(|from| body.blocks[from].successors[0] = block);
    }
    let mut merged = Vec::new();
    let mut values = body.phis(to).to_vec();
    for value in &mut values {
        let operands: SmallVec<[Value; 8]> = edges.iter().map(|&edge| body.operand(*value, edge)).collect();
        *value = match operands.iter().all(|&operand| operand == operands[0]) {
            true => operands[0],
            false => {
                merged.push(body.add(body[*value], &operands));
                merged[merged.len() - 1]
            }
        };
    }
    body.blocks[block].insts.splice(..0, merged);
    (block, values)
}

/// Gives an exit that is never taken to loops without one, so that the lanes in them run before the wave ends.
fn open_endless_loops(body: &mut Body, latches: &[Block]) {
    let mut can_end = vec![false; body.blocks.len()];
    let mut pending: Vec<Block> =
        body.blocks.keys().filter(|&block| body.blocks[block].successors.is_empty()).collect();
    let mut endless = Vec::new();
    for &latch in latches.iter().rev() {
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut can_end[block.index()], true) {
                pending.extend(&body.blocks[block].predecessors);
            }
        }
        if !can_end[latch.index()] {
            endless.push(latch);
            pending.push(latch);
        }
    }
    for latch in endless {
        let header = body.blocks[latch].successors[0];
        let again = new_jump(body, smallvec![latch], header);
        body.blocks[header].predecessors[1] = again;
        body.blocks[latch].successors[0] = again;
        let (exit, always) = (body.blocks.push(BlockData::default()), body.imm(ty::I1, 1));
        builder(body, exit, latch).inst(op::UNREACHABLE, Type::VOID, &[]);
        body.add_edge(latch, exit);
        body.change(body.terminator(latch), op::BRCOND, &[always]);
    }
}

/// Leads all blocks that end in `ret` or `unreachable` to one.
fn merge_ends(body: &mut Body) {
    let ends: Vec<Block> = body.blocks.keys().filter(|&block| body.blocks[block].successors.is_empty()).collect();
    if ends.len() == 1 {
        return;
    }
    let terminators: Vec<Value> = ends.iter().map(|&block| body.terminator(block)).collect();
    let returns = |body: &Body, inst: Value| body[inst].opcode == op::RET;
    let model = terminators.iter().copied().find(|&inst| returns(body, inst)).unwrap_or(terminators[0]);
    let last = body.blocks.push(BlockData::default());
    let mut b = builder(body, last, ends[0]);
    let mut operands = b.body.operands(model).to_vec();
    for (index, operand) in operands.iter_mut().enumerate() {
        let ty = b.body.ty(*operand);
        let undefined = b.body.undef(ty);
        let value = |&inst: &Value| if returns(b.body, inst) { b.body.operand(inst, index) } else { undefined };
        let values: Vec<Value> = terminators.iter().map(value).collect();
        if !b.body[*operand].is_leaf() || values.iter().any(|&value| value != *operand && value != undefined) {
            *operand = b.inst(op::PHI, ty, &values);
        }
    }
    b.node(b.body[model], &operands);
    for (block, terminator) in ends.into_iter().zip(terminators) {
        body.change(terminator, op::BR, &[]);
        body.add_edge(block, last);
    }
}
