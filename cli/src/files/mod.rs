//! The files that people bring. Each is known by its content, so that any may be called `.txt`.

pub mod benchmark;
pub mod csv;
pub mod fpl;
pub mod geojson;
pub mod gpx;
mod json;
pub mod kml;
pub mod plan;
mod stop_list;
mod text;
pub mod waypoints;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use tourloom::Place;

use stop_list::StopList;
pub use text::{Span, Text};

use crate::args::SolveArgs;
use crate::input::Input;
use crate::mission;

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

/// Reads every problem of a file, of which there is at least one.
pub fn read(text: &Text, args: &SolveArgs) -> Result<(Format, Vec<Input>)> {
    ensure!(!text.starts_with("PK\x03\x04"), "this is a zip archive: save a workbook as CSV, and a KMZ as KML");
    // Bytes that are not text may be the real cause of a refusal.
    read_by_content(text, args).map_err(|error| match text.damage() {
        Some(damage) => anyhow!("{error:#}; {damage}"),
        None => error,
    })
}

fn read_by_content(text: &Text, args: &SolveArgs) -> Result<(Format, Vec<Input>)> {
    let start = text.trim_start().split(['\r', '\n']).next().filter(|line| !line.is_empty());
    let start = start.context("the file is empty, so it has no stops")?;
    let extension = extension(&args.file);
    let table = matches!(extension.as_str(), "csv" | "tsv");
    let fly = |mission| mission::input(text, mission, args.wind());
    let (format, mut input) = match () {
        _ if waypoints::is_header(start) || extension == "waypoints" => {
            (Format::Waypoints, fly(waypoints::read(text)?)?)
        }
        _ if start.starts_with('<') && !table || matches!(extension.as_str(), "gpx" | "kml" | "fpl") => {
            xml::read(text)?
        }
        _ if start.starts_with('{') && !table || matches!(extension.as_str(), "plan" | "geojson" | "json") => {
            ensure!(start.starts_with('{'), "a plan or GeoJSON is a JSON object, which begins with {{");
            if extension == "plan" || plan::is_plan(text)? {
                (Format::Plan, fly(plan::read(text)?)?)
            } else {
                (Format::GeoJson, geojson::read(text)?)
            }
        }
        _ if benchmark::is_tsplib(text) && !table || matches!(extension.as_str(), "tsp" | "atsp") => {
            (Format::Tsplib, benchmark::read_tsplib(text)?)
        }
        _ if args.matrix => (Format::Csv, csv::matrix::read(text, args.decimal)?),
        _ if benchmark::is_instance(start) && !table => return Ok((Format::Lines, benchmark::read_lines(text)?)),
        _ => (Format::Csv, csv::stops::read(text, args.decimal)?),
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
