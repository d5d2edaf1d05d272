//! Spells out all that a module holds, without the printer, and leaves out what depends on where things were written:
//! offsets and the indices of nodes, types, scopes and lines. Two modules are the same if their outlines are.

use std::collections::HashMap;

use tdforge_codegen_core::ir::{Body, Module, ParameterAttributes, SymbolKind, Type, TypeDef, Value, op};

pub fn outline(module: &Module) -> Vec<String> {
    let strings = [&module.triple, &module.data_layout].map(|text| text.as_ref().map(|text| &text.value));
    let mut lines = vec![format!("{strings:?} {:?} {:?}", module.assembly, module.named_metadata)];
    let constants = Outliner { module, body: &module.constants, names: HashMap::new() };
    for symbol in module.symbols.values() {
        let kind = match &symbol.kind {
            SymbolKind::Function(f) => {
                let parameters = f.parameters.iter().chain([&f.result]);
                let parameters: Vec<_> =
                    parameters.map(|p| (constants.ty(p.ty), constants.attributes(&p.attributes))).collect();
                format!("{:?}", (f.convention, parameters, f.variadic, f.defined, &f.attributes))
            }
            SymbolKind::Variable(v) => {
                let initializer = v.initializer.map(|value| constants.value(value));
                format!("{:?}", (constants.ty(v.ty), initializer, v.constant, v.thread_local, v.externally_initialized))
            }
            SymbolKind::Alias { ty, target } => format!("alias {} {}", constants.ty(*ty), constants.value(*target)),
            SymbolKind::Indirect { ty, resolver } => {
                format!("ifunc {} {}", constants.ty(*ty), constants.value(*resolver))
            }
        };
        let s = symbol;
        lines.push(format!("{:?} {kind}", (&s.name, s.linkage, s.visibility, s.space, s.align, &s.section)));
    }
    for (id, body) in &module.bodies {
        let mut outliner = Outliner { module, body, names: HashMap::new() };
        let insts: Vec<_> = body.insts().filter(|&inst| !outliner.is_constant(inst)).collect();
        outliner.names = insts.iter().copied().zip(0..).collect();
        lines.push(format!("{id} has {} instructions", body.insts().count()));
        for block in body.blocks.values() {
            lines.push(format!("from {:?} to {:?}", block.predecessors, block.successors));
            let named = block.insts.iter().filter(|inst| outliner.names.contains_key(inst));
            lines.extend(named.map(|&inst| outliner.node(inst)));
        }
    }
    lines
}

struct Outliner<'a> {
    module: &'a Module,
    body: &'a Body,
    names: HashMap<Value, u32>,
}

impl Outliner<'_> {
    /// Constant expressions stand in the order of their first use, so they are spelled out at each use instead.
    fn is_constant(&self, value: Value) -> bool {
        let node = &self.body[value];
        match node.opcode {
            op::ADDRSPACECAST | op::GETELEMENTPTR | op::PTRTOINT | op::BUILD_VECTOR | op::BUILD_AGGREGATE => {
                self.body.operands(value).iter().all(|&operand| operand < value && self.is_constant(operand))
            }
            opcode => node.is_leaf() && opcode != op::ARGUMENT,
        }
    }

    fn ty(&self, ty: Type) -> String {
        match self.module.types.get(ty) {
            Some(TypeDef::Struct { name, fields, packed }) => {
                format!("{name:?} {packed} ({})", fields.iter().map(|&field| self.ty(field) + ",").collect::<String>())
            }
            _ => self.module.types.display(ty).to_string(),
        }
    }

    fn attributes(&self, attributes: &ParameterAttributes) -> String {
        format!(
            "{} {:?}",
            self.ty(attributes.pointee),
            ParameterAttributes { pointee: Type::VOID, ..attributes.clone() }
        )
    }

    fn value(&self, value: Value) -> String {
        self.names.get(&value).map_or_else(|| self.node(value), |name| format!("%{name}"))
    }

    fn node(&self, value: Value) -> String {
        let (body, node) = (self.body, &self.body[value]);
        let aux = match node.opcode {
            op::BYTES_CONSTANT => format!("{:?}", body.bytes[node.aux as usize]),
            op::GETELEMENTPTR => self.ty(node.source_type()),
            op::ALLOCA => self.ty(node.stack_object().ty()) + &format!("{:?}", node.stack_object().with_ty(Type::VOID)),
            op::INLINE_ASM => format!("{:?} {:?}", node.asm(), body.asms[node.asm().index() as usize]),
            op::CALL => {
                let call = &body.calls[node.aux as usize];
                let attributes: Vec<_> =
                    call.arguments.iter().chain([&call.result]).map(|a| self.attributes(a)).collect();
                format!("{:?}", (call.convention, call.fixed_arguments, call.must_tail, attributes))
            }
            _ => format!("{:#x}", node.aux),
        };
        let line = self.module.lines[node.origin.line as usize];
        let file = self.module.files.get(line.file as usize).filter(|_| node.origin.line != 0);
        let operands: Vec<_> = body.operands(value).iter().map(|&operand| self.value(operand)).collect();
        let (opcode, flags, ty, operands) = (node.opcode.0, node.flags.bits(), self.ty(node.ty), operands.join(", "));
        format!("op{opcode} {flags:#x} {ty} {aux} [{operands}] {file:?}:{}:{}", line.line, line.column)
    }
}
