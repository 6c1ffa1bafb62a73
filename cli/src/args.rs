//! The flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use tourloom::{BeamPick, Device, Method, Options, Wind};

use crate::files::csv::DecimalMark;
use crate::units::{self, WindReport};

const SEARCH: &str = "Search";
const ROUTE: &str = "Route";
const MODEL: &str = "Model";
const FILES: &str = "Input and output";

/// Puts stops in the best order.
#[derive(Parser)]
#[command(name = "tourloom", version)]
pub enum Command {
    /// Finds a short route through the stops in a file
    Solve(SolveArgs),
}

#[derive(Args)]
#[command(allow_negative_numbers = true, after_help = "Stops are numbered from 1, in the order of the file.")]
pub struct SolveArgs {
    /// CSV, QGroundControl .plan, Mission Planner .waypoints, GeoJSON, GPX, KML, Garmin .fpl, TSPLIB, or one
    /// instance per line
    pub file: PathBuf,

    /// Do not return to the first stop
    #[arg(long, help_heading = ROUTE)]
    pub open: bool,
    /// Start at this stop
    #[arg(long, value_name = "N", value_parser = stop, help_heading = ROUTE)]
    pub start: Option<usize>,
    /// End at this stop; implies --open
    #[arg(long, value_name = "N", value_parser = stop, help_heading = ROUTE)]
    pub end: Option<usize>,
    /// Never use these legs: 3-5 is either way, 3:5 is from 3 to 5
    #[arg(long, value_name = "LEGS", value_parser = leg, value_delimiter = ',', help_heading = ROUTE)]
    pub forbid: Vec<Leg>,
    /// Always use these legs: 3-5 is either way, 3:5 is from 3 to 5
    #[arg(long, value_name = "LEGS", value_parser = leg, value_delimiter = ',', help_heading = ROUTE)]
    pub require: Vec<Leg>,
    /// Minimise flight time at this airspeed, such as 15, 15m/s, 54km/h, 30kt or 35mph
    #[arg(long, value_name = "SPEED", value_parser = units::speed, help_heading = ROUTE)]
    airspeed: Option<f64>,
    /// Where the wind comes from, in degrees true, and its speed, such as 270@12kt
    #[arg(long, value_name = "FROM@SPEED", value_parser = units::wind, requires = "airspeed", help_heading = ROUTE)]
    wind: Option<WindReport>,

    /// How to find the route; classic uses no model
    #[arg(long, default_value = "auto", help_heading = SEARCH)]
    #[arg(value_parser = named(&[Method::Auto, Method::Classic, Method::Gcn], Method::name))]
    method: Method,
    /// Scale the work of the search [default: 1]
    #[arg(long, value_name = "X", help_heading = SEARCH)]
    effort: Option<f64>,
    /// Use up to this many seconds for each problem
    #[arg(long, value_name = "S", value_parser = units::seconds, help_heading = SEARCH)]
    time_limit: Option<Duration>,
    /// Stop as soon as a route is this short
    #[arg(long, value_name = "LENGTH", help_heading = SEARCH)]
    stop_at: Option<f64>,
    /// Return what construction gives, with no local search
    #[arg(long, help_heading = SEARCH)]
    pub no_improve: bool,
    /// Improve on the tour in this TSPLIB .tour file
    #[arg(long, value_name = "FILE", help_heading = SEARCH)]
    pub initial_tour: Option<PathBuf>,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    threads: Option<usize>,
    /// The same seed and thread count give the same route
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SEARCH)]
    seed: u64,

    /// The beam's width; 1 is greedy
    #[arg(long, value_name = "N", help_heading = MODEL)]
    width: Option<usize>,
    /// Take the beam's most probable tour, not its shortest
    #[arg(long, help_heading = MODEL)]
    most_probable: bool,
    /// An ONNX model to run in place of the embedded one
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    model: Option<PathBuf>,
    /// Where the model runs
    #[arg(long, default_value = "auto", help_heading = MODEL)]
    #[arg(value_parser = named(&[Device::Auto, Device::Cpu, Device::Cuda], Device::name))]
    device: Device,
    /// The ONNX Runtime library to load
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    pub runtime: Option<PathBuf>,

    /// The CSV is a square cost matrix; row = from, column = to
    #[arg(long, help_heading = FILES)]
    pub matrix: bool,
    /// The CSV's decimal mark, for a file in which 1,234 could mean either
    #[arg(long, value_name = "MARK", help_heading = FILES)]
    pub decimal: Option<DecimalMark>,
    /// Print one line of JSON for each problem
    #[arg(long, help_heading = FILES)]
    pub json: bool,
    /// Write the same file reordered, or the route in the format of this extension
    #[arg(short, long, value_name = "FILE", help_heading = FILES)]
    pub output: Option<PathBuf>,
    /// The height above home for a mission that -o makes from another format, such as 40 or 120ft
    #[arg(long, value_name = "HEIGHT", value_parser = units::height, requires = "output", help_heading = FILES)]
    pub altitude: Option<f64>,
    /// Draw the route as SVG, and the heat map beside it if the GCN ran
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub plot: Option<PathBuf>,
}

/// Two stops, numbered from 0.
#[derive(Clone, Copy)]
pub struct Leg {
    pub from: usize,
    pub to: usize,
    pub either_way: bool,
}

impl SolveArgs {
    pub fn options(&self) -> Options {
        let all_cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(tourloom::MAX_THREADS);
        Options {
            method: self.method,
            device: self.device,
            improve: !self.no_improve,
            width: self.width,
            beam_pick: if self.most_probable { BeamPick::MostProbable } else { BeamPick::Shortest },
            model: self.model.clone(),
            effort: self.effort,
            time_limit: self.time_limit,
            stop_at: self.stop_at,
            threads: self.threads.unwrap_or_else(all_cores),
            seed: self.seed,
            ..Options::default()
        }
    }

    pub fn wind(&self) -> Option<Wind> {
        let WindReport { from_degrees, speed } = self.wind.unwrap_or_default();
        self.airspeed.map(|airspeed| Wind { airspeed, speed, from_degrees })
    }
}

/// Parses one of `choices` by its name in the library.
fn named<T>(choices: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().copied().map(name))
        .try_map(move |text| choices.iter().copied().find(|&choice| name(choice) == text).ok_or("unknown name"))
}

/// Parses a stop's number, and returns it counted from 0.
fn stop(text: &str) -> Result<usize, &'static str> {
    let number: NonZeroUsize = text.trim().parse().map_err(|_| "a stop is its position in the file, from 1 up")?;
    Ok(number.get() - 1)
}

fn leg(text: &str) -> Result<Leg, &'static str> {
    let (from, to) = text.split_once(['-', ':']).ok_or("write a leg as 3-5 (either way) or 3:5 (from 3 to 5)")?;
    Ok(Leg { from: stop(from)?, to: stop(to)?, either_way: text.contains('-') })
}
