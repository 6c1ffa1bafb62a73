//! The tensor operations that models are written in. libtorch runs them; the ONNX builder writes them down.

mod attention;
mod device;
mod onnx;
mod torch;
mod weights;

pub use attention::AttentionOps;
pub use device::Device;
pub use onnx::OnnxBuilder;
pub use torch::Torch;
pub use weights::{Start, Weights};

/// Added to the variance in a normalisation.
const NORM_EPSILON: f64 = 1e-5;

/// Operations on tensors whose last axis holds channels. Those on two tensors broadcast.
pub trait Ops {
    type Tensor;

    /// The learned tensor called `name`.
    fn weight(&self, name: &str, shape: &[i64], start: Start) -> Self::Tensor;
    fn matmul(&self, a: &Self::Tensor, b: &Self::Tensor) -> Self::Tensor;
    fn add(&self, a: &Self::Tensor, b: &Self::Tensor) -> Self::Tensor;
    fn mul(&self, a: &Self::Tensor, b: &Self::Tensor) -> Self::Tensor;
    fn div(&self, a: &Self::Tensor, b: &Self::Tensor) -> Self::Tensor;
    fn scalar(&self, value: f32) -> Self::Tensor;
    fn relu(&self, x: &Self::Tensor) -> Self::Tensor;
    fn sigmoid(&self, x: &Self::Tensor) -> Self::Tensor;
    /// Sums over `axis`, which stays, with length 1.
    fn sum(&self, x: &Self::Tensor, axis: i64) -> Self::Tensor;
    /// The first `count` channels of `x`.
    fn first_channels(&self, x: &Self::Tensor, count: i64) -> Self::Tensor;
    /// Takes `x` as rows of `channels` numbers, and replaces each of `indices` by that row.
    fn gather(&self, x: &Self::Tensor, channels: i64, indices: &Self::Tensor) -> Self::Tensor;
    /// Gives the channels mean 0 and variance 1, then applies `gain` and `bias`.
    fn normalise(&self, x: &Self::Tensor, gain: &Self::Tensor, bias: &Self::Tensor) -> Self::Tensor;

    /// A learned linear map from `from` channels to `to`.
    fn linear(&self, name: &str, x: &Self::Tensor, [from, to]: [i64; 2]) -> Self::Tensor {
        self.matmul(x, &self.weight(name, &[from, to], Start::Random))
    }

    /// A learned linear map with a bias.
    fn affine(&self, name: &str, x: &Self::Tensor, [from, to]: [i64; 2]) -> Self::Tensor {
        self.add(&self.linear(name, x, [from, to]), &self.weight(&format!("{name}.bias"), &[to], Start::Zeros))
    }

    /// Layer normalisation with a learned gain and bias.
    fn layer_norm(&self, name: &str, x: &Self::Tensor, channels: i64) -> Self::Tensor {
        let gain = self.weight(&format!("{name}.gain"), &[channels], Start::Ones);
        self.normalise(x, &gain, &self.weight(&format!("{name}.bias"), &[channels], Start::Zeros))
    }
}
