//! The operators on strings. Positions count bytes, and no result passes the limit on a string's length.

use super::Evaluator;
use crate::error::Result;
use crate::limits;
use crate::store::{Op, Printer, Sym, Val};

impl Evaluator<'_> {
    pub(super) fn fold_string_operator(&mut self, op: Op, operands: &[Val]) -> Result<Option<Val>> {
        let store = &self.store;
        let text = |index: usize| store.as_str(operands[index]);
        let is_code = |val: Val| matches!(store.op(val), Op::Code);
        let (result, code) = match op {
            Op::Interleave => {
                let (Some(list), Some(separator)) = (store.as_list(operands[0]), text(1)) else { return Ok(None) };
                let Some(joined) = self.join(list, separator)? else { return Ok(None) };
                // The first element has no say in whether the result prints as code.
                (joined, list.iter().skip(1).any(|&element| is_code(element)))
            }
            Op::Substr => {
                let (start, length) = (store.as_int_literal(operands[1]), store.as_int_literal(operands[2]));
                let (Some(whole), Some(start), Some(length)) = (text(0), start, length) else { return Ok(None) };
                (self.substring(whole, start, length)?.to_owned(), is_code(operands[0]))
            }
            Op::Find => {
                let start = store.as_int_literal(operands[2]);
                let (Some(whole), Some(part), Some(start)) = (text(0), text(1), start) else { return Ok(None) };
                let rest = &whole.as_bytes()[self.start_in(op, whole, start)?..];
                let found = memchr::memmem::find(rest, part.as_bytes()).map_or(-1, |at| start + at as i64);
                self.spend(rest.len() / 64)?;
                return Ok(Some(self.store.int(found)));
            }
            Op::Subst => {
                let (Some(old), Some(new), Some(whole)) = (text(0), text(1), text(2)) else {
                    return Ok(self.substitute_whole(operands));
                };
                if old.is_empty() {
                    return Err(self.fault("`!subst` cannot replace the empty string"));
                }
                if new.len() > old.len() {
                    self.check_text_length(whole.matches(old).count().saturating_mul(new.len() - old.len()))?;
                }
                (whole.replace(old, new), false)
            }
            Op::ToLower | Op::ToUpper => {
                let Some(whole) = text(0) else { return Ok(None) };
                (if op == Op::ToLower { whole.to_ascii_lowercase() } else { whole.to_ascii_uppercase() }, false)
            }
            Op::Match => return self.fold_match(operands[0], operands[1]),
            _ if !operands[0].is_concrete() => return Ok(None),
            _ => match store.as_def(operands[0]) {
                Some(def) => {
                    let mut shown = String::new();
                    Printer::new(store, &mut shown).up_to(limits::STRING_BYTES).def(store.def(def));
                    (shown, false)
                }
                None => (store.show_up_to(operands[0], limits::STRING_BYTES), false),
            },
        };
        self.text(&result, code).map(Some)
    }

    /// Interns a string that an operator made.
    pub(super) fn text(&mut self, text: &str, code: bool) -> Result<Val> {
        self.check_text_length(text.len())?;
        self.spend(text.len() / 64)?;
        self.check_memory()?;
        Ok(self.store.text_value(text, code))
    }

    pub(super) fn check_text_length(&self, length: usize) -> Result<()> {
        if length > limits::STRING_BYTES {
            return Err(self.fault(format!("a string is longer than the limit of {} MiB", limits::STRING_BYTES >> 20)));
        }
        Ok(())
    }

    fn join(&self, list: &[Val], separator: &str) -> Result<Option<String>> {
        let mut joined = String::new();
        for (index, &element) in list.iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            match (self.store.as_str(element), self.store.as_int(element)) {
                (Some(text), _) => joined.push_str(text),
                (_, Some(int)) => _ = Printer::new(&self.store, &mut joined).number(int),
                _ => return Ok(None),
            }
            self.check_text_length(joined.len())?;
        }
        Ok(Some(joined))
    }

    fn start_in(&self, op: Op, whole: &str, start: i64) -> Result<usize> {
        usize::try_from(start).ok().filter(|&start| start <= whole.len()).ok_or_else(|| {
            self.fault(format!("`!{}` needs a start from 0 to {}, found {start}", op.name(), whole.len()))
        })
    }

    fn substring<'a>(&self, whole: &'a str, start: i64, length: i64) -> Result<&'a str> {
        let start = self.start_in(Op::Substr, whole, start)?;
        if length < 0 {
            return Err(self.fault(format!("`!substr` needs a length of 0 or more, found {length}")));
        }
        let end = start + length.min((whole.len() - start) as i64) as usize;
        whole
            .get(start..end)
            .ok_or_else(|| self.fault(format!("`!substr` of bytes {start} to {end} cuts a character in two")))
    }

    /// `!subst` on three records or three variables, where the last is replaced whole or not at all.
    fn substitute_whole(&self, operands: &[Val]) -> Option<Val> {
        let all = |op: Op| operands.iter().all(|&operand| self.store.op(operand) == op);
        let same = self.store.get(operands[0]).data == self.store.get(operands[2]).data;
        (all(Op::Def) || all(Op::Var)).then(|| operands[if same { 1 } else { 2 }])
    }

    fn fold_match(&mut self, text: Val, pattern: Val) -> Result<Option<Val>> {
        let (Some(text), Some(pattern)) = (self.store.as_sym(text), self.store.as_sym(pattern)) else {
            return Ok(None);
        };
        self.compile_pattern(pattern)?;
        self.spend(self.store.symbols.text(text).len())?;
        Ok(Some(Val::bit(self.patterns[&pattern].is_match(self.store.symbols.text(text)))))
    }

    /// Makes sure that `Evaluator::patterns` has the POSIX extended regular expression `pattern`.
    pub(super) fn compile_pattern(&mut self, pattern: Sym) -> Result<()> {
        if !self.patterns.contains_key(&pattern) {
            let text = self.store.symbols.text(pattern);
            let regex = regex_lite::RegexBuilder::new(&from_posix(text)).dot_matches_new_line(true).build();
            let regex = regex.map_err(|cause| self.fault(format!("`{text}` is not a regular expression: {cause}")))?;
            self.patterns.insert(pattern, regex);
        }
        Ok(())
    }
}

/// Rewrites what POSIX reads differently: a backslash makes any character literal and is itself literal in brackets,
/// and a brace is literal unless a count follows.
fn from_posix(pattern: &str) -> String {
    let literal = |c: char| regex_lite::escape(c.encode_utf8(&mut [0; 4]));
    let (mut out, mut rest) = (String::new(), pattern);
    // Where the members of an open bracket expression start in `out`.
    let mut members: Option<usize> = None;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match (c, members) {
            ('\\', None) if !rest.is_empty() => {
                let (escaped, after) = rest.split_at(rest.ceil_char_boundary(1));
                out += &regex_lite::escape(escaped);
                rest = after;
            }
            ('{', None) if !rest.starts_with(|next: char| next.is_ascii_digit()) => out += &literal(c),
            ('[', None) => {
                let negated = rest.strip_prefix('^');
                out += if negated.is_some() { "[^" } else { "[" };
                (rest, members) = (negated.unwrap_or(rest), Some(out.len()));
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let (class, after) = rest.split_once(":]").unwrap_or_default();
                out.extend(["[", class, ":]"]);
                rest = after;
            }
            (']', Some(start)) if out.len() > start => {
                out.push(c);
                members = None;
            }
            ('\\' | '[' | ']' | '&' | '~', Some(_)) => out += &literal(c),
            _ => out.push(c),
        }
    }
    out
}
