//! What follows from an instruction's record: its flat operands, its syntax in pieces, and its properties.

use super::Result;
use super::description::Description;
use super::model::{self, Property};
use crate::{Dag, DagArg, Datum, Error, Location};

/// As the engine's `Piece`.
#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Result(u8),
    Operand(u8),
    Label,
}

/// Whether an operand of this kind is always a constant.
pub fn is_constant(description: &Description, kind: &str) -> bool {
    description.enums.get(kind).is_some() || description.operands.get(kind).is_some_and(is_never_a_register)
}

fn is_never_a_register(kind: &model::Operand) -> bool {
    kind.class.is_none() && kind.banks.is_empty() && kind.fixed.is_empty()
}

/// Every node in `dags`.
fn nodes<'a>(description: &Description<'a>, dags: &'a [Dag]) -> Vec<(&'a model::Node, &'a Dag)> {
    let (mut found, mut pending): (_, Vec<&Dag>) = (Vec::new(), dags.iter().collect());
    while let Some(dag) = pending.pop() {
        found.extend(description.nodes.get(&dag.operator).map(|node| (node, dag)));
        pending
            .extend(dag.args.iter().filter_map(|arg| if let Datum::Dag(dag) = &arg.value { Some(dag) } else { None }));
    }
    found
}

/// The name that a meaning gives to its memory access.
pub fn access_name<'a>(description: &Description<'a>, meaning: &'a Dag) -> Option<&'a String> {
    let nodes = nodes(description, std::slice::from_ref(meaning));
    nodes.into_iter().find(|(node, _)| node.has(Property::HasAccess))?.1.name.as_ref()
}

/// Those of the nodes in its meaning. An instruction without one is taken to have every effect.
pub fn properties(description: &Description, instruction: &model::Instruction) -> Vec<Property> {
    if instruction.meaning.is_empty() {
        return vec![Property::MayLoad, Property::MayStore, Property::SideEffects, Property::Convergent];
    }
    let all =
        nodes(description, &instruction.meaning).into_iter().flat_map(|(node, _)| node.properties.iter().copied());
    let mut kept: Vec<_> =
        all.filter(|p| p.is_effect() || matches!(p, Property::HasAccess | Property::MayTrap)).collect();
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// Whether the meaning is missing, or leads to a node whose meaning is.
pub fn is_opaque(description: &Description, instruction: &model::Instruction) -> bool {
    let (mut seen, mut pending) = (Vec::new(), nodes(description, &instruction.meaning));
    while let Some((node, _)) = pending.pop() {
        if !node.opaque.is_empty() {
            return true;
        } else if !seen.contains(&&node.id) {
            seen.push(&node.id);
            pending.extend(nodes(description, &node.meaning));
        }
    }
    instruction.meaning.is_empty()
}

/// The kind of each machine operand: a matcher stands for its parts.
pub fn flat_operands<'a>(description: &Description<'a>, entries: &'a [DagArg], at: &Location) -> Result<Vec<&'a str>> {
    let mut kinds = Vec::new();
    for entry in entries {
        let (kind, _) = description.typed(entry, at)?;
        match description.matchers.get(kind) {
            Some(matcher) => {
                for part in &matcher.parts.args {
                    kinds.push(description.typed(part, &matcher.location)?.0);
                }
            }
            None => kinds.push(kind),
        }
    }
    match kinds.iter().find(|kind| description.operands.get(kind).is_none() && description.enums.get(kind).is_none()) {
        Some(kind) => Err(Error::at(at, format!("`{kind}` is not an `Operand`, an `OperandMatcher` or an `Enum`"))),
        None => Ok(kinds),
    }
}

/// A result or a machine operand as messages name it. The results count first.
pub fn slot_name(description: &Description, instruction: &model::Instruction, position: usize) -> String {
    let name = |entry: &DagArg| format!("`${}`", entry.name.as_deref().unwrap_or_default());
    let entries = instruction.results.args.iter().chain(&instruction.operands.args);
    let mut names = entries.flat_map(|entry| match &entry.value {
        Datum::Record(kind) if let Some(matcher) = description.matchers.get(kind) => {
            matcher.parts.args.iter().map(|part| format!("the part {} of {}", name(part), name(entry))).collect()
        }
        _ => vec![name(entry)],
    });
    names.nth(position).unwrap_or_default()
}

pub fn syntax(description: &Description, instruction: &model::Instruction) -> Result<Vec<Piece>> {
    let at = &instruction.location;
    let mut pieces = Vec::new();
    let template = Template { results: &instruction.results.args, operands: &instruction.operands.args, first: 0, at };
    template.expand(description, &instruction.syntax, &mut pieces)?;
    Ok(pieces)
}

/// The names that a syntax string can use.
struct Template<'a> {
    results: &'a [DagArg],
    operands: &'a [DagArg],
    /// The machine operand that `operands` start at.
    first: usize,
    at: &'a Location,
}

impl Template<'_> {
    fn expand(&self, description: &Description, mut rest: &str, pieces: &mut Vec<Piece>) -> Result<()> {
        while !rest.is_empty() {
            let (text, name);
            (text, name, rest) = split_reference(rest);
            match pieces.last_mut() {
                Some(Piece::Text(before)) => before.push_str(text),
                _ if text.is_empty() => {}
                _ => pieces.push(Piece::Text(text.to_owned())),
            }
            let Some(name) = name else { continue };
            let position = |entries: &[DagArg]| entries.iter().position(|entry| entry.name.as_deref() == Some(name));
            if let Some(index) = position(self.results) {
                pieces.push(Piece::Result(index as u8));
            } else if let Some(index) = position(self.operands) {
                let first = self.first + flat_operands(description, &self.operands[..index], self.at)?.len();
                match description.matchers.get(description.typed(&self.operands[index], self.at)?.0) {
                    Some(matcher) => {
                        Template { results: &[], operands: &matcher.parts.args, first, at: &matcher.location }.expand(
                            description,
                            &matcher.syntax,
                            pieces,
                        )?
                    }
                    None => pieces.push(Piece::Operand(first as u8)),
                }
            } else if name == "label" {
                pieces.push(Piece::Label);
            } else {
                return Err(Error::at(self.at, format!("the syntax has `${name}`, which is no result or operand")));
            }
        }
        Ok(())
    }
}

/// Splits off the text before the first `$name`, and that name.
fn split_reference(syntax: &str) -> (&str, Option<&str>, &str) {
    let Some((text, rest)) = syntax.split_once('$') else { return (syntax, None, "") };
    if let Some(rest) = rest.strip_prefix('$') {
        return (&syntax[..=text.len()], None, rest);
    }
    let (name, rest) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or_else(|| {
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()))
    });
    (text, Some(name), rest)
}
