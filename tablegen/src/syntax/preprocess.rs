//! Splices a root file and its includes into one text, obeying `#ifdef` and dropping comments.
//!
//! The result has a blank only where two tokens would otherwise run together, so the grammar never skips white space.
//! Every string and code block in it is closed and well formed, and brackets nest no deeper than the limit.
//! A mistake ends the text and is handed on, so that it is reported only if nothing before it is wrong.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_word_byte;
use super::sources::{File, Inclusion, Place, Pos, Sources, read_source, without_byte_order_mark};
use crate::error::{Error, Result};
use crate::limits;

pub(crate) struct Spliced {
    pub text: String,
    /// What cut the text short.
    pub error: Option<Error>,
}

pub(crate) fn is_macro_name(name: &str) -> bool {
    name.bytes().all(is_word_byte) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// Preprocesses the file at `path`, or `text` under that name.
pub(crate) fn preprocess(
    path: &Path,
    text: Option<&str>,
    include_dirs: &[PathBuf],
    macros: &[String],
) -> Result<(Sources, Spliced)> {
    let root = match text {
        Some(text) if text.len() > limits::SOURCE_BYTES => return Err(Error::new(too_much_source())),
        Some(text) => without_byte_order_mark(text.to_owned()),
        None => read_source(path).map_err(|cause| Error::new(cannot_read(path, &cause)))?,
    };
    let end_of_root = Place(root.len() as u32);
    let mut splicer = Splicer {
        include_dirs,
        macros: macros.iter().cloned().collect(),
        sources: Sources::default(),
        file_by_name: FxHashMap::default(),
        open_files: Vec::new(),
        out: String::with_capacity(root.len()),
        next_place: 0,
        nesting: 0,
    };
    let file = splicer.add_file(path.to_owned(), root, text.is_none());
    let error = splicer.splice(file, None).err();
    splicer.sources.runs.push((Pos(splicer.out.len() as u32), end_of_root));
    Ok((splicer.sources, Spliced { text: splicer.out, error }))
}

fn cannot_read(path: &Path, cause: &std::io::Error) -> String {
    format!("cannot read `{}`: {cause}", path.display())
}

fn too_much_source() -> String {
    format!("the source is larger than the limit of {} bytes", limits::SOURCE_BYTES)
}

#[derive(Clone, Copy, PartialEq)]
enum Directive {
    Ifdef,
    Ifndef,
    Else,
    Endif,
    Define,
}

/// An `#ifdef` or `#ifndef` that is not yet closed.
struct Region {
    opened_at: usize,
    /// Whether the text around the region is kept.
    outer_kept: bool,
    taken: bool,
    has_else: bool,
}

/// The position in one inclusion of a file.
struct Scan<'t> {
    text: &'t str,
    bytes: &'t [u8],
    at: usize,
    start: u32,
    regions: Vec<Region>,
}

impl Scan<'_> {
    #[inline(always)]
    fn byte(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.bytes.len() { self.bytes[self.at + ahead] } else { b'\n' }
    }

    #[inline(always)]
    fn done(&self) -> bool {
        self.at >= self.bytes.len()
    }

    #[inline(always)]
    fn place(&self, offset: usize) -> Place {
        Place(self.start + offset as u32)
    }

    fn kept(&self) -> bool {
        self.regions.last().is_none_or(|region| region.outer_kept && region.taken)
    }

    fn skip_to_line_end(&mut self) {
        self.at = memchr::memchr2(b'\n', b'\r', &self.bytes[self.at..]).map_or(self.bytes.len(), |n| self.at + n);
    }

    fn word_at(&self, start: usize) -> &str {
        let length = self.bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        &self.text[start..start + length]
    }

    /// Takes the directive that starts here, if one does.
    fn directive(&mut self) -> Option<Directive> {
        if self.byte(0) != b'#' {
            return None;
        }
        let word = self.word_at(self.at + 1);
        let directive = match word {
            "ifdef" => Directive::Ifdef,
            "ifndef" => Directive::Ifndef,
            "else" => Directive::Else,
            "endif" => Directive::Endif,
            "define" => Directive::Define,
            _ => return None,
        };
        let length = word.len() + 1;
        let ends = matches!(
            (self.byte(length), self.byte(length + 1)),
            (b' ' | b'\t' | b'\n' | b'\r', _) | (b'/', b'/' | b'*')
        );
        self.at += if ends { length } else { 0 };
        ends.then_some(directive)
    }
}

struct Splicer<'a> {
    include_dirs: &'a [PathBuf],
    macros: FxHashSet<String>,
    sources: Sources,
    file_by_name: FxHashMap<String, usize>,
    open_files: Vec<usize>,
    out: String,
    next_place: usize,
    nesting: usize,
}

impl Splicer<'_> {
    fn error(&self, place: Place, message: impl Into<String>) -> Error {
        Error(self.sources.report_at("error", place, message.into(), Vec::new()))
    }

    fn add_file(&mut self, path: PathBuf, text: String, on_disk: bool) -> usize {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.sources.files.push(File { path, name, text: Arc::new(text), on_disk, line_starts: OnceLock::new() });
        self.sources.files.len() - 1
    }

    fn splice(&mut self, file: usize, included_at: Option<Place>) -> Result<()> {
        let text = Arc::clone(&self.sources.files[file].text);
        let start = self.next_place as u32;
        self.next_place += text.len() + 1;
        self.sources.inclusions.push(Inclusion { file, start: Place(start), included_at });
        self.open_files.push(file);
        let mut scan = Scan { text: &text, bytes: text.as_bytes(), at: 0, start, regions: Vec::new() };
        loop {
            self.skip_blanks(&mut scan)?;
            if scan.done() {
                break;
            }
            self.copy_run(&mut scan)?;
        }
        self.open_files.pop();
        let Some(region) = scan.regions.last() else { return Ok(()) };
        let opened = self.sources.note_at(scan.place(region.opened_at), "the region starts here");
        let message = "the file ends without the `#endif` of an open region".to_owned();
        Err(Error(self.sources.report_at("error", scan.place(text.len()), message, vec![opened])))
    }

    /// Skips white space, comments, directives and the regions that they turn off.
    fn skip_blanks(&mut self, scan: &mut Scan) -> Result<()> {
        let mut line_start = scan.at == 0;
        let mut kept = true;
        while !scan.done() {
            let at = scan.at;
            match scan.bytes[at] {
                b' ' | b'\t' | 0 => scan.at += 1,
                b'\n' | b'\r' => (scan.at, line_start) = (at + 1, true),
                b'/' if scan.byte(1) == b'/' => scan.skip_to_line_end(),
                b'/' if scan.byte(1) == b'*' => self.skip_comment(scan)?,
                byte => match if byte == b'#' && line_start { scan.directive() } else { None } {
                    Some(directive) => {
                        self.obey(scan, directive, at)?;
                        kept = scan.kept();
                    }
                    None if kept => break,
                    None => scan.skip_to_line_end(),
                },
            }
        }
        Ok(())
    }

    fn skip_comment(&self, scan: &mut Scan) -> Result<()> {
        let (start, mut depth) = (scan.at, 0);
        while !scan.done() {
            match (scan.byte(0), scan.byte(1)) {
                (b'/', b'*') => (scan.at, depth) = (scan.at + 2, depth + 1),
                (b'*', b'/') => (scan.at, depth) = (scan.at + 2, depth - 1),
                _ => scan.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
        Err(self.error(scan.place(start), "this comment has no closing `*/`"))
    }

    fn obey(&mut self, scan: &mut Scan, directive: Directive, at: usize) -> Result<()> {
        let (place, kept) = (scan.place(at), scan.kept());
        match directive {
            Directive::Define if !kept => scan.skip_to_line_end(),
            Directive::Define => {
                let name = self.macro_name(scan)?;
                self.macros.insert(name);
            }
            Directive::Ifdef | Directive::Ifndef => {
                let taken = self.macros.contains(&self.macro_name(scan)?) == (directive == Directive::Ifdef);
                scan.regions.push(Region { opened_at: at, outer_kept: kept, taken, has_else: false });
            }
            Directive::Else => match scan.regions.last_mut() {
                None => return Err(self.error(place, "this `#else` has no `#ifdef` or `#ifndef` in its file")),
                Some(region) if region.has_else => return Err(self.error(place, "this region already has an `#else`")),
                Some(region) => (region.taken, region.has_else) = (!region.taken, true),
            },
            Directive::Endif => {
                if scan.regions.pop().is_none() {
                    return Err(self.error(place, "this `#endif` has no `#ifdef` or `#ifndef` in its file"));
                }
            }
        }
        loop {
            match (scan.byte(0), scan.byte(1)) {
                (b' ' | b'\t', _) => scan.at += 1,
                (b'/', b'*') => self.skip_comment(scan)?,
                (b'\n' | b'\r', _) | (b'/', b'/') => return Ok(()),
                _ => return Err(self.error(scan.place(scan.at), "only a comment may follow a directive on its line")),
            }
        }
    }

    fn macro_name(&self, scan: &mut Scan) -> Result<String> {
        while matches!(scan.byte(0), b' ' | b'\t') {
            scan.at += 1;
        }
        let name = scan.word_at(scan.at).to_owned();
        if !is_macro_name(&name) {
            return Err(self.error(scan.place(scan.at), "expected a macro name"));
        }
        scan.at += name.len();
        Ok(name)
    }

    /// Copies tokens up to the next blank or comment, or follows an `include`.
    fn copy_run(&mut self, scan: &mut Scan) -> Result<()> {
        let start = scan.at;
        let scanned = self.scan_run(scan);
        if scan.at > start {
            self.copy(scan, start);
        }
        if scanned? { self.include(scan) } else { Ok(()) }
    }

    /// Moves past a run of tokens, and says whether it stopped at the word `include`.
    fn scan_run(&mut self, scan: &mut Scan) -> Result<bool> {
        let bytes = scan.bytes;
        while scan.at < bytes.len() {
            let at = scan.at;
            let mut end = at + 1;
            match bytes[at] {
                b' ' | b'\t' | b'\n' | b'\r' | 0 => break,
                b'/' if matches!(scan.byte(1), b'/' | b'*') => break,
                b'"' => end = self.string_end(scan)?,
                b'[' if scan.byte(1) == b'{' => match memchr::memmem::find(&bytes[at + 2..], b"}]") {
                    Some(length) => end = at + length + 4,
                    None => return Err(self.error(scan.place(at), "this code block has no closing `}]`")),
                },
                b'(' | b'[' | b'{' | b'<' => {
                    self.nesting += 1;
                    if self.nesting > limits::NESTING {
                        let message = format!("brackets nest deeper than the limit of {}", limits::NESTING);
                        return Err(self.error(scan.place(at), message));
                    }
                }
                b')' | b']' | b'}' | b'>' => self.nesting = self.nesting.saturating_sub(1),
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'!' => {
                    while end < bytes.len() && is_word_byte(bytes[end]) {
                        end += 1;
                    }
                    if bytes[at] == b'i' && &bytes[at..end] == b"include" {
                        return Ok(true);
                    }
                }
                _ => {}
            }
            scan.at = end;
        }
        Ok(false)
    }

    /// Appends the bytes from `start` to the scan's position, after a blank if they would join the previous token.
    fn copy(&mut self, scan: &Scan, start: usize) {
        let first = scan.bytes[start];
        let joins = match self.out.as_bytes() {
            [.., b'!' | b'$'] => true,
            [.., b'-' | b'+'] => first.is_ascii_digit(),
            [.., b'['] => first == b'{',
            [.., b'.'] => first == b'.',
            [.., last] => is_word_byte(*last) && is_word_byte(first),
            [] => false,
        };
        if joins {
            self.sources.runs.push((Pos(self.out.len() as u32), scan.place(start)));
            self.out.push(' ');
        }
        self.sources.runs.push((Pos(self.out.len() as u32), scan.place(start)));
        self.out.push_str(&scan.text[start..scan.at]);
    }

    /// The offset after the string that starts at the scan's position.
    fn string_end(&self, scan: &Scan) -> Result<usize> {
        let mut ahead = 1;
        loop {
            match scan.byte(ahead) {
                b'"' => return Ok(scan.at + ahead + 1),
                b'\\' if matches!(scan.byte(ahead + 1), b'\\' | b'\'' | b'"' | b't' | b'n') => ahead += 2,
                b'\\' => {
                    let message = r#"unknown escape; a string may hold `\\`, `\'`, `\"`, `\t` and `\n`"#;
                    return Err(self.error(scan.place(scan.at + ahead), message));
                }
                b'\n' | b'\r' => return Err(self.error(scan.place(scan.at), "this string does not end on its line")),
                _ => ahead += 1,
            }
        }
    }

    fn include(&mut self, scan: &mut Scan) -> Result<()> {
        scan.at += "include".len();
        self.skip_blanks(scan)?;
        let place = scan.place(scan.at);
        if scan.byte(0) != b'"' {
            return Err(self.error(place, "expected a file name in quotes after `include`"));
        }
        let end = self.string_end(scan)?;
        let name = super::parser::unescape(&scan.text[scan.at + 1..end - 1]);
        scan.at = end;
        let file = self.open(&name).map_err(|message| self.error(place, message))?;
        if self.open_files.len() >= limits::INCLUDE_DEPTH {
            return Err(self.error(
                place,
                match self.open_files.contains(&file) {
                    true => format!("`{name}` includes itself without end; guard it with `#ifndef`"),
                    false => format!("includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH),
                },
            ));
        }
        if self.sources.inclusions.len() > limits::INCLUDES {
            return Err(self.error(place, format!("more includes than the limit of {}", limits::INCLUDES)));
        }
        if self.next_place + self.sources.files[file].text.len() > limits::SOURCE_BYTES {
            return Err(self.error(place, too_much_source()));
        }
        self.splice(file, Some(place))
    }

    /// Finds an included file in the working directory or else in an include directory, and reads it once.
    fn open(&mut self, name: &str) -> Result<usize, String> {
        if let Some(&file) = self.file_by_name.get(name) {
            return Ok(file);
        }
        let mut candidates = std::iter::once(name.into()).chain(self.include_dirs.iter().map(|dir| dir.join(name)));
        let Some(path) = candidates.find(|path: &PathBuf| path.is_file()) else {
            let dirs: String = self.include_dirs.iter().map(|dir| format!(" or `{}`", dir.display())).collect();
            let hint = if dirs.is_empty() { ", and no include directory was given" } else { "" };
            return Err(format!("cannot find `{name}` in the working directory{dirs}{hint}"));
        };
        let file = match self.sources.files.iter().position(|file| file.on_disk && file.path == path) {
            Some(file) => file,
            None => {
                let text = read_source(&path).map_err(|cause| cannot_read(&path, &cause))?;
                self.add_file(path, text, true)
            }
        };
        self.file_by_name.insert(name.to_owned(), file);
        Ok(file)
    }
}
