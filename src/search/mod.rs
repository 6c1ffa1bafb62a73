//! The search on a [`Circuit`]: Lin-Kernighan moves and kicks, in turn with recombination in ever larger populations.
//!
//! Each stage pays for its set-up only on being reached, and the best tour so far can be had at any moment.

mod budget;
mod candidates;
mod chained;
mod crew;
mod eax;
mod greedy;
mod kick;
mod lin_kernighan;
mod long_edges;
mod queue;
mod ranking;
mod rounds;
mod tour;

use std::cell::Cell;

use budget::Budget;
pub(crate) use budget::WORK_PER_SECOND;
pub(crate) use candidates::Candidates;
pub(crate) use crew::Crew;
pub(crate) use greedy::greedy;
use lin_kernighan::{LinKernighan, Reach};
use rand::SeedableRng;
pub(crate) use ranking::{Ranker, Ranking, Scope};
use rounds::{Round, Rounds};
use tour::Tour;

use crate::circuit::{Circuit, Length, PEAK_BYTES_PER_NODE};
use crate::watch::Watch;
use crate::{Options, Result, Rng};

/// A thread with fewer nodes than this to its name spends more time meeting the others than it saves.
const NODES_PER_THREAD: usize = 150;
/// What each thread's own tour and tools take, rounded up.
const THREAD_BYTES_PER_NODE: usize = 150;

/// A descent is charged at most this for each node. Ties can make it far dearer, and leave no work for a population.
const MOST_DESCENT_WORK: u64 = 80;

/// One run of the search, through its stages.
struct Search<'a> {
    circuit: &'a Circuit<'a>,
    watch: &'a Watch<'a>,
    crew: Crew<'a>,
    budget: Budget<'a>,
    rng: Rng,
    /// The length of the best tour so far.
    record: Cell<Length>,
}

/// Shortens a tour of nodes until the effort is spent or `watch` says to stop.
pub(crate) fn improve(
    circuit: &Circuit,
    ranker: &impl Ranker,
    order: Vec<u32>,
    options: &Options,
    watch: &Watch,
) -> Result<Vec<u32>> {
    Crew::hire(crew_size(circuit, options), |crew| {
        crew.check_memory(circuit.node_count() * (PEAK_BYTES_PER_NODE + crew.size() * THREAD_BYTES_PER_NODE))?;
        let (budget, rng) = (Budget::new(circuit, options, watch), Rng::seed_from_u64(options.seed));
        Ok(Search { circuit, watch, crew, budget, rng, record: Cell::new(Length::MAX) }.run(ranker, order).order())
    })?
}

/// Shortens a tour of nodes by moves alone, until none gains or `watch` says to stop.
pub(crate) fn descend(circuit: &Circuit, candidates: &Candidates, order: Vec<u32>, watch: &Watch) -> Vec<u32> {
    let nodes = 0..order.len() as u32;
    let mut moves = LinKernighan::new(circuit, candidates, Tour::new(circuit, order), Reach::DEEP);
    moves.descend(nodes, |length| watch.should_stop(circuit, length, 0.0));
    moves.tour.order()
}

/// The work that each thread of the search does, infinite if only time limits it.
pub(crate) fn work_per_thread(circuit: &Circuit, options: &Options) -> f64 {
    budget::most_work(circuit, options) / crew_size(circuit, options) as f64
}

fn crew_size(circuit: &Circuit, options: &Options) -> usize {
    options.threads.min(circuit.node_count().div_ceil(NODES_PER_THREAD))
}

impl Search<'_> {
    fn run(&mut self, ranker: &impl Ranker, order: Vec<u32>) -> Tour {
        let (circuit, watch) = (self.circuit, self.watch);
        let stop = |length| watch.should_stop(circuit, length, 0.0);
        let mut tour = long_edges::untangle(circuit, Tour::new(circuit, order), &mut self.rng, stop);
        if stop(tour.length()) {
            return tour;
        }
        let (mut rounds, mut founders, mut best) = (Rounds::new(circuit), Vec::new(), None::<Tour>);
        let mut candidates = ranker.first();
        self.budget.begin();
        if rounds.needs_pace(&self.budget) {
            let mut moves = LinKernighan::new(circuit, &candidates, tour, Reach::DEEP);
            self.descend(&mut moves);
            tour = moves.tour;
        }
        loop {
            let round = rounds.next(&self.budget);
            let mut moves = LinKernighan::new(circuit, &candidates, tour, Reach::DEEP);
            let (polished, ranking) = match round {
                Some(round) => self.polish(moves, ranker, round),
                None => {
                    self.descend(&mut moves);
                    (self.chain(moves, rounds.last_kicks(&self.budget)).tour, None)
                }
            };
            let is_better = best.as_ref().is_none_or(|best| polished.length() <= best.length());
            let leader = best.take().filter(|_| !is_better).unwrap_or(polished);
            // The ascent shows that many small tours are the shortest.
            let may_gain = |(round, ranking): &(Round, Ranking)| {
                !(round.ends_the_work && ranking.rules_out_less_than(leader.length()))
            };
            let Some((round, ranking)) =
                round.zip(ranking).filter(|next| may_gain(next) && !self.is_over(leader.length()))
            else {
                return leader;
            };
            rounds.begin(round, leader.length(), &self.budget);
            candidates = Candidates::ranked(circuit, round.width, &ranking);
            tour = self.evolve(round, &leader, &mut founders, &ranking, &candidates);
            best = Some(leader);
        }
    }

    /// Descends and kicks, until it is time for the next `round`. A second thread ranks edges for that meanwhile.
    fn polish(&mut self, mut moves: LinKernighan, ranker: &impl Ranker, round: Round) -> (Tour, Option<Ranking>) {
        let (order, watch, crew, spent) = (moves.tour.order(), self.watch, self.crew, self.budget.spent());
        let ranking_work = Ranking::work(self.circuit);
        let alone = if crew.size() == 1 { round.kicks } else { round.kicks.min(ranking_work) };
        // The first descent is long, and keeps one thread busy. After a population the kicks come first, as they may meet a target.
        let kicks_first = crew.size() > 1 && spent > 0.0;
        if kicks_first {
            self.descend(&mut moves);
            moves = self.chain(moves, spent + round.kicks - alone);
        }
        self.crew = Crew::ALONE;
        let (moves, ranking) = crew.join(
            || {
                if !kicks_first {
                    self.descend(&mut moves);
                }
                self.chain(moves, spent + if kicks_first { round.kicks } else { alone })
            },
            || ranker.later(&order, round.scope, &|| watch.interrupted()),
        );
        self.crew = crew;
        let tour = self.chain(moves, spent + round.kicks).tour;
        self.budget.spend(ranking_work as u64);
        (tour, ranking)
    }

    fn descend(&mut self, moves: &mut LinKernighan) {
        moves.descend(0..moves.tour.len() as u32, |length| self.is_past(f64::INFINITY, length));
        self.budget.spend(std::mem::take(&mut moves.work).min(MOST_DESCENT_WORK * moves.tour.len() as u64));
    }

    /// Hears of a tour's `length`, and says whether to hand back the best.
    fn is_over(&self, length: Length) -> bool {
        self.is_past(1.0, length)
    }

    /// The same, with the effort stretched by a factor.
    fn is_past(&self, stretch: f64, length: Length) -> bool {
        self.record.set(self.record.get().min(length));
        let share = self.budget.share_spent();
        self.watch.should_stop(self.circuit, self.record.get(), share) || share >= stretch
    }

    fn forked_rngs(&mut self, count: usize) -> Vec<Rng> {
        (0..count).map(|_| Rng::from_rng(&mut self.rng)).collect()
    }
}
