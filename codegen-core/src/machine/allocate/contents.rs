//! Which registers are known to hold the same, so that a move that would change nothing is left out.
//!
//! Equality between registers is known within a block. Constants are also known in a block's sole successors.

use cranelift_entity::EntityRef;

use super::rules::Rules;
use crate::ir::Block;
use crate::machine::{Function, Operand, Register};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Constant(i32),
    /// Equal to those with the same number.
    Unknown(u32),
}

pub struct Contents {
    /// By register, with the count of resets at which it was learnt.
    known: Vec<(u32, Content)>,
    resets: u32,
    unknowns: u32,
    /// The registers that have been given a constant since the last reset.
    constants: Vec<Register>,
    /// By the index of a block, the constants at its end.
    exits: Vec<Vec<(Register, i32)>>,
}

impl Contents {
    pub fn new(function: &Function) -> Contents {
        let (known, exits) = (vec![(0, Content::Unknown(0)); Register::LIMIT], vec![Vec::new(); function.blocks.len()]);
        Contents { known, resets: 1, unknowns: 0, constants: Vec::new(), exits }
    }

    pub fn reset(&mut self) {
        self.resets += 1;
        self.constants.clear();
    }

    pub fn enter(&mut self, function: &Function, rules: &Rules, block: Block) {
        self.reset();
        for lanes in [false, true] {
            let &[from] = function.blocks[block].predecessors_in(lanes) else { continue };
            for index in 0..self.exits[from.index()].len() {
                let (register, number) = self.exits[from.index()][index];
                if rules.bank(rules.bank_of(register)).per_lane == lanes {
                    self.set(register, Content::Constant(number));
                }
            }
        }
    }

    pub fn leave(&mut self, block: Block) {
        self.constants.sort_unstable();
        self.constants.dedup();
        let constant = |&register: &Register| match self.known[register.index()] {
            (resets, Content::Constant(number)) if resets == self.resets => Some((register, number)),
            _ => None,
        };
        self.exits[block.index()] = self.constants.iter().filter_map(constant).collect();
    }

    #[inline]
    pub fn forget(&mut self, written: Operand) {
        written.registers().for_each(|register| self.known[register.index()].0 = 0);
    }

    pub fn set(&mut self, register: Register, content: Content) {
        self.known[register.index()] = (self.resets, content);
        self.constants.extend(matches!(content, Content::Constant(_)).then_some(register));
    }

    /// Of one unit. Nothing is known about a register that is not allocated.
    pub fn of(&mut self, rules: &Rules, operand: Operand) -> Content {
        self.unknowns += 1;
        match operand {
            Operand::Constant(number) => Content::Constant(number as i32),
            Operand::Physical { first, .. } if rules.is_usable(first) => {
                if self.known[first.index()].0 != self.resets {
                    self.set(first, Content::Unknown(self.unknowns));
                }
                self.known[first.index()].1
            }
            _ => Content::Unknown(self.unknowns),
        }
    }
}
