//! The graph network through the public API: its quality, and its refusals.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use tourloom::formats::read_line_instance;
use tourloom::{Device, Error, ErrorKind, Method, Options, Problem, Rng, Solver};

use crate::data;

const MODEL: &[u8] = include_bytes!("../../models/gcn.onnx");

pub fn uniform(count: usize, seed: u64) -> Problem {
    let mut rng = Rng::seed_from_u64(seed);
    Problem::from_points(&(0..count).map(|_| [rng.random(), rng.random()]).collect::<Vec<_>>()).unwrap()
}

fn beam_only(width: usize) -> Options {
    Options { method: Method::Gcn, improve: false, width: Some(width), ..Options::default() }
}

fn with_model(file: &Path) -> Options {
    Options { model: Some(file.into()), ..beam_only(1) }
}

/// A model, with each `old` replaced by `new`, which is as long.
pub fn patched(original: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut model = original.to_vec();
    for (at, _) in original.windows(old.len()).enumerate().filter(|(_, bytes)| *bytes == old) {
        model[at..at + old.len()].copy_from_slice(new);
    }
    assert!(model != original);
    model
}

pub fn assert_refusal(error: Error, kind: ErrorKind, cause: &str) {
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?} is not {kind:?}: {cause}");
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn the_beam_halves_the_gaps_of_the_dense_model() {
    for (stops, instances, most_percent) in [(20, 200, 0.10), (50, 100, 0.21), (100, 50, 1.03)] {
        let (mut found, mut optimal) = (0.0, 0.0);
        for line in data::text(&format!("data/uniform/tsp{stops}.txt")).lines().take(instances) {
            let instance = read_line_instance(line).unwrap();
            found += tourloom::solve(&instance.problem, &beam_only(1280)).unwrap().length;
            optimal += instance.problem.length(&instance.reference.unwrap()).unwrap();
        }
        let percent = 100.0 * (found / optimal - 1.0);
        assert!(percent <= most_percent, "{percent}% at {stops} stops");
    }
}

/// This fails if the features change and the model does not.
#[test]
fn the_heat_map_knows_the_tour_that_the_classic_search_finds() {
    let problem = uniform(400, 1);
    let tour = tourloom::solve(&problem, &Options { method: Method::Classic, ..Options::default() }).unwrap().order;
    let place = |stop: u32| tour.iter().position(|&visited| visited == stop).unwrap();
    let (mut in_tour, mut total) = (0.0, 0.0);
    for edge in Solver::new().heat_map(&problem, &Options::default()).unwrap() {
        total += edge.probability;
        if [1, 399].contains(&place(edge.stops[0]).abs_diff(place(edge.stops[1]))) {
            in_tour += edge.probability;
        }
    }
    assert!((380.0..420.0).contains(&total), "a tour has 400 edges, not {total}");
    assert!(in_tour > 0.7 * total, "{in_tour} of {total}");
}

#[test]
fn a_broken_model_is_refused_even_where_a_sound_one_was_before() {
    let folder = tempfile::tempdir().unwrap();
    let (file, solver, problem) = (folder.path().join("other.onnx"), Solver::new(), uniform(30, 2));
    let half = |value: f32| [&value.to_le_bytes()[..], b"B\x030.5"].concat();
    let cases = [
        (Vec::new(), "corrupt"),
        (b"NAME: not a model\n".to_vec(), "corrupt"),
        (MODEL[..MODEL.len() / 2].to_vec(), "truncated"),
        (patched(MODEL, b"tourloom.kind", b"somebody.else"), "not a Tourloom model"),
        (patched(MODEL, b"\x12\x03gcn", b"\x12\x03rnn"), "tourloom.kind \"rnn\""),
        (patched(MODEL, b"format_version\x12\x011", b"format_version\x12\x019"), "format_version \"9\""),
        (patched(MODEL, b"feature_version\x12\x012", b"feature_version\x12\x019"), "feature_version \"9\""),
        (patched(MODEL, b"reverse", b"inverse"), "no input named reverse"),
        (patched(MODEL, b"stops\n\x02\x08\x0a", b"stops\n\x02\x08\x0b"), "with the shape [-1, 10, 28]"),
        (patched(MODEL, &half(0.5), &half(f32::NAN)), "not finite"),
    ];
    let embedded = solver.solve(&problem, &beam_only(1)).unwrap().order;
    for (bytes, cause) in cases {
        fs::write(&file, MODEL).unwrap();
        assert_eq!(solver.solve(&problem, &with_model(&file)).unwrap().order, embedded);
        fs::write(&file, bytes).unwrap();
        let error = solver.solve(&problem, &with_model(&file)).unwrap_err();
        assert!(error.to_string().contains("other.onnx"), "{error}");
        assert_refusal(error, ErrorKind::Model, cause);
    }
    let refusal = |path: &Path| solver.solve(&problem, &with_model(path)).unwrap_err();
    assert_refusal(refusal(&folder.path().join("absent.onnx")), ErrorKind::Io, "absent.onnx");
    assert_refusal(refusal(folder.path()), ErrorKind::Io, "not a regular file");
}

#[test]
fn a_missing_runtime_is_named_and_spoils_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (problem, text) = (uniform(30, 3), folder.path().join("text.so"));
    fs::write(&text, "not a library").unwrap();
    for library in [folder.path().join("absent.so"), text] {
        let solver = Solver::with_runtime(&library);
        assert_refusal(
            solver.solve(&problem, &beam_only(1)).unwrap_err(),
            ErrorKind::Runtime,
            library.to_str().unwrap(),
        );
        assert_eq!(solver.solve(&problem, &Options::default()).unwrap().method, Method::Classic);
    }
    assert_eq!(Solver::new().solve(&problem, &beam_only(1)).unwrap().method, Method::Gcn);
}

#[test]
fn cuda_runs_or_fails_and_never_falls_back() {
    match tourloom::solve(&uniform(30, 4), &Options { device: Device::Cuda, ..beam_only(1) }) {
        Ok(solution) => assert!(solution.device == Device::Cuda && Path::new("/dev/nvidiactl").exists()),
        Err(error) => assert_refusal(error, ErrorKind::Device, "CUDA"),
    }
}

#[test]
fn threads_share_one_solver() {
    let solver = Solver::new();
    let order = |seed| solver.solve(&uniform(60, seed), &beam_only(8)).unwrap().order;
    let together: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..4).map(|seed| scope.spawn(move || order(seed))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(together, (0..4).map(order).collect::<Vec<_>>());
}
