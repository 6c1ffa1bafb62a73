//! The ways to train a network. Each gives the training loop a loss, and figures for the learning curve.

mod baseline;
mod curriculum;
mod edges;
mod imitation;
mod reinforce;
mod validation;

use anyhow::Result;
pub use baseline::BaselineKind;
pub use curriculum::{Curriculum, route_length};
pub use edges::{Edges, Metrics, measure};
pub use imitation::Imitation;
pub use reinforce::{Reinforce, Rollouts};
use tch::Tensor;
use tourloom::Rng;
pub use validation::{Validation, greedy_lengths};

use crate::network::Network;
use crate::ops::Weights;

pub trait Lesson {
    /// All that a step needs and that does not depend on the weights: problems, their labels and their features.
    type Material: Send;

    fn network(&self) -> Network;

    /// The lesson's settings and data, in words.
    fn recipe(&self) -> String;

    /// Adds any weights that the lesson trains beside the network's, and gives handles to all else that it remembers.
    fn prepare(&mut self, _weights: &Weights) -> Result<Vec<(String, Tensor)>> {
        Ok(Vec::new())
    }

    /// What draws the material of a step. It runs on other threads, some steps ahead.
    fn supplier(&self) -> impl Fn(&mut Rng) -> Result<Self::Material> + Sync + use<Self>;

    /// The loss of one step.
    fn loss(&mut self, weights: &Weights, material: Self::Material, rng: &mut Rng) -> Result<Tensor>;

    /// The names of the figures that [`review`](Self::review) gives.
    fn columns(&self) -> Vec<String>;

    /// Ends an epoch, and measures the network.
    fn review(&mut self, weights: &Weights, rng: &mut Rng) -> Result<Vec<f64>>;
}
