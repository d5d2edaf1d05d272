//! Functions after selection, for a target whose registers we assign, and the passes over them.
//!
//! # Units
//!
//! Every virtual register is one 32-bit [`Unit`] of one [`Bank`], defined once. An operand is a list of units that have
//! to be adjacent when the instruction runs. A unit may be in any number of such lists, so cutting a wide value up or
//! joining one takes no instruction.
//!
//! # Two graphs
//!
//! The *wave* graph says where the program counter can go, and the *lane* graph where one lane can. A unit of a
//! per-lane bank lives along the lane graph, and any other along the wave graph. In its graph a definition dominates
//! its uses, a phi has an operand for each predecessor, and no edge leads from a block with several successors to one
//! with several predecessors. In both, only a loop's back edge leads to an earlier block, it comes from the
//! loop's last block, and it is the second of the header's two edges. A loop's blocks are adjacent, but blocks on edges
//! out of it may stand among them. The graphs are equal until the exec masks are made.
//!
//! A block that [has lanes](BlockData::has_lanes) is in both graphs. It runs with exactly the lanes that reach it, at
//! least one, and never changes which are active. Any other block is in the wave graph alone and holds nothing that
//! runs in each lane.
//!
//! # Branches
//!
//! A block with two wave successors ends in a conditional branch to the first. One with a single successor has no
//! branch until the blocks are laid out; from then on each branch has its target in [`Inst::aux`]. Before that, a skip
//! that may be dropped has 1 there, and a copy of the exec mask shares a number with the copy that restores it.
//!
//! # Instructions that are not the target's
//!
//! | Opcode | Meaning |
//! | --- | --- |
//! | `phi` | One result of any width. `aux` is 1 for a lane mask whose lanes may come by different edges |
//! | `copy` | Gives each result its operand, all at once. The banks may differ; a per-lane source of a scalar is uniform |
//! | `brcond` | A branch on a lane mask on which the lanes may disagree, until the exec masks are made |
//! | `entry`, `pinned`, `ret` | Their results and operands are where the [`Pins`] at the index `aux` say |
//!
//! A fixed register, such as a condition code, is a [`Operand::Physical`] from the start. It is live only among the
//! instructions of one rule or sequence, and what is put between those must leave it alone.

pub mod allocate;
pub mod dead;
pub mod delays;
pub mod encode;
pub mod exec;
pub mod frame;
mod function;
pub mod hazards;
pub mod layout;
pub mod lower;
pub mod memory_model;
pub mod operands;
pub mod pair;
mod print;
pub mod pseudos;
mod registers;
pub mod schedule;
mod sequence;
pub mod short_masks;
mod verify;
pub mod waits;

pub use function::{BlockData, Fixup, Frame, Function, Inst, Operand, Unit};
pub use registers::{Bank, BankId, FixedRegister, Pin, Pins, Register, RegisterSet, Role};
pub use sequence::{Argument, Sequence, SequenceStep};
