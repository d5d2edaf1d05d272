//! Narrows a coding to the cases that apply to one type.

use super::{Encodings, Token, syntax};
use crate::generator::description::Description;
use crate::generator::{Result, model};
use crate::{Dag, Datum, Error};

/// As the engine's `Coding`.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Coding {
    pub registers: Vec<Case>,
    pub constants: Vec<Case>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Case {
    pub requires: Vec<u8>,
    pub accepts: Accepts,
    pub code: i64,
    pub text: Vec<Token>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Accepts {
    Range(i64, i64),
    Signed,
    Unsigned,
    Literal,
}

/// The number of the coding `name`, which must exist, for an operand whose first type is `ty`.
pub(super) fn for_type<'m>(
    encodings: &mut Encodings<'m>,
    description: &Description<'m>,
    name: &'m str,
    ty: Option<usize>,
) -> Result<usize> {
    if let Some(&known) = encodings.typed_codings.get(&(name, ty)) {
        return Ok(known);
    }
    let mut coding = Coding::default();
    if let Some(record) = description.codings.get(name) {
        for dag in &record.cases {
            let list = if dag.operator == "registers" { &mut coding.registers } else { &mut coding.constants };
            list.extend(case(description, record, dag, ty)?);
        }
    }
    let number = encodings.codings.add(coding);
    encodings.typed_codings.insert((name, ty), number);
    Ok(number)
}

fn case(description: &Description, coding: &model::Coding, dag: &Dag, ty: Option<usize>) -> Result<Option<Case>> {
    let malformed = || Error::at(&coding.location, format!("`({} ...)` is not a well-formed case", dag.operator));
    let (mut numbers, mut predicates, mut text) = (Vec::new(), Vec::new(), Vec::new());
    for argument in &dag.args {
        match &argument.value {
            Datum::Int(number) => numbers.push(*number),
            Datum::String(template) => {
                text = syntax::parse_case(template).map_err(|message| Error::at(&coding.location, message))?;
            }
            Datum::Record(name) => match description.type_set(name) {
                Some(types) if types.iter().any(|one| Some(one) == ty) => {}
                Some(_) => return Ok(None),
                None => predicates.push(name.clone()),
            },
            _ => return Err(malformed()),
        }
    }
    let (accepts, code) = match (dag.operator.as_str(), &numbers[..]) {
        ("registers", &[first @ 0..1024, count @ 1..=1024, code]) => (Accepts::Range(first, first + count - 1), code),
        ("numbers", &[first, last, code]) => (Accepts::Range(first, last), code),
        ("signed", []) => (Accepts::Signed, 0),
        ("unsigned", []) => (Accepts::Unsigned, 0),
        ("literal", &[code]) => (Accepts::Literal, code),
        _ => return Err(malformed()),
    };
    u32::try_from(code).map_err(|_| malformed())?;
    Ok(Some(Case { requires: description.predicate_ids(&predicates, &coding.location)?, accepts, code, text }))
}
