//! Guards and transforms: expressions that are evaluated while a rule is matched.

use super::Compiler;
use super::pattern::PartKind;
use super::variants::Path;
use crate::generator::Result;
use crate::generator::model::Sort;
use crate::{Dag, DagArg, Datum};

/// `V` names a matched value: first by its part in the pattern, and in a variant by its path.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr<V = Path> {
    Literal(i64),
    /// The value itself, as an argument of a fact or as a capture.
    Value(V),
    /// A constant's number.
    Number(V),
    /// A method of the engine's `Matcher`.
    Builtin(String, Vec<Expr<V>>),
    AllOf(Vec<Expr<V>>),
    AnyOf(Vec<Expr<V>>),
    NoneOf(Vec<Expr<V>>),
    /// By the position of the table. The rule does not match if there is no such row.
    Lookup(usize, Vec<Expr<V>>),
    Rust(usize, Vec<Expr<V>>),
    IsFloat(V, String),
    /// A part of what an operand matcher makes of the value. The rule does not match if no alternative does.
    Matched {
        matcher: usize,
        value: V,
        part: usize,
    },
    /// The key that a table has for this value type.
    Type(usize),
}

impl Expr<usize> {
    pub fn at_paths(&self, paths: &[Path]) -> Expr {
        let all = |operands: &[Expr<usize>]| operands.iter().map(|operand| operand.at_paths(paths)).collect();
        match self {
            Expr::Literal(number) => Expr::Literal(*number),
            Expr::Type(index) => Expr::Type(*index),
            Expr::Value(part) => Expr::Value(paths[*part].clone()),
            Expr::Number(part) => Expr::Number(paths[*part].clone()),
            Expr::Builtin(name, operands) => Expr::Builtin(name.clone(), all(operands)),
            Expr::AllOf(operands) => Expr::AllOf(all(operands)),
            Expr::AnyOf(operands) => Expr::AnyOf(all(operands)),
            Expr::NoneOf(operands) => Expr::NoneOf(all(operands)),
            Expr::Lookup(table, operands) => Expr::Lookup(*table, all(operands)),
            Expr::Rust(index, operands) => Expr::Rust(*index, all(operands)),
            Expr::IsFloat(part, text) => Expr::IsFloat(paths[*part].clone(), text.clone()),
            &Expr::Matched { matcher, value, part } => Expr::Matched { matcher, value: paths[value].clone(), part },
        }
    }
}

impl Compiler<'_> {
    pub(super) fn guards(&mut self, guards: &[Dag]) -> Result<Vec<Expr<usize>>> {
        guards.iter().map(|guard| self.operation(guard)).collect()
    }

    pub(super) fn expression(&mut self, argument: &DagArg) -> Result<Expr<usize>> {
        let description = self.description;
        match (&argument.value, &argument.name) {
            (Datum::Int(number), _) => Ok(Expr::Literal(*number)),
            (Datum::Dag(dag), _) => self.operation(dag),
            (Datum::Record(name), _) => {
                let space = description.model.spaces.iter().find(|space| &space.id == name).map(|space| space.number);
                let number = description.member_number(name).map(u16::from).or(space);
                (number.map(|number| Expr::Literal(number.into())))
                    .or_else(|| description.types.position(name).map(Expr::Type))
                    .or_else(|| {
                        Some(Expr::Builtin(
                            "holds".to_owned(),
                            vec![Expr::Literal(description.predicates.position(name)? as i64)],
                        ))
                    })
                    .ok_or_else(|| {
                        self.error(format!("`{name}` is not a member, an address space, a type or a predicate"))
                    })
            }
            (Datum::Unset, Some(name)) => {
                let part = self.named(name)?;
                let is_constant = self.parts[part].node() == description.opcode("imm")
                    || matches!(self.parts[part].kind, PartKind::Tag | PartKind::Number(_));
                if !is_constant {
                    return Err(self.error(format!("`${name}` is used as a number, so match it as `imm:${name}`")));
                }
                Ok(Expr::Number(part))
            }
            _ => Err(self.error("an expression is a number, a member, a `$name` or a dag")),
        }
    }

    fn operation(&mut self, dag: &Dag) -> Result<Expr<usize>> {
        let (description, name) = (self.description, dag.operator.as_str());
        let builtin = description.builtins.get(name);
        let (table, rust) = (description.tables.position(name), description.rust_expressions.position(name));
        let sorts = match (builtin, table, rust) {
            (Some(builtin), ..) if builtin.selection_only && !self.selecting => {
                return Err(self.error(format!("only a selection rule can use `{name}`")));
            }
            (Some(builtin), ..) => builtin.parameters.clone(),
            (_, Some(table), _) => vec![Sort::NumberSort; description.model.tables[table].keys.len()],
            (.., Some(rust)) => vec![Sort::NumberSort; description.model.rust_expressions[rust].names.len()],
            _ if matches!(name, "all_of" | "any_of" | "none_of") => vec![Sort::NumberSort; dag.args.len()],
            _ => return Err(self.error(format!("`{name}` cannot be evaluated in a guard or a constant"))),
        };
        if sorts.len() != dag.args.len() {
            return Err(self.error(format!("`{name}` takes {} operands, not {}", sorts.len(), dag.args.len())));
        }
        let operands = dag.args.iter().zip(sorts).map(|(argument, sort)| match (sort, argument) {
            (Sort::NumberSort, _) => self.expression(argument),
            (Sort::ValueSort, DagArg { name: Some(value), value: Datum::Unset }) => self.named(value).map(Expr::Value),
            (Sort::ValueSort, _) => Err(self.error(format!("`{name}` needs the `$name` of a matched value"))),
        });
        let operands = operands.collect::<Result<Vec<_>>>()?;
        self.uses_rust |= rust.is_some();
        Ok(match (name, table, rust) {
            (_, Some(table), _) => Expr::Lookup(table, operands),
            (.., Some(rust)) => Expr::Rust(rust, operands),
            ("all_of", ..) => Expr::AllOf(operands),
            ("any_of", ..) => Expr::AnyOf(operands),
            ("none_of", ..) => Expr::NoneOf(operands),
            _ => Expr::Builtin(name.to_owned(), operands),
        })
    }
}
