//! The one SSA form that lasts from the reader to the emitter.
//!
//! A function's [`Body`] is a flat array of [`Node`]s with one pool of operands. A node is a leaf (a constant or a
//! name, which stands in no block) or an instruction. A [`Value`] is the index of the node that defines it. There are
//! no use lists: a pass walks the blocks, and replaces values through a table.

mod body;
mod build;
mod layout;
mod module;
mod node;
pub mod print;
mod types;

pub use body::{Block, BlockData, Body, Builder, CallInfo, InlineAsm, Replacements, Slot, SlotKind};
pub use layout::DataLayout;
pub use module::*;
pub use node::{ACCESSES, Access, Align, AsmRef, Flags, Node, Opcode, Origin, StackObject, Transfer, Value};
pub use types::{Kind, Type, TypeDef, Types};

mod generic {
    include!(concat!(env!("OUT_DIR"), "/generic.rs"));
}
pub(crate) use generic::NODES;
pub use generic::{AccessNote, CondCode, Convention, Isd, Ordering, Rounding, op, ty};
