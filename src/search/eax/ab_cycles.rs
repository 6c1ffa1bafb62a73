//! Splits the edges in which two tours differ into cycles that alternate between the tours.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::Rng;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct AbCycles {
    /// The cycles end to end. In each, the edges from even to odd places are A's, and the rest are B's.
    nodes: Vec<u32>,
    ends: Vec<usize>,
    /// By node and tour, the edges that only this tour has and no cycle has taken. `NONE` comes last.
    unused: Vec<[[u32; 2]; 2]>,
    /// By node, where the trail is at it, for even and for odd places.
    on_trail: Vec<[u32; 2]>,
    trail: Vec<u32>,
    starts: Vec<u32>,
}

impl AbCycles {
    /// Finds up to about `most` cycles at random.
    pub fn find(&mut self, a: &[[u32; 2]], b: &[[u32; 2]], most: usize, rng: &mut Rng) {
        self.unused.resize(a.len(), Default::default());
        self.on_trail.resize(a.len(), [NONE; 2]);
        self.nodes.clear();
        self.ends.clear();
        self.starts.clear();
        for (node, (&a, &b)) in (0..).zip(a.iter().zip(b)) {
            if (a[0] ^ a[1] != b[0] ^ b[1]) | ((a[0] != b[0]) & (a[0] != b[1])) {
                let only = |own: [u32; 2], other: [u32; 2]| {
                    let [one, two] = own.map(|link| if other.contains(&link) { NONE } else { link });
                    [one.min(two), one.max(two)]
                };
                self.unused[node as usize] = [only(a, b), only(b, a)];
                self.starts.push(node);
            }
        }
        while self.ends.len() < most && !self.starts.is_empty() {
            let start = self.starts.swap_remove(rng.random_range(0..self.starts.len() as u32) as usize);
            self.trace_from(start, rng);
        }
    }

    /// The cycles found, in random order.
    pub fn shuffled(&self, rng: &mut Rng) -> Vec<&[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let mut cycles: Vec<&[u32]> = starts.zip(&self.ends).map(|(&start, &end)| &self.nodes[start..end]).collect();
        cycles.shuffle(rng);
        cycles
    }

    /// Walks unused edges of A and B in turn, and takes a cycle off the trail whenever it closes one.
    fn trace_from(&mut self, start: u32, rng: &mut Rng) {
        let mut node = start;
        loop {
            let tour = self.trail.len() % 2;
            let seen = self.on_trail[node as usize][tour];
            if seen != NONE {
                let first = self.nodes.len();
                for (place, member) in (seen as usize..).zip(self.trail.drain(seen as usize..)) {
                    self.on_trail[member as usize][place % 2] = NONE;
                    self.nodes.push(member);
                }
                self.nodes[first..].rotate_left(tour);
                self.ends.push(self.nodes.len());
            }
            // A node has as many unused edges of A as of B, so only the start can be a dead end.
            let choices = self.unused[node as usize][tour];
            if choices[0] == NONE {
                return;
            }
            let next = choices[usize::from(choices[1] != NONE && rng.random())];
            for (end, other) in [(node, next), (next, node)] {
                let unused = &mut self.unused[end as usize][tour];
                *unused = [unused[usize::from(unused[0] == other)], NONE];
            }
            self.on_trail[node as usize][tour] = self.trail.len() as u32;
            self.trail.push(node);
            node = next;
        }
    }
}
