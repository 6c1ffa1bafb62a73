//! What the search starts from: a first tour and ranked candidates, out of geometry or the GCN's heat map.

use std::sync::OnceLock;

use crate::advice::{Advice, ends};
use crate::circuit::{Circuit, Cost, Edge, FORBIDDEN, cycle};
use crate::neural::{HeatMap, beam_search, default_width};
use crate::problem::Costs;
use crate::search::{Candidates, Ranker, Ranking, Scope, descend, greedy};
use crate::watch::Watch;
use crate::{Options, Result};

/// Candidates for each node, by alpha-nearness. More reach further, and make every step slower.
const NEAR_CANDIDATES: usize = 6;
/// The same by heat, which ranks better.
const HOT_CANDIDATES: usize = 5;
/// Edges that the network finds less probable than this are left out. Higher makes moves quicker, and misses more.
const LEAST_PROBABILITY: f32 = 0.001;
/// An edge's regret for each unit of its doubt, as a share of the tour's mean cost. Higher trusts the network more.
const REGRET_PER_DOUBT: f32 = 0.1;
/// The nearest neighbours that a wide ranking has beside Delaunay edges, which miss a few optimal ones.
const NEAREST_WHEN_WIDE: usize = 8;
/// Up to this many nodes a ranking looks at all pairs, and a wide one up to more. Then it misses no long edge.
const MOST_NODES_ALL: usize = 32;
const MOST_NODES_ALL_WIDE: usize = 64;
/// The same along a line, where a route with fixed ends must have long edges.
const MOST_NODES_ALL_THIN: usize = 100;

pub(crate) struct Guide<'a> {
    circuit: &'a Circuit<'a>,
    advice: &'a Advice<'a>,
    edges: Vec<Edge>,
    wide_edges: OnceLock<Vec<Edge>>,
    /// The heat map's edges, each with its *doubt*: minus the logarithm of its probability. Empty while geometry ranks.
    hot_edges: Vec<(Edge, f32)>,
}

impl<'a> Guide<'a> {
    pub fn new(circuit: &'a Circuit<'a>, advice: &'a Advice) -> Self {
        let edges = circuit.near_edges(0..circuit.node_count() as u32, 0);
        Self { circuit, advice, edges, wide_edges: OnceLock::new(), hot_edges: Vec::new() }
    }

    /// A tour of nodes: an attention model's, the beam's if a width is asked for or no search follows, or the greedy one.
    ///
    /// The search repairs a greedy tour sooner than a beam finds a good one.
    pub fn construct(&self, options: &Options, watch: &Watch) -> Result<Vec<u32>> {
        let width = options.width.or((!options.improve).then(|| default_width(self.circuit.sites.count() as usize)));
        Ok(match (self.advice, width) {
            (Advice::Tour(_, sites), _) => self.follow(sites),
            (Advice::Heat(heat), Some(width)) => match heat.map(self.circuit, options, watch)? {
                Some(heat) => self.follow(&self.beam(heat, width, options, watch)?),
                None => self.follow(&[]),
            },
            _ => self.follow(&[]),
        })
    }

    /// Ranks by the graph network from now on, if there is one, and returns a `tour` of nodes that is no longer.
    ///
    /// The tour descends first, so that a good one is at hand if the network is interrupted.
    pub fn heed_network(&mut self, tour: Vec<u32>, options: &Options, watch: &Watch) -> Result<Vec<u32>> {
        let (circuit, Advice::Heat(heat)) = (self.circuit, self.advice) else { return Ok(tour) };
        let tour = if watch.interrupted() { tour } else { descend(circuit, &self.first(), tour, watch) };
        // The network sees where stops are entered, which says little of the legs that leave a far exit.
        let has_exits = matches!(&circuit.problem.costs, Costs::Located(located) if located.has_exits());
        if let Some(heat) = heat.map(circuit, options, watch)?.filter(|_| !has_exits) {
            for (sites, probability) in heat.pairs().filter(|&(_, probability)| probability >= LEAST_PROBABILITY) {
                let allowed = circuit.edges_between(sites).filter(|edge| edge.cost < FORBIDDEN);
                self.hot_edges.extend(allowed.map(|edge| (edge, probability.ln().abs())));
            }
        }
        Ok(tour)
    }

    /// The tour of nodes that keeps as many legs of a tour of `sites` as the fixed edges allow.
    pub fn follow(&self, sites: &[u32]) -> Vec<u32> {
        let circuit = self.circuit;
        let proposed = cycle(sites).map(|leg| circuit.nodes_of(leg));
        greedy(circuit, proposed.chain(circuit.assigned_edges()).chain(self.edges.iter().map(|edge| edge.nodes)))
    }

    /// A closed tour of sites.
    fn beam(&self, heat: &HeatMap, width: usize, options: &Options, watch: &Watch) -> Result<Vec<u32>> {
        let (Circuit { sites, depot, .. }, ends) = (self.circuit, ends(self.circuit));
        let cost = |from, to| self.circuit.leg(from, to);
        let mut tour = beam_search(heat, &sites.plane, &cost, ends, width, options.beam_pick, &|| watch.interrupted())?;
        tour.extend(depot);
        Ok(tour)
    }
}

impl Ranker for Guide<'_> {
    fn first(&self) -> Candidates {
        if self.hot_edges.is_empty() {
            return Candidates::alpha_nearest(self.circuit, NEAR_CANDIDATES, &self.edges);
        }
        // The bits of floats that are not negative sort as the floats do.
        let ranked = self.hot_edges.iter().map(|&(edge, doubt)| (edge, doubt.to_bits().into()));
        Candidates::best_ranked(self.circuit, HOT_CANDIDATES, ranked)
    }

    fn later(&self, tour: &[u32], scope: Scope, interrupted: &dyn Fn() -> bool) -> Option<Ranking> {
        // A wide ranking is there to let in the edges that the last one missed.
        if !self.hot_edges.is_empty() && !scope.is_wide {
            let unit = REGRET_PER_DOUBT * self.circuit.length(tour).min(FORBIDDEN.into()) as f32 / tour.len() as f32;
            let ranked = self.hot_edges.iter().map(|&(edge, doubt)| (edge, (unit * doubt) as Cost));
            return Some(Ranking::given(self.circuit, ranked));
        }
        let (circuit, count) = (self.circuit, self.circuit.node_count());
        // Along a line the Delaunay edges are only a path, which leaves a population nothing to choose from.
        let is_thin = self.edges.len() < 2 * count;
        let is_wide = scope.is_wide || is_thin;
        let has_all_pairs = count <= if is_wide { MOST_NODES_ALL_WIDE } else { MOST_NODES_ALL }
            || (is_thin && count <= MOST_NODES_ALL_THIN);
        let is_located = matches!(circuit.problem.costs, Costs::Located(_));
        let widen =
            || if has_all_pairs { circuit.all_edges() } else { circuit.near_edges(0..count as u32, NEAREST_WHEN_WIDE) };
        let is_widened = (has_all_pairs || (is_wide && is_located)) && !interrupted();
        let edges = if is_widened { self.wide_edges.get_or_init(widen) } else { &self.edges };
        let ranking = Ranking::by_ascent(circuit, edges, tour, scope.steps, interrupted)?;
        Some(if has_all_pairs { ranking.of_all_edges() } else { ranking })
    }
}
