//! Folds an operator whose operands are known well enough, and otherwise keeps it as a symbolic value.
//!
//! This file has the operators on numbers and records, and passes the rest on. Each `fold_` function gives `None`
//! when it has to wait.

use std::cmp::Ordering;

use super::Evaluator;
use crate::error::{Result, did_you_mean};
use crate::store::{DefId, Op, Sym, Ty, Val};

impl Evaluator<'_> {
    /// Applies an operator while there is more to come.
    pub fn apply(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Result<Val> {
        self.fold(op, ty, 0, operands, false)
    }

    /// Applies an operator. `last` says that a record which is not defined by now never will be.
    pub fn fold(&mut self, op: Op, ty: Ty, data: u64, operands: &[Val], last: bool) -> Result<Val> {
        use Op::*;
        let folded = match op {
            List | Dag => None,
            BitOf => Some(self.store.bit_of(operands[0], data as usize)),
            Field => self.fold_field(operands[0], Sym(data as u32))?,
            If => self.store.as_int(operands[0]).map(|test| operands[if test != 0 { 1 } else { 2 }]),
            Cond => self.fold_cond(ty, operands)?,
            Eq | Ne | Lt | Le | Gt | Ge => self.compare(op, operands[0], operands[1]).map(Val::bit),
            Not => self.store.as_int(operands[0]).map(|int| Val::flag(int == 0)),
            Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl | LogTwo => self.fold_arithmetic(op, operands)?,
            Initialized => operands[0].is_concrete().then(|| Val::flag(operands[0] != Val::UNSET)),
            Cast => self.fold_cast(operands[0], ty, last)?,
            IsA => self.fold_is_a(operands[0], Ty(data as u32)).map(Val::flag),
            Exists => self.fold_exists(operands[0], Ty(data as u32), last).map(Val::flag),
            Instances => self.fold_instances(operands[0], Ty(data as u32), last)?,
            StrConcat | ListConcat => self.concat(op, operands)?,
            Interleave | Substr | Find | Subst | ToLower | ToUpper | Match | Repr => {
                self.fold_string_operator(op, operands)?
            }
            Con | MakeDag | GetDagOperator | SetDagOperator | GetDagOpName | SetDagOpName | GetDagArg | SetDagArg
            | GetDagName | SetDagName => self.fold_dag_operator(op, ty, operands)?,
            Foreach | Filter | Foldl => self.fold_loop(op, ty, operands)?,
            _ => self.fold_list_operator(op, operands)?,
        };
        match folded {
            Some(val) => Ok(val),
            None => self.make(op, ty, data, operands),
        }
    }

    fn fold_field(&self, record: Val, name: Sym) -> Result<Option<Val>> {
        let Some(def) = self.store.as_def(record) else { return Ok(None) };
        if self.owner.is_some_and(|owner| owner.def == Some(def)) {
            let name = self.store.symbols.text(name);
            return Err(
                self.fault(format!("a record cannot read its own field through its name; write `{name}` alone"))
            );
        }
        let record = self.store.def(def);
        Ok(self.store.field_index(record, name).map(|index| record.values[index]).filter(|val| val.is_concrete()))
    }

    fn fold_cond(&mut self, ty: Ty, operands: &[Val]) -> Result<Option<Val>> {
        for &[test, val] in operands.as_chunks().0 {
            match self.store.as_int(test) {
                None => return Ok(None),
                Some(0) => {}
                Some(_) => return Ok(self.convert(val, ty).or_else(|| self.cast(val, ty))),
            }
        }
        let cond = self.make(Op::Cond, ty, 0, operands)?;
        Err(self.fault(format!("no test of `{}` is true", self.store.show(cond))))
    }

    pub(super) fn compare(&self, op: Op, a: Val, b: Val) -> Option<bool> {
        let store = &self.store;
        let equality = matches!(op, Op::Eq | Op::Ne);
        let order = if let Some(a) = store.as_int(a) {
            a.cmp(&store.as_int(b)?)
        } else if let Some(a) = store.as_sym(a) {
            let b = store.as_sym(b)?;
            if equality { a.0.cmp(&b.0) } else { store.symbols.text(a).cmp(store.symbols.text(b)) }
        } else if equality {
            store.as_def(a)?.0.cmp(&store.as_def(b)?.0)
        } else {
            return None;
        };
        Some(match op {
            Op::Eq => order.is_eq(),
            Op::Ne => order.is_ne(),
            Op::Lt => order.is_lt(),
            Op::Le => order.is_le(),
            Op::Gt => order.is_gt(),
            _ => order.is_ge(),
        })
    }

    fn fold_arithmetic(&mut self, op: Op, operands: &[Val]) -> Result<Option<Val>> {
        let (Some(a), Some(b)) = (self.store.as_int(operands[0]), self.store.as_int(operands[operands.len() - 1]))
        else {
            return Ok(None);
        };
        let result = match op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Div if b == 0 => return Err(self.fault(format!("`!div({a}, 0)` divides by zero"))),
            Op::Div => {
                a.checked_div(b).ok_or_else(|| self.fault(format!("`!div({a}, {b})` does not fit in 64 bits")))?
            }
            Op::LogTwo if a <= 0 => return Err(self.fault(format!("`!logtwo` needs a number above 0, found {a}"))),
            Op::LogTwo => i64::from(a.ilog2()),
            _ if !(0..64).contains(&b) => {
                return Err(self.fault(format!("`!{}` needs a count from 0 to 63, found {b}", op.name())));
            }
            Op::Shl => a << b,
            Op::Sra => a >> b,
            _ => (a as u64 >> b) as i64,
        };
        Ok(Some(self.store.int(result)))
    }

    /// The record called `name`. The one being finished is found only at the `last` chance, when its type is known.
    fn find_def(&self, name: Sym, last: bool) -> Option<DefId> {
        let own = || self.owner.filter(|owner| last && self.store.name_sym(owner.name) == Some(name))?.def;
        self.store.symbols.get(name).def.or_else(own)
    }

    fn fold_cast(&mut self, val: Val, ty: Ty, last: bool) -> Result<Option<Val>> {
        let store = &mut self.store;
        if ty.0 == Ty::STRING.0 {
            if let Some(def) = store.as_def(val) {
                return Ok(store.name_sym(store.def(def).name).map(|name| store.string_of(name)));
            }
            if let Some(int) = store.as_int(val) {
                return Ok(Some(store.string(&int.to_string())));
            }
        } else if let (Some(name), Some(_)) = (store.as_sym(val), store.types.classes(ty)) {
            let store = &self.store;
            return match self.find_def(name, last).map(|def| store.reference(def)) {
                Some(record) if store.is_a(store.ty(record), ty) => Ok(Some(record)),
                Some(record) => {
                    Err(self.fault(format!("`!cast<{}>` found {}", store.type_name(ty), store.describe(record))))
                }
                None if last => {
                    let name = store.symbols.text(name);
                    let hint = did_you_mean(name, store.finished.iter().map(|&def| store.def_name(def)));
                    Err(self.fault(format!("`!cast<{}>` finds no record named `{name}`{hint}", store.type_name(ty))))
                }
                None => Ok(None),
            };
        }
        Ok(self.convert(val, ty))
    }

    fn fold_is_a(&self, val: Val, ty: Ty) -> Option<bool> {
        let (store, have) = (&self.store, self.store.ty(val));
        if have == Ty::UNSET {
            return None;
        }
        if store.converts(have, ty) {
            return Some(true);
        }
        // A symbolic record may turn out to be of more classes than its type says.
        let may_grow = store.types.classes(ty).is_some() && store.as_def(val).is_none();
        (!may_grow || (val.is_concrete() && !store.converts(ty, have))).then_some(false)
    }

    fn fold_exists(&self, name: Val, ty: Ty, last: bool) -> Option<bool> {
        match self.find_def(self.store.as_sym(name)?, last) {
            Some(def) => Some(self.store.is_a(self.store.ty(self.store.reference(def)), ty)),
            None => last.then_some(false),
        }
    }

    fn fold_instances(&mut self, pattern: Val, ty: Ty, last: bool) -> Result<Option<Val>> {
        let Some(pattern) = self.store.as_sym(pattern).filter(|_| last || self.owner.is_none()) else {
            return Ok(None);
        };
        self.compile_pattern(pattern)?;
        self.spend(self.store.finished.len() / 8)?;
        let (store, regex) = (&self.store, &self.patterns[&pattern]);
        let wanted =
            |&def: &DefId| store.is_a(store.ty(store.reference(def)), ty) && regex.is_match(store.def_name(def));
        let mut defs: Vec<DefId> = store.finished.iter().copied().filter(wanted).collect();
        defs.sort_by(|&a, &b| compare_with_numbers(store.def_name(a).as_bytes(), store.def_name(b).as_bytes()));
        let references: Vec<Val> = defs.iter().map(|&def| store.reference(def)).collect();
        self.list(ty, &references).map(Some)
    }
}

/// Orders by bytes, except that of two runs of digits at the same place the longer comes later.
fn compare_with_numbers(a: &[u8], b: &[u8]) -> Ordering {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let same = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a_rest, b_rest) = (&a[same..], &b[same..]);
    let in_number = a[..same].last().is_some_and(u8::is_ascii_digit) || (digits(a_rest) > 0 && digits(b_rest) > 0);
    let by_length = if in_number { digits(a_rest).cmp(&digits(b_rest)) } else { Ordering::Equal };
    by_length.then_with(|| a_rest.cmp(b_rest))
}
