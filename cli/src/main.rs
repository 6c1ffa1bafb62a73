//! The `tourloom` program: flags, the files that people bring, plots and progress.

#![cfg_attr(feature = "fuzz", no_main)]

mod args;
mod commands;
mod constrain;
mod destination;
mod export;
mod files;
#[cfg(any(test, feature = "fuzz"))]
mod fuzz;
mod input;
mod interrupt;
mod limit;
mod markup;
mod memory;
mod mission;
mod plot;
mod progress;
mod reference;
mod report;
mod series;
mod units;

use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use commands::Command;

/// The exit status for a command line that makes no sense. Every other refusal has status 1.
const USAGE_STATUS: u8 = 2;

fn main() -> ExitCode {
    // SAFETY: no other thread exists yet, so nothing reads the environment meanwhile.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    let outcome = match Command::try_parse_from(commands::words()) {
        Ok(command) => command.run(),
        Err(error) => return usage(&error),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::aside("error", &format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Prints help as it is, and a mistake on one line.
fn usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    let text = error.to_string();
    let cause = text.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    // clap's tip for an unknown flag, to pass it as a file's name, only misleads.
    let cause = cause.filter(|line| !line.contains("tip: to pass"));
    let words: Vec<&str> = cause.flat_map(str::split_whitespace).skip(1).collect();
    report::aside("error", &words.join(" "));
    ExitCode::from(USAGE_STATUS)
}
