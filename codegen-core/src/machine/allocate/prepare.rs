//! Brings phis, copies and pinned instructions into the form that the rest of the allocator expects.
//!
//! Afterwards a phi has one unit, several predecessors, and no register of another bank. A copy has operands of one
//! unit, for each of which the target has a move; only a wide fixed register is still read whole, by a copy of its own.
//! The operands of a pinned instruction, and the results that it pins, live only between it and a copy next to it.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::edges::branch_before;
use super::loops::Loops;
use super::rules::{Rules, Shape};
use crate::ir::{Block, op};
use crate::machine::{BankId, Function, Inst, Operand, Pin, Register};

type Pairs = SmallVec<[(Operand, Operand); 8]>;
type Forks = SmallVec<[Option<Block>; 4]>;

pub fn run(function: &mut Function, rules: &Rules) {
    let (loops, mut served) = (Loops::new(function, false), vec![[false; 2]; function.blocks.len()]);
    for block in function.blocks.keys() {
        if !function.blocks[block].phis().is_empty() {
            let forks = [false, true].map(|lanes| forks(function, &loops, &mut served, block, lanes));
            split_phis(function, rules, block, &forks);
        }
    }
    function.rewrite(|function, inst, out| match inst.opcode {
        op::COPY => {
            let pairs = function.results(&inst).iter().copied().zip(function.operands(&inst).iter().copied());
            match &pairs.collect::<Pairs>()[..] {
                &[(to, from)] if to.width() == 1 && has_move(function, rules, to, from) => out.push(inst),
                pairs => push_copy(function, rules, pairs, inst.offset, out),
            }
        }
        op::ENTRY | op::PINNED | op::RET => isolate_pins(function, rules, inst, out),
        _ => out.push(inst),
    });
}

/// Puts instructions at the end of a block, before its branch.
pub fn append(function: &mut Function, block: Block, insts: impl IntoIterator<Item = Inst>) {
    let data = &mut function.blocks[block];
    let branch = if data.successors.len() > 1 { data.insts.pop() } else { None };
    data.insts.extend(insts.into_iter().chain(branch));
}

/// A copy that gives each first operand of `pairs` the second, all at once.
pub fn parallel_copy(function: &mut Function, pairs: &[(Operand, Operand)]) -> Inst {
    let (results, operands): (SmallVec<[Operand; 8]>, SmallVec<[Operand; 8]>) = pairs.iter().copied().unzip();
    function.inst(op::COPY, &results, &operands)
}

/// For each edge into a block, the branch before which its constants are best made. That keeps the edge empty, and a
/// loop that the branch guards often starts with the same constants. A branch serves one edge, since the constants of
/// two could not share registers.
fn forks(function: &Function, loops: &Loops, served: &mut [[bool; 2]], block: Block, lanes: bool) -> Forks {
    let predecessors = function.blocks[block].predecessors_in(lanes);
    let is_loop = predecessors.iter().any(|&from| from >= block);
    let fork = |&from: &Block| {
        let fork =
            branch_before(function, from, lanes).filter(|&fork| !is_loop && loops.depth(block) >= loops.depth(fork))?;
        (!std::mem::replace(&mut served[fork.index()][usize::from(lanes)], true)).then_some(fork)
    };
    predecessors.iter().map(fork).collect()
}

fn split_phis(function: &mut Function, rules: &Rules, block: Block, forks: &[Forks; 2]) {
    let count = function.blocks[block].phis().len();
    let (mut phis, mut copies) = (Vec::new(), Vec::new());
    for index in 0..count {
        let phi = function.blocks[block].insts[index];
        let whole = function.results(&phi)[0];
        for offset in 0..whole.width() {
            let result = whole.part(offset, 1);
            let bank = function.banks[function.units(result)[0]];
            let lanes = rules.bank(bank).per_lane;
            let mut operands: SmallVec<[Operand; 4]> = function.operands(&phi).into();
            for (edge, operand) in operands.iter_mut().enumerate() {
                *operand = operand.part(offset, 1);
                let is_direct = match *operand {
                    Operand::Virtual { .. } => rules.operand_bank(function, *operand) == Some(bank),
                    Operand::Physical { .. } => false,
                    _ => has_move(function, rules, result, *operand),
                };
                let place = if !is_direct {
                    Some(function.blocks[block].predecessors_in(lanes)[edge])
                } else {
                    forks[usize::from(lanes)][edge].filter(|_| matches!(operand, Operand::Constant(_)))
                };
                if let Some(place) = place {
                    let register = function.new_register(bank, 1);
                    let copy = function.copy(register, std::mem::replace(operand, register)).at(phi.offset);
                    append(function, place, [copy]);
                }
            }
            match operands[..] {
                [only] => copies.push(function.copy(result, only).at(phi.offset)),
                _ => phis.push(function.inst(op::PHI, &[result], &operands).at(phi.offset)),
            }
        }
    }
    function.blocks[block].insts.splice(..count, phis.into_iter().chain(copies));
}

fn has_move(function: &Function, rules: &Rules, to: Operand, from: Operand) -> bool {
    rules.operand_bank(function, to).is_some_and(|bank| rules.find_move(function, bank, from.part(0, 1), 1).is_some())
}

/// Appends a parallel copy, after those that bring its operands to a bank from which they can be moved.
fn push_copy(function: &mut Function, rules: &Rules, pairs: &[(Operand, Operand)], offset: u32, out: &mut Vec<Inst>) {
    let mut via = |function: &mut Function, bank: BankId, from: Operand| {
        let register = function.new_register(bank, from.width().max(1) as u8);
        out.push(function.copy(register, from).at(offset));
        register
    };
    let mut units = Pairs::new();
    for &(to, mut from) in pairs {
        if let Operand::Physical { first, len: 2.. } = from {
            from = via(function, rules.bank_of(first), from);
        }
        for index in 0..to.width() {
            let (to, mut from) = (to.part(index, 1), from.part(index, 1));
            if !has_move(function, rules, to, from) {
                from = via(function, rules.target.bank_for(true), from);
            }
            units.push((to, from));
        }
    }
    if !units.is_empty() {
        out.push(parallel_copy(function, &units).at(offset));
    }
}

fn isolate_pins(function: &mut Function, rules: &Rules, inst: Inst, out: &mut Vec<Inst>) {
    let shape = Shape::Pinned(inst.aux as usize);
    let at = |function: &mut Function, first: Register, len: u8| {
        let physical = Operand::Physical { first, len };
        let is_usable = physical.registers().all(|register| rules.is_usable(register));
        if is_usable { function.new_register(rules.bank_of(first), len) } else { physical }
    };
    let (mut before, mut after) = (Pairs::new(), Pairs::new());
    for index in 0..function.results(&inst).len() {
        if let Some(first) = shape.result_pin(function, index) {
            let old = function.results(&inst)[index];
            let new = at(function, first, old.width() as u8);
            function.results_mut(&inst)[index] = new;
            after.push((old, new));
        }
    }
    for index in 0..function.operands(&inst).len() {
        let old = function.operands(&inst)[index];
        let new = match function.pins[inst.aux as usize].operands[index] {
            Pin::At(first, len) => at(function, first, len),
            Pin::In(bank, len) => function.new_register(bank, len),
            Pin::Tied(result) => match function.results(&inst)[usize::from(result)] {
                physical @ Operand::Physical { .. } => physical,
                result => function.new_register(function.banks[function.units(result)[0]], result.width() as u8),
            },
            Pin::Constant => continue,
        };
        function.operands_mut(&inst)[index] = new;
        before.push((new, old));
    }
    push_copy(function, rules, &before, inst.offset, out);
    out.push(inst);
    push_copy(function, rules, &after, inst.offset, out);
}
