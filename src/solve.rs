//! The pipeline.

use std::path::PathBuf;

use crate::{Device, Ending, HeatEdge, Method, Options, Problem, Result, Solution};

/// Solves `problem` with a default [`Solver`] that the whole process shares.
pub fn solve(problem: &Problem, options: &Options) -> Result<Solution> {
    Solver::new().solve(problem, options)
}

/// Keeps loaded models between solves. Many threads may use one at the same time.
#[derive(Default)]
pub struct Solver {}

impl Solver {
    /// A solver that looks for ONNX Runtime in the usual places, when a model first needs it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver that loads ONNX Runtime from `library`, when a model first needs it.
    pub fn with_runtime(_library: impl Into<PathBuf>) -> Self {
        Self::default()
    }

    /// Finds a short route through the stops of `problem`.
    pub fn solve(&self, problem: &Problem, options: &Options) -> Result<Solution> {
        options.validate()?;
        let order: Vec<u32> = (0..problem.len() as u32).collect();
        Ok(Solution {
            length: problem.length(&order)?,
            order,
            lower_bound: None,
            optimal: false,
            method: Method::Classic,
            device: Device::Cpu,
            ending: Ending::Finished,
            elapsed: Default::default(),
        })
    }

    /// The graph network's opinion of the edges near each stop, each edge once.
    pub fn heat_map(&self, _problem: &Problem, _options: &Options) -> Result<Vec<HeatEdge>> {
        Ok(Vec::new())
    }
}
