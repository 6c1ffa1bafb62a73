//! The loops into which AB-cycles break a tour. They are found from the cut edges alone, whatever the tour's size.

use super::ab_cycles::swaps;
use super::member::Member;

/// Marks a stretch that is on no subtour yet, and the size of a subtour that has joined another.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Subtours {
    /// In order, the position after each cut edge, and the edge's place in the cycles, laid end to end.
    /// A *stretch* of unchanged edges begins at each.
    cuts: Vec<Cut>,
    /// By place, the end of a stretch that is there: twice the stretch, plus one for its far end.
    ends: Vec<u32>,
    /// The inverse of that.
    places: Vec<u32>,
    /// By place, the place that a new edge links it to.
    mates: Vec<u32>,
    subtour_of_stretch: Vec<u32>,
    sizes: Vec<u32>,
    nodes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Cut {
    position: u32,
    place: u32,
}

impl Subtours {
    /// Counts the subtours. `None` if `a` has changed so that a cycle no longer fits it.
    pub fn find<'c>(&mut self, a: &Member, cycles: impl Iterator<Item = &'c [u32]>) -> Option<usize> {
        self.cut(a, cycles)?;
        let last = self.cuts.len() - 1;
        let size = |stretch: usize| {
            let end = if stretch == last {
                self.cuts[0].position + a.order.len() as u32
            } else {
                self.cuts[stretch + 1].position
            };
            end - self.cuts[stretch].position
        };
        self.sizes.clear();
        self.subtour_of_stretch.clear();
        self.subtour_of_stretch.resize(self.cuts.len(), NONE);
        for stretch in 0..self.cuts.len() {
            let (mut nodes, mut end) = (0, 2 * stretch);
            while self.subtour_of_stretch[end / 2] == NONE {
                self.subtour_of_stretch[end / 2] = self.sizes.len() as u32;
                nodes += size(end / 2);
                end = self.ends[self.mates[self.places[end ^ 1] as usize] as usize] as usize;
            }
            if nodes > 0 {
                self.sizes.push(nodes);
            }
        }
        Some(self.sizes.len())
    }

    fn cut<'c>(&mut self, a: &Member, cycles: impl Iterator<Item = &'c [u32]>) -> Option<()> {
        self.cuts.clear();
        self.mates.clear();
        for cycle in cycles {
            let (first, last) = (self.mates.len() as u32, (self.mates.len() + cycle.len() - 1) as u32);
            self.mates.extend((first..last + 1).map(|place| ((place + 1) ^ 1).wrapping_sub(1)));
            (self.mates[first as usize], self.mates[last as usize]) = (last, first);
            for (place, [[from, to], [before, _]]) in (first..).step_by(2).zip(swaps(cycle)) {
                let position = a.cut_at([from, to]).filter(|_| !a.links[from as usize].contains(&before))?;
                self.cuts.push(Cut { position, place: place + u32::from(a.positions[from as usize] != position) });
            }
        }
        self.cuts.sort_unstable_by_key(|cut| cut.position);
        self.ends.resize(self.mates.len(), 0);
        self.places.resize(self.mates.len(), 0);
        let mut far_end = self.mates.len() as u32 - 1;
        for (stretch, cut) in (0..).zip(&self.cuts) {
            for (place, end) in [(cut.place, 2 * stretch), (cut.place ^ 1, far_end)] {
                (self.ends[place as usize], self.places[end as usize]) = (end, place);
            }
            far_end = 2 * stretch + 1;
        }
        Some(())
    }

    /// The nodes of the smallest subtour, unless they are more than `most`.
    pub fn smallest(&mut self, a: &Member, most: u32) -> Option<&[u32]> {
        let (subtour, _) = (0..).zip(&self.sizes).min_by_key(|&(_, size)| size).filter(|&(_, &size)| size <= most)?;
        self.nodes.clear();
        for stretch in (0..self.cuts.len()).filter(|&stretch| self.subtour_of_stretch[stretch] == subtour) {
            let start = self.cuts[stretch].position as usize;
            match self.cuts.get(stretch + 1) {
                Some(next) => self.nodes.extend(&a.order[start..next.position as usize]),
                None => self.nodes.extend(a.order[start..].iter().chain(&a.order[..self.cuts[0].position as usize])),
            }
        }
        Some(&self.nodes)
    }

    /// Makes one subtour of those that two nodes are on.
    pub fn merge(&mut self, a: &Member, nodes: [u32; 2]) {
        let [guest, host] = nodes.map(|node| self.subtour_of(a, node));
        self.subtour_of_stretch.iter_mut().filter(|subtour| **subtour == guest).for_each(|subtour| *subtour = host);
        self.sizes[host as usize] += std::mem::replace(&mut self.sizes[guest as usize], NONE);
    }

    /// Whether another cycle cuts edges of more than one subtour.
    pub fn is_bridge(&self, a: &Member, cycle: &[u32]) -> bool {
        let first = self.subtour_of(a, cycle[0]);
        cycle[2..].iter().step_by(2).any(|&node| self.subtour_of(a, node) != first)
    }

    fn subtour_of(&self, a: &Member, node: u32) -> u32 {
        let later = self.cuts.partition_point(|cut| cut.position <= a.positions[node as usize]);
        self.subtour_of_stretch[later.checked_sub(1).unwrap_or(self.cuts.len() - 1)]
    }
}
