//! Edges ranked by how likely the shortest tour is to have them.

use super::Candidates;
use crate::circuit::{Circuit, Cost, Edge, FORBIDDEN, Length};
use crate::one_tree::{self, Ledge};

/// About the work of an ascent and a ranking, for each node.
const WORK_PER_NODE: f64 = 60.0;

/// Where the search gets its candidates.
pub(crate) trait Ranker: Sync {
    /// Those of the first stage, which must cost next to nothing.
    fn first(&self) -> Candidates;

    /// A better ranking for a later stage, given a tour. `None` if it is interrupted.
    fn later(&self, tour: &[u32], scope: Scope, interrupted: &dyn Fn() -> bool) -> Option<Ranking>;
}

/// What a stage asks of its ranking.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// Whether to look at more edges than the first stage had.
    pub is_wide: bool,
    /// The steps of an ascent.
    pub steps: usize,
}

pub(crate) struct Ranking {
    edges: Vec<Edge>,
    /// By edge, a guess at how much longer a tour gets for having it.
    regrets: Vec<Cost>,
    /// By node. They change no tour's place among others, but show sooner that a move won't gain.
    pub(super) penalties: Vec<Cost>,
    /// No tour of these edges is shorter.
    floor: Length,
    has_all_edges: bool,
}

impl Ranking {
    /// Edges whose regrets are known already. They bring no penalties, and no bound.
    pub fn given(circuit: &Circuit, ranked: impl Iterator<Item = (Edge, Cost)>) -> Self {
        let (edges, regrets) = ranked.unzip();
        Self { edges, regrets, penalties: vec![0; circuit.node_count()], floor: Length::MIN, has_all_edges: false }
    }

    /// Ranks `edges` and those of `tour` by alpha-nearness after a Held-Karp ascent (Helsgaun 2000).
    pub fn by_ascent(
        circuit: &Circuit,
        edges: &[Edge],
        tour: &[u32],
        steps: usize,
        interrupted: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let Ledge { mut edges, penalties, floor } = one_tree::sparse_ascent(circuit, edges, tour, steps, interrupted)?;
        edges.retain(|edge| edge.cost < FORBIDDEN && !edge.nodes.iter().any(|&node| circuit.is_depot(node)));
        let at_ends = |edge: &Edge| edge.nodes.iter().map(|&node| penalties[node as usize]).sum::<Cost>();
        edges.iter_mut().for_each(|edge| edge.cost += at_ends(edge));
        edges.sort_unstable();
        if interrupted() {
            return None;
        }
        let regrets = one_tree::alpha(circuit.node_count(), circuit.fixed_edges(), &edges);
        edges.iter_mut().for_each(|edge| edge.cost -= at_ends(edge));
        Some(Self { edges, regrets, penalties, floor, has_all_edges: false })
    }

    /// Notes that no edge was left out.
    pub fn of_all_edges(self) -> Self {
        Self { has_all_edges: true, ..self }
    }

    /// Whether the ascent has shown that no tour is shorter than `length`.
    pub(super) fn rules_out_less_than(&self, length: Length) -> bool {
        self.has_all_edges && self.floor >= length
    }

    pub(super) fn work(circuit: &Circuit) -> f64 {
        WORK_PER_NODE * circuit.node_count() as f64
    }

    /// Each edge with its regret.
    pub fn iter(&self) -> impl Iterator<Item = (Edge, Cost)> {
        self.edges.iter().copied().zip(self.regrets.iter().copied())
    }
}
