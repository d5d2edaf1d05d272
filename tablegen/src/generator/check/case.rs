//! A case: all the nodes with one opcode and one list of types, narrowed by what else is known of them.

use super::machine::{Machine, Mask};
use crate::generator::model::{Property, Way};
use crate::{DagArg, Datum};

/// What is known of an operand beside its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    Nothing,
    Constant,
    Number(i64),
}

/// An operator of guards, and the operand that it is applied to, if it is not the node itself.
pub type Fact = (&'static str, Option<u8>);

pub const PER_LANE: Fact = ("per_lane", None);
pub const SPACE: Fact = ("address_space", None);
pub const ACCESS_BITS: Fact = ("access_bits", None);
pub const ORDERING: Fact = ("ordering", None);
pub const SCOPE: Fact = ("sync_scope", None);
pub const ALIGNMENT: Fact = ("alignment", None);

/// The facts that are 0 or 1. A case is split on these where it takes several rules to cover it.
pub const FLAGS: &[&str] = &[
    "per_lane",
    "is_volatile",
    "is_invariant",
    "is_uniform_access",
    "is_unclobbered",
    "is_preemptible",
    "flushes_f32",
    "no_nans",
    "no_infinities",
    "no_signed_zeros",
    "allows_reciprocal",
    "allows_contraction",
    "allows_approximation",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub opcode: usize,
    pub results: Vec<usize>,
    pub operands: Vec<(usize, Known)>,
    pub facts: Vec<(Fact, i64)>,
}

/// What a case can be split on.
#[derive(Clone, Copy)]
pub enum Question {
    Predicate(usize),
    Fact(Fact),
}

impl Case {
    pub fn new(opcode: usize, results: &[usize], operands: &[usize]) -> Case {
        let operands = operands.iter().map(|&ty| (ty, Known::Nothing)).collect();
        Case { opcode, results: results.to_vec(), operands, facts: Vec::new() }
    }

    /// Those of the results, and then those of the operands.
    pub fn types(&self) -> impl Iterator<Item = usize> + Clone {
        self.results.iter().copied().chain(self.operands.iter().map(|operand| operand.0))
    }

    pub fn fact(&self, fact: Fact) -> Option<i64> {
        self.facts.iter().find(|entry| entry.0 == fact).map(|entry| entry.1)
    }

    pub fn with(mut self, fact: Fact, answer: i64) -> Case {
        self.facts.retain(|entry| entry.0 != fact);
        self.facts.push((fact, answer));
        self
    }

    pub fn with_operand(mut self, index: usize, known: Known) -> Case {
        self.operands[index].1 = known;
        self
    }

    /// The case with `to` in the place of the type `from`.
    pub fn retyped(mut self, from: usize, to: usize) -> Case {
        let types = self.results.iter_mut().chain(self.operands.iter_mut().map(|operand| &mut operand.0));
        types.filter(|ty| **ty == from).for_each(|ty| *ty = to);
        self
    }
}

impl<'a> Machine<'a> {
    /// The types by which the legalizer looks a node's action up.
    pub fn key(&self, case: &Case) -> [Option<usize>; 2] {
        [0, 1].map(|index| case.types().nth(*self.nodes[case.opcode].key.get(index)?))
    }

    /// Whether one of the key types is among `names`.
    pub fn has_key_in(&self, case: &Case, names: &[String]) -> bool {
        self.key(case).into_iter().flatten().any(|ty| names.contains(&self.ty(ty).id))
    }

    /// Where all its types are legal.
    pub fn where_held(&self, case: &Case) -> Mask {
        case.types().fold(self.everywhere, |mask, ty| mask & self.legal[ty])
    }

    /// The enum that an operand is a member of.
    pub fn enum_of(&self, case: &Case, index: usize) -> Option<&'a str> {
        match self.nodes[case.opcode].record.profile.operands.args.get(index) {
            Some(DagArg { value: Datum::Record(name), .. }) => self.description.enums.get(name).map(|_| name.as_str()),
            _ => None,
        }
    }

    /// The numbers of the members of `owner` that `Arrives` gives the case, if it gives any.
    fn arriving(&self, case: &Case, owner: &str) -> Option<Vec<i64>> {
        let mut records = self.nodes[case.opcode].arrivals.iter();
        let record = records.find(|record| record.types.is_empty() || self.has_key_in(case, &record.types))?;
        let members = self.description.members_of(owner).zip(0..);
        Some(members.filter(|(member, _)| record.members.contains(&member.id)).map(|(_, number)| number).collect())
    }

    /// The values that an operand can have, if they are few: it is a member of an enum, or a count of bits.
    fn choices(&self, case: &Case, index: usize) -> Option<Vec<i64>> {
        if index == 1 && self.nodes[case.opcode].is(Way::CountsBits) {
            return Some((1..=self.ty(case.operands[0].0).bits.into()).collect());
        }
        let owner = self.enum_of(case, index)?;
        self.arriving(case, owner).or_else(|| Some((0..self.description.members_of(owner).count() as i64).collect()))
    }

    /// The case once for each value of the operands that have few.
    pub fn with_members(&self, case: Case) -> Vec<Case> {
        let mut cases = vec![case.clone()];
        for index in (0..case.operands.len()).filter(|&index| !matches!(case.operands[index].1, Known::Number(_))) {
            let Some(numbers) = self.choices(&case, index) else { continue };
            let each = |case: &Case| -> Vec<Case> {
                numbers.iter().map(|&number| case.clone().with_operand(index, Known::Number(number))).collect()
            };
            cases = cases.iter().flat_map(each).collect();
        }
        cases
    }

    /// The case without its constants, those with few values aside.
    pub fn general(&self, case: &Case) -> Case {
        let mut general = case.clone();
        for (index, operand) in general.operands.iter_mut().enumerate() {
            let is_last = index + 1 == case.operands.len();
            if is_last && self.nodes[case.opcode].is(Way::TakesConstant) {
                operand.1 = Known::Constant;
            } else if self.enum_of(case, index).is_none() && !(is_last && self.nodes[case.opcode].is(Way::CountsBits)) {
                operand.1 = Known::Nothing;
            }
        }
        general
    }

    /// Whether a node can have these types, in what its profile does not say.
    pub fn is_well_formed(&self, case: &Case) -> bool {
        let node = &self.nodes[case.opcode];
        let (Some(&result), Some(&(first, _))) = (case.results.first(), case.operands.first()) else { return true };
        let holds = |way: &Way| match way {
            Way::Widens => self.bits(result) > self.bits(first),
            Way::Narrows => self.bits(result) < self.bits(first),
            Way::KeepsWidth => self.bits(result) == self.bits(first) && result != first,
            Way::MovesLanes => self.element(result) == self.element(first) && result != first,
            _ => true,
        };
        let same_lanes = |ty: usize| self.ty(ty).lanes == self.ty(result).lanes;
        node.ways.iter().all(holds)
            && (!node.record.has(Property::Lanewise) || self.key(case).into_iter().flatten().all(same_lanes))
    }

    /// The narrower cases that make up `case` in the configurations of `mask`, one for each answer.
    pub fn split(&self, case: &Case, mask: Mask, question: Question) -> Vec<(Case, Mask)> {
        let model = self.description.model;
        let fact = match question {
            Question::Predicate(id) => {
                return vec![(case.clone(), mask & self.holds[id]), (case.clone(), mask & !self.holds[id])];
            }
            Question::Fact(fact) => fact,
        };
        let anywhere = |answers: Vec<i64>| answers.into_iter().map(|answer| (answer, mask)).collect();
        let answers: Vec<(i64, Mask)> = match fact {
            ORDERING => anywhere(self.arriving(case, "Ordering").unwrap_or(vec![0])),
            SCOPE => (0..).zip(&model.scopes).map(|(n, scope)| (n, mask & self.named(&scope.predicates))).collect(),
            ALIGNMENT => {
                let is_lenient = model.vector_accesses.iter().any(|access| access.align != 0);
                let least = if is_lenient { 1 } else { case.fact(ACCESS_BITS).unwrap_or(8) / 8 };
                anywhere((0..8).chain([32]).map(|shift| 1 << shift).filter(|&bytes| bytes >= least).collect())
            }
            _ => anywhere(vec![0, 1]),
        };
        let answers = answers.into_iter().filter(|answer| answer.1 != 0);
        answers.map(|(answer, mask)| (case.clone().with(fact, answer), mask)).collect()
    }
}
