//! Binds a function as it was read to the target and the data layout.
//!
//! Afterwards the blocks are in reverse postorder, intrinsics are nodes, hints are gone, every access has its space,
//! alignment and the target's scope, and variables and allocas are in the spaces that really hold them. One walk.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::cfg;
use crate::ir::{
    Access, Align, Block, Body, Builder, CondCode, Flags, Kind, Node, Opcode, Ordering, Replacements, Transfer, Type,
    TypeDef, Value, display_name, display_string, op, ty,
};
use crate::target::{Intrinsic, Properties};
use crate::{Context, Diagnostic, FpContract, Result, verify};

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    cfg::sort_blocks(body);
    let (replacements, intrinsics, last_in_loop) = Default::default();
    let mut resolver = Resolver { cx, out: Builder::new(body, Block::ENTRY), replacements, intrinsics, last_in_loop };
    for block in resolver.out.body.blocks.keys() {
        let latches = resolver.out.body.blocks[block].predecessors.iter().copied().filter(|&from| from >= block);
        resolver.last_in_loop = resolver.last_in_loop.max(latches.max());
        let insts = resolver.out.restart(block);
        if block == Block::ENTRY {
            resolver.move_generic_variables();
        }
        for inst in insts {
            let origin = resolver.out.body[inst].origin;
            resolver.out.origin = origin;
            resolver.instruction(inst).map_err(|error| error.or_at(origin.offset))?;
        }
    }
    resolver.out.body.replace_uses(&resolver.replacements);
    Ok(())
}

struct Resolver<'a> {
    cx: &'a Context<'a>,
    out: Builder<'a>,
    replacements: Replacements,
    /// By callee.
    intrinsics: FxHashMap<Value, Option<&'static Intrinsic>>,
    /// The last block that branches back to the current one or to an earlier one.
    last_in_loop: Option<Block>,
}

type Operands = SmallVec<[Value; 8]>;

impl Resolver<'_> {
    /// A variable of the generic space lives in the global one, so its generic address has to be computed.
    fn move_generic_variables(&mut self) {
        let (module, tables) = (self.cx.module, self.cx.target.tables);
        if !module.symbols.values().any(|symbol| symbol.space == tables.generic_space && symbol.variable().is_some()) {
            return;
        }
        self.out.origin.offset = self.cx.symbol.offset;
        for value in (0..self.out.body.value_count()).map(Value::new) {
            let node = self.out.body[value];
            let moved = match node.opcode {
                op::SYMBOL
                    if node.ty.space() == tables.generic_space && module.symbol_of(&node).variable().is_some() =>
                {
                    let global = self.out.body.leaf(op::SYMBOL, Type::pointer(tables.global_space), node.aux);
                    self.out.inst(op::ADDRSPACECAST, node.ty, &[global])
                }
                op::AGGREGATE_CONSTANT
                    if self.out.body.operands(value).iter().any(|&v| self.replacements.get(v) != v) =>
                {
                    let members = self.out.body.operands(value).to_vec();
                    self.out.inst(
                        if node.ty.is_vector() { op::BUILD_VECTOR } else { op::BUILD_AGGREGATE },
                        node.ty,
                        &members,
                    )
                }
                _ => continue,
            };
            self.replacements.set(value, moved);
        }
    }

    fn instruction(&mut self, inst: Value) -> Result<()> {
        let node = self.out.body[inst];
        match node.opcode {
            op::CALL => {
                if let Some(intrinsic) = self.intrinsic(self.out.body.operand(inst, 0))? {
                    return self.call(inst, intrinsic);
                }
            }
            op::FADD | op::FSUB | op::FMUL => match self.cx.options.fp_contract {
                FpContract::Off => self.out.body[inst].flags.remove(Flags::CONTRACT),
                FpContract::On => {}
                FpContract::Fast => self.out.body[inst].flags.insert(Flags::CONTRACT),
            },
            op::SETCC if matches!(self.out.body.cond_code(inst), CondCode::SETTRUE | CondCode::SETFALSE) => {
                let lane = self.out.body.imm(ty::I1, (self.out.body.cond_code(inst) == CondCode::SETTRUE).into());
                let lanes = vec![lane; node.ty.lanes() as usize];
                let value = if lanes.is_empty() { lane } else { self.out.inst(op::BUILD_VECTOR, node.ty, &lanes) };
                self.replacements.set(inst, value);
                return Ok(());
            }
            op::ALLOCA => return self.alloca(inst),
            op::CMPXCHG => return self.compare_exchange(inst),
            op::ADDRSPACECAST => {
                self.check_space(node.ty.space())?;
                self.check_space(self.out.body.ty(self.out.body.operand(inst, 0)).space())?;
            }
            _ if self.cx.target.properties(node.opcode).contains(Properties::HAS_ACCESS) => self.access(inst)?,
            _ => {}
        }
        self.out.keep(inst);
        Ok(())
    }

    fn check_space(&self, number: u16) -> Result<()> {
        let target = self.cx.target;
        match target.space(number) {
            Some(space) if target.has(space.requires) => Ok(()),
            Some(space) => Err(Diagnostic::new(format!(
                "address space {number} needs {}",
                target.features.lacking(space.requires)
            ))),
            None => Err(Diagnostic::new(format!("{} has no address space {number}", target.tables.name))),
        }
    }

    fn access(&mut self, inst: Value) -> Result<()> {
        let (body, target) = (&*self.out.body, self.cx.target);
        let (mut access, operands) = (body[inst].access(), body.operands(inst));
        if let Some(&address) = operands.first() {
            access.set_space(body.ty(address).space());
            self.check_space(access.space())?;
        }
        if access.natural_align() {
            let ty = body.ty(operands.get(1).copied().unwrap_or(inst));
            let is_atomic = access.ordering() != Ordering::NotAtomic;
            access.set_align(if is_atomic {
                Align::of(self.cx.layout.store_size(ty))
            } else {
                self.cx.layout.align(ty)
            });
            access.set_natural_align(false);
        }
        if access.ordering() != Ordering::NotAtomic {
            let name = &self.cx.module.scopes[usize::from(access.scope())];
            let refuse = |why: String| Diagnostic::new(format!("the scope {} {why}", display_string(name)));
            let found = target.tables.scopes.iter().zip(0..).find(|(scope, _)| scope.name.as_bytes() == &**name);
            let (scope, number) = found.ok_or_else(|| refuse(format!("is unknown to {}", target.tables.name)))?;
            if !target.has(scope.requires) {
                return Err(refuse(format!("needs {}", target.features.lacking(scope.requires))));
            }
            access.set_scope(number);
        }
        // A volatile or atomic access is made even where the source promises that nothing changes.
        self.out.body[inst].aux = access.with_invariant(access.invariant() && access.is_plain()).into();
        Ok(())
    }

    /// Whether the current block may be in a cycle.
    fn may_repeat(&self) -> bool {
        self.last_in_loop >= Some(self.out.block)
    }

    /// Moves it to the entry block.
    fn alloca(&mut self, inst: Value) -> Result<()> {
        let (node, layout) = (self.out.body[inst], self.cx.layout);
        let count = self.out.body.as_unsigned(self.out.body.operand(inst, 0));
        let Some(count) = count.filter(|_| !self.may_repeat()) else {
            return Err(Diagnostic::new("an `alloca` must have a constant count and stand outside every loop"));
        };
        let mut object = node.stack_object();
        if !layout.is_sized(object.ty()) {
            let ty = self.cx.module.types.display(object.ty());
            return Err(Diagnostic::new(format!("the type `{ty}` has no size, or is too large for an `alloca`")));
        }
        let size = layout.size(object.ty()).checked_mul(count);
        let size =
            size.filter(|&size| size <= u32::MAX.into()).ok_or_else(|| Diagnostic::new("the `alloca` is too large"))?;
        if object.natural_align() {
            object = object.with_align(layout.align(object.ty())).with_natural_align(false);
        }
        let (object, count) = if count == 1 { (object, 1) } else { (object.with_ty(ty::I8), size) };
        let (count, pointer) = (self.out.body.imm(ty::I64, count), Type::pointer(self.cx.target.tables.stack_space));
        let mut address = self.out.body.add(Node::new(op::ALLOCA, pointer, node.origin).with_aux(object), &[count]);
        let entry = &mut self.out.body.blocks[Block::ENTRY].insts;
        entry.insert(entry.len() - usize::from(self.out.block != Block::ENTRY), address);
        if node.ty != pointer {
            address = self.out.inst(op::ADDRSPACECAST, node.ty, &[address]);
        }
        self.replacements.set(inst, address);
        Ok(())
    }

    fn compare_exchange(&mut self, inst: Value) -> Result<()> {
        self.access(inst)?;
        let access = self.out.body[inst].access();
        let ordering = match (access.ordering(), access.failure_ordering()) {
            (_, Ordering::SeqCst) => Ordering::SeqCst,
            (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (ordering, _) => ordering,
        };
        let [address, mut expected, mut new] = [0, 1, 2].map(|index| self.out.body.operand(inst, index));
        let value_type = self.out.body.ty(new);
        let bits = self.cx.layout.flatten(value_type);
        if bits != value_type {
            [expected, new] = [expected, new].map(|pointer| self.out.inst(op::PTRTOINT, bits, &[pointer]));
        }
        let mut old =
            self.out.inst_with(op::ATOMIC_CAS, bits, access.with_ordering(ordering), &[address, expected, new]);
        let succeeded = self.out.setcc(CondCode::SETEQ, old, expected);
        if bits != value_type {
            old = self.out.inst(op::INTTOPTR, value_type, &[old]);
        }
        self.out.body[inst].aux = 0;
        self.out.body.change(inst, op::BUILD_AGGREGATE, &[old, succeeded]);
        self.out.keep(inst);
        Ok(())
    }

    fn intrinsic(&mut self, callee: Value) -> Result<Option<&'static Intrinsic>> {
        if let Some(&known) = self.intrinsics.get(&callee) {
            return Ok(known);
        }
        let (node, tables) = (&self.out.body[callee], self.cx.target.tables);
        let symbol = (node.opcode == op::SYMBOL).then(|| self.cx.module.symbol_of(node)).filter(|s| s.is_intrinsic());
        let found = symbol.map(|symbol| {
            let unknown = || format!("{} has no intrinsic `{}`", tables.name, display_name(&symbol.name));
            tables.intrinsic(&symbol.name).ok_or_else(|| Diagnostic::new(unknown()))
        });
        let found = found.transpose()?;
        self.intrinsics.insert(callee, found);
        Ok(found)
    }

    fn call(&mut self, inst: Value, intrinsic: &Intrinsic) -> Result<()> {
        let node = self.out.body[inst];
        let mut operands = Operands::from_slice(&self.out.body.operands(inst)[1..]);
        let misused = || Diagnostic::new(format!("these are not the arguments and the result of `{}`", intrinsic.name));
        operands.truncate(operands.len().checked_sub(intrinsic.dropped.into()).ok_or_else(misused)?);
        operands.extend(intrinsic.extra.iter().map(|&member| self.out.body.tag(member)));
        let types: SmallVec<[Type; 8]> = operands.iter().map(|&operand| self.out.body.ty(operand)).collect();
        let mut new = Node::new(intrinsic.opcode, node.ty, node.origin).with_flags(node.flags);

        match (intrinsic.opcode, &types[..]) {
            (op::HINT, _) if node.ty == Type::VOID => return Ok(()),
            // Only other hints take a token or such a pointer.
            (op::HINT, _) if node.ty.kind() == Kind::Token || node.ty.is_pointer() => {
                self.replacements.set(inst, self.out.body.undef(node.ty));
                return Ok(());
            }
            (opcode, _) if (op::ATOMIC_XCHG..=op::ATOMIC_CAS).contains(&opcode) => {
                return self.atomic_call(inst, intrinsic);
            }
            (op::IDENTITY, [first, ..]) if *first == node.ty => {
                self.replacements.set(inst, operands[0]);
                return Ok(());
            }
            (op::MEMCPY | op::MEMMOVE | op::MEMSET, &[to, from, length, ty::I1])
                if to.is_pointer()
                    && length.is_int()
                    && if new.opcode == op::MEMSET { from == ty::I8 } else { from.is_pointer() }
                    && node.ty == Type::VOID =>
            {
                let attributes = &self.out.body.calls[node.aux as usize].arguments;
                let align =
                    |index: usize| attributes.get(index).and_then(|argument| argument.align).unwrap_or_default();
                let volatile = operands.pop().and_then(|flag| self.out.body.as_unsigned(flag)).ok_or_else(misused)?;
                let transfer = Transfer::new().with_destination_align(align(0)).with_source_align(align(1));
                new.aux = transfer.with_volatile(volatile != 0).into();
                [to, from].iter().filter(|ty| ty.is_pointer()).try_for_each(|ty| self.check_space(ty.space()))?;
            }
            (op::INVARIANT_LOAD | op::UNIFORM_LOAD, &[address, ty::I32])
                if address.is_pointer() && self.cx.layout.is_sized(node.ty) =>
            {
                let align = operands.pop().and_then(|align| self.out.body.as_unsigned(align)).ok_or_else(misused)?;
                let space = self.cx.target.tables.global_space;
                if address.space() != space {
                    operands[0] = self.out.inst(op::ADDRSPACECAST, Type::pointer(space), &operands);
                }
                let access =
                    Access::new().with_space(space).with_invariant(true).with_uniform(new.opcode == op::UNIFORM_LOAD);
                let align = if align == 0 { self.cx.layout.align(node.ty) } else { Align::of(align) };
                new = Node::new(op::LOAD, node.ty, node.origin).with_aux(access.with_align(align));
            }
            (
                op::HINT | op::IDENTITY | op::MEMCPY | op::MEMMOVE | op::MEMSET | op::INVARIANT_LOAD | op::UNIFORM_LOAD,
                _,
            ) => {
                return Err(misused());
            }
            (opcode, _) if is_reduction(opcode) && !is_valid_reduction(opcode, node.ty, &types) => {
                return Err(misused());
            }
            (op::FMULADD, &[a, b, c])
                if self.cx.options.fp_contract == FpContract::Off && [a, b, c] == [node.ty; 3] =>
            {
                let product = self.out.binary(op::FMUL, operands[0], operands[1]);
                operands = Operands::from_slice(&[product, operands[2]]);
                new = Node::new(op::FADD, node.ty, node.origin);
            }
            _ => {}
        }
        self.place(inst, new, &operands).map_err(|error| error.note(format!("in a call of `{}`", intrinsic.name)))
    }

    /// An intrinsic for a generic atomic update has its ordering and its scope as its two further operands.
    fn atomic_call(&mut self, inst: Value, intrinsic: &Intrinsic) -> Result<()> {
        let (node, operands) = (self.out.body[inst], Operands::from_slice(&self.out.body.operands(inst)[1..]));
        let &[ordering, scope] = intrinsic.extra else {
            return Err(Diagnostic::new(format!("the description gives `{}` no ordering and scope", intrinsic.name)));
        };
        let new = Node::new(intrinsic.opcode, node.ty, node.origin).with_aux(Access::new().with_natural_align(true));
        self.place(inst, new, &operands)?;
        let access = self.out.body[inst].access().with_ordering(Ordering::from_bits(ordering));
        self.out.body[inst].aux = access.with_scope(scope).into();
        Ok(())
    }

    /// Makes `inst`, a call, into the node `new`. If the call gives a struct, its fields are the node's results.
    fn place(&mut self, inst: Value, new: Node, operands: &[Value]) -> Result<()> {
        let (body, types) = (&mut *self.out.body, &self.cx.module.types);
        let placed = match types.get(new.ty) {
            Some(TypeDef::Struct { fields, .. }) if new.opcode != op::LOAD && !fields.is_empty() => {
                let placed = body.add_with_results(new, fields, operands);
                body[inst].aux = 0;
                body.change(inst, op::BUILD_AGGREGATE, &body.results(placed).collect::<Operands>());
                self.out.keep(placed);
                placed
            }
            _ => {
                body.change(inst, new.opcode, operands);
                (body[inst].aux, body[inst].flags) = (new.aux, new.flags);
                inst
            }
        };
        self.out.keep(inst);
        let info = self.cx.target.node(new.opcode).expect("an intrinsic is a node");
        verify::profile(self.out.body, placed, info, types)?;
        if info.properties.contains(Properties::HAS_ACCESS) { self.access(placed) } else { Ok(()) }
    }
}

fn is_reduction(opcode: Opcode) -> bool {
    (op::REDUCE_ADD..=op::REDUCE_FMAXIMUM).contains(&opcode)
}

fn is_valid_reduction(opcode: Opcode, result: Type, operands: &[Type]) -> bool {
    let vector = match (opcode, operands) {
        (op::REDUCE_FADD | op::REDUCE_FMUL, &[start, vector]) if start == result => vector,
        (op::REDUCE_FADD | op::REDUCE_FMUL, _) => return false,
        (_, &[vector]) => vector,
        _ => return false,
    };
    vector.is_vector()
        && vector.element() == result
        && if opcode < op::REDUCE_FADD { result.is_int() } else { result.is_float() }
}
