//! Makes each constant of a body once, and in one form however the source spells it.
//!
//! An aggregate of zeros is a `zero_constant`, one of undefined members is `undef`, and an array of known bytes is a
//! `bytes_constant`. A constant expression is an instruction, and so is an aggregate that holds one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::BodyBuilder;
use crate::ir::{Flags, Node, Opcode, Origin, Type, Value, op, ty};

#[derive(Default)]
pub(super) struct Constants {
    composites: FxHashMap<Composite, Value>,
    strings: FxHashMap<Box<[u8]>, Value>,
    /// The composites that are instructions, each after its operands.
    expressions: Vec<Value>,
}

type Composite = (Opcode, Flags, Type, u64, SmallVec<[Value; 8]>);

impl Constants {
    /// Ends a body.
    pub fn take_expressions(&mut self) -> Vec<Value> {
        std::mem::take(self).expressions
    }
}

impl BodyBuilder {
    /// A constant that has operands: an expression, an aggregate or a wide scalar.
    pub fn composite(&mut self, node: Node, operands: &[Value]) -> Value {
        let key = (node.opcode, node.flags, node.ty, node.aux, SmallVec::from_slice(operands));
        *self.constants.composites.entry(key).or_insert_with(|| {
            let value = self.body.add(node, operands);
            self.constants.expressions.extend((!node.is_leaf()).then_some(value));
            value
        })
    }

    /// A scalar of any width, from as many limbs as it needs. Bits beyond the type's are dropped.
    pub fn scalar(&mut self, ty: Type, limbs: &[u64]) -> Value {
        if let [bits] = limbs {
            return self.body.imm(ty, *bits);
        }
        let masks = (0..ty.bits()).step_by(64).map(|start| Type::int((ty.bits() - start).min(64)).mask());
        let limbs: SmallVec<[Value; 4]> =
            limbs.iter().zip(masks).map(|(limb, mask)| self.body.imm(ty::I64, limb & mask)).collect();
        self.composite(Node::new(op::WIDE_CONSTANT, ty, Origin::default()), &limbs)
    }

    /// An array of `i8`, whose type is `ty`.
    pub fn bytes(&mut self, ty: Type, bytes: &[u8]) -> Value {
        if bytes.iter().all(|&byte| byte == 0) {
            return self.body.zero(ty);
        }
        *self.constants.strings.entry(bytes.into()).or_insert_with(|| {
            self.body.bytes.push(bytes.into());
            self.body.leaf(op::BYTES_CONSTANT, ty, self.body.bytes.len() as u64 - 1)
        })
    }

    /// A vector, array or struct.
    pub fn aggregate(&mut self, ty: Type, is_array: bool, members: &[Value], origin: Origin) -> Value {
        let all = |test: fn(&Node) -> bool| members.iter().all(|&member| test(&self.body[member]));
        if all(|node| node.opcode == op::ZERO_CONSTANT || node.opcode == op::IMM && node.aux == 0) {
            self.body.zero(ty)
        } else if all(|node| node.opcode == op::UNDEF) {
            self.body.undef(ty)
        } else if is_array && all(|node| node.opcode == op::IMM && node.ty == ty::I8) {
            self.bytes(ty, &members.iter().map(|&member| self.body[member].aux as u8).collect::<Vec<_>>())
        } else if all(Node::is_leaf) {
            self.composite(Node::new(op::AGGREGATE_CONSTANT, ty, Origin::default()), members)
        } else {
            let opcode = if ty.is_vector() { op::BUILD_VECTOR } else { op::BUILD_AGGREGATE };
            self.composite(Node::new(opcode, ty, origin), members)
        }
    }

    /// Appends the lanes of a shuffle's mask, or gives false if it is not a plain constant vector of `i32`.
    pub fn spread_mask(&mut self, mask: Value, lanes: &mut Vec<Value>) -> bool {
        let Node { opcode, ty, .. } = self.body[mask];
        let count = ty.lanes() as usize;
        match opcode {
            _ if count == 0 || ty.element() != ty::I32 => return false,
            op::AGGREGATE_CONSTANT => lanes.extend_from_slice(self.body.operands(mask)),
            op::ZERO_CONSTANT => lanes.extend(std::iter::repeat_n(self.body.zero(ty::I32), count)),
            op::UNDEF => lanes.extend(std::iter::repeat_n(self.body.undef(ty::I32), count)),
            _ => return false,
        }
        true
    }
}
