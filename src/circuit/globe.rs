//! Short legs on the Earth, about fifty times faster than by the exact geodesic.

use crate::Wind;
use crate::problem::{difference, dot, earth};

pub(super) const RELATIVE_ERROR: f64 = 1e-8;
/// The square of the widest angle served, in radians: about 900 km. Up to it the error is below that.
const WIDEST_ANGLE_SQUARED: f64 = 0.02;
/// The same in a wind, where the course must be as good: about 20 km.
const WIDEST_ANGLE_SQUARED_IN_WIND: f64 = 1e-5;

/// A place on the Earth, prepared for [`leg`](Self::leg).
pub(super) struct GlobePoint {
    surface: [f64; 3],
    vertical: [f64; 3],
    altitude: f64,
}

impl GlobePoint {
    pub fn new(place: [f64; 3]) -> Self {
        let [latitude, longitude, altitude] = place;
        Self { surface: earth::in_space([latitude, longitude, 0.0]), vertical: earth::vertical(place), altitude }
    }

    /// The cost of going to `other` along an arc as curved as the ellipsoid is that way, or `None` if it is far.
    #[inline]
    pub fn leg(&self, other: &Self, wind: Option<&Wind>) -> Option<f64> {
        let chord = difference(self.surface, other.surface);
        let chord_squared = dot(chord, chord);
        // How far the vertical turns along the chord is the chord's length times the curvature.
        let turn = dot(difference(self.vertical, other.vertical), chord);
        let angle_squared = turn * turn / chord_squared.max(f64::MIN_POSITIVE);
        // The series of (2 asin(angle / 2) / angle)².
        let stretch = 1.0 + angle_squared * (1.0 / 12.0 + angle_squared * (1.0 / 90.0 + angle_squared * (1.0 / 560.0)));
        let (ground_squared, climb) = (chord_squared * stretch, other.altitude - self.altitude);
        let Some(wind) = wind else {
            return (angle_squared <= WIDEST_ANGLE_SQUARED).then(|| (ground_squared + climb * climb).sqrt());
        };
        let (first, last) = (self.course(chord)?, other.course(chord)?);
        let [east, north] = [first[0] + last[0], first[1] + last[1]];
        let scale = (ground_squared / (east * east + north * north)).sqrt();
        (angle_squared <= WIDEST_ANGLE_SQUARED_IN_WIND && scale.is_finite())
            .then(|| wind.flight_time([east * scale, north * scale, climb]))
    }

    /// The parts of `chord` that point east and north here, or `None` within a few degrees of a pole.
    fn course(&self, chord: [f64; 3]) -> Option<[f64; 2]> {
        let [x, y, z] = self.vertical;
        let level = x * x + y * y;
        (level > 0.01).then(|| [[-y, x, 0.0], [-z * x, -z * y, level]].map(|axis| dot(axis, chord) / level.sqrt()))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_the_exact_geodesic() {
        let mut rng = crate::Rng::seed_from_u64(1);
        let mut served = 0;
        for _ in 0..5000 {
            let a = [rng.random_range(-90.0..90.0), rng.random_range(-180.0..180.0), 0.0];
            let reach = 10f64.powf(rng.random_range(-3.0..1.5));
            let latitude: f64 = a[0] + rng.random_range(-reach..reach);
            let b = [latitude.clamp(-90.0, 90.0), a[1] + rng.random_range(-reach..reach), 30.0];
            for wind in [None, Some(Wind { airspeed: 20.0, speed: 15.0, from_degrees: 100.0 })] {
                if let Some(quick) = GlobePoint::new(a).leg(&GlobePoint::new(b), wind.as_ref()) {
                    let exact = wind.map_or(earth::distance(a, b), |wind| wind.flight_time(earth::displacement(a, b)));
                    assert!((quick - exact).abs() <= RELATIVE_ERROR * exact, "{a:?} to {b:?}: {quick} against {exact}");
                    served += 1;
                }
            }
        }
        assert!(served > 6000);
    }
}
