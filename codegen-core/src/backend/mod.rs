//! What all back ends share around their passes: the request, the choice of subtarget and data layout, the walk over a
//! module's functions, and the outcome.

mod configure;

use std::cell::RefCell;

use rayon::prelude::*;

use crate::emit::Counts;
use crate::explain::Trace;
use crate::ir::{Body, DataLayout, Linkage, Module, SymbolId, display_name};
use crate::pipeline::{self, Inspection, Log, Pass};
use crate::target::{Features, Target};
use crate::{Context, Diagnostic, Options, Result, Unit, llvm};

/// A target's tables, with the code for what no table can say.
pub struct Backend {
    pub tables: &'static Target,
    /// The names of its passes, in order.
    pub passes: fn() -> Vec<&'static str>,
    /// What follows the target's data layout when short pointers are asked for.
    pub short_pointers: &'static str,
    pub compile: fn(Job) -> Result<Output>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Assembly,
    /// A relocatable object.
    Object,
}

/// What to compile for, and how. The default optimizes for the target that the module itself names.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Replaces the module's target triple.
    pub triple: Option<String>,
    /// Replaces each function's `target-cpu`, and the features that it implies.
    pub processor: Option<String>,
    /// Each is `+name` or `-name`. They apply after the functions' own.
    pub features: Vec<String>,
    /// `None` asks for what a driver loads.
    pub file_type: Option<FileType>,
    /// Makes pointers 32 bits wide in the address spaces where the target has a choice.
    pub short_pointers: bool,
    /// Compiles functions side by side, on the current rayon pool. The output is the same.
    pub parallel: bool,
    pub options: Options,
    pub inspection: Inspection,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// The usual file name extension for `bytes`, without the dot.
    pub extension: &'static str,
    pub counts: Counts,
    /// Empty where the registers are assigned after us.
    pub kernels: Vec<KernelFigures>,
    pub log: Log,
}

/// What one kernel needs of the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelFigures {
    pub name: String,
    /// The back end names them.
    pub figures: Vec<(&'static str, u32)>,
}

/// A module on its way into a back end.
pub struct Job<'a> {
    pub request: &'a Request,
    pub triple: String,
    pub module: Module,
    pub features: Features,
    pub layout: DataLayout,
    pub log: Log,
}

/// Reads LLVM IR and compiles it with the one of `backends` that the request or the module names.
pub fn compile(backends: &[&'static Backend], source: &[u8], request: &Request) -> Result<Output> {
    let mut log = Log::default();
    let module = log.time(&request.inspection, "read", || llvm::read(source))?;
    let (backend, triple) = configure::backend(backends, &module, request)?;
    check_pass_names(backend, &request.inspection)?;
    check_rule_name(backend.tables, &request.inspection)?;
    let features = configure::features(backend.tables, &module, request)?;
    let layout = configure::layout(backend, &module, request)?;
    (backend.compile)(Job { request, triple, module, features, layout, log })
}

fn check_pass_names(backend: &Backend, inspection: &Inspection) -> Result<()> {
    let mut names = inspection.print_after.iter().chain(&inspection.skip);
    match names.find(|&name| name != "all" && !(backend.passes)().contains(&name.as_str())) {
        Some(name) => Err(Diagnostic::new(format!("{} has no pass `{}`", backend.tables.name, name.escape_debug()))
            .note(format!("its passes are {}", (backend.passes)().join(", ")))),
        None => Ok(()),
    }
}

fn check_rule_name(tables: &Target, inspection: &Inspection) -> Result<()> {
    match inspection.explain.as_ref().and_then(|question| question.why.as_ref()) {
        Some((name, _)) if !tables.recipes.iter().any(|rule| rule.is_named(name)) => {
            Err(Diagnostic::new(format!("{} has no rule `{}`", tables.name, name.escape_debug())))
        }
        _ => Ok(()),
    }
}

/// Runs `passes` and then `finish` on each of `bodies` whose code belongs in the output. Gives their results in order,
/// or the error of the first that fails.
pub fn compile_functions<T: Send>(
    unit: Unit,
    bodies: Vec<(SymbolId, Body)>,
    passes: &[Pass],
    request: &Request,
    log: &mut Log,
    finish: impl Fn(SymbolId, &mut Body, &Context, &mut Log) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let compile = |(id, mut body): (SymbolId, Body), log: &mut Log| {
        let symbol = &unit.module.symbols[id];
        let Some(function) = symbol.function().filter(|_| symbol.linkage != Linkage::AvailableExternally) else {
            return Ok(None);
        };
        let mut cx = unit.context(symbol, function)?;
        cx.trace = request.inspection.explain.as_ref().map(|question| Trace::new(question).into());
        let mut finished = pipeline::run(passes, &mut body, &cx, &(), &request.inspection, log)
            .and_then(|()| finish(id, &mut body, &cx, log))
            .map_err(|error| error.or_at(symbol.offset));
        if let Some(trace) = cx.trace.map(RefCell::into_inner) {
            finished = finished.map_err(|error| error.moved(|offset| trace.source(offset)));
            log.explanation.append(trace.finish(display_name(&symbol.name).to_string()));
        }
        finished.map(Some).map_err(|mut error| {
            for verdict in log.explanation.verdicts.drain(..) {
                error = error.note(verdict);
            }
            match std::mem::take(&mut log.dumps) {
                dumps if dumps.is_empty() => error,
                dumps => error.note(format!("the passes before printed\n{dumps}")),
            }
        })
    };
    if !request.parallel || bodies.len() < 2 {
        return bodies.into_iter().filter_map(|entry| compile(entry, log).transpose()).collect();
    }
    let with_own_log = |entry| {
        let mut log = Log::default();
        (compile(entry, &mut log), log)
    };
    let results: Vec<_> = bodies.into_par_iter().map(with_own_log).collect();
    let in_order = results.into_iter().filter_map(|(result, own)| {
        log.append(own);
        result.transpose()
    });
    in_order.collect()
}
