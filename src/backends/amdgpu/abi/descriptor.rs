//! Each kernel's descriptor, as bytes and as directives, and the description of the whole code object.

use std::fmt::Write;

use tdforge_codegen_core::ir::{Function, SymbolId};
use tdforge_codegen_core::pipeline::Inspection;
use tdforge_codegen_core::{Context, Diagnostic, Result, Unit};
use tdforge_generated::amdgpu::data::descriptor_field::*;
use tdforge_generated::amdgpu::data::{DescriptorField, bank};
use tdforge_generated::amdgpu::predicate;

use super::super::occupancy::{Occupancy, Registers};
use super::document::Item;
use super::kernel::KernelPlan;
use super::usage::{Total, Usage};
use super::{ModulePlan, mask_units, metadata};

/// AGPRs start at a multiple of this among a wave's vector registers.
const AGPR_ALIGN: u32 = 4;
const SGPR_BLOCK: u32 = 8;
/// What CDNA keeps after a wave's own SGPRs, for VCC and the like.
const CDNA_EXTRA_SGPRS: u32 = 6;
/// The most instructions in one line of the instruction cache.
const INSTRUCTIONS_PER_LINE: usize = 32;

pub struct Description<'a> {
    pub kernels: Vec<Kernel>,
    pub elf_flags: u32,
    pub abi_version: u8,
    pub code_object_version: u8,
    /// What `.amdgcn_target` names.
    pub target: &'a str,
    metadata: Item<'a>,
}

impl Description<'_> {
    /// The contents of the metadata note.
    pub fn message_pack(&self) -> Vec<u8> {
        self.metadata.message_pack()
    }

    /// The same as a YAML document, for `.amdgpu_metadata`.
    pub fn yaml(&self) -> String {
        self.metadata.yaml()
    }
}

pub struct Kernel {
    pub symbol: SymbolId,
    /// The distance to the code is left 0.
    pub descriptor: [u8; 64],
    pub figures: Figures,
    settings: Vec<(&'static DescriptorField, u32)>,
}

/// What a kernel takes, with its callees. Its spills are its own.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
    /// With VCC and the like.
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub sgpr_spills: u32,
    pub vgpr_spills: u32,
    pub lds: u32,
    /// Bytes for each lane.
    pub scratch: u32,
    /// The stack may grow beyond that.
    pub has_dynamic_stack: bool,
    /// Waves on one SIMD.
    pub occupancy: u32,
}

impl Figures {
    /// VGPRs and AGPRs together.
    pub(super) fn vectors(&self) -> u32 {
        vectors(self.vgprs, self.agprs)
    }
}

fn vectors(vgprs: u32, agprs: u32) -> u32 {
    if agprs == 0 { vgprs } else { vgprs.max(1).next_multiple_of(AGPR_ALIGN) + agprs }
}

impl Kernel {
    /// The lines between `.amdhsa_kernel` and `.end_amdhsa_kernel`.
    pub fn directives(&self) -> String {
        let mut text = String::new();
        for (field, value) in self.settings.iter().filter(|(field, _)| !field.directive.is_empty()) {
            let _ = writeln!(text, "\t\t.amdhsa_{} {value}", field.directive);
        }
        text
    }
}

/// `usages` has one for each function that was compiled. The kernels keep their order.
pub fn describe<'a>(unit: &Unit<'a>, plan: &'a ModulePlan, usages: &[Usage]) -> Result<Description<'a>> {
    let by_id = usages.iter().map(|usage| (usage.id, usage)).collect();
    let mut kernels = Vec::new();
    for usage in usages {
        let symbol = &unit.module.symbols[usage.id];
        if let (Some(kernel), Some(function)) = (plan.kernels.get(&usage.id), symbol.function()) {
            let total = Total::new(unit, plan, &by_id, usage.id);
            let described = describe_kernel(&unit.context(symbol, function)?, plan, kernel, usage, total);
            kernels.push(described.map_err(|error| error.or_at(symbol.offset))?);
        }
    }
    let identity = &plan.identity;
    Ok(Description {
        metadata: metadata::of_module(unit, plan, &kernels)?,
        kernels,
        elf_flags: identity.elf_flags,
        abi_version: identity.version.abi as u8,
        code_object_version: identity.version.number as u8,
        target: &identity.target,
    })
}

fn describe_kernel(
    cx: &Context,
    plan: &ModulePlan,
    kernel: &KernelPlan,
    usage: &Usage,
    mut total: Total,
) -> Result<Kernel> {
    let (target, occupancy) = (cx.target, Occupancy::new(cx.target));
    let (lds, lanes) = (plan.lds.memory(usage.id).bytes, 32 * u64::from(mask_units(target)));
    if total.is_open {
        // Unknown code may use all the registers with which the kernel can run.
        let budget = occupancy.budget(cx, lds, &Inspection::default());
        total.sgprs = total.sgprs.max(budget.scalars);
        total.vgprs = total.vgprs.max(budget.vectors.min(bank::VGPR.count.into()).saturating_sub(total.agprs));
        if target.has(&[predicate::HasMai]) {
            total.agprs = total.agprs.max(budget.vectors.saturating_sub(total.vgprs.next_multiple_of(AGPR_ALIGN)));
        }
    }
    let (is_unbounded, assumed) = (total.is_open || total.is_recursive, plan.identity.version.assumed_stack as u64);
    let scratch = total.stack_bytes + if is_unbounded { assumed } else { 0 };
    let (limit, processor) = (plan.limits.scratch as u64 / lanes, target.features.processor());
    if scratch > limit {
        let needs = format!("the kernel needs {scratch} bytes of scratch memory for each lane");
        return Err(Diagnostic::new(format!("{needs}, and the limit of {processor} is {limit}")));
    }

    let used = Registers { scalars: total.sgprs.max(kernel.sgprs.into()), vectors: vectors(total.vgprs, total.agprs) };
    let extra_sgprs = if target.has(&[predicate::GFX9]) { CDNA_EXTRA_SGPRS } else { 2 * u32::from(total.uses_vcc) };
    let figures = Figures {
        sgprs: used.scalars + extra_sgprs,
        vgprs: total.vgprs,
        agprs: total.agprs,
        sgpr_spills: usage.spilled[0],
        vgpr_spills: usage.spilled[1],
        lds,
        scratch: scratch as u32,
        has_dynamic_stack: is_unbounded && assumed == 0,
        occupancy: occupancy.waves(used).min(occupancy.waves_by_lds(cx, lds)),
    };

    let first_agpr = total.vgprs.max(1).next_multiple_of(AGPR_ALIGN);
    let mut settings = vec![
        (&KD_LDS_SIZE, lds),
        (&KD_SCRATCH_SIZE, figures.scratch),
        (&KD_KERNARG_SIZE, kernel.segment_bytes as u32),
        (&KD_SCRATCH, (scratch != 0 || is_unbounded).into()),
        (&KD_USER_SGPRS, kernel.user_sgprs.into()),
        (&KD_PRELOADED_WORDS, kernel.preloaded.len() as u32),
        (&KD_NEXT_VGPR, used.vectors.max(1)),
        (&KD_VGPR_BLOCKS, used.vectors.max(1).div_ceil(plan.limits.vgpr_block as u32) - 1),
        (&KD_NEXT_SGPR, used.scalars),
        (&KD_SGPR_BLOCKS, figures.sgprs.max(1).div_ceil(SGPR_BLOCK) - 1),
        (&KD_USES_VCC, total.uses_vcc.into()),
        (&KD_FIRST_AGPR, first_agpr),
        (&KD_FIRST_AGPR_BLOCK, first_agpr / AGPR_ALIGN - 1),
        (
            &KD_PREFETCH_LINES,
            usage.instructions.div_ceil(INSTRUCTIONS_PER_LINE).min((1 << KD_PREFETCH_LINES.width) - 1) as u32,
        ),
    ];
    settings.extend(figures.has_dynamic_stack.then_some((&KD_DYNAMIC_STACK, 1)));
    settings.extend(modes(cx));
    for (value, _) in &kernel.values {
        settings.retain(|&(field, _)| !value.field.iter().any(|&own| std::ptr::eq(own, field)));
        settings.extend(value.field.iter().map(|&field| (field, value.setting as u32)));
    }
    settings.retain(|(field, _)| target.has(field.requires));
    Ok(Kernel { symbol: usage.id, descriptor: encode(&settings), figures, settings })
}

/// The modes in which the wave runs.
fn modes(cx: &Context) -> [(&'static DescriptorField, u32); 9] {
    let has = |feature| u32::from(cx.target.has(&[feature]));
    let is_on = |attribute| u32::from(cx.function.attributes.strings.get(attribute) != Some("false"));
    [
        (&KD_DENORMALS_32, denormal_mode(cx.function, &["denormal-fp-math-f32", "denormal-fp-math"])),
        (&KD_DENORMALS_16_64, denormal_mode(cx.function, &["denormal-fp-math"])),
        (&KD_DX10_CLAMP, is_on("amdgpu-dx10-clamp")),
        (&KD_IEEE_MODE, is_on("amdgpu-ieee")),
        (&KD_WAVE32, has(predicate::Wave32)),
        (&KD_WGP_MODE, 1 - has(predicate::CuMode)),
        (&KD_GROUP_SPLIT, has(predicate::ThreadGroupSplit)),
        (&KD_MEMORY_ORDERED, 1),
        (&KD_FORWARD_PROGRESS, 1),
    ]
}

/// Bit 0 keeps denormal inputs, and bit 1 denormal results. The first of `attributes` that the function has counts.
fn denormal_mode(function: &Function, attributes: &[&str]) -> u32 {
    let text = attributes.iter().find_map(|key| function.attributes.strings.get(key)).unwrap_or_default();
    let (results, inputs) = text.split_once(',').unwrap_or((text, text));
    u32::from(inputs != "preserve-sign") | u32::from(results != "preserve-sign") << 1
}

fn encode(settings: &[(&DescriptorField, u32)]) -> [u8; 64] {
    let mut bytes = [0; 64];
    for &(field, value) in settings {
        for bit in (0..field.width as usize).filter(|bit| value >> bit & 1 != 0) {
            let position = field.start as usize + bit;
            bytes[position / 8] |= 1 << (position % 8);
        }
    }
    bytes
}
