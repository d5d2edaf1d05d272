//! The last pass, for code whose size in bytes matters: addresses that count from the program counter, and the header
//! of a kernel with preloaded arguments.

use tdforge_codegen_core::ir::Block;
use tdforge_codegen_core::machine::{Function, Inst, Operand, Register};
use tdforge_codegen_core::passes::register_conventions::launch::Segment;
use tdforge_codegen_core::{Context, Result};
use tdforge_generated::amdgpu::{inst, sequence};

use super::Plan;

/// Firmware that preloads arguments enters a kernel this many words in.
const HEADER_WORDS: i64 = 64;

pub fn run(function: &mut Function, cx: &Context, plan: &Plan) -> Result<()> {
    if plan.module.graph.uses[plan.id].symbols.iter().any(|&id| !cx.module.symbols[id].is_intrinsic()) {
        count_from_pc(function);
    }
    if let Some(segment) =
        plan.kernel().and_then(|kernel| kernel.segment()).filter(|segment| !segment.preloaded.is_empty())
    {
        let header = header(function, cx, &segment);
        function.blocks[Block::ENTRY].insts.splice(..0, header);
    }
    Ok(())
}

/// A relocation counts from its own place, so its addend has to make up for the distance back to the end of the
/// `s_getpc_b64`. Between the two, an instruction has one word, and a second if it holds a relocation.
fn count_from_pc(function: &mut Function) {
    let mut distance = 0i32;
    for inst in function.insts().copied().collect::<Vec<_>>() {
        distance = if inst.opcode == inst::S_GETPC_B64 { 0 } else { distance.wrapping_add(4) };
        for operand in function.operands_mut(&inst) {
            if let Operand::Symbol { addend, .. } = operand {
                *addend += distance;
                distance += 4;
            }
        }
    }
}

/// Loads the arguments where the firmware does not. Each load has two words, and each other instruction one.
fn header(function: &mut Function, cx: &Context, segment: &Segment) -> Vec<Inst> {
    let (mut out, base) = (Vec::new(), Operand::Physical { first: segment.address, len: 2 });
    for first in segment.preloaded.clone().step_by(2) {
        let len = (segment.preloaded.end - first).min(2) as u8;
        let load = if len == 2 { &sequence::PreloadPair } else { &sequence::PreloadWord };
        let offset = Operand::Constant(4 * i64::from(first - segment.preloaded.start));
        load.emit(function, cx.target, &mut out, &[Operand::Physical { first: Register(first), len }, base, offset]);
    }
    let padding = HEADER_WORDS - 2 * out.len() as i64 - 2;
    sequence::LeaveHeader.emit(function, cx.target, &mut out, &[Operand::Constant(padding)]);
    (0..padding).for_each(|_| sequence::HeaderPadding.emit(function, cx.target, &mut out, &[]));
    out
}
