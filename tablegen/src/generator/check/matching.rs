//! Tries a rule on a whole case at once. What cannot be told counts as unknown, so "certain" is never said wrongly.

use super::case::{ACCESS_BITS, ALIGNMENT, Case, FLAGS, Fact, Known, ORDERING, Question, SCOPE, SPACE};
use super::machine::{Machine, Mask};
use crate::generator::rules::{Expr, Path, Test, Variant};

/// Whether a variant matches the nodes of a case.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// None: their shape or their types differ.
    OtherShape,
    /// None: a guard fails, or this table has no row.
    Fails(Option<usize>),
    Certain,
    /// Some. `question` would settle a part of the doubt, and `lasting` is whether there is a part that none would.
    Open {
        question: Option<Question>,
        lasting: bool,
    },
}

pub struct Trial<'t> {
    machine: &'t Machine<'t>,
    case: &'t Case,
    mask: Mask,
    /// The types of values that lie deeper than the operands.
    inner: &'t [(&'t Path, usize)],
    /// Where the pattern's root is: an operand matcher starts at an operand.
    prefix: &'t [u8],
    /// What the current expression has run into.
    asked: Option<Question>,
    question: Option<Question>,
    lasting: bool,
    failure: Option<Option<usize>>,
}

impl<'t> Trial<'t> {
    pub fn new(machine: &'t Machine<'t>, case: &'t Case, mask: Mask, inner: &'t [(&'t Path, usize)]) -> Self {
        Trial { machine, case, mask, inner, prefix: &[], asked: None, question: None, lasting: false, failure: None }
    }

    pub fn run(&mut self, variant: &Variant) -> Verdict {
        for (test, answers) in &variant.tests {
            match self.answer(test, answers) {
                Some(true) => {}
                Some(false) => return Verdict::OtherShape,
                None => self.lasting = true,
            }
        }
        for condition in &variant.conditions {
            self.asked = None;
            match self.number(condition) {
                Some(0) => return Verdict::Fails(self.failure.flatten()),
                Some(_) => {}
                None => self.doubt(),
            }
        }
        for capture in &variant.captures {
            self.asked = None;
            self.number(capture);
        }
        match (self.failure, self.question, self.lasting) {
            (Some(table), ..) => Verdict::Fails(table),
            (None, None, false) => Verdict::Certain,
            (None, question, lasting) => Verdict::Open { question, lasting },
        }
    }

    fn doubt(&mut self) {
        self.lasting |= self.asked.is_none();
        self.question = self.question.or(self.asked);
    }

    /// `None` for the root, and the index for an operand. Any other value has no place in the case.
    fn place(&self, path: &[u8]) -> Option<Option<u8>> {
        match (self.prefix, path) {
            ([], []) => Some(None),
            ([], &[index]) | (&[index], []) => Some(Some(index)),
            _ => None,
        }
    }

    pub fn ty(&self, path: &[u8]) -> Option<usize> {
        match self.place(path) {
            Some(None) => self.case.results.first().copied(),
            Some(Some(index)) => self.case.operands.get(usize::from(index)).map(|operand| operand.0),
            None => self.inner.iter().find(|entry| entry.0.strip_prefix(self.prefix) == Some(path)).map(|e| e.1),
        }
    }

    pub fn known(&self, path: &[u8]) -> Known {
        let operand = self.place(path).flatten().and_then(|index| self.case.operands.get(usize::from(index)));
        operand.map_or(Known::Nothing, |operand| operand.1)
    }

    fn answer(&self, test: &Test, answers: &[i64]) -> Option<bool> {
        let answer = match test {
            Test::Type(path) => self.ty(path)? as i64,
            Test::Opcode(path) if self.place(path)?.is_none() => return Some(true),
            Test::Opcode(path) if self.known(path) == Known::Nothing => return None,
            Test::Opcode(_) => self.machine.description.opcode("imm")? as i64,
            Test::OperandCount(path) => self.place(path)?.is_none().then_some(self.case.operands.len() as i64)?,
            Test::Number(path) => self.constant(path)?,
        };
        Some(answers.contains(&answer))
    }

    fn constant(&self, path: &[u8]) -> Option<i64> {
        if let Known::Number(number) = self.known(path) { Some(number) } else { None }
    }

    /// The value of an expression, if it is the same for the whole case.
    pub fn number(&mut self, expression: &Expr) -> Option<i64> {
        match expression {
            Expr::Literal(number) => Some(*number),
            Expr::Type(index) => Some(*index as i64),
            Expr::Number(path) => self.constant(path),
            Expr::Value(_) | Expr::IsFloat(..) => None,
            Expr::Builtin(name, operands) => self.builtin(name, operands),
            Expr::AllOf(operands) => self.any(operands, false).map(|found| (!found).into()),
            Expr::AnyOf(operands) => self.any(operands, true).map(i64::from),
            Expr::NoneOf(operands) => self.any(operands, true).map(|found| (!found).into()),
            Expr::Lookup(table, operands) => self.look_up(*table, operands),
            Expr::Rust(_, operands) => {
                self.all(operands);
                None
            }
            Expr::Matched { matcher, value, part: 0 } => {
                self.match_operand(*matcher, value);
                None
            }
            Expr::Matched { .. } => None,
        }
    }

    /// Every operand is evaluated, since a lookup that fails anywhere fails the rule.
    fn all(&mut self, operands: &[Expr]) -> Vec<Option<i64>> {
        operands.iter().map(|operand| self.number(operand)).collect()
    }

    /// Whether some operand has the truth value `wanted`.
    fn any(&mut self, operands: &[Expr], wanted: bool) -> Option<bool> {
        let values = self.all(operands);
        let is_found = values.iter().flatten().any(|&value| (value != 0) == wanted);
        (is_found || !values.contains(&None)).then_some(is_found)
    }

    fn ask(&mut self, question: Question) -> Option<i64> {
        self.asked.get_or_insert(question);
        None
    }

    fn builtin(&mut self, name: &str, operands: &[Expr]) -> Option<i64> {
        match (name, operands) {
            ("holds", &[Expr::Literal(id)]) => match self.machine.holds[id as usize] & self.mask {
                0 => Some(0),
                holding if holding == self.mask => Some(1),
                _ => self.ask(Question::Predicate(id as usize)),
            },
            ("same_type", [Expr::Value(a), Expr::Value(b)]) => Some((self.ty(a)? == self.ty(b)?).into()),
            ("bit_width", [Expr::Value(path)]) => Some(self.machine.bits(self.ty(path)?).into()),
            ("type_of", [Expr::Value(path)]) => Some(self.ty(path)? as i64),
            ("is_constant", [Expr::Value(path)]) => (self.known(path) != Known::Nothing).then_some(1),
            ("unsigned", [Expr::Value(path)]) => self.constant(path).filter(|&number| number >= 0),
            ("at_most", [Expr::Builtin(fact, of), Expr::Literal(bound)]) if fact == "active_bits" => {
                (self.builtin("bit_width", of)? <= *bound).then_some(1)
            }
            (_, [Expr::Value(path)]) => self.fact(name, self.place(path)?),
            (_, []) => self.fact(name, None),
            _ => match (name, &self.all(operands)[..]) {
                ("choose", &[Some(condition), a, b]) => {
                    if condition != 0 {
                        a
                    } else {
                        b
                    }
                }
                ("equal", &[a, b]) => Some((a? == b?).into()),
                ("less", &[a, b]) => Some((a? < b?).into()),
                ("at_most", &[a, b]) => Some((a? <= b?).into()),
                ("add", &[a, b]) => a?.checked_add(b?),
                ("sub", &[a, b]) => a?.checked_sub(b?),
                ("mul", &[a, b]) => a?.checked_mul(b?),
                ("and", &[a, b]) => Some(a? & b?),
                ("or", &[a, b]) => Some(a? | b?),
                _ => None,
            },
        }
    }

    fn fact(&mut self, name: &str, operand: Option<u8>) -> Option<i64> {
        let given = [SPACE, ACCESS_BITS].into_iter().find(|fact| *fact == (name, operand));
        if let Some(fact) = given {
            return self.case.fact(fact);
        }
        let of_access = [ORDERING, SCOPE, ALIGNMENT].into_iter().find(|fact| *fact == (name, operand));
        let fact: Fact = of_access.or_else(|| Some((*FLAGS.iter().find(|flag| **flag == name)?, operand)))?;
        self.case.fact(fact).or_else(|| self.ask(Question::Fact(fact)))
    }

    fn look_up(&mut self, table: usize, operands: &[Expr]) -> Option<i64> {
        let keys = self.all(operands);
        let mut is_first = true;
        for row in &self.machine.tables[table] {
            let mut named = row.keys.iter().zip(&keys).filter(|(column, _)| !column.is_empty());
            if named.clone().all(|(column, key)| key.is_none_or(|key| column.contains(&key))) {
                if named.all(|(_, key)| key.is_some()) {
                    return is_first.then_some(row.value);
                }
                is_first = false;
            }
        }
        if is_first {
            self.failure.get_or_insert(Some(table));
        } else if self.machine.description.model.tables[table].partial {
            self.doubt();
        }
        None
    }

    fn match_operand(&mut self, matcher: usize, path: &[u8]) {
        let prefix = [self.prefix, path].concat();
        let (mut is_possible, mut asked) = (false, None);
        // The alternative that takes anything is usually the last.
        for alternative in self.machine.sets.matchers[matcher].iter().rev() {
            let mut trial = Trial { prefix: &prefix, ..Trial::new(self.machine, self.case, self.mask, self.inner) };
            match trial.run(alternative) {
                Verdict::Certain => return,
                Verdict::Open { question, lasting } => {
                    is_possible = true;
                    asked = asked.or(question.filter(|_| !lasting));
                }
                Verdict::OtherShape | Verdict::Fails(_) => {}
            }
        }
        self.asked = asked;
        if is_possible { self.doubt() } else { self.failure = self.failure.or(Some(None)) }
    }
}
