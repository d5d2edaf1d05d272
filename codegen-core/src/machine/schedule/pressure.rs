//! Finds an order of a block that keeps few units live.
//!
//! It works from the end, and always takes the node that adds least to what is live; of equal ones, the latest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::Graph;
use super::{Block, Live};
use crate::machine::{Inst, Unit};

/// What a unit counts for: a scalar one, and a per-lane one.
const WEIGHTS: [i32; 2] = [1, 4];

/// `live` has what is live after the block.
pub fn order(block: &Block, graph: &Graph, live: &Live) -> Vec<Inst> {
    let (function, count) = (block.function, graph.nodes.len());
    let weight = |unit: Unit| WEIGHTS[usize::from(block.per_lane[unit.index()])];
    // The nodes that read each unit which is not live yet, and the one that defines it.
    let mut touchers: FxHashMap<Unit, SmallVec<[u32; 4]>> = FxHashMap::default();
    let mut growth = vec![0; count];
    for (node, growth) in growth.iter_mut().enumerate() {
        for inst in graph.insts(node, block.insts) {
            for unit in function.uses(inst).filter(|&unit| !live.contains(unit)) {
                let nodes = touchers.entry(unit).or_default();
                if nodes.last() != Some(&(node as u32)) {
                    nodes.push(node as u32);
                    *growth += weight(unit);
                }
            }
            for unit in function.definitions(inst) {
                match live.contains(unit) {
                    true => *growth -= weight(unit),
                    false => touchers.entry(unit).or_default().push(node as u32),
                }
            }
        }
    }

    const PLACED: u32 = u32::MAX;
    let mut waiting: Vec<u32> = graph.nodes.iter().map(|node| node.followers).collect();
    let mut ready: BinaryHeap<_> = (0..count).filter(|&n| waiting[n] == 0).map(|n| (Reverse(growth[n]), n)).collect();
    let mut reversed = Vec::with_capacity(block.insts.len());
    // A node is pushed again whenever its growth falls, so the first of its entries is the true one.
    while let Some((_, node)) = ready.pop() {
        if std::mem::replace(&mut waiting[node], PLACED) == PLACED {
            continue;
        }
        for inst in graph.insts(node, block.insts).iter().rev() {
            reversed.push(*inst);
            for unit in function.uses(inst) {
                for other in touchers.remove(&unit).into_iter().flatten().map(|other| other as usize) {
                    growth[other] -= weight(unit);
                    ready.extend((waiting[other] == 0).then_some((Reverse(growth[other]), other)));
                }
            }
        }
        for earlier in graph.predecessors(node).iter().map(|&earlier| earlier as usize) {
            waiting[earlier] -= 1;
            ready.extend((waiting[earlier] == 0).then_some((Reverse(growth[earlier]), earlier)));
        }
    }
    reversed.reverse();
    reversed
}
