//! Checks an allocation against the function as it was before, and shares no reasoning with the allocator.
//!
//! Each use says "this place must hold that value". The claim is carried backwards through moves, loads, stores and
//! phis, along the graph of the place's bank, and every path has to end where the value is put there.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::rules::Rules;
use super::slots::{LOAD, STORE, Slot, UNIT_BYTES};
use crate::ir::{Block, SymbolId, op};
use crate::machine::{Function, Inst, Operand, Register, Unit};
use crate::{Diagnostic, Result};

/// A gap between the instructions that allocation keeps, by the number of those before it in its block.
type Gap = (Block, usize);

/// What a unit holds, with copies seen through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Any,
    Unit(u32),
    Constant(i64),
    Symbol(SymbolId, u8, i32),
    /// What a register that is not allocated held there.
    Fixed(Register, Gap),
}

type Claims = FxHashMap<Slot, SmallVec<[Value; 1]>>;

struct Checker<'a> {
    old: &'a Function,
    new: &'a Function,
    rules: &'a Rules<'a>,
    values: Vec<Value>,
    /// The block, the phi and the offset in it that define a unit.
    phis: FxHashMap<u32, (Block, Inst, usize)>,
    /// The instructions of each block that allocation keeps.
    kept: Vec<Vec<Inst>>,
    /// What copies have put in registers that are not allocated.
    written: FxHashMap<Gap, FxHashMap<Register, Value>>,
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Diagnostic::new(otherwise())) }
}

fn claim(claims: &mut Claims, place: Slot, value: Value) {
    if value != Value::Any && !claims.get(&place).is_some_and(|values| values.contains(&value)) {
        claims.entry(place).or_default().push(value);
    }
}

pub fn run(old: &Function, new: &Function, rules: &Rules) -> Result<()> {
    let values = (0..old.banks.len() as u32).map(Value::Unit).collect();
    let (phis, kept, written) = Default::default();
    let mut checker = Checker { old, new, rules, values, phis, kept, written };
    old.blocks.keys().for_each(|block| checker.read(block));
    checker
        .follow_claims()
        .map_err(|error| error.note("register allocation broke the function. This is a fault in tdforge"))
}

impl Checker<'_> {
    fn value(&self, operand: Operand, offset: usize, gap: Gap) -> Value {
        match operand.part(offset, 1) {
            Operand::Undefined => Value::Any,
            Operand::Constant(number) => Value::Constant(number),
            Operand::Symbol { symbol, fixup, addend } => Value::Symbol(symbol, fixup, addend),
            Operand::Physical { first, .. } => self
                .written
                .get(&gap)
                .and_then(|written| written.get(&first))
                .copied()
                .unwrap_or(Value::Fixed(first, gap)),
            unit => self.values[self.old.units(unit)[0].index()],
        }
    }

    fn end(&self, block: Block) -> Gap {
        (block, self.kept[block.index()].len())
    }

    fn is_per_lane(&self, unit: Unit) -> bool {
        self.rules.bank(self.old.banks[unit]).per_lane
    }

    fn follows_lanes(&self, place: Slot) -> bool {
        match place {
            Slot::Register(register) => self.rules.bank(self.rules.bank_of(register)).per_lane,
            Slot::Lane(..) => false,
            Slot::Stack(_) => self.rules.bank(self.rules.target.bank_for(true)).per_lane,
        }
    }

    /// Learns the values of an old block.
    fn read(&mut self, block: Block) {
        let (old, mut kept) = (self.old, Vec::new());
        for inst in &old.blocks[block].insts {
            if inst.opcode == op::PHI {
                for (offset, unit) in old.definitions(inst).enumerate() {
                    match *old.blocks[block].predecessors_in(self.is_per_lane(unit)) {
                        [only] => self.values[unit.index()] = self.value(old.operands(inst)[0], offset, self.end(only)),
                        _ => _ = self.phis.insert(unit.as_u32(), (block, *inst, offset)),
                    }
                }
            } else if inst.opcode == op::COPY {
                let (gap, mut given) = ((block, kept.len()), Vec::new());
                for (&to, &from) in old.results(inst).iter().zip(old.operands(inst)) {
                    given.extend((0..to.width()).map(|offset| (to.part(offset, 1), self.value(from, offset, gap))));
                }
                for (to, value) in given {
                    old.units(to).iter().for_each(|unit| self.values[unit.index()] = value);
                    to.registers()
                        .for_each(|register| _ = self.written.entry(gap).or_default().insert(register, value));
                }
            } else {
                kept.push(*inst);
            }
        }
        self.kept.push(kept);
    }

    fn follow_claims(&self) -> Result<()> {
        let count = self.old.blocks.len();
        let (mut pending, mut seen) = (vec![Claims::default(); count], vec![FxHashSet::default(); count]);
        let mut is_first = true;
        while is_first || pending.iter().any(|claims| !claims.is_empty()) {
            for block in self.old.blocks.keys().rev() {
                let mut claims = std::mem::take(&mut pending[block.index()]);
                if is_first || !claims.is_empty() {
                    self.walk(block, &mut claims, is_first).map_err(|error| error.note(format!("in {block}")))?;
                }
                for (place, value) in
                    claims.into_iter().flat_map(|(place, all)| all.into_iter().map(move |one| (place, one)))
                {
                    let predecessors = self.old.blocks[block].predecessors_in(self.follows_lanes(place));
                    require(!predecessors.is_empty(), || format!("{place:?} never gets {value:?} before {block}"))?;
                    for (edge, &from) in predecessors.iter().enumerate() {
                        let value = self.before_phis(block, edge, place, value)?;
                        if seen[from.index()].insert((place, value)) {
                            claim(&mut pending[from.index()], place, value);
                        }
                    }
                }
            }
            is_first = false;
        }
        Ok(())
    }

    fn before_phis(&self, block: Block, edge: usize, place: Slot, value: Value) -> Result<Value> {
        let Value::Unit(unit) = value else { return Ok(value) };
        let Some((_, phi, offset)) = self.phis.get(&unit).filter(|phi| phi.0 == block) else { return Ok(value) };
        let lanes = self.is_per_lane(Unit::from_u32(unit));
        require(lanes == self.follows_lanes(place), || format!("{place:?} follows another graph than {value:?}"))?;
        Ok(self.value(
            self.old.operands(phi)[edge],
            *offset,
            self.end(self.old.blocks[block].predecessors_in(lanes)[edge]),
        ))
    }

    /// Carries claims from the end of a new block to its start. The first time, the block adds its own.
    fn walk(&self, block: Block, claims: &mut Claims, is_first: bool) -> Result<()> {
        let mut kept = self.kept[block.index()].iter();
        let claim_written = |claims: &mut Claims, gap: Gap| {
            let written = self.written.get(&gap).filter(|_| is_first).into_iter().flatten();
            written.for_each(|(&register, &value)| claim(claims, Slot::Register(register), value));
        };
        claim_written(claims, self.end(block));
        for inst in self.new.blocks[block].insts.iter().rev() {
            let checked = if matches!(inst.opcode, op::COPY | LOAD | STORE) {
                self.through_move(inst, (block, kept.len()), claims)
            } else {
                let old = kept.next_back().filter(|old| old.opcode == inst.opcode);
                let old = old.ok_or_else(|| Diagnostic::new("an instruction is new"))?;
                self.through_instruction(old, inst, claims).and_then(|()| {
                    claim_written(claims, (block, kept.len()));
                    if is_first { self.check_instruction(old, inst, claims) } else { Ok(()) }
                })
            };
            checked.map_err(|error| error.or_at(inst.offset))?;
        }
        require(kept.len() == 0, || "an instruction is lost".into())
    }

    fn through_move(&self, inst: &Inst, gap: Gap, claims: &mut Claims) -> Result<()> {
        let slot = |offset: usize| match Slot::from(inst.aux) {
            Slot::Stack(first) => Slot::Stack(first + offset as u32 * UNIT_BYTES),
            other => other,
        };
        // Each place that is written, and the place or the constant that it gets.
        let mut moves = SmallVec::<[(Slot, std::result::Result<Slot, Value>); 4]>::new();
        let all = self.new.all(inst);
        let registers = all[0].registers().map(Slot::Register).enumerate();
        match inst.opcode {
            LOAD => moves.extend(registers.map(|(offset, register)| (register, Ok(slot(offset))))),
            STORE => moves.extend(registers.map(|(offset, register)| (slot(offset), Ok(register)))),
            _ => {
                for (&to, &from) in self.new.results(inst).iter().zip(self.new.operands(inst)) {
                    let source = |offset| {
                        from.registers().nth(offset).map(Slot::Register).ok_or_else(|| self.value(from, offset, gap))
                    };
                    moves.extend(to.registers().enumerate().map(|(offset, to)| (Slot::Register(to), source(offset))));
                }
            }
        }
        all.iter().try_for_each(|&operand| self.check_alignment(operand))?;
        let taken: SmallVec<[_; 4]> = moves.iter().map(|(to, _)| claims.remove(to).unwrap_or_default()).collect();
        for ((to, source), values) in moves.into_iter().zip(taken) {
            require(!self.follows_lanes(to) || self.new.blocks[gap.0].has_lanes, || {
                format!("{to:?} is written without lanes")
            })?;
            if let Slot::Register(register) = to {
                let is_asked = self.written.get(&gap).is_some_and(|written| written.contains_key(&register));
                require(is_asked || self.rules.pinned.contains(register) || self.is_writable(register), || {
                    format!("a move overwrites {register:?}")
                })?;
            }
            for value in values {
                match (source, value) {
                    (Ok(Slot::Register(from)), Value::Fixed(register, at)) if (from, gap) == (register, at) => {}
                    (Ok(from), _) => claim(claims, from, value),
                    (Err(constant), _) => {
                        require(constant == value, || format!("{to:?} gets {constant:?}, not {value:?}"))?
                    }
                }
            }
        }
        Ok(())
    }

    fn is_writable(&self, register: Register) -> bool {
        self.rules.target.bank_of(register).is_some() && !(self.new.reserved | self.new.whole_wave).contains(register)
    }

    fn check_alignment(&self, operand: Operand) -> Result<()> {
        let Operand::Physical { first, len } = operand else { return Ok(()) };
        require(self.rules.is_aligned(first, len.into()), || format!("{operand:?} is not aligned"))
    }

    fn through_instruction(&self, old: &Inst, new: &Inst, claims: &mut Claims) -> Result<()> {
        for (&before, &after) in self.old.results(old).iter().zip(self.new.results(new)) {
            for (offset, register) in after.registers().enumerate() {
                let given = self.old.units(before).get(offset).map(|unit| Value::Unit(unit.as_u32()));
                for value in claims.remove(&Slot::Register(register)).unwrap_or_default() {
                    require(Some(value) == given, || format!("{register:?} gets {given:?} but must hold {value:?}"))?;
                }
            }
        }
        let Some(pins) = self.new.pins_of(new) else { return Ok(()) };
        let is_lost =
            |place: &&Slot| matches!(place, Slot::Register(at) | Slot::Lane(at, _) if pins.clobbers.contains(*at));
        claims
            .keys()
            .find(is_lost)
            .map_or(Ok(()), |lost| require(false, || format!("{lost:?} is clobbered while in use")))
    }

    /// Checks the registers of one instruction among themselves, and claims its operands.
    fn check_instruction(&self, old: &Inst, new: &Inst, claims: &mut Claims) -> Result<()> {
        let (shape, results, operands) =
            (self.rules.shape(self.new, new), self.new.results(new), self.new.operands(new));
        let overlap =
            |a: Operand, b: Operand| a.registers().any(|register| b.registers().any(|other| other == register));
        for (index, (&before, &after)) in self.old.all(old).iter().zip(self.new.all(new)).enumerate() {
            let position = index.checked_sub(results.len());
            let pin = position.map_or_else(|| shape.result_pin(self.new, index), |at| shape.operand_pin(self.new, at));
            let units = self.old.units(before);
            let is_right = match (pin, after) {
                (Some(pin), _) => after.registers().next() == Some(pin),
                _ if before == after => units.is_empty(),
                (None, Operand::Physical { first, .. }) => {
                    self.check_alignment(after)?;
                    let bank = self.rules.bank_of(first);
                    let is_like_old =
                        units.len() == after.width() && units.iter().all(|&unit| self.old.banks[unit] == bank);
                    (is_like_old || self.new.pins_of(new).is_some())
                        && after.registers().all(|at| self.is_writable(at) && self.rules.bank_of(at) == bank)
                }
                _ => false,
            };
            require(is_right, || format!("{before:?} became {after:?}"))?;
            let Some(position) = position else {
                let is_late =
                    |&(at, _): &(usize, &Operand)| shape.is_early(index) && shape.tie(self.new, at) != Some(index);
                let mut rivals =
                    operands.iter().enumerate().filter(is_late).map(|(_, late)| late).chain(&results[..index]);
                require(units.is_empty() || !rivals.any(|&other| overlap(after, other)), || {
                    format!("{after:?} is shared")
                })?;
                continue;
            };
            let tied = shape.tie(self.new, position).filter(|_| !units.is_empty());
            require(tied.is_none_or(|result| results[result] == after), || format!("{after:?} is not tied"))?;
            for (offset, register) in
                after.registers().enumerate().filter(|_| !matches!(before, Operand::Physical { .. }))
            {
                claim(claims, Slot::Register(register), self.value(before, offset, (Block::ENTRY, 0)));
            }
        }
        Ok(())
    }
}
