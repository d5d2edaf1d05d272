//! Applies the fields of a layout to the operands of an instruction.

use super::{Applied, Encodings, Scope, codings, constant_bits, syntax};
use crate::generator::description::Description;
use crate::generator::{Result, model};
use crate::{Dag, DagArg, Datum, Error};

/// As the engine's `Field::LABEL` and `Field::SKIPPED`.
pub const NOWHERE: u8 = u8::MAX;

/// As the engine's `Shape`, with the numbers of its fields and its syntax in their pools.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub requires: Vec<u8>,
    pub size: u8,
    pub fields: usize,
    pub same: Vec<(u8, u8)>,
    pub zeros: Vec<u8>,
    pub limit: u8,
    pub syntax: usize,
}

/// As the engine's `Field`.
#[derive(PartialEq, Eq, Hash)]
pub struct Field {
    pub operand: u8,
    /// The name of a variant of the engine's `Number`.
    pub number: &'static str,
    pub coding: usize,
    pub pieces: Vec<(u8, u8)>,
}

struct Resolver<'a, 'm> {
    encodings: &'a mut Encodings<'m>,
    description: &'a Description<'m>,
    instruction: &'m model::Instruction,
    layout: &'m model::Layout,
    predicates: Vec<String>,
    scope: Scope<'m>,
    shape: Shape,
    fields: Vec<Field>,
    applied: Applied,
}

pub(super) fn apply<'m>(
    encodings: &mut Encodings<'m>,
    description: &Description<'m>,
    instruction: &'m model::Instruction,
    layout: &'m model::Layout,
    more: &[&'m Datum],
) -> Result<Applied> {
    let predicates =
        more.iter().filter_map(|one| if let Datum::Record(name) = one { Some(name.clone()) } else { None });
    let mut resolver = Resolver {
        encodings,
        description,
        instruction,
        layout,
        predicates: predicates.collect(),
        scope: Scope::new(description, instruction)?,
        shape: Shape { size: layout.size / 8, limit: u8::MAX, ..Shape::default() },
        fields: Vec::new(),
        applied: Applied { shape: 0, bits: 0, opcodes: Vec::new() },
    };
    if !layout.size.is_multiple_of(8) || layout.size > 96 {
        return Err(resolver.error("its size must be a multiple of 8 bits, and at most 96"));
    }
    // What the form adds comes first, because it can change what names mean.
    let added = more.iter().filter_map(|one| if let Datum::Dag(dag) = one { Some(dag) } else { None });
    added.chain(&layout.fields).try_for_each(|field| resolver.field(field))?;
    resolver.finish()
}

fn name(argument: &DagArg) -> Option<&str> {
    argument.name.as_deref()
}

impl<'m> Resolver<'_, 'm> {
    fn error(&self, message: &str) -> Error {
        let message = format!("the layout `{}` does not suit `{}`: {message}", self.layout.id, self.instruction.id);
        Error::at(&self.instruction.location, message).note(&self.layout.location, "this is the layout")
    }

    fn field(&mut self, field: &'m Dag) -> Result<()> {
        let integer = |argument: &DagArg| if let Datum::Int(number) = argument.value { Some(number) } else { None };
        let numbers: Vec<i64> = field.args.iter().filter_map(integer).collect();
        let names: Vec<&str> = field.args.iter().filter_map(name).collect();
        match (field.operator.as_str(), &names[..], &numbers[..]) {
            ("set", [], &[position, width, value]) => {
                self.applied.bits ^= constant_bits(position, width, value, &self.layout.location)?;
            }
            ("opcode", [], &[position, width]) => self.applied.opcodes.push([position, width, 0]),
            ("opcode", [], &[position, width, addend]) => self.applied.opcodes.push([position, width, addend]),
            ("limit", [], &[limit]) => self.shape.limit = limit.clamp(0, self.shape.limit.into()) as u8,
            ("given", &[name], &[value]) => self.scope.given.push((name, value)),
            ("swap", &[a, b], []) => self.scope.swapped.push([a, b]),
            ("same", &[a, b], []) => {
                let both = self.scope.position(a).zip(self.scope.position(b));
                self.shape.same.extend(both.map(|(a, b)| (a as u8, b as u8)));
            }
            ("when", [], []) if !field.args.is_empty() => {
                let is_listed = |one: &Datum| matches!(one, Datum::Record(name) if self.predicates.contains(name));
                let applies = match &field.args[0].value {
                    Datum::List(any) => any.iter().any(is_listed),
                    one => is_listed(one),
                };
                self.nested(field, applies)?;
            }
            ("without", &[name], []) => self.nested(field, self.scope.position(name).is_none())?,
            (coding, &[name], _) if self.description.codings.get(coding).is_some() => self.coded(field, name)?,
            (operator, ..) => return Err(self.error(&format!("`({operator} ...)` is not a well-formed field"))),
        }
        Ok(())
    }

    fn nested(&mut self, field: &'m Dag, applies: bool) -> Result<()> {
        field.args.iter().skip(1).filter(|_| applies).try_for_each(|argument| match &argument.value {
            Datum::Dag(inner) => self.field(inner),
            _ => Err(self.error("only fields can follow a condition")),
        })
    }

    fn pieces(&self, field: &Dag) -> Result<Vec<(u8, u8)>> {
        let size = i64::from(self.layout.size);
        let piece = |pair: &[DagArg]| match pair.iter().map(|argument| &argument.value).collect::<Vec<_>>()[..] {
            [Datum::Unset, &Datum::Int(width @ 1..=32)] => Ok((NOWHERE, width as u8)),
            [&Datum::Int(position), &Datum::Int(width @ 1..=32)] if (0..=size - width).contains(&position) => {
                Ok((position as u8, width as u8))
            }
            _ => Err(self.error("each piece of a field is a position and a width of at most 32 within the layout")),
        };
        field.args[1..].chunks(2).map(piece).collect()
    }

    fn coded(&mut self, field: &'m Dag, name: &str) -> Result<()> {
        let (description, pieces) = (self.description, self.pieces(field)?);
        let (operand, kind) = match self.scope.position(name) {
            Some(position) => (position as u8, description.operands.get(self.scope.slots[position].kind)),
            None if name == "label" => (NOWHERE, None),
            None => {
                let mut rest = self.scope.given(name).unwrap_or(0) as u128;
                for (position, width) in pieces {
                    self.applied.bits ^= (rest & ((1 << width) - 1)).checked_shl(position.into()).unwrap_or(0);
                    rest >>= width;
                }
                return Ok(());
            }
        };
        let ty = kind.and_then(|kind| description.types.position(kind.types.first()?));
        let is_register = kind.is_some_and(|kind| !kind.banks.is_empty() || !kind.fixed.is_empty());
        let number = match ty.map(|ty| &description.model.types[ty]).map(|ty| (ty, ty.bits * ty.lanes.max(1))) {
            Some((_, 1)) if is_register => "Mask",
            Some((_, 1)) => "Bit",
            Some((_, 16)) => "Half",
            Some((_, 32)) => "Word",
            Some((ty, _)) if ty.kind == "DoubleKind" => "Double",
            _ => "Long",
        };
        let coding = codings::for_type(self.encodings, description, &field.operator, ty)?;
        self.fields.push(Field { operand, number, coding, pieces });
        Ok(())
    }

    fn finish(mut self) -> Result<Applied> {
        for (position, slot) in (0..).zip(&self.scope.slots) {
            let kind = self.description.operands.get(slot.kind);
            self.shape.same.extend(kind.filter(|kind| kind.tied).map(|_| (position, 0)));
            let is_placed = self.fields.iter().any(|field| field.operand == position)
                || self.shape.same.iter().any(|&(a, b)| a == position || b == position)
                || kind.is_some_and(|kind| !kind.fixed.is_empty());
            if !is_placed && usize::from(position) < self.instruction.results.args.len() {
                return Err(self.error(&format!("it has no field for the result `${}`", slot.names.0)));
            }
            self.shape.zeros.extend((!is_placed).then_some(position));
        }
        let tokens = syntax::parse(&self.layout.syntax, &self.scope).map_err(|message| self.error(&message))?;
        self.shape.requires = self.description.predicate_ids(&self.predicates, &self.instruction.location)?;
        self.shape.syntax = self.encodings.texts.add(tokens);
        self.shape.fields = self.encodings.field_lists.add(self.fields);
        Ok(Applied { shape: self.encodings.shapes.add(self.shape), ..self.applied })
    }
}
