//! Joins of many strings or lists, done in one step.
//!
//! Joining two at a time would intern every partial result, at a cost in time and memory that is quadratic in the
//! number of pieces. The results here are the same values that the pairwise joins give.

use super::{Evaluator, Vals};
use crate::error::Result;
use crate::store::{Op, Sym, Ty, Val};

impl Evaluator<'_> {
    /// Whether `op` joins `piece` without waiting.
    fn is_piece(&self, op: Op, piece: Val) -> bool {
        matches!((op, self.store.op(piece)), (Op::StrConcat, Op::String | Op::Code) | (Op::ListConcat, Op::List))
    }

    /// `!strconcat` or `!listconcat` of all `pieces`, if all are known.
    pub(super) fn concat(&mut self, op: Op, pieces: &[Val]) -> Result<Option<Val>> {
        let (store, mut length, mut code) = (&self.store, 0, false);
        for &piece in pieces {
            if !self.is_piece(op, piece) {
                return Ok(None);
            }
            length += store.as_str(piece).map_or(store.get(piece).len as usize, str::len);
            code |= matches!(store.op(piece), Op::Code);
        }
        if let &[only] = pieces {
            return Ok(Some(only));
        }
        if matches!(op, Op::StrConcat) {
            self.check_text_length(length)?;
            let mut text = std::mem::take(&mut self.scratch);
            text.clear();
            pieces.iter().for_each(|&piece| text.push_str(self.store.as_str(piece).unwrap_or_default()));
            let joined = self.text(&text, code);
            self.scratch = text;
            return joined.map(Some);
        }
        let mut elements = Vals::with_capacity(self.check_length(length as u128)?);
        pieces.iter().for_each(|&piece| elements.extend_from_slice(store.operands(piece)));
        self.make(Op::List, store.ty(pieces[0]), 0, &elements).map(Some)
    }

    /// `op(a, op(b, op(c, ...)))` over two or more `operands`.
    pub fn apply_nested(&mut self, op: Op, ty: Ty, operands: &[Val]) -> Result<Val> {
        let mut first_known = operands.len();
        while first_known > 0 && self.is_piece(op, operands[first_known - 1]) {
            first_known -= 1;
        }
        let (others, known) = operands.split_at(first_known.min(operands.len() - 1));
        let last = self.concat(op, known)?.unwrap_or(known[0]);
        others.iter().rev().try_fold(last, |right, &left| self.apply(op, ty, &[left, right]))
    }

    /// `!foldl` of a step that appends something to `sum` without looking at it, or `None` for any other step.
    pub(super) fn fold_appending(
        &mut self,
        start: Val,
        list: Val,
        [sum, each]: [Sym; 2],
        step: Val,
    ) -> Result<Option<Val>> {
        let store = &self.store;
        let (op @ (Op::StrConcat | Op::ListConcat), &[left, right]) = (store.op(step), store.operands(step)) else {
            return Ok(None);
        };
        let appends = store.op(left) == Op::Var && store.get(left).sym() == sum;
        let is_closed = !start.is_open() && !list.is_open();
        if !appends || !is_closed || store.has_free(right, &mut Vec::new(), &|name| name == sum) {
            return Ok(None);
        }
        let mut pieces = vec![start];
        for index in 0..store.operands(list).len() {
            let piece = self.substitute(right, &[(each, self.store.operands(list)[index])])?;
            if self.is_piece(op, pieces[0]) && self.is_piece(op, piece) {
                pieces.push(piece);
            } else {
                let so_far = self.concat(op, &pieces)?.unwrap_or(pieces[0]);
                pieces = vec![self.apply(op, self.store.ty(step), &[so_far, piece])?];
            }
        }
        Ok(Some(self.concat(op, &pieces)?.unwrap_or(pieces[0])))
    }
}
