//! A function's text: its declarations, labels, line marks and calls, around the instructions that the tables print.

use tdforge_codegen_core::emit::{self, Counts, TextWriter, write_number};
use tdforge_codegen_core::ir::{Block, Body, Flags, Line, Node, Slot, SlotKind, SymbolId, Value, op};
use tdforge_codegen_core::{Context, Result};

use super::names::Names;
use super::{put, signature};

pub struct Code {
    /// Up to the first statement. It is written last, when the registers have been counted.
    pub head: Vec<u8>,
    pub body: Vec<u8>,
    pub counts: Counts,
    /// The symbols that it names.
    pub symbols: Vec<SymbolId>,
    /// As [`TextWriter::required`].
    pub required: [bool; 256],
}

struct Spelling<'a> {
    names: &'a Names<'a>,
    slots: &'a [Slot],
    symbols: Vec<SymbolId>,
}

impl emit::Names for Spelling<'_> {
    fn address(&mut self, leaf: &Node, out: &mut Vec<u8>) {
        if leaf.opcode == op::SLOT {
            return signature::write_slot_name(out, self.names, self.slots[leaf.aux as usize].kind, leaf.aux);
        }
        // A name that is no identifier is refused where the symbol is declared.
        let id = SymbolId::from_u32(leaf.aux as u32);
        out.extend_from_slice(self.names.symbol(id).unwrap_or_default().as_bytes());
        self.symbols.push(id);
    }

    fn label(&self, block: Block, out: &mut Vec<u8>) {
        out.extend_from_slice(self.names.prefix.as_bytes());
        out.extend_from_slice(b"BB");
        write_number(out, block.as_u32());
    }
}

type Writer<'a> = TextWriter<'a, Spelling<'a>>;

pub fn write(id: SymbolId, body: &Body, cx: &Context, names: &Names) -> Result<Code> {
    let mut writer = TextWriter::new(body, cx, Spelling { names, slots: &body.slots, symbols: Vec::new() });
    let mut line = Line::default();
    for (block, data) in body.blocks.iter() {
        if block != Block::ENTRY {
            emit::Names::label(&writer.names, block, &mut writer.out);
            writer.out.extend_from_slice(b":\n");
        }
        let forbids_unrolling =
            |&from: &Block| from >= block && body[body.terminator(from)].flags.contains(Flags::NO_UNROLL);
        if data.predecessors.iter().any(forbids_unrolling) {
            writer.out.extend_from_slice(b"\t.pragma \"nounroll\";\n");
        }
        for &inst in &data.insts {
            let node = &body[inst];
            if node.origin.line != 0 && line != cx.module.lines[node.origin.line as usize] {
                line = cx.module.lines[node.origin.line as usize];
                write_line(&mut writer.out, line);
            }
            let start = writer.out.len();
            match node.opcode {
                op::CALL_BEGIN => begin_call(&mut writer.out, cx, names, call_slots(body, inst)),
                op::CALL => call(&mut writer, cx, body, inst),
                op::CALL_END => writer.out.extend_from_slice(b"\t}\n"),
                op::INLINE_ASM => writer.inline_asm(inst, format_args!("{}_{}", id.as_u32(), inst.as_u32()))?,
                _ => writer.instruction(inst, block),
            }
            if matches!(node.opcode, op::CALL | op::INLINE_ASM) {
                cx.written(node.origin.offset, &writer.out[start..]);
            }
        }
    }
    writer.out.extend_from_slice(b"}\n");

    let mut head = vec![b'\n'];
    signature::write_head(&mut head, cx, names, id, cx.function)?;
    if cx.is_kernel {
        signature::write_launch_bounds(&mut head, cx, cx.function, &mut writer.required)?;
    }
    head.extend_from_slice(b"\n{\n");
    for (slot, index) in body.slots.iter().zip(0..).filter(|entry| entry.0.kind == SlotKind::Stack) {
        declare(&mut head, cx, names, slot, index);
    }
    for (class, count) in cx.target.tables.classes.iter().zip(&writer.register_counts).filter(|entry| *entry.1 != 0) {
        put!(head, "\t.reg {} {}<{count}>;\n", class.text, class.prefix);
    }
    Ok(Code { head, body: writer.out, counts: writer.counts, symbols: writer.names.symbols, required: writer.required })
}

fn write_line(out: &mut Vec<u8>, line: Line) {
    out.extend_from_slice(b"\t.loc");
    for number in [line.file + 1, line.line, line.column] {
        out.push(b' ');
        write_number(out, number);
    }
    out.push(b'\n');
}

fn declare(out: &mut Vec<u8>, cx: &Context, names: &Names, slot: &Slot, index: u64) {
    out.push(b'\t');
    signature::write_slot(out, cx, slot, None, |out| signature::write_slot_name(out, names, slot.kind, index));
    out.extend_from_slice(b";\n");
}

fn call_slots(body: &Body, inst: Value) -> &[Slot] {
    let range = &body.calls[body[inst].aux as usize].slots;
    &body.slots[range.start as usize..range.end as usize]
}

fn begin_call(out: &mut Vec<u8>, cx: &Context, names: &Names, slots: &[Slot]) {
    out.extend_from_slice(b"\t{\n");
    slots.iter().for_each(|slot| declare(out, cx, names, slot, 0));
}

fn call(writer: &mut Writer, cx: &Context, body: &Body, inst: Value) {
    let (callee, slots, names) = (body.operand(inst, 0), call_slots(body, inst), writer.names.names);
    let is_direct = body[callee].opcode == op::SYMBOL;
    let prototype = format_args!("{}prototype{}", names.prefix, inst.as_u32());
    if !is_direct {
        put!(writer.out, "\t{prototype}: .callprototype ");
        signature::write_prototype(&mut writer.out, cx, slots, "_ ", None, |_, out| out.push(b'_'));
        writer.out.extend_from_slice(b";\n");
    }
    // `.uni` promises that the threads that run the call agree on the callee.
    writer.out.extend_from_slice(if is_direct { b"\tcall.uni " } else { b"\tcall " });
    let (arguments, result) = slots.split_at(slots.partition_point(|slot| slot.kind != SlotKind::CallResult));
    let list = |out: &mut Vec<u8>, slots: &[Slot]| {
        out.push(b'(');
        for (index, slot) in slots.iter().enumerate() {
            out.extend_from_slice(if index == 0 { b"" } else { b", " });
            signature::write_slot_name(out, names, slot.kind, 0);
        }
        out.push(b')');
    };
    if !result.is_empty() {
        list(&mut writer.out, result);
        writer.out.extend_from_slice(b", ");
    }
    writer.value(callee);
    writer.out.extend_from_slice(b", ");
    list(&mut writer.out, arguments);
    if !is_direct {
        put!(writer.out, ", {prototype}");
    }
    writer.out.extend_from_slice(b";\n");
    writer.counts.by_hand += 1;
}
