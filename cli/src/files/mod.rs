//! The files that people bring.

pub mod benchmark;
mod text;

use std::path::Path;

use anyhow::{Context, Result};

pub use text::{Span, Text};

use crate::args::SolveArgs;
use crate::input::Input;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Tsplib,
    Lines,
}

/// Reads every problem of a file, of which there is at least one.
pub fn read(text: &Text, _args: &SolveArgs) -> Result<(Format, Vec<Input>)> {
    let first_line = text.trim_start().lines().next().context("the file is empty, so it has no stops")?;
    if !benchmark::is_tsplib(first_line) && benchmark::is_instance(first_line) {
        return Ok((Format::Lines, benchmark::read_lines(text)?));
    }
    Ok((Format::Tsplib, vec![benchmark::read_tsplib(text)?]))
}

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
