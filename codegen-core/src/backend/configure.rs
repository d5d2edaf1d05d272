//! Settles the back end, the features and the data layout between a request and a module.

use super::{Backend, Request};
use crate::ir::{DataLayout, Function, Module, Symbol};
use crate::target::{Features, Target};
use crate::{Diagnostic, Result};

fn definitions(module: &Module) -> impl Iterator<Item = (&Symbol, &Function)> {
    let symbols = module.bodies.iter().map(|&(id, _)| &module.symbols[id]);
    symbols.filter_map(|symbol| Some((symbol, symbol.function()?)))
}

fn own_processor(function: &Function) -> Option<&str> {
    function.attributes.strings.get("target-cpu").filter(|name| !name.is_empty() && *name != "generic")
}

/// The back end and the triple. Without a triple, the processor's name or a kernel's convention tells the back end.
pub(super) fn backend(
    backends: &[&'static Backend],
    module: &Module,
    request: &Request,
) -> Result<(&'static Backend, String)> {
    let own = module.triple.as_ref().filter(|triple| !triple.value.is_empty() && request.triple.is_none());
    let find = |test: &dyn Fn(&Target) -> bool| backends.iter().copied().find(|backend| test(backend.tables));
    let architectures = || backends.iter().flat_map(|backend| backend.tables.architectures).copied();
    let known = || format!("the architectures are {}", architectures().collect::<Vec<_>>().join(", "));

    if let Some(triple) = request.triple.as_ref().or(own.map(|triple| &triple.value)) {
        let architecture = triple.split('-').next().unwrap_or_default();
        let backend = find(&|target| target.architectures.contains(&architecture)).ok_or_else(|| {
            let error = Diagnostic::new(format!("there is no back end for `{}`", triple.escape_debug())).note(known());
            own.into_iter().fold(error, |error, triple| error.or_at(triple.offset))
        })?;
        return Ok((backend, triple.clone()));
    }
    let processor =
        request.processor.as_deref().or_else(|| definitions(module).find_map(|entry| own_processor(entry.1)));
    let backend = match processor {
        Some(name) => find(&|target| target.processors.iter().any(|processor| processor.name == name))
            .ok_or_else(|| Diagnostic::new(format!("no target has a processor `{}`", name.escape_debug())))?,
        None => find(&|target| {
            definitions(module).any(|entry| target.convention(entry.1.convention).is_some_and(|info| info.is_kernel))
        })
        .ok_or_else(|| Diagnostic::new("the module names no target: give a triple or a processor").note(known()))?,
    };
    Ok((backend, backend.tables.architectures[0].to_owned()))
}

/// One set of features serves the whole module, so its functions must not contradict each other.
pub(super) fn features(tables: &'static Target, module: &Module, request: &Request) -> Result<Features> {
    let mut features = match &request.processor {
        Some(name) => Features::new(tables, name)?,
        None => common_processor(tables, module)?,
    };
    let (mut seen, mut applied) = (Vec::new(), Vec::<(&str, bool)>::new());
    for (symbol, function) in definitions(module) {
        let key @ (processor, Some(list)) =
            (own_processor(function), function.attributes.strings.get("target-features"))
        else {
            continue;
        };
        if seen.contains(&key) {
            continue;
        }
        seen.push(key);
        let implied = processor.and_then(|name| Features::new(tables, name).ok());
        let mut own: Vec<(&str, bool)> = Vec::new();
        for text in list.split(',').filter(|text| !text.is_empty()) {
            let (name, on) = switch(text);
            own.retain(|other| other.0 != name);
            own.push((name, on));
        }
        for (name, on) in own {
            if on && (Some(name) == processor || implied.as_ref().is_some_and(|implied| implied.is_on(name))) {
                continue;
            } else if applied.contains(&(name, !on)) {
                let message = format!("an earlier function has the opposite setting of `{}`", name.escape_debug());
                return Err(Diagnostic::at(symbol.offset, message));
            }
            features.set(name, on).map_err(|error| error.or_at(symbol.offset))?;
            applied.push((name, on));
        }
    }
    for (name, on) in request.features.iter().filter(|text| !text.is_empty()).map(|text| switch(text)) {
        features.set(name, on)?;
    }
    Ok(features)
}

fn switch(text: &str) -> (&str, bool) {
    (text.strip_prefix(['+', '-']).unwrap_or(text), !text.starts_with('-'))
}

fn common_processor(tables: &'static Target, module: &Module) -> Result<Features> {
    let mut named =
        definitions(module).filter_map(|(symbol, function)| Some((symbol.offset, own_processor(function)?)));
    let Some((offset, first)) = named.next() else { return Features::new(tables, tables.default_processor) };
    match named.find(|other| other.1 != first) {
        Some((offset, _)) => Err(Diagnostic::at(offset, "an earlier function has another `target-cpu`")
            .note("name one processor for the whole module")),
        None => Features::new(tables, first).map_err(|error| error.or_at(offset)),
    }
}

/// The target's layout, overridden by the module's own. A triple in the request keeps the target's generic pointer.
pub(super) fn layout(backend: &Backend, module: &Module, request: &Request) -> Result<DataLayout> {
    let tables = backend.tables;
    let mut text =
        format!("{}-{}", tables.data_layout, if request.short_pointers { backend.short_pointers } else { "" });
    let locate = |error: Diagnostic| module.data_layout.iter().fold(error, |error, own| error.or_at(own.offset));
    for part in module.data_layout.iter().flat_map(|own| own.value.split('-')) {
        if request.triple.is_none() || !(part.starts_with("p:") || part.starts_with("p0:")) {
            text.extend(["-", part]);
        }
    }
    let mut layout = DataLayout::parse(&text).map_err(locate)?;
    if let Some(space) = tables.spaces.iter().find(|s| !s.pointer_bits.contains(&layout.pointer_bits(s.number))) {
        let (bits, number) = (layout.pointer_bits(space.number), space.number);
        return Err(locate(Diagnostic::new(format!(
            "{} has no {bits}-bit pointers in address space {number}",
            tables.name
        ))));
    }
    layout.measure(&module.types);
    Ok(layout)
}
