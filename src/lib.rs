//! Tourloom puts stops in the best order.
//!
//! Describe the stops and their costs as a [`Problem`], then call [`solve`]:
//!
//! ```
//! use tourloom::{Options, Problem};
//!
//! let problem = Problem::from_points(&[[0.0, 0.0], [4.0, 3.0], [4.0, 0.0], [0.0, 3.0]])?;
//! let solution = tourloom::solve(&problem, &Options::default())?;
//! assert_eq!(solution.order, [0, 2, 1, 3]);
//! assert_eq!(solution.length, 14.0);
//! # Ok::<(), tourloom::Error>(())
//! ```
//!
//! Stops are numbered from 0. The library prints nothing, writes no file and opens no socket.

#[doc(hidden)]
pub mod ablation;
mod advice;
mod batch;
mod circuit;
mod error;
mod ffi;
mod flights;
pub mod formats;
mod geometry;
mod guide;
mod neural;
mod one_tree;
mod options;
mod problem;
mod proof;
mod search;
mod solution;
mod solve;
mod stages;
pub mod topology;
mod watch;

pub use batch::BatchItem;
pub use error::{Error, ErrorKind, Result};
pub use neural::{Inventory, ModelEntry, attention, model};
pub use options::{
    BeamPick, Bound, Cancel, Device, MAX_EXACT_STOPS, MAX_THREADS, MAX_WIDTH, Method, Options, Progress,
    ProgressCallback,
};
pub use problem::{MAX_MATRIX_STOPS, MAX_STOPS, Place, Problem, TsplibRule, Wind};
pub use solution::{Ending, Flight, HeatEdge, Solution};
pub use solve::{Solver, solve};

/// The one random generator of the project. It gives the same stream on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;
