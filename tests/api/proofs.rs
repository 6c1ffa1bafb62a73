//! Lower bounds and exact solves, against brute force, dynamic programming and published optima.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use tourloom::formats::{read_line_instance, read_tsplib_file};
use tourloom::{
    Bound, Cancel, Ending, ErrorKind, MAX_EXACT_STOPS, Options, Place, Problem, Rng, Solution, TsplibRule, Wind, solve,
};

use crate::cases::{Case, KINDS, Kind, Rules, Shape, is_close, kinds_and_shapes};
use crate::data;

const ALL_RULES: [Rules; 3] = [Rules::None, Rules::Planted, Rules::Sparse];

fn exact() -> Options {
    Options { exact: true, ..Options::default() }
}

fn bounded() -> Options {
    Options { bound: Bound::Always, ..Options::default() }
}

/// With no search, the proof starts from the constructed tour, which is poor and may use forbidden legs.
fn unimproved(options: Options) -> Options {
    Options { improve: false, ..options }
}

fn plain(kind: Kind, count: usize, seed: u64) -> Problem {
    Case::new(kind, Shape::Closed, Rules::None, count, seed).problem
}

/// Returns the nodes that the exact solve took.
fn check(case: &Case, optimum: Option<f64>) -> u64 {
    let label = &case.label;
    let Some(optimum) = optimum else {
        assert_eq!(solve(&case.problem, &unimproved(exact())).unwrap_err().kind(), ErrorKind::Infeasible, "{label}");
        return 0;
    };
    if let Ok(solution) = solve(&case.problem, &unimproved(bounded())) {
        let bound = solution.lower_bound.unwrap();
        assert!(bound <= optimum || (solution.optimal && is_close(bound, optimum)), "{label}: {bound} over {optimum}");
        assert_eq!(solution.optimal, bound == solution.length, "{label}");
    }
    let prove = |options: Options| {
        let solution = solve(&case.problem, &options).unwrap_or_else(|error| panic!("{label}: {error}"));
        assert_eq!(case.length(&solution.order), Some(solution.length), "{label}");
        assert!(is_close(solution.length, optimum), "{label}: {} against {optimum}", solution.length);
        assert_eq!((solution.optimal, solution.ending), (true, Ending::Proved), "{label}");
        solution.branch_nodes
    };
    prove(unimproved(exact())) + prove(Options { effort: Some(0.0), ..exact() })
}

#[test]
fn bounds_and_proofs_agree_with_brute_force() {
    for (kind, shape, seed) in kinds_and_shapes() {
        for (rules, count) in ALL_RULES.into_iter().flat_map(|rules| (1..=8).map(move |count| (rules, count))) {
            let case = Case::new(kind, shape, rules, count, seed * 100 + count as u64);
            check(&case, case.brute_force());
        }
    }
}

#[test]
fn bounds_and_proofs_agree_with_dynamic_programming() {
    let mut nodes = 0;
    for (kind, shape, seed) in kinds_and_shapes() {
        for (rules, count) in ALL_RULES.into_iter().zip([14, 13, 12]) {
            let case = Case::new(kind, shape, rules, count, seed);
            nodes += check(&case, case.dynamic_programming());
        }
    }
    assert!(nodes > 100, "only {nodes} nodes were needed, so branching and cutting were hardly tested");
}

/// These sizes need combs, branches and the k-d tree. The search is an independent witness.
#[test]
fn no_search_beats_a_proof_from_a_poor_tour() {
    let mut branched = 0;
    for (kind, shape, seed) in kinds_and_shapes().step_by(5) {
        let case = Case::new(kind, shape, ALL_RULES[seed as usize % 2], 45, seed);
        let searched = solve(&case.problem, &Options { effort: Some(3.0), ..bounded() }).unwrap();
        let proved = solve(&case.problem, &unimproved(exact())).unwrap();
        assert!(proved.optimal && case.length(&proved.order) == Some(proved.length), "{}", case.label);
        let at_most = |a: f64, b: f64| a <= b || is_close(a, b);
        assert!(at_most(proved.length, searched.length), "{}", case.label);
        assert!(at_most(searched.lower_bound.unwrap(), proved.length), "{}", case.label);
        branched += usize::from(proved.branch_nodes > 1);
    }
    assert!(branched > 0);
}

#[test]
fn the_bound_is_near_the_optimum_for_every_kind_of_cost() {
    for kind in KINDS {
        let solution = solve(&plain(kind, 150, 1), &bounded()).unwrap();
        let gap = solution.length - solution.lower_bound.unwrap();
        assert!((0.0..=0.03 * solution.length.abs()).contains(&gap), "{kind:?}: {gap} of {}", solution.length);
    }
}

#[test]
fn the_bound_crosses_moats_and_follows_lines() {
    let scattered = plain(Kind::Plane, 300, 2).plane_points().unwrap();
    let islands =
        scattered.iter().enumerate().map(|(at, [x, y])| [x + 50.0 * (at % 3) as f64, y + 30.0 * (at % 2) as f64]);
    for points in [islands.collect::<Vec<_>>(), scattered.iter().map(|[x, _]| [*x, 0.0]).collect()] {
        let solution = solve(&Problem::from_points(&points).unwrap(), &bounded()).unwrap();
        assert!(
            solution.lower_bound.unwrap() > 0.99 * solution.length,
            "{:?} of {}",
            solution.lower_bound,
            solution.length
        );
    }
}

/// The legs to the middle round to nothing, so the best route goes through it twice.
#[test]
fn a_proof_does_not_merge_repeats_under_rounding() {
    let mut points = vec![[0.0; 3]; 16];
    points.extend([[0.4, 0.0, 0.0], [-0.4, 0.0, 0.0], [0.0, 0.4, 0.0], [0.0, -0.4, 0.0]]);
    let solution = solve(&Problem::from_tsplib_coordinates(&points, TsplibRule::Euc2d).unwrap(), &exact()).unwrap();
    assert_eq!((solution.length, solution.optimal), (0.0, true));
}

/// Near a pole the mean course of a leg makes some detours pay in a wind.
#[test]
fn repeats_in_a_wind_on_the_earth_are_not_taken_as_proved_together() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..10 {
        let place = |_| Place {
            latitude: rng.random_range(70.0..90.0),
            longitude: rng.random_range(-180.0..180.0),
            altitude: 0.0,
        };
        let mut problem = Problem::from_places(&(0..6).map(place).collect::<Vec<_>>().repeat(3)).unwrap();
        problem.set_wind(Wind { airspeed: 15.0, speed: 12.0, from_degrees: 270.0 }).unwrap();
        let [merged, apart] = [exact(), unimproved(exact())].map(|options| solve(&problem, &options).unwrap());
        assert!(merged.optimal && is_close(merged.length, apart.length), "{} against {}", merged.length, apart.length);
    }
}

#[test]
fn negative_costs_that_cancel_or_cannot_be_used_do_not_stop_a_proof() {
    const COUNT: usize = 20;
    let mut rng = Rng::seed_from_u64(1);
    let costs: Vec<f64> = (0..COUNT * COUNT).map(|_| rng.random()).collect();
    let prove = |costs: Vec<f64>| {
        let mut problem = Problem::from_matrix(COUNT, costs).unwrap();
        problem.set_end(0).unwrap();
        let solution = solve(&problem, &exact()).unwrap();
        assert!(solution.optimal);
        solution.length
    };
    let optimum = prove(costs.clone());
    assert!(prove(costs.iter().map(|cost| cost - optimum / (COUNT - 1) as f64).collect()).abs() < 1e-12);
    assert!(is_close(prove([&[0.0, -1e18], &costs[2..]].concat()), optimum));
}

/// Every vertex has three edges and all degree and subtour constraints can be met, yet there is no tour.
#[test]
fn the_petersen_graph_is_proved_to_have_no_tour() {
    let mut costs = vec![f64::INFINITY; 100];
    for [a, b] in (0..5).flat_map(|at| [[at, (at + 1) % 5], [at, at + 5], [at + 5, (at + 2) % 5 + 5]]) {
        (costs[a * 10 + b], costs[b * 10 + a]) = (1.0, 1.0);
    }
    let error = solve(&Problem::from_matrix(10, costs).unwrap(), &unimproved(exact())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Infeasible);
}

#[test]
fn the_default_gives_a_bound_only_where_it_is_cheap() {
    let bound = |problem: &Problem, options: Options| solve(problem, &options).unwrap().lower_bound;
    let problem = plain(Kind::Plane, 400, 3);
    assert!(bound(&problem, Options::default()).is_some());
    for declined in [
        Options { bound: Bound::Never, ..Options::default() },
        Options { effort: Some(0.05), ..Options::default() },
        Options { stop_at: Some(1e9), ..Options::default() },
        unimproved(Options::default()),
    ] {
        assert_eq!(bound(&problem, declined), None);
    }
}

fn assert_cut_short(solution: &Solution, ending: Ending) {
    assert_eq!((solution.optimal, solution.ending), (false, ending));
    assert!((0.8..1.0).contains(&(solution.lower_bound.unwrap() / solution.length)), "{:?}", solution.lower_bound);
}

#[test]
fn a_one_way_matrix_has_a_useful_bound_with_no_time_at_all() {
    // Every leg out of a stop pays its toll, so each tour costs the sum of the tolls, and at most 9 a leg more.
    let (count, toll) = (100, |stop: usize| (1000 * stop) as f64);
    let costs = (0..count * count).map(|at| toll(at / count) + (at * at % 997 % 10) as f64).collect();
    let options = Options { time_limit: Some(Duration::ZERO), ..bounded() };
    let bound = solve(&Problem::from_matrix(count, costs).unwrap(), &options).unwrap().lower_bound.unwrap();
    assert!((0.0..=900.0).contains(&(bound - (0..count).map(toll).sum::<f64>())), "{bound}");
}

#[test]
fn a_proof_that_is_cut_short_gives_a_tour_and_a_bound() {
    let problem = plain(Kind::Plane, 1200, 4);
    for limit in [0, 300] {
        let options = Options { time_limit: Some(Duration::from_millis(limit)), ..exact() };
        let solution = solve(&problem, &options).unwrap();
        assert_eq!((solution.optimal, solution.ending), (false, Ending::TimeLimit));
        assert!((0.6..1.0).contains(&(solution.lower_bound.unwrap() / solution.length)));
    }
    assert_cut_short(&solve(&problem, &Options { stop_at: Some(26.0), ..exact() }).unwrap(), Ending::TargetReached);
}

#[test]
fn a_proof_reports_progress_and_can_be_cancelled() {
    /// The search's share of an exact solve's progress ends before this.
    const PROVING: f64 = 0.35;
    let (cancel, reports) = (Cancel::default(), Arc::new(Mutex::new(Vec::new())));
    let (flag, heard) = (cancel.clone(), reports.clone());
    let progress = Arc::new(move |progress: &tourloom::Progress| {
        heard.lock().unwrap().push(*progress);
        if progress.fraction > PROVING {
            flag.cancel();
        }
    });
    let options = Options { cancel: Some(cancel), progress: Some(progress), effort: Some(0.2), ..exact() };
    assert_cut_short(&solve(&plain(Kind::Plane, 1200, 5), &options).unwrap(), Ending::Cancelled);
    let reports = reports.lock().unwrap();
    assert!(reports.array_windows().all(|[a, b]| a.fraction <= b.fraction && b.length <= a.length * (1.0 + 1e-9)));
}

#[test]
fn past_its_limit_an_exact_solve_needs_a_time_limit() {
    let points: Vec<_> = (0..=MAX_EXACT_STOPS).map(|at| [at as f64, (at * at % 4999) as f64]).collect();
    let problem = Problem::from_points(&points).unwrap();
    let error = solve(&problem, &exact()).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("time limit"), "{error}");
    let options = Options { time_limit: Some(Duration::from_secs(600)), effort: Some(0.0), ..exact() };
    assert_cut_short(&solve(&problem, &options).unwrap(), Ending::Finished);
}

/// Each instance's name, problem and optimum.
fn tsplib(most_stops: usize) -> impl Iterator<Item = (String, Problem, f64)> {
    data::tsplib_optima().into_iter().filter(move |optimum| optimum.stops <= most_stops).map(|optimum| {
        let problem = read_tsplib_file(data::path(&format!("data/tsplib/{}", optimum.file))).unwrap().problem;
        (optimum.file, problem, optimum.length)
    })
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn tsplib_optima_are_proved() {
    for (name, problem, optimum) in tsplib(200) {
        let solution = solve(&problem, &exact()).unwrap();
        assert_eq!((solution.length, solution.optimal), (optimum, true), "{name}");
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn the_bound_is_within_a_hundredth_of_tsplib_optima() {
    let gap = |(name, problem, optimum): (String, Problem, f64)| {
        let bound = solve(&problem, &unimproved(bounded())).unwrap().lower_bound.unwrap();
        assert!(bound <= optimum && bound.fract() == 0.0, "{name}: {bound} against {optimum}");
        1.0 - bound / optimum
    };
    let gaps: Vec<f64> = tsplib(1100).map(gap).collect();
    assert!(gaps.iter().sum::<f64>() < 0.01 * gaps.len() as f64, "{gaps:?}");
}

/// `make bench-peers ARGS=published-proofs` proves all 4,000.
#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn uniform_instances_are_proved_at_concordes_length() {
    for (stops, count) in [(10, 1000), (20, 500), (50, 100), (100, 20)] {
        for line in data::text(&format!("data/uniform/tsp{stops}.txt")).lines().take(count) {
            let instance = read_line_instance(line).unwrap();
            let reference = instance.problem.length(&instance.reference.unwrap()).unwrap();
            let solution = solve(&instance.problem, &exact()).unwrap();
            // Concorde's costs were rounded to 1e-7.
            assert!(
                solution.optimal && (-1e-9 * reference..1e-7 * stops as f64).contains(&(reference - solution.length))
            );
        }
    }
}
