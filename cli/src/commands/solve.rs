//! The `solve` command, from the file that is read to the files that are written.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tourloom::{Ending, Method, Options, Solution, Solver};

use super::solve_many;
use crate::args::SolveArgs;
use crate::destination::Destination;
use crate::export::Export;
use crate::files::lines::Opened;
use crate::input::Input;
use crate::progress::Bar;
use crate::report::{self, print};
use crate::{constrain, files, interrupt, limit, plot};

pub fn run(args: &SolveArgs) -> Result<()> {
    let began = Instant::now();
    let mut options = args.search.options(args.method);
    options.validate()?;
    let in_file = || args.file.display().to_string();
    let opened = files::lines::open(&args.file, args.table, args.wind())?;
    let initial = args.initial_tour.as_deref().map(files::read_tour).transpose()?;
    let mut source = match opened {
        Opened::One(source) => source,
        Opened::Many(lines) => return solve_many::run(args, lines, initial.as_deref(), options),
    };
    if args.limit.range.is_some() {
        source = source.with_ending(args.wind()).with_context(in_file)?;
    }
    constrain::apply(&mut source.inputs[0], args, initial.as_deref()).with_context(in_file)?;
    let export = args.output.as_deref().map(|path| Export::plan(path, args, &source)).transpose()?;
    let new_mission = export.as_ref().and_then(|export| export.new_mission.as_ref());
    limit::apply(&mut source.inputs[0], &source.text, args, new_mission).with_context(in_file)?;
    let input = &source.inputs[0];
    let picture = args.plot.as_deref().map(|path| plan_plot(path, input)).transpose()?;

    options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(began.elapsed()));
    options.cancel = Some(interrupt::on_ctrl_c()?);
    let solver = args.search.solver();
    let (solution, notes) = solve(&solver, input, &options, args).with_context(in_file)?;
    print(&if args.json { report::json(input, &solution) } else { report::summary(&args.file, input, &solution) })?;
    notes.iter().for_each(|note| report::aside("note", note));
    // The plot goes first: the heat map can fail, and a failed run must leave the output file as it was.
    if let Some(picture) = picture {
        picture.write(drawing(&args.file, input, &solution, &solver, &options)?.as_bytes())?;
    }
    export.map_or(Ok(()), |export| export.write(&source, &solution))
}

/// The solution, and the notes on it.
fn solve(solver: &Solver, input: &Input, options: &Options, args: &SolveArgs) -> Result<(Solution, Vec<String>)> {
    let progress = Bar::new(1).callback(0, input.unit);
    let solution = solver.solve(&input.problem, &Options { progress, ..options.clone() });
    let solution = constrain::prefer_given(input, args, solution.map_err(|error| input.explain(&error))?);
    let mut notes = input.notes_on(&solution)?;
    if options.exact && !solution.optimal && solution.ending == Ending::Finished {
        notes.push(report::UNPROVED.into());
    }
    Ok((solution, notes))
}

fn plan_plot(path: &Path, input: &Input) -> Result<Destination> {
    ensure!(plot::route::is_possible(input), "cannot plot the route: its stops have no coordinates");
    plot::destination(path, false)
}

pub(super) fn drawing(
    file: &Path,
    input: &Input,
    solution: &Solution,
    solver: &Solver,
    options: &Options,
) -> Result<String> {
    let heat = (solution.method == Method::Gcn).then(|| solver.heat_map(&input.problem, options));
    let heat = heat.transpose().map_err(|error| input.explain(&error))?;
    Ok(plot::route::svg(file, input, solution, heat.as_deref()))
}
