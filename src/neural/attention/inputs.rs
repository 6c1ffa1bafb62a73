//! The tensors of one run of an attention model.

use ndarray::{Array, Array4, Array5, Axis, RemoveAxis, concatenate, s};

use super::features::{Features, LANDSCAPE_FEATURES};
use super::{Design, Kind, Rollout, Shape, Task};
use crate::neural::packer::Packable;
use crate::{Result, Rng};

/// The bytes that an encoding takes for each pair of stops, and for each stop; and a rollout for each stop.
pub(super) const BYTES_PER_PAIR: usize = 300;
const BYTES_PER_STOP: usize = 8000;
const BYTES_PER_CHOICE: usize = 200;

/// Every tensor has the tasks on its first axis, but `draws` on its second.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// `[tasks, 1, stops, features]`.
    pub stops: Array4<f32>,
    /// `[tasks, features, stops, stops]`, with no features for a model without hints.
    pub pairs: Array4<f32>,
    /// `[tasks, 1, 1, samples]`, with no samples but for AM-P.
    pub landscapes: Array4<f32>,
    /// `[tasks, 1, rollouts, 1]`: each rollout's first stop, or -1 if the model chooses.
    pub starts: Array4<i64>,
    /// The same for its fixed end, which is otherwise its start. It is never chosen.
    pub ends: Array4<i64>,
    /// `[steps, tasks, 1, rollouts, 1]`: the quantile of each choice, or a negative number for the most probable stop.
    pub draws: Array5<f32>,
}

impl Inputs {
    /// The inputs that encode `tasks` of one size and shape, which take equal shares of `rollouts` in turn.
    pub fn new(design: Design, tasks: &[Task], rollouts: &[Rollout]) -> Result<Self> {
        let (count, size, share) = (tasks.len(), tasks[0].points.len(), rollouts.len() / tasks.len());
        let mut stops = Array4::zeros((count, 1, size, design.hints.stop_features()));
        let mut pairs = Array4::zeros((count, design.hints.pair_features(), size, size));
        let mut landscapes =
            Array4::zeros((count, 1, 1, if design.kind == Kind::AmP { LANDSCAPE_FEATURES } else { 0 }));
        for (at, task) in tasks.iter().enumerate() {
            let features = Features::new(task, design);
            features.write(stops.slice_mut(s![at, 0, .., ..]), pairs.slice_mut(s![at, .., .., ..]));
            if design.kind == Kind::AmP {
                landscapes.slice_mut(s![at, 0, 0, ..]).assign(&features.landscapes()?);
            }
        }
        let starts = Array4::from_shape_fn((count, 1, share, 1), |(task, _, at, _)| {
            rollouts[task * share + at].start.map_or(-1, i64::from)
        });
        let ends = starts.mapv(|start| if tasks[0].shape == Shape::FixedEnds { size as i64 - 1 } else { start });
        Ok(Self { stops, pairs, landscapes, starts, ends, draws: Array5::zeros((0, count, 1, share, 1)) })
    }

    /// The same, with `steps` choices for each of the `rollouts` that they were made with.
    pub fn with_steps(self, steps: usize, rollouts: &[Rollout], rng: &mut Rng) -> Self {
        let (count, _, share, _) = self.starts.dim();
        let draw = |(_, task, _, at, _): (usize, usize, usize, usize, usize)| rollouts[task * share + at].draw(rng);
        Self { draws: Array5::from_shape_fn((steps, count, 1, share, 1), draw), ..self }
    }

    /// The tasks of all `parts` in turn.
    ///
    /// # Panics
    /// If there are none, or they differ in their design or in their numbers of stops, rollouts for a task or steps.
    pub fn join(parts: &[&Self]) -> Self {
        fn along<T: Clone, D: RemoveAxis>(
            axis: usize,
            parts: &[&Inputs],
            of: fn(&Inputs) -> &Array<T, D>,
        ) -> Array<T, D> {
            let views: Vec<_> = parts.iter().map(|part| of(part).view()).collect();
            let joined = concatenate(Axis(axis), &views).expect("the parts have one shape");
            if joined.is_standard_layout() { joined } else { joined.as_standard_layout().into_owned() }
        }
        Self {
            stops: along(0, parts, |part| &part.stops),
            pairs: along(0, parts, |part| &part.pairs),
            landscapes: along(0, parts, |part| &part.landscapes),
            starts: along(0, parts, |part| &part.starts),
            ends: along(0, parts, |part| &part.ends),
            draws: along(1, parts, |part| &part.draws),
        }
    }

    /// The stops of a task, its rollouts and their steps.
    fn counts(&self) -> [usize; 3] {
        [self.stops.len_of(Axis(2)), self.starts.len_of(Axis(2)), self.draws.len_of(Axis(0))]
    }
}

impl Packable for Inputs {
    type Output = Vec<u32>;

    fn bytes(&self) -> usize {
        let [stops, rollouts, _] = self.counts();
        self.stops.len_of(Axis(0)) * stops * (BYTES_PER_PAIR * stops + BYTES_PER_STOP + BYTES_PER_CHOICE * rollouts)
    }

    fn can_join(&self, other: &Self) -> bool {
        self.counts() == other.counts()
    }

    fn join(parts: &[&Self]) -> Self {
        Self::join(parts)
    }

    fn output_count(&self) -> usize {
        self.starts.len()
    }
}
