//! A kernel's arguments in memory: where each is, and a pass that reads all of them at once.
//!
//! The pass needs legal types. It replaces the loads at constant offsets from the arguments' address by a few wide loads
//! of whole words at the entry, or by the registers into which the launch has put the first words. It costs one walk.

use cranelift_entity::EntityRef;

use super::entry_value;
use crate::ir::{Access, Align, Block, Body, Builder, Function, Node, ParameterFlags, Replacements, Value, op, ty};
use crate::machine::Register;
use crate::{Context, Diagnostic, Result, Unit};

/// That of the first argument's address.
pub const BASE_ALIGN: Align = Align::of(16);
const MAX_BYTES: u64 = 1 << 24;
/// Loads move to the entry from other blocks only if no more words than this are read in all.
const MAX_HOISTED_WORDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub offset: u64,
    pub size: u64,
    pub align: Align,
}

/// The arguments lie like the fields of a struct. One that is passed by reference lies there itself.
pub fn layout(unit: &Unit, kernel: &Function) -> Result<Vec<Argument>> {
    if kernel.variadic || kernel.result.ty != crate::ir::Type::VOID {
        return Err(Diagnostic::new("a kernel can have neither a result nor variadic arguments"));
    }
    let (mut arguments, mut end) = (Vec::with_capacity(kernel.parameters.len()), 0u64);
    for parameter in &kernel.parameters {
        let attributes = &parameter.attributes;
        let by_reference = attributes.flags.contains(ParameterFlags::BY_REF);
        let ty = if by_reference { attributes.pointee } else { parameter.ty };
        let align = attributes.align.filter(|_| by_reference).unwrap_or(unit.layout.align(ty));
        let argument = Argument { offset: end.next_multiple_of(align.bytes()), size: unit.layout.size(ty), align };
        end = argument.offset + argument.size;
        let why = if attributes.flags.intersects(ParameterFlags::BY_VAL | ParameterFlags::FOREIGN_ABI) {
            "a kernel has no way to honour its attributes".to_owned()
        } else if !unit.layout.is_sized(ty) {
            "it has no size".to_owned()
        } else if end > MAX_BYTES {
            format!("the arguments take more than {MAX_BYTES} bytes")
        } else {
            arguments.push(argument);
            continue;
        };
        let ty = unit.module.types.display(ty);
        return Err(Diagnostic::new(format!("a parameter of type {ty} cannot be passed: {why}")));
    }
    Ok(arguments)
}

/// Where a launch puts a kernel's arguments.
pub struct Segment {
    /// The register that holds their address.
    pub address: Register,
    /// How many words may be read.
    pub words: usize,
    /// The registers that hold the first words.
    pub preloaded: std::ops::Range<u16>,
}

/// One result of a load from the segment.
struct Read {
    value: Value,
    offset: usize,
    bytes: usize,
    is_at_entry: bool,
}

impl Read {
    fn words(&self) -> std::ops::Range<usize> {
        self.offset / 4..(self.offset + self.bytes).div_ceil(4)
    }
}

pub fn run(body: &mut Body, cx: &Context, segment: &Segment) {
    let Some(base) = entry_value(body, segment.address) else { return };
    let mut reads = find_reads(body, base, segment.words);
    if reads.iter().map(|read| read.words().len()).sum::<usize>() > MAX_HOISTED_WORDS {
        reads.retain(|read| read.is_at_entry);
    }
    let mut needed = vec![false; reads.iter().map(|read| read.words().end).max().unwrap_or(0)];
    reads.iter().for_each(|read| needed[read.words()].fill(true));

    let mut out = Builder::new(body, Block::ENTRY);
    let rest = out.body.blocks[Block::ENTRY].insts.split_off(1);
    out.origin.offset = cx.symbol.offset;
    let mut words: Vec<Value> =
        segment.preloaded.clone().filter_map(|at| entry_value(out.body, Register(at))).collect();
    while let Some(gap) = needed.iter().skip(words.len()).position(|&needed| needed) {
        let (start, count) = next_load(&needed, words.len(), words.len() + gap, segment.words);
        let offset = 4 * start as u64;
        let address = if offset == 0 { base } else { out.binary_with(op::ADD, base, offset as i64) };
        let access =
            Access::new().with_space(cx.target.tables.parameter_space).with_invariant(true).with_element_bytes(4);
        let opcode = [op::LOAD, op::LOAD2, op::LOAD4, op::LOAD8][count.ilog2() as usize];
        let node = Node::new(opcode, ty::I32, out.origin).with_aux(access.with_align(BASE_ALIGN.at_offset(offset)));
        let load = out.body.add_with_results(node, &[ty::I32; 8][..count], &[address]);
        out.keep(load);
        words.resize(start, base);
        words.extend(out.body.results(load));
    }
    let mut replacements = Replacements::default();
    for read in &reads {
        replacements.set(read.value, extract(&mut out, read, &words[read.words()]));
    }
    body.blocks[Block::ENTRY].insts.extend(rest);
    body.replace_uses(&replacements);
    // What is left of each old load is unused, so that later passes need not look at it.
    let replaced: rustc_hash::FxHashSet<Value> = reads.iter().map(|read| body.definition(read.value)).collect();
    body.blocks[Block::ENTRY].insts.retain(|inst| !replaced.contains(inst));
}

/// The results that something uses, of the loads that can be replaced.
fn find_reads(body: &Body, base: Value, words: usize) -> Vec<Read> {
    let (mut is_used, mut reads) = (vec![false; body.value_count()], Vec::new());
    for (block, data) in &body.blocks {
        for &inst in &data.insts {
            let (node, operands) = (&body[inst], body.operands(inst));
            operands.iter().for_each(|operand| is_used[operand.index()] = true);
            if !matches!(node.opcode, op::LOAD | op::SEXTLOAD | op::LOAD2 | op::LOAD3 | op::LOAD4 | op::LOAD8) {
                continue;
            }
            let offset = match (body[operands[0]].opcode, body.operands(operands[0])) {
                _ if operands[0] == base => Some(0),
                (op::ADD, &[from, offset]) if from == base => body.as_unsigned(offset).filter(|&at| at < MAX_BYTES),
                _ => None,
            };
            let Some(offset) = offset.map(|offset| offset as usize) else { continue };
            let bytes = usize::from(node.access().element_bytes());
            if node.access().is_plain()
                && offset.is_multiple_of(bytes.min(4))
                && (bytes == 8) == (node.ty.bits() == 64)
                && offset + bytes * body.result_count(inst) <= 4 * words
            {
                let (offsets, is_at_entry) = ((offset..).step_by(bytes), block == Block::ENTRY);
                reads.extend(body.results(inst).zip(offsets).map(|(value, offset)| Read {
                    value,
                    offset,
                    bytes,
                    is_at_entry,
                }));
            }
        }
    }
    reads.retain(|read| is_used[read.value.index()]);
    reads
}

/// The first word and the length of the widest load that gets the word `first` and wastes no more than half.
fn next_load(needed: &[bool], loaded: usize, first: usize, limit: usize) -> (usize, usize) {
    // An even start keeps pairs aligned.
    let start = (first & !1).max(loaded);
    let wanted = |from: usize, count: usize| needed.iter().skip(from).take(count).filter(|&&needed| needed).count();
    let pays = |&count: &usize| {
        start.is_multiple_of(2)
            && start + count <= limit
            && wanted(start + count / 2, count / 2) > 0
            && wanted(start, count) >= (count / 2).max(2)
    };
    [8, 4, 2].into_iter().find(pays).map_or((first, 1), |count| (start, count))
}

fn extract(out: &mut Builder, read: &Read, words: &[Value]) -> Value {
    let (ty, load) = (out.body.ty(read.value), out.body.definition(read.value));
    let &[mut word] = words else { return out.inst(op::REGISTER_TUPLE, ty, words) };
    let (below, bits) = (8 * (read.offset % 4) as i64, 8 * read.bytes as i64);
    if out.body[load].opcode == op::SEXTLOAD {
        word = out.binary_with(op::SHL, word, 32 - bits - below);
        word = out.binary_with(op::SRA, word, 32 - bits);
    } else {
        if below != 0 {
            word = out.binary_with(op::SRL, word, below);
        }
        if bits < ty.bits().into() && below + bits < 32 {
            word = out.binary_with(op::AND, word, (1 << bits) - 1);
        }
    }
    let first = out.body.imm(ty::I32, 0);
    if ty == ty::I32 { word } else { out.inst(op::SUBREGISTER, ty, &[word, first]) }
}
