//! Takes a branch whose target is beyond its reach there in hops, which need no register.
//!
//! Needs a finished function, and is the last pass: where it changes one, the blocks have no graphs any more. Hops stand
//! on islands that the code around them jumps over. A function that is too short to need any costs nothing.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;

use crate::ir::Block;
use crate::machine::{BlockData, Function, Inst, Operand};
use crate::target::Properties;
use crate::{Context, Result};

/// The size of the longest instruction, in words.
const LONGEST: i64 = 4;
/// No island comes this few instructions before a symbol, whose addend may count the bytes from an earlier one.
const SYMBOL_MARGIN: usize = 6;

/// Where a branch goes, before the blocks are numbered anew.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Block(Block),
    /// The hop on an island toward a block.
    Hop(usize, Block),
    /// The code after an island.
    Past(usize),
}

/// Places in the function as it was, in words from its start.
struct Map {
    /// Of each instruction, and of the end.
    insts: Vec<i64>,
    blocks: Vec<i64>,
    /// Where an island can be: the place and the number of the instruction after it.
    islands: Vec<(i64, usize)>,
    /// How far a hop may go. The rest of a branch's reach is left for the islands that it crosses.
    stride: i64,
}

impl Map {
    fn new(function: &Function, cx: &Context, reach: i64) -> Result<Map> {
        let mut map = Map { insts: vec![0], blocks: Vec::new(), islands: Vec::new(), stride: reach / 4 * 3 };
        let has_symbol = |inst: &Inst| function.all(inst).iter().any(|one| matches!(one, Operand::Symbol { .. }));
        let (mut place, mut last_island) = (0, 0);
        for block in function.blocks.values() {
            map.blocks.push(place);
            for (index, inst) in block.insts.iter().enumerate() {
                // What has effects may be part of a group that has to stay together.
                let is_plain = |before: &Inst| !cx.target.properties(before.opcode).intersects(Properties::IMPURE);
                if place - last_island >= reach / 4
                    && (index == 0 || is_plain(&block.insts[index - 1]) || place - last_island >= reach / 2)
                    && !block.insts[index..].iter().take(SYMBOL_MARGIN).any(has_symbol)
                {
                    map.islands.push((place, map.insts.len() - 1));
                    last_island = place;
                }
                place += super::fit(function, cx, inst, 0)?.1.size() as i64 / 4;
                map.insts.push(place);
            }
        }
        Ok(map)
    }

    /// The farthest island toward `target` that is within a stride of `from`, unless the target itself is.
    fn next_island(&self, from: i64, target: Block) -> Option<usize> {
        let distance = self.blocks[target.index()] - from;
        let island = match distance {
            _ if distance.abs() <= self.stride => return None,
            0.. => self.islands.partition_point(|island| island.0 <= from + self.stride).checked_sub(1)?,
            _ => self.islands.partition_point(|island| island.0 < from - self.stride),
        };
        ((self.islands.get(island)?.0 - from).signum() == distance.signum()).then_some(island)
    }

    fn goal(&self, from: i64, target: Block) -> Goal {
        self.next_island(from, target).map_or(Goal::Block(target), |island| Goal::Hop(island, target))
    }
}

pub fn run(function: &mut Function, cx: &Context) -> Result<()> {
    let jump = cx.target.tables.jump;
    let fields = cx.target.instruction(jump).into_iter().flat_map(|info| info.forms).flat_map(|form| form.shape.fields);
    let width: u8 = fields.take(1).flat_map(|field| field.pieces).map(|piece| piece.1).sum();
    let reach = (1i64 << width) / 2 - 1;
    if function.blocks.values().map(|block| block.insts.len() as i64).sum::<i64>() * LONGEST < reach {
        return Ok(());
    }
    let map = Map::new(function, cx, reach)?;
    let is_branch = |inst: &Inst| cx.target.instruction(inst.opcode).is_some_and(|info| info.has_label());
    let branches = function.insts().zip(&map.insts[1..]).filter(|(inst, _)| is_branch(inst));
    let branches: Vec<(i64, Block)> = branches.map(|(inst, &end)| (end, inst.target())).collect();
    if branches.iter().all(|&(from, target)| (map.blocks[target.index()] - from).abs() <= reach) {
        return Ok(());
    }
    // For each island, the blocks that it has a hop toward.
    let mut hops = vec![Vec::new(); map.islands.len()];
    for &(mut from, target) in &branches {
        while let Some(island) = map.next_island(from, target).filter(|&island| !hops[island].contains(&target)) {
            hops[island].push(target);
            from = map.islands[island].0;
        }
    }

    // The goal of each branch, in the order in which they are laid out, and the block that each goal becomes.
    let (mut goals, mut numbers, mut count) = (Vec::new(), BTreeMap::new(), 0);
    let mut islands = hops.iter().enumerate().filter(|(_, hops)| !hops.is_empty()).peekable();
    let (jump, mut blocks) = (function.inst(jump, &[], &[]), Vec::<Vec<Inst>>::new());
    for (block, data) in std::mem::take(&mut function.blocks) {
        numbers.insert(Goal::Block(block), blocks.len());
        let mut current = Vec::new();
        for inst in data.insts {
            if let Some((island, hops)) = islands.next_if(|&(island, _)| map.islands[island].1 == count) {
                current.push(jump);
                goals.push(Goal::Past(island));
                blocks.push(std::mem::take(&mut current));
                for &target in hops {
                    numbers.insert(Goal::Hop(island, target), blocks.len());
                    goals.push(map.goal(map.islands[island].0, target));
                    blocks.push(vec![jump]);
                }
                numbers.insert(Goal::Past(island), blocks.len());
            }
            count += 1;
            goals.extend(is_branch(&inst).then(|| map.goal(map.insts[count], inst.target())));
            current.push(inst);
        }
        blocks.push(current);
    }
    let branches = blocks.iter_mut().flatten().filter(|inst| is_branch(inst));
    branches.zip(goals).for_each(|(inst, goal)| inst.aux = numbers[&goal] as u64);
    function.blocks = blocks.into_iter().map(|insts| BlockData { insts, ..BlockData::default() }).collect();
    Ok(())
}
