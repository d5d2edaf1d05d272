//! The metadata of a printed module: the named lists, and nodes that are made up to carry lines and loop properties.

use std::fmt::{self, Formatter};

use rustc_hash::FxHashMap;

use super::globals::symbol_name;
use super::list;
use crate::ir::{Body, Metadata, Module, display_string};

/// Stands for every metadata argument, whose contents are not kept. It is a list of one alias scope, which is what the
/// most common taker of such an argument asks for.
pub const ARGUMENT_NODE: usize = 0;

pub struct Nodes<'a> {
    module: &'a Module,
    /// By number.
    nodes: Vec<String>,
    unit: Option<usize>,
    /// The current function's `DISubprogram`, and its `DILocation` for each index into the module's lines.
    subprogram: usize,
    locations: FxHashMap<u32, usize>,
}

impl<'a> Nodes<'a> {
    pub fn new(module: &'a Module) -> Self {
        let nodes = ["!{!1}", "distinct !{!1, !2}", "distinct !{!2}"].map(String::from).into();
        Nodes { module, nodes, unit: None, subprogram: 0, locations: FxHashMap::default() }
    }

    fn add(&mut self, node: String) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn file(&self, index: u32) -> String {
        format!("!DIFile(filename: {}, directory: \"\")", display_string(&self.module.files[index as usize]))
    }

    /// Gives the function's scope, if it has lines.
    pub fn begin_function(&mut self, body: &Body) -> Option<usize> {
        body.insts().find(|&inst| body[inst].origin.line != 0)?;
        let file = self.file(0);
        let unit = self.unit.unwrap_or_else(|| {
            self.add(format!(
                "distinct !DICompileUnit(language: DW_LANG_C, file: {file}, emissionKind: LineTablesOnly)"
            ))
        });
        self.unit = Some(unit);
        let fields = "type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition";
        self.subprogram = self.add(format!("distinct !DISubprogram(file: {file}, {fields}, unit: !{unit})"));
        self.locations = FxHashMap::default();
        Some(self.subprogram)
    }

    pub fn location(&mut self, index: u32) -> usize {
        if let Some(&number) = self.locations.get(&index) {
            return number;
        }
        let line = self.module.lines[index as usize];
        let (scope, file) = (self.subprogram, self.file(line.file));
        let scope = format!("!DILexicalBlockFile(scope: !{scope}, file: {file}, discriminator: 0)");
        let number = self.add(format!("!DILocation(line: {}, column: {}, scope: {scope})", line.line, line.column));
        self.locations.insert(index, number);
        number
    }

    /// A new loop that must not be unrolled.
    pub fn rolled_loop(&mut self) -> usize {
        self.add(format!("distinct !{{!{}, !{{!\"llvm.loop.unroll.disable\"}}}}", self.nodes.len()))
    }

    fn tree(&self, node: &Metadata) -> String {
        match node {
            Metadata::Int(number) if i32::try_from(*number).is_ok() => format!("i32 {number}"),
            Metadata::Int(number) => format!("i64 {number}"),
            Metadata::String(text) => format!("!{}", display_string(text)),
            Metadata::Symbol(id) => {
                let symbol = &self.module.symbols[*id];
                let pointer = self.module.types.display(crate::ir::Type::pointer(symbol.space));
                format!("{pointer} {}", symbol_name(self.module, symbol))
            }
            Metadata::Tuple(members) => format!("!{{{}}}", list(members.iter().map(|member| self.tree(member)))),
            Metadata::Other => "!DIExpression()".to_owned(),
        }
    }

    pub fn finish(mut self, f: &mut Formatter<'_>) -> fmt::Result {
        for (name, members) in &self.module.named_metadata {
            let numbers: Vec<_> = members.iter().map(|member| format!("!{}", self.add(self.tree(member)))).collect();
            let escaped = name.iter().enumerate().map(|(index, &byte)| match byte {
                b'0'..=b'9' if index > 0 => char::from(byte).to_string(),
                b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'.' | b'_' | b'-' => char::from(byte).to_string(),
                _ => format!("\\{byte:02X}"),
            });
            writeln!(f, "!{} = !{{{}}}", escaped.collect::<String>(), list(&numbers))?;
        }
        self.unit.iter().try_for_each(|unit| writeln!(f, "!llvm.dbg.cu = !{{!{unit}}}"))?;
        self.nodes.iter().enumerate().try_for_each(|(number, node)| writeln!(f, "!{number} = {node}"))
    }
}
