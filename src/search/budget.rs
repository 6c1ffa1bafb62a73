//! How much work a search may do, and how it is shared between the stages.
//!
//! Work counts the steps of moves looked at, about 40 ns each. Unlike time, it is the same on every machine.

use std::time::Duration;

use crate::Options;
use crate::circuit::Circuit;
use crate::watch::Watch;

/// The work in a second on a slow machine. It stands in until the search has a pace of its own.
pub(crate) const WORK_PER_SECOND: f64 = 1e7;

/// The work at effort 1: a few populations while that takes under ten seconds or so, and kicks alone beyond.
fn default_work(circuit: &Circuit) -> f64 {
    /// Up to a few hundred sites users expect the optimum, and the work for that grows with the square.
    const PER_PAIR: f64 = 13.0;
    /// This many come at no cost.
    const FREE_SITES: f64 = 6.0;
    /// For each site: the most, and the least for a large problem.
    const MOST: f64 = 2500.0;
    const LEAST: f64 = 600.0;
    /// The least for each site of a small problem, which is one small population.
    const SMALL: f64 = 180.0;
    const TEN_SECONDS: f64 = 1.8e8;
    /// With fewer moves open to it, the search needs this much more, and twice the rest.
    const RESTRICTED: f64 = 1e5;
    let sites = f64::from(circuit.site_count());
    let free = sites * (PER_PAIR * (sites - FREE_SITES)).clamp(SMALL, MOST);
    let work = if circuit.is_restricted() { RESTRICTED + 2.0 * free } else { free };
    work.min(TEN_SECONDS.max(LEAST * sites))
}

/// The work that `options` ask for, infinite if only time limits it.
pub(super) fn most_work(circuit: &Circuit, options: &Options) -> f64 {
    options.effort.unwrap_or(if options.time_limit.is_some() { f64::INFINITY } else { 1.0 }) * default_work(circuit)
}

pub(super) struct Budget<'a> {
    watch: &'a Watch<'a>,
    began: Duration,
    /// Infinite if only time limits the search.
    most: f64,
    spent: u64,
}

impl<'a> Budget<'a> {
    pub fn new(circuit: &Circuit, options: &Options, watch: &'a Watch) -> Self {
        Self { watch, began: Duration::ZERO, most: most_work(circuit, options), spent: 0 }
    }

    /// Starts to measure the pace, once the set-up that counts as no work is over.
    pub fn begin(&mut self) {
        self.began = self.watch.elapsed();
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub fn spent(&self) -> f64 {
        self.spent as f64
    }

    /// The share of the effort that is used up. Time has no part in it.
    pub fn share_spent(&self) -> f64 {
        (self.spent() + 1.0) / (self.most + 1.0)
    }

    /// Whether the caller asked for an amount of work, and not for all of a time limit to be used.
    pub fn is_all_work(&self) -> bool {
        self.most.is_finite()
    }

    /// The work that the effort leaves or, with no effort given, that the time left allows at the pace so far.
    pub fn left(&self) -> f64 {
        match self.watch.time_limit() {
            Some(limit) if !self.is_all_work() => {
                let now = self.watch.elapsed();
                let pace =
                    if self.spent == 0 { WORK_PER_SECOND } else { self.spent() / (now - self.began).as_secs_f64() };
                pace * limit.saturating_sub(now).as_secs_f64()
            }
            _ => self.most - self.spent(),
        }
    }
}
