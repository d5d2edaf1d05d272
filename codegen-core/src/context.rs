//! What every pass may read while it changes one function.

use std::cell::RefCell;
use std::ops::Deref;

use crate::explain::Trace;
use crate::ir::{Convention, DataLayout, Function, Module, Node, Symbol, Type, op};
use crate::target::{ConventionInfo, Properties, Subtarget};
use crate::{Diagnostic, Result};

/// Which multiplications and additions may be fused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FpContract {
    /// None, whatever their flags say.
    Off,
    /// `llvm.fmuladd`, and operations with the `contract` flag.
    #[default]
    On,
    /// All.
    Fast,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub optimize: bool,
    pub fp_contract: FpContract,
}

impl Default for Options {
    fn default() -> Self {
        Options { optimize: true, fp_contract: FpContract::default() }
    }
}

/// A module that is being compiled for one subtarget.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub module: &'a Module,
    pub layout: &'a DataLayout,
    pub target: &'a Subtarget,
    pub options: &'a Options,
}

impl<'a> Unit<'a> {
    pub fn convention(&self, id: Convention) -> Result<&'static ConventionInfo> {
        self.target.tables.convention(id).ok_or_else(|| {
            let known = Convention::NAMES.iter().find(|entry| entry.1 == id);
            let name = known.map_or_else(|| format!("cc {}", id.0), |entry| entry.0.to_owned());
            Diagnostic::new(format!("{} has no calling convention `{name}`", self.target.tables.name))
        })
    }

    pub fn is_kernel(&self, function: &Function) -> bool {
        self.target.tables.convention(function.convention).is_some_and(|rules| rules.is_kernel)
    }

    pub fn context(self, symbol: &'a Symbol, function: &'a Function) -> Result<Context<'a>> {
        let is_kernel = self.convention(function.convention).map_err(|error| error.or_at(symbol.offset))?.is_kernel;
        let strings = &function.attributes.strings;
        let mode = strings.get("denormal-fp-math-f32").or_else(|| strings.get("denormal-fp-math"));
        let flushes_f32 = mode.is_some_and(|mode| mode.split(',').next() == Some("preserve-sign"));
        Ok(Context { unit: self, symbol, function, trace: None, is_kernel, flushes_f32 })
    }
}

/// One function of a [`Unit`], whose fields it also has.
pub struct Context<'a> {
    unit: Unit<'a>,
    pub symbol: &'a Symbol,
    pub function: &'a Function,
    /// Whether the function is an entry point, which only a launch can call.
    pub is_kernel: bool,
    /// Whether 32-bit float operations flush denormals to a zero of the same sign.
    pub flushes_f32: bool,
    /// Present while the output is to be explained.
    pub trace: Option<RefCell<Trace>>,
}

impl<'a> Deref for Context<'a> {
    type Target = Unit<'a>;

    #[inline]
    fn deref(&self) -> &Unit<'a> {
        &self.unit
    }
}

impl Context<'_> {
    /// Tells the trace, if there is one, the text of an instruction that has been written.
    #[inline]
    pub fn written(&self, offset: u32, text: &[u8]) {
        self.trace.iter().for_each(|trace| trace.borrow_mut().written(offset, text));
    }

    /// The integer type as wide as a pointer into `space`.
    pub fn address_type(&self, space: u16) -> Type {
        Type::int(self.layout.pointer_bits(space))
    }

    /// The properties of this one instruction: those of its opcode, adjusted by its own facts.
    ///
    /// A volatile or atomic access has side effects, an invariant load reads nothing that can change, and a call or
    /// inline assembly has only the effects that its attributes leave it.
    #[inline]
    pub fn properties(&self, node: &Node) -> Properties {
        let properties = self.target.properties(node.opcode);
        if properties.contains(Properties::HAS_ACCESS) {
            let access = node.access();
            if !access.is_plain() {
                return properties | Properties::SIDE_EFFECTS;
            } else if access.invariant() {
                return (properties - Properties::MAY_LOAD) | Properties::MAY_TRAP;
            }
        } else if node.opcode == op::INLINE_ASM {
            return node.asm().properties();
        }
        properties
    }

    /// Whether the instruction may run anywhere that its operands are known, with the same results.
    #[inline]
    pub fn can_move(&self, node: &Node) -> bool {
        node.opcode != op::PHI && !self.properties(node).intersects(Properties::IMPURE | Properties::MAY_TRAP)
    }

    /// Whether the instruction must stay even if nothing uses its results.
    #[inline]
    pub fn is_required(&self, node: &Node) -> bool {
        self.properties(node).intersects(Properties::MAY_STORE | Properties::SIDE_EFFECTS | Properties::TERMINATOR)
    }
}
