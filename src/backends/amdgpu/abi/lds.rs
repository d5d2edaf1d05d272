//! The addresses of LDS variables, and the bytes that each kernel takes.
//!
//! A function's code is shared by the kernels that reach it, so a variable that it names has one address in all of
//! them. A kernel's memory holds, in order: the variables that functions share among most kernels, those that are shared
//! in other ways, and its own. The first and the last group are packed as LLVM packs them, so that sizes agree. Arrays
//! of no size all start at the end, where the launch adds its dynamic memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use tdforge_codegen_core::analysis::calls::CallGraph;
use tdforge_codegen_core::ir::{Symbol, SymbolId, display_name, op};
use tdforge_codegen_core::{Diagnostic, Result, Unit};

pub const SPACE: u16 = 3;

#[derive(Default)]
pub struct Layout {
    /// By variable, for those that a function names.
    shared: FxHashMap<SymbolId, u32>,
    /// By kernel and variable.
    own: FxHashMap<(SymbolId, SymbolId), u32>,
    kernels: FxHashMap<SymbolId, Memory>,
    stranded: FxHashSet<SymbolId>,
}

#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub bytes: u32,
    pub has_dynamic: bool,
}

#[derive(Clone, Copy)]
struct Variable {
    id: SymbolId,
    size: u64,
    /// Raised to suit the widest access that its size allows.
    align: u64,
    type_align: u64,
}

/// One kernel while its memory is laid out.
struct Group {
    kernel: SymbolId,
    own: Vec<Variable>,
    /// The alignment of its dynamic memory, if it has any, and whether a function names that.
    dynamic: Option<u64>,
    shares_dynamic: bool,
    end: u64,
}

impl Layout {
    pub fn address(&self, function: SymbolId, variable: SymbolId) -> Option<u32> {
        self.own.get(&(function, variable)).or_else(|| self.shared.get(&variable)).copied()
    }

    pub fn memory(&self, kernel: SymbolId) -> Memory {
        self.kernels.get(&kernel).copied().unwrap_or_default()
    }

    /// Whether the function names a variable that has no memory, since no kernel reaches the function.
    pub fn is_stranded(&self, function: SymbolId) -> bool {
        self.stranded.contains(&function)
    }

    /// `limit` is the most bytes that a kernel may take.
    pub fn new(unit: &Unit, graph: &CallGraph, kernels: &[SymbolId], limit: u64) -> Result<Layout> {
        let symbols = &unit.module.symbols;
        let named = |function: SymbolId| {
            let uses = graph.uses[function].symbols.iter().copied();
            uses.filter(|&id| symbols[id].space == SPACE && symbols[id].variable().is_some())
        };
        let mut layout = Layout::default();
        let mut variables = FxHashMap::default();
        for id in graph.uses.keys().flat_map(named) {
            variables.insert(id, variable(unit, id, &symbols[id], limit)?);
        }
        if variables.is_empty() {
            return Ok(layout);
        }

        // For each variable that a function names: the positions of the kernels that reach such a function.
        let mut users = BTreeMap::<SymbolId, Vec<usize>>::new();
        let mut reached: FxHashSet<SymbolId> = kernels.iter().copied().collect();
        for (position, &kernel) in kernels.iter().enumerate() {
            for function in graph.reach(kernel).into_iter().filter(|&function| function != kernel) {
                reached.insert(function);
                for id in named(function) {
                    let list = users.entry(id).or_default();
                    list.extend((list.last() != Some(&position)).then_some(position));
                }
            }
        }
        for function in graph.uses.keys().filter(|function| !reached.contains(function)) {
            for id in named(function).filter(|id| !users.contains_key(id)) {
                layout.stranded.insert(function);
                layout.own.insert((function, id), 0);
            }
        }

        let mut groups = Vec::new();
        for (position, &kernel) in kernels.iter().enumerate() {
            let through_functions = users.iter().filter(|(_, list)| list.contains(&position)).map(|(&id, _)| id);
            let is_other = |id: &SymbolId| users.get(id).is_none_or(|list| !list.contains(&position));
            let all = through_functions.chain(named(kernel).filter(is_other)).map(|id| variables[&id]);
            let (dynamic, own): (Vec<_>, Vec<_>) = all.partition(|variable| variable.size == 0);
            let shares_dynamic = dynamic.iter().any(|variable| !is_other(&variable.id));
            groups.push(Group { kernel, own, dynamic: dynamic.iter().map(|v| v.align).max(), shares_dynamic, end: 0 });
        }
        layout.place_shared(&users, &variables, &mut groups);
        for group in &mut groups {
            group.end = pack(&group.own, group.end, |id, address| {
                layout.own.insert((group.kernel, id), address as u32);
                if users.get(&id).is_some_and(|list| list.iter().any(|&user| kernels[user] == group.kernel)) {
                    layout.shared.insert(id, address as u32);
                }
            });
        }

        let sharers = || groups.iter().filter(|group| group.shares_dynamic);
        let shared_end = (sharers().map(|group| group.end).max().unwrap_or(0))
            .next_multiple_of(sharers().filter_map(|group| group.dynamic).max().unwrap_or(1));
        let is_dynamic = |id: &SymbolId| variables[id].size == 0;
        layout.shared.extend(users.keys().copied().filter(is_dynamic).map(|id| (id, shared_end as u32)));
        for group in &groups {
            let bytes =
                if group.shares_dynamic { shared_end } else { group.end.next_multiple_of(group.dynamic.unwrap_or(1)) };
            if bytes > limit {
                let (symbol, processor) = (&symbols[group.kernel], unit.target.features.processor());
                let message = format!("the kernel needs {bytes} bytes of LDS, and the limit of {processor} is {limit}");
                return Err(Diagnostic::at(symbol.offset, message));
            }
            layout.own.extend(named(group.kernel).filter(is_dynamic).map(|id| ((group.kernel, id), bytes as u32)));
            layout.kernels.insert(group.kernel, Memory { bytes: bytes as u32, has_dynamic: group.dynamic.is_some() });
        }
        Ok(layout)
    }

    /// Places the variables that functions name for several kernels, and takes them out of those kernels' own.
    fn place_shared(
        &mut self,
        users: &BTreeMap<SymbolId, Vec<usize>>,
        variables: &FxHashMap<SymbolId, Variable>,
        groups: &mut [Group],
    ) {
        let mut by_users = BTreeMap::<(Reverse<usize>, &[usize]), Vec<Variable>>::new();
        for (id, list) in users.iter().filter(|(id, list)| list.len() > 1 && variables[id].size != 0) {
            by_users.entry((Reverse(list.len()), list)).or_default().push(variables[id]);
        }
        for ((_, list), members) in by_users {
            let start = list.iter().map(|&user| groups[user].end).max().unwrap_or(0);
            let end = pack(&members, start, |id, address| _ = self.shared.insert(id, address as u32));
            let placed: FxHashSet<SymbolId> = members.iter().map(|member| member.id).collect();
            for &user in list {
                groups[user].end = end;
                groups[user].own.retain(|variable| !placed.contains(&variable.id));
            }
        }
    }
}

fn variable(unit: &Unit, id: SymbolId, symbol: &Symbol, limit: u64) -> Result<Variable> {
    let refuse = |why: String| Diagnostic::at(symbol.offset, format!("`@{}` {why}", display_name(&symbol.name)));
    let declared = symbol.variable().filter(|declared| unit.layout.is_sized(declared.ty));
    let declared = declared.ok_or_else(|| refuse("is in LDS, but its type has no size".to_owned()))?;
    let (size, type_align) = (unit.layout.size(declared.ty), unit.layout.align(declared.ty).bytes());
    if size != 0 && declared.initializer.is_some_and(|value| unit.module.constants[value].opcode != op::UNDEF) {
        return Err(refuse("is in LDS, which cannot have an initial value".to_owned()));
    } else if size > limit {
        let processor = unit.target.features.processor();
        return Err(refuse(format!("takes {size} bytes of LDS, and the limit of {processor} is {limit}")));
    }
    let align = symbol.align.map_or(type_align, |align| align.bytes()).max(size.next_power_of_two().min(16));
    Ok(Variable { id, size, align, type_align })
}

/// Lays variables out like a struct that starts at or after `start`, and gives its end.
///
/// The next one is that which needs least padding, then the most aligned, then the largest.
fn pack(variables: &[Variable], start: u64, mut place: impl FnMut(SymbolId, u64)) -> u64 {
    let mut queues = BTreeMap::<u64, Vec<&Variable>>::new();
    variables.iter().for_each(|variable| queues.entry(variable.align).or_default().push(variable));
    queues.values_mut().for_each(|queue| queue.sort_by_key(|variable| (variable.size, Reverse(variable.id))));
    let start = start.next_multiple_of(queues.keys().last().copied().unwrap_or(1));
    let mut end = start;
    while let Some(variable) = (queues.iter_mut().filter(|(_, queue)| !queue.is_empty()))
        .min_by_key(|(align, _)| (end.next_multiple_of(**align), Reverse(**align)))
        .and_then(|(_, queue)| queue.pop())
    {
        end = end.next_multiple_of(variable.align);
        place(variable.id, end);
        end += variable.size;
    }
    start + (end - start).next_multiple_of(variables.iter().map(|variable| variable.type_align).max().unwrap_or(1))
}
