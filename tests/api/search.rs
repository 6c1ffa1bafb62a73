//! The quality of the search, and the ways to end it.

use std::f64::consts::TAU;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tourloom::{Cancel, Ending, Method, Options, Problem, Progress, Rng, formats, solve};

use crate::cases::{Kind, costs, is_close};
use crate::data;

fn uniform(count: usize) -> Problem {
    costs(Kind::Plane, count, &mut Rng::seed_from_u64(5))
}

#[test]
fn degenerate_layouts_reach_their_known_optimum() {
    let line = |step: [f64; 2]| (0..500).map(|at| step.map(|value| value * f64::from(at))).collect::<Vec<_>>();
    let ring = |radius: f64| {
        (0..500)
            .map(|at| (TAU * f64::from(at) / 500.0).sin_cos())
            .map(|(y, x)| [x * radius, y * radius])
            .collect::<Vec<_>>()
    };
    let grid = |repeats| (0..400 * repeats).map(|at| [f64::from(at % 20), f64::from(at / 20 % 20)]).collect::<Vec<_>>();
    let polygon = 1000.0 * (TAU / 1000.0).sin();
    for (mut points, optimum) in [
        (vec![[3.0, 4.0]; 500], 0.0),
        (line([0.0, 1.0]), 998.0),
        (line([0.3, 0.4]), 499.0),
        (ring(1.0), polygon),
        (ring(1e-100), polygon * 1e-100),
        (ring(1e140), polygon * 1e140),
        (grid(1), 400.0),
        (grid(15), 400.0),
        (grid(1).iter().map(|point| point.map(|value| value + 1e15)).collect(), 400.0),
    ] {
        points.shuffle(&mut Rng::seed_from_u64(1));
        let length = solve(&Problem::from_points(&points).unwrap(), &Options::default()).unwrap().length;
        assert!(is_close(length, optimum), "{length} against {optimum}");
    }
}

#[test]
fn clusters_are_solved_as_well_from_a_matrix_or_repeated() {
    let mut rng = Rng::seed_from_u64(2);
    let towns: Vec<[f64; 2]> = (0..40).map(|_| rng.random()).collect();
    let length = |problem: &Problem| solve(problem, &Options::default()).unwrap().length;
    let between_towns = length(&Problem::from_points(&towns).unwrap());
    for spread in [0.0, 1e-7] {
        let points: Vec<_> =
            (0..600).map(|at| towns[at % 40].map(|value| value + spread * rng.random::<f64>())).collect();
        let located = Problem::from_points(&points).unwrap();
        let matrix =
            Problem::from_matrix(600, (0..600 * 600).map(|at| located.leg(at / 600, at % 600).unwrap()).collect());
        for problem in [located, matrix.unwrap()] {
            assert!(length(&problem) < between_towns * 1.001, "spread {spread}");
        }
    }
}

#[test]
fn auto_takes_no_model_unasked_and_one_that_is_interrupted_leaves_a_tour() {
    let cancel = Cancel::default();
    cancel.cancel();
    let long = Options { cancel: Some(cancel), time_limit: Some(Duration::from_secs(100)), ..Options::default() };
    let problem = uniform(5000);
    let alone = solve(&problem, &long).unwrap();
    assert_eq!(alone.method, Method::Classic);
    for improve in [true, false] {
        let guided = solve(&problem, &Options { method: Method::Gcn, improve, ..long.clone() }).unwrap();
        assert_eq!((guided.method, &guided.order), (Method::Gcn, &alone.order));
    }
}

#[test]
fn a_large_open_path_is_searched_as_well_as_a_tour() {
    let (mut problem, options) = (uniform(10_000), Options { effort: Some(0.15), ..Options::default() });
    let tour = solve(&problem, &options).unwrap().length;
    problem.set_open(true);
    assert!(solve(&problem, &options).unwrap().length < tour * 1.003);
}

#[test]
fn progress_on_one_way_costs_is_in_those_costs() {
    let problem = costs(Kind::TownInWind, 1500, &mut Rng::seed_from_u64(1));
    let heard = Arc::new(Mutex::new(Vec::new()));
    let lengths = heard.clone();
    let progress = move |progress: &Progress| lengths.lock().unwrap().push(progress.length);
    let options = Options { progress: Some(Arc::new(progress)), effort: Some(0.3), ..Options::default() };
    let length = solve(&problem, &options).unwrap().length;
    assert!(heard.lock().unwrap().iter().all(|&heard| heard.is_finite() && heard >= length * (1.0 - 1e-6)));
}

#[test]
fn the_same_seed_and_threads_give_the_same_tour() {
    for (count, effort, threads) in [(400, 1.0, 1), (400, 1.0, 3), (3000, 0.05, 2)] {
        let order = |seed| {
            solve(&uniform(count), &Options { seed, threads, effort: Some(effort), ..Options::default() })
                .unwrap()
                .order
        };
        assert_eq!(order(7), order(7));
        assert!(count < 1000 || order(7) != order(8));
    }
}

#[test]
fn each_limit_ends_the_solve_and_is_named() {
    let problem = uniform(2000);
    let endless = Options { effort: Some(1e9), ..Options::default() };
    let greedy = solve(&problem, &Options { improve: false, ..Options::default() }).unwrap();
    assert_eq!(greedy.ending, Ending::Finished);

    let target = greedy.length * 0.9;
    let reached = solve(&problem, &Options { stop_at: Some(target), ..endless.clone() }).unwrap();
    assert!(reached.ending == Ending::TargetReached && reached.length <= target);

    for limit in [Duration::ZERO, Duration::from_millis(30)] {
        let timed = solve(&problem, &Options { time_limit: Some(limit), ..Options::default() }).unwrap();
        assert!(timed.ending == Ending::TimeLimit && timed.length <= greedy.length);
    }

    let (cancel, heard) = (Cancel::default(), Arc::new(Mutex::new(Vec::new())));
    let (flag, lengths) = (cancel.clone(), heard.clone());
    let progress = move |progress: &Progress| {
        let mut lengths = lengths.lock().unwrap();
        lengths.push(progress.length);
        if lengths.len() == 3 {
            flag.cancel();
        }
    };
    let cancelled =
        solve(&problem, &Options { progress: Some(Arc::new(progress)), cancel: Some(cancel), threads: 2, ..endless })
            .unwrap();
    let heard = heard.lock().unwrap();
    assert_eq!(cancelled.ending, Ending::Cancelled);
    assert!(is_close(heard[0], greedy.length) && heard.last() == Some(&cancelled.length));
    assert!(heard.is_sorted_by(|a, b| a >= b || is_close(*a, *b)));
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn tsplib_instances_come_near_their_optimum() {
    for optimum in data::tsplib_optima().iter().filter(|optimum| optimum.stops <= 1100) {
        let problem = formats::read_tsplib_file(data::path(&format!("data/tsplib/{}", optimum.file))).unwrap().problem;
        for method in
            [Method::Classic, Method::Gcn].into_iter().take(if problem.plane_points().is_some() { 2 } else { 1 })
        {
            let options =
                Options { method, effort: Some(10.0), stop_at: Some(optimum.length * 1.002), ..Options::default() };
            let length = solve(&problem, &options).unwrap().length;
            assert!(
                (optimum.length..=optimum.length * 1.002).contains(&length),
                "{} by {method:?}: {length}",
                optimum.file
            );
        }
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn open_paths_come_near_their_optimum() {
    for count in [10, 20, 50] {
        let optimum: f64 = data::text(&format!("data/uniform/path{count}.txt"))
            .lines()
            .map(|line| line.trim().parse::<f64>().unwrap())
            .sum();
        let length = |line| {
            let mut problem = formats::read_line_instance(line).unwrap().problem;
            problem.set_open(true);
            problem.set_start(0).unwrap();
            solve(&problem, &Options::default()).unwrap().length
        };
        let gap = data::text(&format!("data/uniform/tsp{count}.txt")).lines().map(length).sum::<f64>() / optimum - 1.0;
        assert!((-1e-6..=5e-4).contains(&gap), "{count} stops: {gap}");
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn default_settings_come_within_a_hundredth_of_a_percent_at_100_stops() {
    let (mut found, mut optimum) = (0.0, 0.0);
    for line in data::text("data/uniform/tsp100.txt").lines() {
        let formats::LineInstance { problem, reference, .. } = formats::read_line_instance(line).unwrap();
        found += solve(&problem, &Options::default()).unwrap().length;
        optimum += problem.length(&reference.unwrap()).unwrap();
    }
    assert!(found / optimum - 1.0 < 1e-4, "{found} against {optimum}");
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn populations_find_the_optimum_of_drilling_patterns_on_any_threads() {
    for (file, threads) in [("fl1400.tsp", 1), ("rl1889.tsp", 2), ("pr2392.tsp", 3)] {
        let optimum = data::tsplib_optima().into_iter().find(|optimum| optimum.file == file).unwrap().length;
        let problem = formats::read_tsplib_file(data::path(&format!("data/tsplib/{file}"))).unwrap().problem;
        let options = Options { effort: Some(30.0), stop_at: Some(optimum), threads, ..Options::default() };
        assert_eq!(solve(&problem, &options).unwrap().length, optimum, "{file}");
    }
}

#[test]
fn paths_along_a_line_reach_their_known_optimum() {
    let mut rng = Rng::seed_from_u64(3);
    for count in [20, 27, 40, 60, 90, 300].repeat(6) {
        let places: Vec<f64> = (0..count).map(|_| rng.random()).collect();
        let mut problem =
            Problem::from_points(&places.iter().map(|&x| [3.0 * x, 4.0 * x]).collect::<Vec<_>>()).unwrap();
        problem.set_open(true);
        problem.set_start(0).unwrap();
        problem.set_end(1).unwrap();
        let span = places.iter().fold(0.0, |most, &x| x.max(most)) - places.iter().fold(1.0, |least, &x| x.min(least));
        // All but the stretch between the ends is passed twice.
        let optimum = 5.0 * (2.0 * span - (places[0] - places[1]).abs());
        let length = solve(&problem, &Options::default()).unwrap().length;
        assert!(is_close(length, optimum), "{count} stops: {length} against {optimum}");
    }
}

#[test]
fn a_target_of_exactly_the_best_length_is_reached_on_the_earth() {
    for seed in 0..10 {
        let problem = costs(Kind::TownInWind, 30, &mut Rng::seed_from_u64(seed));
        let stop_at = Some(solve(&problem, &Options::default()).unwrap().length);
        assert_eq!(solve(&problem, &Options { stop_at, ..Options::default() }).unwrap().ending, Ending::TargetReached);
    }
}
