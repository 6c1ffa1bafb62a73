//! Pictures, as SVG.

mod labels;
pub mod persistence;
pub mod route;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::destination::Destination;
use crate::{files, markup};

/// The room around a panel's picture, for names.
const MARGIN: f64 = 70.0;
/// The room above the pictures, for titles.
const HEADER: f64 = 40.0;
const FONT_SIZE: f64 = 11.0;
const START_COLOUR: &str = "#1a9850";
const END_COLOUR: &str = "#d73027";

/// Checks that a plot can be written to `path`. It shows the first of a file's `problems`.
pub fn destination(path: &Path, has_more: bool) -> Result<Destination> {
    ensure!(files::extension(path) == "svg", "cannot write {}: a plot's name must end in .svg", path.display());
    if has_more {
        crate::report::aside("note", "the plot shows the first problem of the file");
    }
    Destination::new(path)
}

/// The colour of the line at `index`. Turning the hue by the golden angle keeps any few neighbours far apart.
fn colour(index: usize) -> String {
    const FIRST: [&str; 6] = ["#1f5fa8", "#e66100", "#7b3294", "#008c8c", "#c51b7d", "#8c6d1f"];
    const GOLDEN_TURN: f64 = 0.381_966;
    let channel =
        |third: f64| (120.0 + 90.0 * ((index as f64 * GOLDEN_TURN + third / 3.0) * std::f64::consts::TAU).cos()) as u8;
    let turned = || format!("#{:02x}{:02x}{:02x}", channel(0.0), channel(1.0), channel(2.0));
    FIRST.get(index).map_or_else(turned, |&colour| colour.to_owned())
}

/// Panels of one size side by side, each a title and its content.
fn document(panels: &[(String, String)], [width, height]: [f64; 2]) -> String {
    let total = width * panels.len() as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{total:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {total:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"{FONT_SIZE}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    for (index, (title, content)) in panels.iter().enumerate() {
        svg += &format!(
            "<g transform=\"translate({:.0})\">\n<text x=\"20\" y=\"30\" font-size=\"16\">{}</text>\n{content}</g>\n",
            width * index as f64,
            markup::xml(title)
        );
    }
    svg + "</svg>\n"
}

fn polyline(path: &[[f64; 2]], colour: &str, pen: f64) -> String {
    let corners: String = path.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
    format!(
        "<polyline points=\"{corners}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{pen:.2}\" \
         stroke-linejoin=\"round\"/>\n"
    )
}

fn dots<'a>(points: impl Iterator<Item = &'a [f64; 2]>, radius: f64) -> String {
    points.map(|[x, y]| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>\n")).collect()
}

/// A row under the title that names as many of the colours as fit over a picture of this `width`.
fn legend(names: impl Iterator<Item = String>, width: f64) -> String {
    /// The pixels for each letter of a name, and for the space after it.
    const ROOM: [f64; 2] = [0.65 * FONT_SIZE, 16.0];
    let (mut svg, mut x) = (String::new(), 20.0);
    for (index, name) in names.enumerate() {
        let (y, colour) = (HEADER + FONT_SIZE, colour(index));
        svg += &format!(
            "<text x=\"{x:.0}\" y=\"{y}\" font-weight=\"bold\" fill=\"{colour}\">{}</text>\n",
            markup::xml(&name)
        );
        x += name.chars().count() as f64 * ROOM[0] + ROOM[1];
        if x > width {
            break;
        }
    }
    svg
}
