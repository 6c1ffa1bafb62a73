//! Untangles a tour's few very long edges, such as those between clusters.
//!
//! Their ends lie too far apart to be each other's candidates, so ordinary moves would never pair them off.

use std::cmp::Reverse;

use super::candidates::Candidates;
use super::lin_kernighan::{LinKernighan, Reach};
use super::tour::{Tour, UNCUTTABLE};
use crate::Rng;
use crate::circuit::{Circuit, Cost, Length};

/// An edge is long if it costs this many times the median. Lower takes in edges that ordinary moves deal with.
const LONG: Cost = 8;
/// More order clusters better, and delay the main search.
const KICKS_PER_EDGE: usize = 6;
/// In a huge problem each of these kicks reverses much of the tour, and more would hold up the descent.
const MOST_KICKS: usize = 4000;
/// Each pass takes edges this many times as long as the pass before, so that clusters of clusters are seen too.
const STEEPENING: Cost = 4;
const CANDIDATES: usize = 6;

/// Reorders the paths between long edges: first between all of them, then between ever fewer and longer ones.
pub(super) fn untangle(circuit: &Circuit, mut tour: Tour, rng: &mut Rng, stop: impl Fn(Length) -> bool) -> Tour {
    let mut threshold = median_cost(&tour) * LONG;
    let mut most = tour.len() / 4;
    while !stop(tour.length()) {
        let long = longest_edges(&tour, threshold, most);
        if long.len() < 2 {
            break;
        }
        let lowest = tour.cost(long[long.len() - 1]);
        (threshold, most) = (lowest * STEEPENING, long.len() / 2);
        let mut ends = long.as_flattened().to_vec();
        ends.sort_unstable();
        ends.dedup();
        // With the paths' own first and last edges held, moves and kicks keep to the long ones.
        let at_ends = ends.iter().flat_map(|&end| tour.node(end).links.map(|link| [end, link]));
        let is_inner = |&[end, link]: &[u32; 2]| tour.cost([end, link]) < lowest || ends.binary_search(&link).is_err();
        let held: Vec<_> = at_ends.filter(is_inner).map(|edge| (edge, tour.cost(edge))).collect();
        held.iter().for_each(|&(edge, _)| tour.set_cost(edge, UNCUTTABLE));

        let near = circuit.near_edges(ends.iter().copied(), 0);
        let candidates = Candidates::best_ranked(circuit, CANDIDATES, near.iter().map(|&edge| (edge, edge.cost)));
        let mut moves = LinKernighan::new(circuit, &candidates, tour, Reach::DEEP);
        moves.descend(ends.iter().copied(), &stop);
        for &[node, _] in long.iter().cycle().take(MOST_KICKS.min(KICKS_PER_EDGE * long.len())) {
            if stop(moves.tour.length()) {
                break;
            }
            moves.kick(node, rng);
            moves.tour.keep_unless_longer();
        }
        tour = moves.tour;
        held.iter().for_each(|&(edge, cost)| tour.set_cost(edge, cost));
    }
    tour
}

fn median_cost(tour: &Tour) -> Cost {
    let mut costs: Vec<Cost> = tour.edges().map(|edge| tour.cost(edge)).filter(|&cost| cost >= 0).collect();
    let middle = costs.len() / 2;
    if costs.is_empty() { 0 } else { *costs.select_nth_unstable(middle).1 }
}

/// Up to `most` edges that cost more than `threshold`, the longest first.
fn longest_edges(tour: &Tour, threshold: Cost, most: usize) -> Vec<[u32; 2]> {
    let mut edges: Vec<[u32; 2]> = tour.edges().filter(|&edge| tour.cost(edge) > threshold).collect();
    edges.sort_by_key(|&edge| Reverse(tour.cost(edge)));
    edges.truncate(most);
    edges
}
