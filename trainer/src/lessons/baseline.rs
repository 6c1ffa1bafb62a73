//! What REINFORCE compares a sampled route with: the three baselines of Kool et al. (2019), and that of Kwon et al. (2020).

use anyhow::Result;
use clap::ValueEnum;
use tch::{Kind, Reduction, Tensor};
use tourloom::attention::{Rollout, Task};

use super::greedy_lengths;
use crate::attention::Policy;
use crate::experiments::t_test::Paired;
use crate::ops::Weights;
use crate::store::Contents;

/// The share of the exponential baseline that each batch keeps.
const DECAY: f64 = 0.8;
/// The model replaces the rollout baseline's copy once it is better at this significance.
const SIGNIFICANCE: f64 = 0.05;
/// The shared baseline divides by the spread of a task's costs, so that hard tasks don't drown the others. This share of
/// their mean is added, so that nearly equal routes count for little.
const LEAST_SPREAD: f64 = 0.01;
/// Keeps the cost of a task whose points are all one finite.
const TINY: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BaselineKind {
    /// A moving average of the costs so far
    Exponential,
    /// A second network's guess
    Critic,
    /// The greedy route of the best model so far; exponential in the first epoch
    Rollout,
    /// The mean of the routes sampled for the same problem
    Shared,
}

pub struct Baseline {
    kind: BaselineKind,
    /// The moving average, which is negative before the first batch.
    average: Tensor,
    /// The best model so far, and 1 once it has had an epoch of training.
    best: Option<(Weights, Tensor)>,
}

impl Baseline {
    pub fn new(kind: BaselineKind) -> Self {
        Self { kind, average: Tensor::from(-1.0), best: None }
    }

    /// Makes the baseline's own networks, and gives handles to all that it remembers.
    pub fn prepare(&mut self, policy: Policy) -> Result<Vec<(String, Tensor)>> {
        let mut memory = vec![("average".to_owned(), self.average.shallow_clone())];
        if self.kind == BaselineKind::Critic {
            let _ = policy.criticise(&policy.model.sample_inputs()?);
        }
        if self.kind == BaselineKind::Rollout {
            let (best, is_trained) =
                self.best.insert((policy.model.weights(policy.weights.device, 0)?, Tensor::from(0)));
            memory.extend(best.named().into_iter().chain([("is trained".into(), is_trained.shallow_clone())]));
        }
        Ok(memory.into_iter().map(|(name, tensor)| (format!("baseline {name}"), tensor)).collect())
    }

    /// How much worse than the baseline each of `lengths` is, which has a row for each task; and the baseline's own loss.
    pub fn advantages(&self, policy: Policy, tasks: &[Task], lengths: &Tensor) -> Result<(Tensor, Tensor)> {
        let column =
            |values: Vec<f64>| Tensor::from_slice(&values).to_kind(Kind::Float).view([-1, 1]).to(lengths.device());
        let units = column(tasks.iter().map(unit).collect());
        let (costs, no_loss) = (lengths / &units, Tensor::from(0f32).to(lengths.device()));
        Ok(match (self.kind, self.trained_best()) {
            (BaselineKind::Shared, _) => {
                let mean = costs.mean_dim(1, true, Kind::Float);
                let spread = costs.std_dim(1, false, true) + &mean * LEAST_SPREAD + TINY;
                ((costs - mean) / spread, no_loss)
            }
            (BaselineKind::Critic, _) => {
                let inputs = policy.model.inputs(tasks, &vec![Rollout::GREEDY; tasks.len()])?;
                let guesses = policy.criticise(&inputs).view([-1, 1]).expand_as(&costs);
                (&costs - guesses.detach(), guesses.mse_loss(&costs, Reduction::Mean))
            }
            (_, Some(weights)) => {
                (costs - column(greedy_lengths(Policy { weights, ..policy }, tasks)?) / units, no_loss)
            }
            (_, None) => {
                let (before, now) = (self.average.double_value(&[]), costs.mean(Kind::Float).double_value(&[]));
                let average = if before < 0.0 { now } else { DECAY * before + (1.0 - DECAY) * now };
                let _ = self.average.shallow_clone().fill_(average);
                (costs - average, no_loss)
            }
        })
    }

    /// Lets `policy` replace the best model so far, if a paired t-test on `count` fresh tasks finds it better.
    pub fn end_epoch(&self, policy: Policy, count: usize, mut draw: impl FnMut() -> Vec<Task>) -> Result<()> {
        let Some((best, is_trained)) = &self.best else { return Ok(()) };
        if self.trained_best().is_some() {
            let (mut challenger, mut holder) = (Vec::new(), Vec::new());
            while holder.len() < count.max(2) {
                let tasks = draw();
                for (costs, weights) in [(&mut challenger, policy.weights), (&mut holder, best)] {
                    let lengths = greedy_lengths(Policy { weights, ..policy }, &tasks)?;
                    costs.extend(lengths.iter().zip(&tasks).map(|(length, task)| length / unit(task)));
                }
            }
            if Paired::new(&challenger, &holder)?.p_less() >= SIGNIFICANCE {
                return Ok(());
            }
        }
        let _ = is_trained.shallow_clone().fill_(1);
        Contents::from_iter(policy.weights.named()).copy_into(best.named())
    }

    fn trained_best(&self) -> Option<&Weights> {
        self.best.as_ref().filter(|(_, is_trained)| is_trained.int64_value(&[]) == 1).map(|(best, _)| best)
    }
}

/// A cost is a length in this unit, which makes tasks of all sizes and extents alike.
fn unit(task: &Task) -> f64 {
    let span = |axis: usize| {
        let values = task.points.iter().map(|point| point[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    span(0).max(span(1)).max(TINY) * (task.points.len() as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use tch::Device;
    use tourloom::Rng;
    use tourloom::attention::{Hints, Kind, Shape};

    use super::*;
    use crate::attention::{Attention, Norm};
    use crate::data::shapes;

    #[test]
    fn only_a_better_model_replaces_the_rollout_baseline() {
        let model = Attention { kind: Kind::Am, hints: Hints::Distances, norm: Norm::Layer, imported: false };
        // Untrained, but for a pull towards near stops or far ones.
        let [near, far] = [5.0, -5.0].map(|pull| {
            let weights = model.weights(Device::Cpu, 1).unwrap();
            let (_, mut bias) = weights.named().into_iter().find(|(name, _)| name == "decoder.current.pairs").unwrap();
            let _ = tch::no_grad(|| bias.fill_(pull));
            weights
        });
        let policy = |weights| Policy { model, weights, learning: false };
        let rng = &mut Rng::seed_from_u64(1);
        let tasks: Vec<_> = (0..20).map(|_| Task { points: shapes::uniform(rng, 10), shape: Shape::Closed }).collect();
        let lengths = |weights| greedy_lengths(Policy { model, weights, learning: false }, &tasks).unwrap();
        let [far_lengths, near_lengths] = [&far, &near].map(lengths);

        let mut baseline = Baseline::new(BaselineKind::Rollout);
        baseline.prepare(policy(&far)).unwrap();
        for (challenger, held) in [(&far, &far_lengths), (&near, &near_lengths), (&far, &near_lengths)] {
            baseline.end_epoch(policy(challenger), tasks.len(), || tasks.clone()).unwrap();
            let best = Policy { model, weights: baseline.trained_best().unwrap(), learning: false };
            assert_eq!(&greedy_lengths(best, &tasks).unwrap(), held);
        }
    }
}
