//! Names a pair of registers wherever packed `f32` arithmetic reads one register for both lanes.
//!
//! Needs assigned registers. Such a source can then be in any register: it becomes the aligned pair around that, with
//! modifiers that pick its half. It runs before the waits are placed, since the hardware reads both. One walk.

use tdforge_codegen_core::machine::{Function, Operand, Register};
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::{data, predicate};

pub fn run(function: &mut Function, target: &Subtarget) {
    if !target.has(&[predicate::HasPackedF32]) {
        return;
    }
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].insts.len() {
            let inst = function.blocks[block].insts[index];
            let Some(row) = data::on_single_pairs::ALL.iter().find(|row| row.opcode == inst.opcode) else { continue };
            for source in function.operands_mut(&inst).chunks_exact_mut(2) {
                if let [Operand::Physical { first: Register(number), len: len @ 1 }, Operand::Constant(modifiers)] =
                    source
                {
                    if *number % 2 == 1 {
                        *modifiers ^= row.other_half;
                    }
                    (*number, *len) = (*number & !1, 2);
                }
            }
        }
    }
}
