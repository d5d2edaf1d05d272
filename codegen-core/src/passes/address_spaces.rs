//! Gives generic pointers the specific address space that they are known to point into, and gives each access the
//! facts of its address: the space, the object, and whether the memory is invariant.
//!
//! Needs typed pointers. An instruction that computes such a pointer changes its type in place, and a cast back to the
//! generic space is made for those users that need one. It costs the provenance analysis and two walks.

use cranelift_entity::EntityRef;

use crate::analysis::provenance::{Provenance, Provenances, source_positions};
use crate::ir::{Body, NODES, Node, Replacements, Type, Value, op};
use crate::target::Properties;
use crate::{Context, Result};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let mut pass = Pass {
        provenances: Provenances::new(body, cx),
        forms: vec![Form::Unchanged; body.value_count()],
        casts: vec![None; body.value_count()],
        generic: Type::pointer(cx.target.tables.generic_space),
        redundant: Replacements::default(),
        body,
        cx,
    };
    let insts: Vec<Value> = pass.body.insts().collect();
    insts.iter().for_each(|&inst| pass.choose_form(inst));
    insts.iter().for_each(|&inst| pass.rewrite(inst));
    pass.place_casts();
    pass.body.replace_uses(&pass.redundant);
    Ok(())
}

/// How an instruction that gave a generic pointer comes to give a specific one.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Unchanged,
    /// It is a cast of this specific pointer.
    CastOf(Value),
    /// It stays generic, and a cast of it is specific.
    Root,
    /// It becomes specific, and a cast of it is generic.
    Retyped,
}

struct Pass<'a> {
    body: &'a mut Body,
    cx: &'a Context<'a>,
    generic: Type,
    provenances: Provenances,
    /// By value.
    forms: Vec<Form>,
    /// By value: the cast that is to follow it.
    casts: Vec<Option<Value>>,
    redundant: Replacements,
}

impl Pass<'_> {
    fn form(&self, value: Value) -> Form {
        self.forms.get(value.index()).copied().unwrap_or(Form::Unchanged)
    }

    fn provenance(&self, pointer: Value) -> Provenance {
        self.provenances.get(self.body, pointer)
    }

    fn choose_form(&mut self, inst: Value) {
        if self.body.ty(inst) != self.generic || self.provenance(inst).space == self.generic.space() {
            return;
        }
        self.forms[inst.index()] = if self.body[inst].opcode == op::ADDRSPACECAST {
            Form::CastOf(self.body.operand(inst, 0))
        } else if source_positions(self.body, inst).is_empty() {
            Form::Root
        } else {
            self.body[inst].ty = Type::pointer(self.provenance(inst).space);
            Form::Retyped
        };
    }

    fn cast(&mut self, pointer: Value, to: Type) -> Value {
        let node = Node::new(op::ADDRSPACECAST, to, self.body[pointer].origin);
        *self.casts[pointer.index()].get_or_insert_with(|| self.body.add(node, &[pointer]))
    }

    /// The pointer in `space`, which it is known to point into unless it points nowhere.
    fn specific(&mut self, pointer: Value, space: u16) -> Value {
        match self.form(pointer) {
            Form::Unchanged if self.body.ty(pointer).space() != space => self.body.undef(Type::pointer(space)),
            Form::Unchanged | Form::Retyped => pointer,
            Form::CastOf(source) => source,
            Form::Root => self.cast(pointer, Type::pointer(space)),
        }
    }

    fn make_specific(&mut self, inst: Value, position: usize, space: u16) {
        self.body.operands_mut(inst)[position] = self.specific(self.body.operand(inst, position), space);
    }

    fn rewrite(&mut self, inst: Value) {
        // The operands at these positions are settled. Any other keeps the type that it had.
        let settled = match self.body[inst].opcode {
            _ if self.form(inst) == Form::Retyped => self.retype_operands(inst),
            op::MEMCPY | op::MEMMOVE | op::MEMSET => self.rewrite_transfer(inst),
            op::SETCC => self.rewrite_comparison(inst),
            op::ADDRSPACECAST => self.rewrite_cast(inst),
            op::FENCE => 0..0,
            opcode if self.cx.target.properties(opcode).contains(Properties::HAS_ACCESS) => self.rewrite_access(inst),
            _ => 0..0,
        };
        for position in (0..self.body.operands(inst).len()).filter(|position| !settled.contains(position)) {
            self.keep_type(inst, position);
        }
    }

    #[inline]
    fn keep_type(&mut self, inst: Value, position: usize) {
        let operand = self.body.operand(inst, position);
        if self.form(operand) == Form::Retyped {
            self.body.operands_mut(inst)[position] = self.cast(operand, self.generic);
        }
    }

    fn retype_operands(&mut self, inst: Value) -> std::ops::Range<usize> {
        let (space, positions) = (self.body.ty(inst).space(), source_positions(self.body, inst));
        positions.clone().for_each(|position| self.make_specific(inst, position, space));
        if self.body[inst].opcode == op::PTRMASK {
            let mask = self.body.as_signed(self.body.operand(inst, 1)).expect("only a constant mask keeps the space");
            self.body.operands_mut(inst)[1] = self.body.int(self.cx.address_type(space), mask);
        }
        positions
    }

    /// Makes an address specific if the access is possible there, and gives what is known about it.
    fn rewrite_address(&mut self, inst: Value, position: usize, is_plain_load: bool) -> Provenance {
        let provenance = self.provenance(self.body.operand(inst, position));
        let is_read_only = provenance.space == self.cx.target.tables.parameter_space
            || self.cx.target.space(provenance.space).is_some_and(|space| space.read_only);
        if is_plain_load || !is_read_only {
            self.make_specific(inst, position, provenance.space);
        } else {
            self.keep_type(inst, position);
        }
        provenance
    }

    fn rewrite_access(&mut self, inst: Value) -> std::ops::Range<usize> {
        let node = self.body[inst];
        // A target's own node may not exist in every space, and neither may a uniform load.
        if usize::from(node.opcode.0) >= NODES.len() || node.access().uniform() {
            return 0..0;
        }
        let is_plain_load = node.opcode == op::LOAD && node.access().is_plain();
        let provenance = self.rewrite_address(inst, 0, is_plain_load);
        let access = node.access().with_space(self.body.ty(self.body.operand(inst, 0)).space());
        let invariant = is_plain_load && (access.invariant() || provenance.invariant);
        self.body[inst].aux = access.with_object(provenance.object).with_invariant(invariant).into();
        0..1
    }

    fn rewrite_transfer(&mut self, inst: Value) -> std::ops::Range<usize> {
        self.rewrite_address(inst, 0, false);
        if self.body[inst].opcode == op::MEMSET {
            return 0..1;
        }
        let transfer = self.body[inst].transfer();
        let source = self.rewrite_address(inst, 1, !transfer.volatile());
        self.body[inst].aux = transfer.with_invariant_source(source.invariant && !transfer.volatile()).into();
        0..2
    }

    fn rewrite_comparison(&mut self, inst: Value) -> std::ops::Range<usize> {
        let pointers = [0, 1].map(|position| self.body.operand(inst, position));
        if pointers.iter().any(|&pointer| self.form(pointer) == Form::Unchanged) {
            return 0..0;
        }
        let [space, other] = pointers.map(|pointer| self.provenance(pointer).space);
        if space != other {
            return 0..0;
        }
        (0..2).for_each(|position| self.make_specific(inst, position, space));
        0..2
    }

    /// A cast to the space that its operand is known to point into is that operand's specific form.
    fn rewrite_cast(&mut self, inst: Value) -> std::ops::Range<usize> {
        let (source, to) = (self.body.operand(inst, 0), self.body.ty(inst));
        if self.form(source) == Form::Unchanged || Type::pointer(self.provenance(source).space) != to {
            return 0..0;
        }
        let specific = self.specific(source, to.space());
        self.redundant.set(inst, specific);
        0..1
    }

    /// Puts each new cast after its operand, and drops the casts that were replaced.
    fn place_casts(&mut self) {
        let mut waiting = Vec::new();
        for block in self.body.blocks.keys() {
            let is_redundant = |inst| self.redundant.get(inst) != inst;
            let insts = &self.body.blocks[block].insts;
            if !insts.iter().any(|&inst| self.casts[inst.index()].is_some() || is_redundant(inst)) {
                continue;
            }
            let mut placed = Vec::with_capacity(insts.len() + 8);
            for &inst in insts.iter().filter(|&&inst| !is_redundant(inst)) {
                if self.body[inst].opcode != op::PHI {
                    placed.append(&mut waiting);
                }
                placed.push(inst);
                waiting.extend(self.casts[inst.index()]);
            }
            self.body.blocks[block].insts = placed;
        }
    }
}
