//! A symmetric stand-in for a circuit with one-way costs.

use super::{Assignment, Circuit, Cost, FORBIDDEN, Plane};

impl Circuit<'_> {
    /// The same sites with each leg at the mean of its two directions' costs.
    pub fn two_way(&self) -> Circuit<'_> {
        Circuit {
            sites: self.sites.clone(),
            required: self.required.clone(),
            is_stand_in: true,
            exit_offset: 0,
            plane: Plane::default(),
            legs: Box::new(|a, b| (self.legs)(a, b).midpoint((self.legs)(b, a))),
            assignment: Assignment::default(),
            end_costs: self.drift_to_free_end(),
            ..*self
        }
    }

    /// What the mean leaves out of a path with one fixed end, for each site that its other end could be.
    ///
    /// In a steady wind, the part of a cost that depends on direction adds up to the same over any path between two points.
    fn drift_to_free_end(&self) -> Vec<Cost> {
        let (fixed, sign) = match (self.problem.start(), self.problem.end()) {
            (Some(start), None) if self.depot.is_some() => (self.sites.site(start), 1),
            (None, Some(end)) => (self.sites.site(end), -1),
            _ => return Vec::new(),
        };
        let drift = |site| {
            let [out, back] = [(fixed, site), (site, fixed)].map(|(from, to)| self.scale.cost((self.legs)(from, to)));
            if site == fixed || out.max(back) == FORBIDDEN { 0 } else { sign * (out - back) / 2 }
        };
        let drifts: Vec<Cost> = (0..self.sites.count()).map(drift).collect();
        let lowest = *drifts.iter().min().expect("there is a site");
        drifts.iter().map(|drift| drift - lowest).collect()
    }
}
