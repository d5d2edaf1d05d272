//! Replaces units by registers.
//!
//! With a complete plan each unit is at home all its life. Otherwise the blocks are walked in order: a unit without a
//! home goes where there is room and steps aside when it must, and [`edges`](super::edges) makes the blocks agree.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::arrange;
use super::edges::{Edges, Strays};
use super::liveness::{Demand, Liveness, PerBank};
use super::occupants::Occupants;
use super::plan::{NOWHERE, Plan};
use super::prepare::parallel_copy;
use super::rules::{Rules, Shape};
use super::spans;
use super::webs::Webs;
use crate::Result;
use crate::ir::{Block, op};
use crate::machine::{Function, Inst, Operand, Register, Unit};

type Pairs = SmallVec<[(Operand, Operand); 8]>;

struct Assigner<'a> {
    function: &'a mut Function,
    rules: &'a Rules<'a>,
    liveness: &'a Liveness,
    webs: &'a Webs,
    plan: &'a Plan,
    entries: Vec<Strays>,
    exits: Vec<Strays>,
}

pub fn run(
    function: &mut Function,
    rules: &Rules,
    liveness: &Liveness,
    webs: &Webs,
    plan: &Plan,
    limit: Demand,
) -> Result<()> {
    let none = vec![Strays::default(); function.blocks.len()];
    let mut assigner = Assigner { function, rules, liveness, webs, plan, entries: none.clone(), exits: none };
    if plan.is_complete {
        assigner.follow_plan();
    } else {
        let mut state = Occupants::new(rules, webs, plan, limit);
        assigner.function.blocks.keys().try_for_each(|block| assigner.walk(&mut state, block))?;
    }
    let Assigner { function, entries, exits, .. } = assigner;
    Edges { rules, liveness, plan, is_used: &webs.lifetimes.is_used, entries: &entries, exits: &exits }
        .connect(function);
    Ok(())
}

/// Puts registers in place of the units of some of an instruction's results and operands.
#[inline]
fn rename(function: &mut Function, inst: &Inst, range: std::ops::Range<usize>, places: &[Register]) {
    for index in range {
        if let units @ [first, ..] = function.units(function.all(inst)[index]) {
            function.all_mut(inst)[index] = Operand::Physical { first: places[first.index()], len: units.len() as u8 };
        }
    }
}

impl Assigner<'_> {
    /// Makes what a copy gives to an unused unit undefined, so that no move is made.
    fn skip_unused(&mut self, copy: &Inst) {
        for index in 0..self.function.results(copy).len() {
            if let [unit] = self.function.units(self.function.results(copy)[index])
                && !self.webs.lifetimes.is_used[unit.index()]
            {
                self.function.results_mut(copy)[index] = Operand::Undefined;
            }
        }
    }

    fn follow_plan(&mut self) {
        for block in self.function.blocks.keys() {
            let data = &self.function.blocks[block];
            for index in data.phis().len()..data.insts.len() {
                let inst = self.function.blocks[block].insts[index];
                if inst.opcode == op::COPY {
                    self.skip_unused(&inst);
                }
                let count = self.function.all(&inst).len();
                rename(self.function, &inst, 0..count, &self.plan.homes);
            }
        }
    }

    fn walk(&mut self, state: &mut Occupants, block: Block) -> Result<()> {
        self.liveness.last_uses(self.function, block, &mut state.last_uses);
        state.moment = self.webs.lifetimes.blocks[block.index()].start;
        self.enter(state, block)?;
        let mut out = self.function.blocks[block].phis().to_vec();
        for index in out.len()..self.function.blocks[block].insts.len() {
            let inst = self.function.blocks[block].insts[index];
            let is_duplicate = self.function.definitions(&inst).any(|unit| unit >= self.webs.first_duplicate);
            state.index = index as u32;
            let stepped = if inst.opcode == op::COPY && self.function.results(&inst)[0].width() == 1 {
                self.step_copy(state, &inst, &mut out)
            } else {
                self.step(state, &inst, &mut out)
            };
            stepped.map_err(|error| error.or_at(inst.offset))?;
            state.moment += if is_duplicate { 0 } else { spans::duration(&inst) };
        }
        self.function.blocks[block].insts = out;
        self.exits[block.index()] = self.strays(state);
        Ok(())
    }

    fn strays(&self, state: &Occupants) -> Strays {
        let of_bank = |bank| state.occupied[bank].iter().filter_map(move |position| state.holder(bank, position));
        let away = self.rules.banks().flat_map(of_bank).filter(|&unit| !state.is_at_home(unit));
        let mut strays: Vec<_> = away.map(|unit| (unit, state.places[unit.index()])).collect();
        strays.sort_unstable();
        Strays(strays)
    }

    /// A unit stays where all paths have it. Failing that it is at home, as it is at a loop, or else where the first
    /// path has it.
    fn enter(&mut self, state: &mut Occupants, block: Block) -> Result<()> {
        let (function, data) = (&*self.function, &self.function.blocks[block]);
        let choices = |unit: Unit, phi: Option<&Inst>| {
            let predecessors = data.predecessors_in(self.rules.bank(function.banks[unit]).per_lane);
            let source = |edge: usize| {
                phi.map_or(Some(unit), |phi| function.units(function.operands(phi)[edge]).first().copied())
            };
            let mut places = predecessors.iter().enumerate().filter_map(|(edge, &from)| {
                source(edge).map(
                    |source| if from < block { self.exits[from.index()].place(source, self.plan) } else { NOWHERE },
                )
            });
            let first = places.next().unwrap_or(NOWHERE);
            (unit, [if places.all(|place| place == first) { first } else { NOWHERE }, state.home(unit), first])
        };
        let results = data.phis().iter().flat_map(|phi| function.definitions(phi).map(move |unit| (unit, Some(phi))));
        let arriving = self.liveness.live_in(block).iter().map(|&unit| (unit, None)).chain(results);
        let used = arriving.filter(|(unit, _)| self.webs.lifetimes.is_used[unit.index()]);
        let mut waiting: Vec<_> = used.map(|(unit, phi)| choices(unit, phi)).collect();
        state.occupied = PerBank::default();
        for rank in 0..3 {
            waiting.retain(|&(unit, places)| {
                let is_vacant = state.is_vacant(function.banks[unit], places[rank]);
                is_vacant.then(|| state.occupy(function.banks[unit], unit, places[rank])).is_none()
            });
        }
        for (unit, _) in waiting {
            let place = state.shelter(function.banks[unit], unit)?;
            state.occupy(function.banks[unit], unit, place);
        }
        self.entries[block.index()] = self.strays(state);
        Ok(())
    }

    /// Vacates the registers of the operands that die, and puts registers in place of all operands.
    fn read_operands(&mut self, state: &mut Occupants, inst: &Inst) {
        for unit in self.function.uses(inst) {
            if !state.survives(unit) {
                state.vacate(self.function.banks[unit], unit);
            }
        }
        let range = self.function.results(inst).len()..self.function.all(inst).len();
        rename(self.function, inst, range, &state.places);
    }

    fn write_results(&mut self, state: &mut Occupants, inst: &Inst) {
        for unit in self.function.definitions(inst) {
            if !state.survives(unit) {
                state.vacate(self.function.banks[unit], unit);
            }
        }
        let count = self.function.results(inst).len();
        rename(self.function, inst, 0..count, &state.places);
    }

    /// Whether the plan holds for an instruction. Its single operands can be anywhere.
    fn goes_by_plan(&self, state: &Occupants, inst: &Inst, shape: Shape) -> bool {
        let function = &*self.function;
        let is_in_place = |(index, &operand): (usize, &Operand)| {
            function.units(operand).iter().all(|&unit| state.is_at_home(unit))
                || operand.width() == 1 && shape.tie(function, index).is_none()
        };
        let has_room = |unit: Unit| {
            let (bank, home) = (function.banks[unit], state.home(unit));
            home != NOWHERE
                && state.holder(bank, self.rules.position(bank, home)).is_none_or(|old| state.is_at_home(old))
        };
        !matches!(shape, Shape::Pinned(_))
            && function.operands(inst).iter().enumerate().all(is_in_place)
            && function.definitions(inst).all(has_room)
    }

    fn step(&mut self, state: &mut Occupants, inst: &Inst, out: &mut Vec<Inst>) -> Result<()> {
        let shape = self.rules.shape(self.function, inst);
        let first_home = |&result| self.function.units(result).first().map_or(NOWHERE, |&unit| state.home(unit));
        let mut starts: SmallVec<[Register; 4]> = self.function.results(inst).iter().map(first_home).collect();
        if !self.goes_by_plan(state, inst, shape) {
            let mut pairs = Pairs::new();
            for bank in self.rules.banks() {
                let mut named = self.function.all(inst).iter().flat_map(|&operand| self.function.units(operand));
                if !matches!(shape, Shape::Pinned(_)) && !named.any(|&unit| self.function.banks[unit] == bank) {
                    continue;
                }
                let arrangement = arrange::run(state, self.function, inst, bank)?;
                arrangement.moves.iter().for_each(|&(unit, _)| state.vacate(bank, unit));
                for (unit, position) in arrangement.moves {
                    let place = self.rules.register(bank, position);
                    pairs.push((place.into(), state.places[unit.index()].into()));
                    state.occupy(bank, unit, place);
                }
                arrangement.results.iter().for_each(|&(index, at)| starts[index] = self.rules.register(bank, at));
            }
            for (index, &operand) in self.function.operands(inst).iter().enumerate() {
                if let (Some(result), [unit, ..]) = (shape.tie(self.function, index), self.function.units(operand)) {
                    starts[result] = state.places[unit.index()];
                }
            }
            out.extend((!pairs.is_empty()).then(|| parallel_copy(self.function, &pairs).at(inst.offset)));
        }
        self.read_operands(state, inst);
        for (&result, start) in self.function.results(inst).iter().zip(starts) {
            for (offset, &unit) in self.function.units(result).iter().enumerate() {
                state.occupy(self.function.banks[unit], unit, start.plus(offset));
            }
        }
        self.write_results(state, inst);
        out.push(*inst);
        Ok(())
    }

    /// The results of a copy can take the registers of its operands, and what is in their way can move with them.
    fn step_copy(&mut self, state: &mut Occupants, copy: &Inst, out: &mut Vec<Inst>) -> Result<()> {
        self.skip_unused(copy);
        self.read_operands(state, copy);
        let mut waiting = SmallVec::<[(Unit, Operand); 4]>::new();
        for (&result, &source) in self.function.results(copy).iter().zip(self.function.operands(copy)) {
            let [unit] = *self.function.units(result) else { continue };
            match state.is_vacant(self.function.banks[unit], state.home(unit)) {
                true => state.occupy(self.function.banks[unit], unit, state.home(unit)),
                false => waiting.push((unit, source)),
            }
        }
        let mut pairs = Pairs::new();
        for (unit, source) in waiting {
            let (bank, home) = (self.function.banks[unit], state.home(unit));
            let is_new = |other: &Unit| self.function.definitions(copy).any(|result| result == *other);
            let squatter = state.holder(bank, self.rules.position(bank, home)).filter(|other| !is_new(other));
            let place = match (squatter, source) {
                (Some(squatter), _) if self.webs.is_attached(unit) => {
                    let shelter = state.shelter(bank, squatter)?;
                    state.occupy(bank, squatter, shelter);
                    pairs.push((shelter.into(), home.into()));
                    home
                }
                (_, Operand::Physical { first, .. })
                    if state.allowed(bank).contains(self.rules.position(bank, first))
                        && state.is_vacant(bank, first) =>
                {
                    first
                }
                _ => state.shelter(bank, unit)?,
            };
            state.occupy(bank, unit, place);
        }
        self.write_results(state, copy);
        if pairs.is_empty() {
            out.push(*copy);
        } else {
            pairs.extend(self.function.results(copy).iter().copied().zip(self.function.operands(copy).iter().copied()));
            out.push(parallel_copy(self.function, &pairs).at(copy.offset));
        }
        Ok(())
    }
}
