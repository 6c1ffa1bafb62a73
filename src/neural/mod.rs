//! The models and their runtime: the graph network with its heat map and beam search, and the attention models.

pub mod attention;
mod beam;
mod binding;
mod contract;
mod cuda;
mod features;
mod heat_map;
mod inventory;
pub mod model;
mod neighbourhood;
mod origin;
mod packer;
mod persistence;
mod runtime;
mod sessions;
mod star;
#[cfg(test)]
pub(crate) mod test_points;
mod tiles;

pub(crate) use beam::{Ends, beam_search, default_width};
pub(crate) use contract::Contract;
pub(crate) use heat_map::HeatMap;
pub use inventory::{Inventory, ModelEntry};
pub(crate) use packer::Seats;
pub(crate) use sessions::{LazyModel, Model, Models};
