//! The rules of LLVM for a whole module that has just been read: its symbols, constants and functions.

use cranelift_entity::EntityRef;

use super::flow;
use super::instruction::{Checker, is_data};
use super::types::TypeFacts;
use crate::ir::{
    Function, FunctionFlags, Linkage, Module, ParameterFlags, Symbol, SymbolKind, Type, TypeDef, Value, Variable,
    Visibility, op,
};
use crate::llvm::limits::MAX_NESTING;
use crate::{Diagnostic, Result};

/// The first `declared` symbols have a declaration. `type_offset` tells where a named struct is defined.
pub fn module(module: &Module, declared: usize, type_offset: impl Fn(Type) -> Option<u32>) -> Result<()> {
    let facts = TypeFacts::new(&module.types, type_offset)?;
    let constants = Checker { module, facts: &facts, body: &module.constants, result: Type::VOID, declared };
    for value in (0..module.constants.value_count()).map(Value::new) {
        let node = &module.constants[value];
        // An initializer may be larger than a value.
        if !node.is_leaf() && node.opcode != op::BUILD_AGGREGATE {
            constants.check(value).map_err(|error| error.or_at(node.origin.offset))?;
        }
    }
    for symbol in module.symbols.values() {
        check_symbol(module, symbol, &facts).map_err(|error| error.or_at(symbol.offset))?;
    }
    for (id, body) in &module.bodies {
        let result = module.symbols[*id].function().map_or(Type::VOID, |function| function.result.ty);
        let checker = Checker { body, result, ..constants };
        for block in body.blocks.values() {
            for &inst in &block.insts {
                checker.check(inst).map_err(|error| error.or_at(body[inst].origin.offset))?;
            }
        }
        flow::values(body)?;
    }
    Ok(())
}

fn forbid(happens: bool, message: &str) -> Result<()> {
    if happens { Err(Diagnostic::new(message)) } else { Ok(()) }
}

fn check_symbol(module: &Module, symbol: &Symbol, facts: &TypeFacts) -> Result<()> {
    let has_visibility = symbol.visibility != Visibility::Default;
    forbid(symbol.is_local() && has_visibility, "a private or internal symbol cannot be hidden or protected")?;
    let is_for_variables = matches!(symbol.linkage, Linkage::Common | Linkage::Appending);
    forbid(is_for_variables && symbol.variable().is_none(), "only a variable can be `common` or `appending`")?;
    match &symbol.kind {
        SymbolKind::Function(function) => check_function(symbol, function, facts),
        SymbolKind::Variable(variable) => check_variable(module, symbol, variable, facts),
        SymbolKind::Alias { target, .. } | SymbolKind::Indirect { resolver: target, .. } => {
            forbid(symbol.linkage == Linkage::ExternWeak, "an alias cannot be `extern_weak`")?;
            check_aliasee(module, *target)
        }
    }
}

fn check_function(symbol: &Symbol, function: &Function, facts: &TypeFacts) -> Result<()> {
    if function.defined {
        forbid(symbol.is_intrinsic(), "an intrinsic cannot be defined")?;
        forbid(symbol.linkage == Linkage::ExternWeak, "a function with a body cannot be `extern_weak`")?;
    } else {
        let is_external = matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak);
        forbid(!is_external, "a function with no body must be `external` or `extern_weak`")?;
    }
    let flags = function.attributes.flags;
    let (never, always) = (flags.contains(FunctionFlags::NO_INLINE), flags.contains(FunctionFlags::ALWAYS_INLINE));
    forbid(never && always, "a function cannot be both `noinline` and `alwaysinline`")?;
    forbid(flags.contains(FunctionFlags::OPT_NONE) && !never, "an `optnone` function must also be `noinline`")?;
    for parameter in function.parameters.iter().chain([&function.result]) {
        let attributes = &parameter.attributes;
        facts.check_value(parameter.ty)?;
        forbid(!is_data(parameter.ty) && !symbol.is_intrinsic(), "only an intrinsic can take or return this type")?;
        let both_ways = ParameterFlags::ZERO_EXTEND | ParameterFlags::SIGN_EXTEND;
        forbid(attributes.flags.contains(both_ways), "a parameter cannot be both `zeroext` and `signext`")?;
        let passing = ParameterFlags::BY_VAL | ParameterFlags::BY_REF | ParameterFlags::STRUCT_RETURN;
        let ways = (attributes.flags & passing).bits().count_ones();
        forbid(ways > 1, "a parameter can have only one of `byval`, `byref` and `sret`")?;
        if ways == 1 {
            facts.check_sized(attributes.pointee)?;
        }
    }
    Ok(())
}

fn check_variable(module: &Module, symbol: &Symbol, variable: &Variable, facts: &TypeFacts) -> Result<()> {
    forbid(!is_data(variable.ty), "a variable cannot have this type")?;
    let Some(initializer) = variable.initializer else { return Ok(()) };
    facts.check_sized(variable.ty)?;
    let node = &module.constants[initializer];
    let is_zero = node.opcode == op::ZERO_CONSTANT || node.opcode == op::IMM && node.aux == 0;
    match symbol.linkage {
        Linkage::Common => forbid(!is_zero || variable.constant, "a `common` variable must be zero and not constant"),
        Linkage::Appending => {
            let is_array = matches!(module.types.get(variable.ty), Some(TypeDef::Array { .. }));
            forbid(!is_array, "an `appending` variable must be an array")
        }
        _ => Ok(()),
    }
}

/// Follows the base of an alias through casts, offsets and other aliases.
fn check_aliasee(module: &Module, mut value: Value) -> Result<()> {
    forbid(
        matches!(module.constants[value].opcode, op::IMM | op::UNDEF),
        "an alias must stand for a symbol or an expression",
    )?;
    for _ in 0..4 * MAX_NESTING {
        let node = &module.constants[value];
        value = match module.constants.operands(value) {
            [base, ..] => *base,
            [] if node.opcode != op::SYMBOL => return Ok(()),
            [] => match &module.symbol_of(node).kind {
                SymbolKind::Alias { target, .. } => *target,
                SymbolKind::Function(Function { defined: false, .. })
                | SymbolKind::Variable(Variable { initializer: None, .. }) => {
                    return Err(Diagnostic::new("an alias must stand for a definition, not a declaration"));
                }
                _ => return Ok(()),
            },
        };
    }
    Err(Diagnostic::new("the alias stands for itself, or for too long a chain of others"))
}
