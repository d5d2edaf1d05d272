//! Makes a body of a program, and stands in for selection.
//!
//! Each operation becomes a `pinned` that may have its values anywhere in their banks, so the test does not depend on
//! the rules of the target.

use tdforge_codegen_core::analysis::{cfg, ssa};
use tdforge_codegen_core::ir::{Block, BlockData, Body, Builder, CondCode, Flags, Node, Opcode, Type, Value, op, ty};
use tdforge_codegen_core::machine::allocate::{self, Budget, liveness::Demand, tables::Tables};
use tdforge_codegen_core::machine::{Function, Pin, Pins, Register, Role};
use tdforge_codegen_core::target::Subtarget;
use tdforge_generated::amdgpu::{data, inst, node};

use crate::program::{Input, NUMBERS, Program, VARIABLES};

/// What the `pinned` with the same index does.
#[derive(Clone, Default)]
pub struct Operation {
    pub opcode: Option<Opcode>,
    pub code: Option<CondCode>,
    /// Whether its result, and each of its operands, is a lane mask.
    pub gives_mask: bool,
    pub takes_mask: Vec<bool>,
}

pub const LANE_REGISTER: Register = Register(data::bank::VGPR.first);

fn type_of(variable: usize) -> Type {
    if variable < NUMBERS { ty::I32 } else { ty::I1 }
}

pub fn build(program: &Program, target: &Subtarget) -> Body {
    let mut body = Body::default();
    let (scalar, in_first) = (Pin::In(target.bank_for(false), 1), vec![Pin::At(LANE_REGISTER, 1)]);
    body.pins.push(Pins { role: Role::Entry, results: in_first.clone(), ..Pins::default() });
    body.pins.push(Pins { role: Role::Return, operands: in_first, ..Pins::default() });
    body.pins.push(Pins { role: Role::Call, results: vec![scalar], operands: vec![scalar], ..Pins::default() });

    // Until the variables have their phis, a block has a `hint` with the number of its step.
    let blocks: Vec<Block> = program.0.iter().map(|_| body.blocks.push(BlockData::default())).collect();
    for (index, step) in program.0.iter().enumerate() {
        let mut b = Builder::new(&mut body, blocks[index]);
        b.inst_with(op::HINT, Type::VOID, index as u64, &[]);
        let opcode = [if step.returns { op::RET } else { op::UNREACHABLE }, op::BR, op::BRCOND][step.successors.len()];
        b.inst_with(opcode, Type::VOID, 1u64, &[]);
        step.successors.iter().for_each(|&to| body.add_edge(blocks[index], blocks[to]));
    }
    cfg::sort_blocks(&mut body);
    let step_of = |body: &Body, hint: Value| &program.0[body[hint].aux as usize];
    let variables = (0..VARIABLES).map(|variable| {
        let writes = |&block: &Block| {
            step_of(&body, body.blocks[block].insts[0]).statements.iter().any(|s| s.result == Some(variable))
        };
        ssa::Variable { ty: type_of(variable), writes: body.blocks.keys().filter(writes).collect() }
    });
    let plan = ssa::Plan::new(&body, &variables.collect::<Vec<_>>()).expect("the program is small");
    let entry = Node::new(op::ENTRY, ty::I32, Default::default()).with_flags(Flags::PER_LANE);
    let (lane, mut condition) = (body.add(entry, &[]), 0);
    plan.apply(&mut body, |b, values, inst| {
        match b.body[inst].opcode {
            op::HINT => {}
            opcode => {
                let variable = [(op::RET, 0), (op::BRCOND, condition)].into_iter().find(|row| row.0 == opcode);
                b.body.set_operands(inst, variable.map(|row| values.get(row.1)).as_slice());
                b.keep(inst);
                return None;
            }
        }
        let step = step_of(b.body, inst);
        condition = step.condition;
        for statement in &step.statements {
            let ty = statement.result.map_or(Type::VOID, type_of);
            let operand = |input: &Input| match *input {
                Input::Variable(variable) => values.get(variable),
                Input::Constant(number) => {
                    b.body.imm(if statement.opcode == op::COPY { ty } else { ty::I32 }, number.into())
                }
                Input::Lane => lane,
            };
            let operands: Vec<Value> = statement.inputs.iter().map(operand).collect();
            let result = match statement.opcode {
                op::COPY => operands[0],
                op::SETCC => b.setcc(CondCode::SETULT, operands[0], operands[1]),
                op::CALL => b.inst_with(op::PINNED, ty, 2u64, &operands),
                opcode => b.inst(opcode, ty, &operands),
            };
            statement.result.into_iter().for_each(|variable| values.set(variable, result));
        }
        None
    });
    body.blocks[Block::ENTRY].insts.insert(0, lane);
    body
}

pub fn select(body: &mut Body, target: &Subtarget) -> Vec<Operation> {
    let mut operations = vec![Operation::default(); body.pins.len()];
    operations[2] = Operation { opcode: Some(op::CALL), ..Operation::default() };
    for inst in body.insts().collect::<Vec<_>>() {
        let (opcode, mut operands) = (body[inst].opcode, body.operands(inst).to_vec());
        match opcode {
            op::PHI
            | op::ENTRY
            | op::PINNED
            | op::SUBREGISTER
            | op::LAST_VALUE
            | op::BR
            | op::RET
            | op::UNREACHABLE => continue,
            op::BRCOND if body.is_per_lane(inst) => continue,
            op::BRCOND => {
                body.set_opcode(inst, inst::S_CBRANCH_VCCNZ);
                continue;
            }
            op::SETCC => _ = operands.pop(),
            _ => {}
        }
        let is_mask = |value: Value| body.ty(value) == ty::I1;
        let is_per_lane = body.is_per_lane(inst) || opcode == op::STORE;
        let pin = |value: Value| Pin::In(target.bank_for(is_per_lane && !is_mask(value)), 1);
        let mut pins = Pins { role: Role::Assembly, results: body.results(inst).map(pin).collect(), ..Pins::default() };
        pins.operands = match opcode {
            node::READ_FIRST_LANE => vec![Pin::In(target.bank_for(true), 1)],
            _ => operands.iter().map(|&value| pin(value)).collect(),
        };
        let takes_mask = operands.iter().map(|&value| is_mask(value)).collect();
        let code = (opcode == op::SETCC).then(|| body.cond_code(inst));
        operations.push(Operation { opcode: Some(opcode), code, gives_mask: is_mask(inst), takes_mask });
        body.change(inst, op::PINNED, &operands);
        body[inst].aux = body.pins.len() as u64;
        body.pins.push(pins);
    }
    operations
}

/// Assigns registers. Pure operations then pass for moves, so that they may come to run with no lanes.
pub fn allocate(function: &mut Function, target: &Subtarget, operations: &[Operation]) {
    let tables = Tables { moves: data::register_move::ALL, swaps: data::swap::ALL, ..Tables::default() };
    let mut sizes = Demand::default();
    (sizes[target.bank_for(false)], sizes[target.bank_for(true)]) = (100, 250);
    allocate::run(function, target, &tables, &Budget { sizes, limit: sizes, step: &|_| sizes }, true).unwrap();
    function.rewrite(|function, mut inst, out| {
        if inst.opcode == op::PINNED && !matches!(operations[inst.aux as usize].opcode, Some(op::STORE | op::CALL)) {
            let is_per_lane = function.results(&inst)[0].registers().all(|register| register >= LANE_REGISTER);
            inst.opcode = if is_per_lane { inst::V_MOV_B32 } else { inst::S_MOV_B32 };
        }
        out.push(inst);
    });
}
