//! The nodes and blocks of one function, and the means to change them.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Align, CondCode, Convention, Node, Opcode, Origin, ParameterAttributes, Type, Value, op, ty};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "bb");

impl Block {
    pub const ENTRY: Block = Block(0);
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Phis first, and one terminator last.
    pub insts: Vec<Value>,
    pub successors: SmallVec<[Block; 4]>,
    /// One entry for each edge, in the order of the phis' operands. Edges from one block carry equal values.
    pub predecessors: SmallVec<[Block; 4]>,
}

/// What a call site says beyond its operands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallInfo {
    pub convention: Convention,
    /// If the callee is variadic, the number of its fixed parameters.
    pub fixed_arguments: Option<u32>,
    pub result: ParameterAttributes,
    /// By position. Arguments past its end have no attributes.
    pub arguments: Vec<ParameterAttributes>,
    /// It is marked `tail` or `musttail`: the callee uses none of the caller's stack objects.
    pub may_tail: bool,
    pub must_tail: bool,
    /// After lowering: the slots of the arguments, then that of the result.
    pub slots: std::ops::Range<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InlineAsm {
    pub text: Box<[u8]>,
    pub constraints: Box<[u8]>,
}

/// A named area of memory that belongs to one function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub kind: SlotKind,
    pub size: u64,
    pub align: Align,
    /// The type that it is declared with, or `None` for an array of bytes.
    pub scalar: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Stack,
    /// The function's parameter at this position.
    Parameter(u32),
    Result,
    /// An argument of a call that the function makes.
    CallArgument(u32),
    CallResult,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    nodes: Vec<Node>,
    operands: Vec<Value>,
    leaves: FxHashMap<(Opcode, Type, u64), Value>,
    /// A bit for each generic opcode that was ever added, so that a pass with nothing to do can skip its walk.
    seen: [u64; 4],
    /// [`Block::ENTRY`] has no predecessors.
    pub blocks: PrimaryMap<Block, BlockData>,
    pub arguments: Vec<Value>,
    pub calls: Vec<CallInfo>,
    pub asms: Vec<InlineAsm>,
    pub bytes: Vec<Box<[u8]>>,
    pub slots: Vec<Slot>,
    pub pins: Vec<crate::machine::Pins>,
    /// The size and alignment of the stack objects, once they have their places.
    pub frame: (u32, Align),
}

impl Index<Value> for Body {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Body {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}

impl Body {
    /// The size of a side table indexed by value.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes);
        self.operands.reserve(2 * nodes);
        self.leaves.reserve((nodes / 4).min(200));
    }

    /// Adds a node. The caller puts it in a block, unless it is a leaf.
    #[inline]
    pub fn add(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = Value::new(self.nodes.len());
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
        self.note(node.opcode);
        self.nodes.push(Node { first_operand, operand_count, ..node });
        value
    }

    /// Adds an instruction with any number of results, whose types replace `node.ty`.
    pub fn add_with_results(&mut self, node: Node, results: &[Type], operands: &[Value]) -> Value {
        let value = self.add(Node { ty: results.first().copied().unwrap_or(Type::VOID), ..node }, operands);
        for (distance, &ty) in results.iter().enumerate().skip(1) {
            self.add(Node::new(op::RESULT, ty, node.origin).with_aux(distance as u64), &[]);
        }
        value
    }

    /// Turns an instruction into another that has the same results.
    #[inline]
    pub fn change(&mut self, inst: Value, opcode: Opcode, operands: &[Value]) {
        self.set_opcode(inst, opcode);
        self.set_operands(inst, operands);
    }

    #[inline]
    pub fn set_opcode(&mut self, inst: Value, opcode: Opcode) {
        self.note(opcode);
        self[inst].opcode = opcode;
    }

    #[inline]
    fn note(&mut self, opcode: Opcode) {
        if let Some(word) = self.seen.get_mut(usize::from(opcode.0 / 64)) {
            *word |= 1 << (opcode.0 % 64);
        }
    }

    /// False only if the body holds no node with any of these opcodes.
    pub fn may_contain(&self, opcodes: &[Opcode]) -> bool {
        opcodes.iter().any(|op| self.seen.get(usize::from(op.0 / 64)).is_none_or(|word| word >> (op.0 % 64) & 1 != 0))
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn is_per_lane(&self, value: Value) -> bool {
        self[value].flags.contains(super::Flags::PER_LANE)
    }

    #[inline]
    pub fn operands(&self, inst: Value) -> &[Value] {
        let node = &self[inst];
        &self.operands[node.first_operand as usize..][..node.operand_count as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: Value) -> &mut [Value] {
        let node = self[inst];
        &mut self.operands[node.first_operand as usize..][..node.operand_count as usize]
    }

    #[inline]
    pub fn operand(&self, inst: Value, index: usize) -> Value {
        debug_assert!(index < self[inst].operand_count as usize);
        self.operands[self[inst].first_operand as usize + index]
    }

    #[inline]
    pub fn set_operands(&mut self, inst: Value, operands: &[Value]) {
        let node = &mut self.nodes[inst.index()];
        if operands.len() > node.operand_count as usize {
            node.first_operand = self.operands.len() as u32;
            self.operands.extend_from_slice(operands);
        } else {
            self.operands[node.first_operand as usize..][..operands.len()].copy_from_slice(operands);
        }
        node.operand_count = operands.len() as u32;
    }

    /// The instruction that defines `value`: itself, unless it is a further result.
    #[inline]
    pub fn definition(&self, value: Value) -> Value {
        let node = &self[value];
        if node.opcode == op::RESULT { Value::new(value.index() - node.aux as usize) } else { value }
    }

    #[inline]
    pub fn result_count(&self, inst: Value) -> usize {
        let further = self.nodes[inst.index() + 1..].iter().take_while(|node| node.opcode == op::RESULT).count();
        usize::from(self[inst].ty != Type::VOID) + further
    }

    #[inline]
    pub fn results(&self, inst: Value) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + use<> {
        (inst.index()..inst.index() + self.result_count(inst)).map(Value::new)
    }

    /// The one leaf with this opcode, type and `aux`. It has no operands.
    #[inline]
    pub fn leaf(&mut self, opcode: Opcode, ty: Type, aux: u64) -> Value {
        if let Some(&value) = self.leaves.get(&(opcode, ty, aux)) {
            return value;
        }
        let value = self.add(Node::new(opcode, ty, Origin::default()).with_aux(aux), &[]);
        self.leaves.insert((opcode, ty, aux), value);
        value
    }

    /// Changes the `aux` of every leaf with this opcode. No two may get the same number.
    pub fn renumber_leaves(&mut self, opcode: Opcode, renumber: impl Fn(u64) -> u64) {
        let leaves: SmallVec<[_; 16]> = self.leaves.extract_if(|key, _| key.0 == opcode).collect();
        for ((_, ty, old), value) in leaves {
            self[value].aux = renumber(old);
            self.leaves.insert((opcode, ty, renumber(old)), value);
        }
    }

    /// A constant of at most 64 bits. Bits beyond the type's are dropped.
    #[inline]
    pub fn imm(&mut self, ty: Type, bits: u64) -> Value {
        self.leaf(op::IMM, ty, bits & ty.mask())
    }

    /// A scalar integer constant of any width: `number`, sign-extended or truncated.
    pub fn int(&mut self, ty: Type, number: i64) -> Value {
        if !ty.is_int() || ty.bits() <= 64 {
            return self.imm(ty, number as u64);
        }
        let limbs = (0..ty.bits().div_ceil(64)).map(|i| if i == 0 { number } else { number >> 63 } as u64);
        self.wide_constant(ty, &limbs.collect::<SmallVec<[u64; 4]>>())
    }

    /// A scalar constant of more than 64 bits, from its limbs. Bits beyond the type's are dropped.
    pub fn wide_constant(&mut self, ty: Type, limbs: &[u64]) -> Value {
        let masks = (0..ty.bits()).step_by(64).map(|start| Type::int((ty.bits() - start).min(64)).mask());
        let limbs: SmallVec<[Value; 4]> =
            limbs.iter().zip(masks).map(|(l, mask)| self.imm(ty::I64, l & mask)).collect();
        self.add(Node::new(op::WIDE_CONSTANT, ty, Origin::default()), &limbs)
    }

    pub fn tag(&mut self, number: impl Into<u8>) -> Value {
        self.imm(ty::TAG, number.into().into())
    }

    /// Stands for both `undef` and `poison`.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.leaf(op::UNDEF, ty, 0)
    }

    /// All zeros, of any type.
    pub fn zero(&mut self, ty: Type) -> Value {
        let fits = ty.is_pointer() || (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
        self.leaf(if fits { op::IMM } else { op::ZERO_CONSTANT }, ty, 0)
    }

    /// The bits of an `imm`, zero-extended.
    #[inline]
    pub fn as_unsigned(&self, value: Value) -> Option<u64> {
        (self[value].opcode == op::IMM).then(|| self[value].aux)
    }

    /// The bits of an `imm`, sign-extended.
    #[inline]
    pub fn as_signed(&self, value: Value) -> Option<i64> {
        let unused = self.ty(value).mask().leading_zeros() & 63;
        self.as_unsigned(value).map(|bits| ((bits << unused) as i64) >> unused)
    }

    /// What a `symbol` names.
    #[inline]
    pub fn as_symbol(&self, value: Value) -> Option<super::SymbolId> {
        (self[value].opcode == op::SYMBOL).then(|| super::SymbolId::from_u32(self[value].aux as u32))
    }

    /// The condition code of a `setcc`.
    pub fn cond_code(&self, setcc: Value) -> CondCode {
        CondCode::from_bits(self[self.operand(setcc, 2)].aux as u8)
    }

    /// Whether a `call` that has not been lowered has the types of `function`.
    pub fn call_fits(&self, call: Value, function: &super::Function) -> bool {
        let fixed = self.calls[self[call].aux as usize].fixed_arguments;
        let arguments = self.operands(call)[1..].iter().take(fixed.map_or(usize::MAX, |count| count as usize));
        self.ty(call) == function.result.ty
            && fixed.is_some() == function.variadic
            && arguments.map(|&argument| self.ty(argument)).eq(function.parameters.iter().map(|p| p.ty))
    }

    pub fn terminator(&self, block: Block) -> Value {
        *self.blocks[block].insts.last().expect("a block ends in a terminator")
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.iter().take_while(|&&inst| self[inst].opcode == op::PHI).count()]
    }

    /// Every instruction, in the order of the blocks.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.blocks.values().flat_map(|block| block.insts.iter().copied())
    }

    pub fn add_edge(&mut self, from: Block, to: Block) {
        self.blocks[from].successors.push(to);
        self.blocks[to].predecessors.push(from);
    }

    /// Rewrites every operand, in one sweep.
    pub fn replace_uses(&mut self, replacements: &Replacements) {
        if !replacements.is_empty() {
            self.operands.iter_mut().for_each(|operand| *operand = replacements.get(*operand));
        }
    }
}

/// Which values have given way to which others. Chains are followed, and must end.
#[derive(Debug, Default)]
pub struct Replacements(Vec<Value>);

impl Replacements {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn set(&mut self, old: Value, new: Value) {
        if old.index() >= self.0.len() {
            self.0.extend((self.0.len()..(old.index() + 1).next_power_of_two()).map(Value::new));
        }
        self.0[old.index()] = self.get(new);
    }

    #[inline]
    pub fn get(&self, mut value: Value) -> Value {
        while let Some(&next) = self.0.get(value.index()).filter(|&&next| next != value) {
            value = next;
        }
        value
    }
}

/// Appends new instructions to a block, all with one origin.
pub struct Builder<'a> {
    pub body: &'a mut Body,
    pub block: Block,
    pub origin: Origin,
}

impl<'a> Builder<'a> {
    pub fn new(body: &'a mut Body, block: Block) -> Self {
        Builder { body, block, origin: Origin::default() }
    }

    /// Takes a block's instructions out and makes it the current one, for a pass that puts back those it keeps.
    pub fn restart(&mut self, block: Block) -> Vec<Value> {
        self.block = block;
        let insts = &mut self.body.blocks[block].insts;
        std::mem::replace(insts, Vec::with_capacity(insts.len()))
    }

    /// Appends an instruction that exists already.
    #[inline]
    pub fn keep(&mut self, inst: Value) {
        self.body.blocks[self.block].insts.push(inst);
    }

    pub fn node(&mut self, node: Node, operands: &[Value]) -> Value {
        let inst = self.body.add(node, operands);
        self.keep(inst);
        inst
    }

    pub fn inst(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.inst_with(opcode, ty, 0u64, operands)
    }

    pub fn inst_with(&mut self, opcode: Opcode, ty: Type, aux: impl Into<u64>, operands: &[Value]) -> Value {
        self.node(Node::new(opcode, ty, self.origin).with_aux(aux), operands)
    }

    /// An operation whose result has the type of `a`.
    pub fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Value {
        self.inst(opcode, self.body.ty(a), &[a, b])
    }

    pub fn setcc(&mut self, code: CondCode, a: Value, b: Value) -> Value {
        let code = self.body.tag(code);
        self.inst(op::SETCC, ty::I1.with_lanes(self.body.ty(a).lanes()), &[a, b, code])
    }

    /// Converts between integer widths with `extend`, `trunc` or nothing.
    pub fn resize(&mut self, value: Value, to: Type, extend: Opcode) -> Value {
        match self.body.ty(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.inst(extend, to, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.inst(op::TRUNC, to, &[value]),
        }
    }

    pub fn bitcast(&mut self, value: Value, to: Type) -> Value {
        if self.body.ty(value) == to { value } else { self.inst(op::BITCAST, to, &[value]) }
    }
}
