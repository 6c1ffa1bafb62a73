//! How well a network knows the edges of labelled tours.

use tch::{Kind, Reduction, Tensor};
use tourloom::model::NEIGHBOURS;

use crate::checkpoint::Checkpoint;
use crate::data::{Batch, Instance};

/// Two of a stop's edges are in the tour. This weight on them balances the two classes.
const TOUR_EDGE_WEIGHT: f64 = (NEIGHBOURS - 2) as f64 / 2.0;
/// The stops scored at once, which bounds memory.
const BATCH_STOPS: usize = 1000;

/// The class-balanced cross-entropy. The logits are shifted by the class weight, so that they learn true odds.
pub fn loss(logits: &Tensor, batch: &Batch) -> Tensor {
    let [in_tour, is_real] =
        [&batch.in_tour, &batch.is_real].map(|edges| Tensor::from_slice(edges).to(logits.device()));
    let weight = is_real + &in_tour * (TOUR_EDGE_WEIGHT - 1.0);
    (logits + TOUR_EDGE_WEIGHT.ln()).binary_cross_entropy_with_logits(&in_tour, Some(weight), None, Reduction::Mean)
}

pub struct Metrics {
    pub loss: f64,
    /// The percentage of a stop's tour edges that are not among its 2 most probable, and its 5.
    pub missed: [f64; 2],
}

pub fn measure(checkpoint: &Checkpoint, instances: &[Instance]) -> Metrics {
    let _guard = tch::no_grad_guard();
    let (mut stops, mut total_loss, mut found) = (0.0, 0.0, [0.0; 2]);
    let mut instances = instances.iter().peekable();
    while instances.peek().is_some() {
        let batch = Batch::fill(&mut instances, BATCH_STOPS);
        let logits = checkpoint.gcn.run(&checkpoint.weights, &batch.inputs).to(tch::Device::Cpu);
        let count = batch.inputs.stop_count() as f64;
        stops += count;
        total_loss += count * loss(&logits, &batch).double_value(&[]);
        let rows = |edges: Tensor| edges.view([-1, NEIGHBOURS as i64]);
        let logits = rows(logits.masked_fill(&Tensor::from_slice(&batch.is_real).eq(0.0), f64::NEG_INFINITY));
        for (found, top) in found.iter_mut().zip([2, 5]) {
            let (_, best) = logits.topk(top, 1, true, false);
            *found +=
                rows(Tensor::from_slice(&batch.in_tour)).gather(1, &best, false).sum(Kind::Double).double_value(&[]);
        }
    }
    Metrics { loss: total_loss / stops, missed: found.map(|found| 100.0 * (1.0 - found / (2.0 * stops))) }
}
