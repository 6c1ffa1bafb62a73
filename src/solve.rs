//! The pipeline: problem, candidates, construct, improve, bound, solution.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::advice::{self, Advice};
use crate::circuit::Circuit;
use crate::neural::{LazyModel, Models};
use crate::proof::{self, MOST_SITES_EXHAUSTED, Plan, Verdict};
use crate::stages::Stages;
use crate::watch::Watch;
use crate::{Device, Ending, HeatEdge, Inventory, Options, Problem, Result, Solution};

/// Solves `problem` with a default [`Solver`] that the whole process shares.
pub fn solve(problem: &Problem, options: &Options) -> Result<Solution> {
    static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);
    SOLVER.solve(problem, options)
}

/// Loads each model once, and keeps it between solves. Many threads may use one at the same time.
pub struct Solver {
    pub(crate) models: Models,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver that looks for ONNX Runtime in the usual places, when a model first needs it.
    pub fn new() -> Self {
        Self { models: Models::new(None) }
    }

    /// A solver that loads ONNX Runtime from `library`, when a model first needs it.
    pub fn with_runtime(library: impl Into<PathBuf>) -> Self {
        Self { models: Models::new(Some(library.into())) }
    }

    /// Finds a short route through the stops of `problem`.
    pub fn solve(&self, problem: &Problem, options: &Options) -> Result<Solution> {
        advice::check(options)?;
        solve_one(&LazyModel::new(&self.models, None), problem, options)
    }

    /// Lists the runtime, its providers, the GPUs and the models, each of which is loaded on the device in `options`.
    pub fn inventory(&self, options: &Options) -> Result<Inventory> {
        advice::check(options)?;
        self.models.inventory(options)
    }

    /// The graph network's opinion of the edges near each stop, each edge once.
    pub fn heat_map(&self, problem: &Problem, options: &Options) -> Result<Vec<HeatEdge>> {
        let circuit = Circuit::new(problem, true)?;
        let heat = Advice::heat_map(&LazyModel::new(&self.models, None), &circuit, options)?;
        let stops = |sites: [u32; 2]| sites.map(|site| circuit.sites.stop(site) as u32);
        let mut pairs: Vec<_> = heat.pairs().collect();
        pairs.sort_unstable_by_key(|&(sites, probability)| (!probability.to_bits(), sites));
        Ok(pairs.into_iter().map(|(sites, probability)| HeatEdge { stops: stops(sites), probability }).collect())
    }
}

/// The pipeline, for `options` that have been checked.
pub(crate) fn solve_one(model: &LazyModel, problem: &Problem, options: &Options) -> Result<Solution> {
    let mut watch = Watch::start(options);
    if let Some(limit) = problem.limit {
        return crate::flights::solve(problem, limit, options, &watch);
    }
    let mut circuit = Circuit::new(problem, problem.len() > MOST_SITES_EXHAUSTED as usize)?;
    proof::check_for_obstacles(&circuit)?;
    let plan = Plan::new(&circuit, options)?;
    let options = &plan.for_search(options, &mut watch);
    let advice = Advice::seek(model, &circuit, options, &watch)?;
    let exhausted = options.improve && proof::is_small(&circuit);

    let mut given = problem.initial_order.as_ref().map(|order| circuit.sites_of_route(order));
    let tour = loop {
        let tour = if exhausted {
            proof::shortest_tour(&circuit)
        } else {
            circuit.apply_prices(|| watch.interrupted());
            Stages { advice: &advice, options, watch: &watch }.find_tour(&circuit, given)?
        };
        if (!exhausted && watch.ending().is_some()) || !circuit.refine_scale(&tour) {
            break tour;
        }
        given = Some(tour);
    };

    let route = problem.no_worse_than_given(circuit.route(tour))?;
    let is_shortest = exhausted && (route.1.is_infinite() || circuit.loses_nothing(route.1));
    let verdict = Verdict::new(route, is_shortest).prove(problem, plan, options, &mut watch)?;
    let (optimal, Verdict { order, length, lower_bound, branch_nodes }) = (verdict.is_optimal(), verdict);
    watch.report(length, 1.0);
    Ok(Solution {
        order,
        length,
        flights: Vec::new(),
        prize: None,
        left_out: Vec::new(),
        lower_bound,
        optimal,
        branch_nodes,
        method: advice.method(),
        device: if options.device == Device::Cuda { Device::Cuda } else { Device::Cpu },
        ending: if optimal { Ending::Proved } else { watch.ending().unwrap_or(Ending::Finished) },
        elapsed: watch.elapsed(),
    })
}
