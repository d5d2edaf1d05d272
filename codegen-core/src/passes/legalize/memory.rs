//! Loads and stores of any type and alignment, as accesses that the target has.
//!
//! The value's bytes are covered by *units*, each an aligned element that one register holds. Padding is left out. Runs
//! of like units then go by vector accesses where the target has them. An atomic access is never split.

use super::Legalizer;
use super::bits::Parts;
use super::pieces::{Field, Fields};
use crate::Result;
use crate::ir::{ACCESSES, Access, Opcode, Ordering, Type, Value, op};
use crate::rules::Values;
use crate::target::{AddressSpace, Properties};

impl Legalizer<'_> {
    pub(super) fn check_space(&self, number: u16) -> Result<&'static AddressSpace> {
        self.cx.target.space(number).ok_or_else(|| self.error(format!("this target has no address space {number}")))
    }

    fn check_access(&self, inst: Value) -> Result<Access> {
        let node = &self.body[inst];
        let space = self.check_space(node.access().space())?;
        if space.read_only && self.cx.target.properties(node.opcode).contains(Properties::MAY_STORE) {
            return Err(self.error(format!("address space {} cannot be written", space.number)));
        }
        Ok(node.access())
    }

    /// Checks an access that cannot be split, and gives it the size of its result or else of its last operand.
    pub(super) fn complete_access(&mut self, inst: Value) -> Result<()> {
        let Some(&last) = self.body.operands(inst).last() else { return Ok(()) };
        let access = self.check_access(inst)?;
        if access.element_bytes() == 0 {
            let ty = self.body.ty(if self.body.ty(inst) == Type::VOID { last } else { inst });
            let bytes = self.cx.layout.store_size(ty);
            self.check_atomic(access, ty)?;
            self.body[inst].aux = access.with_element_bytes(bytes.try_into().unwrap_or(0)).into_bits();
        }
        Ok(())
    }

    fn check_atomic(&self, access: Access, ty: Type) -> Result<()> {
        if access.ordering() != Ordering::NotAtomic && access.align().bytes() < self.cx.layout.store_size(ty) {
            let ty = self.cx.module.types.display(ty);
            return Err(self.error(format!("an atomic access to `{ty}` must be aligned to its size")));
        }
        Ok(())
    }

    /// Whether one element of `bits` can be accessed `offset` bytes further on.
    #[inline]
    fn is_aligned(&self, access: Access, offset: u64, bits: u32) -> bool {
        let align = access.align().at_offset(offset);
        u64::from(bits / 8) <= align.bytes() || self.cx.target.has_vector_access(access.with_align(align), 1, bits)
    }

    /// Whether an access to a value of type `ty` can stay as it is. If so it gets its size.
    #[inline]
    fn stays(&mut self, inst: Value, access: Access, ty: Type) -> bool {
        let stays = self.types.contains(ty) && ty.bits().is_multiple_of(8) && self.is_aligned(access, 0, ty.bits());
        if stays {
            self.body[inst].aux = access.with_element_bytes((ty.bits() / 8) as u8).into_bits();
        }
        stays
    }

    pub(super) fn load(&mut self, inst: Value) -> Result<Value> {
        let (access, ty, address) = (self.check_access(inst)?, self.body.ty(inst), self.body.operand(inst, 0));
        if self.stays(inst, access, ty) {
            return self.legalize_operation(inst);
        }
        if access.ordering() != Ordering::NotAtomic
            && self.cx.layout.store_size(ty) * 4 == self.types.limb.bits().into()
        {
            // Only an exchange is this wide. It changes nothing if it writes what it expects to find.
            let zero = self.body.int(Type::int(ty.bits()), 0);
            let ordering =
                if access.ordering() == Ordering::Unordered { Ordering::Monotonic } else { access.ordering() };
            let node = self.node(op::ATOMIC_CAS, Type::int(ty.bits())).with_aux(access.with_ordering(ordering));
            let bits = self.make(node, &[address, zero, zero])?;
            return self.bitcast(bits, ty);
        }
        let units = self.units(inst, access, ty)?;
        let mut parts = Parts::new();
        while parts.len() < units.len() {
            let (run, (_, opcode, _), access) = self.next_run(access, &units[parts.len()..]);
            let address = self.offset_address(address, (run[0].offset / 8) as i64, true)?;
            let node = self.node(opcode, run[0].ty).with_aux(access);
            let loaded = self.make_with_results(node, &[run[0].ty; 8][..run.len()], &[address])?;
            let result = |index| if run.len() == 1 { loaded } else { self.result(loaded, index) };
            parts.extend(run.iter().enumerate().map(|(index, &unit)| (unit, result(index))));
        }
        self.assemble(ty, &parts)
    }

    pub(super) fn store(&mut self, inst: Value) -> Result<Value> {
        let (access, address, value) =
            (self.check_access(inst)?, self.body.operand(inst, 0), self.body.operand(inst, 1));
        if self.stays(inst, access, self.body.ty(value)) {
            return self.legalize_operation(inst);
        }
        let (units, parts) = (self.units(inst, access, self.body.ty(value))?, self.parts(value)?);
        let mut rest = &units[..];
        while !rest.is_empty() {
            let (run, (_, _, opcode), access) = self.next_run(access, rest);
            let mut operands = run.iter().map(|&unit| self.cut(unit, &parts)).collect::<Result<Values>>()?;
            operands.insert(0, self.offset_address(address, (run[0].offset / 8) as i64, true)?);
            self.make(self.node(opcode, Type::VOID).with_aux(access), &operands)?;
            rest = &rest[run.len()..];
        }
        Ok(inst)
    }

    fn units(&self, inst: Value, access: Access, ty: Type) -> Result<Fields> {
        let mut units = Fields::new();
        if access.ordering() != Ordering::NotAtomic {
            self.check_atomic(access, ty)?;
            self.cover(access, 0..self.cx.layout.store_size(ty), &mut units);
            return if units.len() == 1 { Ok(units) } else { Err(self.refuse_atomic(inst, ty)) };
        }
        let is_unit = |field: &Field| {
            field.offset.is_multiple_of(8)
                && field.bits.is_power_of_two()
                && self.word_bits().map_or(field.bits >= 8, |word| field.bits >= word.max(field.ty.bits()))
                && self.is_aligned(access, field.offset / 8, field.bits)
        };
        // Fields that share a byte, or that are adjacent and no units by themselves, are covered together.
        let belong_together =
            |a: &Field, b: &Field| a.end() == b.offset && (!b.offset.is_multiple_of(8) || !is_unit(a) && !is_unit(b));
        for group in self.fields(ty)?.chunk_by(belong_together) {
            match group {
                [field] if is_unit(field) => units.push(*field),
                _ => self.cover(access, group[0].offset / 8..group[group.len() - 1].end().div_ceil(8), &mut units),
            }
        }
        Ok(units)
    }

    /// On a target with banks, an access moves whole registers of this width, so narrower elements are cut from those.
    fn word_bits(&self) -> Option<u32> {
        (!self.cx.target.tables.banks.is_empty()).then_some(32)
    }

    /// Covers a range of bytes with the widest integers that its alignment allows.
    fn cover(&self, access: Access, mut bytes: std::ops::Range<u64>, units: &mut Fields) {
        while !bytes.is_empty() {
            let widest = self.word_bits().filter(|_| access.ordering() == Ordering::NotAtomic);
            let mut bits =
                (8 << (bytes.end - bytes.start).ilog2().min(3)).min(widest.unwrap_or(self.types.limb.bits().max(8)));
            while !self.is_aligned(access, bytes.start, bits) {
                bits /= 2;
            }
            units.push(Field { ty: self.types.holder(bits), offset: 8 * bytes.start, bits });
            bytes.start += u64::from(bits / 8);
        }
    }

    /// The first units that one access can move, its row of [`ACCESSES`], and its facts.
    fn next_run<'u>(&self, whole: Access, units: &'u [Field]) -> (&'u [Field], (u32, Opcode, Opcode), Access) {
        let first = units[0];
        let access =
            whole.with_align(whole.align().at_offset(first.offset / 8)).with_element_bytes((first.bits / 8) as u8);
        let follows =
            |pair: &[Field]| (pair[1].ty, pair[1].bits, pair[1].offset) == (first.ty, first.bits, pair[0].end());
        let alike = 1 + units.windows(2).take(7).take_while(|pair| follows(pair)).count();
        let fits = |row: &(u32, Opcode, Opcode)| {
            row.0 as usize <= alike && self.cx.target.has_vector_access(access, row.0, first.bits)
        };
        let row = ACCESSES.into_iter().find(fits).unwrap_or(ACCESSES[ACCESSES.len() - 1]);
        (&units[..row.0 as usize], row, access)
    }

    /// Takes an `atomic_cas` on an integer of two limbs.
    pub(super) fn exchange_pair(&mut self, inst: Value) -> Result<Value> {
        let (node, operands, limb) = (self.body[inst], self.operands(inst), self.types.limb);
        let mut halves = Values::from_slice(&operands[..1]);
        halves.extend(self.pieces(operands[1])?.into_iter().chain(self.pieces(operands[2])?));
        if halves.len() != 5 {
            return Err(self.refuse_atomic(inst, node.ty));
        }
        let access = node.access().with_element_bytes((limb.bits() / 8) as u8);
        let old = self.make_with_results(self.node(op::ATOMIC_CAS_PAIR, limb).with_aux(access), &[limb; 2], &halves)?;
        Ok(self.bundle(node.ty, &[self.result(old, 0), self.result(old, 1)]))
    }

    #[cold]
    fn refuse_atomic(&self, inst: Value, ty: Type) -> crate::Diagnostic {
        self.unsupported(self.body[inst].opcode, ty).note("no instruction accesses that many bytes atomically")
    }
}
