//! A target with one set of features: the answers that passes need from the tables.

use super::{
    Action, ActionKey, AddressSpace, InstructionInfo, NodeInfo, PredicateId, PredicateKind, Properties, Target,
};
use crate::ir::{Access, NODES, Opcode, Type};
use crate::machine::{BankId, Register};
use crate::{Diagnostic, Result};

/// A processor and a set of features.
#[derive(Clone)]
pub struct Features {
    tables: &'static Target,
    processor: &'static str,
    holds: [bool; 256],
}

impl Features {
    pub fn new(tables: &'static Target, processor: &str) -> Result<Features> {
        let Some(processor) = tables.processors.iter().find(|known| known.name == processor) else {
            let names: Vec<_> = tables.processors.iter().map(|known| known.name).collect();
            let error = Diagnostic::new(format!("{} has no processor `{}`", tables.name, processor.escape_debug()));
            return Err(error.note(format!("its processors are {}", names.join(", "))));
        };
        let mut features = Features { tables, processor: processor.name, holds: [false; 256] };
        processor.features.iter().for_each(|&id| features.holds[usize::from(id)] = true);
        features.settle();
        Ok(features)
    }

    /// Adds what the features imply, and evaluates the conditions. A record can only refer to earlier ones.
    fn settle(&mut self) {
        for (id, predicate) in self.tables.predicates.iter().enumerate().rev() {
            if let PredicateKind::Feature { implies } = predicate.kind
                && self.holds[id]
            {
                implies.iter().for_each(|&implied| self.holds[usize::from(implied)] = true);
            }
        }
        for (id, predicate) in self.tables.predicates.iter().enumerate() {
            if let PredicateKind::Condition(test) = predicate.kind {
                self.holds[id] = test(&self.holds);
            }
        }
    }

    fn id(&self, name: &str) -> Option<usize> {
        let mut predicates = self.tables.predicates.iter();
        predicates
            .position(|predicate| predicate.text == name && matches!(predicate.kind, PredicateKind::Feature { .. }))
    }

    /// Turns a feature on with all that it implies, or off with all that implies it.
    pub fn set(&mut self, name: &str, on: bool) -> Result<()> {
        let unknown = || Diagnostic::new(format!("{} has no feature `{}`", self.tables.name, name.escape_debug()));
        let id = self.id(name).ok_or_else(unknown)?;
        self.holds[id] = on;
        for (other, predicate) in self.tables.predicates.iter().enumerate().filter(|_| !on) {
            if let PredicateKind::Feature { implies } = predicate.kind {
                self.holds[other] &= self.has(implies);
            }
        }
        self.settle();
        Ok(())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.id(name).is_some_and(|id| self.holds[id])
    }

    #[inline]
    pub fn has(&self, predicates: &[PredicateId]) -> bool {
        predicates.iter().all(|&id| self.holds[usize::from(id)])
    }

    pub fn processor(&self) -> &'static str {
        self.processor
    }

    /// Those of `predicates` that do not hold, in words.
    pub fn lacking(&self, predicates: &[PredicateId]) -> String {
        let lacking = predicates.iter().filter(|&&id| !self.has(&[id]));
        lacking.map(|&id| self.tables.predicates[usize::from(id)].text).collect::<Vec<_>>().join(" and ")
    }
}

#[derive(Clone)]
pub struct Subtarget {
    pub tables: &'static Target,
    pub features: Features,
    properties: Vec<Properties>,
    legal_types: Vec<Type>,
    /// The register class of each legal type.
    classes: Vec<u8>,
}

impl Subtarget {
    pub fn new(features: Features) -> Subtarget {
        let tables = features.tables;
        let nodes = NODES.iter().chain(tables.nodes).map(|node| node.properties);
        let properties = nodes.chain(tables.instructions.iter().map(|instruction| instruction.properties)).collect();
        let legal = tables.legal_types.iter().filter(|row| features.has(row.requires));
        let (legal_types, classes) = legal.map(|row| (row.ty, row.class)).unzip();
        Subtarget { tables, features, properties, legal_types, classes }
    }

    #[inline]
    pub fn has(&self, predicates: &[PredicateId]) -> bool {
        self.features.has(predicates)
    }

    #[inline]
    pub fn instruction(&self, opcode: Opcode) -> Option<&'static InstructionInfo> {
        self.tables.instructions.get(usize::from(opcode.0).checked_sub(NODES.len() + self.tables.nodes.len())?)
    }

    /// The name of a node or an instruction in the description.
    pub fn name(&self, opcode: Opcode) -> &'static str {
        self.node(opcode).map(|node| node.name).or(self.instruction(opcode).map(|info| info.name)).unwrap_or("?")
    }

    /// The register class that holds a legal type.
    #[inline]
    pub fn class_of(&self, ty: Type) -> Option<u8> {
        self.legal_types.iter().position(|&legal| legal == ty).map(|index| self.classes[index])
    }

    #[inline]
    pub fn properties(&self, opcode: Opcode) -> Properties {
        self.properties[usize::from(opcode.0)]
    }

    /// The description of a generic or target node. An instruction has none.
    #[inline]
    pub fn node(&self, opcode: Opcode) -> Option<&'static NodeInfo> {
        let index = usize::from(opcode.0);
        NODES.get(index).or_else(|| self.tables.nodes.get(index - NODES.len()))
    }

    /// The types that registers hold.
    #[inline]
    pub fn legal_types(&self) -> &[Type] {
        &self.legal_types
    }

    /// What to do with a node, given the types of its results and then its operands by position.
    #[inline]
    pub fn action(&self, opcode: Opcode, type_at: impl Fn(usize) -> Type) -> Action {
        let positions = self.node(opcode).map_or(&[][..], |node| node.key);
        let key = [0, 1].map(|i| positions.get(i).map_or(Type::VOID, |&position| type_at(position.into())));
        let row = (self.tables.actions)(opcode).iter().find(|row| {
            let matches = match row.key {
                ActionKey::Both(types) => types == key,
                ActionKey::Either(ty) => key.contains(&ty),
            };
            matches && self.has(row.requires)
        });
        row.map_or(Action::Expand, |row| row.action)
    }

    /// The first bank that is per lane, or the first that is not.
    #[inline]
    pub fn bank_for(&self, per_lane: bool) -> BankId {
        BankId(self.tables.banks.iter().position(|bank| bank.per_lane == per_lane).unwrap_or(0) as u8)
    }

    #[inline]
    pub fn bank_of(&self, register: Register) -> Option<BankId> {
        self.tables.banks.iter().position(|bank| bank.contains(register)).map(|index| BankId(index as u8))
    }

    #[inline]
    pub fn is_per_lane(&self, bank: BankId) -> bool {
        self.tables.banks[usize::from(bank.0)].per_lane
    }

    pub fn space(&self, number: u16) -> Option<&'static AddressSpace> {
        self.tables.spaces.iter().find(|space| space.number == number)
    }

    /// Whether addresses of the two spaces can name the same byte.
    pub fn spaces_overlap(&self, a: u16, b: u16) -> bool {
        let covers = |a, b| a == self.tables.generic_space || self.space(a).is_none_or(|s| s.overlaps.contains(&b));
        a == b || covers(a, b) || covers(b, a)
    }

    /// Whether one instruction can make `access` to `count` elements of `element_bits`, its alignment considered.
    pub fn has_vector_access(&self, access: Access, count: u32, element_bits: u32) -> bool {
        self.tables.vector_accesses.iter().any(|row| {
            row.counts.contains(&count)
                && access.align().bytes()
                    >= u64::from(if row.align == 0 { count * element_bits / 8 } else { row.align })
                && row.element_bits.contains(&element_bits)
                && (row.spaces.is_empty() || row.spaces.contains(&access.space()))
                && !(row.plain_only && (access.volatile() || access.uniform()))
                && self.has(row.requires)
        })
    }
}
