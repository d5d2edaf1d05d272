//! Rules of every kind, checked and brought into one form: what to test on a node, and what to build if it matches.
//!
//! Written rules, the plain rules of instructions, the meanings of nodes and the alternatives of operand matchers all
//! go through the same [`Compiler`].

mod expression;
mod outline;
mod pattern;
mod result;
mod sources;
mod variants;

use rustc_hash::FxHashMap;

pub use expression::Expr;
pub use result::{Step, TypeRef};
pub use sources::RuleSets;
pub use variants::{Path, Place, Test, Variant};

use super::Result;
use super::description::Description;
use super::model::{self, Execution, Property};
use super::types::{Conflict, Inference, TypeMask, Variable};
use crate::{Dag, Error, Location};
use pattern::Part;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// The plain rule of an instruction.
    Instruction,
    /// The meaning of a node. It gives way to every written rule.
    Meaning,
}

/// A rule as dags.
pub struct Source<'a> {
    pub name: String,
    pub location: &'a Location,
    /// Its `def`, which differs from its location if that is a `defm`.
    pub written_at: &'a Location,
    pub origin: Origin,
    pub pattern: Dag,
    pub results: Vec<Dag>,
    pub guards: &'a [Dag],
    pub predicates: &'a [String],
    pub cost: i64,
}

pub struct Rule {
    pub name: String,
    pub location: Location,
    pub origin: Origin,
    /// The opcode of the pattern's root.
    pub root: usize,
    pub requires: Vec<u8>,
    /// The most demanding among its instructions.
    pub runs: Execution,
    /// One for each way to arrange the commutative operands.
    pub variants: Vec<Variant>,
    /// The values of the first variant's pattern. Empty if the rule builds only instructions.
    pub places: Vec<Place>,
    pub steps: Vec<Step>,
    pub results: Vec<u8>,
    pub covered_nodes: usize,
    pub guard_count: usize,
    pub cost: i64,
    /// If the rule takes its node whatever the operands are: the key types for which it does.
    pub covers: Vec<[Option<usize>; 2]>,
    pub uses_rust: bool,
    /// Its pattern and guards as text.
    pub outline: String,
}

/// The state of checking one rule.
struct Compiler<'a> {
    description: &'a Description<'a>,
    location: &'a Location,
    /// Whether this is a selection rule, which may build instructions and know about uses.
    selecting: bool,
    inference: Inference,
    /// The values of the pattern. The first is its root.
    parts: Vec<Part>,
    names: FxHashMap<&'a str, usize>,
    /// Those of the pattern's nodes.
    effects: Vec<Property>,
    uses_rust: bool,
    causes: Vec<Cause<'a>>,
}

/// Why a value has its types.
enum Cause<'a> {
    /// The author has stated them for this value.
    Stated(String),
    /// A node or an instruction declares them for its result, or for its operand of this name.
    Declared(&'a str, Option<&'a str>),
}

impl<'a> Compiler<'a> {
    fn new(description: &'a Description<'a>, location: &'a Location, selecting: bool) -> Self {
        let (inference, parts, names, effects, causes) = Default::default();
        Compiler { description, location, selecting, inference, parts, names, effects, uses_rust: false, causes }
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.location, message)
    }

    /// A variable that can still be any type.
    fn any_type(&mut self) -> Variable {
        self.inference.variable((0..self.description.model.types.len()).collect(), false)
    }

    /// Requires `found`, the type of `what`, to be `expected`.
    fn unify(&mut self, expected: Variable, found: Variable, what: &str) -> Result<()> {
        self.inference.unify(expected, found).map_err(|Conflict(expected, found, cause)| {
            let [expected, found] = [expected, found].map(|mask| self.description.display_types(mask));
            let conflict = match cause.map(|cause| &self.causes[cause]) {
                Some(Cause::Stated(other)) => format!("must have the type of {other}, which is {expected}"),
                Some(Cause::Declared(owner, Some(name))) => format!("the `${name}` of `{owner}` is {expected}"),
                Some(Cause::Declared(owner, None)) => format!("the result of `{owner}` is {expected}"),
                None => format!("must be {expected}"),
            };
            self.error(format!("type error: {what} is {found}, but {conflict}"))
        })
    }

    /// A variable for one of the types in `mask`.
    fn variable(&mut self, mask: TypeMask, stated: bool, cause: Cause<'a>) -> Variable {
        let variable = self.inference.variable(mask, stated);
        self.inference.blame(variable, self.causes.len());
        self.causes.push(cause);
        variable
    }

    /// Requires `ty` to be in the set that an author has named.
    fn state(&mut self, ty: Variable, mask: TypeMask, what: &str) -> Result<()> {
        let stated = self.variable(mask, true, Cause::Stated(what.to_owned()));
        self.unify(ty, stated, what)
    }

    /// Fresh variables for the results and for `operand_count` operands of a node.
    fn instantiate(&mut self, node: &'a model::Node, operand_count: usize) -> Result<(Vec<Variable>, Vec<Variable>)> {
        let description = self.description;
        let (results, operands) = (&node.profile.results.args, &node.profile.operands.args);
        if operand_count != operands.len() && !(node.has(Property::Variadic) && operand_count > operands.len()) {
            return Err(self.error(format!("`{}` takes {} operands, not {operand_count}", node.id, operands.len())));
        }
        let mut variables: Vec<(&str, Variable)> = Vec::new();
        for entry in results.iter().chain(operands) {
            let (name, mask) = description.typed(entry, &node.profile.location)?;
            let is_lifted = node.has(Property::Lanewise) && mask.single().is_none();
            let mask = if is_lifted { description.with_vectors(mask) } else { mask };
            let cause = Cause::Declared(&node.id, entry.name.as_deref());
            let earlier = variables.iter().find(|v| v.0 == name && description.type_variables.get(name).is_some());
            let variable = earlier.map_or_else(|| self.variable(mask, false, cause), |entry| entry.1);
            variables.push((name, variable));
        }
        let mut result_types: Vec<Variable> = variables.into_iter().map(|entry| entry.1).collect();
        let mut operand_types = result_types.split_off(results.len());
        // The further operands of a variadic node are like its last.
        let further = operand_types.last().copied().unwrap_or_else(|| self.any_type());
        operand_types.resize(operand_count, further);
        Ok((result_types, operand_types))
    }

    fn types(&self, variable: Variable) -> TypeMask {
        self.inference.types(variable, self.description.scalars)
    }

    /// The part of the pattern that `$name` stands for.
    fn named(&self, name: &str) -> Result<usize> {
        self.names.get(name).copied().ok_or_else(|| self.error(format!("the pattern has no `${name}`")))
    }
}

/// Checks one rule.
fn compile<'a>(description: &'a Description<'a>, source: &'a Source<'a>, selecting: bool) -> Result<Rule> {
    compile_dags(description, source, selecting).map_err(|error| match source.written_at {
        inner if inner != source.location => error.note(inner, format!("`{}` is made from this", source.name)),
        _ => error,
    })
}

fn compile_dags<'a>(description: &'a Description<'a>, source: &'a Source<'a>, selecting: bool) -> Result<Rule> {
    let mut compiler = Compiler::new(description, source.location, selecting);
    let result_types = compiler.root(&source.pattern)?;
    let Some(root) = compiler.parts[0].node() else {
        return Err(compiler.error("the root of a pattern must be a node"));
    };
    let guards = compiler.guards(source.guards)?;
    let matched_types = compiler.inference.clone();
    let is_unused = guards.contains(&Expr::Builtin("is_unused".to_owned(), vec![Expr::Value(0)]));
    let built = compiler.results(&source.results, if is_unused { &[] } else { &result_types })?;
    let requires = description.predicate_ids(source.predicates, source.location)?;
    let runs = built.steps.iter().filter_map(|step| match step {
        Step::Node { name, .. } => Some(description.instructions.get(name)?.runs),
        _ => None,
    });
    let runs = runs.max().unwrap_or(Execution::Anywhere);
    let is_total = guards.is_empty() && runs != Execution::OncePerWave;
    let is_node = |step: &Step| matches!(step, Step::Node { name, .. } if description.nodes.get(name).is_some());
    Ok(Rule {
        runs,
        places: if built.steps.iter().any(is_node) { compiler.places() } else { Vec::new() },
        name: source.name.clone(),
        location: source.location.clone(),
        origin: source.origin,
        root,
        variants: compiler.variants(&matched_types, &guards, &built.captures)?,
        covered_nodes: compiler.parts.iter().filter(|part| part.is_counted()).count(),
        guard_count: guards.len() + requires.len(),
        cost: source.cost + built.steps.iter().filter(|step| matches!(step, Step::Node { .. })).count() as i64,
        covers: if is_total { compiler.covered_types(&result_types) } else { Vec::new() },
        uses_rust: compiler.uses_rust,
        outline: compiler.outline(source.guards),
        requires,
        steps: built.steps,
        results: built.results,
    })
}

/// Checks one alternative of an operand matcher. Its captures are the matcher's parts.
fn compile_alternative<'a>(
    description: &'a Description<'a>,
    matcher: &model::OperandMatcher,
    alternative: &'a model::Alternative,
) -> Result<Vec<Variant>> {
    let mut compiler = Compiler::new(description, &alternative.location, true);
    compiler.root(&alternative.pattern)?;
    let guards = compiler.guards(&alternative.guards)?;
    let matched_types = compiler.inference.clone();
    let outputs = compiler.matcher_outputs(matcher, &alternative.results)?;
    compiler.variants(&matched_types, &guards, &outputs)
}

/// Where a node's key types are among its results and operands: the first two that its profile leaves open.
pub fn key_positions(description: &Description, node: &model::Node) -> Result<Vec<usize>> {
    let mut seen = Vec::new();
    let mut positions = Vec::new();
    for (position, entry) in node.profile.results.args.iter().chain(&node.profile.operands.args).enumerate() {
        let (name, _) = description.typed(entry, &node.profile.location)?;
        if description.type_variables.get(name).is_some() && !seen.contains(&name) && seen.len() < 2 {
            seen.push(name);
            positions.push(position);
        }
    }
    Ok(positions)
}
