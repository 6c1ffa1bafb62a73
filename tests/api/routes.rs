//! Every route shape with every kind of cost, against brute force.

use rand::{RngExt, SeedableRng};
use tourloom::{ErrorKind, Method, Options, Place, Problem, Rng, solve};

use crate::cases::{Case, Kind, Rules, Shape, is_close, kinds_and_shapes};

const ALL_RULES: [Rules; 3] = [Rules::None, Rules::Planted, Rules::Sparse];

fn assert_optimal(case: &Case, optimum: Option<f64>) {
    match (solve(&case.problem, &Options::default()), optimum) {
        (Ok(solution), Some(optimum)) => {
            assert_eq!(case.length(&solution.order), Some(solution.length), "{}", case.label);
            assert!(is_close(solution.length, optimum), "{}: {} against {optimum}", case.label, solution.length);
        }
        (Err(error), None) => {
            let certain = error.kind() == ErrorKind::Infeasible && error.to_string().contains("infeasible");
            assert!(
                certain || (case.problem.len() > 15 && error.kind() == ErrorKind::NoRouteFound),
                "{}: {error}",
                case.label
            );
        }
        (found, optimum) => panic!("{}: {found:?} against {optimum:?}", case.label),
    }
}

#[test]
fn up_to_nine_stops_match_brute_force() {
    for (kind, shape, seed) in kinds_and_shapes() {
        for (rules, count) in ALL_RULES.into_iter().flat_map(|rules| (1..=9).map(move |count| (rules, count))) {
            let case = Case::new(kind, shape, rules, count, seed * 100 + count as u64);
            assert_optimal(&case, case.brute_force());
        }
    }
}

#[test]
fn a_proof_does_not_depend_on_the_time_limit() {
    for seed in 0..100 {
        let case = Case::new(Kind::Sentinels, Shape::Open, Rules::None, 6, seed);
        let solution =
            solve(&case.problem, &Options { time_limit: Some(Default::default()), ..Options::default() }).unwrap();
        assert!(solution.optimal && is_close(solution.length, case.brute_force().unwrap()), "{}", case.label);
    }
}

/// Smaller problems may be solved by dynamic programming themselves.
#[test]
fn the_search_matches_dynamic_programming() {
    for (kind, shape, seed) in kinds_and_shapes() {
        let case = Case::new(kind, shape, ALL_RULES[(seed + seed / 6) as usize % 3], 17, seed);
        assert_optimal(&case, case.dynamic_programming());
    }
}

#[test]
fn every_method_gives_a_valid_route_or_says_why_not() {
    for (kind, shape, seed) in kinds_and_shapes() {
        for (count, rules) in
            [(1, Rules::None), (2, Rules::None), (3, Rules::Planted), (30, Rules::None), (70, Rules::Planted)]
        {
            let case = Case::new(kind, shape, rules, count, seed);
            for (method, improve) in
                [(Method::Classic, false), (Method::Classic, true), (Method::Gcn, false), (Method::Gcn, true)]
            {
                let options = Options {
                    method,
                    improve,
                    effort: Some(0.1),
                    width: (!improve).then_some(4),
                    ..Options::default()
                };
                match solve(&case.problem, &options) {
                    Ok(solution) => assert_eq!(
                        (case.length(&solution.order), solution.method),
                        (Some(solution.length), method),
                        "{}",
                        case.label
                    ),
                    Err(error) if case.problem.plane_points().is_none() && method == Method::Gcn => {
                        assert!(error.to_string().contains("matrix"))
                    }
                    Err(error) => assert!(
                        error.kind() == ErrorKind::NoRouteFound && !improve && rules != Rules::None,
                        "{}: {error}",
                        case.label
                    ),
                }
            }
        }
    }
}

#[test]
fn the_result_is_never_worse_than_the_tour_given() {
    for (kind, shape, seed) in kinds_and_shapes() {
        let mut case = Case::new(kind, shape, Rules::Planted, 40, seed);
        let good = solve(&case.problem, &Options::default()).unwrap().order;
        for given in [case.planted.clone(), good] {
            case.problem.set_initial_order(&given).unwrap();
            let solution =
                solve(&case.problem, &Options { improve: seed % 2 == 0, effort: Some(0.0), ..Options::default() })
                    .unwrap();
            assert!(case.length(&solution.order).unwrap() <= case.length(&given).unwrap(), "{}", case.label);
        }
    }
}

#[test]
fn a_given_tour_of_the_wrong_shape_is_not_returned() {
    let mut case = Case::new(Kind::Plane, Shape::Open, Rules::None, 30, 1);
    let free = solve(&case.problem, &Options::default()).unwrap().order;
    case.problem.set_start(free[15] as usize).unwrap();
    case.problem.set_initial_order(&free).unwrap();
    assert_eq!(solve(&case.problem, &Options::default()).unwrap().order[0], free[15]);
}

#[test]
fn required_legs_that_leave_no_choice_are_followed() {
    for shape in [Shape::Closed, Shape::FromTo] {
        let mut case = Case::new(Kind::Plane, shape, Rules::None, 40, 2);
        case.planted.windows(2).for_each(|leg| case.problem.require_leg(leg[0] as usize, leg[1] as usize).unwrap());
        let length = solve(&case.problem, &Options::default()).unwrap().length;
        assert!(is_close(length, case.length(&case.planted).unwrap()));
    }
}

/// Each stop's exit lies just beside the next one's entry, and far from its own.
#[test]
fn far_exits_lead_to_the_entries_beside_them() {
    let mut rng = Rng::seed_from_u64(1);
    for count in [100, 2100] {
        let mut place = |_| Place {
            latitude: rng.random_range(-80.0..80.0),
            longitude: rng.random_range(-180.0..180.0),
            altitude: 0.0,
        };
        let places: Vec<Place> = (0..count).map(&mut place).collect();
        let mut problem = Problem::from_places(&places).unwrap();
        for stop in 0..count {
            let next = places[(stop + 1) % count];
            problem.set_exit(stop, [next.latitude + 1e-3, next.longitude, 0.0]).unwrap();
        }
        let solution = solve(&problem, &Options { improve: false, ..Options::default() }).unwrap();
        assert!(solution.order.into_iter().eq(0..count as u32), "{count} stops");
    }
}

/// Steps of seven are free, but one required step of one leaves room for none of them.
#[test]
fn construction_of_a_one_way_route_allows_for_required_legs() {
    const COUNT: usize = 31;
    let cost = |at: usize| match (at % COUNT + COUNT - at / COUNT) % COUNT {
        7 => 0.0,
        1 => 1.0,
        _ => 100.0,
    };
    let mut problem = Problem::from_matrix(COUNT, (0..COUNT * COUNT).map(cost).collect()).unwrap();
    problem.require_leg(0, 1).unwrap();
    assert_eq!(solve(&problem, &Options { improve: false, ..Options::default() }).unwrap().length, 31.0);
}

#[test]
fn contradictions_are_refused_with_their_cause() {
    let refusal = |constrain: &dyn Fn(&mut Problem) -> tourloom::Result<()>| {
        let mut problem = Case::new(Kind::Plane, Shape::Closed, Rules::None, 20, 3).problem;
        constrain(&mut problem).unwrap();
        let error = solve(&problem, &Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Infeasible);
        error.to_string()
    };
    let require =
        |problem: &mut Problem, edges: &[[usize; 2]]| edges.iter().try_for_each(|&[a, b]| problem.require_edge(a, b));
    assert!(refusal(&|problem| require(problem, &[[0, 1], [1, 2], [2, 0]])).contains("sub-loop"));
    assert!(
        refusal(&|problem| require(problem, &[[5, 1], [5, 2], [5, 3]])).contains("more legs are required at stop 5")
    );
    assert!(
        refusal(&|problem| problem.set_start(1).and(problem.set_end(2)).and(require(problem, &[[1, 2]])))
            .contains("start to the end")
    );
    assert!(
        refusal(&|problem| problem.require_leg(1, 2).and(problem.forbid_leg(1, 2)))
            .contains("both required and forbidden")
    );
    assert!(
        refusal(&|problem| (1..20).try_for_each(|from| problem.forbid_leg(from, 0)))
            .contains("stop 0 has too few allowed legs")
    );
    assert!(
        refusal(&|problem| (0..100).try_for_each(|leg| problem.forbid_leg(leg / 10, 10 + leg % 10)))
            .contains("no allowed legs lead")
    );
}
