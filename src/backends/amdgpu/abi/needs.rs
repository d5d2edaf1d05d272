//! Which entry values and hidden arguments each function can use, with its callees.
//!
//! A callee whose code we do not have needs all that its attributes do not give up. It costs a look at each symbol that
//! a body names, and one walk over a body that takes the address of the hidden arguments.

use std::ops::{BitOr, Range, Sub};

use cranelift_entity::SecondaryMap;
use tdforge_codegen_core::Unit;
use tdforge_codegen_core::analysis::calls::CallGraph;
use tdforge_codegen_core::analysis::pointers;
use tdforge_codegen_core::ir::{Body, Function, FunctionFlags, Linkage, Opcode, Symbol, SymbolId, Value, op};
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::data::{CodeObjectVersion, EntryValue, HiddenArgument, entry_value, hidden_argument};

/// A pointer this many steps from that to the hidden arguments counts as reading all of them.
const MAX_STEPS: usize = 8;

/// A bit for each row of the two tables.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Needs {
    values: u64,
    hidden: u64,
}

fn rows<T>(table: &[&T], test: impl Fn(&T) -> bool) -> u64 {
    table.iter().enumerate().fold(0, |bits, (index, row)| bits | u64::from(test(row)) << index)
}

/// Those that the processor has.
pub fn entry_values(target: &Subtarget) -> impl Iterator<Item = &'static EntryValue> {
    entry_value::ALL.iter().copied().filter(|value| target.has(value.requires))
}

impl Needs {
    pub const ALL: Needs = Needs { values: u64::MAX, hidden: u64::MAX };

    pub fn values(test: impl Fn(&EntryValue) -> bool) -> Needs {
        Needs { values: rows(entry_value::ALL, test), hidden: 0 }
    }

    fn hidden(test: impl Fn(&HiddenArgument) -> bool) -> Needs {
        Needs { values: 0, hidden: rows(hidden_argument::ALL, test) }
    }

    fn hidden_pointer() -> Needs {
        Needs::values(|value| std::ptr::eq(value, &entry_value::HIDDEN_POINTER))
    }

    pub fn has(self, value: &EntryValue) -> bool {
        self.values & rows(entry_value::ALL, |row| std::ptr::eq(row, value)) != 0
    }

    pub fn has_hidden(self, argument: &HiddenArgument) -> bool {
        self.hidden & rows(hidden_argument::ALL, |row| std::ptr::eq(row, argument)) != 0
    }

    /// What a function's attributes say that it does without.
    pub fn given_up(function: &Function) -> Needs {
        let has = |attribute: &str| !attribute.is_empty() && function.attributes.strings.get(attribute).is_some();
        Needs::values(|value| has(value.attribute)) | Needs::hidden(|argument| has(argument.attribute))
    }
}

impl BitOr for Needs {
    type Output = Needs;

    fn bitor(self, other: Needs) -> Needs {
        Needs { values: self.values | other.values, hidden: self.hidden | other.hidden }
    }
}

impl Sub for Needs {
    type Output = Needs;

    fn sub(self, other: Needs) -> Needs {
        Needs { values: self.values & !other.values, hidden: self.hidden & !other.hidden }
    }
}

/// Whether a call of the function runs the code that this module has for it.
pub fn is_final(symbol: &Symbol) -> bool {
    symbol.function().is_some_and(|function| function.defined)
        && !matches!(symbol.linkage, Linkage::AvailableExternally | Linkage::Weak | Linkage::LinkOnce)
}

/// By function. A kernel gets what its own code uses even if its attributes give that up.
pub fn compute(
    unit: &Unit,
    bodies: &[(SymbolId, Body)],
    graph: &CallGraph,
    version: &CodeObjectVersion,
) -> SecondaryMap<SymbolId, Needs> {
    let (mut needs, mut given_up) = (SecondaryMap::<_, Needs>::new(), SecondaryMap::<_, Needs>::new());
    let mut nodes = SecondaryMap::<SymbolId, Option<Opcode>>::new();
    for (id, symbol) in &unit.module.symbols {
        let Some(function) = symbol.function() else { continue };
        if symbol.is_intrinsic() {
            nodes[id] = unit.target.tables.intrinsic(&symbol.name).map(|intrinsic| intrinsic.opcode);
        } else if !is_final(symbol) && !unit.is_kernel(function) {
            needs[id] = Needs::ALL - Needs::given_up(function);
        }
    }
    for (id, body) in bodies {
        let Some(function) = unit.module.symbols[*id].function() else { continue };
        let (uses, mut own) = (&graph.uses[*id], Needs::default());
        for (symbol, node) in uses.symbols.iter().filter_map(|&symbol| Some((symbol, nodes[symbol]?))) {
            own = own | Needs::values(|value| value.node.contains(&node));
            if entry_value::HIDDEN_POINTER.node.contains(&node) {
                own = own | hidden_reads(unit, body, symbol, version);
            }
        }
        // LLVM takes the queue to be read from memory too wherever the version has it there.
        if own.has(&entry_value::QUEUE_POINTER) && version.number >= hidden_argument::HIDDEN_QUEUE.since {
            let queue = Needs::hidden(|argument| std::ptr::eq(argument, &hidden_argument::HIDDEN_QUEUE));
            own = own | ((Needs::hidden_pointer() | queue) - Needs::given_up(function));
        }
        given_up[*id] =
            Needs::given_up(function) - Needs::values(|value| value.is_always_on && unit.is_kernel(function));
        // LLVM infers nothing about such a function, so its kernel lists every hidden argument.
        if function.attributes.flags.contains(FunctionFlags::OPT_NONE) {
            own = own | ((Needs::hidden_pointer() | Needs::hidden(|_| true)) - given_up[*id]);
        }
        let kept = if unit.is_kernel(function) { Needs { hidden: 0, ..own } } else { Needs::default() };
        needs[*id] = needs[*id] | kept | (if uses.calls_indirectly { Needs::ALL } else { own } - given_up[*id]);
    }
    graph.propagate(|caller, callee| {
        let before = needs[caller];
        needs[caller] = before | (needs[callee] - given_up[caller]);
        needs[caller] != before
    });
    needs
}

/// The hidden arguments that a body may read through the results of its calls of `intrinsic`.
fn hidden_reads(unit: &Unit, body: &Body, intrinsic: SymbolId, version: &CodeObjectVersion) -> Needs {
    // The offset of a pointer from the hidden arguments, and the steps that lead to it.
    let place = |mut pointer: Value| {
        let mut offset = 0i64;
        for steps in 0..=MAX_STEPS {
            match body[pointer].opcode {
                op::CALL if body.as_symbol(body.operand(pointer, 0)) == Some(intrinsic) => {
                    return Some((offset, steps));
                }
                op::GETELEMENTPTR => offset = offset.wrapping_add(pointers::constant_offset(body, unit, pointer)?),
                _ => break,
            }
            pointer = body.operand(pointer, 0);
        }
        None
    };
    let overlapping = |bytes: Range<i64>| {
        Needs::hidden(|argument| {
            (argument.since..=argument.until).contains(&version.number)
                && bytes.start < argument.offset + argument.size
                && argument.offset < bytes.end
        })
    };
    let (mut read, space) = (Needs::default(), unit.target.tables.parameter_space);
    for inst in body.insts() {
        let pointers = body.operands(inst).iter().filter(|&&operand| {
            let ty = body.ty(operand);
            ty.is_pointer() && ty.space() == space
        });
        for (offset, steps) in pointers.filter_map(|&operand| place(operand)) {
            match body[inst].opcode {
                op::LOAD => {
                    let size = unit.layout.store_size(body.ty(inst)) as i64;
                    read = read | overlapping(offset..offset.saturating_add(size));
                }
                op::GETELEMENTPTR if steps < MAX_STEPS && body.ty(inst).is_pointer() && place(inst).is_some() => {}
                _ => return Needs::hidden(|_| true),
            }
        }
    }
    read
}
