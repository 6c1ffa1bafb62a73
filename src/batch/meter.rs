//! The progress of a whole batch.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Progress, ProgressCallback};

/// How often the caller hears of progress, and the longest that a finished result waits to be received.
pub(super) const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Tally {
    received: usize,
    length: Option<f64>,
    next_report: Duration,
}

pub(super) struct Meter {
    callback: Option<ProgressCallback>,
    began: Instant,
    /// The most problems that there are, if that is known.
    total: Option<usize>,
    tally: Mutex<Tally>,
}

impl Meter {
    pub fn new(callback: Option<ProgressCallback>, total: Option<usize>) -> Self {
        Self { callback, began: Instant::now(), total, tally: Mutex::default() }
    }

    /// Keeps reports coming while the caller's own thread solves a problem.
    pub fn for_one_solve(self: &Arc<Self>) -> Option<ProgressCallback> {
        let meter = self.callback.is_some().then(|| self.clone())?;
        Some(Arc::new(move |_| meter.tick()))
    }

    /// Any thread may call this. The others are for the caller's.
    pub fn add_length(&self, length: f64) {
        *self.tally().length.get_or_insert(0.0) += length;
    }

    pub fn count_one(&self) {
        self.tally().received += 1;
        self.tick();
    }

    /// Reports, if a report is due.
    pub fn tick(&self) {
        if self.callback.is_some() && self.began.elapsed() >= self.tally().next_report {
            self.report(false);
        }
    }

    pub fn finish(&self, is_complete: bool) {
        self.report(is_complete);
    }

    fn report(&self, is_complete: bool) {
        let Some(callback) = &self.callback else { return };
        let Tally { received, length, .. } = *self.tally();
        let share = self.total.map_or(0.0, |total| received as f64 / total.max(received).max(1) as f64);
        let fraction = if is_complete { 1.0 } else { share };
        callback(&Progress { length: length.unwrap_or(f64::INFINITY), fraction, elapsed: self.began.elapsed() });
        self.tally().next_report = self.began.elapsed() + INTERVAL;
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
