//! A file's text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{check_memory, try_with_capacity};
use crate::{Error, ErrorKind, Result};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// The content of a file or a pipe. A file past [`MAX_FILE_BYTES`] is refused unread.
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    read_rest(File::open(path).map_err(unreadable)?, &[])
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::OutOfMemory => Error::new(ErrorKind::TooLarge, "not enough memory to hold the file"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    }
}

/// As [`read_bytes`], for a `file` whose `head` has been read.
pub fn read_rest(file: File, head: &[u8]) -> Result<Vec<u8>> {
    let check = |size: u64| match size {
        ..=MAX_FILE_BYTES => Ok(size as usize),
        _ => {
            Err(Error::new(ErrorKind::TooLarge, format!("the file is past the limit of {} GiB", MAX_FILE_BYTES >> 30)))
        }
    };
    let mut bytes = try_with_capacity(check(file.metadata().map_err(unreadable)?.len())?)?;
    // A pipe does not know its size beforehand.
    check(head.chain(file).take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)?;
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte-order mark. Bytes that are neither become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.into());
    }
    // A byte may become three, and the decoder rounds that up to a power of two.
    check_memory(bytes.len(), 6)?;
    Ok(encoding_rs::UTF_8.decode(bytes).0)
}
