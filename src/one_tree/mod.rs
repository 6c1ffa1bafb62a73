//! Minimum 1-trees: the Held-Karp ascent, and the alpha-nearness that ranks and rules out edges.

mod alpha;
mod ascent;
mod boxes;
mod complete;
mod dendrogram;
mod frame;
mod moats;
mod slope;
mod sparse;
mod stepper;
mod summit;

pub(crate) use alpha::alpha;
pub(crate) use ascent::{Pace, ascend};
pub(crate) use slope::{Ledge, sparse_ascent};
pub(crate) use summit::Summit;
