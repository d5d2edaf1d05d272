//! Marks a kernel's loads from global memory whose location nothing can have written since the launch.
//!
//! Needs accesses with their spaces and objects. A write counts for every load that it can reach in the flow graph. That
//! covers other threads too, unless this one synchronizes with a thread that took another path: so an acquire, or a
//! fence in a kernel that reads what others may be writing, counts as a write to everything. A barrier does not, since
//! all threads reach the same one. Two walks, and a block is revisited at most once for each of 64 bits.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Body, Node, Ordering, op};
use crate::target::Properties;
use crate::{Context, Result};

/// A set of objects. Several may share a bit.
type Objects = u64;
const EVERYTHING: Objects = Objects::MAX;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    if !cx.is_kernel {
        return Ok(());
    }
    let mut written = SecondaryMap::<Block, Objects>::with_capacity(body.blocks.len());
    let (mut fenced, mut reads_shared) = (Vec::new(), false);
    for (block, data) in &body.blocks {
        for node in data.insts.iter().map(|&inst| &body[inst]) {
            let properties = cx.target.properties(node.opcode);
            if node.opcode == op::FENCE {
                fenced.push(block);
            } else if properties.intersects(Properties::MAY_LOAD | Properties::MAY_STORE) {
                written[block] |= writes(node, cx);
                reads_shared |=
                    properties.contains(Properties::HAS_ACCESS | Properties::MAY_LOAD) && !node.access().is_plain();
            }
        }
    }
    fenced.into_iter().filter(|_| reads_shared).for_each(|block| written[block] = EVERYTHING);

    let mut at_start = SecondaryMap::<Block, Objects>::with_capacity(body.blocks.len());
    let mut pending: Vec<Block> = body.blocks.keys().rev().collect();
    while let Some(block) = pending.pop() {
        let at_end = at_start[block] | written[block];
        for &successor in &body.blocks[block].successors {
            if at_end & !at_start[successor] != 0 {
                at_start[successor] |= at_end;
                pending.push(successor);
            }
        }
    }

    for block in body.blocks.keys() {
        let mut so_far = at_start[block];
        for index in 0..body.blocks[block].insts.len() {
            if so_far == EVERYTHING {
                break;
            }
            let inst = body.blocks[block].insts[index];
            let node = &mut body[inst];
            let properties = cx.target.properties(node.opcode);
            if node.opcode == op::FENCE {
                so_far |= if reads_shared { EVERYTHING } else { 0 };
            } else if properties.contains(Properties::HAS_ACCESS)
                && !properties.contains(Properties::MAY_STORE)
                && node.access().is_plain()
            {
                let is_global = node.access().space() == cx.target.tables.global_space;
                node.aux = node.access().with_unclobbered(is_global && so_far & objects(node) == 0).into();
            } else if properties.intersects(Properties::MAY_LOAD | Properties::MAY_STORE) {
                so_far |= writes(node, cx);
            }
        }
    }
    Ok(())
}

/// Those that an access may touch.
fn objects(node: &Node) -> Objects {
    node.access().object().checked_sub(1).map_or(EVERYTHING, |object| 1 << (object % 64))
}

fn writes(node: &Node, cx: &Context) -> Objects {
    let properties = cx.properties(node);
    let stores = properties.contains(Properties::MAY_STORE) && !properties.contains(Properties::WRITES_NOTHING);
    if !properties.contains(Properties::HAS_ACCESS) {
        return if stores { EVERYTHING } else { 0 };
    }
    match node.access().ordering() {
        Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst => EVERYTHING,
        _ if stores && cx.target.spaces_overlap(node.access().space(), cx.target.tables.global_space) => objects(node),
        _ => 0,
    }
}
