//! Geodesics of up to about 1,300 km, a hundred times faster than the exact method.

use crate::problem::{difference, dot, earth};

/// The square of the widest angle served, in radians. Up to it the relative error is below 1e-8.
const WIDEST_ANGLE_SQUARED: f64 = 0.04;

/// A place on the Earth, prepared for [`distance`](Self::distance).
pub(super) struct GlobePoint {
    surface: [f64; 3],
    vertical: [f64; 3],
    altitude: f64,
}

impl GlobePoint {
    pub fn new(place: [f64; 3]) -> Self {
        Self {
            surface: earth::in_space([place[0], place[1], 0.0]),
            vertical: earth::vertical(place),
            altitude: place[2],
        }
    }

    /// Metres to `other` along an arc as curved as the ellipsoid is in that direction, or `None` if it is far.
    pub fn distance(&self, other: &Self) -> Option<f64> {
        let chord = difference(self.surface, other.surface);
        let chord_squared = dot(chord, chord);
        // How far the vertical turns along the chord is the chord's length times the curvature.
        let turn = dot(difference(self.vertical, other.vertical), chord);
        let angle_squared = turn * turn / chord_squared.max(f64::MIN_POSITIVE);
        // The series of (2 asin(angle / 2) / angle)².
        let stretch = 1.0 + angle_squared * (1.0 / 12.0 + angle_squared * (1.0 / 90.0 + angle_squared * (1.0 / 560.0)));
        let climb = other.altitude - self.altitude;
        (angle_squared <= WIDEST_ANGLE_SQUARED).then(|| (chord_squared * stretch + climb * climb).sqrt())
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
            if let Some(quick) = GlobePoint::new(a).distance(&GlobePoint::new(b)) {
                let exact = earth::distance(a, b);
                assert!((quick - exact).abs() <= 1e-8 * exact, "{a:?} to {b:?}: {quick} against {exact}");
                served += 1;
            }
        }
        assert!(served > 4000);
    }
}
