//! The operators on lists, and the loops `!foreach`, `!filter` and `!foldl`.
//!
//! The length of a result is checked before the result is built.

use super::{Evaluator, Vals};
use crate::error::Result;
use crate::store::{Op, Sym, Ty, Val};

impl Evaluator<'_> {
    fn element_type(&self, list: Val) -> Ty {
        self.store.types.element(self.store.ty(list)).unwrap_or(Ty::UNSET)
    }

    pub(super) fn fold_list_operator(&mut self, op: Op, operands: &[Val]) -> Result<Option<Val>> {
        let (store, first, last) = (&self.store, operands[0], operands[operands.len() - 1]);
        let int = |index: usize| store.as_int_literal(operands[index]);
        match (op, store.as_list(first)) {
            (Op::Size | Op::Empty, list) => {
                let size = list.map(<[Val]>::len).or_else(|| store.as_str(first).map(str::len));
                let size = size.or_else(|| store.as_dag(first).map(|pairs| pairs.len() - 1));
                Ok(size.map(|size| if op == Op::Empty { Val::flag(size == 0) } else { self.store.int(size as i64) }))
            }
            (Op::Range, _) => match (int(0), int(1), int(2)) {
                (_, _, Some(0)) if int(0).and(int(1)).is_some() => Err(self.fault("the step of `!range` cannot be 0")),
                (Some(from), Some(to), Some(step)) => self.count(from, i128::from(to), step).map(Some),
                _ => Ok(None),
            },
            (Op::Span, _) => int(0).zip(int(1)).map(|(from, to)| self.span(from, to)).transpose(),
            (Op::ListSplat, _) => match int(1).filter(|_| first != Val::UNSET) {
                Some(count) if count < 0 => {
                    Err(self.fault(format!("`!listsplat` needs a count of 0 or more, found {count}")))
                }
                Some(count) => self.list(store.ty(first), &vec![first; self.check_length(count as u128)?]).map(Some),
                None => Ok(None),
            },
            (_, None) => Ok(None),
            (Op::Head | Op::Tail, Some([])) => Err(self.fault(format!("`!{}` of an empty list", op.name()))),
            (Op::Head, Some(list)) => Ok(Some(list[0])),
            (Op::Element, Some(list)) => Ok(self.element(list, last)),
            (Op::ListFlatten, Some(list)) => self.flatten(first, &Vals::from_slice(list)),
            (_, Some(list)) => {
                let other = store.as_list(last);
                let elements: Option<Vals> = match op {
                    Op::Tail => Some(list[1..].into()),
                    Op::Slice => other.and_then(|indices| indices.iter().map(|&at| self.element(list, at)).collect()),
                    _ => other.map(|unwanted| self.without(list, unwanted)),
                };
                elements.map(|elements| self.list(self.element_type(first), &elements)).transpose()
            }
        }
    }

    fn element(&self, list: &[Val], index: Val) -> Option<Val> {
        list.get(usize::try_from(self.store.as_int_literal(index)?).ok()?).copied()
    }

    /// The elements of `list` that `!eq` finds equal to none of `unwanted`.
    fn without(&self, list: &[Val], unwanted: &[Val]) -> Vals {
        let store = &self.store;
        let key = |&val: &Val| {
            let number = store.as_int(val).map(|int| (Op::Int as u8, int));
            let text = || store.as_sym(val).map(|sym| (Op::String as u8, i64::from(sym.0)));
            number.or_else(text).or_else(|| store.as_def(val).map(|def| (Op::Def as u8, i64::from(def.0))))
        };
        let unwanted: rustc_hash::FxHashSet<_> = unwanted.iter().filter_map(key).collect();
        list.iter().filter(|val| key(val).is_none_or(|key| !unwanted.contains(&key))).copied().collect()
    }

    fn flatten(&mut self, outer: Val, lists: &[Val]) -> Result<Option<Val>> {
        let Some(element) = self.store.types.element(self.element_type(outer)) else { return Ok(Some(outer)) };
        let Some(lists) = lists.iter().map(|&list| self.store.as_list(list)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        self.check_length(lists.iter().map(|list| list.len() as u128).sum())?;
        self.list(element, &lists.concat()).map(Some)
    }

    /// The numbers from `from` to `to`, both included, upward or downward.
    fn span(&mut self, from: i64, to: i64) -> Result<Val> {
        let step = if from <= to { 1 } else { -1 };
        self.count(from, i128::from(to) + i128::from(step), step)
    }

    /// The numbers from `from` in steps of `step`, short of `to`.
    fn count(&mut self, from: i64, to: i128, step: i64) -> Result<Val> {
        let distance = ((to - i128::from(from)) * i128::from(step.signum())).max(0) as u128;
        let length = self.check_length(distance.div_ceil(u128::from(step.unsigned_abs())))?;
        self.spend(length)?;
        let numbers = (0..length as i64).map(|index| self.store.int(from.wrapping_add(index.wrapping_mul(step))));
        let numbers: Vals = numbers.collect();
        self.list(Ty::INT, &numbers)
    }

    pub(super) fn fold_loop(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Result<Option<Val>> {
        let (over, body) = (operands[1], operands[operands.len() - 1]);
        let name = |index: usize| self.store.get(operands[index]).sym();
        let (first, variable) = (name(op.binders().start), name(op.binders().end - 1));
        if op == Op::Foreach && self.store.op(over) == Op::Dag {
            return self.map_dag(over, variable, body).map(Some);
        }
        let Some(elements) = self.store.as_list(over).map(Vals::from_slice) else { return Ok(None) };
        self.spend(elements.len())?;
        if op == Op::Foldl {
            if let Some(joined) = self.fold_appending(operands[0], over, [first, variable], body)? {
                return Ok(Some(joined));
            }
            let step = |sum, &element| self.substitute(body, &[(first, sum), (variable, element)]);
            return elements.iter().try_fold(operands[0], step).map(Some);
        }
        let mut results = Vals::new();
        for &element in elements.as_slice() {
            let result = self.substitute(body, &[(variable, element)])?;
            match op {
                Op::Foreach => results.push(result),
                _ => match self.store.as_int(result) {
                    None => return Ok(None),
                    Some(0) => {}
                    Some(_) => results.push(element),
                },
            }
        }
        self.list(self.store.types.element(ty).unwrap_or(Ty::UNSET), &results).map(Some)
    }

    /// Applies `body` to the operator and each argument, and enters the arguments that are dags.
    fn map_dag(&mut self, dag: Val, variable: Sym, body: Val) -> Result<Val> {
        self.deeper()?;
        let mut operands = Vals::from_slice(self.store.operands(dag));
        for (index, [val, _]) in operands.as_chunks_mut().0.iter_mut().enumerate() {
            *val = match self.store.op(*val) {
                Op::Dag if index > 0 => self.map_dag(*val, variable, body)?,
                _ => self.substitute(body, &[(variable, *val)])?,
            };
        }
        self.shallower();
        self.make(Op::Dag, Ty::DAG, 0, &operands)
    }
}
