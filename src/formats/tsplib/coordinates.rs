//! `NODE_COORD_SECTION` and `DISPLAY_DATA_SECTION`: one `node x y` line for each stop, in any order.

use crate::error::try_filled;
use crate::formats::scanner::{Scanner, number, quoted, stop};
use crate::{Error, Problem, Result, TsplibRule};

pub(super) struct Coordinates<'a> {
    points: Vec<[f64; 3]>,
    start: Scanner<'a>,
}

impl<'a> Coordinates<'a> {
    pub fn read(scanner: &mut Scanner<'a>, count: usize, axes: usize) -> Result<Self> {
        let start = *scanner;
        let miscounted = |mut scanner: Scanner, read: usize| {
            let listed = read + std::iter::from_fn(|| scanner.datum().map(|_| scanner.rest_of_line())).count();
            let hint = if listed < count { "; the file may be truncated" } else { "" };
            scanner.invalid(format!("DIMENSION is {count}, but the section lists {listed} stops{hint}"))
        };
        if count > scanner.most_words_left() {
            return Err(miscounted(start, 0));
        }
        // Coordinates that have been read are finite, so NaN marks a stop that is still to come.
        let mut points = try_filled([f64::NAN; 3], count)?;
        for read in 0..count {
            let node = scanner.datum().ok_or_else(|| miscounted(*scanner, read))?;
            read_node(node, scanner, axes, &mut points).map_err(|error| scanner.locate(error))?;
        }
        if { *scanner }.datum().is_some_and(|word| number(word).is_ok()) {
            return Err(miscounted(*scanner, count));
        }
        Ok(Self { points, start })
    }

    pub fn to_problem(&self, rule: TsplibRule) -> Result<Problem> {
        Problem::from_tsplib_coordinates(&self.points, rule).map_err(|error| {
            let mut line = self.start;
            while line.datum().is_some_and(|node| stop(node, self.points.len()).ok() != error.stops().first().copied())
            {
                line.rest_of_line();
            }
            line.locate(error)
        })
    }

    pub fn into_plane(self) -> Vec<[f64; 2]> {
        self.points.into_iter().map(|[x, y, _]| [x, y]).collect()
    }
}

/// Reads the rest of the line that begins with `node`.
fn read_node(node: &str, scanner: &mut Scanner, axes: usize, points: &mut [[f64; 3]]) -> Result<()> {
    let stop = stop(node, points.len()).map_err(|error| Error::invalid(format!("{error}, which is DIMENSION")))?;
    let refuse = |why: &str| Error::invalid(format!("stop {} {why}", stop + 1));
    let mut point = [0.0; 3];
    for coordinate in &mut point[..axes] {
        let missing = || refuse(&format!("needs {axes} coordinates; the file may be truncated"));
        let word = scanner.word_on_line().ok_or_else(missing)?;
        *coordinate = number(word)?;
        if !coordinate.is_finite() {
            return Err(refuse(&format!("has the coordinate {}, which is not a finite number", quoted(word))));
        }
    }
    if let Some(extra) = scanner.word_on_line() {
        return Err(refuse(&format!("has {} after the {axes} coordinates that the header asks for", quoted(extra))));
    }
    if !std::mem::replace(&mut points[stop], point)[0].is_nan() {
        return Err(refuse("is listed twice"));
    }
    Ok(())
}
