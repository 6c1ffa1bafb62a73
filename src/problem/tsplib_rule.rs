//! The whole-number cost rules of TSPLIB95 (Reinelt 1995), and Concorde's `GEOM`.

use super::located::{difference, dot, norm};

/// A TSPLIB `EDGE_WEIGHT_TYPE` that computes costs from coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TsplibRule {
    /// `EUC_2D`: the straight line, rounded to the nearest whole number with halves going up.
    Euc2d,
    /// `EUC_3D`: the same in space.
    Euc3d,
    /// `CEIL_2D`: the straight line, rounded up.
    Ceil2d,
    /// `MAN_2D`: the sum of the distances along the axes, rounded.
    Man2d,
    /// `MAN_3D`: the same in space.
    Man3d,
    /// `MAX_2D`: the largest rounded distance along an axis.
    Max2d,
    /// `MAX_3D`: the same in space.
    Max3d,
    /// `ATT`: the straight line over √10, rounded up.
    Att,
    /// `GEO`: kilometres on a sphere, from latitude and longitude written as degrees.minutes.
    Geo,
    /// `GEOM`: metres on a sphere, from latitude and longitude in decimal degrees.
    Geom,
}

/// The value of π that the published `GEO` optima assume.
#[expect(clippy::approx_constant)]
const GEO_PI: f64 = 3.141592;
const GEO_RADIUS_KM: f64 = 6378.388;
const GEOM_RADIUS_M: f64 = 6_378_388.0;

impl TsplibRule {
    /// How many coordinates a stop has under this rule.
    pub fn dimensions(self) -> usize {
        if matches!(self, Self::Euc3d | Self::Man3d | Self::Max3d) { 3 } else { 2 }
    }

    pub(crate) fn cost(self, a: [f64; 3], b: [f64; 3]) -> f64 {
        let nint = |value: f64| (value + 0.5).floor();
        let step = difference(a, b).map(f64::abs);
        match self {
            Self::Euc2d | Self::Euc3d => nint(norm(step)),
            Self::Ceil2d => norm(step).ceil(),
            Self::Man2d | Self::Man3d => nint(step[0] + step[1] + step[2]),
            Self::Max2d | Self::Max3d => nint(step[0].max(step[1]).max(step[2])),
            Self::Att => (dot(step, step) / 10.0).sqrt().ceil(),
            Self::Geo => geo(a, b),
            Self::Geom => geom(a, b),
        }
    }

    /// Turns degrees.minutes into degrees.
    pub(crate) fn geo_degrees(value: f64) -> f64 {
        value.trunc() + 5.0 * value.fract() / 3.0
    }
}

fn geo(a: [f64; 3], b: [f64; 3]) -> f64 {
    let radians = |value| GEO_PI * TsplibRule::geo_degrees(value) / 180.0;
    let ([lat_a, lon_a, _], [lat_b, lon_b, _]) = (a.map(radians), b.map(radians));
    let across = (lon_a - lon_b).cos();
    let cosine = 0.5 * ((1.0 + across) * (lat_a - lat_b).cos() - (1.0 - across) * (lat_a + lat_b).cos());
    (GEO_RADIUS_KM * cosine.clamp(-1.0, 1.0).acos() + 1.0).trunc()
}

fn geom(a: [f64; 3], b: [f64; 3]) -> f64 {
    let [a, b] = [a, b].map(super::earth::vertical);
    // Twice the angle between the unit vectors' difference and sum is accurate at every distance.
    let angle = 2.0 * norm(difference(a, b)).atan2(norm(difference(a.map(|value| -value), b)));
    (GEOM_RADIUS_M * angle + 1.0).trunc()
}
