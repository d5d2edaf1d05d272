//! Moves each load upward, with the little that computes its address, as far as its latency asks and the budget allows.

use smallvec::SmallVec;

use super::graph::Graph;
use super::{Block, Demand};
use crate::machine::Inst;

/// The most nodes that move with a load.
const MAX_GROUP: usize = 8;
/// A node with less latency is not worth moving, and none moves further than this.
pub const MIN_LATENCY: u16 = 16;
const MAX_DISTANCE: u16 = 192;

/// `demands` has what is live before each instruction.
pub fn hoist(block: &Block, graph: &Graph, demands: &[Demand], budget: Demand) -> Vec<Inst> {
    let count = graph.nodes.len();
    let mut demands: Vec<Demand> = graph.nodes.iter().map(|node| demands[node.insts.start as usize]).collect();
    // Twice the position of the node that each goes before, and one more if it is that node.
    let mut slots: Vec<usize> = (0..count).map(|node| 2 * node + 1).collect();
    // Loads of one latency are taken to share a counter, so they keep their order.
    let mut latest = SmallVec::<[(u16, usize); 4]>::new();
    let width = |node: usize| graph.width(node, block.function, block.insts, block.per_lane);

    for (load, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.is_load && node.latency >= MIN_LATENCY) {
        let kind = latest.iter().position(|entry| entry.0 == node.latency).unwrap_or_else(|| {
            latest.push((node.latency, 0));
            latest.len() - 1
        });
        let wanted = load.saturating_sub(node.latency.min(MAX_DISTANCE).into());
        let mut limit = wanted.max(node.floor as usize).max(latest[kind].1);
        let (mut group, mut next, mut extra) = (SmallVec::<[usize; MAX_GROUP]>::from_slice(&[load]), 0, width(load));
        while let Some(&member) = group.get(next) {
            next += 1;
            for earlier in graph.predecessors(member).iter().map(|&earlier| earlier as usize) {
                let own = &graph.nodes[earlier];
                if slots[earlier] <= 2 * limit || group.contains(&earlier) {
                    continue;
                } else if own.is_pure && own.latency < MIN_LATENCY && group.len() < MAX_GROUP {
                    group.push(earlier);
                    let shared = if own.users > 1 { width(earlier) } else { Demand::default() };
                    extra = [0, 1].map(|bank| extra[bank] + shared[bank]);
                } else {
                    limit = slots[earlier].div_ceil(2);
                }
            }
        }
        let fits = |demand: &Demand| (0..2).all(|bank| extra[bank] == 0 || demand[bank] + extra[bank] <= budget[bank]);
        let place = load - demands[limit.min(load)..load].iter().rev().take_while(|demand| fits(demand)).count();
        latest[kind].1 = place;
        for member in group {
            if slots[member] > 2 * place && (member == load || graph.nodes[member].users > 1) {
                let own = width(member);
                demands[place..slots[member] / 2]
                    .iter_mut()
                    .for_each(|demand| *demand = [0, 1].map(|b| demand[b] + own[b]));
            }
            slots[member] = slots[member].min(2 * place);
        }
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&node| slots[node]);
    order.into_iter().flat_map(|node| graph.insts(node, block.insts)).copied().collect()
}
