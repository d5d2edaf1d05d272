//! Follows the hazards that are open as instructions go by.

use smallvec::SmallVec;

use super::tables::{Fix, Hazard, Side, Span, Tables};
use crate::Context;
use crate::ir::Opcode;
use crate::machine::{Function, Inst, Operand, Register, RegisterSet};
use crate::target::{InstructionInfo, Subtarget, Traits};

const FOREVER: u8 = 255;
const ALL_REGISTERS: RegisterSet = RegisterSet([u64::MAX; _]);

/// The earlier half of a hazard has been seen.
#[derive(Clone, Copy, PartialEq)]
struct Open {
    hazard: u8,
    span: Span,
    /// `None` unless the hazard asks for it.
    opcode: Option<Opcode>,
    /// Whatever has to come between the two has come.
    is_armed: bool,
    /// The first of two instructions that end it has gone by.
    is_half_ended: bool,
    /// The instructions that have yet to go by.
    remaining: u8,
}

#[derive(Clone, Default)]
pub struct State {
    open: Vec<Open>,
    /// The registers that an instruction has touched which some hazard needs to come before it.
    exposed: RegisterSet,
}

impl State {
    /// Another function may have touched any register.
    pub fn at_entry(is_kernel: bool) -> State {
        State { open: Vec::new(), exposed: if is_kernel { RegisterSet::default() } else { ALL_REGISTERS } }
    }

    /// Returns whether that changed it.
    pub fn join(&mut self, other: &State) -> bool {
        let exposed = self.exposed | other.exposed;
        let has_grown = std::mem::replace(&mut self.exposed, exposed) != exposed;
        other.open.iter().fold(has_grown, |changed, &entry| insert(&mut self.open, entry) | changed)
    }
}

#[inline]
fn insert(open: &mut Vec<Open>, entry: Open) -> bool {
    match open.iter_mut().find(|own| Open { remaining: entry.remaining, ..**own } == entry) {
        Some(own) if own.remaining >= entry.remaining => return false,
        Some(own) => own.remaining = entry.remaining,
        None => open.push(entry),
    }
    true
}

/// What an opcode is to each hazard: a bit for each.
struct Roles {
    info: &'static InstructionInfo,
    earlier: u128,
    later: u128,
    between: u128,
    before: u128,
    counts: u128,
    ends: u128,
    half_ends: u128,
    fixes: u128,
}

/// Something to put in.
#[derive(Clone, Copy)]
pub struct Need {
    pub fix: &'static Fix,
    /// The operand that serves all the hazards, for a fix with a mask.
    pub mask: Option<i64>,
    /// How many instructions any other fix has to stand for.
    pub steps: u8,
}

pub struct Tracker<'a> {
    target: &'a Subtarget,
    tables: &'a Tables,
    /// Those that can arise in the function.
    hazards: Vec<&'static Hazard>,
    /// For each opcode, one more than its index in `roles`, or 0.
    indices: Vec<u16>,
    roles: Vec<Roles>,
    pub state: State,
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl<'a> Tracker<'a> {
    /// `None` if no wanted hazard can arise in the function.
    pub fn new(function: &Function, cx: &Context<'a>, tables: &'a Tables, wants: fn(&Hazard) -> bool) -> Option<Self> {
        let target = cx.target;
        let mut hazards: Vec<_> =
            tables.hazards.iter().copied().filter(|row| target.has(row.predicates) && wants(row)).collect();
        if hazards.is_empty() {
            return None;
        }
        let infos = function.insts().filter_map(|inst| target.instruction(inst.opcode));
        let traits = Traits(infos.fold(0, |all, info| all | info.traits.0));
        let has_exits = traits.intersects(tables.calls) || traits.intersects(tables.returns);
        hazards.retain(|hazard| {
            hazard.earlier.may_take(traits)
                && (hazard.later.may_take(traits) || has_exits && hazard.distance > hazard.fix.at_exits)
        });
        let (indices, roles, state) = Default::default();
        (!hazards.is_empty()).then_some(Tracker { target, tables, hazards, indices, roles, state })
    }

    /// An index into `roles`.
    #[inline]
    fn index(&mut self, opcode: Opcode) -> Option<usize> {
        match self.indices.get(usize::from(opcode.0)) {
            Some(&known) if known != 0 => Some(usize::from(known) - 1),
            _ => self.learn(opcode),
        }
    }

    #[cold]
    fn learn(&mut self, opcode: Opcode) -> Option<usize> {
        let (info, index) = (self.target.instruction(opcode)?, usize::from(opcode.0));
        let has = |traits: Traits| info.traits.intersects(traits);
        let is_among = |sides: &[&Side]| sides.iter().any(|side| side.takes(opcode, info));
        let mut sets = [0; 8];
        for (bit, hazard) in self.hazards.iter().enumerate() {
            let answers = [
                hazard.earlier.takes(opcode, info),
                hazard.later.takes(opcode, info),
                is_among(hazard.between),
                is_among(hazard.before),
                hazard.distance != FOREVER && (hazard.counted.0 == 0 || has(hazard.counted)) && !has(hazard.uncounted),
                has(hazard.ended_by),
                has(hazard.ended_by_two),
                hazard.fix.instruction == opcode && !hazard.fix.after,
            ];
            sets.iter_mut().zip(answers).for_each(|(set, answer)| *set |= u128::from(answer) << bit);
        }
        let [earlier, later, between, before, counts, ends, half_ends, fixes] = sets;
        self.roles.push(Roles { info, earlier, later, between, before, counts, ends, half_ends, fixes });
        self.indices.resize(self.indices.len().max(index + 1), 0);
        self.indices[index] = self.roles.len() as u16;
        Some(self.roles.len() - 1)
    }

    /// What an instruction needs if it comes next.
    #[inline]
    pub fn needs(&mut self, function: &Function, inst: &Inst) -> SmallVec<[Need; 2]> {
        let mut needs = SmallVec::<[Need; 2]>::new();
        let Some(index) = self.index(inst.opcode) else { return needs };
        let Roles { info, later, .. } = self.roles[index];
        let is_exit = info.traits.intersects(self.tables.calls) || info.traits.intersects(self.tables.returns);
        if later == 0 && !is_exit {
            return needs;
        }
        for entry in self.state.open.iter().filter(|entry| entry.is_armed) {
            let hazard = self.hazards[usize::from(entry.hazard)];
            let fix = hazard.fix;
            let mut steps = if is_exit && !fix.after { entry.remaining.saturating_sub(fix.at_exits) } else { 0 };
            if later >> entry.hazard & 1 != 0 && entry.opcode != Some(inst.opcode) {
                hazard.later.spans(function, inst, info, |span| {
                    if span.overlaps(entry.span) && !(hazard.spares_same_registers && span == entry.span) {
                        steps = entry.remaining;
                    }
                });
            }
            if steps == 0 {
                continue;
            }
            let mask = fix.mask.first().copied();
            match needs.iter_mut().find(|need| need.fix.instruction == fix.instruction && need.fix.after == fix.after) {
                Some(need) => {
                    need.steps = need.steps.max(steps);
                    need.mask = need.mask.zip(mask).map(|(own, other)| own & other);
                }
                None => needs.push(Need { fix, mask, steps }),
            }
        }
        needs
    }

    /// Lets that many instructions without roles go by.
    pub fn idle(&mut self, steps: u8) {
        self.state.open.retain_mut(|entry| {
            entry.remaining = entry.remaining.saturating_sub(steps);
            entry.remaining != 0
        });
    }

    /// Lets an instruction go by.
    #[inline]
    pub fn pass(&mut self, function: &Function, inst: &Inst) {
        let Some(index) = self.index(inst.opcode) else { return };
        let (roles, hazards, State { open, exposed }) = (&self.roles[index], &self.hazards, &mut self.state);
        open.retain_mut(|entry| {
            let (hazard, bit) = (hazards[usize::from(entry.hazard)], 1u128 << entry.hazard);
            let has = |set: u128| set & bit != 0;
            let (fix, mut steps) = (hazard.fix, u8::from(has(roles.counts)));
            if has(roles.ends) || has(roles.half_ends) && std::mem::replace(&mut entry.is_half_ended, true) {
                return false;
            }
            if has(roles.fixes)
                && let [Operand::Constant(constant)] = *function.operands(inst)
            {
                steps = match fix.mask {
                    [mask] if constant & !mask == 0 => FOREVER,
                    [] => constant as u8 % fix.repeats.max(1) + 1,
                    _ => steps,
                };
            }
            if fix.after && Span::all(function.results(inst)).any(|span| span.covers(entry.span)) {
                return false;
            }
            if has(roles.between) {
                hazard.between[0].spans(function, inst, roles.info, |_| entry.is_armed = true);
            }
            entry.remaining = entry.remaining.saturating_sub(steps);
            entry.remaining != 0
        });
        if roles.info.traits.intersects(self.tables.calls) {
            *exposed = ALL_REGISTERS;
        }
        let mut last_side = None;
        for side in members(roles.before).map(|hazard| hazards[hazard].before[0]) {
            if last_side.replace(side).is_none_or(|last| !std::ptr::eq(last, side)) {
                let pair = |register: Register| [register, Register(register.0 ^ 1)];
                side.spans(function, inst, roles.info, |span| {
                    span.registers().flat_map(pair).for_each(|register| exposed.insert(register));
                });
            }
        }
        for index in members(roles.earlier) {
            let hazard = hazards[index];
            hazard.earlier.spans(function, inst, roles.info, |span| {
                if hazard.before.is_empty() || span.registers().any(|register| exposed.contains(register)) {
                    let entry = Open {
                        hazard: index as u8,
                        span,
                        opcode: hazard.spares_same_opcode.then_some(inst.opcode),
                        is_armed: hazard.between.is_empty(),
                        is_half_ended: false,
                        remaining: hazard.distance,
                    };
                    insert(open, entry);
                }
            });
        }
    }
}
