//! The steps of `solve` on a file's bytes, and the check that what it writes reads as the route that it found.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use clap::Parser;
use tourloom::Method;

use crate::args::SolveArgs;
use crate::commands::Command;
use crate::export::Export;
use crate::files::{self, Format, Source, Text};
use crate::input::{Layout, routes};
use crate::{constrain, limit, report};

/// Flags that change what is read from a file, or how it is written.
const FLAGS: [&str; 6] = [
    "-o out",
    "-o out --matrix",
    "-o out --airspeed 15 --wind 90@5 --range 900s --force",
    "-o out --airspeed 15 --budget 300s",
    "-o out.plan",
    "-o out.csv --open --decimal comma",
];
/// Larger problems only slow the fuzzer down.
const MOST_STOPS: usize = 40;

static COMMANDS: LazyLock<[Box<SolveArgs>; FLAGS.len()]> = LazyLock::new(|| {
    FLAGS.map(|flags| {
        let words = format!("tourloom solve in --no-improve --effort 0 --threads 1 {flags}");
        let Command::Solve(args) = Command::parse_from(words.split(' ')) else { unreachable!() };
        args
    })
});

pub fn rewrite(name: &str, bytes: &[u8]) {
    for (index, args) in COMMANDS.iter().enumerate() {
        if args.table.matrix && !name.ends_with(".csv") {
            continue;
        }
        // A file that is refused as it stands is refused with any flag but those for tables.
        match read(name, bytes, args) {
            Ok(source) => _ = solve(name, source, args),
            Err(_) if index == 0 && !name.ends_with(".csv") => return,
            Err(_) => {}
        }
    }
}

pub fn read_optima(bytes: &[u8]) {
    _ = files::csv::optima::read(&Text::decode(bytes.to_vec()), None);
}

fn read(name: &str, bytes: &[u8], args: &SolveArgs) -> Result<Source> {
    files::parse(Text::decode(bytes.to_vec()), Path::new(name), args.table, args.wind())
}

fn solve(name: &str, mut source: Source, args: &SolveArgs) -> Result<()> {
    anyhow::ensure!(source.inputs[0].problem.len() <= MOST_STOPS);
    if args.limit.range.is_some() {
        source = source.with_ending(args.wind())?;
    }
    constrain::apply(&mut source.inputs[0], args, None)?;
    // Planning only checks that the folder can be written to.
    let export = Export::plan(&std::env::temp_dir().join(args.output.as_ref().unwrap()), args, &source)?;
    limit::apply(&mut source.inputs[0], &source.text, args, export.new_mission.as_ref())?;
    let input = &source.inputs[0];
    let solution = tourloom::solve(&input.problem, &args.search.options(Method::Classic));
    let solution = solution.map_err(|error| input.explain(&error))?;
    input.notes_on(&solution)?;
    report::json(input, &solution);
    if source.format == Format::Lines && !args.limit.is_set() {
        let written = files::benchmark::write_line(&source.text, &solution.order);
        let again = read(name, written.as_bytes(), args).expect("lines that were written can be read");
        assert_eq!(again.inputs[0].reference, Some(solution.order));
        return Ok(());
    }
    for order in routes(&solution) {
        let written = export.content(&source, order)?;
        let is_own = args.output.as_deref() == Some(Path::new("out")) && !matches!(input.layout, Layout::Benchmark);
        if !is_own || args.limit.is_set() {
            continue;
        }
        let shown = String::from_utf8_lossy(&written);
        let mut again = match read(name, &written, args) {
            Ok(again) if !args.table.matrix || again.inputs[0].names.len() == input.names.len() => again,
            Err(error) if !args.table.matrix => panic!("{error:#} in\n{shown}"),
            // A matrix's labels are told from its costs by their look, which a new order can change.
            _ => continue,
        };
        let again = &mut again.inputs[0];
        assert_eq!(again.entry_count(), input.entry_count(), "in\n{shown}");
        constrain::apply(again, args, None)?;
        // A mission in another order may be cut into other blocks.
        if let (None, Some(length)) = (input.flight(), again.given_length()) {
            assert!((length - solution.length).abs() <= 1e-9 * length.abs(), "{length} for {solution:?} in\n{shown}");
        }
    }
    Ok(())
}
