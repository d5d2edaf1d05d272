//! Substitution: replaces variables in a value and folds what becomes known.
//!
//! A value whose triggers the substitution cannot meet is skipped whole, and a part that occurs many times is
//! evaluated once, so the cost is that of the distinct parts that change.

use super::{Evaluator, Owner, Vals};
use crate::error::Result;
use crate::store::{Check, ClassId, DefId, LayoutId, Op, RecordData, Sym, Ty, Val, Value, trigger};

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    Running,
    Done(Val),
}

#[derive(Clone, Copy)]
struct Binding {
    name: Sym,
    value: Val,
    progress: Progress,
}

/// The stacks that all substitutions in progress share.
#[derive(Default)]
pub(super) struct State {
    bindings: Vec<Binding>,
    /// For each field of each record being finished.
    fields: Vec<Progress>,
    /// Variables that an enclosing `!foreach`, `!filter` or `!foldl` binds.
    shadowed: Vec<Sym>,
    last_memo_key: u32,
    /// How often a variable was met while its own value was being worked out.
    cycles: u32,
}

/// The memo key that is handed out when the others are used up. Nothing is stored under it.
const NO_MEMO: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Variables {
    /// A range of `State::bindings`.
    Bound { start: usize, end: usize },
    /// The fields of a record, whose progress starts at `start` in `State::fields`.
    Fields { def: DefId, start: usize, old_name: Val, new_name: Option<Val> },
}

/// One substitution, as seen from one place inside a value.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    variables: Variables,
    triggers: u64,
    /// The memo key of the pass outside any binder or argument list, where variables' values are worked out.
    outer_key: u32,
    key: u32,
    /// Whether this is the last chance to fold.
    last: bool,
    /// Whether a bit keeps referring to a variable's bit that is still `?`.
    keep_references: bool,
    first_shadowed: usize,
}

impl Evaluator<'_> {
    fn memo_key(&mut self) -> u32 {
        let last = &mut self.substitution.last_memo_key;
        *last = last.saturating_add(1);
        *last
    }

    fn pass(&mut self, variables: Variables, triggers: u64) -> Pass {
        let key = self.memo_key();
        self.outermost(&Pass {
            variables,
            triggers,
            outer_key: key,
            key,
            last: false,
            keep_references: false,
            first_shadowed: 0,
        })
    }

    #[inline(always)]
    fn outermost(&self, pass: &Pass) -> Pass {
        let finishing = matches!(pass.variables, Variables::Fields { .. });
        let first_shadowed = self.substitution.shadowed.len();
        Pass { key: pass.outer_key, last: finishing, keep_references: finishing, first_shadowed, ..*pass }
    }

    /// Runs `work` with a pass that replaces these variables. Of two with one name the later wins.
    pub(super) fn with_bindings<T>(
        &mut self,
        bindings: &[(Sym, Val)],
        work: impl FnOnce(&mut Self, &Pass) -> Result<T>,
    ) -> Result<T> {
        let start = self.substitution.bindings.len();
        let mut triggers = trigger::ALWAYS;
        for &(name, value) in bindings {
            // A value may refer to the other variables, as a default argument does.
            let progress =
                if value.is_open() && bindings.len() > 1 { Progress::Waiting } else { Progress::Done(value) };
            self.substitution.bindings.push(Binding { name, value, progress });
            triggers |= trigger::of(name);
        }
        let pass = self.pass(Variables::Bound { start, end: start + bindings.len() }, triggers);
        let result = work(self, &pass);
        self.substitution.bindings.truncate(start);
        result
    }

    pub(super) fn substitute(&mut self, val: Val, bindings: &[(Sym, Val)]) -> Result<Val> {
        self.with_bindings(bindings, |this, pass| this.resolve(val, pass))
    }

    /// `val` with its lookups by name answered from the records so far.
    pub fn settle(&mut self, val: Val) -> Result<Val> {
        self.with_bindings(&[], |this, pass| this.resolve_for_good(val, pass))
    }

    /// Resolves `val` with no more to come, so that lookups by name give their final answer.
    pub(super) fn resolve_for_good(&mut self, val: Val, pass: &Pass) -> Result<Val> {
        let pass = Pass {
            key: self.memo_key(),
            last: true,
            triggers: pass.triggers | trigger::FINISH | trigger::ANONYMOUS,
            ..*pass
        };
        self.resolve(val, &pass)
    }

    /// Replaces variables all through a record that is not yet finished.
    pub(super) fn substitute_record(&mut self, record: &mut RecordData, bindings: &[(Sym, Val)]) -> Result<()> {
        self.working_on(Some(Owner::of(record)), |this| {
            this.with_bindings(bindings, |this, pass| {
                record.name = this.resolve(record.name, pass)?;
                this.owner = Some(Owner::of(record));
                let values = record.values.as_mut_slice();
                let mut index = 0;
                while index < values.len() {
                    if values[index].is_open() {
                        match this.resolve_field(record.layout, index, values[index], pass) {
                            Ok(val) => values[index] = val,
                            Err(error) => return Err(this.blame_field(error, record, index)),
                        }
                    }
                    index += 1;
                }
                record.checks.iter_mut().try_for_each(|check| this.resolve_check(check, pass))
            })
        })
    }

    /// Resolves the references between a record's fields. It becomes `Evaluator::owner`.
    pub(super) fn resolve_fields(&mut self, def: DefId, new_name: Option<Val>) -> Result<()> {
        let record = self.store.def(def);
        let (old_name, (layout, count)) = (record.name, record.shape());
        self.owner = Some(Owner { def: Some(def), ..Owner::of(record) });
        let start = self.substitution.fields.len();
        self.substitution.fields.resize(start + count, Progress::Waiting);
        let pass = self.pass(Variables::Fields { def, start, old_name, new_name }, u64::MAX);

        let name = self.resolve(old_name, &pass)?;
        self.store.def_mut(def).name = name;
        self.owner = self.owner.map(|owner| Owner { name, ..owner });
        let mut index = 0;
        while let Some(ahead) = self.store.def(def).values[index..].iter().position(|val| val.is_open()) {
            index += ahead;
            let val = self.resolve_field(layout, index, self.store.def(def).values[index], &pass);
            let val = val.map_err(|error| self.blame_field(error, &self.store.def(def).clone(), index))?;
            self.store.def_mut(def).values[index] = val;
            index += 1;
        }
        let mut checks = std::mem::take(&mut self.store.def_mut(def).checks);
        checks.iter_mut().try_for_each(|check| self.resolve_check(check, &pass))?;
        self.store.def_mut(def).checks = checks;
        self.substitution.fields.truncate(start);
        Ok(())
    }

    fn resolve_field(&mut self, layout: LayoutId, index: usize, old: Val, pass: &Pass) -> Result<Val> {
        let new = self.resolve(old, pass)?;
        if new.index() == old.index() {
            return Ok(old);
        }
        let field = self.store.field(layout, index);
        self.fit(new, field.ty).ok_or_else(|| self.fault(self.misfit(field, new)))
    }

    pub(super) fn resolve_check(&mut self, check: &mut Check, pass: &Pass) -> Result<()> {
        if let Some(condition) = &mut check.condition {
            *condition = self.resolve(*condition, pass)?;
        }
        check.message = self.resolve(check.message, pass)?;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn resolve(&mut self, val: Val, pass: &Pass) -> Result<Val> {
        if val.is_open() && self.store.get(val).triggers & pass.triggers != 0 {
            self.resolve_open(val, pass)
        } else {
            Ok(val)
        }
    }

    fn resolve_open(&mut self, val: Val, pass: &Pass) -> Result<Val> {
        let value = *self.store.get(val);
        if value.memo.0 == pass.key {
            return Ok(value.memo.1);
        }
        self.deeper()?;
        let cycles = self.substitution.cycles;
        let new = match value.op {
            Op::Var => self.variable(val, value.sym(), pass),
            Op::AnonymousName => Ok(self.anonymous(val, pass)),
            Op::Bits => self.resolve_bits(val, &value, pass),
            Op::StrConcat => self.resolve_chain(val, pass),
            Op::Instance => self.resolve_instance(val, &value, pass),
            Op::If => self.resolve_if(val, &value, pass),
            _ if value.len == 1 => self.resolve_unary(val, &value, pass),
            _ if value.len == 2 => self.resolve_binary(val, &value, pass),
            _ => self.resolve_many(val, &value, pass),
        }?;
        // A result that met a cycle depends on where the cycle was entered.
        if cycles == self.substitution.cycles && pass.key != NO_MEMO {
            self.store.set_memo(val, (pass.key, new));
        }
        self.shallower();
        Ok(new)
    }

    fn variable(&mut self, val: Val, name: Sym, pass: &Pass) -> Result<Val> {
        let state = &mut self.substitution;
        if state.shadowed.len() > pass.first_shadowed && state.shadowed[pass.first_shadowed..].contains(&name) {
            return Ok(val);
        }
        let (slot, value) = match pass.variables {
            Variables::Bound { start, mut end } => {
                let bindings = state.bindings.as_slice();
                while end > start && bindings[end - 1].name.0 != name.0 {
                    end -= 1;
                }
                if end == start {
                    return Ok(val);
                }
                (end - 1, bindings[end - 1].value)
            }
            Variables::Fields { def, start, .. } => {
                let record = self.store.def(def);
                match self.store.field_index(record, name) {
                    Some(index) if record.values[index] != Val::UNSET => (start + index, record.values[index]),
                    _ => return Ok(val),
                }
            }
        };
        match *self.progress(pass, slot) {
            Progress::Done(done) => Ok(done),
            Progress::Running => {
                self.substitution.cycles = self.substitution.cycles.wrapping_add(1);
                Ok(val)
            }
            Progress::Waiting => {
                *self.progress(pass, slot) = Progress::Running;
                let done = self.resolve(value, &self.outermost(pass))?;
                *self.progress(pass, slot) = Progress::Done(done);
                Ok(done)
            }
        }
    }

    #[inline(always)]
    fn progress(&mut self, pass: &Pass, slot: usize) -> &mut Progress {
        match pass.variables {
            Variables::Bound { .. } => &mut self.substitution.bindings.as_mut_slice()[slot].progress,
            Variables::Fields { .. } => &mut self.substitution.fields.as_mut_slice()[slot],
        }
    }

    fn anonymous(&mut self, val: Val, pass: &Pass) -> Val {
        let name = match pass.variables {
            Variables::Fields { old_name, new_name: Some(new_name), .. } if old_name == val => new_name,
            _ => val,
        };
        if pass.last || name != val { self.store.string_of(self.store.get(name).sym()) } else { name }
    }

    #[inline(never)]
    fn resolve_bits(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let mut bits = smallvec::SmallVec::<[Val; 64]>::from_slice(self.store.operands(val));
        let (mut changed, mut last_source) = (false, (Val::UNSET, Val::UNSET));
        for bit in bits.as_mut_slice() {
            if bit.index() <= Val::TRUE.index() {
                continue;
            }
            let old = self.store.get(*bit);
            let (source, index) = match old.op {
                Op::BitOf => (self.store.operand(old, 0), old.data as usize),
                _ => (*bit, 0),
            };
            if last_source.0.index() != source.index() {
                last_source = (source, self.resolve(source, pass)?);
            }
            if last_source.1.index() == source.index() && source.index() != bit.index() {
                continue;
            }
            let new = self.store.bit_of(last_source.1, index);
            if new.index() != bit.index() && !(pass.keep_references && new == Val::UNSET) {
                (*bit, changed) = (new, true);
            }
        }
        self.steps += u64::from(value.len / 8);
        if changed { self.make(Op::Bits, value.ty, 0, &bits) } else { Ok(val) }
    }

    /// Resolves `a # b # c`, which nests to the right, as one list of pieces.
    #[inline(never)]
    fn resolve_chain(&mut self, val: Val, pass: &Pass) -> Result<Val> {
        let (mut pieces, mut rest) = (smallvec::SmallVec::<[Val; 32]>::new(), val);
        loop {
            let link = self.store.get(rest);
            if !matches!(link.op, Op::StrConcat) || link.triggers & pass.triggers == 0 {
                break;
            }
            pieces.push(self.store.operand(link, 0));
            rest = self.store.operand(link, 1);
        }
        pieces.push(rest);
        if self.resolve_all(&mut pieces, pass)? {
            self.apply_nested(Op::StrConcat, Ty::STRING, &pieces)
        } else {
            Ok(val)
        }
    }

    /// The view of `pass` inside a binder or an argument list, where nothing is final.
    fn inner(pass: &Pass, key: u32) -> Pass {
        Pass { key, last: false, keep_references: false, ..*pass }
    }

    #[inline(never)]
    fn resolve_instance(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let key = if pass.last || pass.keep_references { self.memo_key() } else { pass.key };
        let inner = Self::inner(pass, key);
        let mut operands = Vals::from_slice(self.store.operands(val));
        if !self.resolve_all(&mut operands, &inner)? {
            return Ok(val);
        }
        self.instance(ClassId(value.data as u32), &operands, self.instances[&val].pos)
    }

    /// Resolves each value in place, and says whether any changed.
    #[inline(always)]
    fn resolve_all(&mut self, vals: &mut [Val], pass: &Pass) -> Result<bool> {
        let (mut changed, mut index) = (false, 0);
        while index < vals.len() {
            let new = self.resolve(vals[index], pass)?;
            changed |= new.index() != vals[index].index();
            vals[index] = new;
            index += 1;
        }
        self.steps += vals.len() as u64 / 8;
        Ok(changed)
    }

    /// Resolves only the chosen arm once the test is known, which is what lets a recursion end.
    fn resolve_if(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let old = self.store.operand(value, 0);
        let test = self.resolve(old, pass)?;
        if let Some(test) = self.store.as_int(test) {
            return self.resolve(self.store.operand(value, if test != 0 { 1 } else { 2 }), pass);
        }
        let mut operands = [test, self.store.operand(value, 1), self.store.operand(value, 2)];
        let changed = self.resolve_all(&mut operands[1..], pass)? || test.index() != old.index();
        if changed { self.make(Op::If, value.ty, 0, &operands) } else { Ok(val) }
    }

    fn resolve_unary(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let old = self.store.operand(value, 0);
        let new = self.resolve(old, pass)?;
        if new.index() == old.index() && !(pass.last && matches!(value.op, Op::Cast | Op::Exists | Op::Instances)) {
            return Ok(val);
        }
        self.fold(value.op, value.ty, value.data, &[new], pass.last)
    }

    fn resolve_binary(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let old = [self.store.operand(value, 0), self.store.operand(value, 1)];
        let left = self.resolve(old[0], pass)?;
        if matches!(value.op, Op::And | Op::Or)
            && let Some(result) = self.store.decides(value.op, left)
        {
            return Ok(self.store.int(result));
        }
        let right = self.resolve(old[1], pass)?;
        if left.index() == old[0].index() && right.index() == old[1].index() {
            return Ok(val);
        }
        self.fold(value.op, value.ty, value.data, &[left, right], pass.last)
    }

    #[inline(never)]
    fn resolve_many(&mut self, val: Val, value: &Value, pass: &Pass) -> Result<Val> {
        let mut buffer = Vals::from_slice(self.store.operands(val));
        let operands = buffer.as_mut_slice();
        let changed = match value.op {
            Op::Foreach | Op::Filter | Op::Foldl => {
                let (others, body) = operands.split_at_mut(operands.len() - 1);
                self.resolve_all(others, pass)? | self.resolve_body(&others[value.op.binders()], body, pass)?
            }
            // The operator comes last, which shows in the numbers of anonymous records.
            Op::Dag => self.resolve_all(&mut operands[2..], pass)? | self.resolve_all(&mut operands[..1], pass)?,
            _ => self.resolve_all(operands, pass)?,
        };
        if changed { self.fold(value.op, value.ty, value.data, operands, pass.last) } else { Ok(val) }
    }

    fn resolve_body(&mut self, names: &[Val], body: &mut [Val], pass: &Pass) -> Result<bool> {
        let outer = self.substitution.shadowed.len();
        self.substitution.shadowed.extend(names.iter().map(|&name| self.store.get(name).sym()));
        let key = self.memo_key();
        let inner = Pass { last: pass.last, ..Self::inner(pass, key) };
        let changed = self.resolve_all(body, &inner)?;
        self.substitution.shadowed.truncate(outer);
        Ok(changed)
    }
}
