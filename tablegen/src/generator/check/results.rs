//! The nodes that a rule can build when it fires on a case.

use super::case::{Case, Fact, Known, PER_LANE};
use super::machine::{Machine, Mask};
use super::matching::{Trial, Verdict};
use crate::generator::model::Property;
use crate::generator::rules::{Expr, Path, Place, Rule, Step, TypeRef};

/// A pattern with more ways to type its inner values than this is followed for the first ones only.
const MOST_TYPINGS: usize = 4096;

type Typing<'r> = Vec<(&'r Path, usize)>;

impl Machine<'_> {
    /// Each node in the result, for each way in which the rule can match.
    pub fn built_by(&self, rule: &Rule, case: &Case, mask: Mask) -> Vec<(Case, Mask)> {
        let mut cases = vec![case.clone()];
        let is_commutative = self.nodes[case.opcode].record.has(Property::Commutative);
        if is_commutative && case.operands.len() > 1 && case.operands[0] != case.operands[1] {
            cases.push(case.clone());
            cases[1].operands.swap(0, 1);
        }
        let mut built = Vec::new();
        for case in cases {
            for (typing, mask) in self.inner_types(rule, &case, mask) {
                let mut pending = vec![(case.clone(), mask)];
                while let Some((case, mask)) = pending.pop() {
                    let mut trial = Trial::new(self, &case, mask, &typing);
                    match trial.run(&rule.variants[0]) {
                        Verdict::OtherShape | Verdict::Fails(_) => {}
                        Verdict::Open { question: Some(question), .. } => {
                            pending.extend(self.split(&case, mask, question));
                        }
                        _ => built.extend(self.build(rule, &case, &mut trial).into_iter().map(|node| (node, mask))),
                    }
                }
            }
        }
        built
    }

    /// Each way to give legal types to the values of a pattern.
    fn inner_types<'r>(&self, rule: &'r Rule, case: &Case, mask: Mask) -> Vec<(Typing<'r>, Mask)> {
        let outer = Trial::new(self, case, mask, &[]);
        let mut typings = vec![(Typing::new(), mask)];
        for (index, place) in rule.places.iter().enumerate() {
            let is_peer = |other: &Place| other.class == place.class;
            let given = rule.places.iter().filter(|other| is_peer(other)).find_map(|other| outer.ty(&other.path));
            let earlier = rule.places[..index].iter().position(is_peer);
            let mut longer = Vec::new();
            for (typing, mask) in typings.iter().take(MOST_TYPINGS) {
                let settled = given.or(earlier.map(|earlier| typing[earlier].1));
                for ty in place.types.iter().filter(|&ty| settled.is_none_or(|settled| settled == ty)) {
                    if mask & self.legal[ty] != 0 {
                        longer.push(([&typing[..], &[(&place.path, ty)]].concat(), mask & self.legal[ty]));
                    }
                }
            }
            typings = longer;
        }
        typings.retain(|(typing, _)| rule.places.iter().zip(typing).all(|(at, own)| self.can_be(at, own.1, typing)));
        typings
    }

    fn can_be(&self, place: &Place, ty: usize, typing: &Typing) -> bool {
        let Some(opcode) = place.node.filter(|_| !place.path.is_empty()) else { return true };
        let operands = typing.iter().filter(|(path, _)| path.split_last().is_some_and(|(_, up)| up == place.path));
        let operands: Vec<usize> = operands.map(|entry| entry.1).collect();
        let has_more_results = self.nodes[opcode].record.profile.results.args.len() > 1;
        has_more_results || self.is_well_formed(&Case::new(opcode, &[ty], &operands))
    }

    fn build(&self, rule: &Rule, root: &Case, trial: &mut Trial) -> Vec<Case> {
        let captures = &rule.variants[0].captures;
        let path =
            |capture: u8| if let Expr::Value(path) = &captures[usize::from(capture)] { Some(path) } else { None };
        let resolve = |ty: &TypeRef, trial: &Trial| match *ty {
            TypeRef::Fixed(ty) => Some(ty),
            TypeRef::Of(capture) => trial.ty(path(capture)?),
        };
        // The parts of a matcher have no type here. Only instructions take them.
        let mut values: Vec<Option<(usize, Known)>> = Vec::new();
        let mut built = Vec::new();
        for step in &rule.steps {
            match step {
                Step::Matched(capture) => {
                    let constant = |path| if rule.is_constant(path) { Known::Constant } else { Known::Nothing };
                    values.push(path(*capture).and_then(|path| match trial.known(path) {
                        Known::Nothing => Some((trial.ty(path)?, constant(path))),
                        known => Some((trial.ty(path)?, known)),
                    }));
                }
                Step::Int(ty, number) => values.push(resolve(ty, trial).map(|ty| self.constant(ty, Some(*number)))),
                Step::Float(ty, _) => values.push(resolve(ty, trial).map(|ty| self.constant(ty, None))),
                Step::Computed(ty, capture) => {
                    let number = trial.number(&captures[usize::from(*capture)]);
                    values.push(resolve(ty, trial).map(|ty| self.constant(ty, number)));
                }
                Step::Node { name, results, operands, like } => {
                    let results: Vec<_> = results.iter().map(|ty| resolve(ty, trial)).collect();
                    let operands = operands.iter().map(|&value| values[usize::from(value)]).collect();
                    values.extend(results.iter().map(|ty| ty.map(|ty| (ty, Known::Nothing))));
                    let (Some(opcode), Some(results), Some(operands)) =
                        (self.description.nodes.position(name), results.into_iter().collect(), operands)
                    else {
                        continue;
                    };
                    let is_like_root = like.and_then(path).is_some_and(Vec::is_empty);
                    if is_like_root || !self.nodes[opcode].record.touches_memory() {
                        let is_kept = |fact: Fact| fact == PER_LANE || fact.0 == "flushes_f32" || is_like_root;
                        let facts = root.facts.iter().filter(|entry| entry.0.1.is_none() && is_kept(entry.0));
                        built.push(Case { opcode, results, operands, facts: facts.copied().collect() });
                    }
                }
            }
        }
        built
    }

    /// A constant as a guard sees it: with the sign of its type extended.
    fn constant(&self, ty: usize, number: Option<i64>) -> (usize, Known) {
        let known = match (number, self.bits(ty)) {
            (Some(number), bits @ 1..=64) if self.is_integer(ty) => Known::Number(number << (64 - bits) >> (64 - bits)),
            (Some(number), 0) => Known::Number(number),
            _ => Known::Constant,
        };
        (ty, known)
    }
}

impl Rule {
    /// Whether the pattern has a constant at `path`.
    fn is_constant(&self, path: &Path) -> bool {
        self.places.iter().any(|place| place.path == *path && place.is_constant)
    }
}
