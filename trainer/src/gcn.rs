//! The residual gated graph network of Joshi, Laurent and Bresson (2019), on a sparse graph.
//!
//! Two terms are added to their layer: a stop sees the sum of its gates, so that it can count its likely edges, and an
//! edge sees the edge that leads back.

use clap::{Args, value_parser};
use tch::Tensor;
use tourloom::model::{EDGE_FEATURES, INPUTS, Inputs, NEIGHBOURS, PERSISTENCE_FEATURES};

use crate::ops::{Ops, Torch, Weights};

/// Keeps a stop whose gates are all shut from dividing by zero.
const GATE_EPSILON: f32 = 1e-3;
/// The axis along which a stop's edges lie.
const EDGE_AXIS: i64 = 1;
/// The most channels or layers.
const MAX_SIZE: i64 = 512;

/// The size of the network. Inference time grows with the layers, and somewhat faster than the channels.
#[derive(Args, Clone, Copy, Debug, PartialEq)]
pub struct Gcn {
    /// Numbers kept for each stop and each edge
    #[arg(long, default_value_t = 32, value_parser = value_parser!(i64).range(2..=MAX_SIZE))]
    pub channels: i64,
    /// Rounds of message passing
    #[arg(long, default_value_t = 4, value_parser = value_parser!(i64).range(1..=MAX_SIZE))]
    pub layers: i64,
    /// Hide the persistence features from the network, to see what they are worth
    #[arg(long)]
    pub no_persistence: bool,
}

impl Gcn {
    /// The log-odds of each edge. Stops have the shape `[stops, 1, channels]`, edges `[stops, NEIGHBOURS, channels]`.
    pub fn logits<O: Ops>(&self, ops: &O, [features, neighbours, reverse]: &[O::Tensor; 3]) -> O::Tensor {
        let channels = self.channels;
        let square = [channels; 2];
        let geometric = (EDGE_FEATURES - PERSISTENCE_FEATURES) as i64;
        let mut edges = match self.no_persistence {
            true => ops.linear("embed.edges", &ops.first_channels(features, geometric), [geometric, channels]),
            false => ops.linear("embed.edges", features, [EDGE_FEATURES as i64, channels]),
        };
        let mean_edge = ops.mul(&ops.sum(&ops.relu(&edges), EDGE_AXIS), &ops.scalar(1.0 / NEIGHBOURS as f32));
        let mut stops = ops.linear("embed.stops", &mean_edge, square);
        for layer in 0..self.layers {
            let linear = |name: &str, x: &O::Tensor| ops.linear(&format!("layer{layer}.{name}"), x, square);
            let residual = |name: &str, x: &O::Tensor, change: &O::Tensor| {
                ops.add(x, &ops.relu(&ops.layer_norm(&format!("layer{layer}.{name}"), change, channels)))
            };

            let gates = ops.sigmoid(&edges);
            let total = ops.add(&ops.sum(&gates, EDGE_AXIS), &ops.scalar(GATE_EPSILON));
            let messages = ops.mul(&gates, &ops.gather(&linear("message", &stops), channels, neighbours));
            let heard = ops.div(&ops.sum(&messages, EDGE_AXIS), &total);
            let openness = ops.add(&ops.mul(&total, &ops.scalar(0.5)), &ops.scalar(-0.25 * NEIGHBOURS as f32));
            let own = ops.add(&linear("stop", &stops), &linear("gates", &openness));
            stops = residual("stop_norm", &stops, &ops.add(&own, &heard));

            let ends = ops.add(&ops.gather(&linear("to", &stops), channels, neighbours), &linear("from", &stops));
            let both_ways = ops.add(&linear("edge", &edges), &linear("back", &ops.gather(&edges, channels, reverse)));
            edges = residual("edge_norm", &edges, &ops.add(&both_ways, &ends));
        }
        let hidden = ops.relu(&ops.affine("classify.hidden", &edges, square));
        ops.affine("classify.output", &hidden, [channels, 1])
    }

    /// The logits that libtorch gives for `inputs`, edge by edge.
    pub fn run(&self, weights: &Weights, inputs: &Inputs) -> Tensor {
        let flat = [
            Tensor::from_slice(&inputs.features),
            Tensor::from_slice(&inputs.neighbours),
            Tensor::from_slice(&inputs.reverse),
        ];
        let shaped = std::array::from_fn(|port| flat[port].view(INPUTS[port].shape).to(weights.device));
        self.logits(&Torch { weights, learning: false }, &shaped).view(-1)
    }

    /// Untrained weights for this network.
    pub fn weights(&self, device: tch::Device, seed: u64) -> Weights {
        let weights = Weights::new(device, seed);
        let _ = self.run(&weights, &Inputs::new(&[[0.0; 2]]));
        weights
    }
}
