//! How each edge of a stop lies among the stop's other edges.

use std::array::from_fn;

use multiversion::multiversion;

use super::model::NEIGHBOURS;
use super::neighbourhood::Row;

/// Lengths are told apart up to this many scales.
pub(super) const FARTHEST: f32 = 1e3;
/// Keeps the ratios of an edge of length zero finite.
const TINY: f32 = 1e-6;
/// A stop within this sine of an edge's line is on both sides, so that rounding picks no side.
const IN_LINE: f32 = 1e-4;
const LANES: usize = NEIGHBOURS.next_power_of_two();

/// A number for each edge, by rank, and spare ones that fill whole vectors.
type Lanes = [f32; LANES];

/// Lengths are in units of the stop's scale.
pub(super) struct Star {
    /// The least extra length of going by way of a stop on the left, and on the right. It is large at a border.
    pub left: Lanes,
    pub right: Lanes,
    /// Below zero if a stop is nearer to both ends than they are to each other.
    pub lune: Lanes,
    /// Where the other neighbours lie on the whole, along the edge and across it.
    pub along: Lanes,
    pub across: Lanes,
    /// The cosine of the angle to the shortest other edge.
    pub opposition: Lanes,
}

impl Star {
    /// `offsets` lead from the stop to each neighbour in its `row`.
    pub fn new(row: &Row, offsets: [[f64; 2]; NEIGHBOURS]) -> Self {
        let (mut lengths, mut x, mut y) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        for (rank, offset) in offsets.into_iter().enumerate() {
            (lengths[rank], [x[rank], y[rank]]) = (row.lengths[rank], offset.map(|axis| axis as f32));
        }
        measure(row.scale, &lengths, &x, &y)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn measure(scale: f32, lengths: &Lanes, x: &Lanes, y: &Lanes) -> Star {
    // Unlike `f32::min`, this is one instruction.
    let least = |a: f32, b: f32| if a < b { a } else { b };
    let unit = |axis: &Lanes| -> Lanes { from_fn(|rank| axis[rank] / lengths[rank].max(f32::MIN_POSITIVE)) };
    let (x, y, lengths) = (unit(x), unit(y), lengths.map(|length| least(length / scale, FARTHEST)));
    let ([mut left, mut right, mut reach], mut sum) = ([[FARTHEST; LANES]; 3], [0.0; 2]);
    for other in (0..NEIGHBOURS).filter(|&other| lengths[other] > 0.0) {
        sum = [sum[0] + x[other], sum[1] + y[other]];
        for rank in 0..LANES {
            let apart = |axis: &Lanes| axis[rank] * lengths[rank] - axis[other] * lengths[other];
            let span = (apart(&x) * apart(&x) + apart(&y) * apart(&y)).sqrt();
            let span = if rank as u32 == other as u32 { 2.0 * FARTHEST } else { span };
            let (detour, sine) = (lengths[other] + span - lengths[rank], x[rank] * y[other] - y[rank] * x[other]);
            left[rank] = least(left[rank], if sine > -IN_LINE { detour } else { FARTHEST });
            right[rank] = least(right[rank], if sine < IN_LINE { detour } else { FARTHEST });
            reach[rank] = least(reach[rank], if span > lengths[other] { span } else { lengths[other] });
        }
    }
    let cosine = |from: usize, to: usize| x[from] * x[to] + y[from] * y[to];
    let share = 3.0 / NEIGHBOURS as f32;
    let mut opposition: Lanes = from_fn(|rank| cosine(rank, 0));
    opposition[0] = opposition[1];
    Star {
        left,
        right,
        lune: from_fn(|rank| 3.0 * (reach[rank] - lengths[rank]) / (reach[rank] + lengths[rank] + TINY)),
        along: from_fn(|rank| share * (x[rank] * sum[0] + y[rank] * sum[1] - cosine(rank, rank))),
        across: from_fn(|rank| share * (x[rank] * sum[1] - y[rank] * sum[0]).abs()),
        opposition,
    }
}
