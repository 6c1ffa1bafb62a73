//! The learning curve of an attention model: its greedy routes on fixed uniform problems.

use std::fmt;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rand::SeedableRng;
use rayon::prelude::*;
use tourloom::Rng;
use tourloom::attention::{MAX_STOPS, Shape, Task};

use super::curriculum::{Curriculum, route_length, searched_route, shape_name};
use crate::attention::Policy;
use crate::data::shapes;

/// Training draws from seeds with a step's number in their low bits, and none comes near this.
const SEED: u64 = 1 << 31;
/// The stops decoded at once. More spread each step's overhead, and outgrow the cache.
const BATCH_STOPS: usize = 1000;
const BATCH_STOPS_ON_GPU: usize = 20_000;
/// The effort of the search that gaps are measured from.
const REFERENCE_EFFORT: f64 = 0.5;

#[derive(Args, Clone)]
pub struct Validation {
    /// The sizes of the problems behind the learning curve
    #[arg(long, value_delimiter = ',', default_value = "20,50,100", value_parser = value_parser!(u32).range(4..=MAX_STOPS as i64))]
    pub validation_stops: Vec<u32>,
    /// Their number, for each size and shape
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    pub validation_count: u32,
}

/// Sets of tasks, each with the total length of the search's routes.
#[derive(Clone)]
pub struct Exam(Vec<(Vec<Task>, f64)>);

impl fmt::Display for Exam {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "validated on {} problems for {}", self.count(), self.columns().join(","))
    }
}

impl Validation {
    /// Has closed tours and open paths, as far as the curriculum has them.
    pub fn exam(&self, curriculum: &Curriculum) -> Result<Exam> {
        curriculum.validate()?;
        let mut sets = Vec::new();
        for shape in [Shape::Closed, Shape::Open].into_iter().filter(|shape| curriculum.shapes.contains(shape)) {
            for &size in &self.validation_stops {
                let rng = &mut Rng::seed_from_u64(SEED + u64::from(size));
                let task = |_| Task { points: shapes::uniform(rng, size as usize), shape };
                let tasks: Vec<_> = (0..self.validation_count).map(task).collect();
                let searched = |task| Ok(route_length(task, &searched_route(task, REFERENCE_EFFORT)?));
                let lengths = tasks.par_iter().map(searched).collect::<Result<Vec<_>>>()?;
                sets.push((tasks, lengths.iter().sum()));
            }
        }
        ensure!(!sets.is_empty(), "--shapes needs closed or open, which the learning curve is measured on");
        Ok(Exam(sets))
    }
}

impl Exam {
    /// The tasks in all.
    pub fn count(&self) -> usize {
        self.0.iter().map(|(tasks, _)| tasks.len()).sum()
    }

    pub fn columns(&self) -> Vec<String> {
        self.0
            .iter()
            .map(|(tasks, _)| format!("{}_{}_gap", shape_name(tasks[0].shape), tasks[0].points.len()))
            .collect()
    }

    /// By how many percent the greedy routes of each set are longer than the search's.
    pub fn gaps(&self, policy: Policy) -> Result<Vec<f64>> {
        let gap = |(tasks, searched): &(Vec<Task>, f64)| {
            Ok(100.0 * (greedy_lengths(policy, tasks)?.iter().sum::<f64>() / searched - 1.0))
        };
        self.0.iter().map(gap).collect()
    }
}

/// The length of the greedy route through each of `tasks`, which have one size and shape.
pub fn greedy_lengths(policy: Policy, tasks: &[Task]) -> Result<Vec<f64>> {
    let mut lengths = Vec::new();
    let stops = if policy.weights.device.is_cuda() { BATCH_STOPS_ON_GPU } else { BATCH_STOPS };
    for batch in tasks.chunks(stops.div_ceil(tasks[0].points.len())) {
        let routes = Policy { learning: false, ..policy }.greedy_routes(batch)?;
        lengths.extend(batch.iter().zip(routes).map(|(task, route)| route_length(task, &route)));
    }
    Ok(lengths)
}
