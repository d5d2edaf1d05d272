//! Reads a module from a file or from standard input.

use std::io::{self, Read};
use std::path::Path;

use super::Failure;

pub const STANDARD_STREAM: &str = "-";

/// Its name in messages, and its bytes.
pub fn read(input: &Path) -> Result<(String, Vec<u8>), Failure> {
    let name = if input == STANDARD_STREAM { Path::new("<stdin>") } else { input }.display().to_string();
    let source = read_bytes(input).map_err(|cause| format!("{name}: error: cannot read the file: {cause}"))?;
    Ok((name, source))
}

/// Reads no more than shows that the input is over the reader's limit.
fn read_bytes(input: &Path) -> io::Result<Vec<u8>> {
    let (mut source, limit) = (Vec::new(), tdforge::MAX_INPUT_BYTES as u64 + 1);
    if input == STANDARD_STREAM {
        io::stdin().take(limit).read_to_end(&mut source)?;
    } else {
        let file = std::fs::File::open(input)?;
        let size = file.metadata()?.len();
        if size >= limit {
            return Err(io::Error::other(format!("it is over the limit of {} bytes", limit - 1)));
        }
        source.reserve(size as usize + 1);
        file.take(limit).read_to_end(&mut source)?;
    }
    Ok(source)
}
