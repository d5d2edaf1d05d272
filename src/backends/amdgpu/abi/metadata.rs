//! The metadata that tells a runtime how to launch each kernel.

use tdforge_codegen_core::ir::{Function, Metadata, Module, ParameterFlags, SymbolId};
use tdforge_codegen_core::passes::register_conventions::launch::Argument;
use tdforge_codegen_core::{Result, Unit};
use tdforge_generated::amdgpu::data::hidden_argument;
use tdforge_generated::amdgpu::predicate;

use super::document::Item::{self, Flag, List, Number, Text, Word};
use super::kernel::{KernelPlan, numbers, triple};
use super::{Kernel, ModulePlan, lds, mask_units};

type Entries<'a> = Vec<(&'static str, Item<'a>)>;

/// By their numbers.
const SPACES: [&str; 6] = ["generic", "global", "region", "local", "constant", "private"];

pub fn of_module<'a>(unit: &Unit<'a>, plan: &'a ModulePlan, kernels: &[Kernel]) -> Result<Item<'a>> {
    let described = kernels.iter().map(|kernel| {
        of_kernel(unit, plan, kernel).map_err(|error| error.or_at(unit.module.symbols[kernel.symbol].offset))
    });
    let mut entries = vec![
        ("amdhsa.kernels", List(described.collect::<Result<_>>()?)),
        ("amdhsa.target", Text(plan.identity.target.as_str().into())),
        ("amdhsa.version", Item::numbers([1, plan.identity.version.metadata as u32])),
    ];
    let formats: Vec<_> = printf_formats(unit.module).map(Item::text).collect();
    entries.extend((!formats.is_empty()).then_some(("amdhsa.printf", List(formats))));
    Ok(Item::map(entries))
}

fn printf_formats(module: &Module) -> impl Iterator<Item = &[u8]> {
    module.named_metadata("llvm.printf.fmts").iter().filter_map(|node| match node {
        Metadata::Tuple(members) if let [Metadata::String(format), ..] = &members[..] => Some(&**format),
        _ => None,
    })
}

fn of_kernel<'a>(unit: &Unit<'a>, plan: &ModulePlan, kernel: &Kernel) -> Result<Item<'a>> {
    let (symbol, launch, figures) =
        (&unit.module.symbols[kernel.symbol], &plan.kernels[&kernel.symbol], &kernel.figures);
    let function = symbol.function().expect("a kernel is a function");
    let mut arguments: Vec<_> =
        launch.arguments.iter().enumerate().map(|(index, &place)| of_argument(function, index, place)).collect();
    arguments.extend(hidden_arguments(unit, plan, kernel.symbol, launch));
    let align = launch.arguments.iter().map(|argument| argument.align.bytes()).max().unwrap_or(1);
    let number = |number: u32| Number(number.into());
    let mut entries = vec![
        (".name", Item::text(&symbol.name)),
        (".symbol", Text(format!("{}.kd", String::from_utf8_lossy(&symbol.name)).into())),
        (".args", List(arguments)),
        (".kernarg_segment_size", Number(launch.segment_bytes)),
        (".kernarg_segment_align", Number(align.max(if launch.hidden.is_empty() { 4 } else { 8 }))),
        (".group_segment_fixed_size", number(figures.lds)),
        (".private_segment_fixed_size", number(figures.scratch)),
        (".wavefront_size", number(32 * u32::from(mask_units(unit.target)))),
        (".max_flat_workgroup_size", number(launch.group.most)),
        (".sgpr_count", number(figures.sgprs)),
        (".vgpr_count", number(figures.vectors())),
        (".sgpr_spill_count", number(figures.sgpr_spills)),
        (".vgpr_spill_count", number(figures.vgpr_spills)),
    ];
    entries.extend(unit.target.has(&[predicate::HasMai]).then(|| (".agpr_count", number(figures.agprs))));
    if plan.identity.version.number >= 5 {
        entries.push((".uses_dynamic_stack", Flag(figures.has_dynamic_stack)));
        if unit.target.has(&[predicate::RDNA]) {
            entries.push((".workgroup_processor_mode", Number((!unit.target.has(&[predicate::CuMode])).into())));
        }
        if function.attributes.strings.get("uniform-work-group-size") == Some("true") {
            entries.push((".uniform_work_group_size", Number(1)));
        }
    }
    from_source(unit.module, function, &mut entries)?;
    Ok(Item::map(entries))
}

/// Adds what the front end has said about a kernel.
fn from_source<'a>(module: &Module, function: &'a Function, entries: &mut Entries<'a>) -> Result<()> {
    if let [Metadata::Tuple(version), ..] = module.named_metadata("opencl.ocl.version")
        && let [Metadata::Int(major), Metadata::Int(minor), ..] = version[..]
    {
        entries.push((".language", Word("OpenCL C")));
        entries.push((".language_version", Item::numbers([major as u32, minor as u32])));
    }
    for (key, kind) in
        [(".reqd_workgroup_size", "reqd_work_group_size"), (".workgroup_size_hint", "work_group_size_hint")]
    {
        entries.extend(triple(function, kind).map(|sizes| (key, Item::numbers(sizes))));
    }
    let keys = [".max_num_workgroups_x", ".max_num_workgroups_y", ".max_num_workgroups_z"];
    let limits = keys.into_iter().zip(numbers(function, "amdgpu-max-num-workgroups")?);
    entries.extend(
        limits.filter(|&(_, most)| most != 0 && most != u32::MAX).map(|(key, most)| (key, Number(most.into()))),
    );
    let has = |attribute| function.attributes.strings.get(attribute).is_some();
    let kind = [("device-init", "init"), ("device-fini", "fini")].into_iter().find(|kind| has(kind.0));
    entries.extend(kind.map(|kind| (".kind", Word(kind.1))));
    Ok(())
}

fn of_argument(function: &Function, index: usize, place: Argument) -> Item<'_> {
    let attached = |kind: &str| match function.attachment(kind).get(index) {
        Some(Metadata::String(text)) => &**text,
        _ => &[],
    };
    let (attributes, mut entries) = (&function.parameters[index].attributes, Vec::with_capacity(8));
    let ty = if attributes.flags.contains(ParameterFlags::BY_REF) {
        attributes.pointee
    } else {
        function.parameters[index].ty
    };
    let own_name = function.parameter_names.get(index).map_or(&[][..], |name| name);
    let name = Some(attached("kernel_arg_name")).filter(|name| !name.is_empty()).unwrap_or(own_name);
    for (key, text) in [(".name", name), (".type_name", attached("kernel_arg_type"))] {
        entries.extend((!text.is_empty()).then(|| (key, Item::text(text))));
    }
    let is_qualified =
        |word: &str| attached("kernel_arg_type_qual").split(|&byte| byte == b' ').any(|own| own == word.as_bytes());
    for (key, word) in
        [(".is_const", "const"), (".is_restrict", "restrict"), (".is_volatile", "volatile"), (".is_pipe", "pipe")]
    {
        entries.extend(is_qualified(word).then_some((key, Flag(true))));
    }
    let kind = match attached("kernel_arg_base_type") {
        _ if is_qualified("pipe") => "pipe",
        b"sampler_t" => "sampler",
        b"queue_t" => "queue",
        [b'i', b'm', b'a', b'g', b'e', b'1'..=b'3', b'd', b'_', .., b't'] => "image",
        _ if !ty.is_pointer() => "by_value",
        _ if ty.space() == lds::SPACE => "dynamic_shared_pointer",
        _ => "global_buffer",
    };
    entries.extend([(".offset", Number(place.offset)), (".size", Number(place.size)), (".value_kind", Word(kind))]);
    if matches!(kind, "global_buffer" | "dynamic_shared_pointer") {
        entries.extend(SPACES.get(usize::from(ty.space())).map(|space| (".address_space", Word(space))));
    }
    if ty.is_pointer() && ty.space() == lds::SPACE {
        entries.push((".pointee_align", Number(attributes.align.unwrap_or_default().bytes())));
    }
    let access = ["read_only", "write_only", "read_write"]
        .into_iter()
        .find(|word| word.as_bytes() == attached("kernel_arg_access_qual"));
    entries.extend(access.map(|word| (".access", Word(word))));
    let uses = [(ParameterFlags::READ_ONLY, "read_only"), (ParameterFlags::WRITE_ONLY, "write_only")];
    let actual = uses.into_iter().find(|(flag, _)| attributes.flags.contains(*flag | ParameterFlags::NO_ALIAS));
    entries.extend(actual.map(|(_, word)| (".actual_access", Word(word))));
    Item::map(entries)
}

fn hidden_arguments<'a>(
    unit: &Unit,
    plan: &ModulePlan,
    id: SymbolId,
    kernel: &KernelPlan,
) -> impl Iterator<Item = Item<'a>> {
    let parameters = unit.module.symbols[id].function().map_or(&[][..], |function| &function.parameters);
    let has_dynamic_lds = plan.lds.memory(id).has_dynamic
        || parameters.iter().any(|parameter| parameter.ty.is_pointer() && parameter.ty.space() == lds::SPACE);
    let mut listed = hidden_argument::ALL.to_vec();
    listed.retain(|argument| {
        (argument.since..=argument.until).contains(&plan.identity.version.number)
            && kernel.hidden.start + (argument.offset + argument.size) as u64 <= kernel.hidden.end
            && (argument.attribute.is_empty() || plan.needs[id].has_hidden(argument))
            && (!argument.needs_printf || printf_formats(unit.module).next().is_some())
            && (!argument.needs_dynamic_lds || has_dynamic_lds)
    });
    listed.sort_by_key(|argument| argument.offset);
    listed.dedup_by_key(|argument| argument.offset);
    let start = kernel.hidden.start;
    listed.into_iter().map(move |argument| {
        let (offset, size) = (Number(start + argument.offset as u64), Number(argument.size as u64));
        Item::Map(vec![(".offset", offset), (".size", size), (".value_kind", Word(argument.kind))])
    })
}
