//! The header of a table of stops: where it is, and what its columns hold.

use std::borrow::Cow;

use anyhow::{Result, bail};

use super::number::{DecimalMark, Notation};
use super::{Rows, angle, readings};
use crate::files::{StopList, Text};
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
pub(super) struct Column {
    field: Field,
    pub(super) index: usize,
    /// How many of the next columns hold the rest of an angle: its minutes, seconds or hemisphere.
    continued: usize,
    /// Turns feet into metres.
    factor: f64,
}

impl Column {
    /// Reads a heading such as `lat`, `Latitude (deg)` or `altitude(ft)`.
    fn new(rows: &Rows, index: usize) -> Option<Self> {
        let heading = rows.cell(index).to_lowercase();
        let words = words(&heading);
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
        let only = |allowed: &[&str]| words[1..].iter().all(|word| allowed.contains(word));
        let factor = match field {
            Field::Latitude | Field::Longitude
                if only(&["deg", "degrees", "decimal", "dd", "dms", "wgs", "84", "wgs84"]) =>
            {
                1.0
            }
            Field::X | Field::Y | Field::Z | Field::Altitude
                if only(&["m", "metres", "meters", "coord", "coordinate"]) =>
            {
                1.0
            }
            Field::Altitude if only(&["ft", "feet"]) => METRES_PER_FOOT,
            Field::Name if only(&[]) => 1.0,
            _ => return None,
        };
        let in_degrees = words.contains(&"deg") || words.contains(&"degrees");
        let continued = (index + 1..rows.cells.len()).take_while(|&next| continues_angle(rows.cell(next), in_degrees));
        Some(Self { field, index, continued: continued.count(), factor })
    }

    pub(super) fn read(self, rows: &Rows, notation: Notation) -> Result<f64, String> {
        let cell = rows.cell(self.index);
        let whole = || {
            // A sign makes the hemisphere's letter needless.
            let counts = |part: &&str| !(part.is_empty() || cell.starts_with('-') && matches!(*part, "S" | "W"));
            let rest = (1..=self.continued).map(|step| rows.cell(self.index + step)).filter(counts);
            rest.fold(Cow::from(cell), |whole, part| whole + " " + part)
        };
        match self.field {
            _ if cell.is_empty() => Err("is empty".to_owned()),
            Field::Latitude => angle::read(&whole(), angle::LATITUDE),
            Field::Longitude => angle::read(&whole(), angle::LONGITUDE),
            _ => notation.read(cell).map(|value| value * self.factor),
        }
    }
}

fn words(heading: &str) -> Vec<&str> {
    heading.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// Whether `heading` is such as `N/S` or, after a column of degrees, `lat_min`.
fn continues_angle(heading: &str, in_degrees: bool) -> bool {
    let heading = heading.to_lowercase();
    let words = words(&heading);
    let is_angle = |word: &str| word.starts_with("lat") || word.starts_with("lon") || word == "lng";
    let named = words.first().is_some_and(|word| is_angle(word));
    match words[usize::from(named)..].concat().as_str() {
        "ns" | "ew" => true,
        "dir" | "direction" | "ref" | "hem" | "hemisphere" => named,
        "min" | "minutes" | "sec" | "seconds" => named && in_degrees,
        _ => false,
    }
}

pub(super) struct Header {
    /// Where the rows below it begin.
    pub(super) end: usize,
    pub(super) headings: Vec<String>,
    /// Latitude and longitude, or else x and y.
    pub(super) plane: [Column; 2],
    pub(super) height: Option<Column>,
    pub(super) name: Option<Column>,
}

impl Header {
    /// The header, and the reader that has just read it.
    pub(super) fn find(text: &Text) -> Result<(Self, Rows<'_>)> {
        let mut readers: Vec<Rows> = readings(text).collect();
        for _ in 0..=MOST_TITLE_ROWS {
            for (index, rows) in readers.iter_mut().enumerate() {
                // With the wrong delimiter, sound rows may not parse.
                let Ok(Some(span)) = rows.advance() else { continue };
                if let Some(header) = Self::new(rows, span.end).map_err(|why| text.fault(span.start, why))? {
                    return Ok((header, readers.swap_remove(index)));
                }
            }
        }
        bail!("no header names the columns x and y, or latitude and longitude; for a table of costs, give --matrix")
    }

    fn new(rows: &Rows, end: usize) -> Result<Option<Self>, String> {
        let mut columns: Vec<Column> = (0..rows.cells.len()).filter_map(|index| Column::new(rows, index)).collect();
        // Of `lat` and `lat_dms`, the plainer heading wins.
        let detail = |column: &Column| words(rows.cell(column.index)).len();
        columns.sort_by_key(detail);
        let all = |field: Field| columns.iter().copied().filter(move |column| column.field == field);
        let first = |field: Field| all(field).next();
        let kinds = [[Field::Latitude, Field::Longitude, Field::Altitude], [Field::X, Field::Y, Field::Z]];
        let Some((fields, (a, b))) = kinds.iter().find_map(|kind| Some((kind, first(kind[0]).zip(first(kind[1]))?)))
        else {
            return Ok(None);
        };
        let tie =
            |&field: &Field| first(field).zip(all(field).nth(1)).filter(|(one, other)| detail(one) == detail(other));
        if let Some((one, other)) = fields.iter().find_map(tie) {
            let [one, other] = [one, other].map(|column| quoted(rows.cell(column.index)));
            return Err(format!("the columns {one} and {other} mean the same: rename one"));
        }
        let height = first(fields[2]).or(first(Field::Altitude)).or(first(Field::Z));
        let headings = rows.cells.iter().map(|cell| cell.trim().to_owned()).collect();
        Ok(Some(Self { end, headings, plane: [a, b], height, name: first(Field::Name) }))
    }

    /// Notes the columns that matter and are not read.
    pub(super) fn warn(&self, list: &mut StopList) {
        if self.headings.iter().any(|heading| heading == "photo_distinterval") {
            list.note("Litchi's speed, curve and photo interval move with their row, so they may now cover other legs");
        }
        let is_height =
            |heading: &&String| matches!(words(&heading.to_lowercase())[..], ["alt" | "altitude" | "z", ..]);
        if let Some(heading) = self.headings.iter().find(is_height).filter(|_| self.height.is_none()) {
            list.note(&format!(
                "the column {} is left out: a height is headed alt, alt (m) or alt (ft)",
                quoted(heading)
            ));
        }
    }

    pub(super) fn is_on_earth(&self) -> bool {
        self.plane[0].field == Field::Latitude
    }

    /// Whether the last column may be empty.
    pub(super) fn ends_in_other_column(&self) -> bool {
        self.plane.iter().all(|column| column.index + 1 < self.headings.len())
    }

    /// The mark of the first number that shows it.
    pub(super) fn decimal_mark(&self, rows: &mut Rows) -> Result<Option<DecimalMark>> {
        while rows.advance()?.is_some() {
            let mut columns = self.height.iter().chain(&self.plane);
            if let Some(mark) = columns.find_map(|column| DecimalMark::proved_by(rows.cell(column.index))) {
                return Ok(Some(mark));
            }
        }
        Ok(None)
    }
}
