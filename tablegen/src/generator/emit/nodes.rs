//! The node enums with their names and type profiles, and the table of intrinsics.

use std::ops::Range;

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use proc_macro2::TokenStream;
use quote::quote;

use super::{constant, ident, number, numbers, opcode, source, value_type};
use crate::Error;
use crate::generator::description::Description;
use crate::generator::model::{self, Property};
use crate::generator::{Result, rules};

/// The enum, the opcode constants and the table for the generic nodes or for a target's.
pub fn definitions(description: &Description, opcodes: Range<usize>) -> Result<TokenStream> {
    let nodes = &description.ordered_nodes[opcodes.clone()];
    let module = ident(if opcodes.start == 0 { "op" } else { "node" });
    let variants = nodes.iter().zip(opcodes.clone()).map(|(node, opcode)| {
        let (source, name, opcode) = (source(&node.location), variant(node), number(opcode));
        quote!(#source #name = #opcode)
    });
    let constants = nodes.iter().map(|node| {
        let (name, variant) = (constant(&node.id), variant(node));
        quote!(pub const #name: Opcode = Opcode(Isd::#variant as u16);)
    });
    let infos = nodes.iter().map(|node| info(description, node)).collect::<Result<Vec<_>>>()?;
    let memory_range = (opcodes.start != 0).then(|| {
        let first = opcodes.start + nodes.iter().take_while(|node| !node.touches_memory()).count();
        let (first, end) = (number(first), number(opcodes.end));
        quote!(
            /// The opcodes of the target's nodes that touch memory.
            pub const MEMORY_NODES: std::ops::Range<u16> = #first..#end;
        )
    });
    let representation = (!nodes.is_empty()).then(|| quote!(#[repr(u16)]));
    Ok(quote! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #representation
        pub enum Isd { #(#variants),* }

        pub mod #module {
            use super::{Isd, Opcode};
            #(#constants)*
        }

        #memory_range
        pub static NODES: &[NodeInfo] = &[#(#infos),*];
    })
}

fn variant(node: &model::Node) -> proc_macro2::Ident {
    ident(&node.id.to_upper_camel_case())
}

pub fn properties(properties: &[Property]) -> TokenStream {
    let mut flags = properties.iter().map(|property| ident(&format!("{property:?}").to_shouty_snake_case()));
    let first = flags.next().map_or(quote!(Properties::empty()), |flag| quote!(Properties::#flag));
    quote!(#first #(.union(Properties::#flags))*)
}

fn info(description: &Description, node: &model::Node) -> Result<TokenStream> {
    let profile = &node.profile;
    let mut names = Vec::new();
    let mut specs = Vec::new();
    for entry in profile.results.args.iter().chain(&profile.operands.args) {
        let (name, mask) = description.typed(entry, &profile.location)?;
        let earlier = names.iter().position(|&other| other == name && description.type_variables.get(name).is_some());
        let types = mask.iter().map(|index| value_type(&description.model.types[index].id));
        specs.push(
            earlier.map(number).map_or(quote!(TypeSpec::OneOf(&[#(#types),*])), |at| quote!(TypeSpec::SameAs(#at))),
        );
        names.push(name);
    }
    let (results, operands) = specs.split_at(profile.results.args.len());
    let (name, properties, result_bits) = (&node.id, properties(&node.properties), number(node.result_bits));
    let uniform_operands = numbers(&node.uniform_operands);
    let key = numbers(&rules::key_positions(description, node)?);
    Ok(quote! {
        NodeInfo {
            name: #name, properties: #properties, results: &[#(#results),*], operands: &[#(#operands),*], key: #key,
            result_bits: #result_bits, uniform_operands: #uniform_operands
        }
    })
}

/// All intrinsics, sorted by name.
pub fn intrinsics(description: &Description) -> Result<TokenStream> {
    let mut intrinsics: Vec<_> = description.model.intrinsics.iter().collect();
    intrinsics.sort_by_key(|intrinsic| &intrinsic.name);
    if let Some([first, second]) = intrinsics.array_windows().find(|[a, b]| a.name == b.name) {
        let error = Error::at(&second.location, format!("the intrinsic `{}` is defined twice", second.name));
        return Err(error.note(&first.location, "this is the first definition"));
    }
    let rows = intrinsics.iter().map(|intrinsic| {
        let (name, opcode, dropped) =
            (&intrinsic.name, opcode(description, &intrinsic.node), number(intrinsic.dropped));
        let extra =
            numbers(&intrinsic.extra.iter().filter_map(|name| description.member_number(name)).collect::<Vec<_>>());
        quote!(Intrinsic { name: #name, opcode: #opcode, dropped: #dropped, extra: #extra })
    });
    Ok(quote!(pub static INTRINSICS: &[Intrinsic] = &[#(#rows),*];))
}
