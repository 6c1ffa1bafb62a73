//! The `info` command: what there is to run models with.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tourloom::Options;

use crate::args::DeviceArgs;
use crate::report::print;

#[derive(Args)]
pub struct InfoArgs {
    /// Also check this ONNX model
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &InfoArgs) -> Result<()> {
    let options = Options { model: args.model.clone(), ..args.device.options() };
    print(&args.device.solver().inventory(&options)?.to_string()).map(drop)
}
