//! The rules of LLVM for the operands, result and facts of each instruction.
//!
//! An error here has no place yet: the caller gives it that of the instruction.

use cranelift_entity::EntityRef;

use super::types::{TypeFacts, holds_floats};
use crate::ir::{Body, Flags, Kind, Module, Node, Opcode, Ordering, SymbolId, Type, TypeDef, Value, op, ty};
use crate::llvm::keywords::{self, ATOMICS, Instruction};
use crate::{Diagnostic, Result};

pub struct Checker<'a> {
    pub module: &'a Module,
    pub facts: &'a TypeFacts<'a>,
    pub body: &'a Body,
    /// What the function returns.
    pub result: Type,
    /// The symbols from this one on are intrinsics with no declaration, which may be called at any types.
    pub declared: usize,
}

fn require(holds: bool, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Diagnostic::new(message)) }
}

/// The word that LLVM has for an opcode.
fn word(opcode: Opcode) -> String {
    match (Instruction::of(opcode), keywords::word(ATOMICS, opcode)) {
        (Some(instruction), _) => instruction.word.escape_ascii().to_string(),
        (_, Some(operation)) => format!("atomicrmw {operation}"),
        _ => "br".to_owned(),
    }
}

impl Checker<'_> {
    #[inline]
    pub fn check(&self, inst: Value) -> Result<()> {
        let (node, operands) = (&self.body[inst], self.body.operands(inst));
        let (ty, element) = (node.ty, node.ty.element());
        let at = |index: usize| self.body.ty(operands[index]);
        self.facts.check_value(ty)?;
        if node.flags.intersects(Flags::FAST) && node.opcode != op::SETCC && !holds_floats(self.facts.types, ty) {
            return Err(self.error("fast-math flags do not apply to", ty));
        }
        match node.opcode {
            op::ADD
            | op::SUB
            | op::MUL
            | op::AND
            | op::OR
            | op::XOR
            | op::SHL
            | op::SRL
            | op::SRA
            | op::UDIV
            | op::SDIV
            | op::UREM
            | op::SREM => {
                self.takes(node, element.is_int(), "integers", ty)?;
                self.same(node, at(1), ty)
            }
            op::FADD | op::FSUB | op::FMUL | op::FDIV | op::FREM | op::FNEG => {
                self.takes(node, element.is_float(), "floats", ty)
            }
            op::TRUNC
            | op::ZEXT
            | op::SEXT
            | op::FPTRUNC
            | op::FPEXT
            | op::FPTOUI
            | op::FPTOSI
            | op::UITOFP
            | op::SITOFP
            | op::PTRTOINT
            | op::INTTOPTR
            | op::BITCAST
            | op::ADDRSPACECAST => self.cast(node, at(0)),
            op::SELECT => {
                let fits = at(0) == ty::I1 || at(0) == ty::I1.with_lanes(ty.lanes());
                self.takes(node, fits, "a condition of `i1`, or of one for each lane", at(0))?;
                self.same(node, at(1), ty)?;
                self.takes(node, is_data(ty), "values", ty)
            }
            op::PHI | op::FREEZE => self.takes(node, is_data(ty), "values", ty),
            op::EXTRACT_ELEMENT | op::INSERT_ELEMENT => {
                let index = at(operands.len() - 1);
                self.takes(node, at(0).is_vector(), "a vector", at(0))?;
                self.takes(node, index.is_int(), "an integer index", index)?;
                if node.opcode == op::INSERT_ELEMENT { self.same(node, at(1), element) } else { Ok(()) }
            }
            op::SHUFFLE => {
                self.takes(node, at(0).is_vector(), "vectors", at(0))?;
                self.same(node, at(1), at(0))?;
                let in_range = |&lane: &Value| self.body[lane].aux < u64::from(2 * at(0).lanes());
                require(operands[2..].iter().all(in_range), "the mask names a lane that neither vector has")
            }
            op::EXTRACT_VALUE => self.facts.check_value(at(0)),
            op::INSERT_VALUE => {
                let step = |ty, &index: &Value| self.facts.types.member(ty, self.body[index].aux);
                self.same(node, at(1), operands[2..].iter().try_fold(ty, step).unwrap_or_default())
            }
            op::GETELEMENTPTR => self.address(node, operands),
            op::ALLOCA => {
                self.takes(node, at(0).is_int(), "an integer count", at(0))?;
                self.facts.check_sized(node.stack_object().ty())
            }
            op::FENCE => {
                let is_weak = matches!(node.access().ordering(), Ordering::Unordered | Ordering::Monotonic);
                require(!is_weak, "a fence must be `acquire`, `release`, `acq_rel` or `seq_cst`")
            }
            op::BRCOND => self.takes(node, at(0) == ty::I1, "a condition of type `i1`", at(0)),
            op::SWITCH => self.switch(node, operands),
            op::RET => self.same(node, if operands.is_empty() { Type::VOID } else { at(0) }, self.result),
            op::CALL => self.call(inst, node, operands),
            op::INLINE_ASM => self.inline_asm(node, operands),
            op::VA_ARG => self.takes(node, at(0).is_pointer(), "a pointer", at(0)),
            op::SETCC | op::BR | op::UNREACHABLE | op::BUILD_VECTOR | op::BUILD_AGGREGATE => Ok(()),
            _ => self.access(node, operands),
        }
    }

    #[cold]
    fn error(&self, what: &str, ty: Type) -> Diagnostic {
        Diagnostic::new(format!("{what} `{}`", self.facts.types.display(ty)))
    }

    #[inline]
    fn takes(&self, node: &Node, holds: bool, what: &str, found: Type) -> Result<()> {
        if holds { Ok(()) } else { Err(self.does_not_take(node, what, found)) }
    }

    #[cold]
    fn does_not_take(&self, node: &Node, what: &str, found: Type) -> Diagnostic {
        self.error(&format!("`{}` takes {what}, not", word(node.opcode)), found)
    }

    #[inline]
    fn same(&self, node: &Node, found: Type, expected: Type) -> Result<()> {
        if found == expected { Ok(()) } else { Err(self.differs(node, found, expected)) }
    }

    #[cold]
    fn differs(&self, node: &Node, found: Type, expected: Type) -> Diagnostic {
        self.does_not_take(node, &format!("`{}` here", self.facts.types.display(expected)), found)
    }

    fn cast(&self, node: &Node, source: Type) -> Result<()> {
        let (from, to) = (source.element(), node.ty.element());
        let is_number = |ty: Type| ty.is_int() || ty.is_float();
        let elements_fit = match node.opcode {
            op::TRUNC => from.is_int() && to.is_int() && from.bits() > to.bits(),
            op::ZEXT | op::SEXT => from.is_int() && to.is_int() && from.bits() < to.bits(),
            op::FPTRUNC => from.is_float() && to.is_float() && from.bits() > to.bits(),
            op::FPEXT => from.is_float() && to.is_float() && from.bits() < to.bits(),
            op::FPTOUI | op::FPTOSI => from.is_float() && to.is_int(),
            op::UITOFP | op::SITOFP => from.is_int() && to.is_float(),
            op::PTRTOINT => from.is_pointer() && to.is_int(),
            op::INTTOPTR => from.is_int() && to.is_pointer(),
            op::ADDRSPACECAST => from.is_pointer() && to.is_pointer() && from != to,
            _ if from.is_pointer() => from == to && source.lanes().max(1) == node.ty.lanes().max(1),
            _ => is_number(from) && is_number(to) && source.bits() == node.ty.bits(),
        };
        if elements_fit && (node.opcode == op::BITCAST || source.lanes() == node.ty.lanes()) {
            return Ok(());
        }
        let what = format!("`{}` cannot turn `{}` into", word(node.opcode), self.facts.types.display(source));
        Err(self.error(&what, node.ty))
    }

    fn address(&self, node: &Node, operands: &[Value]) -> Result<()> {
        let base = self.body.ty(operands[0]);
        self.takes(node, base.element().is_pointer(), "a pointer", base)?;
        let mut current = node.source_type();
        self.facts.check_sized(current)?;
        for (position, &index) in operands[1..].iter().enumerate() {
            let ty = self.body.ty(index);
            self.takes(node, ty.element().is_int(), "integer indices", ty)?;
            self.takes(node, !ty.is_vector() || ty.lanes() == node.ty.lanes(), "vectors of one length", ty)?;
            if position == 0 {
                continue;
            }
            let mut field = 0;
            if let Some(TypeDef::Struct { .. }) = self.facts.types.get(current) {
                let known = self.uniform_constant(index).filter(|_| ty.element() == ty::I32);
                field = known.ok_or_else(|| self.error("only a constant `i32` can choose a field of", current))?;
            }
            let member = self.facts.types.member(current, field);
            current =
                member.ok_or_else(|| self.error(&format!("index {} names no member of", position + 1), current))?;
        }
        Ok(())
    }

    /// The number that a constant has in every lane.
    fn uniform_constant(&self, value: Value) -> Option<u64> {
        match (self.body[value].opcode, self.body.operands(value)) {
            (op::ZERO_CONSTANT, _) => Some(0),
            (op::AGGREGATE_CONSTANT, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
                self.body.as_unsigned(*first)
            }
            _ => self.body.as_unsigned(value),
        }
    }

    /// Loads, stores and atomic updates.
    fn access(&self, node: &Node, operands: &[Value]) -> Result<()> {
        use Ordering::{AcqRel, Acquire, NotAtomic, Release, Unordered};
        let pointer = self.body.ty(operands[0]);
        let ty = operands.get(1).map_or(node.ty, |&value| self.body.ty(value));
        self.takes(node, pointer.is_pointer(), "a pointer", pointer)?;
        self.facts.check_sized(ty)?;
        self.facts.check_value(ty)?;
        let (access, element) = (node.access(), ty.element());
        let ordering = access.ordering();
        if ordering == NotAtomic {
            return Ok(());
        }
        let is_simple = element.is_int() || element.is_float() || element.is_pointer();
        let (fits, what, forbidden): (_, _, &[Ordering]) = match node.opcode {
            op::LOAD => (is_simple, "a scalar or a vector when it is atomic", &[Release, AcqRel]),
            op::STORE => (is_simple, "a scalar or a vector when it is atomic", &[Acquire, AcqRel]),
            op::CMPXCHG => (ty.is_int() || ty.is_pointer(), "integers or pointers", &[Unordered]),
            op::ATOMIC_XCHG => (is_simple && !ty.is_vector(), "a scalar", &[Unordered]),
            op::ATOMIC_FADD
            | op::ATOMIC_FSUB
            | op::ATOMIC_FMAX
            | op::ATOMIC_FMIN
            | op::ATOMIC_FMAXIMUM
            | op::ATOMIC_FMINIMUM => (element.is_float(), "floats", &[Unordered]),
            _ => (ty.is_int(), "an integer", &[Unordered]),
        };
        self.takes(node, fits, what, ty)?;
        let bits = if element.is_pointer() { 8 * ty.lanes().max(1) } else { ty.bits() };
        if bits < 8 || !bits.is_power_of_two() {
            return Err(self.error("the size of an atomic access must be a power of two bytes, unlike that of", ty));
        } else if forbidden.contains(&ordering) {
            return Err(Diagnostic::new(format!("`{}` cannot be `{}`", word(node.opcode), ordering.text())));
        }
        match node.opcode {
            op::LOAD | op::STORE => require(!access.natural_align(), "an atomic load or store needs `align`"),
            op::CMPXCHG => {
                let is_allowed = !matches!(access.failure_ordering(), Unordered | Release | AcqRel);
                require(is_allowed, "a `cmpxchg` that fails must be `monotonic`, `acquire` or `seq_cst`")?;
                self.same(node, self.body.ty(operands[2]), ty)
            }
            _ => Ok(()),
        }
    }

    fn switch(&self, node: &Node, operands: &[Value]) -> Result<()> {
        let ty = self.body.ty(operands[0]);
        self.takes(node, ty.is_int(), "an integer", ty)?;
        for &case in &operands[1..] {
            self.same(node, self.body.ty(case), ty)?;
            let is_number = matches!(self.body[case].opcode, op::IMM | op::WIDE_CONSTANT | op::ZERO_CONSTANT);
            require(is_number, "each case of a `switch` must be a number")?;
        }
        // Equal constants are one node.
        let mut cases = smallvec::SmallVec::<[Value; 16]>::from_slice(&operands[1..]);
        cases.sort_unstable();
        require(cases.windows(2).all(|pair| pair[0] != pair[1]), "the `switch` has the same case twice")
    }

    /// As in LLVM, only an intrinsic must be called at the type that it is declared with.
    fn call(&self, inst: Value, node: &Node, operands: &[Value]) -> Result<()> {
        let (callee, info) = (&self.body[operands[0]], &self.body.calls[node.aux as usize]);
        let arguments = operands[1..].iter().map(|&argument| self.body.ty(argument));
        for attributes in info.arguments.iter().filter(|attributes| attributes.pointee != Type::VOID) {
            self.facts.check_sized(attributes.pointee)?;
        }
        arguments.clone().try_for_each(|ty| self.facts.check_value(ty))?;
        let id = (callee.opcode == op::SYMBOL).then(|| SymbolId::new(callee.aux as usize));
        let symbol = id.map(|id| &self.module.symbols[id]).filter(|symbol| symbol.is_intrinsic());
        let Some(intrinsic) = symbol.and_then(|symbol| symbol.function()) else {
            let odd = arguments.chain([node.ty]).find(|&ty| !is_data(ty));
            return odd.map_or(Ok(()), |ty| Err(self.error("only an intrinsic can take or return", ty)));
        };
        let fits = self.body.call_fits(inst, intrinsic);
        require(
            fits || callee.aux >= self.declared as u64,
            "the call does not have the type of the intrinsic's declaration",
        )
    }

    fn inline_asm(&self, node: &Node, operands: &[Value]) -> Result<()> {
        operands.iter().try_for_each(|&operand| self.facts.check_value(self.body.ty(operand)))?;
        let constraints = &self.body.asms[node.asm().index() as usize].constraints;
        let (mut outputs, mut inputs, mut stage) = (0, 0, 0);
        for constraint in constraints.split(|&byte| byte == b',').filter(|_| !constraints.is_empty()) {
            let (next, more_outputs, more_inputs) = match constraint {
                [] | [b'=' | b'~'] => return Err(Diagnostic::new("the inline assembly has an empty constraint")),
                [b'=', b'*', ..] => (0, 0, 1),
                [b'=', ..] => (0, 1, 0),
                [b'~', ..] => (2, 0, 0),
                _ => (1, 0, 1),
            };
            require(next >= stage, "the constraints must be outputs, then inputs, then clobbers")?;
            (stage, outputs, inputs) = (next, outputs + more_outputs, inputs + more_inputs);
        }
        let results_fit = match self.facts.types.get(node.ty) {
            Some(TypeDef::Struct { fields, .. }) => outputs > 1 && fields.len() == outputs,
            _ => outputs == usize::from(node.ty != Type::VOID),
        };
        if !results_fit {
            return Err(self.error(&format!("the output constraints ({outputs}) do not match the type"), node.ty));
        } else if inputs != operands.len() {
            let count = operands.len();
            return Err(Diagnostic::new(format!(
                "the input constraints ({inputs}) do not match the arguments ({count})"
            )));
        }
        Ok(())
    }
}

/// False for the types that only intrinsics and branches take.
pub fn is_data(ty: Type) -> bool {
    !matches!(ty.kind(), Kind::Label | Kind::Token | Kind::Metadata)
}
