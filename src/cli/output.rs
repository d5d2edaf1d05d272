//! Output that appears whole or not at all.
//!
//! A file is written under a temporary name beside its place and then renamed, so a failure leaves what was there.
//! `-` is standard output, and a device or pipe is written directly.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A failure to write an output.
#[derive(Debug, thiserror::Error)]
#[error("error: cannot write `{}`: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// What to do with a file that already holds the same bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum IfUnchanged {
    Replace,
    /// Leave it and its time of modification alone.
    Keep,
}

/// Puts at `path` all that `fill` writes. The writer has no buffer.
pub fn write(
    path: &Path,
    if_unchanged: IfUnchanged,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<(), WriteError> {
    let outcome = if path == Path::new("-") {
        // A reader that has seen enough, such as `head`, is no failure.
        let written = fill(&mut io::stdout()).and_then(|()| io::stdout().flush());
        written.or_else(|cause| if cause.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
    } else {
        write_file(path, if_unchanged, fill)
    };
    outcome.map_err(|cause| WriteError { path: path.to_owned(), cause })
}

fn write_file(
    path: &Path,
    if_unchanged: IfUnchanged,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fill(&mut File::create(path)?);
    }
    // A link keeps pointing to the file, and the file keeps its permissions.
    let path = if existing.is_some() && path.is_symlink() { &fs::canonicalize(path)? } else { path };
    let (temporary, mut file) = create_beside(path)?;
    let filled = fill(&mut file).and_then(|()| existing.map_or(Ok(()), |old| file.set_permissions(old.permissions())));
    drop(file);
    let outcome = filled.and_then(|()| match if_unchanged {
        IfUnchanged::Keep if same_bytes(&temporary, path).unwrap_or(false) => fs::remove_file(&temporary),
        _ => fs::rename(&temporary, path),
    });
    outcome.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Creates a file with an unused name in the folder of `path`.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0u32;
    loop {
        let temporary = path.with_file_name(format!(".tdforge-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&temporary) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (temporary, file)),
        }
    }
}

fn same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (ours, theirs) = (a.fill_buf()?, b.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(ours.is_empty() && theirs.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}
