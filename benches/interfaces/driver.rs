//! As `driver.c`, through the Rust interface.

use std::io::Read;
use std::time::Instant;

use tourloom::topology::{Complex, diagram};
use tourloom::{Bound, Method, Options, Place, Problem, Result, Wind};

fn run(feature: &str, numbers: &[f64], count: usize) -> Result<f64> {
    let points = numbers.as_chunks().0;
    let place = |&[latitude, longitude]: &[f64; 2]| Place { latitude, longitude, altitude: 0.0 };
    let mut problem = match feature {
        "persistence" => return Ok(diagram(points, Complex::Rips)?.h1.len() as f64),
        "matrix" => Problem::from_matrix(count, numbers.to_vec()),
        "places" => Problem::from_places(&points.iter().map(place).collect::<Vec<_>>()),
        _ => Problem::from_points(points),
    }?;
    let mut options = Options::default();
    match feature {
        "end" => problem.set_end(1)?,
        "wind" => problem.set_wind(Wind { airspeed: 3.0, speed: 1.0, from_degrees: 90.0 })?,
        "range" => problem.set_range(3.0)?,
        "budget" => problem.set_budget(3.0)?,
        "bound" => options.bound = Bound::Always,
        "exact" => options.exact = true,
        "gcn" => options.method = Method::Gcn,
        "am" => options.method = Method::Am,
        _ => {}
    }
    Ok(tourloom::solve(&problem, &options)?.length)
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let words: Vec<String> = std::env::args().collect();
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
    let (count, mut quickest, mut result) = (words[2].parse()?, f64::INFINITY, f64::NAN);
    for _ in 0..words[3].parse::<u32>()? {
        let began = Instant::now();
        result = run(&words[1], &numbers, count)?;
        quickest = quickest.min(began.elapsed().as_secs_f64());
    }
    println!("{quickest} {result}");
    Ok(())
}
