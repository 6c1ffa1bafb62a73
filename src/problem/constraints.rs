//! Legs that a route must use, and legs that it must not.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    pub forbidden: FxHashSet<[u32; 2]>,
    /// `[from, to]`.
    pub required_legs: BTreeSet<[u32; 2]>,
    /// `[lower, higher]`, to be travelled in either direction.
    pub required_edges: BTreeSet<[u32; 2]>,
}

impl Constraints {
    pub fn forbid(&mut self, leg: [u32; 2]) {
        self.forbidden.insert(leg);
    }

    pub fn forbids(&self, leg: [u32; 2]) -> bool {
        !self.forbidden.is_empty() && self.forbidden.contains(&leg)
    }

    /// The required legs and edges together.
    pub fn required(&self) -> impl Iterator<Item = [u32; 2]> {
        self.required_legs.iter().chain(&self.required_edges).copied()
    }

    pub fn is_symmetric(&self) -> bool {
        self.required_legs.is_empty() && self.forbidden.iter().all(|&[from, to]| self.forbids([to, from]))
    }
}
