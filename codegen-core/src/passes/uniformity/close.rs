//! Lets each lane keep its own last value of what a divergent loop computes for the code after it.
//!
//! The `last_value` node stands in the block of the definition. It therefore dominates every use, whichever exit leads
//! there, and needs no phi. A lane mask is kept as a 0 or a 1 in each lane, which is cheaper than merging masks.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use crate::analysis::nest::Nest;
use crate::ir::{Block, Body, CondCode, Flags, Node, Opcode, Type, Value, op, ty};

pub fn run(body: &mut Body) {
    let nest = Nest::new(body.blocks.values().map(|data| &data.predecessors[..]));
    // By block: the end of the innermost divergent loop that holds it.
    let mut ends = vec![nest.end(None); body.blocks.len()];
    let mut homes = vec![Block::ENTRY; body.value_count()];
    for (block, data) in body.blocks.iter().skip(1) {
        ends[block.index()] = match nest.innermost(block) {
            Some(header) if header != block => ends[header.index()],
            Some(_) if body.is_per_lane(body.terminator(nest.end(Some(block)))) => nest.end(Some(block)),
            Some(_) => ends[block.index() - 1],
            None => nest.end(None),
        };
        data.insts
            .iter()
            .filter(|&&inst| body[inst].opcode != op::LAST_VALUE)
            .for_each(|inst| homes[inst.index()] = block);
    }

    let mut closer = Closer { body, made: FxHashMap::default(), added: Vec::new() };
    for block in closer.body.blocks.keys() {
        for position in 0..closer.body.blocks[block].insts.len() {
            let inst = closer.body.blocks[block].insts[position];
            for index in 0..closer.body.operands(inst).len() {
                let (body, value) = (&*closer.body, closer.body.operand(inst, index));
                let home = homes[body.definition(value).index()];
                let place = if body[inst].opcode == op::PHI { body.blocks[block].predecessors[index] } else { block };
                if place > ends[home.index()] {
                    closer.body.operands_mut(inst)[index] = closer.last_value(value, home, place);
                }
            }
        }
    }
    let mut added = closer.added;
    added.sort_by_key(|&(block, is_first, _)| (block, is_first));
    for group in added.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (block, is_first, _) = group[0];
        let at = if is_first { body.phis(block).len() } else { body.blocks[block].insts.len() - 1 };
        body.blocks[block].insts.splice(at..at, group.iter().map(|entry| entry.2));
    }
}

struct Closer<'a> {
    body: &'a mut Body,
    /// What stands for a value in a block.
    made: FxHashMap<(Value, Block), Value>,
    /// New instructions, with their blocks and whether they go to the start there or to the end.
    added: Vec<(Block, bool, Value)>,
}

impl Closer<'_> {
    /// What takes the place of `value`, which is defined in `home`, in the block `place`.
    fn last_value(&mut self, value: Value, home: Block, place: Block) -> Value {
        let (ty, zero) = (self.body.ty(value), self.body.imm(ty::I32, 0));
        let kept = self.once(value, home, |this| match ty {
            ty::I1 => {
                let one = this.body.imm(ty::I32, 1);
                let number = this.add((home, false), op::SELECT, ty::I32, &[value, one, zero]);
                this.add((home, false), op::LAST_VALUE, ty::I32, &[number])
            }
            _ => this.add((home, false), op::LAST_VALUE, ty, &[value]),
        });
        if ty != ty::I1 {
            return kept;
        }
        let unequal = self.body.tag(CondCode::SETNE);
        self.once(value, place, |this| this.add((place, true), op::SETCC, ty::I1, &[kept, zero, unequal]))
    }

    fn once(&mut self, value: Value, block: Block, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let made = self.made.get(&(value, block)).copied().unwrap_or_else(|| make(self));
        self.made.insert((value, block), made);
        made
    }

    fn add(&mut self, (block, is_first): (Block, bool), opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let node = Node::new(opcode, ty, self.body[operands[0]].origin).with_flags(Flags::PER_LANE);
        let inst = self.body.add(node, operands);
        self.added.push((block, is_first, inst));
        inst
    }
}
