//! The path that every instruction takes: folding, its types, combines, its action, and value numbering.
//!
//! The operands of a node on this path are legal values, constants or bundles. What comes back stands for its result.
//! Several results come back as the instruction that has them, or as a bundle of type `void`.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::Legalizer;
use crate::Result;
use crate::analysis::known_bits;
use crate::ir::{CondCode, Flags, Node, Opcode, Type, Value, op, ty};
use crate::rules::{Emit, Facts, Matcher, Stage, Values};
use crate::target::{Action, Properties};

/// Rewrites nest no deeper than this, and optional ones stop at half of it.
const MAX_DEPTH: u32 = 48;

impl Legalizer<'_> {
    /// Runs a step that may recurse.
    #[inline]
    pub(super) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH || self.body.value_count() > self.value_limit {
            return Err(self.error("this operation is too large or too deeply nested to legalize"));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Takes a node that stands in no block yet.
    pub(super) fn legalize(&mut self, inst: Value) -> Result<Value> {
        let opcode = self.body[inst].opcode;
        match opcode {
            op::ALLOCA => self.stack_slot(inst),
            op::GETELEMENTPTR => self.element_address(inst),
            op::PTRTOINT | op::INTTOPTR => self.resize(self.body.operand(inst, 0), self.body.ty(inst), op::ZEXT),
            op::PTRMASK => self.mask_pointer(inst),
            op::LOAD if self.body[inst].access().element_bytes() == 0 => self.load(inst),
            op::STORE if self.body[inst].access().element_bytes() == 0 => self.store(inst),
            op::BITCAST => self.bitcast(self.body.operand(inst, 0), self.body.ty(inst)),
            op::FREEZE => self.freeze(self.body.operand(inst, 0)),
            op::BUILD_VECTOR | op::EXTRACT_ELEMENT | op::INSERT_ELEMENT | op::SHUFFLE => self.move_lanes(inst),
            op::BUILD_AGGREGATE | op::EXTRACT_VALUE | op::INSERT_VALUE => self.move_members(inst),
            _ if super::vectors::reduction_step(opcode).is_some() => self.reduce(inst),
            _ => {
                let properties = self.cx.target.properties(opcode);
                if properties.contains(Properties::HAS_ACCESS) {
                    self.complete_access(inst)?;
                } else if let Some(value) = self.fold(inst, properties) {
                    return Ok(value);
                }
                match self.illegal_type(inst) {
                    _ if properties.contains(Properties::WORDWISE) && self.body.ty(inst) != ty::I32 => {
                        self.word_by_word(inst)
                    }
                    Some(_) if properties.contains(Properties::IN_WORDS) && self.lacks_words(inst) => {
                        self.in_words(inst)
                    }
                    None => self.legalize_operation(inst),
                    Some(ty) => self.legalize_type(inst, ty),
                }
            }
        }
    }

    /// The first type among the results and operands that no register holds.
    #[inline]
    fn illegal_type(&self, inst: Value) -> Option<Type> {
        let values = self.body.results(inst).chain(self.body.operands(inst).iter().copied());
        values.map(|value| self.body.ty(value)).find(|&ty| !self.types.contains(ty))
    }

    /// Takes a node that has the illegal type `ty` among its results and operands.
    fn legalize_type(&mut self, inst: Value, ty: Type) -> Result<Value> {
        let opcode = self.body[inst].opcode;
        let is_vector = |&operand: &Value| self.body.ty(operand).is_vector();
        let own_way = if opcode == op::SELECT && !is_vector(&self.body.operand(inst, 0)) {
            Some(self.select_registers(inst)?)
        } else if self.is_lanewise_on_vectors(inst) {
            Some(self.split_lanewise(inst)?)
        } else if !ty.is_int() {
            return Err(self.unsupported(opcode, ty));
        } else if let Some(value) = self.resize_registers(inst)? {
            Some(value)
        } else if let Some(wider) = self.types.promotion(ty) {
            self.promote(inst, ty, wider)?
        } else {
            self.split_into_limbs(inst)?
        };
        match own_way {
            Some(value) => Ok(value),
            None => self.expand(inst)?.ok_or_else(|| self.unsupported(opcode, ty)),
        }
    }

    /// Takes a node whose types are all legal.
    pub(super) fn legalize_operation(&mut self, inst: Value) -> Result<Value> {
        if self.cx.options.optimize
            && self.depth < MAX_DEPTH / 2
            && let Some(value) = self.rewrite(inst, Stage::Combine)?
        {
            return Ok(value);
        }
        let replacement = match self.action(inst) {
            Action::Legal => None,
            Action::Promote { from, to } => match self.promote(inst, from, to)? {
                None => self.expand(inst)?,
                promoted => promoted,
            },
            Action::Expand => self.expand(inst)?,
        };
        Ok(replacement.unwrap_or_else(|| self.place(inst)))
    }

    #[inline]
    fn action(&self, inst: Value) -> Action {
        let results = self.body.result_count(inst);
        self.cx.target.action(self.body[inst].opcode, |position| match position.checked_sub(results) {
            None => self.body.ty(Value::new(inst.index() + position)),
            Some(index) => self.body.operands(inst).get(index).map_or(Type::VOID, |&operand| self.body.ty(operand)),
        })
    }

    /// Whether the target has a node, given the types of its results and operands.
    pub(super) fn is_legal(&self, opcode: Opcode, types: &[Type]) -> bool {
        types.iter().all(|&ty| self.types.contains(ty))
            && self.cx.target.action(opcode, |at| types.get(at).copied().unwrap_or_default()) == Action::Legal
    }

    /// Says a node in other nodes, if there is a way.
    fn expand(&mut self, inst: Value) -> Result<Option<Value>> {
        if let Some(value) = self.rewrite(inst, Stage::Expand)? {
            Ok(Some(value))
        } else if self.is_lanewise_on_vectors(inst) {
            self.scalarize(inst).map(Some)
        } else {
            self.expand_float(inst)
        }
    }

    #[inline]
    fn rewrite(&mut self, inst: Value, stage: Stage) -> Result<Option<Value>> {
        let facts = Facts { known_zero: &self.known_zero, ..Facts::default() };
        let Some(fired) = Matcher::new(self.cx, self.body, facts, inst).run(stage) else { return Ok(None) };
        let results = fired.build(self.cx, self)?;
        Ok(Some(self.join_results(&results)))
    }

    /// Appends a finished node to the block, unless its value is at hand already.
    #[inline]
    pub(super) fn place(&mut self, inst: Value) -> Value {
        if let Some(numbering) = &mut self.numbering
            && !self.cx.properties(&self.body[inst]).intersects(Properties::IMPURE)
            && let Some(earlier) = numbering.find_or_add(self.body, self.cx, inst, self.block)
        {
            let flags = self.body[inst].flags;
            self.body[earlier].flags &= flags;
            return earlier;
        }
        self.body.results(inst).for_each(|result| self.record_known_bits(result));
        self.body.blocks[self.block].insts.push(inst);
        inst
    }

    #[inline]
    pub(super) fn record_known_bits(&mut self, value: Value) {
        let mask = known_bits::known_zero(self.body, self.cx, &self.known_zero, value);
        if value.index() >= self.known_zero.len() {
            self.known_zero.resize(2 * value.index() + 1, 0);
        }
        self.known_zero[value.index()] = mask;
    }

    /// The bits of a legal integer that may be 1.
    #[inline]
    pub(super) fn possible_ones(&self, value: Value) -> u64 {
        known_bits::possible_ones(self.body, &self.known_zero, value)
    }

    /// One of several results.
    pub(super) fn result(&self, results: Value, index: usize) -> Value {
        match self.body[results].opcode {
            op::BUNDLE => self.body.operand(results, index),
            _ => Value::new(results.index() + index),
        }
    }

    pub(super) fn join_results(&mut self, results: &[Value]) -> Value {
        if let [only] = results { *only } else { self.bundle(Type::VOID, results) }
    }

    pub(super) fn operands(&self, inst: Value) -> SmallVec<[Value; 4]> {
        SmallVec::from_slice(self.body.operands(inst))
    }

    pub(super) fn node(&self, opcode: Opcode, ty: Type) -> Node {
        Node::new(opcode, ty, self.origin)
    }

    pub(super) fn make(&mut self, node: Node, operands: &[Value]) -> Result<Value> {
        self.make_with_results(node, &[node.ty], operands)
    }

    pub(super) fn make_with_results(&mut self, node: Node, results: &[Type], operands: &[Value]) -> Result<Value> {
        let inst = self.body.add_with_results(node, results, operands);
        self.nested(|this| this.legalize(inst))
    }

    /// Makes a node whose types are legal and whose form is settled.
    pub(super) fn make_legal(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Result<Value> {
        let inst = self.body.add(self.node(opcode, ty), operands);
        self.nested(|this| this.legalize_operation(inst))
    }

    pub(super) fn inst(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Result<Value> {
        self.make(self.node(opcode, ty), operands)
    }

    pub(super) fn unary(&mut self, opcode: Opcode, a: Value) -> Result<Value> {
        self.inst(opcode, self.body.ty(a), &[a])
    }

    pub(super) fn binary(&mut self, opcode: Opcode, a: Value, b: Value) -> Result<Value> {
        self.inst(opcode, self.body.ty(a), &[a, b])
    }

    /// An operation on a scalar integer and a constant.
    pub(super) fn with_number(&mut self, opcode: Opcode, a: Value, number: impl Into<i64>) -> Result<Value> {
        let b = self.body.int(self.body.ty(a), number.into());
        self.binary(opcode, a, b)
    }

    pub(super) fn setcc(&mut self, code: CondCode, a: Value, b: Value) -> Result<Value> {
        let code = self.body.tag(code);
        self.inst(op::SETCC, ty::I1, &[a, b, code])
    }

    pub(super) fn compare_with(&mut self, code: CondCode, a: Value, number: impl Into<i64>) -> Result<Value> {
        let b = self.body.int(self.body.ty(a), number.into());
        self.setcc(code, a, b)
    }

    pub(super) fn select(&mut self, condition: Value, a: Value, b: Value) -> Result<Value> {
        self.inst(op::SELECT, self.body.ty(a), &[condition, a, b])
    }

    /// Converts between integer widths with `extend`, `trunc` or nothing.
    pub(super) fn resize(&mut self, value: Value, to: Type, extend: Opcode) -> Result<Value> {
        match self.body.ty(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.inst(extend, to, &[value]),
            std::cmp::Ordering::Equal => Ok(value),
            std::cmp::Ordering::Greater => self.inst(op::TRUNC, to, &[value]),
        }
    }

    fn select_registers(&mut self, inst: Value) -> Result<Value> {
        let operands = self.operands(inst);
        let (a, b) = (self.registers(operands[1])?, self.registers(operands[2])?);
        let chosen = a.iter().zip(b).map(|(&a, b)| self.select(operands[0], a, b)).collect::<Result<Values>>()?;
        self.join_registers(self.body.ty(inst), &chosen)
    }

    /// A register holds one value whatever it came from, so only `undef` has to be settled. What made the value may no
    /// longer be assumed not to wrap.
    fn freeze(&mut self, value: Value) -> Result<Value> {
        let mut registers = self.registers(value)?;
        for register in &mut registers {
            self.body[*register].flags &= Flags::FAST - Flags::NNAN - Flags::NINF;
            if self.body[*register].opcode == op::UNDEF {
                *register = self.zero(self.body.ty(*register))?;
            }
        }
        self.join_registers(self.body.ty(value), &registers)
    }
}

impl Emit for Legalizer<'_> {
    fn body(&mut self) -> &mut crate::ir::Body {
        self.body
    }

    fn emit(&mut self, node: Node, results: &[Type], operands: &[Value], values: &mut Values) -> Result<()> {
        let made = self.make_with_results(node, results, operands)?;
        match results.len() {
            1 => values.push(made),
            count => values.extend((0..count).map(|index| self.result(made, index))),
        }
        Ok(())
    }
}
