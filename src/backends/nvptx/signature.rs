//! What stands before a function's body: its linkage, its parameters and its launch bounds.

use tdforge_codegen_core::ir::{Function, Kind, Linkage, Parameter, Slot, SlotKind, Symbol, SymbolId};
use tdforge_codegen_core::passes::conventions;
use tdforge_codegen_core::{Diagnostic, Result, Unit};
use tdforge_generated::nvptx::state_space_of;

use super::names::Names;
use super::{put, version};

pub fn linkage(symbol: &Symbol, is_defined: bool) -> &'static str {
    match symbol.linkage {
        Linkage::AvailableExternally => ".extern ",
        _ if !is_defined => ".extern ",
        Linkage::Private | Linkage::Internal => "",
        Linkage::External | Linkage::Appending => ".visible ",
        _ => ".weak ",
    }
}

/// All that a declaration and a definition have in common.
pub fn write_head(mut out: &mut Vec<u8>, unit: &Unit, names: &Names, id: SymbolId, function: &Function) -> Result<()> {
    let is_kernel = unit.convention(function.convention)?.is_kernel;
    put!(out, "{}{} ", linkage(&unit.module.symbols[id], function.defined), if is_kernel { ".entry" } else { ".func" });
    let (slots, kernel_parameters) =
        (conventions::signature(unit, function)?, is_kernel.then_some(&function.parameters[..]));
    write_prototype(out, unit, &slots, names.symbol(id)?, kernel_parameters, |kind, out| {
        write_slot_name(out, names, kind, 0)
    });
    Ok(())
}

/// `(result) name(parameters)`, from slots in the order of [`conventions::signature`].
pub fn write_prototype(
    out: &mut Vec<u8>,
    unit: &Unit,
    slots: &[Slot],
    name: &str,
    kernel_parameters: Option<&[Parameter]>,
    slot_name: impl Fn(SlotKind, &mut Vec<u8>),
) {
    let parameters = match slots {
        [parameters @ .., result @ Slot { kind: SlotKind::Result | SlotKind::CallResult, .. }] => {
            out.push(b'(');
            write_slot(out, unit, result, None, |out| slot_name(result.kind, out));
            out.extend_from_slice(b") ");
            parameters
        }
        _ => slots,
    };
    out.extend_from_slice(name.as_bytes());
    out.push(b'(');
    for (index, slot) in parameters.iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"\n\t" } else { b",\n\t" });
        write_slot(out, unit, slot, kernel_parameters.map(|all| &all[index]), |out| slot_name(slot.kind, out));
    }
    out.push(b')');
}

/// `index` is the slot's position in its function.
pub fn write_slot_name(out: &mut Vec<u8>, names: &Names, kind: SlotKind, index: u64) {
    let (word, number) = match kind {
        SlotKind::Stack => ("stack", Some(index)),
        SlotKind::Parameter(position) => ("param", Some(position.into())),
        SlotKind::Result => ("result", None),
        SlotKind::CallArgument(position) => ("argument", Some(position.into())),
        SlotKind::CallResult => ("returned", None),
    };
    out.extend_from_slice(names.prefix.as_bytes());
    out.extend_from_slice(word.as_bytes());
    number.into_iter().for_each(|number| tdforge_codegen_core::emit::write_number(out, number));
}

/// Declares a slot. A kernel's parameter has a type, for the driver, and says where it points.
pub fn write_slot(
    mut out: &mut Vec<u8>,
    unit: &Unit,
    slot: &Slot,
    of_kernel: Option<&Parameter>,
    name: impl FnOnce(&mut Vec<u8>),
) {
    out.extend_from_slice(if slot.kind == SlotKind::Stack { b".local " } else { b".param " });
    let Some(ty) = slot.scalar else {
        put!(out, ".align {} .b8 ", slot.align.bytes());
        name(out);
        return put!(out, "[{}]", slot.size.max(1));
    };
    let letter = of_kernel.map_or('b', |_| if ty.is_float() { 'f' } else { 'u' });
    put!(out, ".{letter}{} ", slot.size * 8);
    if let Some(parameter) = of_kernel.filter(|_| ty.kind() == Kind::Pointer) {
        let is_nameable = |space: &u16| *space != unit.target.tables.parameter_space;
        let space = Some(ty.space()).filter(is_nameable).and_then(|space| state_space_of(space.into()));
        let space = space.map_or("", |space| space.text()).split(':').next().unwrap_or_default();
        put!(out, ".ptr{space} .align {} ", parameter.attributes.align.unwrap_or_default().bytes());
    }
    name(out);
}

/// The attribute, its directive, and how many numbers that takes at most.
const BOUNDS: [(&str, &str, usize); 6] = [
    ("nvvm.reqntid", ".reqntid", 3),
    ("nvvm.maxntid", ".maxntid", 3),
    ("nvvm.minctasm", ".minnctapersm", 1),
    ("nvvm.maxnreg", ".maxnreg", 1),
    ("nvvm.cluster_dim", ".explicitcluster\n.reqnctapercluster", 3),
    ("nvvm.maxclusterrank", ".maxclusterrank", 1),
];

/// The directives that follow a kernel's parameters.
pub fn write_launch_bounds(
    mut out: &mut Vec<u8>,
    unit: &Unit,
    function: &Function,
    required: &mut [bool; 256],
) -> Result<()> {
    let (strings, features) = (&function.attributes.strings, &unit.target.features);
    for (key, directive, most) in BOUNDS {
        let Some(text) = strings.get(key) else { continue };
        let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.len() <= most).ok_or_else(|| {
            Diagnostic::new(format!("`{key}` must be {}", if most == 1 { "a number" } else { "one to three numbers" }))
        })?;
        match key {
            // An exact size says all that an upper bound does, and ptxas refuses the two together.
            "nvvm.maxntid" if strings.get("nvvm.reqntid").is_some() => {}
            "nvvm.maxclusterrank" if !features.is_on("sm_90") => {}
            "nvvm.cluster_dim" if !features.is_on("sm_90") => return Err(Diagnostic::new("clusters need sm_90")),
            // The launch gives the size of a cluster.
            "nvvm.cluster_dim" if numbers[0] == 0 => put!(out, "\n.explicitcluster"),
            _ => put!(out, "\n{directive} {}", numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
    if strings.get("nvvm.blocksareclusters").is_some() {
        if strings.get("nvvm.reqntid").and(strings.get("nvvm.cluster_dim")).is_none() {
            return Err(Diagnostic::new("`nvvm.blocksareclusters` needs `nvvm.reqntid` and `nvvm.cluster_dim`"));
        }
        version::require(features, required, "ptx90", "`nvvm.blocksareclusters`")?;
        put!(out, "\n.blocksareclusters");
    }
    Ok(())
}
