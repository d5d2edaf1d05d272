//! The nodes of a target with banks that take values of any type, as whole registers or one word at a time.

use super::Legalizer;
use super::bits::Parts;
use super::pieces::Field;
use crate::Result;
use crate::ir::{Kind, Type, Value, op, ty};
use crate::rules::Values;
use crate::target::TypeSpec;

impl Legalizer<'_> {
    /// What carries a value of the type `ty` into or out of a node.
    fn carrier(&self, ty: Type) -> Type {
        match ty.bits() {
            _ if ty.is_interned() || self.types.contains(ty) => ty,
            bits @ ..=64 => Type::int(bits),
            bits => Some(Type::new(Kind::Tuple, bits & 0xffff, 0))
                .filter(|&t| t.bits() == bits && self.types.contains(t))
                .unwrap_or(ty),
        }
    }

    pub(super) fn lacks_words(&self, inst: Value) -> bool {
        let values = self.body.results(inst).chain(self.body.operands(inst).iter().copied());
        values.map(|value| self.body.ty(value)).any(|ty| self.carrier(ty) != ty)
    }

    /// Takes a node with the property `InWords`.
    pub(super) fn in_words(&mut self, inst: Value) -> Result<Value> {
        let (node, mut operands) = (self.body[inst], Values::from_slice(self.body.operands(inst)));
        for operand in &mut operands {
            let carrier = self.carrier(self.body.ty(*operand));
            *operand = if carrier.kind() == Kind::Tuple && carrier != self.body.ty(*operand) {
                let registers = if self.fills_words(self.body.ty(*operand))? {
                    self.registers(*operand)?
                } else {
                    self.words(*operand)?
                };
                self.make_legal(op::REGISTER_TUPLE, carrier, &registers)?
            } else {
                self.bitcast(*operand, carrier)?
            };
        }
        let carrier = if node.ty == Type::VOID { node.ty } else { self.carrier(node.ty) };
        let carried = self.make(self.node(node.opcode, carrier).with_flags(node.flags), &operands)?;
        if carrier.kind() != Kind::Tuple {
            return if carrier == node.ty { Ok(carried) } else { self.bitcast(carried, node.ty) };
        }
        let fields = if self.fills_words(node.ty)? { self.fields(node.ty)? } else { words_of(node.ty).collect() };
        let mut parts = Parts::new();
        for field in fields {
            let index = self.body.imm(ty::I32, field.offset / 32);
            parts.push((field, self.make_legal(op::SUBREGISTER, field.ty, &[carried, index])?));
        }
        self.assemble(node.ty, &parts)
    }

    /// Whether each register of the type is made of whole words.
    fn fills_words(&self, ty: Type) -> Result<bool> {
        Ok(self.fields(ty)?.iter().all(|field| field.bits == field.ty.bits() && field.bits.is_multiple_of(32)))
    }

    fn words(&mut self, value: Value) -> Result<Values> {
        let parts = self.parts(value)?;
        words_of(self.body.ty(value)).map(|word| self.cut(word, &parts)).collect()
    }

    /// Takes a node with the property `Wordwise`.
    pub(super) fn word_by_word(&mut self, inst: Value) -> Result<Value> {
        let (node, mut operands) = (self.body[inst], Values::from_slice(self.body.operands(inst)));
        let specs = self.cx.target.node(node.opcode).filter(|_| !node.ty.is_interned());
        let specs = specs.ok_or_else(|| self.unsupported(node.opcode, node.ty))?.operands.iter().enumerate();
        let split = specs.filter(|(_, spec)| matches!(spec, TypeSpec::SameAs(0)));
        let split = split.map(|(index, _)| Ok((index, self.words(operands[index])?))).collect::<Result<Vec<_>>>()?;
        let mut parts = Parts::new();
        for (position, word) in words_of(node.ty).enumerate() {
            split.iter().for_each(|(index, words)| operands[*index] = words[position]);
            parts.push((word, self.inst(node.opcode, ty::I32, &operands)?));
        }
        self.assemble(node.ty, &parts)
    }
}

fn words_of(whole: Type) -> impl Iterator<Item = Field> {
    let word = move |start: u32| Field { ty: ty::I32, offset: start.into(), bits: (whole.bits() - start).min(32) };
    (0..whole.bits()).step_by(32).map(word)
}
