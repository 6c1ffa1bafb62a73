//! What a caller can ask of a solve.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::{Error, ErrorKind, Result};

/// The most threads that one solve takes.
pub const MAX_THREADS: usize = 1024;
/// The widest beam, and the most rollouts.
pub const MAX_WIDTH: usize = 1 << 20;
/// The most stops that an exact solve tries to prove.
pub const MAX_EXACT_STOPS: usize = 5000;

/// How a route is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever measures best: `Gcn` for long runs on large problems, or if a model, a width or CUDA is asked for.
    #[default]
    Auto,
    /// Local search on geometric candidates, with no model.
    Classic,
    /// The graph network's heat map drives a beam search and ranks the search's candidates.
    Gcn,
    /// The Attention Model builds the route that the search starts from. It takes up to 1,000 stops.
    Am,
    /// The same, with persistence landscapes as its graph embedding.
    AmP,
    /// The same, encoding the remaining stops again after every tenth of them.
    AmD,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 6] = [Self::Auto, Self::Classic, Self::Gcn, Self::Am, Self::AmP, Self::AmD];

    /// Those that run a model.
    pub const MODELS: [Self; 4] = [Self::Gcn, Self::Am, Self::AmP, Self::AmD];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Classic => "classic",
            Self::Gcn => "gcn",
            Self::Am => "am",
            Self::AmP => "am-p",
            Self::AmD => "am-d",
        }
    }
}

/// Where a model runs. The search always runs on the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The CPU, since no GPU has been measured against it. The solution names the device that ran.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The GPU of [`Options::gpu`]. The solve fails if the model cannot run there.
    Cuda,
}

impl Device {
    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
        }
    }
}

/// Which of the beam's finished routes is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BeamPick {
    /// The shortest.
    #[default]
    Shortest,
    /// The one that the model finds most probable.
    MostProbable,
}

/// Whether a solve also works out a lower bound on the length of every route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// Only where that adds under a tenth to the work of the solve.
    #[default]
    Auto,
    /// Always. It takes a share of a time limit.
    Always,
    /// Never, unless the route is proved shortest.
    Never,
}

/// Ends solves early from any thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    /// Raising that flag raises this one too.
    parent: Option<Arc<AtomicBool>>,
}

impl Cancel {
    /// Makes every solve that holds this flag, now or later, return its best route so far.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.load(Ordering::Relaxed))
    }

    /// A flag that follows this one, and can also be raised alone.
    pub(crate) fn child(self) -> Self {
        Self { flag: Arc::default(), parent: Some(self.flag) }
    }
}

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The length of the best route so far, to about 12 digits. Infinite while there is none.
    pub length: f64,
    /// The share of the effort or the time limit that is used up, from 0 to 1.
    pub fraction: f64,
    /// Time since the solve began.
    pub elapsed: Duration,
}

/// Called on the solving caller's thread: for the first route, about 20 times a second, and at the end.
pub type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The settings of one solve. Start from `Options::default()`.
#[derive(Clone)]
pub struct Options {
    /// How the route is found. A method asked for by name runs or fails; it never falls back.
    pub method: Method,
    /// Where a model runs.
    pub device: Device,
    /// The GPU of [`Device::Cuda`], numbered from 0 as CUDA does. `None` is the first.
    pub gpu: Option<usize>,
    /// The most bytes that the model's weights and tensors take on that GPU. CUDA itself takes some more.
    pub gpu_memory: Option<usize>,
    /// Whether local search improves the constructed route. On by default.
    pub improve: bool,
    /// The beam's width, or an attention model's rollouts, where 1 is greedy. `None` chooses by the size of the problem.
    pub width: Option<usize>,
    /// Which of the beam's routes is taken.
    pub beam_pick: BeamPick,
    /// Whether an attention model samples all its rollouts but the first, and takes no other starts or mirror images.
    pub sample: bool,
    /// An ONNX model to run in place of the embedded one.
    pub model: Option<PathBuf>,
    /// Scales the work of the search. `None` is 1, or no bound on work if there is a time limit.
    pub effort: Option<f64>,
    /// Ends the solve after this time, set-up included.
    pub time_limit: Option<Duration>,
    /// Ends the solve as soon as a route is this short.
    pub stop_at: Option<f64>,
    /// Whether to work out the Held-Karp lower bound.
    pub bound: Bound,
    /// Goes on until the route is proved shortest, or a time limit, `stop_at` or `cancel` ends the solve.
    ///
    /// It gives a lower bound either way. Past [`MAX_EXACT_STOPS`] it gives only that, and needs a time limit.
    pub exact: bool,
    /// The most threads that work at a time. With 1, the default, none is spawned, but for a batch on CUDA.
    pub threads: usize,
    /// The same problem, seed and thread count give the same order, unless a time limit ends or paces the solve.
    pub seed: u64,
    /// Hears of progress.
    pub progress: Option<ProgressCallback>,
    /// Ends the solve early.
    pub cancel: Option<Cancel>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            device: Device::Auto,
            gpu: None,
            gpu_memory: None,
            improve: true,
            width: None,
            beam_pick: BeamPick::Shortest,
            sample: false,
            model: None,
            effort: None,
            time_limit: None,
            stop_at: None,
            bound: Bound::Auto,
            exact: false,
            threads: 1,
            seed: 0,
            progress: None,
            cancel: None,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.method)
            .field("effort", &self.effort)
            .field("time_limit", &self.time_limit)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// Refuses a value that is out of range. Every solve checks this first.
    pub fn validate(&self) -> Result<()> {
        for (name, count, most) in
            [("threads", self.threads, MAX_THREADS), ("width", self.width.unwrap_or(1), MAX_WIDTH)]
        {
            if !(1..=most).contains(&count) {
                let kind = if count == 0 { ErrorKind::InvalidInput } else { ErrorKind::TooLarge };
                return Err(Error::new(kind, format!("{name} must be from 1 to {most}, not {count}")));
            }
        }
        if let Some(effort) = self.effort.filter(|effort| !(effort.is_finite() && *effort >= 0.0)) {
            return Err(Error::invalid(format!("effort must be a finite number from 0 up, not {effort}")));
        }
        if let Some(bytes) = self.gpu_memory.filter(|&bytes| bytes < 1 << 20) {
            return Err(Error::invalid(format!("the GPU's memory must be at least 1 MiB, not {bytes} bytes")));
        }
        if self.stop_at.is_some_and(f64::is_nan) {
            return Err(Error::invalid("the length to stop at is not a number"));
        }
        Ok(())
    }
}
