//! Makes the material of the next steps on the workers, while the device trains on this one's.

use std::collections::VecDeque;
use std::sync::mpsc::channel;

/// The most steps that are made ahead. More even out slow ones, and each holds its material in memory.
const MOST_AHEAD: usize = 32;

/// Gives `consume` what `make` gives for each of `steps`, in order.
pub fn run_ahead<T: Send, R>(
    steps: impl Iterator<Item = u64>,
    make: impl Fn(u64) -> T + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = (u64, T)>) -> R,
) -> R {
    rayon::in_place_scope(|scope| {
        let make = &make;
        let mut orders = steps.map(|step| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| _ = sender.send((step, make(step))));
            receiver
        });
        let mut ordered: VecDeque<_> = orders.by_ref().take(rayon::current_num_threads().min(MOST_AHEAD)).collect();
        // If `make` panics the steps end there, and the scope passes the panic on.
        consume(&mut std::iter::from_fn(|| {
            ordered.extend(orders.next());
            ordered.pop_front()?.recv().ok()
        }))
    })
}
