//! The sparse graph that the network sees: a fixed number of neighbours for each stop.

use std::array::from_fn;

use super::model::NEIGHBOURS;
use crate::geometry::{Graph, delaunay_unless, into_unit_square};

/// A stop's scale is the mean length of this many of its shortest edges. More is smoother, fewer more local.
const SCALE_EDGES: usize = 6;
/// The scale of a stop that shares its place with its neighbours, as a share of the problem's extent.
const LEAST_SCALE: f32 = 1e-18;
/// Bounds the work at a hub, such as the centre of a ring, whose neighbours know each other anyway.
const MOST_FOLLOWED: usize = 16;
/// The stops between two looks at the clock.
pub(super) const STOPS_PER_CHECK: u32 = 4096;
const NO_RANK: u8 = NEIGHBOURS as u8;

/// One stop's edges, shortest first. Where there are too few other stops, it is filled up with the stop itself.
pub(super) struct Row {
    pub stops: [u32; NEIGHBOURS],
    pub lengths: [f32; NEIGHBOURS],
    pub is_delaunay: [bool; NEIGHBOURS],
    ranks_back: [u8; NEIGHBOURS],
    /// The typical length of an edge here, above zero.
    pub scale: f32,
}

impl Row {
    /// The place that this row's stop has in the row of its neighbour at `rank`.
    pub fn rank_back(&self, rank: usize) -> Option<usize> {
        Some(self.ranks_back[rank]).filter(|&back| back != NO_RANK).map(usize::from)
    }

    /// `seen` holds no `stop` yet, and `keys` is a buffer.
    fn new(points: &[[f64; 2]], graph: &Graph, stop: u32, seen: &mut [u32], keys: &mut Vec<u64>) -> Self {
        // Keys sort by length, as the bits of floats that are not negative do. The lowest bit marks a Delaunay edge.
        let key = |other: u32| {
            let length = distance(points[stop as usize], points[other as usize]) as f32;
            u64::from(length.to_bits()) << 33 | u64::from(other) << 1
        };
        let stop_of = |key: u64| (key >> 1) as u32;
        let keep_least = |keys: &mut Vec<u64>, from: usize| {
            keys[from..].sort_unstable();
            keys.truncate(NEIGHBOURS);
        };
        keys.clear();
        keys.extend(graph.neighbours(stop).iter().map(|&other| key(other) | 1));
        keys.iter().map(|&key| stop_of(key)).chain([stop]).for_each(|known| seen[known as usize] = stop);
        keep_least(keys, 0);
        let mut followed = 0;
        while followed < keys.len() && keys.len() < NEIGHBOURS {
            let known = keys.len();
            for at in std::mem::replace(&mut followed, known)..known {
                for &other in graph.neighbours(stop_of(keys[at])).iter().take(MOST_FOLLOWED) {
                    if std::mem::replace(&mut seen[other as usize], stop) != stop {
                        keys.push(key(other));
                    }
                }
            }
            keep_least(keys, known);
        }
        keys.sort_unstable();
        let scale_edges = keys.len().clamp(1, SCALE_EDGES);
        keys.resize(NEIGHBOURS, u64::from(stop) << 1);
        let lengths: [f32; NEIGHBOURS] = from_fn(|rank| f32::from_bits((keys[rank] >> 33) as u32));
        Self {
            stops: from_fn(|rank| stop_of(keys[rank])),
            is_delaunay: from_fn(|rank| keys[rank] & 1 == 1),
            ranks_back: [NO_RANK; NEIGHBOURS],
            scale: (lengths[..scale_edges].iter().sum::<f32>() / scale_edges as f32).max(LEAST_SCALE),
            lengths,
        }
    }
}

/// Each stop's Delaunay neighbours, which cross the gaps between clusters, filled up with the nearest of theirs.
pub(super) struct Neighbourhood {
    /// The stops, moved and scaled into the unit square.
    pub points: Vec<[f64; 2]>,
    pub rows: Vec<Row>,
}

impl Neighbourhood {
    /// `None` once `interrupted`.
    pub fn new(points: &[[f64; 2]], interrupted: &dyn Fn() -> bool) -> Option<Self> {
        let points: Vec<_> = points.iter().copied().map(into_unit_square(points)).collect();
        let graph = delaunay_unless(&points, interrupted)?;
        let (mut seen, mut keys) = (vec![u32::MAX; points.len()], Vec::new());
        let mut rows = Vec::with_capacity(points.len());
        for stop in 0..points.len() as u32 {
            if stop % STOPS_PER_CHECK == 0 && interrupted() {
                return None;
            }
            rows.push(Row::new(&points, &graph, stop, &mut seen, &mut keys));
        }
        for stop in 0..rows.len() {
            let rank_in = |row: &Row| {
                let matches = (0..NEIGHBOURS).map(|rank| u32::from(row.stops[rank] == stop as u32) << rank);
                matches.fold(1 << NO_RANK, |bits, bit| bits | bit).trailing_zeros() as u8
            };
            rows[stop].ranks_back = rows[stop].stops.map(|other| rank_in(&rows[other as usize]));
        }
        Some(Self { points, rows })
    }

    /// Each edge once, as the stop in whose row it is and its rank there.
    pub fn edges(&self) -> impl Iterator<Item = (u32, usize)> {
        (0..).zip(&self.rows).flat_map(|(stop, row)| {
            let is_first = |rank: usize| (stop < row.stops[rank]) | (row.ranks_back[rank] == NO_RANK);
            let mut ranks = (0..NEIGHBOURS).fold(0u32, |bits, rank| bits | u32::from(is_first(rank)) << rank);
            (0..ranks.count_ones()).map(move |_| {
                let rank = ranks.trailing_zeros() as usize;
                ranks &= ranks - 1;
                (stop, rank)
            })
        })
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
