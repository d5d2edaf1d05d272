//! Why a module was refused, with the place in its text.

use std::fmt::{self, Display};

use tdforge_codegen_core::Diagnostic;

/// A longer line is cut around the place of the error.
const EXCERPT_CHARS: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// `None` for an error in the request, or in the module as a whole.
    pub position: Option<Position>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The text of the line before the place, and from the place on.
    excerpt: [String; 2],
}

impl Error {
    pub(crate) fn new(diagnostic: &Diagnostic, source: &[u8]) -> Error {
        let position = diagnostic.offset().map(|offset| Position::new(source, offset as usize));
        Error { message: diagnostic.message().to_owned(), position, notes: diagnostic.notes().to_vec() }
    }

    /// The whole message for an input called `name`. Its first line is `NAME:LINE:COL: error: ...`.
    pub fn display(&self, name: impl Display) -> impl Display {
        fmt::from_fn(move |f| {
            match &self.position {
                Some(Position { line, column, excerpt: [before, after] }) => {
                    write!(f, "{name}:{line}:{column}: error: {}\n{before}{after}\n", self.message)?;
                    write!(f, "{:1$}^", "", before.chars().count())?;
                }
                None => write!(f, "{name}: error: {}", self.message)?,
            }
            self.notes.iter().try_for_each(|note| write!(f, "\nnote: {note}"))
        })
    }
}

impl Position {
    fn new(source: &[u8], offset: usize) -> Position {
        let (before, after) = source.split_at(offset.min(source.len()));
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let before = String::from_utf8_lossy(&before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..]);
        let after = String::from_utf8_lossy(&after[..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())]);
        let before = before.trim_start_matches('\u{feff}');
        let column = before.chars().count() + 1;
        let shown = |text: &str, skip: usize| {
            text.chars().skip(skip).take(EXCERPT_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect()
        };
        Position {
            line,
            column,
            excerpt: [shown(before, (column - 1).saturating_sub(EXCERPT_CHARS)), shown(&after, 0)],
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display("<input>").fmt(f)
    }
}

impl std::error::Error for Error {}
