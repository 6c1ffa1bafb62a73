//! The subcommands.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand, value_parser};

use crate::attention::{Attention, import};
use crate::checkpoint::Checkpoint;
use crate::data::{self, Instance, Mix};
use crate::experiments::Experiment;
use crate::export::export;
use crate::gcn::Gcn;
use crate::lessons::{Curriculum, Edges, Imitation, Metrics, Reinforce, Rollouts, Validation, measure};
use crate::network::Network;
use crate::ops::Device;
use crate::progress;
use crate::train::{Schedule, train};

/// The effort of the search that labels. More gives truer labels and fewer of them in the same time.
const LABEL_EFFORT: f64 = 1.0;
/// The problems that the shipped model trains on, and their seed.
const TRAINING_PROBLEMS: u32 = 6000;
const TRAINING_SEED: u64 = 1;
/// One problem in this many more is generated for validation, from its own seed.
const VALIDATION_RATIO: u32 = 20;
const VALIDATION_SEED: u64 = 2;
/// A data set is held in memory, so it has a limit.
const MAX_PROBLEMS: i64 = 1_000_000;
const MAX_TOTAL_STOPS: u64 = 100_000_000;

#[derive(Args)]
#[command(mut_arg("rate", |rate| rate.default_value("0.01")))]
#[command(mut_arg("checkpoint_every", |steps| steps.default_value("1000")))]
pub struct GcnTraining {
    #[command(flatten)]
    gcn: Gcn,
    /// Problems are added to a batch until it has this many stops
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u32).range(1..=100_000))]
    batch_stops: u32,
    #[command(flatten)]
    schedule: Schedule,
}

impl GcnTraining {
    fn run(&self, [training, validation]: [&[Instance]; 2], folder: &Path, device: tch::Device) -> Result<Checkpoint> {
        let lesson = &mut Edges { gcn: self.gcn, batch_stops: self.batch_stops, training, validation };
        train(&self.schedule, lesson, folder, device)
    }
}

#[derive(Args)]
#[command(mut_arg("steps", |steps| steps.default_value("4000")))]
#[command(mut_arg("checkpoint_every", |steps| steps.default_value("500")))]
pub struct AttentionTraining {
    /// Receives the checkpoint and the learning curve; a second run goes on from them
    folder: PathBuf,
    #[command(flatten)]
    model: Attention,
    #[command(flatten)]
    curriculum: Curriculum,
    #[command(flatten)]
    validation: Validation,
    #[command(flatten)]
    schedule: Schedule,
    /// Where to train
    #[arg(long, default_value = "cpu")]
    device: Device,
}

#[derive(Subcommand)]
pub enum Command {
    /// Generate, label, train the graph network and export it. The defaults make the shipped one
    Remake {
        /// Keeps the data sets and the checkpoint; a second run goes on from them
        folder: PathBuf,
        /// The ONNX file to write
        #[arg(short, long)]
        output: PathBuf,
        /// Problems to train on
        #[arg(long, default_value_t = TRAINING_PROBLEMS, value_parser = value_parser!(u32).range(1..=MAX_PROBLEMS))]
        count: u32,
        #[command(flatten)]
        settings: GcnTraining,
        /// Where to train
        #[arg(long, default_value = "cpu")]
        device: Device,
    },
    /// Write a set of random problems
    Generate {
        /// The data set to write
        #[arg(short, long)]
        output: PathBuf,
        /// Problems to generate
        #[arg(long, value_parser = value_parser!(u32).range(1..=MAX_PROBLEMS))]
        count: u32,
        /// Stops in each problem [default: the training mix of sizes]
        #[arg(long, value_parser = value_parser!(u32).range(1..=1_000_000))]
        stops: Option<u32>,
        /// Only uniform points in a square
        #[arg(long, requires = "stops")]
        uniform: bool,
        /// Decides the problems. Give each set its own
        #[arg(long)]
        seed: u64,
    },
    /// Add a short tour to each problem of a data set, in place
    Label {
        /// The data set
        data: PathBuf,
        /// Scales the work of the search
        #[arg(long, default_value_t = LABEL_EFFORT)]
        effort: f64,
    },
    /// Train the graph network on a labelled data set, or go on from the folder's checkpoint
    Train {
        /// Receives the checkpoint and the learning curve
        folder: PathBuf,
        /// The labelled data set to learn from
        #[arg(long)]
        data: PathBuf,
        /// The labelled data set for the learning curve
        #[arg(long)]
        validation: PathBuf,
        #[command(flatten)]
        settings: GcnTraining,
        /// Where to train
        #[arg(long, default_value = "cpu")]
        device: Device,
    },
    /// Train an attention model to follow the routes of the classic search
    Imitate(AttentionTraining),
    /// Train an attention model by REINFORCE
    #[command(mut_arg("rate", |rate| rate.default_value("0.0005")))]
    Reinforce {
        #[command(flatten)]
        training: AttentionTraining,
        #[command(flatten)]
        rollouts: Rollouts,
    },
    /// Write the weights that Kool et al. published for their attention model as an ONNX model
    Import {
        /// A safetensors file, with the weights under their PyTorch names
        weights: PathBuf,
        /// The ONNX file to write
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Run one of the thesis's experiments
    #[command(subcommand)]
    Experiment(Experiment),
    /// Measure a graph network's checkpoint on a labelled data set
    Evaluate {
        /// The checkpoint file
        checkpoint: PathBuf,
        /// The labelled data set
        #[arg(long)]
        data: PathBuf,
    },
    /// Write a checkpoint as an ONNX model
    Export {
        /// The checkpoint file
        checkpoint: PathBuf,
        /// The ONNX file to write
        #[arg(short, long)]
        output: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        let export_checkpoint = |checkpoint: Checkpoint, output: &Path| {
            let origin = format!("{} steps of {}", checkpoint.step, checkpoint.recipe);
            export(checkpoint.network, &checkpoint.weights(tch::Device::Cpu)?, origin, output)
        };
        match self {
            Self::Remake { folder, output, count, settings, device } => {
                let device = device.open()?;
                let validation =
                    labelled_mix(&folder, "validation", count.div_ceil(VALIDATION_RATIO), VALIDATION_SEED)?;
                let training = labelled_mix(&folder, "training", count, TRAINING_SEED)?;
                export_checkpoint(settings.run([&training, &validation], &folder, device)?, &output)
            }
            Self::Generate { output, count, stops, uniform, seed } => {
                let total = u64::from(count) * u64::from(stops.unwrap_or(1));
                ensure!(total <= MAX_TOTAL_STOPS, "{total} stops in all are past the limit of {MAX_TOTAL_STOPS}");
                let sized = if uniform { Mix::Uniform } else { Mix::Varied };
                let mix = stops.map_or(Mix::Training, |stops| sized(stops as usize));
                data::save(&output, &data::generate(mix, count as usize, seed))
            }
            Self::Label { data, effort } => label_and_save(data::load(&data, false)?, effort, &data),
            Self::Train { folder, data, validation, settings, device } => {
                let device = device.open()?;
                settings.run([&data::load(&data, true)?, &data::load(&validation, true)?], &folder, device).map(drop)
            }
            Self::Imitate(AttentionTraining { folder, model, curriculum, validation, schedule, device }) => {
                let (device, exam) = (device.open()?, validation.exam(&curriculum)?);
                train(&schedule, &mut Imitation { model, curriculum, exam }, &folder, device).map(drop)
            }
            Self::Reinforce { training, rollouts } => {
                let AttentionTraining { folder, model, curriculum, validation, schedule, device } = training;
                let (device, exam) = (device.open()?, validation.exam(&curriculum)?);
                train(&schedule, &mut Reinforce::new(model, curriculum, rollouts, exam)?, &folder, device).map(drop)
            }
            Self::Experiment(experiment) => experiment.run(),
            Self::Import { weights, output } => {
                let origin = "the weights of Kool, van Hoof and Welling (2019)".into();
                export(Network::Attention(import::MODEL), &import::weights(&weights)?, origin, &output)
            }
            Self::Evaluate { checkpoint, data } => {
                let trained = Checkpoint::load(&checkpoint)?;
                let Network::Gcn(gcn) = trained.network else {
                    bail!("{} holds an attention model, whose figures are in its learning curve", checkpoint.display())
                };
                let Metrics { loss, missed: [top_2, top_5] } =
                    measure(gcn, &trained.weights(tch::Device::Cpu)?, &data::load(&data, true)?);
                println!("loss {loss:.5}; tour edges missed by the top 2: {top_2:.3}%, by the top 5: {top_5:.3}%");
                Ok(())
            }
            Self::Export { checkpoint, output } => export_checkpoint(Checkpoint::load(&checkpoint)?, &output),
        }
    }
}

/// The labelled training mix, which is made only if `folder` does not have it yet.
fn labelled_mix(folder: &Path, purpose: &str, count: u32, seed: u64) -> Result<Vec<Instance>> {
    let path = folder.join(format!("{purpose}-{count}.safetensors"));
    if !path.try_exists()? {
        label_and_save(data::generate(Mix::Training, count as usize, seed), LABEL_EFFORT, &path)?;
    }
    data::load(&path, true)
}

fn label_and_save(mut instances: Vec<Instance>, effort: f64, path: &Path) -> Result<()> {
    eprintln!("labelling {} problems for {}", instances.len(), path.display());
    let bar = progress::bar("labelling", instances.len());
    data::label(&mut instances, effort, &bar)?;
    bar.finish_and_clear();
    data::save(path, &instances)
}
