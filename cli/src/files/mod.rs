//! The files that people bring. Each is known by its content, so that any may be called `.txt`.

pub mod attributes;
pub mod benchmark;
pub mod csv;
pub mod fpl;
pub mod geojson;
pub mod gpx;
mod json;
pub mod kml;
pub mod lines;
pub mod plan;
mod stop_list;
mod text;
pub mod waypoints;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use tourloom::{Place, Wind};

use stop_list::StopList;
pub use text::{Span, Text};

use crate::args::TableArgs;
use crate::input::Input;
use crate::mission::{self, Instruction, Mission};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Tsplib,
    Lines,
    Tour,
    Sol,
    Csv,
    Plan,
    Waypoints,
    GeoJson,
    Gpx,
    Kml,
    Fpl,
}

/// A file that has been read.
pub struct Source {
    pub text: Text,
    pub format: Format,
    /// Its problems, of which there is at least one.
    pub inputs: Vec<Input>,
}

/// Reads every problem of a file. A mission needs the `wind` for the costs within its blocks.
pub fn read(path: &Path, args: TableArgs, wind: Option<Wind>) -> Result<Source> {
    Text::read(path).and_then(|text| parse(text, path, args, wind)).with_context(|| path.display().to_string())
}

/// As [`read`], for the `text` of the file at `path`.
pub fn parse(text: Text, path: &Path, args: TableArgs, wind: Option<Wind>) -> Result<Source> {
    ensure!(!text.starts_with("PK\x03\x04"), "this is a zip archive: save a workbook as CSV, and a KMZ as KML");
    // Bytes that are not text may be the real cause of a refusal.
    let (format, inputs) = read_by_content(&text, path, args, wind).map_err(|error| match text.damage() {
        Some(damage) => anyhow!("{error:#}; {damage}"),
        None => error,
    })?;
    Ok(Source { text, format, inputs })
}

impl Source {
    /// The same mission with a return to launch at its end, if it has no ending, which a round trip needs.
    pub fn with_ending(self, wind: Option<Wind>) -> Result<Self> {
        let Some(flight) = self.inputs[0].flight().filter(|flight| !flight.has_ending()) else { return Ok(self) };
        let (items, entries) = (&flight.mission.items, &flight.mission.entries);
        let (number, end) = (items[items.len() - 1].number.saturating_add(1), entries[entries.len() - 1].span.end);
        let (newline, back) = (if self.text.contains('\r') { "\r\n" } else { "\n" }, Instruction::return_to_launch());
        let (item, read): (_, fn(&Text) -> Result<Mission>) = match self.format {
            Format::Plan => (format!(",{newline}{}", plan::item(&back, number)), plan::read),
            _ => (format!("{newline}{}", waypoints::line(&back, number)), waypoints::read),
        };
        let text = self.text.with_insertion(end, &item);
        let mut input = mission::input(&text, Mission { return_is_added: true, ..read(&text)? }, wind)?;
        input
            .notes
            .push(format!("the mission has no ending, so each flight gets a return to launch, as item {number}"));
        Ok(Self { text, format: self.format, inputs: vec![input] })
    }
}

/// Reads a `.tour`, `.sol` or linkern file.
pub fn read_tour(path: &Path) -> Result<Vec<u32>> {
    let read = || -> Result<Vec<u32>> { Ok(tourloom::formats::read_tour(&Text::read(path)?)?) };
    read().with_context(|| path.display().to_string())
}

/// The readers that a file may be for.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Waypoints,
    Xml,
    Json,
    Tsplib,
    Matrix,
    Lines,
    Stops,
}

/// What a file holds, by its beginning and its name. `None` if it is empty.
fn content_of(text: &str, path: &Path, args: TableArgs) -> Option<Content> {
    let start = text.trim_start().split(['\r', '\n']).next().filter(|line| !line.is_empty())?;
    let extension = extension(path);
    let table = matches!(extension.as_str(), "csv" | "tsv");
    Some(match () {
        _ if waypoints::is_header(start) || extension == "waypoints" => Content::Waypoints,
        _ if start.starts_with('<') && !table || matches!(extension.as_str(), "gpx" | "kml" | "fpl") => Content::Xml,
        _ if start.starts_with('{') && !table || matches!(extension.as_str(), "plan" | "geojson" | "json") => {
            Content::Json
        }
        _ if benchmark::is_tsplib(text) && !table || matches!(extension.as_str(), "tsp" | "atsp") => Content::Tsplib,
        _ if args.matrix => Content::Matrix,
        _ if benchmark::is_instance(start) && !table => Content::Lines,
        _ => Content::Stops,
    })
}

fn read_by_content(text: &Text, path: &Path, args: TableArgs, wind: Option<Wind>) -> Result<(Format, Vec<Input>)> {
    let fly = |mission| mission::input(text, mission, wind);
    let (format, mut input) = match content_of(text, path, args).context("the file is empty, so it has no stops")? {
        Content::Waypoints => (Format::Waypoints, fly(waypoints::read(text)?)?),
        Content::Xml => xml::read(text)?,
        Content::Json => {
            ensure!(text.trim_start().starts_with('{'), "a plan or GeoJSON is a JSON object, which begins with {{");
            if extension(path) == "plan" || plan::is_plan(text)? {
                (Format::Plan, fly(plan::read(text)?)?)
            } else {
                (Format::GeoJson, geojson::read(text)?)
            }
        }
        Content::Tsplib => (Format::Tsplib, benchmark::read_tsplib(text)?),
        Content::Matrix => (Format::Csv, csv::matrix::read(text, args.decimal)?),
        Content::Lines => return Ok((Format::Lines, benchmark::read_lines(text)?)),
        Content::Stops => (Format::Csv, csv::stops::read(text, args.decimal)?),
    };
    ensure!(!args.matrix || matches!(format, Format::Csv | Format::Tsplib), "--matrix is for a CSV, which this is not");
    input.notes.extend(text.damage().filter(|_| format != Format::Tsplib));
    Ok((format, vec![input]))
}

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn place([latitude, longitude, altitude]: [f64; 3]) -> Place {
    Place { latitude, longitude, altitude }
}
