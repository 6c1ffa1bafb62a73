//! The progress bar of every long job.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, drawn only on a terminal.
pub fn bar(job: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(length as u64).with_style(style.expect("the template is valid")).with_prefix(job)
}
