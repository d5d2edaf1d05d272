//! Runs a machine function as a wave would.
//!
//! It is strict where hardware is silent: a scalar read of a value on which the active lanes disagree is a failure, and
//! the bits of inactive lanes in a new mask are random.

use std::collections::HashMap;

use fastrand::Rng;
use tdforge_codegen_core::ir::{Block, CondCode, op};
use tdforge_codegen_core::machine::{Function, Inst, Operand, Register};
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::{data, inst, node};

use crate::compile::Operation;
use crate::program::compute;

pub const LANES: usize = 8;
const MAX_BLOCKS: usize = 200_000;

type Lanes = [u32; LANES];

pub struct Wave<'a> {
    function: &'a Function,
    target: &'a Subtarget,
    operations: &'a [Operation],
    /// By register, and after those by unit. A scalar has its value in every lane.
    values: HashMap<usize, Lanes>,
    rng: Rng,
    pub shown: [Vec<[u32; 2]>; LANES],
    /// The operation of each `store` that ran.
    pub stores: Vec<u64>,
}

impl<'a> Wave<'a> {
    pub fn run(function: &'a Function, target: &'a Subtarget, operations: &'a [Operation], exec: u32) -> Self {
        let (values, shown, stores) = Default::default();
        let mut wave = Wave { function, target, operations, values, rng: Rng::with_seed(1), shown, stores };
        wave.write(data::fixed_register::EXEC.operand(1), [exec; LANES]);
        let (mut block, is_laid_out) = (Block::ENTRY, !function.blocks[Block::ENTRY].has_lanes);
        for _ in 0..MAX_BLOCKS {
            let data = &function.blocks[block];
            assert!(!data.has_lanes || wave.exec() != 0, "{block} runs with no lanes");
            let before = wave.exec();
            let is_taken = data.insts[data.phis().len()..].iter().fold(false, |_, inst| wave.execute(inst));
            if let (true, Some(branch), true) = (is_taken, data.insts.last(), is_laid_out) {
                assert_eq!(branch.target(), data.successors[0]);
            } else if let (Some(next), true) = (data.successors.last(), is_laid_out) {
                assert_eq!(next.as_u32(), block.as_u32() + 1, "{block} falls into another block than it says");
            }
            assert!(!data.has_lanes || wave.exec() == before, "{block} changes the exec mask");
            let Some(&next) = (if is_taken { data.successors.first() } else { data.successors.last() }) else {
                assert_eq!(wave.exec(), exec, "the exec mask is not as it came");
                return wave;
            };
            if let [to] = data.lane_successors[..] {
                wave.enter(block, to, true);
            }
            wave.enter(block, next, false);
            block = next;
        }
        panic!("the wave does not end");
    }

    fn exec(&self) -> u32 {
        self.read(data::fixed_register::EXEC.operand(1))[0]
    }

    fn active(&self) -> impl Iterator<Item = usize> + use<> {
        let exec = self.exec();
        (0..LANES).filter(move |lane| exec >> lane & 1 != 0)
    }

    /// The key of a register, and whether it is per lane.
    fn place(&self, operand: Operand) -> Option<(usize, bool)> {
        match operand {
            Operand::Physical { first, .. } => {
                Some((first.index(), self.target.bank_of(first).is_some_and(|bank| self.target.is_per_lane(bank))))
            }
            _ => {
                let unit = self.function.units(operand).first()?;
                Some((Register::LIMIT + unit.as_u32() as usize, self.function.has_lanes(operand, self.target)))
            }
        }
    }

    fn read(&self, operand: Operand) -> Lanes {
        match operand {
            Operand::Constant(number) => [number as u32; LANES],
            _ => self.place(operand).and_then(|place| self.values.get(&place.0)).copied().unwrap_or([0xbad; LANES]),
        }
    }

    fn write(&mut self, operand: Operand, value: Lanes) {
        let (key, is_per_lane) = self.place(operand).expect("a result is a register");
        let (mut new, first) = (self.read(operand), self.active().next().unwrap_or(0));
        match is_per_lane {
            true => self.active().for_each(|lane| new[lane] = value[lane]),
            false => new = [value[first]; LANES],
        }
        self.values.insert(key, new);
    }

    fn assert_uniform(&self, value: Lanes) {
        let mut values = self.active().map(|lane| value[lane]);
        assert!(values.next().is_none_or(|first| values.all(|other| other == first)), "lanes disagree: {value:?}");
    }

    /// Sets the phis of one graph, all at once.
    fn enter(&mut self, from: Block, to: Block, lanes: bool) {
        let (function, data) = (self.function, &self.function.blocks[to]);
        let position = data.predecessors_in(lanes).iter().position(|&block| block == from).expect("the edge is listed");
        let phis = data.phis().iter().filter(|phi| function.has_lanes(function.results(phi)[0], self.target) == lanes);
        let moves: Vec<_> =
            phis.map(|phi| (function.results(phi)[0], self.read(function.operands(phi)[position]))).collect();
        moves.into_iter().for_each(|(result, value)| self.write(result, value));
    }

    /// Tells whether it is a branch that is taken.
    fn execute(&mut self, inst: &Inst) -> bool {
        let (results, exec) = (self.function.results(inst), self.exec());
        let inputs: Vec<Lanes> = self.function.operands(inst).iter().map(|&operand| self.read(operand)).collect();
        let [a, b] = [0, 1].map(|index| inputs.get(index).map_or(0, |input| input[0]));
        let mask = match inst.opcode {
            inst::S_MOV_B64 => {
                let halves = [0, 1].map(|half| self.read(self.function.operands(inst)[0].part(half, 1)));
                (0..2).for_each(|half| self.write(results[0].part(half, 1), halves[half]));
                return false;
            }
            inst::S_BRANCH => return true,
            inst::S_CBRANCH_EXECZ => return exec == 0,
            inst::S_CBRANCH_EXECNZ => return exec != 0,
            inst::S_CBRANCH_VCCNZ | inst::S_CBRANCH_VCCZ => {
                assert!(exec != 0 && [0, exec].contains(&(a & exec)), "lanes disagree on a uniform branch");
                return (a & exec != 0) == (inst.opcode == inst::S_CBRANCH_VCCNZ);
            }
            inst::S_MOV_MASK => a,
            inst::S_AND_MASK => a & b,
            inst::S_AND_NOT1_MASK => a & !b,
            inst::S_OR_MASK => a | b,
            inst::S_OR_NOT1_MASK => a | !b,
            inst::S_XOR_MASK => a ^ b,
            inst::S_AND_SAVEEXEC_MASK | inst::S_AND_NOT0_SAVEEXEC_MASK => {
                let wanted = if inst.opcode == inst::S_AND_SAVEEXEC_MASK { a } else { !a };
                self.write(data::fixed_register::EXEC.operand(1), [exec & wanted; LANES]);
                exec
            }
            _ => {
                self.operate(inst, results, inputs);
                return false;
            }
        };
        self.write(results[0], [mask; LANES]);
        false
    }

    fn operate(&mut self, inst: &Inst, results: &[Operand], mut inputs: Vec<Lanes>) {
        let operation = &self.operations[inst.aux as usize];
        let Some(opcode) = operation.opcode else {
            match inst.opcode {
                op::ENTRY => self.write(results[0], std::array::from_fn(|lane| lane as u32)),
                op::RET => self.active().for_each(|lane| self.shown[lane].push([u32::MAX, inputs[0][lane]])),
                inst::V_SWAP_B32 => results.iter().rev().zip(inputs).for_each(|(&to, value)| self.write(to, value)),
                op::COPY | inst::S_MOV_B32 | inst::V_MOV_B32 | inst::V_READFIRSTLANE_B32 => {
                    results.iter().zip(inputs).for_each(|(&to, value)| self.write(to, value));
                }
                opcode => panic!("the wave cannot run {}", self.target.name(opcode)),
            }
            return;
        };
        for (input, _) in inputs.iter_mut().zip(&operation.takes_mask).filter(|pair| *pair.1) {
            *input = std::array::from_fn(|lane| input[0] >> lane & 1);
        }
        if opcode == op::STORE {
            self.stores.push(inst.aux);
            return self.active().for_each(|lane| self.shown[lane].push([inputs[0][lane], inputs[1][lane]]));
        }
        let mut value: Lanes = std::array::from_fn(|lane| match (opcode, &inputs[..]) {
            (node::READ_FIRST_LANE, [a]) => a[self.active().next().unwrap_or(0)],
            (_, [a, b]) if operation.code == Some(CondCode::SETEQ) => (a[lane] == b[lane]).into(),
            (_, [a, b]) if operation.code == Some(CondCode::SETNE) => (a[lane] != b[lane]).into(),
            _ => compute(opcode, &inputs.iter().map(|input| input[lane]).collect::<Vec<_>>()),
        });
        if operation.gives_mask {
            let junk = self.rng.u32(..) & !self.exec();
            value = [self.active().fold(junk, |mask, lane| mask | value[lane] << lane); LANES];
        } else if self.place(results[0]).is_some_and(|place| !place.1) {
            self.assert_uniform(value);
        }
        self.write(results[0], value);
    }
}
