//! Register allocation: gives every unit a register, spills what does not fit, and makes the moves.
//!
//! Needs SSA form, and operands in banks that their instructions accept. Leaves no unit, no phi and no copy. Its own
//! code touches no fixed register, and is per lane only in blocks with lanes.
//!
//! 1. `prepare` cuts phis and copies into units, and gives pinned values short lives.
//! 2. `coalesce` joins units into `webs`: rows of registers that operands, ties and phis ask for.
//! 3. `plan` packs the webs into the lowest registers. For most functions that settles everything.
//! 4. If the plan fails, `pressure` spills what exceeds the budget, and the webs and the plan are made again.
//! 5. `assign` follows the plan. Units for which it has no place move between the gaps that it leaves.
//! 6. `copies` and `emit` turn parallel copies and spills into instructions.
//!
//! The cost is near linear in the instructions and in the sets of units that are live into blocks.

mod arrange;
mod assign;
mod check;
mod coalesce;
mod contents;
mod copies;
mod duplicates;
mod edges;
mod emit;
pub mod liveness;
mod loops;
mod mask;
mod next_use;
mod occupants;
mod plan;
mod prepare;
mod pressure;
mod rules;
mod slots;
mod spans;
mod spill;
pub mod tables;
mod timeline;
mod webs;

use self::liveness::{Demand, Liveness, PerBank};
use self::plan::Plan;
use self::rules::Rules;
use self::tables::Tables;
use super::Function;
use crate::Result;
use crate::target::Subtarget;

/// Counts of registers, from the first of each bank.
pub struct Budget<'a> {
    /// What the processor has.
    pub sizes: Demand,
    /// Beyond these, values are spilled. Only pins and single instructions that need more exceed them.
    pub limit: Demand,
    /// The most registers that are no worse than a given number. Moves are spent to stay within them.
    pub step: &'a dyn Fn(Demand) -> Demand,
}

/// With `is_checked`, the result is verified against the function as it was.
pub fn run(
    function: &mut Function,
    target: &Subtarget,
    tables: &Tables,
    budget: &Budget,
    is_checked: bool,
) -> Result<()> {
    let original = is_checked.then(|| function.clone());
    let (mut rules, mut limit) = (Rules::new(function, target, tables, budget.sizes), budget.limit);
    for bank in rules.banks() {
        if rules.find_swap(bank).is_none() {
            rules.withhold(bank, limit[bank]);
        }
    }
    prepare::run(function, &rules);
    let mut liveness = Liveness::new(function, target);
    let mut webs = coalesce::run(function, &rules, &liveness);
    let mut plan = Plan::new(function, &rules, &webs, limit);
    if !plan.is_complete && pressure::relieve(function, &mut rules, &mut liveness, &webs, &mut limit)? {
        webs = coalesce::run_again(function, &rules, &liveness);
        plan = Plan::new(function, &rules, &webs, limit);
    } else if let Some(lower) = lower_limit(function, &rules, &liveness, &plan, budget) {
        limit = lower;
        plan = Plan::new(function, &rules, &webs, limit);
    }
    assign::run(function, &rules, &liveness, &webs, &plan, limit)?;
    let spares = copies::Spares::new(function, &rules);
    copies::run(function, &rules, &spares)?;
    original.map_or(Ok(()), |original| check::run(&original, function, &rules))?;
    emit::run(function, &rules, &spares)
}

/// The end of the step that the function needs, if gaps in the plan reach beyond it.
fn lower_limit(
    function: &Function,
    rules: &Rules,
    liveness: &Liveness,
    plan: &Plan,
    budget: &Budget,
) -> Option<Demand> {
    let exceeds = |step: Demand| rules.banks().any(|bank| plan.extent[bank] > step[bank]);
    if !exceeds((budget.step)(Demand::default())) || !rules.clobbered.is_empty() {
        return None;
    }
    let step = (budget.step)(liveness.peaks(function).function);
    exceeds(step).then(|| PerBank(std::array::from_fn(|bank| step.0[bank].min(budget.limit.0[bank]))))
}
