//! All that training needs to go on from where it stopped.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tch::{Device, Tensor};
use tourloom::model::METADATA;

use crate::gcn::{Gcn, MAX_SIZE};
use crate::ops::Weights;
use crate::optimiser::Optimiser;
use crate::store::Format;

const FORMAT: Format = Format { kind: "checkpoint", version: 1 };

pub struct Checkpoint {
    pub gcn: Gcn,
    pub weights: Weights,
    pub optimiser: Optimiser,
    /// The steps taken.
    pub step: u64,
    /// The settings and data that training began with, which a resumed run must share.
    pub recipe: String,
    /// The learning curve so far, as CSV.
    pub curve: String,
}

impl Checkpoint {
    pub fn new(gcn: Gcn, device: Device, seed: u64) -> Self {
        let weights = gcn.weights(device, seed);
        Self { gcn, optimiser: Optimiser::new(&weights), weights, step: 0, recipe: String::new(), curve: String::new() }
    }

    fn tensors(&self) -> Vec<(String, Tensor)> {
        self.weights.named().into_iter().chain(self.optimiser.state()).collect()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut tensors = self.tensors();
        tensors.push(("counts".into(), Tensor::from_slice(&[self.gcn.channels, self.gcn.layers, self.step as i64])));
        for (name, text) in [("contract", &contract()), ("recipe", &self.recipe), ("curve", &self.curve)] {
            tensors.push((name.into(), Tensor::from_slice(text.as_bytes())));
        }
        FORMAT.save(path, tensors)
    }

    pub fn load(path: &Path, device: Device) -> Result<Self> {
        FORMAT.load(path, |contents| {
            let text = |name| anyhow::Ok(String::from_utf8(contents.vector(name)?)?);
            ensure!(text("contract")? == contract(), "it was trained for {}, not {}", text("contract")?, contract());
            let [channels @ 1..=MAX_SIZE, layers @ 1..=MAX_SIZE, step @ 0..=i64::MAX] =
                contents.vector::<i64>("counts")?[..]
            else {
                bail!("its channels, layers or step are out of range");
            };
            let untrained = Self::new(Gcn { channels, layers }, device, 0);
            for (name, mut tensor) in untrained.tensors() {
                let stored = contents.get(&name)?;
                ensure!(stored.size() == tensor.size(), "its tensor {name} has the wrong shape");
                tch::no_grad(|| tensor.f_copy_(stored))?;
            }
            Ok(Self { step: step as u64, recipe: text("recipe")?, curve: text("curve")?, ..untrained })
        })
    }
}

fn contract() -> String {
    METADATA.map(|(key, value)| format!("{key}={value}")).join(" ")
}
