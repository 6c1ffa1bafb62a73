//! Branch and cut (Padberg and Rinaldi 1991), from the search's tour and the ascent's bound.
//!
//! Floats steer it. A tour is ruled out only by a [`certificate`], which is in whole numbers.

mod certificate;
mod choice;
mod cutting;
mod graph;
mod lp;
mod root;
mod subproblem;

use std::rc::Rc;

use rand::SeedableRng;
use rustc_hash::FxHashMap;
use subproblem::{Choice, Subproblem};

use super::cuts::Cut;
use crate::circuit::{Circuit, Edge, Length, Precise};
use crate::one_tree::Summit;
use crate::search::{self, Candidates, Ranker, Ranking, Scope, greedy};
use crate::watch::Watch;
use crate::{Options, Result, Rng};

/// The open subproblems hold about this many nodes in all, at a few kilobytes each. Past that the search goes depth first.
const MOST_NODES_HELD: usize = 40_000;
/// The most, as a share, by which the program's optimum is expected to exceed what its duals prove.
const ESTIMATE_ERROR: f64 = 1e-10;
/// A tour this many times shorter than the first calls for a finer scale.
const RESCALE: Length = 4;
/// The effort and the candidates of a search that a solution guides. One runs each time that the tree doubles.
const GUIDED_EFFORT: f64 = 0.3;
const GUIDED_CANDIDATES: usize = 5;

pub(super) struct Outcome {
    /// The best tour of nodes.
    pub tour: Vec<u32>,
    /// No tour is shorter.
    pub bound: Length,
    /// How many subproblems were worked on.
    pub nodes: u64,
}

struct Tree<'a> {
    precise: &'a Precise<'a>,
    options: &'a Options,
    watch: &'a Watch<'a>,
    tour: Vec<u32>,
    length: Length,
    /// Longer tours are of no interest.
    cutoff: Length,
    first_cutoff: Length,
    nodes: u64,
    /// The share of the first gap that is closed.
    progress: f64,
    /// Cuts that were dropped, the latest last.
    pool: Vec<Rc<Cut>>,
    /// By edge, how well it split when last tried.
    scores: FxHashMap<[u32; 2], f64>,
    rng: Rng,
}

/// Looks for tours shorter than `tour` until there is none, `watch` says to stop, or the scale is too coarse for the best.
pub(super) fn branch_and_cut(
    precise: &Precise,
    tour: Vec<u32>,
    summit: &Summit,
    options: &Options,
    watch: &Watch,
) -> Result<Outcome> {
    let length = precise.circuit.length(&tour);
    let cutoff = precise.cutoff(length);
    let (root, beyond_root) = root::root(&precise.circuit, &tour, summit, cutoff, watch);
    let mut tree = Tree {
        precise,
        options,
        watch,
        tour,
        length,
        cutoff,
        first_cutoff: cutoff,
        nodes: 0,
        progress: 0.0,
        pool: Vec::new(),
        scores: FxHashMap::default(),
        rng: Rng::seed_from_u64(options.seed),
    };
    let bound = tree.explore(root)?.min(beyond_root);
    Ok(Outcome { tour: tree.tour, bound, nodes: tree.nodes })
}

impl Tree<'_> {
    /// Works through the subproblems, the weakest bound first, and returns a length that no tour of `root` is under.
    fn explore(&mut self, root: Subproblem) -> Result<Length> {
        let (most_open, first_bound) = (MOST_NODES_HELD / self.tour.len(), root.bound);
        let (mut open, mut given_up) = (vec![root], Length::MAX);
        while !open.is_empty() && !self.should_stop() {
            let weakest = (0..open.len()).min_by(|&a, &b| open[a].estimate.total_cmp(&open[b].estimate));
            let mut node = open.remove(weakest.filter(|_| open.len() < most_open).unwrap_or(open.len() - 1));
            self.nodes += 1;
            match self.expand(&mut node)? {
                Some(children) => open.extend(children),
                None => given_up = given_up.min(node.bound),
            }
            open.retain(|node| node.bound <= self.cutoff);
            if let Some(buried) = open.len().checked_sub(2 * most_open) {
                open[buried].lp = None;
            }
            let lowest = open.iter().map(|node| node.bound).fold(given_up.min(self.cutoff), Length::min);
            self.progress = (lowest - first_bound) as f64 / (self.first_cutoff + 1 - first_bound) as f64;
        }
        Ok(open.iter().map(|node| node.bound).fold(given_up.min(self.cutoff + 1), Length::min))
    }

    /// The parts of `node` that are still in question, the more promising last. `None` if it could not be dealt with.
    fn expand(&mut self, node: &mut Subproblem) -> Result<Option<Vec<Subproblem>>> {
        let is_solved = self.tighten(node);
        if is_solved && node.bound <= self.cutoff && self.options.improve && self.nodes.is_power_of_two() {
            self.search_near(node)?;
        }
        if node.bound > self.cutoff {
            return Ok(Some(Vec::new()));
        }
        if !is_solved || self.should_stop() {
            return Ok(None);
        }
        let Some(mut children) = self.split(node) else {
            // The taken edges are the node's one tour, if they are a tour at all.
            let taken = node.graph.edges.iter().zip(&node.choices).filter(|(_, choice)| **choice == Choice::Taken);
            self.consider(greedy(&self.precise.circuit, taken.map(|(edge, _)| edge.nodes)));
            return Ok(Some(Vec::new()));
        };
        children.sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
        Ok(Some(children.into()))
    }

    /// The core's edges, those that the solution uses most first.
    fn by_value(node: &Subproblem) -> Vec<Edge> {
        let mut ranked: Vec<(f64, Edge)> = node.values.iter().copied().zip(node.graph.edges.iter().copied()).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ranked.into_iter().map(|(_, edge)| edge).collect()
    }

    fn tour_near(&self, node: &Subproblem) -> Vec<u32> {
        greedy(&self.precise.circuit, Self::by_value(node).iter().map(|edge| edge.nodes))
    }

    /// Runs the search with the solution as its guide.
    fn search_near(&mut self, node: &Subproblem) -> Result<()> {
        let circuit = &self.precise.circuit;
        let ranker = ByValue { circuit, edges: Self::by_value(node) };
        let options = Options {
            effort: Some(GUIDED_EFFORT),
            seed: self.options.seed.wrapping_add(self.nodes),
            time_limit: self.watch.time_limit().map(|limit| limit.saturating_sub(self.watch.elapsed())),
            cancel: self.options.cancel.clone(),
            ..Options::default()
        };
        self.consider(search::improve(circuit, &ranker, self.tour_near(node), &options, &Watch::start(&options))?);
        Ok(())
    }

    fn consider(&mut self, tour: Vec<u32>) {
        let length = self.precise.circuit.length(&tour);
        if length < self.length {
            (self.tour, self.length, self.cutoff) = (tour, length, self.cutoff.min(self.precise.cutoff(length)));
        }
    }

    fn should_stop(&self) -> bool {
        self.watch.should_stop(&self.precise.circuit, self.length, self.progress)
            || RESCALE * self.cutoff < self.first_cutoff
    }

    /// An estimate above this should rule a subproblem out. With whole costs one often equals the cutoff, but for rounding.
    fn goal(&self) -> f64 {
        self.cutoff as f64 * (1.0 + ESTIMATE_ERROR)
    }

    /// What it costs to break a row by 1: enough that doing so rules a subproblem out.
    fn fine(&self) -> f64 {
        4.0 * (self.first_cutoff + 1) as f64
    }
}

/// Gives the search the edges of a linear program, which come in the order of their values.
struct ByValue<'a> {
    circuit: &'a Circuit<'a>,
    edges: Vec<Edge>,
}

impl Ranker for ByValue<'_> {
    fn first(&self) -> Candidates {
        Candidates::best_ranked(self.circuit, GUIDED_CANDIDATES, self.edges.iter().copied().zip(0..))
    }

    fn later(&self, tour: &[u32], scope: Scope, interrupted: &dyn Fn() -> bool) -> Option<Ranking> {
        Ranking::by_ascent(self.circuit, &self.edges, tour, scope.steps, interrupted)
    }
}
