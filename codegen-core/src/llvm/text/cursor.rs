//! The tokens of the text form, taken straight from the bytes.
//!
//! The cursor always rests on the first byte of a token: whatever takes a token also takes the blanks and comments
//! after it. So looking ahead is one load, and going back is one assignment.

use bumpalo::Bump;

use super::names::Name;
use crate::ir::Align;
use crate::{Diagnostic, Result};

/// A byte of a keyword, a name or a label.
const NAME: u8 = 1;
/// A blank, or a byte that may open a comment.
const TRIVIA: u8 = 2;
/// A byte that matters while metadata is skipped.
const STRUCTURE: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'$' | b'.' | b'_' | b'-' => NAME,
            b' ' | b'\t' | b'\n' | b'\r' => TRIVIA,
            b';' | b'/' => TRIVIA | STRUCTURE,
            b'(' | b')' | b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'"' | b'!' | b',' => STRUCTURE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

pub struct Cursor<'a> {
    text: &'a [u8],
    position: usize,
    /// Holds the strings that had escapes.
    arena: &'a Bump,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], arena: &'a Bump) -> Self {
        let mut cursor = Cursor { text, position: 0, arena };
        cursor.advance(if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
        cursor
    }

    #[inline(always)]
    pub fn offset(&self) -> u32 {
        self.position as u32
    }

    /// Goes to the token at an offset that [`Self::offset`] gave.
    #[inline(always)]
    pub fn seek(&mut self, offset: u32) {
        self.position = offset as usize;
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.position..).unwrap_or_default()
    }

    #[inline(always)]
    fn byte(&self, position: usize) -> u8 {
        self.text.get(position).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte(self.position)
    }

    #[inline(always)]
    pub fn peek_at(&self, distance: usize) -> u8 {
        self.byte(self.position + distance)
    }

    /// Takes a token of `length` bytes.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.rest_at(self.position + length);
    }

    #[inline(always)]
    fn rest_at(&mut self, position: usize) {
        // Nearly always the next token follows at once, after one space, or after the usual indent.
        self.position = match self.text.get(position..position + 4) {
            Some(&[b' ', next, ..]) if !is(TRIVIA, next) => position + 1,
            Some(&[next, ..]) if !is(TRIVIA, next) => position,
            Some(&[b'\n', b' ', b' ', next]) if !is(TRIVIA, next) => position + 3,
            _ => self.after_trivia(position),
        };
    }

    /// The next eight bytes, the first in the lowest place. Near the end of the input they are all zero.
    #[inline(always)]
    fn window(&self, position: usize) -> u64 {
        self.text.get(position..position + 8).and_then(|bytes| bytes.try_into().ok()).map_or(0, u64::from_le_bytes)
    }

    /// A shortcut that takes up to seven bytes spelled exactly so, which end between tokens, if `next` likes the first
    /// byte of the token after them.
    #[inline(always)]
    pub fn eat_exactly(&mut self, spelling: &str, next: impl FnOnce(u8) -> bool) -> bool {
        let window = self.window(self.position).to_le_bytes();
        let following = window[spelling.len()];
        let found = window.starts_with(spelling.as_bytes()) && !is(TRIVIA, following) && next(following);
        if found {
            self.position += spelling.len();
        }
        found
    }

    /// The text from `start` to the next token.
    pub fn since(&self, start: u32) -> &'a [u8] {
        &self.text[start as usize..self.position]
    }

    fn after_trivia(&self, mut position: usize) -> usize {
        loop {
            match self.text.get(position..).unwrap_or_default() {
                [b'\n', b' ', b' ', ..] => position += 3,
                [b' ', b' ', b' ', b' ', ..] => position += 4,
                [b' ' | b'\t' | b'\n' | b'\r', ..] => position += 1,
                rest @ [b';', ..] => position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
                    Some(length) => position += length + 4,
                    None => return position,
                },
                _ => return position,
            }
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    /// Takes a comma, unless metadata follows it.
    #[inline(always)]
    pub fn eat_list_comma(&mut self) -> bool {
        let start = self.position;
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.position = start;
        }
        found
    }

    /// Before each item of a list that ends in `close`: whether there is one. Takes the comma or `close`.
    #[inline(always)]
    pub fn next_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected_in_list(close))
        }
    }

    #[inline(always)]
    fn run_from(&self, start: usize) -> &'a [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        &rest[..rest.iter().position(|&byte| !is(NAME, byte)).unwrap_or(rest.len())]
    }

    /// The next token if it is a word, and otherwise nothing.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        self.run_from(self.position)
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek() == word.as_bytes()[0]
            && self.rest().starts_with(word.as_bytes())
            && !is(NAME, self.peek_at(word.len()));
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    /// Takes the next word if `meaning` knows it.
    #[inline]
    pub fn eat_known<T>(&mut self, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        meaning(word).inspect(|_| self.advance(word.len()))
    }

    /// Takes a token made of `prefix` bytes and a decimal number that fits in 64 bits.
    #[inline(always)]
    pub fn eat_number(&mut self, prefix: usize) -> Option<u64> {
        let start = self.position + prefix;
        if let Some(bytes) = self.text.get(start..).and_then(|rest| rest.first_chunk::<8>()) {
            let mut number = 0;
            for (length, &byte) in bytes.iter().enumerate() {
                if byte.is_ascii_digit() {
                    number = 10 * number + u64::from(byte - b'0');
                } else if length > 0 && !is(NAME, byte) {
                    self.rest_at(start + length);
                    return Some(number);
                } else {
                    return None;
                }
            }
        }
        self.eat_long_number(start)
    }

    #[inline(never)]
    fn eat_long_number(&mut self, start: usize) -> Option<u64> {
        let word = self.run_from(start);
        let number = str::from_utf8(word).ok()?.parse().ok()?;
        self.rest_at(start + word.len());
        Some(number)
    }

    /// Takes a token made of `prefix` bytes and a decimal number that fits in `T`.
    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self, prefix: usize) -> Result<T> {
        let start = self.position;
        self.eat_number(prefix).and_then(|number| T::try_from(number).ok()).ok_or_else(|| {
            self.position = start;
            self.expected_number(size_of::<T>() * 8)
        })
    }

    /// The number after `align`.
    #[inline]
    pub fn alignment(&mut self) -> Result<Align> {
        let start = self.offset();
        match self.number::<u64>(0)? {
            bytes if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(Align::of(bytes)),
            _ => Err(Diagnostic::at(start, "an alignment must be a power of two, and at most 2^32")),
        }
    }

    /// Takes a token made of `prefix` bytes and a name: a number, a word or a string.
    #[inline(always)]
    pub fn name(&mut self, prefix: usize) -> Result<Name<'a>> {
        if self.peek_at(prefix).is_ascii_digit() {
            return self.number(prefix).map(Name::Number);
        }
        let word = self.run_from(self.position + prefix);
        if word.is_empty() {
            return self.quoted_name(prefix).map(Name::Text);
        }
        self.advance(prefix + word.len());
        Ok(Name::Text(word))
    }

    fn quoted_name(&mut self, prefix: usize) -> Result<&'a [u8]> {
        let start = self.offset();
        if self.peek_at(prefix) != b'"' {
            return Err(self.expected("a name"));
        }
        self.position += prefix;
        let name = self.string()?;
        if name.is_empty() || name.contains(&0) {
            return Err(Diagnostic::at(start, "a name cannot be empty or hold a zero byte"));
        }
        Ok(name)
    }

    /// Takes `name:`.
    pub fn eat_label(&mut self) -> Result<Option<Name<'a>>> {
        let word = self.peek_word();
        let name = if self.peek() == b'"' {
            Name::Text(self.quoted_name(0)?)
        } else if word.is_empty() || self.peek_at(word.len()) != b':' {
            return Ok(None);
        } else if word.iter().all(u8::is_ascii_digit) {
            Name::Number(self.number(0)?)
        } else {
            self.position += word.len();
            Name::Text(word)
        };
        self.expect(b':')?;
        Ok(Some(name))
    }

    /// Takes `!name`, which may hold escapes.
    #[inline]
    pub fn metadata_name(&mut self) -> Result<&'a [u8]> {
        let rest = self.text.get(self.position + 1..).unwrap_or_default();
        let length = rest.iter().position(|&byte| !is(NAME, byte) && byte != b'\\').unwrap_or(rest.len());
        if self.peek() != b'!' || length == 0 || rest[0].is_ascii_digit() {
            return Err(self.expected("the name of metadata"));
        }
        self.advance(1 + length);
        Ok(self.unescape(&rest[..length]))
    }

    /// Takes a string, and gives its contents as they are written.
    pub fn raw_string(&mut self) -> Result<&'a [u8]> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a string")) };
        let length = memchr::memchr(b'"', rest).ok_or_else(|| self.error("the string has no closing quote"))?;
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        self.raw_string().map(|raw| self.unescape(raw))
    }

    fn unescape(&self, mut raw: &'a [u8]) -> &'a [u8] {
        let mut bytes = bumpalo::collections::Vec::new_in(self.arena);
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        while let Some(plain) = memchr::memchr(b'\\', raw) {
            let (byte, length) = match raw[plain + 1..] {
                [b'\\', ..] => (b'\\', 2),
                [high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => (high << 4 | low, 3),
                _ => (b'\\', 1),
            };
            bytes.reserve(raw.len());
            bytes.extend_from_slice_copy(&raw[..plain]);
            bytes.push(byte);
            raw = &raw[plain + length..];
        }
        if bytes.is_empty() {
            return raw;
        }
        bytes.extend_from_slice_copy(raw);
        bytes.into_bump_slice()
    }

    /// Skips to the next bracket, comma, string or `!`.
    pub fn skip_plain(&mut self) {
        loop {
            let rest = self.rest();
            self.position += rest.iter().position(|&byte| is(STRUCTURE, byte)).unwrap_or(rest.len());
            let next = if is(TRIVIA, self.peek()) { self.after_trivia(self.position) } else { return };
            if std::mem::replace(&mut self.position, next) == next {
                return;
            }
        }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.offset(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.rest() {
            [] => "the end of the input".to_owned(),
            [b'/', b'*', ..] => "a comment that never ends".to_owned(),
            [b'"', ..] => "a string".to_owned(),
            [first, ..] if !first.is_ascii_graphic() => format!("the byte {first:#04x}"),
            rest @ [first, ..] => {
                let has_tail = is(NAME, *first) || b"%@!#".contains(first);
                let length = 1 + if has_tail { self.run_from(self.position + 1).len() } else { 0 };
                format!("`{}`", rest[..length.min(60)].escape_ascii())
            }
        };
        self.error(format!("expected {what}, found {found}"))
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Diagnostic {
        self.expected(&format!("`{}`", char::from(byte)))
    }

    #[cold]
    fn expected_in_list(&self, close: u8) -> Diagnostic {
        self.expected(&format!("`,` or `{}`", char::from(close)))
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Diagnostic {
        self.expected(&format!("`{word}`"))
    }

    #[cold]
    fn expected_number(&self, bits: usize) -> Diagnostic {
        self.expected(&format!("a number of at most {bits} bits"))
    }
}
