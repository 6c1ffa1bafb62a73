//! Flight time in a steady wind.

use super::located::{dot, norm};
use crate::{Error, Result};

/// The range of airspeeds, in any unit. It keeps flight times finite.
const AIRSPEEDS: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// A steady, level wind, and the airspeed of the aircraft that flies in it.
///
/// Speeds are in metres a second for places on the Earth, and in the points' own unit otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wind {
    /// The aircraft's speed through the air.
    pub airspeed: f64,
    /// The wind's speed, which must be below the airspeed. Zero is still air.
    pub speed: f64,
    /// Where the wind comes from, in degrees clockwise from true north, or from the y axis of a plane.
    pub from_degrees: f64,
}

impl Wind {
    pub(super) fn validate(&self) -> Result<()> {
        let Self { airspeed, speed, from_degrees } = *self;
        if !AIRSPEEDS.contains(&airspeed) {
            return Err(Error::invalid(format!("the airspeed must be a positive number, not {airspeed}")));
        }
        if !(0.0..airspeed).contains(&speed) {
            return Err(Error::invalid(format!(
                "the wind speed must be from 0 to below the airspeed of {airspeed}, not {speed}"
            )));
        }
        if !from_degrees.is_finite() {
            return Err(Error::invalid(format!("the wind direction must be a number of degrees, not {from_degrees}")));
        }
        Ok(())
    }

    /// The time to fly `[east, north, up]` in a straight line over the ground.
    pub(crate) fn flight_time(&self, displacement: [f64; 3]) -> f64 {
        let length = norm(displacement);
        if length == 0.0 {
            return 0.0;
        }
        let (sine, cosine) = self.from_degrees.to_radians().sin_cos();
        let along = -self.speed * dot([sine, cosine, 0.0], displacement) / length;
        // Ground speed is along + √(airspeed² − across²). This form of it never cancels to zero.
        let spare = (self.airspeed - self.speed) * (self.airspeed + self.speed);
        length * ((spare + along * along).sqrt() - along) / spare
    }
}
