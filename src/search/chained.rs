//! Chained Lin-Kernighan (Applegate, Cook and Rohe 2003): kick the tour, repair it, and keep it if it is no longer.

use rand::RngExt;

use super::kick::{DoubleBridge, WALK};
use super::lin_kernighan::LinKernighan;
use super::tour::Exchange;
use super::{Crew, Search};
use crate::Rng;

/// With threads, each does this much work for each node between meetings. Fewer meetings mean more clashes.
const WORK_PER_MEETING: u64 = 4;
/// A thread with fewer nodes than this to its name clashes with the others too often.
const NODES_PER_KICKER: usize = 1000;
/// Each thread keeps a tour and replays the others' gains, so more than this add little.
const MOST_KICKERS: usize = 8;

impl<'a> Search<'a> {
    /// Kicks until the search is over or has done `work`.
    pub(super) fn chain<'b>(&mut self, search: LinKernighan<'b>, work: f64) -> LinKernighan<'b> {
        let (count, watch) = (search.tour.len(), self.watch);
        if self.budget.spent() >= work || self.is_over(search.tour.length()) {
            return search;
        }
        let size = self.crew.size().min(MOST_KICKERS).min(count.div_ceil(NODES_PER_KICKER));
        let spell = if size == 1 { 1 } else { WORK_PER_MEETING * count as u64 };
        let mut kickers: Vec<_> = std::iter::repeat_n(search, size).zip(self.forked_rngs(size)).collect();
        let crew = if size == 1 { Crew::ALONE } else { self.crew };
        while self.budget.spent() < work && !self.is_over(kickers[0].0.tour.length()) {
            let gains = crew.each(&mut kickers, |worker, (search, rng)| {
                let mut gains = Vec::new();
                while search.work < spell && (size == 1 || !watch.interrupted()) {
                    search.kick(rng.random_range(0..count as u32), rng);
                    if worker > 0 && search.tour.length() < search.tour.committed_length() {
                        gains.push(search.tour.uncommitted().collect::<Vec<Exchange>>());
                    }
                    search.tour.keep_unless_longer();
                }
                gains
            });
            kickers.iter_mut().for_each(|(search, _)| self.budget.spend(std::mem::take(&mut search.work)));
            let ((leader, _), others) = kickers.split_first_mut().expect("there is a kicker");
            gains.iter().flatten().for_each(|exchanges| leader.tour.replay(self.circuit, exchanges));
            others.iter_mut().for_each(|(search, _)| search.tour.clone_from(&leader.tour));
        }
        kickers.swap_remove(0).0
    }
}

impl LinKernighan<'_> {
    /// Kicks the tour near `node` and repairs it, without committing.
    pub fn kick(&mut self, node: u32, rng: &mut Rng) {
        self.work += WALK;
        let Some(kick) = DoubleBridge::near(node, &self.tour, self.candidates, rng) else { return };
        kick.exchanges().into_iter().for_each(|exchange| self.tour.exchange(self.circuit, exchange));
        kick.nodes().iter().for_each(|&node| self.queue.push(node));
        while let Some(node) = self.queue.pop() {
            // Most repairs just undo the kick, and then there is nothing more to find.
            if self.improve_at(node) && self.tour.length() == self.tour.committed_length() {
                self.queue.clear();
            }
        }
    }
}
