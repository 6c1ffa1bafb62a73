//! `EDGE_WEIGHT_SECTION`: a matrix or one triangle of it, wherever its lines wrap.

use super::header::about_dimension;
use crate::error::try_filled;
use crate::formats::scanner::{Scanner, number};
use crate::problem::check_count;
use crate::{Error, MAX_MATRIX_STOPS, Problem, Result};

/// The part of each row that a file lists.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Full,
    Upper,
    Lower,
    UpperWithDiagonal,
    LowerWithDiagonal,
}

impl Layout {
    fn columns(self, row: usize, count: usize) -> std::ops::Range<usize> {
        match self {
            Self::Full => 0..count,
            Self::Upper => row + 1..count,
            Self::Lower => 0..row,
            Self::UpperWithDiagonal => row..count,
            Self::LowerWithDiagonal => 0..row + 1,
        }
    }

    /// Each `[row, column]` in the file's order.
    fn cells(self, count: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..count).flat_map(move |row| self.columns(row, count).map(move |column| [row, column]))
    }
}

pub(super) struct Weights<'a> {
    costs: Vec<f64>,
    count: usize,
    layout: Layout,
    start: Scanner<'a>,
}

impl<'a> Weights<'a> {
    pub fn read(scanner: &mut Scanner<'a>, count: usize, layout: Layout) -> Result<Self> {
        check_count(count, MAX_MATRIX_STOPS).map_err(|error| about_dimension(scanner, error))?;
        let start = *scanner;
        let needed: usize = (0..count).map(|row| layout.columns(row, count).len()).sum();
        let miscounted = || {
            let mut end = start;
            let listed = std::iter::from_fn(|| end.datum()).count();
            let hint = if listed < needed { "; the file may be truncated" } else { "" };
            end.invalid(format!(
                "DIMENSION {count} needs {needed} weights in this EDGE_WEIGHT_FORMAT, but there are {listed}{hint}"
            ))
        };
        if needed > scanner.most_words_left() {
            return Err(miscounted());
        }
        let mut costs = try_filled(0.0, count * count)?;
        for [row, column] in layout.cells(count) {
            let cost = number(scanner.datum().ok_or_else(miscounted)?).map_err(|error| scanner.locate(error))?;
            costs[row * count + column] = cost;
            if layout != Layout::Full {
                costs[column * count + row] = cost;
            }
        }
        if { *scanner }.datum().is_some_and(|word| number(word).is_ok()) {
            return Err(miscounted());
        }
        Ok(Self { costs, count, layout, start })
    }

    pub fn into_problem(self, must_be_symmetric: bool) -> Result<Problem> {
        let Self { costs, count, layout, mut start } = self;
        let checked = Problem::from_matrix(count, costs)
            .and_then(|problem| if must_be_symmetric { refuse_asymmetry(problem) } else { Ok(problem) });
        checked.map_err(|error| {
            let is_blamed = |[row, column]: [usize; 2]| {
                error.stops() == [row, column] || (layout != Layout::Full && error.stops() == [column, row])
            };
            for _ in 0..layout.cells(count).position(is_blamed).map_or(0, |index| index + 1) {
                start.word();
            }
            start.locate(error)
        })
    }
}

fn refuse_asymmetry(problem: Problem) -> Result<Problem> {
    if problem.is_symmetric() {
        return Ok(problem);
    }
    let differing = Layout::Lower.cells(problem.len()).find(|&[a, b]| problem.leg(a, b) != problem.leg(b, a));
    let message = "the cost from {stop} to {stop} differs from the cost back, but TYPE: TSP promises a symmetric \
                   matrix; write TYPE: ATSP for one-way costs";
    Err(Error::invalid(message).about(differing.unwrap_or_default()))
}
