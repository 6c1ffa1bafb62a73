//! REINFORCE (Williams 1992): an attention model samples routes, and makes those that beat a baseline more likely.

use std::ops::Range;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rand::RngExt;
use tch::Tensor;
use tourloom::Rng;
use tourloom::attention::{Inputs, Kind, Rollout, Shape, Task, roll_out};

use super::baseline::{Baseline, BaselineKind};
use super::curriculum::mean_loss;
use super::validation::Exam;
use super::{Curriculum, Lesson, route_length};
use crate::attention::{Attention, Policy, Step};
use crate::network::{Network, word};
use crate::ops::Weights;

/// The gradient of a task comes from at most this many rollouts' worth of steps. More are truer, and slower.
const SCORED_ROLLOUTS: usize = 3;
/// Gives every step some chance to be drawn.
const LEAST_SIZE: f64 = 1e-9;

#[derive(Args, Clone, Copy)]
pub struct Rollouts {
    /// What a sampled route is compared with
    #[arg(long, default_value = "shared")]
    pub baseline: BaselineKind,
    /// The routes sampled for each problem [default: 1, or for the shared baseline 32, and 4 with AM-D]
    #[arg(long, value_parser = value_parser!(u32).range(1..=1024))]
    pub rollouts: Option<u32>,
}

impl Rollouts {
    /// AM-D encodes again for each rollout, and keeps every encoding until the step ends.
    fn count(self, model: Attention) -> usize {
        let shared = if model.kind == Kind::AmD { 4 } else { 32 };
        self.rollouts.unwrap_or(if self.baseline == BaselineKind::Shared { shared } else { 1 }) as usize
    }
}

/// One batch, with the inputs of its first encoding.
pub struct Posed {
    tasks: Vec<Task>,
    rollouts: Vec<Rollout>,
    inputs: Inputs,
}

pub struct Reinforce {
    model: Attention,
    curriculum: Curriculum,
    rollouts: Rollouts,
    baseline: Baseline,
    exam: Exam,
}

impl Reinforce {
    pub fn new(model: Attention, curriculum: Curriculum, rollouts: Rollouts, exam: Exam) -> Result<Self> {
        let enough = rollouts.baseline != BaselineKind::Shared || rollouts.count(model) > 1;
        ensure!(enough, "the shared baseline needs --rollouts of 2 or more");
        Ok(Self { model, curriculum, rollouts, baseline: Baseline::new(rollouts.baseline), exam })
    }

    fn batch_loss(&self, weights: &Weights, Posed { tasks, rollouts, inputs }: Posed, rng: &mut Rng) -> Result<Tensor> {
        let (policy, share) = (Policy { model: self.model, weights, learning: true }, self.rollouts.count(self.model));
        let (mut first, mut encodings) = (Some(inputs), Vec::new());
        let decode = |tasks: &[Task], rollouts: &[Rollout], steps| {
            let inputs =
                first.take().map_or_else(|| self.model.inputs(tasks, rollouts), Ok)?.with_steps(steps, rollouts, rng);
            let encoded = policy.encode(&inputs);
            let (stretches, probabilities): (Vec<_>, Vec<_>) =
                encoded.decode(&inputs)?.into_iter().map(|decoded| (decoded.route, decoded.probabilities)).unzip();
            encodings.push((encoded, inputs.starts.dim().2, stretches.clone(), probabilities));
            anyhow::Ok(stretches)
        };
        let routes = roll_out(self.model.kind, &tasks, &rollouts, || false, decode)?;
        let lengths: Vec<f32> =
            routes.iter().enumerate().map(|(at, route)| route_length(&tasks[at / share], route) as f32).collect();
        let lengths = Tensor::from_slice(&lengths).view([-1, share as i64]).to(weights.device);
        let (advantages, mut loss) = self.baseline.advantages(policy, &tasks, &lengths)?;
        let advantages = Vec::<f32>::try_from(advantages.view(-1))?;
        for (encoded, share, stretches, probabilities) in encodings {
            let shares = (0..routes.len()).step_by(share).map(|first| first..first + share);
            let (steps, factors): (Vec<_>, Vec<_>) =
                shares.flat_map(|rollouts| telling_steps(rollouts, &advantages, &probabilities, rng.random())).unzip();
            let factors = Tensor::from_slice(&factors).to(weights.device);
            loss += encoded.log_probabilities(&stretches, &steps)?.dot(&factors) / routes.len() as f64;
        }
        Ok(loss)
    }
}

/// Steps of one task's `rollouts`, and factors that make their gradients sum on average to that of all its steps.
///
/// A step that was all but certain has next to no gradient. So where there are too many, they are drawn by the size of
/// theirs, at even spaces from `offset`.
fn telling_steps(
    rollouts: Range<usize>,
    advantages: &[f32],
    probabilities: &[Vec<f32>],
    offset: f64,
) -> Vec<(Step, f32)> {
    let length = probabilities[rollouts.start].len();
    let steps = rollouts.clone().flat_map(|rollout| (0..length).map(move |number| Step { rollout, number }));
    if rollouts.len() <= SCORED_ROLLOUTS {
        return steps.map(|step| (step, advantages[step.rollout])).collect();
    }
    let size = |step: Step| {
        f64::from(advantages[step.rollout].abs() * (1.0 - probabilities[step.rollout][step.number])) + LEAST_SIZE
    };
    let count = SCORED_ROLLOUTS * length;
    let space = steps.clone().map(size).sum::<f64>() / count as f64;
    let (mut drawn, mut reached) = (Vec::with_capacity(count), 0.0);
    for step in steps {
        reached += size(step) / space;
        let due = ((reached + offset) as usize).clamp(drawn.len(), count);
        drawn.resize(due, (step, advantages[step.rollout] * (space / size(step)) as f32));
    }
    drawn.resize(count, (Step { rollout: rollouts.start, number: 0 }, 0.0));
    drawn
}

impl Lesson for Reinforce {
    type Material = Vec<Posed>;

    fn network(&self) -> Network {
        Network::Attention(self.model)
    }

    fn recipe(&self) -> String {
        let Self { curriculum, rollouts, exam, .. } = self;
        format!("{curriculum} {exam} --baseline {} --rollouts {}", word(&rollouts.baseline), rollouts.count(self.model))
    }

    fn prepare(&mut self, weights: &Weights) -> Result<Vec<(String, Tensor)>> {
        self.baseline.prepare(Policy { model: self.model, weights, learning: false })
    }

    fn supplier(&self) -> impl Fn(&mut Rng) -> Result<Self::Material> + Sync + use<> {
        let (model, share) = (self.model, self.rollouts.count(self.model));
        self.curriculum.supplier(move |tasks, rng| {
            let starts = if tasks[0].shape == Shape::Closed { tasks[0].points.len() as u32 } else { 1 };
            let rollout = |_| Rollout { start: Some(rng.random_range(0..starts)), sampled: true };
            let rollouts: Vec<_> = (0..tasks.len() * share).map(rollout).collect();
            Ok(Posed { inputs: model.inputs(&tasks, &rollouts)?, tasks, rollouts })
        })
    }

    fn loss(&mut self, weights: &Weights, batches: Self::Material, rng: &mut Rng) -> Result<Tensor> {
        mean_loss(batches.into_iter().map(|batch| self.batch_loss(weights, batch, rng)))
    }

    fn columns(&self) -> Vec<String> {
        self.exam.columns()
    }

    fn review(&mut self, weights: &Weights, rng: &mut Rng) -> Result<Vec<f64>> {
        let policy = Policy { model: self.model, weights, learning: false };
        self.baseline.end_epoch(policy, self.exam.count(), || self.curriculum.draw(rng))?;
        self.exam.gaps(policy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawn_steps_count_on_average_as_all_of_them_do() {
        let advantages = [2.0, -1.0, 0.5, -1.5, 0.25];
        let probabilities = [[0.5, 0.99], [0.1, 0.8], [0.9, 0.3], [0.7, 0.95], [0.2, 0.6]].map(Vec::from);
        let (mut totals, offsets) = ([[0.0; 2]; 5], 10_000);
        for offset in 0..offsets {
            let steps =
                telling_steps(0..5, &advantages, &probabilities, (f64::from(offset) + 0.5) / f64::from(offsets));
            assert_eq!(steps.len(), SCORED_ROLLOUTS * 2);
            steps.iter().for_each(|(step, factor)| totals[step.rollout][step.number] += factor / offsets as f32);
        }
        for (totals, advantage) in totals.iter().zip(advantages) {
            assert!(totals.iter().all(|total| (total / advantage - 1.0).abs() < 0.01), "{totals:?} for {advantage}");
        }
    }
}
