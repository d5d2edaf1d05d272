//! The result of a rule, as data, and the one routine that builds it.

use cranelift_entity::EntityRef;
use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use smallvec::SmallVec;

use crate::explain::Maker;
use crate::ir::{Body, Kind, Node, Opcode, Type, Value, op, ty};
use crate::target::{Execution, PredicateId};
use crate::{Context, Result};

/// Matched values and computed numbers.
pub(super) type Captures = SmallVec<[i64; 12]>;

/// Each step appends its results to a list of values, which later steps and `results` refer to by position.
pub struct Recipe {
    pub name: &'static str,
    /// The rule's file and line.
    pub place: &'static str,
    pub stage: Stage,
    /// Its pattern and guards as text.
    pub outline: &'static str,
    pub requires: &'static [PredicateId],
    /// The most demanding among its instructions.
    pub runs: Execution,
    pub steps: &'static [Step],
    pub results: &'static [u8],
}

/// The kinds of rule. Each has a decision tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Combine,
    Expand,
    Select,
}

impl std::fmt::Debug for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} ({})", self.name, self.place)
    }
}

pub enum Step {
    /// The value in this capture. A negative one stands for the constant 0.
    Matched(u8),
    Int(TypeRef, i64),
    /// A constant with the number in this capture.
    Computed(TypeRef, u8),
    Float(TypeRef, f64),
    /// A node or instruction. It takes the flags and `aux` of the value in the capture `like`.
    Node {
        opcode: Opcode,
        results: &'static [TypeRef],
        operands: &'static [u8],
        like: Option<u8>,
    },
}

#[derive(Clone, Copy)]
pub enum TypeRef {
    Fixed(Type),
    /// The type of the value in this capture.
    Of(u8),
}

/// Where the nodes of a result go.
pub trait Emit {
    fn body(&mut self) -> &mut Body;

    /// Makes a node, and appends to `values` what stands for each of its results.
    fn emit(&mut self, node: Node, results: &[Type], operands: &[Value], values: &mut Values) -> Result<()>;

    /// The same for a last node whose results are exactly those of the rule, so that it can take the matched one's place.
    fn emit_last(&mut self, node: Node, results: &[Type], operands: &[Value], values: &mut Values) -> Result<()> {
        self.emit(node, results, operands, values)
    }
}

pub type Values = SmallVec<[Value; 16]>;

/// A rule that has matched.
pub struct Fired {
    pub recipe: &'static Recipe,
    pub(super) captures: Captures,
    pub(super) root: Value,
}

impl Fired {
    /// Builds the rule's result, and returns what replaces each result of the matched node.
    pub fn build(&self, cx: &Context, sink: &mut impl Emit) -> Result<Values> {
        let captured = |index: u8| Value::new(self.captures[usize::from(index)] as usize);
        let resolve = |body: &Body, ty: TypeRef| match ty {
            TypeRef::Fixed(ty) => ty,
            TypeRef::Of(index) => body.ty(captured(index)),
        };
        let mut origin = sink.body()[self.root].origin;
        if let Some(trace) = &cx.trace {
            origin.offset = trace.borrow_mut().mark(origin.offset, Maker::Rule(self.recipe));
        }
        let mut values = Values::new();
        for (index, step) in self.recipe.steps.iter().enumerate() {
            let body = sink.body();
            match *step {
                Step::Matched(index) if self.captures[usize::from(index)] < 0 => values.push(body.imm(ty::I32, 0)),
                Step::Matched(index) => values.push(captured(index)),
                Step::Int(ty, number) => values.push(body.int(resolve(body, ty), number)),
                Step::Computed(ty, index) => {
                    values.push(body.int(resolve(body, ty), self.captures[usize::from(index)]))
                }
                Step::Float(ty, number) => {
                    let ty = resolve(body, ty);
                    let lane = float_bits(ty.element(), number);
                    let bits = (0..ty.lanes().max(1)).fold(0, |bits, i| bits | lane << (i * ty.element_bits()));
                    values.push(body.imm(ty, bits));
                }
                Step::Node { opcode: op::UNDEF, results: &[ty], .. } => values.push(body.undef(resolve(body, ty))),
                Step::Node { opcode, results, operands, like } => {
                    let results: SmallVec<[Type; 8]> = results.iter().map(|&ty| resolve(body, ty)).collect();
                    let operands: Values = operands.iter().map(|&index| values[usize::from(index)]).collect();
                    let mut node = Node::new(opcode, results.first().copied().unwrap_or(Type::VOID), origin);
                    if let Some(like) = like.map(|index| &body[captured(index)]) {
                        node = node.with_flags(like.flags).with_aux(like.aux);
                    }
                    let own = (values.len() as u8..).take(results.len());
                    if index + 1 == self.recipe.steps.len() && own.eq(self.recipe.results.iter().copied()) {
                        sink.emit_last(node, &results, &operands, &mut values)?;
                    } else {
                        sink.emit(node, &results, &operands, &mut values)?;
                    }
                }
            }
        }
        Ok(self.recipe.results.iter().map(|&index| values[usize::from(index)]).collect())
    }
}

/// `number`, rounded to a scalar float type.
pub fn float_bits(ty: Type, number: f64) -> u64 {
    let double = Double::from_bits(number.to_bits().into());
    match ty.kind() {
        Kind::Half => FloatConvert::<Half>::convert(double, &mut false).value.to_bits() as u64,
        Kind::BFloat => FloatConvert::<BFloat>::convert(double, &mut false).value.to_bits() as u64,
        Kind::Float => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}
