//! Which functions of a module call which.
//!
//! Needs bodies as they were read. Building it takes one walk over the nodes, and one over the operands of each body
//! that names a function. No query recurses.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::Unit;
use crate::ir::{Body, SymbolId, Value, op};

#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// Every symbol that the body names.
    pub symbols: Vec<SymbolId>,
    /// The functions that it calls by name, intrinsics aside. Each stands once.
    pub callees: Vec<SymbolId>,
    pub calls_indirectly: bool,
}

#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    pub uses: SecondaryMap<SymbolId, Uses>,
    /// The functions that an indirect call may reach without leaving the module.
    pub address_taken: Vec<SymbolId>,
}

fn is_callable(unit: &Unit, id: SymbolId) -> bool {
    let symbol = &unit.module.symbols[id];
    symbol.function().is_some_and(|function| !symbol.is_intrinsic() && !unit.is_kernel(function))
}

fn named_symbols(body: &Body) -> impl Iterator<Item = SymbolId> {
    (0..body.value_count()).filter_map(|index| body.as_symbol(Value::new(index)))
}

impl CallGraph {
    pub fn new<'a>(unit: &Unit, bodies: impl Iterator<Item = &'a (SymbolId, Body)>) -> CallGraph {
        let (mut graph, module) = (CallGraph::default(), unit.module);
        graph.address_taken.extend(named_symbols(&module.constants));
        for (id, body) in bodies {
            let mut uses = Uses { symbols: named_symbols(body).collect(), ..Uses::default() };
            for call in body.insts().filter(|&inst| body[inst].opcode == op::CALL) {
                match body.as_symbol(body.operand(call, 0)).filter(|&id| module.symbols[id].function().is_some()) {
                    Some(callee) => uses.callees.extend(is_callable(unit, callee).then_some(callee)),
                    None => uses.calls_indirectly = true,
                }
            }
            uses.callees.sort_unstable();
            uses.callees.dedup();
            if uses.symbols.iter().any(|&id| is_callable(unit, id)) {
                for value in (0..body.value_count()).map(Value::new) {
                    let operands = &body.operands(value)[usize::from(body[value].opcode == op::CALL)..];
                    graph.address_taken.extend(operands.iter().filter_map(|&operand| body.as_symbol(operand)));
                }
            }
            graph.uses[*id] = uses;
        }
        graph.address_taken.retain(|&id| is_callable(unit, id));
        graph.address_taken.sort_unstable();
        graph.address_taken.dedup();
        graph
    }

    /// `root` and every function that may run while it does, each after those that it calls, cycles aside.
    pub fn reach(&self, root: SymbolId) -> Vec<SymbolId> {
        let (mut order, mut stack) = (Vec::new(), vec![(root, 0)]);
        let mut seen = rustc_hash::FxHashSet::from_iter([root]);
        while let Some((id, next)) = stack.pop() {
            let uses = &self.uses[id];
            let indirect = if uses.calls_indirectly { &self.address_taken[..] } else { &[] };
            match uses.callees.get(next).or_else(|| indirect.get(next - uses.callees.len())) {
                Some(&callee) => {
                    stack.push((id, next + 1));
                    stack.extend(seen.insert(callee).then_some((callee, 0)));
                }
                None => order.push(id),
            }
        }
        order
    }

    /// Calls `inherit(caller, callee)` for each direct call, and again after it has said that the callee changed.
    pub fn propagate(&self, mut inherit: impl FnMut(SymbolId, SymbolId) -> bool) {
        let mut callers = SecondaryMap::<SymbolId, Vec<SymbolId>>::new();
        for (caller, uses) in self.uses.iter() {
            uses.callees.iter().for_each(|&callee| callers[callee].push(caller));
        }
        let mut changed: Vec<SymbolId> = callers.keys().collect();
        while let Some(callee) = changed.pop() {
            changed.extend(callers[callee].iter().filter(|&&caller| inherit(caller, callee)));
        }
    }
}
