//! Ordering points along a Hilbert curve, so that near points are near in memory.

use super::{bounds, extent};

/// The curve passes through 2^ORDER cells a side: fine enough to order tight clusters that lie far apart.
const ORDER: u8 = 30;

/// The indices of `points` in the curve's order. `tie` orders the points that share a cell.
pub(crate) fn hilbert_order(points: &[[f64; 2]], tie: impl Fn(u32, u32) -> std::cmp::Ordering) -> Vec<u32> {
    let ([low, _], size) = (bounds(points), extent(points).max(f64::MIN_POSITIVE));
    let cell = |point: &[f64; 2], axis: usize| ((point[axis] - low[axis]) / size * f64::from((1 << ORDER) - 1)) as u32;
    let mut keyed: Vec<(u64, u32)> = points
        .iter()
        .zip(0..)
        .map(|(point, index)| (fast_hilbert::xy2h(cell(point, 0), cell(point, 1), ORDER), index))
        .collect();
    keyed.sort_unstable_by_key(|&(key, _)| key);
    for run in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        run.sort_unstable_by(|a, b| tie(a.1, b.1).then(a.1.cmp(&b.1)));
    }
    keyed.iter().map(|&(_, index)| index).collect()
}
