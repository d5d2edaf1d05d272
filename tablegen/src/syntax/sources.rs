//! The files that were read, and the way from a position in the spliced text back to a file, line and column.
//!
//! Positions cost nothing until a message needs one: only then are lines counted.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Excerpt, Location, Part, Report};
use crate::limits;

/// A byte offset in the spliced text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pos(pub u32);

/// A byte offset in all inclusions laid end to end, which identifies one byte of one inclusion of a file.
#[derive(Clone, Copy)]
pub(super) struct Place(pub u32);

/// Reads a file as UTF-8, without its byte-order mark.
pub(crate) fn read_source(path: &Path) -> io::Result<String> {
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > limits::SOURCE_BYTES as u64 {
        return Err(io::Error::other(format!("it is larger than the limit of {} bytes", limits::SOURCE_BYTES)));
    }
    let mut text = String::with_capacity(size as usize);
    file.take(limits::SOURCE_BYTES as u64 + 1).read_to_string(&mut text)?;
    Ok(without_byte_order_mark(text))
}

pub(super) fn without_byte_order_mark(text: String) -> String {
    text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)
}

pub(super) struct File {
    pub path: PathBuf,
    /// The last part of the path.
    pub name: String,
    pub text: Arc<String>,
    /// False for text that the caller passed in.
    pub on_disk: bool,
    pub line_starts: OnceLock<Vec<u32>>,
}

pub(super) struct Inclusion {
    pub file: usize,
    pub start: Place,
    pub included_at: Option<Place>,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub(super) files: Vec<File>,
    pub(super) inclusions: Vec<Inclusion>,
    /// Where each run of copied bytes starts, in order.
    pub(super) runs: Vec<(Pos, Place)>,
}

impl Sources {
    /// The files read from disk, each once, in the order in which they were first opened.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.on_disk).map(|file| file.path.as_path())
    }

    fn place(&self, pos: Pos) -> Place {
        let (start, place) = self.runs[self.runs.partition_point(|run| run.0.0 <= pos.0) - 1];
        Place(place.0 + (pos.0 - start.0))
    }

    fn inclusion(&self, place: Place) -> &Inclusion {
        &self.inclusions[self.inclusions.partition_point(|inclusion| inclusion.start.0 <= place.0) - 1]
    }

    /// The file, the line number, and the offsets in the file of the line and of `place`.
    fn find(&self, place: Place) -> (&File, u32, usize, usize) {
        let inclusion = self.inclusion(place);
        let file = &self.files[inclusion.file];
        let offset = file.text.floor_char_boundary((place.0 - inclusion.start.0) as usize);
        let starts = file.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', file.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        (file, line as u32, starts[line - 1] as usize, offset)
    }

    /// The file's name without its folder, and the line, which is cheaper than a [`Location`].
    pub fn line(&self, pos: Pos) -> (&str, u32) {
        let (file, line, ..) = self.find(self.place(pos));
        (&file.name, line)
    }

    pub fn location(&self, pos: Pos) -> Location {
        self.location_of(self.place(pos))
    }

    fn location_of(&self, place: Place) -> Location {
        let (file, line, line_start, offset) = self.find(place);
        // The blank that the spliced text keeps between two words stands for the second word.
        let blank = usize::from(file.text[offset..].starts_with(' '));
        let column = file.text[line_start..offset].chars().count() + blank + 1;
        Location { file: file.path.display().to_string(), line, column: column as u32 }
    }

    fn excerpt_of(&self, place: Place) -> Excerpt {
        let (file, _, line_start, _) = self.find(place);
        Excerpt::new(self.location_of(place), &file.text[line_start..])
    }

    pub fn note(&self, pos: Pos, message: impl Into<String>) -> Part {
        self.note_at(self.place(pos), message)
    }

    pub(super) fn note_at(&self, place: Place, message: impl Into<String>) -> Part {
        Part::new("note", Some(self.excerpt_of(place)), message)
    }

    /// A message at `pos`, then `notes`, then the chain of includes that leads to `pos`.
    pub fn report(&self, label: &'static str, pos: Pos, message: String, notes: Vec<Part>) -> Box<Report> {
        self.report_at(label, self.place(pos), message, notes)
    }

    pub fn error(&self, pos: Pos, message: impl Into<String>) -> Error {
        Error(self.report("error", pos, message.into(), Vec::new()))
    }

    pub(super) fn report_at(&self, label: &'static str, at: Place, text: String, mut notes: Vec<Part>) -> Box<Report> {
        const LONGEST_CHAIN: usize = 12;
        let includes = std::iter::successors(Some(at), |&place| self.inclusion(place).included_at);
        notes.extend(includes.skip(1).take(LONGEST_CHAIN).map(|place| {
            let excerpt = Excerpt { location: self.location_of(place), line: None };
            Part::new("note", Some(excerpt), "included from here")
        }));
        Box::new(Report { head: Part::new(label, Some(self.excerpt_of(at)), text), notes })
    }
}
