//! Makes operands for each form of an instruction from its description.
//!
//! The first list of a form has plain registers, and each other differs from it in one operand.

use tdforge_codegen_core::ir::SymbolId;
use tdforge_codegen_core::machine::encode::Encoder;
use tdforge_codegen_core::machine::{Operand, Register};
use tdforge_codegen_core::target::{Accepts, Field, Form, InstructionInfo, OperandKind, Token};
use tdforge_tablegen::Datum;
use tdforge_tablegen::generator::Model;

const LITERALS: [i64; 6] = [0x1234, -0x1235, 0x1234_5678, -0x1234_5679, 0x4059_0000 << 32, 65];

#[derive(Clone)]
pub struct Choice {
    pub operand: Operand,
    /// The field has room for it, but selection and allocation need not ever ask for it, so an assembler may refuse it.
    pub is_speculative: bool,
    /// The text of an inline float, which the check also spells as its bits.
    pub float: Option<&'static str>,
}

fn choice(operand: Operand, is_speculative: bool) -> Choice {
    Choice { operand, is_speculative, float: None }
}

/// For each result and operand that is a part of a matcher, the constants that the alternatives spell out for it.
pub fn matched_constants(model: &Model, name: &str) -> Vec<Vec<i64>> {
    let instruction = model.instructions.iter().find(|one| one.id == name).expect("the tables come from this model");
    let mut constants = Vec::new();
    for entry in instruction.results.args.iter().chain(&instruction.operands.args) {
        let Some(matcher) =
            model.matchers.iter().find(|one| matches!(&entry.value, Datum::Record(id) if *id == one.id))
        else {
            constants.push(Vec::new());
            continue;
        };
        constants.extend((0..matcher.parts.args.len()).map(|part| {
            let values = matcher.alternatives.iter().map(|one| &one.results[part].args[0].value);
            values.filter_map(|value| if let Datum::Int(number) = value { Some(*number) } else { None }).collect()
        }));
    }
    constants
}

/// Registers low and high in each bank. `used` units are taken by the operands before. Neighbouring operands
/// get neighbouring registers, as the halves of a pair need.
fn registers(encoder: Encoder, kind: &OperandKind, used: u16, position: usize) -> Vec<Choice> {
    let (tables, len) = (encoder.target.tables, kind.width(encoder.mask_units));
    let mut choices = Vec::new();
    for bank in kind.banks.iter().map(|bank| tables.banks[usize::from(bank.0)]) {
        let numbers = [0, 52, 108, 152].map(|start| start + used + if len == 1 { position as u16 % 4 } else { 0 });
        // The last few scalar registers have other uses on some processors.
        for number in numbers.into_iter().filter(|number| number + u16::from(len) + 6 <= bank.count) {
            choices.push(choice(Operand::Physical { first: Register(bank.first + number), len }, false));
        }
    }
    let named = tables.register_names.iter().filter(|name| name.count == len && !name.text.starts_with("ttmp"));
    let named = named.filter(|_| !kind.banks.is_empty());
    choices.extend(named.map(|name| choice(Operand::Physical { first: Register(name.first), len }, true)));
    choices
}

fn constants(encoder: Encoder, kind: &OperandKind, field: &Field) -> Vec<Choice> {
    let (mut choices, is_free) = (Vec::new(), kind.banks.is_empty());
    let width: u8 = field.pieces.iter().map(|piece| piece.1).sum();
    for case in field.coding.constants {
        let mut numbers: Vec<i64> = match case.accepts {
            Accepts::Range(first, last) => vec![first, first.midpoint(last), last],
            Accepts::Unsigned => (0..width).map(|bit| 1 << bit).collect(),
            Accepts::Signed => (1..width).map(|bit| 1 << (bit - 1)).chain([-1 << (width - 1), -100]).collect(),
            Accepts::Literal => LITERALS.to_vec(),
        };
        numbers.dedup();
        let float = match case.text {
            [Token::Text(text)] if text.parse::<f64>().is_ok() => Some(*text),
            _ => None,
        };
        let is_listed = matches!(case.accepts, Accepts::Range(..));
        let numbers =
            numbers.into_iter().filter(|&number| kind.members.is_empty() || (number as usize) < kind.members.len());
        choices
            .extend(numbers.map(|number| Choice { float, ..choice(Operand::Constant(number), is_free && !is_listed) }));
        if case.accepts == Accepts::Literal && !encoder.target.tables.fixups.is_empty() {
            choices.push(choice(Operand::Symbol { symbol: SymbolId::from_u32(0), fixup: 0, addend: 4 }, true));
        }
    }
    choices
}

/// Lists of results and operands, each with the choice that sets it apart. Some may not fit the form.
pub fn operand_lists(
    encoder: Encoder,
    info: &InstructionInfo,
    form: &Form,
    matched: &[Vec<i64>],
) -> Vec<(Vec<Operand>, Choice)> {
    let (mut choices, mut used) = (Vec::new(), 0);
    for (position, kind) in info.results.iter().chain(info.operands).enumerate() {
        let fields = || form.shape.fields.iter().filter(|field| usize::from(field.operand) == position);
        let mut own = registers(encoder, kind, used, position);
        used += if own.is_empty() { 0 } else { u16::from(kind.width(encoder.mask_units)).next_multiple_of(4) };
        if position >= info.results.len() {
            own.push(choice(Operand::Constant(0), kind.banks.is_empty()));
            own.extend(matched[position].iter().map(|&number| choice(Operand::Constant(number), false)));
            own.extend(fields().take(1).flat_map(|field| constants(encoder, kind, field)));
        }
        if let Some(fixed) = kind.fixed {
            own = vec![choice(fixed.operand(encoder.mask_units), false)];
        } else if fields().next().is_none() {
            own = vec![choice(Operand::Constant(0), false)];
        }
        own.retain(|one| fields().all(|field| encoder.accepts(field, one.operand)));
        choices.push(own);
    }
    let Some(plain) = choices.iter().map(|own| Some(own.first()?.operand)).collect::<Option<Vec<_>>>() else {
        return Vec::new();
    };
    let mut lists = vec![(plain.clone(), choice(Operand::Undefined, false))];
    for (position, own) in choices.iter().enumerate() {
        for one in &own[1..] {
            let mut list = plain.clone();
            list[position] = one.operand;
            lists.push((list, one.clone()));
        }
    }
    for (list, _) in &mut lists {
        form.shape.same.iter().for_each(|&(a, b)| list[usize::from(a)] = list[usize::from(b)]);
    }
    lists
}
