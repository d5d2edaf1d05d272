//! Random programs over a few variables, and what one lane does with one.

use fastrand::Rng;
use tdforge_codegen_core::ir::{Opcode, op};

/// The variables below this are numbers, and the rest are truth values.
pub const NUMBERS: usize = 5;
pub const VARIABLES: usize = NUMBERS + 3;
const MAX_STEPS: usize = 150;

#[derive(Clone, Copy, Debug)]
pub enum Input {
    Variable(usize),
    Constant(u32),
    Lane,
}

/// A `setcc` is "unsigned less", a `call` adds 1 and needs a uniform operand, and a `store` shows its second operand.
#[derive(Debug)]
pub struct Statement {
    pub result: Option<usize>,
    pub opcode: Opcode,
    pub inputs: Vec<Input>,
}

#[derive(Debug)]
pub struct Step {
    pub statements: Vec<Statement>,
    /// The variable that chooses the first of two successors.
    pub condition: usize,
    pub successors: Vec<usize>,
    /// For one without successors: whether it returns, and is not `unreachable`.
    pub returns: bool,
}

#[derive(Debug)]
pub struct Program(pub Vec<Step>);

pub fn compute(opcode: Opcode, inputs: &[u32]) -> u32 {
    match (opcode, inputs) {
        (op::ADD, &[a, b]) => a.wrapping_add(b),
        (op::MUL, &[a, b]) => a.wrapping_mul(b),
        (op::SUB, &[a, b]) => a.wrapping_sub(b),
        (op::AND, &[a, b]) => a & b,
        (op::XOR, &[a, b]) => a ^ b,
        (op::SETCC, &[a, b]) => (a < b).into(),
        (op::SELECT, &[condition, a, b]) => [b, a][condition as usize],
        (op::CALL, &[a]) => a.wrapping_add(1),
        (op::COPY, &[a]) => a,
        _ => panic!("no program has {opcode:?} on {inputs:?}"),
    }
}

impl Program {
    /// With `has_lanes`, values may depend on the lane. With `has_cycles`, an edge may lead anywhere.
    pub fn random(rng: &mut Rng, has_lanes: bool, has_cycles: bool) -> Program {
        let (count, reach, backward) = (rng.usize(3..24), rng.usize(2..10), rng.u32(1..4));
        // The variables from here on are never given anything that depends on the lane.
        let varying = if has_lanes { rng.usize(1..=NUMBERS) } else { 0 };
        let steps = (0..count).map(|index| {
            let mut statements = Vec::new();
            let mut add = |result, opcode, inputs: &[Input]| {
                statements.push(Statement { result, opcode, inputs: inputs.to_vec() })
            };
            for variable in (0..VARIABLES).filter(|_| index == 0) {
                let start = if variable < varying { Input::Lane } else { Input::Constant(rng.u32(..2)) };
                add(Some(variable), op::COPY, &[start]);
            }
            let condition = rng.usize(NUMBERS..VARIABLES);
            for _ in 0..rng.usize(..4) {
                let (to, flag, place) =
                    (rng.usize(..NUMBERS), rng.usize(NUMBERS..VARIABLES), Input::Constant(index as u32));
                let [own, other] = [to, rng.usize(to..NUMBERS)].map(Input::Variable);
                let (truth, constant) = (Input::Variable(rng.usize(NUMBERS..VARIABLES)), Input::Constant(rng.u32(..)));
                match rng.u32(..10) {
                    0 => add(Some(to), op::ADD, &[own, other]),
                    1 => add(Some(to), op::COPY, &[if rng.bool() { constant } else { other }]),
                    2 => add(Some(flag), op::COPY, &[Input::Constant(rng.u32(..2))]),
                    3 => add(Some(flag), [op::AND, op::XOR][rng.usize(..2)], &[Input::Variable(flag), truth]),
                    4 => add(Some(flag), op::SETCC, &[own, constant]),
                    5 if to < varying => add(Some(to), op::SELECT, &[truth, own, constant]),
                    6 if rng.bool() => add(Some(to), op::CALL, &[other]),
                    _ => add(None, op::STORE, &[place, own]),
                }
            }
            let successor_count =
                if index + 1 == count || index > 1 && rng.u32(..12) == 0 { 0 } else { rng.usize(1..4).min(2) };
            if successor_count == 2 && rng.u32(..4) > 0 {
                let tested = rng.usize(..NUMBERS);
                for opcode in [op::SUB, op::MUL] {
                    add(Some(tested), opcode, &[Input::Variable(tested), Input::Constant(rng.u32(..) | 1)]);
                }
                add(Some(condition), op::SETCC, &[Input::Variable(tested), Input::Constant(rng.u32(1 << 30..3 << 30))]);
            }
            let mut successors: Vec<usize> =
                (0..successor_count).map(|_| rng.usize(index + 1..count.min(index + reach))).collect();
            if has_cycles
                && index > 0
                && successor_count > 0
                && rng.u32(..4 + 20 * (2 - successor_count as u32)) < backward.min(2)
            {
                successors[rng.usize(..successor_count)] = rng.usize(index.saturating_sub(reach).max(1)..=index);
            }
            Step { statements, condition, successors, returns: index + 1 == count || rng.bool() }
        });
        Program(steps.collect())
    }

    /// What the lane shows, and at the end returns. Gives nothing if it runs for long or comes to an `unreachable`.
    pub fn run(&self, lane: u32) -> Option<Vec<[u32; 2]>> {
        let (mut variables, mut shown, mut step) = ([0; VARIABLES], Vec::new(), &self.0[0]);
        for _ in 0..MAX_STEPS {
            for statement in &step.statements {
                let value = |input: &Input| match *input {
                    Input::Variable(variable) => variables[variable],
                    Input::Constant(number) => number,
                    Input::Lane => lane,
                };
                let inputs: Vec<u32> = statement.inputs.iter().map(value).collect();
                match statement.result {
                    Some(variable) => variables[variable] = compute(statement.opcode, &inputs),
                    None => shown.push([inputs[0], inputs[1]]),
                }
            }
            step = &self.0[match step.successors[..] {
                [] => return step.returns.then(|| [shown, vec![[u32::MAX, variables[0]]]].concat()),
                [yes, no] => [no, yes][variables[step.condition] as usize],
                _ => step.successors[0],
            }];
        }
        None
    }
}
