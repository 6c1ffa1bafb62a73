//! `tourloom-train`: trains the models, exports them, and runs the thesis's experiments.

mod ahead;
mod attention;
mod checkpoint;
mod commands;
mod data;
mod experiments;
mod export;
mod gcn;
mod lessons;
mod network;
mod ops;
mod optimiser;
mod progress;
mod store;
mod train;

use std::process::ExitCode;

use clap::{Parser, value_parser};

/// Trains Tourloom's neural models and exports them to ONNX.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Threads for training on the CPU. Trained weights repeat only with the same number
    #[arg(long, global = true, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Threads that draw problems, label them and work out their features. They change no result [default: all cores]
    #[arg(long, global = true, value_parser = value_parser!(u16).range(1..=1024))]
    workers: Option<u16>,
}

fn main() -> ExitCode {
    // SAFETY: the program has started no thread yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    keep_freed_memory();
    let Arguments { command, threads, workers } = Arguments::parse();
    tch::set_num_threads(threads.into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.map_or(0, usize::from)).build_global();
    match pool.map_err(Into::into).and_then(|()| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Every step frees its tensors. By default glibc hands their pages back, and the next step faults them in again.
fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 1 << 30)] {
        // SAFETY: `mallopt` takes any value, and no other thread is allocating.
        unsafe { libc::mallopt(setting, bytes) };
    }
}
