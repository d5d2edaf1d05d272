//! Which units are live where, and how many registers that takes.
//!
//! Needs SSA form. Each unit is followed along the graph of its bank, from its uses back to its definition, so the
//! cost is that of reading the function plus the size of the answer.

use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;

use crate::ir::{Block, op};
use crate::machine::{BankId, Function, Inst, Unit};
use crate::target::Subtarget;

/// No target has more banks.
pub const MAX_BANKS: usize = 4;

/// Something for each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerBank<T>(pub [T; MAX_BANKS]);

impl<T> Index<BankId> for PerBank<T> {
    type Output = T;

    #[inline]
    fn index(&self, bank: BankId) -> &T {
        &self.0[usize::from(bank.0) % MAX_BANKS]
    }
}

impl<T> IndexMut<BankId> for PerBank<T> {
    #[inline]
    fn index_mut(&mut self, bank: BankId) -> &mut T {
        &mut self.0[usize::from(bank.0) % MAX_BANKS]
    }
}

/// A number of registers of each bank.
pub type Demand = PerBank<u32>;

impl Demand {
    #[inline]
    pub fn max(self, other: Demand) -> Demand {
        PerBank(std::array::from_fn(|bank| self.0[bank].max(other.0[bank])))
    }

    #[inline]
    pub fn plus(self, other: Demand) -> Demand {
        PerBank(std::array::from_fn(|bank| self.0[bank] + other.0[bank]))
    }
}

/// The units around one instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pressure {
    /// Live before it, its operands included.
    pub before: Demand,
    /// Live both before and after it.
    pub through: Demand,
    /// Its results, used or not.
    pub results: Demand,
}

/// The most units that are live at once.
pub struct Peaks {
    /// By the index of the block.
    pub blocks: Vec<Demand>,
    pub function: Demand,
}

pub struct Liveness {
    live_in: Vec<Vec<Unit>>,
    per_lane: PerBank<bool>,
}

impl Liveness {
    pub fn new(function: &Function, target: &Subtarget) -> Liveness {
        let per_lane = PerBank(std::array::from_fn(|bank| target.tables.banks.get(bank).is_some_and(|b| b.per_lane)));
        let mut liveness = Liveness { live_in: vec![Vec::new(); function.blocks.len()], per_lane };
        let mut defined_in = vec![u32::MAX; function.banks.len()];
        let mut distant_uses = Vec::new();
        for (block, data) in function.blocks.iter() {
            for inst in &data.insts {
                if inst.opcode != op::PHI {
                    let distant = function.uses(inst).filter(|unit| defined_in[unit.index()] != block.as_u32());
                    distant_uses.extend(distant.map(|unit| (unit, block)));
                }
                function.definitions(inst).for_each(|unit| defined_in[unit.index()] = block.as_u32());
            }
            liveness.phi_uses(function, block, |unit| distant_uses.push((unit, block)));
        }
        distant_uses.sort_unstable_by_key(|&(unit, _)| unit);

        let mut pending = Vec::new();
        for (unit, block) in distant_uses {
            let lanes = per_lane[function.banks[unit]];
            pending.push(block);
            while let Some(block) = pending.pop() {
                let live = &mut liveness.live_in[block.index()];
                if defined_in[unit.index()] != block.as_u32() && live.last() != Some(&unit) {
                    live.push(unit);
                    pending.extend_from_slice(function.blocks[block].predecessors_in(lanes));
                }
            }
        }
        liveness
    }

    /// In ascending order, without the results of the block's phis.
    #[inline]
    pub fn live_in(&self, block: Block) -> &[Unit] {
        &self.live_in[block.index()]
    }

    /// Visits the units that are live at the end of a block, the operands of phis included. Some may come twice.
    #[inline]
    pub fn live_out(&self, function: &Function, block: Block, mut visit: impl FnMut(Unit)) {
        for lanes in [false, true] {
            for &next in function.blocks[block].successors_in(lanes) {
                let live = self.live_in(next).iter().copied();
                live.filter(|&unit| self.per_lane[function.banks[unit]] == lanes).for_each(&mut visit);
            }
        }
        self.phi_uses(function, block, visit);
    }

    /// Notes for each unit that a block names the index of the last instruction that does, and `u32::MAX` for each
    /// unit that outlives the block. The operands of its own phis do not count.
    pub fn last_uses(&self, function: &Function, block: Block, last: &mut [u32]) {
        for (inst, index) in function.blocks[block].insts.iter().zip(0..) {
            let named = if inst.opcode == op::PHI { function.results(inst) } else { function.all(inst) };
            named.iter().flat_map(|&operand| function.units(operand)).for_each(|unit| last[unit.index()] = index);
        }
        self.live_out(function, block, |unit| last[unit.index()] = u32::MAX);
    }

    /// Whether a phi's operands follow the lane graph.
    #[inline]
    fn is_lane_phi(&self, function: &Function, phi: &Inst) -> bool {
        function.definitions(phi).next().is_some_and(|unit| self.per_lane[function.banks[unit]])
    }

    /// Visits what the phis of a block's successors take from it.
    fn phi_uses(&self, function: &Function, block: Block, mut visit: impl FnMut(Unit)) {
        for lanes in [false, true] {
            for &next in function.blocks[block].successors_in(lanes) {
                let (next, is_here) = (&function.blocks[next], |&from: &Block| from == block);
                let Some(edge) = next.predecessors_in(lanes).iter().position(is_here) else { continue };
                for phi in next.phis().iter().filter(|phi| self.is_lane_phi(function, phi) == lanes) {
                    function.units(function.operands(phi)[edge]).iter().copied().for_each(&mut visit);
                }
            }
        }
    }

    /// The peaks, if each instruction takes as many registers as `need` says.
    pub fn peaks_by(&self, function: &Function, mut need: impl FnMut(&Inst, &Pressure) -> Demand) -> Peaks {
        let mut live_within = vec![u32::MAX; function.banks.len()];
        let mut peaks = Peaks { blocks: Vec::with_capacity(function.blocks.len()), function: Demand::default() };
        for (block, data) in function.blocks.iter() {
            let (mut live, mut unused_phis, stamp) = (Demand::default(), Demand::default(), block.as_u32());
            let mut set_live = |unit: Unit, is_live: bool| {
                std::mem::replace(&mut live_within[unit.index()], if is_live { stamp } else { u32::MAX }) == stamp
            };
            self.live_out(function, block, |unit| live[function.banks[unit]] += u32::from(!set_live(unit, true)));
            let (phis, rest) = data.insts.split_at(data.phis().len());
            let mut peak = live;
            for inst in rest.iter().rev() {
                let mut results = Demand::default();
                for unit in function.definitions(inst) {
                    results[function.banks[unit]] += 1;
                    live[function.banks[unit]] -= u32::from(set_live(unit, false));
                }
                let through = live;
                function.uses(inst).for_each(|unit| live[function.banks[unit]] += u32::from(!set_live(unit, true)));
                peak = peak.max(need(inst, &Pressure { before: live, through, results }));
            }
            for unit in phis.iter().flat_map(|phi| function.definitions(phi)) {
                unused_phis[function.banks[unit]] += u32::from(!set_live(unit, false));
            }
            peak = peak.max(live.plus(unused_phis));
            peaks.blocks.push(peak);
            peaks.function = peaks.function.max(peak);
        }
        peaks
    }

    /// The peaks, if a result can take the place of any operand that dies. No assignment needs fewer registers.
    pub fn peaks(&self, function: &Function) -> Peaks {
        self.peaks_by(function, |_, pressure| pressure.before.max(pressure.through.plus(pressure.results)))
    }
}
