//! What a decision tree may ask about a node, and where it leaves its answer.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::recipe::{Captures, Fired, Recipe, Stage};
use crate::Context;
use crate::explain::Trace;
use crate::ir::{Body, Flags, Opcode, Type, Value, op};
use crate::target::{Execution, Properties};

/// Side tables, indexed by value, that guards consult. A value past a table's end has no known facts.
#[derive(Clone, Copy, Default)]
pub struct Facts<'a> {
    /// The bits of a scalar integer that are certainly 0.
    pub known_zero: &'a [u64],
    pub uses: &'a [u32],
    /// Equal for two instructions only if they are in one block with no write, side effect or convergent operation
    /// between them.
    pub epochs: &'a [u32],
}

pub struct Matcher<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) body: &'a Body,
    pub(super) facts: Facts<'a>,
    root: Value,
    captures: Captures,
    fired: Option<&'static Recipe>,
    /// If set, a tree only says whether this rule matches.
    sought: Option<&'static Recipe>,
    /// Rules that run like this are passed over.
    pub excluded: Execution,
    /// The best rule that matched but that the processor lacks a feature for.
    pub unavailable: Option<&'static Recipe>,
}

impl<'a> Matcher<'a> {
    #[inline]
    pub fn new(cx: &'a Context<'a>, body: &'a Body, facts: Facts<'a>, root: Value) -> Self {
        let is_per_lane = body[root].flags.contains(Flags::PER_LANE);
        let excluded = if is_per_lane { Execution::OncePerWave } else { Execution::InEachLane };
        Matcher {
            cx,
            body,
            facts,
            root,
            captures: Captures::default(),
            fired: None,
            sought: None,
            excluded,
            unavailable: None,
        }
    }

    /// Finds the rule of one stage that wins on the root.
    #[inline]
    pub fn run(&mut self, stage: Stage) -> Option<Fired> {
        self.search(stage);
        let (winner, trace) = (self.fired.take(), self.cx.trace.as_ref());
        let captures = std::mem::take(&mut self.captures);
        if let Some(trace) = trace {
            self.judge(stage, winner, &mut trace.borrow_mut());
        }
        winner.map(|recipe| Fired { recipe, captures, root: self.root })
    }

    #[inline]
    fn search(&mut self, stage: Stage) -> bool {
        let tables = self.cx.target.tables;
        let tree = match stage {
            Stage::Combine => tables.combine,
            Stage::Expand => tables.expand,
            Stage::Select => tables.select,
        };
        tree(self, self.root)
    }

    /// Says how the rule that is asked about has fared, if it could apply to the root.
    #[cold]
    fn judge(&mut self, stage: Stage, winner: Option<&'static Recipe>, trace: &mut Trace) {
        let (node, target) = (&self.body[self.root], self.cx.target);
        let is_here = |(_, bytes): &(String, Range<u32>)| bytes.contains(&trace.source(node.origin.offset));
        let Some((name, _)) = trace.question.why.clone().filter(is_here) else { return };
        let is_asked =
            |rule: &&Recipe| rule.is_named(&name) && rule.stage == stage && rule.root() == target.name(node.opcode);
        for rule in target.tables.recipes.iter().filter(is_asked) {
            self.sought = Some(rule);
            let verdict = match winner {
                Some(winner) if std::ptr::eq(winner, rule) => "fires".to_owned(),
                _ if !self.search(stage) => format!("does not match: {}", rule.lack(self.root, self.body, self.cx)),
                _ if !target.has(rule.requires) => {
                    format!("matches but needs {}", target.features.lacking(rule.requires))
                }
                _ if rule.runs == Execution::OncePerWave && rule.runs == self.excluded => {
                    "matches, but runs once for the wave, and this value is computed in each lane".to_owned()
                }
                Some(winner) => format!("matches, but `{}` ({}) comes first", winner.name, winner.place),
                None => continue,
            };
            let verdict = format!("`{}` ({}) {verdict}", rule.name, rule.place);
            if !trace.verdicts.contains(&verdict) {
                trace.verdicts.push(verdict);
            }
        }
        self.sought = None;
    }

    #[inline]
    pub fn opcode(&self, value: Value) -> Opcode {
        self.body[value].opcode
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.body.ty(value).described()
    }

    #[inline]
    pub fn operand(&self, inst: Value, index: usize) -> Value {
        self.body.operand(inst, index)
    }

    #[inline]
    pub fn operand_count(&self, inst: Value) -> usize {
        self.body.operands(inst).len()
    }

    /// The sign-extended value of a constant. A tree tests the opcode first.
    #[inline]
    pub fn number(&self, value: Value) -> i64 {
        self.body.as_signed(value).unwrap_or_default()
    }

    /// Whether `value` is a scalar float constant equal to `number`, the sign of zero included.
    pub fn is_float(&self, value: Value, number: f64) -> bool {
        let node = &self.body[value];
        node.opcode == op::IMM && node.ty.is_float() && node.aux == super::recipe::float_bits(node.ty, number)
    }

    /// Whether an instruction that touches memory can be done as part of the root instead.
    #[inline]
    pub fn can_fold(&self, inst: Value) -> i64 {
        let epochs = self.facts.epochs;
        i64::from(
            self.one_use(inst) != 0
                && !self.cx.properties(&self.body[inst]).intersects(Properties::IMPURE - Properties::MAY_LOAD)
                && epochs.get(inst.index()).is_some_and(|epoch| epochs.get(self.root.index()) == Some(epoch)),
        )
    }

    #[inline]
    pub fn holds(&self, predicate: i64) -> i64 {
        self.cx.target.has(&[predicate as u8]).into()
    }

    #[inline]
    pub fn same_value(&self, a: Value, b: Value) -> i64 {
        (a == b).into()
    }

    #[inline]
    pub fn same_type(&self, a: Value, b: Value) -> i64 {
        (self.body.ty(a) == self.body.ty(b)).into()
    }

    /// A value as an entry of [`Self::fire`]'s captures.
    #[inline]
    pub fn capture(&self, value: Value) -> i64 {
        value.index() as i64
    }

    /// Offers a rule whose pattern and guards hold. It is taken if the processor has what it requires.
    #[inline]
    pub fn fire(&mut self, leaf: usize, captures: &[i64]) -> bool {
        let tables = self.cx.target.tables;
        let recipe = &tables.recipes[usize::from(tables.leaves[leaf])];
        if let Some(sought) = self.sought {
            return std::ptr::eq(sought, recipe);
        } else if recipe.runs == self.excluded {
            return false;
        } else if !self.cx.target.has(recipe.requires) {
            self.unavailable.get_or_insert(recipe);
            return false;
        }
        self.captures.extend_from_slice(captures);
        self.fired = Some(recipe);
        true
    }
}
