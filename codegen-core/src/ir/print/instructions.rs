//! One instruction, in LLVM's syntax if it has the shape of one of LLVM's.

use std::fmt::{self, Display, Formatter};

use super::function::Printer;
use super::globals::{attributes, convention};
use super::metadata::Nodes;
use super::{list, when};
use crate::ir::{
    Access, BlockData, CondCode, Flags, Node, Ordering, ParameterAttributes, Type, Value, display_string, op, ty,
};
use crate::llvm::keywords::{self, ATOMICS, FlagSet, Form, Instruction};
use crate::target::Properties;

/// The words for those of `flags` that are in `sets`, each after a space.
fn flag_words(mut flags: Flags, sets: &[FlagSet]) -> String {
    let mut text = String::new();
    for (word, meaning) in sets.iter().flat_map(|set| set.words()) {
        if flags.contains(*meaning) {
            flags -= *meaning;
            text += &format!(" {}", word.escape_ascii());
        }
    }
    text
}

impl Printer<'_> {
    /// Writes what follows the names of the results.
    pub fn write_instruction(&self, inst: Value, block: &BlockData, f: &mut Formatter<'_>) -> fmt::Result {
        let (node, operands) = (&self.body[inst], self.body.operands(inst));
        let (ty, access) = (self.ty(node.ty), || node.access());
        let instruction = Instruction::of(node.opcode);
        let head = instruction.map(|instruction| head(instruction, node)).unwrap_or_default();
        let atomic = || when(access().ordering() != Ordering::NotAtomic, " atomic");
        let volatile = || when(access().volatile(), " volatile");
        match (node.opcode, operands, &block.successors[..]) {
            (op::BR, [], [to]) => write!(f, "br label %{to}"),
            (op::BRCOND, &[test], [yes, no]) => write!(f, "br {}, label %{yes}, label %{no}", self.typed(test)),
            (op::SWITCH, [value, cases @ ..], [default, targets @ ..]) if cases.len() == targets.len() => {
                writeln!(f, "switch {}, label %{default} [", self.typed(*value))?;
                for (&case, to) in cases.iter().zip(targets) {
                    writeln!(f, "    {}, label %{to}", self.typed(case))?;
                }
                f.write_str("  ]")
            }
            (op::RET, [], _) => f.write_str("ret void"),
            (op::PHI, _, _) if operands.len() == block.predecessors.len() => {
                let entries = operands.iter().zip(&block.predecessors);
                write!(f, "{head} {ty} {}", list(entries.map(|(&v, from)| format!("[ {}, %{from} ]", self.value(v)))))
            }
            (op::SETCC, &[a, b, code], _) if let Some(code) = CondCode::ALL.get(self.body[code].aux as usize) => {
                let word = if self.body.ty(a).element().is_float() { "fcmp" } else { "icmp" };
                let flags = flag_words(node.flags, &[FlagSet::FastMath, FlagSet::SameSign]);
                write!(f, "{word}{flags} {} {}, {}", code.text(), self.typed(a), self.value(b))
            }
            (op::ALLOCA, &[count], _) => self.write_alloca(node, count, f),
            (op::LOAD, &[address], _) => {
                write!(f, "load{}{} {ty}, {}{}", atomic(), volatile(), self.typed(address), self.facts(node))
            }
            (op::STORE, &[address, value], _) => {
                write!(f, "store{}{} {}{}", atomic(), volatile(), self.typed_list(&[value, address]), self.facts(node))
            }
            (op::FENCE, [], _) => write!(f, "fence{}", self.synchronization(access())),
            (op::CMPXCHG, _, _) => write!(f, "cmpxchg{} {}{}", volatile(), self.typed_list(operands), self.facts(node)),
            (opcode, _, _) if let Some(word) = keywords::word(ATOMICS, opcode) => {
                write!(f, "atomicrmw{} {word} {}{}", volatile(), self.typed_list(operands), self.facts(node))
            }
            (op::CALL, [callee, arguments @ ..], _) => self.write_call(node, &head, *callee, arguments, f),
            (op::INLINE_ASM, _, _) => self.write_asm(inst, f),
            (op::VA_ARG, &[address], _) => write!(f, "va_arg {}, {ty}", self.typed(address)),
            (_, &[a, b], _)
                if instruction.is_some_and(|instruction| instruction.form == Form::Binary)
                    && [a, b].map(|value| self.body.ty(value)) == [node.ty; 2] =>
            {
                write!(f, "{head} {ty} {}, {}", self.value(a), self.value(b))
            }
            _ if let Some(text) = self.operand_text(inst) => write!(f, "{head} {text}"),
            _ => self.write_other(inst, block, f),
        }
    }

    pub fn write_expression(&self, value: Value, f: &mut Formatter<'_>) -> fmt::Result {
        let node = &self.body[value];
        let head = Instruction::of(node.opcode).map(|instruction| head(instruction, node)).unwrap_or_default();
        let text = self.operand_text(value).unwrap_or_else(|| self.typed_list(self.body.operands(value)).to_string());
        write!(f, "{head} ({text})")
    }

    /// The operands of the instructions that are written alike as constant expressions.
    fn operand_text(&self, inst: Value) -> Option<String> {
        let (node, operands) = (&self.body[inst], self.body.operands(inst));
        let indices = |indices: &[Value]| list(indices.iter().map(|&index| self.body[index].aux)).to_string();
        Some(match (node.opcode, Instruction::of(node.opcode)?.form, operands) {
            (_, Form::Cast, &[source]) => format!("{} to {}", self.typed(source), self.ty(node.ty)),
            (_, Form::Typed(_), _) => self.typed_list(operands).to_string(),
            (op::GETELEMENTPTR, ..) => format!("{}, {}", self.ty(node.source_type()), self.typed_list(operands)),
            (op::SHUFFLE, _, [_, _, mask @ ..]) => {
                let mask_type = self.ty(ty::I32.with_lanes(node.ty.lanes()));
                format!("{}, {mask_type} <{}>", self.typed_list(&operands[..2]), self.typed_list(mask))
            }
            (op::EXTRACT_VALUE, _, [aggregate, path @ ..]) => format!("{}, {}", self.typed(*aggregate), indices(path)),
            (op::INSERT_VALUE, _, [_, _, path @ ..]) => {
                format!("{}, {}", self.typed_list(&operands[..2]), indices(path))
            }
            _ => return None,
        })
    }

    /// `name results (operands)`, and whatever else the node holds.
    fn write_other(&self, inst: Value, block: &BlockData, f: &mut Formatter<'_>) -> fmt::Result {
        use FlagSet::{Disjoint, Exact, FastMath, NonNegative, SameSign, Wrap};
        let (node, operands) = (&self.body[inst], self.body.operands(inst));
        let info = self.target.map_or(crate::ir::NODES.get(usize::from(node.opcode.0)), |t| t.node(node.opcode));
        match info {
            Some(info) => f.write_str(info.name)?,
            None => write!(f, "opcode{}", node.opcode.0)?,
        }
        f.write_str(&flag_words(node.flags, &[Wrap, Exact, Disjoint, NonNegative, SameSign, FastMath]))?;
        let properties = self.properties(node);
        f.write_str(when(properties.contains(Properties::HAS_ACCESS) && node.access().volatile(), " volatile"))?;
        if node.ty != Type::VOID {
            let types: Vec<_> = self.body.results(inst).map(|result| self.ty(self.body.ty(result))).collect();
            write!(f, " {} ({})", list(&types), self.typed_list(operands))?;
        } else if !operands.is_empty() {
            write!(f, " {}", self.typed_list(operands))?;
        }
        if block.insts.last() == Some(&inst) && !block.successors.is_empty() {
            write!(f, " to {}", list(block.successors.iter().map(|to| format!("%{to}"))))?;
        }
        if properties.contains(Properties::HAS_ACCESS) {
            self.facts(node).fmt(f)?;
        } else if matches!(node.opcode, op::MEMCPY | op::MEMMOVE | op::MEMSET) {
            let (transfer, volatile) = (node.transfer(), when(node.transfer().volatile(), ", volatile"));
            let (to, from) = (transfer.destination_align().bytes(), transfer.source_align().bytes());
            write!(f, ", align {to}, source align {from}{volatile}")?;
        } else if node.aux != 0 {
            write!(f, ", aux {}", node.aux)?;
        }
        Ok(())
    }

    fn properties(&self, node: &Node) -> Properties {
        self.target.map_or(Properties::empty(), |target| target.properties(node.opcode))
    }

    fn write_alloca(&self, node: &Node, count: Value, f: &mut Formatter<'_>) -> fmt::Result {
        let object = node.stack_object();
        write!(f, "alloca {}", self.ty(object.ty()))?;
        if self.body.as_unsigned(count) != Some(1) || self.body.ty(count) != ty::I32 {
            write!(f, ", {}", self.typed(count))?;
        }
        if !object.natural_align() {
            write!(f, ", align {}", object.align().bytes())?;
        }
        if node.ty.space() != 0 {
            write!(f, ", addrspace({})", node.ty.space())?;
        }
        Ok(())
    }

    /// The scope and the orderings, each after a space. A target numbers the scopes its own way.
    fn synchronization(&self, access: Access) -> impl Display {
        fmt::from_fn(move |f| {
            let orderings = [access.ordering(), access.failure_ordering()];
            match self.module.scopes.get(usize::from(access.scope())) {
                _ if access.ordering() == Ordering::NotAtomic => {}
                Some(name) if self.target.is_none() && name.is_empty() => {}
                Some(name) if self.target.is_none() => write!(f, " syncscope({})", display_string(name))?,
                _ => write!(f, " syncscope({})", access.scope())?,
            }
            orderings.iter().filter(|&&o| o != Ordering::NotAtomic).try_for_each(|o| write!(f, " {}", o.text()))
        })
    }

    /// What follows the operands of an access.
    fn facts(&self, node: &Node) -> impl Display {
        let access = node.access();
        fmt::from_fn(move |f| {
            self.synchronization(access).fmt(f)?;
            if !access.natural_align() {
                write!(f, ", align {}", access.align().bytes())?;
            }
            if self.target.is_none() {
                return Ok(());
            }
            let numbers =
                [("space", access.space()), ("bytes", access.element_bytes().into()), ("object", access.object())];
            numbers.iter().filter(|row| row.1 != 0).try_for_each(|(name, number)| write!(f, ", {name} {number}"))?;
            let words = [
                ("invariant", access.invariant()),
                ("uniform", access.uniform()),
                ("nontemporal", access.nontemporal()),
            ];
            words.iter().filter(|row| row.1).try_for_each(|(word, _)| write!(f, ", {word}"))
        })
    }

    fn write_call(
        &self,
        node: &Node,
        head: &str,
        callee: Value,
        arguments: &[Value],
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        let (info, types) = (&self.body.calls[node.aux as usize], &self.module.types);
        write!(f, "{}{head} {}", when(info.must_tail, "musttail "), convention(info.convention))?;
        attributes(types, &info.result).fmt(f)?;
        let pointer = self.body.ty(callee);
        if pointer.is_pointer() && pointer.space() != 0 {
            write!(f, "addrspace({}) ", pointer.space())?;
        }
        write!(f, "{} ", self.ty(node.ty))?;
        if let Some(count) = info.fixed_arguments {
            let fixed = arguments.iter().take(count as usize).map(|&value| self.ty(self.body.ty(value)).to_string());
            write!(f, "({}) ", list(fixed.chain(["...".to_owned()])))?;
        }
        let none = ParameterAttributes::default();
        let argument = |(index, &value): (usize, &Value)| {
            let attributes = attributes(types, info.arguments.get(index).unwrap_or(&none));
            format!("{} {attributes}{}", self.ty(self.body.ty(value)), self.value(value))
        };
        write!(f, "{}({})", self.value(callee), list(arguments.iter().enumerate().map(argument)))
    }

    fn write_asm(&self, inst: Value, f: &mut Formatter<'_>) -> fmt::Result {
        let node = &self.body[inst];
        let (facts, asm) = (node.asm(), &self.body.asms[node.asm().index() as usize]);
        let further = self.body.results(inst).skip(1).map(|result| self.body.ty(result));
        let types: Vec<_> = [node.ty].into_iter().chain(further).map(|ty| self.ty(ty)).collect();
        let (flags, side_effects) = (flag_words(node.flags, &[FlagSet::FastMath]), facts.side_effects());
        write!(f, "call{flags} {} asm {}", list(&types), when(side_effects, "sideeffect "))?;
        write!(f, "{}, {}", display_string(&asm.text), display_string(&asm.constraints))?;
        // LLVM wants a type for what an indirect operand points to.
        let inputs = asm.constraints.split(|&byte| byte == b',').filter(|c| !c.starts_with(b"=") || c.contains(&b'*'));
        let indirect = inputs.map(|constraint| constraint.contains(&b'*')).chain(std::iter::repeat(false));
        let arguments = self.body.operands(inst).iter().zip(indirect).map(|(&value, is_indirect)| {
            format!("{} {}{}", self.ty(self.body.ty(value)), when(is_indirect, "elementtype(i8) "), self.value(value))
        });
        write!(f, "({})", list(&arguments.collect::<Vec<_>>()))?;
        write!(f, "{}{}", when(facts.convergent(), " convergent"), when(!facts.touches_memory(), " memory(none)"))
    }

    /// Writes the facts that LLVM keeps in metadata.
    pub fn write_attachments(&self, inst: Value, nodes: Option<&mut Nodes<'_>>, f: &mut Formatter<'_>) -> fmt::Result {
        let node = &self.body[inst];
        let no_unroll = node.flags.contains(Flags::NO_UNROLL);
        let Some(nodes) = nodes else { return f.write_str(when(no_unroll, ", nounroll")) };
        if matches!(node.opcode, op::LOAD | op::STORE) {
            f.write_str(when(node.access().invariant(), ", !invariant.load !{}"))?;
            f.write_str(when(node.access().nontemporal(), ", !nontemporal !{i32 1}"))?;
        }
        if no_unroll {
            write!(f, ", !llvm.loop !{}", nodes.rolled_loop())?;
        }
        if node.origin.line != 0 {
            write!(f, ", !dbg !{}", nodes.location(node.origin.line))?;
        }
        Ok(())
    }
}

/// The word of an instruction with its flags.
fn head(instruction: &Instruction, node: &Node) -> String {
    format!("{}{}", instruction.word.escape_ascii(), flag_words(node.flags, &[instruction.flags]))
}
