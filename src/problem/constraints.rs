//! Legs and stops that a route must use, and legs that it must not.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::Result;
use crate::error::out_of_memory;

#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    forbidden: FxHashSet<[u32; 2]>,
    /// How many forbidden legs are allowed the other way.
    forbidden_one_way: usize,
    /// `[from, to]`.
    pub required_legs: BTreeSet<[u32; 2]>,
    /// `[lower, higher]`, to be travelled in either direction.
    pub required_edges: BTreeSet<[u32; 2]>,
    /// The stops that a route on a budget may not leave out.
    pub required_stops: BTreeSet<u32>,
}

impl Constraints {
    pub fn forbid(&mut self, [from, to]: [u32; 2]) -> Result<()> {
        self.forbidden.try_reserve(1).map_err(|_| out_of_memory::<[u32; 2]>(2 * self.forbidden.len()))?;
        if self.forbidden.insert([from, to]) {
            if self.forbids([to, from]) { self.forbidden_one_way -= 1 } else { self.forbidden_one_way += 1 }
        }
        Ok(())
    }

    pub fn forbids_any(&self) -> bool {
        !self.forbidden.is_empty()
    }

    pub fn forbids(&self, leg: [u32; 2]) -> bool {
        self.forbids_any() && self.forbidden.contains(&leg)
    }

    /// The forbidden legs between `stops`, and perhaps others.
    pub fn forbidden_among(&self, stops: &[u32]) -> Vec<[u32; 2]> {
        if self.forbidden.len() < stops.len().saturating_mul(stops.len()) {
            return self.forbidden.iter().copied().collect();
        }
        stops
            .iter()
            .flat_map(|&from| stops.iter().map(move |&to| [from, to]))
            .filter(|&leg| self.forbids(leg))
            .collect()
    }

    /// The required legs and edges together.
    pub fn required(&self) -> impl Iterator<Item = [u32; 2]> {
        self.required_legs.iter().chain(&self.required_edges).copied()
    }

    /// Whether a route with these legs has every required one.
    pub fn are_met_by(&self, legs: impl Iterator<Item = [u32; 2]>) -> bool {
        let edge = |[from, to]: [u32; 2]| [from.min(to), from.max(to)];
        let met = |leg| {
            usize::from(self.required_legs.contains(&leg)) + usize::from(self.required_edges.contains(&edge(leg)))
        };
        let required = self.required().count();
        required == 0 || legs.map(met).sum::<usize>() >= required
    }

    pub fn is_symmetric(&self) -> bool {
        self.required_legs.is_empty() && self.forbidden_one_way == 0
    }
}
