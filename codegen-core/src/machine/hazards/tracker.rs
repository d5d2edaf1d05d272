//! Follows the hazards that are open as instructions go by.

use smallvec::SmallVec;

use super::tables::{Fix, Hazard, Span, Tables};
use crate::Context;
use crate::ir::Opcode;
use crate::machine::{Function, Inst, Operand, Register, RegisterSet};
use crate::target::{InstructionInfo, Subtarget, Traits};

const FOREVER: u8 = 255;

/// The earlier half of a hazard has been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Open {
    hazard: u8,
    span: Span,
    /// `None` unless the hazard asks for it.
    opcode: Option<Opcode>,
    /// Whatever has to come between the two has come.
    is_armed: bool,
    /// The instructions that have yet to go by.
    remaining: u8,
}

/// Adds `other` to `open`, and returns whether that changed it.
pub fn join(open: &mut Vec<Open>, other: &[Open]) -> bool {
    other.iter().fold(false, |changed, &entry| insert(open, entry) | changed)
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

/// For one opcode, a bit for each hazard.
#[derive(Clone, Copy, Default)]
struct Roles {
    earlier: u128,
    later: u128,
    between: u128,
    counts: u128,
    ends: u128,
}

/// What has to be put in: each fix, and how many instructions it has to stand for.
pub type Fixes = SmallVec<[(&'static Fix, u8); 2]>;

pub struct Tracker<'a> {
    target: &'a Subtarget,
    exits: Traits,
    hazards: Vec<&'static Hazard>,
    /// For each opcode, one more than its index in `roles`, or 0.
    indices: Vec<u16>,
    roles: Vec<Roles>,
    /// The hazards whose later half is in the function.
    possible: u128,
    /// For each hazard, the registers that it can arise on, if not all.
    eligible: Vec<Option<RegisterSet>>,
    pub open: Vec<Open>,
}

fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl<'a> Tracker<'a> {
    pub fn new(function: &Function, cx: &Context<'a>, tables: &Tables, is_wanted: impl Fn(&Hazard) -> bool) -> Self {
        let target = cx.target;
        let hazards =
            tables.hazards.iter().copied().filter(|row| target.has(row.predicates) && is_wanted(row)).collect();
        let (indices, roles, eligible, open) = Default::default();
        let mut tracker = Tracker { target, exits: tables.exits, hazards, indices, roles, possible: 0, eligible, open };
        if tracker.hazards.is_empty() {
            return tracker;
        }
        let (mut earlier, mut has_exits) = (0, false);
        for inst in function.insts() {
            let Some((info, roles)) = tracker.roles(inst.opcode) else { continue };
            (earlier, tracker.possible) = (earlier | roles.earlier, tracker.possible | roles.later);
            has_exits |= info.traits.intersects(tables.exits);
        }
        tracker.possible = if has_exits { earlier } else { earlier & tracker.possible };
        // Other functions may touch any register.
        let eligible = |hazard: &&Hazard| {
            let side = hazard.elsewhere.first().filter(|_| !has_exits)?;
            let mut registers = RegisterSet::default();
            for inst in function.insts() {
                let Some(info) = target.instruction(inst.opcode).filter(|info| side.takes(inst.opcode, info.traits))
                else {
                    continue;
                };
                side.spans(function, inst, info, |span| {
                    let pairs = span.first & !1..(span.first + u16::from(span.len)).next_multiple_of(2);
                    pairs.for_each(|number| registers.insert(Register(number)));
                });
            }
            Some(registers)
        };
        tracker.eligible = tracker.hazards.iter().map(eligible).collect();
        tracker
    }

    pub fn has_work(&self) -> bool {
        self.possible != 0
    }

    #[inline]
    fn roles(&mut self, opcode: Opcode) -> Option<(&'static InstructionInfo, Roles)> {
        let (info, index) = (self.target.instruction(opcode)?, usize::from(opcode.0));
        if self.indices.get(index).is_none_or(|&known| known == 0) {
            let set = |test: &dyn Fn(&Hazard) -> bool| {
                self.hazards.iter().enumerate().fold(0, |set, (bit, hazard)| set | u128::from(test(hazard)) << bit)
            };
            self.roles.push(Roles {
                earlier: set(&|hazard| hazard.earlier.takes(opcode, info.traits)),
                later: set(&|hazard| hazard.later.takes(opcode, info.traits)),
                between: set(&|hazard| hazard.between.iter().any(|side| side.takes(opcode, info.traits))),
                counts: set(&|hazard| {
                    hazard.distance != FOREVER && (hazard.counted.0 == 0 || info.traits.intersects(hazard.counted))
                }),
                ends: set(&|hazard| info.traits.intersects(hazard.ended_by)),
            });
            self.indices.resize(self.indices.len().max(index + 1), 0);
            self.indices[index] = self.roles.len() as u16;
        }
        Some((info, self.roles[usize::from(self.indices[index]) - 1]))
    }

    /// What an instruction needs if it comes next.
    pub fn needs(&mut self, function: &Function, inst: &Inst) -> Fixes {
        let mut fixes = Fixes::new();
        let Some((info, roles)) = self.roles(inst.opcode) else { return fixes };
        let is_exit = info.traits.intersects(self.exits);
        for entry in self.open.iter().filter(|entry| entry.is_armed) {
            let hazard = self.hazards[usize::from(entry.hazard)];
            let mut arises = is_exit && !hazard.fix.after;
            if roles.later >> entry.hazard & 1 != 0 && entry.opcode != Some(inst.opcode) {
                hazard.later.spans(function, inst, info, |span| {
                    arises |= span.overlaps(entry.span) && !(hazard.spares_same_registers && span == entry.span);
                });
            }
            match fixes.iter_mut().find(|known| known.0 == hazard.fix) {
                _ if !arises => {}
                Some(known) => known.1 = known.1.max(entry.remaining),
                None => fixes.push((hazard.fix, entry.remaining)),
            }
        }
        fixes
    }

    /// Lets an instruction go by.
    pub fn pass(&mut self, function: &Function, inst: &Inst) {
        let Some((info, roles)) = self.roles(inst.opcode) else { return };
        let constant = if let [Operand::Constant(number)] = function.operands(inst) { *number } else { 0 };
        let hazards = &self.hazards;
        self.open.retain_mut(|entry| {
            let (hazard, has) = (hazards[usize::from(entry.hazard)], |set: u128| set >> entry.hazard & 1 != 0);
            let is_fix = hazard.fix.instruction == inst.opcode;
            if has(roles.ends) || is_fix && hazard.fix.mask.iter().any(|mask| constant & !mask == 0) {
                return false;
            }
            let steps = if is_fix && hazard.fix.repeats != 0 { constant as u8 + 1 } else { has(roles.counts).into() };
            if has(roles.between) {
                hazard.between[0].spans(function, inst, info, |_| entry.is_armed = true);
            }
            entry.remaining = entry.remaining.saturating_sub(steps);
            entry.remaining != 0
        });
        for index in members(roles.earlier & self.possible) {
            let (hazard, eligible) = (self.hazards[index], &self.eligible[index]);
            hazard.earlier.spans(function, inst, info, |span| {
                let mut registers = (span.first..span.first + u16::from(span.len)).map(Register);
                if eligible.as_ref().is_none_or(|set| registers.any(|register| set.contains(register))) {
                    let (opcode, is_armed) =
                        (hazard.spares_same_opcode.then_some(inst.opcode), hazard.between.is_empty());
                    insert(
                        &mut self.open,
                        Open { hazard: index as u8, span, opcode, is_armed, remaining: hazard.distance },
                    );
                }
            });
        }
    }
}
