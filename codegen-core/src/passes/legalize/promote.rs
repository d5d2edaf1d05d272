//! Computes in a wider type: for an integer that no register holds, and for a node whose action is `Promote`.

use super::Legalizer;
use super::fold::is_signed;
use crate::Result;
use crate::ir::{Flags, Opcode, Type, Value, op};
use crate::rules::Values;

/// What the added bits of an operand have to be.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Anything,
    Zeros,
    Sign,
}

impl Legalizer<'_> {
    /// Does a node with `to` in the place of `from`, if there is a way.
    pub(super) fn promote(&mut self, inst: Value, from: Type, to: Type) -> Result<Option<Value>> {
        let (node, mut operands) = (self.body[inst], self.operands(inst));
        if !from.element().is_int() {
            return self.promote_float(inst, from, to).map(Some);
        }
        let Some(fills) = self.fills(inst).filter(|_| from.is_int()) else { return Ok(None) };
        for (index, operand) in operands.iter_mut().enumerate() {
            if self.body.ty(*operand) == from {
                *operand = self.widen(*operand, to, fills[index.min(1)])?;
            }
        }
        let added = u64::from(to.bits() - from.bits());
        match node.opcode {
            op::MULHU | op::MULHS => operands[0] = self.shift(op::SHL, operands[0], added)?,
            op::CTTZ => {
                let stop = self.power_of_two(to, from.bits())?;
                operands[0] = self.binary(op::OR, operands[0], stop)?;
            }
            _ => {}
        }
        let ty = if node.ty == from { to } else { node.ty };
        let wide = self.make(self.node(node.opcode, ty).with_flags(node.flags & Flags::FAST), &operands)?;
        let wide = match node.opcode {
            _ if node.ty != from => return Ok(Some(wide)),
            op::CTLZ => self.with_number(op::SUB, wide, added as i64)?,
            op::BSWAP | op::BITREVERSE => self.shift(op::SRL, wide, added)?,
            op::FPTOUI_SAT => {
                let largest = self.largest(to, from.bits())?;
                self.binary(op::UMIN, wide, largest)?
            }
            op::FPTOSI_SAT => {
                let largest = self.largest(to, from.bits() - 1)?;
                let smallest = self.with_number(op::XOR, largest, -1)?;
                let limited = self.binary(op::SMIN, wide, largest)?;
                self.binary(op::SMAX, limited, smallest)?
            }
            _ => wide,
        };
        Ok(Some(if self.types.contains(from) {
            self.inst(op::TRUNC, from, &[wide])?
        } else {
            self.bundle(from, &[wide])
        }))
    }

    /// How the first operand and the others are widened.
    fn fills(&self, inst: Value) -> Option<[Fill; 2]> {
        use Fill::*;
        Some(match self.body[inst].opcode {
            op::ADD | op::SUB | op::MUL | op::AND | op::OR | op::XOR | op::SELECT => [Anything; 2],
            op::CTTZ | op::BSWAP | op::BITREVERSE => [Anything; 2],
            op::FPTOSI | op::FPTOUI | op::FPTOSI_SAT | op::FPTOUI_SAT => [Anything; 2],
            op::SHL | op::SEXT_INREG | op::MULHU => [Anything, Zeros],
            op::MULHS => [Anything, Sign],
            op::SRA => [Sign, Zeros],
            op::SETCC if is_signed(self.body.cond_code(inst)) => [Sign; 2],
            op::SETCC | op::SRL | op::UDIV | op::UREM | op::UMIN | op::UMAX | op::CTPOP | op::CTLZ => [Zeros; 2],
            op::UITOFP | op::UITOFP_ROUNDED => [Zeros; 2],
            op::SDIV | op::SREM | op::SMIN | op::SMAX | op::ABS | op::SITOFP | op::SITOFP_ROUNDED => [Sign; 2],
            _ => return None,
        })
    }

    fn widen(&mut self, value: Value, to: Type, fill: Fill) -> Result<Value> {
        match fill {
            Fill::Anything if self.types.contains(self.body.ty(value)) => self.resize_loosely(value, to),
            Fill::Anything => self.piece(value, 0),
            Fill::Zeros => self.inst(op::ZEXT, to, &[value]),
            Fill::Sign => self.inst(op::SEXT, to, &[value]),
        }
    }

    fn promote_float(&mut self, inst: Value, from: Type, to: Type) -> Result<Value> {
        let (node, operands) = (self.body[inst], self.operands(inst));
        let widen = |&v: &Value| if self.body.ty(v) == from { self.inst(op::FPEXT, to, &[v]) } else { Ok(v) };
        let operands = operands.iter().map(widen).collect::<Result<Values>>()?;
        let ty = if node.ty == from { to } else { node.ty };
        let wide = match node.opcode {
            op::FPEXT | op::FPTRUNC if self.body.ty(operands[0]) == ty => operands[0],
            _ => self.make_with_results(node, &[ty], &operands)?,
        };
        if node.ty == from { self.inst(op::FPTRUNC, from, &[wide]) } else { Ok(wide) }
    }

    /// 2 to the power of `exponent`, in an integer of any width.
    fn power_of_two(&mut self, ty: Type, exponent: u32) -> Result<Value> {
        let one = self.body.int(ty, 1);
        self.shift(op::SHL, one, exponent.into())
    }

    /// The largest number of `bits` bits, in an integer of any width.
    pub(super) fn largest(&mut self, ty: Type, bits: u32) -> Result<Value> {
        let ones = self.body.int(ty, if bits == 0 { 0 } else { -1 });
        self.shift(op::SRL, ones, ((ty.bits() - bits) % ty.bits()).into())
    }

    /// Takes `trunc`, `zext` or `sext` between integers that are not both legal.
    pub(super) fn resize_registers(&mut self, inst: Value) -> Result<Option<Value>> {
        let (opcode, to) = (self.body[inst].opcode, self.body.ty(inst));
        if !matches!(opcode, op::TRUNC | op::ZEXT | op::SEXT) {
            return Ok(None);
        }
        let source = self.body.operand(inst, 0);
        let holder = self.types.holder(to.bits());
        let ty = holder.min(self.types.limb);
        let count = (holder.bits() / ty.bits()) as usize;
        let mut registers = self.registers(source)?;
        registers.truncate(count);
        let last = registers.len() - 1;
        let bits = self.body.ty(source).bits() - last as u32 * ty.bits();
        registers[last] = self.resize_low_bits(opcode, registers[last], bits, ty)?;
        if registers.len() < count {
            let fill = match opcode {
                op::SEXT => self.with_number(op::SRA, registers[last], ty.bits() - 1)?,
                _ => self.body.imm(ty, 0),
            };
            registers.resize(count, fill);
        }
        self.join_registers(to, &registers).map(Some)
    }

    /// Truncates or extends the low `bits` of a register to the legal type `to`.
    fn resize_low_bits(&mut self, opcode: Opcode, register: Value, bits: u32, to: Type) -> Result<Value> {
        if opcode == op::TRUNC || bits == self.body.ty(register).bits() {
            return self.resize(register, to, opcode);
        }
        let wide = self.resize_loosely(register, to)?;
        match opcode {
            op::SEXT if self.possible_ones(wide) >> (bits - 1) != 0 => self.with_number(op::SEXT_INREG, wide, bits),
            _ => self.clear_above(wide, bits),
        }
    }
}
