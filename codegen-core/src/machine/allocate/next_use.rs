//! How soon the units of one bank are needed again.
//!
//! Instructions are counted through the blocks in order. A use that is reached round a back edge counts on from the end
//! of its loop, and one that is reached only by leaving a loop is further than any inside it.

use cranelift_entity::EntityRef;

use super::loops::Loops;
use crate::ir::{Block, op};
use crate::machine::{BankId, Function, Unit};

/// What leaving a loop adds to a distance.
pub const LOOP_EXIT: u64 = 1 << 32;

/// Loops further out than this many are not told apart.
const NEST: usize = 8;

pub struct NextUses {
    pub loops: Loops,
    /// The number of each block's first instruction, and one more for the end. A block has one more for its edges.
    starts: Vec<u32>,
    definitions: Vec<u32>,
    /// The uses of each unit are `uses[bounds[unit]..bounds[unit + 1]]`, in order.
    bounds: Vec<u32>,
    uses: Vec<u32>,
}

impl NextUses {
    pub fn new(function: &Function, bank: BankId, lanes: bool) -> NextUses {
        let mut starts = vec![0];
        function.blocks.values().for_each(|data| starts.push(starts[starts.len() - 1] + data.insts.len() as u32 + 1));
        let (mut all, mut definitions) = (Vec::new(), vec![0; function.banks.len()]);
        for (block, data) in function.blocks.iter() {
            for (inst, number) in data.insts.iter().zip(starts[block.index()]..) {
                function.definitions(inst).for_each(|unit| definitions[unit.index()] = number);
                for (edge, &operand) in function.operands(inst).iter().enumerate() {
                    for &unit in function.units(operand).iter().filter(|&&unit| function.banks[unit] == bank) {
                        let from = (inst.opcode == op::PHI).then(|| data.predecessors_in(lanes)[edge]);
                        all.push((unit, from.map_or(number, |from| starts[from.index() + 1] - 1)));
                    }
                }
            }
        }
        all.sort_unstable();
        let mut bounds = vec![0; function.banks.len() + 1];
        all.iter().for_each(|(unit, _)| bounds[unit.index() + 1] += 1);
        (1..bounds.len()).for_each(|index| bounds[index] += bounds[index - 1]);
        let uses = all.into_iter().map(|(_, number)| number).collect();
        NextUses { loops: Loops::new(function, lanes), starts, definitions, bounds, uses }
    }

    fn of(&self, unit: Unit) -> &[u32] {
        &self.uses[self.bounds[unit.index()] as usize..self.bounds[unit.index() + 1] as usize]
    }

    pub fn is_used(&self, unit: Unit) -> bool {
        !self.of(unit).is_empty()
    }

    /// A time for the first use from the instruction at `index` of a block on. Those for one block can be compared.
    pub fn after(&self, unit: Unit, block: Block, index: usize) -> u64 {
        let uses = self.of(unit);
        let (earlier, later) =
            uses.split_at(uses.partition_point(|&at| at < self.starts[block.index()] + index as u32));
        let (next, mut exits) = (later.first().copied().unwrap_or(u32::MAX), 0);
        for around in self.loops.around(block).take(NEST) {
            let (start, end) = (self.starts[around.header.index()], self.starts[around.last.index() + 1]);
            if next < end {
                break;
            }
            if let Some(again) = earlier.get(earlier.partition_point(|&at| at < start))
                && self.definitions[unit.index()] < start
            {
                return exits + u64::from(end + (again - start));
            }
            exits += LOOP_EXIT;
        }
        exits + u64::from(next)
    }
}
