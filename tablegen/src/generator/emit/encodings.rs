//! The forms of instructions, and the shapes, fields, codings and texts that they share.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::{ident, number, numbers};
use crate::generator::encodings::{Accepts, Case, Encodings, Field, Form, Token};

pub fn forms(forms: &[Form]) -> TokenStream {
    let forms = forms.iter().map(|&Form { mnemonic, bits, shape }| {
        let (bits, shape) = (Literal::u128_unsuffixed(bits), format_ident!("SHAPE_{shape}"));
        quote!(Form { mnemonic: #mnemonic, bits: #bits, shape: &#shape })
    });
    quote!(&[#(#forms),*])
}

fn pairs(pairs: &[(u8, u8)]) -> TokenStream {
    let pairs = pairs.iter().map(|&(a, b)| (number(a), number(b))).map(|(a, b)| quote!((#a, #b)));
    quote!(&[#(#pairs),*])
}

fn text(tokens: &[Token]) -> TokenStream {
    let tokens = tokens.iter().map(|token| {
        let (variant, numbers): (_, &[i64]) = match *token {
            Token::Text(ref text) => return quote!(Token::Text(#text)),
            Token::Open => return quote!(Token::Open),
            Token::Close => return quote!(Token::Close),
            Token::Operand(operand) => (quote!(Operand), &[operand.into()]),
            Token::Bits(operand, bit, width) => (quote!(Bits), &[operand.into(), bit.into(), width.into()]),
            Token::Inverse(operand, bit) => (quote!(Inverse), &[operand.into(), bit.into()]),
            Token::Limit(operand, mask) => (quote!(Limit), &[operand.into(), mask]),
            Token::Test(operand, mask) => (quote!(Test), &[operand.into(), mask]),
        };
        let numbers = numbers.iter().map(|&one| number(one));
        quote!(Token::#variant(#(#numbers),*))
    });
    quote!(&[#(#tokens),*])
}

fn cases(cases: &[Case]) -> TokenStream {
    let cases = cases.iter().map(|case| {
        let accepts = match case.accepts {
            Accepts::Range(first, last) => {
                let (first, last) = (number(first), number(last));
                quote!(Range(#first, #last))
            }
            Accepts::Signed => quote!(Signed),
            Accepts::Unsigned => quote!(Unsigned),
            Accepts::Literal => quote!(Literal),
        };
        let (requires, code, text) = (numbers(&case.requires), number(case.code), text(&case.text));
        quote!(Case { requires: #requires, accepts: Accepts::#accepts, code: #code, text: #text })
    });
    quote!(&[#(#cases),*])
}

fn field(field: &Field) -> TokenStream {
    let (operand, kind, pieces) = (number(field.operand), ident(field.number), pairs(&field.pieces));
    let coding = format_ident!("CODING_{}", field.coding);
    quote!(Field { operand: #operand, number: Number::#kind, coding: &#coding, pieces: #pieces })
}

pub fn shared(encodings: &Encodings) -> TokenStream {
    let mut items = TokenStream::new();
    for (index, coding) in encodings.codings.in_order().into_iter().enumerate() {
        let (name, registers, constants) =
            (format_ident!("CODING_{index}"), cases(&coding.registers), cases(&coding.constants));
        items.extend(quote!(static #name: Coding = Coding { registers: #registers, constants: #constants };));
    }
    for (index, fields) in encodings.field_lists.in_order().into_iter().enumerate() {
        let (name, fields) = (format_ident!("FIELDS_{index}"), fields.iter().map(field));
        items.extend(quote!(static #name: &[Field] = &[#(#fields),*];));
    }
    for (index, tokens) in encodings.texts.in_order().into_iter().enumerate() {
        let (name, tokens) = (format_ident!("SYNTAX_{index}"), text(tokens));
        items.extend(quote!(static #name: &[Token] = #tokens;));
    }
    for (index, shape) in encodings.shapes.in_order().into_iter().enumerate() {
        let (name, size, limit) = (format_ident!("SHAPE_{index}"), number(shape.size), number(shape.limit));
        let (fields, syntax) = (format_ident!("FIELDS_{}", shape.fields), format_ident!("SYNTAX_{}", shape.syntax));
        let (requires, same, zeros) = (numbers(&shape.requires), pairs(&shape.same), numbers(&shape.zeros));
        items.extend(quote! {
            static #name: Shape = Shape {
                requires: #requires, size: #size, fields: #fields, same: #same, zeros: #zeros, limit: #limit,
                syntax: #syntax
            };
        });
    }
    items
}
