//! Builds a decision tree from variants in order of priority. The first one that matches is the one that it finds.
//!
//! A test that several variants share is made once. A variant is copied only into the arms that its own answers
//! select, so the tree grows with the number of rules and not with their combinations.

use super::rules::{Expr, Test, Variant};

/// Its steps are tried in order.
#[derive(Debug, Default)]
pub struct Tree(pub Vec<Decision>);

#[derive(Debug)]
pub enum Decision {
    Switch {
        test: Test,
        arms: Vec<(Vec<i64>, Tree)>,
    },
    /// `rule` is the number that came with the variant.
    Leaf {
        rule: usize,
        conditions: Vec<Expr>,
        captures: Vec<Expr>,
    },
}

impl Tree {
    pub fn new(mut pending: Vec<(usize, Variant)>) -> Tree {
        let mut decisions = Vec::new();
        while let Some((_, first)) = pending.first() {
            let Some((test, _)) = first.tests.first().cloned() else {
                let (rule, Variant { conditions, captures, .. }) = pending.remove(0);
                decisions.push(Decision::Leaf { rule, conditions, captures });
                continue;
            };
            // A variant may overtake one that has to wait only if no node matches both.
            let (mut taken, mut waiting) = (Vec::new(), Vec::<(usize, Variant)>::new());
            for entry in pending {
                let joins = entry.1.answers(&test).is_some() && waiting.iter().all(|other| other.1.excludes(&entry.1));
                if joins { &mut taken } else { &mut waiting }.push(entry);
            }
            decisions.push(Decision::Switch { arms: arms(&test, taken), test });
            pending = waiting;
        }
        Tree(decisions)
    }

    /// The rule of each leaf, from left to right.
    pub fn leaves(&self) -> Vec<usize> {
        let of_decision = |decision: &Decision| match decision {
            Decision::Leaf { rule, .. } => vec![*rule],
            Decision::Switch { arms, .. } => arms.iter().flat_map(|arm| arm.1.leaves()).collect(),
        };
        self.0.iter().flat_map(of_decision).collect()
    }

    /// Whether the trees differ at most in the rules at their leaves, so that one piece of code can serve both.
    pub fn has_shape_of(&self, other: &Tree) -> bool {
        self.0.len() == other.0.len()
            && self.0.iter().zip(&other.0).all(|pair| match pair {
                (Decision::Leaf { conditions, captures, .. }, Decision::Leaf { conditions: c, captures: k, .. }) => {
                    conditions == c && captures == k
                }
                (Decision::Switch { test, arms }, Decision::Switch { test: t, arms: a }) => {
                    test == t
                        && arms.len() == a.len()
                        && arms.iter().zip(a).all(|(ours, theirs)| ours.0 == theirs.0 && ours.1.has_shape_of(&theirs.1))
                }
                _ => false,
            })
    }
}

/// One arm for each set of answers that the same variants accept.
fn arms(test: &Test, variants: Vec<(usize, Variant)>) -> Vec<(Vec<i64>, Tree)> {
    let answers_of = |index: usize| variants[index].1.answers(test).unwrap_or_default();
    let mut answers: Vec<i64> = (0..variants.len()).flat_map(answers_of).copied().collect();
    answers.sort_unstable();
    answers.dedup();
    let mut groups: Vec<(Vec<i64>, Vec<usize>)> = Vec::new();
    for answer in answers {
        let accepting: Vec<usize> = (0..variants.len()).filter(|&index| answers_of(index).contains(&answer)).collect();
        match groups.iter_mut().find(|group| group.1 == accepting) {
            Some(group) => group.0.push(answer),
            None => groups.push((vec![answer], accepting)),
        }
    }
    let without_test = |&index: &usize| {
        let (rule, mut variant) = variants[index].clone();
        variant.tests.retain(|entry| entry.0 != *test);
        (rule, variant)
    };
    groups
        .into_iter()
        .map(|(answers, members)| (answers, Tree::new(members.iter().map(without_test).collect())))
        .collect()
}
