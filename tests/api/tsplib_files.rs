//! The readers against published files and lengths.

use tourloom::Problem;
use tourloom::formats::{read_line_instance, read_tour, read_tsplib_file};

use crate::data;

fn problem(file: &str) -> Problem {
    read_tsplib_file(data::path(&format!("data/tsplib/{file}"))).unwrap().problem
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn every_instance_reads_and_every_optimal_tour_has_its_published_length() {
    let optima = data::tsplib_optima();
    let mut tours = 0;
    for optimum in &optima {
        let problem = problem(&optimum.file);
        assert_eq!(problem.len(), optimum.stops, "{}", optimum.file);
        let tour = data::path("data/tsplib").join(&optimum.file).with_extension("opt.tour");
        if let Ok(text) = std::fs::read_to_string(tour) {
            assert_eq!(problem.length(&read_tour(&text).unwrap()).unwrap(), optimum.length, "{}", optimum.file);
            tours += 1;
        }
    }
    assert!(optima.len() >= 86 && tours >= 31, "only {} instances and {tours} tours", optima.len());
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn canonical_tours_have_the_lengths_that_tsplib_gives() {
    for (file, length) in [("pcb442.tsp", 221_440.0), ("gr666.tsp", 423_710.0), ("att532.tsp", 309_636.0)] {
        let problem = problem(file);
        let order: Vec<u32> = (0..problem.len() as u32).collect();
        assert_eq!(problem.length(&order).unwrap(), length, "{file}");
    }
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn reference_tours_have_their_published_mean_lengths() {
    for (stops, mean) in [(10, 2.8635), (20, 3.8448), (50, 5.6867), (100, 7.7532)] {
        let length = |line| {
            let instance = read_line_instance(line).unwrap();
            instance.problem.length(&instance.reference.unwrap()).unwrap()
        };
        let text = data::text(&format!("data/uniform/tsp{stops}.txt"));
        let measured = text.lines().map(length).sum::<f64>() / 1000.0;
        assert!((measured - mean).abs() < 1e-4, "{measured} at {stops} stops");
    }
}
