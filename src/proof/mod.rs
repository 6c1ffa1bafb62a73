//! What can be known for certain: the optimum of a tiny problem, and that a problem has no route.

mod exhaustive;
mod obstacle;

pub(crate) use exhaustive::{MOST_SITES_EXHAUSTED, is_small, shortest_tour};
pub(crate) use obstacle::check_for_obstacles;
