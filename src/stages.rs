//! From a circuit to a good tour of it: construct, then improve.

use crate::advice::Advice;
use crate::circuit::Circuit;
use crate::guide::Guide;
use crate::watch::Watch;
use crate::{Options, Result, search};

/// Effort beyond this goes to the true costs alone, where the caller's target and progress can be seen.
const MOST_TWO_WAY_EFFORT: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Stages<'a> {
    pub advice: &'a Advice<'a>,
    pub options: &'a Options,
    pub watch: &'a Watch<'a>,
}

impl Stages<'_> {
    /// A tour of sites, no longer than the `given` one.
    pub fn find_tour(self, circuit: &Circuit, given: Option<Vec<u32>>) -> Result<Vec<u32>> {
        let mut guide = Guide::new(circuit, self.advice);
        let mut tour = guide.construct(self.options, self.watch)?;
        if let Some(given) = given {
            tour = shorter(circuit, guide.follow(&given), tour);
        }
        if self.options.improve && circuit.is_one_way() {
            tour = self.start_from_two_way_tour(circuit, &guide, tour)?;
        }
        if self.options.improve {
            tour = guide.heed_network(tour, self.options, self.watch)?;
        }
        if self.options.improve && !self.watch.interrupted() {
            tour = search::improve(circuit, &guide, tour, self.options, self.watch)?;
        }
        Ok(circuit.site_order(tour))
    }

    /// Solves one-way costs as if they were symmetric, and returns that tour of nodes if it beats `tour`.
    ///
    /// Roads, wind and surveys are nearly symmetric, and moves that may reverse a stretch go much further there.
    /// A first try with no kicks shows whether the problem is of that kind.
    fn start_from_two_way_tour(self, circuit: &Circuit, guide: &Guide, mut tour: Vec<u32>) -> Result<Vec<u32>> {
        let (two_way, mut found) = (circuit.two_way(), None);
        for effort in [0.0, self.options.effort.unwrap_or(1.0).min(MOST_TWO_WAY_EFFORT)] {
            if self.watch.should_stop(circuit, circuit.length(&tour), 0.0) {
                break;
            }
            let options = Options { effort: Some(effort), width: None, ..self.options.clone() };
            let mut sites = Stages { options: &options, ..self }.find_tour(&two_way, found)?;
            let forwards = guide.follow(&sites);
            sites.reverse();
            let directed = shorter(circuit, forwards, guide.follow(&sites));
            if circuit.length(&directed) >= circuit.length(&tour) {
                break;
            }
            (tour, found) = (directed, Some(sites));
        }
        Ok(tour)
    }
}

fn shorter(circuit: &Circuit, one: Vec<u32>, other: Vec<u32>) -> Vec<u32> {
    std::cmp::min_by_key(one, other, |tour| circuit.length(tour))
}
