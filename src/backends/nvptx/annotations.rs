//! Turns `!nvvm.annotations`, which many front ends still write, into the conventions and attributes that replace it.

use tdforge_codegen_core::ir::{
    Align, Convention, Function, Metadata, Module, ParameterFlags, SymbolKind, display_string,
};
use tdforge_codegen_core::{Diagnostic, Result};

const KERNEL: Convention = Convention(71);

/// Returns for each symbol whether it is a managed variable.
pub fn upgrade(module: &mut Module) -> Result<Vec<bool>> {
    let mut managed = vec![false; module.symbols.len()];
    for entry in module.named_metadata("nvvm.annotations").to_vec() {
        let Metadata::Tuple(fields) = entry else { continue };
        let [Metadata::Symbol(id), pairs @ ..] = &fields[..] else { continue };
        let symbol = &mut module.symbols[*id];
        for pair in pairs.chunks(2) {
            let [Metadata::String(key), value] = pair else {
                return Err(Diagnostic::at(symbol.offset, "an annotation of this symbol is not a name and a value"));
            };
            let applied = match (&mut symbol.kind, &**key) {
                (SymbolKind::Function(function), _) => {
                    str::from_utf8(key).ok().and_then(|key| apply(function, key, value))
                }
                (_, b"managed") => {
                    managed[id.as_u32() as usize] = *value != Metadata::Int(0);
                    Some(())
                }
                _ => None,
            };
            let refuse =
                || Diagnostic::at(symbol.offset, format!("the annotation {} is not supported", display_string(key)));
            applied.ok_or_else(refuse)?;
        }
    }
    for function in module.symbols.values_mut().filter_map(|symbol| match &mut symbol.kind {
        SymbolKind::Function(function) => Some(function),
        _ => None,
    }) {
        for attributes in function.parameters.iter_mut().map(|parameter| &mut parameter.attributes) {
            if attributes.strings.get("nvvm.grid_constant").is_some() {
                attributes.flags |= ParameterFlags::READ_ONLY;
            }
        }
    }
    Ok(managed)
}

/// Gives `None` for an annotation that is unknown or has the wrong kind of value.
fn apply(function: &mut Function, key: &str, value: &Metadata) -> Option<()> {
    let strings = &mut function.attributes.strings;
    match (key, value) {
        ("kernel", Metadata::Int(0)) => {}
        ("kernel", Metadata::Int(_)) => function.convention = KERNEL,
        ("minctasm" | "maxnreg" | "maxclusterrank" | "cluster_max_blocks", Metadata::Int(number)) => {
            let name = format!("nvvm.{}", key.replace("cluster_max_blocks", "maxclusterrank"));
            strings.0.push((name.into(), number.to_string().into()));
        }
        // The high half counts parameters from 1, with 0 for the result.
        ("align", &Metadata::Int(packed)) => {
            let value = match usize::try_from(packed >> 16).ok()?.checked_sub(1) {
                Some(index) => function.parameters.get_mut(index)?,
                None => &mut function.result,
            };
            value.attributes.stack_align =
                Some(Align::of(Some(packed as u64 & 0xffff).filter(|n| n.is_power_of_two())?));
        }
        ("grid_constant", Metadata::Tuple(positions)) => {
            for position in positions {
                let &Metadata::Int(position) = position else { return None };
                let parameter = function.parameters.get_mut(usize::try_from(position).ok()?.checked_sub(1)?)?;
                parameter.attributes.flags |= ParameterFlags::READ_ONLY;
            }
        }
        (_, Metadata::Int(size)) => {
            let (name, axis) = key.split_at_checked(key.len().checked_sub(1)?)?;
            let axis = ["x", "y", "z"].iter().position(|&known| known == axis)?;
            let name = format!(
                "nvvm.{}",
                ["maxntid", "reqntid", "cluster_dim_"].contains(&name).then_some(name)?.trim_end_matches('_')
            );
            let mut sizes: Vec<String> =
                strings.get(&name).iter().flat_map(|list| list.split(',')).map(Into::into).collect();
            sizes.resize(sizes.len().max(axis + 1), "1".to_owned());
            sizes[axis] = size.to_string();
            strings.0.push((name.into(), sizes.join(",").into()));
        }
        _ => return None,
    }
    Some(())
}
