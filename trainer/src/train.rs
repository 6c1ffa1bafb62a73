//! The training loop.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rand::{RngExt, SeedableRng};
use tch::Device;
use tourloom::Rng;

use crate::checkpoint::Checkpoint;
use crate::data::{Batch, Instance};
use crate::gcn::Gcn;
use crate::metrics::{Metrics, loss, measure};
use crate::{progress, store};

/// The files that training keeps in its folder.
pub const CHECKPOINT_FILE: &str = "checkpoint.safetensors";
const CURVE_FILE: &str = "curve.csv";
const CURVE_HEADER: &str = "step,training_loss,validation_loss,missed_by_top_2,missed_by_top_5\n";

/// The learning rate rises over these first steps, while the optimiser's averages settle.
const WARM_UP_STEPS: f64 = 100.0;
/// It falls to zero over this last share of the steps. A run can be lengthened until then with no effect on its result.
const COOL_DOWN_SHARE: f64 = 0.4;

#[derive(Args)]
pub struct Settings {
    #[command(flatten)]
    gcn: Gcn,
    /// Steps of the optimiser in all
    #[arg(long, default_value_t = 80_000, value_parser = value_parser!(u64).range(1..))]
    steps: u64,
    /// Problems are added to a batch until it has this many stops
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u32).range(1..=100_000))]
    batch_stops: u32,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.005)]
    rate: f64,
    /// Decides the first weights and the batches
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Steps between checkpoints, and between points of the learning curve
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    checkpoint_every: u64,
}

impl Settings {
    fn rate_at(&self, step: u64) -> f64 {
        let left = (self.steps + 1 - step) as f64 / (COOL_DOWN_SHARE * self.steps as f64);
        self.rate * (step as f64 / WARM_UP_STEPS).min(left).min(1.0)
    }

    /// The batch depends on the step alone, so a resumed run sees what an unbroken one would.
    fn batch_at(&self, step: u64, instances: &[Instance]) -> Batch {
        let mut rng = Rng::seed_from_u64(self.seed.rotate_left(32) ^ step);
        let mut drawn = std::iter::repeat_with(|| &instances[rng.random_range(0..instances.len())]);
        Batch::fill(&mut drawn, self.batch_stops as usize)
    }

    /// The checkpoint at `path`, or an untrained one if there is no such file.
    fn resume(&self, path: &Path, instances: &[Instance], device: Device) -> Result<Checkpoint> {
        let Self { gcn: Gcn { channels, layers }, batch_stops, rate, seed, .. } = self;
        let stops: usize = instances.iter().map(|instance| instance.points.len()).sum();
        let recipe = format!(
            "--channels {channels} --layers {layers} --batch-stops {batch_stops} --rate {rate} --seed {seed} \
             on {} problems with {stops} stops",
            instances.len()
        );
        if !path.try_exists()? {
            return Ok(Checkpoint { recipe, curve: CURVE_HEADER.into(), ..Checkpoint::new(self.gcn, device, *seed) });
        }
        let checkpoint = Checkpoint::load(path, device)?;
        let (file, begun, step) = (path.display(), &checkpoint.recipe, checkpoint.step);
        ensure!(*begun == recipe, "{file} began with {begun}, not {recipe}; give those or another folder");
        ensure!(step <= self.steps, "{file} is at step {step}, past --steps {}", self.steps);
        eprintln!("resuming {file} at step {step}");
        Ok(checkpoint)
    }
}

/// Trains up to the last step, going on from the checkpoint in `folder` if there is one.
pub fn train(
    settings: &Settings,
    [training, validation]: [&[Instance]; 2],
    folder: &Path,
    device: Device,
) -> Result<()> {
    ensure!(settings.rate > 0.0, "--rate must be above 0, not {}", settings.rate);
    let path = folder.join(CHECKPOINT_FILE);
    let mut state = settings.resume(&path, training, device)?;
    let bar = progress::bar("training", settings.steps as usize).with_position(state.step);
    let mut losses = Vec::new();
    for step in state.step + 1..=settings.steps {
        let batch = settings.batch_at(step, training);
        let loss = loss(&state.gcn.run(&state.weights, &batch.inputs), &batch);
        losses.push(finite(loss.double_value(&[]), step)?);
        state.optimiser.step(&loss, settings.rate_at(step), step);
        state.step = step;
        bar.inc(1);

        if step % settings.checkpoint_every == 0 || step == settings.steps {
            let mean = losses.iter().sum::<f64>() / losses.len() as f64;
            losses.clear();
            let Metrics { loss, missed: [top_2, top_5] } = measure(&state, validation);
            state.curve += &format!("{step},{mean:.5},{:.5},{top_2:.3},{top_5:.3}\n", finite(loss, step)?);
            state.save(&path)?;
            store::replace(&folder.join(CURVE_FILE), |file| Ok(fs::write(file, &state.curve)?))?;
            bar.suspend(|| eprintln!("step {step}: loss {mean:.4}, validation loss {loss:.4}, top 5 miss {top_5:.2}%"));
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn finite(loss: f64, step: u64) -> Result<f64> {
    ensure!(loss.is_finite(), "the loss is not finite at step {step}, so nothing more is saved; try a lower --rate");
    Ok(loss)
}
