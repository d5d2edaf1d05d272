//! Random machine functions go through the allocator and its checker.

use fastrand::Rng;
use tdforge_codegen_core::ir::{Block, Opcode, op};
use tdforge_codegen_core::machine::{
    self, BankId, BlockData, Function, Inst, Operand, Pin, Pins, Register, Role, Unit,
};
use tdforge_codegen_core::target::{Features, Subtarget};
use tdforge_generated::amdgpu::data::bank::{AGPR, SGPR, VGPR};
use tdforge_generated::amdgpu::data::fixed_register::{EXEC, M0, SCC};
use tdforge_generated::amdgpu::{TARGET, data, inst, predicate};

use super::{Registers, within};

/// They have single and wide operands, a second result, ties and early clobbers. No processor needs to have them all.
const OPCODES: &[Opcode] = &[
    inst::S_ADD_U32,
    inst::S_AND_MASK,
    inst::S_LOAD_B128,
    inst::V_ADD_NC_U32,
    inst::V_FMA_F32,
    inst::V_FMA_F64,
    inst::V_ADD_CO_U32,
    inst::V_WRITELANE_B32,
    inst::GLOBAL_LOAD_B96,
    inst::GLOBAL_STORE_B128,
    inst::V_MFMA_F32_4X4X1_16B_F32,
];

struct Generator<'a> {
    target: &'a Subtarget,
    random: Rng,
    function: Function,
    block: Block,
    /// The results that dominate the current point.
    scope: Vec<Operand>,
    /// Operands are among this many of the latest results.
    reach: usize,
    banks: Vec<BankId>,
    has_calls: bool,
}

impl Generator<'_> {
    fn push(&mut self, opcode: Opcode, results: &[Operand], operands: &[Operand]) -> &mut Inst {
        let inst = self.function.inst(opcode, results, operands);
        self.scope.extend(results.iter().filter(|result| matches!(result, Operand::Virtual { .. })));
        self.function.blocks[self.block].insts.push(inst);
        self.function.blocks[self.block].insts.last_mut().unwrap()
    }

    fn any_bank(&mut self) -> BankId {
        self.banks[self.random.usize(..self.banks.len())]
    }

    fn constant(&mut self, bank: BankId, width: u8) -> Operand {
        let register = self.function.new_register(bank, width);
        let number = Operand::Constant(self.random.i64(-20..100));
        let source = if self.random.u8(..8) == 0 { Operand::Undefined } else { number };
        self.push(op::COPY, &[register], &[source]);
        register
    }

    /// Pieces of earlier results, in any order and with repeats.
    fn operand(&mut self, bank: BankId, width: u8) -> Operand {
        let mut units = Vec::<Unit>::new();
        while units.len() < width.into() {
            let recent = self.scope.iter().rev().take(self.reach).copied();
            let fitting: Vec<_> =
                recent.filter(|&old| self.function.banks[self.function.units(old)[0]] == bank).collect();
            let whole = self.random.choice(fitting).unwrap_or_else(|| self.constant(bank, width));
            let skipped = if self.random.bool() { 0 } else { self.random.usize(..whole.width()) };
            units.extend(self.function.units(whole).iter().skip(skipped));
        }
        self.function.tuple(&units[..width.into()])
    }

    fn instruction(&mut self) {
        let (opcode, mask_units) = (OPCODES[self.random.usize(..OPCODES.len())], self.function.mask_units);
        let info = self.target.instruction(opcode).unwrap();
        let (mut results, mut operands) = (Vec::new(), Vec::new());
        for kind in info.operands {
            let bank = self.random.choice(kind.banks);
            operands.push(bank.map_or(Operand::Constant(0), |&bank| self.operand(bank, kind.width(mask_units))));
        }
        for kind in info.results {
            let fixed = kind.fixed.map(|fixed| fixed.operand(mask_units));
            results.push(fixed.unwrap_or_else(|| self.function.new_register(kind.banks[0], kind.width(mask_units))));
        }
        self.push(opcode, &results, &operands);
    }

    fn copy(&mut self) {
        let (to, from, width) = (self.any_bank(), self.any_bank(), self.random.u8(1..=2));
        let (result, source) = (self.function.new_register(to, width), self.operand(from, width));
        match self.random.u8(..6) {
            0 => self.push(op::COPY, &[M0.operand(1)], &[source.part(0, 1)]),
            1 => self.push(op::COPY, &[result], &[EXEC.operand(width)]),
            _ => self.push(op::COPY, &[result], &[source]),
        };
    }

    /// Values in the first registers of each bank, as a convention has them.
    fn pins(&mut self) -> Vec<(BankId, Pin)> {
        let counts = [(&SGPR, self.random.usize(..4)), (&VGPR, self.random.usize(..6))];
        let registers = counts.into_iter().flat_map(|(bank, count)| (0..count).map(|at| Register(bank.first).plus(at)));
        registers.map(|register| (self.target.bank_of(register).unwrap(), Pin::At(register, 1))).collect()
    }

    fn pinned(&mut self, opcode: Opcode, role: Role) {
        let mut results = if role == Role::Return { Vec::new() } else { self.pins() };
        let mut operands = if role == Role::Entry { Vec::new() } else { self.pins() };
        let mut pins = Pins { role, ..Pins::default() };
        if role == Role::Call {
            operands.push((self.banks[0], Pin::In(self.banks[0], 2)));
            let all = [&SGPR, &VGPR, &AGPR].into_iter().flat_map(|bank| bank.first..bank.first + bank.count);
            pins.clobbers = all.filter(|number| number % 16 < 8).map(Register).collect();
        } else if role == Role::Assembly {
            let bank = self.any_bank();
            (results, operands) = (vec![(bank, Pin::In(bank, 1))], vec![(bank, Pin::Tied(0))]);
        }
        (pins.results, pins.operands) =
            (results.iter().map(|pin| pin.1).collect(), operands.iter().map(|pin| pin.1).collect());
        let width = |pin| if let Pin::In(_, width) = pin { width } else { 1 };
        let operands: Vec<_> = operands.into_iter().map(|(bank, pin)| self.operand(bank, width(pin))).collect();
        let results: Vec<_> = results.into_iter().map(|(bank, _)| self.function.new_register(bank, 1)).collect();
        self.push(opcode, &results, &operands).aux = self.function.pins.len() as u64;
        self.function.pins.push(pins);
    }

    fn link(&mut self, from: Block, to: Block) {
        let blocks = &mut self.function.blocks;
        blocks[from].successors.push(to);
        blocks[from].lane_successors.push(to);
        blocks[to].predecessors.push(from);
        blocks[to].lane_predecessors.push(from);
    }

    fn start_block(&mut self, predecessors: &[Block]) -> Block {
        self.block = self.function.blocks.push(BlockData { has_lanes: true, ..BlockData::default() });
        predecessors.iter().for_each(|&from| self.link(from, self.block));
        self.block
    }

    fn branch(&mut self) -> Block {
        if self.random.bool() {
            let mask = self.operand(self.banks[0], self.function.mask_units);
            self.push(op::BRCOND, &[], &[mask]);
        } else {
            self.push(inst::S_CBRANCH_SCC1, &[], &[SCC.operand(1)]);
        }
        self.block
    }

    fn phi_operands(&mut self, shapes: &[(BankId, u8)]) -> Vec<Operand> {
        let operand = |&(bank, width): &(BankId, u8)| match self.random.u8(..10) {
            0 => Operand::Constant(self.random.i64(-20..100)),
            1 => Operand::Undefined,
            _ => self.operand(bank, width),
        };
        shapes.iter().map(operand).collect()
    }

    fn phis(&mut self, shapes: &[(BankId, u8)], first: &[Operand], second: &[Operand]) -> Vec<Inst> {
        let phi = |(index, &(bank, width)): (usize, &(BankId, u8))| {
            let result = self.function.new_register(bank, width);
            *self.push(op::PHI, &[result], &[first[index], second[index]])
        };
        shapes.iter().enumerate().map(phi).collect()
    }

    fn phi_shapes(&mut self) -> Vec<(BankId, u8)> {
        (0..self.random.usize(..=self.reach / 2)).map(|_| (self.any_bank(), self.random.u8(1..=4))).collect()
    }

    fn diamond(&mut self, depth: u32) {
        let (shapes, head) = (self.phi_shapes(), self.branch());
        let known = self.scope.len();
        let [(left, first), (right, second)] = [(); 2].map(|()| {
            self.start_block(&[head]);
            self.region(depth);
            let operands = self.phi_operands(&shapes);
            self.scope.truncate(known);
            (self.block, operands)
        });
        self.start_block(&[left, right]);
        self.phis(&shapes, &first, &second);
    }

    fn repeat(&mut self, depth: u32) {
        let shapes = self.phi_shapes();
        let first = self.phi_operands(&shapes);
        let header = self.start_block(&[self.block]);
        let phis = self.phis(&shapes, &first, &first);
        self.region(depth);
        for (phi, operand) in phis.iter().zip(self.phi_operands(&shapes)) {
            self.function.operands_mut(phi)[1] = operand;
        }
        let test = self.branch();
        let latch = self.start_block(&[test]);
        self.link(latch, header);
        self.start_block(&[test]);
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..self.random.usize(..14) {
            match self.random.u8(..24) {
                0 | 1 if depth > 0 => self.diamond(depth - 1),
                2 | 3 if depth > 0 => self.repeat(depth - 1),
                4 if self.has_calls => self.pinned(op::PINNED, Role::Call),
                5 => self.pinned(op::PINNED, Role::Assembly),
                6..=8 => self.copy(),
                _ => self.instruction(),
            }
        }
    }
}

fn random_function(target: &Subtarget, seed: u64) -> Function {
    let mut random = Rng::with_seed(seed);
    let mut banks = vec![target.bank_for(false), target.bank_for(true)];
    banks.extend(target.bank_of(Register(AGPR.first)).filter(|_| target.has(&[predicate::HasMai]) && random.bool()));
    let mut function = Function::default();
    function.mask_units = if target.has(&[predicate::Wave64]) { 2 } else { 1 };
    (function.frame.size, function.frame.base) = (random.u32(..2) * 4080, random.bool().then_some(Register(32)));
    function.reserved.insert(Register(32));
    let (reach, has_calls) = (random.usize(2..40), random.bool());
    let mut generator =
        Generator { target, random, function, block: Block::ENTRY, scope: Vec::new(), reach, banks, has_calls };
    generator.start_block(&[]);
    generator.pinned(op::ENTRY, Role::Entry);
    (0..3).for_each(|_| generator.region(2));
    generator.pinned(op::RET, Role::Return);
    machine::exec::run(&mut generator.function, target, &data::mask_instructions::Masks);
    generator.function
}

#[test]
fn random_functions_keep_their_meaning_and_their_budget() {
    let targets = ["gfx1100", "gfx942"].map(|name| Subtarget::new(Features::new(&TARGET, name).unwrap()));
    let seeds = 60;
    let mut spilled = [0, 0];
    for seed in 0..seeds {
        let (target, most) = (&targets[seed as usize % 2], [40, 48, 64, 100, 400][seed as usize % 5]);
        let mut function = random_function(target, seed);
        let budget = Registers { scalars: most / 2, vectors: most };
        within(&mut function, target, budget, true).unwrap_or_else(|error| panic!("seed {seed}: {error:?}"));
        for register in function.insts().flat_map(|inst| function.all(inst)).flat_map(|operand| operand.registers()) {
            let limit =
                [(&SGPR, budget.scalars), (&VGPR, budget.vectors)].into_iter().find(|row| row.0.contains(register));
            let is_within = limit.is_none_or(|(bank, limit)| u32::from(register.0 - bank.first) < limit);
            assert!(is_within || function.reserved.contains(register), "seed {seed}: {register:?}");
        }
        (0..2).for_each(|index| spilled[index] += u64::from(function.spilled[index] > 0));
    }
    assert!(spilled.iter().all(|&count| count > seeds / 10), "{spilled:?}");
}
