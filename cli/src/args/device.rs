//! The flags that say where a model runs.

use std::path::PathBuf;

use clap::Args;
use tourloom::{Device, Options, Solver};

use super::{MODEL, named};
use crate::units;

#[derive(Args)]
pub struct DeviceArgs {
    /// Where the model runs; cuda runs there or fails
    #[arg(long, default_value = "auto", help_heading = MODEL)]
    #[arg(value_parser = named(&[Device::Auto, Device::Cpu, Device::Cuda], Device::name))]
    device: Device,
    /// With cuda, which GPU, numbered from 0 as `tourloom info` lists them
    #[arg(long, value_name = "N", help_heading = MODEL)]
    gpu: Option<usize>,
    /// With cuda, the most memory that the model takes there, such as 512MiB or 2GiB
    #[arg(long, value_name = "SIZE", value_parser = units::memory, help_heading = MODEL)]
    gpu_memory: Option<usize>,
    /// The ONNX Runtime library to load
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    runtime: Option<PathBuf>,
}

impl DeviceArgs {
    pub fn options(&self) -> Options {
        Options { device: self.device, gpu: self.gpu, gpu_memory: self.gpu_memory, ..Options::default() }
    }

    pub fn solver(&self) -> Solver {
        self.runtime.as_ref().map_or_else(Solver::new, Solver::with_runtime)
    }
}
