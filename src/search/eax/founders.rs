//! The tours that a population starts from: local optima of randomised greedy tours.

use rand::RngExt;

use super::Founder;
use crate::Rng;
use crate::circuit::{Circuit, Cost, Edge};
use crate::search::candidates::Candidates;
use crate::search::lin_kernighan::{LinKernighan, Reach};
use crate::search::tour::Tour;
use crate::search::{Ranking, greedy};

/// The best-ranked edges, this many for each node, seed the greedy tours. More take longer, and vary them no more.
const EDGES_PER_NODE: f32 = 1.4;
/// An edge's weight is its regret and this share of its cost.
const COST_SHARE: f32 = 0.2;
/// Each founder sees each weight multiplied by up to this. More gives poorer but more varied tours.
const NOISE: f32 = 5.0;
/// A greedy tour and a founder's arrays take about this much work for each node.
const WORK_PER_NODE: u64 = 10;

pub(super) struct Founders<'a> {
    circuit: &'a Circuit<'a>,
    candidates: &'a Candidates,
    weighted: Vec<(f32, [u32; 2])>,
}

impl<'a> Founders<'a> {
    pub fn new(circuit: &'a Circuit<'a>, ranking: &Ranking, candidates: &'a Candidates) -> Self {
        let weigh = |(Edge { cost, nodes }, regret): (Edge, Cost)| {
            // The bits of positive floats sort as the floats do.
            ((regret as f32 / (cost + 1) as f32).to_bits(), nodes, regret as f32 + COST_SHARE * (cost + 1) as f32)
        };
        let mut edges: Vec<_> = ranking.iter().map(weigh).collect();
        let kept = (EDGES_PER_NODE * circuit.node_count() as f32) as usize;
        if kept < edges.len() {
            let mut ranks: Vec<u32> = edges.iter().map(|edge| edge.0).collect();
            let worst = *ranks.select_nth_unstable(kept).1;
            edges.retain(|edge| edge.0 <= worst);
        }
        Self { circuit, candidates, weighted: edges.into_iter().map(|(_, nodes, weight)| (weight, nodes)).collect() }
    }

    /// A new founder, and the work that it took.
    pub fn draw(&self, rng: &mut Rng, interrupted: impl Fn() -> bool) -> (Founder, u64) {
        let (circuit, count) = (self.circuit, self.circuit.node_count());
        let noisy = |(index, &(weight, _)): (u64, &(f32, _))| {
            u64::from((weight * rng.random_range(1.0..NOISE)).to_bits()) << 32 | index
        };
        let mut ranked: Vec<u64> = (0..).zip(&self.weighted).map(noisy).collect();
        ranked.sort_unstable();
        // Left alone, all founders of an open path would end alike. So half of them try to end at a random site.
        let ending = circuit.depot.filter(|_| rng.random()).map(|depot| [rng.random_range(0..depot), depot]);
        let ending = ending.into_iter().flat_map(|sites| circuit.edges_between(sites)).map(|edge| edge.nodes);
        let order = greedy(circuit, ending.chain(ranked.iter().map(|&key| self.weighted[key as u32 as usize].1)));
        let mut moves = LinKernighan::new(circuit, self.candidates, Tour::new(circuit, order), Reach::QUICK);
        moves.descend(0..count as u32, |_| interrupted());
        ((moves.tour.order(), moves.tour.length()), moves.work + WORK_PER_NODE * count as u64)
    }
}
