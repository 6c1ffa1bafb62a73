//! Published instances, in the folder that `TOURLOOM_TEST_DATA` names.
//!
//! A test that uses them is marked `#[ignore = "needs TOURLOOM_TEST_DATA"]`.

use std::path::PathBuf;

/// The path of a file that must exist.
pub fn path(relative: &str) -> PathBuf {
    let root = std::env::var_os("TOURLOOM_TEST_DATA").expect("TOURLOOM_TEST_DATA is not set");
    let path = PathBuf::from(root).join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub fn text(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

/// A TSPLIB instance and its published optimum.
pub struct Optimum {
    /// Such as `a280.tsp`, in `data/tsplib`.
    pub file: String,
    pub stops: usize,
    pub length: f64,
}

pub fn tsplib_optima() -> Vec<Optimum> {
    let row = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        Optimum { file: cells[0].to_owned(), stops: cells[1].parse().unwrap(), length: cells[4].parse().unwrap() }
    };
    text("data/tsplib/optima.tsv").lines().skip(1).map(row).collect()
}
