//! What the flags ask of the route.

use anyhow::Result;
use tourloom::Problem;

use crate::args::{Leg, SolveArgs};
use crate::input::{Input, Layout, numbered_from_one};
use crate::units::Unit;

pub fn apply(input: &mut Input, args: &SolveArgs, initial: Option<&[u32]>) -> Result<()> {
    if let Some(wind) = args.wind() {
        input.problem.set_wind(wind)?;
        input.unit = if input.unit == Unit::Metres { Unit::Seconds } else { input.unit };
    }
    // A benchmark's order means nothing, but a user's may be good already, and is never made worse.
    let given = (!matches!(input.layout, Layout::Benchmark) && !args.no_improve).then(|| input.given_order());
    if args.open || args.end.is_some() || args.wind().is_some() || !args.forbid.is_empty() || !args.require.is_empty() {
        input.reference = None;
    }
    shape(&mut input.problem, args, input.keeps_ends, initial.or(given.as_deref())).map_err(|error| numbered_from_one(&error))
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
