//! Locations, errors and warnings, and how they are rendered.
//!
//! A message owns the source lines that it shows, so it outlives the records that it is about.
//! Its first line is `FILE:LINE:COL: error: text` whenever it has a location.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::syntax::{is_word_byte, read_source};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A place in a `.td` file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The path as it was opened.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A location with the text of its line.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub location: Location,
    pub line: Option<String>,
}

impl Excerpt {
    /// The excerpt of the line that `text` starts with. A line that no person wrote is too long to show.
    pub(crate) fn new(location: Location, text: &str) -> Self {
        const LONGEST_LINE: usize = 4096;
        let line = text[..text.ceil_char_boundary(LONGEST_LINE)].lines().next();
        Self { location, line: line.filter(|line| line.len() < LONGEST_LINE).map(str::to_owned) }
    }

    fn read(location: &Location) -> Self {
        let index = (location.line as usize).checked_sub(1);
        let path = std::path::Path::new(&location.file);
        // A pipe or device that the description came from cannot be read a second time.
        let text = path.is_file().then(|| read_source(path).ok()).flatten().unwrap_or_default();
        Self::new(location.clone(), index.and_then(|index| text.lines().nth(index)).unwrap_or_default())
    }

    /// The line with the token at the column underlined.
    fn snippet(&self) -> Option<String> {
        let line = self.line.as_deref()?;
        let column = (self.location.column as usize).saturating_sub(1);
        let start = line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
        let first = line[start..].chars().next();
        let mut end = start + first.map_or(0, char::len_utf8);
        if first.is_some_and(|c| c.is_ascii_alphanumeric() || "_!$".contains(c)) {
            end += line[end..].bytes().take_while(|&byte| is_word_byte(byte)).count();
        }
        let snippet = Snippet::source(line)
            .line_start(self.location.line as usize)
            .annotation(AnnotationKind::Primary.span(start..end));
        Some(Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]))
    }
}

/// One headline, with its snippet when it has a location.
#[derive(Clone)]
pub(crate) struct Part {
    pub label: &'static str,
    pub message: String,
    pub excerpt: Option<Excerpt>,
}

impl Part {
    pub(crate) fn new(label: &'static str, excerpt: Option<Excerpt>, message: impl Into<String>) -> Self {
        Self { label, message: message.into(), excerpt }
    }

    pub(crate) fn location(&self) -> Option<&Location> {
        self.excerpt.as_ref().map(|excerpt| &excerpt.location)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(excerpt) = &self.excerpt {
            write!(f, "{}: ", excerpt.location)?;
        }
        write!(f, "{}: {}", self.label, self.message)?;
        self.excerpt.as_ref().and_then(Excerpt::snippet).map_or(Ok(()), |snippet| write!(f, "\n{snippet}"))
    }
}

/// A headline and the notes under it.
#[derive(Clone)]
pub(crate) struct Report {
    pub head: Part,
    pub notes: Vec<Part>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.head)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

/// What the two kinds of message have in common. `Debug` renders as `Display` does, so that `?` in the `main` of a
/// build script and `unwrap` both show a readable message.
macro_rules! message_type {
    ($name:ident, $label:literal) => {
        impl $name {
            /// A message at `location`. The file is read for the snippet if it can be.
            pub fn at(location: &Location, message: impl Into<String>) -> Self {
                Self::from_part(Part::new($label, Some(Excerpt::read(location)), message))
            }

            /// A message with no location.
            pub fn new(message: impl Into<String>) -> Self {
                Self::from_part(Part::new($label, None, message))
            }

            /// Adds a note at another location.
            #[must_use]
            pub fn note(mut self, location: &Location, message: impl Into<String>) -> Self {
                self.0.notes.push(Part::new("note", Some(Excerpt::read(location)), message));
                self
            }

            /// The text alone, without location, snippet or notes.
            pub fn message(&self) -> &str {
                &self.0.head.message
            }

            /// Where the message points.
            pub fn location(&self) -> Option<&Location> {
                self.0.head.location()
            }

            pub(crate) fn from_part(head: Part) -> Self {
                Self(Box::new(Report { head, notes: Vec::new() }))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    };
}

/// Why a description was refused. `Display` and `Debug` both give the rendered message.
#[derive(Clone)]
pub struct Error(pub(crate) Box<Report>);
message_type!(Error, "error");

impl std::error::Error for Error {}

impl Error {
    /// Appends a whole further message.
    pub(crate) fn followed_by(mut self, report: Report) -> Self {
        self.0.notes.push(report.head);
        self.0.notes.extend(report.notes);
        self
    }
}

/// A message that does not stop the work: a warning, or the output of a `dump` statement.
#[derive(Clone)]
pub struct Warning(pub(crate) Box<Report>);
message_type!(Warning, "warning");

impl Warning {
    /// Prints the message as `cargo::warning` lines, which is how a build script shows one.
    pub fn print_for_cargo(&self) {
        self.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
}

/// "; did you mean `x`?" for the candidate nearest to a misspelt name, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_NAME: usize = 200;
    if name.len() > LONGEST_NAME {
        return String::new();
    }
    let (lower, reach) = (name.to_lowercase(), (name.len() + 1) / 3);
    let nearest = candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= reach)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= reach)
        .min();
    nearest.map_or_else(String::new, |(_, candidate)| format!("; did you mean `{candidate}`?"))
}
