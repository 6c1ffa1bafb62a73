//! Reads a file of one instance per line as a stream, however long it is.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tourloom::Wind;
use tourloom::formats::{self, MAX_FILE_BYTES};

use super::{Content, Source, Text, benchmark, content_of};
use crate::args::TableArgs;

/// How much of a file is read to learn what it is, and how much at a time after that.
const CHUNK_BYTES: usize = 1 << 16;
/// Two numbers in full and a place in a tour take less than this.
const MOST_BYTES_PER_STOP: usize = 100;

pub enum Opened {
    One(Source),
    Many(Lines),
}

/// Reads a file of one problem, or only the beginning of a file of many. A pipe can be read only once.
pub fn open(path: &Path, args: TableArgs, wind: Option<Wind>) -> Result<Opened> {
    let open = || {
        let (file, mut head) = (File::open(path)?, Vec::new());
        while head.len() as u64 <= MAX_FILE_BYTES / 2 {
            let wanted = head.len().max(CHUNK_BYTES);
            let has_ended = (&file).take(wanted as u64).read_to_end(&mut head)? < wanted;
            let text = Text::decode(head.clone());
            let content = content_of(&text, path, args);
            if content == Some(Content::Lines) && benchmark::lines(&text).nth(1).is_some() {
                let is_stop = |line: &str| line.split_whitespace().nth(3).is_none();
                ensure!(!benchmark::lines(&text).all(is_stop), benchmark::ONE_STOP_EACH);
                return Ok(Opened::Many(Lines::new(head, file)?));
            }
            if has_ended || content.is_some_and(|content| content != Content::Lines) {
                break;
            }
        }
        super::parse(Text::decode(formats::read_rest(file, &head)?), path, args, wind).map(Opened::One)
    };
    open().with_context(|| path.display().to_string())
}

/// A line that is not blank.
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The line's end and the blank lines that come before it, and then the line.
    bytes: Vec<u8>,
    start: usize,
}

impl Line {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes[self.start..])
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// About how many stops it has: half of its words before any tour, or more if it is long for so few.
    pub fn stop_count(&self) -> usize {
        let points = self.bytes[self.start..].split(|&byte| byte | 0x20 == b'o').next().unwrap_or_default();
        points
            .iter()
            .filter(|byte| byte.is_ascii_whitespace())
            .count()
            .div_ceil(2)
            .max(self.bytes.len() / MOST_BYTES_PER_STOP)
    }

    /// Writes it with the tour in `order`, or as it was.
    pub fn write(&self, order: Option<&[u32]>, to: &mut impl Write) -> io::Result<()> {
        let Some(order) = order else { return to.write_all(&self.bytes) };
        to.write_all(&self.bytes[..self.start])?;
        to.write_all(benchmark::with_tour(&self.text(), order).as_bytes())
    }
}

pub struct Lines {
    /// Gives UTF-8, also from UTF-16 with a byte-order mark.
    reader: BufReader<Box<dyn Read>>,
    /// The size of the file, which a pipe does not know.
    pub size: Option<u64>,
    /// The line feeds and carriage returns so far.
    endings: [usize; 2],
    /// What has been read since the last line.
    rest: Vec<u8>,
}

impl Lines {
    pub fn new(head: Vec<u8>, file: File) -> Result<Self> {
        let size = Some(file.metadata()?.len()).filter(|&size| size > 0);
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(Cursor::new(head).chain(file));
        Ok(Self {
            reader: BufReader::with_capacity(CHUNK_BYTES, Box::new(decoder)),
            size,
            endings: [0; 2],
            rest: Vec::new(),
        })
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        self.read_until(|byte| !byte.is_ascii_whitespace())?;
        let start = self.rest.len();
        for (count, ending) in self.endings.iter_mut().zip(*b"\n\r") {
            *count += self.rest.iter().filter(|&&byte| byte == ending).count();
        }
        self.read_until(|byte| matches!(byte, b'\n' | b'\r'))?;
        let number = self.number();
        Ok((self.rest.len() > start).then(|| Line { number, bytes: std::mem::take(&mut self.rest), start }))
    }

    /// Writes all that has not been given as a line.
    pub fn write_rest(&mut self, to: &mut impl Write) -> io::Result<()> {
        io::copy(&mut self.rest.as_slice().chain(&mut self.reader), to).map(drop)
    }

    fn number(&self) -> usize {
        1 + self.endings[0].max(self.endings[1])
    }

    fn read_until(&mut self, is_end: impl Fn(u8) -> bool) -> Result<()> {
        loop {
            let chunk = self.reader.fill_buf()?;
            let length = chunk.iter().position(|&byte| is_end(byte)).unwrap_or(chunk.len());
            let has_ended = length < chunk.len() || chunk.is_empty();
            self.rest.extend(&chunk[..length]);
            self.reader.consume(length);
            let fits = self.rest.len() as u64 <= MAX_FILE_BYTES;
            ensure!(fits, "line {} is past the limit of {} GiB", self.number(), MAX_FILE_BYTES >> 30);
            if has_ended {
                return Ok(());
            }
        }
    }
}
