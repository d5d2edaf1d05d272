//! Puts a function together from instructions in source order, which may name values and blocks that come later.
//!
//! Blocks keep their source order. The operands of each phi end up in the order of its block's predecessors, and the
//! constant expressions at the start of the entry block. The cost is linear in instructions and edges.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::constants::Constants;
use crate::ir::{Block, BlockData, Body, Node, Origin, Type, Value, op};
use crate::{Diagnostic, Result};

/// Stands for a block that may not have begun yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(u32);
entity_impl!(Label);

#[derive(Default)]
pub struct BodyBuilder {
    pub body: Body,
    pub(super) constants: Constants,
    labels: PrimaryMap<Label, Block>,
    /// Those of the current block. Until `finish`, a successor holds the number of its label.
    insts: Vec<Value>,
    successors: SmallVec<[Block; 4]>,
    /// Each phi with its block. `incoming` has a label for each of their operands.
    phis: Vec<(Block, Value)>,
    incoming: Vec<Label>,
}

impl BodyBuilder {
    /// A value of a known type, whose instruction is still to come.
    pub fn promise(&mut self, ty: Type) -> Value {
        self.body.add(Node::new(op::UNDEF, ty, Origin::default()), &[])
    }

    /// Appends an instruction to the current block. It takes the place of `promised`, if it was promised.
    #[inline(always)]
    pub fn push(&mut self, node: Node, operands: &[Value], promised: Option<Value>) -> Value {
        let inst = match promised {
            None => self.body.add(node, operands),
            Some(inst) => {
                self.body[inst] = node;
                self.body.change(inst, node.opcode, operands);
                inst
            }
        };
        self.insts.push(inst);
        if node.opcode == op::PHI {
            self.phis.push((self.body.blocks.next_key(), inst));
        }
        inst
    }

    /// A new label, which must be given to `begin_block` before `finish`.
    pub fn label(&mut self) -> Label {
        self.labels.push(Block::ENTRY)
    }

    pub fn begin_block(&mut self, label: Label) {
        self.labels[label] = self.body.blocks.next_key();
    }

    pub fn add_successor(&mut self, label: Label) {
        self.successors.push(Block::new(label.index()));
    }

    /// Says where the next operand of the next phi comes from.
    pub fn add_incoming(&mut self, label: Label) {
        self.incoming.push(label);
    }

    pub fn end_block(&mut self) {
        let successors = std::mem::take(&mut self.successors);
        self.body.blocks.push(BlockData { insts: self.insts.clone(), successors, predecessors: SmallVec::new() });
        self.insts.clear();
    }

    /// Gives the function, and leaves the builder ready for the next.
    pub fn finish(&mut self) -> Result<Body> {
        for from in self.body.blocks.keys() {
            for index in 0..self.body.blocks[from].successors.len() {
                let successor = &mut self.body.blocks[from].successors[index];
                let to = self.labels[Label::new(successor.index())];
                *successor = to;
                self.body.blocks[to].predecessors.push(from);
            }
        }
        self.order_phis()?;
        self.body.blocks[Block::ENTRY].insts.splice(..0, self.constants.take_expressions());
        self.labels.clear();
        self.phis.clear();
        self.incoming.clear();
        Ok(std::mem::take(&mut self.body))
    }

    fn order_phis(&mut self) -> Result<()> {
        // For each block, the value that the current phi takes from it, and in how many entries. Counts return to 0.
        let mut entries = vec![(Value::new(0), 0u32); if self.phis.is_empty() { 0 } else { self.body.blocks.len() }];
        let mut incoming = self.incoming.iter().map(|&label| self.labels[label]);
        let mut ordered = Vec::new();
        for &(block, phi) in &self.phis {
            let error = |message: String| Err(Diagnostic::at(self.body[phi].origin.offset, message));
            let (operands, predecessors) = (self.body.operands(phi), &self.body.blocks[block].predecessors);
            if operands.len() != predecessors.len() {
                let (entries, edges) = (operands.len(), predecessors.len());
                return error(format!("the phi's entries ({entries}) do not match the edges into its block ({edges})"));
            }
            for (&value, from) in operands.iter().zip(incoming.by_ref()) {
                let (known, count) = entries[from.index()];
                if count > 0 && known != value {
                    return error("the phi has two different values for one predecessor".into());
                }
                entries[from.index()] = (value, count + 1);
            }
            ordered.clear();
            for &from in predecessors {
                let (value, count) = &mut entries[from.index()];
                if *count == 0 {
                    let branch = self.body[self.body.terminator(from)].origin.offset;
                    return Err(Diagnostic::at(branch, "a phi in a successor has no entry for this branch"));
                }
                *count -= 1;
                ordered.push(*value);
            }
            self.body.operands_mut(phi).copy_from_slice(&ordered);
        }
        Ok(())
    }
}
