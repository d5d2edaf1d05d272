//! Announces which instructions will stall on a recent result, so that the hardware can run another wave meanwhile.
//!
//! Needs physical registers and the final order of instructions. The code is right without the announcements or with
//! wrong ones, so this is one walk in the order of the blocks, as if no branch were taken.

use smallvec::SmallVec;

use super::{Function, Inst, Operand, Register};
use crate::ir::Opcode;
use crate::target::{InstructionInfo, Subtarget, Traits};

const PIPES: usize = 4;

/// These two are as the classes in `core/delays.td`.
pub struct Pipe {
    pub traits: Traits,
    pub readers: Traits,
    pub drained_by: Traits,
    pub first_code: u8,
    pub codes: u8,
    pub counts_cycles: bool,
}

pub struct Delays {
    pub instruction: Opcode,
    pub pipes: &'static [&'static Pipe],
    pub distance_position: u8,
    pub max_distance: u8,
    pub second_position: u8,
}

/// The last write of a register.
#[derive(Clone, Copy, Default)]
struct Write {
    /// The cycle from which it can be read.
    ready: u32,
    /// Its number among the instructions of its pipe.
    number: u32,
    pipe: u8,
}

struct Timeline<'a> {
    pipes: &'a [&'a Pipe],
    writes: Vec<Write>,
    cycle: u32,
    /// For each pipe, the instructions that have begun, and those that are known to have ended.
    begun: [u32; PIPES],
    ended: [u32; PIPES],
}

pub fn run(function: &mut Function, target: &Subtarget, table: &Delays) {
    if !target.instruction(table.instruction).is_some_and(|info| target.has(info.requires)) {
        return;
    }
    let writes = vec![Write::default(); Register::LIMIT];
    let mut timeline = Timeline { pipes: table.pipes, writes, cycle: 0, begun: [0; PIPES], ended: [0; PIPES] };
    // The position of an announcement in this block that has room for a second code, and its first.
    let mut open: Option<(usize, i64)> = None;
    function.rewrite(|function, inst, out| {
        open = open.filter(|_| !out.is_empty());
        let codes = target.instruction(inst.opcode).map(|info| timeline.issue(function, &inst, info));
        for code in codes.unwrap_or_default() {
            match open.take().map(|(at, first)| (at, first, (out.len() - at - 1) as i64)) {
                Some((at, first, distance)) if distance <= table.max_distance.into() => {
                    let both = first | distance << table.distance_position | code << table.second_position;
                    function.operands_mut(&out[at])[0] = Operand::Constant(both);
                }
                _ => {
                    open = Some((out.len(), code));
                    out.push(function.inst(table.instruction, &[], &[Operand::Constant(code)]));
                }
            }
        }
        out.push(inst);
    });
}

impl Timeline<'_> {
    /// Lets an instruction go by, and returns the codes of what it has to wait for.
    #[inline]
    fn issue(&mut self, function: &Function, inst: &Inst, info: &InstructionInfo) -> SmallVec<[i64; PIPES]> {
        let mut latest = [Write::default(); PIPES];
        for register in function.operands(inst).iter().flat_map(|operand| operand.registers()) {
            let write = self.writes[register.index()];
            if write.ready > self.cycle && write.number > latest[usize::from(write.pipe)].number {
                latest[usize::from(write.pipe)] = write;
            }
        }
        let mut codes = SmallVec::new();
        for (index, (pipe, write)) in self.pipes.iter().zip(latest).enumerate() {
            if write.number > self.ended[index] && write.ready > self.cycle && info.traits.intersects(pipe.readers) {
                let back =
                    if pipe.counts_cycles { write.ready - self.cycle - 1 } else { self.begun[index] - write.number };
                if back < pipe.codes.into() {
                    codes.push(i64::from(pipe.first_code) + i64::from(back));
                    (self.ended[index], self.cycle) = (write.number, write.ready);
                }
            } else if info.traits.intersects(pipe.drained_by) {
                self.ended[index] = self.begun[index];
            }
        }
        let mut write = Write::default();
        if let Some(index) = self.pipes.iter().position(|pipe| info.traits.intersects(pipe.traits)) {
            self.begun[index] += 1;
            write = Write { ready: self.cycle + u32::from(info.latency), number: self.begun[index], pipe: index as u8 };
        }
        // A condition code is forwarded at once.
        for (result, _) in function.results(inst).iter().zip(info.results).filter(|(_, kind)| kind.fixed.is_none()) {
            result.registers().for_each(|register| self.writes[register.index()] = write);
        }
        self.cycle += 1;
        codes
    }
}
