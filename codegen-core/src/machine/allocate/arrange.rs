//! Makes room for one instruction whose operands or results cannot all be at home.
//!
//! Operands that must be adjacent, tied or pinned are placed first, then the results, each where it costs the fewest
//! moves. Whatever was in the way goes to any vacant register. Since single units fill every gap, this succeeds when
//! there are registers for all that is live before the instruction and for its results.

use smallvec::SmallVec;

use super::mask::Mask;
use super::occupants::Occupants;
use super::rules::Shape;
use super::webs::{Alignment, Seat};
use crate::Result;
use crate::machine::{BankId, Function, Inst, Unit};

/// Costs are counted in quarters of a move.
const MOVE: usize = 4;

/// Positions are those in one bank.
#[derive(Default)]
pub struct Arrangement {
    /// To be made at once, before the instruction.
    pub moves: SmallVec<[(Unit, usize); 8]>,
    /// Where results start, by their index. Tied ones are left out.
    pub results: SmallVec<[(usize, usize); 2]>,
}

/// Operands that overlap, and so are placed together.
struct Run {
    units: SmallVec<[Unit; 16]>,
    alignment: Alignment,
    pin: Option<usize>,
    is_tied: bool,
}

/// The registers that are settled so far.
#[derive(Default)]
struct Claims {
    /// Where the units of runs were, and where they will be.
    vacated: Mask,
    operands: Mask,
    /// Those of the operands that no other result can have.
    staying: Mask,
    results: Mask,
    early_results: Mask,
}

struct Arranger<'a> {
    state: &'a Occupants<'a>,
    function: &'a Function,
    inst: &'a Inst,
    shape: Shape,
    bank: BankId,
    clobbered: Mask,
    /// Whether to take the lowest place, whatever it costs, which leaves the most room.
    is_packing: bool,
    claims: Claims,
    arrangement: Arrangement,
}

pub fn run(state: &mut Occupants, function: &Function, inst: &Inst, bank: BankId) -> Result<Arrangement> {
    let shape = state.rules.shape(function, inst);
    let clobbered = shape.clobbers(function).map_or(Mask::EMPTY, |set| state.rules.mask(&set, bank));
    let runs = runs(state, function, inst, shape, bank);
    loop {
        for is_packing in [false, true] {
            let (claims, arrangement) = Default::default();
            let mut arranger =
                Arranger { state, function, inst, shape, bank, clobbered, is_packing, claims, arrangement };
            if arranger
                .place_runs(&runs)
                .and_then(|()| arranger.place_results())
                .and_then(|()| arranger.evict())
                .is_some()
            {
                return Ok(arranger.arrangement);
            }
        }
        state.raise_limit(bank)?;
    }
}

/// The pinned ones first, then from the widest.
fn runs(state: &Occupants, function: &Function, inst: &Inst, shape: Shape, bank: BankId) -> Vec<Run> {
    let (mut runs, mut seated) = (Vec::new(), SmallVec::<[(Seat, &[Unit], bool); 4]>::new());
    for (index, &operand) in function.operands(inst).iter().enumerate() {
        let (units, is_tied) = (function.units(operand), shape.tie(function, index).is_some());
        let Some(&first) = units.first().filter(|&&unit| function.banks[unit] == bank) else { continue };
        if let Some(register) = shape.operand_pin(function, index) {
            let pin = Some(state.rules.position(bank, register));
            runs.push(Run { units: units.into(), alignment: Alignment::of(1), pin, is_tied });
        } else if units.len() > 1 || is_tied {
            seated.extend(state.webs.seat(first).map(|seat| (seat, units, is_tied)));
        }
    }
    seated.sort_by_key(|&(seat, ..)| seat);
    let mut start: Option<Seat> = None;
    for (seat, units, is_tied) in seated {
        let alignment = Alignment::of(state.rules.alignment(bank, units.len()));
        let offset = start.filter(|start| start.web == seat.web).map(|start| (seat.offset - start.offset) as usize);
        match offset.zip(runs.last_mut()).filter(|(offset, run)| *offset < run.units.len()) {
            Some((offset, run)) => {
                run.units.extend(units.iter().skip(run.units.len() - offset).copied());
                run.is_tied |= is_tied;
                if alignment.modulus > run.alignment.modulus {
                    run.alignment = alignment.moved(-(offset as isize));
                }
            }
            None => {
                runs.push(Run { units: units.into(), alignment, pin: None, is_tied });
                start = Some(seat);
            }
        }
    }
    runs.sort_by_key(|run| (run.pin.is_none(), std::cmp::Reverse(run.units.len())));
    runs
}

impl Arranger<'_> {
    fn starts(&self, blocked: Mask, width: usize, alignment: Alignment) -> Mask {
        (self.state.allowed(self.bank) - blocked).runs(width) & Mask::every(alignment.modulus, alignment.phase)
    }

    fn home(&self, unit: Unit) -> usize {
        self.state.rules.position(self.bank, self.state.home(unit))
    }

    fn place_runs(&mut self, runs: &[Run]) -> Option<()> {
        let (state, bank) = (self.state, self.bank);
        for run in runs {
            let stays = run.is_tied || run.units.iter().any(|&unit| state.survives(unit));
            let blocked = self.claims.operands | if stays { self.clobbered } else { Mask::EMPTY };
            let starts = self.starts(blocked, run.units.len(), run.alignment);
            let cost = |start: usize| {
                let strays = run.units.iter().zip(start..).filter(|&(&unit, at)| state.position(bank, unit) != at);
                let moves: usize = strays.map(|(_, at)| 1 + usize::from(state.occupied[bank].contains(at))).sum();
                MOVE * moves + usize::from(self.home(run.units[0]) != start)
            };
            let present = state.position(bank, run.units[0]);
            let start = match run.pin {
                Some(pin) => pin,
                // What dies here leaves the registers that are not clobbered to what survives.
                None if self.is_packing => (starts & self.clobbered.runs(run.units.len())).or_else(starts).first()?,
                None if starts.contains(present) && cost(present) < MOVE => present,
                None => starts.iter().min_by_key(|&start| cost(start))?,
            };
            for (&unit, at) in run.units.iter().zip(start..) {
                self.claims.vacated.insert(state.position(bank, unit));
                self.claims.operands.insert(at);
                if run.is_tied || state.survives(unit) {
                    self.claims.staying.insert(at);
                }
                if state.position(bank, unit) != at {
                    self.arrangement.moves.push((unit, at));
                }
            }
        }
        Some(())
    }

    fn place_results(&mut self) -> Option<()> {
        let (state, bank, function) = (self.state, self.bank, self.function);
        let mut dying = Mask::EMPTY;
        let dies = |&unit: &Unit| function.banks[unit] == bank && !state.survives(unit);
        function.uses(self.inst).filter(dies).for_each(|unit| dying.insert(state.position(bank, unit)));
        for (index, &result) in function.results(self.inst).iter().enumerate() {
            let units = function.units(result);
            let Some(&first) = units.first().filter(|&&unit| function.banks[unit] == bank) else { continue };
            let pin = self.shape.result_pin(function, index).map(|register| state.rules.position(bank, register));
            if pin.is_none() && self.shape.tied_operand(function, self.inst, index).is_some() {
                continue;
            }
            let (claims, is_early, width) = (&self.claims, self.shape.is_early(index), units.len());
            let blocked = claims.results | self.clobbered | if is_early { claims.operands } else { claims.staying };
            let starts = self.starts(blocked, width, Alignment::of(state.rules.alignment(bank, width)));
            let leaving = claims.vacated | claims.operands | if is_early { Mask::EMPTY } else { dying };
            let start = match pin {
                Some(pin) => pin,
                None if self.is_packing => starts.first()?,
                None => self.cheapest_result(first, width, starts, state.occupied[bank] - leaving)?,
            };
            self.claims.results |= Mask::run(start, width);
            self.claims.early_results |= Mask::run(start, if is_early { width } else { 0 });
            self.arrangement.results.push((index, start));
        }
        Some(())
    }

    /// Away from home, a result may have to be moved again to join the rest of its web.
    fn cheapest_result(&self, first: Unit, width: usize, starts: Mask, in_the_way: Mask) -> Option<usize> {
        let (state, home) = (self.state, self.home(first));
        let away = if state.webs.is_attached(first) { MOVE * width + 1 } else { 1 };
        let cost = |start| {
            MOVE * (in_the_way & Mask::run(start, width)).count() as usize + if start == home { 0 } else { away }
        };
        let vacant = starts & (Mask::below(Mask::SIZE) - in_the_way).runs(width);
        let elsewhere =
            state.quietest(self.bank, first, vacant, width).or_else(|| starts.iter().min_by_key(|&at| cost(at)));
        starts.contains(home).then_some(home).into_iter().chain(elsewhere).min_by_key(|&start| cost(start))
    }

    fn evict(&mut self) -> Option<()> {
        let (state, bank, claims) = (self.state, self.bank, &self.claims);
        let (before, after) = (claims.operands | claims.early_results, claims.results | self.clobbered);
        let bystanders = state.occupied[bank] - claims.vacated;
        let mut evicted = SmallVec::<[Unit; 8]>::new();
        let mut vacant = state.allowed(bank) - bystanders - before;
        for position in (bystanders & (before | after)).iter() {
            let unit = state.holder(bank, position)?;
            if before.contains(position) || state.survives(unit) {
                evicted.push(unit);
                vacant |= state.allowed(bank) & (Mask::run(position, 1) - before);
            }
        }
        evicted.sort_by_key(|&unit| !state.survives(unit));
        for unit in evicted {
            let places = if state.survives(unit) { vacant - after } else { vacant };
            let home = Some(self.home(unit)).filter(|&home| places.contains(home));
            let place = home.or_else(|| state.quietest(bank, unit, places, 1))?;
            vacant.remove(place);
            self.arrangement.moves.push((unit, place));
        }
        Some(())
    }
}
