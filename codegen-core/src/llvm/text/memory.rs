//! The instructions that make addresses or access memory.

use super::{Parser, unsupported};
use crate::ir::{Access, Align, Node, Ordering, StackObject, Type, TypeDef, op, ty};
use crate::llvm::keywords::{self, ATOMICS};
use crate::llvm::limits::MAX_SCOPES;
use crate::{Diagnostic, Result};

impl Parser<'_> {
    pub(super) fn address(&mut self, node: &mut Node) -> Result<()> {
        node.aux = self.ty()?.into_bits().into();
        node.ty = self.next_operand()?;
        while self.input.eat_list_comma() {
            let index = self.typed_operand()?;
            if index.is_vector() && !node.ty.is_vector() {
                node.ty = node.ty.with_lanes(index.lanes());
            }
        }
        Ok(())
    }

    pub(super) fn alloca(&mut self, node: &mut Node) -> Result<()> {
        if self.input.eat_word("inalloca") || self.input.eat_word("swifterror") {
            return Err(unsupported(node.origin.offset, "an `inalloca` or `swifterror` allocation"));
        }
        let mut object = StackObject::new().with_ty(self.ty()?).with_natural_align(true);
        let mut more = self.input.eat_list_comma();
        if more && self.input.peek() != b'a' {
            self.typed_operand()?;
            more = self.input.eat_list_comma();
        } else {
            self.operands.push(self.builder.body.imm(ty::I32, 1));
        }
        if more && self.input.eat_word("align") {
            object = object.with_align(self.input.alignment()?).with_natural_align(false);
            more = self.input.eat_list_comma();
        }
        let space = if more { self.address_space()?.ok_or_else(|| self.input.expected("`addrspace`"))? } else { 0 };
        (node.ty, node.aux) = (Type::pointer(space), object.into());
        Ok(())
    }

    pub(super) fn load_or_store(&mut self, node: &mut Node) -> Result<()> {
        let is_atomic = self.input.eat_word("atomic");
        let mut access = Access::new().with_volatile(self.input.eat_word("volatile"));
        if node.opcode == op::LOAD {
            node.ty = self.ty()?;
            self.next_operand()?;
        } else {
            self.typed_operand()?;
            self.next_operand()?;
            self.operands.swap(0, 1);
        }
        if is_atomic {
            access = self.scope_and_ordering(access)?;
        }
        self.end_access(node, access)
    }

    pub(super) fn fence(&mut self, node: &mut Node) -> Result<()> {
        node.aux = self.scope_and_ordering(Access::new())?.into();
        Ok(())
    }

    pub(super) fn atomic_update(&mut self, node: &mut Node) -> Result<()> {
        let access = Access::new().with_volatile(self.input.eat_word("volatile"));
        let opcode = self.input.eat_known(|word| keywords::meaning(ATOMICS, word));
        node.opcode = opcode.ok_or_else(|| self.input.expected("an operation of `atomicrmw`"))?;
        self.typed_operand()?;
        node.ty = self.next_operand()?;
        let access = self.scope_and_ordering(access)?;
        self.end_access(node, access)
    }

    pub(super) fn compare_exchange(&mut self, node: &mut Node) -> Result<()> {
        // A strong exchange is always right for a weak one.
        self.input.eat_word("weak");
        let access = Access::new().with_volatile(self.input.eat_word("volatile"));
        self.typed_operand()?;
        let fields = Box::new([self.next_operand()?, ty::I1]);
        self.next_operand()?;
        node.ty = self.module.types.intern(TypeDef::Struct { name: None, fields, packed: false });
        let access = self.scope_and_ordering(access)?.with_failure_ordering(self.ordering()?);
        self.end_access(node, access)
    }

    /// Reads the alignment, if any, and gives the node its facts.
    #[inline]
    fn end_access(&mut self, node: &mut Node, access: Access) -> Result<()> {
        let mut align = None;
        if self.input.eat_list_comma() {
            self.input.expect_word("align")?;
            align = Some(self.input.alignment()?);
        }
        let access = access.with_space(self.builder.body.ty(self.operands[0]).space());
        node.aux = access.with_align(align.unwrap_or(Align::ONE)).with_natural_align(align.is_none()).into();
        Ok(())
    }

    fn scope_and_ordering(&mut self, mut access: Access) -> Result<Access> {
        if self.input.eat_word("syncscope") {
            self.input.expect(b'(')?;
            let start = self.input.offset();
            let (name, scopes) = (self.input.string()?, &mut self.module.scopes);
            let index = scopes.iter().position(|scope| **scope == *name).unwrap_or(scopes.len());
            if index == MAX_SCOPES {
                return Err(Diagnostic::at(start, format!("a module can name at most {MAX_SCOPES} scopes")));
            } else if index == scopes.len() {
                scopes.push(name.into());
            }
            access.set_scope(index as u8);
            self.input.expect(b')')?;
        }
        Ok(access.with_ordering(self.ordering()?))
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let mut atomic = Ordering::ALL.iter().filter(|&&ordering| ordering != Ordering::NotAtomic);
        let found = atomic.find(|ordering| self.input.eat_word(ordering.text()));
        found.copied().ok_or_else(|| self.input.expected("an atomic ordering"))
    }
}
