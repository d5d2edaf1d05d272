//! Words the gaps in coverage: one message for each node and each line that would mend it.

use super::case::{ACCESS_BITS, Case, Known, ORDERING, PER_LANE, SCOPE, SPACE};
use super::machine::{Machine, Mask};
use crate::generator::errors::listed;
use crate::generator::model::Action;
use crate::generator::rules::Rule;
use crate::{Location, Warning};

pub struct Gap<'a> {
    pub case: Case,
    pub mask: Mask,
    pub fault: Fault<'a>,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Fault<'a> {
    /// With the rule that came nearest.
    NoRule(Option<Miss<'a>>),
    Endless,
    IllegalType(usize),
}

/// What brings a case about.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Program,
    Action(&'a Action),
    Rule(&'a Rule),
}

/// A rule that fits a case in shape and types, and still does not cover it.
#[derive(Clone, Copy)]
pub enum Miss<'a> {
    Partial(&'a Rule),
    /// By a guard, or by this table.
    Fails(&'a Rule, Option<usize>),
    Unavailable(&'a Rule),
}

impl Miss<'_> {
    pub fn weight(self) -> u8 {
        match self {
            Miss::Fails(_, None) => 0,
            Miss::Partial(_) => 1,
            Miss::Fails(_, Some(_)) => 2,
            Miss::Unavailable(_) => 3,
        }
    }
}

/// A line, and what it has to do with a gap.
type Pointer<'a> = (&'a Location, String);

pub fn report<'a>(machine: &Machine<'a>, gaps: Vec<Gap<'a>>) -> Vec<Warning> {
    // One case can turn up in parts, each for other configurations.
    let mut whole: Vec<(Gap, Vec<Pointer>, String)> = Vec::new();
    for gap in gaps {
        let (pointers, text) = (pointers(machine, &gap), describe(machine, &gap.case));
        let is_same = |other: &(Gap, Vec<Pointer>, String)| {
            other.0.case.opcode == gap.case.opcode && other.1 == pointers && other.2 == text
        };
        match whole.iter_mut().find(|other| is_same(other)) {
            Some(other) => other.0.mask |= gap.mask,
            None => whole.push((gap, pointers, text)),
        }
    }
    let mut groups: Vec<(&Gap, &[Pointer], Vec<&str>)> = Vec::new();
    for (gap, pointers, text) in &whole {
        let key = |gap: &Gap, pointers: &[Pointer<'a>]| (gap.case.opcode, gap.mask, pointers.first().cloned());
        match groups.iter_mut().find(|group| key(group.0, group.1) == key(gap, pointers)) {
            Some(group) => group.2.push(text),
            None => groups.push((gap, pointers, vec![text])),
        }
    }
    groups.into_iter().map(|(gap, pointers, texts)| warning(machine, gap, pointers, &texts)).collect()
}

fn warning(machine: &Machine, gap: &Gap, pointers: &[Pointer], texts: &[&str]) -> Warning {
    let mut subject = format!("`{}`", machine.nodes[gap.case.opcode].record.id);
    if texts != [""] {
        subject += &format!(" on {}", listed(texts));
    }
    let processors = machine.describe(gap.mask).map_or(String::new(), |names| format!(" for {names}"));
    let problem = match gap.fault {
        Fault::NoRule(_) => format!("{subject} has no rule, expansion or `Refuse`{processors}"),
        Fault::Endless => format!("{subject} is rewritten without end{processors}"),
        Fault::IllegalType(ty) => {
            format!("{subject} needs the type {}, which is not legal{processors}", machine.ty(ty).id)
        }
    };
    let Some(((at, reason), notes)) = pointers.split_first() else {
        return Warning::at(&machine.target.location, problem);
    };
    notes.iter().fold(Warning::at(at, format!("{problem}: {reason}")), |warning, (at, note)| warning.note(at, note))
}

/// The lines that have a part in a gap, the likeliest to need a change first.
fn pointers<'a>(machine: &Machine<'a>, gap: &Gap<'a>) -> Vec<Pointer<'a>> {
    let model = machine.description.model;
    let mut pointers = Vec::new();
    match gap.source {
        Source::Program => {}
        Source::Action(action) if action.to.is_some() => {
            pointers.push((&action.location, "this promotes to it".into()))
        }
        Source::Action(action) => pointers.push((&action.location, "this declares it legal".into())),
        Source::Rule(rule) => pointers.push((&rule.location, format!("`{}` builds it", rule.name))),
    }
    match gap.fault {
        Fault::NoRule(Some(Miss::Partial(rule))) => {
            pointers.push((&rule.location, format!("`{}` takes only some operands", rule.name)));
        }
        Fault::NoRule(Some(Miss::Fails(rule, None))) => {
            pointers.push((&rule.location, format!("a guard of `{}` fails", rule.name)));
        }
        Fault::NoRule(Some(Miss::Fails(rule, Some(table)))) => {
            pointers.push((&model.tables[table].location, format!("`{}` has no row for it", model.tables[table].id)));
            pointers.push((&rule.location, format!("`{}` looks it up", rule.name)));
        }
        Fault::NoRule(Some(Miss::Unavailable(rule))) => {
            let lacking = rule.requires.iter().filter(|&&id| gap.mask & !machine.with(&[id]) != 0);
            let needs: Vec<&str> = lacking.map(|&id| model.predicates[usize::from(id)].text.as_str()).collect();
            pointers.push((&rule.location, format!("`{}` needs {}", rule.name, needs.join(" and "))));
        }
        _ => {}
    }
    pointers
}

/// Its types, and in brackets what else sets it apart.
fn describe(machine: &Machine, case: &Case) -> String {
    let description = machine.description;
    let member = |owner: &str, number: i64| description.members_of(owner).nth(number as usize).map(|m| m.id.clone());
    let mut details = Vec::new();
    for (index, operand) in case.operands.iter().enumerate() {
        let name = machine.nodes[case.opcode].record.profile.operands.args.get(index).and_then(|a| a.name.as_deref());
        details.extend(match (operand.1, machine.enum_of(case, index)) {
            (Known::Number(number), Some(owner)) => member(owner, number),
            (Known::Number(number), None) => name.map(|name| format!("${name} = {number}")),
            _ => None,
        });
    }
    let key: Vec<usize> = machine.key(case).into_iter().flatten().collect();
    for &(fact, answer) in &case.facts {
        details.extend(match fact {
            SPACE => description.model.spaces.iter().find(|s| i64::from(s.number) == answer).map(|s| s.id.clone()),
            ACCESS_BITS if key.first().is_some_and(|&ty| i64::from(machine.bits(ty)) == answer) => None,
            ORDERING => member("Ordering", answer).filter(|_| answer != 0),
            SCOPE => member("SyncScopes", answer),
            PER_LANE => None,
            (name, _) => Some(format!("{name} = {answer}")),
        });
    }
    let is_conversion = case.operands.first().map(|operand| operand.0) == key.get(1).copied();
    let types = key.iter().map(|&ty| machine.ty(ty).id.as_str()).collect::<Vec<_>>().join(if is_conversion {
        " from "
    } else {
        " and "
    });
    if details.is_empty() { types } else { format!("{types} ({})", details.join(", ")).trim_start().to_owned() }
}
