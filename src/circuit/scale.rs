//! Between the user's costs and the whole numbers that the search compares.

use super::{Cost, FORBIDDEN, Length};

/// A route as long as the scale's bound comes to between 2^BITS and twice that, which is below [`FORBIDDEN`].
pub(super) const BITS: i32 = 44;
/// A route this short has too few digits left, and calls for a finer scale.
pub(super) const TOO_COARSE: Length = 1 << (BITS - 9);

/// `cost = (leg - floor) * factor`, rounded. The factor is a power of two, so whole costs stay exact.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub floor: f64,
    pub factor: f64,
}

impl Scale {
    /// The finest scale for legs from `floor` up, where a good route exceeds its floors by at most `bound`.
    pub fn new(floor: f64, bound: f64) -> Self {
        let exponent = (bound.to_bits() >> 52) as i32 - 1023;
        Self { floor, factor: 2f64.powi((BITS - exponent).min(1000)) }
    }

    /// A leg that is dearer than the whole of a good route is as bad as a forbidden one. No route has one below the floor.
    pub fn cost(self, leg: f64) -> Cost {
        (((leg - self.floor) * self.factor + 0.5) as Cost).clamp(0, FORBIDDEN)
    }
}
