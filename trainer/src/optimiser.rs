//! Muon (Jordan et al. 2024) for square matrices and Adam (Kingma and Ba 2015) for the other weights.
//!
//! libtorch's own optimisers do not give out their state through `tch`, and a checkpoint needs it.

use std::collections::BTreeMap;

use tch::{Kind, Tensor};

use crate::ops::Weights;

/// How long gradients are remembered, and their squares. Nearer to 1 is smoother and slower to react.
const MOMENTUM: f64 = 0.95;
const SQUARE_MOMENTUM: f64 = 0.99;
/// Adam's step size as a share of Muon's.
const ADAM_SHARE: f64 = 0.3;
/// Pulls matrices towards zero, which keeps steps large beside the weights.
const WEIGHT_DECAY: f64 = 0.03;
/// The quintic of the Newton-Schulz iteration, and its rounds.
const QUINTIC: [f64; 3] = [3.4445, -4.775, 2.0315];
const ROUNDS: usize = 5;
const EPSILON: f64 = 1e-8;

/// Weights of one shape, which are stepped together.
struct Group {
    weights: Vec<Tensor>,
    mean: Tensor,
    /// `None` for Muon.
    mean_square: Option<Tensor>,
}

pub struct Optimiser {
    groups: BTreeMap<Vec<i64>, Group>,
}

impl Optimiser {
    pub fn new(weights: &Weights) -> Self {
        let mut by_shape = BTreeMap::<_, Vec<_>>::new();
        for (_, weight) in weights.named() {
            by_shape.entry(weight.size()).or_default().push(weight);
        }
        let group = |(shape, weights): (Vec<i64>, Vec<Tensor>)| {
            let mean = Tensor::stack(&weights, 0).detach().zeros_like();
            let is_square = matches!(shape[..], [rows, columns] if rows == columns);
            (shape, Group { weights, mean_square: (!is_square).then(|| mean.zeros_like()), mean })
        };
        Self { groups: by_shape.into_iter().map(group).collect() }
    }

    /// Handles to all that the optimiser remembers.
    pub fn state(&self) -> Vec<(String, Tensor)> {
        let mut state = Vec::new();
        for (shape, group) in &self.groups {
            state.push((format!("mean {shape:?}"), group.mean.shallow_clone()));
            state.extend(group.mean_square.iter().map(|mean| (format!("mean square {shape:?}"), mean.shallow_clone())));
        }
        state
    }

    /// Takes step number `step`, counted from 1, down the gradient of `loss`.
    pub fn step(&mut self, loss: &Tensor, rate: f64, step: u64) {
        let weights: Vec<&Tensor> = self.groups.values().flat_map(|group| &group.weights).collect();
        let mut gradients = Tensor::run_backward(&[loss], &weights, false, false).into_iter();
        let _guard = tch::no_grad_guard();
        let unbiased = |mean: &Tensor, momentum: f64| mean / (1.0 - momentum.powf(step as f64));
        for Group { weights, mean, mean_square } in self.groups.values_mut() {
            let gradient = Tensor::stack(&gradients.by_ref().take(weights.len()).collect::<Vec<_>>(), 0);
            let _ = mean.lerp_(&gradient, 1.0 - MOMENTUM);
            let direction = match mean_square {
                Some(mean_square) => {
                    let _ = mean_square.lerp_(&gradient.square(), 1.0 - SQUARE_MOMENTUM);
                    unbiased(mean, MOMENTUM) / (unbiased(mean_square, SQUARE_MOMENTUM).sqrt() + EPSILON) * ADAM_SHARE
                }
                None => orthogonalised(&gradient.lerp(mean, MOMENTUM)) + Tensor::stack(weights, 0) * WEIGHT_DECAY,
            };
            for (weight, change) in weights.iter_mut().zip((direction * rate).unbind(0)) {
                *weight -= change;
            }
        }
    }
}

/// Each matrix of a stack, with its singular values moved near to 1.
fn orthogonalised(matrices: &Tensor) -> Tensor {
    let [a, b, c] = QUINTIC;
    let norms = matrices.square().sum_dim_intlist(&[1, 2][..], true, Kind::Float).sqrt();
    (0..ROUNDS).fold(matrices / (norms + EPSILON), |x, _| {
        let gram = x.bmm(&x.transpose(1, 2));
        (gram.bmm(&gram) * c + gram * b).bmm(&x) + x * a
    })
}
