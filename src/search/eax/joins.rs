//! Finds the 2-opt exchange that best joins a subtour to another.

use crate::circuit::{Circuit, Cost};
use crate::search::candidates::Candidates;

/// Drops the edges from even to odd places, and takes the other two.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub gain: Cost,
    pub cycle: [u32; 4],
}

pub(super) struct Joiner<'a> {
    circuit: &'a Circuit<'a>,
    neighbours: &'a Candidates,
    /// By node, the nodes that fixed edges link it to. Empty if there are none at all.
    fixed: &'a [[u32; 2]],
    /// By node, whether it is on the subtour being joined.
    is_inside: Vec<bool>,
}

impl<'a> Joiner<'a> {
    pub fn new(circuit: &'a Circuit<'a>, neighbours: &'a Candidates, fixed: &'a [[u32; 2]]) -> Self {
        Self { circuit, neighbours, fixed, is_inside: vec![false; circuit.node_count()] }
    }

    /// The best join that gains more than `least`, for the subtour of `links` that has these `nodes`.
    pub fn best(&mut self, links: &[[u32; 2]], nodes: &[u32], least: Cost) -> Option<Join> {
        nodes.iter().for_each(|&node| self.is_inside[node as usize] = true);
        let mut best = Join { gain: least, cycle: [0; 4] };
        for &node in nodes {
            // Most nodes of a large subtour have no neighbour outside it, and this shows that with no branch.
            let nearby = self.neighbours.nearby(node).iter().rev();
            let outside = nearby.fold(0, |bits, near| bits << 1 | u32::from(!self.is_inside[near.node as usize]));
            if outside != 0 {
                for next in links[node as usize] {
                    self.try_edge(links, [node, next], outside, &mut best);
                }
            }
        }
        nodes.iter().for_each(|&node| self.is_inside[node as usize] = false);
        (best.gain > least).then_some(best)
    }

    /// Tries the joins that drop one edge, and link its first node to a neighbour whose bit is set in `outside`.
    #[inline(always)]
    fn try_edge(&self, links: &[[u32; 2]], [own, own_next]: [u32; 2], mut outside: u32, best: &mut Join) {
        if self.is_fixed([own, own_next]) {
            return;
        }
        let (nearby, own_cost) = (self.neighbours.nearby(own), self.circuit.cost(own, own_next));
        while outside != 0 {
            let near = nearby[outside.trailing_zeros() as usize];
            outside &= outside - 1;
            // The other half of an exchange seldom gains, so a first half that is already worse ends the list.
            if own_cost + self.neighbours.penalty(own_next) - near.cost <= best.gain {
                break;
            }
            let opened = own_cost - near.cost + self.neighbours.penalty(near.node);
            for other_next in links[near.node as usize] {
                let gain = opened + self.circuit.cost(near.node, other_next) - self.circuit.cost(own_next, other_next);
                if gain > best.gain && !self.is_fixed([near.node, other_next]) {
                    *best = Join { gain, cycle: [own, own_next, other_next, near.node] };
                }
            }
        }
    }

    fn is_fixed(&self, [a, b]: [u32; 2]) -> bool {
        self.fixed.get(a as usize).is_some_and(|links| links.contains(&b))
    }
}

/// By node, the nodes that fixed edges link it to. Empty if there are none at all.
pub(super) fn fixed_links(circuit: &Circuit) -> Vec<[u32; 2]> {
    let mut links = Vec::new();
    for (node, link) in circuit.fixed_edges().flat_map(|[a, b]| [(a, b), (b, a)]) {
        links.resize(circuit.node_count(), [u32::MAX; 2]);
        links[node as usize] = [link, links[node as usize][0]];
    }
    links
}
