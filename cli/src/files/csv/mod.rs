//! Spreadsheets: a list of stops, or a matrix of costs.

mod angle;
pub mod matrix;
mod number;
pub mod stops;

use std::io::{Cursor, SeekFrom};

use anyhow::Result;
use csv::{Position, Reader, ReaderBuilder, StringRecord, WriterBuilder};

pub use number::DecimalMark;

use super::{Span, Text};
use crate::input::{Heights, Route};
use crate::markup;

/// In the order in which they are tried. The comma is last because it also stands inside numbers.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// A reader for each delimiter that the text has at all.
fn readings(text: &Text) -> impl Iterator<Item = (u8, Rows<'_>)> {
    let occurs = |delimiter: &u8| text.as_bytes().contains(delimiter);
    DELIMITERS.into_iter().filter(occurs).map(|delimiter| (delimiter, Rows::new(text, delimiter)))
}

/// The rows of a table, one at a time.
struct Rows<'a> {
    text: &'a Text,
    reader: Reader<Cursor<&'a [u8]>>,
    cells: StringRecord,
}

impl<'a> Rows<'a> {
    /// Building a parser costs as much as reading some hundred rows, so [`seek`](Self::seek) where one exists.
    fn new(text: &'a Text, delimiter: u8) -> Self {
        let bytes = Cursor::new(text.as_bytes());
        let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
        Self { text, reader, cells: StringRecord::new() }
    }

    /// Makes the next row the one at `offset`.
    fn seek(&mut self, offset: usize) -> Result<()> {
        let mut position = Position::new();
        position.set_byte(offset as u64);
        Ok(self.reader.seek_raw(SeekFrom::Start(offset as u64), position)?)
    }

    /// Reads the row at `span` once more.
    fn revisit(&mut self, span: &Span) -> Result<&Self> {
        self.seek(span.start)?;
        self.advance()?;
        Ok(self)
    }

    /// Reads the next row into `cells`, and returns its span without the line ending.
    fn advance(&mut self) -> Result<Option<Span>> {
        let start = self.reader.position().byte() as usize;
        if !self.reader.read_record(&mut self.cells)? {
            return Ok(None);
        }
        let row = self.text[start..self.reader.position().byte() as usize].trim_matches(['\r', '\n']);
        let span = self.text.span_of(row);
        // The parser lets such a quote swallow every row after it.
        let open_quote = row.contains(['\r', '\n']) && row.matches('"').count() % 2 == 1;
        if open_quote && self.text[span.end..].trim_start().is_empty() {
            return Err(self.text.fault(span.start, "a quotation mark is never closed"));
        }
        Ok(Some(span))
    }

    /// Nothing, if the row ends sooner.
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", str::trim)
    }

    /// The number of cells, up to the last one that holds anything.
    fn filled(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }
}

/// One row, quoted where it must be, with no line ending.
fn row<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>, delimiter: u8) -> Result<String> {
    let mut writer = WriterBuilder::new().delimiter(delimiter).buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    let mut row = String::from_utf8(writer.into_inner()?)?;
    row.pop();
    Ok(row)
}

/// A plain table of the route's stops.
pub fn write_route(route: &Route) -> Result<String> {
    let named = route.stops.iter().any(|stop| !stop.name.is_empty());
    let wanted = [true, named, route.on_earth, route.on_earth, route.heights != Heights::None];
    let line = |cells: [&str; 5]| row(cells.iter().zip(wanted).filter(|cell| cell.1).map(|cell| cell.0), b',');
    let mut text = line(["stop", "name", "latitude", "longitude", "alt"])? + "\n";
    for stop in &route.stops {
        let place = stop.place;
        let [latitude, longitude, altitude] = [place.latitude, place.longitude, place.altitude].map(|v| v.to_string());
        text += &line([&stop.number.to_string(), &markup::cell(&stop.name), &latitude, &longitude, &altitude])?;
        text.push('\n');
    }
    Ok(text)
}
