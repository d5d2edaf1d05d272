//! What is settled about a module before its functions are compiled.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tdforge_codegen_core::analysis::calls::CallGraph;
use tdforge_codegen_core::backend::Request;
use tdforge_codegen_core::ir::{Body, Linkage, Symbol, SymbolId, SymbolKind, display_name};
use tdforge_codegen_core::pipeline::Inspection;
use tdforge_codegen_core::{Diagnostic, Result, Unit};
use tdforge_generated::amdgpu::data::{LaunchLimits, launch_limits};

use super::identity::Identity;
use super::kernel::KernelPlan;
use super::lds;
use super::needs::{self, Needs};

pub struct ModulePlan {
    pub(super) identity: Identity,
    pub(super) limits: &'static LaunchLimits,
    pub(super) graph: CallGraph,
    pub(super) needs: SecondaryMap<SymbolId, Needs>,
    pub(super) lds: lds::Layout,
    pub(super) kernels: FxHashMap<SymbolId, KernelPlan>,
}

impl ModulePlan {
    pub fn new(unit: &Unit, bodies: &[(SymbolId, Body)], request: &Request) -> Result<ModulePlan> {
        let symbols = &unit.module.symbols;
        symbols.values().try_for_each(|symbol| check(unit, symbol))?;
        let identity = Identity::new(unit, request)?;
        let limits = launch_limits::ALL.iter().find(|row| unit.target.has(row.requires));
        let limits = limits.expect("each generation has its limits");
        let compiled = || bodies.iter().filter(|(id, _)| symbols[*id].linkage != Linkage::AvailableExternally);
        let graph = CallGraph::new(unit, compiled());
        let needs = needs::compute(unit, bodies, &graph, identity.version);
        let (mut order, mut kernels) = (Vec::new(), FxHashMap::default());
        for &(id, _) in compiled() {
            if let Some(function) = symbols[id].function().filter(|function| unit.is_kernel(function)) {
                let kernel = KernelPlan::new(unit, function, needs[id], identity.version, limits);
                kernels.insert(id, kernel.map_err(|error| error.or_at(symbols[id].offset))?);
                order.push(id);
            }
        }
        let lds = lds::Layout::new(unit, &graph, &order, limits.lds as u64)?;
        Ok(ModulePlan { identity, limits, graph, needs, lds, kernels })
    }
}

/// Refuses the kinds of symbol that a code object has no way to honour.
fn check(unit: &Unit, symbol: &Symbol) -> Result<()> {
    let why = match &symbol.kind {
        SymbolKind::Indirect { .. } => "is an `ifunc`, which no GPU loader resolves",
        SymbolKind::Variable(variable) if variable.thread_local => "is thread-local, which is not supported",
        SymbolKind::Variable(_) if symbol.space != lds::SPACE && unit.layout.pointer_bits(symbol.space) != 64 => {
            "is in an address space that cannot hold variables"
        }
        SymbolKind::Variable(variable)
            if matches!(&*symbol.name, b"llvm.global_ctors" | b"llvm.global_dtors")
                && unit.layout.size(variable.ty) != 0 =>
        {
            "is not supported: nothing runs the functions that it lists"
        }
        SymbolKind::Function(function)
            if unit.is_kernel(function) && str::from_utf8(&symbol.name).is_ok_and(|name| !name.is_empty()) =>
        {
            return Ok(());
        }
        SymbolKind::Function(function) if unit.is_kernel(function) => "is a kernel, so it needs a name in UTF-8",
        _ => return Ok(()),
    };
    Err(Diagnostic::at(symbol.offset, format!("`@{}` {why}", display_name(&symbol.name))))
}

/// What the passes know about one function.
pub struct Plan {
    pub inspection: Inspection,
    pub(super) module: Arc<ModulePlan>,
    pub(super) id: SymbolId,
}

impl Plan {
    pub fn new(module: &Arc<ModulePlan>, id: SymbolId, inspection: &Inspection) -> Plan {
        Plan { inspection: inspection.clone(), module: Arc::clone(module), id }
    }

    /// The fixed LDS of a kernel's workgroup, and 0 for any other function.
    pub fn lds_bytes(&self) -> u32 {
        self.module.lds.memory(self.id).bytes
    }

    pub(super) fn kernel(&self) -> Option<&KernelPlan> {
        self.module.kernels.get(&self.id)
    }
}
