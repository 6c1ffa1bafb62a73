//! The greedy-edge tour (Bentley 1992): take each edge, best first, that keeps the pieces paths.

use crate::circuit::{Circuit, Edge};

const NONE: u32 = u32::MAX;

/// Disjoint paths that cover the nodes.
struct Fragments {
    links: Vec<[u32; 2]>,
    /// For the end of a path, its other end.
    far_ends: Vec<u32>,
    count: usize,
}

impl Fragments {
    fn is_end(&self, node: u32) -> bool {
        self.links[node as usize][1] == NONE
    }

    fn try_join(&mut self, [a, b]: [u32; 2]) {
        if a == b || !self.is_end(a) || !self.is_end(b) || self.far_ends[a as usize] == b {
            return;
        }
        let (far_a, far_b) = (self.far_ends[a as usize], self.far_ends[b as usize]);
        (self.far_ends[far_a as usize], self.far_ends[far_b as usize]) = (far_b, far_a);
        for (node, link) in [(a, b), (b, a)] {
            let links = &mut self.links[node as usize];
            links[usize::from(links[0] != NONE)] = link;
        }
        self.count -= 1;
    }

    /// Walks the paths one after another, each from its lower end. With one-way costs that is its entry.
    fn chain(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.links.len());
        for first in
            (0..self.links.len() as u32).filter(|&node| self.is_end(node) && node <= self.far_ends[node as usize])
        {
            let (mut previous, mut node) = (NONE, first);
            while node != NONE {
                order.push(node);
                let [one, other] = self.links[node as usize];
                (previous, node) = (node, if one == previous { other } else { one });
            }
        }
        order
    }
}

/// A tour of nodes with the circuit's fixed edges, then as many as fit of `preferred`, then the cheapest.
pub(crate) fn greedy(circuit: &Circuit, preferred: impl Iterator<Item = [u32; 2]>) -> Vec<u32> {
    let count = circuit.node_count();
    let mut ends: Vec<u32> = (0..count as u32).collect();
    let mut fragments = Fragments { links: vec![[NONE; 2]; count], far_ends: ends.clone(), count };
    circuit.fixed_edges().chain(preferred).for_each(|edge| fragments.try_join(edge));
    while fragments.count > 1 {
        let before = fragments.count;
        ends.retain(|&node| fragments.is_end(node));
        for Edge { nodes, .. } in circuit.near_edges(ends.iter().copied(), 0) {
            fragments.try_join(nodes);
        }
        // A round that joins next to nothing has only forbidden legs or the depot left.
        if before - fragments.count <= before / 64 {
            break;
        }
    }
    fragments.chain()
}
