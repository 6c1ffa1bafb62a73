//! A problem, with what its file says beside it.

use std::borrow::Cow;
use std::cell::OnceCell;

use anyhow::{Result, anyhow, ensure};
use tourloom::{Place, Problem, Solution};

use crate::files::Span;
use crate::files::attributes::Attribute;
use crate::files::csv::matrix::Table;
use crate::mission::Flight;
use crate::units::Unit;

/// Lengths that differ by less than this share are the same but for rounding.
pub const SAME_LENGTH: f64 = 1e-9;

/// The file lists entries. Each is one stop of the problem, except in a mission, where a stop is a block of them.
pub struct Input {
    pub problem: Problem,
    pub unit: Unit,
    /// One for each entry, or none at all. A name may be empty.
    pub names: Vec<String>,
    pub positions: Positions,
    pub attributes: Vec<Attribute>,
    /// The seconds that a limit in time counts for the visit of each stop, or none at all.
    pub holds: Vec<f64>,
    /// The file's own solution, which gaps are measured from.
    pub reference: Option<Vec<u32>>,
    /// Whether the first and the last stop stay where they are, unless a flag shapes the route.
    pub keeps_ends: bool,
    pub layout: Layout,
    /// What the user should know of how the file was read.
    pub notes: Vec<String>,
    /// Measured when first asked for, which is after the flags have shaped the problem.
    pub given_route: OnceCell<Option<(Vec<u32>, f64)>>,
}

/// Where the stops are.
pub enum Positions {
    /// Nothing is known beyond what the problem holds.
    InProblem,
    /// The problem is a matrix, with coordinates for drawing only.
    Display(Vec<[f64; 2]>),
    Earth(Vec<Place>, Heights),
}

/// What the altitudes of places mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Heights {
    None,
    AboveSea,
    /// Above the ground, or above home.
    AboveGround,
    /// The file does not say.
    Unstated,
}

/// How the entries lie in the file's text, for writing it again.
pub enum Layout {
    /// The file has a solution format of its own.
    Benchmark,
    /// Each stop has a span, and any stop fits in any of them.
    Slots(Vec<Span>),
    Matrix(Table),
    Mission(Box<Flight>),
}

/// The stops in their new order, as any format can hold them.
pub struct Route {
    pub stops: Vec<RouteStop>,
    pub closed: bool,
    /// Whether the stops' places mean anything.
    pub on_earth: bool,
    pub heights: Heights,
}

pub struct RouteStop {
    /// Counted from 1.
    pub number: usize,
    pub name: String,
    pub place: Place,
}

impl Route {
    /// The stops, with the first once more at the end of a closed tour.
    pub fn path(&self) -> impl Iterator<Item = &RouteStop> {
        self.stops.iter().chain(self.stops.first().filter(|_| self.closed && self.stops.len() > 1))
    }

    /// The altitude, for a format that measures it from sea level.
    pub fn elevation(&self, stop: &RouteStop) -> Option<f64> {
        matches!(self.heights, Heights::AboveSea | Heights::Unstated).then_some(stop.place.altitude)
    }
}

impl RouteStop {
    /// The name, or else the number.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.number.to_string() } else { self.name.clone() }
    }
}

impl Input {
    pub fn new(problem: Problem, positions: Positions, layout: Layout) -> Self {
        let (names, attributes, notes, given_route) = Default::default();
        Self {
            problem,
            unit: Unit::Unknown,
            names,
            positions,
            attributes,
            holds: Vec::new(),
            reference: None,
            keeps_ends: false,
            layout,
            notes,
            given_route,
        }
    }

    pub fn flight(&self) -> Option<&Flight> {
        if let Layout::Mission(flight) = &self.layout { Some(flight) } else { None }
    }

    pub fn has_limit(&self) -> bool {
        self.problem.range().or(self.problem.budget()).is_some()
    }

    /// The stop that every route begins at, unless the solver chooses it.
    pub fn home(&self) -> Option<usize> {
        self.problem.start().or((!self.problem.is_open()).then_some(0))
    }

    pub fn entry_count(&self) -> usize {
        self.flight().map_or(self.problem.len(), |flight| flight.mission.entries.len())
    }

    /// The stop of the problem that holds `entry`.
    pub fn stop_of(&self, entry: usize) -> Result<usize> {
        if let Some(flight) = self.flight() {
            return flight.block_of(entry);
        }
        ensure!(entry < self.problem.len(), "there is no stop {}, but only {}", entry + 1, self.problem.len());
        Ok(entry)
    }

    /// Whether `entry` is a place to visit, as all are but a mission's commands, take-off and ending.
    pub fn is_visit(&self, entry: usize) -> bool {
        self.flight().is_none_or(|flight| flight.is_visit(entry))
    }

    /// Whether a route through the stops in `order` goes anywhere but to its own ends.
    pub fn has_visit(&self, order: &[u32]) -> bool {
        self.entries(order).iter().any(|&entry| self.is_visit(entry as usize) && !self.is_end(entry as usize))
    }

    /// Whether `entry` is the start or the end of a table's route.
    pub fn is_end(&self, entry: usize) -> bool {
        self.flight().is_none() && [self.home(), self.problem.end()].contains(&Some(entry))
    }

    pub fn given_order(&self) -> Vec<u32> {
        (0..self.problem.len() as u32).collect()
    }

    /// The route in the order of the file and its length, unless that breaks what the flags ask for.
    pub fn given_route(&self) -> Option<&(Vec<u32>, f64)> {
        self.given_route.get_or_init(|| self.problem.as_route(self.given_order())).as_ref()
    }

    pub fn given_length(&self) -> Option<f64> {
        self.given_route().map(|&(_, length)| length)
    }

    pub fn reference_length(&self) -> Option<f64> {
        self.problem.length(self.reference.as_ref()?).ok()
    }

    /// The entries, numbered from 0, that a route through the stops in `order` visits.
    pub fn entries<'a>(&self, order: &'a [u32]) -> Cow<'a, [u32]> {
        self.flight().map_or(order.into(), |flight| flight.entries(order).into())
    }

    pub fn name(&self, entry: u32) -> &str {
        self.names.get(entry as usize).map_or("", String::as_str)
    }

    pub fn route(&self, order: &[u32]) -> Route {
        if let Some(flight) = self.flight() {
            let stops = flight.stops(order).into_iter().map(|(_, stop)| stop).collect();
            return Route { stops, closed: false, on_earth: true, heights: Heights::AboveGround };
        }
        let (places, heights) = match &self.positions {
            Positions::Earth(places, heights) => (&places[..], *heights),
            _ => (&[][..], Heights::None),
        };
        let stop = |&stop: &u32| {
            let mut place: Place = places.get(stop as usize).copied().unwrap_or_default();
            // A table may count longitude from 0 to 360, which no other format allows.
            place.longitude -= if place.longitude.abs() > 180.0 { 360f64.copysign(place.longitude) } else { 0.0 };
            RouteStop { number: stop as usize + 1, name: self.name(stop).to_owned(), place }
        };
        let stops = order.iter().map(stop).collect();
        Route { stops, closed: !self.problem.is_open(), on_earth: !places.is_empty(), heights }
    }

    /// A refusal of the solver, with stops as the user knows them.
    pub fn explain(&self, error: &tourloom::Error) -> anyhow::Error {
        let message = error.describe(|stop| match (self.flight(), self.name(stop as u32)) {
            (Some(flight), _) => flight.block_title(stop),
            (None, "") => format!("stop {}", stop + 1),
            (None, name) => format!("stop {} ({name})", stop + 1),
        });
        let reworded = error.needed().and_then(|needed| {
            Some(message.strip_suffix(&needed.to_string())?.to_owned() + &self.unit.show_enough(needed))
        });
        let fixed = self.flight().filter(|_| error.needed().is_some()).map(Flight::fixed_work).unwrap_or_default();
        let causes: String = fixed.iter().map(|binding| format!("; on every flight, {binding}")).collect();
        anyhow!(reworded.unwrap_or(message) + &causes)
    }

    /// What the user should know of `solution`. A mission that cannot be flown that way is refused.
    pub fn notes_on(&self, solution: &Solution) -> Result<Vec<String>> {
        let mut notes = self.notes.clone();
        if let Some(flight) = self.flight() {
            notes.extend(if solution.flights.len() > 1 { flight.check_split()? } else { Vec::new() });
            notes.extend(flight.cautions(&routes(solution)));
        }
        Ok(notes)
    }
}

/// The order of each flight, or the only order.
pub fn routes(solution: &Solution) -> Vec<&[u32]> {
    match &solution.flights[..] {
        [] => vec![&solution.order],
        flights => flights.iter().map(|flight| &flight.order[..]).collect(),
    }
}

/// A refusal of the library, with stops numbered as on the command line.
pub fn numbered_from_one(error: &tourloom::Error) -> anyhow::Error {
    anyhow!(error.describe(|stop| format!("stop {}", stop + 1)))
}
