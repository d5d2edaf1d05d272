//! Decides which banks have to spill, and spills them in turn.
//!
//! The first per-lane bank comes last, since the others spill into it or through it.

use super::liveness::{Demand, Liveness, Peaks};
use super::rules::Rules;
use super::slots::{LOAD, STORE};
use super::spill::{self, Job};
use super::webs::Webs;
use crate::Result;
use crate::machine::{BankId, Function, Unit};

/// Returns whether anything was spilled. `limit` rises where one instruction alone needs more.
pub fn relieve(
    function: &mut Function,
    rules: &mut Rules,
    liveness: &mut Liveness,
    webs: &Webs,
    limit: &mut Demand,
) -> Result<bool> {
    let last = rules.target.bank_for(true);
    let (mut has_spilled, mut known) = (false, None);
    for bank in rules.banks().filter(|&bank| bank != last).chain([last]) {
        let (peaks, _) = known.get_or_insert_with(|| measure(function, rules, liveness, *limit));
        if peaks.function[bank] <= rules.within(bank, limit[bank]).count() {
            continue;
        }
        withhold_spares(rules, bank, *limit);
        let isolated = spill::isolate_phi_operands(function, rules, webs, bank);
        if !isolated.is_empty() {
            *liveness = Liveness::new(function, rules.target);
        }
        let (peaks, least) = measure(function, rules, liveness, *limit);
        let enough = rules.usable[bank].iter().take(least[bank].max(2) as usize).last();
        limit[bank] = limit[bank].max(enough.map_or(0, |position| position as u32 + 1));

        let job = Job { rules, liveness, webs, peaks: &peaks, bank, registers: rules.within(bank, limit[bank]) };
        let slots =
            spill::run(function, &job, &isolated).grant(function, rules, webs, bank, (*limit, peaks.function))?;
        for block in function.blocks.keys() {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            for inst in insts.iter_mut().filter(|inst| matches!(inst.opcode, LOAD | STORE)) {
                if rules.operand_bank(function, function.all(inst)[0]) == Some(bank) {
                    inst.aux = slots[&Unit::from_u32(inst.aux as u32)].into();
                }
            }
            function.blocks[block].insts = insts;
        }
        (*liveness, has_spilled, known) = (Liveness::new(function, rules.target), true, None);
    }
    Ok(has_spilled)
}

/// A far slot's address takes a register, and so does a unit of a bank that cannot reach the stack by itself.
fn withhold_spares(rules: &mut Rules, bank: BankId, limit: Demand) {
    if !rules.tables.lane_spills.iter().any(|row| rules.id(row.bank) == bank) {
        let through = rules.stack_bank(bank);
        (0..1 + usize::from(through != bank)).for_each(|_| rules.withhold(through, limit[through]));
    }
}

/// The demand with which assignment is sure to succeed, and the least to which spilling can bring it. At a call the
/// clobbered registers count as taken.
fn measure(function: &Function, rules: &Rules, liveness: &Liveness, limit: Demand) -> (Peaks, Demand) {
    let mut least = Demand::default();
    let peaks = liveness.peaks_by(function, |inst, pressure| {
        let (mut need, mut own) = (pressure.before, Demand::default());
        function.uses(inst).for_each(|unit| own[function.banks[unit]] += 1);
        for bank in rules.banks().filter(|&bank| pressure.results[bank] > 0) {
            let dying = pressure.before[bank] - pressure.through[bank];
            let extra = spill::extra_registers(function, rules, inst, bank, dying);
            (need[bank], own[bank]) = (need[bank] + extra, own[bank] + extra);
        }
        least = least.max(own);
        if let Some(clobbers) = rules.shape(function, inst).clobbers(function) {
            for bank in rules.banks().filter(|&bank| pressure.through[bank] > 0) {
                let lost = (rules.within(bank, limit[bank]) & rules.mask(&clobbers, bank)).count();
                need[bank] = need[bank].max(pressure.through[bank] + lost);
            }
        }
        need
    });
    (peaks, least)
}
