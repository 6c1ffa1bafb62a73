//! Writes a checkpoint as an ONNX model.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use protobuf::Message;
use tch::Tensor;
use tourloom::model::{self, INPUTS, Inputs, LOGITS, METADATA};

use crate::checkpoint::Checkpoint;
use crate::data::{Mix, generate};
use crate::ops::OnnxBuilder;
use crate::store;

/// The sizes at which the export is compared with libtorch, and how far its logits may differ.
const CHECKED_STOPS: [usize; 6] = [1, 3, 11, 20, 137, 2000];
const TOLERANCE: f64 = 1e-3;

/// Writes the model, unless the library refuses it or gets other numbers from it than libtorch does.
pub fn export(checkpoint: &Checkpoint, path: &Path) -> Result<()> {
    let builder = OnnxBuilder::new(&checkpoint.weights);
    let logits = checkpoint.gcn.logits(&builder, &INPUTS.map(|port| builder.input(port)));
    let mut model = builder.finish(LOGITS, &logits, &METADATA);
    model.doc_string = format!("{} steps with {}", checkpoint.step, checkpoint.recipe);
    store::replace(path, |file| {
        fs::write(file, model.write_to_bytes()?)?;
        let difference = largest_difference(checkpoint, file)?;
        ensure!(difference <= TOLERANCE, "ONNX Runtime and libtorch differ by {difference:e}, more than {TOLERANCE:e}");
        println!("ONNX Runtime matches libtorch within {difference:.1e} at {CHECKED_STOPS:?} stops");
        Ok(())
    })
}

fn largest_difference(checkpoint: &Checkpoint, file: &Path) -> Result<f64> {
    let _guard = tch::no_grad_guard();
    let mut differences = Vec::new();
    for instance in CHECKED_STOPS.into_iter().flat_map(|stops| generate(Mix::Varied(stops), 1, stops as u64)) {
        let inputs = Inputs::new(&instance.points);
        let exported = Tensor::from_slice(&model::logits(file, &inputs)?);
        differences.push(exported - checkpoint.gcn.run(&checkpoint.weights, &inputs));
    }
    Ok(Tensor::cat(&differences, 0).abs().max().double_value(&[]))
}
