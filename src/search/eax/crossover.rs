//! Makes children of two tours: A takes B's edges along one AB-cycle, and the subtours that result are joined.

use super::ab_cycles::AbCycles;
use super::diversity::Diversity;
use super::member::{Member, Relink, walk};
use crate::Rng;
use crate::circuit::{Circuit, Cost, Length, cycle};
use crate::search::candidates::Candidates;

/// Children tried for each pair of parents. More choose better, and converge no sooner.
const CHILDREN: usize = 20;
/// Joining seldom gains, and takes time by the node. A child with no gain yet is given up at a larger subtour.
const SMALL_SUBTOUR: u32 = 30;

/// A change to parent A.
pub(super) struct Child {
    pub relinks: Vec<Relink>,
    pub gain: Length,
}

struct Subtour {
    node: u32,
    size: u32,
}

pub(super) struct Crossover<'a> {
    circuit: &'a Circuit<'a>,
    neighbours: &'a Candidates,
    /// By node, the nodes that fixed edges link it to. Empty if there are none at all.
    fixed: &'a [[u32; 2]],
    /// In the same units as the Lin-Kernighan search's.
    pub work: u64,
    cycles: AbCycles,
    /// A's links, with `relinks` applied.
    links: Vec<[u32; 2]>,
    relinks: Vec<Relink>,
    /// The positions in A at which a stretch of unchanged edges begins, in order.
    stretch_starts: Vec<u32>,
    subtour_of_stretch: Vec<usize>,
    subtours: Vec<Subtour>,
    /// The nodes of the subtour being joined, as a list and by node.
    joining: Vec<u32>,
    is_joining: Vec<bool>,
}

impl<'a> Crossover<'a> {
    pub fn new(circuit: &'a Circuit<'a>, neighbours: &'a Candidates, fixed: &'a [[u32; 2]]) -> Self {
        Self {
            circuit,
            neighbours,
            fixed,
            work: 0,
            cycles: AbCycles::default(),
            links: Vec::new(),
            relinks: Vec::new(),
            stretch_starts: Vec::new(),
            subtour_of_stretch: Vec::new(),
            subtours: Vec::new(),
            joining: Vec::new(),
            is_joining: vec![false; circuit.node_count()],
        }
    }

    /// The child shorter than `a` that gains the most for the diversity that it costs.
    pub fn best_child(&mut self, a: &Member, b: &Member, diversity: &Diversity, rng: &mut Rng) -> Option<Child> {
        let mut cycles = std::mem::take(&mut self.cycles);
        cycles.find(&a.links, &b.links, CHILDREN, rng);
        self.links.clone_from(&a.links);
        self.work += a.links.len() as u64 / 4;
        let (mut best, mut best_score) = (None, 0.0);
        for ab_cycle in cycles.shuffled(rng).into_iter().take(CHILDREN) {
            let gain = self.make_child(a, ab_cycle);
            // A child as long as B is most likely B itself, and would add nothing.
            if let Some(gain) = gain.filter(|&gain| gain > 0 && a.length - gain != b.length) {
                let score = gain as f64 / (diversity.loss(&self.relinks) as f64).max(1e-3);
                if score > best_score {
                    (best, best_score) = (Some(Child { relinks: self.relinks.clone(), gain }), score);
                }
            }
            self.work += self.relinks.len() as u64;
            self.relinks.drain(..).rev().for_each(|relink| relink.inverse().apply(&mut self.links));
        }
        self.cycles = cycles;
        best
    }

    /// Returns the child's gain over `a`, or `None` if it is given up or its subtours can't be joined.
    fn make_child(&mut self, a: &Member, ab_cycle: &[u32]) -> Option<Length> {
        let (mut gain, count) = (0, a.order.len() as u32);
        self.stretch_starts.clear();
        let mut before = ab_cycle[ab_cycle.len() - 1];
        for (index, &[from, to]) in ab_cycle.as_chunks().0.iter().enumerate() {
            let after = *ab_cycle.get(2 * index + 2).unwrap_or(&ab_cycle[0]);
            self.relink(from, to, before);
            self.relink(to, from, after);
            gain += Length::from(self.circuit.cost(from, to) - self.circuit.cost(to, after));
            let [one, other] = [from, to].map(|node| a.positions[node as usize]);
            self.stretch_starts.push(if one.abs_diff(other) == count - 1 { 0 } else { one.max(other) });
            before = to;
        }
        self.find_subtours(a);
        for _ in 1..self.subtours.len() {
            let smallest = (0..self.subtours.len()).min_by_key(|&index| self.subtours[index].size)?;
            if gain <= 0 && self.subtours[smallest].size > SMALL_SUBTOUR {
                return None;
            }
            gain += Length::from(self.join(a, smallest)?);
        }
        Some(gain)
    }

    fn relink(&mut self, node: u32, old: u32, new: u32) {
        let relink = Relink { node, old, new };
        relink.apply(&mut self.links);
        self.relinks.push(relink);
    }

    fn stretch_of(&self, a: &Member, node: u32) -> usize {
        let later = self.stretch_starts.partition_point(|&start| start <= a.positions[node as usize]);
        later.checked_sub(1).unwrap_or(self.stretch_starts.len() - 1)
    }

    /// Follows each subtour from stretch to stretch, without visiting the nodes inside them.
    fn find_subtours(&mut self, a: &Member) {
        self.stretch_starts.sort_unstable();
        let (stretches, count) = (self.stretch_starts.len(), a.order.len() as u32);
        self.subtours.clear();
        self.subtour_of_stretch.clear();
        self.subtour_of_stretch.resize(stretches, usize::MAX);
        let at = |position: u32| a.order[if position >= count { position - count } else { position } as usize];
        for mut stretch in 0..stretches {
            if self.subtour_of_stretch[stretch] != usize::MAX {
                continue;
            }
            let mut subtour = Subtour { node: at(self.stretch_starts[stretch]), size: 0 };
            let (mut previous, mut entry) = (self.links[subtour.node as usize][0], subtour.node);
            while self.subtour_of_stretch[stretch] == usize::MAX {
                self.subtour_of_stretch[stretch] = self.subtours.len();
                let start = self.stretch_starts[stretch];
                let end = self.stretch_starts.get(stretch + 1).map_or(self.stretch_starts[0] + count, |&next| next);
                subtour.size += end - start;
                let (exit, inside) = match end - start {
                    1 => (entry, previous),
                    _ if entry == at(start) => (at(end - 1), at(end - 2)),
                    _ => (at(start), at(start + 1)),
                };
                let [one, other] = self.links[exit as usize];
                (previous, entry) = (exit, one ^ other ^ inside);
                stretch = self.stretch_of(a, entry);
            }
            self.subtours.push(subtour);
        }
    }

    /// Joins a subtour to another by the cheapest 2-opt exchange, and returns its gain.
    fn join(&mut self, a: &Member, guest: usize) -> Option<Cost> {
        self.joining.clear();
        self.joining.extend(walk(&self.links, self.subtours[guest].node));
        self.work += self.joining.len() as u64;
        self.joining.iter().for_each(|&node| self.is_joining[node as usize] = true);
        let best = self.best_exchange();
        self.joining.iter().for_each(|&node| self.is_joining[node as usize] = false);
        let (gain, [own, own_next, other, other_next]) = best?;
        for (node, old, new) in [
            (own, own_next, other),
            (own_next, own, other_next),
            (other, other_next, own),
            (other_next, other, own_next),
        ] {
            self.relink(node, old, new);
        }
        let host = self.subtour_of_stretch[self.stretch_of(a, other)];
        self.subtour_of_stretch.iter_mut().filter(|subtour| **subtour == guest).for_each(|subtour| *subtour = host);
        self.subtours[host].size += std::mem::replace(&mut self.subtours[guest].size, u32::MAX);
        Some(gain)
    }

    fn best_exchange(&self) -> Option<(Cost, [u32; 4])> {
        let (mut best_gain, mut best) = (Cost::MIN / 4, None);
        for [own, own_next] in cycle(&self.joining).filter(|&edge| !self.is_fixed(edge)) {
            let mut own_cost = None;
            for (own, own_next) in [(own, own_next), (own_next, own)] {
                for near in self.neighbours.nearby(own).iter().filter(|near| !self.is_joining[near.node as usize]) {
                    let opened = *own_cost.get_or_insert_with(|| self.circuit.cost(own, own_next)) - near.cost;
                    // The other half of an exchange seldom gains, so a first half that is already worse ends the list.
                    if opened <= best_gain {
                        break;
                    }
                    for other_next in
                        self.links[near.node as usize].into_iter().filter(|&link| !self.is_fixed([near.node, link]))
                    {
                        let gain =
                            opened + self.circuit.cost(near.node, other_next) - self.circuit.cost(own_next, other_next);
                        if gain > best_gain {
                            (best_gain, best) = (gain, Some([own, own_next, near.node, other_next]));
                        }
                    }
                }
            }
        }
        Some((best_gain, best?))
    }

    fn is_fixed(&self, [a, b]: [u32; 2]) -> bool {
        self.fixed.get(a as usize).is_some_and(|links| links.contains(&b))
    }
}
