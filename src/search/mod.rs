//! Chained Lin-Kernighan on a [`Circuit`].

mod candidates;
mod chained;
mod crew;
mod eax;
mod greedy;
mod kick;
mod lin_kernighan;
mod queue;
mod tour;

pub(crate) use candidates::Candidates;
use crew::Crew;
pub(crate) use greedy::greedy;
use lin_kernighan::LinKernighan;
use rand::SeedableRng;
use tour::Tour;

use crate::circuit::{Circuit, Length};
use crate::watch::Watch;
use crate::{Options, Result, Rng};

pub(crate) fn tune(index: usize) -> usize {
    static T: std::sync::LazyLock<Vec<usize>> = std::sync::LazyLock::new(|| {
        let mut t = vec![3, 2, 5, 50, 7, 5, 1, 500, 30, 2, 6, 10, 16, 0, 100, 3, 2, 1, 10, 0];
        for pair in std::env::var("T").unwrap_or_default().split(',').filter(|p| !p.is_empty()) {
            let (i, v) = pair.split_once('=').unwrap();
            t[i.parse::<usize>().unwrap()] = v.parse().unwrap();
        }
        t
    });
    T[index]
}

/// One run of the search, through its stages.
struct Search<'a> {
    circuit: &'a Circuit<'a>,
    candidates: &'a Candidates,
    watch: &'a Watch<'a>,
    crew: Crew<'a>,
    rng: Rng,
    /// Roughly, the steps of moves looked at: a measure of time that is the same on every machine.
    work: u64,
    most_work: f64,
}

/// Shortens a tour of nodes until the effort is spent or `watch` says to stop.
pub(crate) fn improve(
    circuit: &Circuit,
    candidates: &Candidates,
    order: Vec<u32>,
    options: &Options,
    watch: &Watch,
) -> Result<Vec<u32>> {
    let count = order.len();
    let effort = options.effort.unwrap_or(if options.time_limit.is_some() { f64::INFINITY } else { 1.0 });
    let most_work = effort * count as f64 * 2000.0;
    let mut moves = LinKernighan::new(circuit, candidates, Tour::new(circuit, order));
    moves.descend(|length| watch.should_stop(circuit, length, 0.0));
    Crew::hire(options.threads, |crew| {
        let mut search =
            Search { circuit, candidates, watch, crew, rng: Rng::seed_from_u64(options.seed), work: 0, most_work };
        let tour = search.chain(moves, (count * tune(7)) as u64).tour;
        if search.is_over(tour.length()) { tour.order() } else { search.evolve(&tour) }
    })
}

impl Search<'_> {
    /// Whether to hand back the best tour, which is `length` long.
    fn is_over(&self, length: Length) -> bool {
        self.watch.should_stop(self.circuit, length, self.work as f64 / self.most_work)
            || self.work as f64 >= self.most_work
    }

    fn forked_rngs(&mut self, count: usize) -> Vec<Rng> {
        (0..count).map(|_| Rng::from_rng(&mut self.rng)).collect()
    }
}
