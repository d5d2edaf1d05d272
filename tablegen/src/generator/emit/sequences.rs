//! Instruction sequences as data.

use proc_macro2::TokenStream;
use quote::quote;

use super::{data, ident, number, opcode, requires, source};
use crate::generator::description::Description;
use crate::generator::{Result, instructions, model};
use crate::{Dag, DagArg, Datum, Error};

pub fn definitions(description: &Description) -> Result<TokenStream> {
    let mut statics = Vec::new();
    for sequence in &description.model.sequences {
        let (writer, mut steps) = (Writer { description, sequence }, Vec::new());
        sequence.steps.iter().try_for_each(|step| writer.step(step, &[], &mut steps))?;
        let (name, source) = (ident(&sequence.id), source(&sequence.location));
        statics.push(quote!(#source pub static #name: Sequence = Sequence(&[#(#steps),*]);));
    }
    Ok(quote! {
        #[allow(non_upper_case_globals, unused_imports)]
        pub mod sequence {
            use tdforge_codegen_core::machine::{Argument::*, Sequence, SequenceStep};
            use super::{data, inst};
            #(#statics)*
        }
    })
}

struct Writer<'a> {
    description: &'a Description<'a>,
    sequence: &'a model::Sequence,
}

impl Writer<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.sequence.location, message)
    }

    fn step(&self, step: &Dag, predicates: &[String], out: &mut Vec<TokenStream>) -> Result<()> {
        let (description, name) = (self.description, &step.operator);
        if let ("when", [DagArg { value: Datum::Record(predicate), .. }, steps @ ..]) = (&**name, &step.args[..]) {
            let predicates = [predicates, std::slice::from_ref(predicate)].concat();
            return steps.iter().try_for_each(|step| match &step.value {
                Datum::Dag(step) => self.step(step, &predicates, out),
                _ => Err(self.error("`when` takes a predicate and steps")),
            });
        }
        let instruction =
            description.instructions.get(name).ok_or_else(|| self.error(format!("`{name}` is no instruction")))?;
        let mut given = step.args.iter();
        let results = self.arguments(&instruction.results.args, &mut given)?;
        let operands = self.arguments(&instruction.operands.args, &mut given)?;
        if given.next().is_some() {
            return Err(self.error(format!("`{name}` is given too many operands")));
        }
        let (requires, opcode) =
            (requires(description, predicates, &self.sequence.location)?, opcode(description, name));
        out.push(quote! {
            SequenceStep { requires: #requires, opcode: #opcode, results: &[#(#results),*], operands: &[#(#operands),*] }
        });
        Ok(())
    }

    /// One for each flat operand of `declared`.
    fn arguments(&self, declared: &[DagArg], given: &mut std::slice::Iter<DagArg>) -> Result<Vec<TokenStream>> {
        let mut arguments = Vec::new();
        for entry in declared {
            let kinds =
                instructions::flat_operands(self.description, std::slice::from_ref(entry), &self.sequence.location)?;
            if let Some(register) = self.description.operands.get(kinds[0]).and_then(|kind| kind.fixed.first()) {
                let register = data::reference("FixedRegister", register);
                arguments.push(quote!(Fixed(#register)));
                continue;
            }
            let parts = match given.next() {
                Some(DagArg { value: Datum::Dag(dag), .. }) if dag.operator == "parts" => &dag.args[..],
                one => one.map_or(&[][..], std::slice::from_ref),
            };
            if parts.len() > kinds.len() {
                return Err(self.error("`parts` has more parts than its operand"));
            }
            for index in 0..kinds.len() {
                arguments.push(parts.get(index).map_or(Ok(quote!(Constant(0))), |part| self.argument(part))?);
            }
        }
        Ok(arguments)
    }

    fn parameter(&self, argument: &DagArg) -> Result<proc_macro2::Literal> {
        let mut names = self.sequence.parameters.args.iter().map(|parameter| &parameter.name);
        let position = names.position(|name| name.is_some() && *name == argument.name);
        position.map(number).ok_or_else(|| self.error("a step names something that is no parameter"))
    }

    fn argument(&self, argument: &DagArg) -> Result<TokenStream> {
        let description = self.description;
        let unknown = || self.error("a step has an operand of a form that `Sequence` does not list");
        let constant = |value: i64| {
            let value = number(value);
            quote!(Constant(#value))
        };
        Ok(match &argument.value {
            Datum::Unset => {
                let index = self.parameter(argument)?;
                quote!(Parameter(#index))
            }
            Datum::Int(value) => constant(*value),
            Datum::Record(name) if description.row_position("FixedRegister", name).is_some() => {
                let register = data::reference("FixedRegister", name);
                quote!(Fixed(#register))
            }
            Datum::Record(name) => constant(description.member_number(name).ok_or_else(unknown)?.into()),
            Datum::Dag(dag) => {
                let (first, rest) = dag.args.split_first().ok_or_else(unknown)?;
                let (index, rest) = (self.parameter(first)?, rest.iter().map(|arg| &arg.value).collect::<Vec<_>>());
                match (dag.operator.as_str(), &rest[..]) {
                    ("unit", [Datum::Int(unit)]) => {
                        let unit = number(*unit);
                        quote!(Part(#index, #unit))
                    }
                    ("relocated", [Datum::Record(fixup), Datum::Int(addend)]) => {
                        let fixup = number(description.row_position("Fixup", fixup).ok_or_else(unknown)?);
                        let addend = number(*addend);
                        quote!(Relocated(#index, #fixup, #addend))
                    }
                    _ => return Err(unknown()),
                }
            }
            _ => return Err(unknown()),
        })
    }
}
