//! What the flags ask of the route.

use anyhow::{Context, Result, ensure};
use tourloom::{Problem, Solution};

use crate::args::{Leg, SolveArgs};
use crate::input::{Input, Layout, SAME_LENGTH, numbered_from_one};
use crate::units::Unit;

pub fn apply(input: &mut Input, args: &SolveArgs, initial: Option<&[u32]>) -> Result<()> {
    if let Some(wind) = args.wind() {
        input.problem.set_wind(wind)?;
        input.unit = if input.unit == Unit::Metres { Unit::Seconds } else { input.unit };
    }
    if input.flight().is_some() {
        return fly(input, args);
    }
    if args.open || args.end.is_some() || args.wind().is_some() || !args.forbid.is_empty() || !args.require.is_empty() {
        input.reference = None;
    }
    shape(&mut input.problem, args, input.keeps_ends, initial).map_err(|error| numbered_from_one(&error))
}

/// A mission has its own start and constraints, and often its own end.
fn fly(input: &mut Input, args: &SolveArgs) -> Result<()> {
    ensure!(
        args.forbid.is_empty() && args.require.is_empty() && args.initial_tour.is_none(),
        "--forbid, --require and --initial-tour do not apply to a mission, whose items and fence say what may move"
    );
    ensure!(
        args.limit.range.is_none() || args.start.is_none_or(|entry| entry == 0) && args.end.is_none(),
        "with --range, --start and --end do not apply to a mission: each flight has its take-off and its ending"
    );
    let block_of = |entry: Option<usize>, verb: &str| {
        let block = input.flight().zip(entry).map(|(flight, entry)| flight.block_of(entry));
        block.transpose().with_context(|| format!("cannot {verb} there"))
    };
    let (start, end) = (block_of(args.start, "start")?, block_of(args.end, "end")?);
    if let Some(first) = start.filter(|&block| block > 0) {
        // A plan need not list a take-off, and then any block may follow home.
        ensure!(block_of(Some(0), "start")? != Some(0), "cannot start there: home and the take-off stay first");
        for other in (1..input.problem.len()).filter(|&block| block != first) {
            input.problem.forbid_leg(0, other)?;
            input.problem.forbid_leg(other, 0)?;
        }
    }
    if let Some(block) = end.filter(|_| input.problem.len() > 1) {
        ensure!(block > 0, "cannot end there: that item belongs to the mission's beginning");
        ensure!(
            input.problem.end().is_none_or(|own| own == block),
            "cannot end there: the mission's ending stays last"
        );
        input.problem.set_end(block)?;
    }
    Ok(())
}

/// The file's own order in place of `solution`, if that obeys the flags and is no longer. A user's route is never
/// made worse, nor changed for nothing; a benchmark's order means nothing.
pub fn prefer_given(input: &Input, args: &SolveArgs, solution: Solution) -> Solution {
    let competes = match input.layout {
        _ if input.has_limit() => false,
        Layout::Benchmark => false,
        Layout::Mission(_) => true,
        _ => !args.search.no_improve,
    };
    match competes.then(|| input.given_route()).flatten() {
        // Whole costs sum exactly, so a whole unit is never a rounding error, however long the route.
        Some(&(ref order, length)) if length - solution.length <= (length.abs() * SAME_LENGTH).min(0.5) => {
            Solution { order: order.clone(), length, ..solution }
        }
        _ => solution,
    }
}

fn shape(problem: &mut Problem, args: &SolveArgs, keeps_ends: bool, initial: Option<&[u32]>) -> tourloom::Result<()> {
    let (start, end) = match (args.start, args.end) {
        (None, None) if keeps_ends && !args.open => (Some(0), Some(problem.len() - 1)),
        ends => ends,
    };
    problem.set_open(args.open);
    start.map_or(Ok(()), |stop| problem.set_start(stop))?;
    end.map_or(Ok(()), |stop| problem.set_end(stop))?;
    for &Leg { from, to, either_way } in &args.forbid {
        problem.forbid_leg(from, to)?;
        if either_way {
            problem.forbid_leg(to, from)?;
        }
    }
    for &Leg { from, to, either_way } in &args.require {
        if either_way { problem.require_edge(from, to) } else { problem.require_leg(from, to) }?;
    }
    initial.map_or(Ok(()), |order| problem.set_initial_order(order))
}
