//! The attention models through the public API: their quality, their widths and their refusals.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use tourloom::attention::{Design, Graph, Hints, Inputs, Kind, MAX_STOPS, Rollout, Shape, Task};
use tourloom::formats::read_line_instance;
use tourloom::{BeamPick, Cancel, Ending, ErrorKind, Method, Options, Problem, ProgressCallback, Rng, solve};

use crate::data;
use crate::neural::{assert_refusal, patched, uniform};

const METHODS: [Method; 3] = [Method::Am, Method::AmP, Method::AmD];

fn alone(method: Method, width: usize) -> Options {
    Options { method, improve: false, width: Some(width), ..Options::default() }
}

fn shipped(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("models/{name}.onnx"))
}

/// The gap in percent over the first `count` published instances.
fn gap(stops: usize, count: usize, open: bool, options: &Options) -> f64 {
    let paths = if open { data::text(&format!("data/uniform/path{stops}.txt")) } else { String::new() };
    let (mut found, mut optimal, mut paths) = (0.0, 0.0, paths.lines());
    for line in data::text(&format!("data/uniform/tsp{stops}.txt")).lines().take(count) {
        let mut instance = read_line_instance(line).unwrap();
        let closed = instance.problem.length(&instance.reference.unwrap()).unwrap();
        optimal += paths.next().map_or(closed, |length| length.parse().unwrap());
        instance.problem.set_open(open);
        instance.problem.set_start(0).unwrap();
        found += solve(&instance.problem, options).unwrap().length;
    }
    100.0 * (found / optimal - 1.0)
}

#[test]
fn with_no_time_for_one_encoding_the_model_still_orders_each_stretch() {
    for (stops, start, end) in [(202, None, None), (301, Some(5), None), (450, Some(9), Some(3)), (250, None, Some(7))]
    {
        let mut problem = uniform(stops, 3);
        problem.set_open(start.or(end).is_some());
        start.inspect(|&stop| problem.set_start(stop).unwrap());
        end.inspect(|&stop| problem.set_end(stop).unwrap());
        let hurried =
            Options { method: Method::Am, improve: false, time_limit: Some(Default::default()), ..Options::default() };
        let solution = tourloom::solve(&problem, &hurried).unwrap();
        assert_eq!((solution.method, problem.length(&solution.order)), (Method::Am, Ok(solution.length)));
        // The order along the Hilbert curve, which the stretches come from, is about 30% longer than a searched one.
        let searched = tourloom::solve(&problem, &Options { effort: Some(0.1), ..Options::default() }).unwrap().length;
        assert!(solution.length < 1.2 * searched, "{} and {searched} for {stops} stops", solution.length);
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn greedy_tours_are_as_short_as_the_published_models() {
    // AM-D is slower, and so far inside the limits that fewer instances tell.
    for (method, count) in METHODS.into_iter().zip([1000, 1000, 30]) {
        for (stops, most) in [(20, 0.5), (50, 2.0), (100, 4.5)] {
            let gap = gap(stops, count, false, &alone(method, 1));
            assert!(gap <= most, "{method:?}: {gap}% at {stops} stops");
        }
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn a_width_of_1280_halves_the_published_gaps() {
    for method in [Method::Am, Method::AmP] {
        for (stops, count, most) in [(20, 20, 0.04), (50, 10, 0.26), (100, 6, 1.13)] {
            let gap = gap(stops, count, false, &alone(method, 1280));
            assert!(gap <= most, "{method:?}: {gap}% at {stops} stops");
        }
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn greedy_open_paths_beat_the_thesis() {
    for method in [Method::Am, Method::AmP] {
        for (stops, most, optimal) in [(10, 2.38, 2.3405), (20, 3.52, 3.4395), (50, 5.60, 5.3956)] {
            let gap = gap(stops, 200, true, &alone(method, 1));
            assert!(gap <= 100.0 * (most / optimal - 1.0), "{method:?}: {gap}% at {stops} stops");
        }
    }
}

#[test]
fn every_shape_of_route_comes_close_to_the_optimum() {
    let shapes = [
        (false, None, None),
        (true, None, None),
        (true, Some(3), None),
        (true, None, Some(5)),
        (true, Some(3), Some(5)),
    ];
    for (method, (open, start, end)) in METHODS.into_iter().flat_map(|method| shapes.map(|shape| (method, shape))) {
        let (mut found, mut optimal) = (0.0, 0.0);
        for seed in 0..10 {
            let mut problem = uniform(10, seed);
            problem.set_open(open);
            start.inspect(|&stop| problem.set_start(stop).unwrap());
            end.inspect(|&stop| problem.set_end(stop).unwrap());
            let solution = solve(&problem, &alone(method, 4)).unwrap();
            assert_eq!((solution.method, problem.length(&solution.order).unwrap()), (method, solution.length));
            found += solution.length;
            optimal += solve(&problem, &Options::default()).unwrap().length;
        }
        assert!(found < 1.02 * optimal, "{method:?} {open} {start:?} {end:?}: {found} against {optimal}");
    }
}

#[test]
fn awkward_points_give_routes_and_the_search_improves_them() {
    let line: Vec<_> = (0..30).map(|at| [f64::from(at * 7 % 30), 0.0]).collect();
    let grid: Vec<_> = (0..36).map(|at| [f64::from(at % 6), f64::from(at / 6)]).collect();
    let far_apart = [vec![[1e-9, 0.0], [0.0, 1e-9]], vec![[1e9, 0.0]; 3]].concat();
    let cases =
        [(vec![[1.0, 2.0]], 0.0), (vec![[0.0; 2], [3.0, 4.0]], 10.0), (vec![[5.0; 2]; 9], 0.0), (far_apart, 2e9)];
    for (points, optimum) in cases.into_iter().chain([(line, 58.0), (grid, 36.0)]) {
        let problem = Problem::from_points(&points).unwrap();
        for method in METHODS {
            let built = solve(&problem, &alone(method, 3)).unwrap();
            assert!(problem.length(&built.order).unwrap() <= 1.25 * optimum, "{method:?} on {points:?}");
            assert_eq!(solve(&problem, &Options { method, ..Options::default() }).unwrap().length, optimum);
        }
    }
}

#[test]
fn only_the_search_gets_round_a_forbidden_leg_that_the_model_wants() {
    let mut problem = uniform(30, 1);
    let wanted = solve(&problem, &alone(Method::Am, 1)).unwrap().order;
    problem.forbid_leg(wanted[3] as usize, wanted[4] as usize).unwrap();
    problem.forbid_leg(wanted[4] as usize, wanted[3] as usize).unwrap();
    assert_refusal(solve(&problem, &alone(Method::Am, 1)).unwrap_err(), ErrorKind::NoRouteFound, "forbidden");
    let searched = |method| solve(&problem, &Options { method, ..Options::default() }).unwrap().length;
    assert!((searched(Method::Am) - searched(Method::Classic)).abs() < 1e-9);
}

#[test]
fn units_and_offset_do_not_matter() {
    let problem = uniform(40, 2);
    let moved: Vec<_> =
        problem.plane_points().unwrap().iter().map(|[x, y]| [1e7 + 4096.0 * x, 4096.0 * y - 3e5]).collect();
    for method in METHODS {
        let order = |problem: &Problem| solve(problem, &alone(method, 1)).unwrap().order;
        assert_eq!(order(&problem), order(&Problem::from_points(&moved).unwrap()));
    }
}

#[test]
fn more_rollouts_are_shorter_whatever_the_threads() {
    for sample in [false, true] {
        let total = |width, threads| -> f64 {
            let options = Options { sample, threads, ..alone(Method::Am, width) };
            (0..3).map(|seed| solve(&uniform(70, seed), &options).unwrap().length).sum()
        };
        assert!(total(300, 1) < total(1, 1));
        assert_eq!(total(300, 1), total(300, 3));
    }
}

#[test]
fn decoding_reports_its_best_route_and_stops_at_a_target() {
    let (problem, heard) = (uniform(60, 1), Arc::new(Mutex::new(Vec::new())));
    let lengths = Arc::clone(&heard);
    let progress: ProgressCallback = Arc::new(move |progress| lengths.lock().unwrap().push(progress.length));
    let options = Options { stop_at: Some(100.0), progress: Some(progress), ..alone(Method::Am, 1 << 20) };
    let solution = solve(&problem, &options).unwrap();
    let heard = heard.lock().unwrap();
    assert_eq!(solution.ending, Ending::TargetReached);
    assert!(heard.len() > 1 && (heard[0] - solution.length).abs() < 1e-6, "{heard:?}");
}

#[test]
fn a_cancelled_solve_still_gives_a_route() {
    let cancel = Cancel::default();
    cancel.cancel();
    let solution = solve(&uniform(50, 1), &Options { cancel: Some(cancel), ..alone(Method::AmD, 1 << 20) }).unwrap();
    assert_eq!((solution.order.len(), solution.ending), (50, Ending::Cancelled));
}

#[test]
fn am_p_has_landscapes_and_depends_on_them() {
    let design = Design { kind: Kind::AmP, hints: Hints::OneTrees, imported: false };
    let task = |seed| Task { points: uniform(50, seed).plane_points().unwrap(), shape: Shape::Closed };
    let tasks: Vec<_> = (0..40).map(task).collect();
    let greedy = [Rollout::GREEDY; 40];
    let mut inputs = Inputs::new(design, &tasks, &greedy).unwrap().with_steps(49, &greedy, &mut Rng::seed_from_u64(0));
    assert!(inputs.landscapes.outer_iter().all(|heights| heights.iter().any(|&height| height > 0.05)));

    let graph = Graph::new(&shipped("am-p"));
    let choices = graph.outputs(&inputs).unwrap().swap_remove(1);
    inputs.landscapes.fill(0.0);
    assert_ne!(choices, graph.outputs(&inputs).unwrap().swap_remove(1));
}

#[test]
fn a_model_file_decides_the_method_unless_one_is_named() {
    let problem = uniform(20, 4);
    let with = |method, name: &str| solve(&problem, &Options { model: Some(shipped(name)), ..alone(method, 1) });
    for method in METHODS {
        let solution = with(Method::Auto, method.name()).unwrap();
        assert_eq!((solution.method, solution.order), (method, solve(&problem, &alone(method, 1)).unwrap().order));
    }
    for (method, file) in [(Method::Am, "am-p"), (Method::AmD, "gcn"), (Method::Gcn, "am")] {
        let cause = format!("is of the kind {file}, but the method is {}", method.name());
        assert_refusal(with(method, file).unwrap_err(), ErrorKind::Model, &cause);
    }
}

#[test]
fn what_a_model_cannot_do_is_refused() {
    let refusal = |problem: &Problem, options: &Options| solve(problem, options).unwrap_err();
    assert_refusal(
        refusal(&uniform(MAX_STOPS + 1, 5), &alone(Method::AmP, 1)),
        ErrorKind::TooLarge,
        "am-p method takes at most 1000",
    );
    let matrix = Problem::from_matrix(2, vec![0.0, 1.0, 1.0, 0.0]).unwrap();
    assert_refusal(refusal(&matrix, &alone(Method::AmD, 1)), ErrorKind::Unsupported, "am-d method needs coordinates");

    let sampling = Options { sample: true, ..alone(Method::Gcn, 8) };
    assert_refusal(refusal(&uniform(20, 5), &sampling), ErrorKind::Unsupported, "can sample");
    let most_probable = Options { beam_pick: BeamPick::MostProbable, ..alone(Method::Am, 8) };
    assert_refusal(refusal(&uniform(20, 5), &most_probable), ErrorKind::Unsupported, "most probable");

    let (folder, model) = (tempfile::tempdir().unwrap(), fs::read(shipped("am")).unwrap());
    let file = folder.path().join("other.onnx");
    let quarter = |value: f32| [&value.to_le_bytes()[..], b"B\x040.25"].concat();
    for (bytes, cause) in [
        (patched(&model, b"feature_version\x12\x011", b"feature_version\x12\x017"), "feature_version \"7\""),
        (patched(&model, b"\x12\x09one-trees", b"\x12\x09two-trees"), "tourloom.hints \"two-trees\""),
        (patched(&model, b"\x12\x09one-trees", b"\x12\x09distances"), "failed to run"),
        (patched(&model, &quarter(0.25), &quarter(f32::NAN)), "not finite"),
    ] {
        fs::write(&file, bytes).unwrap();
        let options = Options { model: Some(file.clone()), ..alone(Method::Am, 1) };
        assert_refusal(refusal(&uniform(20, 6), &options), ErrorKind::Model, cause);
    }
}
