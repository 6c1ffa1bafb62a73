//! A scratch folder, and the program run in it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The corners of a 4 by 3 rectangle, in an order that crosses itself. Its length is 16, and the shortest is 14.
pub const RECTANGLE: &str = "x,y\n0,0\n4,3\n4,0\n0,3\n";
/// One degree along the equator: the WGS84 radius times π/180.
pub const DEGREE: f64 = 111_319.490_793_273_57;

/// [`RECTANGLE`] as a TSPLIB problem.
pub const RECTANGLE_TSP: &str =
    "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 4 3\n3 4 0\n4 0 3\n";

pub struct Folder(TempDir);

/// What a successful run printed.
pub struct Solved {
    pub json: Value,
    pub length: f64,
    pub order: Vec<usize>,
    pub notes: String,
}

impl Folder {
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `tourloom` with the words of `line`, which are for `solve` unless the first is another command.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tourloom"));
        let others = ["score ", "compare ", "persistence ", "concorde ", "linkern ", "info", "gpu-check", "help"];
        let solve = (!others.iter().any(|name| line.starts_with(name))).then_some("solve");
        command.current_dir(self.0.path()).args(solve).args(line.split_whitespace());
        command
    }

    /// Standard output and standard error of a run that must succeed.
    pub fn run(&self, line: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(status.success(), "{line}: {stderr}");
        (String::from_utf8(stdout).unwrap(), stderr)
    }

    pub fn solve(&self, line: &str) -> Solved {
        let (stdout, notes) = self.run(&format!("{line} --json"));
        let json: Value = serde_json::from_str(&stdout).unwrap();
        let order = serde_json::from_value(json["order"].clone()).unwrap();
        Solved { length: json["length"].as_f64().unwrap(), order, json, notes }
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        refusal(&mut self.command(line), words);
    }
}

/// Checks that `command` is refused in one line that has all of `words`.
#[track_caller]
pub fn refusal(command: &mut Command, words: &[&str]) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?}: {status}, {message}");
    assert!(stdout.is_empty() && message.lines().count() == 1, "{command:?}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{command:?}: {message} lacks one of {words:?}");
}

impl Solved {
    pub fn get<T: serde::de::DeserializeOwned>(&self, key: &str) -> T {
        serde_json::from_value(self.json[key].clone()).unwrap()
    }
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-9 * expected.abs(), "{actual} is not {expected}");
}

/// A table of `count` scattered points.
pub fn scatter(count: u64) -> String {
    let rows: String = (1..=count).map(|k| format!("{},{}\n", k * k * 7919 % 10_007, k * k * k % 9973)).collect();
    format!("x,y\n{rows}")
}
