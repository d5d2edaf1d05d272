//! Makes atomic and volatile accesses into ones that the target has.
//!
//! In order of preference an operation is plain (in a private space), kept, replaced by a legal relative, or a loop of
//! compare-and-swap. One that is too narrow for that works on the aligned word around it.

use crate::ir::{
    Access, AccessNote, Align, Builder, CondCode, Flags, NODES, Node, Opcode, Ordering, Type, Value, op, ty,
};
use crate::rules::{Facts, Matcher, Stage};
use crate::target::Action;
use crate::{Context, Diagnostic, Result};

/// An address, with the facts of an atomic access to it.
#[derive(Clone, Copy)]
struct Location<'a> {
    cx: &'a Context<'a>,
    /// The width of the widest legal integer.
    widest: u32,
    pointer: Value,
    access: Access,
}

/// The aligned word that holds a narrow location.
struct Word<'a> {
    location: Location<'a>,
    ty: Type,
    /// The position of the narrow value's lowest bit.
    shift: Value,
    /// Ones in the bits that belong to its neighbours.
    others: Value,
}

/// Appends `inst` or what takes its place. Returns the value that replaces its result, if one does.
pub fn expand(b: &mut Builder, cx: &Context, widest: u32, inst: Value) -> Result<Option<Value>> {
    let node = b.body[inst];
    let (opcode, access) = (node.opcode, node.access());
    let is_generic = usize::from(opcode.0) < NODES.len();
    if is_generic && cx.target.space(access.space()).is_some_and(|space| space.private) {
        return Ok(make_plain(b, inst));
    }
    if cx.target.tables.fenced_orderings.contains(&access.ordering()) {
        let fence = Access::new().with_ordering(access.ordering()).with_scope(access.scope());
        b.inst_with(op::FENCE, Type::VOID, fence.with_space(cx.target.tables.generic_space), &[]);
    }
    if !is_generic || access.ordering() == Ordering::NotAtomic {
        b.keep(inst);
        return Ok(None);
    }

    let ty = if opcode == op::STORE { b.body.ty(b.body.operand(inst, 1)) } else { node.ty };
    let bits = cx.layout.flatten(ty).bits();
    let refuse = |problem: &str| {
        let message = format!("an atomic access to `{}` {problem}", cx.module.types.display(ty));
        Diagnostic::at(node.origin.offset, message)
    };
    if ty.is_interned() || bits < 8 || !bits.is_power_of_two() {
        return Err(refuse("is not possible: its size is not a power of two bytes"));
    } else if access.align().bytes() * 8 < u64::from(bits) {
        return Err(refuse(&format!("must be aligned to {} bytes", bits / 8)));
    }
    let location = Location { cx, widest, pointer: b.body.operand(inst, 0), access };
    let is_move = matches!(opcode, op::LOAD | op::STORE);
    let stack = cx.target.space(cx.target.tables.stack_space).filter(|stack| (1..bits).contains(&stack.atomic_bits));
    if let Some(stack) = stack.filter(|_| !is_move && !access.has_note(AccessNote::NotOnStack))
        && access.space() == cx.target.tables.generic_space
    {
        return location.avoid_stack(b, inst, stack.number).map(Some);
    }
    if if is_move { bits <= widest && !ty.is_vector() } else { location.is_legal(b, opcode, ty) } {
        b.keep(inst);
        return Ok(None);
    }
    let result =
        location.replace(b, inst, ty).ok_or_else(|| refuse("needs a compare-and-swap that the target lacks"))?;
    Ok((opcode != op::STORE).then(|| b.reinterpret(cx.layout, result, ty)))
}

/// No other thread sees the location.
fn make_plain(b: &mut Builder, inst: Value) -> Option<Value> {
    let node = b.body[inst];
    let access = plain(node.access());
    if matches!(node.opcode, op::LOAD | op::STORE) {
        b.body[inst].aux = access.into();
        b.keep(inst);
        return None;
    }
    let (pointer, operand) = (b.body.operand(inst, 0), b.body.operand(inst, 1));
    let old = b.load_at(node.ty, pointer, 0, access);
    let new = if node.opcode == op::ATOMIC_CAS {
        let matches = b.setcc(CondCode::SETEQ, old, operand);
        b.select(matches, b.body.operand(inst, 2), old)
    } else {
        updated(b, node.opcode, old, operand)
    };
    b.store_at(new, pointer, 0, access);
    Some(old)
}

fn plain(access: Access) -> Access {
    access.with_volatile(false).with_ordering(Ordering::NotAtomic).with_failure_ordering(Ordering::NotAtomic)
}

/// What a store or a read-modify-write operation leaves in memory.
fn updated(b: &mut Builder, opcode: Opcode, old: Value, operand: Value) -> Value {
    let operation = match opcode {
        op::STORE | op::ATOMIC_XCHG => return operand,
        op::ATOMIC_ADD => op::ADD,
        op::ATOMIC_SUB => op::SUB,
        op::ATOMIC_AND => op::AND,
        op::ATOMIC_OR => op::OR,
        op::ATOMIC_XOR => op::XOR,
        op::ATOMIC_MAX => op::SMAX,
        op::ATOMIC_MIN => op::SMIN,
        op::ATOMIC_UMAX => op::UMAX,
        op::ATOMIC_UMIN => op::UMIN,
        op::ATOMIC_USUB_SAT => op::USUBSAT,
        op::ATOMIC_FADD => op::FADD,
        op::ATOMIC_FSUB => op::FSUB,
        op::ATOMIC_FMAX => op::FMAXNUM,
        op::ATOMIC_FMIN => op::FMINNUM,
        op::ATOMIC_FMAXIMUM => op::FMAXIMUM,
        op::ATOMIC_FMINIMUM => op::FMINIMUM,
        op::ATOMIC_NAND => {
            let both = b.binary(op::AND, old, operand);
            return b.binary_with(op::XOR, both, -1);
        }
        op::ATOMIC_UINC_WRAP => {
            let (wraps, next) = (b.setcc(CondCode::SETUGE, old, operand), b.binary_with(op::ADD, old, 1));
            let zero = b.body.int(b.body.ty(old), 0);
            return b.select(wraps, zero, next);
        }
        // One less than 0 is the greatest number, so both ways to wrap give the operand.
        op::ATOMIC_UDEC_WRAP => {
            let next = b.binary_with(op::ADD, old, -1);
            return b.binary(op::UMIN, next, operand);
        }
        op::ATOMIC_USUB_COND => {
            let (fits, difference) = (b.setcc(CondCode::SETUGE, old, operand), b.binary(op::SUB, old, operand));
            return b.select(fits, difference, old);
        }
        _ => unreachable!("every generic read-modify-write node is listed"),
    };
    b.binary(operation, old, operand)
}

impl<'a> Location<'a> {
    /// Whether a rule selects it, with the facts that this access has.
    fn is_legal(self, b: &mut Builder, opcode: Opcode, ty: Type) -> bool {
        let (address, flat) = (self.cx.address_type(self.access.space()), self.cx.layout.flatten(ty));
        if self.cx.target.action(opcode, |position| if position == 1 { address } else { flat }) == Action::Legal {
            return true;
        }
        let operands = [address, flat, flat].map(|ty| b.body.undef(ty));
        let node = Node::new(opcode, flat, b.origin).with_aux(self.access).with_flags(Flags::PER_LANE);
        let trial = b.body.add(node, &operands[..2 + usize::from(opcode == op::ATOMIC_CAS)]);
        self.cx.target.legal_types().contains(&flat)
            && Matcher::new(self.cx, b.body, Facts::default(), trial).run(Stage::Select).is_some()
    }

    /// Does `inst` as a plain access if its address is in the space `stack`, and otherwise as an atomic one.
    fn avoid_stack(self, b: &mut Builder, inst: Value, stack: u16) -> Result<Value> {
        let (node, mut operands) = (b.body[inst], b.body.operands(inst).to_vec());
        let private = b.inst(op::ADDRSPACECAST, Type::pointer(stack), &[self.pointer]);
        let generic = b.inst(op::ADDRSPACECAST, b.body.ty(self.pointer), &[private]);
        let is_elsewhere = b.setcc(CondCode::SETNE, generic, self.pointer);
        let access = self.access.with_notes(self.access.notes() | 1 << AccessNote::NotOnStack.into_bits());
        let (atomic, undefined) = (b.body.add(node.with_aux(access), &operands), b.body.undef(node.ty));
        let mut outcome = Ok(None);
        let old = b.when(is_elsewhere, [undefined], |b| {
            outcome = expand(b, self.cx, self.widest, atomic);
            [outcome.as_ref().ok().copied().flatten().unwrap_or(atomic)]
        });
        operands[0] = private;
        let plain = b.body.add(node.with_aux(access.with_space(stack)), &operands);
        let is_private = b.binary_with(op::XOR, is_elsewhere, -1);
        let [old] = b.when(is_private, old, |b| [make_plain(b, plain).unwrap_or(plain)]);
        outcome.map(|_| old)
    }

    /// The legalizer splits a compare-and-swap that is too wide for a register.
    fn has_cas(self, b: &mut Builder, int: Type) -> bool {
        int.bits() > self.widest || self.is_legal(b, op::ATOMIC_CAS, int)
    }

    fn atomic(self, b: &mut Builder, opcode: Opcode, operand: Value) -> Value {
        b.inst_with(opcode, b.body.ty(operand), self.access, &[self.pointer, operand])
    }

    fn cas(self, b: &mut Builder, expected: Value, new: Value) -> Value {
        b.inst_with(op::ATOMIC_CAS, b.body.ty(new), self.access, &[self.pointer, expected, new])
    }

    /// Does what `inst` does to a value of type `ty`. Gives the bits of the old value, or for a store, any value.
    fn replace(mut self, b: &mut Builder, inst: Value, ty: Type) -> Option<Value> {
        let (layout, opcode) = (self.cx.layout, b.body[inst].opcode);
        let int = Type::int(layout.flatten(ty).bits());
        if self.access.ordering() == Ordering::Unordered {
            self.access.set_ordering(Ordering::Monotonic);
        }
        if opcode == op::LOAD {
            if int.bits() <= self.widest {
                return Some(b.load_at(int, self.pointer, 0, self.access));
            }
            let zero = b.body.int(int, 0);
            return Some(self.cas(b, zero, zero));
        }

        let operand = b.body.operand(inst, 1);
        match opcode {
            op::STORE if int.bits() <= self.widest => {
                let bits = b.reinterpret(layout, operand, int);
                b.store_at(bits, self.pointer, 0, self.access);
                return Some(bits);
            }
            op::ATOMIC_XCHG if self.is_legal(b, opcode, int) => {
                let bits = b.reinterpret(layout, operand, int);
                return Some(self.atomic(b, opcode, bits));
            }
            op::ATOMIC_SUB if self.is_legal(b, op::ATOMIC_ADD, ty) => {
                let zero = b.body.int(ty, 0);
                let negated = b.binary(op::SUB, zero, operand);
                return Some(self.atomic(b, op::ATOMIC_ADD, negated));
            }
            op::ATOMIC_CAS if self.has_cas(b, int) => {
                let [expected, new] = [operand, b.body.operand(inst, 2)].map(|value| b.reinterpret(layout, value, int));
                return Some(self.cas(b, expected, new));
            }
            _ => {}
        }

        if self.cx.target.tables.fenced_orderings.contains(&self.access.ordering()) {
            self.access.set_ordering(Ordering::AcqRel);
        }
        let update = |b: &mut Builder, old| {
            let old = b.reinterpret(layout, old, ty);
            let new = updated(b, opcode, old, operand);
            b.reinterpret(layout, new, int)
        };
        let is_bitwise = matches!(opcode, op::ATOMIC_AND | op::ATOMIC_OR | op::ATOMIC_XOR);
        if self.has_cas(b, int) && !(is_bitwise && int.bits() < 32) {
            return Some(self.retry(b, int, update));
        }
        let word = self.word_around(b, int)?;
        let old = if opcode == op::ATOMIC_CAS {
            word.compare_and_swap(b, operand, b.body.operand(inst, 2))
        } else if is_bitwise && self.is_legal(b, opcode, word.ty) {
            let placed = word.place(b, operand);
            let neutral = if opcode == op::ATOMIC_AND { b.binary(op::OR, placed, word.others) } else { placed };
            word.location.atomic(b, opcode, neutral)
        } else {
            word.location.retry(b, word.ty, |b, old| {
                let narrow = word.extract(b, old, int);
                let narrow = update(b, narrow);
                let (placed, kept) = (word.place(b, narrow), b.binary(op::AND, old, word.others));
                b.binary(op::OR, kept, placed)
            })
        };
        Some(word.extract(b, old, int))
    }

    /// A first guess at the contents. The compare-and-swap checks it, so the load need not be atomic.
    fn guess(self, b: &mut Builder, int: Type) -> Value {
        b.load_at(int, self.pointer, 0, plain(self.access))
    }

    /// Stores `update(old)` as soon as no other thread comes between, and gives `old`.
    fn retry(self, b: &mut Builder, int: Type, update: impl FnOnce(&mut Builder, Value) -> Value) -> Value {
        let guess = self.guess(b, int);
        let [old] = b.repeat([guess], |b, [expected]| {
            let new = update(b, expected);
            let found = self.cas(b, expected, new);
            ([found], b.setcc(CondCode::SETNE, found, expected))
        });
        old
    }

    fn word_around(self, b: &mut Builder, narrow: Type) -> Option<Word<'a>> {
        let ty = [ty::I32, ty::I64].into_iter().find(|&word| word.bits() > narrow.bits() && self.has_cas(b, word))?;
        let bytes = u64::from(ty.bits() / 8);
        let ones = b.body.imm(ty, narrow.mask());
        if self.access.align().bytes() >= bytes {
            return Some(Word { location: self, ty, shift: b.body.imm(ty, 0), others: b.body.imm(ty, !narrow.mask()) });
        }
        let mask = b.body.imm(self.cx.address_type(self.access.space()), bytes.wrapping_neg());
        let pointer = b.binary(op::PTRMASK, self.pointer, mask);
        let address = b.reinterpret(self.cx.layout, self.pointer, ty);
        let byte = b.binary_with(op::AND, address, bytes as i64 - 1);
        let shift = b.binary_with(op::SHL, byte, 3);
        let own = b.binary(op::SHL, ones, shift);
        // The word may reach into another object.
        let access = self.access.with_align(Align::of(bytes)).with_object(0);
        Some(Word {
            location: Location { pointer, access, ..self },
            ty,
            shift,
            others: b.binary_with(op::XOR, own, -1),
        })
    }
}

impl Word<'_> {
    fn place(&self, b: &mut Builder, narrow: Value) -> Value {
        let wide = b.reinterpret(self.location.cx.layout, narrow, self.ty);
        b.binary(op::SHL, wide, self.shift)
    }

    fn extract(&self, b: &mut Builder, word: Value, narrow: Type) -> Value {
        let low = b.binary(op::SRL, word, self.shift);
        b.inst(op::TRUNC, narrow, &[low])
    }

    /// Tries again for as long as it is the neighbours that differ. Gives the whole old word.
    fn compare_and_swap(&self, b: &mut Builder, expected: Value, new: Value) -> Value {
        let placed = [expected, new].map(|narrow| self.place(b, narrow));
        let guess = self.location.guess(b, self.ty);
        let [old] = b.repeat([guess], |b, [last]| {
            let neighbours = b.binary(op::AND, last, self.others);
            let [expected, new] = placed.map(|placed| b.binary(op::OR, neighbours, placed));
            let found = self.location.cas(b, expected, new);
            let found_neighbours = b.binary(op::AND, found, self.others);
            ([found], b.setcc(CondCode::SETNE, found_neighbours, neighbours))
        });
        old
    }
}
