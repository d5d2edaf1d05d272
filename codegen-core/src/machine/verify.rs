//! Checks what [the module](super) promises of a machine function. An error here is a fault of the compiler.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Function, Inst, Operand, Unit};
use crate::analysis::cfg::Dominators;
use crate::ir::{self, Block, Body, op};
use crate::pipeline::Subject;
use crate::target::{Execution, Properties};
use crate::{Context, Diagnostic, Result};

impl Subject for Function {
    fn sign(&mut self, pass: &'static str, trace: &mut crate::explain::Trace) {
        let insts = self.blocks.values_mut().flat_map(|block| &mut block.insts);
        insts.for_each(|inst| inst.offset = trace.sign(inst.offset, inst.opcode, pass));
    }

    fn print(&self, cx: &Context) -> String {
        self.display(cx)
    }

    fn verify(&self, cx: &Context) -> Result<()> {
        let is_virtual =
            self.insts().flat_map(|inst| self.all(inst)).any(|operand| matches!(operand, Operand::Virtual { .. }));
        for lanes in [false, true] {
            let graph = Graph { function: self, cx, lanes };
            graph.check_edges()?;
            if is_virtual {
                graph.check_shape()?;
                graph.check_values()?;
            }
        }
        Ok(())
    }
}

/// The lane graph or the wave graph.
struct Graph<'a> {
    function: &'a Function,
    cx: &'a Context<'a>,
    lanes: bool,
}

impl Graph<'_> {
    fn require(&self, holds: bool, block: Block, fault: impl FnOnce() -> String) -> Result<()> {
        let graph = if self.lanes { "lane" } else { "wave" };
        if holds { Ok(()) } else { Err(Diagnostic::new(format!("in the {graph} graph, {block} {}", fault()))) }
    }

    fn check_edges(&self) -> Result<()> {
        let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
        for (block, data) in self.function.blocks.iter() {
            outgoing.extend(data.successors_in(self.lanes).iter().map(|&to| (block, to)));
            incoming.extend(data.predecessors_in(self.lanes).iter().map(|&from| (from, block)));
        }
        outgoing.sort_unstable();
        incoming.sort_unstable();
        let difference = (0..outgoing.len().max(incoming.len())).find(|&i| outgoing.get(i) != incoming.get(i));
        match difference.and_then(|index| outgoing.get(index).into_iter().chain(incoming.get(index)).min()) {
            Some(&(from, to)) => self.require(false, from, || format!("and {to} disagree about their edges")),
            None => Ok(()),
        }
    }

    fn check_shape(&self) -> Result<()> {
        let (blocks, target) = (&self.function.blocks, self.cx.target);
        for (block, data) in blocks.iter() {
            let (successors, predecessors) = (data.successors_in(self.lanes), data.predecessors_in(self.lanes));
            if self.lanes && !data.has_lanes {
                self.require(successors.is_empty() && predecessors.is_empty(), block, || {
                    "has edges but no lanes".into()
                })?;
                let is_per_lane = |inst: &Inst| {
                    target.instruction(inst.opcode).is_some_and(|info| info.runs == Execution::InEachLane)
                };
                self.require(!data.insts.iter().any(is_per_lane), block, || "has vector work but no lanes".into())?;
                continue;
            }
            let is_entered = block == Block::ENTRY || predecessors.iter().any(|&from| from < block);
            self.require(is_entered, block, || "has no earlier predecessor".into())?;
            let is_critical =
                successors.len() > 1 && successors.iter().any(|&to| blocks[to].predecessors_in(self.lanes).len() > 1);
            self.require(!is_critical, block, || "has a critical edge".into())?;
            let has_late_phi = data.insts[data.phis().len()..].iter().any(|inst| inst.opcode == op::PHI);
            self.require(!has_late_phi, block, || "has a phi after its start".into())?;
            let ends_in_branch =
                data.insts.last().is_some_and(|last| target.properties(last.opcode).contains(Properties::TERMINATOR));
            self.require(data.successors.len() < 2 || ends_in_branch, block, || "does not end in its branch".into())?;
        }
        Ok(())
    }

    fn dominators(&self) -> Dominators {
        let mut outline = Body::default();
        outline.blocks.extend(self.function.blocks.values().map(|data| ir::BlockData {
            insts: Vec::new(),
            successors: data.successors_in(self.lanes).into(),
            predecessors: data.predecessors_in(self.lanes).into(),
        }));
        Dominators::new(&outline)
    }

    fn holds(&self, unit: &Unit) -> bool {
        self.cx.target.is_per_lane(self.function.banks[*unit]) == self.lanes
    }

    fn check_values(&self) -> Result<()> {
        let (function, dominators) = (self.function, self.dominators());
        let mut places = SecondaryMap::<Unit, Option<(Block, usize)>>::new();
        for (block, data) in function.blocks.iter() {
            let is_natural = |&to: &Block| to > block || dominators.dominates(to, block);
            self.require(data.successors_in(self.lanes).iter().all(is_natural), block, || {
                "goes back, but not to a header".into()
            })?;
            for (position, inst) in data.insts.iter().enumerate() {
                for unit in function.definitions(inst).filter(|unit| self.holds(unit)) {
                    let is_new = places[unit].replace((block, position)).is_none();
                    self.require(is_new, block, || format!("defines unit {} again", unit.index()))?;
                }
            }
        }
        let check_use = |operand: Operand, block: Block, position: usize| {
            function.units(operand).iter().filter(|unit| self.holds(unit)).try_for_each(|&unit| {
                let reaches =
                    |(home, at)| if home == block { at < position } else { dominators.dominates(home, block) };
                let fault = || format!("uses unit {}, which is not defined on every path there", unit.index());
                self.require(dominators.is_reachable(block) && places[unit].is_some_and(reaches), block, fault)
            })
        };
        for (block, data) in function.blocks.iter() {
            for (position, inst) in data.insts.iter().enumerate() {
                let operands = function.operands(inst);
                if inst.opcode != op::PHI {
                    operands.iter().try_for_each(|&operand| check_use(operand, block, position))?;
                } else {
                    let predecessors =
                        data.predecessors_in(function.has_lanes(function.results(inst)[0], self.cx.target));
                    self.require(operands.len() == predecessors.len(), block, || "has a phi that misses edges".into())?;
                    operands
                        .iter()
                        .zip(predecessors)
                        .try_for_each(|(&operand, &from)| check_use(operand, from, usize::MAX))?;
                }
            }
        }
        Ok(())
    }
}
