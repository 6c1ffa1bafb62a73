//! Chained Lin-Kernighan on a [`Circuit`].

mod budget;
mod candidates;
mod chained;
mod crew;
mod eax;
mod greedy;
mod kick;
mod lin_kernighan;
mod queue;
mod tour;

use budget::Budget;
pub(crate) use candidates::Candidates;
use crew::Crew;
pub(crate) use greedy::greedy;
use lin_kernighan::LinKernighan;
use rand::SeedableRng;
use tour::Tour;

use crate::circuit::{Circuit, Length};
use crate::watch::Watch;
use crate::{Options, Result, Rng};

/// A thread with fewer nodes than this to its name spends more time meeting the others than it saves.
const NODES_PER_THREAD: usize = 150;

pub(crate) fn tune(index: usize) -> usize {
    static T: std::sync::LazyLock<Vec<usize>> = std::sync::LazyLock::new(|| {
        let mut t = vec![3, 2, 15, 50, 6, 5, 1, 300, 30, 2, 6, 10, 16, 0, 100, 3, 2, 1, 10, 0];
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
    budget: Budget<'a>,
    rng: Rng,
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
    let mut moves = LinKernighan::new(circuit, candidates, Tour::new(circuit, order));
    moves.descend(|length| watch.should_stop(circuit, length, 0.0));
    moves.work = 0;
    if watch.should_stop(circuit, moves.tour.length(), 0.0) {
        return Ok(moves.tour.order());
    }
    Crew::hire(options.threads.min(count.div_ceil(NODES_PER_THREAD)), |crew| {
        let (budget, rng) = (Budget::new(count, options, watch), Rng::seed_from_u64(options.seed));
        let mut search = Search { circuit, candidates, watch, crew, budget, rng };
        let mut moves = search.chain(moves, budget::kicks_before_evolving(count));
        if search.budget.left() < budget::first_population(count) {
            moves = search.chain(moves, f64::INFINITY);
        }
        if search.is_over(moves.tour.length()) { moves.tour.order() } else { search.evolve(&moves.tour) }
    })
}

impl Search<'_> {
    /// Whether to hand back the best tour, which is `length` long.
    fn is_over(&self, length: Length) -> bool {
        let share = self.budget.share_spent();
        self.watch.should_stop(self.circuit, length, share) || share >= 1.0
    }

    fn forked_rngs(&mut self, count: usize) -> Vec<Rng> {
        (0..count).map(|_| Rng::from_rng(&mut self.rng)).collect()
    }
}
