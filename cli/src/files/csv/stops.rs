//! A table with one stop to a row, whose columns are found by their headers.

use anyhow::{Result, bail};

use super::number::{DecimalMark, Notation};
use super::{Rows, angle, readings};
use crate::files::{StopList, Text};
use crate::input::{Heights, Input};
use crate::markup::quoted;
use crate::units::METRES_PER_FOOT;

/// How many rows of titles and remarks may stand above the header.
const MOST_TITLE_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    X,
    Y,
    Z,
    Latitude,
    Longitude,
    Altitude,
    Name,
}

#[derive(Clone, Copy)]
struct Column {
    field: Field,
    index: usize,
    /// Turns feet into metres.
    factor: f64,
}

impl Column {
    /// Reads a heading such as `lat`, `Latitude (deg)` or `altitude(ft)`.
    fn new(index: usize, heading: &str) -> Option<Self> {
        let words = words(heading);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let field = match *words.first()? {
            "x" => Field::X,
            "y" => Field::Y,
            "z" => Field::Z,
            "lat" | "latitude" => Field::Latitude,
            "lon" | "lng" | "long" | "longitude" => Field::Longitude,
            "alt" | "altitude" => Field::Altitude,
            "name" => Field::Name,
            _ => return None,
        };
        let factor = match (field, &words[1..]) {
            (_, [])
            | (Field::Latitude | Field::Longitude, ["deg" | "degrees" | "dd"])
            | (Field::X | Field::Y | Field::Z | Field::Altitude, ["m" | "metres" | "meters"]) => 1.0,
            (Field::Altitude, ["ft" | "feet"]) => METRES_PER_FOOT,
            _ => return None,
        };
        Some(Self { field, index, factor })
    }

    fn read(self, rows: &Rows, notation: Notation) -> Result<f64, String> {
        let cell = rows.cell(self.index);
        match self.field {
            _ if cell.is_empty() => Err("is empty".to_owned()),
            Field::Latitude => angle::read(cell, angle::LATITUDE),
            Field::Longitude => angle::read(cell, angle::LONGITUDE),
            _ => notation.read(cell).map(|value| value * self.factor),
        }
    }
}

/// The words of a heading, in lower case.
fn words(heading: &str) -> Vec<String> {
    heading
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

struct Header {
    delimiter: u8,
    /// Where the rows below it begin.
    end: usize,
    headings: Vec<String>,
    /// Latitude and longitude, or else x and y.
    plane: [Column; 2],
    height: Option<Column>,
    name: Option<Column>,
}

impl Header {
    /// The header, and the reader that has just read it.
    fn find(text: &Text) -> Result<(Self, Rows<'_>)> {
        let mut readers: Vec<(u8, Rows)> = readings(text).collect();
        for _ in 0..=MOST_TITLE_ROWS {
            for (index, (delimiter, rows)) in readers.iter_mut().enumerate() {
                // With the wrong delimiter, sound rows may not parse.
                let Ok(Some(span)) = rows.advance() else { continue };
                if let Some(header) =
                    Self::new(rows, *delimiter, span.end).map_err(|why| text.fault(span.start, why))?
                {
                    return Ok((header, readers.swap_remove(index).1));
                }
            }
        }
        bail!("no header names the columns x and y, or latitude and longitude; for a table of costs, give --matrix")
    }

    fn new(rows: &Rows, delimiter: u8, end: usize) -> Result<Option<Self>, String> {
        let columns: Vec<Column> = rows.cells.iter().enumerate().filter_map(|(i, cell)| Column::new(i, cell)).collect();
        let all = |field: Field| columns.iter().copied().filter(move |column| column.field == field);
        let first = |field: Field| all(field).next();
        let kinds = [[Field::Latitude, Field::Longitude, Field::Altitude], [Field::X, Field::Y, Field::Z]];
        let Some((fields, (a, b))) = kinds.iter().find_map(|kind| Some((kind, first(kind[0]).zip(first(kind[1]))?)))
        else {
            return Ok(None);
        };
        if let Some((one, other)) = fields.iter().find_map(|&field| first(field).zip(all(field).nth(1))) {
            let [one, other] = [one, other].map(|column| quoted(rows.cell(column.index)));
            return Err(format!("the columns {one} and {other} mean the same: rename one"));
        }
        let height = first(fields[2]).or(first(Field::Altitude)).or(first(Field::Z));
        let headings = rows.cells.iter().map(|cell| cell.trim().to_owned()).collect();
        Ok(Some(Self { delimiter, end, headings, plane: [a, b], height, name: first(Field::Name) }))
    }

    /// The mark of the first number that shows it.
    fn decimal_mark(&self, rows: &mut Rows) -> Result<Option<DecimalMark>> {
        while rows.advance()?.is_some() {
            let mut columns = self.height.iter().chain(&self.plane);
            if let Some(mark) = columns.find_map(|column| DecimalMark::proved_by(rows.cell(column.index))) {
                return Ok(Some(mark));
            }
        }
        Ok(None)
    }
}

/// Whether the row is a spreadsheet's total, whose numbers would pass for coordinates.
fn is_sum(rows: &Rows) -> bool {
    let label = rows.cell(0).trim_end_matches(':');
    ["total", "totals", "grand total", "sum"].iter().any(|word| label.eq_ignore_ascii_case(word))
}

pub fn read(text: &Text, decimal: Option<DecimalMark>) -> Result<Input> {
    let (header, mut rows) = Header::find(text)?;
    let notation =
        Notation::new(if decimal.is_some() { decimal } else { header.decimal_mark(&mut rows)? }, header.delimiter);
    let mut list = StopList::default();
    rows.seek(header.end)?;
    while let Some(span) = rows.advance()? {
        let (filled, width) = (rows.filled(), header.headings.len());
        if filled == 0 || rows.cells.iter().map(str::trim).eq(&header.headings) {
            continue;
        }
        if filled > width {
            let why =
                format!("the row has {filled} cells but the header {width}: quote a cell that holds the delimiter");
            return Err(text.fault(span.start, why));
        }
        if is_sum(&rows) {
            return Err(text.fault(span.start, "the row looks like a sum, not a stop: delete it, or name it otherwise"));
        }
        let value = |column: Column| {
            let refuse = |why| text.fault(span.start, format!("the {} {why}", header.headings[column.index]));
            column.read(&rows, notation).map_err(refuse)
        };
        let position = [value(header.plane[0])?, value(header.plane[1])?];
        let height = header.height.filter(|column| !rows.cell(column.index).is_empty()).map(value).transpose()?;
        list.push(span, header.name.map_or("", |column| rows.cell(column.index)), position, height);
    }
    if header.headings.iter().any(|heading| heading == "photo_distinterval") {
        list.note("Litchi's speed, curve and photo interval move with their row, so they may now cover other legs");
    }
    let is_height =
        |heading: &&String| words(heading).first().is_some_and(|word| ["alt", "altitude", "z"].contains(&&**word));
    if let Some(heading) = header.headings.iter().find(is_height).filter(|_| header.height.is_none()) {
        list.note(&format!("the column {} is left out: a height is headed alt, alt (m) or alt (ft)", quoted(heading)));
    }
    if header.plane[0].field == Field::Latitude { list.on_earth(text, Heights::Unstated) } else { list.on_plane(text) }
}
