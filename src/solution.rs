//! What a solve returns.

use std::time::Duration;

use crate::{Device, Method};

/// A route through every stop.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Each stop once, in the order to visit them. A closed tour does not repeat its first stop.
    pub order: Vec<u32>,
    /// The route's cost in the problem's own units, as [`Problem::length`](crate::Problem::length) gives it.
    pub length: f64,
    /// No route is shorter than this, where that is known.
    pub lower_bound: Option<f64>,
    /// Whether the route is proved shortest, to 1e-9 relative. That is exact for whole numbers that sum to under 1e9.
    pub optimal: bool,
    /// The method that ran, never `Auto`.
    pub method: Method,
    /// The device that ran it, never `Auto`.
    pub device: Device,
    /// Why the solve ended.
    pub ending: Ending,
    /// The time that the solve took.
    pub elapsed: Duration,
}

/// Why a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The work asked for is done.
    Finished,
    /// The route is proved shortest.
    Proved,
    /// The route is as short as `stop_at`.
    TargetReached,
    /// The time limit ran out.
    TimeLimit,
    /// The caller cancelled.
    Cancelled,
}

/// One edge of the graph network's heat map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeatEdge {
    /// The stops that the edge joins.
    pub stops: [u32; 2],
    /// The model's probability that the edge is in the shortest tour.
    pub probability: f32,
}
