//! The training loop.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use rand::SeedableRng;
use tch::Device;
use tourloom::Rng;

use crate::ahead::run_ahead;
use crate::checkpoint::Checkpoint;
use crate::lessons::Lesson;
use crate::network::word;
use crate::ops::Weights;
use crate::optimiser::{Optimiser, Rule};
use crate::{progress, store};

/// The files that training keeps in its folder.
pub const CHECKPOINT_FILE: &str = "checkpoint.safetensors";
const CURVE_FILE: &str = "curve.csv";

#[derive(Args, Clone)]
pub struct Schedule {
    /// Steps of the optimiser in all
    #[arg(long, default_value_t = 12_000, value_parser = value_parser!(u64).range(1..))]
    pub steps: u64,
    /// How gradients change the weights
    #[arg(long, default_value = "muon")]
    pub optimiser: Rule,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.005)]
    pub rate: f64,
    /// The rate rises over these first steps, while the optimiser's averages settle
    #[arg(long, default_value_t = 100)]
    pub warm_up: u64,
    /// It falls to zero over this last share of the steps. Until then a run can be lengthened with no other effect
    #[arg(long, default_value_t = 0.4)]
    pub cool_down: f64,
    /// Decides the first weights and the batches
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The steps of an epoch, which ends with a point of the learning curve and a checkpoint
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    pub checkpoint_every: u64,
    /// Start a new run from the weights of this checkpoint, as far as it has them
    #[arg(long, value_name = "CHECKPOINT")]
    pub from: Option<PathBuf>,
}

impl Schedule {
    fn rate_at(&self, step: u64) -> f64 {
        let left = (self.steps + 1 - step) as f64 / (self.cool_down * self.steps as f64);
        self.rate * (step as f64 / self.warm_up as f64).min(left).min(1.0)
    }

    /// A step's randomness depends on its number alone, so a resumed run sees what an unbroken one would.
    fn rng_at(&self, step: u64) -> Rng {
        Rng::seed_from_u64(self.seed.rotate_left(32) ^ step)
    }

    fn recipe(&self, lesson: &impl Lesson) -> String {
        let Self { optimiser, rate, warm_up, cool_down, seed, checkpoint_every, .. } = self;
        let (network, lesson, optimiser) = (lesson.network(), lesson.recipe(), word(optimiser));
        format!(
            "{network} --optimiser {optimiser} --rate {rate} --warm-up {warm_up} --cool-down {cool_down} --seed {seed} \
             --checkpoint-every {checkpoint_every} {lesson}"
        )
    }

    /// Gives `weights` those of the checkpoint to start from, if there is one.
    fn inherit(&self, weights: &Weights) -> Result<()> {
        if let Some(path) = &self.from {
            let Checkpoint { network, tensors: trained, .. } = Checkpoint::load(path)?;
            let shared: Vec<_> = weights.named().into_iter().filter(|(name, _)| trained.get(name).is_ok()).collect();
            ensure!(!shared.is_empty(), "{} holds another kind of network", path.display());
            trained
                .copy_into(shared)
                .with_context(|| format!("cannot start from {}, which holds {network}", path.display()))?;
        }
        Ok(())
    }

    /// Goes on from the checkpoint at `path`.
    fn resume(&self, path: &Path, state: &mut Checkpoint) -> Result<()> {
        let Checkpoint { step, recipe: begun, curve, tensors, .. } = Checkpoint::load(path)?;
        let (file, recipe) = (path.display(), &state.recipe);
        ensure!(begun == *recipe, "{file} began with {begun}, not {recipe}; give those or another folder");
        ensure!(step <= self.steps, "{file} is at step {step}, past --steps {}", self.steps);
        tensors.copy_into(state.tensors.named()).with_context(|| format!("cannot resume {file}"))?;
        eprintln!("resuming {file} at step {step}");
        (state.step, state.curve) = (step, curve);
        Ok(())
    }
}

/// Trains up to the last step, going on from the checkpoint in `folder` if there is one.
pub fn train(schedule: &Schedule, lesson: &mut impl Lesson, folder: &Path, device: Device) -> Result<Checkpoint> {
    ensure!(schedule.rate > 0.0, "--rate must be above 0, not {}", schedule.rate);
    ensure!((0.0..=1.0).contains(&schedule.cool_down), "--cool-down must be from 0 to 1, not {}", schedule.cool_down);
    let (weights, path) = (lesson.network().weights(device, schedule.seed)?, folder.join(CHECKPOINT_FILE));
    let is_begun = path.try_exists()?;
    if !is_begun {
        schedule.inherit(&weights)?;
    }
    let memory = lesson.prepare(&weights)?;
    let mut optimiser = Optimiser::new(schedule.optimiser, &weights);
    let columns = lesson.columns();
    let mut state = Checkpoint {
        network: lesson.network(),
        step: 0,
        recipe: schedule.recipe(lesson),
        curve: format!("step,training_loss,{}\n", columns.join(",")),
        tensors: weights.named().into_iter().chain(optimiser.state()).chain(memory).collect(),
    };
    if is_begun {
        schedule.resume(&path, &mut state)?;
    }

    let bar = progress::bar("training", schedule.steps as usize).with_position(state.step);
    let (steps, supply, mut losses) = (state.step + 1..=schedule.steps, lesson.supplier(), Vec::new());
    let draw = |step| {
        let mut rng = schedule.rng_at(step);
        supply(&mut rng).map(|material| (material, rng))
    };
    let learn = |(step, drawn): (u64, Result<_>)| {
        let (material, ref mut rng) = drawn?;
        let loss = lesson.loss(&weights, material, rng)?;
        losses.push(finite(loss.double_value(&[]), step)?);
        finite(optimiser.step(&loss, schedule.rate_at(step), step), step)?;
        state.step = step;
        bar.inc(1);

        if step % schedule.checkpoint_every == 0 || step == schedule.steps {
            let mean = losses.iter().sum::<f64>() / losses.len() as f64;
            losses.clear();
            let (mut row, mut report) = (format!("{step},{mean:.5}"), format!("step {step}: loss {mean:.4}"));
            for (column, figure) in columns.iter().zip(lesson.review(&weights, rng)?) {
                row += &format!(",{:.5}", finite(figure, step)?);
                report += &format!(", {column} {figure:.3}");
            }
            state.curve += &(row + "\n");
            state.save(&path)?;
            store::replace(&folder.join(CURVE_FILE), |file| Ok(fs::write(file, &state.curve)?))?;
            bar.suspend(|| eprintln!("{report}"));
        }
        anyhow::Ok(())
    };
    run_ahead(steps, draw, |mut drawn| (&mut drawn).try_for_each(learn))?;
    bar.finish_and_clear();
    Ok(state)
}

fn finite(loss: f64, step: u64) -> Result<f64> {
    ensure!(loss.is_finite(), "the loss is not finite at step {step}, so nothing more is saved; try a lower --rate");
    Ok(loss)
}
