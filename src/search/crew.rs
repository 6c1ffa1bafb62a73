//! The threads of one solve.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::Builder;
use std::time::{Duration, Instant};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::check_memory;
use crate::{Error, ErrorKind, Result};

/// How long the calling thread waits for its helpers awake.
const PATIENCE: Duration = Duration::from_millis(1);
/// A helper's stack, and room for its small allocations.
const BYTES_PER_HELPER: usize = 3 << 20;

/// Runs jobs side by side, on the calling thread and its helpers.
#[derive(Clone, Copy)]
pub(crate) struct Crew<'a>(Option<&'a ThreadPool>);

impl Crew<'_> {
    pub const ALONE: Self = Self(None);

    /// Calls `task` with a crew of `size` threads, of which the caller's is one. The rest have ended when this returns.
    pub fn hire<R>(size: usize, task: impl FnOnce(Crew) -> R) -> Result<R> {
        if size == 1 {
            return Ok(task(Self::ALONE));
        }
        check_memory(size - 1, BYTES_PER_HELPER)?;
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            let spawn = |thread: ThreadBuilder| {
                Builder::new().spawn_scoped(scope, || thread.run()).map(|handle| threads.push(handle))
            };
            let pool = ThreadPoolBuilder::new().num_threads(size - 1).spawn_handler(spawn).build();
            let result = pool.map(|pool| task(Crew(Some(&pool))));
            // The scope alone would not wait for the threads' last instructions, and a host may unload us next.
            threads.into_iter().for_each(|thread| _ = thread.join());
            result.map_err(|cause| Error::new(ErrorKind::Runtime, format!("could not start {size} threads: {cause}")))
        })
    }

    /// Refuses work that takes `bytes`, if that is not left once each helper has started and reserved its heap.
    pub fn check_memory(self, bytes: usize) -> Result<()> {
        let Some(pool) = self.0.filter(|_| bytes > BYTES_PER_HELPER) else { return Ok(()) };
        pool.broadcast(|_| ());
        check_memory(bytes, 1)
    }

    pub fn size(self) -> usize {
        1 + self.0.map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs `own` on the calling thread, and `other` beside it or, with no helper, after it.
    pub fn join<A, B: Send>(self, own: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, B) {
        let Some(pool) = self.0 else { return (own(), other()) };
        let mut result = None;
        let own = pool.in_place_scope(|scope| {
            scope.spawn(|_| result = Some(other()));
            own()
        });
        (own, result.expect("the scope waits for its job"))
    }

    /// The results of `job` on each of `items`, in that order. Each thread has one of `tools`, and takes the next item when free.
    pub fn share<T: Send, I: Send, R: Send>(
        self,
        tools: &mut [T],
        items: impl Iterator<Item = I> + Send,
        job: impl Fn(&mut T, I) -> R + Sync,
    ) -> Vec<R> {
        let (own, others) = tools.split_first_mut().expect("the calling thread has a tool");
        let Some(pool) = self.0 else { return items.map(|item| job(own, item)).collect() };
        let (items, results) = (Mutex::new(items.enumerate()), Mutex::new(Vec::new()));
        let (threads, finished) = (1 + others.len(), AtomicUsize::new(0));
        let next = || items.lock().expect("no job runs under the lock").next();
        let work = |tool: &mut T| {
            let done: Vec<_> = std::iter::from_fn(next).map(|(index, item)| (index, job(tool, item))).collect();
            results.lock().expect("no job runs under the lock").extend(done);
            finished.fetch_add(1, Relaxed);
        };
        pool.in_place_scope(|scope| {
            others.iter_mut().for_each(|tool| scope.spawn(|_| work(tool)));
            work(own);
            // The rest are on their last items. To sleep and be woken takes as long as a small one.
            let began = Instant::now();
            while finished.load(Relaxed) < threads && began.elapsed() < PATIENCE {
                std::thread::yield_now();
            }
        });
        let mut results = results.into_inner().expect("no job runs under the lock");
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The results of `job` on each of `states` and its index, in that order whichever finishes first.
    pub fn each<S: Send, R: Send>(self, states: &mut [S], job: impl Fn(usize, &mut S) -> R + Sync) -> Vec<R> {
        let threads = &mut vec![(); self.size().min(states.len()).max(1)];
        self.share(threads, states.iter_mut().enumerate(), |(), (index, state)| job(index, state))
    }
}
