//! A machine function as text for people: every operand in order, at any stage.

use std::fmt::Write;

use super::{Function, Operand};
use crate::Context;
use crate::ir::{Block, display_name};

fn list<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

impl Function {
    pub fn display_operand(&self, operand: Operand, cx: &Context) -> String {
        let banks = cx.target.tables.banks;
        match operand {
            Operand::Undefined => "undef".to_owned(),
            Operand::Constant(number) => number.to_string(),
            Operand::Symbol { symbol, .. } => format!("@{}", display_name(&cx.module.symbols[symbol].name)),
            Operand::Virtual { .. } => list(self.units(operand), ":", |&unit| {
                format!("%{}{}", banks[usize::from(self.banks[unit].0)].prefix, unit.as_u32())
            }),
            Operand::Physical { first, len } => {
                let bank = banks.iter().find(|bank| bank.contains(first));
                let (prefix, number) = bank.map_or(("fixed", first.0), |bank| (bank.prefix, first.0 - bank.first));
                match len {
                    1 => format!("{prefix}{number}"),
                    _ => format!("{prefix}[{number}:{}]", number + u16::from(len) - 1),
                }
            }
        }
    }

    pub(crate) fn display(&self, cx: &Context) -> String {
        let mut text = format!("@{}:\n", display_name(&cx.symbol.name));
        let blocks = |blocks: &[Block]| list(blocks, " ", Block::to_string);
        let operands = |operands: &[Operand]| list(operands, ", ", |&operand| self.display_operand(operand, cx));
        for (block, data) in self.blocks.iter() {
            let _ = write!(text, "{block}: ; wave [{}] -> [{}]", blocks(&data.predecessors), blocks(&data.successors));
            if data.has_lanes {
                let _ = write!(
                    text,
                    ", lanes [{}] -> [{}]",
                    blocks(&data.lane_predecessors),
                    blocks(&data.lane_successors)
                );
            }
            for inst in &data.insts {
                let (results, name) = (operands(self.results(inst)), cx.target.name(inst.opcode));
                let equals = if results.is_empty() { "" } else { " = " };
                let _ = write!(text, "\n  {results}{equals}{name} {}", operands(self.operands(inst)));
            }
            text.push('\n');
        }
        text
    }
}
