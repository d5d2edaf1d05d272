//! Reads what `llvm-mc -show-inst` prints into functions and blocks.

use crate::Result;

pub enum Operand<'a> {
    Register(&'a str),
    Immediate(&'a str),
    Expression(&'a str),
}

pub struct Inst<'a> {
    pub text: &'a str,
    /// LLVM's name for it, with the generation of its encoding.
    pub name: &'a str,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub labels: Vec<&'a str>,
    /// Only the last one can be a jump.
    pub insts: Vec<Inst<'a>>,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub blocks: Vec<Block<'a>>,
}

impl Inst<'_> {
    fn ends_block(&self) -> bool {
        ["S_BRANCH", "S_CBRANCH", "S_SETPC", "S_ENDPGM"].iter().any(|start| self.name.starts_with(start))
    }
}

fn operand(text: &str) -> Result<Operand<'_>> {
    match text.trim_end_matches('>').split_once(':') {
        Some(("Reg", name)) => Ok(Operand::Register(name)),
        Some(("Imm", number)) => Ok(Operand::Immediate(number)),
        Some(("Expr", expression)) => Ok(Operand::Expression(expression)),
        _ => Err(format!("unknown operand `{text}`").into()),
    }
}

pub fn parse(listing: &str) -> Result<Vec<Function<'_>>> {
    let lines = || listing.lines().map(str::trim);
    let names: Vec<_> = lines().filter_map(|line| line.strip_prefix(".type\t")?.strip_suffix(",@function")).collect();
    let kernels: Vec<_> = lines().filter_map(|line| line.strip_prefix(".amdhsa_kernel ")).collect();
    // A label that nothing jumps to, such as the base of an address, must not cut a block.
    let targets: std::collections::HashSet<_> = lines()
        .filter(|line| line.starts_with("s_"))
        .flat_map(|line| line.split([' ', '(']).filter_map(|word| word.split('-').next()))
        .collect();
    let mut functions: Vec<Function> = Vec::new();
    for line in lines() {
        let label = line.strip_suffix(':');
        if let Some(name) = label.filter(|label| names.contains(label)) {
            let is_kernel = kernels.iter().any(|kernel| kernel.trim_matches('"') == name.trim_matches('"'));
            functions.push(Function { name, is_kernel, blocks: vec![Block::default()] });
            continue;
        }
        let (label, inst) = (label.filter(|label| targets.contains(label)), line.split_once("; <MCInst #"));
        let Some(Function { blocks, .. }) = functions.last_mut() else {
            if inst.is_some() {
                return Err(format!("`{line}` is in no function").into());
            }
            continue;
        };
        let last = blocks.last().and_then(|block| block.insts.last());
        if last.is_some_and(|last| label.is_some() || inst.is_some() && last.ends_block()) {
            blocks.push(Block::default());
        }
        let index = blocks.len() - 1;
        let block = &mut blocks[index];
        block.labels.extend(label);
        if let Some((text, rest)) = inst {
            let name = rest.trim_end_matches('>').split(' ').nth(1).ok_or("an instruction has no name")?;
            block.insts.push(Inst { text: text.trim_end(), name, operands: Vec::new() });
        } else if let (Some((_, text)), Some(inst)) = (line.split_once("<MCOperand "), block.insts.last_mut()) {
            inst.operands.push(operand(text)?);
        }
    }
    Ok(functions)
}
