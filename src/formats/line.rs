//! One instance per line, as in Joshi, Laurent and Bresson (2019): `x1 y1 … xn yn output t1 … tn t1`.

use super::numbered_from_one;
use super::scanner::{Scanner, number, stop};
use crate::error::try_push;
use crate::{Error, Problem, Result};

/// What one line holds.
#[derive(Clone, Debug)]
pub struct LineInstance {
    /// The points, with straight-line costs.
    pub problem: Problem,
    /// The tour after `output`, if there is one. Its first stop is not repeated.
    pub reference: Option<Vec<u32>>,
}

/// Reads one line. Only the caller knows the line's number, so errors leave it out.
pub fn read_line_instance(line: &str) -> Result<LineInstance> {
    read(Scanner::new(line)).map_err(|error| numbered_from_one(&error))
}

fn read(mut scanner: Scanner) -> Result<LineInstance> {
    let mut coordinates = Vec::new();
    let has_reference = loop {
        match scanner.word() {
            Some(word) if !word.eq_ignore_ascii_case("output") => try_push(&mut coordinates, number(word)?)?,
            end => break end.is_some(),
        }
    };
    let (points, []) = coordinates.as_chunks() else {
        return Err(Error::invalid(format!("{} coordinates do not make x y pairs", coordinates.len())));
    };
    let problem = Problem::from_points(points)?;
    let reference = has_reference.then(|| read_reference(scanner, &problem)).transpose()?;
    Ok(LineInstance { problem, reference })
}

fn read_reference(mut scanner: Scanner, problem: &Problem) -> Result<Vec<u32>> {
    let mut order = Vec::new();
    while let Some(word) = scanner.word() {
        try_push(&mut order, stop(word, problem.len())? as u32)?;
    }
    super::tour::drop_return(&mut order);
    problem.length(&order)?;
    Ok(order)
}
