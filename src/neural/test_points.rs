//! Points for the tests of this module.

use rand::{RngExt, SeedableRng};

use crate::Rng;
use crate::geometry::hilbert_order;

/// Uniform points in Hilbert order.
pub(crate) fn uniform(count: usize, seed: u64) -> Vec<[f64; 2]> {
    let mut rng = Rng::seed_from_u64(seed);
    let points: Vec<[f64; 2]> = (0..count).map(|_| [rng.random(), rng.random()]).collect();
    hilbert_order(&points, |a, b| a.cmp(&b)).into_iter().map(|stop| points[stop as usize]).collect()
}

/// Tiny sets, repeats, lines, a hub and extreme scales.
pub(super) fn awkward() -> Vec<Vec<[f64; 2]>> {
    let scaled = |scale: f64| uniform(40, 1).into_iter().map(move |point| point.map(|axis| axis * scale));
    let ring = (0..200).map(|step| f64::from(step) / 32.0).map(|angle| [angle.cos(), angle.sin()]);
    vec![
        uniform(1, 1),
        uniform(2, 1),
        uniform(3, 1),
        vec![[7.0, 7.0]; 64],
        (0..90).map(|stop| [f64::from(stop % 3), f64::from(stop % 2)]).collect(),
        (0..128).map(|stop| [f64::from(stop), 2.0 * f64::from(stop)]).collect(),
        ring.chain([[0.0, 0.0]]).collect(),
        scaled(1e150).collect(),
        scaled(1e-320).collect(),
        scaled(1e-150).chain(scaled(1.0)).chain([[1e150, -1e150]]).collect(),
    ]
}
