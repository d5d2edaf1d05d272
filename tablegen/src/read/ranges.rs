//! Ranges: the constant ones of bits and of `foreach`, and the symbolic ones of a list slice.

use super::Reader;
use crate::error::Result;
use crate::limits;
use crate::store::{Op, Ty, Val};
use crate::syntax::{Cursor, Node, Pos, Rule};

impl Reader<'_> {
    /// The value after `...` or `-`, and where it is.
    fn range_end(&mut self, parts: &mut Cursor) -> Result<Option<(Val, Pos)>> {
        if let Some(end) = parts.eat(Rule::negated_end) {
            let negated = self.number(end)?.wrapping_neg();
            return Ok(Some((self.eval.store.int(negated), end.pos())));
        }
        let Some(end) = parts.eat(Rule::range_end) else { return Ok(None) };
        Ok(Some((self.value(&mut end.children(), None)?, end.pos())))
    }

    fn bound(&self, val: Val, pos: Pos) -> Result<usize> {
        let store = &self.eval.store;
        store.as_int_literal(val).and_then(|int| usize::try_from(int).ok()).ok_or_else(|| {
            self.error(pos, format!("a range needs known numbers of 0 or more, found {}", store.describe(val)))
        })
    }

    /// Appends the numbers of the range that starts with `first`.
    pub(super) fn constant_range(
        &mut self,
        first: (Val, Pos),
        parts: &mut Cursor,
        numbers: &mut Vec<usize>,
    ) -> Result<()> {
        let from = self.bound(first.0, first.1)?;
        let to = self.range_end(parts)?.map_or(Ok(from), |(val, pos)| self.bound(val, pos))?;
        if from.abs_diff(to).saturating_add(numbers.len()) >= limits::ELEMENTS {
            return Err(
                self.error(first.1, format!("the range has more numbers than the limit of {}", limits::ELEMENTS))
            );
        }
        if from <= to {
            numbers.extend(from..=to)
        } else {
            numbers.extend((to..=from).rev())
        }
        Ok(())
    }

    /// The numbers of a `Rule::bit_ranges`, as written.
    pub(super) fn constant_ranges(&mut self, node: Node) -> Result<Vec<usize>> {
        let (mut parts, mut numbers) = (node.children(), Vec::new());
        while !parts.done() {
            let pos = parts.peek().pos();
            let first = self.value(&mut parts, None)?;
            self.constant_range((first, pos), &mut parts, &mut numbers)?;
        }
        Ok(numbers)
    }

    /// The bit numbers of a `Rule::bit_ranges`, least significant first.
    pub(super) fn bit_numbers(&mut self, node: Node) -> Result<Vec<usize>> {
        let mut numbers = self.constant_ranges(node)?;
        numbers.reverse();
        Ok(numbers)
    }

    /// `val{ranges}`.
    pub(super) fn select_bits(&mut self, val: Val, ranges: Node) -> Result<Val> {
        let numbers = self.bit_numbers(ranges)?;
        let store = &self.eval.store;
        let width = if store.op(val) == Op::Int { Some(64) } else { store.types.width(store.ty(val)) };
        let why = match (width, numbers.iter().max()) {
            (None, _) => "has no bits to select".to_owned(),
            (Some(width), Some(&highest)) if highest >= width => format!("has no bit {highest}"),
            _ => {
                let bits: Vec<Val> = numbers.iter().map(|&index| self.eval.store.bit_of(val, index)).collect();
                return self.bits(&bits, ranges.before());
            }
        };
        Err(self.error(ranges.before(), format!("{} {why}", store.describe(val))))
    }

    /// `list[slice]`: an element for a lone number, and otherwise a list.
    pub(super) fn slice(&mut self, list: Val, start: Pos, node: Node) -> Result<Val> {
        let ty = self.eval.store.ty(list);
        let Some(element) = self.eval.store.types.element(ty) else {
            let (found, hint) = (self.eval.store.describe(list), self.literal_hint(list));
            return Err(self.error(start, format!("expected a list before `[`, found {found}{hint}")));
        };
        let indices = self.eval.store.types.list_of(Ty::INT);
        let (mut parts, mut numbers, mut pieces) = (node.children(), Vec::new(), Vec::new());
        while !parts.done() && !parts.at(Rule::trailing_comma) {
            let pos = parts.peek().pos();
            let mut piece = self.value(&mut parts, None)?;
            if let Some((end, end_pos)) = self.range_end(&mut parts)? {
                self.require(piece, pos, "a range", &[Ty::INT])?;
                self.require(end, end_pos, "a range", &[Ty::INT])?;
                piece = self.eval.apply(Op::Span, indices, &[piece, end])?;
            }
            self.require(piece, pos, "an index", &[Ty::INT, indices])?;
            if self.eval.store.ty(piece) == Ty::INT {
                numbers.push(piece);
                continue;
            }
            if !numbers.is_empty() {
                pieces.push(self.eval.list(Ty::INT, &std::mem::take(&mut numbers))?);
            }
            pieces.push(piece);
        }
        if let (&[index], true) = (&numbers[..], pieces.is_empty() && parts.done()) {
            return self.eval.apply(Op::Element, element, &[list, index]);
        }
        if !numbers.is_empty() {
            pieces.push(self.eval.list(Ty::INT, &numbers)?);
        }
        let join = |all, &piece| self.eval.apply(Op::ListConcat, indices, &[all, piece]);
        let all = pieces[1..].iter().try_fold(pieces[0], join)?;
        self.eval.apply(Op::Slice, ty, &[list, all])
    }
}
