//! The flags that steer a solve, whatever the problem.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::TypedValueParser;
use tourloom::{BeamPick, Bound, Method, Options, Solver};

use super::{DeviceArgs, MODEL, SEARCH, named};
use crate::units;

#[derive(Args)]
pub struct SearchArgs {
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
    /// Prove the route shortest; at a time limit, return the best route and the best bound
    #[arg(long, help_heading = SEARCH)]
    exact: bool,
    /// Always find a lower bound [default: where it adds under a tenth to the time]
    #[arg(long, help_heading = SEARCH)]
    bound: bool,
    /// Find no lower bound
    #[arg(long, conflicts_with_all = ["bound", "exact"], help_heading = SEARCH)]
    no_bound: bool,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", help_heading = SEARCH)]
    threads: Option<usize>,
    /// The same seed and thread count give the same route
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SEARCH)]
    seed: u64,

    /// The beam's width, or the most rollouts of am, am-p and am-d; 1 is greedy
    #[arg(long, value_name = "N", help_heading = MODEL)]
    width: Option<usize>,
    /// Take the beam's most probable tour, not its shortest
    #[arg(long, help_heading = MODEL)]
    most_probable: bool,
    /// Sample the rollouts, in place of other starts and mirror images
    #[arg(long, help_heading = MODEL)]
    sample: bool,
    /// An ONNX model to run in place of the embedded one
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
}

impl SearchArgs {
    pub fn options(&self, method: Method) -> Options {
        Options {
            method,
            improve: !self.no_improve,
            width: self.width,
            beam_pick: if self.most_probable { BeamPick::MostProbable } else { BeamPick::Shortest },
            sample: self.sample,
            model: self.model.clone(),
            effort: self.effort,
            time_limit: self.time_limit,
            stop_at: self.stop_at,
            exact: self.exact,
            bound: match (self.bound, self.no_bound) {
                (true, _) => Bound::Always,
                (_, true) => Bound::Never,
                _ => Bound::Auto,
            },
            threads: self.threads.unwrap_or_else(all_cores),
            seed: self.seed,
            ..self.device.options()
        }
    }

    pub fn solver(&self) -> Solver {
        self.device.solver()
    }
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(tourloom::MAX_THREADS)
}

pub fn method() -> impl TypedValueParser<Value = Method> {
    named(&Method::ALL, Method::name)
}
