//! The results of rules as data, and the legalizer's table of actions.

use proc_macro2::TokenStream;
use quote::quote;

use super::{number, numbers, opcode, optional, requires, value_type};
use crate::generator::Result;
use crate::generator::description::{Description, place};
use crate::generator::rules::{Rule, Step, TypeRef};

pub fn float(value: f64) -> TokenStream {
    let magnitude = match value.abs() {
        magnitude if magnitude.is_nan() => quote!(f64::NAN),
        f64::INFINITY => quote!(f64::INFINITY),
        magnitude => quote::ToTokens::into_token_stream(proc_macro2::Literal::f64_suffixed(magnitude)),
    };
    if value.is_sign_negative() { quote!(-#magnitude) } else { magnitude }
}

pub fn recipe(description: &Description, rule: &Rule, stage: &str) -> TokenStream {
    let type_ref = |ty: &TypeRef| match *ty {
        TypeRef::Fixed(index) => {
            let ty = value_type(&description.model.types[index].id);
            quote!(Fixed(#ty))
        }
        TypeRef::Of(capture) => {
            let capture = number(capture);
            quote!(Of(#capture))
        }
    };
    let steps = rule.steps.iter().map(|step| {
        let (variant, fields) = match step {
            Step::Matched(capture) => (quote!(Matched), vec![literal(*capture)]),
            Step::Int(ty, value) => (quote!(Int), vec![type_ref(ty), literal(*value)]),
            Step::Computed(ty, capture) => (quote!(Computed), vec![type_ref(ty), literal(*capture)]),
            Step::Float(ty, value) => (quote!(Float), vec![type_ref(ty), float(*value)]),
            Step::Node { name, results, operands, like } => {
                let (opcode, results) = (opcode(description, name), results.iter().map(type_ref));
                let (operands, like) = (numbers(operands), optional(like.map(number)));
                return quote!(Node { opcode: #opcode, results: &[#(#results),*], operands: #operands, like: #like });
            }
        };
        quote!(#variant(#(#fields),*))
    });
    let (name, place) = (&rule.name, place(&rule.location));
    let (requires, results) = (numbers(&rule.requires), numbers(&rule.results));
    let (stage, outline) = (super::ident(stage), &rule.outline);
    let runs = super::ident(&format!("{:?}", rule.runs));
    quote! {
        Recipe {
            name: #name, place: #place, stage: Stage::#stage, outline: #outline, requires: #requires, runs: Execution::#runs, steps: &[#(#steps),*],
            results: #results
        }
    }
}

fn literal(value: impl TryInto<i64>) -> TokenStream {
    quote::ToTokens::into_token_stream(number(value))
}

/// For each node, the rows that its selection rules give and then those of the written actions.
pub fn actions(description: &Description, selections: &[Rule]) -> Result<TokenStream> {
    let key = |ty: Option<usize>| ty.map_or(quote!(Type::VOID), |index| value_type(&description.model.types[index].id));
    let mut tables = Vec::new();
    for (root, node) in description.ordered_nodes.iter().enumerate() {
        let rules = selections.iter().filter(|rule| rule.root == root);
        let mut covered: Vec<_> = rules.flat_map(|rule| rule.covers.iter().map(|key| (key, &rule.requires))).collect();
        covered.sort_by_key(|(key, requires)| (requires.len(), **key));
        covered.dedup();
        let mut rows = Vec::new();
        for &(&[first, second], requires) in &covered {
            let ([first, second], requires) = ([first, second].map(key), numbers(requires));
            rows.push(quote!(ActionRow { key: Both([#first, #second]), requires: #requires, action: Legal }));
        }
        for record in description.model.actions.iter().filter(|record| record.nodes.contains(&node.id)) {
            let requires = requires(description, &record.predicates, &record.location)?;
            for ty in record.types.iter().map(|name| value_type(name)) {
                let to = record.to.as_deref().map(value_type);
                let action = to.map_or(quote!(Legal), |to| quote!(Promote { from: #ty, to: #to }));
                rows.push(quote!(ActionRow { key: Either(#ty), requires: #requires, action: #action }));
            }
        }
        if !rows.is_empty() {
            let opcode = opcode(description, &node.id);
            tables.push(quote!(#opcode => &[#(#rows),*],));
        }
    }
    Ok(quote! {
        pub fn actions(opcode: Opcode) -> &'static [ActionRow] {
            match opcode { #(#tables)* _ => &[] }
        }
    })
}
