//! The subcommands.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Subcommand, ValueEnum, value_parser};

use crate::checkpoint::Checkpoint;
use crate::data::{self, Instance, Mix};
use crate::export::export;
use crate::metrics::{Metrics, measure};
use crate::ops::open_device;
use crate::progress;
use crate::train::{CHECKPOINT_FILE, Settings, train};

/// The effort of the search that labels. More gives truer labels and fewer of them in the same time.
const LABEL_EFFORT: f64 = 1.0;
/// The problems that the shipped model trains on, and their seed.
const TRAINING_PROBLEMS: u32 = 30_000;
const TRAINING_SEED: u64 = 1;
/// One problem in this many more is generated for validation, from its own seed.
const VALIDATION_RATIO: u32 = 100;
const VALIDATION_SEED: u64 = 2;
/// A data set is held in memory, so it has a limit.
const MAX_PROBLEMS: i64 = 1_000_000;
const MAX_TOTAL_STOPS: u64 = 100_000_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Device {
    Cpu,
    Cuda,
}

#[derive(Subcommand)]
pub enum Command {
    /// Generate, label, train and export in one go. The defaults make the shipped model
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
        settings: Settings,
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
    /// Train on a labelled data set, or go on from the folder's checkpoint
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
        settings: Settings,
        /// Where to train
        #[arg(long, default_value = "cpu")]
        device: Device,
    },
    /// Measure a checkpoint on a labelled data set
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
        let on_cpu = |checkpoint: &Path| Checkpoint::load(checkpoint, tch::Device::Cpu);
        match self {
            Self::Remake { folder, output, count, settings, device } => {
                let device = open_device(device == Device::Cuda)?;
                let validation =
                    labelled_mix(&folder, "validation", count.div_ceil(VALIDATION_RATIO), VALIDATION_SEED)?;
                let training = labelled_mix(&folder, "training", count, TRAINING_SEED)?;
                train(&settings, [&training, &validation], &folder, device)?;
                export(&on_cpu(&folder.join(CHECKPOINT_FILE))?, &output)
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
                let device = open_device(device == Device::Cuda)?;
                train(&settings, [&data::load(&data, true)?, &data::load(&validation, true)?], &folder, device)
            }
            Self::Evaluate { checkpoint, data } => {
                let Metrics { loss, missed: [top_2, top_5] } =
                    measure(&on_cpu(&checkpoint)?, &data::load(&data, true)?);
                println!("loss {loss:.5}; tour edges missed by the top 2: {top_2:.3}%, by the top 5: {top_5:.3}%");
                Ok(())
            }
            Self::Export { checkpoint, output } => export(&on_cpu(&checkpoint)?, &output),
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
