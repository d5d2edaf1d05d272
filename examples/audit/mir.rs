//! Writes functions as LLVM's machine IR, with physical registers.

use std::collections::HashMap;
use std::fmt::Write;

use crate::Result;
use crate::listing::{Block, Function, Inst, Operand};
use crate::opcodes::Opcode;

/// On gfx11, LLVM moves a wait for a mask down into a later one of its own, unless an SGPR is read between them. This is
/// such a read, which does nothing about any hazard there.
pub const SEPARATOR: &str = "S_BITCMP0_B32 $ttmp15, 0, implicit-def $scc";
const RETURN_ADDRESS: &str = "SGPR30_SGPR31";
/// Stands for the value of a symbol: any number that needs a literal.
const SOME_ADDRESS: &str = "4660";
/// The instructions whose last operand is a signed 16-bit number, which the assembler may show without its sign.
const SIGNED_SHORT: [&str; 7] = ["K_I32", "K_EQ_I32", "K_LG_I32", "K_GT_I32", "K_GE_I32", "K_LT_I32", "K_LE_I32"];

#[derive(Default)]
struct Writer<'a> {
    opcodes: HashMap<&'a str, Opcode>,
    /// The number of the block of each label.
    labels: HashMap<&'a str, usize>,
    is_wave64: bool,
    out: String,
}

pub fn write(functions: &[Function], is_wave64: bool) -> Result<String> {
    let mut writer = Writer { is_wave64, ..Writer::default() };
    // One pass tells a kernel by its calling convention alone.
    writeln!(writer.out, "--- |")?;
    for (number, function) in functions.iter().enumerate() {
        let convention = if function.is_kernel { "amdgpu_kernel" } else { "ccc" };
        writeln!(writer.out, "  define {convention} void @f{number}() {{ ret void }}")?;
    }
    writeln!(writer.out, "...")?;
    for (number, function) in functions.iter().enumerate() {
        writer.function(number, function)?;
    }
    Ok(writer.out)
}

fn register(name: &str) -> String {
    let plain =
        ["_gfx11plus", "_gfxpre11", "_gfx9plus"].iter().fold(name.to_owned(), |name, tag| name.replace(tag, ""));
    format!("${}", plain.to_lowercase())
}

impl<'a> Writer<'a> {
    /// Where the last instruction of a block jumps to. A far jump has its label in the sum that comes before it.
    fn target(&self, index: usize, block: &Block) -> Option<usize> {
        let last = block.insts.last()?;
        let named = |inst: &Inst| match inst.operands.last()? {
            Operand::Expression(text) => self.labels.get(text.trim_start_matches('(').split('-').next()?).copied(),
            _ => None,
        };
        match last.operands[..] {
            _ if last.name.starts_with("S_SETPC") => block.insts.iter().rev().find_map(named),
            // A kernel's header jumps over its padding by a number of words.
            [Operand::Immediate(_)] if index == 0 && last.name.starts_with("S_BRANCH") => Some(1),
            _ => named(last),
        }
    }

    fn function(&mut self, number: usize, function: &Function<'a>) -> Result<()> {
        let Function { blocks, is_kernel, .. } = function;
        let numbered = blocks.iter().enumerate();
        self.labels = numbered.flat_map(|(index, block)| block.labels.iter().map(move |&own| (own, index))).collect();
        let targets: Vec<_> = blocks.iter().enumerate().map(|(index, block)| self.target(index, block)).collect();
        let mut is_header = vec![false; blocks.len()];
        for (index, target) in targets.iter().enumerate() {
            target.iter().filter(|&&target| target <= index).for_each(|&target| is_header[target] = true);
        }
        writeln!(self.out, "---\nname: f{number}\nmachineFunctionInfo:\n  isEntryFunction: {is_kernel}\nbody: |")?;
        for (index, (block, &target)) in blocks.iter().zip(&targets).enumerate() {
            let last = block.insts.last().map_or("", |inst| inst.name);
            let stops = ["S_BRANCH", "S_SETPC", "S_ENDPGM"].iter().any(|start| last.starts_with(start));
            let next = Some(index + 1).filter(|&next| !stops && next < blocks.len());
            let mut successors: Vec<_> = target.into_iter().chain(next).collect();
            successors.dedup();
            // As tuning, LLVM waits ahead of time in a loop's preheader. A block with a second successor is none.
            if matches!(successors[..], [only] if is_header[only]) {
                successors.push(blocks.len());
            }
            let list: Vec<_> = successors.iter().map(|successor| format!("%bb.{successor}")).collect();
            writeln!(self.out, "  bb.{index}:\n    successors: {}", list.join(", "))?;
            block.insts.iter().try_for_each(|inst| self.inst(inst, target))?;
        }
        Ok(writeln!(self.out, "  bb.{} (inlineasm-br-indirect-target):\n    successors:\n...", blocks.len())?)
    }

    fn inst(&mut self, inst: &Inst<'a>, target: Option<usize>) -> Result<()> {
        let opcode = self.opcodes.entry(inst.name).or_insert_with(|| Opcode::of(inst.name));
        let mut name = opcode.name.as_str();
        let text = |operand: &Operand| match (operand, target) {
            (Operand::Register(name), _) => register(name),
            (_, Some(target)) if name.contains("BRANCH") => format!("%bb.{target}"),
            (Operand::Immediate(number), _) => (*number).to_owned(),
            (Operand::Expression(_), _) => SOME_ADDRESS.to_owned(),
        };
        let mut operands: Vec<String> = inst.operands.iter().map(text).collect();
        match (name, &inst.operands[..]) {
            ("S_SETPC_B64", _) if target.is_some() => {}
            // LLVM's tail call reaches only the pairs below the return address. A return has to wait for more.
            ("S_SETPC_B64", [Operand::Register(pair)])
                if (pair.len(), *pair) >= (RETURN_ADDRESS.len(), RETURN_ADDRESS) =>
            {
                name = "S_SETPC_B64_return";
            }
            ("S_SETPC_B64", _) => {
                name = "SI_TCRETURN";
                operands.extend(["0".to_owned(), "0".to_owned()]);
            }
            ("SI_CALL", _) => operands.push("0".to_owned()),
            _ if name.starts_with("BUFFER_ATOMIC") => _ = operands.pop(),
            (_, [_, Operand::Register(mask), ..])
                if mask.starts_with("SGPR_NULL") && self.is_wave64 && opcode.results == 2 =>
            {
                operands[1] += "64";
            }
            // The passes know one kind of DPP.
            _ if inst.name.contains("_dpp8") => _ = operands.splice(operands.len() - 2.., ["0"; 4].map(String::from)),
            // Only the encoding has a bit for reading inactive lanes.
            _ if name.ends_with("_dpp") && inst.name.contains("_gfx1") => _ = operands.pop(),
            (_, [.., Operand::Immediate(number)]) if SIGNED_SHORT.iter().any(|part| name.contains(part)) => {
                operands.pop();
                operands.push((number.parse::<i64>()? as i16).to_string());
            }
            // A load of one half keeps the other, but the assembler leaves that operand out.
            (_, [Operand::Register(result), .., Operand::Immediate(_)])
                if name.contains("_D16") && opcode.results == 1 =>
            {
                operands.pop();
                operands.push(register(result));
            }
            _ => {}
        }
        let (results, sources) = operands.split_at_checked(opcode.results).ok_or(format!("{name} has no result"))?;
        let sources: Vec<&str> = sources.iter().map(String::as_str).chain(opcode.implicit.iter().copied()).collect();
        let equals = if results.is_empty() { "" } else { " = " };
        writeln!(self.out, "    {}{equals}{name} {}", results.join(", "), sources.join(", "))?;
        if inst.name == "S_WAITCNT_DEPCTR_gfx11" {
            writeln!(self.out, "    {SEPARATOR}")?;
        }
        Ok(())
    }
}
