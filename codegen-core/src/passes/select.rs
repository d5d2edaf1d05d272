//! Instruction selection: one backward walk that runs the target's decision tree on each node.
//!
//! Needs legal types. Uses are seen before definitions, so a pure node that rules have matched through is dropped when
//! the walk finds it unused. A node in a rule's result is selected in its turn. Afterwards only phis, calls and inline
//! assembly are not instructions, and a constant or symbol is an operand only where the instruction accepts it.
//!
//! On a target with banks, constants stay wherever they are, and so do the nodes that [`crate::machine::lower`] takes.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::inline_asm::{self, Constraint};
use crate::analysis::known_bits;
use crate::ir::{Block, Body, Flags, Node, Replacements, Type, Value, op};
use crate::machine::Pin;
use crate::rules::{self, Emit, Facts, Matcher, Stage, Values};
use crate::target::{Execution, OperandKind, Properties};
use crate::{Context, Diagnostic, Result};

/// How many rules may fire for one node of the input. Only rules that undo each other get this far.
const MAX_RULES_PER_NODE: usize = 1000;

pub fn run(body: &mut Body, cx: &Context) -> Result<()> {
    let known_zero = known_bits::compute(body, cx);
    let (uses, epochs) = (count_uses(body, cx), number_epochs(body, cx));
    let mut selector = Selector { known_zero, uses, epochs, ..Selector::new(body, cx) };
    let mut selected = Vec::new();
    for block in selector.body.blocks.keys().rev() {
        let mut insts = std::mem::take(&mut selector.body.blocks[block].insts);
        for inst in insts.drain(..).rev() {
            if selector.uses[inst.index()] != DEAD {
                selector.select(inst, &mut selected)?;
            }
        }
        insts.extend(selected.drain(..).rev());
        selector.body.blocks[block].insts = insts;
    }
    selector.body.replace_uses(&selector.replacements);

    let mut selector = Selector::new(body, cx);
    for block in selector.body.blocks.keys() {
        let mut insts = std::mem::take(&mut selector.body.blocks[block].insts);
        for inst in insts.drain(..) {
            selector.place(inst, &mut selected)?;
        }
        insts.append(&mut selected);
        selector.body.blocks[block].insts = insts;
    }
    let at_entry = selector.at_entry;
    let first = body.blocks[Block::ENTRY].insts.iter().take_while(|&&inst| body[inst].opcode == op::ENTRY).count();
    body.blocks[Block::ENTRY].insts.splice(first..first, at_entry);
    Ok(())
}

/// In place of a count: no required instruction depends on this one.
const DEAD: u32 = u32::MAX;

/// How often each value is used by the instructions that are required, and by those that they depend on.
fn count_uses(body: &Body, cx: &Context) -> Vec<u32> {
    let mut uses = vec![DEAD; body.value_count()];
    let mut live: Vec<Value> = body.insts().filter(|&inst| cx.is_required(&body[inst])).collect();
    live.iter().for_each(|inst| uses[inst.index()] = 0);
    while let Some(inst) = live.pop() {
        for &operand in body.operands(inst) {
            // All the results of an instruction share its count.
            let definition = body.definition(operand);
            let count = &mut uses[definition.index()];
            if *count == DEAD {
                *count = 0;
                live.push(definition);
            }
            *count += 1;
        }
    }
    uses
}

/// See [`Facts::epochs`].
fn number_epochs(body: &Body, cx: &Context) -> Vec<u32> {
    let mut epochs = vec![0; body.value_count()];
    let mut epoch = 1;
    for inst in body.insts() {
        epochs[inst.index()] = epoch;
        epoch += u32::from(cx.properties(&body[inst]).intersects(Properties::IMPURE - Properties::MAY_LOAD));
    }
    epochs
}

pub(super) struct Selector<'a> {
    pub body: &'a mut Body,
    cx: &'a Context<'a>,
    known_zero: Vec<u64>,
    /// Empty outside the main walk, where nothing is dropped.
    uses: Vec<u32>,
    epochs: Vec<u32>,
    replacements: Replacements,
    /// The node being selected.
    root: Value,
    /// What remains to be selected for it, in program order.
    pending: Vec<Value>,
    /// The copies that phis need, which go to the start of the function.
    at_entry: Vec<Value>,
}

impl<'a> Selector<'a> {
    pub fn new(body: &'a mut Body, cx: &'a Context<'a>) -> Self {
        let (known_zero, uses, epochs, replacements, pending, at_entry) = Default::default();
        Selector { body, cx, known_zero, uses, epochs, replacements, root: Value::new(0), pending, at_entry }
    }

    fn has_banks(&self) -> bool {
        !self.cx.target.tables.banks.is_empty()
    }

    fn stays_symbol(&self, inst: Value, index: usize) -> bool {
        let node = &self.body[inst];
        matches!(node.opcode, op::PINNED | op::RET)
            && self.body.pins[node.aux as usize].operands[index] == Pin::Constant
    }

    /// Whether a node is an instruction, or is left to the passes that follow.
    #[inline]
    fn is_done(&self, node: &Node) -> bool {
        match node.opcode {
            op::PHI | op::CALL_BEGIN | op::CALL | op::CALL_END | op::INLINE_ASM => true,
            op::SUBREGISTER | op::REGISTER_TUPLE | op::READ_REGISTER | op::ENTRY | op::PINNED => true,
            op::BR | op::RET | op::UNREACHABLE | op::LAST_VALUE => self.has_banks(),
            op::BRCOND => node.flags.contains(Flags::PER_LANE),
            opcode => self.cx.target.instruction(opcode).is_some(),
        }
    }

    /// Selects a node that was made after the main walk, and appends its instructions. Returns its value.
    pub fn append(&mut self, node: Node, operands: &[Value], insts: &mut Vec<Value>) -> Result<Value> {
        let inst = self.body.add(node, operands);
        let mut selected = Vec::new();
        self.select(inst, &mut selected)?;
        for inst in selected.into_iter().rev() {
            self.body.operands_mut(inst).iter_mut().for_each(|operand| *operand = self.replacements.get(*operand));
            if node.opcode == op::COPY { insts.push(inst) } else { self.place(inst, insts)? }
        }
        Ok(self.replacements.get(inst))
    }

    /// Appends an instruction, after copies of the constants and symbols that it does not accept as they are.
    fn place(&mut self, inst: Value, insts: &mut Vec<Value>) -> Result<()> {
        let node = self.body[inst];
        let kinds = self.cx.target.instruction(node.opcode).map(|info| info.operands);
        let mut asm_inputs = SmallVec::<[Constraint; 8]>::new();
        for index in 0..self.body.operands(inst).len() {
            let operand = self.body.operand(inst, index);
            let leaf = self.body[operand];
            let accepts = match (leaf.opcode, kinds) {
                (op::IMM, _) if self.has_banks() => true,
                (op::SYMBOL, None) if self.has_banks() => self.stays_symbol(inst, index),
                (op::IMM, Some(kinds)) => kinds[index].accepts_constant,
                (op::SYMBOL | op::SLOT, Some(kinds)) => kinds[index].accepts_symbol,
                (op::IMM | op::SYMBOL | op::SLOT, None) if node.opcode == op::INLINE_ASM => {
                    if asm_inputs.is_empty() {
                        asm_inputs = inline_asm::constraints(&self.body.asms[node.asm().index() as usize], self.cx)?;
                        asm_inputs.retain(|constraint| !matches!(constraint, Constraint::Output(_)));
                    }
                    !matches!(asm_inputs[index], Constraint::Input(_))
                }
                _ => true,
            };
            if !accepts {
                let copy = Node::new(op::COPY, leaf.ty, node.origin);
                self.body.operands_mut(inst)[index] = match node.opcode {
                    op::PHI => {
                        let mut at_entry = std::mem::take(&mut self.at_entry);
                        let copy = self.append(copy, &[operand], &mut at_entry);
                        self.at_entry = at_entry;
                        copy?
                    }
                    _ => {
                        let later = insts.split_off(self.before_fixed_registers(inst, insts));
                        let copy = self.append(copy, &[operand], insts)?;
                        insts.extend(later);
                        copy
                    }
                };
            }
        }
        insts.push(inst);
        Ok(())
    }

    /// The last place in `insts`, which precede `inst`, at which its rule has nothing in a fixed register.
    fn before_fixed_registers(&self, inst: Value, insts: &[Value]) -> usize {
        let has_fixed = |kinds: &[&OperandKind]| kinds.iter().any(|kind| kind.fixed.is_some());
        let starts_chain = |&other: &Value| {
            let info = self.cx.target.instruction(self.body[other].opcode);
            info.is_some_and(|info| has_fixed(info.results) && !has_fixed(info.operands))
        };
        let is_sibling = |&&other: &&Value| self.has_banks() && self.body[other].origin == self.body[inst].origin;
        insts.len() - insts.iter().rev().take_while(is_sibling).position(starts_chain).map_or(0, |back| back + 1)
    }

    /// Appends the instructions for `inst` to `selected`, the last one first.
    fn select(&mut self, inst: Value, selected: &mut Vec<Value>) -> Result<()> {
        let mut budget = MAX_RULES_PER_NODE;
        self.pending.push(inst);
        while let Some(inst) = self.pending.pop() {
            let node = &self.body[inst];
            if self.uses.get(inst.index()) == Some(&0) && !self.cx.is_required(node) {
                self.release_operands(inst);
            } else if self.is_done(node) {
                selected.push(inst);
            } else {
                let endless = || Diagnostic::at(node.origin.offset, "the selection rules rewrite this without end");
                budget = budget.checked_sub(1).ok_or_else(endless)?;
                self.apply_rule(inst)?;
            }
        }
        Ok(())
    }

    fn apply_rule(&mut self, inst: Value) -> Result<()> {
        let facts = Facts { known_zero: &self.known_zero, uses: &self.uses, epochs: &self.epochs };
        let mut matcher = Matcher::new(self.cx, self.body, facts, inst);
        let mut fired = matcher.run(Stage::Select);
        if fired.is_none() && matcher.excluded == Execution::InEachLane {
            matcher.excluded = Execution::OncePerWave;
            fired = matcher.run(Stage::Select);
        }
        let Some(fired) = fired else { return Err(self.failure(inst, &matcher)) };
        self.root = inst;
        self.release_operands(inst);
        let results = fired.build(self.cx, self)?;
        if results.first().is_some_and(|&first| first != inst) {
            let count = self.uses.get(inst.index()).copied().unwrap_or(0);
            for (old, new) in self.body.results(inst).zip(results) {
                self.replacements.set(old, new);
                self.add_uses(new, count);
            }
        }
        Ok(())
    }

    #[inline]
    fn add_uses(&mut self, value: Value, count: u32) {
        if let Some(uses) = self.uses.get_mut(self.body.definition(value).index()) {
            *uses = uses.wrapping_add(count);
        }
    }

    fn release_operands(&mut self, inst: Value) {
        (0..self.body.operands(inst).len()).for_each(|index| self.add_uses(self.body.operand(inst, index), u32::MAX));
    }

    #[cold]
    fn failure(&self, inst: Value, matcher: &Matcher) -> Diagnostic {
        let (node, target) = (&self.body[inst], self.cx.target);
        let mut types: Vec<Type> = Vec::new();
        for value in self.body.operands(inst).iter().copied().chain(self.body.results(inst)) {
            let ty = self.body.ty(value);
            types.extend((!types.contains(&ty) && self.cx.layout.is_sized(ty)).then_some(ty));
        }
        let refusal = target.tables.refusals.iter().find(|refusal| {
            refusal.nodes.contains(&node.opcode)
                && (refusal.types.is_empty() || types.iter().any(|ty| refusal.types.contains(ty)))
                && target.has(refusal.predicates)
        });
        let types: Vec<String> = types.iter().map(|&ty| self.cx.module.types.display(ty).to_string()).collect();
        let on = if types.is_empty() { String::new() } else { format!(" on {}", types.join(", ")) };
        let (processor, name) = (target.features.processor(), target.name(node.opcode));
        let error = Diagnostic::at(node.origin.offset, format!("{processor} has no instruction for `{name}`{on}"));
        let error = refusal.into_iter().fold(error, |error, refusal| error.note(refusal.reason));
        match matcher.unavailable {
            Some(rule) => {
                let needs = target.features.lacking(rule.requires);
                error.note(format!("the rule `{}` ({}) matches but needs {needs}", rule.name, rule.place))
            }
            None => match rules::nearest(inst, self.body, self.cx) {
                Some((rule, lack)) => {
                    error.note(format!("the nearest rule is `{}` ({}): {lack}", rule.name, rule.place))
                }
                None => error,
            },
        }
    }
}

impl Emit for Selector<'_> {
    fn body(&mut self) -> &mut Body {
        self.body
    }

    fn emit(&mut self, node: Node, results: &[Type], operands: &[Value], values: &mut Values) -> Result<()> {
        let flags = node.flags | self.body[self.root].flags & Flags::PER_LANE;
        let inst = self.body.add_with_results(node.with_flags(flags), results, operands);
        if !self.uses.is_empty() {
            self.uses.resize(self.body.value_count(), 0);
            // It stands where the root did, so it may fold what the root could.
            self.epochs.resize(self.body.value_count(), self.epochs[self.root.index()]);
        }
        operands.iter().for_each(|&operand| self.add_uses(operand, 1));
        values.extend(self.body.results(inst));
        self.pending.push(inst);
        Ok(())
    }

    fn emit_last(&mut self, node: Node, results: &[Type], operands: &[Value], values: &mut Values) -> Result<()> {
        self.body.change(self.root, node.opcode, operands);
        let root = &mut self.body[self.root];
        root.origin = node.origin;
        (root.aux, root.flags) = (node.aux, node.flags | root.flags & (Flags::NO_UNROLL | Flags::PER_LANE));
        operands.iter().for_each(|&operand| self.add_uses(operand, 1));
        values.extend((self.root.index()..).take(results.len()).map(Value::new));
        self.pending.push(self.root);
        Ok(())
    }
}
