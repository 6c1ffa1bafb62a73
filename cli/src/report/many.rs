//! What is printed for a file of many problems: an entry for each as it is solved, and then their totals.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use tourloom::{Ending, Solution};

use super::{UNPROVED, counted, gap, gap_row, json, method, percent, row};
use crate::input::Input;
use crate::markup::printable;
use crate::units::{self, Unit};

/// What is kept of a problem once it is solved.
pub struct Solved {
    pub solution: Solution,
    reference: Option<f64>,
    json: Option<String>,
}

impl Solved {
    pub fn new(input: &Input, solution: Solution, as_json: bool) -> Self {
        Self { reference: input.reference_length(), json: as_json.then(|| json(input, &solution)), solution }
    }
}

/// The line of JSON or the row for problem `number`, counted from 1.
pub fn entry(number: usize, result: Result<Solved, String>, as_json: bool) -> String {
    let cells = match result {
        Ok(Solved { json: Some(json), .. }) => return json,
        Err(cause) if as_json => return format!("{}\n", serde_json::json!({"error": cause})),
        Err(cause) => format!(" failed: {}", printable(&cause)),
        Ok(Solved { solution, reference, .. }) => {
            let gap = reference.map_or(String::new(), |reference| percent(gap(solution.length, reference)));
            let (length, time) = (Unit::Unknown.show(solution.length), units::time(solution.elapsed.as_secs_f64()));
            format!("{:>7} {length:>12} {gap:>9} {time:>11}", solution.order.len())
        }
    };
    let heading = if number == 1 { "Problem   Stops       Length       Gap        Time\n" } else { "" };
    format!("{heading}{number:>7} {cells}\n")
}

pub struct Totals {
    began: Instant,
    wants_proofs: bool,
    solved: usize,
    failed: usize,
    first_failure: Option<String>,
    proved: usize,
    /// The solves that were to prove their routes, had the time, and could not.
    unproved: usize,
    length: f64,
    /// `None` once a problem has none.
    reference: Option<f64>,
    prize: Option<f64>,
    methods: BTreeSet<String>,
}

impl Totals {
    pub fn new(wants_proofs: bool) -> Self {
        let (solved, failed, first_failure, proved, unproved, length, methods) = Default::default();
        let (began, reference, prize) = (Instant::now(), Some(0.0), Some(0.0));
        Self { began, wants_proofs, solved, failed, first_failure, proved, unproved, length, reference, prize, methods }
    }

    /// Counts a problem in, and gives its number.
    pub fn add(&mut self, result: &Result<Solved, String>) -> usize {
        match result {
            Ok(Solved { solution, reference, .. }) => {
                self.solved += 1;
                self.proved += usize::from(solution.optimal);
                self.unproved +=
                    usize::from(self.wants_proofs && !solution.optimal && solution.ending == Ending::Finished);
                self.length += solution.length;
                self.reference = self.reference.zip(*reference).map(|(sum, more)| sum + more);
                self.prize = self.prize.zip(solution.prize).map(|(sum, more)| sum + more);
                self.methods.insert(method(solution));
            }
            Err(cause) => {
                self.failed += 1;
                self.first_failure.get_or_insert_with(|| cause.clone());
            }
        }
        self.solved + self.failed
    }

    pub fn has_solved(&self) -> bool {
        self.solved > 0
    }

    /// `is_whole` unless the run ended before the file did.
    pub fn summary(&self, file: &Path, is_whole: bool) -> String {
        let (file, solved) = (printable(&file.display().to_string()), self.solved);
        let (all, rest) =
            (counted(solved + self.failed, "problem"), if is_whole { "" } else { ", and the rest skipped" });
        let mut text = "\n".to_owned() + &row("Problem", &format!("{file}: {solved} of {all} solved{rest}"));
        if solved == 0 {
            return text;
        }
        let mean = |sum: f64| sum / solved as f64;
        text += &row("Length", &format!("{} on average", Unit::Unknown.show(mean(self.length))));
        if let Some(reference) = self.reference {
            text += &gap_row(mean(self.length), mean(reference), "the mean of the file's tours");
        }
        if let Some(prize) = self.prize {
            text += &row("Prize", &format!("{} on average", Unit::Unknown.show(mean(prize))));
        }
        if self.proved > 0 {
            text += &row("Proved", &format!("{} of {solved} optimal", self.proved));
        }
        let seconds = self.began.elapsed().as_secs_f64();
        let [time, each] = [seconds, mean(seconds)].map(units::time);
        let methods = self.methods.iter().map(String::as_str).collect::<Vec<_>>().join(" and ");
        text + &row("Solved", &format!("in {time}, or {each} per problem, by {methods}"))
    }

    pub fn note(&self) -> Option<String> {
        (self.unproved > 0).then(|| format!("in {}, {UNPROVED}", counted(self.unproved, "problem")))
    }

    pub fn failure(&self) -> Option<String> {
        let (failed, all) = (self.failed, counted(self.solved + self.failed, "problem"));
        self.first_failure.as_ref().map(|first| format!("{first} ({failed} of {all} failed)"))
    }
}
