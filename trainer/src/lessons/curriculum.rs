//! The tasks that attention models train on, which are drawn afresh for every step.

use std::fmt;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tch::{Kind, Tensor};
use tourloom::attention::{MAX_STOPS, Shape, Task};
use tourloom::{Bound, Method, Options, Problem, Rng};

use crate::attention::named;
use crate::data::shapes;

#[derive(Args, Clone)]
pub struct Curriculum {
    /// The size of the problems, or the least and the most, between which it is log-uniform
    #[arg(long, value_delimiter = ',', default_value = "10,110", value_parser = value_parser!(u32).range(4..=MAX_STOPS as i64))]
    pub stops: Vec<u32>,
    /// The shapes of the routes, in equal shares. Name one twice for more of it
    #[arg(long, value_delimiter = ',', default_value = "closed,closed,closed,closed,open,open,fixed-ends",
        value_parser = named([Shape::Closed, Shape::Open, Shape::FixedEnds], shape_name))]
    pub shapes: Vec<Shape>,
    /// The share of problems that are clusters, grids, lines and the like, and not uniform
    #[arg(long, default_value_t = 0.25)]
    pub varied: f64,
    /// The stops in a batch, whose problems have one size and shape
    #[arg(long, default_value_t = 600, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub batch_stops: u32,
    /// The batches in a step
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u32).range(1..=1000))]
    pub batches: u32,
}

pub fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Closed => "closed",
        Shape::Open => "open",
        Shape::FixedEnds => "fixed-ends",
    }
}

impl Curriculum {
    pub fn validate(&self) -> Result<()> {
        ensure!(self.stops.len() <= 2 && self.stops.is_sorted(), "--stops takes one size, or the least and the most");
        ensure!((0.0..=1.0).contains(&self.varied), "--varied must be from 0 to 1, not {}", self.varied);
        Ok(())
    }

    /// Makes the batches of each step, by calling `prepare` on the tasks of each.
    pub fn supplier<B, F>(&self, prepare: F) -> impl Fn(&mut Rng) -> Result<Vec<B>> + Sync + use<B, F>
    where
        F: Fn(Vec<Task>, &mut Rng) -> Result<B> + Sync,
    {
        let curriculum = self.clone();
        move |rng| (0..curriculum.batches).map(|_| prepare(curriculum.draw(rng), rng)).collect()
    }

    /// The tasks of one batch.
    pub fn draw(&self, rng: &mut Rng) -> Vec<Task> {
        let [least, most] = [self.stops[0], self.stops[self.stops.len() - 1]].map(f64::from);
        let size = (least * (most / least).powf(rng.random())).round();
        let shape = *self.shapes.choose(rng).expect("there is a shape");
        let task = |_| {
            let generate = if rng.random_bool(self.varied) { shapes::varied } else { shapes::uniform };
            let mut points = generate(rng, size as usize);
            points.shuffle(rng);
            Task { points, shape }
        };
        (0..(f64::from(self.batch_stops) / size).round().max(1.0) as usize).map(task).collect()
    }
}

impl fmt::Display for Curriculum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { stops, shapes, varied, batch_stops, batches } = self;
        let stops = stops.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let shapes = shapes.iter().map(|&shape| shape_name(shape)).collect::<Vec<_>>().join(",");
        write!(f, "--stops {stops} --shapes {shapes} --varied {varied} --batch-stops {batch_stops} --batches {batches}")
    }
}

/// The mean of the `losses` of a step's batches.
pub fn mean_loss(losses: impl Iterator<Item = Result<Tensor>>) -> Result<Tensor> {
    Ok(Tensor::stack(&losses.collect::<Result<Vec<_>>>()?, 0).mean(Kind::Float))
}

fn problem(task: &Task) -> Result<Problem> {
    let mut problem = Problem::from_points(&task.points)?;
    problem.set_open(task.shape != Shape::Closed);
    if task.shape != Shape::Closed {
        problem.set_start(0)?;
    }
    if task.shape == Shape::FixedEnds {
        problem.set_end(task.points.len() - 1)?;
    }
    Ok(problem)
}

/// The route that the classic search finds.
pub fn searched_route(task: &Task, effort: f64) -> Result<Vec<u32>> {
    let options = Options { method: Method::Classic, effort: Some(effort), bound: Bound::Never, ..Options::default() };
    Ok(tourloom::solve(&problem(task)?, &options)?.order)
}

pub fn route_length(task: &Task, route: &[u32]) -> f64 {
    let home = route.first().filter(|_| task.shape == Shape::Closed);
    let legs = route.iter().zip(route[1..].iter().chain(home));
    let length = |[[x, y], [to_x, to_y]]: [[f64; 2]; 2]| ((x - to_x).powi(2) + (y - to_y).powi(2)).sqrt();
    legs.map(|(&from, &to)| length([from, to].map(|stop| task.points[stop as usize]))).sum()
}
