//! Flattens a pattern into tests on the values at fixed paths, once for each arrangement of commutative operands.

use super::pattern::{Part, PartKind};
use super::{Compiler, Expr};
use crate::generator::Result;
use crate::generator::model::Property;
use crate::generator::types::{Inference, TypeMask, Variable};

const MAX_COMMUTATIVE_NODES: usize = 6;

/// The operand indices that lead from the root to a value.
pub type Path = Vec<u8>;

/// One value of a pattern.
pub struct Place {
    pub path: Path,
    /// Equal for the values that have one type.
    pub class: Variable,
    pub types: TypeMask,
    /// Its opcode, if it is a node.
    pub node: Option<usize>,
    pub is_constant: bool,
}

/// A question with a number for an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Opcode(Path),
    OperandCount(Path),
    /// Its answers are positions of value types.
    Type(Path),
    Number(Path),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// Each test with the answers that match. A test comes after those that make its path valid.
    pub tests: Vec<(Test, Vec<i64>)>,
    pub conditions: Vec<Expr>,
    pub captures: Vec<Expr>,
}

impl Variant {
    pub fn answers(&self, test: &Test) -> Option<&[i64]> {
        self.tests.iter().find(|entry| entry.0 == *test).map(|entry| &entry.1[..])
    }

    /// Whether no node can match both.
    pub fn excludes(&self, other: &Variant) -> bool {
        let are_disjoint = |a: &[i64], b: &[i64]| a.iter().all(|answer| !b.contains(answer));
        self.tests.iter().any(|(test, ours)| other.answers(test).is_some_and(|theirs| are_disjoint(ours, theirs)))
    }

    /// Whether this matches wherever `other` does.
    pub fn includes(&self, other: &Variant) -> bool {
        // A lookup or a matcher in a capture can fail, like a condition.
        let fallible = self.captures.iter().filter(|capture| can_fail(capture));
        (self.tests.iter()).all(|(test, ours)| other.answers(test).is_some_and(|a| a.iter().all(|a| ours.contains(a))))
            && self.conditions.iter().all(|condition| other.conditions.contains(condition))
            && fallible.into_iter().all(|capture| other.captures.contains(capture))
    }
}

fn can_fail(expression: &Expr) -> bool {
    match expression {
        Expr::Lookup(..) | Expr::Matched { .. } => true,
        Expr::Builtin(_, operands) | Expr::Rust(_, operands) => operands.iter().any(can_fail),
        Expr::AllOf(operands) | Expr::AnyOf(operands) | Expr::NoneOf(operands) => operands.iter().any(can_fail),
        _ => false,
    }
}

impl Compiler<'_> {
    /// `matched_types` is what the pattern alone says about types. What the result adds has to be tested.
    pub(super) fn variants(
        &self,
        matched_types: &Inference,
        guards: &[Expr<usize>],
        captures: &[Expr<usize>],
    ) -> Result<Vec<Variant>> {
        let is_commutative = |&part: &usize| {
            self.parts[part]
                .node()
                .is_some_and(|opcode| self.description.ordered_nodes[opcode].has(Property::Commutative))
        };
        let commutative: Vec<usize> = (0..self.parts.len()).filter(is_commutative).collect();
        if commutative.len() > MAX_COMMUTATIVE_NODES {
            return Err(self.error(format!("a pattern can have at most {MAX_COMMUTATIVE_NODES} commutative nodes")));
        }
        let mut variants: Vec<Variant> = Vec::new();
        for choice in 0..1u32 << commutative.len() {
            let swapped =
                commutative.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, &part)| part);
            let paths = self.paths(&swapped.collect::<Vec<_>>());
            let mut variant = self.shape(&paths, matched_types);
            variant.conditions.extend(guards.iter().map(|guard| guard.at_paths(&paths)));
            variant.captures = captures.iter().map(|capture| capture.at_paths(&paths)).collect();
            if !variants.iter().any(|earlier| earlier.includes(&variant)) {
                variants.push(variant);
            }
        }
        Ok(variants)
    }

    /// The values of the pattern as it is written.
    pub(super) fn places(&self) -> Vec<Place> {
        let place = |(part, path): (&Part, Path)| {
            let (ty, node) = (part.ty?, part.node());
            let is_constant = matches!(part.kind, PartKind::Number(_) | PartKind::Float(_) | PartKind::Tag)
                || node == self.description.opcode("imm");
            Some(Place { path, class: self.inference.class(ty), types: self.types(ty), node, is_constant })
        };
        self.parts.iter().zip(self.paths(&[])).filter_map(place).collect()
    }

    /// The path of each part when the first two operands of the `swapped` parts change places.
    fn paths(&self, swapped: &[usize]) -> Vec<Path> {
        let mut paths = vec![Path::new(); self.parts.len()];
        for (index, part) in self.parts.iter().enumerate() {
            let PartKind::Node { operands, .. } = &part.kind else { continue };
            for (position, &operand) in (0..).zip(operands) {
                let position = if position < 2 && swapped.contains(&index) { 1 - position } else { position };
                paths[operand] = [&paths[index][..], &[position]].concat();
            }
        }
        paths
    }

    fn shape(&self, paths: &[Path], matched_types: &Inference) -> Variant {
        let description = self.description;
        let constant = description.opcode("imm").map_or(Vec::new(), |opcode| vec![opcode as i64]);
        let fact = |name: &str, parts: &[usize]| {
            let mut parts: Vec<&Path> = parts.iter().map(|&part| &paths[part]).collect();
            parts.sort();
            Expr::Builtin(name.to_owned(), parts.into_iter().cloned().map(Expr::Value).collect())
        };
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by_key(|&part| (paths[part].len(), &paths[part]));

        let (mut tests, mut conditions) = (Vec::new(), Vec::new());
        let mut typed: Vec<(usize, _)> = Vec::new();
        for index in order {
            let (part, path) = (&self.parts[index], &paths[index]);
            match &part.kind {
                PartKind::Node { opcode, operands } => {
                    let node = description.ordered_nodes[*opcode];
                    tests.push((Test::Opcode(path.clone()), vec![*opcode as i64]));
                    if node.has(Property::Variadic) {
                        tests.push((Test::OperandCount(path.clone()), vec![operands.len() as i64]));
                    }
                    conditions.extend((index != 0 && node.touches_memory()).then(|| fact("can_fold", &[index])));
                }
                PartKind::Number(number) => {
                    tests.push((Test::Opcode(path.clone()), constant.clone()));
                    tests.push((Test::Number(path.clone()), vec![*number]));
                }
                PartKind::Float(text) => conditions.push(Expr::IsFloat(path.clone(), text.clone())),
                PartKind::Same(earlier) => conditions.push(fact("same_value", &[*earlier, index])),
                PartKind::Any | PartKind::Tag | PartKind::Matcher(_) => {}
            }

            // One test serves all the values that the pattern gives one type.
            let Some(ty) = part.ty else { continue };
            if typed.iter().any(|&(_, other)| matched_types.class(other) == matched_types.class(ty)) {
                continue;
            }
            let types = self.types(ty);
            if types.single() != description.types.position("tag") {
                tests.push((Test::Type(path.clone()), types.iter().map(|index| index as i64).collect()));
            }
            let twin = typed.iter().find(|&&(_, other)| self.inference.class(other) == self.inference.class(ty));
            conditions.extend(twin.map(|&(earlier, _)| fact("same_type", &[earlier, index])));
            typed.push((index, ty));
        }
        Variant { tests, conditions, captures: Vec::new() }
    }
}
