//! Operands: local values, symbols, constants and constant expressions.

use super::{Parser, unsupported};
use crate::ir::{Kind, Node, Opcode, Origin, Type, TypeDef, Value, op, ty};
use crate::llvm::keywords::{Form, Instruction};
use crate::{Diagnostic, Result};

/// The instructions that can also be constant expressions.
#[rustfmt::skip]
const EXPRESSIONS: &[Opcode] = &[
    op::GETELEMENTPTR, op::ADDRSPACECAST, op::PTRTOINT, op::INTTOPTR, op::BITCAST, op::TRUNC, op::ADD, op::SUB, op::XOR,
    op::EXTRACT_ELEMENT, op::INSERT_ELEMENT, op::SHUFFLE,
];

impl Parser<'_> {
    /// Reads a value of a known type onto the stack of operands.
    #[inline]
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        let value = self.value(ty)?;
        self.operands.push(value);
        Ok(())
    }

    /// Reads a type and a value onto the stack of operands.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// The same after a comma.
    #[inline]
    pub(super) fn next_operand(&mut self) -> Result<Type> {
        self.input.expect(b',')?;
        self.typed_operand()
    }

    #[inline(always)]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.input.peek() == b'%' && self.depth == 0 { self.local(ty) } else { self.constant(ty) }
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        match self.input.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.number_literal(ty),
            b'@' => {
                let start = self.input.offset();
                let (id, value) = self.symbol(ty)?;
                self.symbols.take_address(id, start);
                Ok(value)
            }
            b'<' | b'[' | b'{' => self.nested(|parser| parser.aggregate(ty)),
            _ => self.word_constant(ty),
        }
    }

    #[inline(never)]
    fn word_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.input.offset();
        let is_data = !matches!(ty.kind(), Kind::Label | Kind::Metadata);
        match self.input.word() {
            b"poison" | b"undef" if is_data => Ok(self.builder.body.undef(ty)),
            b"zeroinitializer" if is_data => Ok(self.builder.body.zero(ty)),
            b"null" if ty.is_pointer() => Ok(self.builder.body.zero(ty)),
            b"none" if ty.kind() == Kind::Token => Ok(self.builder.body.undef(ty)),
            b"true" if ty == ty::I1 => Ok(self.builder.body.imm(ty, 1)),
            b"false" if ty == ty::I1 => Ok(self.builder.body.imm(ty, 0)),
            b"splat" if ty.is_vector() => self.nested(|parser| parser.splat(ty, start)),
            b"c" if self.input.peek() == b'"' => {
                let bytes = self.input.string()?;
                let found = self.module.types.intern(TypeDef::Array { element: ty::I8, count: bytes.len() as u64 });
                self.check_type(found, ty, start)?;
                Ok(self.builder.bytes(ty, bytes))
            }
            [b'u' | b's', b'0', b'x', ..] => {
                self.input.seek(start);
                self.number_literal(ty)
            }
            word @ (b"blockaddress" | b"dso_local_equivalent" | b"no_cfi" | b"ptrauth") => {
                Err(unsupported(start, &format!("`{}`", word.escape_ascii())))
            }
            word => match Instruction::named(if word == b"ptrtoaddr" { b"ptrtoint" } else { word }) {
                Some(instruction) => {
                    let value = self.nested(|parser| parser.expression(instruction, start))?;
                    self.check_type(self.builder.body.ty(value), ty, start).map(|()| value)
                }
                None => {
                    self.input.seek(start);
                    let what = if self.input.peek() == b'%' { "constant" } else { "value" };
                    Err(self.input.expected(&format!("a {what} of type `{}`", self.module.types.display(ty))))
                }
            },
        }
    }

    #[inline]
    pub(super) fn check_type(&self, found: Type, expected: Type, offset: u32) -> Result<()> {
        if found == expected { Ok(()) } else { Err(self.mismatch("this", found, expected, offset)) }
    }

    #[cold]
    pub(super) fn mismatch(&self, what: &str, found: Type, expected: Type, offset: u32) -> Diagnostic {
        let [found, expected] = [found, expected].map(|ty| self.module.types.display(ty));
        Diagnostic::at(offset, format!("{what} has the type `{found}`, where `{expected}` is expected"))
    }

    fn splat(&mut self, ty: Type, start: u32) -> Result<Value> {
        self.input.expect(b'(')?;
        let offset = self.input.offset();
        let element = self.ty()?;
        self.check_type(element, ty.element(), offset)?;
        let lanes = smallvec::SmallVec::<[Value; 16]>::from_elem(self.constant(element)?, ty.lanes() as usize);
        self.input.expect(b')')?;
        Ok(self.builder.aggregate(ty, false, &lanes, Origin { offset: start, line: 0 }))
    }

    #[inline(never)]
    fn aggregate(&mut self, ty: Type) -> Result<Value> {
        let (start, base) = (self.input.offset(), self.operands.len());
        let (open, close, packed) = match self.module.types.get(ty) {
            Some(TypeDef::Array { .. }) => (b'[', b']', false),
            Some(TypeDef::Struct { packed, .. }) => (b'{', b'}', *packed),
            None if ty.is_vector() => (b'<', b'>', false),
            _ => return Err(self.misplaced(ty, "a list of members is not a constant of type", start)),
        };
        if packed {
            self.input.expect(b'<')?;
        }
        self.input.expect(open)?;
        let mut count = 0;
        while self.input.next_item(count == 0, close)? {
            let offset = self.input.offset();
            let found = self.typed_operand()?;
            self.check_type(found, self.module.types.member(ty, count).unwrap_or(found), offset)?;
            count += 1;
        }
        if packed {
            self.input.expect(b'>')?;
        }
        let needed = self.module.types.member_count(ty).unwrap_or(ty.lanes().into());
        if count != needed {
            return Err(self.misplaced(ty, &format!("{needed} members, not {count}, make a constant of type"), start));
        }
        let value = self.builder.aggregate(ty, open == b'[', &self.operands[base..], Origin { offset: start, line: 0 });
        self.operands.truncate(base);
        Ok(value)
    }

    /// What follows the word of a constant expression.
    pub(super) fn expression(&mut self, instruction: &Instruction, start: u32) -> Result<Value> {
        if !EXPRESSIONS.contains(&instruction.opcode) {
            let word = instruction.word.escape_ascii();
            return Err(Diagnostic::at(start, format!("expected a value, and `{word}` is not a constant expression")));
        }
        let base = self.operands.len();
        let mut node = Node::new(instruction.opcode, Type::VOID, Origin { offset: start, line: 0 });
        node.flags = self.flags(instruction.flags);
        if node.opcode == op::GETELEMENTPTR && self.input.eat_word("inrange") {
            self.skip_group()?;
        }
        self.input.expect(b'(')?;
        if instruction.form == Form::Binary {
            node.ty = self.typed_operand()?;
            self.next_operand()?;
        } else {
            self.instruction_operands(instruction.form, &mut node)?;
        }
        self.input.expect(b')')?;
        let value = self.builder.composite(node, &self.operands[base..]);
        self.operands.truncate(base);
        Ok(value)
    }
}
