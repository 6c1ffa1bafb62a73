//! Whether a straight leg keeps clear of a mission's fence.

/// How near a new leg may come to a fence, in metres. It covers rounding and the projection's bending of lines.
const CLEARANCE: f64 = 1.0;
/// The share of a circle's radius that is added to that, for the projection's error of scale.
const RADIUS_SLACK: f64 = 0.01;

type Point = [f64; 2];

/// An area that the vehicle must stay in, or out of.
#[derive(Clone)]
pub struct Zone {
    pub inclusion: bool,
    /// A polygon's corners, or a circle's centre: in degrees as read, and in metres on a plane for [`is_clear`].
    pub corners: Vec<Point>,
    /// In metres, if it is a circle.
    pub radius: Option<f64>,
}

impl Zone {
    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
    }

    fn contains(&self, point: Point) -> bool {
        let passes_east = |&[a, b]: &[Point; 2]| {
            (a[1] > point[1]) != (b[1] > point[1]) && (side([a, b], point) > 0.0) == (b[1] > a[1])
        };
        match self.radius {
            Some(radius) => distance(point, self.corners[0]) < radius,
            None => self.edges().filter(passes_east).count() % 2 == 1,
        }
    }

    fn is_touched_by(&self, leg: [Point; 2]) -> bool {
        let Some(radius) = self.radius else {
            let splits = |line, [a, b]: [Point; 2]| side(line, a) * side(line, b) < 0.0;
            let grazes = |line, ends: [Point; 2]| ends.iter().any(|&end| distance_to(line, end) < CLEARANCE);
            return self
                .edges()
                .any(|edge| splits(leg, edge) && splits(edge, leg) || grazes(leg, edge) || grazes(edge, leg));
        };
        let (centre, margin) = (self.corners[0], CLEARANCE + RADIUS_SLACK * radius);
        distance_to(leg, centre) < radius + margin && leg.iter().any(|&end| distance(end, centre) > radius - margin)
    }
}

/// Autopilots differ on whether inclusion zones unite or intersect. A leg that meets no boundary at all is as
/// legal as its ends under either rule.
pub fn is_clear(zones: &[Zone], leg: [Point; 2]) -> bool {
    let within = |inclusion: bool| zones.iter().any(|zone| zone.inclusion == inclusion && zone.contains(leg[0]));
    !zones.iter().any(|zone| zone.is_touched_by(leg))
        && !within(false)
        && (within(true) || !zones.iter().any(|zone| zone.inclusion))
}

/// Positive if `point` is to the left of the line from `a` to `b`.
fn side([a, b]: [Point; 2], point: Point) -> f64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

fn distance(a: Point, b: Point) -> f64 {
    ((b[0] - a[0]).powi(2) + (b[1] - a[1]).powi(2)).sqrt()
}

fn distance_to([a, b]: [Point; 2], point: Point) -> f64 {
    let [x, y] = [b[0] - a[0], b[1] - a[1]];
    let along = ((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y).max(f64::MIN_POSITIVE);
    let along = along.clamp(0.0, 1.0);
    distance([a[0] + along * x, a[1] + along * y], point)
}
