//! What every 1-tree of a circuit has in common.
//!
//! A 1-tree spans all sites but one, the *hub*, and joins the hub to them by two *spokes*. Every tour is one.

use std::ops::Range;

use crate::circuit::{Circuit, Cost, Edge, Length};
use crate::geometry::DisjointSets;

/// Marks a node that is in no fragment: the hub's.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Frame<'a> {
    pub circuit: &'a Circuit<'a>,
    /// By node, how many edges it takes besides its fixed ones.
    pub room: Vec<u8>,
    /// By node, the path of fixed edges that it is on, numbered from 0.
    pub fragment: Vec<u32>,
    pub fragments: usize,
    /// Each node of the hub that has room, and its possible edges as `(cost, other node)`.
    pub spokes: Vec<(u32, Vec<(Cost, u32)>)>,
    fixed_cost: Length,
}

/// The edges of a 1-tree that are not fixed.
#[derive(Clone, Default)]
pub(super) struct OneTree {
    pub spanning: Vec<Edge>,
    pub spokes: Vec<Edge>,
}

/// An edge's cost with the penalties of its ends.
#[inline(always)]
pub(super) fn weight(edge: &Edge, penalties: &[Cost]) -> Cost {
    edge.cost + penalties[edge.nodes[0] as usize] + penalties[edge.nodes[1] as usize]
}

impl<'a> Frame<'a> {
    /// The circuit has at least three sites, and its fixed edges close no loop.
    pub fn new(circuit: &'a Circuit<'a>) -> Self {
        let count = circuit.node_count();
        // The depot is near every site, and would make a star of the spanning tree.
        let is_hub = |node: u32| circuit.site_of(node) == circuit.depot.unwrap_or(0);
        let (mut room, mut paths, mut fixed_cost) = (vec![2; count], DisjointSets::new(count), 0);
        let mut fixed_at_hub = Vec::new();
        for [a, b] in circuit.fixed_edges() {
            fixed_cost += Length::from(circuit.cost(a, b));
            [a, b].iter().for_each(|&node| room[node as usize] -= 1);
            if is_hub(a) || is_hub(b) { fixed_at_hub.extend([[a, b], [b, a]]) } else { _ = paths.join(a, b) }
        }
        let (mut fragment, mut fragments) = (vec![NONE; count], 0);
        for node in (0..count as u32).filter(|&node| !is_hub(node)) {
            // A set's lowest member stands for it, so that one has its number already.
            let first = paths.find(node);
            fragment[node as usize] = if first == node { fragments as u32 } else { fragment[first as usize] };
            fragments += usize::from(first == node);
        }
        let mut frame = Self { circuit, room, fragment, fragments, spokes: Vec::new(), fixed_cost };
        let spokes_at = |hub: u32| {
            let ends = frame.partners(hub).filter(|&node| frame.is_open(node) && !fixed_at_hub.contains(&[hub, node]));
            (hub, ends.map(|node| (circuit.cost(hub, node), node)).collect())
        };
        let hubs = (0..count as u32).filter(|&node| is_hub(node) && frame.room[node as usize] > 0);
        frame.spokes = hubs.map(spokes_at).collect();
        frame
    }

    pub fn is_hub(&self, node: u32) -> bool {
        self.fragment[node as usize] == NONE
    }

    /// Whether the spanning tree may add an edge at `node`.
    pub fn is_open(&self, node: u32) -> bool {
        self.room[node as usize] > 0 && !self.is_hub(node)
    }

    /// Whether the spanning tree may add this edge.
    pub fn admits(&self, [a, b]: [u32; 2]) -> bool {
        self.is_open(a) && self.is_open(b) && self.fragment[a as usize] != self.fragment[b as usize]
    }

    /// The nodes that a leg can join to `node`: with one-way costs, exits for an entry and entries for an exit.
    pub fn partners(&self, node: u32) -> Range<u32> {
        let (sites, nodes) = (self.circuit.site_count(), self.circuit.node_count() as u32);
        if node < sites { nodes - sites..nodes } else { 0..sites }
    }

    /// The lightest spokes, as many as the hub has room for.
    pub fn lightest_spokes(&self, penalties: &[Cost]) -> Vec<Edge> {
        let mut chosen = Vec::with_capacity(2);
        for (hub, ends) in &self.spokes {
            let mut lightest = [(Cost::MAX, 0, 0); 2];
            for &(cost, node) in ends {
                let spoke = (cost + penalties[node as usize], cost, node);
                if spoke.0 < lightest[1].0 {
                    lightest = if spoke.0 < lightest[0].0 { [spoke, lightest[0]] } else { [lightest[0], spoke] };
                }
            }
            let taken = lightest.iter().take(self.room[*hub as usize].into());
            chosen.extend(taken.map(|&(_, cost, node)| Edge::new([*hub, node], cost)));
        }
        chosen
    }

    /// The Lagrangian value of `tree`, exactly. `surplus` becomes each node's degree less two, which is a subgradient.
    pub fn value(&self, tree: &OneTree, penalties: &[Cost], surplus: &mut Vec<i32>) -> Length {
        surplus.clear();
        surplus.extend(self.room.iter().map(|&room| -i32::from(room)));
        let mut value = self.fixed_cost;
        for edge in tree.spanning.iter().chain(&tree.spokes) {
            value += Length::from(edge.cost);
            edge.nodes.iter().for_each(|&node| surplus[node as usize] += 1);
        }
        value
            + surplus
                .iter()
                .zip(penalties)
                .map(|(&by, &penalty)| Length::from(by) * Length::from(penalty))
                .sum::<Length>()
    }
}
