//! Register classes, operand kinds and instructions.

use proc_macro2::TokenStream;
use quote::quote;
use rustc_hash::FxHashSet;

use super::{constant, data, encodings, ident, nodes, number, numbers, opcode, optional, requires, source, value_type};
use crate::generator::description::Description;
use crate::generator::encodings::{Encodings, Form};
use crate::generator::instructions::{self, Piece};
use crate::generator::{Result, errors, model};
use crate::{DagArg, Datum, Error};

pub fn classes(description: &Description) -> Result<TokenStream> {
    let model = description.model;
    let classes = model.classes.iter().map(|class| {
        let (name, prefix, text) = (&class.id, &class.prefix, &class.text);
        let members =
            numbers(&class.members.iter().filter_map(|name| description.member_number(name)).collect::<Vec<_>>());
        quote!(RegisterClass { name: #name, prefix: #prefix, text: #text, members: #members })
    });
    let mut legal = Vec::new();
    for (index, class) in model.classes.iter().enumerate() {
        for ty in &class.types {
            let conditions = model.type_requirements.iter().filter(|record| record.types.contains(ty));
            let predicates: Vec<String> = conditions.flat_map(|record| record.predicates.clone()).collect();
            let (ty, requires) = (value_type(ty), requires(description, &predicates, &class.location)?);
            let index = number(index);
            legal.push(quote!(LegalType { ty: #ty, class: #index, requires: #requires }));
        }
    }
    Ok(quote! {
        pub static CLASSES: &[RegisterClass] = &[#(#classes),*];
        pub static LEGAL_TYPES: &[LegalType] = &[#(#legal),*];
    })
}

fn operand_kinds(description: &Description) -> Result<TokenStream> {
    let mut kinds = Vec::new();
    let model = description.model;
    let operands = model.instructions.iter().flat_map(|one| [&one.results, &one.operands]);
    let entries = operands.chain(model.matchers.iter().map(|matcher| &matcher.parts)).flat_map(|dag| &dag.args);
    let used: FxHashSet<&str> = entries
        .filter_map(|entry| if let Datum::Record(id) = &entry.value { Some(id.as_str()) } else { None })
        .collect();
    for kind in model.operands.iter().filter(|kind| used.contains(kind.id.as_str())) {
        let class = kind.class.as_ref().map(|class| description.classes.require(class, &kind.location)).transpose()?;
        let (name, source, class) = (ident(&kind.id), source(&kind.location), optional(class.map(number)));
        let model::Operand { accepts_constant, accepts_symbol, prefix, omit_zero, tied, early_clobber, .. } = kind;
        let hex_digits = number(kind.hex_digits);
        let banks = kind.banks.iter().filter_map(|bank| description.row_position("Bank", bank)).map(number);
        let fixed = optional(kind.fixed.first().map(|register| data::reference("FixedRegister", register)));
        let types = description.type_set(&kind.id).into_iter().flat_map(|types| types.iter());
        let types = types.map(|index| value_type(&description.model.types[index].id));
        kinds.push(quote! {
            #source
            pub static #name: OperandKind = OperandKind {
                class: #class, accepts_constant: #accepts_constant, accepts_symbol: #accepts_symbol, prefix: #prefix,
                hex_digits: #hex_digits, omit_zero: #omit_zero, members: &[], types: &[#(#types),*],
                banks: &[#(BankId(#banks)),*], fixed: #fixed, tied: #tied, early_clobber: #early_clobber
            };
        });
    }
    let enums = description.model.enums.iter().map(|record| ident(&record.id));
    Ok(quote! {
        #[allow(non_upper_case_globals, unused_imports)]
        pub mod operand {
            use tdforge_codegen_core::machine::BankId;
            use super::{OperandKind, data, ty};
            #(#kinds)*
            #(pub static #enums: OperandKind = OperandKind::member_of(super::#enums::TEXTS);)*
        }
    })
}

pub fn definitions(description: &Description) -> Result<TokenStream> {
    let all = &description.model.instructions;
    let constants = all.iter().zip(description.ordered_nodes.len()..).map(|(instruction, opcode)| {
        let (source, name, opcode) = (source(&instruction.location), constant(&instruction.id), number(opcode));
        quote!(#source pub const #name: Opcode = Opcode(#opcode);)
    });
    let mut shared = Encodings::default();
    let infos = all.iter().map(|one| info(description, one, &shared.forms(description, one)?));
    let infos: Vec<_> = errors::all(infos)?;
    let (kinds, shared) = (operand_kinds(description)?, encodings::shared(&shared));
    Ok(quote! {
        #kinds
        #shared
        pub mod inst {
            use super::Opcode;
            #(#constants)*
        }
        pub static INSTRUCTIONS: &[InstructionInfo] = &[#(#infos),*];
    })
}

fn info(description: &Description, instruction: &model::Instruction, forms: &[Form]) -> Result<TokenStream> {
    let at = &instruction.location;
    let kinds = |entries: &[DagArg]| -> Result<Vec<_>> {
        Ok(instructions::flat_operands(description, entries, at)?.into_iter().map(ident).collect())
    };
    let (results, operands) = (kinds(&instruction.results.args)?, kinds(&instruction.operands.args)?);
    let pieces = instructions::syntax(description, instruction)?;
    let mut wanted = (0..results.len() as u8).map(Piece::Result).chain((0..operands.len() as u8).map(Piece::Operand));
    if let Some(missing) = wanted.position(|piece| !pieces.is_empty() && !pieces.contains(&piece)) {
        let name = instructions::slot_name(description, instruction, missing);
        return Err(Error::at(at, format!("the syntax of `{}` leaves out {name}", instruction.id)));
    }
    let syntax = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => quote!(Text(#text)),
        Piece::Result(index) => {
            let index = number(*index);
            quote!(Output(#index))
        }
        Piece::Operand(index) => {
            let index = number(*index);
            quote!(Input(#index))
        }
        Piece::Label => quote!(Label),
    });
    let is_opposite = |other: &&model::Instruction| other.opposite_of.as_ref() == Some(&instruction.id);
    let opposite =
        instruction.opposite_of.as_ref().or_else(|| Some(&description.model.instructions.iter().find(is_opposite)?.id));
    let (name, opposite) = (&instruction.id, optional(opposite.map(|name| opcode(description, name))));
    let properties = nodes::properties(&instructions::properties(description, instruction));
    let requires = requires(description, &instruction.predicates, at)?;
    let [clobbers, reads] = [&instruction.clobbers, &instruction.reads]
        .map(|registers| registers.iter().map(|register| data::reference("FixedRegister", register)));
    let (runs, latency) = (ident(&format!("{:?}", instruction.runs)), number(instruction.latency));
    let (traits, forms) = (data::traits(description, &instruction.traits), encodings::forms(forms));
    Ok(quote! {
        InstructionInfo {
            name: #name, properties: #properties, requires: #requires, results: &[#(&operand::#results),*],
            operands: &[#(&operand::#operands),*], syntax: &[#(#syntax),*], forms: #forms, opposite: #opposite,
            runs: Execution::#runs, traits: #traits, clobbers: &[#(#clobbers),*], reads: &[#(#reads),*], latency: #latency
        }
    })
}
