//! Finds the first form of an instruction that takes its operands, and the bits that it then has.
//!
//! Needs physical registers. Allocates nothing.

use crate::machine::{Operand, Register};
use crate::target::{Accepts, Case, Field, Form, InstructionInfo, Number, Subtarget};

/// An instruction in one of its forms.
pub struct Fit {
    pub form: &'static Form,
    pub bits: u128,
    /// What the word after the instruction holds: a symbol, or a constant that is its bits.
    pub literal: Option<Operand>,
}

impl Fit {
    /// In bytes.
    #[inline]
    pub fn size(&self) -> usize {
        usize::from(self.form.shape.size) + if self.literal.is_some() { 4 } else { 0 }
    }

    /// The word for a symbol is 0.
    #[inline]
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        let word = if let Some(Operand::Constant(word)) = self.literal { word as u32 } else { 0 };
        let end = bytes.len() + self.size();
        bytes.extend_from_slice(&(self.bits | u128::from(word) << (8 * self.form.shape.size)).to_le_bytes());
        bytes.truncate(end);
    }
}

/// How a field takes an operand.
pub(super) struct Taken {
    pub case: &'static Case,
    code: u64,
    /// A constant as the case reads it, which for a literal is the word. Any other operand is unchanged.
    pub value: Operand,
}

#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    pub target: &'a Subtarget,
    pub mask_units: u8,
}

impl Encoder<'_> {
    /// `all` is the results and the operands, and `distance` is what a field for a label gets.
    #[inline]
    pub fn fit(self, info: &InstructionInfo, all: &[Operand], distance: i64) -> Option<Fit> {
        let mut forms = info.forms.iter().filter(|form| self.target.has(form.shape.requires));
        forms.find_map(|form| self.fit_form(info, form, all, distance))
    }

    /// As [`Self::fit`], for one form whose predicates hold.
    pub fn fit_form(self, info: &InstructionInfo, form: &'static Form, all: &[Operand], distance: i64) -> Option<Fit> {
        let (shape, at) = (form.shape, |position: u8| all[usize::from(position)]);
        let is_plausible = shape.zeros.iter().all(|&position| at(position) == Operand::Constant(0))
            && shape.same.iter().all(|&(a, b)| at(a) == at(b));
        if !is_plausible {
            return None;
        }
        let (mut bits, mut written, mut literal) = (0u128, 0u128, None);
        for field in shape.fields {
            let operand = if field.operand == Field::LABEL { Operand::Constant(distance) } else { at(field.operand) };
            let mut code = match plain_code(field, operand) {
                Some(code) => code,
                None => {
                    let Taken { case, code, value } = self.take(field, operand)?;
                    (case.accepts != Accepts::Literal || *literal.get_or_insert(value) == value).then_some(code)?
                }
            };
            for &(position, width) in field.pieces {
                if position != Field::SKIPPED {
                    let mask = u128::from(low_mask(width)) << position;
                    let piece = u128::from(code) << position & mask;
                    if (piece ^ bits) & written & mask != 0 {
                        return None;
                    }
                    (bits, written) = (bits | piece, written | mask);
                }
                code >>= width;
            }
            if code != 0 && !field.pieces.is_empty() {
                return None;
            }
        }
        let operands = &all[info.results.len()..];
        let is_within_limit = operands.len() <= shape.limit.into()
            || self.shared_reads(operands) + usize::from(literal.is_some()) <= shape.limit.into();
        is_within_limit.then_some(Fit { form, bits: form.bits ^ bits, literal })
    }

    /// The number of distinct registers among `operands` that are not per-lane.
    #[inline]
    fn shared_reads(self, operands: &[Operand]) -> usize {
        let is_new = |&(index, operand): &(usize, &Operand)| match *operand {
            Operand::Physical { first, .. } => !self.is_per_lane(first) && !operands[..index].contains(operand),
            _ => false,
        };
        operands.iter().enumerate().filter(is_new).count()
    }

    #[inline]
    pub(crate) fn is_per_lane(self, register: Register) -> bool {
        self.target.tables.banks.iter().any(|bank| bank.per_lane && bank.contains(register))
    }

    #[inline]
    pub fn accepts(self, field: &Field, operand: Operand) -> bool {
        plain_code(field, operand).is_some() || self.take(field, operand).is_some()
    }

    pub(super) fn take(self, field: &Field, operand: Operand) -> Option<Taken> {
        let is_register = matches!(operand, Operand::Physical { .. });
        let cases = if is_register { field.coding.registers } else { field.coding.constants };
        let bits = self.bits(field.number);
        let number = match operand {
            Operand::Physical { first, .. } => i64::from(first.0),
            Operand::Constant(number) if bits == 1 => number & 1,
            Operand::Constant(number) => number << (64 - bits) >> (64 - bits),
            Operand::Symbol { .. } => {
                let case = cases.iter().find(|case| case.accepts == Accepts::Literal && self.target.has(case.requires));
                return case.filter(|_| bits == 32).map(|case| Taken { case, code: case.code.into(), value: operand });
            }
            Operand::Undefined | Operand::Virtual { .. } => return None,
        };
        let width = || field.pieces.iter().map(|piece| piece.1).sum::<u8>().clamp(1, 63);
        let unsigned = number as u64 & low_mask(bits);
        cases.iter().find_map(|case| {
            let (code, value) = match case.accepts {
                Accepts::Range(first, last) if (first.min(last)..=first.max(last)).contains(&number) => {
                    (u64::from(case.code) + number.abs_diff(first), number)
                }
                Accepts::Signed if matches!(number >> (width() - 1), 0 | -1) => {
                    (number as u64 & low_mask(width()), number)
                }
                Accepts::Unsigned if unsigned >> width() == 0 => (unsigned, unsigned as i64),
                Accepts::Literal => (case.code.into(), literal_word(field.number, bits, unsigned)?.into()),
                _ => return None,
            };
            let value = if is_register { operand } else { Operand::Constant(value) };
            self.target.has(case.requires).then_some(Taken { case, code, value })
        })
    }

    #[inline]
    fn bits(self, number: Number) -> u8 {
        match number {
            Number::Bit => 1,
            Number::Half => 16,
            Number::Word => 32,
            Number::Long | Number::Double => 64,
            Number::Mask => 32 * self.mask_units,
        }
    }
}

/// The code of a register or of 0 if a coding's first case gives it, which is so for most operands.
#[inline(always)]
fn plain_code(field: &Field, operand: Operand) -> Option<u64> {
    match (operand, field.coding.registers, field.coding.constants) {
        (
            Operand::Physical { first, .. },
            &[Case { requires: [], accepts: Accepts::Range(low, high), code, .. }, ..],
            _,
        ) => (low..=high).contains(&first.0.into()).then(|| u64::from(code) + u64::from(first.0) - low as u64),
        (Operand::Constant(0), _, [Case { requires: [], accepts: Accepts::Unsigned | Accepts::Signed, .. }, ..]) => {
            Some(0)
        }
        _ => None,
    }
}

#[inline]
fn low_mask(width: u8) -> u64 {
    u64::MAX >> (64 - width)
}

/// Instructions differ in whether they extend a literal with its sign, so a 64-bit integer must be one where both agree.
#[inline]
fn literal_word(number: Number, bits: u8, value: u64) -> Option<u32> {
    match number {
        Number::Double => (value as u32 == 0).then_some((value >> 32) as u32),
        _ => (bits < 64 || value >> 31 == 0).then_some(value as u32),
    }
}
