//! The few edges that moves may add at each node.

use super::Ranking;
use crate::circuit::{Circuit, Cost, Edge, FORBIDDEN};
use crate::one_tree;

/// Moves try ending an open path at about this times √n nodes. More find a better end a little sooner, and slow all else.
const LONELY_PER_ROOT: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The edge's cost, and the penalty of `node`.
    pub cost: Cost,
    pub node: u32,
}

/// Each node's candidates.
pub(crate) struct Candidates {
    width: usize,
    /// `width` for each node. Spare ones cost `Cost::MAX / 2` and lead back to the node.
    lists: Vec<Candidate>,
    /// How many at the head of each list are the depot: one or none.
    depots: usize,
    penalties: Vec<Cost>,
}

impl Candidates {
    /// Gives each node the `width` of its edges with the lowest rank. Of equal ranks the first wins.
    pub fn best_ranked(circuit: &Circuit, width: usize, ranked: impl Iterator<Item = (Edge, Cost)>) -> Self {
        // An open path may end anywhere that is not fixed, so the depot is a candidate of every node.
        let has_free_end = circuit.problem.start().is_none() || circuit.problem.end().is_none();
        let depots = usize::from(circuit.depot.is_some() && has_free_end);
        let width = width + depots;
        let count = circuit.node_count();
        let spares =
            (0..count as u32).flat_map(|node| std::iter::repeat_n(Candidate { cost: Cost::MAX / 2, node }, width));
        let mut lists: Vec<Candidate> = spares.collect();
        let mut ranks = vec![Cost::MAX; lists.len()];
        for site in (0..circuit.sites.count()).filter(|_| depots > 0) {
            for Edge { cost, nodes: [a, b] } in circuit.edges_between([site, circuit.sites.count()]) {
                let (node, depot) = if circuit.site_of(a) == site { (a, b) } else { (b, a) };
                lists[node as usize * width] = Candidate { cost, node: depot };
            }
        }
        let mut offer = |node: u32, candidate: Candidate, rank: Cost| {
            let own = node as usize * width + depots..(node as usize + 1) * width;
            let (ranks, list) = (&mut ranks[own.clone()], &mut lists[own]);
            let mut at = list.len() - 1;
            if rank < ranks[at] {
                while at > 0 && rank < ranks[at - 1] {
                    (ranks[at], list[at]) = (ranks[at - 1], list[at - 1]);
                    at -= 1;
                }
                (ranks[at], list[at]) = (rank, candidate);
            }
        };
        for (Edge { cost, nodes: [a, b] }, rank) in ranked {
            offer(a, Candidate { cost, node: b }, rank);
            offer(b, Candidate { cost, node: a }, rank);
        }
        lists.chunks_mut(width).for_each(|list| list[depots..].sort_by_key(|candidate| candidate.cost));
        let mut candidates = Self { width, lists, depots, penalties: vec![0; count] };
        candidates.penalise_depot(circuit);
        candidates
    }

    /// The best-ranked edges, with the ranking's penalties.
    pub(super) fn ranked(circuit: &Circuit, width: usize, ranking: &Ranking) -> Self {
        let mut candidates = Self::best_ranked(circuit, width, ranking.iter());
        candidates.penalties.clone_from(&ranking.penalties);
        for list in candidates.lists.chunks_mut(candidates.width) {
            list.iter_mut().for_each(|candidate| candidate.cost += ranking.penalties[candidate.node as usize]);
            list[candidates.depots..].sort_by_key(|candidate| candidate.cost);
        }
        candidates.penalise_depot(circuit);
        candidates
    }

    /// Makes a link to the depot look as dear as a lonely node's edges. If it were free, every move would try it.
    fn penalise_depot(&mut self, circuit: &Circuit) {
        let Some(depot) = circuit.depot.filter(|_| self.depots > 0) else { return };
        let seconds = self.lists.chunks(self.width).map(|list| list[self.depots + 1].cost);
        let mut costs: Vec<Cost> = seconds.filter(|&cost| cost < FORBIDDEN).collect();
        let lonely = costs.len().saturating_sub(LONELY_PER_ROOT * costs.len().isqrt());
        let penalty = if lonely == 0 { 0 } else { *costs.select_nth_unstable(lonely).1 };
        for node in circuit.nodes_of([depot; 2]) {
            self.penalties[node as usize] = penalty;
        }
        for (node, list) in (0..).zip(self.lists.chunks_mut(self.width)).filter(|(node, _)| !circuit.is_depot(*node)) {
            list[0].cost = circuit.cost(node, list[0].node) + penalty;
        }
    }

    /// Ranks `edges`, which come cheapest first, by alpha-nearness. That keeps the bridges between clusters.
    pub fn alpha_nearest(circuit: &Circuit, width: usize, edges: &[Edge]) -> Self {
        let alpha = one_tree::alpha(circuit.node_count(), circuit.fixed_edges(), edges);
        Self::best_ranked(circuit, width, edges.iter().copied().zip(alpha))
    }

    #[inline(always)]
    pub(super) fn penalty(&self, node: u32) -> Cost {
        self.penalties[node as usize]
    }

    /// The depot, if the route may end at `node`, and then the candidates [`nearby`](Self::nearby).
    #[inline(always)]
    pub(super) fn all(&self, node: u32) -> &[Candidate] {
        &self.lists[node as usize * self.width..][..self.width]
    }

    /// The candidates but for the depot, cheapest first, so that a move can stop at the first that it can't afford.
    #[inline(always)]
    pub(super) fn nearby(&self, node: u32) -> &[Candidate] {
        &self.all(node)[self.depots..]
    }
}
