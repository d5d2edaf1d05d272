//! Prints instructions by their described syntax, with virtual registers.
//!
//! Needs a function that has left SSA form. Registers are numbered within their class as they are first printed.

use cranelift_entity::EntityRef;

use crate::ir::{Block, Body, Node, Value, op};
use crate::target::{InstructionInfo, OperandKind, Piece};
use crate::{Context, Diagnostic, Result};

/// How a back end spells what the descriptions do not.
pub trait Names {
    /// Writes the name of a `symbol` or a `slot`.
    fn address(&mut self, leaf: &Node, out: &mut Vec<u8>);
    fn label(&self, block: Block, out: &mut Vec<u8>);
}

/// The statements that were written, by where their text comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Instructions that a rule selected.
    pub from_rules: usize,
    /// The description's jump, where a branch cannot fall through.
    pub jumps: usize,
    pub inline_asm: usize,
    /// Instructions that a back end's own code spells.
    pub by_hand: usize,
}

impl Counts {
    pub fn total(&self) -> usize {
        self.from_rules + self.jumps + self.inline_asm + self.by_hand
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.from_rules += other.from_rules;
        self.jumps += other.jumps;
        self.inline_asm += other.inline_asm;
        self.by_hand += other.by_hand;
    }
}

#[inline]
pub fn write_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// A register's name, padded so that it is copied with one move.
#[derive(Clone, Copy, Default)]
struct RegisterName {
    bytes: [u8; 15],
    len: u8,
}

pub struct TextWriter<'a, N> {
    pub out: Vec<u8>,
    pub counts: Counts,
    /// How many registers of each class have been named.
    pub register_counts: Vec<u32>,
    /// For each predicate, whether an instruction that was written requires it.
    pub required: [bool; 256],
    pub names: N,
    body: &'a Body,
    cx: &'a Context<'a>,
    registers: Vec<RegisterName>,
}

impl<'a, N: Names> TextWriter<'a, N> {
    pub fn new(body: &'a Body, cx: &'a Context<'a>, names: N) -> Self {
        TextWriter {
            out: Vec::with_capacity(32 * body.blocks.values().map(|block| block.insts.len()).sum::<usize>()),
            counts: Counts::default(),
            register_counts: vec![0; cx.target.tables.classes.len()],
            required: [false; 256],
            registers: vec![RegisterName::default(); body.value_count()],
            names,
            body,
            cx,
        }
    }

    /// Writes a selected instruction of `block` on a line. A branch falls through to the next block where it can.
    pub fn instruction(&mut self, inst: Value, block: Block) {
        let (target, body) = (self.cx.target, self.body);
        let info = |opcode| target.instruction(opcode).expect("every node has been selected");
        let (own, next) = (info(body[inst].opcode), Block::new(block.index() + 1));
        let successors = if inst == body.terminator(block) { &body.blocks[block].successors[..] } else { &[] };
        match (successors, own.opposite) {
            (&[only], _) if only == next => return,
            (&[taken, other], Some(opposite)) if taken == next => self.line(info(opposite), inst, other),
            (&[taken, other], _) if other != next => {
                self.line(own, inst, taken);
                self.line(info(target.tables.jump), inst, other);
                self.counts.jumps += 1;
            }
            _ => self.line(own, inst, successors.first().copied().unwrap_or(next)),
        }
        self.counts.from_rules += 1;
    }

    fn line(&mut self, info: &InstructionInfo, inst: Value, label: Block) {
        info.requires.iter().for_each(|&predicate| self.required[usize::from(predicate)] = true);
        let start = self.out.len();
        self.out.push(b'\t');
        for piece in info.syntax {
            match *piece {
                Piece::Text(text) => self.out.extend_from_slice(text.as_bytes()),
                Piece::Output(index) => self.register(Value::new(inst.index() + usize::from(index))),
                Piece::Input(index) => {
                    self.operand(self.body.operand(inst, index.into()), info.operands[usize::from(index)])
                }
                Piece::Label => self.names.label(label, &mut self.out),
            }
        }
        self.cx.written(self.body[inst].origin.offset, &self.out[start..]);
        self.out.push(b'\n');
    }

    /// Writes a register, a symbol, or a constant in decimal.
    pub fn value(&mut self, value: Value) {
        self.operand(value, &OperandKind::member_of(&[]));
    }

    #[inline]
    fn operand(&mut self, value: Value, kind: &OperandKind) {
        let node = &self.body[value];
        match node.opcode {
            op::IMM if !kind.members.is_empty() => match kind.members[node.aux as usize] {
                "" => {}
                text => self.out.extend_from_slice(text.as_bytes()),
            },
            op::IMM if kind.omit_zero && node.aux == 0 => {}
            op::IMM => {
                self.out.extend_from_slice(kind.prefix.as_bytes());
                let digit = |position: u8| b"0123456789ABCDEF"[(node.aux >> (4 * position) & 15) as usize];
                self.out.extend((0..kind.hex_digits).rev().map(digit));
                if kind.hex_digits == 0 {
                    write_number(&mut self.out, self.body.as_signed(value).unwrap_or_default());
                }
            }
            op::SYMBOL | op::SLOT => self.names.address(node, &mut self.out),
            _ => self.register(value),
        }
    }

    #[inline]
    fn register(&mut self, value: Value) {
        let (name, start) = (&mut self.registers[value.index()], self.out.len());
        if name.len != 0 {
            self.out.extend_from_slice(&name.bytes);
            return self.out.truncate(start + usize::from(name.len));
        }
        let class = usize::from(self.cx.target.class_of(self.body.ty(value)).expect("every type is legal"));
        self.out.extend_from_slice(self.cx.target.tables.classes[class].prefix.as_bytes());
        write_number(&mut self.out, self.register_counts[class]);
        self.register_counts[class] += 1;
        name.len = (self.out.len() - start) as u8;
        name.bytes[..self.out.len() - start].copy_from_slice(&self.out[start..]);
    }

    /// Writes the text of inline assembly, with its operands in place of `$N`. `unique` stands for `${:uid}`.
    pub fn inline_asm(&mut self, inst: Value, unique: impl std::fmt::Display) -> Result<()> {
        let node = &self.body[inst];
        let mut rest = &self.body.asms[node.asm().index() as usize].text[..];
        let (result_count, operands) = (self.body.result_count(inst), self.body.operands(inst));
        let bad = || Diagnostic::at(node.origin.offset, "a `$` in the inline assembly names none of its operands");
        self.out.push(b'\t');
        while let Some(dollar) = memchr::memchr(b'$', rest) {
            self.out.extend_from_slice(&rest[..dollar]);
            let reference;
            (reference, rest) = match &rest[dollar + 1..] {
                [b'{', tail @ ..] => {
                    memchr::memchr(b'}', tail).map(|end| (&tail[..end], &tail[end + 1..])).ok_or_else(bad)?
                }
                tail @ [b'$' | b'(' | b')' | b'|', ..] => tail.split_at(1),
                tail => tail.split_at(tail.iter().take_while(|byte| byte.is_ascii_digit()).count()),
            };
            match reference {
                b"$" | b"|" => self.out.extend_from_slice(reference),
                b"(" => self.out.push(b'{'),
                b")" => self.out.push(b'}'),
                b":uid" => self.out.extend_from_slice(unique.to_string().as_bytes()),
                _ => {
                    let number = reference.strip_suffix(b":r").or(reference.strip_suffix(b":c")).unwrap_or(reference);
                    let index: usize =
                        str::from_utf8(number).ok().and_then(|text| text.parse().ok()).ok_or_else(bad)?;
                    match index.checked_sub(result_count) {
                        Some(input) => self.value(*operands.get(input).ok_or_else(bad)?),
                        None => self.register(Value::new(inst.index() + index)),
                    }
                }
            }
        }
        self.out.extend_from_slice(rest);
        self.out.push(b'\n');
        self.counts.inline_asm += 1;
        Ok(())
    }
}
