//! What the search starts from: a first tour and ranked candidates, out of geometry or the GCN's heat map.

use std::sync::OnceLock;

use crate::advice::{Advice, ends};
use crate::circuit::{Circuit, Edge, FORBIDDEN, cycle};
use crate::neural::{HeatMap, beam_search, default_width};
use crate::problem::Costs;
use crate::search::{Candidates, Ranker, Ranking, Scope, greedy};
use crate::watch::Watch;
use crate::{Options, Result};

/// Candidates for each node, by alpha-nearness. More reach further, and make every step slower.
const NEAR_CANDIDATES: usize = 6;
/// The same by heat, which ranks better.
const HOT_CANDIDATES: usize = 5;
/// The nearest neighbours that a wide ranking has beside Delaunay edges, which miss a few optimal ones.
const NEAREST_WHEN_WIDE: usize = 8;

pub(crate) struct Guide<'a> {
    circuit: &'a Circuit<'a>,
    advice: &'a Advice,
    edges: Vec<Edge>,
    wide_edges: OnceLock<Vec<Edge>>,
    /// Whether the most probable edge comes first, or the cheapest.
    by_heat: bool,
}

impl<'a> Guide<'a> {
    pub fn new(circuit: &'a Circuit<'a>, advice: &'a Advice) -> Self {
        // The network sees where stops are entered, which says little of the legs that leave a far exit.
        let has_exits = matches!(&circuit.problem.costs, Costs::Located(located) if located.has_exits());
        let heat = match advice {
            Advice::Heat(heat) if !has_exits => Some(heat),
            _ => None,
        };
        let edges = match heat {
            None => circuit.near_edges(0..circuit.node_count() as u32, 0),
            Some(heat) => {
                let edges = heat_edges(circuit, heat).into_iter().flat_map(|(sites, _)| circuit.edges_between(sites));
                edges.filter(|edge| edge.cost < FORBIDDEN).collect()
            }
        };
        Self { circuit, advice, edges, wide_edges: OnceLock::new(), by_heat: heat.is_some() }
    }

    /// A tour of nodes: an attention model's, the beam's if a width is asked for or no search follows, or the greedy one.
    ///
    /// The search repairs a greedy tour sooner than a beam finds a good one.
    pub fn construct(&self, options: &Options, watch: &Watch) -> Result<Vec<u32>> {
        let width = options.width.or((!options.improve).then(|| default_width(self.circuit.sites.count() as usize)));
        Ok(match (self.advice, width) {
            (Advice::Tour(_, sites), _) => self.follow(sites),
            (Advice::Heat(heat), Some(width)) => self.follow(&self.beam(heat, width, options, watch)?),
            _ => self.follow(&[]),
        })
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
        match self.by_heat {
            true => Candidates::best_ranked(self.circuit, HOT_CANDIDATES, self.edges.iter().copied().zip(0..)),
            false => Candidates::alpha_nearest(self.circuit, NEAR_CANDIDATES, &self.edges),
        }
    }

    fn later(&self, tour: &[u32], scope: Scope, interrupted: &dyn Fn() -> bool) -> Option<Ranking> {
        let widen = || self.circuit.near_edges(0..tour.len() as u32, NEAREST_WHEN_WIDE);
        let is_located = matches!(self.circuit.problem.costs, Costs::Located(_));
        let edges = if scope.is_wide && is_located && !interrupted() {
            self.wide_edges.get_or_init(widen)
        } else {
            &self.edges
        };
        Ranking::by_ascent(self.circuit, edges, tour, scope.steps, interrupted)
    }
}

/// The pairs of sites in a heat map, each once, the most probable first.
pub(crate) fn heat_edges(circuit: &Circuit, heat: &HeatMap) -> Vec<([u32; 2], f32)> {
    let edges_at = |a| heat.edges(a).map(move |(b, probability)| ([a.min(b), a.max(b)], probability));
    let mut edges: Vec<_> = (0..circuit.sites.count()).flat_map(edges_at).collect();
    edges.sort_unstable_by_key(|&(sites, probability)| (!probability.to_bits(), sites));
    edges.dedup();
    edges
}
