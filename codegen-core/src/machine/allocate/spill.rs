//! Brings the demand for one bank down to its capacity, and keeps SSA form.
//!
//! After Braun and Hack: each block is walked with the set of units that are in registers, and the one whose next use
//! is furthest makes way. A load defines a new unit, with phis where paths join. A constant is made again, not loaded. A
//! unit is stored once where it is defined, unless that runs more often than the places where it makes way. Code for a
//! per-lane bank follows the lane graph, so it is only ever in blocks with lanes.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::liveness::{Liveness, Peaks};
use super::mask::Mask;
use super::next_use::{LOOP_EXIT, NextUses};
use super::prepare::append;
use super::rules::Rules;
use super::slots::{LOAD, Requests, STORE};
use super::spans::Span;
use super::webs::Webs;
use crate::ir::{Block, op};
use crate::machine::{BankId, Function, Inst, Operand, Unit};

type Units = SmallVec<[Unit; 16]>;

/// The units that are in registers, in order, each with the unit that stands for it there.
#[derive(Clone, Default)]
struct Names(Vec<(Unit, Unit)>);

impl Names {
    fn get(&self, unit: Unit) -> Option<Unit> {
        self.0.binary_search_by_key(&unit, |entry| entry.0).ok().map(|at| self.0[at].1)
    }
}

/// Before the instruction at an index of a block's new body.
type Point = (Block, u32);

#[derive(Clone, Copy)]
enum Origin {
    /// It is in a register from here on.
    Defined(Point),
    Constant(Operand),
    /// The result of a phi that is never in a register.
    Slot,
}

/// The units that are in registers at the current point.
struct Residents {
    units: Vec<Unit>,
    next_uses: Vec<u64>,
    /// By the index of a unit: where it is in the lists, and its name.
    entries: Vec<Option<(u32, Unit)>>,
}

impl Residents {
    fn name(&self, unit: Unit) -> Option<Unit> {
        self.entries[unit.index()].map(|(_, name)| name)
    }

    fn add(&mut self, unit: Unit, name: Unit, next_use: u64) {
        self.entries[unit.index()] = Some((self.units.len() as u32, name));
        self.units.push(unit);
        self.next_uses.push(next_use);
    }

    fn set_next_use(&mut self, unit: Unit, next_use: u64) {
        if let Some((at, _)) = self.entries[unit.index()] {
            self.next_uses[at as usize] = next_use;
        }
    }

    fn remove(&mut self, unit: Unit) -> Option<Unit> {
        let (at, name) = self.entries[unit.index()].take()?;
        self.units.swap_remove(at as usize);
        self.next_uses.swap_remove(at as usize);
        if let Some(entry) = self.units.get(at as usize).and_then(|moved| self.entries[moved.index()].as_mut()) {
            entry.0 = at;
        }
        Some(name)
    }

    fn furthest(&self) -> Option<Unit> {
        let furthest = self.next_uses.iter().max()?;
        self.next_uses.iter().position(|next| next == furthest).map(|at| self.units[at])
    }
}

pub struct Job<'a> {
    pub rules: &'a Rules<'a>,
    pub liveness: &'a Liveness,
    /// From before any spilling.
    pub webs: &'a Webs,
    /// In the terms of [`extra_registers`].
    pub peaks: &'a Peaks,
    pub bank: BankId,
    pub registers: Mask,
}

struct Spiller<'a> {
    function: &'a mut Function,
    job: &'a Job<'a>,
    capacity: usize,
    lanes: bool,
    next_uses: NextUses,
    last_uses: Vec<u32>,
    origins: Vec<Origin>,
    residents: Residents,
    entries: Vec<Names>,
    exits: Vec<Names>,
    /// The new instructions of each block, its phis aside.
    bodies: Vec<Vec<Inst>>,
    /// Each unit that made way, where, and its name there.
    evictions: Vec<(Unit, Point, Unit)>,
    /// Code for edges and stores, to go into the bodies.
    insertions: Vec<(Point, Inst)>,
    requests: Requests,
}

/// The registers of a bank that an instruction is granted beyond those of what is live before it.
pub fn extra_registers(function: &Function, rules: &Rules, inst: &Inst, bank: BankId, dying: u32) -> u32 {
    let shape = rules.shape(function, inst);
    let results = function.results(inst).iter().enumerate();
    let untied = results.filter(|&(index, _)| shape.tied_operand(function, inst, index).is_none());
    let count =
        untied.flat_map(|(_, &result)| function.units(result)).filter(|&&unit| function.banks[unit] == bank).count();
    (count as u32).saturating_sub(if inst.opcode == op::COPY { dying } else { 0 })
}

fn class(webs: &Webs, unit: Unit) -> Unit {
    if unit.index() < webs.unit_count() { webs.leader(unit) } else { unit }
}

/// The result and the operands of each phi of a bank.
fn phis_of(function: &Function, block: Block, bank: BankId) -> Vec<(Unit, Inst)> {
    let phis = function.blocks[block].phis().iter().flat_map(|&phi| function.definitions(&phi).next().zip(Some(phi)));
    phis.filter(|&(unit, _)| function.banks[unit] == bank).collect()
}

/// Copies each operand of a phi that shares its slot with another phi of the block, which could overwrite it on the
/// edge. Returns when the copies need slots.
pub fn isolate_phi_operands(
    function: &mut Function,
    rules: &Rules,
    webs: &Webs,
    bank: BankId,
) -> FxHashMap<Unit, Span> {
    let mut copies = FxHashMap::default();
    for block in function.blocks.keys() {
        let phis = phis_of(function, block, bank);
        let classes: FxHashSet<Unit> = phis.iter().map(|&(result, _)| class(webs, result)).collect();
        for (result, phi) in phis {
            for edge in 0..function.operands(&phi).len() {
                let operand = function.operands(&phi)[edge];
                let of_operand = function.units(operand).first().map(|&unit| class(webs, unit));
                if of_operand.is_some_and(|other| other != class(webs, result) && classes.contains(&other)) {
                    let from = function.blocks[block].predecessors_in(rules.bank(bank).per_lane)[edge];
                    let register = function.new_register(bank, 1);
                    let copy = function.copy(register, operand).at(phi.offset);
                    append(function, from, [copy]);
                    function.operands_mut(&phi)[edge] = register;
                    copies.insert(function.units(register)[0], Span::at(webs.lifetimes.blocks[from.index()].end));
                }
            }
        }
    }
    copies
}

/// The `aux` of each load and store that this makes is the leader of a class. Returns the slots that those need.
pub fn run(function: &mut Function, job: &Job, isolated: &FxHashMap<Unit, Span>) -> Requests {
    let (units, blocks, lanes) = (function.banks.len(), function.blocks.len(), job.rules.bank(job.bank).per_lane);
    let mut spiller = Spiller {
        next_uses: NextUses::new(function, job.bank, lanes),
        function,
        job,
        capacity: job.registers.count() as usize,
        lanes,
        last_uses: vec![0; units],
        origins: vec![Origin::Slot; units],
        residents: Residents { units: Vec::new(), next_uses: Vec::new(), entries: vec![None; units] },
        entries: vec![Names::default(); blocks],
        exits: vec![Names::default(); blocks],
        bodies: vec![Vec::new(); blocks],
        evictions: Vec::new(),
        insertions: Vec::new(),
        requests: Requests::default(),
    };
    spiller.function.blocks.keys().for_each(|block| spiller.walk(block));
    let phis: Vec<_> = spiller.function.blocks.keys().map(|block| spiller.connect(block)).collect();
    let on_edges = std::mem::take(&mut spiller.insertions);
    spiller.place_stores();
    spiller.insertions.extend(on_edges);
    for inst in spiller.insertions.iter().map(|(_, inst)| inst).filter(|inst| inst.opcode == STORE) {
        let class = Unit::from_u32(inst.aux as u32);
        let span = isolated.get(&class).copied().or_else(|| job.webs.spans(class).hull());
        span.into_iter().for_each(|span| spiller.requests.add(class, span));
    }
    spiller.assemble(phis)
}

impl Spiller<'_> {
    fn is_ours(&self, unit: Unit) -> bool {
        self.function.banks[unit] == self.job.bank
    }

    fn predecessors(&self, block: Block) -> SmallVec<[Block; 4]> {
        self.function.blocks[block].predecessors_in(self.lanes).into()
    }

    fn new_unit(&mut self) -> Unit {
        let register = self.function.new_register(self.job.bank, 1);
        self.function.units(register)[0]
    }

    /// Stores `name` in the slot of `unit`.
    fn store(&mut self, unit: Unit, name: Unit) -> Inst {
        let register = self.function.tuple(&[name]);
        self.function.inst(STORE, &[], &[register]).with_aux(class(self.job.webs, unit).as_u32())
    }

    /// A new name for a unit, and the instruction that defines it.
    fn load(&mut self, unit: Unit) -> (Unit, Inst) {
        match self.origins[unit.index()] {
            Origin::Constant(constant) => self.make(constant),
            _ => {
                let register = self.function.new_register(self.job.bank, 1);
                let load = self.function.inst(LOAD, &[register], &[]).with_aux(class(self.job.webs, unit).as_u32());
                (self.function.units(register)[0], load)
            }
        }
    }

    fn make(&mut self, constant: Operand) -> (Unit, Inst) {
        let register = self.function.new_register(self.job.bank, 1);
        (self.function.units(register)[0], self.function.copy(register, constant))
    }

    fn walk(&mut self, block: Block) {
        self.job.liveness.last_uses(self.function, block, &mut self.last_uses);
        let first = self.function.blocks[block].phis().len();
        let entry = match self.predecessors(block)[..] {
            [] => Names::default(),
            [only] => {
                let is_live = |entry: &(Unit, Unit)| self.job.liveness.live_in(block).binary_search(&entry.0).is_ok();
                Names(self.exits[only.index()].0.iter().copied().filter(is_live).collect())
            }
            _ => self.choose_entry(block),
        };
        entry
            .0
            .iter()
            .for_each(|&(unit, name)| self.residents.add(unit, name, self.next_uses.after(unit, block, first)));
        self.entries[block.index()] = entry;
        let mut body = Vec::with_capacity(self.function.blocks[block].insts.len());
        (first..self.function.blocks[block].insts.len()).for_each(|index| self.step(block, index, &mut body));
        self.bodies[block.index()] = body;
        let left = std::mem::take(&mut self.residents.units);
        let named = left.into_iter().filter_map(|unit| Some((unit, self.residents.entries[unit.index()].take()?.1)));
        self.exits[block.index()] = Names(named.collect());
        self.exits[block.index()].0.sort_unstable();
        self.residents.next_uses.clear();
    }

    /// What is in registers where paths join: what all of them have there, and at a loop what the loop uses. One
    /// register stays free, for moving between slots on the edges.
    fn choose_entry(&mut self, block: Block) -> Names {
        let (predecessors, first) = (self.predecessors(block), self.function.blocks[block].phis().len());
        let exits = || predecessors.iter().filter(|&&from| from < block).map(|from| &self.exits[from.index()]);
        let is_resident = |unit| exits().all(|exit| exit.get(unit).is_some());
        let headed = self.next_uses.loops.around(block).next().filter(|around| around.header == block);
        let ranked = |unit| (self.next_uses.after(unit, block, first), unit);
        let live = self.job.liveness.live_in(block).iter().copied().filter(|&unit| self.is_ours(unit)).map(ranked);
        let (mut chosen, mut passing): (Vec<_>, Vec<_>) =
            live.partition(|&(next, _)| headed.is_some() && next < LOOP_EXIT);
        let peaks = headed.map_or(&[][..], |around| &self.job.peaks.blocks[block.index()..=around.last.index()]);
        let peak = peaks.iter().map(|peak| peak[self.job.bank] as usize).max().unwrap_or(0);
        let room = passing.len().saturating_sub(peak.saturating_sub(self.capacity));
        passing.retain(|&(_, unit)| is_resident(unit));
        passing.sort_unstable();
        chosen.extend(passing.into_iter().take(room));
        let phis = phis_of(self.function, block, self.job.bank);
        for &(result, phi) in phis.iter().filter(|phi| self.next_uses.is_used(phi.0)) {
            let is_at_hand = |(&operand, from): (&Operand, &Block)| {
                self.function.units(operand).iter().all(|&unit| self.exits[from.index()].get(unit).is_some())
            };
            if headed.is_some() || self.function.operands(&phi).iter().zip(&predecessors).any(is_at_hand) {
                chosen.push(ranked(result));
            }
        }
        chosen.sort_unstable();
        chosen.truncate(self.capacity - 1);

        let is_loop = headed.is_some();
        let common_name = |unit| {
            let name = exits().next()?.get(unit).filter(|_| !is_loop);
            name.filter(|_| exits().all(|exit| exit.get(unit) == name))
        };
        let mut chosen: Vec<_> = chosen.into_iter().map(|(_, unit)| (unit, common_name(unit))).collect();
        chosen.sort_unstable();
        let name = |(unit, common): (Unit, Option<Unit>)| {
            if self.job.liveness.live_in(block).binary_search(&unit).is_ok() {
                return (unit, common.unwrap_or_else(|| self.new_unit()));
            }
            self.origins[unit.index()] = Origin::Defined((block, 0));
            (unit, unit)
        };
        Names(chosen.into_iter().map(name).collect())
    }

    /// Makes the residents with the furthest uses give way, until there are only `count`.
    fn evict(&mut self, count: usize, point: Point) {
        while self.residents.units.len() > count
            && let Some(unit) = self.residents.furthest()
        {
            self.evictions.extend(self.residents.remove(unit).map(|name| (unit, point, name)));
        }
    }

    fn step(&mut self, block: Block, index: usize, body: &mut Vec<Inst>) {
        let (inst, &Job { rules, bank, .. }) = (self.function.blocks[block].insts[index], self.job);
        let mut uses: Units = self.function.uses(&inst).filter(|&unit| self.is_ours(unit)).collect();
        uses.sort_unstable();
        uses.dedup();
        let dying = uses.iter().filter(|unit| self.last_uses[unit.index()] == index as u32).count();
        let missing = uses.iter().filter(|&&unit| self.residents.name(unit).is_none()).count();
        let extra = extra_registers(self.function, rules, &inst, bank, dying as u32) as usize;
        uses.iter().for_each(|&unit| self.residents.set_next_use(unit, 0));
        self.evict(self.capacity.saturating_sub(missing + extra).max(uses.len() - missing), (block, body.len() as u32));
        for position in 0..self.function.operands(&inst).len() {
            let mut units = Units::from_slice(self.function.units(self.function.operands(&inst)[position]));
            let mut is_renamed = false;
            for unit in units.iter_mut().filter(|unit| uses.contains(unit)) {
                let name = self.residents.name(*unit).unwrap_or_else(|| {
                    let (name, load) = self.load(*unit);
                    body.push(load.at(inst.offset));
                    self.residents.add(*unit, name, 0);
                    name
                });
                is_renamed |= std::mem::replace(unit, name) != name;
            }
            if is_renamed {
                self.function.operands_mut(&inst)[position] = self.function.tuple(&units);
            }
        }
        for unit in uses {
            match self.last_uses[unit.index()] == index as u32 {
                true => _ = self.residents.remove(unit),
                false => self.residents.set_next_use(unit, self.next_uses.after(unit, block, index + 1)),
            }
        }
        if let Some(clobbers) = rules.shape(self.function, &inst).clobbers(self.function) {
            self.evict((self.job.registers - rules.mask(&clobbers, bank)).count() as usize, (block, body.len() as u32));
        }
        body.push(inst);
        for (position, &result) in self.function.results(&inst).iter().enumerate() {
            let source = (inst.opcode == op::COPY).then(|| self.function.operands(&inst)[position]);
            let origin = source.filter(|source| source.width() == 0).map(Origin::Constant);
            for &unit in self.function.units(result) {
                if self.function.banks[unit] == bank && self.last_uses[unit.index()] != index as u32 {
                    self.origins[unit.index()] = origin.unwrap_or(Origin::Defined((block, body.len() as u32)));
                    self.residents.add(unit, unit, self.next_uses.after(unit, block, index + 1));
                }
            }
        }
    }

    /// Makes the code for the edges into a block, and returns its new phis.
    fn connect(&mut self, block: Block) -> Vec<Inst> {
        let (predecessors, mut phis) = (self.predecessors(block), self.function.blocks[block].phis().to_vec());
        if predecessors.len() < 2 {
            return phis;
        }
        phis.retain(|phi| !self.function.definitions(phi).any(|unit| self.is_ours(unit)));
        let entry = std::mem::take(&mut self.entries[block.index()]);
        let mut ours = phis_of(self.function, block, self.job.bank);
        ours.retain(|&(result, _)| self.next_uses.is_used(result));
        let (mut in_registers, in_slots): (Vec<_>, Vec<_>) =
            ours.into_iter().partition(|phi| entry.get(phi.0).is_some());
        for &(unit, name) in
            entry.0.iter().filter(|entry| self.job.liveness.live_in(block).binary_search(&entry.0).is_ok())
        {
            if predecessors.iter().any(|from| *from >= block || self.exits[from.index()].get(unit) != Some(name)) {
                let (result, operand) = (self.function.tuple(&[name]), self.function.tuple(&[unit]));
                in_registers.push((name, self.function.inst(op::PHI, &[result], &vec![operand; predecessors.len()])));
            }
        }
        for (edge, &from) in predecessors.iter().enumerate() {
            let has_branch = self.function.blocks[from].successors.len() > 1;
            let point = (from, self.bodies[from.index()].len() as u32 - u32::from(has_branch));
            let exit = self.exits[from.index()].clone();
            let stays_behind =
                |unit| entry.get(unit).is_none() && self.job.liveness.live_in(block).binary_search(&unit).is_ok();
            self.evictions
                .extend(exit.0.iter().filter(|left| stays_behind(left.0)).map(|left| (left.0, point, left.1)));
            self.fill_slots(&in_slots, edge, point, &exit);
            let mut loaded = FxHashMap::default();
            for (_, phi) in &in_registers {
                let [unit] = *self.function.units(self.function.operands(phi)[edge]) else { continue };
                self.function.operands_mut(phi)[edge] = match (exit.get(unit), self.origins[unit.index()]) {
                    (Some(name), _) => self.function.tuple(&[name]),
                    (None, Origin::Constant(constant)) => constant,
                    _ => *loaded.entry(unit).or_insert_with(|| {
                        let (name, load) = self.load(unit);
                        self.insertions.push((point, load));
                        self.function.tuple(&[name])
                    }),
                };
            }
        }
        phis.extend(in_registers.into_iter().map(|(_, phi)| phi));
        phis
    }

    /// Gives the phis that stay spilled their values on one edge: first from registers, which frees those.
    fn fill_slots(&mut self, phis: &[(Unit, Inst)], edge: usize, point: Point, exit: &Names) {
        let (webs, mut later) = (self.job.webs, Vec::new());
        for &(result, phi) in phis {
            let operand = self.function.operands(&phi)[edge];
            let end = Span::at(webs.lifetimes.blocks[point.0.index()].end);
            self.requests
                .add(class(webs, result), webs.spans(class(webs, result)).hull().map_or(end, |hull| hull.hull(end)));
            let source = self.function.units(operand).first().copied();
            let shares_slot = source.is_some_and(|unit| {
                class(webs, unit) == class(webs, result) && !matches!(self.origins[unit.index()], Origin::Constant(_))
            });
            let (name, definition) = match (source, source.and_then(|unit| exit.get(unit))) {
                (Some(unit), name) if shares_slot => {
                    self.evictions.extend(name.map(|name| (unit, point, name)));
                    continue;
                }
                (_, Some(name)) => {
                    let store = self.store(result, name);
                    self.insertions.push((point, store));
                    continue;
                }
                (Some(unit), None) => self.load(unit),
                (None, None) if operand == Operand::Undefined => continue,
                (None, None) => self.make(operand),
            };
            later.extend([definition, self.store(result, name)].map(|inst| (point, inst)));
        }
        self.insertions.extend(later);
    }

    fn place_stores(&mut self) {
        let mut evictions = std::mem::take(&mut self.evictions);
        evictions.sort_unstable();
        evictions.dedup_by_key(|&mut (unit, (block, _), _)| (unit, block));
        for of_unit in evictions.chunk_by(|a, b| a.0 == b.0) {
            let (unit, loops) = (of_unit[0].0, &self.next_uses.loops);
            let Origin::Defined(definition) = self.origins[unit.index()] else { continue };
            let at_evictions: u64 = of_unit.iter().map(|&(_, (block, _), _)| loops.frequency(block)).sum();
            let once = [(unit, definition, unit)];
            for &(_, point, name) in if loops.frequency(definition.0) <= at_evictions { &once } else { of_unit } {
                let store = self.store(unit, name);
                self.insertions.push((point, store));
            }
            self.function.spilled[usize::from(self.lanes)] += 1;
        }
    }

    fn assemble(mut self, phis: Vec<Vec<Inst>>) -> Requests {
        self.insertions.sort_by_key(|&(point, _)| point);
        let mut insertions = self.insertions.into_iter().peekable();
        for ((block, mut insts), body) in self.function.blocks.keys().zip(phis).zip(self.bodies) {
            for (index, next) in (0..).zip(body.iter().map(Some).chain([None])) {
                let offset = next.or(body.last()).map_or(0, |inst| inst.offset);
                let here = std::iter::from_fn(|| insertions.next_if(|&(point, _)| point == (block, index)));
                insts.extend(here.map(|(_, inst)| inst.at(offset)).chain(next.copied()));
            }
            self.function.blocks[block].insts = insts;
        }
        self.requests
    }
}
