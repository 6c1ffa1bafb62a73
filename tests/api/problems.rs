//! Costs against known values, and refusals of bad input.

use tourloom::{ErrorKind, Options, Place, Problem, Wind, solve};

use crate::cases::is_close;

fn place(latitude: f64, longitude: f64, altitude: f64) -> Place {
    Place { latitude, longitude, altitude }
}

#[test]
fn geodesics_match_known_lengths() {
    let leg = |a, b| Problem::from_places(&[a, b]).unwrap().leg(0, 1).unwrap();
    assert!((leg(place(0.0, 179.0, 0.0), place(0.0, -179.0, 0.0)) - 222_638.982).abs() < 1e-3);
    // WGS84's quarter meridian.
    assert!((leg(place(0.0, 10.0, 0.0), place(90.0, -70.0, 0.0)) - 10_001_965.729).abs() < 1e-3);
    assert!(is_close(leg(place(0.0, 0.0, 0.0), place(0.0, 1.0, 5000.0)), 111_319.490_793_273_6_f64.hypot(5000.0)));
}

#[test]
fn flight_time_follows_the_wind_triangle() {
    let west_wind = Wind { airspeed: 5.0, speed: 3.0, from_degrees: 270.0 };
    let mut flat = Problem::from_points(&[[0.0, 0.0], [80.0, 0.0], [0.0, 80.0]]).unwrap();
    let mut round =
        Problem::from_places(&[place(0.0, 180.0, 0.0), place(0.0, -179.0, 0.0), place(1.0, 180.0, 0.0)]).unwrap();
    for problem in [&mut flat, &mut round] {
        let legs = [(0, 1, 8.0), (1, 0, 2.0), (0, 2, 4.0), (2, 0, 4.0)];
        let lengths = legs.map(|(from, to, _)| problem.leg(from, to).unwrap());
        problem.set_wind(west_wind).unwrap();
        for ((from, to, ground_speed), length) in legs.into_iter().zip(lengths) {
            assert!(is_close(problem.leg(from, to).unwrap(), length / ground_speed), "{from} to {to}");
        }
    }
}

#[test]
fn a_survey_is_left_at_its_exit_and_costs_its_own_length() {
    let mut problem = Problem::from_points(&[[0.0, 0.0], [3.0, 0.0]]).unwrap();
    problem.set_exit(1, [3.0, 4.0, 0.0]).unwrap();
    problem.set_stop_cost(1, 100.0).unwrap();
    assert_eq!(solve(&problem, &Options::default()).unwrap().length, 108.0);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let two = || Problem::from_points(&[[0.0, 0.0], [1.0, 1.0]]).unwrap();
    let with = |options| solve(&two(), &options).err();
    for (error, cause) in [
        (Problem::from_points(&[]).err(), "no stops"),
        (Problem::from_points(&[[0.0, 0.0], [1.0, f64::NAN]]).err(), "y coordinate of stop 1 is not a number"),
        (Problem::from_points(&[[f64::NEG_INFINITY, 0.0]]).err(), "x coordinate of stop 0 is infinite"),
        (Problem::from_points(&[[1e200, 0.0]]).err(), "past the limit"),
        (Problem::from_places(&[place(91.0, 0.0, 0.0)]).err(), "may be swapped"),
        (Problem::from_matrix(2, vec![0.0; 3]).err(), "needs 4 costs"),
        (Problem::from_matrix(2, vec![0.0, f64::NAN, 1.0, 0.0]).err(), "from stop 0 to stop 1 is not a number"),
        (two().set_start(2).err(), "cannot start at stop 2"),
        (two().set_wind(Wind { airspeed: 10.0, speed: 10.0, from_degrees: 0.0 }).err(), "below the airspeed"),
        (two().set_initial_order(&[1, 1]).err(), "stop 1 twice"),
        (with(Options { threads: 0, ..Options::default() }), "threads"),
        (with(Options { effort: Some(f64::NAN), ..Options::default() }), "effort"),
    ] {
        let error = error.expect(cause);
        assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains(cause), "{error} lacks {cause}");
    }
    assert_eq!(Problem::from_matrix(usize::MAX, Vec::new()).unwrap_err().kind(), ErrorKind::TooLarge);
}
