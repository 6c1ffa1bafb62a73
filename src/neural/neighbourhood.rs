//! The sparse graph that the network sees: a fixed number of neighbours for each stop.

use super::model::NEIGHBOURS;
use crate::geometry::{delaunay, into_unit_square};

/// A stop's scale is the mean length of this many of its shortest edges. More is smoother, fewer more local.
const SCALE_EDGES: usize = 6;
/// The scale of a stop that shares its place with its neighbours, as a share of the problem's extent.
const LEAST_SCALE: f64 = 1e-30;

/// One stop's edges, shortest first. Where there are too few other stops, it is filled up with the stop itself.
pub(super) struct Row {
    pub stops: [u32; NEIGHBOURS],
    pub is_delaunay: [bool; NEIGHBOURS],
    /// The typical length of an edge here, above zero.
    pub scale: f64,
    /// The lengths of the two shortest edges.
    pub shortest: [f64; 2],
}

impl Row {
    /// The place of `stop` in the row.
    pub fn rank_of(&self, stop: u32) -> Option<usize> {
        self.stops.iter().position(|&known| known == stop)
    }
}

/// Each stop's Delaunay neighbours, which cross the gaps between clusters, filled up with its nearest.
pub(super) struct Neighbourhood {
    /// The stops, moved and scaled into the unit square.
    pub points: Vec<[f64; 2]>,
    pub rows: Vec<Row>,
}

impl Neighbourhood {
    pub fn new(points: &[[f64; 2]]) -> Self {
        let points: Vec<_> = points.iter().copied().map(into_unit_square(points)).collect();
        let graph = delaunay(&points);
        let (mut nearest, mut edges) = (Vec::new(), Vec::new());
        let rows = (0..points.len() as u32).map(|stop| {
            let length = |other: u32| distance(points[stop as usize], points[other as usize]);
            let by_length = |a: &(f64, u32, bool), b: &(f64, u32, bool)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            edges.clear();
            edges.extend(graph.neighbours(stop).iter().map(|&other| (length(other), other, true)));
            edges.sort_unstable_by(by_length);
            edges.truncate(NEIGHBOURS);
            graph.nearest(stop, NEIGHBOURS, length, &mut nearest);
            for &(length, other) in &nearest {
                if edges.len() < NEIGHBOURS && edges.iter().all(|edge| edge.1 != other) {
                    edges.push((length, other, false));
                }
            }
            edges.sort_unstable_by(by_length);
            let near = &edges[..edges.len().min(SCALE_EDGES)];
            let mean = near.iter().map(|edge| edge.0).sum::<f64>() / near.len().max(1) as f64;
            edges.resize(NEIGHBOURS, (0.0, stop, false));
            Row {
                stops: std::array::from_fn(|rank| edges[rank].1),
                is_delaunay: std::array::from_fn(|rank| edges[rank].2),
                scale: mean.max(LEAST_SCALE),
                shortest: [edges[0].0, edges[1].0],
            }
        });
        Self { rows: rows.collect(), points }
    }

    /// The vector from one stop to another.
    pub fn offset(&self, from: u32, to: u32) -> [f64; 2] {
        let (from, to) = (self.points[from as usize], self.points[to as usize]);
        [to[0] - from[0], to[1] - from[1]]
    }
}

pub(super) fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}
