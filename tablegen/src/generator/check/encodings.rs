//! Checks that encodings say all of an instruction, settle every bit, and differ from each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::{Machine, Mask};
use crate::generator::description::Description;
use crate::generator::encodings::{Encodings, Form, Token};
use crate::generator::errors::listed;
use crate::generator::model::Instruction;
use crate::generator::{Result, errors, instructions};
use crate::{Dag, Datum, Warning};

/// Each instruction with its forms, and what those share.
pub type Forms<'m> = (Vec<(&'m Instruction, Vec<Form<'m>>)>, Encodings<'m>);

pub fn resolve<'m>(description: &Description<'m>) -> Result<Forms<'m>> {
    let mut shared = Encodings::default();
    let all = description.model.instructions.iter().map(|one| Ok((one, shared.forms(description, one)?)));
    Ok((errors::all(all)?, shared))
}

fn layouts_of(form: &Dag) -> impl Iterator<Item = &str> {
    let layouts = form.args.iter().take(1).flat_map(|argument| match &argument.value {
        Datum::List(layouts) => &layouts[..],
        one => std::slice::from_ref(one),
    });
    layouts.filter_map(|layout| if let Datum::Record(name) = layout { Some(name.as_str()) } else { None })
}

fn span(position: i64, width: i64) -> u128 {
    let [position, width] = [position, width].map(|number| u32::try_from(number).unwrap_or(u32::MAX));
    (!u128::MAX.unbounded_shl(width)).unbounded_shl(position)
}

/// The bits that a field speaks of, whatever its conditions.
fn mentioned(field: &Dag) -> u128 {
    let arguments = match field.operator.as_str() {
        "set" | "opcode" => field.args.get(..2),
        "given" => None,
        _ => field.args.get(1..),
    };
    let nested =
        field.args.iter().map(|argument| if let Datum::Dag(dag) = &argument.value { mentioned(dag) } else { 0 });
    let pieces = arguments.unwrap_or_default().chunks_exact(2).map(|pair| match (&pair[0].value, &pair[1].value) {
        (&Datum::Int(position), &Datum::Int(width)) => span(position, width),
        _ => 0,
    });
    nested.chain(pieces).fold(0, |all, bits| all | bits)
}

/// The set bits as ranges, such as `3, 8 to 11`.
fn ranges(mut bits: u128) -> String {
    let mut ranges = Vec::new();
    while bits != 0 {
        let first = bits.trailing_zeros();
        let last = first + (bits >> first).trailing_ones() - 1;
        ranges.push(if first == last { first.to_string() } else { format!("{first} to {last}") });
        bits &= !span(0, i64::from(last) + 1);
    }
    listed(ranges)
}

pub fn check_unset_bits(description: &Description, warnings: &mut Vec<Warning>) {
    let mut added: FxHashMap<&str, u128> = FxHashMap::default();
    for form in description.model.instructions.iter().flat_map(|instruction| &instruction.forms) {
        let fields = form.args.iter().filter_map(|a| if let Datum::Dag(dag) = &a.value { Some(dag) } else { None });
        let bits = fields.fold(0, |all, field| all | mentioned(field));
        layouts_of(form).for_each(|name| *added.entry(name).or_default() |= bits);
    }
    for layout in &description.model.layouts {
        let Some(&added) = added.get(layout.id.as_str()) else { continue };
        let unset =
            span(0, layout.size.into()) & !layout.fields.iter().fold(added, |all, field| all | mentioned(field));
        if unset != 0 {
            let message =
                format!("no field of this layout sets the bits {}: say `(set ...)`, also for 0", ranges(unset));
            warnings.push(Warning::at(&layout.location, message));
        }
    }
}

pub fn check_operands(description: &Description, (all, shared): &Forms, warnings: &mut Vec<Warning>) {
    let (shapes, field_lists, texts) =
        (shared.shapes.in_order(), shared.field_lists.in_order(), shared.texts.in_order());
    let unprinted = shapes.iter().map(|shape| {
        let is_printed = |operand: u8| {
            texts[shape.syntax].iter().any(|token| match *token {
                Token::Operand(other)
                | Token::Bits(other, ..)
                | Token::Inverse(other, ..)
                | Token::Limit(other, ..)
                | Token::Test(other, ..) => other == operand,
                Token::Text(_) | Token::Open | Token::Close => false,
            })
        };
        let is_shown = |operand: u8| {
            is_printed(operand)
                || shape.same.iter().any(|&(a, b)| (a == operand || b == operand) && (is_printed(a) || is_printed(b)))
        };
        let encoded = field_lists[shape.fields].iter().filter(|field| !field.pieces.is_empty());
        encoded.map(|field| field.operand).find(|&operand| !is_shown(operand))
    });
    let unprinted: Vec<Option<u8>> = unprinted.collect();
    for (instruction, forms) in all {
        let name = |operand: u8| match operand {
            u8::MAX => "`$label`".to_owned(),
            _ => instructions::slot_name(description, instruction, operand.into()),
        };
        let Some(first) = forms.first() else { continue };
        let Instruction { id, location, .. } = instruction;
        let layouts = || instruction.forms.iter().flat_map(layouts_of).filter_map(|name| description.layouts.get(name));
        let warning = |message: String| {
            let only = layouts().next().filter(|first| layouts().all(|other| other.id == first.id));
            let warning = Warning::at(location, message);
            only.into_iter().fold(warning, |warning, layout| warning.note(&layout.location, "this is its layout"))
        };
        for &operand in &shapes[first.shape].zeros {
            if forms.iter().all(|form| shapes[form.shape].zeros.contains(&operand)) {
                warnings.push(warning(format!("no form of `{id}` has a field for {}", name(operand))));
            }
        }
        if let Some((form, operand)) = forms.iter().find_map(|form| Some((form, unprinted[form.shape]?))) {
            let message = format!("the syntax of `{}` leaves out {}, which it encodes", form.mnemonic, name(operand));
            warnings.push(warning(message));
        }
    }
}

/// A form as a decoder would see it.
struct Code<'a> {
    instruction: &'a Instruction,
    mnemonic: &'a str,
    /// The size is one more field, above the widest layout.
    bits: u128,
    fixed: u128,
    mask: Mask,
}

/// Finds forms with different mnemonics that one processor has, and that no constant bit tells apart.
pub fn check_overlaps(machine: &Machine, (all, shared): &Forms, warnings: &mut Vec<Warning>) {
    const SIZE_POSITION: u32 = 120;
    let (shapes, field_lists) = (shared.shapes.in_order(), shared.field_lists.in_order());
    let variable = field_lists.iter().map(|fields| {
        let pieces = fields.iter().flat_map(|field| &field.pieces);
        pieces.fold(0, |all, &(position, width)| all | span(position.into(), width.into()))
    });
    let variable: Vec<u128> = variable.collect();
    let mut codes = Vec::new();
    for (instruction, forms) in all {
        let available = machine.named(&instruction.predicates);
        codes.extend(forms.iter().map(|&Form { mnemonic, bits, shape }| {
            let shape = shapes[shape];
            let (bits, mask) =
                (bits | u128::from(shape.size) << SIZE_POSITION, available & machine.with(&shape.requires));
            Code { instruction, mnemonic, bits, fixed: !variable[shape.fields], mask }
        }));
    }

    // Each group agrees on the bits that are constant in all its members, and is split until there are no more of those.
    let mut groups: Vec<Vec<&Code>> = vec![codes.iter().collect()];
    let mut reported = FxHashSet::default();
    while let Some(group) = groups.pop() {
        let common = group.iter().fold(u128::MAX, |all, code| all & code.fixed);
        let mut parts: FxHashMap<u128, Vec<&Code>> = FxHashMap::default();
        group.iter().for_each(|&code| parts.entry(code.bits & common).or_default().push(code));
        if parts.len() > 1 {
            groups.extend(parts.into_values());
            continue;
        }
        for (index, code) in group.iter().enumerate() {
            let clashes = |other: &&&Code| {
                (code.bits ^ other.bits) & code.fixed & other.fixed == 0
                    && code.mask & other.mask != 0
                    && code.mnemonic != other.mnemonic
                    && code.instruction.id != other.instruction.id
            };
            if let Some(other) = group[..index].iter().find(clashes).filter(|_| reported.insert(&code.instruction.id)) {
                let on = machine.describe(code.mask & other.mask).map_or(String::new(), |names| format!(" on {names}"));
                let message = format!("`{}` can have the same encoding as `{}`{on}", code.mnemonic, other.mnemonic);
                let warning = Warning::at(&code.instruction.location, message);
                warnings.push(warning.note(&other.instruction.location, "no constant bit tells it from this one"));
            }
        }
    }
}
