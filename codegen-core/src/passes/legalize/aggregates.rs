//! Structs and arrays as values. They are bundles, so building and taking them apart makes no instruction.

use super::Legalizer;
use crate::Result;
use crate::ir::{Value, op};

impl Legalizer<'_> {
    /// Takes `build_aggregate`, `extract_value` or `insert_value`.
    pub(super) fn move_members(&mut self, inst: Value) -> Result<Value> {
        let operands = self.operands(inst);
        match self.body[inst].opcode {
            op::BUILD_AGGREGATE => Ok(self.bundle(self.body.ty(inst), &operands)),
            op::EXTRACT_VALUE => operands[1..]
                .iter()
                .try_fold(operands[0], |outer, &index| self.piece(outer, self.body[index].aux as usize)),
            _ => self.with_member(operands[0], &operands[2..], operands[1]),
        }
    }

    /// `aggregate`, with `member` at the end of a path of constant indices.
    fn with_member(&mut self, aggregate: Value, path: &[Value], member: Value) -> Result<Value> {
        let Some((&index, rest)) = path.split_first() else { return Ok(member) };
        let mut members = self.pieces(aggregate)?;
        let changed = &mut members[self.body[index].aux as usize];
        *changed = self.nested(|this| this.with_member(*changed, rest, member))?;
        Ok(self.bundle(self.body.ty(aggregate), &members))
    }
}
