//! Holds a rule's outline against a node, to say in words why the rule does not match.
//!
//! An outline is a pattern, and then ` if ` and the guards. In the pattern, `(name:types operand ...)` is a node, `_:types`
//! is any value and a number is that constant. `:types` lists names between bars, and may be absent.

use super::{Recipe, Stage};
use crate::Context;
use crate::ir::{Body, Type, Value, op, ty};
use crate::target::Properties;

struct Part<'a> {
    name: &'a str,
    types: Option<&'a str>,
    operands: Vec<Part<'a>>,
}

impl<'a> Part<'a> {
    /// Reads one from the start of `text`. It recurses as deep as a description's patterns go.
    fn read(text: &mut &'a str) -> Part<'a> {
        let is_node = text.starts_with('(');
        let (word, rest) = text.split_at(text.find([' ', ')']).unwrap_or(text.len()));
        let word = word.trim_start_matches('(');
        let (name, types) = word.split_once(':').map_or((word, None), |(name, types)| (name, Some(types)));
        let mut operands = Vec::new();
        *text = rest;
        while let Some(rest) = text.strip_prefix(' ').filter(|_| is_node) {
            *text = rest;
            operands.push(Part::read(text));
        }
        *text = text.strip_prefix(')').filter(|_| is_node).unwrap_or(text);
        Part { name, types, operands }
    }
}

/// How a pattern fits: the number of its tests that pass, and the first that fails.
#[derive(Default)]
struct Fit {
    passed: usize,
    fault: Option<String>,
}

impl Fit {
    fn rank(&self) -> (bool, usize) {
        (self.fault.is_none(), self.passed)
    }

    fn test(&mut self, holds: bool, fault: impl FnOnce() -> String) -> bool {
        match holds {
            true => self.passed += 1,
            false => _ = self.fault.get_or_insert_with(fault),
        }
        holds
    }
}

fn type_name(found: Type) -> &'static str {
    ty::NAMES.iter().find(|entry| entry.1 == found.described()).map_or("?", |entry| entry.0)
}

fn fit(part: &Part, value: Value, place: &str, body: &Body, cx: &Context) -> Fit {
    let (mut all, node) = (Fit::default(), &body[value]);
    let found = || match body.as_signed(value) {
        Some(number) => number.to_string(),
        None => format!("`{}`", cx.target.name(node.opcode)),
    };
    let has_shape = match part.name.parse::<i64>() {
        Ok(number) => {
            all.test(body.as_signed(value) == Some(number), || format!("{place} is {}, not {number}", found()))
        }
        Err(_) if part.name == "_" => true,
        Err(_) => all
            .test(cx.target.name(node.opcode) == part.name, || format!("{place} is {}, not `{}`", found(), part.name)),
    };
    if let Some(types) = part.types {
        let found = type_name(node.ty);
        all.test(types.split('|').any(|name| name == found), || {
            format!("{place} is {found}, not {}", types.replace('|', " or "))
        });
    }
    let operands = body.operands(value);
    let has_count = |all: &mut Fit| {
        all.test(operands.len() == part.operands.len(), || format!("{place} has {} operands", operands.len()))
    };
    if !has_shape || part.operands.is_empty() || node.opcode == op::RESULT || !has_count(&mut all) {
        return all;
    }
    let arrangement = |swapped: bool| {
        let mut sum = Fit::default();
        for (index, operand) in part.operands.iter().enumerate() {
            let position = if swapped && index < 2 { 1 - index } else { index };
            let own =
                fit(operand, operands[position], &format!("operand {} of `{}`", position + 1, part.name), body, cx);
            (sum.passed, sum.fault) = (sum.passed + own.passed, sum.fault.or(own.fault));
        }
        sum
    };
    let swapped = cx.target.properties(node.opcode).contains(Properties::COMMUTATIVE).then(|| arrangement(true));
    let best = swapped.into_iter().chain([arrangement(false)]).max_by_key(Fit::rank).unwrap_or_default();
    Fit { passed: all.passed + best.passed, fault: all.fault.or(best.fault) }
}

impl Recipe {
    /// The name of the node at the root of its pattern.
    pub fn root(&self) -> &'static str {
        self.outline.split(['(', ':', ' ', ')']).nth(1).unwrap_or_default()
    }

    /// Whether `name` is its name or its place, with or without the folder.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.place.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }

    fn fit(&self, value: Value, body: &Body, cx: &Context) -> Fit {
        fit(&Part::read(&mut { self.outline }), value, "the result", body, cx)
    }

    /// What fails, for a rule that the decision tree did not offer.
    pub(super) fn lack(&self, value: Value, body: &Body, cx: &Context) -> String {
        self.fit(value, body, cx).fault.unwrap_or_else(|| match self.outline.split_once(" if ") {
            Some((_, guards)) => format!("its pattern has the right shape, but it also needs {guards}"),
            None => {
                "its pattern has the right shape, but a repeated value differs, a load cannot move, or a table or an \
                     operand matcher has no answer"
                    .to_owned()
            }
        })
    }
}

/// The selection rule that comes closest to a node which none matches, and what it lacks.
pub fn nearest(value: Value, body: &Body, cx: &Context) -> Option<(&'static Recipe, String)> {
    let name = cx.target.name(body[value].opcode);
    let rules = cx.target.tables.recipes.iter().filter(|rule| rule.stage == Stage::Select && rule.root() == name);
    let rank = |rule: &&Recipe| (rule.fit(value, body, cx).rank(), cx.target.has(rule.requires));
    rules.max_by_key(rank).map(|rule| (rule, rule.lack(value, body, cx)))
}
