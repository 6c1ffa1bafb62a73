//! Stops, their costs, the route's shape and its constraints. All input is validated here, once.

mod constraints;
pub(crate) mod earth;
mod limit;
mod located;
mod matrix;
mod part;
mod tsplib_rule;
mod wind;

pub(crate) use constraints::Constraints;
pub use earth::Place;
pub(crate) use limit::Limit;
pub(crate) use located::{Located, Rule, difference, dot, norm};
pub(crate) use matrix::Matrix;
pub use tsplib_rule::TsplibRule;
pub use wind::Wind;

use crate::error::{try_collect, try_filled};
use crate::{Error, ErrorKind, Result};

/// The most stops that a problem with coordinates may have.
pub const MAX_STOPS: usize = 20_000_000;
/// The most stops that a cost matrix may have.
pub const MAX_MATRIX_STOPS: usize = 30_000;
/// The largest size of a coordinate or a cost. Squares and sums of such numbers stay finite.
const MAX_MAGNITUDE: f64 = 1e150;

/// Where the cost of a leg comes from.
#[derive(Clone, Debug)]
pub(crate) enum Costs {
    Located(Located),
    Matrix(Matrix),
}

/// The stops to visit, what the legs between them cost, and what the route must obey.
///
/// A new problem asks for a closed tour, reported from stop 0.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) costs: Costs,
    pub(crate) constraints: Constraints,
    pub(crate) initial_order: Option<Vec<u32>>,
    /// Empty until a stop has a cost of its own.
    stop_costs: Vec<f64>,
    pub(crate) limit: Option<Limit>,
    /// Empty while every prize is 1.
    prizes: Vec<f64>,
    open: bool,
    start: Option<usize>,
    end: Option<usize>,
}

impl Problem {
    fn new(costs: Costs) -> Self {
        Self {
            costs,
            constraints: Constraints::default(),
            initial_order: None,
            stop_costs: Vec::new(),
            limit: None,
            prizes: Vec::new(),
            open: false,
            start: None,
            end: None,
        }
    }

    fn located(points: impl ExactSizeIterator<Item = [f64; 3]>, rule: Rule) -> Result<Self> {
        Ok(Self::new(Costs::Located(Located::new(points, rule)?)))
    }

    /// Stops `[x, y]` on a plane, with straight-line costs.
    pub fn from_points(points: &[[f64; 2]]) -> Result<Self> {
        Self::located(points.iter().map(|&[x, y]| [x, y, 0.0]), Rule::Straight)
    }

    /// Stops `[x, y, z]` in space, with straight-line costs.
    pub fn from_points_3d(points: &[[f64; 3]]) -> Result<Self> {
        Self::located(points.iter().copied(), Rule::Straight)
    }

    /// Stops on the Earth. Costs are WGS84 geodesics in metres, and altitude adds by Pythagoras.
    pub fn from_places(places: &[Place]) -> Result<Self> {
        Self::located(places.iter().map(|place| [place.latitude, place.longitude, place.altitude]), Rule::Geodesic)
    }

    /// Stops with the whole-number costs of a TSPLIB rule. A rule for two coordinates ignores the third.
    pub fn from_tsplib_coordinates(points: &[[f64; 3]], rule: TsplibRule) -> Result<Self> {
        let spatial = rule.dimensions() == 3;
        Self::located(points.iter().map(|&[x, y, z]| [x, y, if spatial { z } else { 0.0 }]), Rule::Tsplib(rule))
    }

    /// A square matrix, row by row: `costs[from * count + to]`. It need not be symmetric.
    ///
    /// `f64::INFINITY` forbids a leg. The diagonal is ignored.
    pub fn from_matrix(count: usize, costs: Vec<f64>) -> Result<Self> {
        Ok(Self::new(Costs::Matrix(Matrix::new(count, costs)?)))
    }

    /// Chooses between an open path and a closed tour. Closing a route frees its end.
    pub fn set_open(&mut self, open: bool) {
        self.open = open;
        self.end = self.end.filter(|_| open);
    }

    /// Makes `stop` the first of the route.
    pub fn set_start(&mut self, stop: usize) -> Result<()> {
        self.start = Some(self.existing(stop, "start at")?);
        Ok(())
    }

    /// Makes the route an open path that ends at `stop`. If it also starts there, it is a closed tour.
    pub fn set_end(&mut self, stop: usize) -> Result<()> {
        self.end = Some(self.existing(stop, "end at")?);
        self.open = true;
        Ok(())
    }

    /// Turns lengths into flight times: length over ground speed, in the units of the speeds.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        wind.validate()?;
        self.measured("an airspeed")?.wind = Some(wind);
        Ok(())
    }

    /// Makes the route leave `stop` from another point than it arrives at, as a survey does.
    ///
    /// `exit` is `[x, y, z]` or `[latitude, longitude, altitude]`, as the problem's stops are.
    pub fn set_exit(&mut self, stop: usize, exit: [f64; 3]) -> Result<()> {
        self.existing(stop, "give an exit to")?;
        self.measured("an exit point")?.set_exit(stop, exit)
    }

    /// Gives `stop` a cost of its own, which counts towards the length of every route that visits it.
    pub fn set_stop_cost(&mut self, stop: usize, cost: f64) -> Result<()> {
        self.existing(stop, "give a cost to")?;
        if !in_range(cost) {
            return Err(Error::invalid(format!("the cost of {{stop}} {}", out_of_range(cost))).about([stop]));
        }
        if self.stop_costs.is_empty() {
            self.stop_costs = try_filled(0.0, self.len())?;
        }
        self.stop_costs[stop] = cost;
        Ok(())
    }

    /// Forbids going straight from `from` to `to`. The leg back stays as it is.
    pub fn forbid_leg(&mut self, from: usize, to: usize) -> Result<()> {
        let leg = self.existing_leg(from, to, "forbid a leg at")?;
        self.constraints.forbid(leg)
    }

    /// Requires going straight from `from` to `to`, in that direction.
    pub fn require_leg(&mut self, from: usize, to: usize) -> Result<()> {
        let leg = self.existing_leg(from, to, "require a leg at")?;
        self.constraints.required_legs.insert(leg);
        Ok(())
    }

    /// Requires `a` and `b` to be neighbours on the route, in either order, as TSPLIB's fixed edges do.
    ///
    /// A solve refuses this together with one-way costs or legs, where [`require_leg`](Self::require_leg) serves.
    pub fn require_edge(&mut self, a: usize, b: usize) -> Result<()> {
        let leg = self.existing_leg(a.min(b), a.max(b), "require a leg at")?;
        self.constraints.required_edges.insert(leg);
        Ok(())
    }

    /// Gives a route to improve on. If it obeys the problem's shape and constraints, the result is never longer.
    pub fn set_initial_order(&mut self, order: &[u32]) -> Result<()> {
        self.check_permutation(order)?;
        self.initial_order = Some(try_collect(order.iter().copied())?);
        Ok(())
    }

    /// The number of stops, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "a problem is never empty")]
    pub fn len(&self) -> usize {
        match &self.costs {
            Costs::Located(located) => located.entries.len(),
            Costs::Matrix(matrix) => matrix.count,
        }
    }

    /// Whether the route is an open path, with no leg back to its first stop.
    pub fn is_open(&self) -> bool {
        self.open && (self.end.is_none() || self.start != self.end)
    }

    /// The stop that must come first.
    pub fn start(&self) -> Option<usize> {
        self.start
    }

    /// The stop that must come last on an open path.
    pub fn end(&self) -> Option<usize> {
        self.end.filter(|_| self.is_open())
    }

    /// The cost of going straight from `from` to `to`, or `None` if that is forbidden.
    ///
    /// # Panics
    /// If either stop does not exist.
    pub fn leg(&self, from: usize, to: usize) -> Option<f64> {
        let cost = match &self.costs {
            Costs::Located(located) => located.leg(from, to),
            Costs::Matrix(matrix) => matrix.leg(from, to),
        };
        (cost.is_finite() && !self.constraints.forbids([from as u32, to as u32])).then_some(cost)
    }

    /// The cost of visiting the stops in `order`, with the leg back unless the route is open.
    ///
    /// It is infinite if `order` uses a forbidden leg, and an error unless `order` has each stop once.
    pub fn length(&self, order: &[u32]) -> Result<f64> {
        self.check_permutation(order)?;
        Ok(self.cost_of_legs(order) + self.cost_of_stops())
    }

    /// The stops of `order` as a solve would report them, and their length, if they make a route that obeys the problem.
    ///
    /// A closed tour is turned to begin at the start. A range or a budget plays no part.
    pub fn as_route(&self, mut order: Vec<u32>) -> Option<(Vec<u32>, f64)> {
        if !self.is_open() {
            let first = order.iter().position(|&stop| stop as usize == self.start.unwrap_or(0))?;
            order.rotate_left(first);
        }
        let length = self.length(&order).ok().filter(|length| length.is_finite())?;
        let ends = [(self.start(), order[0]), (self.end(), order[order.len() - 1])];
        let obeys = ends.iter().all(|&(fixed, stop)| fixed.is_none_or(|fixed| fixed == stop as usize))
            && self.constraints.are_met_by(self.legs_of(&order));
        obeys.then_some((order, length))
    }

    /// The stops laid out flat, with x to the east and y to the north, or `None` for a matrix.
    ///
    /// Places on the Earth are projected so that shapes are kept; points in space are seen from above.
    pub fn plane_points(&self) -> Option<Vec<[f64; 2]>> {
        match &self.costs {
            Costs::Located(located) => Some(located.flatten(&located.entries)),
            Costs::Matrix(_) => None,
        }
    }

    /// Refuses a required leg that is forbidden too, or that has no direction where it needs one.
    pub(crate) fn check_required_legs(&self) -> Result<()> {
        if let Some(&[a, b]) = self.constraints.required_edges.first().filter(|_| !self.is_symmetric()) {
            let message =
                "the required leg between {stop} and {stop} needs a direction, because costs or legs are one-way";
            return Err(Error::new(ErrorKind::Unsupported, message).about([a as usize, b as usize]));
        }
        let mut legs = self.constraints.required().map(|leg| leg.map(|stop| stop as usize));
        legs.find(|&[from, to]| !self.allows(from, to)).map_or(Ok(()), |leg| {
            Err(Error::infeasible("the leg from {stop} to {stop} is both required and forbidden").about(leg))
        })
    }

    /// Whether any leg is forbidden.
    pub(crate) fn has_forbidden_legs(&self) -> bool {
        self.constraints.forbids_any() || matches!(&self.costs, Costs::Matrix(matrix) if matrix.has_gaps)
    }

    /// Whether [`leg`](Self::leg) has a cost, found without working it out.
    pub(crate) fn allows(&self, from: usize, to: usize) -> bool {
        match self.costs {
            Costs::Located(_) => !self.constraints.forbids([from as u32, to as u32]),
            Costs::Matrix(_) => self.leg(from, to).is_some(),
        }
    }

    /// The legs that a route in `order` travels.
    pub(crate) fn legs_of<'a>(&self, order: &'a [u32]) -> impl Iterator<Item = [u32; 2]> + use<'a> {
        let back = (!self.is_open()).then(|| [order[order.len() - 1], order[0]]);
        order.array_windows().copied().chain(back)
    }

    fn cost_of_legs(&self, order: &[u32]) -> f64 {
        self.legs_of(order).fold(0.0, |sum, leg| sum + self.cost_of_leg(leg))
    }

    /// Infinite if the leg is forbidden.
    pub(crate) fn cost_of_leg(&self, [from, to]: [u32; 2]) -> f64 {
        self.leg(from as usize, to as usize).unwrap_or(f64::INFINITY)
    }

    pub(crate) fn stop_cost(&self, stop: u32) -> f64 {
        self.stop_costs.get(stop as usize).copied().unwrap_or(0.0)
    }

    /// `order` and its length, or the initial order if that is a valid route and shorter.
    ///
    /// The search never lengthens a tour in its own rounded costs. This keeps the promise in the user's.
    pub(crate) fn no_worse_than_given(&self, order: Vec<u32>) -> Result<(Vec<u32>, f64)> {
        let found = self.length(&order)?;
        let given = self.initial_order.clone().and_then(|given| self.as_route(given));
        Ok(given.filter(|&(_, length)| length < found).unwrap_or((order, found)))
    }

    /// The part of every route's length that does not depend on the order.
    pub(crate) fn cost_of_stops(&self) -> f64 {
        self.stop_costs.iter().fold(0.0, |sum, cost| sum + cost)
    }

    /// Whether a route and its reverse are the same to this problem, apart from their ends.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.constraints.is_symmetric()
            && match &self.costs {
                Costs::Located(located) => located.is_symmetric(),
                Costs::Matrix(matrix) => matrix.symmetric,
            }
    }

    /// One node for each stop, or two where costs are one-way.
    pub(crate) fn most_nodes(&self) -> usize {
        self.len() * if self.is_symmetric() { 1 } else { 2 }
    }

    pub(crate) fn existing(&self, stop: usize, action: &str) -> Result<usize> {
        let count = self.len();
        if stop < count {
            return Ok(stop);
        }
        Err(Error::invalid(format!("cannot {action} {{stop}}: there are only {count} stops")).about([stop]))
    }

    fn existing_leg(&self, from: usize, to: usize, action: &str) -> Result<[u32; 2]> {
        if self.existing(from, action)? == self.existing(to, action)? {
            return Err(Error::invalid(format!("cannot {action} {{stop}} that goes to itself")).about([from]));
        }
        Ok([from as u32, to as u32])
    }

    /// The coordinates, if costs are true lengths between them.
    fn measured(&mut self, feature: &str) -> Result<&mut Located> {
        match &mut self.costs {
            Costs::Located(located) if !matches!(located.rule, Rule::Tsplib(_)) => Ok(located),
            _ => {
                Err(Error::invalid(format!("{feature} needs points or places, not a matrix or TSPLIB's rounded costs")))
            }
        }
    }

    fn check_permutation(&self, order: &[u32]) -> Result<()> {
        let count = self.len();
        if order.len() != count {
            return Err(Error::invalid(format!("the tour has {} stops, but the problem has {count}", order.len())));
        }
        self.check_distinct(order)
    }

    fn check_distinct(&self, order: &[u32]) -> Result<()> {
        let mut seen = try_filled(false, self.len())?;
        for &stop in order {
            let stop = self.existing(stop as usize, "visit")?;
            if std::mem::replace(&mut seen[stop], true) {
                return Err(Error::invalid("the tour visits {stop} twice").about([stop]));
            }
        }
        Ok(())
    }
}

/// Refuses a problem with no stops, or with more than `most`.
pub(crate) fn check_count(count: usize, most: usize) -> Result<()> {
    match count {
        0 => Err(Error::invalid("the problem has no stops")),
        _ if count > most => {
            Err(Error::new(ErrorKind::TooLarge, format!("{count} stops are past the limit of {most}")))
        }
        _ => Ok(()),
    }
}

fn in_range(value: f64) -> bool {
    value.abs() <= MAX_MAGNITUDE
}

/// Ends a sentence about a value that is not [`in_range`].
fn out_of_range(value: f64) -> String {
    match value {
        _ if value.is_nan() => "is not a number (NaN), and must be finite".to_owned(),
        _ if value.is_infinite() => "is infinite, and must be finite".to_owned(),
        _ => format!("is {value:e}, past the limit of {MAX_MAGNITUDE:e}"),
    }
}
