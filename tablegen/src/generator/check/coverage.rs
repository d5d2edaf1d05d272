//! Takes each case that can arise down the path that the engine takes: combines, its action, expansions, selection.
//!
//! A case is covered where some rule is certain to match it. The nodes that any rule may build on the way are cases in
//! their turn, so a gap shows where it is, and not in all that depends on it. Each case is walked once for all
//! configurations, and is split on a fact only if no single rule covers it.

use rustc_hash::FxHashMap;

use super::case::{Case, PER_LANE, Question};
use super::gaps::{Fault, Gap, Miss, Source};
use super::machine::{Machine, Mask};
use super::matching::{Trial, Verdict};
use crate::generator::model::{Action, Execution, Property, Way};
use crate::generator::rules::{Rule, Step};

/// The legalizer gives up at this depth too.
const MOST_NESTED: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Legalize,
    Select,
}

struct Frame {
    stage: Stage,
    case: Case,
    mask: Mask,
    /// Whether the rule that is being followed fires whatever the operands are.
    is_inevitable: bool,
}

struct Walk<'a> {
    machine: &'a Machine<'a>,
    seen: FxHashMap<(Stage, Case), Mask>,
    stack: Vec<Frame>,
    /// Cases that any program can have, and that the walk came to when it was deep already.
    postponed: Vec<(Stage, Case, Mask)>,
    gaps: Vec<Gap<'a>>,
}

/// What a list of rules leaves of a case.
struct Rest<'a> {
    mask: Mask,
    question: Option<Question>,
    miss: Option<Miss<'a>>,
}

pub fn find_gaps<'a>(machine: &'a Machine<'a>) -> Vec<Gap<'a>> {
    let (seen, stack, postponed, gaps) = Default::default();
    let mut walk = Walk { machine, seen, stack, postponed, gaps };
    for opcode in 0..machine.description.generic_node_count {
        for (case, mask) in machine.arrivals(opcode) {
            walk.visit(Stage::Legalize, case.with(PER_LANE, 0), mask, Source::Program);
        }
    }
    while let Some((stage, case, mask)) = walk.postponed.pop() {
        walk.enter(stage, &case, mask, Source::Program);
    }
    walk.gaps
}

impl<'a> Walk<'a> {
    fn visit(&mut self, stage: Stage, case: Case, mask: Mask, source: Source<'a>) {
        let inevitable = self.stack.iter().rev().take_while(|frame| frame.is_inevitable);
        if let Some(again) = inevitable.filter(|frame| frame.stage == stage && frame.case == case).last() {
            return self.gap(&case, mask & again.mask, Fault::Endless, source);
        }
        let seen = self.seen.entry((stage, case.clone())).or_default();
        let mask = mask & !*seen;
        *seen |= mask;
        if mask == 0 {
            return;
        }
        match (self.stack.len(), source) {
            (..MOST_NESTED, _) => self.enter(stage, &case, mask, source),
            (MOST_NESTED.., Source::Program) => self.postponed.push((stage, case, mask)),
            (length, _) if length < 2 * MOST_NESTED => self.enter(stage, &case, mask, source),
            _ => self.gap(&case, mask, Fault::Endless, source),
        }
    }

    fn enter(&mut self, stage: Stage, case: &Case, mask: Mask, source: Source<'a>) {
        self.stack.push(Frame { stage, case: case.clone(), mask, is_inevitable: false });
        match stage {
            Stage::Legalize => self.legalize(case, mask, source),
            Stage::Select => self.select(case, mask, source),
        }
        self.stack.pop();
    }

    fn gap(&mut self, case: &Case, mut mask: Mask, fault: Fault<'a>, source: Source<'a>) {
        let machine = self.machine;
        for refusal in &machine.nodes[case.opcode].refusals {
            let applies = refusal.types.is_empty() || machine.has_key_in(case, &refusal.types);
            if applies && matches!(fault, Fault::NoRule(_)) {
                mask &= !machine.named(&refusal.predicates);
            }
        }
        self.gaps.extend((mask != 0).then(|| Gap { case: case.clone(), mask, fault, source }));
    }

    fn legalize(&mut self, case: &Case, mask: Mask, source: Source<'a>) {
        let (machine, node) = (self.machine, &self.machine.nodes[case.opcode]);
        let by_rule = node.covered.get(&machine.key(case)).map_or(0, |covered| covered & mask);
        let mut rest = mask & !by_rule;
        let mut taken: Vec<(Option<&Action>, Mask)> = vec![(None, by_rule)];
        for &action in node.actions.iter().filter(|action| machine.has_key_in(case, &action.types)) {
            taken.push((Some(action), rest & machine.named(&action.predicates)));
            rest &= !machine.named(&action.predicates);
        }
        // A cast between two types that are no integers goes through an integer unless it is legal.
        let has_detour = node.is(Way::KeepsWidth) && !case.types().any(|ty| machine.is_integer(ty));
        let is_optional = node.is(Way::OnlyIfLegal) || has_detour;
        let formed = if is_optional { mask & !rest } else { mask };
        for rule in node.combines {
            self.follow(Stage::Legalize, rule, case, formed & machine.with(&rule.requires));
        }
        for (action, mask) in taken.into_iter().filter(|taken| taken.1 != 0) {
            match action {
                Some(action @ Action { to: Some(to), .. }) => rest |= self.promote(case, mask, action, to),
                Some(action) => self.place(case, mask, Source::Action(action)),
                None => self.place(case, mask, source),
            }
        }
        if !is_optional && rest != 0 {
            self.expand(case, rest, source);
        }
    }

    /// Returns the configurations in which the case is left to expansion after all.
    fn promote(&mut self, case: &Case, mask: Mask, action: &'a Action, to: &str) -> Mask {
        let machine = self.machine;
        let is_key = |ty: &usize| machine.key(case).contains(&Some(*ty));
        let from = action.types.iter().filter_map(|name| machine.description.types.position(name)).find(is_key);
        let (Some(from), Some(to)) = (from, machine.description.types.position(to)) else { return mask };
        let has_way = machine.is_integer(from) && machine.nodes[case.opcode].is(Way::Promotable);
        if machine.ty(from).kind == "IntKind" && !has_way {
            return mask;
        }
        self.mark(true);
        self.arise(case.clone().retyped(from, to), mask, Source::Action(action));
        self.mark(false);
        0
    }

    fn expand(&mut self, case: &Case, mask: Mask, source: Source<'a>) {
        let (machine, node) = (self.machine, &self.machine.nodes[case.opcode]);
        let rest = self.try_rules(Stage::Legalize, node.expansions, case, mask);
        let is_vector = case.results.first().is_some_and(|&ty| machine.ty(ty).lanes != 0);
        if rest.mask == 0 {
            return;
        }
        if is_vector && node.record.has(Property::Lanewise) {
            let lane = case.types().fold(case.clone(), |lane, ty| lane.retyped(ty, machine.element(ty)));
            self.arise(machine.general(&lane), rest.mask, source);
        } else if let Some(question) = rest.question {
            machine.split(case, rest.mask, question).iter().for_each(|(case, mask)| self.expand(case, *mask, source));
        } else if !node.is(Way::ExpandedByEngine) {
            let first = self.gaps.len();
            self.place(case, rest.mask, source);
            for gap in self.gaps[first..].iter_mut().filter(|gap| gap.case.opcode == case.opcode) {
                if let Fault::NoRule(miss @ None) = &mut gap.fault {
                    *miss = rest.miss;
                }
            }
        }
    }

    /// Takes a case that the legalizer leaves as it is.
    fn place(&mut self, case: &Case, mask: Mask, source: Source<'a>) {
        let record = self.machine.nodes[case.opcode].record;
        let is_uniform = case.operands.is_empty() && !record.has(Property::Divergent)
            || record.has(Property::Terminator)
            || record.has(Property::Uniform)
            || self.machine.nodes[case.opcode].is(Way::OnlyUniform);
        if !self.machine.has_banks || is_uniform {
            return self.visit(Stage::Select, case.clone(), mask, source);
        }
        // A uniform node that no rule takes is done in each lane, so its rules may leave gaps, but their results may not.
        self.try_rules(Stage::Select, self.machine.nodes[case.opcode].selections, case, mask);
        self.visit(Stage::Select, case.clone().with(PER_LANE, 1), mask, source);
    }

    fn select(&mut self, case: &Case, mask: Mask, source: Source<'a>) {
        let (machine, node) = (self.machine, &self.machine.nodes[case.opcode]);
        if node.is(Way::FreeOfRules) || node.is(Way::OnlyAsOperand) || node.is(Way::FreeWithBanks) && machine.has_banks
        {
            return;
        }
        match self.try_rules(Stage::Select, node.selections, case, mask) {
            Rest { mask: 0, .. } => {}
            Rest { mask, question: Some(question), .. } => {
                machine.split(case, mask, question).iter().for_each(|(case, mask)| self.select(case, *mask, source));
            }
            Rest { mask, miss, .. } => self.gap(case, mask, Fault::NoRule(miss), source),
        }
    }

    /// Follows each rule that may fire, in the engine's order.
    fn try_rules(&mut self, stage: Stage, rules: &'a [Rule], case: &Case, mask: Mask) -> Rest<'a> {
        let machine = self.machine;
        let mut rest = Rest { mask, question: None, miss: None };
        let mut is_first = true;
        let rounds: &[&[Execution]] = match case.fact(PER_LANE) {
            Some(1) => &[&[Execution::Anywhere, Execution::InEachLane]],
            _ => &[&[Execution::Anywhere, Execution::OncePerWave], &[Execution::InEachLane]],
        };
        for rule in rounds.iter().flat_map(|round| rules.iter().filter(|rule| round.contains(&rule.runs))) {
            let available = rest.mask & machine.with(&rule.requires);
            let verdict = verdict(machine, rule, case, if available == 0 { rest.mask } else { available });
            match verdict {
                Verdict::OtherShape => continue,
                Verdict::Fails(table) => rest.note(Miss::Fails(rule, table)),
                Verdict::Certain => {
                    self.mark(is_first);
                    self.follow(stage, rule, case, available);
                    self.mark(false);
                    rest.mask &= !available;
                    rest.note(Miss::Unavailable(rule));
                }
                Verdict::Open { question, lasting } if available != 0 => {
                    is_first = false;
                    self.follow(stage, rule, case, available);
                    rest.question = rest.question.or(question.filter(|_| !lasting));
                    rest.note(Miss::Partial(rule));
                }
                Verdict::Open { .. } => {}
            }
            if rest.mask == 0 {
                break;
            }
        }
        rest
    }

    fn mark(&mut self, is_inevitable: bool) {
        if let Some(frame) = self.stack.last_mut() {
            frame.is_inevitable = is_inevitable;
        }
    }

    fn follow(&mut self, stage: Stage, rule: &'a Rule, case: &Case, mask: Mask) {
        if rule.places.is_empty() || mask == 0 {
            return;
        }
        let is_inevitable = self.stack.last().is_some_and(|frame| frame.is_inevitable);
        let last =
            rule.steps.iter().rev().find_map(|step| if let Step::Node { name, .. } = step { Some(name) } else { None });
        for (built, mask) in self.machine.built_by(rule, case, mask) {
            // Selection comes to the other nodes only if the pattern of their user has not taken them in.
            let is_last = last == Some(&self.machine.nodes[built.opcode].record.id);
            self.mark(is_inevitable && (is_last || stage == Stage::Legalize));
            for built in self.machine.with_members(built) {
                match stage {
                    Stage::Legalize => self.arise(built, mask, Source::Rule(rule)),
                    Stage::Select => self.visit(stage, built, mask, Source::Rule(rule)),
                }
            }
        }
    }

    /// Takes a node that the legalizer makes.
    fn arise(&mut self, mut case: Case, mask: Mask, source: Source<'a>) {
        let (machine, node) = (self.machine, &self.machine.nodes[case.opcode]);
        if node.is(Way::Lowered) || node.is(Way::MovesLanes) || !machine.is_well_formed(&case) {
            return;
        }
        if let (true, Some(&ty), Some(word)) =
            (node.record.has(Property::Wordwise), case.results.first(), machine.scalar("IntKind", 32))
        {
            case = case.retyped(ty, word);
        }
        // The engine splits or widens other types, but has no arithmetic for a float that no register holds.
        let is_float = |&ty: &usize| machine.ty(ty).lanes == 0 && machine.description.is_float(ty);
        if let Some(ty) = case.types().filter(is_float).find(|&ty| mask & !machine.legal[ty] != 0)
            && !node.is(Way::KeepsWidth)
        {
            self.gap(&case, mask & !machine.legal[ty], Fault::IllegalType(ty), source);
        }
        let mask = mask & machine.where_held(&case);
        if machine.always_arrives(case.opcode) {
            let general = Case { facts: vec![(PER_LANE, 0)], ..machine.general(&case) };
            let is_cycle = |frame: &Frame| frame.case == general;
            let source = if self.stack.iter().any(is_cycle) { source } else { Source::Program };
            self.visit(Stage::Legalize, general, mask, source);
        } else {
            self.visit(Stage::Legalize, case, mask, source);
        }
    }
}

impl<'a> Rest<'a> {
    /// Keeps the miss that says most.
    fn note(&mut self, miss: Miss<'a>) {
        if self.miss.is_none_or(|kept| miss.weight() >= kept.weight()) {
            self.miss = Some(miss);
        }
    }
}

/// The best among the verdicts on a rule's variants.
fn verdict(machine: &Machine, rule: &Rule, case: &Case, mask: Mask) -> Verdict {
    let mut best = Verdict::OtherShape;
    for variant in &rule.variants {
        best = match (best, Trial::new(machine, case, mask, &[]).run(variant)) {
            (_, Verdict::Certain) => return Verdict::Certain,
            (Verdict::OtherShape, next) | (_, next @ Verdict::Open { lasting: false, .. }) => next,
            (Verdict::Fails(_), next @ Verdict::Open { .. }) => next,
            _ => best,
        };
    }
    best
}
