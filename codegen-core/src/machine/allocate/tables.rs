//! What a description tells the allocator. The structs follow the classes of `core/allocation.td`.

use crate::machine::{Bank, Sequence};
use crate::target::PredicateId;

#[derive(Default)]
pub struct Tables {
    pub alignments: &'static [&'static TupleAlignment],
    pub moves: &'static [&'static Move],
    pub gathers: &'static [&'static Gather],
    pub swaps: &'static [&'static Swap],
    pub lane_spills: &'static [&'static LaneSpill],
    pub overflows: &'static [&'static Overflow],
    pub stack_spills: &'static [&'static StackSpill],
}

pub struct TupleAlignment {
    pub requires: &'static [PredicateId],
    pub bank: &'static Bank,
    pub width: u8,
    pub multiple: u8,
}

pub struct Move {
    pub requires: &'static [PredicateId],
    pub to: &'static Bank,
    pub from: &'static [&'static Bank],
    pub width: u8,
    pub lowest: i64,
    pub highest: i64,
    pub sequence: &'static Sequence,
}

pub struct Gather {
    pub requires: &'static [PredicateId],
    pub bank: &'static Bank,
    pub low: u8,
    pub high: u8,
    pub sequence: &'static Sequence,
}

pub struct Swap {
    pub requires: &'static [PredicateId],
    pub bank: &'static Bank,
    pub sequence: &'static Sequence,
}

pub struct LaneSpill {
    pub bank: &'static Bank,
    pub holder: &'static Bank,
    pub store: &'static Sequence,
    pub load: &'static Sequence,
}

pub struct Overflow {
    pub bank: &'static Bank,
    pub into: &'static Bank,
}

pub struct StackSpill {
    pub requires: &'static [PredicateId],
    pub bank: &'static Bank,
    pub width: u8,
    pub has_base: bool,
    pub reach: u32,
    pub needs_spare: bool,
    pub store: &'static Sequence,
    pub load: &'static Sequence,
}
