//! Exported records as statics, and traits as bits.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{constant, function, ident, number, opcode, source, value_type};
use crate::generator::Result;
use crate::generator::description::Description;
use crate::generator::exports::Export;
use crate::{Datum, Error, Location};

pub fn definitions(description: &Description) -> Result<TokenStream> {
    let model = description.model;
    if let Some(extra) = model.traits.get(128) {
        return Err(Error::at(&extra.location, "there can be at most 128 traits"));
    }
    let traits = model.traits.iter().enumerate().map(|(bit, record)| {
        let (name, source, bit) =
            (constant(&heck::ToSnakeCase::to_snake_case(&*record.id)), source(&record.location), number(bit));
        quote!(#source pub const #name: Traits = Traits(1 << #bit);)
    });
    let exports = model.exports.iter().map(|export| class(description, export)).collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        pub mod traits {
            #[allow(unused_imports)]
            use super::Traits;
            #(#traits)*
        }
        #[allow(non_upper_case_globals, unused_imports)]
        pub mod data {
            use super::*;
            #(#exports)*
        }
    })
}

/// The static for a record of an exported class.
pub fn reference(class: &str, id: &str) -> TokenStream {
    let (module, name) = (function(class), ident(id));
    quote!(&data::#module::#name)
}

pub fn traits<'a>(description: &Description, names: impl IntoIterator<Item = &'a String>) -> TokenStream {
    let bits = names.into_iter().filter_map(|name| description.model.traits.iter().position(|t| &t.id == name));
    let bits = proc_macro2::Literal::u128_unsuffixed(bits.fold(0, |all, bit| all | 1 << bit));
    quote!(Traits(#bits))
}

fn struct_path(export: &Export) -> Result<TokenStream> {
    if export.rust_type.is_empty() {
        let name = ident(&export.class);
        return Ok(quote!(data::#name));
    }
    let path: syn::Path = syn::parse_str(&export.rust_type)
        .map_err(|_| Error::at(&export.location, format!("`{}` is not a Rust path", export.rust_type)))?;
    Ok(quote!(tdforge_codegen_core::#path))
}

fn class(description: &Description, export: &Export) -> Result<TokenStream> {
    let (path, module) = (struct_path(export)?, function(&export.class));
    let names: Vec<_> = export.fields.iter().map(|field| function(&field.0)).collect();
    let definition = if export.rust_type.is_empty() {
        let types = export.fields.iter().map(|field| rust_type(description, &field.1, &export.location));
        let (name, types) = (ident(&export.class), types.collect::<Result<Vec<_>>>()?);
        quote!(pub struct #name { #(pub #names: #types),* })
    } else {
        quote!()
    };
    let mut rows = Vec::new();
    for row in &export.rows {
        let values = export.fields.iter().zip(&row.values).map(|((name, ty), datum)| {
            let error = || Error::at(&row.location, format!("the field `{name}` needs a value of the type `{ty}`"));
            value(description, ty, datum).ok_or_else(error)
        });
        let (name, source, values) = (ident(&row.id), source(&row.location), values.collect::<Result<Vec<_>>>()?);
        rows.push(quote!(#source pub static #name: Row = Row { #(#names: #values),* };));
    }
    let all = export.rows.iter().map(|row| ident(&row.id));
    Ok(quote! {
        #definition
        pub mod #module {
            use super::*;
            type Row = #path;
            #(#rows)*
            pub static ALL: &[&Row] = &[#(&#all),*];
        }
    })
}

fn element(ty: &str) -> Option<&str> {
    ty.strip_prefix("list<")?.strip_suffix('>')
}

fn rust_type(description: &Description, ty: &str, at: &Location) -> Result<TokenStream> {
    Ok(match ty {
        "int" => quote!(i64),
        "bit" => quote!(bool),
        "string" | "code" => quote!(&'static str),
        "Instruction" | "SDNode" => quote!(Opcode),
        "Predicate" | "Member" => quote!(u8),
        "AddressSpace" => quote!(u16),
        "ValueType" => quote!(Type),
        "Trait" | "list<Trait>" => quote!(Traits),
        "Sequence" => quote!(&'static tdforge_codegen_core::machine::Sequence),
        _ if ty.starts_with("bits<") => quote!(u64),
        _ => match (element(ty), description.export(ty)) {
            (Some(element), _) => {
                let element = rust_type(description, element, at)?;
                quote!(&'static [#element])
            }
            (_, Some(export)) => {
                let path = struct_path(export)?;
                quote!(&'static #path)
            }
            _ => return Err(Error::at(at, format!("a field of the type `{ty}` cannot be exported"))),
        },
    })
}

fn value(description: &Description, ty: &str, datum: &Datum) -> Option<TokenStream> {
    Some(match (ty, datum) {
        ("bit", Datum::Int(bit)) => (*bit != 0).into_token_stream(),
        (_, Datum::Int(value)) => number(*value).into_token_stream(),
        (_, Datum::String(text)) => text.into_token_stream(),
        ("list<Trait>", Datum::List(items)) => traits(
            description,
            items.iter().filter_map(|item| if let Datum::Record(id) = item { Some(id) } else { None }),
        ),
        (_, Datum::List(items)) => {
            let items = items.iter().map(|item| value(description, element(ty)?, item)).collect::<Option<Vec<_>>>()?;
            quote!(&[#(#items),*])
        }
        (_, Datum::Record(id)) => match ty {
            "Instruction" | "SDNode" => opcode(description, id),
            "Predicate" => number(description.predicates.position(id)?).into_token_stream(),
            "Member" => number(description.member_number(id)?).into_token_stream(),
            "AddressSpace" => {
                number(description.model.spaces.iter().find(|space| &space.id == id)?.number).into_token_stream()
            }
            "ValueType" => value_type(id),
            "Trait" => traits(description, [id]),
            "Sequence" => {
                let name = ident(id);
                quote!(&sequence::#name)
            }
            _ => reference(&description.export(ty)?.class, id),
        },
        _ => return None,
    })
}
