//! The graph network: its features, its runtime, its heat map and the beam search over that.

mod beam;
mod features;
mod heat_map;
pub mod model;
mod neighbourhood;
mod runtime;
mod sessions;
#[cfg(test)]
mod test_points;
mod tiles;

pub(crate) use beam::{Ends, beam_search, default_width};
pub(crate) use heat_map::HeatMap;
pub(crate) use sessions::Models;
