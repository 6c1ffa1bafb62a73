//! Splits the edges in which two tours differ into cycles that alternate between the tours.

use rand::RngExt;

use super::member::Relink;
use crate::Rng;
use crate::circuit::{Circuit, Cost, Length};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct AbCycles {
    /// The cycles end to end. In each, the edges from even to odd places are A's, and the rest are B's.
    nodes: Vec<u32>,
    /// Where each cycle starts in `nodes`, and where the last one ends.
    bounds: Vec<u32>,
    /// By node and tour, the edges that only this tour has and no cycle has taken. `NONE` comes last.
    unused: Vec<[[u32; 2]; 2]>,
    /// By node, where the trail is at it, for even and for odd places.
    on_trail: Vec<[u32; 2]>,
    trail: Vec<u32>,
    starts: Vec<u32>,
}

impl AbCycles {
    /// Finds the cycles, roughly in the order of their nodes, and says how many there are.
    pub fn find(&mut self, a: &[[u32; 2]], b: &[[u32; 2]], rng: &mut Rng) -> usize {
        self.unused.resize(a.len(), Default::default());
        self.on_trail.resize(a.len(), [NONE; 2]);
        self.starts.resize(a.len() + 1, 0);
        self.nodes.clear();
        self.bounds.clear();
        self.bounds.push(0);
        let mut starts = 0;
        for (node, (a, b)) in (0..).zip(a.iter().zip(b)) {
            self.starts[starts] = node;
            starts += usize::from(a != b);
        }
        for &node in &self.starts[..starts] {
            let only = |own: [u32; 2], other: [u32; 2]| {
                let [one, two] =
                    own.map(|link| link | u32::from((link == other[0]) | (link == other[1])).wrapping_neg());
                [one.min(two), one.max(two)]
            };
            let (a, b) = (a[node as usize], b[node as usize]);
            self.unused[node as usize] = [only(a, b), only(b, a)];
        }
        let first = rng.random_range(0..=starts as u32) as usize;
        for index in (first..starts).chain(0..first) {
            if self.unused[self.starts[index] as usize][0][0] != NONE {
                self.trace_from(self.starts[index], rng);
            }
        }
        self.bounds.len() - 1
    }

    pub fn get(&self, index: usize) -> &[u32] {
        &self.nodes[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.nodes.len()
    }

    /// Walks unused edges of A and B in turn, and takes a cycle off the trail whenever it closes one.
    fn trace_from(&mut self, start: u32, rng: &mut Rng) {
        let (mut node, mut coins) = (start, rng.random::<u64>());
        loop {
            let tour = self.trail.len() % 2;
            let seen = self.on_trail[node as usize][tour];
            if seen != NONE {
                let first = self.nodes.len();
                for (place, member) in (seen as usize..).zip(self.trail.drain(seen as usize..)) {
                    self.on_trail[member as usize][place % 2] = NONE;
                    self.nodes.push(member);
                }
                if tour == 1 {
                    self.nodes[first..].rotate_left(1);
                }
                self.bounds.push(self.nodes.len() as u32);
            }
            // A node has as many unused edges of A as of B, so only the start can be a dead end.
            let choices = self.unused[node as usize][tour];
            if choices[0] == NONE {
                return;
            }
            coins = coins.rotate_right(1);
            let pick = usize::from(choices[1] != NONE) & coins as usize;
            let next = choices[pick];
            self.unused[node as usize][tour] = [choices[pick ^ 1], NONE];
            let back = &mut self.unused[next as usize][tour];
            *back = [back[0] ^ back[1] ^ node, NONE];
            self.on_trail[node as usize][tour] = self.trail.len() as u32;
            self.trail.push(node);
            node = next;
        }
    }
}

/// Each edge that an alternating cycle drops, with one that it takes.
#[inline(always)]
pub(super) fn swaps(cycle: &[u32]) -> impl Iterator<Item = [[u32; 2]; 2]> {
    let mut before = cycle[cycle.len() - 1];
    cycle.as_chunks().0.iter().map(move |&[from, to]| [[from, to], [std::mem::replace(&mut before, to), from]])
}

/// By how much an alternating cycle shortens a tour. One with thousands of forbidden legs counts as a loss, lest sums overflow.
pub(super) fn gain(circuit: &Circuit, cycle: &[u32]) -> Cost {
    let cost = |[a, b]: [u32; 2]| Length::from(circuit.cost(a, b));
    let gain: Length = swaps(cycle).map(|[dropped, taken]| cost(dropped) - cost(taken)).sum();
    Cost::try_from(gain).ok().filter(|gain| gain.unsigned_abs() < 1 << 58).unwrap_or(-(1 << 58))
}

/// The changes that an alternating cycle makes, one at each of its places.
pub(super) fn relinks(cycle: &[u32]) -> impl Iterator<Item = Relink> {
    (0..cycle.len()).map(|place| {
        let mate = if place % 2 == 1 { place + 1 } else { place + cycle.len() - 1 };
        let new = cycle[if mate >= cycle.len() { mate - cycle.len() } else { mate }];
        Relink { node: cycle[place], old: cycle[place ^ 1], new }
    })
}
