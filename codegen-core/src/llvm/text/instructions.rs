//! Instructions other than calls and memory accesses.
//!
//! Each fills in a node and pushes its operands. Only the types that decide a result's type are checked here.

use super::{Parser, unsupported};
use crate::ir::{CondCode, Flags, Node, Type, op, ty};
use crate::llvm::keywords::{FlagSet, Form, Instruction};
use crate::{Diagnostic, Result};

impl Parser<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, node: &mut Node) -> Result<()> {
        let start = self.input.offset();
        let word = self.input.word();
        let Some(instruction) = Instruction::named(word) else { return self.other_instruction(word, start, node) };
        node.opcode = instruction.opcode;
        node.flags = self.flags(instruction.flags);
        self.instruction_operands(instruction.form, node)
    }

    /// The instructions whose word is not that of one opcode.
    fn other_instruction(&mut self, word: &[u8], start: u32, node: &mut Node) -> Result<()> {
        match word {
            b"tail" | b"notail" | b"musttail" => {
                self.input.expect_word("call")?;
                node.flags = self.flags(FlagSet::FastMath);
                self.call(node, word != b"notail", word == b"musttail")
            }
            b"icmp" => self.comparison(node, false),
            b"fcmp" => self.comparison(node, true),
            b"atomicrmw" => self.atomic_update(node),
            // The address is the low bits of a pointer, which are those that a truncation keeps.
            b"ptrtoaddr" => {
                node.opcode = op::PTRTOINT;
                self.instruction_operands(Form::Cast, node)
            }
            b"invoke" | b"landingpad" | b"resume" | b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad"
            | b"cleanupret" => Err(unsupported(start, &format!("exception handling (`{}`)", word.escape_ascii()))),
            b"indirectbr" | b"callbr" => Err(unsupported(start, &format!("`{}`", word.escape_ascii()))),
            _ => {
                self.input.seek(start);
                let error = self.input.expected("an instruction");
                let ends_block = self.input.peek() == b'}' || self.input.peek_at(word.len()) == b':';
                Err(if ends_block {
                    error.note("a block must end in a terminator, such as `br` or `ret`")
                } else {
                    error
                })
            }
        }
    }

    #[inline(always)]
    pub(super) fn flags(&mut self, set: FlagSet) -> Flags {
        // Most often a type follows at once.
        let may_be_flag = match self.input.peek() {
            b'n' | b'e' | b's' | b'r' | b'a' | b'c' => true,
            b'i' | b'f' | b'd' => matches!(self.input.peek_at(1), b'n' | b'a' | b'i'),
            _ => false,
        };
        if may_be_flag { self.flag_words(set) } else { Flags::empty() }
    }

    fn flag_words(&mut self, set: FlagSet) -> Flags {
        let mut flags = Flags::empty();
        let may_repeat = matches!(set, FlagSet::Address | FlagSet::FastMath);
        while let Some(flag) =
            self.input.eat_known(|word| set.meaning(word).filter(|&flag| may_repeat || !flags.contains(flag)))
        {
            flags |= flag;
        }
        flags
    }

    /// What follows an instruction's word and flags.
    #[inline]
    pub(super) fn instruction_operands(&mut self, form: Form, node: &mut Node) -> Result<()> {
        match form {
            Form::Binary => {
                node.ty = self.typed_operand()?;
                self.input.expect(b',')?;
                self.operand(node.ty)?;
            }
            Form::Cast => {
                self.typed_operand()?;
                self.input.expect_word("to")?;
                node.ty = self.ty()?;
            }
            Form::Typed(count) => {
                let first = self.typed_operand()?;
                let mut last = first;
                for _ in 1..count {
                    last = self.next_operand()?;
                }
                node.ty = match node.opcode {
                    op::SELECT => last,
                    op::EXTRACT_ELEMENT => first.element(),
                    _ => first,
                };
            }
            Form::Special => match node.opcode {
                op::GETELEMENTPTR => self.address(node)?,
                op::LOAD | op::STORE => self.load_or_store(node)?,
                op::ALLOCA => self.alloca(node)?,
                op::FENCE => self.fence(node)?,
                op::CMPXCHG => self.compare_exchange(node)?,
                op::CALL => self.call(node, false, false)?,
                op::PHI => self.phi(node)?,
                op::SHUFFLE => self.shuffle(node)?,
                op::EXTRACT_VALUE | op::INSERT_VALUE => self.member_access(node)?,
                op::BR => self.branch(node)?,
                op::SWITCH => self.switch()?,
                op::RET => self.ret()?,
                op::VA_ARG => {
                    self.typed_operand()?;
                    self.input.expect(b',')?;
                    node.ty = self.ty()?;
                }
                _ => {}
            },
        }
        Ok(())
    }

    fn comparison(&mut self, node: &mut Node, of_floats: bool) -> Result<()> {
        use CondCode::*;
        node.flags = self.flags(if of_floats { FlagSet::FastMath } else { FlagSet::SameSign });
        let codes: &[CondCode] = if of_floats {
            &[
                SETOLT, SETOGT, SETOEQ, SETOLE, SETOGE, SETONE, SETO, SETUO, SETUEQ, SETUNE, SETULT, SETULE, SETUGT,
                SETUGE, SETFALSE, SETTRUE,
            ]
        } else {
            &[SETEQ, SETLT, SETULT, SETGT, SETUGT, SETNE, SETLE, SETGE, SETULE, SETUGE]
        };
        let Some(&code) = codes.iter().find(|code| self.input.eat_word(code.text())) else {
            return Err(self.input.expected(if of_floats { "a float predicate" } else { "an integer predicate" }));
        };
        let start = self.input.offset();
        self.instruction_operands(Form::Binary, node)?;
        let element = node.ty.element();
        if of_floats && !element.is_float() {
            return Err(self.misplaced(node.ty, "`fcmp` cannot compare", start));
        } else if !of_floats && !element.is_int() && !element.is_pointer() {
            return Err(self.misplaced(node.ty, "`icmp` cannot compare", start));
        }
        self.operands.push(self.builder.body.tag(code));
        (node.opcode, node.ty) = (op::SETCC, ty::I1.with_lanes(node.ty.lanes()));
        Ok(())
    }

    fn phi(&mut self, node: &mut Node) -> Result<()> {
        node.ty = self.ty()?;
        let mut more = self.input.peek() == b'[';
        while more {
            self.input.expect(b'[')?;
            self.operand(node.ty)?;
            self.input.expect(b',')?;
            let label = self.label()?;
            self.builder.add_incoming(label);
            self.input.expect(b']')?;
            more = self.input.eat_list_comma();
        }
        Ok(())
    }

    fn shuffle(&mut self, node: &mut Node) -> Result<()> {
        let source = self.typed_operand()?;
        self.next_operand()?;
        self.input.expect(b',')?;
        let start = self.input.offset();
        let mask_type = self.ty()?;
        let mask = self.constant(mask_type)?;
        if !self.builder.spread_mask(mask, &mut self.operands) {
            return Err(Diagnostic::at(start, "the mask of a `shufflevector` must be a constant vector of `i32`"));
        }
        node.ty = source.with_lanes(mask_type.lanes());
        Ok(())
    }

    fn member_access(&mut self, node: &mut Node) -> Result<()> {
        let aggregate = self.typed_operand()?;
        if node.opcode == op::INSERT_VALUE {
            self.next_operand()?;
        }
        self.input.expect(b',')?;
        let mut member = aggregate;
        loop {
            let start = self.input.offset();
            let index = u64::from(self.input.number::<u32>(0)?);
            let types = &self.module.types;
            member = (types.member(member, index).filter(|_| Some(index) < types.member_count(member)))
                .ok_or_else(|| self.misplaced(member, &format!("there is no member {index} in"), start))?;
            self.operands.push(self.builder.body.imm(ty::I32, index));
            if !self.input.eat_list_comma() {
                break;
            }
        }
        node.ty = if node.opcode == op::INSERT_VALUE { aggregate } else { member };
        Ok(())
    }

    /// `label %name`, as the next successor.
    fn successor(&mut self) -> Result<()> {
        self.input.expect_word("label")?;
        let label = self.label()?;
        self.builder.add_successor(label);
        Ok(())
    }

    fn branch(&mut self, node: &mut Node) -> Result<()> {
        if self.input.peek() != b'l' {
            node.opcode = op::BRCOND;
            self.typed_operand()?;
            self.input.expect(b',')?;
            self.successor()?;
            self.input.expect(b',')?;
        }
        self.successor()
    }

    fn switch(&mut self) -> Result<()> {
        self.typed_operand()?;
        self.input.expect(b',')?;
        self.successor()?;
        self.input.expect(b'[')?;
        while !self.input.eat(b']') {
            self.typed_operand()?;
            self.input.expect(b',')?;
            self.successor()?;
        }
        Ok(())
    }

    fn ret(&mut self) -> Result<()> {
        match self.any_type()? {
            Type::VOID => Ok(()),
            ty => self.operand(ty),
        }
    }
}
