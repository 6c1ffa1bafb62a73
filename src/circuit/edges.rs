//! The sparse set of edges that construction and candidate ranking choose from.

use super::{Circuit, Cost, FORBIDDEN};
use crate::geometry::{near_pairs, near_pairs_in_space};
use crate::problem::{Costs, Located};

/// Up to this many nodes, comparing all pairs is quicker than geometry.
const FEW_NODES: usize = 40;
/// Up to this many, all pairs are compared when forbidden legs or exits make geometry mislead.
const MOST_NODES_COMPARED: usize = 4000;
/// How many nearest neighbours a node has without geometry to bridge the gaps between clusters.
const NEAREST_WITHOUT_PLANE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub cost: Cost,
    /// The lower node first.
    pub nodes: [u32; 2],
}

impl Circuit<'_> {
    pub fn edge(&self, [a, b]: [u32; 2]) -> Edge {
        Edge { cost: self.cost(a, b), nodes: [a.min(b), a.max(b)] }
    }

    /// The one or two edges that join two sites.
    pub fn edges_between(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = Edge> {
        std::iter::once([a, b]).chain(self.is_one_way().then_some([b, a])).map(|leg| self.edge(self.nodes_of(leg)))
    }

    /// Allowed edges between near ones of `nodes`, cheapest first. The depot has none, nor has a node with two fixed edges.
    pub fn near_edges(&self, nodes: impl Iterator<Item = u32>, nearest: usize) -> Vec<Edge> {
        let mut fixed_at = vec![0u8; if self.required.is_empty() { 0 } else { self.node_count() }];
        self.fixed_edges().flatten().for_each(|node| _ = fixed_at.get_mut(node as usize).map(|fixed| *fixed += 1));
        let has_room = |&node: &u32| Some(self.site_of(node)) != self.depot && fixed_at.get(node as usize) != Some(&2);
        let nodes: Vec<u32> = nodes.filter(has_room).collect();
        let mut edges = match &self.problem.costs {
            Costs::Located(located) => {
                let misleading = located.has_exits() || self.problem.has_forbidden_legs();
                let most_compared = if misleading { MOST_NODES_COMPARED } else { FEW_NODES };
                if nodes.len() <= most_compared {
                    self.edges_by_comparing(&nodes)
                } else {
                    self.edges_by_geometry(&nodes, located, nearest)
                }
            }
            Costs::Matrix(_) => self.edges_by_comparing(&nodes),
        };
        edges.retain(|edge| edge.cost < FORBIDDEN);
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    fn edges_by_geometry(&self, nodes: &[u32], located: &Located, nearest: usize) -> Vec<Edge> {
        let mut sites: Vec<u32> = nodes.iter().map(|&node| self.site_of(node)).collect();
        sites.sort();
        sites.dedup();
        let plane: Vec<[f64; 2]> = sites.iter().map(|&site| self.sites.plane[site as usize]).collect();
        let mut pairs = near_pairs(&plane, nearest);
        if located.has_depth() {
            let space: Vec<[f64; 3]> =
                sites.iter().map(|&site| located.in_space(located.entries[self.sites.stop(site)])).collect();
            pairs.extend(near_pairs_in_space(&space, NEAREST_WITHOUT_PLANE));
        }
        pairs.iter().flat_map(|pair| self.edges_between(pair.map(|index| sites[index as usize]))).collect()
    }

    /// Each node's cheapest edges, and a minimum spanning tree (Prim 1957) to bridge clusters.
    fn edges_by_comparing(&self, nodes: &[u32]) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(nodes.len() * (NEAREST_WITHOUT_PLANE + 1));
        // For each node outside the tree, its cheapest edge into the tree.
        let mut bridges = vec![Some(Edge { cost: Cost::MAX, nodes: [0; 2] }); nodes.len()];
        let mut row = Vec::with_capacity(nodes.len());
        let mut joining = (!nodes.is_empty()).then_some(0);
        while let Some(at) = joining {
            edges.extend(bridges[at].take());
            row.clear();
            // Ties go to the nodes that follow this one, so that equal costs don't all point at the first few.
            for other in (at + 1..nodes.len()).chain(0..at) {
                let edge = self.edge([nodes[at], nodes[other]]);
                if self.site_of(nodes[at]) != self.site_of(nodes[other]) {
                    row.push((edge.cost, row.len(), edge.nodes));
                }
                bridges[other] = bridges[other].map(|bridge| bridge.min(edge));
            }
            if row.len() > NEAREST_WITHOUT_PLANE {
                row.select_nth_unstable(NEAREST_WITHOUT_PLANE);
            }
            edges.extend(row.iter().take(NEAREST_WITHOUT_PLANE).map(|&(cost, _, nodes)| Edge { cost, nodes }));
            joining = (0..nodes.len()).filter(|&other| bridges[other].is_some()).min_by_key(|&other| bridges[other]);
        }
        edges.retain(|edge| self.site_of(edge.nodes[0]) != self.site_of(edge.nodes[1]));
        edges
    }
}
