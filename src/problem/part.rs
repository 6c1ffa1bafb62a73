//! Some of a problem's stops, as a problem of their own.

use rustc_hash::FxHashMap;

use super::{Constraints, Costs, Problem};
use crate::Result;

impl Problem {
    /// The problem of one route through `stops`, with no limit. A start must be the first of them, and an end the last.
    ///
    /// It keeps the constraints among them, but for the required legs at the start and the end.
    pub(crate) fn part(&self, stops: &[u32]) -> Result<Self> {
        super::check_count(stops.len(), self.len())?;
        let mut part = Self::new(match &self.costs {
            Costs::Located(located) => Costs::Located(located.part(stops)),
            Costs::Matrix(matrix) => Costs::Matrix(matrix.part(stops)?),
        });
        if !self.stop_costs.is_empty() {
            part.stop_costs = stops.iter().map(|&stop| self.stop_cost(stop)).collect();
        }
        part.open = self.is_open();
        part.start = (self.start.is_some() || !part.open).then_some(0);
        part.end = self.end().map(|_| stops.len() - 1);
        if self.constraints.forbids_any() || self.constraints.required().next().is_some() {
            part.constraints = self.constraints_among(stops, [part.start, part.end])?;
        }
        Ok(part)
    }

    fn constraints_among(&self, stops: &[u32], ends: [Option<usize>; 2]) -> Result<Constraints> {
        let index_of: FxHashMap<u32, u32> = stops.iter().copied().zip(0..).collect();
        let inside = |&[from, to]: &[u32; 2]| Some([*index_of.get(&from)?, *index_of.get(&to)?]);
        let is_inner = |leg: &[u32; 2]| leg.iter().all(|&stop| !ends.contains(&Some(stop as usize)));
        let mut constraints = Constraints::default();
        self.constraints
            .forbidden_among(stops)
            .iter()
            .filter_map(inside)
            .try_for_each(|leg| constraints.forbid(leg))?;
        constraints.required_legs = self.constraints.required_legs.iter().filter_map(inside).filter(is_inner).collect();
        let edges = self.constraints.required_edges.iter().filter_map(inside).filter(is_inner);
        constraints.required_edges = edges.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        Ok(constraints)
    }
}
