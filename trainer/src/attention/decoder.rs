//! The decoder: a glimpse of the stops that are left, then a pointer to the next one.
//!
//! A query is a sum of terms for the graph, the route's end and the current stop. So the glimpse's scores are sums too,
//! and tables of them leave a step with no weights of its own. The pointer's keys take in the glimpse's output map.

use tourloom::attention::{HEADS, LOGIT_SCALE, WIDTH};

use super::{Attention, attend, heads, queries, scaled_linear, split_heads};
use crate::ops::{AttentionOps, Start};

/// Added to the scores and logits of visited stops.
const MASK: f32 = -1e9;

/// All that one encoding gives its rollouts. [`Design::outputs`](tourloom::attention::Design::outputs) has the shapes.
pub(super) struct Decoder<T> {
    pub starts: T,
    pub ends: T,
    pub scores_by_current: T,
    pub scores_by_rollout: T,
    pub values: T,
    pub pointers: T,
    /// With hints, terms of a stop's logit: by the current stop, by each visited one, and by the rollout's end.
    /// The second lets a stop become urgent once its likely neighbours are gone.
    pub biases: Option<[T; 3]>,
}

impl<T> Decoder<T> {
    pub fn new<O: AttentionOps<Tensor = T>>(
        model: Attention,
        ops: &O,
        [stops, graph]: [&T; 2],
        pairs: Option<&T>,
        [mut starts, mut ends]: [T; 2],
    ) -> Self {
        let (keys, values) = (heads(ops, "decoder.key", stops), heads(ops, "decoder.value", stops));
        let pointers = scaled_linear(ops, "decoder.pointer", stops, WIDTH);
        let of_graph = queries(ops, "decoder.graph", graph);
        if model.imported {
            let placeholder = split_heads(ops, &ops.weight("decoder.placeholder", &[1, 1, 1, WIDTH], Start::Zeros));
            let first =
                ops.highest(&point(ops, &ops.dots(&ops.add(&of_graph, &placeholder), &keys), &values, &pointers));
            (starts, ends) = (ops.or_else(&starts, &first), ops.or_else(&ends, &first));
        }
        let scores_by_current = ops.dots(&queries(ops, "decoder.current", stops), &keys);
        let of_end = queries(ops, "decoder.end", &ops.rows(stops, 1, &ends));
        let biases = pairs.map(|pairs| {
            let shape = [1, model.hints.pair_features() as i64];
            let [current, visited, end] = ["current", "visited", "end"]
                .map(|name| ops.mix(&ops.weight(&format!("decoder.{name}.pairs"), &shape, Start::Zeros), pairs));
            let shortcut = ops.matmul(stops, &ops.weight("decoder.shortcut", &[WIDTH; 2], Start::Zeros));
            [ops.add(&current, &ops.dots(&shortcut, &pointers)), visited, ops.rows(&end, 1, &ends)]
        });
        Self {
            scores_by_current: model.biased(ops, "decoder.pairs", scores_by_current, pairs),
            scores_by_rollout: ops.dots(&ops.add(&of_graph, &of_end), &keys),
            starts,
            ends,
            values,
            pointers,
            biases,
        }
    }

    /// The graph's outputs in their order, with these `choices`.
    pub fn outputs<'a>(&'a self, choices: &'a T) -> impl Iterator<Item = &'a T> {
        let Self { starts, scores_by_current, scores_by_rollout, values, pointers, biases, .. } = self;
        [starts, choices, scores_by_current, scores_by_rollout, values, pointers]
            .into_iter()
            .chain(biases.iter().flatten())
    }

    /// For each rollout and stop, the logit of going there next. `visited` is 1 for a stop that can't be chosen.
    pub fn logits<O: AttentionOps<Tensor = T>>(&self, ops: &O, current: &T, visited: &T) -> T {
        let mask = ops.times(visited, MASK);
        let scores = ops.add(&ops.rows(&self.scores_by_current, HEADS, current), &self.scores_by_rollout);
        let mut pointed = point(ops, &ops.add(&scores, &mask), &self.values, &self.pointers);
        if let Some([by_current, by_visited, by_rollout]) = &self.biases {
            let moving = ops.add(&ops.rows(by_current, 1, current), &ops.matmul(visited, by_visited));
            pointed = ops.add(&pointed, &ops.add(&moving, by_rollout));
        }
        ops.add(&ops.times(&pointed, LOGIT_SCALE), &mask)
    }

    /// The stop that each rollout takes for each of its `draws`. `observe` sees each step's logits and choices.
    pub fn choices<O: AttentionOps<Tensor = T>>(&self, ops: &O, draws: &T, observe: impl Fn(&T, &T)) -> T {
        let visited = ops.max(&ops.one_hot(&self.starts, &self.pointers), &ops.one_hot(&self.ends, &self.pointers));
        ops.repeat(draws, &self.starts, visited, |draw, current, visited| {
            let logits = self.logits(ops, current, visited);
            let next = ops.or_else(&ops.sample(&logits, draw), &ops.highest(&logits));
            observe(&logits, &next);
            let visited = ops.add(visited, &ops.one_hot(&next, &self.pointers));
            [next, visited]
        })
    }
}

fn point<O: AttentionOps>(ops: &O, scores: &O::Tensor, values: &O::Tensor, pointers: &O::Tensor) -> O::Tensor {
    ops.tanh(&ops.dots(&attend(ops, scores, values), pointers))
}
