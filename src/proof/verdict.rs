//! From the search's route to what is proved about it.

use super::branch::{Outcome, branch_and_cut};
use super::{Plan, shortest_tour};
use crate::circuit::{Circuit, Length, Precise};
use crate::error::check_memory;
use crate::one_tree::{self, Pace, Summit};
use crate::watch::Watch;
use crate::{Ending, Error, ErrorKind, Options, Problem, Result};

/// The ascent plans to use this share of the time that is left, so that it can span the complete graph once more.
const ASCENT_TIME: f64 = 0.85;
/// The peak memory of a bound, rounded up.
const ASCENT_BYTES_PER_NODE: usize = 1000;

/// A route, and what is known of it.
pub(crate) struct Verdict {
    pub order: Vec<u32>,
    /// Infinite if the route uses a forbidden leg.
    pub length: f64,
    /// Infinite if it is certain that there is no route.
    pub lower_bound: Option<f64>,
    pub branch_nodes: u64,
}

impl Verdict {
    /// For the route that the search found. `is_shortest` if it tried them all.
    pub fn new((order, length): (Vec<u32>, f64), is_shortest: bool) -> Self {
        Self { order, length, lower_bound: is_shortest.then_some(length), branch_nodes: 0 }
    }

    pub fn is_optimal(&self) -> bool {
        self.lower_bound == Some(self.length)
    }

    /// Adds the bound or the proof that `plan` asks for. An exact solve may also shorten the route.
    pub fn prove(mut self, problem: &Problem, plan: Plan, options: &Options, watch: &mut Watch) -> Result<Self> {
        let exact = plan.exact && watch.ending() != Some(Ending::TargetReached);
        watch.release();
        while plan.steps > 0 && !self.is_optimal() && (exact || self.length.is_finite()) {
            let before = self.length;
            self.raise_bound(problem, Plan { exact, ..plan }, options, watch)?;
            // The scale came from the first route, and may have been too coarse for a far shorter one.
            if self.length >= before || watch.interrupted() {
                break;
            }
        }
        match (self.length.is_finite(), self.is_optimal()) {
            (true, _) => Ok(self),
            (false, true) => Err(Error::infeasible("every route uses a forbidden leg")),
            (false, false) => {
                let message = "no route that avoids the forbidden legs was found, though one may exist";
                Err(Error::new(ErrorKind::NoRouteFound, message))
            }
        }
    }

    fn raise_bound(&mut self, problem: &Problem, plan: Plan, options: &Options, watch: &Watch) -> Result<()> {
        if !plan.is_brief && watch.interrupted() {
            return Ok(());
        }
        match check_memory(problem.most_nodes(), ASCENT_BYTES_PER_NODE) {
            Err(_) if !plan.is_asked => return Ok(()),
            fits => fits?,
        }
        let precise = Precise::new(problem, &self.order)?;
        let circuit = &precise.circuit;
        if circuit.site_count() == 1 {
            self.lower_bound = Some(self.length);
            return Ok(());
        }
        let Some(Outcome { tour, bound, nodes }) = self.bound_circuit(&precise, plan, options, watch)? else {
            return Ok(());
        };
        self.branch_nodes += nodes;
        if plan.exact {
            let order = circuit.route(circuit.site_order(tour));
            let length = problem.length(&order)?;
            if length < self.length {
                (self.order, self.length) = (order, length);
            }
        }
        let bound = precise.user_bound(bound, &self.order, self.length);
        self.lower_bound = Some(self.lower_bound.map_or(bound, |earlier| earlier.max(bound).min(self.length)));
        Ok(())
    }

    /// `None` if it is interrupted before it has any bound.
    fn bound_circuit(
        &self,
        precise: &Precise,
        plan: Plan,
        options: &Options,
        watch: &Watch,
    ) -> Result<Option<Outcome>> {
        let (circuit, sites) = (&precise.circuit, precise.circuit.site_count());
        let tour =
            circuit.node_tour(&if sites <= 3 { shortest_tour(circuit) } else { circuit.sites_of_route(&self.order) });
        let length = circuit.length(&tour);
        if sites <= 3 || circuit.required.len() == sites as usize {
            return Ok(Some(Outcome { tour, bound: length, nodes: 0 }));
        }
        let cutoff = precise.cutoff(length);
        let Some(summit) = self.ascend(circuit, &tour, cutoff, plan, watch) else { return Ok(None) };
        if !plan.exact || summit.bound.max(0) > cutoff || watch.interrupted() {
            return Ok(Some(Outcome { tour, bound: summit.bound, nodes: 0 }));
        }
        branch_and_cut(precise, tour, &summit, options, watch).map(Some)
    }

    fn ascend(&self, circuit: &Circuit, tour: &[u32], cutoff: Length, plan: Plan, watch: &Watch) -> Option<Summit> {
        let began = watch.elapsed();
        let time_left = watch.time_limit().map(|limit| limit.saturating_sub(began).mul_f64(ASCENT_TIME));
        let time_used = &|| time_left.map_or(0.0, |left| (watch.elapsed() - began).div_duration_f64(left).min(1.0));
        let interrupted = &|done: f64| {
            watch.tick(self.length, if plan.exact { 0.0 } else { done });
            !(plan.is_brief && done == 0.0) && watch.interrupted()
        };
        let is_hurried = plan.is_asked || time_left.is_some();
        one_tree::ascend(circuit, tour, &Pace { steps: plan.steps, cutoff, is_hurried, time_used, interrupted })
    }
}
