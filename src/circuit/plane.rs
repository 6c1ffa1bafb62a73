//! Straight-line costs on a plane: the common case, which the search inlines.

use super::Cost;
use crate::problem::{difference, dot};

#[derive(Default)]
pub(super) struct Plane {
    /// In the units of the search.
    points: Vec<[f64; 2]>,
    /// For costs that are not on a plane: points whose straight lines are no longer than the costs.
    underneath: Vec<[f64; 3]>,
    /// Whether to round up, as `CEIL_2D` does, or to the nearest.
    rounds_up: bool,
    /// Costs are rounded to a multiple of this power of two.
    unit: Cost,
    half_unit: f64,
}

impl Plane {
    pub fn flat(points: Vec<[f64; 2]>, unit: Cost, rounds_up: bool) -> Self {
        Self { points, underneath: Vec::new(), rounds_up, unit, half_unit: unit as f64 / 2.0 }
    }

    pub fn under(underneath: Vec<[f64; 3]>) -> Self {
        Self { underneath, ..Self::default() }
    }

    /// Whether costs are rounded as the user's are, so that a length stands for exactly one of theirs.
    pub fn is_whole(&self) -> bool {
        self.unit > 1
    }

    /// `None` unless both `a` and `b` are on the plane.
    #[inline(always)]
    fn squared_length(&self, a: u32, b: u32) -> Option<f64> {
        let (a, b) = (self.points.get(a as usize)?, self.points.get(b as usize)?);
        let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
        Some(dx * dx + dy * dy)
    }

    /// The square of a length that the edge costs at least, but for rounding.
    #[inline(always)]
    pub fn squared_floor(&self, a: u32, b: u32) -> Option<f64> {
        self.squared_length(a, b).or_else(|| {
            let chord = difference(*self.underneath.get(a as usize)?, *self.underneath.get(b as usize)?);
            Some(dot(chord, chord))
        })
    }

    #[inline(always)]
    pub fn cost(&self, a: u32, b: u32) -> Option<Cost> {
        let length = self.squared_length(a, b)?.sqrt();
        Some(if self.rounds_up {
            let whole = length as Cost & -self.unit;
            whole + Cost::from((whole as f64) < length) * self.unit
        } else {
            (length + self.half_unit) as Cost & -self.unit
        })
    }
}
