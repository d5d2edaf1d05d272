//! The `!` operators as they are written: how many operands each takes, of which types, and what type it gives.

use std::ops::RangeInclusive;

use super::Reader;
use super::scopes::Behind;
use crate::error::{Error, Result, did_you_mean};
use crate::eval::Vals;
use crate::store::{Op, Sym, Ty, Val};
use crate::syntax::{Cursor, Node, Pos, Rule};

/// A use of an operator, whose operands are read one at a time.
struct Call<'t> {
    op: Op,
    node: Node<'t>,
    rest: Cursor<'t>,
    /// The type in `< >`.
    written: Option<Ty>,
    /// The type that the context asks for.
    expected: Option<Ty>,
    operands: Vals,
    /// Where the latest operand starts.
    latest: Pos,
}

impl Call<'_> {
    fn has_more(&self) -> bool {
        !self.rest.done() && !self.rest.at(Rule::trailing_comma)
    }

    /// The operators with three operands are checked once they are closed, and the others operand by operand.
    fn place_of_type_error(&self) -> Pos {
        let is_ternary = *operand_count(self.op).end() == 3 && self.op != Op::Range;
        if is_ternary { self.node.end() } else { self.latest }
    }

    /// The `,` or `)` after the latest operand.
    fn separator(&self) -> Pos {
        if self.rest.done() { self.node.closer() } else { self.rest.peek().before() }
    }
}

fn operand_count(op: Op) -> RangeInclusive<usize> {
    use Op::*;
    match op {
        Instances => 0..=1,
        Cast | Not | LogTwo | Head | Tail | Size | Empty | ListFlatten | GetDagOperator | GetDagOpName | Repr
        | ToLower | ToUpper | Initialized | IsA | Exists => 1..=1,
        Range => 1..=3,
        Cond => 1..=usize::MAX,
        Add | Mul | And | Or | Xor | StrConcat | ListConcat | Con => 2..=usize::MAX,
        Substr | Find => 2..=3,
        If | Subst | MakeDag | SetDagArg | SetDagName | Foreach | Filter => 3..=3,
        Foldl => 5..=5,
        _ => 2..=2,
    }
}

impl Reader<'_> {
    pub(super) fn operation(&mut self, node: Node, expected: Option<Ty>) -> Result<Val> {
        use Op::*;
        let mut call = self.call(node, expected)?;
        let op = call.op;
        let ty = match op {
            Cast | IsA | Exists | Instances | GetDagOperator => self.record_operator(&mut call)?,
            Not | LogTwo | Initialized | Repr | ToLower | ToUpper | GetDagOpName => self.plain_operator(&mut call)?,
            Size | Empty | Head | Tail | ListFlatten | ListSplat | Interleave => self.list_operator(&mut call)?,
            Range => self.range(&mut call)?,
            If | Cond => self.choice(&mut call)?,
            Substr | Find | Subst => self.search(&mut call)?,
            MakeDag | SetDagArg | SetDagName => self.dag_operator(&mut call)?,
            Foreach | Filter => self.map(&mut call)?,
            Foldl => self.foldl(&mut call)?,
            _ => self.binary(&mut call)?,
        };
        if call.has_more() {
            return Err(self.miscount(&call));
        }
        if !call.rest.done() && op != Cond {
            return Err(self.error(node.closer(), "expected a value, found `)`"));
        }
        self.eval.here = node.pos();
        let result = if *operand_count(op).end() == usize::MAX && op != Cond {
            self.eval.apply_nested(op, ty, &call.operands)
        } else {
            let asked = call.written.filter(|_| matches!(op, IsA | Exists | Instances));
            self.eval.fold(op, ty, asked.map_or(0, |ty| u64::from(ty.0)), &call.operands, false)
        };
        result.map_err(|error| self.eval.blame(error, node.pos(), "while evaluating this operator".to_owned()))
    }

    fn call<'t>(&mut self, node: Node<'t>, expected: Option<Ty>) -> Result<Call<'t>> {
        let mut rest = node.children();
        let name = rest.take().text();
        let Some(op) = Op::from_name(name) else {
            let hint = match name {
                "getop" | "setop" => format!("; it is now `!{}dagop`", &name[..3]),
                _ => did_you_mean(name, Op::NAMES.iter().copied()).replacen('`', "`!", 1),
            };
            return Err(self.error(node.pos(), format!("there is no operator `!{name}`{hint}")));
        };
        let written = rest.eat(Rule::type_argument).map(|ty| ty.children().take());
        if let Some(code) = written.filter(|ty| ty.text() == "code") {
            return Err(self.error(code.pos(), "an operator's type cannot be `code`; write `string`"));
        }
        let written = written.map(|ty| self.ty(ty)).transpose()?;
        let needs_type = matches!(op, Op::Cast | Op::IsA | Op::Exists | Op::Instances | Op::GetDagArg);
        if written.is_some() != needs_type && op != Op::GetDagOperator {
            let why = if needs_type { "needs a type in `< >`" } else { "takes no type in `< >`" };
            return Err(self.error(node.pos(), format!("`!{name}` {why}")));
        }
        Ok(Call { op, node, rest, written, expected, operands: Vals::new(), latest: node.pos() })
    }

    fn miscount(&self, call: &Call) -> Error {
        let count = match operand_count(call.op).into_inner() {
            (1, 1) => "1 operand".to_owned(),
            (least, usize::MAX) => format!("{least} or more operands"),
            (least, most) if least == most => format!("{least} operands"),
            (least, most) => format!("{least} to {most} operands"),
        };
        let at_operator = *operand_count(call.op).start() == 2 || call.op == Op::Range;
        let pos = if at_operator { call.node.pos() } else { call.separator() };
        self.error(pos, format!("`!{}` takes {count}", call.op.name()))
    }

    /// Reads the next operand, which must be there.
    fn operand(&mut self, call: &mut Call, expected: Option<Ty>) -> Result<Val> {
        if !call.has_more() {
            return Err(self.miscount(call));
        }
        call.latest = call.rest.peek().pos();
        let val = self.value(&mut call.rest, expected)?;
        if call.rest.at(Rule::arm) && call.op != Op::Cond {
            return Err(self.error(call.separator(), "expected `,` or `)`, found `:`"));
        }
        call.operands.push(val);
        Ok(val)
    }

    /// Reads the next operand, which must not be `?`, and gives its type.
    fn typed_operand(&mut self, call: &mut Call, expected: Option<Ty>) -> Result<Ty> {
        match self.operand(call, expected)? {
            Val::UNSET => Err(self.wrong(call, call.node.pos(), "a value with a type")),
            val => Ok(self.eval.store.ty(val)),
        }
    }

    /// An error about the latest operand.
    fn wrong(&self, call: &Call, pos: Pos, need: &str) -> Error {
        let found = call.operands.last().map_or_else(String::new, |&val| self.eval.store.describe(val));
        self.error(pos, format!("`!{}` needs {need}, found {found}", call.op.name()))
    }

    /// Reads the next operand, whose type must be one of `allowed`.
    fn operand_of(&mut self, call: &mut Call, allowed: &[Ty]) -> Result<Val> {
        let val = self.operand(call, None)?;
        if !allowed.contains(&self.eval.store.ty(val)) {
            self.require(val, call.place_of_type_error(), &format!("`!{}`", call.op.name()), allowed)?;
        }
        Ok(val)
    }

    /// Refuses an operator that gives `ty` where the context cannot take it.
    fn gives(&self, call: &Call, ty: Ty) -> Result<Ty> {
        let store = &self.eval.store;
        match call.expected {
            Some(expected) if !store.converts(ty, expected) => {
                let (name, expected, ty) = (call.op.name(), store.type_name(expected), store.type_name(ty));
                Err(self.error(call.node.pos(), format!("expected `{expected}`, but `!{name}` gives `{ty}`")))
            }
            _ => Ok(ty),
        }
    }

    fn plain_operator(&mut self, call: &mut Call) -> Result<Ty> {
        self.operand(call, None)?;
        Ok(if matches!(call.op, Op::Not | Op::LogTwo | Op::Initialized) { Ty::INT } else { Ty::STRING })
    }

    fn record_operator(&mut self, call: &mut Call) -> Result<Ty> {
        let ty = call.written.unwrap_or(Ty::ANY_RECORD);
        if call.op == Op::GetDagOperator && self.eval.store.types.classes(ty).is_none() {
            return Err(self.error(call.node.pos(), "`!getdagop` needs a class in `< >`"));
        }
        match call.op {
            Op::Instances if !call.has_more() => call.operands.push(self.eval.store.string(".*")),
            Op::Instances | Op::Exists => _ = self.operand_of(call, &[Ty::STRING])?,
            _ => _ = self.operand(call, None)?,
        }
        Ok(match call.op {
            Op::Instances => self.eval.store.types.list_of(ty),
            Op::IsA | Op::Exists => Ty::INT,
            _ => ty,
        })
    }

    fn list_operator(&mut self, call: &mut Call) -> Result<Ty> {
        if call.op == Op::Interleave {
            self.gives(call, Ty::STRING)?;
        }
        let ty = self.typed_operand(call, None)?;
        let (store, list) = (&mut self.eval.store, call.operands[0]);
        match (call.op, store.types.element(ty)) {
            (Op::ListSplat, _) => {
                let ty = store.types.list_of(ty);
                self.gives(call, ty)?;
                self.operand_of(call, &[Ty::INT]).map(|_| ty)
            }
            (Op::Interleave, Some(element)) if element == Ty::STRING || store.converts(element, Ty::INT) => {
                self.operand_of(call, &[Ty::STRING]).map(|_| Ty::STRING)
            }
            (Op::Interleave, _) => Err(self.wrong(call, call.latest, "a list of strings or numbers")),
            (Op::Size | Op::Empty, element) if element.is_some() || ty == Ty::STRING || ty == Ty::DAG => Ok(Ty::INT),
            (Op::Size | Op::Empty, _) => Err(self.wrong(call, call.separator(), "a list, string or dag")),
            (_, None) => Err(self.wrong(call, call.separator(), "a list")),
            (Op::ListFlatten, Some(element)) => Ok(store.types.element(element).map_or(ty, |_| element)),
            (_, Some(element)) => {
                let element = match store.as_list(list) {
                    Some([] | [Val::UNSET, ..]) => {
                        return Err(self.wrong(call, call.separator(), "a list that starts with a value"));
                    }
                    Some([first, ..]) => store.ty(*first),
                    None => element,
                };
                Ok(if call.op == Op::Head { element } else { store.types.list_of(element) })
            }
        }
    }

    /// The operators with two operands, and those that repeat for more.
    fn binary(&mut self, call: &mut Call) -> Result<Ty> {
        use Op::*;
        let op = call.op;
        let (result, mut operand) = match op {
            Con | SetDagOperator | SetDagOpName => (Some(Ty::DAG), Some(Ty::DAG)),
            GetDagArg => (call.written, Some(Ty::DAG)),
            GetDagName => (Some(Ty::STRING), Some(Ty::DAG)),
            Eq | Ne | Lt | Le | Gt | Ge => (Some(Ty::BIT), None),
            ListConcat | ListRemove => (None, call.expected),
            StrConcat => (Some(Ty::STRING), Some(Ty::STRING)),
            Match => (Some(Ty::BIT), Some(Ty::STRING)),
            _ => (Some(Ty::INT), Some(Ty::INT)),
        };
        result.map(|ty| self.gives(call, ty)).transpose()?;
        let is_arithmetic = operand == Some(Ty::INT) && result.is_some();
        let count = operand_count(op);
        while call.operands.len() < 2 || (call.has_more() && call.operands.len() < *count.end()) {
            let ty = self.typed_operand(call, operand)?;
            let common = match operand {
                None => self.first_operand(call, ty)?,
                Some(so_far) => self.eval.store.common_type(so_far, ty).ok_or_else(|| {
                    self.wrong(call, call.latest, &format!("`{}`", self.eval.store.type_name(so_far)))
                })?,
            };
            operand = match op {
                SetDagOperator => Some(Ty::ANY_RECORD),
                SetDagOpName => Some(Ty::STRING),
                GetDagName => Some(Ty::INT),
                GetDagArg => None,
                _ if is_arithmetic => operand,
                _ => Some(common),
            };
        }
        Ok(result.or(operand).unwrap_or(Ty::UNSET))
    }

    /// Checks the operand that sets the type for the others.
    fn first_operand(&self, call: &Call, ty: Ty) -> Result<Ty> {
        let store = &self.eval.store;
        let is_ordered = store.converts(ty, Ty::INT) || ty == Ty::STRING;
        let (fine, need) = match call.op {
            Op::ListConcat | Op::ListRemove => (store.types.element(ty).is_some(), "a list"),
            Op::Eq | Op::Ne => (is_ordered || store.types.classes(ty).is_some(), "a number, string or record"),
            _ => (is_ordered, "a number or string"),
        };
        if fine { Ok(ty) } else { Err(self.wrong(call, call.latest, need)) }
    }

    fn range(&mut self, call: &mut Call) -> Result<Ty> {
        let first = self.typed_operand(call, None)?;
        if self.eval.store.types.element(first).is_some() {
            if call.has_more() {
                return Err(self.error(call.rest.peek().pos(), "`!range` of a list takes no other operand"));
            }
            call.operands[0] = self.eval.apply(Op::Size, Ty::INT, &call.operands)?;
        } else if first != Ty::INT {
            return Err(self.wrong(call, call.latest, "a list or an `int`"));
        }
        while call.has_more() && call.operands.len() < 3 {
            self.operand_of(call, &[Ty::INT])?;
        }
        if call.operands.len() == 1 {
            call.operands.insert(0, Val::ZERO);
        }
        call.operands.resize(3, Val::ONE);
        Ok(self.eval.store.types.list_of(Ty::INT))
    }

    fn choice(&mut self, call: &mut Call) -> Result<Ty> {
        let mut arms = Vals::new();
        if call.op == Op::If {
            self.operand(call, None)?;
            arms.push(self.operand(call, call.expected)?);
            arms.push(self.operand(call, call.expected)?);
        }
        while call.op == Op::Cond && (arms.is_empty() || call.has_more()) {
            self.operand(call, None)?;
            let Some(arm) = call.rest.eat(Rule::arm) else {
                return Err(self.error(call.separator(), "expected `:` and a value after the test"));
            };
            let val = self.value(&mut arm.children(), call.expected)?;
            arms.push(val);
            call.operands.push(val);
        }
        let common = self.common_type(&arms, call.node.end(), "the arms of a choice")?;
        common.ok_or_else(|| self.error(call.node.end(), format!("`!{}` needs an arm that is not `?`", call.op.name())))
    }

    fn search(&mut self, call: &mut Call) -> Result<Ty> {
        if call.op == Op::Subst {
            self.operand(call, None)?;
            self.operand(call, call.expected)?;
            return self.typed_operand(call, call.expected);
        }
        let (result, second, default) = match call.op {
            Op::Substr => (Ty::STRING, Ty::INT, i64::MAX),
            _ => (Ty::INT, Ty::STRING, 0),
        };
        self.operand_of(call, &[Ty::STRING, Ty::UNSET])?;
        self.operand_of(call, &[second, Ty::UNSET])?;
        if call.has_more() {
            self.operand_of(call, &[Ty::INT, Ty::UNSET])?;
        } else {
            call.operands.push(self.eval.store.int(default));
        }
        self.gives(call, result)
    }

    fn dag_operator(&mut self, call: &mut Call) -> Result<Ty> {
        self.operand(call, None)?;
        if call.op != Op::MakeDag {
            self.operand_of(call, &[Ty::INT, Ty::STRING])?;
            match call.op {
                Op::SetDagName => self.operand_of(call, &[Ty::STRING, Ty::UNSET])?,
                _ => self.operand(call, None)?,
            };
            return Ok(Ty::DAG);
        }
        let values = self.operand(call, None)?;
        let types = &mut self.eval.store.types;
        let names = [types.list_of(Ty::STRING), Ty::UNSET];
        if values != Val::UNSET && self.eval.store.types.element(self.eval.store.ty(values)).is_none() {
            return Err(self.wrong(call, call.place_of_type_error(), "a list of arguments or `?`"));
        }
        self.operand_of(call, if values == Val::UNSET { &names[..1] } else { &names }).map(|_| Ty::DAG)
    }

    /// Reads an operand that declares a variable.
    fn binder(&mut self, call: &mut Call) -> Result<Sym> {
        if !call.has_more() {
            return Err(self.miscount(call));
        }
        let node = call.rest.take();
        let has_suffix = [Rule::field, Rule::slice, Rule::bit_ranges, Rule::paste, Rule::arguments, Rule::arm]
            .iter()
            .any(|&rule| call.rest.at(rule));
        if node.rule() != Rule::ident || has_suffix {
            return Err(self.error(node.pos(), format!("`!{}` needs the name of a new variable here", call.op.name())));
        }
        let name = self.name(node)?;
        let text = self.eval.store.string_of(name);
        let is_repeated = call.operands.get(2) == Some(&text);
        if self.is_field(name) || self.is_operator_variable(name) || is_repeated {
            return Err(self.error(node.pos(), format!("`{}` is already a field or variable here", node.text())));
        }
        call.operands.push(text);
        Ok(name)
    }

    fn bind(&mut self, name: Sym, ty: Ty) -> Behind {
        Behind::Operator(name, self.eval.store.var(name, ty))
    }

    /// `!foreach` and `!filter`.
    fn map(&mut self, call: &mut Call) -> Result<Ty> {
        let name = self.binder(call)?;
        let over = self.typed_operand(call, None)?;
        let types = &self.eval.store.types;
        let is_filter = call.op == Op::Filter;
        let element = match types.element(over) {
            Some(element) => element,
            None if over == Ty::DAG && !is_filter => self.gives(call, Ty::DAG)?,
            None => {
                let body = if call.has_more() { call.rest.peek().pos() } else { call.separator() };
                return Err(self.wrong(call, body, if is_filter { "a list" } else { "a list or dag" }));
            }
        };
        let mut body_type = None;
        if let Some(expected) = call.expected.filter(|_| over != Ty::DAG) {
            let Some(element) = types.element(expected) else { return self.gives(call, over) };
            body_type = Some(if is_filter { Ty::INT } else { element });
        }
        let variable = self.bind(name, element);
        if is_filter || over == Ty::DAG {
            return self.scoped(variable, |this| this.operand(call, body_type)).map(|_| over);
        }
        let result = self.scoped(variable, |this| this.typed_operand(call, body_type))?;
        Ok(self.eval.store.types.list_of(result))
    }

    fn foldl(&mut self, call: &mut Call) -> Result<Ty> {
        let ty = self.typed_operand(call, None)?;
        let over = self.typed_operand(call, None)?;
        let element =
            self.eval.store.types.element(over).ok_or_else(|| self.wrong(call, call.separator(), "a list"))?;
        let (sum, each) = (self.binder(call)?, self.binder(call)?);
        let (sum, each) = (self.bind(sum, ty), self.bind(each, element));
        if self.scoped(sum, |this| this.scoped(each, |this| this.typed_operand(call, None)))? != ty {
            let need = format!("a step of the same type as its start, `{}`", self.eval.store.type_name(ty));
            return Err(self.wrong(call, call.separator(), &need));
        }
        Ok(ty)
    }
}
