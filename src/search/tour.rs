//! A tour that reverses any stretch of itself in O(√n), amortised.
//!
//! Nodes sit in slots that never move between rebuilds. A *segment* is a run of slots, laid
//! forwards or backwards on a circle of 2^32 *keys*; the tour is the nodes in order of key. A
//! reversal cuts segments at its two ends and mirrors the keys of those between. Like the two-level
//! list of Fredman et al. (1995) it touches √n segments, but in one branch-free pass over arrays.

use crate::circuit::{Circuit, Cost, Length, cycle};

/// The cost that marks a link which must stay. Cutting it leaves any move with a loss.
pub(super) const UNCUTTABLE: Cost = -(1 << 60);

/// Segments start this many times √n long. Longer ones are slower to cut, shorter ones make more to mirror.
const SEGMENT_LENGTH: usize = 2;
/// A rebuild comes at this many times √n segments. Sooner means more rebuilds, later more to mirror.
const MOST_SEGMENTS: usize = 4;
/// Past this many nodes a rebuild misses the cache at each, so it comes ever later.
const CACHED_NODES: usize = 300_000;

/// A node's two tour edges. Side 0 faces the lower slot, so which side is next depends on its segment.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub costs: [Cost; 2],
    pub links: [u32; 2],
    slot: u32,
    segment: u32,
}

impl Node {
    /// The side that links to `neighbour`.
    #[inline(always)]
    pub fn side_of(&self, neighbour: u32) -> usize {
        usize::from(self.links[1] == neighbour)
    }
}

/// A 2-opt exchange: with `a b … c d` in tour order, edges `ab` and `cd` become `ac` and `bd`.
pub(super) type Exchange = [u32; 4];

#[derive(Clone, Default)]
pub(super) struct Tour {
    nodes: Vec<Node>,
    node_in_slot: Vec<u32>,
    // By segment. A slot's key is `base + (slot ^ mirror)`, where `mirror` is all zeros or all ones.
    bases: Vec<u32>,
    mirrors: Vec<u32>,
    first_slots: Vec<u32>,
    end_slots: Vec<u32>,
    most_segments: usize,
    length: Length,
    /// Exchanges that undo those since the last commit, with the costs of the edges they restore.
    journal: Vec<(Exchange, [Cost; 2])>,
    committed_length: Length,
}

impl Tour {
    /// `order` must have every node of `circuit`, which are at least three, and its fixed edges.
    pub fn new(circuit: &Circuit, order: Vec<u32>) -> Self {
        let mut tour = Self { nodes: vec![Node::default(); order.len()], ..Self::default() };
        for [a, b] in cycle(&order) {
            let cost = circuit.cost(a, b);
            tour.length += Length::from(cost);
            for (node, side, link) in [(a, 1, b), (b, 0, a)] {
                let node = &mut tour.nodes[node as usize];
                (node.links[side], node.costs[side]) = (link, cost);
            }
        }
        circuit.fixed_edges().for_each(|edge| tour.set_cost(edge, UNCUTTABLE));
        tour.lay_out(order);
        tour.committed_length = tour.length;
        tour
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn length(&self) -> Length {
        self.length
    }

    #[inline(always)]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// The node's key, and the side that faces the next higher key.
    #[inline(always)]
    pub fn place(&self, node: u32) -> (u32, usize) {
        let Node { slot, segment, .. } = *self.node(node);
        let mirror = self.mirrors[segment as usize];
        (self.bases[segment as usize].wrapping_add(slot ^ mirror), usize::from(mirror == 0))
    }

    pub fn next(&self, node: u32) -> u32 {
        self.node(node).links[self.place(node).1]
    }

    /// Each edge once, in no set order.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.len() as u32).map(|node| [node, self.next(node)])
    }

    /// The cost that moves see on a tour edge.
    pub fn cost(&self, [a, b]: [u32; 2]) -> Cost {
        self.node(a).costs[self.node(a).side_of(b)]
    }

    /// Overwrites the cost that moves see on a tour edge. The tour's length stays.
    #[inline(always)]
    pub fn set_cost(&mut self, [a, b]: [u32; 2], cost: Cost) {
        for (node, link) in [(a, b), (b, a)] {
            let node = &mut self.nodes[node as usize];
            node.costs[node.side_of(link)] = cost;
        }
    }

    /// The nodes in tour order.
    pub fn order(&self) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.len());
        let mut node =
            self.node_in_slot[if self.mirrors[0] == 0 { self.first_slots[0] } else { self.end_slots[0] - 1 } as usize];
        while order.len() < self.len() {
            let segment = self.node(node).segment as usize;
            let run = &self.node_in_slot[self.first_slots[segment] as usize..self.end_slots[segment] as usize];
            if self.mirrors[segment] == 0 {
                order.extend(run)
            } else {
                order.extend(run.iter().rev())
            }
            node = self.next(order[order.len() - 1]);
        }
        order
    }

    pub fn exchange(&mut self, circuit: &Circuit, [a, b, c, d]: Exchange) {
        // Reversing one node, or all but one, changes nothing.
        if b != c && a != d {
            let added = [circuit.cost(a, c), circuit.cost(b, d)];
            let removed = self.relink([a, b, c, d], added);
            self.length += Length::from(added[0] + added[1] - removed[0] - removed[1]);
            self.journal.push(([a, c, b, d], removed));
        }
    }

    /// The length when the tour was last kept or rolled back.
    pub fn committed_length(&self) -> Length {
        self.committed_length
    }

    /// The exchanges since then.
    pub fn uncommitted(&self) -> impl Iterator<Item = Exchange> {
        self.journal.iter().map(|&([a, c, b, d], _)| [a, b, c, d])
    }

    /// Commits the exchanges since the last call, or undoes them if they made the tour longer.
    pub fn keep_unless_longer(&mut self) {
        if self.length > self.committed_length {
            self.roll_back();
        }
        self.journal.clear();
        self.committed_length = self.length;
    }

    /// Makes exchanges that gained on a similar tour, if all of them still fit this one.
    pub fn replay(&mut self, circuit: &Circuit, exchanges: &[Exchange]) {
        for &[a, b, c, d] in exchanges {
            if [self.next(a), self.next(c)] != [b, d] && [self.next(b), self.next(d)] != [a, c] {
                return self.roll_back();
            }
            self.exchange(circuit, [a, b, c, d]);
        }
        self.keep_unless_longer();
    }

    fn roll_back(&mut self) {
        while let Some((exchange, costs)) = self.journal.pop() {
            self.relink(exchange, costs);
        }
        self.length = self.committed_length;
    }

    /// Makes an exchange whose new edges cost `added`, and returns what the old ones cost.
    fn relink(&mut self, [a, b, c, d]: Exchange, added: [Cost; 2]) -> [Cost; 2] {
        if self.bases.len() >= self.most_segments {
            self.rebuild();
        }
        self.cut(a, b);
        self.cut(c, d);
        let sides = if self.next(a) == b { [[b, c], [d, a]] } else { [[c, b], [a, d]] };
        let [one, other] = sides.map(|ends| (ends[0], ends.map(|end| self.place(end).0)));
        let (first, [low, high]) = std::cmp::min_by_key(one, other, |(_, [low, high])| high.wrapping_sub(*low));
        // Following a few segments beats a pass over all of them, up to a stretch of about this many nodes.
        if (high.wrapping_sub(low) as usize) < self.most_segments {
            self.mirror_few(first, low, high)
        } else {
            self.mirror(low, high)
        }
        let removed = [self.cost([a, b]), self.cost([d, c])];
        debug_assert!(!removed.contains(&UNCUTTABLE));
        for (node, old, new, cost) in
            [(a, b, c, added[0]), (c, d, a, added[0]), (b, a, d, added[1]), (d, c, b, added[1])]
        {
            let node = &mut self.nodes[node as usize];
            let side = node.side_of(old);
            (node.links[side], node.costs[side]) = (new, cost);
        }
        removed
    }

    /// Puts a segment boundary between two tour neighbours, by moving the shorter part to a new segment.
    fn cut(&mut self, a: u32, b: u32) {
        let (a, b) = (self.node(a), self.node(b));
        if a.segment != b.segment || a.slot.abs_diff(b.slot) != 1 {
            return;
        }
        let (segment, at) = (a.segment as usize, a.slot.max(b.slot));
        let (first, end) = (self.first_slots[segment], self.end_slots[segment]);
        let moved = if at - first < end - at {
            self.first_slots[segment] = at;
            first..at
        } else {
            self.end_slots[segment] = at;
            at..end
        };
        self.add_segment(moved, self.bases[segment], self.mirrors[segment]);
    }

    fn add_segment(&mut self, slots: std::ops::Range<u32>, base: u32, mirror: u32) {
        let segment = self.bases.len() as u32;
        for &node in &self.node_in_slot[slots.start as usize..slots.end as usize] {
            self.nodes[node as usize].segment = segment;
        }
        self.bases.push(base);
        self.mirrors.push(mirror);
        self.first_slots.push(slots.start);
        self.end_slots.push(slots.end);
    }

    /// Mirrors the segments whose keys lie from `low` round to `high`.
    fn mirror(&mut self, low: u32, high: u32) {
        let (span, axis) = (high.wrapping_sub(low), low.wrapping_add(high).wrapping_add(1));
        for ((base, mirror), first_slot) in self.bases.iter_mut().zip(&mut self.mirrors).zip(&self.first_slots) {
            let inside = base.wrapping_add(first_slot ^ *mirror).wrapping_sub(low) <= span;
            let mask = u32::from(inside).wrapping_neg();
            *base = (axis.wrapping_sub(*base) & mask) | (*base & !mask);
            *mirror ^= mask;
        }
    }

    /// The same, by following the tour from `first`, whose key is `low`.
    fn mirror_few(&mut self, mut first: u32, low: u32, high: u32) {
        let (mut left, axis) = (high.wrapping_sub(low) + 1, low.wrapping_add(high).wrapping_add(1));
        while left > 0 {
            let segment = self.node(first).segment as usize;
            let (start, end) = (self.first_slots[segment], self.end_slots[segment]);
            first = self.next(self.node_in_slot[if self.mirrors[segment] == 0 { end - 1 } else { start } as usize]);
            self.bases[segment] = axis.wrapping_sub(self.bases[segment]);
            self.mirrors[segment] = !self.mirrors[segment];
            left -= end - start;
        }
    }

    fn rebuild(&mut self) {
        let order = self.order();
        for node in self.nodes.iter_mut().filter(|node| self.mirrors[node.segment as usize] != 0) {
            node.links.reverse();
            node.costs.reverse();
        }
        self.lay_out(order);
    }

    /// Gives slots and even segments to nodes whose side 1 faces the next in `order`.
    fn lay_out(&mut self, order: Vec<u32>) {
        (0..).zip(&order).for_each(|(slot, &node)| self.nodes[node as usize].slot = slot);
        self.node_in_slot = order;
        [&mut self.bases, &mut self.mirrors, &mut self.first_slots, &mut self.end_slots]
            .into_iter()
            .for_each(Vec::clear);
        let (count, root) = (self.len(), self.len().isqrt());
        self.most_segments = MOST_SEGMENTS * root * (1 + count / CACHED_NODES).isqrt();
        for first in (0..count).step_by(SEGMENT_LENGTH * root) {
            self.add_segment(first as u32..count.min(first + SEGMENT_LENGTH * root) as u32, 0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::{Problem, Rng};

    fn edges(order: &[u32]) -> std::collections::BTreeSet<[u32; 2]> {
        cycle(order).map(|[a, b]| [a.min(b), a.max(b)]).collect()
    }

    #[test]
    fn exchanges_match_reversals_of_an_array() {
        let mut rng = Rng::seed_from_u64(1);
        for count in [5, 13, 64, 300] {
            let points: Vec<[f64; 2]> = (0..count).map(|_| rng.random()).collect();
            let problem = Problem::from_points(&points).unwrap();
            let circuit = Circuit::new(&problem, false).unwrap();
            let mut array: Vec<u32> = (0..count as u32).collect();
            let (mut tour, mut committed) = (Tour::new(&circuit, array.clone()), array.clone());
            for step in 0..2000 {
                array.rotate_left(rng.random_range(0..count));
                let end = rng.random_range(2..count);
                tour.exchange(&circuit, [array[0], array[1], array[end - 1], array[end]]);
                array[1..end].reverse();
                if step % 7 == 0 {
                    tour.keep_unless_longer();
                    if circuit.length(&array) <= circuit.length(&committed) {
                        committed.clone_from(&array)
                    } else {
                        array.clone_from(&committed)
                    }
                }
                assert_eq!(edges(&tour.order()), edges(&array));
                assert_eq!(tour.length(), circuit.length(&array));
            }
        }
    }
}
