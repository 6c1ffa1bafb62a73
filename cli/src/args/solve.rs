//! The flags of `solve`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use tourloom::{Method, Wind};

use super::{FILES, LimitArgs, ROUTE, SEARCH, SearchArgs, TableArgs, method};
use crate::units::{self, WindReport};

#[derive(Args)]
#[command(allow_negative_numbers = true, after_help = include_str!("solve-help.txt"))]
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

    #[command(flatten)]
    pub limit: LimitArgs,

    /// How to find the route; classic uses no model
    #[arg(long, default_value = "auto", value_parser = method(), help_heading = SEARCH)]
    pub method: Method,
    /// Improve on the tour in this .tour, .sol or linkern file
    #[arg(long, value_name = "FILE", help_heading = SEARCH)]
    pub initial_tour: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,

    #[command(flatten)]
    pub table: TableArgs,
    /// Print one line of JSON for each problem
    #[arg(long, help_heading = FILES)]
    pub json: bool,
    /// Write the same file reordered, or the route in the format of this extension
    #[arg(short, long, value_name = "FILE", help_heading = FILES)]
    pub output: Option<PathBuf>,
    /// Replace the numbered files that -o writes for the flights of --range
    #[arg(long, requires = "output", help_heading = FILES)]
    pub force: bool,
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
    pub fn wind(&self) -> Option<Wind> {
        let WindReport { from_degrees, speed } = self.wind.unwrap_or_default();
        self.airspeed.map(|airspeed| Wind { airspeed, speed, from_degrees })
    }
}

/// Parses a stop's number, and returns it counted from 0.
pub(super) fn stop(text: &str) -> Result<usize, &'static str> {
    let number: NonZeroUsize = text.trim().parse().map_err(|_| "a stop is its position in the file, from 1 up")?;
    Ok(number.get() - 1)
}

fn leg(text: &str) -> Result<Leg, &'static str> {
    let (from, to) = text
        .split_once(['-', ':'])
        .ok_or("write a leg as 3-5 (either way) or 3:5 (from 3 to 5); --visit requires a stop")?;
    Ok(Leg { from: stop(from)?, to: stop(to)?, either_way: text.contains('-') })
}
