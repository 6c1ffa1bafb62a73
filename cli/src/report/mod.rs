//! What the program prints.

mod limited;
mod lists;
pub mod many;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use tourloom::{Ending, Method, Solution};

use crate::input::{Input, SAME_LENGTH};
use crate::markup::printable;
use crate::units::{self, Unit};
use lists::Lists;

/// The most decimals of a percentage above optimal.
const MOST_DECIMALS: f64 = 4.0;

pub const UNPROVED: &str = "the route could not be proved shortest";

/// Writes one line to standard error.
pub fn aside(label: &str, text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(text));
}

/// Writes to standard output, and returns whether anyone is still reading.
pub fn print(text: &str) -> Result<bool> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        outcome => outcome.map(|()| true).context("cannot write to standard output"),
    }
}

#[derive(Serialize)]
struct Record {
    order: Vec<u32>,
    length: f64,
    lower_bound: Option<f64>,
    optimal: bool,
    method: &'static str,
    device: &'static str,
    seconds: f64,
    ending: &'static str,
    unit: Option<&'static str>,
    given_length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference_length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flights: Option<Vec<Vec<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flight_lengths: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prize: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<Vec<u32>>,
}

/// One line of JSON.
pub fn json(input: &Input, solution: &Solution) -> String {
    let reference_length = input.reference_length();
    let numbered = |stops: &[u32]| input.entries(stops).iter().map(|entry| entry + 1).collect();
    let flights = input.problem.range().map(|_| solution.flights.iter());
    let record = Record {
        order: numbered(&solution.order),
        length: solution.length,
        lower_bound: solution.lower_bound,
        optimal: solution.optimal,
        method: solution.method.name(),
        device: solution.device.name(),
        seconds: solution.elapsed.as_secs_f64(),
        ending: ending(solution.ending).0,
        unit: input.unit.symbol(),
        given_length: input.given_length(),
        reference_length,
        gap: reference_length.map(|reference| gap(solution.length, reference)),
        flights: flights.clone().map(|flights| flights.map(|flight| numbered(&flight.order)).collect()),
        flight_lengths: flights.map(|flights| flights.map(|flight| flight.length).collect()),
        prize: solution.prize,
        left_out: solution.prize.map(|_| numbered(&solution.left_out)),
    };
    serde_json::to_string(&record).expect("a record is plain data") + "\n"
}

/// Such as "52 stops, closed tour".
pub fn shape(input: &Input) -> String {
    let count = input.problem.len();
    if input.flight().is_some() {
        return format!("mission of {}, in {}", counted(input.names.len(), "item"), counted(count, "block"));
    }
    let route = match (input.problem.is_open(), input.problem.range()) {
        (true, None) => "open path",
        (false, None) => "closed tour",
        (true, Some(_)) => "open flights",
        (false, Some(_)) => "round trips",
    };
    format!("{}, {route}", counted(count, "stop"))
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The result for reading.
pub fn summary(file: &Path, input: &Input, solution: &Solution) -> String {
    let (length, unit) = (solution.length, input.unit);
    let mut text = limited::lists(input, solution) + "\n";
    text += &row("Problem", &format!("{}: {}", printable(&file.display().to_string()), shape(input)));
    let proved = if solution.optimal && solution.prize.is_none() { " (proved shortest)" } else { "" };
    text += &row(if unit == Unit::Seconds { "Flight" } else { "Length" }, &(unit.show(length) + proved));
    if let Some(bound) = solution.lower_bound.filter(|_| !solution.optimal) {
        text += &row("Bound", &distance_from_optimal(length, bound, unit));
    }
    if let Some(reference) = input.reference_length() {
        text += &gap_row(length, reference, "the file's tour");
    }
    if let Some(rows) = limited::rows(input, solution) {
        text += &rows;
    } else if let Some(given) = input.given_length() {
        text += &row("Saved", &saving(given, length, unit));
    }
    let time = units::time(solution.elapsed.as_secs_f64());
    text + &row("Solved", &format!("in {time} by {}{}", method(solution), ending(solution.ending).1))
}

pub fn row(label: &str, text: &str) -> String {
    format!("{label:<9}{text}\n")
}

pub fn gap(length: f64, reference: f64) -> f64 {
    if length == reference { 0.0 } else { length / reference - 1.0 }
}

pub fn gap_row(length: f64, reference: f64, what: &str) -> String {
    row("Gap", &format!("{} to {what}, {}", percent(gap(length, reference)), Unit::Unknown.show(reference)))
}

pub fn percent(share: f64) -> String {
    // Rounding first keeps the minus sign off a gap that is zero but for the last bits.
    format!("{:.4}%", (share * 1e6).round() / 1e4 + 0.0)
}

/// Such as "at most 0.7% above optimal (lower bound 7490)". The share is rounded up, so that it stays true.
fn distance_from_optimal(length: f64, bound: f64, unit: Unit) -> String {
    let excess = match 100.0 * gap(length, bound) {
        _ if bound <= 0.0 => unit.show(length - bound),
        percent => {
            let decimals = (-percent.log10().floor()).clamp(1.0, MOST_DECIMALS);
            let scale = 10f64.powf(decimals);
            format!("{:.*}%", decimals as usize, (percent * scale).ceil() / scale)
        }
    };
    format!("at most {excess} above optimal (lower bound {})", unit.show(bound))
}

fn saving(given: f64, length: f64, unit: Unit) -> String {
    let saved = given - length;
    if saved <= given.abs() * SAME_LENGTH {
        return format!("nothing against the order given, {}", unit.show(given));
    }
    let share = if given > 0.0 { format!(" ({:.1}%)", 100.0 * saved / given) } else { String::new() };
    format!("{}{share} against the order given, {}", unit.show(saved), unit.show(given))
}

fn method(solution: &Solution) -> String {
    match solution.method {
        Method::Classic => Method::Classic.name().to_owned(),
        model => format!("{} on {}", model.name(), solution.device.name()),
    }
}

/// Why a solve ended: its name in JSON, and what the summary adds.
fn ending(ending: Ending) -> (&'static str, &'static str) {
    match ending {
        Ending::Finished => ("finished", ""),
        Ending::Proved => ("proved", ""),
        Ending::TargetReached => ("target_reached", ", which reached --stop-at"),
        Ending::TimeLimit => ("time_limit", ", up to the time limit"),
        Ending::Cancelled => ("cancelled", ", until Ctrl-C"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_from_optimal_is_rounded_up() {
        for (length, bound, excess) in [(1006.1, 1000.0, "0.7%"), (1_000_011.0, 1e6, "0.002%"), (3.0, -2.0, "5")] {
            let text = distance_from_optimal(length, bound, Unit::Unknown);
            assert!(text.starts_with(&format!("at most {excess} above optimal")), "{text}");
        }
    }
}
