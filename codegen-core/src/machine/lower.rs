//! Makes a machine function of a body whose instructions are selected.
//!
//! Needs blocks in which definitions come before their uses, those of phis aside. `subregister` and `register_tuple`
//! vanish. An operand keeps the bank or the constant that its value has, whether or not the instruction accepts that;
//! only a fixed register gets its copy here. Both graphs are the body's, and `br` and `unreachable` leave no trace.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BankId, BlockData, Function, Inst, Operand, Pin, Unit};
use crate::ir::{Body, Flags, SymbolId, Type, Value, op, ty};
use crate::target::InstructionInfo;
use crate::{Context, Diagnostic, Result};

type Operands = SmallVec<[Operand; 12]>;

pub fn run(body: &mut Body, cx: &Context, mask_units: u8) -> Result<Function> {
    let mut function = Function::default();
    (function.mask_units, function.pins) = (mask_units, std::mem::take(&mut body.pins));
    (function.frame.size, function.frame.align) = body.frame;
    let values = vec![Operand::Undefined; body.value_count()];
    let mut lowering = Lowering { body, cx, function, values, constants: FxHashMap::default(), out: Vec::new() };
    for block in body.blocks.values() {
        lowering.out.reserve(block.insts.len());
        block.insts.iter().try_for_each(|&inst| lowering.instruction(inst))?;
        lowering.function.blocks.push(BlockData {
            insts: std::mem::take(&mut lowering.out),
            successors: block.successors.clone(),
            predecessors: block.predecessors.clone(),
            lane_successors: block.successors.clone(),
            lane_predecessors: block.predecessors.clone(),
            has_lanes: true,
            sheds_lanes: block.insts.last().is_some_and(|&last| body[last].opcode == op::BR && body.is_per_lane(last)),
        });
    }
    for block in body.blocks.keys() {
        for (index, &phi) in body.phis(block).iter().enumerate() {
            let lowered = lowering.function.blocks[block].insts[index];
            let operands: Operands = body.operands(phi).iter().map(|&value| lowering.operand(value)).collect();
            lowering.function.operands_mut(&lowered).copy_from_slice(&operands);
        }
    }
    Ok(lowering.function)
}

struct Lowering<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    function: Function,
    values: Vec<Operand>,
    /// The units that were made to put a constant into a tuple.
    constants: FxHashMap<Unit, Operand>,
    out: Vec<Inst>,
}

impl Lowering<'_> {
    fn width(&self, ty: Type) -> u8 {
        if ty == ty::I1 { self.function.mask_units } else { ty.bits().div_ceil(32) as u8 }
    }

    fn bank(&self, value: Value) -> BankId {
        self.cx.target.bank_for(self.body[value].flags.contains(Flags::PER_LANE) && self.body.ty(value) != ty::I1)
    }

    #[inline]
    fn operand(&self, value: Value) -> Operand {
        let node = &self.body[value];
        match node.opcode {
            op::IMM => Operand::Constant(self.body.as_signed(value).unwrap_or_default()),
            op::ZERO_CONSTANT => Operand::Constant(0),
            op::SYMBOL => Operand::Symbol { symbol: SymbolId::from_u32(node.aux as u32), fixup: 0, addend: 0 },
            _ => self.values[value.index()],
        }
    }

    /// An operand of an instruction that needs some value.
    #[inline]
    fn defined_operand(&self, value: Value) -> Operand {
        match self.operand(value) {
            Operand::Undefined => Operand::Constant(0),
            operand => operand,
        }
    }

    fn define(&mut self, value: Value, bank: BankId) -> Operand {
        let register = self.function.new_register(bank, self.width(self.body.ty(value)));
        self.values[value.index()] = register;
        register
    }

    fn push(&mut self, source: Value, results: &[Operand], operands: &[Operand]) {
        let node = &self.body[source];
        self.out.push(self.function.inst(node.opcode, results, operands).at(node.origin.offset).with_aux(node.aux));
    }

    fn push_copy(&mut self, source: Value, to: Operand, from: Operand) {
        self.out.push(self.function.copy(to, from).at(self.body[source].origin.offset));
    }

    fn instruction(&mut self, inst: Value) -> Result<()> {
        let (body, node) = (self.body, &self.body[inst]);
        if let Some(info) = self.cx.target.instruction(node.opcode) {
            self.target_instruction(inst, info);
            return Ok(());
        }
        match node.opcode {
            op::BR | op::UNREACHABLE => {}
            op::BRCOND => self.push(inst, &[], &[self.defined_operand(body.operand(inst, 0))]),
            op::PHI => {
                let result = self.define(inst, self.bank(inst));
                let operands = Operands::from_elem(Operand::Undefined, body.operands(inst).len());
                let merges_lanes = node.ty == ty::I1 && node.flags.contains(Flags::PER_LANE);
                let phi = self.function.inst(op::PHI, &[result], &operands);
                self.out.push(phi.at(node.origin.offset).with_aux(merges_lanes));
            }
            op::SUBREGISTER => self.values[inst.index()] = self.subregister(inst),
            op::REGISTER_TUPLE => self.values[inst.index()] = self.tuple(inst),
            op::LAST_VALUE => {
                let value = self.operand(body.operand(inst, 0));
                self.values[inst.index()] = value;
                if self.function.units(value).iter().any(|&unit| !self.cx.target.is_per_lane(self.function.banks[unit]))
                {
                    let result = self.define(inst, self.bank(inst));
                    self.push_copy(inst, result, value);
                }
            }
            op::READ_REGISTER => {
                let first = super::Register(body[body.operand(inst, 0)].aux as u16);
                let result = self.define(inst, self.bank(inst));
                self.push_copy(inst, result, Operand::Physical { first, len: result.width() as u8 });
            }
            op::ENTRY | op::PINNED | op::RET => self.pinned(inst),
            opcode => {
                let message = format!("`{}` is not supported on this target", self.cx.target.name(opcode));
                return Err(Diagnostic::at(node.origin.offset, message));
            }
        }
        Ok(())
    }

    fn target_instruction(&mut self, inst: Value, info: &InstructionInfo) {
        let (body, mask_units) = (self.body, self.function.mask_units);
        let mut all = Operands::new();
        for (index, kind) in info.results.iter().enumerate() {
            let result = Value::new(inst.index() + index);
            match kind.fixed {
                Some(fixed) => self.values[result.index()] = fixed.operand(mask_units),
                None => _ = self.define(result, kind.banks[0]),
            }
            all.push(self.values[result.index()]);
        }
        for (&value, kind) in body.operands(inst).iter().zip(info.operands) {
            let operand = self.defined_operand(value);
            let wanted = kind.fixed.map_or(operand, |fixed| fixed.operand(mask_units));
            if wanted != operand {
                self.push_copy(inst, wanted, operand);
            }
            all.push(wanted);
        }
        let (results, operands) = all.split_at(info.results.len());
        self.push(inst, results, operands);
    }

    fn pinned(&mut self, inst: Value) {
        let mut results = Operands::new();
        for (index, result) in self.body.results(inst).enumerate() {
            let bank = match self.function.pins[self.body[inst].aux as usize].results[index] {
                Pin::At(register, _) => self.cx.target.bank_of(register).unwrap_or_default(),
                Pin::In(bank, _) => bank,
                Pin::Tied(_) | Pin::Constant => self.bank(result),
            };
            results.push(self.define(result, bank));
        }
        let operands: Operands = self.body.operands(inst).iter().map(|&value| self.defined_operand(value)).collect();
        self.push(inst, &results, &operands);
    }

    fn subregister(&self, inst: Value) -> Operand {
        let (whole, offset) = (self.operand(self.body.operand(inst, 0)), self.body[self.body.operand(inst, 1)].aux);
        let part = whole.part(offset as usize, self.width(self.body.ty(inst)));
        let part = match self.function.units(part) {
            [unit] => self.constants.get(unit).copied().unwrap_or(part),
            _ => part,
        };
        match part {
            Operand::Constant(bits) if self.body.ty(inst).bits() == 16 => Operand::Constant((bits as i16).into()),
            _ => part,
        }
    }

    fn tuple(&mut self, inst: Value) -> Operand {
        let mut pieces = Operands::new();
        for &value in self.body.operands(inst) {
            let operand = self.operand(value);
            pieces.extend((0..self.width(self.body.ty(value))).map(|index| operand.part(index.into(), 1)));
        }
        match pieces[..] {
            [Operand::Constant(low), Operand::Constant(high)] => {
                return Operand::Constant(high << 32 | low & 0xffff_ffff);
            }
            _ if pieces.iter().all(|&piece| piece == Operand::Constant(0)) => return Operand::Constant(0),
            _ => {}
        }
        let neighbour = pieces.iter().find_map(|&piece| self.function.units(piece).first());
        let bank = neighbour.map_or(self.bank(inst), |&unit| self.function.banks[unit]);
        let mut units = SmallVec::<[Unit; 16]>::new();
        for piece in pieces {
            let register = match piece {
                Operand::Virtual { .. } => piece,
                _ => {
                    let register = self.function.new_register(bank, 1);
                    self.push_copy(inst, register, piece);
                    if let Operand::Constant(_) = piece {
                        self.constants.insert(self.function.units(register)[0], piece);
                    }
                    register
                }
            };
            units.extend_from_slice(self.function.units(register));
        }
        self.function.tuple(&units)
    }
}
