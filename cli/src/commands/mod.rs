//! The commands, each with its flags.

mod compare;
mod concorde;
mod gpu_check;
mod info;
mod persistence;
mod score;
mod solve;
mod solve_many;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::Parser;

use crate::args::SolveArgs;

/// The commands that a link of the same name runs.
const LINKED: [&str; 2] = ["concorde", "linkern"];

/// Puts stops in the best order.
#[derive(Parser)]
#[command(name = "tourloom", version, defer = true)]
#[command(after_help = "`tourloom COMMAND --help` lists the flags of a command.")]
pub enum Command {
    /// Finds a short route through the stops in a file
    Solve(Box<SolveArgs>),
    /// Measures tours that another solver found
    Score(score::ScoreArgs),
    /// Runs methods on many problems, beside their reference tours
    Compare(compare::CompareArgs),
    /// Finds the clusters and loops among the stops: their persistence diagram and landscapes
    Persistence(persistence::PersistenceArgs),
    /// Lists the runtime, its providers, the GPUs and the models
    Info(info::InfoArgs),
    /// Checks the models on a GPU against the CPU, and times them
    GpuCheck(gpu_check::GpuCheckArgs),
    /// Proves a shortest tour, with Concorde's flags and files
    Concorde(concorde::ConcordeArgs),
    /// Finds a short tour, with linkern's flags and files
    Linkern(concorde::LinkernArgs),
}

impl Command {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Score(args) => score::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Persistence(args) => persistence::run(args),
            Self::Info(args) => info::run(args),
            Self::GpuCheck(args) => gpu_check::run(args),
            Self::Concorde(args) => concorde::prove(args),
            Self::Linkern(args) => concorde::improve(args),
        }
    }
}

/// The command line, with the name of a link turned into the command that it stands for.
pub fn words() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let called = words.first().and_then(|path| Path::new(path).file_name());
    if let Some(command) = LINKED.into_iter().find(|&name| called.is_some_and(|called| called == name)) {
        words.splice(..1, ["tourloom".into(), command.into()]);
    }
    words
}
