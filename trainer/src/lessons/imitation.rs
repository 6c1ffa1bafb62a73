//! An attention model learns to follow the routes of the classic search.

use anyhow::Result;
use rand::RngExt;
use rayon::prelude::*;
use tch::{Kind, Tensor};
use tourloom::Rng;
use tourloom::attention::{Inputs, Rollout, Shape, Task};

use super::curriculum::{mean_loss, searched_route};
use super::validation::Exam;
use super::{Curriculum, Lesson};
use crate::attention::{Attention, Policy, Step};
use crate::network::Network;
use crate::ops::Weights;

/// The effort of the search that labels. More gives truer labels and fewer of them in the same time.
const LABEL_EFFORT: f64 = 0.1;
/// A closed tour is followed from this many stops, in alternate directions. They share one encoding.
const STARTS: usize = 4;

pub struct Imitation {
    pub model: Attention,
    pub curriculum: Curriculum,
    pub exam: Exam,
}

/// One batch, and the routes to follow through it.
pub struct Labelled {
    inputs: Inputs,
    routes: Vec<Vec<u32>>,
}

impl Labelled {
    fn new(model: Attention, tasks: Vec<Task>, rng: &mut Rng) -> Result<Self> {
        let labels = tasks.par_iter().map(|task| searched_route(task, LABEL_EFFORT)).collect::<Result<Vec<_>>>()?;
        // AM-D also meets what is left at each later encoding.
        let stride = tasks[0].steps_per_encoding(model.kind);
        let taken = stride * rng.random_range(0..tasks[0].steps().div_ceil(stride));
        let (tasks, labels): (Vec<_>, Vec<_>) =
            tasks.into_iter().zip(labels).map(|labelled| after(taken, labelled)).unzip();

        let (shape, steps) = (tasks[0].shape, tasks[0].steps());
        let routes: Vec<Vec<u32>> = match shape {
            Shape::Closed => labels.iter().flat_map(|tour| ways_round(tour, rng)).collect(),
            _ => labels.iter().map(|path| path[..=steps].to_vec()).collect(),
        };
        let rollouts: Vec<_> = routes.iter().map(|route| Rollout { start: Some(route[0]), sampled: false }).collect();
        Ok(Self { inputs: model.inputs(&tasks, &rollouts)?, routes })
    }

    /// The mean cross-entropy of a step.
    fn loss(&self, policy: Policy) -> Result<Tensor> {
        let (encoded, routes, steps) = (policy.encode(&self.inputs), &self.routes, self.routes[0].len() - 1);
        let all: Vec<_> =
            (0..routes.len()).flat_map(|rollout| (0..steps).map(move |number| Step { rollout, number })).collect();
        Ok(-encoded.log_probabilities(routes, &all)?.mean(Kind::Float))
    }
}

/// What is left of a task and its route after `taken` steps.
fn after(taken: usize, (task, route): (Task, Vec<u32>)) -> (Task, Vec<u32>) {
    if taken == 0 {
        return (task, route);
    }
    let (remainder, numbers) = task.remainder(&route[..=taken]);
    let renumbered = |stop: &u32| numbers.iter().position(|number| number == stop).expect("it remains") as u32;
    (remainder, route[taken..].iter().map(renumbered).collect())
}

fn ways_round(tour: &[u32], rng: &mut Rng) -> [Vec<u32>; STARTS] {
    let mut tour = tour.to_vec();
    [(); STARTS].map(|()| {
        let start = rng.random_range(0..tour.len());
        tour.reverse();
        tour.rotate_left(start);
        tour.clone()
    })
}

impl Lesson for Imitation {
    type Material = Vec<Labelled>;

    fn network(&self) -> Network {
        Network::Attention(self.model)
    }

    fn recipe(&self) -> String {
        format!("{} {} by imitation", self.curriculum, self.exam)
    }

    fn supplier(&self) -> impl Fn(&mut Rng) -> Result<Self::Material> + Sync + use<> {
        let model = self.model;
        self.curriculum.supplier(move |tasks, rng| Labelled::new(model, tasks, rng))
    }

    fn loss(&mut self, weights: &Weights, batches: Self::Material, _: &mut Rng) -> Result<Tensor> {
        mean_loss(batches.iter().map(|batch| batch.loss(Policy { model: self.model, weights, learning: true })))
    }

    fn columns(&self) -> Vec<String> {
        self.exam.columns()
    }

    fn review(&mut self, weights: &Weights, _: &mut Rng) -> Result<Vec<f64>> {
        self.exam.gaps(Policy { model: self.model, weights, learning: false })
    }
}
