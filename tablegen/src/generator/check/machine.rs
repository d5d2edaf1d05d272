//! A target on all its processors at once. A set of configurations is a mask, so a question that no predicate has a part
//! in is answered once for all of them.

use rustc_hash::FxHashMap;

use crate::generator::description::Description;
use crate::generator::model::{self, Property, Way};
use crate::generator::rules::{self, Rule, RuleSets};
use crate::generator::tables::{self, Entry};
use crate::generator::{Result, errors};
use crate::{Dag, Datum, Error};

/// A set of configurations, by their positions.
pub type Mask = u128;
pub const MOST_CONFIGURATIONS: usize = Mask::BITS as usize;
const MOST_OPTIONAL_FEATURES: usize = 8;

/// A processor with some of the optional features turned on.
pub struct Configuration {
    pub name: String,
    /// For each predicate.
    holds: Vec<bool>,
}

pub fn configurations(description: &Description) -> Result<Vec<Configuration>> {
    let model = description.model;
    let optional: Vec<&String> = model.optional_features.iter().flat_map(|record| &record.features).collect();
    if let Some(last) = model.optional_features.last().filter(|_| optional.len() > MOST_OPTIONAL_FEATURES) {
        let message = format!("there can be at most {MOST_OPTIONAL_FEATURES} optional features");
        return Err(Error::at(&last.location, message));
    }
    let mut all: Vec<Configuration> = Vec::new();
    for processor in &model.processors {
        let first = all.len();
        for choice in 0..1usize << optional.len() {
            let chosen = optional.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, &name)| name);
            let holds = settle(description, processor.features.iter().chain(chosen.clone()));
            if all[first..].iter().all(|other| other.holds != holds) {
                let texts = chosen.filter_map(|name| description.predicates.get(name)).map(|feature| &feature.text);
                let name = texts.fold(processor.name.clone(), |name, text| format!("{name}+{text}"));
                all.push(Configuration { name, holds });
            }
        }
    }
    Ok(all)
}

/// Adds what the features imply, and evaluates the conditions.
fn settle<'a>(description: &Description<'a>, features: impl Iterator<Item = &'a String>) -> Vec<bool> {
    let predicates = &description.model.predicates;
    let (mut holds, mut pending) = (vec![false; predicates.len()], features.collect::<Vec<_>>());
    while let Some(name) = pending.pop() {
        if let Some(id) = description.predicates.position(name).filter(|&id| !holds[id]) {
            holds[id] = true;
            pending.extend(predicates[id].implies.iter().flatten());
        }
    }
    for (id, predicate) in predicates.iter().enumerate() {
        holds[id] = predicate.test.as_ref().map_or(holds[id], |test| is_met(description, test, &holds));
    }
    holds
}

fn is_met(description: &Description, test: &Dag, holds: &[bool]) -> bool {
    let mut operands = test.args.iter().map(|argument| match &argument.value {
        Datum::Dag(inner) => is_met(description, inner, holds),
        Datum::Record(name) => description.predicates.position(name).is_some_and(|id| holds[id]),
        _ => false,
    });
    match test.operator.as_str() {
        "all_of" => operands.all(|holds| holds),
        "any_of" => operands.any(|holds| holds),
        _ => !operands.any(|holds| holds),
    }
}

/// A row of a keyed table in numbers. A type is its position, and a column without keys takes all.
pub struct Row {
    pub keys: Vec<Vec<i64>>,
    pub value: i64,
}

/// What a description says of one node.
pub struct Node<'a> {
    pub record: &'a model::Node,
    pub ways: Vec<Way>,
    /// Where its key types are among its results and operands.
    pub key: Vec<usize>,
    pub selections: &'a [Rule],
    pub expansions: &'a [Rule],
    pub combines: &'a [Rule],
    pub actions: Vec<&'a model::Action>,
    pub refusals: Vec<&'a model::Refuse>,
    pub arrivals: Vec<&'a model::Arrives>,
    /// Where a selection rule makes each pair of key types legal.
    pub covered: FxHashMap<[Option<usize>; 2], Mask>,
}

impl Node<'_> {
    pub fn is(&self, way: Way) -> bool {
        self.ways.contains(&way)
    }
}

pub struct Machine<'a> {
    pub description: &'a Description<'a>,
    pub target: &'a model::Target,
    pub sets: &'a RuleSets,
    pub configurations: &'a [Configuration],
    pub everywhere: Mask,
    /// Where each predicate holds.
    pub holds: Vec<Mask>,
    /// Where each type is legal.
    pub legal: Vec<Mask>,
    /// By opcode.
    pub nodes: Vec<Node<'a>>,
    pub tables: Vec<Vec<Row>>,
    pub has_banks: bool,
}

impl<'a> Machine<'a> {
    pub fn new(
        description: &'a Description<'a>,
        target: &'a model::Target,
        sets: &'a RuleSets,
        configurations: &'a [Configuration],
    ) -> Result<Self> {
        let model = description.model;
        let mask = |id: usize| configurations.iter().rev().fold(0, |mask, one| mask << 1 | Mask::from(one.holds[id]));
        let mut machine = Machine {
            description,
            target,
            sets,
            configurations,
            everywhere: Mask::MAX >> (MOST_CONFIGURATIONS - configurations.len()),
            holds: (0..model.predicates.len()).map(mask).collect(),
            legal: Vec::new(),
            nodes: Vec::new(),
            tables: errors::all(model.tables.iter().map(|table| numbered_rows(description, table)))?,
            has_banks: description.export("Bank").is_some_and(|banks| !banks.rows.is_empty()),
        };
        machine.legal = model.types.iter().map(|ty| machine.where_legal(&ty.id)).collect();
        machine.nodes = errors::all((0..description.ordered_nodes.len()).map(|opcode| machine.node(opcode)))?;
        Ok(machine)
    }

    fn where_legal(&self, ty: &String) -> Mask {
        let model = self.description.model;
        let is_held = ty == "tag" || model.classes.iter().any(|class| class.types.contains(ty));
        let conditions = model.type_requirements.iter().filter(|record| record.types.contains(ty));
        if is_held { self.named(conditions.flat_map(|record| &record.predicates)) } else { 0 }
    }

    fn node(&self, opcode: usize) -> Result<Node<'a>> {
        let (model, record) = (self.description.model, self.description.ordered_nodes[opcode]);
        let rules = |all: &'a [Rule]| {
            &all[all.partition_point(|rule| rule.root < opcode)..all.partition_point(|rule| rule.root <= opcode)]
        };
        let mut ways: Vec<Way> = model.ways.iter().filter(|r| r.nodes.contains(&record.id)).map(|r| r.way).collect();
        let is_shapeless = record.profile.results.args.is_empty() && record.profile.operands.args.is_empty();
        let is_unchecked = is_shapeless && record.has(Property::Variadic) && !ways.contains(&Way::FreeWithBanks);
        ways.extend((is_unchecked || record.has(Property::Leaf)).then_some(Way::Lowered));
        let mut covered = FxHashMap::default();
        for rule in rules(&self.sets.selections) {
            rule.covers.iter().for_each(|&key| *covered.entry(key).or_default() |= self.with(&rule.requires));
        }
        Ok(Node {
            record,
            ways,
            key: rules::key_positions(self.description, record)?,
            selections: rules(&self.sets.selections),
            expansions: rules(&self.sets.expansions),
            combines: rules(&self.sets.combines),
            actions: model.actions.iter().filter(|action| action.nodes.contains(&record.id)).collect(),
            refusals: model.refusals.iter().filter(|refusal| refusal.nodes.contains(&record.id)).collect(),
            arrivals: model.arrivals.iter().filter(|arrival| arrival.nodes.contains(&record.id)).collect(),
            covered,
        })
    }

    /// Where all of `predicates` hold.
    pub fn with(&self, predicates: &[u8]) -> Mask {
        let mut mask = self.everywhere;
        for &id in predicates {
            mask &= self.holds[usize::from(id)];
        }
        mask
    }

    /// The same for predicates by name.
    pub fn named<'n>(&self, predicates: impl IntoIterator<Item = &'n String>) -> Mask {
        let ids = predicates.into_iter().filter_map(|name| self.description.predicates.position(name));
        ids.fold(self.everywhere, |mask, id| mask & self.holds[id])
    }

    pub fn ty(&self, index: usize) -> &'a model::ValueType {
        &self.description.model.types[index]
    }

    /// The size of a type, all lanes together.
    pub fn bits(&self, index: usize) -> u32 {
        self.ty(index).bits * self.ty(index).lanes.max(1)
    }

    pub fn is_integer(&self, index: usize) -> bool {
        self.ty(index).kind == "IntKind" && self.ty(index).lanes == 0
    }

    /// The scalar type of a kind and a size.
    pub fn scalar(&self, kind: &str, bits: u32) -> Option<usize> {
        self.description.model.types.iter().position(|ty| ty.kind == kind && ty.bits == bits && ty.lanes == 0)
    }

    /// The type of one lane. A scalar is its own.
    pub fn element(&self, index: usize) -> usize {
        self.scalar(&self.ty(index).kind, self.ty(index).bits).unwrap_or(index)
    }

    /// The configurations of `mask` in words, unless they are all.
    pub fn describe(&self, mask: Mask) -> Option<String> {
        let chosen = self.configurations.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
        let names: Vec<&str> = chosen.map(|(_, configuration)| configuration.name.as_str()).collect();
        let is_implied = |name: &str| name.split_once('+').is_some_and(|(processor, _)| names.contains(&processor));
        (mask != self.everywhere).then(|| errors::listed(names.iter().filter(|name| !is_implied(name))))
    }
}

fn numbered_rows<'a>(description: &Description<'a>, table: &'a model::KeyedTable) -> Result<Vec<Row>> {
    let number = |entry: &Entry| match *entry {
        Entry::Member(name) => description.member_number(name).map_or(-1, i64::from),
        Entry::Type(name) => description.types.position(name).map_or(-1, |index| index as i64),
        Entry::Number(number) => number,
    };
    let row = |row: &tables::Row| Row {
        keys: row.keys.iter().map(|column| column.iter().map(number).collect()).collect(),
        value: number(&row.value),
    };
    Ok(tables::rows(description, table)?.iter().map(row).collect())
}
