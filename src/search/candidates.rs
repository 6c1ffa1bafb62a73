//! The few edges that moves may add at each node.

use crate::circuit::{Circuit, Cost, Edge};
use crate::one_tree;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cost: Cost,
    pub node: u32,
}

/// Each node's candidates, cheapest first, so that a move can stop at the first that it can't afford.
pub(crate) struct Candidates {
    width: usize,
    /// `width` for each node. Spare ones cost `Cost::MAX / 2` and lead back to the node.
    lists: Vec<Candidate>,
}

impl Candidates {
    /// Gives each node the `width` of its edges with the lowest rank. Of equal ranks the first wins.
    pub fn best_ranked(circuit: &Circuit, width: usize, ranked: impl Iterator<Item = (Edge, Cost)>) -> Self {
        // An open path may end anywhere that is not fixed, so the depot is a candidate of every node.
        let depot = circuit.depot.filter(|_| circuit.problem.start().is_none() || circuit.problem.end().is_none());
        let width = width + usize::from(depot.is_some());
        let count = circuit.node_count();
        let spares =
            (0..count as u32).flat_map(|node| std::iter::repeat_n(Candidate { cost: Cost::MAX / 2, node }, width));
        let mut lists: Vec<Candidate> = spares.collect();
        let mut ranks = vec![Cost::MAX; lists.len()];
        let mut offer = |node: u32, candidate: Candidate, rank: Cost| {
            let first = node as usize * width;
            let (ranks, list) = (&mut ranks[first..first + width], &mut lists[first..first + width]);
            let mut at = width - 1;
            if rank < ranks[at] {
                while at > 0 && rank < ranks[at - 1] {
                    (ranks[at], list[at]) = (ranks[at - 1], list[at - 1]);
                    at -= 1;
                }
                (ranks[at], list[at]) = (rank, candidate);
            }
        };
        let to_depot =
            depot.into_iter().flat_map(|depot| (0..depot).flat_map(move |site| circuit.edges_between([site, depot])));
        for (Edge { cost, nodes: [a, b] }, rank) in to_depot.map(|edge| (edge, Cost::MIN)).chain(ranked) {
            offer(a, Candidate { cost, node: b }, rank);
            offer(b, Candidate { cost, node: a }, rank);
        }
        lists.chunks_mut(width).for_each(|list| list.sort_by_key(|candidate| candidate.cost));
        Self { width, lists }
    }

    /// Ranks `edges`, which come cheapest first, by alpha-nearness. That keeps the bridges between clusters.
    pub fn alpha_nearest(circuit: &Circuit, width: usize, edges: &[Edge]) -> Self {
        let alpha = one_tree::alpha(circuit.node_count(), circuit.fixed_edges(), edges);
        Self::best_ranked(circuit, width, edges.iter().copied().zip(alpha))
    }

    #[inline(always)]
    pub(super) fn of(&self, node: u32) -> &[Candidate] {
        &self.lists[node as usize * self.width..][..self.width]
    }
}
