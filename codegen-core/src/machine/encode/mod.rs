//! Turns a finished function into bytes or into assembly text, which assembles to the same bytes.
//!
//! Needs physical registers, no pseudo instructions, and blocks that are laid out. Each instruction gets the first of its
//! forms that fits. One walk, and one over the branches.

mod fit;
pub mod long_branches;
mod text;

use cranelift_entity::EntityRef;

pub use fit::{Encoder, Fit};
pub use text::{Names, print};

use super::{Fixup, Function, Inst, Operand};
use crate::ir::SymbolId;
use crate::target::{Field, InstructionInfo};
use crate::{Context, Diagnostic, Result};

/// A word that is to hold a symbol's address. It is 0 in the bytes.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    /// In bytes from the start of the function.
    pub offset: u32,
    pub symbol: SymbolId,
    pub fixup: &'static Fixup,
    pub addend: i32,
}

#[derive(Debug, Default)]
pub struct Code {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    pub instructions: usize,
}

impl InstructionInfo {
    /// Whether it goes to the block in [`Inst::target`].
    #[inline]
    pub fn has_label(&self) -> bool {
        self.forms.first().is_some_and(|form| form.shape.fields.iter().any(|field| field.operand == Field::LABEL))
    }
}

/// The form of `inst` if it goes `distance` words.
#[inline]
fn fit(function: &Function, cx: &Context, inst: &Inst, distance: i64) -> Result<(&'static InstructionInfo, Fit)> {
    let encoder = Encoder { target: cx.target, mask_units: function.mask_units };
    let info = cx.target.instruction(inst.opcode);
    info.and_then(|info| Some((info, encoder.fit(info, function.all(inst), distance)?)))
        .ok_or_else(|| refusal(function, cx, inst))
}

/// The error for an instruction that no form takes.
#[cold]
pub(super) fn refusal(function: &Function, cx: &Context, inst: &Inst) -> Diagnostic {
    let operands: Vec<_> = function.all(inst).iter().map(|&operand| function.display_operand(operand, cx)).collect();
    let (name, processor) = (cx.target.name(inst.opcode), cx.target.features.processor());
    let message = format!("{processor} has no encoding for the instruction `{name} {}`", operands.join(", "));
    Diagnostic::at(if inst.offset == 0 { cx.symbol.offset } else { inst.offset }, message)
}

pub fn run(function: &Function, cx: &Context) -> Result<Code> {
    let instructions = function.blocks.values().map(|block| block.insts.len()).sum();
    let mut code = Code { bytes: Vec::with_capacity(instructions * 8 + 16), relocations: Vec::new(), instructions };
    let (mut starts, mut branches) = (Vec::with_capacity(function.blocks.len()), Vec::new());
    for block in function.blocks.values() {
        starts.push(code.bytes.len());
        for inst in &block.insts {
            let (start, (info, fit)) = (code.bytes.len(), fit(function, cx, inst, 0)?);
            fit.append_to(&mut code.bytes);
            let end = code.bytes.len();
            if let Some(Operand::Symbol { symbol, fixup, addend }) = fit.literal {
                let fixup = cx.target.tables.fixups[usize::from(fixup)];
                code.relocations.push(Relocation { offset: end as u32 - 4, symbol, fixup, addend });
            }
            if info.has_label() {
                branches.push((inst, start..end));
            }
        }
    }
    for (inst, place) in branches {
        let distance = (starts[inst.target().index()] as i64 - place.end as i64) / 4;
        let bytes = fit(function, cx, inst, distance)?.1.bits.to_le_bytes();
        code.bytes[place.clone()].copy_from_slice(&bytes[..place.len()]);
    }
    Ok(code)
}
