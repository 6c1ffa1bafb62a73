//! Chained Lin-Kernighan on a [`Circuit`].

mod candidates;
mod greedy;
mod kick;
mod lin_kernighan;
mod queue;
mod tour;

pub(crate) use candidates::Candidates;
pub(crate) use greedy::greedy;
use kick::DoubleBridge;
use lin_kernighan::{LinKernighan, Reach};
use rand::{RngExt, SeedableRng};
use tour::Tour;

use crate::circuit::Circuit;
use crate::watch::Watch;
use crate::{Options, Rng};

pub(crate) fn tune(index: usize) -> usize {
    static T: std::sync::LazyLock<Vec<usize>> = std::sync::LazyLock::new(|| {
        let mut t = vec![3, 2, 5, 50, 8, 5, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        for pair in std::env::var("T").unwrap_or_default().split(',').filter(|p| !p.is_empty()) {
            let (i, v) = pair.split_once('=').unwrap();
            t[i.parse::<usize>().unwrap()] = v.parse().unwrap();
        }
        t
    });
    T[index]
}

/// Shortens a tour of nodes until the effort is spent or `watch` says to stop.
pub(crate) fn improve(
    circuit: &Circuit,
    candidates: &Candidates,
    order: Vec<u32>,
    options: &Options,
    watch: &Watch,
) -> Vec<u32> {
    let count = order.len();
    let reach = Reach { first_steps: tune(0), later_steps: tune(1), rounds: tune(2) };
    let mut search = LinKernighan::new(circuit, candidates, Tour::new(circuit, order), reach);
    let mut rng = Rng::seed_from_u64(options.seed);
    let kicks = options
        .effort
        .or(options.time_limit.is_none().then_some(1.0))
        .map_or(f64::INFINITY, |effort| effort * count as f64 * 2.0);
    (0..count as u32).for_each(|node| search.queue.push(node));
    while let Some(node) = search.queue.pop() {
        if search.improve_at(node) {
            search.tour.commit();
            if watch.should_stop(circuit, search.tour.length(), 0.0) {
                return search.tour.order();
            }
        }
    }
    let mut kicked = 0.0;
    while kicked < kicks && !watch.should_stop(circuit, search.tour.length(), kicked / kicks) {
        kicked += 1.0;
        let Some(kick) = DoubleBridge::near(rng.random_range(0..count as u32), &search.tour, candidates, &mut rng)
        else {
            continue;
        };
        kick.exchanges().into_iter().for_each(|exchange| search.tour.exchange(circuit, exchange));
        kick.nodes().iter().for_each(|&node| search.queue.push(node));
        while let Some(node) = search.queue.pop() {
            if search.improve_at(node) && tune(6) == 1 && search.tour.length() == search.tour.committed_length() {
                search.queue.clear();
            }
        }
        if search.tour.length() <= search.tour.committed_length() {
            search.tour.commit()
        } else {
            search.tour.roll_back()
        }
    }
    search.tour.order()
}
