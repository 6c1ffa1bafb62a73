//! Packs the inputs of many threads into large runs of one device.
//!
//! Inputs queue up while the device runs. When it is free, the thread that has waited longest runs its own with all that
//! fit beside them. So nothing waits for a pack to fill, and packs grow until the device keeps up with the CPU.

use std::collections::VecDeque;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Error, ErrorKind, Result};

/// The most bytes of the device that a pack is expected to take. More spread each run's launches, and delay results.
const MOST_BYTES: usize = 2 << 30;
/// After each run, a limit that was halved grows by one part in this many. Fewer recover sooner, and fail more often.
const REGROWTH: usize = 64;

/// A model's inputs, which can be joined to others.
pub(super) trait Packable: Clone {
    type Output;

    /// About how much of the device's memory a run of them takes.
    fn bytes(&self) -> usize;
    fn can_join(&self, other: &Self) -> bool;
    /// Inputs whose outputs are those of all `parts` in turn.
    fn join(parts: &[&Self]) -> Self;
    fn output_count(&self) -> usize;
}

enum Reply<T> {
    Done(Result<Vec<T>>),
    /// The receiver's inputs are first in the queue, and it is to run them.
    Lead,
}

struct Request<P: Packable> {
    inputs: P,
    reply: Sender<Reply<P::Output>>,
}

struct Queue<P: Packable> {
    waiting: VecDeque<Request<P>>,
    has_leader: bool,
    /// The bytes that a pack may have.
    limit: usize,
}

pub(super) struct Packer<P: Packable> {
    queue: Mutex<Queue<P>>,
    most_bytes: usize,
}

impl<P: Packable> Packer<P> {
    /// For a device that has `memory` bytes to give, if that is known.
    pub fn new(memory: Option<usize>) -> Self {
        let most_bytes = memory.unwrap_or(MOST_BYTES).min(MOST_BYTES);
        Self { queue: Mutex::new(Queue { waiting: VecDeque::new(), has_leader: false, limit: most_bytes }), most_bytes }
    }

    /// The outputs for `inputs`, from this thread's `run` or another's. The thread gives up its seat meanwhile.
    ///
    /// A run gives [`Packable::output_count`] outputs. If it is `TooLarge`, its pack is halved until one is alone.
    pub fn run(
        &self,
        inputs: P,
        seats: Option<&Seats>,
        run: impl Fn(&P) -> Result<Vec<P::Output>>,
    ) -> Result<Vec<P::Output>> {
        let _away = seats.map(Seats::leave);
        let (reply, replies) = channel();
        {
            let mut queue = lock(&self.queue);
            if !std::mem::replace(&mut queue.has_leader, true) {
                _ = reply.send(Reply::Lead);
            }
            queue.waiting.push_back(Request { inputs, reply });
        }
        loop {
            match replies.recv() {
                Ok(Reply::Done(outputs)) => return outputs,
                Ok(Reply::Lead) => self.lead(&run),
                Err(_) => return Err(Error::new(ErrorKind::Runtime, "a thread that ran the model panicked")),
            }
        }
    }

    fn lead(&self, run: impl Fn(&P) -> Result<Vec<P::Output>>) {
        // The lead passes on even if the run panics.
        let _handover = OnDrop(|| {
            let mut queue = lock(&self.queue);
            queue.has_leader = queue.waiting.front().is_some_and(|next| next.reply.send(Reply::Lead).is_ok());
        });
        let pack = lock(&self.queue).take_pack();
        let parts: Vec<&P> = pack.iter().map(|request| &request.inputs).collect();
        let outputs = if let [alone] = parts[..] { run(alone) } else { run(&P::join(&parts)) };
        let mut queue = lock(&self.queue);
        if parts.len() > 1 && outputs.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge) {
            queue.limit = parts.iter().map(|inputs| inputs.bytes()).sum::<usize>() / 2;
            pack.into_iter().rev().for_each(|request| queue.waiting.push_front(request));
            return;
        }
        queue.limit = (queue.limit + queue.limit / REGROWTH).min(self.most_bytes);
        drop(queue);
        let mut outputs = outputs.map(Vec::into_iter);
        for Request { inputs, reply } in pack {
            let own = outputs.as_mut().map(|rest| rest.take(inputs.output_count()).collect());
            _ = reply.send(Reply::Done(own.map_err(|error| error.clone())));
        }
    }
}

impl<P: Packable> Queue<P> {
    /// The first request, and all others that can join it within the limit.
    fn take_pack(&mut self) -> Vec<Request<P>> {
        let (mut pack, mut bytes) = (Vec::<Request<P>>::new(), 0);
        for request in std::mem::take(&mut self.waiting) {
            let more = request.inputs.bytes();
            if pack.first().is_none_or(|first| first.inputs.can_join(&request.inputs) && bytes + more <= self.limit) {
                bytes += more;
                pack.push(request);
            } else {
                self.waiting.push_back(request);
            }
        }
        pack
    }
}

/// Lets only so many threads work at a time, of the many that it takes to fill a pack.
pub(crate) struct Seats {
    free: Mutex<usize>,
    freed: Condvar,
}

impl Seats {
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for a seat, and holds it until the result is dropped.
    pub fn take(&self) -> impl Drop {
        self.acquire();
        OnDrop(|| self.release())
    }

    /// Gives up the thread's seat until the result is dropped.
    fn leave(&self) -> impl Drop {
        self.release();
        OnDrop(|| self.acquire())
    }

    fn acquire(&self) {
        *self.freed.wait_while(lock(&self.free), |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
    }

    fn release(&self) {
        *lock(&self.free) += 1;
        self.freed.notify_one();
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// Numbers take a byte each, and odd ones cannot join even ones.
    impl Packable for Vec<u32> {
        type Output = u32;

        fn bytes(&self) -> usize {
            self.len()
        }

        fn can_join(&self, other: &Self) -> bool {
            self[0] % 2 == other[0] % 2
        }

        fn join(parts: &[&Self]) -> Self {
            parts.iter().flat_map(|part| part.iter().copied()).collect()
        }

        fn output_count(&self) -> usize {
            self.len()
        }
    }

    /// `None` if the thread panicked.
    type Outcome = Option<Result<Vec<u32>>>;

    /// Queues `requests` in order behind a run in progress. Gives each one's outputs, and the size of each run tried.
    fn run_all(
        requests: &[Vec<u32>],
        device: impl Fn(&Vec<u32>) -> Result<Vec<u32>> + Sync,
    ) -> (Vec<Outcome>, Vec<usize>) {
        let (packer, sizes, seats) = (Packer::new(None), Mutex::new(Vec::new()), Seats::new(1));
        let run = |pack: &Vec<u32>| {
            lock(&sizes).push(pack.len());
            device(pack)
        };
        let (packer, run, seats) = (&packer, &run, &seats);
        let outputs = thread::scope(|scope| {
            let threads = Mutex::new(Vec::new());
            let queue_all = |first: &Vec<u32>| {
                for (at, request) in requests.iter().enumerate() {
                    lock(&threads).push(scope.spawn(move || {
                        let _seat = seats.take();
                        packer.run(request.clone(), Some(seats), run)
                    }));
                    while lock(&packer.queue).waiting.len() <= at {
                        thread::yield_now();
                    }
                }
                Ok(first.clone())
            };
            packer.run(vec![0], None, queue_all).unwrap();
            threads.into_inner().unwrap().into_iter().map(|thread| thread.join().ok()).collect()
        });
        (outputs, sizes.into_inner().unwrap())
    }

    fn squares(numbers: &[u32]) -> Vec<u32> {
        numbers.iter().map(|number| number * number).collect()
    }

    #[test]
    fn inputs_that_wait_share_a_run_with_those_that_they_can_join() {
        let requests = [vec![1, 3], vec![2], vec![5], vec![4, 6, 8], vec![7, 9]];
        let (outputs, sizes) = run_all(&requests, |pack| Ok(squares(pack)));
        assert_eq!(outputs, requests.map(|request| Some(Ok(squares(&request)))));
        assert_eq!(sizes, [5, 4]);
    }

    #[test]
    fn a_pack_that_does_not_fit_is_halved_and_only_what_cannot_fit_alone_fails() {
        let full = Error::new(ErrorKind::TooLarge, "full");
        let device = |pack: &Vec<u32>| if pack.len() > 5 { Err(full.clone()) } else { Ok(squares(pack)) };
        let requests: Vec<_> = (0..16).map(|at| vec![2 * at]).collect();
        let (outputs, sizes) = run_all(&requests, device);
        assert!(outputs.into_iter().eq(requests.iter().map(|request| Some(Ok(squares(request))))));
        assert_eq!(sizes, [16, 8, 4, 4, 4, 4]);

        let (outputs, _) = run_all(&[vec![2], vec![4; 6], vec![6]], device);
        assert_eq!(outputs, [Some(Ok(vec![4])), Some(Err(full)), Some(Ok(vec![36]))]);
    }

    #[test]
    fn a_run_that_panics_leaves_no_thread_waiting() {
        let device = |pack: &Vec<u32>| if pack[0] == 1 { panic!("the device broke") } else { Ok(squares(pack)) };
        let (outputs, _) = run_all(&[vec![1], vec![2], vec![3]], device);
        assert!(matches!(&outputs[..], [None, Some(Ok(_)), Some(Err(_))]));
    }
}
