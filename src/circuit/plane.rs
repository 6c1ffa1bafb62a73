//! Straight-line costs on a plane: the common case, which the search inlines.

use super::Cost;

#[derive(Default)]
pub(super) struct Plane {
    /// In the units of the search.
    pub points: Vec<[f64; 2]>,
    /// Whether to round up, as `CEIL_2D` does, or to the nearest.
    pub rounds_up: bool,
}

impl Plane {
    /// `None` unless both `a` and `b` are on the plane.
    #[inline(always)]
    pub fn squared_length(&self, a: u32, b: u32) -> Option<f64> {
        let (a, b) = (self.points.get(a as usize)?, self.points.get(b as usize)?);
        let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
        Some(dx * dx + dy * dy)
    }

    #[inline(always)]
    pub fn cost(&self, a: u32, b: u32) -> Option<Cost> {
        let length = self.squared_length(a, b)?.sqrt();
        Some(if self.rounds_up {
            let whole = length as Cost;
            whole + Cost::from((whole as f64) < length)
        } else {
            (length + 0.5) as Cost
        })
    }
}
