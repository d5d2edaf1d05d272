//! A phi becomes one phi for each register of its type. Those of a loop's header get their operands after the walk.

use cranelift_entity::EntityRef;

use super::Legalizer;
use crate::Result;
use crate::ir::{Block, Value, op};
use crate::rules::Values;

/// A phi of the source, and the phis that wait for the registers of its operands.
pub(super) struct OpenPhi {
    block: Block,
    source: Value,
    /// Empty if the source's type is legal: it then stays in place.
    parts: Vec<Value>,
}

impl Legalizer<'_> {
    pub(super) fn phi(&mut self, source: Value) -> Result<Value> {
        let (block, ty) = (self.block, self.body.ty(source));
        let mut open = OpenPhi { block, source, parts: Vec::new() };
        let mut registers = Values::new();
        if self.types.contains(ty) {
            registers.push(source);
        } else {
            let operands = self.operands(source);
            for field in self.fields(ty)? {
                open.parts.push(self.body.add(self.node(op::PHI, field.ty), &operands));
            }
            registers.extend_from_slice(&open.parts);
        }
        let is_header = self.body.blocks[block].predecessors.iter().any(|&from| from >= block);
        if is_header {
            self.open_phis.push(open);
        } else {
            self.fill(&open)?;
        }
        for register in &mut registers {
            match self.body.operands(*register) {
                [first, rest @ ..] if !is_header && rest.iter().all(|other| other == first) => *register = *first,
                _ => {
                    self.body.blocks[block].insts.push(*register);
                    // A header's operands are still those of the source, which say enough of an integer that stays.
                    if !is_header || *register == source && self.sources[source.index()].ty.is_int() {
                        self.record_known_bits(*register);
                    }
                }
            }
        }
        self.join_registers(ty, &registers)
    }

    pub(super) fn finish_phis(&mut self) -> Result<()> {
        std::mem::take(&mut self.open_phis).iter().try_for_each(|open| self.fill(open))
    }

    fn fill(&mut self, open: &OpenPhi) -> Result<()> {
        let stays = self.types.contains(self.body.ty(open.source));
        for edge in 0..self.body.operands(open.source).len() {
            // Whatever a constant needs goes before the branch that brings it.
            self.begin(open.source);
            self.block = self.body.blocks[open.block].predecessors[edge];
            let terminator = self.body.blocks[self.block].insts.pop();
            let value = self.replacement(self.body.operand(open.source, edge))?;
            if stays {
                self.body.operands_mut(open.source)[edge] = value;
            } else {
                for (&part, register) in open.parts.iter().zip(self.registers(value)?) {
                    self.body.operands_mut(part)[edge] = register;
                }
            }
            self.body.blocks[self.block].insts.extend(terminator);
        }
        self.block = open.block;
        Ok(())
    }
}
