//! The operators on dags. A dag is a list of pairs of a value and its name, and the first pair is the operator.

use smallvec::SmallVec;

use super::Evaluator;
use crate::error::{Result, did_you_mean};
use crate::store::{Op, Ty, Val};

type Pairs = SmallVec<[[Val; 2]; 8]>;

impl Evaluator<'_> {
    pub(super) fn fold_dag_operator(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Result<Option<Val>> {
        let store = &self.store;
        let pairs = match (op, store.as_dag(operands[0])) {
            (Op::MakeDag, _) => self.zip_dag(operands[0], operands[1], operands[2]),
            (_, None) => None,
            (Op::Con, Some(dag)) => store.as_dag(operands[1]).map_or(Ok(None), |other| self.join_dags(dag, other))?,
            (Op::GetDagOperator | Op::GetDagOpName | Op::GetDagArg | Op::GetDagName, Some(dag)) => {
                return self.read_dag(op, ty, dag, operands[operands.len() - 1]);
            }
            (_, Some(dag)) => self.change_dag(op, dag, &operands[1..])?,
        };
        let Some(pairs) = pairs else { return Ok(None) };
        self.check_length(pairs.len() as u128 - 1)?;
        self.make(Op::Dag, Ty::DAG, 0, pairs.as_flattened()).map(Some)
    }

    fn zip_dag(&self, operator: Val, values: Val, names: Val) -> Option<Pairs> {
        let store = &self.store;
        let length = store.as_list(values).or(store.as_list(names))?.len();
        let column = |list: Val| match store.as_list(list) {
            Some(list) => (list.len() == length).then(|| list.to_vec()),
            None => (list == Val::UNSET).then(|| vec![Val::UNSET; length]),
        };
        let (values, names) = (column(values)?, column(names)?);
        let arguments = values.iter().zip(&names).map(|(&val, &name)| [val, name]);
        names
            .iter()
            .all(|&name| self.is_label(name))
            .then(|| [[operator, Val::UNSET]].into_iter().chain(arguments).collect())
    }

    fn is_label(&self, name: Val) -> bool {
        name == Val::UNSET || self.store.as_sym(name).is_some()
    }

    fn join_dags(&self, a: &[[Val; 2]], b: &[[Val; 2]]) -> Result<Option<Pairs>> {
        let store = &self.store;
        let operators = [a[0][0], b[0][0]];
        if !operators.iter().all(|&operator| matches!(store.op(operator), Op::Def | Op::Unset)) {
            return Ok(None);
        }
        if operators[0] != operators[1] && !operators.contains(&Val::UNSET) {
            let [a, b] = operators.map(|operator| store.show(operator));
            return Err(self.fault(format!("`!con` needs dags with one operator, found `{a}` and `{b}`")));
        }
        let head = [0, 1].map(|part| if a[0][part] == Val::UNSET { b[0][part] } else { a[0][part] });
        Ok(Some([head].iter().chain(&a[1..]).chain(&b[1..]).copied().collect()))
    }

    /// The index among the pairs of the argument with this number or name, once the key is known.
    fn argument(&self, op: Op, dag: &[[Val; 2]], key: Val) -> Result<Option<usize>> {
        let (store, count) = (&self.store, dag.len() - 1);
        if let Some(index) = store.as_int_literal(key) {
            return match usize::try_from(index) {
                Ok(index) if index < count => Ok(Some(index + 1)),
                _ => Err(self.fault(format!("`!{}` asks for argument {index} of a dag that has {count}", op.name()))),
            };
        }
        let Some(name) = store.as_sym(key) else { return Ok(None) };
        match dag[1..].iter().position(|pair| store.as_sym(pair[1]) == Some(name)) {
            Some(index) => Ok(Some(index + 1)),
            None => {
                let name = store.symbols.text(name);
                let hint = did_you_mean(name, dag[1..].iter().filter_map(|pair| store.as_str(pair[1])));
                Err(self.fault(format!("`!{}` finds no argument named `{name}`{hint}", op.name())))
            }
        }
    }

    fn read_dag(&self, op: Op, ty: Ty, dag: &[[Val; 2]], key: Val) -> Result<Option<Val>> {
        let (store, [operator, name]) = (&self.store, dag[0]);
        Ok(match op {
            Op::GetDagOperator if operator != Val::UNSET && !store.is_a(store.ty(operator), ty) => {
                return Err(self.fault(format!(
                    "`!getdagop<{}>` found {}",
                    store.type_name(ty),
                    store.describe(operator)
                )));
            }
            Op::GetDagOperator => Some(operator),
            Op::GetDagOpName => Some(name),
            Op::GetDagName => self.argument(op, dag, key)?.map(|index| dag[index][1]),
            _ => self.argument(op, dag, key)?.map(|index| match dag[index][0] {
                val if store.converts(store.ty(val), ty) => val,
                _ => Val::UNSET,
            }),
        })
    }

    fn change_dag(&self, op: Op, dag: &[[Val; 2]], operands: &[Val]) -> Result<Option<Pairs>> {
        let new = operands[operands.len() - 1];
        let change = match op {
            Op::SetDagOperator => self.store.as_def(new).map(|_| (0, [new, Val::UNSET])),
            Op::SetDagOpName => self.store.as_sym(new).map(|_| (0, [dag[0][0], new])),
            Op::SetDagArg => self.argument(op, dag, operands[0])?.map(|index| (index, [new, dag[index][1]])),
            _ => self
                .argument(op, dag, operands[0])?
                .filter(|_| self.is_label(new))
                .map(|index| (index, [dag[index][0], new])),
        };
        Ok(change.map(|(index, pair)| {
            let mut pairs = Pairs::from_slice(dag);
            pairs[index] = pair;
            pairs
        }))
    }
}
