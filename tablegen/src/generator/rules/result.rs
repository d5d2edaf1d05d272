//! Reads the result of a rule into the steps that build it, and the captures that those need from the match.

use super::pattern::PartKind;
use super::{Cause, Compiler, Expr};
use crate::generator::model::{self, Property};
use crate::generator::types::Variable;
use crate::generator::{Result, instructions};
use crate::{Dag, DagArg, Datum};

/// Steps name a capture by one byte.
const MAX_CAPTURES: usize = 128;
/// In place of a captured value: the constant 0.
const ABSENT: i64 = -1;

/// As the engine's `Step`. `T` is a type variable until inference is complete.
#[derive(Clone, Debug, PartialEq)]
pub enum Step<T = TypeRef> {
    Matched(u8),
    Int(T, i64),
    Computed(T, u8),
    Float(T, f64),
    Node { name: String, results: Vec<T>, operands: Vec<u8>, like: Option<u8> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeRef {
    Fixed(usize),
    Of(u8),
}

pub struct Built {
    pub captures: Vec<Expr<usize>>,
    pub steps: Vec<Step>,
    pub results: Vec<u8>,
}

struct Builder<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    captures: Vec<Expr<usize>>,
    steps: Vec<Step<Variable>>,
    /// The type of each value that the steps give.
    values: Vec<Variable>,
    /// Dags that have been built, with their values. They serve again where the types agree.
    built: Vec<(&'c Dag, Vec<u8>)>,
    effects: Vec<Property>,
    /// Types that are free to choose, because only a constant or an instruction has them.
    free: Vec<Variable>,
}

impl Compiler<'_> {
    pub(super) fn results(&mut self, results: &[Dag], types: &[Variable]) -> Result<Built> {
        let (captures, steps, values, built, effects, free) = Default::default();
        let mut builder = Builder { compiler: self, captures, steps, values, built, effects, free };
        let mut replacements = Vec::new();
        for result in results {
            let ty = types.get(replacements.len()).copied().unwrap_or_else(|| builder.compiler.any_type());
            let values = builder.dag(result, ty)?;
            // An instruction may have results that the pattern does without, such as a carry.
            let is_instruction = builder.compiler.description.instructions.get(&result.operator).is_some();
            let most = if is_instruction { types.len() } else { usize::MAX };
            replacements.extend(values.iter().take(if results.len() == 1 { most } else { 1 }));
        }
        if replacements.len() != types.len() {
            let message = format!("the pattern has {} results, but the rule gives {}", types.len(), replacements.len());
            return Err(builder.compiler.error(message));
        }
        for (&value, &ty) in replacements.iter().zip(types) {
            builder.compiler.unify(ty, builder.values[usize::from(value)], "a result of the rule")?;
        }
        if let Some(lost) = builder.compiler.effects.iter().find(|effect| !builder.effects.contains(effect)) {
            return Err(builder.compiler.error(format!("the rule drops the property {lost:?} of its pattern")));
        }
        builder.finish(replacements)
    }

    /// What an alternative gives for each part of its matcher.
    pub(super) fn matcher_outputs(
        &mut self,
        matcher: &model::OperandMatcher,
        results: &[Dag],
    ) -> Result<Vec<Expr<usize>>> {
        if results.len() != matcher.parts.args.len() {
            return Err(self.error(format!("`{}` has {} parts", matcher.id, matcher.parts.args.len())));
        }
        let outputs = results.iter().zip(&matcher.parts.args).map(|(result, part)| {
            let is_constant =
                instructions::is_constant(self.description, self.description.typed(part, self.location)?.0);
            match (result.operator.as_str(), &result.args[..], is_constant) {
                ("const", [argument], true) => self.expression(argument),
                ("value", [DagArg { name: Some(name), .. }], false) => self.named(name).map(Expr::Value),
                ("const", [DagArg { value: Datum::Int(0), .. }], false) => Ok(Expr::Literal(ABSENT)),
                (.., true) => Err(self.error("a part that is a constant must be given as `(const ...)`")),
                (.., false) => Err(self.error("a part that can be a register must be given as `(value $name)`")),
            }
        });
        outputs.collect()
    }
}

impl<'c, 'a> Builder<'c, 'a> {
    fn capture(&mut self, expression: Expr<usize>) -> u8 {
        self.captures.iter().position(|other| *other == expression).unwrap_or_else(|| {
            self.captures.push(expression);
            self.captures.len() - 1
        }) as u8
    }

    /// Appends a step that gives values of `types`, and returns those.
    fn push(&mut self, step: Step<Variable>, types: &[Variable]) -> Result<Vec<u8>> {
        self.steps.push(step);
        self.values.extend(types);
        let end = u8::try_from(self.values.len()).map_err(|_| self.compiler.error("the result has over 255 values"))?;
        Ok((end - types.len() as u8..end).collect())
    }

    fn constant(&mut self, expression: Expr<usize>, ty: Variable) -> Result<Vec<u8>> {
        self.free.push(ty);
        let step = match expression {
            Expr::Literal(number) => Step::Int(ty, number),
            _ => Step::Computed(ty, self.capture(expression)),
        };
        self.push(step, &[ty])
    }

    /// Builds an operand of the type `ty`. `kind` is the record that declares it.
    fn operand(&mut self, argument: &'c DagArg, ty: Variable, kind: &str) -> Result<Vec<u8>> {
        let description = self.compiler.description;
        if let Some(matcher) = description.matchers.position(kind) {
            return self.matcher_parts(argument, matcher);
        }
        match (&argument.value, &argument.name) {
            (Datum::Dag(dag), _) => {
                let values = self.dag(dag, ty)?;
                let first = values.first().map(|&first| vec![first]);
                first.ok_or_else(|| self.compiler.error(format!("`{}` has no result to be an operand", dag.operator)))
            }
            (Datum::Int(number), _) => self.constant(Expr::Literal(*number), ty),
            (Datum::String(text), _) => {
                let number = self.compiler.float(text, ty)?;
                self.push(Step::Float(ty, number), &[ty])
            }
            (Datum::Record(name), None) => {
                let number = self.compiler.member(name, description.enums.get(kind).map(|_| kind))?;
                self.constant(Expr::Literal(number), ty)
            }
            (Datum::Unset | Datum::Record(_), Some(name)) => {
                let part = self.compiler.named(name)?;
                let found = self.compiler.parts[part].ty.filter(|_| part != 0);
                let found =
                    found.ok_or_else(|| self.compiler.error(format!("`${name}` is the node being replaced")))?;
                self.compiler.unify(ty, found, &format!("`${name}`"))?;
                let step = Step::Matched(self.capture(Expr::Value(part)));
                self.push(step, &[ty])
            }
            _ => Err(self.compiler.error("an operand is a constant, a `$name` or a dag")),
        }
    }

    fn matcher_parts(&mut self, argument: &DagArg, matcher: usize) -> Result<Vec<u8>> {
        let description = self.compiler.description;
        let record = &description.model.matchers[matcher];
        let value = argument.name.as_ref().map(|name| self.compiler.named(name)).transpose()?;
        let value =
            value.filter(|&part| matches!(self.compiler.parts[part].kind, PartKind::Matcher(m) if m == matcher));
        let Some(value) = value else {
            return Err(self.compiler.error(format!("this operand must be matched as `{}:$name`", record.id)));
        };
        let mut values = Vec::new();
        for (part, entry) in record.parts.args.iter().enumerate() {
            let (kind, mask) = description.typed(entry, &record.location)?;
            let (ty, output) = (self.compiler.inference.variable(mask, true), Expr::Matched { matcher, value, part });
            values.extend(if instructions::is_constant(description, kind) {
                self.constant(output, ty)?
            } else {
                let step = Step::Matched(self.capture(output));
                self.push(step, &[ty])?
            });
        }
        Ok(values)
    }

    /// Builds a dag whose first result has the type `ty`, and returns all its results.
    fn dag(&mut self, dag: &'c Dag, ty: Variable) -> Result<Vec<u8>> {
        let (description, name) = (self.compiler.description, dag.operator.as_str());
        let stated = description.type_set(name);
        if stated.is_some() || name == "value" || name == "const" {
            let [inner] = &dag.args[..] else { return Err(self.compiler.error(format!("`{name}` takes one value"))) };
            if let Some(mask) = stated {
                self.compiler.state(ty, mask, &format!("the value in `({name} ...)`"))?;
            }
            return match &inner.value {
                _ if name == "const" => self.compiler.expression(inner).and_then(|number| self.constant(number, ty)),
                Datum::Dag(inner) => self.dag(inner, ty),
                _ => self.operand(inner, ty, ""),
            };
        }

        if let ("second", [DagArg { value: Datum::Dag(inner), .. }]) = (name, &dag.args[..]) {
            let first = self.compiler.any_type();
            let second = self.dag(inner, first)?.get(1).copied();
            let second = second.ok_or_else(|| self.compiler.error(format!("`{}` has one result", inner.operator)))?;
            self.compiler.unify(ty, self.values[usize::from(second)], "a second result")?;
            return Ok(vec![second]);
        }

        // A conversion or a constant operation can be written alike for two types, so equal text is not enough.
        let is_settled = |value: u8| {
            let earlier = self.values[usize::from(value)];
            let class = self.compiler.inference.class(earlier);
            class == self.compiler.inference.class(ty)
                || self
                    .compiler
                    .types(earlier)
                    .single()
                    .is_some_and(|one| self.compiler.types(ty).single() == Some(one))
        };
        let is_instruction = description.instructions.get(name).is_some();
        let serves = |values: &[u8]| is_instruction || is_settled(values[0]);
        if let Some((_, values)) = self.built.iter().find(|(other, values)| *other == dag && serves(values)) {
            self.compiler.unify(ty, self.values[usize::from(values[0])], &format!("the result of `{name}`"))?;
            return Ok(values.clone());
        }

        let (result_types, operand_types, declared, properties) = self.signature(dag)?;
        if let Some(&first) = result_types.first() {
            self.compiler.unify(ty, first, &format!("the result of `{name}`"))?;
        }
        let mut operands = Vec::new();
        for (index, (argument, ty)) in dag.args.iter().zip(operand_types).enumerate() {
            let kind = declared.get(index).map(|entry| description.typed(entry, self.compiler.location)).transpose()?;
            operands.extend(self.operand(argument, ty, kind.map_or("", |kind| kind.0))?);
        }
        let like = dag.name.as_ref().map(|name| self.compiler.named(name)).transpose()?;
        if like.is_none() && properties.contains(&Property::HasAccess) {
            return Err(self
                .compiler
                .error(format!("`{name}` needs the facts of a matched access: write `{name}:$name`")));
        }
        self.effects.extend(&properties);
        let like = like.map(|part| self.capture(Expr::Value(part)));
        let step = Step::Node { name: name.to_owned(), results: result_types.clone(), operands, like };
        let values = self.push(step, &result_types)?;
        if !values.is_empty() {
            self.built.push((dag, values.clone()));
        }
        Ok(values)
    }

    /// The result types, operand types, declared operands and properties of the node or instruction that `dag` builds.
    fn signature(&mut self, dag: &Dag) -> Result<Signature> {
        let (description, name) = (self.compiler.description, &dag.operator);
        if let Some(node) = description.nodes.get(name) {
            let (results, operands) = self.compiler.instantiate(node, dag.args.len())?;
            return Ok((results, operands, node.profile.operands.args.clone(), node.properties.clone()));
        }
        let Some(instruction) = description.instructions.get(name).filter(|_| self.compiler.selecting) else {
            let wanted = if self.compiler.selecting { "a node or an instruction" } else { "a node" };
            return Err(self.compiler.error(format!("`{name}` is not {wanted}. A computed constant is `(const ...)`")));
        };
        let declared = &instruction.operands.args;
        if declared.len() != dag.args.len() {
            let message = format!("`{name}` takes {} operands, not {}", declared.len(), dag.args.len());
            return Err(self.compiler.error(message));
        }
        let mut variables = |entries: &'a [DagArg]| -> Result<Vec<Variable>> {
            let variable = |entry: &'a DagArg| {
                let cause = Cause::Declared(&instruction.id, entry.name.as_deref());
                Ok(self.compiler.variable(description.typed(entry, &instruction.location)?.1, true, cause))
            };
            entries.iter().map(variable).collect()
        };
        let (results, operands) = (variables(&instruction.results.args)?, variables(declared)?);
        self.free.extend(&results);
        Ok((results, operands, declared.clone(), instructions::properties(description, instruction)))
    }

    /// Replaces the type variables, now that all is known about them.
    fn finish(mut self, results: Vec<u8>) -> Result<Built> {
        let mut steps = Vec::new();
        for step in std::mem::take(&mut self.steps) {
            steps.push(match step {
                Step::Matched(capture) => Step::Matched(capture),
                Step::Int(ty, number) => Step::Int(self.resolve(ty, "a constant")?, number),
                Step::Computed(ty, capture) => Step::Computed(self.resolve(ty, "a constant")?, capture),
                Step::Float(ty, number) => Step::Float(self.resolve(ty, "a constant")?, number),
                Step::Node { name, results, operands, like } => {
                    let results = results.iter().map(|&ty| self.resolve(ty, &format!("`{name}`")));
                    Step::Node { results: results.collect::<Result<_>>()?, name, operands, like }
                }
            });
        }
        if self.captures.len() > MAX_CAPTURES {
            return Err(self.compiler.error(format!("the result uses more than {MAX_CAPTURES} values of the match")));
        }
        Ok(Built { captures: self.captures, steps, results })
    }

    fn resolve(&mut self, ty: Variable, what: &str) -> Result<TypeRef> {
        let compiler = &*self.compiler;
        let is_same = |other: Variable| compiler.inference.class(other) == compiler.inference.class(ty);
        let types = compiler.types(ty);
        // A matched type comes first even if it is known, so that rules that differ only in type capture alike.
        let matched = (0..compiler.parts.len()).filter(|&part| compiler.parts[part].ty.is_some_and(is_same));
        let matched = matched.min_by_key(|&part| !self.captures.contains(&Expr::Value(part)));
        if let Some(part) = matched {
            return Ok(TypeRef::Of(self.capture(Expr::Value(part))));
        }
        let i32_index = compiler.description.types.position("i32");
        let is_computed = |step: &Variable| is_same(*step);
        let chosen = types.single().or_else(|| {
            let usual = types.iter().find(|&index| Some(index) == i32_index).or(types.iter().next());
            usual.filter(|_| self.free.iter().any(is_computed) && self.is_never_a_nodes(ty))
        });
        chosen.map(TypeRef::Fixed).ok_or_else(|| {
            let types = compiler.description.display_types(types);
            compiler.error(format!("{what} could be {types}. State its type, as in `(i32 ...)`"))
        })
    }

    /// Whether no node that the result builds has this type. What such a node computes would depend on the choice.
    fn is_never_a_nodes(&self, ty: Variable) -> bool {
        let inference = &self.compiler.inference;
        let nodes = self.built.iter().filter(|(dag, _)| self.compiler.description.nodes.get(&dag.operator).is_some());
        let mut values = nodes.flat_map(|(_, values)| values);
        values.all(|&value| inference.class(self.values[usize::from(value)]) != inference.class(ty))
    }
}

type Signature = (Vec<Variable>, Vec<Variable>, Vec<DagArg>, Vec<Property>);
