//! Runs an instruction once for each value that the lanes have for an operand that must be uniform.
//!
//! The loop takes the first lane's value, runs the instruction in the lanes that share it, and lets those go. It is
//! ordinary divergent control flow.

use smallvec::SmallVec;

use crate::Context;
use crate::analysis::split;
use crate::ir::{Block, Body, Builder, CondCode, Flags, Opcode, Replacements, Type, Value, op, ty};
use crate::machine::{Pin, Role};

/// A quick test. If it fails, there are no [`uniform_operands`].
#[inline]
pub fn has_uniform_operands(body: &Body, cx: &Context, inst: Value) -> bool {
    let opcode = body[inst].opcode;
    opcode == op::PINNED || cx.target.node(opcode).is_some_and(|info| !info.uniform_operands.is_empty())
}

/// The positions of the operands that have to be uniform. A lane mask is one value for the wave as it is.
pub fn uniform_operands<'a>(body: &'a Body, cx: &'a Context, inst: Value) -> impl Iterator<Item = usize> + 'a {
    let (node, target) = (&body[inst], cx.target);
    let listed = target.node(node.opcode).map_or(&[][..], |info| info.uniform_operands);
    let pins = (node.opcode == op::PINNED).then(|| &body.pins[node.aux as usize]);
    let pinned = (0..pins.map_or(0, |pins| pins.operands.len())).filter(move |&index| {
        pins.is_some_and(|pins| {
            let pin = match pins.operands[index] {
                Pin::Tied(result) => pins.results[usize::from(result)],
                pin => pin,
            };
            let bank = match pin {
                Pin::At(register, _) => target.bank_of(register),
                Pin::In(bank, _) => Some(bank),
                Pin::Tied(_) | Pin::Constant => None,
            };
            pins.role == Role::Call && index == 0 || bank.is_some_and(|bank| !target.is_per_lane(bank))
        })
    });
    let all = listed.iter().map(|&index| usize::from(index)).chain(pinned);
    all.filter(move |&index| body.ty(body.operand(inst, index)) != ty::I1)
}

pub fn run(body: &mut Body, cx: &Context, first_lane: Opcode) {
    let mut sources: Vec<Block> = body.blocks.keys().collect();
    let (mut replacements, mut merges) = (Replacements::default(), Vec::new());
    let mut b = Builder::new(body, Block::ENTRY);
    for block in b.body.blocks.keys() {
        let successors = std::mem::take(&mut b.body.blocks[block].successors);
        for inst in b.restart(block) {
            let is_divergent = |&index: &usize| b.body.is_per_lane(b.body.operand(inst, index));
            let divergent: SmallVec<[usize; 4]> = uniform_operands(b.body, cx, inst).filter(is_divergent).collect();
            if divergent.is_empty() {
                b.keep(inst);
                continue;
            }
            b.origin = b.body[inst].origin;
            for (result, phi) in b.body.results(inst).zip(build_loop(&mut b, inst, &divergent, first_lane)) {
                replacements.set(result, phi);
                merges.push((phi, result));
            }
        }
        b.body.blocks[b.block].successors = successors;
        sources.resize(b.body.blocks.len(), block);
    }
    body.replace_uses(&replacements);
    merges.into_iter().for_each(|(phi, result)| body.operands_mut(phi)[1] = result);
    split::reconnect(body, &sources);
}

fn part(b: &mut Builder, value: Value, unit: usize, ty: Type) -> Value {
    let unit = b.body.imm(ty::I32, unit as u64);
    b.inst(op::SUBREGISTER, ty, &[value, unit])
}

fn whole(b: &mut Builder, words: &[Value], ty: Type) -> Value {
    if let [word] = *words { part(b, word, 0, ty) } else { b.inst(op::REGISTER_TUPLE, ty, words) }
}

/// Gives a phi for each result. The caller makes the result its second operand.
fn build_loop(b: &mut Builder, inst: Value, divergent: &[usize], first_lane: Opcode) -> Vec<Value> {
    let [header, work, join, exit] = [(); 4].map(|()| b.new_block());
    b.jump(header);
    b.block = header;
    let mut is_turn = None;
    for &index in divergent {
        let value = b.body.operand(inst, index);
        let ty = b.body.ty(value);
        let mut words = SmallVec::<[Value; 8]>::new();
        for unit in 0..ty.bits().div_ceil(32) as usize {
            let word = part(b, value, unit, ty::I32);
            words.push(b.inst(first_lane, ty::I32, &[word]));
        }
        for (pair, unit) in words.chunks(2).zip((0..).step_by(2)) {
            let pair_type = Type::int(32 * pair.len() as u32);
            let (own, first) = (part(b, value, unit, pair_type), whole(b, pair, pair_type));
            let is_equal = b.setcc(CondCode::SETEQ, own, first);
            is_turn = Some(is_turn.map_or(is_equal, |so_far| b.binary(op::AND, so_far, is_equal)));
        }
        b.body.operands_mut(inst)[index] = whole(b, &words, ty);
    }
    let is_turn = is_turn.expect("an operand has a word");
    b.branch(is_turn, work, join);
    b.block = work;
    b.keep(inst);
    b.jump(join);
    b.block = join;
    let mut phis = Vec::new();
    for result in b.body.results(inst) {
        if b.body[inst].opcode != op::PINNED {
            b.body[result].flags.remove(Flags::PER_LANE);
        }
        let undefined = b.body.undef(b.body.ty(result));
        phis.push(b.inst(op::PHI, b.body.ty(result), &[undefined; 2]));
    }
    b.branch(is_turn, exit, header);
    b.block = exit;
    phis
}
