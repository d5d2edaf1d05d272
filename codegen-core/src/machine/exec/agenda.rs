//! What the wave holds for the blocks that lanes wait at.
//!
//! An agenda is an immutable list in the order of the blocks. Those of different paths share their tails, so a step
//! costs only as much as lies before the place that it changes.

use crate::ir::Block;
use crate::machine::Operand;

/// One variable of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub block: Block,
    /// The position of a scalar phi, or `None` for the mask of the lanes that wait.
    pub phi: Option<u32>,
}

impl Key {
    pub fn mask(block: Block) -> Key {
        Key { block, phi: None }
    }
}

/// Two masks with the same number hold the same lanes.
pub type Lanes = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub key: Key,
    pub value: Operand,
    /// For a mask: that it has a lane, and which lanes it holds.
    pub is_certain: bool,
    pub lanes: Option<Lanes>,
}

impl Item {
    pub fn new(key: Key, value: Operand) -> Item {
        Item { key, value, is_certain: false, lanes: None }
    }

    /// What a variable is on a path that has not set it.
    pub fn unset(key: Key) -> Item {
        Item::new(key, if key.phi.is_none() { Operand::Constant(0) } else { Operand::Undefined })
    }
}

/// The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Agenda(Option<u32>);

#[derive(Default)]
pub struct Agendas {
    links: Vec<(Item, Agenda)>,
    prefix: Vec<Item>,
}

impl Agendas {
    pub fn split(&self, agenda: Agenda) -> Option<(Item, Agenda)> {
        agenda.0.map(|index| self.links[index as usize])
    }

    pub fn first(&self, agenda: Agenda) -> Option<Key> {
        self.split(agenda).map(|(item, _)| item.key)
    }

    /// The item for `key`. It moves `agenda` on to there, so ascending keys take one walk.
    pub fn seek(&self, agenda: &mut Agenda, key: Key) -> Item {
        while let Some((item, rest)) = self.split(*agenda).filter(|(item, _)| item.key <= key) {
            *agenda = rest;
            if item.key == key {
                return item;
            }
        }
        Item::unset(key)
    }

    /// Without the items of the blocks up to `last`.
    pub fn after(&self, mut agenda: Agenda, last: Block) -> Agenda {
        while let Some((_, rest)) = self.split(agenda).filter(|(item, _)| item.key.block <= last) {
            agenda = rest;
        }
        agenda
    }

    /// With `items`, which ascend, in place of those with their keys.
    pub fn with(&mut self, mut agenda: Agenda, items: &[Item]) -> Agenda {
        for &new in items {
            while let Some((old, rest)) = self.split(agenda).filter(|(old, _)| old.key <= new.key) {
                self.prefix.extend((old.key < new.key).then_some(old));
                agenda = rest;
            }
            self.prefix.push(new);
        }
        while let Some(item) = self.prefix.pop() {
            self.links.push((item, agenda));
            agenda = Agenda(Some(self.links.len() as u32 - 1));
        }
        agenda
    }
}
