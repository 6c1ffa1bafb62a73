//! The progress bar.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tourloom::{Progress, ProgressCallback};

use crate::units::Unit;

/// A run that ends sooner shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_millis(200);
/// The steps of the bar for each problem.
const STEPS: u64 = 1000;

/// One bar for problems that are solved in turn. It shows only on a terminal, and is cleared when dropped.
pub struct Bar {
    shown: Option<Arc<OnceLock<ProgressBar>>>,
    began: Instant,
    problems: usize,
}

impl Bar {
    pub fn new(problems: usize) -> Self {
        Self { shown: stderr().is_terminal().then(Arc::default), began: Instant::now(), problems }
    }

    /// What moves the bar while problem `index` is solved.
    pub fn callback(&self, index: usize, unit: Unit) -> Option<ProgressCallback> {
        let problems = self.problems;
        self.mover(move |bar, progress| {
            if problems > 1 {
                bar.set_message(format!("problem {} of {problems}", index + 1));
            } else if progress.length.is_finite() {
                bar.set_message(format!("best {}", unit.show(progress.length)));
            }
            bar.set_position(((index as f64 + progress.fraction) * STEPS as f64) as u64);
        })
    }

    fn mover(&self, update: impl Fn(&ProgressBar, &Progress) + Send + Sync + 'static) -> Option<ProgressCallback> {
        let (shown, began, problems) = (self.shown.clone()?, self.began, self.problems);
        Some(Arc::new(move |progress: &Progress| {
            if began.elapsed() >= DELAY {
                update(shown.get_or_init(|| create(problems, began)), progress);
            }
        }))
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.shown.as_ref().and_then(|shown| shown.get()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// The bar for a stream of problems, whose number is not known. It goes by the bytes of those that are done.
pub struct StreamBar {
    bar: Bar,
    size: Option<u64>,
    problems_and_bytes: Arc<[AtomicU64; 2]>,
}

impl StreamBar {
    pub fn new(size: Option<u64>) -> Self {
        Self { bar: Bar::new(1), size, problems_and_bytes: Arc::default() }
    }

    pub fn advance(&self, bytes: usize) {
        self.problems_and_bytes[0].fetch_add(1, Relaxed);
        self.problems_and_bytes[1].fetch_add(bytes as u64, Relaxed);
    }

    pub fn callback(&self) -> Option<ProgressCallback> {
        let (done, size) = (self.problems_and_bytes.clone(), self.size);
        self.bar.mover(move |bar, _| {
            let [problems, bytes] = done.each_ref().map(|count| count.load(Relaxed));
            bar.set_message(format!("{problems} done"));
            bar.set_position(size.map_or(0, |size| bytes * STEPS / size));
        })
    }
}

fn create(problems: usize, began: Instant) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed}  {msg}  (Ctrl-C ends early)");
    ProgressBar::new(problems as u64 * STEPS)
        .with_style(style.expect("the template is valid"))
        .with_elapsed(began.elapsed())
        .with_finish(ProgressFinish::AndClear)
}
