//! Builds the C examples and `tests/c` against the shared library, and runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::NamedTempFile;

use crate::data;

pub const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude"];

/// With threads, Valgrind calls Rayon's tagged pointers and Rust's handle of a thread possibly lost.
const REAL_LEAKS: [&str; 2] = ["--errors-for-leak-kinds=definite,indirect", "--show-leak-kinds=definite,indirect"];

/// Cargo puts the shared library beside the test binaries.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// The standard output of a command that must succeed with nothing on standard error.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    // Cargo's library path may hold an older build.
    let output = command.env_remove("LD_LIBRARY_PATH").output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{command:?}: {}\n{complaints}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

const VALGRIND: [&str; 4] = ["--quiet", "--error-exitcode=99", "--leak-check=full", "--fair-sched=yes"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// The program of `source`, built with more `flags`. It needs the library only if it calls it by name.
pub fn build(source: &str, flags: &[&str]) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.replace('/', "-") + &flags.concat());
    let folder = library_folder();
    let mut compiler = Command::new("cc");
    compiler.args(STRICT).args(flags).args(["-std=c99", "-g", "-pthread", source, "-o"]).arg(&program);
    compiler.arg("-L").arg(&folder).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&folder);
    output_of(compiler.args(["-Wl,--as-needed", "-ltourloom", "-lm", "-ldl"]));
    program
}

/// What the program of `source` prints under AddressSanitizer and UndefinedBehaviorSanitizer.
pub fn sanitized(source: &str, arguments: &[&str]) -> String {
    output_of(Command::new(build(source, &SANITIZERS)).args(arguments).env_remove("TOURLOOM_ORT_LIBRARY"))
}

/// What it prints both there and under Valgrind.
fn checked(source: &str, arguments: &[&str]) -> String {
    checked_with(&[], source, arguments)
}

fn checked_with(flags: &[&str], source: &str, arguments: &[&str]) -> String {
    let output = output_of(Command::new("valgrind").args(VALGRIND).args(flags).arg(build(source, &[])).args(arguments));
    assert_eq!(sanitized(source, arguments), output);
    output
}

#[test]
fn the_points_example_finds_the_grid_s_shortest_tour() {
    let output = checked("examples/points.c", &[]);
    assert!(output.ends_with("length: 240.0 mm\n"), "{output}");
}

#[test]
fn the_waypoints_example_flies_from_take_off_to_landing() {
    let output = checked("examples/waypoints.c", &[]);
    let names: Vec<_> = output.lines().filter_map(|line| line.split(' ').next()).collect();
    // The best of all 720 orders, with legs from GeographicLib.
    assert_eq!(names[..8], ["take-off", "weir", "silo", "barn", "mast", "pylon", "bridge", "landing"], "{output}");
    assert!(output.ends_with("flight time: 465 s\n"), "{output}");
}

#[test]
fn every_kind_of_problem_can_be_built() {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n").unwrap();
    assert_eq!(checked("tests/c/problems.c", &[file.path().to_str().unwrap()]), "");
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(checked("tests/c/bad_input.c", &[]), "");
}

#[test]
fn seeds_limits_progress_and_cancelling_work() {
    assert_eq!(checked_with(&REAL_LEAKS, "tests/c/control.c", &[]), "");
}

#[test]
fn a_batch_keeps_its_order_and_its_errors_apart() {
    assert_eq!(checked_with(&REAL_LEAKS, "tests/c/batches.c", &[]), "");
}

#[test]
fn diagrams_and_landscapes_are_those_of_a_rectangle() {
    assert_eq!(checked("tests/c/diagrams.c", &[]), "");
}

#[test]
fn a_range_and_a_budget_are_kept() {
    assert_eq!(checked("tests/c/flights.c", &[]), "");
}

#[test]
fn a_bound_lies_below_the_proved_optimum() {
    assert_eq!(checked("tests/c/proofs.c", &[]), "");
}

#[test]
fn the_graph_network_runs() {
    assert_eq!(sanitized("tests/c/gcn.c", &[]), "");
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn defaults_are_near_optimal_at_100_stops() {
    let output = output_of(Command::new(build("tests/c/mean_gap.c", &[])).arg(data::path("data/uniform/tsp100.txt")));
    let gap: f64 = output.trim().strip_prefix("1000 ").expect("1,000 instances").parse().unwrap();
    assert!((-1e-6..=0.0005).contains(&gap), "the mean gap is {}%", 100.0 * gap);
}
