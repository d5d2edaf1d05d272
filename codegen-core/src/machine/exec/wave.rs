//! Builds the wave graph: its blocks and edges, the instructions on masks, and the phis where its paths meet.

use smallvec::SmallVec;

use super::MaskInstructions;
use super::agenda::{Agenda, Agendas, Item, Key, Lanes};
use super::phis::copy_before_branch;
use crate::ir::{Block, Opcode, op};
use crate::machine::{BankId, BlockData, Function, Operand};

/// A place that the wave can be at: the end of a block, about to take one of its edges.
#[derive(Clone, Copy)]
pub struct Way {
    pub block: Block,
    /// For a block with two successors, which of them this leads to.
    pub side: Option<u8>,
    pub agenda: Agenda,
    /// What the exec mask holds.
    pub lanes: Lanes,
}

pub struct Wave<'a> {
    pub function: &'a mut Function,
    pub table: &'a MaskInstructions,
    pub agendas: Agendas,
    pub exec: Operand,
    scalars: BankId,
    last_lanes: Lanes,
}

impl<'a> Wave<'a> {
    pub fn new(function: &'a mut Function, table: &'a MaskInstructions, scalars: BankId) -> Self {
        let exec = table.exec.operand(function.mask_units);
        Wave { function, table, agendas: Agendas::default(), exec, scalars, last_lanes: 0 }
    }

    pub fn new_lanes(&mut self) -> Lanes {
        self.last_lanes += 1;
        self.last_lanes
    }

    pub fn new_scalar(&mut self, width: usize) -> Operand {
        self.function.new_register(self.scalars, width as u8)
    }

    pub fn connect(&mut self, way: Way, to: Block) {
        let successors = &mut self.function.blocks[way.block].successors;
        let side = usize::from(way.side.unwrap_or(0));
        successors.resize(successors.len().max(side + 1), to);
        successors[side] = to;
        self.function.blocks[to].predecessors.push(way.block);
    }

    /// Goes on to a new block.
    pub fn advance(&mut self, way: Way) -> Way {
        let block = self.function.blocks.push(BlockData::default());
        self.connect(way, block);
        Way { block, side: None, ..way }
    }

    /// Goes on to a place where instructions can be added for this way alone.
    pub fn own(&mut self, way: Way) -> Way {
        if way.side.is_some() { self.advance(way) } else { way }
    }

    pub fn push(&mut self, way: Way, opcode: Opcode, results: &[Operand], operands: &[Operand]) {
        let inst = self.function.inst(opcode, results, operands);
        self.function.blocks[way.block].insts.push(inst);
    }

    /// Computes a new mask.
    pub fn mask(&mut self, way: Way, opcode: Opcode, operands: &[Operand]) -> Operand {
        let result = self.new_scalar(self.exec.width());
        self.push(way, opcode, &[result], operands);
        result
    }

    /// Copies the exec mask to a register that one gate reads, or back. Both get its number, so that they can go together.
    pub fn save_or_restore(&mut self, way: Way, to: Operand, from: Operand) {
        let register = self.function.units(if to == self.exec { from } else { to }).first();
        let number = register.map_or(0, |unit| unit.as_u32() + 1);
        let copy = self.function.inst(self.table.copy, &[to], &[from]).with_aux(number);
        self.function.blocks[way.block].insts.push(copy);
    }

    /// Ends the block with a branch, and gives the ways with no lanes and with some.
    pub fn test(&mut self, way: Way, may_be_dropped: bool) -> (Way, Way) {
        let branch = self.function.inst(self.table.skip, &[], &[]).with_aux(may_be_dropped);
        self.function.blocks[way.block].insts.push(branch);
        (Way { side: Some(0), ..way }, Way { side: Some(1), ..way })
    }

    /// Adds the lanes of `mask` to those that wait at `block`. `lanes` names them if there is at least one.
    pub fn park(&mut self, way: &mut Way, block: Block, mask: Operand, lanes: Option<Lanes>) {
        let old = self.agendas.seek(&mut { way.agenda }, Key::mask(block));
        let is_first = old.value == Operand::Constant(0);
        let value = match is_first {
            true if mask == self.exec => {
                let saved = self.new_scalar(mask.width());
                self.save_or_restore(*way, saved, mask);
                saved
            }
            true => mask,
            false => self.mask(*way, self.table.or, &[old.value, mask]),
        };
        let item =
            Item { value, is_certain: old.is_certain || lanes.is_some(), lanes: lanes.filter(|_| is_first), ..old };
        way.agenda = self.agendas.with(way.agenda, &[item]);
    }

    /// A mask that is `new` in the active lanes, and `old` in the others.
    pub fn blend(&mut self, way: Way, old: Operand, new: Operand) -> Operand {
        let (table, exec) = (self.table, self.exec);
        match (old, new) {
            _ if old == new || old == Operand::Undefined => new,
            (_, Operand::Constant(0)) => self.mask(way, table.and_not, &[old, exec]),
            (_, Operand::Constant(_)) => self.mask(way, table.or, &[old, exec]),
            (Operand::Constant(0), _) => self.mask(way, table.and, &[new, exec]),
            (Operand::Constant(_), _) => self.mask(way, table.or_not, &[new, exec]),
            _ => {
                let parts = [self.mask(way, table.and_not, &[old, exec]), self.mask(way, table.and, &[new, exec])];
                self.mask(way, table.or, &parts)
            }
        }
    }

    /// Leads `ways` to one new block, with phis for the variables on which they differ. `result` gives the register for
    /// the phi of a variable that is no mask.
    pub fn merge(&mut self, ways: &[Way], mut result: impl FnMut(&mut Self, Key) -> Operand) -> Way {
        if let [only] = ways {
            return self.advance(*only);
        }
        let owned: SmallVec<[Way; 4]> = ways.iter().map(|&way| self.own(way)).collect();
        let block = self.function.blocks.push(BlockData::default());
        owned.into_iter().for_each(|way| self.connect(way, block));

        let mut rests: SmallVec<[Agenda; 4]> = ways.iter().map(|way| way.agenda).collect();
        let mut merged = SmallVec::<[Item; 4]>::new();
        while rests.iter().any(|&rest| rest != rests[0])
            && let Some(key) = rests.iter().filter_map(|&rest| self.agendas.first(rest)).min()
        {
            let items: SmallVec<[Item; 4]> = rests.iter_mut().map(|rest| self.agendas.seek(rest, key)).collect();
            let mut values: SmallVec<[Operand; 4]> = items.iter().map(|item| item.value).collect();
            let some = values.iter().copied().find(|&value| value != Operand::Undefined).unwrap_or(Operand::Undefined);
            let is_constant = matches!(some, Operand::Constant(_));
            let is_certain = items.iter().all(|item| item.is_certain);
            if values.iter().all(|&value| value == some || is_constant && value == Operand::Undefined) {
                merged.push(Item { value: some, is_certain, ..items[0] });
                continue;
            }
            let value = if key.phi.is_some() { result(self, key) } else { self.new_scalar(self.exec.width()) };
            for (operand, way) in values.iter_mut().zip(ways) {
                if way.side.is_some() && matches!(operand, Operand::Constant(_)) {
                    // The edge then needs no code, and so no jump.
                    let early = self.new_scalar(value.width());
                    copy_before_branch(self.function, way.block, early, std::mem::replace(operand, early));
                }
            }
            let phi = self.function.inst(op::PHI, &[value], &values);
            self.function.blocks[block].insts.push(phi);
            merged.push(Item { is_certain, ..Item::new(key, value) });
        }
        let lanes = if ways.iter().all(|way| way.lanes == ways[0].lanes) { ways[0].lanes } else { self.new_lanes() };
        Way { block, side: None, agenda: self.agendas.with(rests[0], &merged), lanes }
    }
}
