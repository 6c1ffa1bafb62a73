//! The sparse set of edges that construction and candidate ranking choose from.

use std::cmp::Ordering;

use super::{Circuit, Cost, FORBIDDEN};
use crate::geometry::{hilbert_order, near_pairs, near_pairs_in_space};
use crate::problem::{Costs, Located, difference, norm};

/// Up to this many nodes, comparing all pairs is quicker than geometry.
const FEW_NODES: usize = 40;
/// Up to this many, all pairs are compared when forbidden legs or exits make geometry mislead.
const MOST_NODES_COMPARED: usize = 4000;
/// How many nearest neighbours in space a node has, where the view from above misleads.
const NEAREST_IN_SPACE: usize = 10;
/// How many nearest entries and exits each one is paired with. Only about half are of the other kind.
const NEAREST_WITH_EXITS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub cost: Cost,
    /// The lower node first.
    pub nodes: [u32; 2],
}

impl Edge {
    pub fn new([a, b]: [u32; 2], cost: Cost) -> Self {
        Self { cost, nodes: [a.min(b), a.max(b)] }
    }
}

impl Circuit<'_> {
    pub fn edge(&self, [a, b]: [u32; 2]) -> Edge {
        Edge::new([a, b], self.cost(a, b))
    }

    /// The one or two edges that join two sites.
    pub fn edges_between(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = Edge> {
        std::iter::once([a, b]).chain(self.is_one_way().then_some([b, a])).map(|leg| self.edge(self.nodes_of(leg)))
    }

    /// Every allowed edge but the depot's.
    pub fn all_edges(&self) -> Vec<Edge> {
        let pairs = (0..self.sites.count()).flat_map(|a| (a + 1..self.sites.count()).map(move |b| [a, b]));
        pairs.flat_map(|sites| self.edges_between(sites)).filter(|edge| edge.cost < FORBIDDEN).collect()
    }

    /// Allowed edges between near ones of `nodes`, which come in order. The cheapest edge is first.
    ///
    /// The depot has none, nor has a node with two fixed edges.
    pub fn near_edges(&self, nodes: impl Iterator<Item = u32>, nearest: usize) -> Vec<Edge> {
        let mut fixed_at = vec![0u8; if self.required.is_empty() { 0 } else { self.node_count() }];
        self.fixed_edges().flatten().for_each(|node| _ = fixed_at.get_mut(node as usize).map(|fixed| *fixed += 1));
        let has_room = |&node: &u32| !self.is_depot(node) && fixed_at.get(node as usize) != Some(&2);
        let nodes: Vec<u32> = nodes.filter(has_room).collect();
        let mut edges = match &self.problem.costs {
            Costs::Located(located) => {
                let misleading = located.has_exits() || self.problem.has_forbidden_legs();
                let most_compared = if misleading { MOST_NODES_COMPARED } else { FEW_NODES };
                if nodes.len() > most_compared {
                    self.edges_by_geometry(&nodes, located, nearest)
                } else if nodes.len() > FEW_NODES && located.is_spherical() {
                    let edges = self.edges_by_comparing(&nodes, self.chords(located));
                    edges.iter().map(|edge| self.edge(edge.nodes)).collect()
                } else {
                    self.edges_by_comparing(&nodes, |[a, b]| self.cost(a, b))
                }
            }
            Costs::Matrix(_) => self.edges_by_comparing(&nodes, |[a, b]| self.cost(a, b)),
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
        let mut pairs = if located.has_exits() {
            self.near_pairs_with_exits(&sites, located)
        } else {
            near_pairs(&sites.iter().map(|&site| self.sites.plane[site as usize]).collect::<Vec<_>>(), nearest)
        };
        if located.has_depth() {
            let space: Vec<[f64; 3]> =
                sites.iter().map(|&site| located.in_space(located.entries[self.sites.stop(site)])).collect();
            pairs.extend(near_pairs_in_space(&space, NEAREST_IN_SPACE));
        }
        pairs.iter().flat_map(|pair| self.edges_between(pair.map(|index| sites[index as usize]))).collect()
    }

    /// The pairs of indices into `sites` where one site's entry or exit is near the other's.
    fn near_pairs_with_exits(&self, sites: &[u32], located: &Located) -> Vec<[u32; 2]> {
        let ends = |(index, &site): (u32, &u32)| {
            let stop = self.sites.stop(site);
            let (entry, exit) = (located.entries[stop], located.exit(stop));
            std::iter::once((index, entry)).chain((exit != entry).then_some((index, exit)))
        };
        let (owners, points): (Vec<u32>, Vec<[f64; 3]>) = (0..).zip(sites).flat_map(ends).unzip();
        let plane = located.flatten(&points);
        let order = hilbert_order(&plane, |_, _| Ordering::Equal);
        let plane: Vec<[f64; 2]> = order.iter().map(|&point| plane[point as usize]).collect();
        let owner = |at: u32| owners[order[at as usize] as usize];
        near_pairs(&plane, NEAREST_WITH_EXITS).iter().map(|pair| pair.map(owner)).filter(|[a, b]| a != b).collect()
    }

    /// Gives edges a cost that only ranks them, by the straight line through the Earth. A long geodesic is far slower.
    fn chords(&self, located: &Located) -> impl Fn([u32; 2]) -> Cost {
        let ends = |stop| (stop, located.in_space(located.exit(stop)), located.in_space(located.entries[stop]));
        let ends: Vec<_> = self.sites.first_stops().map(ends).collect();
        let chord = move |from: u32, to: u32| {
            let ((from, exit, _), (to, _, entry)) = (ends[from as usize], ends[to as usize]);
            match from == to {
                true => 0.0,
                false if self.problem.allows(from, to) => norm(difference(exit, entry)),
                false => f64::INFINITY,
            }
        };
        move |[a, b]| {
            let length = match self.leg_of([a, b]) {
                Some([from, to]) if self.is_stand_in => chord(from, to) + chord(to, from),
                Some([from, to]) => chord(from, to),
                None => f64::INFINITY,
            };
            // The bits of positive floats sort as the floats do.
            length.to_bits() as Cost
        }
    }
}
