//! The routes of the beam, which all have the same number of stops.

use super::frontier::{Frontier, Step};
use super::visited::{Visited, VisitedSets};
use crate::Result;
use crate::error::try_with_capacity;

pub(super) struct Routes {
    /// Each route's last step, and its slot in `visited`.
    ends: Vec<Step>,
    slots: Vec<u32>,
    visited: VisitedSets,
    /// Every step taken, as its parent's place in the generation before and its stop, and where each generation begins.
    history: Vec<[u32; 2]>,
    generations: Vec<usize>,
    /// Buffers that `advance` uses again.
    parent_slots: Vec<u32>,
    heirs: Vec<u32>,
}

impl Routes {
    /// Room for `width` routes through `count` stops, of which `reserved` counts as visited already.
    pub fn new(count: usize, width: usize, reserved: Option<u32>) -> Result<Self> {
        let mut visited = VisitedSets::new(count, width)?;
        if let Some(stop) = reserved {
            visited.insert(0, stop);
        }
        let history = try_with_capacity(count * width)?;
        let (ends, generations, parent_slots, heirs) = Default::default();
        Ok(Self { ends, slots: vec![0], visited, history, generations, parent_slots, heirs })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Step, Visited<'_>)> {
        self.ends.iter().zip(self.slots.iter().map(|&slot| self.visited.get(slot)))
    }

    /// Replaces the routes by the best of their extensions.
    pub fn advance(&mut self, frontier: &mut Frontier) {
        const NONE: u32 = u32::MAX;
        frontier.choose(&mut self.ends);
        self.generations.push(self.history.len());
        self.history.extend(self.ends.iter().map(|route| [route.parent, route.stop]));

        // One child takes over its parent's set, so a beam of width 1 copies nothing.
        std::mem::swap(&mut self.slots, &mut self.parent_slots);
        self.heirs.clear();
        self.heirs.resize(self.parent_slots.len(), NONE);
        for (child, route) in (0..).zip(&self.ends) {
            self.heirs[route.parent as usize] = child;
        }
        for (&slot, _) in self.parent_slots.iter().zip(&self.heirs).filter(|&(_, &heir)| heir == NONE) {
            self.visited.release(slot);
        }
        self.slots.clear();
        for (child, route) in (0..).zip(&self.ends) {
            let (slot, heir) = (self.parent_slots[route.parent as usize], self.heirs[route.parent as usize]);
            // The heir is the last child, so the others copy the set before it changes.
            let slot = if child == heir { slot } else { self.visited.duplicate(slot) };
            self.visited.insert(slot, route.stop);
            self.slots.push(slot);
        }
    }

    /// The stops of the route with the least `total`.
    pub fn least_by(&self, total: impl Fn(&Step) -> i64) -> Vec<u32> {
        let mut place = (0..self.ends.len()).min_by_key(|&place| total(&self.ends[place])).unwrap_or(0);
        let mut order = vec![0; self.generations.len()];
        for (stop, &generation) in order.iter_mut().zip(&self.generations).rev() {
            let [parent, visited] = self.history[generation + place];
            (*stop, place) = (visited, parent as usize);
        }
        order
    }
}
