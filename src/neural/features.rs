//! What the network is told about each edge.
//!
//! Lengths are measured in the scale of the edge's ends, and no feature has a direction, so moving, scaling, turning
//! or mirroring the stops changes nothing. Any change here needs a new feature version and a new model.

use super::model::{EDGE_FEATURES, Inputs, NEIGHBOURS};
use super::neighbourhood::{Neighbourhood, Row};
use super::persistence::Persistence;
use super::star::{FARTHEST, Star};

/// Lengths count in proportion up to this many scales.
const LINEAR_REACH: f32 = 4.0;

/// All that must be known of a whole problem to describe any part of it.
pub(super) struct Features {
    pub graph: Neighbourhood,
    persistence: Persistence,
}

impl Features {
    /// `None` once `interrupted`.
    pub fn new(points: &[[f64; 2]], interrupted: &dyn Fn() -> bool) -> Option<Self> {
        let graph = Neighbourhood::new(points, interrupted)?;
        Some(Self { persistence: Persistence::new(&graph, interrupted)?, graph })
    }

    /// The inputs for `stops`. `position` finds a stop among them; an edge that leaves them loops back.
    pub fn inputs(&self, stops: &[u32], position: impl Fn(u32) -> Option<usize>) -> Inputs {
        let edges = stops.len() * NEIGHBOURS;
        let mut inputs = Inputs {
            features: Vec::with_capacity(edges * EDGE_FEATURES),
            neighbours: Vec::with_capacity(edges),
            reverse: Vec::with_capacity(edges),
        };
        for (here, &stop) in stops.iter().enumerate() {
            let row = &self.graph.rows[stop as usize];
            let star = Star::new(row, row.stops.map(|other| self.graph.offset(stop, other)));
            for (rank, other) in row.stops.into_iter().enumerate() {
                let there = position(other);
                let (row, column) = there.zip(row.rank_back(rank)).unwrap_or((here, rank));
                inputs.neighbours.push(there.unwrap_or(here) as i64);
                inputs.reverse.push((row * NEIGHBOURS + column) as i64);
                inputs.features.extend(if other == stop { [0.0; _] } else { self.of_edge(stop, rank, &star) });
            }
        }
        inputs
    }

    fn of_edge(&self, stop: u32, rank: usize, star: &Star) -> [f32; EDGE_FEATURES] {
        let (Self { graph, persistence }, row) = (self, &self.graph.rows[stop as usize]);
        let (length, other) = (row.lengths[rank], &graph.rows[row.stops[rank] as usize]);
        let [near, far] = [row, other].map(|end| (length / end.scale).min(FARTHEST));
        let beyond = |end: &Row, nth: usize| squash(2.0 * (length - end.lengths[nth]) / end.scale);
        let [left, right] = [star.left[rank], star.right[rank]].map(|detour| 2.0 * squash(2.0 * detour) - 1.0);
        let (scale, excess) = (row.scale.midpoint(other.scale), persistence.excess(stop, rank));
        let [unpenalised, early, middle, late] = persistence.merges(stop, rank);
        let penalty = |end: u32| 2.0 * squash(persistence.penalties[end as usize] / scale);
        [
            1.0,
            near.min(LINEAR_REACH) - 1.0,
            far.min(LINEAR_REACH) - 1.0,
            3.0 * squash(near / 2.0) - 1.0,
            3.0 * squash(far / 2.0) - 1.0,
            1.5 * (other.scale - row.scale) / scale,
            1.0 / (1 + rank) as f32,
            row.rank_back(rank).map_or(0.0, |rank| 1.0 / (1 + rank) as f32),
            f32::from(row.rank_back(rank).is_some()),
            f32::from(row.is_delaunay[rank]),
            beyond(row, 0),
            beyond(row, 1),
            beyond(other, 0),
            beyond(other, 1),
            left.min(right),
            left.max(right),
            star.lune[rank],
            star.along[rank],
            star.across[rank],
            star.opposition[rank],
            // The rest are the `PERSISTENCE_FEATURES`.
            unpenalised,
            2.0 * early,
            2.0 * middle,
            2.0 * late,
            2.0 * squash(6.0 * excess / scale),
            12.0 * excess / (6.0 * excess + length + f32::MIN_POSITIVE),
            penalty(stop),
            penalty(row.stops[rank]),
        ]
    }
}

/// Maps any finite number into -1 to 1, keeping small ones nearly as they are.
fn squash(value: f32) -> f32 {
    value / (1.0 + value.abs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::neighbourhood::distance;
    use crate::neural::test_points::{awkward, uniform};

    #[test]
    fn units_offset_and_orientation_do_not_matter() {
        let points = uniform(80, 2);
        let moved: Vec<_> =
            points.iter().map(|[x, y]| [1e9 + 3e6 * (0.6 * x + 0.8 * y), -5e8 + 3e6 * (0.8 * x - 0.6 * y)]).collect();
        let (plain, moved) = (Inputs::new(&points), Inputs::new(&moved));
        assert_eq!(plain.neighbours, moved.neighbours);
        assert!(plain.features.iter().zip(&moved.features).all(|(a, b)| (a - b).abs() < 1e-4));
    }

    #[test]
    fn awkward_points_give_small_features_and_edges_that_lead_back() {
        for points in awkward() {
            let inputs = Inputs::new(&points);
            assert_eq!(inputs.features.len(), points.len() * NEIGHBOURS * EDGE_FEATURES);
            assert!(inputs.features.iter().all(|feature| feature.abs() < 10.0));
            for (edge, (&to, &back)) in inputs.neighbours.iter().zip(&inputs.reverse).enumerate() {
                let (from, row) = ((edge / NEIGHBOURS) as i64, &inputs.neighbours[to as usize * NEIGHBOURS..]);
                let rank = row[..NEIGHBOURS].iter().position(|&stop| stop == from);
                assert_eq!(back, rank.map_or(edge as i64, |rank| to * NEIGHBOURS as i64 + rank as i64));
            }
        }
    }

    #[test]
    fn the_graph_has_the_nearest_stops_and_crosses_gaps() {
        let far = uniform(50, 4).into_iter().map(|[x, y]| [x + 100.0, y]);
        let points: Vec<_> = uniform(50, 3).into_iter().chain(far).collect();
        let inputs = Inputs::new(&points);
        let rows = inputs.neighbours.as_chunks::<NEIGHBOURS>().0;
        for (stop, row) in rows.iter().enumerate() {
            let mut others: Vec<i64> = (0..100).filter(|&other| other != stop as i64).collect();
            let reach = |other: i64| distance(points[stop], points[other as usize]);
            others.sort_by(|&a, &b| reach(a).total_cmp(&reach(b)));
            assert_eq!(row[..2], others[..2]);
        }
        assert!(rows[..50].as_flattened().iter().any(|&stop| stop >= 50));
    }
}
