//! Spreadsheets: a list of stops, a matrix of costs, or known optima.

mod angle;
mod header;
pub mod matrix;
mod number;
pub mod optima;
pub mod stops;

use std::io::{Cursor, SeekFrom};

use anyhow::Result;
use csv::{Position, Reader, ReaderBuilder, StringRecord, Writer};

pub use number::DecimalMark;

use super::{Span, Text};
use crate::input::{Heights, Route};
use crate::markup;

/// In the order in which they are tried. The comma is last because it also stands inside numbers.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// A reader for each delimiter that the text has at all.
fn readings(text: &Text) -> impl Iterator<Item = Rows<'_>> {
    let occurs = |delimiter: &u8| text.as_bytes().contains(delimiter);
    DELIMITERS.into_iter().filter(occurs).map(|delimiter| Rows::new(text, delimiter))
}

/// The rows of a table, one at a time.
struct Rows<'a> {
    text: &'a Text,
    delimiter: u8,
    reader: Reader<Cursor<&'a [u8]>>,
    cells: StringRecord,
}

impl<'a> Rows<'a> {
    /// Building a parser costs as much as reading some hundred rows, so [`seek`](Self::seek) where one exists.
    fn new(text: &'a Text, delimiter: u8) -> Self {
        let bytes = Cursor::new(text.as_bytes());
        let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
        Self { text, delimiter, reader, cells: StringRecord::new() }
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
        let is_last = self.text[span.end..].trim_start().is_empty();
        if is_last && row.contains(['\r', '\n']) && row.matches('"').count() % 2 == 1 {
            return Err(self.text.fault(span.start, "a quotation mark is never closed"));
        }
        Ok(Some(span))
    }

    /// Nothing, if the row ends sooner.
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", str::trim)
    }

    /// The cells of this row, which lies at `span`, with their quotes and spaces.
    fn as_written(&self, span: &Span) -> Vec<&'a str> {
        let (mut rest, delimiter) = (&self.text[span.clone()], char::from(self.delimiter));
        let take = |cell: &str| {
            let end =
                rest.match_indices(delimiter).nth(cell.matches(delimiter).count()).map_or(rest.len(), |end| end.0);
            let written = &rest[..end];
            rest = rest.get(end + 1..).unwrap_or_default();
            written
        };
        self.cells.iter().map(take).collect()
    }

    /// The number of cells, up to the last one that holds anything.
    fn filled(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }
}

/// A plain table of the route's stops.
pub fn write_route(route: &Route) -> Result<String> {
    let named = route.stops.iter().any(|stop| !stop.name.is_empty());
    let wanted = [true, named, route.on_earth, route.on_earth, route.heights != Heights::None];
    let mut writer = Writer::from_writer(Vec::new());
    let mut write =
        |cells: [&str; 5]| writer.write_record(cells.iter().zip(wanted).filter(|cell| cell.1).map(|cell| cell.0));
    write(["stop", "name", "latitude", "longitude", "alt"])?;
    for stop in &route.stops {
        let place = stop.place;
        let [latitude, longitude, altitude] = [place.latitude, place.longitude, place.altitude].map(|v| v.to_string());
        write([&stop.number.to_string(), &markup::cell(&stop.name), &latitude, &longitude, &altitude])?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
