//! Tours: TSPLIB's `.tour`, and what it shares with Concorde's files.

use super::scanner::{Scanner, quoted, stop};
use super::{concorde, numbered_from_one};
use crate::error::{try_filled, try_push};
use crate::{Error, MAX_STOPS, Problem, Result};

/// Reads the first tour of a TSPLIB `.tour` file, or a Concorde `.sol` file, or the edges that linkern writes.
pub fn read_tour(text: &str) -> Result<Vec<u32>> {
    let mut scanner = Scanner::new(text);
    if { scanner }.word().is_some_and(|word| word.as_bytes()[0].is_ascii_digit()) {
        return concorde::read(scanner);
    }
    let mut dimension = None;
    while let Some((keyword, colon)) = scanner.keyword() {
        match keyword.as_str() {
            "TOUR_SECTION" => return read_section(scanner, dimension),
            "DIMENSION" => dimension = Some(scanner.dimension()?),
            "TYPE" => match scanner.rest_of_line() {
                kind if kind.to_ascii_uppercase().starts_with("TOUR") => {}
                kind => return Err(scanner.invalid(format!("a tour has TYPE: TOUR, not {}", quoted(kind)))),
            },
            _ => scanner.skip_remark(&keyword, colon)?,
        }
    }
    Err(Error::invalid("the file has no TOUR_SECTION, and does not begin with its number of stops"))
}

fn read_section(mut scanner: Scanner, dimension: Option<usize>) -> Result<Vec<u32>> {
    let mut first = scanner;
    let mut order = Vec::new();
    while let Some(word) = scanner.datum().filter(|&word| word != "-1") {
        let most = dimension.unwrap_or(MAX_STOPS).min(MAX_STOPS);
        try_push(&mut order, stop(word, most).map_err(|error| scanner.locate(error))? as u32)?;
    }
    drop_return(&mut order);
    let count = order.len();
    if count == 0 {
        return Err(scanner.invalid("the tour has no stops"));
    }
    if let Some(dimension) = dimension.filter(|&dimension| dimension != count) {
        return Err(scanner.invalid(format!("the tour has {count} stops, but DIMENSION is {dimension}")));
    }
    let mut seen = try_filled(false, count)?;
    for &stop in &order {
        first.word();
        match seen.get_mut(stop as usize) {
            Some(seen) if !*seen => *seen = true,
            Some(_) => return Err(first.invalid(format!("the tour visits stop {} twice", stop + 1))),
            None => return Err(first.invalid(format!("the tour visits stop {}, but has only {count} stops", stop + 1))),
        }
    }
    Ok(order)
}

/// Drops the last stop of a tour that is written with its return to the first.
pub(super) fn drop_return(order: &mut Vec<u32>) {
    if order.len() > 1 && order.first() == order.last() {
        order.pop();
    }
}

/// The text of a TSPLIB `.tour` file.
pub fn write_tour(name: &str, order: &[u32]) -> String {
    let name = name.replace(char::is_control, " ");
    let mut text = format!("NAME : {name}\nTYPE : TOUR\nDIMENSION : {}\nTOUR_SECTION\n", order.len());
    text.extend(order.iter().map(|&stop| format!("{}\n", u64::from(stop) + 1)));
    text + "-1\nEOF\n"
}

/// The length of a closed tour or open path that somebody else found, which must obey `problem`.
pub fn tour_length(problem: &Problem, order: &[u32]) -> Result<f64> {
    let length = problem.length(order).map_err(|error| numbered_from_one(&error))?;
    if let Some([from, to]) = problem.legs_of(order).find(|&[from, to]| !problem.allows(from as usize, to as usize)) {
        return Err(Error::invalid(format!(
            "the tour uses the forbidden leg from stop {} to stop {}",
            from + 1,
            to + 1
        )));
    }
    if !problem.constraints.are_met_by(problem.legs_of(order)) {
        return Err(Error::invalid("the tour leaves out a fixed edge"));
    }
    Ok(length)
}
