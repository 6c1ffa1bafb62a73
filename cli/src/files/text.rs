//! A file's text, and writing it again with parts of it moved.

use std::fmt::Display;
use std::ops::{Deref, Range};
use std::path::Path;
use std::string::FromUtf8Error;

use anyhow::{Result, anyhow};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::input::numbered_from_one;

/// A range of bytes in a [`Text`].
pub type Span = Range<usize>;

pub struct Text {
    content: String,
    /// The encoding that the byte-order mark names, if there is one.
    marked: Option<&'static Encoding>,
    /// Whether some bytes were not text, and stand as U+FFFD.
    damaged: bool,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::decode(tourloom::formats::read_bytes(path)?))
    }

    pub fn decode(bytes: Vec<u8>) -> Self {
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        // Plain UTF-8 needs no second copy of what may be gigabytes.
        let bytes = match String::from_utf8(bytes) {
            Ok(content) if marked.is_none() => return Self { content, marked, damaged: false },
            other => other.map_or_else(FromUtf8Error::into_bytes, String::into_bytes),
        };
        let (content, _, damaged) = UTF_8.decode(&bytes);
        Self { content: content.into_owned(), marked, damaged }
    }

    /// Says where the file is not text, if it is not.
    pub fn damage(&self) -> Option<String> {
        let offset = self.damaged.then(|| self.find(char::REPLACEMENT_CHARACTER))??;
        Some(format!("line {} is not UTF-8: save the file as UTF-8 (\"CSV UTF-8\" in Excel)", self.line(offset)))
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn line(&self, offset: usize) -> usize {
        let before = &self.as_bytes()[..offset];
        let count = |ending: u8| before.iter().filter(|&&byte| byte == ending).count();
        1 + count(b'\n').max(count(b'\r'))
    }

    /// A refusal that names the line of the byte at `offset`.
    pub fn fault(&self, offset: usize, cause: impl Display) -> anyhow::Error {
        anyhow!("line {}: {cause}", self.line(offset))
    }

    /// A refusal of the library, with the line of the stop that it is about. `spans` has one for each stop.
    pub fn fault_in(&self, spans: &[Span], error: &tourloom::Error) -> anyhow::Error {
        let cause = numbered_from_one(error);
        match error.stops().first() {
            Some(&stop) => self.fault(spans[stop].start, cause),
            None => cause,
        }
    }

    /// Where `part`, which is a slice of this text, lies in it.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.as_ptr().addr();
        start..start + part.len()
    }

    /// The text within `whole`, with new text for some spans in it, which are in order and do not overlap.
    pub fn splice(&self, whole: Span, edits: impl IntoIterator<Item = (Span, impl AsRef<str>)>) -> String {
        let mut spliced = String::with_capacity(whole.len());
        let mut done = whole.start;
        for (span, new) in edits {
            spliced += &self[done..span.start];
            spliced += new.as_ref();
            done = span.end;
        }
        spliced + &self[done..whole.end]
    }

    /// The text with `parts`, at least one, in its first `slots`. The slots that are left over go, each with what parts it from the
    /// one before: white space, and in JSON a comma.
    pub fn refill(&self, slots: &[Span], parts: impl Iterator<Item = impl AsRef<str>>) -> String {
        let mut edits: Vec<_> = slots.iter().cloned().zip(parts.map(Some)).collect();
        for [before, slot] in slots[edits.len() - 1..].array_windows() {
            let gap = self[before.end..slot.start].trim_end();
            let is_json = self[slot.clone()].starts_with(['{', '[']);
            let kept = gap.strip_suffix(',').filter(|_| is_json).map_or(gap, str::trim_end);
            edits.push((before.end + kept.len()..slot.end, None));
        }
        self.splice(
            0..self.len(),
            edits.iter().map(|(span, part)| (span.clone(), part.as_ref().map_or("", AsRef::as_ref))),
        )
    }

    pub fn with_insertion(mut self, offset: usize, part: &str) -> Self {
        self.content.insert_str(offset, part);
        self
    }

    /// `content` in the encoding of this file.
    pub fn encode(&self, content: String) -> Vec<u8> {
        let Some(encoding) = self.marked else { return content.into_bytes() };
        let content = format!("\u{feff}{content}");
        match encoding {
            _ if encoding == UTF_16LE => content.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => content.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => content.into_bytes(),
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.content
    }
}
