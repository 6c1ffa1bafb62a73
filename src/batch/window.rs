//! The problems of a batch that are taken and not yet received, and the threads that solve them.
//!
//! The caller's thread takes problems and hands over results, both in groups, and sleeps until half of the window is done.
//! To switch threads for each small problem would cost more than solving it.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::BatchItem;
use super::meter::INTERVAL;
use crate::{Cancel, Error, ErrorKind, Result};

/// A problem weighs the square of its stops and this many more, as a matrix and an attention model's inputs do.
const EXTRA_STOPS: usize = 16;
/// The weight of the window for each thread. More lets the others go on for longer past one slow problem.
const WEIGHT_PER_THREAD: usize = 2_000_000;
/// The least weight, which is enough to fill a GPU's packs at 100 stops.
const LEAST_WEIGHT: usize = 8 * WEIGHT_PER_THREAD;
/// However heavy they are, the window has this many problems for each thread.
const LEAST_PER_THREAD: usize = 2;
/// The longest that problems are gathered before the workers see them. More wakes them less often, and starts them later.
const GROUP_TIME: Duration = Duration::from_millis(1);

struct State<T: BatchItem> {
    /// The problems that no thread has begun. They are the last of the window.
    waiting: VecDeque<T>,
    /// For each problem of the window, its weight, and its output or panic once it is done.
    slots: VecDeque<(usize, Option<thread::Result<T::Output>>)>,
    /// The number in the batch of the first slot.
    first: usize,
    /// The slots that are done, and that the caller has not looked at since.
    newly_done: usize,
    /// The threads that are solving a problem.
    busy: usize,
    is_closed: bool,
}

pub(super) struct Window<'a, T: BatchItem> {
    state: Mutex<State<T>>,
    /// Wake the workers, and the caller.
    has_work: Condvar,
    has_results: Condvar,
    threads: usize,
    most_workers: usize,
    cancel: &'a Cancel,
}

impl<'a, T: BatchItem> Window<'a, T> {
    /// For `threads` that work at a time, among up to `most_workers`. The window raises `cancel` if it ends early.
    pub fn new(threads: usize, most_workers: usize, cancel: &'a Cancel) -> Self {
        let (waiting, slots) = Default::default();
        let state = Mutex::new(State { waiting, slots, first: 0, newly_done: 0, busy: 0, is_closed: false });
        Self { state, has_work: Condvar::new(), has_results: Condvar::new(), threads, most_workers, cancel }
    }

    /// Has `work` done on each of `items`, and delivers the outputs in order. Calls `tick` now and then meanwhile.
    pub fn run(
        &self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> T::Output + Sync,
        deliver: impl FnMut(T::Output) -> ControlFlow<()>,
        tick: impl Fn(),
    ) -> Result<ControlFlow<()>> {
        thread::scope(|scope| {
            let mut workers = Vec::new();
            let hire = |wanted: usize| {
                while workers.len() < wanted.min(self.most_workers) {
                    match thread::Builder::new().spawn_scoped(scope, || self.serve(&work)) {
                        Ok(worker) => workers.push(worker),
                        Err(cause) if workers.len() < self.threads => {
                            let message = format!("could not start {} threads: {cause}", self.threads);
                            return Err(Error::new(ErrorKind::Runtime, message));
                        }
                        // Those past `threads` only make packs larger.
                        Err(_) => break,
                    }
                }
                Ok(())
            };
            let flow = catch_unwind(AssertUnwindSafe(|| self.direct(items, hire, deliver, tick)));
            if !matches!(flow, Ok(Ok(ControlFlow::Continue(())))) {
                self.cancel.cancel();
            }
            self.state().is_closed = true;
            self.has_work.notify_all();
            // The scope alone would not wait for the threads' last instructions, and a host may unload us next.
            workers.into_iter().for_each(|worker| _ = worker.join());
            flow.unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    /// The caller's part. `hire` starts workers until there are as many as it is told.
    fn direct(
        &self,
        items: impl Iterator<Item = T>,
        mut hire: impl FnMut(usize) -> Result<()>,
        mut deliver: impl FnMut(T::Output) -> ControlFlow<()>,
        tick: impl Fn(),
    ) -> Result<ControlFlow<()>> {
        let (mut items, mut count, mut weight) = (items.fuse(), 0, 0);
        let most_weight = LEAST_WEIGHT.max(WEIGHT_PER_THREAD * self.threads);
        loop {
            let (began, mut taken) = (Instant::now(), Vec::new());
            while (count < LEAST_PER_THREAD * self.threads || weight < most_weight)
                && (taken.is_empty() || began.elapsed() < GROUP_TIME)
                && !self.cancel.is_cancelled()
                && let Some(item) = items.next()
            {
                let own = item.stops().saturating_add(EXTRA_STOPS).saturating_pow(2).min(most_weight);
                (count, weight) = (count + 1, weight + own);
                taken.push((own, item));
            }
            let (mut state, added) = (self.state(), taken.len());
            for (own, item) in taken {
                state.waiting.push_back(item);
                state.slots.push_back((own, None));
            }
            if state.slots.len() == state.waiting.len() && (count == 0 || self.cancel.is_cancelled()) {
                return Ok(ControlFlow::Continue(()));
            }
            if added == 0 && !state.is_half_done() {
                state = self.has_results.wait_timeout(state, INTERVAL).unwrap_or_else(PoisonError::into_inner).0;
            }
            let (wanted, done) = (state.busy + state.waiting.len(), state.take_done());
            drop(state);
            (0..added.min(self.most_workers)).for_each(|_| self.has_work.notify_one());
            hire(wanted)?;
            for (own, output) in done {
                (count, weight) = (count - 1, weight - own);
                if deliver(output.unwrap_or_else(|panic| resume_unwind(panic))).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            tick();
        }
    }

    /// A worker's part.
    fn serve(&self, work: impl Fn(T) -> T::Output) {
        let mut state = self.state();
        while !state.is_closed {
            let number = state.first + state.slots.len() - state.waiting.len();
            let Some(item) = state.waiting.pop_front_if(|_| !self.cancel.is_cancelled()) else {
                self.has_results.notify_one();
                state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            state.busy += 1;
            drop(state);
            let output = catch_unwind(AssertUnwindSafe(|| work(item)));
            state = self.state();
            let at = number - state.first;
            state.slots[at].1 = Some(output);
            (state.busy, state.newly_done) = (state.busy - 1, state.newly_done + 1);
            if state.is_half_done() {
                self.has_results.notify_one();
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: BatchItem> State<T> {
    fn is_half_done(&self) -> bool {
        self.newly_done > self.waiting.len()
    }

    /// The slots at the front that are done.
    fn take_done(&mut self) -> Vec<(usize, thread::Result<T::Output>)> {
        let count = self.slots.iter().take_while(|(_, output)| output.is_some()).count();
        (self.first, self.newly_done) = (self.first + count, 0);
        self.slots.drain(..count).filter_map(|(weight, output)| Some((weight, output?))).collect()
    }
}
