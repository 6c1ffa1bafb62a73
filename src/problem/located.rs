//! Costs that follow from where the stops are.

use super::{MAX_STOPS, TsplibRule, Wind, check_count, earth, in_range, out_of_range};
use crate::error::{try_collect, try_with_capacity};
use crate::{Error, Result};

/// How two points give a cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// Points are `[x, y, z]`.
    Straight,
    /// Points are `[latitude, longitude, altitude]`.
    Geodesic,
    Tsplib(TsplibRule),
}

/// Stops with coordinates.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub rule: Rule,
    pub entries: Vec<[f64; 3]>,
    /// Empty while every stop is left where it is entered.
    exits: Vec<[f64; 3]>,
    pub wind: Option<Wind>,
}

impl Located {
    pub fn new(points: impl ExactSizeIterator<Item = [f64; 3]>, rule: Rule) -> Result<Self> {
        check_count(points.len(), MAX_STOPS)?;
        let mut entries = try_with_capacity(points.len())?;
        for (stop, point) in points.enumerate() {
            entries.push(validated(point, stop, rule)?);
        }
        Ok(Self { rule, entries, exits: Vec::new(), wind: None })
    }

    pub fn part(&self, stops: &[u32]) -> Self {
        let pick = |points: &[[f64; 3]]| stops.iter().filter_map(|&stop| points.get(stop as usize).copied()).collect();
        let (entries, exits): (Vec<_>, Vec<_>) = (pick(&self.entries), pick(&self.exits));
        Self { exits: if exits == entries { Vec::new() } else { exits }, entries, ..*self }
    }

    pub fn set_exit(&mut self, stop: usize, exit: [f64; 3]) -> Result<()> {
        let exit = validated(exit, stop, self.rule)?;
        if exit != self.exit(stop) {
            if self.exits.is_empty() {
                self.exits = try_collect(self.entries.iter().copied())?;
            }
            self.exits[stop] = exit;
        }
        Ok(())
    }

    pub fn exit(&self, stop: usize) -> [f64; 3] {
        *self.exits.get(stop).unwrap_or(&self.entries[stop])
    }

    pub fn has_exits(&self) -> bool {
        !self.exits.is_empty()
    }

    pub fn is_symmetric(&self) -> bool {
        !self.has_exits() && self.wind.is_none_or(|wind| wind.speed == 0.0)
    }

    pub fn leg(&self, from: usize, to: usize) -> f64 {
        if from == to && !self.has_exits() {
            return 0.0;
        }
        self.between(self.exit(from), self.entries[to])
    }

    /// The cost of going from point `a` to point `b`.
    pub fn between(&self, a: [f64; 3], b: [f64; 3]) -> f64 {
        match (self.rule, &self.wind) {
            (Rule::Tsplib(rule), _) => rule.cost(a, b),
            (Rule::Geodesic, None) => earth::distance(a, b),
            (Rule::Geodesic, Some(wind)) => wind.flight_time(earth::displacement(a, b)),
            (Rule::Straight, None) => norm(difference(a, b)),
            (Rule::Straight, Some(wind)) => wind.flight_time(difference(a, b)),
        }
    }

    /// Whether the third coordinate matters.
    pub fn has_depth(&self) -> bool {
        self.entries.iter().any(|point| point[2] != self.entries[0][2])
    }

    /// Whether the points lie on the Earth or on TSPLIB's sphere.
    pub fn is_spherical(&self) -> bool {
        matches!(self.rule, Rule::Geodesic | Rule::Tsplib(TsplibRule::Geo | TsplibRule::Geom))
    }

    /// `point` in Cartesian space, where near means cheap.
    pub fn in_space(&self, point: [f64; 3]) -> [f64; 3] {
        match self.rule {
            Rule::Tsplib(TsplibRule::Geo) => earth::in_space(point.map(TsplibRule::geo_degrees)),
            _ if self.is_spherical() => earth::in_space(point),
            _ => point,
        }
    }

    /// `points` on a plane, with neighbours kept as neighbours.
    pub fn flatten(&self, points: &[[f64; 3]]) -> Vec<[f64; 2]> {
        if self.is_spherical() {
            return earth::stereographic(points.iter().map(|&[north, east, _]| self.in_space([north, east, 0.0])));
        }
        points.iter().map(|&[x, y, _]| [x, y]).collect()
    }
}

fn validated(point: [f64; 3], stop: usize, rule: Rule) -> Result<[f64; 3]> {
    let names = if rule == Rule::Geodesic {
        ["latitude", "longitude", "altitude"]
    } else {
        ["x coordinate", "y coordinate", "z coordinate"]
    };
    let refuse =
        |axis: usize, why: &str| Err(Error::invalid(format!("the {} of {{stop}} {why}", names[axis])).about([stop]));
    if let Some(axis) = point.iter().position(|&value| !in_range(value)) {
        return refuse(axis, &out_of_range(point[axis]));
    }
    if rule == Rule::Geodesic && point[0].abs() > 90.0 {
        return refuse(0, &format!("is {}, beyond 90 degrees; latitude and longitude may be swapped", point[0]));
    }
    if rule == Rule::Geodesic && point[1].abs() > 360.0 {
        return refuse(1, &format!("is {}, beyond 360 degrees", point[1]));
    }
    // Adding zero turns -0.0 into 0.0, so that equal points have equal bits.
    Ok(point.map(|value| value + 0.0))
}

/// The vector from `a` to `b`.
pub(crate) fn difference(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [b[0] - a[0], b[1] - a[1], b[2] - a[2]]
}

pub(crate) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn norm(vector: [f64; 3]) -> f64 {
    dot(vector, vector).sqrt()
}
