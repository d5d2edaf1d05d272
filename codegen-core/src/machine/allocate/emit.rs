//! Puts the description's sequences in place of moves, swaps, loads and stores.

use super::copies::Spares;
use super::rules::Rules;
use super::slots::{LOAD, STORE, Slot};
use crate::ir::{Access, op};
use crate::machine::{Function, Inst, Operand, Register};
use crate::{Diagnostic, Result};

pub fn run(function: &mut Function, rules: &Rules, spares: &Spares) -> Result<()> {
    let mut failed = None;
    function.rewrite(|function, inst, out| match inst.opcode {
        op::COPY | LOAD | STORE => {
            let start = out.len();
            if expand(function, rules, spares, &inst, out).is_none() {
                failed.get_or_insert(inst.offset);
            }
            out[start..].iter_mut().for_each(|new| new.offset = inst.offset);
        }
        _ => out.push(inst),
    });
    failed.map_or(Ok(()), |offset| Err(Diagnostic::at(offset, "the processor has no way to move or spill this value")))
}

fn expand(function: &mut Function, rules: &Rules, spares: &Spares, inst: &Inst, out: &mut Vec<Inst>) -> Option<()> {
    let (data, target) = (function.all(inst)[0], rules.target);
    let bank = rules.operand_bank(function, data)?;
    if inst.opcode == op::COPY {
        let (sequence, parameters) = match *function.all(inst) {
            [to, from] => (rules.find_move(function, bank, from, to.width() as u8)?.sequence, [to, from, from]),
            [a, b, low, high] if (a, b) == (high, low) => (rules.find_swap(bank)?.sequence, [a, b, b]),
            [to, _, low, high] => {
                let (to, low, high) = (to.registers().next()?, low.registers().next()?, high.registers().next()?);
                let row = rules.find_gather(to, [low, high])?;
                let pair = |half: Register, offset: u8| Operand::Physical {
                    first: Register(half.0 - u16::from(offset)),
                    len: 2,
                };
                (row.sequence, [pair(to, 0), pair(low, row.low), pair(high, row.high)])
            }
            _ => return None,
        };
        sequence.emit(function, target, out, &parameters);
        return Some(());
    }
    let either = |load, store| if inst.opcode == LOAD { load } else { store };
    match Slot::from(inst.aux) {
        Slot::Lane(holder, lane) => {
            let row = rules.tables.lane_spills.iter().find(|row| rules.id(row.bank) == bank)?;
            either(row.load, row.store).emit(
                function,
                target,
                out,
                &[data, holder.into(), Operand::Constant(lane.into())],
            );
        }
        Slot::Stack(offset) => {
            let (row, start) = (rules.find_stack_spill(function, bank, data.width(), offset)?, out.len());
            let spare = if row.needs_spare { spares.get(rules, bank, 0).ok()?.into() } else { Operand::Undefined };
            let base = function.frame.base.map_or(Operand::Undefined, Operand::from);
            either(row.load, row.store).emit(
                function,
                target,
                out,
                &[data, base, Operand::Constant(offset.into()), spare],
            );
            let access = Access::new().with_space(target.tables.stack_space);
            out[start..].iter_mut().for_each(|new| new.aux = access.into_bits());
        }
        Slot::Register(_) => return None,
    }
    Some(())
}
