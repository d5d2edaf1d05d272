//! Calls of functions and of inline assembly.

use super::attributes::{Attributes, GroupUser};
use super::{Parser, unsupported};
use crate::ir::{
    AsmRef, CallInfo, Convention, Function, FunctionAttributes, FunctionFlags, InlineAsm, Kind, Node, Parameter,
    ParameterAttributes, SymbolId, Type, TypeDef, op,
};
use crate::llvm::keywords;
use crate::{Diagnostic, Result};

/// The facts of inline assembly that the attributes of its call decide.
pub fn with_call_attributes(asm: AsmRef, flags: FunctionFlags, constraints: &[u8]) -> AsmRef {
    let clobbers_memory = || constraints.split(|&byte| byte == b',').any(|part| part == b"~{memory}");
    let is_pure = flags.contains(FunctionFlags::NO_MEMORY) && !clobbers_memory();
    asm.with_touches_memory(asm.touches_memory() && !is_pure)
        .with_convergent(asm.convergent() || flags.contains(FunctionFlags::CONVERGENT))
}

impl Parser<'_> {
    /// What follows `call` and its flags.
    pub(super) fn call(&mut self, node: &mut Node, may_tail: bool, must_tail: bool) -> Result<()> {
        let mut info = CallInfo { may_tail, must_tail, ..CallInfo::default() };
        let mut result = Attributes::default();
        let mut space = self.spaces.program;
        if !self.is_at_common_type() {
            info.convention = self.convention()?;
            self.value_attributes(&mut result, true)?;
            space = self.address_space()?.unwrap_or(space);
        }
        let start = self.input.offset();
        let written = self.any_type()?;
        node.ty = match self.module.types.get(written) {
            Some(TypeDef::Function { result, .. }) => *result,
            _ => self.check_result_type(written, start).map(|()| written)?,
        };
        info.result = self.checked_attributes(result, node.ty)?;

        node.opcode = op::CALL;
        let mut callee = None;
        if self.input.peek() == b'@' {
            let (id, value) = self.symbol(Type::pointer(space))?;
            self.operands.push(value);
            callee = Some(id);
        } else if self.input.eat_word("asm") {
            self.inline_asm(node)?;
        } else {
            self.operand(Type::pointer(space))?;
        }
        let first = self.operands.len();
        self.arguments(&mut info)?;
        if written != node.ty {
            info.fixed_arguments = self.check_signature(written, first, node.origin.offset)?;
        }
        let mut attributes = FunctionAttributes::default();
        let user = if node.opcode == op::INLINE_ASM { self.asm_user() } else { GroupUser::Nobody };
        self.function_attributes(&mut attributes, user)?;
        if self.input.peek() == b'[' {
            self.bundles(callee)?;
        }

        let body = &mut self.builder.body;
        if node.opcode == op::INLINE_ASM {
            let constraints = &body.asms[node.asm().index() as usize].constraints;
            node.aux = with_call_attributes(node.asm(), attributes.flags, constraints).into();
            return Ok(());
        }
        if let Some(id) = callee {
            let parameter = |ty| Parameter { ty, ..Parameter::default() };
            let arguments = self.operands[1..].iter().take(info.fixed_arguments.unwrap_or(u32::MAX) as usize);
            self.symbols.call(id, || Function {
                result: parameter(node.ty),
                parameters: arguments.map(|&argument| parameter(body.ty(argument))).collect(),
                variadic: info.fixed_arguments.is_some(),
                ..Function::default()
            });
        }
        node.aux = body.calls.len() as u64;
        body.calls.push(info);
        Ok(())
    }

    /// True only if a type comes next.
    #[inline]
    fn is_at_common_type(&self) -> bool {
        matches!(
            [self.input.peek(), self.input.peek_at(1)],
            [b'i', b'0'..=b'9'] | [b'f', b'l'] | [b'v', b'o'] | [b'<' | b'{', _]
        )
    }

    fn asm_user(&self) -> GroupUser {
        GroupUser::Asm { function: self.module.bodies.len(), index: self.builder.body.asms.len() - 1 }
    }

    pub(super) fn convention(&mut self) -> Result<Convention> {
        if self.input.eat_word("cc") {
            return self.input.number(0).map(Convention);
        }
        let numbered = |word: &[u8]| str::from_utf8(word.strip_prefix(b"cc")?).ok()?.parse().ok().map(Convention);
        let named = self.input.eat_known(|word| keywords::meaning(Convention::NAMES, word).or_else(|| numbered(word)));
        match self.input.peek_word() {
            word if named.is_none() && word.ends_with(b"cc") => {
                Err(unsupported(self.input.offset(), &format!("the calling convention `{}`", word.escape_ascii())))
            }
            _ => Ok(named.unwrap_or_default()),
        }
    }

    fn inline_asm(&mut self, node: &mut Node) -> Result<()> {
        let side_effects = self.input.eat_word("sideeffect");
        self.input.eat_word("alignstack");
        self.input.eat_word("inteldialect");
        self.input.eat_word("unwind");
        let text = self.input.string()?.into();
        self.input.expect(b',')?;
        let asms = &mut self.builder.body.asms;
        let asm = AsmRef::new().with_index(asms.len() as u32).with_side_effects(side_effects).with_touches_memory(true);
        asms.push(InlineAsm { text, constraints: self.input.string()?.into() });
        (node.opcode, node.aux) = (op::INLINE_ASM, asm.into());
        Ok(())
    }

    fn arguments(&mut self, info: &mut CallInfo) -> Result<()> {
        self.input.expect(b'(')?;
        let mut count = 0;
        while self.input.next_item(count == 0, b')')? {
            if info.must_tail && self.input.peek() == b'.' {
                return Err(unsupported(self.input.offset(), "a `musttail` call that passes on variable arguments"));
            }
            let ty = self.ty()?;
            if ty.kind() == Kind::Metadata {
                self.skip_metadata_argument()?;
                self.operands.push(self.builder.body.undef(ty));
            } else {
                if !matches!(self.input.peek(), b'%' | b'0'..=b'9' | b'-' | b'@') {
                    let kept = self.parameter_attributes(ty)?;
                    if kept != ParameterAttributes::default() {
                        info.arguments.resize(count, ParameterAttributes::default());
                        info.arguments.push(kept);
                    }
                }
                let value = self.value(ty)?;
                self.operands.push(if ty.kind() == Kind::Token { self.builder.body.undef(ty) } else { value });
            }
            count += 1;
        }
        Ok(())
    }

    /// Checks the arguments against a function type, and gives the number of its parameters if it is variadic.
    fn check_signature(&self, signature: Type, first: usize, offset: u32) -> Result<Option<u32>> {
        let Some(TypeDef::Function { parameters, variadic, .. }) = self.module.types.get(signature) else {
            return Ok(None);
        };
        let found = self.operands[first..].iter().map(|&argument| self.builder.body.ty(argument));
        if !found.take(if *variadic { parameters.len() } else { usize::MAX }).eq(parameters.iter().copied()) {
            return Err(self.misplaced(signature, "the arguments do not fit the function type", offset));
        }
        Ok(variadic.then_some(parameters.len() as u32))
    }

    /// Reads operand bundles, and drops them. Only those that code generation can do without are taken.
    fn bundles(&mut self, callee: Option<SymbolId>) -> Result<()> {
        let is_assume = callee.is_some_and(|id| *self.symbols.get(id).name == *b"llvm.assume");
        let base = self.operands.len();
        self.input.expect(b'[')?;
        loop {
            let start = self.input.offset();
            let tag = self.input.string()?;
            if !is_assume && tag != b"convergencectrl" {
                let message = format!("the operand bundle {} is not supported", crate::ir::display_string(tag));
                return Err(Diagnostic::at(start, message));
            }
            self.input.expect(b'(')?;
            while self.input.next_item(self.operands.len() == base, b')')? {
                self.typed_operand()?;
            }
            self.operands.truncate(base);
            if !self.input.next_item(false, b']')? {
                return Ok(());
            }
        }
    }
}
