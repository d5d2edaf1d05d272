//! The flow of control and of values: blocks, edges, phis and dominance.

use cranelift_entity::EntityRef;

use crate::analysis::cfg::Dominators;
use crate::ir::{Block, Body, Opcode, Type, Value, op};
use crate::{Diagnostic, Result};

#[cold]
fn error(body: &Body, inst: Value, message: impl Into<String>) -> Result<()> {
    Err(Diagnostic::at(body[inst].origin.offset, message))
}

/// Checks that each block ends in its one terminator, and that successors and predecessors tell of the same edges.
pub fn edges(body: &Body, is_terminator: impl Fn(Opcode) -> bool) -> Result<()> {
    let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
    for (block, data) in &body.blocks {
        let Some((&last, others)) = data.insts.split_last() else {
            return Err(Diagnostic::new(format!("{block} is empty")));
        };
        if !is_terminator(body[last].opcode) {
            return error(body, last, format!("{block} does not end in a terminator"));
        } else if let Some(&inst) = others.iter().find(|&&inst| is_terminator(body[inst].opcode)) {
            return error(body, inst, format!("{block} has a terminator before its end"));
        }
        let count = data.successors.len();
        let needed = match body[last].opcode {
            op::RET | op::UNREACHABLE => 0,
            op::BR => 1,
            op::BRCOND => 2,
            op::SWITCH => body.operands(last).len(),
            _ => count,
        };
        if count != needed {
            return error(body, last, format!("{block} has {count} successors, and its terminator needs {needed}"));
        }
        outgoing.extend(data.successors.iter().map(|&to| (block, to)));
        incoming.extend(data.predecessors.iter().map(|&from| (from, block)));
    }
    outgoing.sort_unstable();
    incoming.sort_unstable();
    let first_difference = (0..outgoing.len().max(incoming.len())).find(|&i| outgoing.get(i) != incoming.get(i));
    match first_difference.and_then(|index| outgoing.get(index).into_iter().chain(incoming.get(index)).min()) {
        Some((from, to)) => Err(Diagnostic::new(format!("{from} and {to} disagree about the edges between them"))),
        None if body.blocks.is_empty() => Err(Diagnostic::new("the function has no blocks")),
        None => Ok(()),
    }
}

/// Where a value is defined: a block, and a position in it.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    block: u32,
    position: u32,
}

const NOWHERE: Place = Place { block: u32::MAX, position: 0 };

/// Checks the phis, and that each use is dominated by its definition. Needs sound [`edges`].
pub fn values(body: &Body) -> Result<()> {
    if let Some(&from) = body.blocks[Block::ENTRY].predecessors.first() {
        return error(body, body.terminator(from), "nothing may branch to the entry block");
    }
    let mut places = vec![NOWHERE; body.value_count()];
    for (block, data) in &body.blocks {
        for (&inst, position) in data.insts.iter().zip(0..) {
            if std::mem::replace(&mut places[inst.index()], Place { block: block.as_u32(), position }) != NOWHERE {
                return error(body, inst, "the instruction stands in two places");
            }
        }
    }
    let dominators = Dominators::new(body);
    // Whether `value` is there at `position` of `block`. In code that never runs, whatever has a place is.
    let reaches_from_afar = |value: Value, block: Block, position: u32| {
        let place = places[body.definition(value).index()];
        let home = Block::from_bits(place.block);
        place != NOWHERE
            && (if home == block { place.position < position } else { dominators.dominates(home, block) }
                || !dominators.is_reachable(block))
    };
    let reaches = |value: Value, block: Block, position: u32| {
        let place = places[value.index()];
        place.block == block.as_u32() && place.position < position
            || body[value].is_leaf()
            || reaches_from_afar(value, block, position)
    };
    let mut phi_inputs = vec![Value::new(0); body.blocks.len()];
    for (block, data) in &body.blocks {
        let phis = body.phis(block);
        for &phi in phis {
            check_phi(body, phi, &data.predecessors, &mut phi_inputs)?;
            let mut inputs = body.operands(phi).iter().zip(&data.predecessors);
            if inputs.any(|(&value, &from)| !reaches(value, from, u32::MAX)) {
                return error(
                    body,
                    phi,
                    "a value of the phi is not defined on every path to the edge that it comes by",
                );
            }
        }
        for (&inst, position) in data.insts.iter().zip(0..).skip(phis.len()) {
            if body[inst].opcode == op::PHI {
                return error(body, inst, "a phi must come before the other instructions of its block");
            } else if body[inst].is_leaf() || body[inst].opcode == op::RESULT {
                return error(body, inst, format!("{block} holds a node that is no instruction"));
            }
            if let Some(index) = body.operands(inst).iter().position(|&value| !reaches(value, block, position)) {
                return Err(undominated(body, inst, index, &places));
            }
        }
    }
    Ok(())
}

#[cold]
fn undominated(body: &Body, inst: Value, index: usize, places: &[Place]) -> Diagnostic {
    let definition = body.definition(body.operand(inst, index));
    let message = match places[definition.index()] {
        NOWHERE => format!("operand {index} is defined by an instruction that stands in no block"),
        _ if definition == inst => "only a phi can use its own result".to_owned(),
        _ => "an operand is not defined on every path to this instruction".to_owned(),
    };
    Diagnostic::at(body[inst].origin.offset, message)
}

/// `inputs` is room for a value from each block.
fn check_phi(body: &Body, phi: Value, predecessors: &[Block], inputs: &mut [Value]) -> Result<()> {
    let (operands, ty) = (body.operands(phi), body.ty(phi));
    if operands.len() != predecessors.len() {
        return error(body, phi, format!("a phi has {} operands for {} edges", operands.len(), predecessors.len()));
    } else if ty == Type::VOID || operands.iter().any(|&value| body.ty(value) != ty) {
        return error(body, phi, "the operands of a phi do not all have its type");
    }
    predecessors.iter().zip(operands).for_each(|(from, &value)| inputs[from.index()] = value);
    if predecessors.iter().zip(operands).any(|(from, &value)| inputs[from.index()] != value) {
        return error(body, phi, "a phi has two different values for one predecessor");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOP: &str = "define i32 @f(i32 %n, i1 %c) {
        entry: br label %loop
        loop: %i = phi i32 [0, %entry], [%j, %loop]  %j = add i32 %i, %n  br i1 %c, label %loop, label %exit
        exit: ret i32 %j }";

    /// The message after `damage`, which gets the body and the loop's block.
    fn message(damage: fn(&mut Body, Block)) -> String {
        let (_, mut body) = crate::llvm::read(LOOP.as_bytes()).unwrap().bodies.remove(0);
        damage(&mut body, Block::new(1));
        let outcome =
            edges(&body, |opcode| matches!(opcode, op::BR | op::BRCOND | op::RET)).and_then(|()| values(&body));
        outcome.err().map(|error| error.message().to_owned()).unwrap_or_default()
    }

    #[test]
    fn faults_of_passes_are_found() {
        let check = |damage, expected: &str| assert_eq!(message(damage), expected);
        check(|_, _| {}, "");
        check(|body, b| body.blocks[b].insts.clear(), "bb1 is empty");
        check(|body, b| body.blocks[b].insts.truncate(2), "bb1 does not end in a terminator");
        check(|body, b| body.blocks[b].insts.extend_from_within(2..), "bb1 has a terminator before its end");
        check(|body, b| body.blocks[b].successors.truncate(1), "bb1 has 1 successors, and its terminator needs 2");
        check(|body, b| body.blocks[b].predecessors.truncate(1), "bb1 and bb1 disagree about the edges between them");
        check(|body, b| body.blocks[b].insts[0] = body.blocks[b].insts[1], "the instruction stands in two places");
        check(|body, b| body.set_operands(body.phis(b)[0], &[]), "a phi has 0 operands for 2 edges");
        check(
            |body, b| body.operands_mut(body.phis(b)[0])[0] = body.arguments[1],
            "the operands of a phi do not all have its type",
        );
        check(
            |body, b| _ = body.blocks[b].insts.remove(0),
            "operand 0 is defined by an instruction that stands in no block",
        );
    }
}
