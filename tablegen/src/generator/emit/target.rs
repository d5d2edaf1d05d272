//! A target's whole file: its processors, its memory, and the one value that holds all its tables.

use proc_macro2::TokenStream;
use quote::quote;

use super::{
    conventions, data, enums, ident, instructions, nodes, number, numbers, opcode, recipes, requires, sequences, trees,
    value_type,
};
use crate::generator::description::Description;
use crate::generator::rules::RuleSets;
use crate::generator::{Result, errors, model};
use crate::{Dag, Datum, Error};

pub fn file(description: &Description, target: &model::Target, sets: &RuleSets) -> Result<TokenStream> {
    let model = description.model;
    let sections: Vec<TokenStream> = errors::all([
        processors(description),
        Ok(enums::definitions(description, false)),
        errors::all(model.tables.iter().map(|table| enums::keyed_table(description, table))),
        instructions::classes(description),
        memory(description),
        nodes::definitions(description, description.generic_node_count..description.ordered_nodes.len()),
        nodes::intrinsics(description),
        instructions::definitions(description),
        conventions::definitions(description),
        data::definitions(description),
        sequences::definitions(description),
        recipes::actions(description, &sets.selections),
        trees::definitions(description, sets),
    ])?;
    let generic_enums = model.enums.iter().filter(|record| record.generic).map(|record| ident(&record.id));
    let constraints = model.asm_constraints.iter().map(|constraint| {
        let (letter, ty) = (&constraint.letter, value_type(&constraint.r#type));
        quote!((#letter, #ty))
    });
    let model::Target { name, architectures, data_layout, .. } = target;
    let default_processor = model.processors.iter().find(|processor| processor.id == target.default_processor);
    let default_processor = default_processor.map_or("", |processor| &processor.name);
    let [generic, global, stack, parameter] =
        [&target.generic_space, &target.global_space, &target.stack_space, &target.parameter_space]
            .map(|s| number(s.number));
    let (fenced, jump) = (target.fenced_orderings.iter().map(|name| ident(name)), opcode(description, &target.jump));
    Ok(quote! {
        #[allow(unused_imports)]
        use tdforge_codegen_core::ir::{#(#generic_enums,)* Convention, Opcode, Type, Value, op, ty};
        #[allow(unused_imports)]
        use tdforge_codegen_core::rules::{Matcher, Recipe, Stage, Step::*, TypeRef::*};
        #[allow(unused_imports)]
        use tdforge_codegen_core::target::{*, Action::*, ActionKey::*, Piece::*};

        pub static TARGET: Target = Target {
            name: #name,
            architectures: &[#(#architectures),*],
            data_layout: #data_layout,
            default_processor: #default_processor,
            predicates: PREDICATES,
            processors: PROCESSORS,
            classes: CLASSES,
            banks: data::bank::ALL,
            fixups: data::fixup::ALL,
            register_names: data::register_name::ALL,
            refusals: data::refuse::ALL,
            legal_types: LEGAL_TYPES,
            asm_constraints: &[#(#constraints),*],
            spaces: SPACES,
            generic_space: #generic,
            global_space: #global,
            stack_space: #stack,
            parameter_space: #parameter,
            scopes: SCOPES,
            vector_accesses: VECTOR_ACCESSES,
            fenced_orderings: &[#(Ordering::#fenced),*],
            nodes: NODES,
            intrinsics: INTRINSICS,
            instructions: INSTRUCTIONS,
            jump: #jump,
            conventions: CONVENTIONS,
            actions,
            recipes: RECIPES,
            leaves: LEAVES,
            combine: trees::combine,
            expand: trees::expand,
            select: trees::select
        };

        #(#sections)*
    })
}

fn processors(description: &Description) -> Result<TokenStream> {
    let mut predicates = Vec::new();
    for predicate in &description.model.predicates {
        let (text, at) = (&predicate.text, &predicate.location);
        let kind = match &predicate.test {
            Some(test) => {
                let test = condition(description, test, predicate)?;
                quote!(PredicateKind::Condition(|holds| #test))
            }
            None => {
                let implies = requires(description, predicate.implies.as_deref().unwrap_or_default(), at)?;
                quote!(PredicateKind::Feature { implies: #implies })
            }
        };
        predicates.push(quote!(Predicate { text: #text, kind: #kind }));
    }
    let constants = description.model.predicates.iter().enumerate().map(|(id, predicate)| {
        let (name, id) = (ident(&predicate.id), number(id));
        quote!(pub const #name: u8 = #id;)
    });
    let mut processors = Vec::new();
    for processor in &description.model.processors {
        let (name, features) = (&processor.name, requires(description, &processor.features, &processor.location)?);
        processors.push(quote!(Processor { name: #name, features: #features }));
    }
    Ok(quote! {
        #[allow(non_upper_case_globals)]
        pub mod predicate { #(#constants)* }
        #[allow(unused_parens, clippy::double_parens)]
        pub static PREDICATES: &[Predicate] = &[#(#predicates),*];
        pub static PROCESSORS: &[Processor] = &[#(#processors),*];
    })
}

fn condition(description: &Description, test: &Dag, predicate: &model::Predicate) -> Result<TokenStream> {
    let error =
        || Error::at(&predicate.location, "a condition is `all_of`, `any_of` or `none_of` one or more predicates");
    let operands = test.args.iter().map(|argument| match &argument.value {
        Datum::Dag(inner) => condition(description, inner, predicate),
        Datum::Record(name) => {
            let id = number(description.predicates.position(name).ok_or_else(error)?);
            Ok(quote!(holds[#id]))
        }
        _ => Err(error()),
    });
    let operands = operands.collect::<Result<Vec<_>>>()?;
    match test.operator.as_str() {
        _ if operands.is_empty() => Err(error()),
        "all_of" => Ok(quote!((#(#operands)&&*))),
        "any_of" => Ok(quote!((#(#operands)||*))),
        "none_of" => Ok(quote!(!(#(#operands)||*))),
        _ => Err(error()),
    }
}

fn memory(description: &Description) -> Result<TokenStream> {
    let mut spaces = Vec::new();
    for space in &description.model.spaces {
        let atomic_bits = number(space.atomic_bits);
        let null_address = number(space.null_address);
        let (number, overlaps, bits) = (number(space.number), numbers(&space.overlaps), numbers(&space.pointer_bits));
        let model::AddressSpace { read_only, private, .. } = space;
        let requires = requires(description, &space.predicates, &space.location)?;
        spaces.push(quote! {
            AddressSpace {
                number: #number, pointer_bits: #bits, read_only: #read_only, private: #private, overlaps: #overlaps,
                null_address: #null_address,
                atomic_bits: #atomic_bits,
                requires: #requires
            }
        });
    }
    let mut scopes = Vec::new();
    for scope in &description.model.scopes {
        let (name, requires) = (&scope.text, requires(description, &scope.predicates, &scope.location)?);
        scopes.push(quote!(Scope { name: #name, requires: #requires }));
    }
    let mut accesses = Vec::new();
    for access in &description.model.vector_accesses {
        let (counts, element_bits) = (numbers(&access.counts), numbers(&access.element_bits));
        let spaces = numbers(&access.spaces.iter().map(|space| space.number).collect::<Vec<_>>());
        let (plain_only, requires) = (access.plain_only, requires(description, &access.predicates, &access.location)?);
        let align = number(access.align);
        accesses.push(quote! {
            VectorAccess {
                counts: #counts, element_bits: #element_bits, spaces: #spaces, align: #align, plain_only: #plain_only,
                requires: #requires
            }
        });
    }
    Ok(quote! {
        pub static SPACES: &[AddressSpace] = &[#(#spaces),*];
        pub static SCOPES: &[Scope] = &[#(#scopes),*];
        pub static VECTOR_ACCESSES: &[VectorAccess] = &[#(#accesses),*];
    })
}
