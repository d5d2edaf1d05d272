//! Rewrites a function so that it holds only the types and operations that the target has.
//!
//! Needs resolved code with its blocks in reverse postorder, and a target on which `i1` is legal. Afterwards every value
//! has a legal type, pointers are integers, stack objects are slots, and each access states its element size. Control
//! flow is unchanged. Instructions that nothing uses any more are left for selection to drop.
//!
//! It is one forward walk. Each instruction, old or new, takes the path in `emit`; one that is legal already stays in
//! place. A value whose type is not legal becomes a `bundle` of smaller values, as `pieces` describes.

mod addresses;
mod aggregates;
mod bits;
mod emit;
mod floats;
mod fold;
mod limbs;
mod memory;
mod numbering;
mod phis;
mod pieces;
mod promote;
mod vectors;
mod words;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use crate::ir::{Block, Body, Node, Origin, Type, Value, op};
use crate::{Context, Diagnostic, Result};

/// The most nodes that one instruction of the source may turn into.
const MAX_GROWTH: usize = 1 << 20;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let mut legalizer = Legalizer::new(body, cx);
    for block in legalizer.body.blocks.keys() {
        legalizer.walk(block)?;
    }
    legalizer.finish_phis()
}

struct Legalizer<'a> {
    body: &'a mut Body,
    cx: &'a Context<'a>,
    types: pieces::LegalTypes<'a>,
    /// For each value of the source.
    sources: Vec<Source>,
    known_zero: Vec<u64>,
    /// Absent unless the code is to be optimized.
    numbering: Option<numbering::Numbering>,
    lanes: vectors::LaneMemory,
    open_phis: Vec<phis::OpenPhi>,
    /// Where new instructions go, and where they come from.
    block: Block,
    origin: Origin,
    /// How many rewrites enclose the current one.
    depth: u32,
    value_limit: usize,
}

#[derive(Clone, Copy)]
struct Source {
    /// The type as it was before pointers became integers.
    ty: Type,
    replacement: PackedOption<Value>,
}

impl<'a> Legalizer<'a> {
    fn new(body: &'a mut Body, cx: &'a Context<'a>) -> Self {
        let count = body.value_count();
        let source = |index| Source { ty: body.ty(Value::new(index)), replacement: None.into() };
        Legalizer {
            cx,
            types: pieces::LegalTypes::new(cx.target.legal_types()),
            sources: (0..count).map(source).collect(),
            known_zero: vec![0; 2 * count],
            numbering: cx.options.optimize.then(|| numbering::Numbering::new(body)),
            lanes: vectors::LaneMemory::default(),
            open_phis: Vec::new(),
            block: Block::ENTRY,
            origin: Origin::default(),
            depth: 0,
            value_limit: 0,
            body,
        }
    }

    fn walk(&mut self, block: Block) -> Result<()> {
        self.block = block;
        let insts = &mut self.body.blocks[block].insts;
        for inst in std::mem::replace(insts, Vec::with_capacity(insts.len() + insts.len() / 4)) {
            self.begin(inst);
            let count = self.body.result_count(inst);
            for result in inst.index()..inst.index() + count {
                let node = &mut self.body[Value::new(result)];
                node.ty = self.cx.layout.flatten(node.ty);
            }
            let replacement = self.visit(inst)?;
            for index in 0..count {
                let value = if count == 1 { replacement } else { self.result(replacement, index) };
                self.sources[inst.index() + index].replacement = value.into();
            }
        }
        Ok(())
    }

    /// Attributes the nodes that follow to an instruction of the source.
    #[inline]
    fn begin(&mut self, inst: Value) {
        self.origin = self.body[inst].origin;
        self.value_limit = self.body.value_count() + MAX_GROWTH;
    }

    #[inline]
    fn visit(&mut self, inst: Value) -> Result<Value> {
        match self.body[inst].opcode {
            op::PHI => self.phi(inst),
            op::ADDRSPACECAST => self.space_cast(inst),
            _ => {
                for index in 0..self.body.operands(inst).len() {
                    let operand = self.replacement(self.body.operand(inst, index))?;
                    self.body.operands_mut(inst)[index] = operand;
                }
                self.legalize(inst)
            }
        }
    }

    /// What stands for a value of the source. A constant vector may need instructions.
    #[inline]
    fn replacement(&mut self, value: Value) -> Result<Value> {
        match self.sources[value.index()].replacement.expand() {
            Some(replacement) => Ok(replacement),
            None => self.nested(|this| this.replace_leaf(value)),
        }
    }

    fn replace_leaf(&mut self, leaf: Value) -> Result<Value> {
        let Node { opcode, aux, ty: source_type, .. } = self.body[leaf];
        let ty = self.cx.layout.flatten(source_type);
        let replacement = match opcode {
            op::IMM | op::UNDEF | op::WIDE_CONSTANT | op::BYTES_CONSTANT if ty == source_type => leaf,
            op::IMM => self.body.imm(ty, aux),
            op::UNDEF => self.body.undef(ty),
            op::SYMBOL | op::SLOT if self.types.contains(ty) => {
                let address = self.body.leaf(opcode, ty, aux);
                self.record_known_bits(address);
                address
            }
            op::ZERO_CONSTANT => return self.zero(ty),
            op::AGGREGATE_CONSTANT => {
                let members = self.body.operands(leaf).to_vec();
                let members = members.iter().map(|&member| self.replacement(member)).collect::<Result<Vec<_>>>()?;
                return if ty.is_vector() { self.vector(ty, &members) } else { Ok(self.bundle(ty, &members)) };
            }
            _ => return Err(self.unsupported(opcode, source_type)),
        };
        self.sources[leaf.index()].replacement = replacement.into();
        Ok(replacement)
    }

    #[cold]
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.origin.offset, message)
    }

    #[cold]
    fn unsupported(&self, opcode: crate::ir::Opcode, ty: Type) -> Diagnostic {
        let name = self.cx.target.node(opcode).map_or("an instruction", |node| node.name);
        self.error(format!("`{name}` on `{}` is not supported", self.cx.module.types.display(ty)))
    }
}
