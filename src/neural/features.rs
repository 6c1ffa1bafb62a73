//! What the network is told about each edge.
//!
//! Lengths are measured in the scale of the edge's ends, and no feature has a direction, so moving, scaling, turning
//! or mirroring the stops changes nothing. Any change here needs a new feature version and a new model.

use std::array::from_fn;

use super::model::{EDGE_FEATURES, Inputs, NEIGHBOURS};
use super::neighbourhood::{Neighbourhood, distance};

/// Lengths count in proportion up to this many scales.
const LINEAR_REACH: f32 = 4.0;
/// Lengths are told apart up to this many scales.
const FARTHEST: f64 = 1e3;
/// Keeps the direction of an edge of length zero finite.
const TINY: f32 = 1e-6;

impl Neighbourhood {
    /// The inputs for `stops`. `position` finds a stop among them; an edge that leaves them loops back.
    pub fn inputs(&self, stops: &[u32], position: impl Fn(u32) -> Option<usize>) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.features.reserve(stops.len() * NEIGHBOURS * EDGE_FEATURES);
        for (here, &stop) in stops.iter().enumerate() {
            let others = self.rows[stop as usize].stops;
            let ranks_back = others.map(|other| self.rows[other as usize].rank_of(stop));
            for rank in 0..NEIGHBOURS {
                let there = position(others[rank]);
                let (row, column) = there.zip(ranks_back[rank]).unwrap_or((here, rank));
                inputs.neighbours.push(there.unwrap_or(here) as i64);
                inputs.reverse.push((row * NEIGHBOURS + column) as i64);
            }
            inputs.features.extend(self.features(stop, ranks_back).as_flattened());
        }
        inputs
    }

    fn features(&self, stop: u32, ranks_back: [Option<usize>; NEIGHBOURS]) -> [[f32; EDGE_FEATURES]; NEIGHBOURS] {
        let row = &self.rows[stop as usize];
        let offsets = row.stops.map(|other| self.offset(stop, other));
        let lengths = offsets.map(|offset| distance(offset, [0.0; 2]));
        let star = Star::new(&offsets, &lengths, row.scale);
        from_fn(|rank| {
            if row.stops[rank] == stop {
                return [0.0; EDGE_FEATURES];
            }
            let (length, other) = (lengths[rank], &self.rows[row.stops[rank] as usize]);
            let [near, far] = [row, other].map(|end| (length / end.scale).min(FARTHEST) as f32);
            let [near_excess, far_excess] =
                [row, other].map(|end| end.shortest.map(|shortest| squash(2.0 * (length - shortest) / end.scale)));
            let [left, right] = star.detours(rank).map(|detour| 2.0 * squash(2.0 * f64::from(detour)) - 1.0);
            let [along, across] = star.pull(rank);
            [
                1.0,
                near.min(LINEAR_REACH) - 1.0,
                far.min(LINEAR_REACH) - 1.0,
                near.ln_1p() - 1.0,
                far.ln_1p() - 1.0,
                (3.0 * (other.scale - row.scale) / (other.scale + row.scale)) as f32,
                1.0 / (1 + rank) as f32,
                ranks_back[rank].map_or(0.0, |rank| 1.0 / (1 + rank) as f32),
                f32::from(ranks_back[rank].is_some()),
                f32::from(row.is_delaunay[rank]),
                near_excess[0],
                near_excess[1],
                far_excess[0],
                far_excess[1],
                left.min(right),
                left.max(right),
                star.lune(rank),
                along,
                across.abs(),
                star.opposition(rank),
            ]
        })
    }
}

/// Maps any number into -1 to 1, keeping small ones nearly as they are.
fn squash(value: f64) -> f32 {
    (value / (1.0 + value.abs())) as f32
}

/// The edges out of one stop, in units of its scale.
struct Star {
    lengths: [f32; NEIGHBOURS],
    directions: [[f32; 2]; NEIGHBOURS],
    /// The distances between the edges' far ends.
    spans: [[f32; NEIGHBOURS]; NEIGHBOURS],
}

impl Star {
    fn new(offsets: &[[f64; 2]; NEIGHBOURS], lengths: &[f64; NEIGHBOURS], scale: f64) -> Self {
        let directions: [[f32; 2]; NEIGHBOURS] = from_fn(|rank| {
            offsets[rank].map(|axis| if lengths[rank] > 0.0 { (axis / lengths[rank]) as f32 } else { 0.0 })
        });
        let lengths = lengths.map(|length| (length / scale).min(FARTHEST) as f32);
        let ends: [[f32; 2]; NEIGHBOURS] = from_fn(|rank| directions[rank].map(|axis| axis * lengths[rank]));
        let spans = ends.map(|a| ends.map(|b| ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()));
        Self { lengths, directions, spans }
    }

    /// The cosine and sine of the angle from one edge to another.
    fn angle(&self, from: usize, to: usize) -> [f32; 2] {
        let (a, b) = (self.directions[from], self.directions[to]);
        [a[0] * b[0] + a[1] * b[1], a[0] * b[1] - a[1] * b[0]]
    }

    /// The edges other than `rank` that lead somewhere.
    fn others(&self, rank: usize) -> impl Iterator<Item = usize> {
        (0..NEIGHBOURS).filter(move |&other| other != rank && self.lengths[other] > 0.0)
    }

    /// The least extra length of going by way of a stop on the left, and on the right. It is large at a border.
    fn detours(&self, rank: usize) -> [f32; 2] {
        /// A stop within this sine of the edge's line is on both sides, so that rounding picks no side.
        const IN_LINE: f32 = 1e-4;
        self.others(rank).fold([FARTHEST as f32; 2], |[left, right], other| {
            let detour = self.lengths[other] + self.spans[rank][other] - self.lengths[rank];
            let [_, sine] = self.angle(rank, other);
            [
                if sine > -IN_LINE { left.min(detour) } else { left },
                if sine < IN_LINE { right.min(detour) } else { right },
            ]
        })
    }

    /// Below zero if a stop is nearer to both ends than they are to each other.
    fn lune(&self, rank: usize) -> f32 {
        let reaches = self.others(rank).map(|other| self.lengths[other].max(self.spans[rank][other]));
        let (reach, length) = (reaches.fold(FARTHEST as f32, f32::min), self.lengths[rank]);
        3.0 * (reach - length) / (reach + length + TINY)
    }

    /// Where the other neighbours lie on the whole, along the edge and across it.
    fn pull(&self, rank: usize) -> [f32; 2] {
        let angles = self.others(rank).map(|other| self.angle(rank, other));
        angles
            .fold([0.0; 2], |sum, angle| [sum[0] + angle[0], sum[1] + angle[1]])
            .map(|sum| 3.0 * sum / NEIGHBOURS as f32)
    }

    /// The cosine of the angle to the shortest other edge.
    fn opposition(&self, rank: usize) -> f32 {
        self.others(rank).next().map_or(0.0, |other| self.angle(rank, other)[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
