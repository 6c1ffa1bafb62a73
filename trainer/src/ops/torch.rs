//! The operations, run by libtorch.

use tch::{Kind, Tensor};

use super::{AttentionOps, NORM_EPSILON, Ops, Start, Weights};

/// The share of batch normalisation's statistics that each batch replaces.
const STATISTICS_RATE: f64 = 0.1;

pub struct Torch<'a> {
    pub weights: &'a Weights,
    /// Whether batch normalisation uses the batch's own statistics, and remembers them.
    pub learning: bool,
}

impl Ops for Torch<'_> {
    type Tensor = Tensor;

    fn weight(&self, name: &str, shape: &[i64], start: Start) -> Tensor {
        self.weights.get(name, shape, start)
    }

    fn matmul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a.matmul(b)
    }

    fn add(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a + b
    }

    fn mul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a * b
    }

    fn div(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a / b
    }

    fn scalar(&self, value: f32) -> Tensor {
        Tensor::from(value)
    }

    fn relu(&self, x: &Tensor) -> Tensor {
        x.relu()
    }

    fn sigmoid(&self, x: &Tensor) -> Tensor {
        x.sigmoid()
    }

    fn sum(&self, x: &Tensor, axis: i64) -> Tensor {
        x.sum_dim_intlist(axis, true, Kind::Float)
    }

    fn first_channels(&self, x: &Tensor, count: i64) -> Tensor {
        x.narrow(-1, 0, count)
    }

    fn gather(&self, x: &Tensor, channels: i64, indices: &Tensor) -> Tensor {
        let shape = [indices.size(), vec![channels]].concat();
        let indices = indices.view([-1, 1]).expand([-1, channels], false);
        x.view([-1, channels]).gather(0, &indices, false).view(&shape[..])
    }

    fn normalise(&self, x: &Tensor, gain: &Tensor, bias: &Tensor) -> Tensor {
        x.layer_norm(gain.size(), Some(gain), Some(bias), NORM_EPSILON, false)
    }
}

impl AttentionOps for Torch<'_> {
    fn tanh(&self, x: &Tensor) -> Tensor {
        x.tanh()
    }

    fn max(&self, a: &Tensor, b: &Tensor) -> Tensor {
        a.maximum(b)
    }

    fn softmax(&self, x: &Tensor) -> Tensor {
        x.softmax(-1, Kind::Float)
    }

    fn mean(&self, x: &Tensor) -> Tensor {
        x.mean_dim(2, true, Kind::Float)
    }

    fn reshape(&self, x: &Tensor, [heads, rows, channels]: [i64; 3]) -> Tensor {
        x.reshape([x.size()[0], heads, rows, channels])
    }

    fn permute(&self, x: &Tensor, axes: [i64; 4]) -> Tensor {
        x.permute(axes)
    }

    fn batch_norm(&self, name: &str, x: &Tensor, channels: i64) -> Tensor {
        let [gain, bias] = [("gain", Start::Ones), ("bias", Start::Zeros)]
            .map(|(part, start)| Some(self.weight(&format!("{name}.{part}"), &[channels], start)));
        let [mean, variance] = [("mean", Start::Zeros), ("variance", Start::Ones)]
            .map(|(part, start)| Some(self.weights.statistic(&format!("{name}.{part}"), &[channels], start)));
        let rows = x.reshape([-1, channels]);
        rows.batch_norm(gain, bias, mean, variance, self.learning, STATISTICS_RATE, NORM_EPSILON, false).view_as(x)
    }

    fn mix(&self, weights: &Tensor, x: &Tensor) -> Tensor {
        let (tasks, _, rows, channels) = x.size4().expect("tensors have four axes");
        weights.expand([tasks, -1, -1], false).bmm(&x.flatten(2, 3)).view([tasks, -1, rows, channels])
    }

    fn rows(&self, table: &Tensor, heads: i64, index: &Tensor) -> Tensor {
        let (tasks, _, rows, channels) = table.size4().expect("tensors have four axes");
        let first_rows = Tensor::arange_start_step(0, tasks * heads * rows, rows, (Kind::Int64, table.device()));
        let index = (index + first_rows.view([tasks, heads, 1, 1])).squeeze_dim(3);
        self.gather(&table.contiguous(), channels, &index)
    }

    fn one_hot(&self, index: &Tensor, table: &Tensor) -> Tensor {
        let (tasks, _, rows, _) = index.size4().expect("tensors have four axes");
        Tensor::zeros([tasks, 1, rows, table.size()[2]], (Kind::Float, table.device())).scatter_value_(3, index, 1.0)
    }

    fn or_else(&self, index: &Tensor, otherwise: &Tensor) -> Tensor {
        otherwise.where_self(&index.lt(0), index)
    }

    fn highest(&self, logits: &Tensor) -> Tensor {
        logits.argmax(-1, true)
    }

    fn sample(&self, logits: &Tensor, quantile: &Tensor) -> Tensor {
        let probabilities = self.softmax(logits);
        let sums = probabilities.cumsum(-1, Kind::Float);
        let is_past = sums.gt_tensor(&(quantile * sums.amax(-1, true)));
        self.highest(&(is_past * probabilities.sign())).masked_fill(&quantile.lt(0.0), -1)
    }

    fn repeat(
        &self,
        items: &Tensor,
        index: &Tensor,
        mut state: Tensor,
        step: impl Fn(&Tensor, &Tensor, &Tensor) -> [Tensor; 2],
    ) -> Tensor {
        let mut indices = vec![index.shallow_clone()];
        for item in items.unbind(0) {
            let [index, changed] = step(&item, &indices[indices.len() - 1], &state);
            indices.push(index);
            state = changed;
        }
        Tensor::stack(&indices, 0).narrow(0, 1, indices.len() as i64 - 1)
    }
}
