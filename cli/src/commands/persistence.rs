//! The `persistence` command: the diagram of a file's stops, and its landscapes.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};
use serde::Serialize;
use tourloom::Options;
use tourloom::topology::{self, Complex, Diagram};

use crate::args::{TableArgs, named};
use crate::files::csv::DecimalMark;
use crate::input::Input;
use crate::markup::printable;
use crate::report::{self, counted, print, row};
use crate::units::Unit;
use crate::{files, plot};

/// How many pairs of each dimension the summary lists.
const MOST_LISTED: usize = 10;
/// How many landscapes a plot has, unless a flag says.
const PLOTTED_LANDSCAPES: usize = 5;

#[derive(Args)]
#[command(allow_negative_numbers = true, group(ArgGroup::new("sampled").args(["landscapes", "plot"]).multiple(true)))]
pub struct PersistenceArgs {
    /// Points on a plane, or places near each other, in any format that `solve` reads but a mission
    file: PathBuf,
    /// The filtration: Vietoris-Rips in edge lengths, or Čech in radii
    #[arg(long, default_value = "rips", value_parser = named(&[Complex::Rips, Complex::Cech], Complex::name))]
    complex: Complex,
    /// Also give the first K landscapes of each dimension
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    landscapes: Option<u32>,
    /// How many evenly spaced values a landscape has, with both ends
    #[arg(long, value_name = "N", default_value_t = 200, requires = "sampled", value_parser = clap::value_parser!(u32).range(2..))]
    samples: u32,
    /// The landscapes run from 0 to this scale [default: the last death]
    #[arg(long, value_name = "SCALE", requires = "sampled")]
    up_to: Option<f64>,
    /// The CSV's decimal mark, for a file in which 1,234 could mean either
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// Print one line of JSON for each problem: {"h0": [[birth, death], ...], "h1": [...]}
    #[arg(long)]
    json: bool,
    /// Draw the diagram and the landscapes of H1 as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Serialize)]
struct Record<'a> {
    h0: &'a [[f64; 2]],
    h1: &'a [[f64; 2]],
    #[serde(skip_serializing_if = "Option::is_none")]
    landscapes: Option<Landscapes>,
}

#[derive(Serialize)]
struct Landscapes {
    range: [f64; 2],
    h0: Vec<Vec<f64>>,
    h1: Vec<Vec<f64>>,
}

pub fn run(args: &PersistenceArgs) -> Result<()> {
    let inputs = files::read(&args.file, TableArgs { matrix: false, decimal: args.decimal }, None)?.inputs;
    let mut picture = args.plot.as_deref().map(|path| plot::destination(path, inputs.len() > 1)).transpose()?;
    for (index, input) in inputs.iter().enumerate() {
        let number = if inputs.len() > 1 { format!(", problem {}", index + 1) } else { String::new() };
        let name = format!("{}{number}", args.file.display());
        let diagram = diagram(input, args.complex).with_context(|| name.clone())?;
        if let Some(picture) = picture.take() {
            let count = args.landscapes.map_or(PLOTTED_LANDSCAPES, |count| count as usize);
            let Landscapes { range, h1, .. } = landscapes(&diagram, count, args)?;
            let file = args.file.file_name().unwrap_or_default().to_string_lossy();
            let title = format!("{file}: {}", filtration(args.complex));
            picture.write(plot::persistence::svg(&title, &diagram, &h1, range[1]).as_bytes())?;
        }
        let landscapes = args.landscapes.map(|count| landscapes(&diagram, count as usize, args)).transpose()?;
        let record = Record { h0: &diagram.h0, h1: &diagram.h1, landscapes };
        let text = match args.json {
            true => serde_json::to_string(&record)? + "\n",
            false => if index > 0 { "\n" } else { "" }.to_owned() + &summary(&name, input, args.complex, &record),
        };
        input.notes.iter().for_each(|note| report::aside("note", note));
        if !print(&text)? {
            break;
        }
    }
    Ok(())
}

fn diagram(input: &Input, complex: Complex) -> Result<Diagram> {
    ensure!(input.flight().is_none(), "a mission is no set of points: `solve -o stops.csv` lists its places");
    topology::diagram_of(&input.problem, complex, &Options::default()).map_err(|error| input.explain(&error))
}

fn landscapes(diagram: &Diagram, count: usize, args: &PersistenceArgs) -> Result<Landscapes> {
    let last = diagram.h0.iter().chain(&diagram.h1).map(|pair| pair[1]).reduce(f64::max);
    let (range, samples) = ([0.0, args.up_to.or(last).unwrap_or(1.0)], args.samples as usize);
    let rows = |pairs| -> Result<_> {
        Ok(topology::landscapes(pairs, count, samples, range)?.chunks(samples).map(<[f64]>::to_vec).collect())
    };
    Ok(Landscapes { range, h0: rows(&diagram.h0)?, h1: rows(&diagram.h1)? })
}

fn filtration(complex: Complex) -> &'static str {
    match complex {
        Complex::Rips => "Vietoris-Rips, in edge lengths",
        Complex::Cech => "Čech, in radii",
    }
}

fn summary(name: &str, input: &Input, complex: Complex, record: &Record) -> String {
    let stops = counted(input.problem.len(), "stop");
    let mut text = row("Problem", &format!("{}: {stops}", printable(name))) + &row("Complex", filtration(complex));
    text += &pairs("H0", &format!("{} of clusters", counted(record.h0.len(), "merge")), record.h0, input.unit);
    text += &pairs("H1", &counted(record.h1.len(), "loop"), record.h1, input.unit);
    if let Some(Landscapes { range: [_, top], h0, h1 }) = &record.landscapes {
        text += &format!("\nLandscapes from 0 to {}; --json gives every value\n", input.unit.show(*top));
        text += &table_row(["", "Peak of H0", "Peak of H1"].map(str::to_owned));
        let peak = |values: &Vec<f64>| input.unit.show(values.iter().copied().fold(0.0, f64::max));
        let rows = h0.iter().zip(h1).zip(1..);
        text.extend(rows.map(|((h0, h1), rank)| table_row([rank.to_string(), peak(h0), peak(h1)])));
    }
    text
}

/// The pairs that last longest.
fn pairs(label: &str, count: &str, pairs: &[[f64; 2]], unit: Unit) -> String {
    let mut pairs = pairs.to_vec();
    pairs.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    let part =
        if pairs.len() > MOST_LISTED { format!(", of which these {MOST_LISTED} last longest") } else { String::new() };
    let mut text = "\n".to_owned() + &row(label, &format!("{count}{part}"));
    text.extend(pairs.first().map(|_| table_row(["Birth", "Death", "Persistence"].map(str::to_owned))));
    let line = |&[birth, death]: &[f64; 2]| table_row([birth, death, death - birth].map(|scale| unit.show(scale)));
    text.extend(pairs.iter().take(MOST_LISTED).map(line));
    text
}

fn table_row([a, b, c]: [String; 3]) -> String {
    format!("{a:>14} {b:>14} {c:>14}\n")
}
