//! The instructions of one block as nodes, each with the earlier ones that it has to follow.

use std::ops::Range;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::Demand;
use crate::Context;
use crate::machine::{Function, Inst, Operand, Unit};
use crate::target::Properties;

/// Accesses to more objects than this share their queues.
const OBJECTS: u16 = 7;

pub struct Node {
    /// One instruction, or all those among which a fixed register is live.
    pub insts: Range<u32>,
    edges: Range<u32>,
    /// The first position that it can move up to. Nothing crosses an instruction with unknown effects.
    pub floor: u32,
    pub latency: u16,
    /// It neither touches memory nor bounds the others.
    pub is_pure: bool,
    pub is_load: bool,
    /// The edges that lead from it.
    pub followers: u32,
    /// Those that are there for its results or for memory.
    pub users: u32,
}

/// The latest accesses to one object, or to unknown ones, in one address space.
struct Queue {
    space: u16,
    object: u16,
    store: Option<u32>,
    loads: Vec<u32>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    edges: Vec<u32>,
    /// For each unit, one more than the node that defines it, or 0.
    definers: Vec<u32>,
    queues: Vec<Queue>,
}

impl Graph {
    #[inline]
    pub fn predecessors(&self, node: usize) -> &[u32] {
        let range = &self.nodes[node].edges;
        &self.edges[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn insts<'a>(&self, node: usize, insts: &'a [Inst]) -> &'a [Inst] {
        let range = &self.nodes[node].insts;
        &insts[range.start as usize..range.end as usize]
    }

    /// The units that a node defines.
    pub fn width(&self, node: usize, function: &Function, insts: &[Inst], per_lane: &[bool]) -> Demand {
        let mut width = Demand::default();
        let units = self.insts(node, insts).iter().flat_map(|inst| function.definitions(inst));
        units.for_each(|unit| width[usize::from(per_lane[unit.index()])] += 1);
        width
    }

    /// `insts` has no phis.
    pub fn build(&mut self, function: &Function, insts: &[Inst], cx: &Context) {
        self.nodes.clear();
        self.edges.clear();
        self.queues.clear();
        self.definers.resize(function.banks.len(), 0);
        let mut floor = 0;
        for range in bundles(function, insts) {
            let (index, first_edge) = (self.nodes.len() as u32, self.edges.len() as u32);
            let mut node = Node {
                insts: range.clone(),
                edges: 0..0,
                floor,
                latency: 0,
                is_pure: true,
                is_load: false,
                followers: 0,
                users: 0,
            };
            let mut is_bound = false;
            for inst in &insts[range.start as usize..range.end as usize] {
                let properties = cx.target.properties(inst.opcode);
                node.latency = node.latency.max(cx.target.instruction(inst.opcode).map_or(0, |info| info.latency));
                is_bound |= properties.intersects(Properties::SIDE_EFFECTS | Properties::TERMINATOR);
                if !is_bound && properties.intersects(Properties::MAY_LOAD | Properties::MAY_STORE) {
                    node.is_load = self.order_access(inst, properties, index, cx) && (node.is_pure || node.is_load);
                    node.is_pure = false;
                }
                for unit in function.uses(inst) {
                    self.follow(self.definer(unit), first_edge, index);
                }
                function.definitions(inst).for_each(|unit| self.definers[unit.index()] = index + 1);
            }
            self.edges[first_edge as usize..].iter().for_each(|&earlier| self.nodes[earlier as usize].users += 1);
            self.follow(floor.checked_sub(1), first_edge, index);
            if is_bound {
                self.edges.extend(floor..index);
                self.queues.clear();
                (node.is_pure, node.is_load, floor) = (false, false, index + 1);
            }
            node.edges = first_edge..self.edges.len() as u32;
            self.edges[first_edge as usize..].iter().for_each(|&earlier| self.nodes[earlier as usize].followers += 1);
            self.nodes.push(node);
        }
        insts.iter().flat_map(|inst| function.definitions(inst)).for_each(|unit| self.definers[unit.index()] = 0);
    }

    fn definer(&self, unit: Unit) -> Option<u32> {
        self.definers[unit.index()].checked_sub(1)
    }

    #[inline]
    fn follow(&mut self, earlier: Option<u32>, first_edge: u32, index: u32) {
        if let Some(earlier) = earlier
            && earlier != index
            && self.edges[first_edge as usize..].last() != Some(&earlier)
        {
            self.edges.push(earlier);
        }
    }

    /// Adds the edges that memory needs, and returns whether the instruction is a plain load.
    fn order_access(&mut self, inst: &Inst, properties: Properties, index: u32, cx: &Context) -> bool {
        let access = Some(inst.access()).filter(|_| properties.contains(Properties::HAS_ACCESS));
        let is_plain = access.is_none_or(|access| access.is_plain());
        let is_load = is_plain && !properties.contains(Properties::MAY_STORE);
        let (space, object) = match access.filter(|_| is_plain) {
            Some(access) if access.invariant() && is_load => return true,
            Some(access) => (access.space(), access.object().checked_sub(1).map_or(0, |object| object % OBJECTS + 1)),
            None => (cx.target.tables.generic_space, 0),
        };
        let own = self.queues.iter().position(|queue| (queue.space, queue.object) == (space, object));
        let own = own.unwrap_or_else(|| {
            self.queues.push(Queue { space, object, store: None, loads: Vec::new() });
            self.queues.len() - 1
        });
        // What came before the last store of this queue is ordered through it.
        let since = self.queues[own].store;
        for queue in &self.queues {
            if (object == 0 || queue.object == 0 || queue.object == object)
                && cx.target.spaces_overlap(queue.space, space)
            {
                let loads = queue.loads.iter().rev().copied().take_while(|&load| !is_load && Some(load) > since);
                self.edges.extend(loads.chain(queue.store).filter(|&earlier| earlier != index));
            }
        }
        if is_load {
            self.queues[own].loads.push(index)
        } else {
            self.queues[own].store = Some(index)
        }
        is_load
    }
}

/// Cuts a block wherever no fixed register is live.
fn bundles(function: &Function, insts: &[Inst]) -> Vec<Range<u32>> {
    let mut bundles: Vec<Range<u32>> = Vec::with_capacity(insts.len());
    // The last instruction that wrote each fixed register.
    let mut writers = SmallVec::<[(u16, u32); 4]>::new();
    for (inst, position) in insts.iter().zip(0..) {
        let mut start = position;
        for &operand in function.operands(inst) {
            if let Operand::Physical { first, .. } = operand
                && let Some(&(_, writer)) = writers.iter().find(|entry| entry.0 == first.0)
            {
                start = start.min(writer);
            }
        }
        while let Some(last) = bundles.pop_if(|last| last.end > start) {
            start = start.min(last.start);
        }
        bundles.push(start..position + 1);
        for &result in function.results(inst) {
            if let Operand::Physical { first, .. } = result {
                writers.retain(|entry| entry.0 != first.0);
                writers.push((first.0, position));
            }
        }
    }
    bundles
}
