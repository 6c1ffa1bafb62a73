//! Writes a network as an ONNX model.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use protobuf::Message;
use rand::SeedableRng;
use tch::{Kind, Tensor};
use tourloom::Rng;
use tourloom::attention::{Graph, Rollout, Shape, Task};
use tourloom::model::{self, INPUTS, LOGITS};

use crate::attention::{Attention, Inputs, Policy};
use crate::data::shapes;
use crate::gcn::Gcn;
use crate::network::Network;
use crate::ops::{OnnxBuilder, Weights};
use crate::store;

/// The sizes at which the export is compared with libtorch, and how far its numbers may differ.
const GCN_STOPS: [usize; 6] = [1, 3, 11, 20, 137, 2000];
const ATTENTION_STOPS: [usize; 5] = [2, 3, 11, 20, 137];
const TOLERANCE: f64 = 1e-3;

/// Writes the model, unless the library refuses it or gets other numbers from it than libtorch does.
///
/// An attention model that was trained here has its `weights` rounded to 16 bits.
pub fn export(network: Network, weights: &Weights, origin: String, path: &Path) -> Result<()> {
    let _guard = tch::no_grad_guard();
    let halved = matches!(network, Network::Attention(model) if !model.imported);
    for (_, mut weight) in weights.named().into_iter().filter(|_| halved) {
        weight.copy_(&weight.to_kind(Kind::Half));
    }
    let builder = OnnxBuilder::new(weights, halved);
    match network {
        Network::Gcn(gcn) => builder.output(LOGITS, &gcn.logits(&builder, &INPUTS.map(|port| builder.input(port)))),
        Network::Attention(model) => {
            let inputs = Inputs::new(model.design().inputs().map(|port| port.map(|port| builder.input(port))));
            let outputs = model.design().outputs().iter().zip(model.outputs(&builder, inputs, String::clone));
            outputs.for_each(|(&port, value)| builder.output(port, &value));
        }
    }
    let mut graph = builder.finish(&network.metadata());
    graph.doc_string = origin;
    store::replace(path, |file| {
        fs::write(file, graph.write_to_bytes()?)?;
        let (differences, sizes) = match network {
            Network::Gcn(gcn) => (gcn_differences(gcn, weights, file)?, &GCN_STOPS[..]),
            Network::Attention(model) => (attention_differences(model, weights, file)?, &ATTENTION_STOPS[..]),
        };
        let difference = Tensor::cat(&differences, 0).abs().max().double_value(&[]);
        ensure!(difference <= TOLERANCE, "ONNX Runtime and libtorch differ by {difference:e}, more than {TOLERANCE:e}");
        println!("ONNX Runtime matches libtorch within {difference:.1e} at {sizes:?} stops");
        Ok(())
    })
}

fn gcn_differences(gcn: Gcn, weights: &Weights, file: &Path) -> Result<Vec<Tensor>> {
    let difference = |stops: usize| {
        let inputs = model::Inputs::new(&shapes::varied(&mut Rng::seed_from_u64(stops as u64), stops));
        Ok(Tensor::from_slice(&model::logits(file, &inputs)?) - gcn.run(weights, &inputs))
    };
    GCN_STOPS.into_iter().map(difference).collect()
}

/// Differences in every output, as shares of its largest number. The first steps of greedy and sampled routes are among them.
fn attention_differences(model: Attention, weights: &Weights, file: &Path) -> Result<Vec<Tensor>> {
    const STEPS: usize = 3;
    let (graph, rng, mut differences) = (Graph::new(file), &mut Rng::seed_from_u64(0), Vec::new());
    for (stops, shape) in ATTENTION_STOPS.into_iter().zip([Shape::Open, Shape::FixedEnds, Shape::Closed].repeat(2)) {
        let tasks = [(); 2].map(|()| Task { points: shapes::uniform(rng, stops), shape });
        let rollouts = [false, true, true].map(|sampled| Rollout { start: Some(0), sampled }).repeat(tasks.len());
        let inputs = model.inputs(&tasks, &rollouts)?.with_steps(tasks[0].steps().min(STEPS), &rollouts, rng);
        let expected = Policy { model, weights, learning: false }.outputs(&inputs);
        for (exported, expected) in graph.outputs(&inputs)?.iter().zip(expected) {
            let expected = expected.flatten(0, -1);
            differences.push((Tensor::from_slice(exported) - &expected) / expected.abs().max().clamp_min(1));
        }
    }
    Ok(differences)
}
