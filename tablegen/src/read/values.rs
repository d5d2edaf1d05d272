//! Values: literals, identifiers, suffixes and `#`. Each comes out typed and folded as far as it can be.
//!
//! The type that the context expects flows inward, because an empty list has no other way to get one.

use super::Reader;
use crate::error::{Result, did_you_mean};
use crate::eval::Vals;
use crate::limits;
use crate::store::{Op, RecordData, Sym, Ty, Val};
use crate::syntax::{Cursor, Node, Pos, Rule};

impl Reader<'_> {
    /// Takes one value from `parts`.
    pub(super) fn value(&mut self, parts: &mut Cursor, expected: Option<Ty>) -> Result<Val> {
        self.value_in_mode(parts, expected, false)
    }

    /// Takes one value. In a record's name and after `#`, global identifiers are `literal` text.
    pub(super) fn value_in_mode(&mut self, parts: &mut Cursor, expected: Option<Ty>, literal: bool) -> Result<Val> {
        self.eval.deeper()?;
        let start = parts.peek().pos();
        self.eval.here = start;
        let mut val = self.atom(parts, expected, literal)?;
        while !parts.done() {
            val = match parts.peek().rule() {
                Rule::field => self.field(val, parts.take().children().take())?,
                Rule::slice => self.slice(val, start, parts.take())?,
                Rule::bit_ranges if !literal => self.select_bits(val, parts.take())?,
                Rule::paste | Rule::last_paste => self.paste(val, parts, expected)?,
                _ => break,
            };
        }
        self.eval.shallower();
        Ok(val)
    }

    /// Refuses `val` unless its type is one of `allowed`. `what` names the place where it stands.
    pub(super) fn require(&self, val: Val, pos: Pos, what: &str, allowed: &[Ty]) -> Result<()> {
        let store = &self.eval.store;
        if allowed.contains(&store.ty(val)) {
            return Ok(());
        }
        let names: Vec<String> = allowed.iter().map(|&ty| format!("`{}`", store.type_name(ty))).collect();
        Err(self.error(pos, format!("{what} needs {}, found {}", names.join(" or "), store.describe(val))))
    }

    fn atom(&mut self, parts: &mut Cursor, expected: Option<Ty>, literal: bool) -> Result<Val> {
        let before = *parts;
        let node = parts.take();
        match node.rule() {
            Rule::ident if parts.at(Rule::arguments) => {
                *parts = before;
                let used = self.class_ref(parts)?;
                self.eval.check_arguments(&used)?;
                self.eval.instance(used.class, &used.arguments, used.pos)
            }
            Rule::ident => match self.eval.store.symbols.intern(node.text()) {
                Sym::TRUE => Ok(Val::ONE),
                Sym::FALSE => Ok(Val::ZERO),
                name if name.is_reserved() => {
                    Err(self.error(node.pos(), format!("expected a value, found the reserved word `{}`", node.text())))
                }
                name => self.lookup(name, node.pos(), literal),
            },
            Rule::integer => self.integer(node),
            Rule::string => Ok(self.eval.store.string(&node.content())),
            Rule::code => Ok(self.eval.store.text_value(&node.content(), true)),
            Rule::list => self.list(node, expected),
            Rule::bits => self.bits_literal(node),
            Rule::dag => self.dag(node),
            Rule::operation => self.operation(node, expected),
            _ => Ok(Val::UNSET),
        }
    }

    /// A decimal or hexadecimal number. Those above the largest `int` wrap.
    pub(super) fn number(&self, node: Node) -> Result<i64> {
        let text = node.text();
        let parsed = match text.as_bytes() {
            [b'0', b'x', ..] => u64::from_str_radix(&text[2..], 16).map(|int| int as i64),
            [b'0', b'b', ..] => return Err(self.error(node.pos(), "expected a number, found bits")),
            [b'-', ..] => text.parse(),
            _ => text.parse::<u64>().map(|int| int as i64),
        };
        parsed.map_err(|_| self.error(node.pos(), "this number does not fit in 64 bits"))
    }

    fn integer(&mut self, node: Node) -> Result<Val> {
        let [b'0', b'b', digits @ ..] = node.text().as_bytes() else {
            return self.number(node).map(|int| self.eval.store.int(int));
        };
        let bits: Vec<Val> = digits.iter().rev().map(|&digit| Val::bit(digit == b'1')).collect();
        if bits.iter().skip(64).any(|&bit| bit == Val::TRUE) {
            return Err(self.error(node.pos(), "this number does not fit in 64 bits"));
        }
        self.bits(&bits, node.pos())
    }

    /// Bits, given least significant first.
    pub(super) fn bits(&mut self, bits: &[Val], pos: Pos) -> Result<Val> {
        self.check_width(bits.len(), pos)?;
        let ty = self.eval.store.types.bits(bits.len());
        self.eval.make(Op::Bits, ty, 0, bits)
    }

    fn check_width(&self, width: usize, pos: Pos) -> Result<()> {
        if width > limits::BITS {
            return Err(self.error(pos, format!("{width} bits are more than the limit of {}", limits::BITS)));
        }
        Ok(())
    }

    fn bits_literal(&mut self, node: Node) -> Result<Val> {
        let (mut parts, mut bits) = (node.children(), Vec::new());
        while !parts.done() {
            let val = self.value(&mut parts, None)?;
            let store = &mut self.eval.store;
            match (store.op(val), store.types.width(store.ty(val))) {
                (Op::Bits | Op::Var, Some(width)) => {
                    bits.extend((0..width).rev().map(|index| store.bit_of(val, index)))
                }
                _ => bits.push(self.eval.cast(val, Ty::BIT).ok_or_else(|| {
                    self.error(
                        node.pos(),
                        format!("expected bits inside `{{ }}`, found {}", self.eval.store.describe(val)),
                    )
                })?),
            }
            self.check_width(bits.len(), node.pos())?;
        }
        bits.reverse();
        self.bits(&bits, node.pos())
    }

    fn list(&mut self, node: Node, expected: Option<Ty>) -> Result<Val> {
        let wanted = expected.and_then(|ty| self.eval.store.types.element(ty));
        if let (Some(ty), None) = (expected, wanted) {
            return Err(
                self.error(node.inside(), format!("expected `{}`, found a list", self.eval.store.type_name(ty)))
            );
        }
        let (mut parts, mut elements) = (node.children(), Vals::new());
        while !parts.done() && !parts.at(Rule::type_argument) {
            elements.push(self.value(&mut parts, wanted)?);
        }
        let written = parts.eat(Rule::type_argument).map(|ty| self.ty(ty.children().take())).transpose()?;
        let mut element = self.common_type(&elements, node.end(), "the elements of a list")?;
        for (is_written, required) in [(true, written), (false, wanted)] {
            let store = &self.eval.store;
            match (element, required) {
                (Some(have), Some(need)) if !store.converts(have, need) => {
                    let odd = elements.iter().find(|&&val| val != Val::UNSET && !store.converts(store.ty(val), need));
                    let found = odd.map_or_else(|| format!("`{}`", store.type_name(have)), |&val| store.describe(val));
                    return Err(
                        self.error(node.end(), format!("a list of `{}` cannot hold {found}", store.type_name(need)))
                    );
                }
                _ => element = if is_written { required.or(element) } else { element.or(required) },
            }
        }
        match element {
            Some(element) => self.eval.list(element, &elements),
            None => Err(self.error(node.end(), "nothing says what this is a list of; write it like `[]<int>`")),
        }
    }

    /// The type that all of `vals` convert to, or `None` if all are `?`. `what` names them.
    pub(super) fn common_type(&mut self, vals: &[Val], pos: Pos, what: &str) -> Result<Option<Ty>> {
        let mut common = None;
        for &val in vals {
            let store = &mut self.eval.store;
            let ty = store.ty(val);
            if ty.0 != Ty::UNSET.0 {
                let so_far = common.unwrap_or(ty);
                common = store.common_type(so_far, ty);
                if common.is_none() {
                    let (so_far, found) = (store.type_name(so_far), store.describe(val));
                    return Err(self.error(pos, format!("{what} need one type, found `{so_far}` and then {found}")));
                }
            }
        }
        Ok(common)
    }

    fn dag(&mut self, node: Node) -> Result<Val> {
        let mut parts = node.children();
        let first = parts.peek();
        let may_be_operator = match first.rule() {
            Rule::ident => !matches!(first.text(), "true" | "false"),
            Rule::operation => matches!(first.children().take().text(), "cast" | "getdagop"),
            rule => matches!(rule, Rule::unset | Rule::list),
        };
        if !may_be_operator {
            let message =
                "a dag's operator must be a name, a list, `?`, `!cast` or `!getdagop`; `!dag` takes any value";
            return Err(self.error(first.pos(), message));
        }
        let mut operands = Vals::new();
        while !parts.done() {
            let (val, label) = match parts.eat(Rule::lone_label) {
                Some(label) => (Val::UNSET, Some(label)),
                None => (self.value(&mut parts, None)?, parts.eat(Rule::label)),
            };
            operands.push(val);
            operands.push(label.map_or(Val::UNSET, |label| self.eval.store.string(&label.text()[1..])));
        }
        self.eval.make(Op::Dag, Ty::DAG, 0, &operands)
    }

    /// `val.name`.
    fn field(&mut self, val: Val, node: Node) -> Result<Val> {
        let name = self.name(node)?;
        let store = &self.eval.store;
        // A known record offers all its fields, and any other value those of its classes.
        let def = store.as_def(val).map(|def| store.def(def));
        let classes = store.types.classes(store.ty(val)).unwrap_or_default();
        let mut records = def.into_iter().chain(classes.iter().map(|&class| &store.class(class).record));
        let find = |record: &RecordData| Some(store.field(record.layout, store.field_index(record, name)?).ty);
        let Some(ty) = records.clone().find_map(find) else {
            let fields = records.by_ref().flat_map(|record| store.fields(record)).map(|field| self.text(field.name));
            let hint = did_you_mean(node.text(), fields) + self.literal_hint(val);
            return Err(self.error(node.pos(), format!("{} has no field `{}`{hint}", store.describe(val), node.text())));
        };
        self.eval.fold(Op::Field, ty, u64::from(name.0), &[val], false)
    }

    /// `left # ...`, which takes the whole rest of the value as its right side.
    fn paste(&mut self, left: Val, parts: &mut Cursor, expected: Option<Ty>) -> Result<Val> {
        let marker = parts.take();
        let (ty, has_right) = (self.eval.store.ty(left), marker.rule() == Rule::paste);
        let typed = |this: &Self, val| match val {
            Val::UNSET => Err(this.error(marker.before(), "`?` cannot be pasted")),
            _ => Ok(val),
        };
        typed(self, left)?;
        if self.eval.store.types.element(ty).is_some() {
            if !has_right {
                return Ok(left);
            }
            let right = self.value(parts, expected)?;
            return self.eval.apply(Op::ListConcat, ty, &[left, right]);
        }
        let left = self.eval.stringify(left)?;
        let right =
            if has_right { self.value_in_mode(parts, None, true)? } else { self.eval.store.string_of(Sym::EMPTY) };
        let right = self.eval.stringify(typed(self, right)?)?;
        self.eval.apply(Op::StrConcat, Ty::STRING, &[left, right])
    }
}
