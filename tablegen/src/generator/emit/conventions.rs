//! Calling conventions as functions.

use proc_macro2::TokenStream;
use quote::quote;

use super::{function, number, source, value_type};
use crate::Error;
use crate::generator::Result;
use crate::generator::description::Description;
use crate::generator::model::{Convention, ConventionAction, ConventionActionKind as Kind};

pub fn definitions(description: &Description) -> Result<TokenStream> {
    let mut functions = Vec::new();
    for convention in &description.model.calling_convs {
        let (name, source) = (function(&convention.id), source(&convention.location));
        let actions = convention.actions.iter().map(action).collect::<Result<Vec<_>>>()?;
        let assigns = |action: &ConventionAction| {
            matches!(action.kind, Kind::CCScalarSlotKind | Kind::CCByteSlotKind | Kind::CCStackKind)
        };
        if convention.actions.iter().rev().skip(1).any(assigns) {
            return Err(Error::at(&convention.location, "an action follows one that assigns every value"));
        }
        let rest = (!convention.actions.last().is_some_and(assigns)).then(|| quote!(None));
        functions.push(quote! {
            #source
            #[allow(unused_variables, clippy::needless_return, clippy::collapsible_if)]
            pub fn #name(value: &mut Passed) -> Option<Placement> { #(#actions)* #rest }
        });
    }
    let rows = description.model.conventions.iter().flat_map(|convention| {
        let (arguments, results) = (function(&convention.arguments), function(&convention.results));
        let Convention { is_kernel, has_hidden_inputs, allows_tail_calls, .. } = convention;
        convention.ids.iter().map(move |id| {
            let id = number(id.number);
            let firsts = convention.preserved.iter().map(|range| number(range.first));
            let counts = convention.preserved.iter().map(|range| number(range.count));
            quote!(ConventionInfo {
                id: Convention(#id), is_kernel: #is_kernel, arguments: #arguments, results: #results,
                preserved: &[#((#firsts, #counts)),*], has_hidden_inputs: #has_hidden_inputs,
                allows_tail_calls: #allows_tail_calls,
            })
        })
    });
    Ok(quote! {
        #(#functions)*
        pub static CONVENTIONS: &[ConventionInfo] = &[#(#rows),*];
    })
}

fn action(record: &ConventionAction) -> Result<TokenStream> {
    let (types, amount) = (record.types.iter().map(|name| value_type(name)), number(record.amount));
    let then = record.then.as_deref().map(action).transpose()?;
    Ok(match record.kind {
        Kind::CCIfTypeKind => quote!(if [#(#types),*].contains(&value.ty.described()) { #then }),
        Kind::CCIfIntegerUpToKind => quote!(if value.ty.is_int() && value.ty.bits() <= #amount { #then }),
        Kind::CCIfByValKind => quote!(if value.by_value { #then }),
        Kind::CCIfInRegKind => quote!(if value.in_register { #then }),
        Kind::CCIfNotInRegKind => quote!(if !value.in_register { #then }),
        Kind::CCRegisterKind => {
            let first = number(record.first);
            quote!(if let Some(register) = value.take(#first, #amount) { return Some(Placement::Register(register)); })
        }
        Kind::CCStackKind => quote!(return Some(Placement::Stack { granule: #amount });),
        Kind::CCPromoteKind => quote!(value.ty = #(#types)*;),
        Kind::CCScalarSlotKind => quote!(return Some(Placement::ScalarSlot);),
        Kind::CCByteSlotKind => quote!(return Some(Placement::ByteSlot { align_limit: #amount });),
    })
}
