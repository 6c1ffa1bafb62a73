//! The formats of the research field, which the library reads: TSPLIB, and one instance per line.

use anyhow::{Result, ensure};
use tourloom::formats;

use super::Text;
use crate::input::{Input, Layout, Positions};

/// What comes between the points and the tour of a line.
const OUTPUT: &str = "output";
pub(super) const ONE_STOP_EACH: &str =
    "each line would be a problem of one stop: for a list of stops, save a CSV with the header x,y or lat,lon";

/// A table's title may begin with "Name:" too, so it takes a second keyword.
pub fn is_tsplib(text: &str) -> bool {
    let keywords = ["NAME", "TYPE", "COMMENT", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT"];
    let has_keyword = |line: &str| {
        line.split_once(':').is_some_and(|(key, _)| keywords.contains(&key.trim().to_ascii_uppercase().as_str()))
    };
    lines(text).next().is_some_and(has_keyword) && lines(text).skip(1).any(has_keyword)
}

pub fn is_instance(first_line: &str) -> bool {
    first_line.split_whitespace().take(2).all(|word| word.parse::<f64>().is_ok())
}

pub fn read_tsplib(text: &Text) -> Result<Input> {
    let file = formats::read_tsplib(text)?;
    let positions = file.display.map_or(Positions::InProblem, Positions::Display);
    Ok(Input::new(file.problem, positions, Layout::Benchmark))
}

pub fn read_line(line: &str) -> tourloom::Result<Input> {
    let instance = formats::read_line_instance(line)?;
    Ok(Input { reference: instance.reference, ..Input::new(instance.problem, Positions::InProblem, Layout::Benchmark) })
}

pub fn read_lines(text: &Text) -> Result<Vec<Input>> {
    let read = |line: &str| read_line(line).map_err(|error| text.fault(text.span_of(line).start, error));
    let inputs: Vec<Input> = lines(text).map(read).collect::<Result<_>>()?;
    ensure!(inputs.len() == 1 || inputs.iter().any(|input| input.problem.len() > 1), ONE_STOP_EACH);
    Ok(inputs)
}

/// The same text, with the tour in `order` on its first line.
pub fn write_line(text: &Text, order: &[u32]) -> String {
    text.splice(0..text.len(), lines(text).next().map(|line| (text.span_of(line), with_tour(line, order))))
}

/// The `line`, with the tour in `order` in place of any that it had.
pub fn with_tour(line: &str, order: &[u32]) -> String {
    let points = line[..line.to_ascii_lowercase().find(OUTPUT).unwrap_or(line.len())].trim_end();
    let tour: String = order.iter().chain(order.first()).map(|stop| format!("{} ", stop + 1)).collect();
    format!("{points} {OUTPUT} {tour}")
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\r', '\n']).filter(|line| !line.trim().is_empty())
}
