//! What `-o` writes.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tourloom::{Solution, formats};

use crate::args::SolveArgs;
use crate::destination::Destination;
use crate::files::{self, Format, Text, benchmark};
use crate::input::Input;

pub struct Export {
    destination: Destination,
    format: Format,
}

impl Export {
    pub fn plan(path: &Path, _args: &SolveArgs, format: Format, _text: &Text, inputs: &[Input]) -> Result<Self> {
        match files::extension(path).as_str() {
            "txt" if format == Format::Lines => {}
            "tour" | "sol" => ensure!(inputs.len() == 1, "a tour file holds one tour"),
            _ => bail!("cannot write {}: unknown extension", path.display()),
        }
        Ok(Self { destination: Destination::new(path)?, format })
    }

    pub fn write(&self, text: &Text, _inputs: &[Input], solutions: &[Solution]) -> Result<()> {
        let content = match files::extension(self.destination.path()).as_str() {
            "txt" if self.format == Format::Lines => benchmark::write_lines(text, solutions),
            "sol" => formats::write_sol(&solutions[0].order),
            _ => formats::write_tour("tour", &solutions[0].order),
        };
        self.destination.write(&text.encode(content))
    }
}
