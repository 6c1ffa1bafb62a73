//! Prices on the sites that take the lopsidedness out of one-way costs.

use super::{Assignment, Circuit, Cost, FORBIDDEN, Length};
use crate::error::try_with_capacity;
use crate::problem::Costs;

/// The assignment problem takes up to cubic time, which outgrows the search's beyond this.
const MOST_SITES_PRICED: u32 = 2000;

impl Circuit<'_> {
    /// Takes the assignment problem's prices off a one-way matrix, so that its cheap legs are the useful ones.
    pub fn apply_prices(&mut self, interrupted: impl Fn() -> bool) {
        self.assignment = self.assign(interrupted).unwrap_or_default();
    }

    /// The edges of the assignment that gave the prices, if any. They form loops, and are the cheapest that do.
    pub fn assigned_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.assignment.legs.iter().map(|&leg| self.nodes_of(leg))
    }

    /// By node, where an ascent's penalties start. It would take very long to find these by itself.
    pub fn balancing_penalties(&self, interrupted: impl Fn() -> bool) -> Vec<Cost> {
        if let Some(Assignment { arriving_prices, leaving_prices, .. }) = self.assign(interrupted) {
            return arriving_prices.iter().chain(&leaving_prices).map(|price| -price).collect();
        }
        if self.is_priced() {
            return self.cheapest_leg_penalties();
        }
        let mut penalties = vec![0; self.node_count()];
        if let Costs::Located(located) = &self.problem.costs
            && located.wind.is_some()
            && self.is_one_way()
        {
            // What a steady wind adds to a leg is the difference between its ends of one potential.
            let middle = located.entries[self.sites.stop(self.sites.count() / 2)];
            for (site, stop) in self.sites.first_stops().enumerate() {
                let drift = |point| (located.between(middle, point) - located.between(point, middle)) / 2.0;
                let scaled = |point| ((drift(point) * self.scale.factor) as Cost).clamp(-FORBIDDEN, FORBIDDEN);
                penalties[site] = -scaled(located.entries[stop]);
                penalties[site + self.exit_offset as usize] = scaled(located.exit(stop));
            }
        }
        penalties
    }

    /// What each site's cheapest legs out and in cost: a rough start for an assignment that was cut short.
    fn cheapest_leg_penalties(&self) -> Vec<Cost> {
        let count = self.site_count();
        let (mut arriving, mut leaving) = (vec![FORBIDDEN; count as usize], Vec::new());
        for from in 0..count {
            let legs = || (0..count).filter(|&to| to != from).map(|to| (to as usize, self.leg(from, to)));
            let cheapest = legs().map(|(_, cost)| cost).min().unwrap_or(0);
            legs().for_each(|(to, cost)| arriving[to] = arriving[to].min(cost - cheapest));
            leaving.push(cheapest);
        }
        arriving.iter().chain(&leaving).map(|price| -price).collect()
    }

    fn is_priced(&self) -> bool {
        self.is_one_way() && matches!(self.problem.costs, Costs::Matrix(_)) && self.site_count() <= MOST_SITES_PRICED
    }

    /// The best assignment of a one-way matrix, if it is small enough, fits in memory and has one of allowed legs.
    fn assign(&self, interrupted: impl Fn() -> bool) -> Option<Assignment> {
        let count = self.site_count();
        let mut costs = self.is_priced().then(|| try_with_capacity((count * count) as usize).ok())??;
        let cost = |from, to| if from == to { FORBIDDEN } else { self.leg(from, to) };
        costs.extend((0..count).flat_map(|from| (0..count).map(move |to| cost(from, to))));
        for &[from, to] in &self.required {
            let row = &mut costs[(from * count) as usize..][..count as usize];
            row.fill(FORBIDDEN);
            row[to as usize] = cost(from, to);
        }
        Assignment::solve(&costs, interrupted).filter(|assignment| assignment.bound < Length::from(FORBIDDEN))
    }
}
