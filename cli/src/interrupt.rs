//! Ctrl-C: the first asks for the best route so far, and the second quits.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::consts::SIGINT;
use signal_hook::low_level;
use tourloom::Cancel;

/// Signals closer together than this are one: `timeout` and `make` pass on a signal that the program also gets.
const ECHO_MILLISECONDS: u64 = 100;

/// Returns a flag that Ctrl-C sets. No thread is spawned.
pub fn on_ctrl_c() -> io::Result<Cancel> {
    let cancel = Cancel::default();
    let (flag, began, first) = (cancel.clone(), Instant::now(), AtomicU64::new(u64::MAX));
    let handler = move || {
        let now = began.elapsed().as_millis() as u64;
        if now.saturating_sub(first.fetch_min(now, Ordering::Relaxed)) > ECHO_MILLISECONDS {
            low_level::exit(128 + SIGINT);
        }
        flag.cancel();
    };
    // SAFETY: the handler only reads the clock, uses atomics and calls `_exit`, which are all async-signal-safe.
    unsafe { low_level::register(SIGINT, handler) }?;
    Ok(cancel)
}
