//! Runs a convention's rules over a signature.

use smallvec::SmallVec;

use super::{HiddenInputs, parts};
use crate::ir::{Align, Function, Parameter, ParameterFlags, SymbolId, Type, ty};
use crate::machine::Register;
use crate::target::{Passed, Placement};
use crate::{Context, Diagnostic, Result};

/// No call has more bytes of arguments on the stack.
const MAX_STACK_BYTES: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Register(Register),
    /// This many bytes above the caller's stack pointer.
    Stack(u32),
}

#[derive(Clone)]
pub struct Argument {
    pub parameter: Parameter,
    /// One for each part, or the one of an object.
    pub places: SmallVec<[Place; 4]>,
}

impl Argument {
    /// Whether what is passed is a copy of the object that the argument points to.
    pub fn is_object(&self) -> bool {
        self.parameter.attributes.flags.contains(ParameterFlags::BY_VAL)
    }
}

#[derive(Default)]
pub struct Assignment {
    /// The address of the result if that is in memory, the parameters, and the address of any variadic arguments.
    pub arguments: Vec<Argument>,
    /// The registers of the result's parts, unless it is in memory.
    pub results: Option<Vec<Register>>,
    pub stack_bytes: u32,
}

impl Assignment {
    /// `id` is the callee, if it is known.
    pub fn new(cx: &Context, function: &Function, inputs: &dyn HiddenInputs, id: Option<SymbolId>) -> Result<Self> {
        let (rules, tables) = (cx.convention(function.convention)?, cx.target.tables);
        let in_register = |parameter: &Parameter| parameter.attributes.flags.contains(ParameterFlags::IN_REG);
        let mut passed = Passed { ty: ty::I32, in_register: in_register(&function.result), ..Passed::default() };
        let results = (0..parts::count(cx, function.result.ty)?).map(|_| match (rules.results)(&mut passed) {
            Some(Placement::Register(register)) => Some(register),
            _ => None,
        });
        let mut assignment = Assignment { results: results.collect(), ..Assignment::default() };

        let pointer = |space| Parameter { ty: Type::pointer(space), ..Parameter::default() };
        let first = assignment.results.is_none().then(|| pointer(tables.stack_space));
        let last = function.variadic.then(|| pointer(tables.generic_space));
        passed.taken = if rules.has_hidden_inputs { inputs.withheld(id) } else { Default::default() };
        for parameter in first.into_iter().chain(function.parameters.iter().cloned()).chain(last) {
            let refuse = |why: &str| {
                let ty = cx.module.types.display(parameter.ty);
                Diagnostic::new(format!("a parameter of type {ty} cannot be passed: {why}"))
            };
            let attributes = &parameter.attributes;
            if attributes.flags.contains(ParameterFlags::FOREIGN_ABI) {
                return Err(refuse("the target has no way to honour its attributes"));
            }
            let by_value = attributes.flags.contains(ParameterFlags::BY_VAL);
            let (ty, count) =
                if by_value { (attributes.pointee, 1) } else { (ty::I32, parts::count(cx, parameter.ty)?) };
            let align = attributes.stack_align.or(attributes.align).filter(|_| by_value).unwrap_or(cx.layout.align(ty));
            let mut places = SmallVec::new();
            for _ in 0..count {
                (passed.ty, passed.by_value, passed.in_register) = (ty, by_value, in_register(&parameter));
                places.push(match (rules.arguments)(&mut passed) {
                    Some(Placement::Register(register)) if !by_value => Place::Register(register),
                    Some(Placement::Stack { granule }) => {
                        let size = cx.layout.size(ty).max(1).next_multiple_of(granule);
                        let place = assignment.push(size, align.max(Align::of(granule)));
                        place.ok_or_else(|| refuse("the arguments are too large"))?
                    }
                    _ => return Err(refuse("the calling convention has no place for it")),
                });
            }
            assignment.arguments.push(Argument { parameter, places });
        }
        Ok(assignment)
    }

    fn push(&mut self, size: u64, align: Align) -> Option<Place> {
        let offset = u64::from(self.stack_bytes).next_multiple_of(align.bytes());
        self.stack_bytes = Some(offset + size).filter(|&end| end <= MAX_STACK_BYTES)? as u32;
        Some(Place::Stack(offset as u32))
    }

    /// Those of the arguments, in order.
    pub fn registers(&self) -> impl Iterator<Item = Register> {
        let places = self.arguments.iter().flat_map(|argument| &argument.places);
        places.filter_map(|place| if let Place::Register(register) = place { Some(*register) } else { None })
    }
}
