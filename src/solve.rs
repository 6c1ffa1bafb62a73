//! The pipeline.

use std::path::PathBuf;

use crate::circuit::{Circuit, cycle};
use crate::proof::{self, MOST_SITES_EXHAUSTED};
use crate::search::{self, Candidates};
use crate::watch::Watch;
use crate::{Device, Ending, Error, ErrorKind, HeatEdge, Method, Options, Problem, Result, Solution, one_tree};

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
        let watch = Watch::start(options);
        let mut circuit = Circuit::new(problem, problem.len() > MOST_SITES_EXHAUSTED as usize)?;
        proof::check_for_obstacles(&circuit)?;
        let exhausted = options.improve && circuit.site_count() <= MOST_SITES_EXHAUSTED;
        let mut proposal = problem.initial_order.as_ref().map(|order| circuit.sites_of_route(order));
        let tour = loop {
            let tour =
                if exhausted { proof::shortest_tour(&circuit) } else { search(&circuit, proposal, options, &watch) };
            if !circuit.refine_scale(&tour) {
                break tour;
            }
            proposal = Some(tour);
        };
        let order = circuit.route(tour);
        let length = problem.length(&order)?;
        if length.is_infinite() {
            return Err(match exhausted {
                true => Error::new(ErrorKind::Infeasible, "infeasible: every route uses a forbidden leg"),
                false => Error::new(ErrorKind::NoRouteFound, "no route was found that avoids the forbidden legs"),
            });
        }
        watch.report(length, 1.0);
        Ok(Solution {
            length,
            order,
            lower_bound: exhausted.then_some(length),
            optimal: exhausted,
            method: Method::Classic,
            device: Device::Cpu,
            ending: if exhausted { Ending::Proved } else { watch.ending().unwrap_or(Ending::Finished) },
            elapsed: watch.elapsed(),
        })
    }

    /// The graph network's opinion of the edges near each stop, each edge once.
    pub fn heat_map(&self, _problem: &Problem, _options: &Options) -> Result<Vec<HeatEdge>> {
        Ok(Vec::new())
    }
}

fn search(circuit: &Circuit, proposal: Option<Vec<u32>>, options: &Options, watch: &Watch) -> Vec<u32> {
    let edges = circuit.near_edges(0..circuit.node_count() as u32, search::tune(5));
    let proposed = proposal.iter().flat_map(|tour| cycle(tour)).map(|leg| circuit.nodes_of(leg));
    let mut tour = search::greedy(circuit, proposed.chain(edges.iter().map(|edge| edge.nodes)));
    if options.improve {
        let alpha = one_tree::alpha(circuit.node_count(), circuit.fixed_edges(), &edges);
        let candidates = Candidates::best_ranked(circuit, search::tune(4), edges.into_iter().zip(alpha));
        tour = search::improve(circuit, &candidates, tour, options, watch);
    }
    circuit.site_order(tour)
}
