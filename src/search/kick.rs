//! The local double-bridge kick (Martin, Otto and Felten 1991; Applegate, Cook and Rohe 2003).

use rand::RngExt;

use super::candidates::Candidates;
use super::tour::{Exchange, Tour, UNCUTTABLE};
use crate::Rng;

/// Steps between one cut and the next. Shorter walks give kicks that the repair simply undoes.
pub(super) const WALK: u64 = 50;
const MOST_WALKS: usize = 12;

/// Four tour edges `[from, to]`, in tour order.
pub(super) struct DoubleBridge([[u32; 2]; 4]);

impl DoubleBridge {
    /// Picks edges by a random walk over candidates from `node`. `None` if it meets too few that may be cut.
    pub fn near(mut node: u32, tour: &Tour, candidates: &Candidates, rng: &mut Rng) -> Option<Self> {
        let mut edges = [[u32::MAX; 2]; 4];
        let mut found = 0;
        for _ in 0..MOST_WALKS {
            let (links, costs, ahead) = (tour.node(node).links, tour.node(node).costs, tour.place(node).1);
            let (edge, cost) = if costs[ahead] == UNCUTTABLE {
                ([links[ahead ^ 1], node], costs[ahead ^ 1])
            } else {
                ([node, links[ahead]], costs[ahead])
            };
            if cost != UNCUTTABLE && !edges.contains(&edge) {
                edges[found] = edge;
                found += 1;
            }
            if found == edges.len() {
                edges.sort_unstable_by_key(|&[from, _]| tour.place(from).0);
                return Some(Self(edges));
            }
            for _ in 0..WALK {
                let (near, at) = (candidates.nearby(node), tour.node(node));
                let pick = ((u64::from(rng.random::<u32>()) * (near.len() as u64 + 2)) >> 32) as usize;
                let linked = if at.costs[pick & 1] == UNCUTTABLE { node } else { at.links[pick & 1] };
                node = near.get(pick).map_or(linked, |candidate| candidate.node);
            }
        }
        None
    }

    /// Turns `A B C D` into `A D C B`, with no part reversed.
    pub fn exchanges(&self) -> [Exchange; 4] {
        let [[a, b0], [b1, c0], [c1, d0], [d1, e]] = self.0;
        [[a, b0, d1, e], [a, d1, d0, c1], [d1, c1, c0, b1], [c1, b1, b0, e]]
    }

    pub fn nodes(&self) -> &[u32] {
        self.0.as_flattened()
    }
}
