//! Ordering points along a Hilbert curve, so that near points are near in memory.

use super::into_unit_square;

/// The curve passes through 2^ORDER cells a side: fine enough to order tight clusters that lie far apart.
const ORDER: u8 = 30;

/// The indices of `points` in the curve's order. `tie` orders the points that share a cell.
pub(crate) fn hilbert_order(points: &[[f64; 2]], tie: impl Fn(u32, u32) -> std::cmp::Ordering) -> Vec<u32> {
    let unit = into_unit_square(points);
    let key = |&point: &[f64; 2]| {
        let [column, row] = unit(point).map(|share| (share * f64::from((1 << ORDER) - 1)) as u32);
        fast_hilbert::xy2h(column, row, ORDER)
    };
    let mut keyed: Vec<(u64, u32)> = points.iter().map(key).zip(0..).collect();
    keyed.sort_unstable_by_key(|&(key, _)| key);
    for run in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        run.sort_unstable_by(|a, b| tie(a.1, b.1).then(a.1.cmp(&b.1)));
    }
    keyed.iter().map(|&(_, index)| index).collect()
}
