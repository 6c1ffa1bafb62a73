//! The graph network learns the edges of labelled tours.

use anyhow::Result;
use rand::RngExt;
use tch::{Kind, Reduction, Tensor};
use tourloom::Rng;
use tourloom::model::NEIGHBOURS;

use super::Lesson;
use crate::data::{Batch, Instance};
use crate::gcn::Gcn;
use crate::network::Network;
use crate::ops::Weights;

/// Two of a stop's edges are in the tour. This weight on them balances the two classes.
const TOUR_EDGE_WEIGHT: f64 = (NEIGHBOURS - 2) as f64 / 2.0;
/// The stops scored at once, which bounds memory.
const BATCH_STOPS: usize = 1000;

pub struct Edges<'a> {
    pub gcn: Gcn,
    pub batch_stops: u32,
    pub training: &'a [Instance],
    pub validation: &'a [Instance],
}

impl<'a> Lesson for Edges<'a> {
    type Material = Batch;

    fn network(&self) -> Network {
        Network::Gcn(self.gcn)
    }

    fn recipe(&self) -> String {
        let stops: usize = self.training.iter().map(|instance| instance.points.len()).sum();
        format!("--batch-stops {} on {} problems with {stops} stops", self.batch_stops, self.training.len())
    }

    fn supplier(&self) -> impl Fn(&mut Rng) -> Result<Batch> + Sync + use<'a> {
        let (training, stops) = (self.training, self.batch_stops as usize);
        move |rng| {
            Ok(Batch::fill(&mut std::iter::repeat_with(|| &training[rng.random_range(0..training.len())]), stops))
        }
    }

    fn loss(&mut self, weights: &Weights, batch: Batch, _: &mut Rng) -> Result<Tensor> {
        Ok(loss(&self.gcn.run(weights, &batch.inputs), &batch))
    }

    fn columns(&self) -> Vec<String> {
        ["validation_loss", "missed_by_top_2", "missed_by_top_5"].map(String::from).into()
    }

    fn review(&mut self, weights: &Weights, _: &mut Rng) -> Result<Vec<f64>> {
        let Metrics { loss, missed: [top_2, top_5] } = measure(self.gcn, weights, self.validation);
        Ok(vec![loss, top_2, top_5])
    }
}

/// The class-balanced cross-entropy. The logits are shifted by the class weight, so that they learn true odds.
fn loss(logits: &Tensor, batch: &Batch) -> Tensor {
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

pub fn measure(gcn: Gcn, weights: &Weights, instances: &[Instance]) -> Metrics {
    let _guard = tch::no_grad_guard();
    let (mut stops, mut total_loss, mut found) = (0.0, 0.0, [0.0; 2]);
    let mut instances = instances.iter().peekable();
    while instances.peek().is_some() {
        let batch = Batch::fill(&mut instances, BATCH_STOPS);
        let logits = gcn.run(weights, &batch.inputs).to(tch::Device::Cpu);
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
