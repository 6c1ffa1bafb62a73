//! Distances on the WGS84 ellipsoid (Karney 2013), and a projection of it.

use std::sync::LazyLock;

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::located::{dot, norm};

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

/// A stop on the Earth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// Degrees north, from -90 to 90.
    pub latitude: f64,
    /// Degrees east, from -360 to 360.
    pub longitude: f64,
    /// Metres above any level that all the places share.
    pub altitude: f64,
}

/// Metres between two points `[latitude, longitude, altitude]`.
pub(crate) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    let ground: f64 = WGS84.inverse(a[0], a[1], b[0], b[1]);
    norm([ground, 0.0, b[2] - a[2]])
}

/// The leg from `a` to `b` as `[east, north, up]` metres, along the mean of its first and last course.
pub(crate) fn displacement(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    let (ground, first, last, _): (f64, f64, f64, f64) = WGS84.inverse(a[0], a[1], b[0], b[1]);
    // A geodesic keeps heading east or west, so its two azimuths have one sign and average plainly.
    let (east, north) = first.midpoint(last.copysign(first)).to_radians().sin_cos();
    [ground * east, ground * north, b[2] - a[2]]
}

/// The unit vector that points straight up at a latitude and longitude.
pub(crate) fn vertical([latitude, longitude, _]: [f64; 3]) -> [f64; 3] {
    let (sin_lat, cos_lat) = latitude.to_radians().sin_cos();
    let (sin_lon, cos_lon) = longitude.to_radians().sin_cos();
    [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]
}

/// Earth-centred coordinates in metres, of `[latitude, longitude, altitude]`.
pub(crate) fn in_space(point: [f64; 3]) -> [f64; 3] {
    let [x, y, z] = vertical(point);
    let radius = EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * z * z).sqrt();
    [(radius + point[2]) * x, (radius + point[2]) * y, (radius * (1.0 - ECCENTRICITY_SQUARED) + point[2]) * z]
}

/// Projects Earth-centred points from the antipode of their middle, in metres at that middle.
///
/// The projection keeps angles and maps circles to circles, so it keeps the Delaunay graph too.
pub(crate) fn stereographic(points: impl Iterator<Item = [f64; 3]>) -> Vec<[f64; 2]> {
    let directions: Vec<[f64; 3]> = points.map(|point| point.map(|value| value / norm(point))).collect();
    let sum = directions.iter().fold([0.0; 3], |sum, point| [0, 1, 2].map(|axis| sum[axis] + point[axis]));
    let latitude = sum[2].atan2(norm([sum[0], sum[1], 0.0])).to_degrees();
    let longitude = sum[1].atan2(sum[0]).to_degrees();
    let [up, east, north] =
        [[latitude, longitude, 0.0], [0.0, longitude + 90.0, 0.0], [latitude + 90.0, longitude, 0.0]].map(vertical);
    let project = |&point: &[f64; 3]| {
        // The floor keeps a point at the antipode itself finite.
        let stretch = 2.0 * EQUATORIAL_RADIUS / (1.0 + dot(point, up)).max(1e-9);
        [stretch * dot(point, east), stretch * dot(point, north)]
    };
    directions.iter().map(project).collect()
}
