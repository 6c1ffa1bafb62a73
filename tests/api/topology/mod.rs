//! Persistence diagrams and landscapes.

mod reduction;
mod shapes;

use std::f64::consts::{PI, SQRT_2};

use rand::{RngExt, SeedableRng};
use tourloom::topology::{Complex, Diagram, diagram, diagram_of, landscapes};
use tourloom::{ErrorKind, Options, Place, Problem, Rng, TsplibRule};

const COMPLEXES: [Complex; 2] = [Complex::Rips, Complex::Cech];

/// Whether the pairs match one to one within a share of their deaths, but for those that last less than that.
fn agree(found: &[[f64; 2]], expected: &[[f64; 2]], share: f64) -> bool {
    let lasting = |[birth, death]: &[f64; 2]| death - birth > share * death;
    let mut unmatched: Vec<_> = expected.iter().filter(|pair| lasting(pair)).collect();
    found.iter().filter(|pair| lasting(pair)).all(|pair| {
        let close = |other: &&[f64; 2]| (0..2).all(|end| (pair[end] - other[end]).abs() <= share * pair[1]);
        unmatched.iter().position(close).map(|at| unmatched.swap_remove(at)).is_some()
    }) && unmatched.is_empty()
}

fn check_against_reduction(name: &str, points: &[[f64; 2]], complex: Complex) {
    let (found, expected) = (diagram(points, complex).unwrap(), reduction::diagram(points, complex));
    assert!(agree(&found.h0, &expected.h0, 1e-12), "{name}, {complex:?} H0 of {points:?}");
    assert!(agree(&found.h1, &expected.h1, 1e-12), "{name}, {complex:?} H1 of {points:?}: {:?}", found.h1);
    for pairs in [found.h0, found.h1] {
        assert!(pairs.is_sorted() && pairs.iter().all(|[birth, death]| birth < death));
    }
}

#[test]
fn small_sets_agree_with_matrix_reduction() {
    let mut rng = Rng::seed_from_u64(1);
    for (name, shape) in shapes::SHAPES {
        for count in (0..=24).cycle().take(75) {
            let points = shape(&mut rng, count);
            COMPLEXES.into_iter().for_each(|complex| check_against_reduction(name, &points, complex));
        }
    }
}

#[test]
fn holes_with_long_boundaries_agree_with_matrix_reduction() {
    let mut rng = Rng::seed_from_u64(2);
    for shape in [shapes::wavy_ring, shapes::rings] {
        let mut points = shape(&mut rng, 36);
        // Close pairs make the boundary worth thinning.
        points.extend(points.clone().iter().map(|point| point.map(|value| value + rng.random_range(-0.02..0.02))));
        check_against_reduction("long boundary", &points, Complex::Rips);
    }
}

#[test]
fn a_large_regular_polygon_dies_at_a_third_of_the_way_round() {
    let count = 20_000;
    let points: Vec<_> = (0..count).map(|index| shapes::on_circle(f64::from(index) / f64::from(count), 1.0)).collect();
    let chord = |corners: i32| 2.0 * (PI * f64::from(corners) / f64::from(count)).sin();
    assert!(agree(&diagram(&points, Complex::Rips).unwrap().h1, &[[chord(1), chord(count / 3 + 1)]], 1e-11));
    assert!(agree(&diagram(&points, Complex::Cech).unwrap().h1, &[[chord(1) / 2.0, 1.0]], 1e-11));
}

#[test]
fn a_grid_of_100_000_points_has_a_hole_in_each_cell() {
    let points: Vec<_> = (0..100_000).map(|index| [f64::from(index % 400), f64::from(index / 400)]).collect();
    for (complex, unit) in [(Complex::Rips, 1.0), (Complex::Cech, 0.5)] {
        let expected = Diagram { h0: vec![[0.0, unit]; 99_999], h1: vec![[unit, unit * SQRT_2]; 399 * 249] };
        assert!(diagram(&points, complex).unwrap() == expected);
    }
}

#[test]
fn huge_and_tiny_coordinates_scale_the_diagram() {
    let points = shapes::uniform(&mut Rng::seed_from_u64(3), 60);
    for complex in COMPLEXES {
        let plain = diagram(&points, complex).unwrap();
        for factor in [1e150, 1e-150, 1e-300] {
            let scale = |pairs: &[[f64; 2]]| pairs.iter().map(|pair| pair.map(|x| x * factor)).collect::<Vec<_>>();
            let found = diagram(&scale(&points), complex).unwrap();
            assert!(agree(&found.h0, &scale(&plain.h0), 1e-12) && agree(&found.h1, &scale(&plain.h1), 1e-12));
        }
        let with_outlier = diagram(&[&points[..], &[[1e100, -1e100]]].concat(), complex).unwrap();
        assert!(agree(&with_outlier.h1, &plain.h1, 1e-12));
    }
}

#[test]
fn places_are_measured_in_metres_on_the_ground() {
    let corners = [[60.0, 179.5, 0.0], [60.0, -179.0, 900.0], [61.0, -179.0, 0.0], [61.0, 179.5, 50.0]];
    let places = corners.map(|[latitude, longitude, altitude]| Place { latitude, longitude, altitude });
    let problem = Problem::from_places(&places).unwrap();
    let geodesics = [[1, 2], [0, 2]].map(|[from, to]| problem.leg(from, to).unwrap());
    assert!(agree(&diagram_of(&problem, Complex::Rips, &Options::default()).unwrap().h1, &[geodesics], 1e-4));
}

#[test]
fn what_is_not_on_a_plane_is_refused() {
    let far_apart = [0.0, 5.0].map(|latitude| Place { latitude, ..Place::default() });
    let in_space = [[0.0, 0.0, 0.0], [1.0, 0.0, 1.0]];
    for (problem, cause) in [
        (Problem::from_matrix(1, vec![0.0]), "matrix"),
        (Problem::from_points_3d(&in_space), "third coordinate"),
        (Problem::from_tsplib_coordinates(&in_space, TsplibRule::Geo), "sphere"),
        (Problem::from_places(&far_apart), "250 km"),
    ] {
        let error = diagram_of(&problem.unwrap(), Complex::Rips, &Options::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(diagram(&[[0.0, 0.0], [f64::NAN, 0.0]], Complex::Cech).unwrap_err().stops(), [1]);
}

#[test]
fn landscapes_follow_their_definition() {
    let pairs: Vec<_> = shapes::uniform(&mut Rng::seed_from_u64(4), 12).iter().map(|&[a, b]| [a, a + b]).collect();
    for count in [1, 5, 20] {
        let rows = landscapes(&pairs, count, 33, [-0.25, 1.75]).unwrap();
        assert_eq!(rows.len(), count * 33);
        for (index, &value) in rows.iter().enumerate() {
            let t = -0.25 + (index % 33) as f64 / 16.0;
            let mut tents: Vec<f64> = pairs.iter().map(|[birth, death]| (t - birth).min(death - t).max(0.0)).collect();
            tents.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(value, tents.get(index / 33).copied().unwrap_or(0.0));
        }
    }
}

#[test]
fn landscapes_refuse_what_makes_no_sense() {
    for (pair, count, samples, range, cause) in [
        ([0.0, 1.0], 0, 9, [0.0, 1.0], "at least 1 row"),
        ([0.0, 1.0], 1, 1, [0.0, 1.0], "2 samples"),
        ([0.0, 1.0], usize::MAX, 9, [0.0, 1.0], "past the limit"),
        ([0.0, 1.0], 1, 9, [1.0, 1.0], "range"),
        ([0.0, 1.0], 1, 9, [0.0, f64::NAN], "range"),
        ([2.0, 1.0], 1, 9, [0.0, 1.0], "[2, 1]"),
        ([0.0, f64::INFINITY], 1, 9, [0.0, 1.0], "finite"),
    ] {
        let error = landscapes(&[pair], count, samples, range).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
