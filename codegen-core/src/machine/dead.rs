//! Drops the instructions whose results nothing needs, such as the unused half of a wide operation.
//!
//! Needs virtual registers. One backward walk, so a cycle of dead phis stays.

use cranelift_entity::EntityRef;

use super::{Function, Operand};
use crate::ir::op;
use crate::target::Properties;
use crate::{Context, Result};

pub fn run(function: &mut Function, cx: &Context) -> Result<()> {
    let mut is_used = vec![false; function.banks.len()];
    let phis = function.blocks.values().flat_map(|block| block.phis());
    phis.flat_map(|phi| function.uses(phi)).for_each(|unit| is_used[unit.index()] = true);
    for block in function.blocks.keys().rev() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        // Whether an instruction that stays has read a fixed register since the last one that wrote it.
        let mut awaited: Vec<Operand> = Vec::new();
        insts.reverse();
        insts.retain(|inst| {
            let properties = cx.target.properties(inst.opcode);
            let is_required = properties.intersects(Properties::IMPURE - Properties::MAY_LOAD)
                || properties.contains(Properties::HAS_ACCESS) && !inst.access().is_plain()
                || inst.opcode == op::ENTRY;
            let results = function.results(inst);
            let stays = is_required
                || results.is_empty()
                || function.definitions(inst).any(|unit| is_used[unit.index()])
                || results.iter().any(|result| awaited.contains(result));
            if stays {
                awaited.retain(|operand| !results.contains(operand));
                for &operand in function.operands(inst) {
                    if matches!(operand, Operand::Physical { .. }) && !awaited.contains(&operand) {
                        awaited.push(operand);
                    }
                    function.units(operand).iter().for_each(|unit| is_used[unit.index()] = true);
                }
            }
            stays
        });
        insts.reverse();
        function.blocks[block].insts = insts;
    }
    Ok(())
}
