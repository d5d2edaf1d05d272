//! Gathers the rules of a description, written and derived, puts each set in order of priority, and refuses rules that
//! tie or can never fire.

use std::cmp::Reverse;

use super::{Origin, Rule, Source, Variant, compile, compile_alternative};
use crate::generator::description::Description;
use crate::generator::errors::Errors;
use crate::generator::model::Execution;
use crate::generator::{Result, instructions, model};
use crate::{Dag, DagArg, Datum, Error};

#[derive(Default)]
pub struct RuleSets {
    pub selections: Vec<Rule>,
    pub expansions: Vec<Rule>,
    pub combines: Vec<Rule>,
    /// For each operand matcher, the variants of its alternatives in order.
    pub matchers: Vec<Vec<Variant>>,
}

impl RuleSets {
    /// Leaves out each rule that has a mistake, and adds that to `errors`.
    pub fn new(description: &Description, errors: &mut Errors) -> RuleSets {
        let model = description.model;
        let written = |rules: &[model::Rule], selecting, errors: &mut Errors| -> Vec<Rule> {
            rules.iter().filter_map(|rule| errors.take(compile(description, &written(rule), selecting))).collect()
        };

        let mut selections = Vec::new();
        for instruction in &model.instructions {
            if let Some(source) = errors.take(plain_rule(description, instruction)).flatten() {
                // The meaning is checked in any case.
                let rule = errors.take(compile(description, &source, true));
                selections.extend(rule.filter(|_| instruction.selectable));
            }
        }
        selections.extend(written(&model.selections, true, errors));

        let mut expansions = written(&model.expansions, false, errors);
        for (opcode, &node) in description.ordered_nodes.iter().enumerate() {
            let is_generic = description.is_generic(node);
            if !node.meaning.is_empty() {
                let rule = errors.take(compile(description, &meaning(node), false));
                expansions.extend(rule.filter(|_| is_generic || selections.iter().all(|rule| rule.root != opcode)));
            } else if !is_generic && node.primitive.is_empty() && node.opaque.is_empty() {
                let message = format!("`{}` needs a `Meaning`, a `Primitive`, or a reason in `Opaque`", node.id);
                errors.add(Error::at(&node.location, message));
            }
        }

        let mut matchers = Vec::new();
        for matcher in &model.matchers {
            let variants = matcher.alternatives.iter().map(|one| compile_alternative(description, matcher, one));
            matchers.push(variants.filter_map(|variants| errors.take(variants)).flatten().collect());
        }
        let combines = written(&model.combines, false, errors);
        let [selections, expansions, combines] = [selections, expansions, combines].map(|rules| rank(rules, errors));
        RuleSets { selections, expansions, combines, matchers }
    }
}

fn written(rule: &model::Rule) -> Source<'_> {
    // An unnamed rule goes by the root of its pattern: its record's number would change with every edit above it.
    let is_anonymous = rule.id.starts_with("anonymous_");
    Source {
        name: if is_anonymous { format!("({} ...)", rule.pattern.operator) } else { rule.id.clone() },
        location: &rule.location,
        written_at: &rule.written_at,
        origin: Origin::Written,
        pattern: rule.pattern.clone(),
        results: rule.results.clone(),
        guards: &rule.guards,
        predicates: &rule.predicates,
        cost: rule.cost,
    }
}

fn reference(entry: &DagArg) -> DagArg {
    DagArg { name: entry.name.clone(), value: Datum::Unset }
}

fn apply(operator: &str, argument: DagArg) -> Dag {
    Dag { operator: operator.to_owned(), name: None, args: vec![argument] }
}

fn nested(dag: Dag) -> DagArg {
    DagArg { name: None, value: Datum::Dag(dag) }
}

/// The rule from a node to its meaning.
fn meaning(node: &model::Node) -> Source<'_> {
    let args = node.profile.operands.args.iter().map(reference).collect();
    Source {
        name: node.id.clone(),
        location: &node.location,
        written_at: &node.location,
        origin: Origin::Meaning,
        pattern: Dag { operator: node.id.clone(), name: Some("self".to_owned()), args },
        results: node.meaning.clone(),
        guards: &[],
        predicates: &[],
        cost: 0,
    }
}

/// The rule from an instruction's meaning to the instruction, if that is one dag.
fn plain_rule<'a>(description: &Description, instruction: &'a model::Instruction) -> Result<Option<Source<'a>>> {
    let has_rule = instruction.meaning.len() == 1 || instruction.runs != Execution::Anywhere;
    let Some(meaning) = instruction.meaning.first().filter(|_| has_rule) else {
        if instruction.meaning.is_empty() && instruction.opaque.is_empty() {
            let message = format!("`{}` needs a `Meaning`, or a reason in `Opaque`", instruction.id);
            return Err(Error::at(&instruction.location, message));
        }
        return Ok(None);
    };
    let mut pattern = meaning.clone();
    declare_operands(description, &mut pattern, &mut instruction.operands.args.iter().collect());

    let operand = |entry: &DagArg| match instruction.modifiers.args.iter().find(|other| other.name == entry.name) {
        Some(modifier) => nested(apply("const", DagArg { name: None, value: modifier.value.clone() })),
        None => reference(entry),
    };
    let like = instructions::access_name(description, meaning).cloned();
    let args = instruction.operands.args.iter().map(operand).collect();
    Ok(Some(Source {
        name: instruction.id.clone(),
        location: &instruction.location,
        written_at: &instruction.written_at,
        origin: Origin::Instruction,
        pattern,
        results: vec![Dag { operator: instruction.id.clone(), name: like, args }],
        guards: &instruction.guards,
        predicates: &instruction.predicates,
        cost: instruction.cost,
    }))
}

/// Gives the first use of each operand in `dag` the kind that the instruction declares for it.
fn declare_operands(description: &Description, dag: &mut Dag, undeclared: &mut Vec<&DagArg>) {
    for argument in &mut dag.args {
        if let Datum::Dag(inner) = &mut argument.value {
            declare_operands(description, inner, undeclared);
        } else if argument.value == Datum::Unset
            && let Some(index) = undeclared.iter().position(|entry| entry.name == argument.name)
        {
            *argument = match undeclared.remove(index) {
                DagArg { name, value: Datum::Record(kind) }
                    if description.operands.get(kind).is_some() && instructions::is_constant(description, kind) =>
                {
                    nested(apply(kind, DagArg { name: name.clone(), value: Datum::Record("imm".to_owned()) }))
                }
                entry => entry.clone(),
            };
        }
    }
}

/// Sorts rules by root and priority, and checks that each can fire.
fn rank(mut rules: Vec<Rule>, errors: &mut Errors) -> Vec<Rule> {
    rules.sort_by_key(|rule| {
        let is_fallback = rule.origin == Origin::Meaning;
        (rule.root, is_fallback, Reverse(rule.covered_nodes), Reverse(rule.guard_count), rule.cost)
    });
    let mut ranked: Vec<Rule> = Vec::new();
    for rule in rules {
        let rivals = ranked.iter().rev().take_while(|earlier| earlier.root == rule.root);
        let winner = rivals.into_iter().find(|earlier| {
            (earlier.runs == rule.runs || earlier.runs == Execution::Anywhere)
                && earlier.requires.iter().all(|predicate| rule.requires.contains(predicate))
                && rule.variants.iter().all(|ours| earlier.variants.iter().any(|theirs| theirs.includes(ours)))
        });
        match winner {
            None => ranked.push(rule),
            Some(_) if rule.origin == Origin::Meaning => {}
            Some(winner) => {
                let is_tie = winner.cost == rule.cost && rule.variants.iter().any(|v| v.includes(&winner.variants[0]));
                let fault =
                    if is_tie { "has the same pattern, guards and cost as" } else { "can never fire, because of" };
                let error = Error::at(&rule.location, format!("the rule `{}` {fault} `{}`", rule.name, winner.name));
                errors.add(error.note(&winner.location, "this rule matches wherever that one does, and comes first"));
            }
        }
    }
    ranked
}
