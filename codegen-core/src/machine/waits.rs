//! Inserts waits so that no instruction touches a register that a load has yet to fill.
//!
//! Needs physical registers and the final block order. No later pass may move an instruction or drop a branch. A wait
//! that is there already is a request: it is merged with its neighbours, and dropped if nothing can be under way.
//! A load that an innermost loop needs from outside is waited for before the loop, and not in each round.
//! Walks blocks forward with the age of each pending load, and revisits a loop until its entry state settles.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::{Function, Inst, Operand, Register, RegisterSet};
use crate::Context;
use crate::ir::{Block, Opcode};
use crate::target::{PredicateId, Properties, Traits};

const COUNTERS: usize = 8;

/// These four are as the classes in `core/waits.td`.
pub struct Counter {
    pub number: u8,
    pub limit: u8,
    pub drained_at_calls: bool,
}

pub struct Event {
    pub predicates: &'static [PredicateId],
    pub counter: &'static Counter,
    pub traits: Traits,
    pub unless: Traits,
    pub with_result: bool,
    pub without_result: bool,
    pub in_order: bool,
    pub numbered: bool,
    pub scrambles: bool,
    pub precedes_stores: bool,
    pub overwrites_in_order: bool,
}

pub struct Field {
    pub counter: &'static Counter,
    pub mask: u16,
}

pub struct Wait {
    pub predicates: &'static [PredicateId],
    pub instruction: Opcode,
    pub fields: &'static [&'static Field],
    pub needs_all: bool,
}

pub struct Tables {
    pub events: &'static [&'static Event],
    pub waits: &'static [&'static Wait],
    pub calls: Traits,
    pub returns: Traits,
}

/// For each counter, the count to wait for.
type Request = [u8; COUNTERS];
const NO_WAIT: u8 = u8::MAX;
const NOTHING: Request = [NO_WAIT; COUNTERS];

/// What is under way between two blocks.
#[derive(Clone, Default, PartialEq)]
struct Boundary {
    /// For each counter, at most this many operations. `NO_WAIT` stands for any number.
    outstanding: [u8; COUNTERS],
    /// A bit for each event.
    events: u16,
    /// Each register and counter with a load, and the number of operations that began after it. Sorted.
    loads: Vec<(u16, u8, u8)>,
}

impl Boundary {
    /// Returns whether that changed it.
    fn join(&mut self, other: &Boundary) -> bool {
        let before = self.clone();
        self.outstanding.iter_mut().zip(other.outstanding).for_each(|(own, other)| *own = other.max(*own));
        self.events |= other.events;
        self.loads.extend_from_slice(&other.loads);
        self.loads.sort_unstable();
        self.loads.dedup_by_key(|load| (load.0, load.1));
        *self != before
    }
}

/// Stands for the memory that pending loads have yet to read.
const MEMORY: Register = Register(Register::LIMIT as u16 - 1);

struct Walker<'a> {
    cx: &'a Context<'a>,
    tables: &'a Tables,
    events: SmallVec<[&'static Event; 16]>,
    waits: SmallVec<[&'static Wait; 12]>,
    /// The counters of `waits`.
    counters: SmallVec<[&'static Counter; COUNTERS]>,
    /// A bit for each event: those of each counter, those that are not in order, and so on.
    events_of: [u16; COUNTERS],
    unordered: u16,
    unnumbered: u16,
    scrambling: u16,
    /// The union of the events' traits.
    counted: Traits,
    /// Operations are numbered as they begin. Those up to `done` have ended.
    begun: [u32; COUNTERS],
    done: [u32; COUNTERS],
    pending_events: u16,
    /// A bit for each counter with a load that may fill the register, and the numbers of those loads.
    filled_by: [u8; Register::LIMIT],
    numbers: Vec<[u32; COUNTERS]>,
    /// The registers whose `filled_by` may be set, some more than once.
    touched: Vec<Register>,
}

pub fn run(function: &mut Function, cx: &Context, tables: &Tables) {
    let mut walker = Walker::new(cx, tables);
    let mut entries: SecondaryMap<Block, Option<Boundary>> = SecondaryMap::new();
    let outstanding = [if cx.is_kernel { 0 } else { NO_WAIT }; COUNTERS];
    entries[Block::ENTRY] = Some(Boundary { outstanding, ..Boundary::default() });
    let mut requests = vec![Vec::new(); function.blocks.len()];
    let mut is_stale = vec![true; function.blocks.len()];
    let (loops, mut next) = (walker.loop_inputs(function), 0);
    while next < is_stale.len() {
        let block = Block::new(next);
        next += 1;
        if !std::mem::take(&mut is_stale[block.index()]) {
            continue;
        }
        walker.enter(entries[block].get_or_insert_default());
        let mut ahead = function.blocks[block].successors.iter().filter(|&&successor| successor > block);
        let inputs = ahead.find_map(|&successor| loops.binary_search_by_key(&successor, |one| one.0).ok());
        walker.walk(function, block, inputs.map(|index| loops[index].1), &mut requests[block.index()]);
        let exit = walker.leave();
        for &successor in &function.blocks[block].successors {
            if entries[successor].get_or_insert_default().join(&exit) {
                is_stale[successor.index()] = true;
                next = next.min(successor.index());
            }
        }
    }
    for (block, requests) in function.blocks.keys().zip(requests) {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let (mut new, mut requests) = (Vec::with_capacity(old.len() + requests.len()), requests.into_iter().peekable());
        for position in 0..=old.len() {
            if let Some((_, request)) = requests.next_if(|request| request.0 == position) {
                walker.emit(function, request, &mut new);
            }
            new.extend(old.get(position).filter(|inst| walker.wait_of(function, inst).is_none()));
        }
        function.blocks[block].insts = new;
    }
}

/// The positions of the bits of `mask`, each with its place among them.
fn bits(mask: u16) -> impl Iterator<Item = (usize, usize)> {
    let rest = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rest.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize).enumerate()
}

impl<'a> Walker<'a> {
    fn new(cx: &'a Context<'a>, tables: &'a Tables) -> Self {
        let events: SmallVec<_> = tables.events.iter().copied().filter(|row| cx.target.has(row.predicates)).collect();
        let waits: SmallVec<_> = tables.waits.iter().copied().filter(|row| cx.target.has(row.predicates)).collect();
        let single = |wait: &&&Wait| !wait.needs_all;
        let those = |test: &dyn Fn(&Event) -> bool| {
            events.iter().enumerate().fold(0, |all, (bit, event): (_, &&Event)| all | u16::from(test(event)) << bit)
        };
        Walker {
            cx,
            tables,
            events_of: std::array::from_fn(|counter| those(&|event| usize::from(event.counter.number) == counter)),
            unordered: those(&|event| !event.in_order),
            unnumbered: those(&|event| !event.numbered),
            scrambling: those(&|event| event.scrambles),
            counters: waits.iter().filter(single).flat_map(|wait| wait.fields).map(|field| field.counter).collect(),
            counted: Traits(events.iter().fold(0, |all, event: &&Event| all | event.traits.0)),
            events,
            waits,
            begun: [0; COUNTERS],
            done: [0; COUNTERS],
            pending_events: 0,
            filled_by: [0; Register::LIMIT],
            numbers: vec![[0; COUNTERS]; Register::LIMIT],
            touched: Vec::new(),
        }
    }

    fn enter(&mut self, boundary: &Boundary) {
        self.begun = [NO_WAIT.into(); COUNTERS];
        self.done = boundary.outstanding.map(|count| (NO_WAIT - count).into());
        self.pending_events = boundary.events;
        for &(register, counter, later) in &boundary.loads {
            self.record(Register(register), counter.into(), (NO_WAIT - later).into());
        }
    }

    fn leave(&mut self) -> Boundary {
        let mut boundary = Boundary { events: self.pending_events, ..Boundary::default() };
        for counter in &self.counters {
            let index = usize::from(counter.number);
            // Only whether there are any is needed beyond the loads, and this way a loop settles at once.
            boundary.outstanding[index] = if self.begun[index] > self.done[index] { NO_WAIT } else { 0 };
        }
        for register in self.touched.drain(..) {
            for (_, counter) in bits(std::mem::take(&mut self.filled_by[register.index()]).into()) {
                let number = self.numbers[register.index()][counter];
                if number > self.done[counter] {
                    let later = (self.begun[counter] - number).min(u32::from(NO_WAIT) - 1);
                    boundary.loads.push((register.0, counter as u8, later as u8));
                }
            }
        }
        boundary
    }

    fn record(&mut self, register: Register, counter: usize, number: u32) {
        self.filled_by[register.index()] |= 1 << counter;
        self.numbers[register.index()][counter] = number;
        self.touched.push(register);
    }

    /// The kind of wait that an instruction is, and its constant.
    #[inline]
    fn wait_of(&self, function: &Function, inst: &Inst) -> Option<(&'static Wait, i64)> {
        let &[Operand::Constant(constant)] = function.all(inst) else { return None };
        self.waits.iter().find(|wait| wait.instruction == inst.opcode).map(|&wait| (wait, constant))
    }

    fn is_in_order(&self, counter: usize) -> bool {
        let own = self.pending_events & self.events_of[counter] & !self.unnumbered;
        own.count_ones() <= 1 && own & self.unordered == 0 && self.pending_events & self.scrambling == 0
    }

    /// `spared` has a bit for each counter whose loads need not be waited for.
    #[inline]
    fn await_register(&mut self, register: Register, spared: u8, request: &mut Request) {
        let counters = self.filled_by[register.index()] & !spared;
        if counters == 0 {
            return;
        }
        self.filled_by[register.index()] &= spared;
        for (_, counter) in bits(counters.into()) {
            let number = self.numbers[register.index()][counter];
            if number > self.done[counter] {
                let later = if self.is_in_order(counter) { self.begun[counter] - number } else { 0 };
                request[counter] = request[counter].min(later.min(u32::from(NO_WAIT) - 1) as u8);
            }
        }
    }

    fn drain(&self, request: &mut Request) {
        self.counters.iter().filter(|own| own.drained_at_calls).for_each(|own| request[usize::from(own.number)] = 0);
    }

    /// Takes note of a wait, and returns the part of it that is needed.
    fn satisfy(&mut self, mut request: Request) -> Option<Request> {
        if request == NOTHING {
            return None;
        }
        for counter in &self.counters {
            let index = usize::from(counter.number);
            let covers_more = request[index] == 0 && self.pending_events & self.events_of[index] & self.unnumbered != 0;
            if request[index] == NO_WAIT
                || self.begun[index] - self.done[index] <= request[index].into() && !covers_more
            {
                request[index] = NO_WAIT;
                continue;
            }
            // The largest count means no wait.
            request[index] = request[index].min(counter.limit - 1);
            if request[index] == 0 || self.is_in_order(index) {
                self.done[index] = self.begun[index] - u32::from(request[index]);
            }
            if request[index] == 0 {
                self.pending_events &= !self.events_of[index];
            }
        }
        Some(request).filter(|request| *request != NOTHING)
    }

    /// The header of each innermost loop, in order, with the registers that the loop reads and does not load.
    fn loop_inputs(&self, function: &Function) -> Vec<(Block, RegisterSet)> {
        let (mut loops, mut last_latch) = (Vec::new(), None);
        for (latch, data) in function.blocks.iter() {
            let Some(&header) = data.successors.iter().filter(|&&successor| successor <= latch).max() else { continue };
            if last_latch.replace(latch) >= Some(header) {
                continue;
            }
            let (mut read, mut loaded) = (RegisterSet::default(), RegisterSet::default());
            for inst in (header.index()..=latch.index()).flat_map(|index| &function.blocks[Block::new(index)].insts) {
                function.operands(inst).iter().flat_map(|one| one.registers()).for_each(|one| read.insert(one));
                if self.cx.target.instruction(inst.opcode).is_some_and(|info| info.traits.intersects(self.counted)) {
                    function.results(inst).iter().flat_map(|one| one.registers()).for_each(|one| loaded.insert(one));
                }
            }
            loops.push((header, read - loaded));
        }
        loops
    }

    /// Leaves in `requests` each wait that the block needs, with the position that it comes before. The registers of
    /// `ahead` are waited for at its end.
    fn walk(
        &mut self,
        function: &Function,
        block: Block,
        ahead: Option<RegisterSet>,
        requests: &mut Vec<(usize, Request)>,
    ) {
        requests.clear();
        let (insts, mut request) = (&function.blocks[block].insts, NOTHING);
        if block == Block::ENTRY {
            self.drain(&mut request);
        }
        for (position, inst) in insts.iter().enumerate() {
            let Some(info) = self.cx.target.instruction(inst.opcode) else { continue };
            if let Some((wait, constant)) = self.wait_of(function, inst) {
                for Field { counter, mask } in wait.fields {
                    let count = bits(*mask).fold(0, |count, (place, bit)| count | (constant >> bit & 1) << place) as u8;
                    let wanted = &mut request[usize::from(counter.number)];
                    *wanted = if count < counter.limit { count.min(*wanted) } else { *wanted };
                }
                continue;
            }
            let implicit = info.reads.iter().chain(info.clobbers).map(|fixed| fixed.operand(function.mask_units));
            for operand in function.operands(inst).iter().copied().chain(implicit) {
                operand.registers().for_each(|register| self.await_register(register, 0, &mut request));
            }
            let results = function.results(inst);
            let events = self.events(info.traits, !results.is_empty());
            let spared = self.overtaken_by_none(events);
            for result in results {
                result.registers().for_each(|register| self.await_register(register, spared, &mut request));
            }
            if info.properties.contains(Properties::MAY_STORE) && self.may_store_to_cached(inst, info.properties) {
                self.await_register(MEMORY, 0, &mut request);
            }
            if ahead.is_some() && info.has_label() {
                ahead.iter().flat_map(|set| set.iter()).for_each(|one| self.await_register(one, 0, &mut request));
            }
            if info.traits.intersects(self.tables.returns) {
                self.drain(&mut request);
            }
            requests.extend(self.satisfy(std::mem::replace(&mut request, NOTHING)).map(|needed| (position, needed)));
            if events != 0 {
                self.begin(function, inst, events);
            } else if info.traits.intersects(self.tables.calls) {
                // The callee waits, and may leave anything under way on the counters that it need not wait for.
                let mut drained = NOTHING;
                self.drain(&mut drained);
                self.satisfy(drained);
                let others = self.counters.iter().filter(|counter| !counter.drained_at_calls);
                others.for_each(|counter| self.begun[usize::from(counter.number)] += u32::from(NO_WAIT));
            }
        }
        ahead.iter().flat_map(|set| set.iter()).for_each(|one| self.await_register(one, 0, &mut request));
        requests.extend(self.satisfy(request).map(|needed| (insts.len(), needed)));
    }

    fn may_store_to_cached(&self, inst: &Inst, properties: Properties) -> bool {
        let target = self.cx.target;
        !properties.contains(Properties::HAS_ACCESS)
            || target.spaces_overlap(inst.access().space(), target.tables.global_space)
    }

    /// A bit for each event that an instruction causes.
    #[inline]
    fn events(&self, traits: Traits, has_result: bool) -> u16 {
        if !traits.intersects(self.counted) {
            return 0;
        }
        self.events.iter().enumerate().fold(0, |all, (bit, event)| {
            let applies = if has_result { event.with_result } else { event.without_result };
            all | u16::from(applies && traits.intersects(event.traits) && !traits.intersects(event.unless)) << bit
        })
    }

    /// The bit of the counter whose loads these events will follow into a register anyway, if there is one.
    #[inline]
    fn overtaken_by_none(&self, events: u16) -> u8 {
        let only = self.events.get(events.trailing_zeros() as usize).filter(|_| events.is_power_of_two());
        let only = only.filter(|event| event.overwrites_in_order && self.pending_events & self.scrambling == 0);
        only.map_or(0, |event| 1 << event.counter.number)
    }

    fn begin(&mut self, function: &Function, inst: &Inst, events: u16) {
        self.pending_events |= events;
        for (_, index) in bits(events & !self.unnumbered) {
            let event = self.events[index];
            let counter = usize::from(event.counter.number);
            self.begun[counter] += 1;
            let memory = (event.precedes_stores && !inst.access().invariant()).then_some(MEMORY);
            for register in function.results(inst).iter().flat_map(|result| result.registers()).chain(memory) {
                self.record(register, counter, self.begun[counter]);
            }
        }
    }

    fn emit(&self, function: &mut Function, mut request: Request, out: &mut Vec<Inst>) {
        for wait in &self.waits {
            let wanted =
                wait.fields.iter().filter(|field| request[usize::from(field.counter.number)] != NO_WAIT).count();
            if wanted == 0 || wait.needs_all && wanted < wait.fields.len() {
                continue;
            }
            let mut constant = 0;
            for Field { counter, mask } in wait.fields {
                let count = i64::from(std::mem::replace(&mut request[usize::from(counter.number)], NO_WAIT));
                constant |= bits(*mask).fold(0, |all, (place, bit)| all | (count >> place & 1) << bit);
            }
            out.push(function.inst(wait.instruction, &[], &[Operand::Constant(constant)]));
        }
    }
}
