//! Writes instructions as assembly text, in the forms that they are encoded in.

use std::io::Write;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Encoder, Fit};
use crate::emit::write_number;
use crate::ir::{Block, SymbolId};
use crate::machine::{Function, Inst, Operand, Register};
use crate::target::{Accepts, Field, OperandKind, Token};
use crate::{Context, Result};

/// How the output spells what the function refers to.
pub trait Names {
    fn symbol(&self, symbol: SymbolId, out: &mut Vec<u8>);
    fn label(&self, block: Block, out: &mut Vec<u8>);
}

/// Appends a line for each instruction, and one for the label of each block that a branch goes to.
pub fn print(function: &Function, cx: &Context, names: &dyn Names, out: &mut Vec<u8>) -> Result<()> {
    let mut is_target = vec![false; function.blocks.len()];
    let branches = function.insts().filter(|inst| cx.target.instruction(inst.opcode).is_some_and(|i| i.has_label()));
    branches.for_each(|inst| is_target[inst.target().index()] = true);
    let encoder = Encoder { target: cx.target, mask_units: function.mask_units };
    for (block, data) in function.blocks.iter() {
        if is_target[block.index()] {
            names.label(block, out);
            out.extend_from_slice(b":\n");
        }
        for inst in &data.insts {
            let fit = super::fit(function, cx, inst, 0)?.1;
            let start = out.len();
            out.push(b'\t');
            encoder.write(inst, function.all(inst), &fit, names, out);
            cx.written(inst.offset, &out[start..]);
            out.push(b'\n');
        }
    }
    Ok(())
}

impl Encoder<'_> {
    /// Appends the text of one instruction, whose results and operands are `all`.
    pub fn write(self, inst: &Inst, all: &[Operand], fit: &Fit, names: &dyn Names, out: &mut Vec<u8>) {
        let (shape, info) = (fit.form.shape, self.target.instruction(inst.opcode));
        out.extend_from_slice(fit.form.mnemonic.as_bytes());
        write_tokens(shape.syntax, all, out, |position, out| {
            if position == Field::LABEL {
                return names.label(inst.target(), out);
            }
            let field = shape.fields.iter().find(|field| field.operand == position);
            let taken = field.and_then(|field| self.take(field, all[usize::from(position)]));
            let text = taken.as_ref().map_or(&[][..], |taken| taken.case.text);
            let value = taken.as_ref().map_or(all[usize::from(position)], |taken| taken.value);
            match value {
                Operand::Physical { first, len } => self.write_register(first, len, out),
                Operand::Symbol { symbol, fixup, addend } => {
                    names.symbol(symbol, out);
                    out.extend_from_slice(self.target.tables.fixups[usize::from(fixup)].suffix.as_bytes());
                    if addend != 0 {
                        let _ = write!(out, "{addend:+}");
                    }
                }
                Operand::Constant(word) if taken.is_some_and(|taken| taken.case.accepts == Accepts::Literal) => {
                    let _ = write!(out, "{word:#x}");
                }
                Operand::Constant(number) if text.is_empty() => {
                    let kind = info.and_then(|info| info.results.iter().chain(info.operands).nth(position.into()));
                    kind.into_iter().for_each(|kind| write_constant(kind, number, out));
                }
                _ => {}
            }
            write_tokens(text, &[value], out, |_, out| write_number(out, number_in(value)));
        });
    }

    fn write_register(self, first: Register, len: u8, out: &mut Vec<u8>) {
        let tables = self.target.tables;
        let Some(bank) = tables.banks.iter().find(|bank| bank.contains(first)) else {
            let name = tables.register_names.iter().find(|name| (name.first, name.count) == (first.0, len));
            return out.extend_from_slice(name.map_or("?", |name| name.text).as_bytes());
        };
        let number = first.0 - bank.first;
        out.extend_from_slice(bank.prefix.as_bytes());
        if len == 1 {
            write_number(out, number);
        } else {
            let _ = write!(out, "[{number}:{}]", number + u16::from(len) - 1);
        }
    }
}

fn write_constant(kind: &OperandKind, number: i64, out: &mut Vec<u8>) {
    if let Some(member) = usize::try_from(number).ok().and_then(|index| kind.members.get(index)) {
        out.extend_from_slice(member.as_bytes());
    } else if number != 0 || !kind.omit_zero {
        out.extend_from_slice(kind.prefix.as_bytes());
        match usize::from(kind.hex_digits) {
            0 => write_number(out, number),
            digits => _ = write!(out, "{number:0digits$x}"),
        }
    }
}

/// For the groups of a syntax, whatever is not a constant counts as all ones.
fn number_in(operand: Operand) -> i64 {
    if let Operand::Constant(number) = operand { number } else { -1 }
}

fn write_tokens(tokens: &[Token], all: &[Operand], out: &mut Vec<u8>, write_operand: impl Fn(u8, &mut Vec<u8>)) {
    let number = |position: u8| all.get(usize::from(position)).map_or(-1, |&operand| number_in(operand));
    // Where each open group starts, and what had been taken from operands before it.
    let (mut groups, mut taken) = (SmallVec::<[(usize, i64); 4]>::new(), 0);
    for token in tokens {
        match *token {
            Token::Text(text) => out.extend_from_slice(text.as_bytes()),
            Token::Operand(position) => {
                taken |= number(position);
                write_operand(position, out);
            }
            Token::Bits(position, bit, width) => {
                let bits = number(position) >> bit & !(-1 << width);
                taken |= bits;
                write_number(out, bits);
            }
            Token::Inverse(position, bit) => {
                taken |= number(position) >> bit & 1;
                write_number(out, !number(position) >> bit & 1);
            }
            Token::Limit(position, mask) => {
                taken |= !number(position) & mask;
                let bits = (0..64).rev().filter(|bit| mask >> bit & 1 != 0).map(|bit| number(position) >> bit & 1);
                write_number(out, bits.fold(0, |all, bit| all << 1 | bit));
            }
            Token::Test(position, mask) => taken |= number(position) & mask,
            Token::Open => groups.push((out.len(), std::mem::take(&mut taken))),
            Token::Close => {
                let (start, before) = groups.pop().unwrap_or((out.len(), 0));
                if taken == 0 {
                    out.truncate(start);
                }
                taken |= before;
            }
        }
    }
}
