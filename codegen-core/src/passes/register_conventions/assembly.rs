//! Inline assembly that has no instructions. It still puts values in registers, ties them and clobbers registers.
//!
//! A constraint is the prefix of a bank, registers such as `{v4}` or `{s[2:3]}`, the number of an output, or a letter
//! for a constant. Nothing reads the registers as a tuple, so each part of a value is an operand of its own.

use std::ops::Range;

use super::{Lowering, parts};
use crate::ir::{ParameterFlags, Type, TypeDef, Value, display_string, op, ty};
use crate::machine::{BankId, Pin, Pins, Register, Role};
use crate::{Diagnostic, Result};

#[derive(Clone)]
enum Constraint {
    Bank(BankId),
    Registers(Range<u16>),
}

fn has_instructions(text: &[u8]) -> bool {
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.any(|line| !(line.is_empty() || line.starts_with(b";") || line.starts_with(b"//")))
}

impl Lowering<'_> {
    /// What a constraint names, if that is in a bank.
    fn constraint(&self, text: &str) -> Option<Constraint> {
        let banks = self.cx.target.tables.banks;
        let Some(name) = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')) else {
            let bank = banks.iter().position(|bank| bank.prefix == text);
            return bank.map(|bank| Constraint::Bank(BankId(bank as u8)));
        };
        banks.iter().find_map(|bank| {
            let numbers = name.strip_prefix(bank.prefix)?;
            let numbers = numbers.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(numbers);
            let (low, high) = numbers.split_once(':').unwrap_or((numbers, numbers));
            let (low, high): (u16, u16) = (low.parse().ok()?, high.parse().ok()?);
            (low <= high && high < bank.count).then(|| Constraint::Registers(bank.first + low..bank.first + high + 1))
        })
    }

    /// The pins of a value. A lane mask in a scalar bank has one, and anything else has one for each part.
    fn asm_pins(&self, text: &str, ty: Type) -> Result<Vec<Pin>> {
        let refuse = |why: &str| {
            Diagnostic::new(format!("the inline assembly constraint {} {why}", display_string(text.as_bytes())))
        };
        let count = parts::count(self.cx, ty)?;
        match self.constraint(text).ok_or_else(|| refuse("is not supported"))? {
            Constraint::Bank(bank) if self.is_mask(text, ty) => Ok(vec![Pin::In(bank, self.mask_units)]),
            Constraint::Bank(bank) => Ok(vec![Pin::In(bank, 1); count]),
            Constraint::Registers(range) if range.clone().any(|number| self.stack.owns(Register(number))) => {
                Err(refuse("names a register that frames need"))
            }
            Constraint::Registers(range) if range.len() == count => {
                Ok(range.map(|number| Pin::At(Register(number), 1)).collect())
            }
            Constraint::Registers(_) => Err(refuse(&format!("does not fit {}", self.cx.module.types.display(ty)))),
        }
    }

    fn is_mask(&self, text: &str, ty: Type) -> bool {
        ty == ty::I1
            && matches!(self.constraint(text), Some(Constraint::Bank(bank)) if !self.cx.target.is_per_lane(bank))
    }

    pub(super) fn assembly(&mut self, inst: Value) -> Result<Option<Value>> {
        let node = self.out.body[inst];
        let asm = self.out.body.asms[node.asm().index() as usize].clone();
        if has_instructions(&asm.text) {
            return Err(Diagnostic::new("inline assembly with instructions is not supported on this target")
                .note("its text may hold only comments"));
        }
        let mut fields = match self.cx.module.types.get(node.ty) {
            Some(TypeDef::Struct { fields, .. }) => fields.iter(),
            _ => std::slice::from_ref(&node.ty)[..usize::from(node.ty != Type::VOID)].iter(),
        };
        let mismatch =
            || Diagnostic::new("the constraints do not match the operands and results of the inline assembly");
        let (constraints, mut inputs) =
            (String::from_utf8_lossy(&asm.constraints), self.out.body.operands(inst).to_vec().into_iter());
        let mut pins = Pins { role: Role::Assembly, ..Pins::default() };
        // For each output: its type, the positions of its parts, and whether it is a lane mask.
        let (mut outputs, mut types, mut operands) = (Vec::<(Type, Range<usize>, bool)>::new(), Vec::new(), Vec::new());
        for text in constraints.split(',').filter(|text| !text.is_empty()) {
            if let Some(name) = text.strip_prefix('~') {
                if let Some(Constraint::Registers(range)) = self.constraint(name) {
                    range.for_each(|number| pins.clobbers.insert(Register(number)));
                }
            } else if let Some(text) = text.strip_prefix("=&").or(text.strip_prefix('=')) {
                let ty = *fields.next().ok_or_else(mismatch)?;
                let (start, is_mask) = (pins.results.len(), self.is_mask(text, ty));
                pins.results.extend(self.asm_pins(text, ty)?);
                types.resize(pins.results.len(), if is_mask { ty::I1 } else { ty::I32 });
                outputs.push((ty, start..pins.results.len(), is_mask));
            } else {
                let value = inputs.next().ok_or_else(mismatch)?;
                let ty = self.out.body.ty(value);
                let is_mask = match text.parse::<usize>() {
                    Ok(output) => {
                        let count = parts::count(self.cx, ty)?;
                        let fits = |output: &&(Type, Range<usize>, bool)| {
                            output.1.len() == count && (!output.2 || ty == ty::I1)
                        };
                        let (_, positions, is_mask) = outputs.get(output).filter(fits).ok_or_else(mismatch)?;
                        pins.operands.extend(positions.clone().map(|position| Pin::Tied(position as u16)));
                        *is_mask
                    }
                    Err(_) if matches!(text, "i" | "n") => continue,
                    Err(_) => {
                        pins.operands.extend(self.asm_pins(text, ty)?);
                        self.is_mask(text, ty)
                    }
                };
                if is_mask { operands.push(value) } else { self.split(value, ParameterFlags::empty(), &mut operands) }
            }
        }
        if fields.len() + inputs.len() != 0 {
            return Err(mismatch());
        }
        self.check_distinct(&pins)?;
        let words = self.pinned(op::PINNED, pins, &types, &operands);
        let value = |(ty, positions, is_mask): (Type, Range<usize>, bool)| {
            if is_mask { words[positions.start] } else { self.join(ty, &words[positions]) }
        };
        let values: Vec<Value> = outputs.into_iter().map(value).collect();
        Ok(match self.cx.module.types.get(node.ty) {
            Some(TypeDef::Struct { .. }) => Some(self.out.inst(op::BUILD_AGGREGATE, node.ty, &values)),
            _ => values.first().copied(),
        })
    }

    /// No two results, and no two operands, can be in one place.
    fn check_distinct(&self, pins: &Pins) -> Result<()> {
        for list in [&pins.results, &pins.operands] {
            let place = |pin: &Pin| match *pin {
                Pin::At(register, _) => Some(Ok(register)),
                Pin::Tied(result) if let Pin::At(register, _) = pins.results[usize::from(result)] => Some(Ok(register)),
                Pin::Tied(result) => Some(Err(result)),
                _ => None,
            };
            let mut seen = rustc_hash::FxHashSet::default();
            if !list.iter().filter_map(place).all(|place| seen.insert(place)) {
                return Err(Diagnostic::new("the constraints of the inline assembly put two values in one register"));
            }
        }
        Ok(())
    }
}
