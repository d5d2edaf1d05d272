//! Puts finished functions, variables, kernel descriptors and metadata together as an HSA code object or as assembly.

use std::fmt::Write;

use tdforge_codegen_core::backend::{FileType, KernelFigures};
use tdforge_codegen_core::emit::Counts;
use tdforge_codegen_core::emit::object::*;
use tdforge_codegen_core::ir::{Block, Symbol, SymbolId, Visibility};
use tdforge_codegen_core::machine::{Function, encode};
use tdforge_codegen_core::{Context, Diagnostic, Result, Unit};
use tdforge_generated::amdgpu::data;

use super::abi::{Description, Kernel};

const ELF_MACHINE: u16 = 224;
const HSA_OS_ABI: u8 = 64;
const METADATA_NOTE: u32 = 32;
const IMAGE_RELOCATION: u32 = 13;
/// What an assembler puts between functions: `s_nop 0`.
const CODE_GAP: u32 = 0xbf80_0000;
const KERNEL_ALIGN: u64 = 256;
/// Where a descriptor holds the distance from itself to the code.
const ENTRY_FIELD: u64 = 16;

/// One function, as bytes or as text.
pub struct Code {
    symbol: SymbolId,
    definition: Definition,
    pub counts: Counts,
}

struct Names<'a>(&'a Context<'a>, SymbolId);

impl encode::Names for Names<'_> {
    fn symbol(&self, symbol: SymbolId, out: &mut Vec<u8>) {
        // A name that cannot be written is refused where it is declared.
        let name = symbol_name(&self.0.module.symbols[symbol], symbol.as_u32());
        out.extend_from_slice(quoted_name(&name).unwrap_or_default().as_bytes());
    }

    fn label(&self, block: Block, out: &mut Vec<u8>) {
        out.extend_from_slice(format!(".LBB{}_{}", self.1.as_u32(), block.as_u32()).as_bytes());
    }
}

impl Code {
    pub fn new(symbol: SymbolId, function: &Function, cx: &Context, file_type: Option<FileType>) -> Result<Code> {
        let (encode::Code { bytes, relocations, instructions }, mut text) = (encode::run(function, cx)?, Vec::new());
        if file_type == Some(FileType::Assembly) {
            encode::print(function, cx, &Names(cx, symbol), &mut text)?;
        }
        let references = relocations.iter().map(|one| Reference {
            offset: one.offset.into(),
            size: 4,
            fixup: one.fixup,
            symbol: one.symbol.as_u32() as usize,
            addend: one.addend.into(),
        });
        let align = cx.symbol.align.unwrap_or_default().bytes().max(if cx.is_kernel { KERNEL_ALIGN } else { 4 });
        let (size, references) = (bytes.len() as u64, references.collect());
        let definition = Definition { section: Section::Code, align, size, bytes, references, text };
        Ok(Code { symbol, definition, counts: Counts { from_rules: instructions, ..Counts::default() } })
    }
}

/// Returns the file and its usual extension.
pub fn write(
    unit: &Unit,
    functions: Vec<Code>,
    description: &Description,
    file_type: Option<FileType>,
) -> Result<(Vec<u8>, &'static str)> {
    let tables = unit.target.tables;
    let is_in_image = |symbol: &Symbol| unit.target.spaces_overlap(tables.global_space, symbol.space);
    let mut object = Object::new(unit, &data::fixup::DataAddress, is_in_image)?;
    for Code { symbol, definition, .. } in functions {
        object.symbols[symbol.as_u32() as usize].definition = Some(definition);
    }
    let first_descriptor = object.symbols.len();
    let rivals: Vec<_> = unit.module.symbols.values().filter(|symbol| symbol.name.ends_with(b".kd")).collect();
    description.kernels.iter().try_for_each(|kernel| add_descriptor(&mut object, &rivals, kernel))?;

    let padding = data::code_padding::ALL.iter().find(|row| unit.target.has(row.predicates));
    let padding = padding.ok_or_else(|| Diagnostic::new("the features leave the processor without a generation"))?;
    let metadata = description.message_pack();
    let format = Format {
        machine: ELF_MACHINE,
        os_abi: HSA_OS_ABI,
        abi_version: description.abi_version,
        flags: description.elf_flags,
        note: ("AMDGPU", METADATA_NOTE, &metadata),
        address: &data::fixup::DataAddress,
        image_relocation: IMAGE_RELOCATION,
        code_gap: CODE_GAP,
        code_end: CodeEnd { word: padding.word as u32, align: padding.align as u64, bytes: padding.size as u64 },
    };
    match file_type {
        None => Ok((write_elf(&object, &format, true)?, "co")),
        Some(FileType::Object) => Ok((write_elf(&object, &format, false)?, "o")),
        Some(FileType::Assembly) => {
            let (target, version) = (&description.target, description.code_object_version);
            let mut text = format!("\t.amdgcn_target \"{target}\"\n\t.amdhsa_code_object_version {version}\n");
            // The assembler gives a descriptor the binding that its kernel has by then.
            for (kernel, descriptor) in description.kernels.iter().zip(&object.symbols[first_descriptor..]) {
                let name = &object.symbols[kernel.symbol.as_u32() as usize].name;
                text += "\n\t.section .rodata\n";
                let name = declare(&ObjectSymbol { name: name.clone(), definition: None, ..*descriptor }, &mut text)?;
                let _ = writeln!(
                    text,
                    "\t.p2align 6\n\t.amdhsa_kernel {name}\n{}\t.end_amdhsa_kernel",
                    kernel.directives()
                );
            }
            write_assembly(&object, &format, &mut text)?;
            let _ = writeln!(text, "\n\t.amdgpu_metadata\n{}\t.end_amdgpu_metadata", description.yaml());
            Ok((text.into_bytes(), "s"))
        }
    }
}

/// A launch names the descriptor. The kernel itself is protected, so that the distance between the two is fixed.
fn add_descriptor(object: &mut Object, rivals: &[&Symbol], kernel: &Kernel) -> Result<()> {
    let index = kernel.symbol.as_u32() as usize;
    let name = [&object.symbols[index].name[..], b".kd"].concat();
    if let Some(taken) = rivals.iter().find(|symbol| *symbol.name == *name) {
        return Err(Diagnostic::at(taken.offset, "a kernel's descriptor needs this name"));
    }
    let entry = Reference {
        offset: ENTRY_FIELD,
        size: 8,
        fixup: &data::fixup::DataDistance,
        symbol: index,
        addend: ENTRY_FIELD as i64,
    };
    let (bytes, references) = (kernel.descriptor.to_vec(), vec![entry]);
    let definition =
        Definition { section: Section::ReadOnly, align: 64, size: 64, bytes, references, text: Vec::new() };
    let ObjectSymbol { binding, visibility, .. } = object.symbols[index];
    if visibility == Visibility::Default && binding != Binding::Local {
        object.symbols[index].visibility = Visibility::Protected;
    }
    object.symbols.push(ObjectSymbol { name, binding, visibility, is_function: false, definition: Some(definition) });
    Ok(())
}

pub fn figures(unit: &Unit, kernel: &Kernel) -> KernelFigures {
    let own = &kernel.figures;
    KernelFigures {
        name: String::from_utf8_lossy(&unit.module.symbols[kernel.symbol].name).into_owned(),
        figures: vec![
            ("sgprs", own.sgprs),
            ("vgprs", own.vgprs),
            ("agprs", own.agprs),
            ("sgpr_spills", own.sgpr_spills),
            ("vgpr_spills", own.vgpr_spills),
            ("lds", own.lds),
            ("scratch", own.scratch),
            ("occupancy", own.occupancy),
        ],
    }
}
