//! Enums, and keyed tables as functions.

use proc_macro2::TokenStream;
use quote::quote;

use super::{function, ident, number, source, value_type};
use crate::generator::description::Description;
use crate::generator::tables::{self, Entry};
use crate::generator::{Result, model};

/// The generic enums, or the others.
pub fn definitions(description: &Description, generic: bool) -> TokenStream {
    let enums = description.model.enums.iter().filter(|record| record.generic == generic).map(|record| {
        let (name, source) = (ident(&record.id), source(&record.location));
        let members: Vec<_> = description.members_of(&record.id).map(|member| ident(&member.id)).collect();
        let texts = description.members_of(&record.id).map(|member| &member.text);
        quote! {
            #source
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            pub enum #name { #(#members),* }

            impl #name {
                pub const ALL: &[Self] = &[#(Self::#members),*];
                pub const TEXTS: &[&str] = &[#(#texts),*];

                pub fn from_number(number: i64) -> Option<Self> {
                    Self::ALL.get(usize::try_from(number).ok()?).copied()
                }

                pub const fn from_bits(number: u8) -> Self {
                    Self::ALL[number as usize]
                }

                pub const fn into_bits(self) -> u8 {
                    self as u8
                }

                pub const fn text(self) -> &'static str {
                    Self::TEXTS[self as usize]
                }
            }

            impl From<#name> for u8 {
                fn from(member: #name) -> u8 {
                    member as u8
                }
            }
        }
    });
    quote!(#(#enums)*)
}

fn column_type(column: &str) -> TokenStream {
    match column {
        "Number" => quote!(i64),
        "TypeKey" => quote!(Type),
        _ => quote::ToTokens::into_token_stream(ident(column)),
    }
}

fn entry(column: &str, entry: &Entry) -> TokenStream {
    match entry {
        Entry::Member(name) => {
            let (owner, name) = (ident(column), ident(name));
            quote!(#owner::#name)
        }
        Entry::Type(name) => value_type(name),
        Entry::Number(value) => quote::ToTokens::into_token_stream(number(*value)),
    }
}

pub fn keyed_table(description: &Description, table: &model::KeyedTable) -> Result<TokenStream> {
    let parameters: Vec<_> = (0..table.keys.len()).map(|index| ident(&format!("key{index}"))).collect();
    let tuple = |parts: Vec<TokenStream>| if parts.len() == 1 { quote!(#(#parts)*) } else { quote!((#(#parts),*)) };
    let arms = tables::rows(description, table)?.into_iter().map(|row| {
        let keys = table.keys.iter().zip(&row.keys).map(|(column, keys)| {
            let entries = keys.iter().map(|key| entry(column, key));
            if keys.is_empty() { quote!(_) } else { quote!(#(#entries)|*) }
        });
        let (key, value) = (tuple(keys.collect()), entry(&table.value, &row.value));
        quote!(#key => Some(#value),)
    });
    let (name, source, value) = (function(&table.id), source(&table.location), column_type(&table.value));
    let (types, key) = (table.keys.iter().map(|key| column_type(key)), parameters.iter().map(|key| quote!(#key)));
    let (key, rest) = (tuple(key.collect()), table.partial.then(|| quote!(_ => None,)));
    Ok(quote! {
        #source
        pub fn #name(#(#parameters: #types),*) -> Option<#value> {
            match #key { #(#arms)* #rest }
        }
    })
}
