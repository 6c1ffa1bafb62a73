//! The tours that Concorde and linkern write, with stops numbered from 0.

use super::scanner::{Scanner, number, quoted};
use crate::error::{try_filled, try_with_capacity};
use crate::{Problem, Result};

const SOL_STOPS_PER_LINE: usize = 10;

/// Reads `n` and then n stops, or `n n` and then n edges `from to length`. No stop is numbered n, so they differ.
pub(super) fn read(mut scanner: Scanner) -> Result<Vec<u32>> {
    let head = scanner.word().unwrap_or_default();
    let count = head.parse().ok().filter(|count| (1..=scanner.most_words_left()).contains(count)).ok_or_else(|| {
        scanner.invalid(format!("the file begins with {}, which is not the number of its stops", quoted(head)))
    })?;
    let has_edges = { scanner }.word() == Some(head);
    if has_edges {
        scanner.word();
    }
    let (mut order, mut seen, mut reached) = (try_with_capacity(count)?, try_filled(false, count)?, None);
    for _ in 0..count {
        let from = stop(&mut scanner, count)?;
        if std::mem::replace(&mut seen[from as usize], true) {
            return Err(scanner.invalid(format!("the tour visits node {from} twice")));
        }
        if let Some(to) = reached.filter(|&to| to != from) {
            return Err(scanner.invalid(format!("the edge begins at node {from}, but the one before ends at {to}")));
        }
        order.push(from);
        if has_edges {
            reached = Some(stop(&mut scanner, count)?);
            number(word(&mut scanner, count)?).map_err(|error| scanner.locate(error))?;
        }
    }
    if reached.is_some_and(|to| to != order[0]) {
        return Err(scanner.invalid(format!("the last edge does not return to node {}", order[0])));
    }
    match scanner.word() {
        Some(extra) => Err(scanner.invalid(format!("{} follows the last of the tour's {count} stops", quoted(extra)))),
        None => Ok(order),
    }
}

fn word<'a>(scanner: &mut Scanner<'a>, count: usize) -> Result<&'a str> {
    scanner.word().ok_or_else(|| scanner.invalid(format!("the file ends before the last of its {count} stops")))
}

fn stop(scanner: &mut Scanner, count: usize) -> Result<u32> {
    let word = word(scanner, count)?;
    word.parse().ok().filter(|&stop| (stop as usize) < count).ok_or_else(|| {
        scanner.invalid(format!("{} is not a node: Concorde numbers them from 0 to {}", quoted(word), count - 1))
    })
}

/// The text of a Concorde `.sol` file.
pub fn write_sol(order: &[u32]) -> String {
    let mut text = format!("{}\n", order.len());
    for line in order.chunks(SOL_STOPS_PER_LINE) {
        text.extend(line.iter().map(|stop| format!("{stop} ")));
        text.push('\n');
    }
    text
}

/// The text of the edge file that linkern writes for the closed tour `order`.
///
/// # Panics
/// If `order` has a stop that `problem` has not.
pub fn write_edges(problem: &Problem, order: &[u32]) -> String {
    let edge = |(&from, &to): (&u32, &u32)| {
        format!("{from} {to} {}\n", problem.leg(from as usize, to as usize).unwrap_or(f64::INFINITY))
    };
    let mut text = format!("{0} {0}\n", order.len());
    text.extend(order.iter().zip(order.iter().cycle().skip(1)).map(edge));
    text
}
