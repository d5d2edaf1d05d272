//! Replaces divergent branches by changes of the exec mask, and so makes the wave graph.
//!
//! Needs virtual registers, and the order of blocks that [`structurize`](crate::passes::structurize) gives. The wave
//! always runs the earliest block at which a lane waits, so lanes meet again at every join and after every loop. A
//! branch on which they agree stays as it is.
//!
//! One forward walk carries an agenda along each edge. It has a mask for each block at which lanes may wait,
//! and the values so far of that block's scalar phis. A *gate* before such a block makes the mask the exec mask, and
//! skips to the next block on the agenda if it is empty. Three cases keep the common shapes short:
//!
//! - A branch puts all its lanes in the mask of the block where they all meet, so no edge to that block has to.
//! - The mask of an `else` is not kept, since its gate can compute it.
//! - A block that only stands on an edge is a *detour*, which runs between two changes of the exec mask right after its
//!   branch. Most are still empty after allocation, and then [`layout`](super::layout) makes one change of the two.
//!
//! No edge enters the blocks that a block dominates other than through it, so scalar definitions still dominate their
//! uses. The time is linear in the blocks, times the depth of the loops and the masks that unstructured edges pass.

mod agenda;
mod phis;
mod shape;
mod wave;

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use self::agenda::{Item, Key, Lanes};
use self::shape::{Blocks, Shape, has_divergent_branch};
use self::wave::{Wave, Way};
use super::{BlockData, FixedRegister, Function, Inst, Operand};
use crate::ir::{Block, Opcode, op};
use crate::target::{Subtarget, Traits};

/// As the class of that name in `core/masks.td`.
pub struct MaskInstructions {
    pub exec: &'static FixedRegister,
    pub narrow: Opcode,
    pub narrow_not: Opcode,
    pub copy: Opcode,
    pub and: Opcode,
    pub and_not: Opcode,
    pub or: Opcode,
    pub or_not: Opcode,
    pub xor: Opcode,
    pub skip: Opcode,
    pub end: Opcode,
    pub harmless: Traits,
    pub harmful: Traits,
    pub inert: Traits,
    pub skip_cost: u32,
}

pub fn run(function: &mut Function, target: &Subtarget, table: &MaskInstructions) {
    phis::clear_edges(function, target);
    if !function.blocks.values().any(|data| data.sheds_lanes || has_divergent_branch(data)) {
        return;
    }
    let scalar_phis = phis::take_scalar(function, target);
    let is_bare = |data: &BlockData| {
        data.insts.iter().all(|inst| inst.opcode == op::COPY && function.has_lanes(function.results(inst)[0], target))
    };
    let shape = Shape::new(function, is_bare);
    let old = std::mem::take(&mut function.blocks);
    let mut edge_positions = vec![0; old.len()];
    for data in old.values() {
        data.predecessors.iter().zip(0..).for_each(|(from, position)| edge_positions[from.index()] = position);
    }
    function.blocks.reserve(3 * old.len());
    let mut walk = Walk {
        wave: Wave::new(function, table, target.bank_for(false)),
        shape: &shape,
        scalar_phis: &scalar_phis,
        edge_positions,
        stops: old.keys().map(|_| Stop::default()).collect(),
        old,
    };
    walk.old.keys().filter(|&block| !shape.is_detour(block)).for_each(|block| walk.visit(block));
    walk.link_lanes();
}

/// What the active lanes are to the gate that the wave comes to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Active {
    /// There are none.
    Empty,
    /// They are bound for its block, and are in its mask.
    Counted,
    /// They are bound for its block, and are not in its mask.
    Uncounted,
    /// They wait for a later block.
    Others,
}

/// A divergent branch whose second side has yet to run.
#[derive(Clone, Copy)]
struct Else {
    saved: Operand,
    condition: Operand,
    is_true_side: bool,
    first_side: Lanes,
}

/// What the walk has gathered for a block of the lane graph.
#[derive(Default)]
struct Stop {
    ways: SmallVec<[(Way, Active); 2]>,
    /// Its mask holds the lanes of the blocks from the one in hand to this one.
    counts_up_to: Option<Block>,
    otherwise: Option<Else>,
    /// For a header, the phis of the variables that its loop sets.
    carried: Vec<(Key, Inst)>,
    /// Its number in the new function.
    renamed: Option<Block>,
}

struct Walk<'a> {
    wave: Wave<'a>,
    old: Blocks,
    shape: &'a Shape,
    /// Those of headers aside, whose edges are the same in both graphs.
    scalar_phis: &'a SecondaryMap<Block, Vec<Inst>>,
    /// For a block with one successor, its position among that one's predecessors.
    edge_positions: Vec<usize>,
    stops: Vec<Stop>,
}

impl Walk<'_> {
    fn visit(&mut self, block: Block) {
        let mut way = self.gather(block);
        if self.shape.is_divergent(block) {
            self.carry(block, &mut way);
        }
        let is_divergent = has_divergent_branch(&self.old[block]);
        self.fill(block, way);
        match self.old[block].successors[..] {
            [] => {}
            [header] if header <= block => self.repeat(header, way),
            [to] => {
                if self.shape.is_divergent(to) {
                    self.count_in(block, &mut way, self.wave.exec);
                }
                self.set_phis(block, &mut way);
                self.travel(block, way, to);
            }
            _ if is_divergent => self.part(block, way),
            _ => (0..2).for_each(|side| self.branch(block, Way { side: Some(side), ..way })),
        }
    }

    /// Makes the block of `way` the place of `block`.
    fn fill(&mut self, block: Block, way: Way) {
        let (data, mut insts) = (&mut self.wave.function.blocks[way.block], std::mem::take(&mut self.old[block].insts));
        let phi_count = insts.iter().take_while(|inst| inst.opcode == op::PHI).count();
        insts.splice(phi_count..phi_count, data.insts.drain(..));
        (data.insts, data.has_lanes, self.stops[block.index()].renamed) = (insts, true, Some(way.block));
    }

    fn link_lanes(&mut self) {
        let rename = |blocks: &[Block]| blocks.iter().filter_map(|block| self.stops[block.index()].renamed).collect();
        for (old, stop) in self.old.values().zip(&self.stops) {
            let data = &mut self.wave.function.blocks[stop.renamed.expect("every block was visited")];
            (data.lane_predecessors, data.lane_successors) = (rename(&old.predecessors), rename(&old.successors));
        }
    }

    /// The result of the phi that `key` stands for.
    fn phi_result(&self, key: Key) -> Option<Operand> {
        key.phi.map(|position| self.wave.function.results(&self.scalar_phis[key.block][position as usize])[0])
    }

    /// Leads `ways` to a new block. If that is the last merge before `last_for`, it defines that block's phis.
    fn merge(&mut self, ways: &[Way], last_for: Option<Block>) -> Way {
        self.wave.merge(ways, |wave, key| {
            let result = wave.function.results(&self.scalar_phis[key.block][key.phi.unwrap_or(0) as usize])[0];
            if Some(key.block) == last_for { result } else { wave.new_scalar(result.width()) }
        })
    }

    /// Leads all ways to `block` to a new block that defines its scalar phis.
    fn gather(&mut self, block: Block) -> Way {
        let ways = std::mem::take(&mut self.stops[block.index()].ways);
        if ways.is_empty() {
            let block = self.wave.function.blocks.push(BlockData::default());
            return Way { block, side: None, agenda: Default::default(), lanes: self.wave.new_lanes() };
        }
        let is_gated = |way: &Way| self.wave.agendas.first(way.agenda) == Some(Key::mask(block));
        let mut direct: SmallVec<[Way; 4]> = ways.iter().map(|entry| entry.0).filter(|way| !is_gated(way)).collect();
        let mut gated: SmallVec<[_; 4]> = ways.iter().copied().filter(|(way, _)| is_gated(way)).collect();
        if !gated.is_empty() {
            direct.push(self.gate(block, &mut gated, direct.is_empty()));
        }
        let mut way = self.merge(&direct, Some(block));
        for position in 0..self.scalar_phis[block].len() {
            let key = Key { block, phi: Some(position as u32) };
            let value = self.wave.agendas.seek(&mut way.agenda, key).value;
            if let Some(result) = self.phi_result(key).filter(|&result| result != value) {
                self.wave.push(way, op::COPY, &[result], &[value]);
            }
        }
        way
    }

    /// Activates the lanes that wait at `block`, and gives the way on if there are any.
    fn gate(&mut self, block: Block, ways: &mut [(Way, Active)], is_only_way: bool) -> Way {
        let (key, table, exec) = (Key::mask(block), self.wave.table, self.wave.exec);
        let has_lanes = |&(way, active): &(Way, Active)| {
            matches!(active, Active::Counted | Active::Uncounted)
                || self.wave.agendas.seek(&mut { way.agenda }, key).is_certain
        };
        let is_certain = ways.iter().all(has_lanes);
        if ways.iter().any(|entry| entry.1 == Active::Others) {
            for (way, active) in ways.iter_mut().filter(|entry| entry.1 == Active::Uncounted) {
                (*way, *active) = (self.wave.own(*way), Active::Counted);
                self.wave.park(way, block, exec, Some(way.lanes));
            }
        }
        let plain: SmallVec<[Way; 4]> = ways.iter().map(|entry| entry.0).collect();
        let mut way = self.merge(&plain, is_only_way.then_some(block));
        let waiting = self.wave.agendas.seek(&mut way.agenda, key);
        let otherwise = self.stops[block.index()].otherwise;
        let mut lanes = None;
        match otherwise {
            Some(Else { saved, first_side, .. }) if way.lanes == first_side => {
                self.wave.push(way, table.xor, &[exec], &[exec, saved])
            }
            Some(Else { saved, condition, is_true_side, .. }) => {
                self.wave.push(way, if is_true_side { table.and } else { table.and_not }, &[exec], &[saved, condition]);
            }
            None if ways.iter().any(|entry| entry.1 == Active::Uncounted) => {
                self.wave.push(way, table.or, &[exec], &[exec, waiting.value]);
            }
            None => {
                self.wave.save_or_restore(way, exec, waiting.value);
                lanes = waiting.lanes;
            }
        }
        way.lanes = lanes.unwrap_or_else(|| self.wave.new_lanes());

        // In a loop that all lanes leave together, they are here unless they wait further on in it.
        let (scope, later) = (self.shape.nest.innermost(block), self.wave.agendas.after(way.agenda, block));
        let limit = self.shape.nest.end(scope.filter(|&header| !self.shape.is_divergent(header)));
        if is_certain || self.wave.agendas.first(later).is_none_or(|next| next.block > limit) {
            return way;
        }
        let (empty, way) = self.wave.test(way, otherwise.is_some());
        self.move_on(Way { agenda: later, ..empty }, Active::Empty);
        way
    }

    /// Goes to the gate of the first block on the agenda.
    fn move_on(&mut self, way: Way, active: Active) {
        let next = self.wave.agendas.first(way.agenda).expect("lanes that are not active wait somewhere");
        self.stops[next.block.index()].ways.push((way, active));
    }

    fn is_counted(&self, from: Block, to: Block) -> bool {
        Some(from) <= self.stops[to.index()].counts_up_to
    }

    /// Adds `mask`, which has the lanes of `block`, to that of the block where they all meet.
    fn count_in(&mut self, block: Block, way: &mut Way, mask: Operand) {
        if let Some(rejoin) = self.shape.rejoin(block).filter(|&rejoin| !self.is_counted(block, rejoin)) {
            self.wave.park(way, rejoin, mask, Some(way.lanes));
            self.stops[rejoin.index()].counts_up_to = Some(self.shape.region_end(block));
        }
    }

    /// Gives the scalar phis of the one successor of `from` their values for that edge, in the active lanes.
    fn set_phis(&mut self, from: Block, way: &mut Way) {
        let (block, mut rest) = (self.old[from].successors[0], way.agenda);
        let mut items = SmallVec::<[Item; 4]>::new();
        for (phi, position) in self.scalar_phis[block].iter().zip(0..) {
            let (key, new) = (
                Key { block, phi: Some(position) },
                self.wave.function.operands(phi)[self.edge_positions[from.index()]],
            );
            if new != Operand::Undefined {
                let old = if phi.aux == 1 { self.wave.agendas.seek(&mut rest, key).value } else { Operand::Undefined };
                items.push(Item::new(key, self.wave.blend(*way, old, new)));
            }
        }
        way.agenda = self.wave.agendas.with(way.agenda, &items);
    }

    /// Takes all active lanes from `from` to `to`. They wait there if other lanes wait at an earlier block.
    fn travel(&mut self, from: Block, mut way: Way, to: Block) {
        let is_counted = self.is_counted(from, to);
        if self.wave.agendas.first(way.agenda).is_none_or(|next| next.block >= to) {
            return self.stops[to.index()]
                .ways
                .push((way, if is_counted { Active::Counted } else { Active::Uncounted }));
        } else if !is_counted {
            way = self.wave.own(way);
            let lanes = way.lanes;
            self.wave.park(&mut way, to, self.wave.exec, Some(lanes));
        }
        self.move_on(way, Active::Others);
    }

    /// One side of a uniform branch.
    fn branch(&mut self, block: Block, mut way: Way) {
        let mut to = self.old[block].successors[usize::from(way.side.unwrap_or(0))];
        // No lane waits in a loop that all leave together, though another path may have put its blocks on the agenda.
        if let Some(header) = self.shape.loops_left(block, to).take_while(|&left| !self.shape.is_divergent(left)).last()
        {
            way.agenda = self.wave.agendas.after(way.agenda, self.shape.nest.end(Some(header)));
        }
        if self.shape.is_detour(to) {
            way = self.wave.advance(way);
            self.fill(to, way);
            self.set_phis(to, &mut way);
            to = self.old[to].successors[0];
        }
        self.travel(block, way, to);
    }

    /// A divergent branch. The wave goes on with the lanes of one side.
    fn part(&mut self, block: Block, way: Way) {
        let (table, exec) = (self.wave.table, self.wave.exec);
        let branch = self.wave.function.blocks[way.block].insts.pop().expect("it ends in its branch");
        let condition = self.wave.function.operands(&branch)[0];
        let (yes, no) = (self.old[block].successors[0], self.old[block].successors[1]);
        let is_true_first = self.shape.is_detour(no) || !self.shape.is_detour(yes) && yes < no;
        let (first, mut second) = if is_true_first { (yes, no) } else { (no, yes) };
        let is_detour = self.shape.is_detour(second);

        let mut way = self.wave.advance(way);
        if is_detour {
            // The lanes of the other side get these values too, and their own before they come to the phis.
            self.set_phis(second, &mut way);
        }
        let saved =
            self.wave.mask(way, if is_true_first != is_detour { table.narrow } else { table.narrow_not }, &[condition]);
        if is_detour {
            let (empty, taken) = self.wave.test(way, true);
            let taken = self.wave.advance(taken);
            self.fill(second, taken);
            way = self.merge(&[empty, taken], None);
            self.wave.push(way, table.xor, &[exec], &[exec, saved]);
            second = self.old[second].successors[0];
        }
        self.count_in(block, &mut way, saved);
        way.lanes = self.wave.new_lanes();
        if self.is_counted(block, second) {
        } else if is_detour || self.shape.nest.is_exit(block, second) {
            let others = self.wave.mask(way, table.xor, &[saved, exec]);
            self.wave.park(&mut way, second, others, None);
        } else {
            let otherwise = Else { saved, condition, is_true_side: !is_true_first, first_side: way.lanes };
            self.stops[second.index()].otherwise = Some(otherwise);
            way.agenda = self.wave.agendas.with(way.agenda, &[Item::new(Key::mask(second), saved)]);
        }
        let (empty, way) = self.wave.test(way, true);
        self.move_on(empty, Active::Empty);
        self.travel(block, way, first);
    }

    /// Makes phis at the header of a divergent loop for the variables that its exits set.
    fn carry(&mut self, header: Block, way: &mut Way) {
        let mut keys = Vec::new();
        for mut block in self.shape.nest.exits(header, |block| &self.old[block].successors) {
            if self.shape.is_detour(block) {
                block = self.old[block].successors[0];
                keys.extend((0..self.scalar_phis[block].len() as u32).map(|phi| Key { block, phi: Some(phi) }));
            }
            keys.extend((!self.is_counted(header, block)).then_some(Key::mask(block)));
        }
        keys.sort_unstable();
        keys.dedup();
        let (mut rest, mut items) = (way.agenda, Vec::new());
        for key in keys {
            let initial = self.wave.agendas.seek(&mut rest, key);
            let value = self.wave.new_scalar(self.phi_result(key).unwrap_or(self.wave.exec).width());
            let phi = self.wave.function.inst(op::PHI, &[value], &[initial.value, value]);
            self.wave.function.blocks[way.block].insts.push(phi);
            self.stops[header.index()].carried.push((key, phi));
            items.push(Item { value, lanes: None, ..initial });
        }
        (way.agenda, way.lanes) = (self.wave.agendas.with(way.agenda, &items), self.wave.new_lanes());
    }

    /// The back edge.
    fn repeat(&mut self, header: Block, mut way: Way) {
        let stop = &self.stops[header.index()];
        self.wave.connect(way, stop.renamed.expect("a header precedes its latch"));
        for (key, phi) in &stop.carried {
            self.wave.function.operands_mut(phi)[1] = self.wave.agendas.seek(&mut way.agenda, *key).value;
        }
    }
}
