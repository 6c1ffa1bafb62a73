//! Which points are near which.

mod delaunay;
mod disjoint_sets;
pub(crate) mod exact;
mod graph;
mod hilbert;
mod near_pairs;
mod patch;
mod patch_tree;
mod spanner;
mod triangulation;

pub(crate) use delaunay::{delaunay, delaunay_unless};
pub(crate) use disjoint_sets::DisjointSets;
pub(crate) use graph::Graph;
pub(crate) use hilbert::hilbert_order;
pub(crate) use near_pairs::{near_pairs, near_pairs_in_space};
pub(crate) use patch::Patch;
pub(crate) use patch_tree::PatchTree;
pub(crate) use spanner::Spanner;
pub(crate) use triangulation::{Triangulation, next, previous};

/// The lowest and the highest value on each axis.
pub(crate) fn bounds<const AXES: usize>(points: &[[f64; AXES]]) -> [[f64; AXES]; 2] {
    let (mut low, mut high) = ([f64::INFINITY; AXES], [f64::NEG_INFINITY; AXES]);
    for point in points {
        for axis in 0..AXES {
            low[axis] = low[axis].min(point[axis]);
            high[axis] = high[axis].max(point[axis]);
        }
    }
    [low, high]
}

/// The longest side of the box around `points`.
pub(crate) fn extent<const AXES: usize>(points: &[[f64; AXES]]) -> f64 {
    let [low, high] = bounds(points);
    (0..AXES).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max)
}

/// The map that moves and scales `points` into the unit square, and keeps their shape.
pub(crate) fn into_unit_square(points: &[[f64; 2]]) -> impl Fn([f64; 2]) -> [f64; 2] + use<> {
    let ([low, _], size) = (bounds(points), extent(points).max(f64::MIN_POSITIVE));
    move |[x, y]| [(x - low[0]) / size, (y - low[1]) / size]
}

/// Each index below `count`, in rounds that are each four times as dense as the last.
pub(crate) fn coarse_to_fine(count: usize) -> impl Iterator<Item = u32> {
    let strides = (0..=count.max(1).ilog(4)).rev().map(|level| 4usize.pow(level));
    strides
        .flat_map(move |stride| (stride..=count).step_by(stride).filter(move |nth| nth & (4 * stride - 1) != 0))
        .map(|nth| nth as u32 - 1)
}
