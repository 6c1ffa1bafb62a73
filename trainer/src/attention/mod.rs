//! The Attention Model of Kool, van Hoof and Welling (2019), and its variants AM-P and AM-D.
//!
//! AM-P differs in its graph embedding alone. AM-D has the same network, which the library runs again as a route grows.

mod decoder;
mod encoder;
pub mod import;
mod policy;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use decoder::Decoder;
pub use policy::{Policy, Step};
use tourloom::attention::{Design, HEADS, Hints, Kind, LANDSCAPE_FEATURES, WIDTH};

use crate::ops::{AttentionOps, Start};

/// Scales the weights of pair features in attention scores, so that a few hundred steps make a head local.
const PAIR_GAIN: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Norm {
    /// As in the thesis
    Batch,
    /// The same for each problem, whatever else is in the batch
    Layer,
}

/// Which attention model. `--hints none --norm batch` is the thesis's.
#[derive(Args, Clone, Copy, Debug, PartialEq)]
pub struct Attention {
    /// Which of the three models
    #[arg(long, default_value = "am", value_parser = named(Kind::ALL, Kind::name))]
    pub kind: Kind,
    /// What the model is told besides coordinates
    #[arg(long, default_value = "one-trees", value_parser = named(Hints::ALL, Hints::name))]
    pub hints: Hints,
    /// The normalisation after each residual sum
    #[arg(long, default_value = "layer")]
    pub norm: Norm,
    #[arg(skip)]
    pub imported: bool,
}

/// Parses one of `values` by its name.
pub fn named<T: Copy + Send + Sync + 'static, const N: usize>(
    values: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find = move |given: String| values.into_iter().find(|&value| name(value) == given).expect("it is a name");
    PossibleValuesParser::new(values.map(name)).map(find)
}

/// The tensors of [`tourloom::attention::Inputs`].
pub struct Inputs<T> {
    pub stops: T,
    pub pairs: Option<T>,
    pub landscapes: Option<T>,
    pub starts: T,
    pub ends: T,
    pub draws: T,
}

impl<T> Inputs<T> {
    /// From a tensor for each of [`Design::inputs`].
    pub fn new(tensors: [Option<T>; 6]) -> Self {
        let [Some(stops), pairs, landscapes, Some(starts), Some(ends), Some(draws)] = tensors else {
            unreachable!("every model takes these")
        };
        Self { stops, pairs, landscapes, starts, ends, draws }
    }
}

impl Attention {
    pub fn design(self) -> Design {
        Design { kind: self.kind, hints: self.hints, imported: self.imported }
    }

    /// The whole model: what `read` makes of each of [`Design::outputs`].
    pub fn outputs<O: AttentionOps, R>(
        self,
        ops: &O,
        inputs: Inputs<O::Tensor>,
        read: impl Fn(&O::Tensor) -> R,
    ) -> Vec<R> {
        let decoder = self.decoder(ops, inputs.stops, inputs.pairs, inputs.landscapes, [inputs.starts, inputs.ends]);
        decoder.outputs(&decoder.choices(ops, &inputs.draws, |_, _| ())).map(read).collect()
    }

    /// Encodes the stops, and prepares rollouts with the given starts and ends.
    fn decoder<O: AttentionOps>(
        self,
        ops: &O,
        stops: O::Tensor,
        pairs: Option<O::Tensor>,
        landscapes: Option<O::Tensor>,
        starts_and_ends: [O::Tensor; 2],
    ) -> Decoder<O::Tensor> {
        let embeddings = self.encode(ops, "encoder", &stops, pairs.as_ref());
        let graph = match landscapes {
            Some(landscapes) => ops.affine("persistence", &landscapes, [LANDSCAPE_FEATURES as i64, WIDTH]),
            None => ops.mean(&embeddings),
        };
        Decoder::new(self, ops, [&embeddings, &graph], pairs.as_ref(), starts_and_ends)
    }

    /// `scores`, plus for each head a learned sum of the pair's features.
    fn biased<O: AttentionOps>(self, ops: &O, name: &str, scores: O::Tensor, pairs: Option<&O::Tensor>) -> O::Tensor {
        let Some(pairs) = pairs else { return scores };
        let weights = ops.weight(name, &[HEADS, self.hints.pair_features() as i64], Start::Random);
        ops.add(&scores, &ops.mix(&ops.times(&weights, PAIR_GAIN), pairs))
    }
}

/// A learned map to keys or values, head by head.
fn heads<O: AttentionOps>(ops: &O, name: &str, x: &O::Tensor) -> O::Tensor {
    split_heads(ops, &ops.linear(name, x, [WIDTH; 2]))
}

/// A learned map to queries, scaled for their dot products with keys.
fn queries<O: AttentionOps>(ops: &O, name: &str, x: &O::Tensor) -> O::Tensor {
    split_heads(ops, &scaled_linear(ops, name, x, WIDTH / HEADS))
}

/// A learned square map, divided by the root of `terms`.
fn scaled_linear<O: AttentionOps>(ops: &O, name: &str, x: &O::Tensor, terms: i64) -> O::Tensor {
    ops.matmul(x, &ops.times(&ops.weight(name, &[WIDTH; 2], Start::Random), (terms as f32).sqrt().recip()))
}

fn split_heads<O: AttentionOps>(ops: &O, x: &O::Tensor) -> O::Tensor {
    ops.permute(&ops.reshape(x, [-1, HEADS, WIDTH / HEADS]), [0, 2, 1, 3])
}

/// The mean of `values` by the softmax of `scores`, with the heads side by side.
fn attend<O: AttentionOps>(ops: &O, scores: &O::Tensor, values: &O::Tensor) -> O::Tensor {
    ops.reshape(&ops.permute(&ops.matmul(&ops.softmax(scores), values), [0, 2, 1, 3]), [1, -1, WIDTH])
}
