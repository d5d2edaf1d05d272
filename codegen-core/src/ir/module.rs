//! A module: its symbols, their attributes, and the little metadata that code generation reads.

use std::fmt::{self, Display, Write};

use bitflags::bitflags;
use cranelift_entity::{PrimaryMap, entity_impl};

use super::{Align, Body, Convention, Type, Types, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(u32);
entity_impl!(SymbolId, "@");

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub triple: Option<Located<String>>,
    pub data_layout: Option<Located<String>>,
    pub types: Types,
    pub symbols: PrimaryMap<SymbolId, Symbol>,
    /// The functions that are defined, in source order. They stand apart from the symbols so that each can be changed
    /// while the rest of the module is shared.
    pub bodies: Vec<(SymbolId, Body)>,
    /// The nodes of initializers and aliases. Constant expressions are instructions here, in no block, and each comes
    /// after its operands.
    pub constants: Body,
    /// The lines of `module asm`.
    pub assembly: Vec<u8>,
    /// The `syncscope` names in use. The first is the default scope, "".
    pub scopes: Vec<Box<[u8]>>,
    /// Named metadata other than debug information, such as `llvm.module.flags`.
    pub named_metadata: Vec<(Box<[u8]>, Vec<Metadata>)>,
    /// Source positions from debug information. The first stands for none.
    pub lines: Vec<Line>,
    /// The paths that `lines` refer to.
    pub files: Vec<Box<[u8]>>,
}

/// Something with its byte offset in the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Located<T> {
    pub value: T,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Metadata {
    Int(i64),
    String(Box<[u8]>),
    Symbol(SymbolId),
    Tuple(Vec<Metadata>),
    /// Anything else, a reference cycle included.
    Other,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// Empty for a numbered symbol, such as `@0`.
    pub name: Box<[u8]>,
    pub offset: u32,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub space: u16,
    pub align: Option<Align>,
    pub section: Option<Box<[u8]>>,
    pub kind: SymbolKind,
}

#[derive(Clone, Debug)]
pub enum SymbolKind {
    Function(Function),
    Variable(Variable),
    /// An alias for a value in [`Module::constants`].
    Alias {
        ty: Type,
        target: Value,
    },
    /// An `ifunc`, with its resolver in [`Module::constants`].
    Indirect {
        ty: Type,
        resolver: Value,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Private,
    Internal,
    AvailableExternally,
    LinkOnce,
    LinkOnceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    /// A value in [`Module::constants`]. A declaration has none.
    pub initializer: Option<Value>,
    pub constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub convention: Convention,
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    pub defined: bool,
    pub attributes: FunctionAttributes,
    /// Those of a definition's parameters, by position. A numbered one is empty, or left out at the end.
    pub parameter_names: Vec<Box<[u8]>>,
    /// A definition's attachments, other than `!dbg`.
    pub metadata: Vec<(Box<[u8]>, Metadata)>,
}

impl Function {
    /// The members of the attachment of this kind, if there is one.
    pub fn attachment(&self, kind: &str) -> &[Metadata] {
        match self.metadata.iter().find(|(name, _)| **name == *kind.as_bytes()) {
            Some((_, Metadata::Tuple(members))) => members,
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub attributes: ParameterAttributes,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ParameterFlags: u16 {
        const ZERO_EXTEND = 1 << 0;
        const SIGN_EXTEND = 1 << 1;
        const IN_REG = 1 << 2;
        const BY_VAL = 1 << 3;
        const BY_REF = 1 << 4;
        const STRUCT_RETURN = 1 << 5;
        const NO_ALIAS = 1 << 6;
        /// Also set by `readnone`.
        const READ_ONLY = 1 << 7;
        /// `inalloca`, `preallocated`, `nest` or a Swift attribute: it changes the ABI in a way that no target has.
        const FOREIGN_ABI = 1 << 8;
        const WRITE_ONLY = 1 << 9;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u16 {
        const CONVERGENT = 1 << 0;
        const NO_RETURN = 1 << 1;
        const NO_INLINE = 1 << 2;
        const ALWAYS_INLINE = 1 << 3;
        const OPT_NONE = 1 << 4;
        const NAKED = 1 << 5;
        const STRICT_FP = 1 << 6;
        /// `memory(none)`.
        const NO_MEMORY = 1 << 7;
    }
}

/// The attributes that matter to code generation. Those that only promise something to an optimizer are not kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParameterAttributes {
    pub flags: ParameterFlags,
    /// The type in `byval`, `byref` or `sret`.
    pub pointee: Type,
    pub align: Option<Align>,
    /// `alignstack`: the alignment of the parameter itself.
    pub stack_align: Option<Align>,
    pub strings: StringAttributes,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FunctionAttributes {
    pub flags: FunctionFlags,
    pub strings: StringAttributes,
}

/// Attributes of the form `"key"="value"`. The value of a bare `"key"` is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StringAttributes(pub Vec<(Box<str>, Box<str>)>);

impl StringAttributes {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().find(|(name, _)| &**name == key).map(|(_, value)| &**value)
    }
}

impl Symbol {
    pub fn function(&self) -> Option<&Function> {
        if let SymbolKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let SymbolKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.linkage, Linkage::Private | Linkage::Internal)
    }

    /// Whether the loader may bind it to a definition in another object, or to none.
    pub fn is_preemptible(&self) -> bool {
        !self.is_local() && self.visibility == Visibility::Default || self.linkage == Linkage::ExternWeak
    }

    pub fn is_intrinsic(&self) -> bool {
        self.name.starts_with(b"llvm.")
    }
}

impl Module {
    /// The symbol that a `symbol` node names.
    pub fn symbol_of(&self, node: &super::Node) -> &Symbol {
        &self.symbols[SymbolId::from_u32(node.aux as u32)]
    }

    pub fn named_metadata(&self, name: &str) -> &[Metadata] {
        self.named_metadata.iter().find(|(key, _)| &**key == name.as_bytes()).map_or(&[], |(_, nodes)| nodes)
    }
}

/// Bytes as a quoted string of LLVM IR.
pub fn display_string(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    })
}

/// A name as LLVM IR spells it after `@` or `%`: quoted only if it has to be.
pub fn display_name(name: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"$._-".contains(byte);
        if name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(is_plain) {
            name.iter().try_for_each(|&byte| f.write_char(byte.into()))
        } else {
            display_string(name).fmt(f)
        }
    })
}
