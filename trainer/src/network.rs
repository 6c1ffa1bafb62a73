//! Any of the networks, and the words that name it in a checkpoint.

use std::fmt;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use tch::Device;

use crate::attention::Attention;
use crate::gcn::Gcn;
use crate::ops::Weights;

#[derive(Clone, Copy, Debug, PartialEq, Parser)]
#[command(no_binary_name = true)]
pub enum Network {
    Gcn(Gcn),
    Attention(Attention),
}

impl Network {
    /// The inverse of `to_string`.
    pub fn from_words(words: &str) -> Result<Self> {
        Self::try_parse_from(words.split(' ')).ok().with_context(|| format!("its network, {words}, is not known"))
    }

    /// Untrained weights.
    pub fn weights(self, device: Device, seed: u64) -> Result<Weights> {
        match self {
            Self::Gcn(gcn) => Ok(gcn.weights(device, seed)),
            Self::Attention(model) => model.weights(device, seed),
        }
    }

    /// What the library needs to find in the model, its versions among that.
    pub fn metadata(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Gcn(_) => tourloom::model::METADATA.into(),
            Self::Attention(model) => model.design().metadata().into(),
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Gcn(Gcn { channels, layers, no_persistence }) => {
                let hidden = if *no_persistence { " --no-persistence" } else { "" };
                write!(f, "gcn --channels {channels} --layers {layers}{hidden}")
            }
            Self::Attention(Attention { kind, hints, norm, .. }) => {
                write!(f, "attention --kind {} --hints {} --norm {}", kind.name(), hints.name(), word(norm))
            }
        }
    }
}

/// How `value` is typed on the command line.
pub fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().into()
}
