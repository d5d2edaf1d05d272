//! A target with one set of features: the answers that passes need from the tables.

use super::{Action, ActionKey, AddressSpace, NodeInfo, PredicateId, Properties, Target};
use crate::ir::{Access, NODES, Opcode, Type};

#[derive(Clone)]
pub struct Subtarget {
    pub tables: &'static Target,
    holds: [bool; 256],
    properties: Vec<Properties>,
    legal_types: Vec<Type>,
}

impl Subtarget {
    #[inline]
    pub fn has(&self, predicates: &[PredicateId]) -> bool {
        predicates.iter().all(|&id| self.holds[usize::from(id)])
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
        let rows = self.tables.actions.get(usize::from(opcode.0)).copied().unwrap_or_default();
        let row = rows.iter().find(|row| {
            let matches = match row.key {
                ActionKey::Both(types) => types == key,
                ActionKey::Either(ty) => key.contains(&ty),
            };
            matches && self.has(row.requires)
        });
        row.map_or(Action::Expand, |row| row.action)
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
        access.align().bytes() * 8 >= u64::from(count * element_bits)
            && self.tables.vector_accesses.iter().any(|row| {
                row.counts.contains(&count)
                    && row.element_bits.contains(&element_bits)
                    && (row.spaces.is_empty() || row.spaces.contains(&access.space()))
                    && !(row.plain_only && (access.volatile() || access.uniform()))
                    && self.has(row.requires)
            })
    }
}
