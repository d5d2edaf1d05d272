//! Reads the pattern of a rule into parts, one for each value in it.

use super::{Compiler, key_positions};
use crate::generator::Result;
use crate::generator::model::Property;
use crate::generator::types::Variable;
use crate::{Dag, DagArg, Datum};

pub struct Part {
    pub kind: PartKind,
    /// `None` for a node without results.
    pub ty: Option<Variable>,
}

pub enum PartKind {
    Any,
    /// A named enum operand, which is always a constant.
    Tag,
    Node {
        opcode: usize,
        operands: Vec<usize>,
    },
    Number(i64),
    Float(String),
    /// The value of an earlier part.
    Same(usize),
    Matcher(usize),
}

impl Part {
    pub fn node(&self) -> Option<usize> {
        if let PartKind::Node { opcode, .. } = self.kind { Some(opcode) } else { None }
    }

    /// Whether it counts toward the size of the pattern.
    pub fn is_counted(&self) -> bool {
        !matches!(self.kind, PartKind::Any | PartKind::Tag | PartKind::Matcher(_))
    }
}

impl<'a> Compiler<'a> {
    /// Reads a whole pattern, and returns the types of its results.
    pub(super) fn root(&mut self, pattern: &'a Dag) -> Result<Vec<Variable>> {
        let ty = self.any_type();
        Ok(self.dag_part(pattern, ty)?.1)
    }

    fn push(&mut self, kind: PartKind, ty: Variable) -> usize {
        self.parts.push(Part { kind, ty: Some(ty) });
        self.parts.len() - 1
    }

    fn bind(&mut self, name: Option<&'a String>, part: usize) -> Result<()> {
        match name {
            Some(name) if self.names.insert(name, part).is_some() => {
                Err(self.error(format!("`${name}` is defined twice. Write its later uses as a bare `${name}`")))
            }
            _ => Ok(()),
        }
    }

    /// Reads a dag whose first result has the type `ty`, and returns its part and the types of all its results.
    fn dag_part(&mut self, dag: &'a Dag, ty: Variable) -> Result<(usize, Vec<Variable>)> {
        let description = self.description;
        let stated = description.type_set(&dag.operator);
        if stated.is_some() || dag.operator == "value" {
            let [inner] = &dag.args[..] else { return Err(self.error(format!("`{}` takes one value", dag.operator))) };
            if let Some(mask) = stated {
                self.state(ty, mask, &format!("the value in `({} ...)`", dag.operator))?;
            }
            let (part, types) = match &inner.value {
                Datum::Dag(inner) => self.dag_part(inner, ty)?,
                _ => (self.part(inner, ty, None)?, vec![ty]),
            };
            return Ok((part, types));
        }

        let Some(node) = description.nodes.get(&dag.operator) else {
            return Err(self.error(format!("`{}` is not a node, so it cannot be in a pattern", dag.operator)));
        };
        let (result_types, operand_types) = self.instantiate(node, dag.args.len())?;
        let part = self.push(PartKind::Any, ty);
        match result_types.first() {
            Some(&first) => self.unify(ty, first, &format!("the result of `{}`", node.id))?,
            None if part == 0 => self.parts[0].ty = None,
            None => return Err(self.error(format!("`{}` has no result to be an operand", node.id))),
        }
        let effects = node.properties.iter().filter(|property| property.is_effect());
        if part != 0 && effects.clone().any(|&effect| !self.selecting || effect != Property::MayLoad) {
            let message = format!("`{}` has effects, so it can only be the root of this pattern", node.id);
            return Err(self.error(message));
        }
        self.effects.extend(effects);
        self.bind(dag.name.as_ref(), part)?;

        let mut operands = Vec::new();
        for (index, (argument, ty)) in dag.args.iter().zip(operand_types).enumerate() {
            let owner = match node.profile.operands.args.get(index).map(|entry| &entry.value) {
                Some(Datum::Record(name)) if description.enums.get(name).is_some() => Some(name.as_str()),
                _ => None,
            };
            operands.push(self.part(argument, ty, owner)?);
        }
        let opcode = description.nodes.require(&node.id, self.location)?;
        self.parts[part].kind = PartKind::Node { opcode, operands };
        Ok((part, result_types))
    }

    /// Reads an operand of the type `ty`. `owner` is its enum, if it has one.
    fn part(&mut self, argument: &'a DagArg, ty: Variable, owner: Option<&str>) -> Result<usize> {
        let description = self.description;
        let what = argument.name.as_ref().map_or("an operand".to_owned(), |name| format!("`${name}`"));
        let free = if owner.is_some() { PartKind::Tag } else { PartKind::Any };
        let part = match &argument.value {
            Datum::Unset => match argument.name.as_deref().and_then(|name| self.names.get(name)) {
                Some(&earlier) => {
                    let earlier_ty = self.parts[earlier].ty.ok_or_else(|| self.error(format!("{what} is no value")))?;
                    self.unify(ty, earlier_ty, &what)?;
                    return Ok(self.push(PartKind::Same(earlier), ty));
                }
                None => self.push(free, ty),
            },
            Datum::Int(number) => self.push(PartKind::Number(*number), ty),
            Datum::String(text) => {
                self.float(text, ty)?;
                self.push(PartKind::Float(text.clone()), ty)
            }
            Datum::Dag(dag) => self.dag_part(dag, ty)?.0,
            Datum::Record(name) => {
                if let Some(mask) = description.type_set(name) {
                    self.state(ty, mask, &what)?;
                    self.push(description.matchers.position(name).map_or(free, PartKind::Matcher), ty)
                } else if description.nodes.get(name).is_some_and(|node| node.has(Property::Leaf)) {
                    let opcode = description.nodes.require(name, self.location)?;
                    self.push(PartKind::Node { opcode, operands: Vec::new() }, ty)
                } else {
                    let number = self.member(name, owner)?;
                    self.push(PartKind::Number(number), ty)
                }
            }
            Datum::List(_) => return Err(self.error("a list cannot be in a pattern")),
        };
        self.bind(argument.name.as_ref(), part)?;
        Ok(part)
    }

    /// The number of a member that stands where one of `owner` is expected.
    pub(super) fn member(&self, name: &str, owner: Option<&str>) -> Result<i64> {
        match (self.description.members.get(name), self.description.member_number(name), owner) {
            (Some(member), Some(number), Some(owner)) if member.owner == owner => Ok(number.into()),
            (_, _, Some(owner)) => Err(self.error(format!("`{name}` is not a member of `{owner}`"))),
            _ => Err(self.error(format!("`{name}` is not a value, a type or a leaf node"))),
        }
    }

    /// Checks a float literal that stands for a value of the type `ty`.
    pub(super) fn float(&mut self, text: &str, ty: Variable) -> Result<f64> {
        let floats = self.description.type_set("AnyFloat").map(|floats| self.description.with_vectors(floats));
        let floats = self.inference.variable(floats.ok_or_else(|| self.error("`AnyFloat` is missing"))?, false);
        self.unify(ty, floats, &format!("\"{text}\""))?;
        text.parse().map_err(|_| self.error(format!("\"{text}\" is not a float constant")))
    }

    /// If the pattern is one node with free operands: each pair of key types that it matches.
    pub(super) fn covered_types(&self, result_types: &[Variable]) -> Vec<[Option<usize>; 2]> {
        let PartKind::Node { opcode, operands } = &self.parts[0].kind else { return Vec::new() };
        if self.parts[1..].iter().any(Part::is_counted) {
            return Vec::new();
        }
        let operand_types = operands.iter().filter_map(|&operand| self.parts[operand].ty);
        let types: Vec<Variable> = result_types.iter().copied().chain(operand_types).collect();
        let positions = key_positions(self.description, self.description.ordered_nodes[*opcode]).unwrap_or_default();
        let choices = |key: usize| match positions.get(key) {
            Some(&position) => self.types(types[position]).iter().map(Some).collect(),
            None => vec![None],
        };
        let are_tied =
            matches!(positions[..], [a, b] if self.inference.class(types[a]) == self.inference.class(types[b]));
        let pairs = choices(0).into_iter().flat_map(|a| choices(1).into_iter().map(move |b| [a, b]));
        pairs.filter(|[a, b]| !are_tied || a == b).collect()
    }
}
