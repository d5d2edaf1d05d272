//! Turns a `switch` into a balanced tree of unsigned comparisons. Neighbouring cases with one target share a test.

use smallvec::SmallVec;

use crate::ir::{Block, Body, Builder, CondCode, Flags, Value, op};

/// This many clusters are tested one after the other, which takes fewer comparisons than a tree.
const MAX_CHAIN: usize = 3;

/// A range of cases with one target.
#[derive(Clone, Copy)]
struct Cluster {
    /// The constant that the range starts at.
    first: Value,
    /// The ends of the range. Constants over 64 bits get numbers that have their order and are never neighbours.
    low: u64,
    high: u64,
    target: Block,
}

struct Tree<'a, 'b> {
    b: &'a mut Builder<'b>,
    value: Value,
    /// None if the value is certain to be one of the cases.
    default: Option<Block>,
    flags: Flags,
}

pub fn expand(b: &mut Builder, switch: Value, successors: &[Block]) {
    let value = b.body.operand(switch, 0);
    let first = b.body.blocks[successors[0]].insts.first();
    let default = Some(successors[0]).filter(|_| first.is_none_or(|&inst| b.body[inst].opcode != op::UNREACHABLE));
    let clusters = clusters(b.body, switch, successors, default.is_none());
    let (flags, max) = (b.body[switch].flags, b.body.ty(value).mask());
    let mut tree = Tree { b, value, default, flags };
    match tree.certain_target(&clusters, 0, max).or(clusters.is_empty().then_some(successors[0])) {
        Some(target) => {
            let jump = tree.b.jump(target);
            tree.b.body[jump].flags = flags;
        }
        None => tree.decide(&clusters, 0, max),
    }
}

fn clusters(body: &Body, switch: Value, successors: &[Block], gaps_are_free: bool) -> Vec<Cluster> {
    let cases = body.operands(switch)[1..].iter().zip(&successors[1..]).filter(|case| *case.1 != successors[0]);
    let mut clusters: Vec<Cluster> =
        cases.map(|(&first, &target)| Cluster { first, low: body[first].aux, high: body[first].aux, target }).collect();
    if body.ty(body.operand(switch, 0)).bits() <= 64 {
        clusters.sort_unstable_by_key(|cluster| cluster.low);
    } else {
        // Zero may have no limbs, and then sorts first too.
        let limbs = |constant| body.operands(constant).iter().rev().map(|&limb| body[limb].aux);
        clusters.sort_by_cached_key(|cluster| limbs(cluster.first).collect::<SmallVec<[u64; 2]>>());
        for (cluster, number) in clusters.iter_mut().zip((2..).step_by(2)) {
            (cluster.low, cluster.high) = (number, number);
        }
    }
    clusters.dedup_by(|next, last| {
        let joins = next.target == last.target && (gaps_are_free || next.low - last.high == 1);
        if joins {
            last.high = next.high;
        }
        joins
    });
    clusters
}

impl Tree<'_, '_> {
    /// Where a value in `min..=max` goes, if that takes no test.
    fn certain_target(&self, clusters: &[Cluster], min: u64, max: u64) -> Option<Block> {
        match clusters {
            [] => self.default,
            [only] if self.default.is_none() || (only.low, only.high) == (min, max) => Some(only.target),
            _ => None,
        }
    }

    /// Ends the current block with the tests for a value in `min..=max`. It recurses as deep as the tree is high.
    fn decide(&mut self, clusters: &[Cluster], min: u64, max: u64) {
        if self.default.is_some() && clusters.len() <= MAX_CHAIN {
            let (cluster, rest) = (clusters[0], &clusters[1..]);
            let condition = self.contains(cluster, min, max);
            let min = if cluster.low == min { cluster.high + 1 } else { min };
            let otherwise = self.subtree(rest, min, max);
            self.branch(condition, cluster.target, otherwise);
        } else {
            let (below, above) = clusters.split_at(clusters.len() / 2);
            let condition = self.b.setcc(CondCode::SETULT, self.value, above[0].first);
            let targets = (self.subtree(below, min, above[0].low - 1), self.subtree(above, above[0].low, max));
            self.branch(condition, targets.0, targets.1);
        }
    }

    /// The block that takes a value in `min..=max` to its target.
    fn subtree(&mut self, clusters: &[Cluster], min: u64, max: u64) -> Block {
        self.certain_target(clusters, min, max).unwrap_or_else(|| {
            let (parent, block) = (self.b.block, self.b.new_block());
            self.b.block = block;
            self.decide(clusters, min, max);
            self.b.block = parent;
            block
        })
    }

    fn contains(&mut self, cluster: Cluster, min: u64, max: u64) -> Value {
        if cluster.low == cluster.high {
            self.b.setcc(CondCode::SETEQ, self.value, cluster.first)
        } else if cluster.low == min {
            self.b.setcc_with(CondCode::SETULE, self.value, cluster.high as i64)
        } else if cluster.high == max {
            self.b.setcc(CondCode::SETUGE, self.value, cluster.first)
        } else {
            let distance = self.b.binary(op::SUB, self.value, cluster.first);
            self.b.setcc_with(CondCode::SETULE, distance, (cluster.high - cluster.low) as i64)
        }
    }

    fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        let branch = self.b.branch(condition, if_true, if_false);
        self.b.body[branch].flags = self.flags;
    }
}
