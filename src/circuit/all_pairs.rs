//! Finds near edges by looking at every pair, where there is no geometry to go by.

use rustc_hash::FxHashMap;

use super::{Circuit, Cost, Edge};
use crate::geometry::DisjointSets;

/// How many cheapest edges each node keeps.
const NEAREST: usize = 10;
/// How many edges to other clusters each cluster keeps, besides those that join all of them up.
const BRIDGES: usize = 5;

impl Circuit<'_> {
    /// Each node's cheapest edges, and bridges between the clusters that those form. `nodes` come in order.
    pub(super) fn edges_by_comparing(&self, nodes: &[u32], cost: impl Fn([u32; 2]) -> Cost) -> Vec<Edge> {
        let count = self.node_count() as u32;
        // Ties go to the nodes that follow this one, so that equal costs don't all point at the first few.
        let ahead = |node: u32, other: u32| if other < node { other + count - node } else { other - node };
        let mut nearest = vec![[(Cost::MAX, 0); NEAREST]; nodes.len()];
        let mut dearest_kept = vec![Cost::MAX; nodes.len()];
        self.for_each_pair(nodes, |one, other| {
            let cost = cost([nodes[one], nodes[other]]);
            for (at, to) in [(one, other), (other, one)] {
                if cost <= dearest_kept[at] {
                    let (list, entry) = (&mut nearest[at], (cost, ahead(nodes[at], nodes[to])));
                    if entry < list[NEAREST - 1] {
                        let place = list.partition_point(|&kept| kept < entry);
                        list.copy_within(place..NEAREST - 1, place + 1);
                        list[place] = entry;
                        dearest_kept[at] = list[NEAREST - 1].0;
                    }
                }
            }
        });
        let kept = nodes
            .iter()
            .zip(&nearest)
            .flat_map(|(&node, list)| list.map(|(cost, ahead)| (cost, node, (node + ahead) % count)));
        let mut edges: Vec<Edge> =
            kept.filter(|&(cost, ..)| cost < Cost::MAX).map(|(cost, a, b)| Edge::new([a, b], cost)).collect();
        edges.extend(self.bridges(nodes, &edges, cost));
        edges
    }

    /// The cheapest edges between the clusters that `edges` form.
    fn bridges(&self, nodes: &[u32], edges: &[Edge], cost: impl Fn([u32; 2]) -> Cost) -> Vec<Edge> {
        let mut clusters = DisjointSets::new(self.site_count() as usize);
        edges.iter().for_each(|edge| _ = clusters.join(self.site_of(edge.nodes[0]), self.site_of(edge.nodes[1])));
        let cluster_of: Vec<u32> = nodes.iter().map(|&node| clusters.find(self.site_of(node))).collect();
        let mut cheapest: FxHashMap<[u32; 2], Edge> = FxHashMap::default();
        if cluster_of.iter().any(|&cluster| cluster != cluster_of[0]) {
            self.for_each_pair(nodes, |one, other| {
                let (a, b, pair) = (cluster_of[one], cluster_of[other], [nodes[one], nodes[other]]);
                if a != b {
                    let edge = Edge::new(pair, cost(pair));
                    let key = if self.is_one_way() { [a, b] } else { [a.min(b), a.max(b)] };
                    cheapest.entry(key).and_modify(|best| *best = edge.min(*best)).or_insert(edge);
                }
            });
        }
        let mut bridges: Vec<(Edge, [u32; 2])> = cheapest.into_iter().map(|(ends, edge)| (edge, ends)).collect();
        bridges.sort_unstable();
        let mut offered = vec![0; self.site_count() as usize];
        bridges.retain(|&(_, [a, b])| {
            [a, b].iter().for_each(|&cluster| offered[cluster as usize] += 1);
            clusters.join(a, b) || offered[a as usize].min(offered[b as usize]) <= BRIDGES
        });
        bridges.into_iter().map(|(edge, _)| edge).collect()
    }

    /// Visits each pair of indices into `nodes` that stands for a leg, in the order of a matrix's rows.
    fn for_each_pair(&self, nodes: &[u32], mut visit: impl FnMut(usize, usize)) {
        let entries = nodes.partition_point(|&node| node < self.exit_offset);
        for from in entries..nodes.len() {
            let others = 0..if self.is_one_way() { entries } else { from };
            others.filter(|&to| nodes[to] != self.site_of(nodes[from])).for_each(|to| visit(from, to));
        }
    }
}
