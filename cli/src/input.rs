//! A problem, with what its file says beside it.

use std::borrow::Cow;

use anyhow::anyhow;
use tourloom::{Problem, Solution};

use crate::units::Unit;

/// Lengths that differ by less than this share are the same but for rounding.
pub const SAME_LENGTH: f64 = 1e-9;

pub struct Input {
    pub problem: Problem,
    pub unit: Unit,
    /// One for each entry of the file, or none at all. A name may be empty.
    pub names: Vec<String>,
    pub positions: Positions,
    /// The file's own solution, which gaps are measured from.
    pub reference: Option<Vec<u32>>,
    /// Whether the first and the last stop stay where they are, unless a flag shapes the route.
    pub keeps_ends: bool,
    pub layout: Layout,
    /// What the user should know of how the file was read.
    pub notes: Vec<String>,
}

/// Where the stops are, beyond what [`Problem::plane_points`] tells.
pub enum Positions {
    /// The problem has coordinates, of a kind that no other format takes.
    InProblem,
    /// The problem is a matrix, with coordinates for drawing only.
    Display(Vec<[f64; 2]>),
}

/// How the stops lie in the file's text, for writing it again.
pub enum Layout {
    /// The file has a solution format of its own.
    Benchmark,
}

/// A route on a plane.
pub struct Drawing {
    pub points: Vec<[f64; 2]>,
    /// One for each point, or none at all.
    pub names: Vec<String>,
    /// The points in the order of the route.
    pub path: Vec<usize>,
    pub point_of_stop: Vec<usize>,
}

impl Drawing {
    /// The name of `point`, or its number where points have no names.
    pub fn label(&self, point: usize) -> String {
        self.names.get(point).cloned().unwrap_or_else(|| (point + 1).to_string())
    }
}

impl Input {
    pub fn new(problem: Problem, positions: Positions, layout: Layout) -> Self {
        let (names, notes) = Default::default();
        Self { problem, unit: Unit::Unknown, names, positions, reference: None, keeps_ends: false, layout, notes }
    }

    pub fn given_order(&self) -> Vec<u32> {
        (0..self.problem.len() as u32).collect()
    }

    /// The length of the route in the order of the file, unless that uses a forbidden leg.
    pub fn given_length(&self) -> Option<f64> {
        self.problem.length(&self.given_order()).ok().filter(|length| length.is_finite())
    }

    pub fn reference_length(&self) -> Option<f64> {
        self.problem.length(self.reference.as_ref()?).ok()
    }

    /// The entries of the file, numbered from 0, that a route through the stops in `order` visits.
    pub fn entries<'a>(&self, order: &'a [u32]) -> Cow<'a, [u32]> {
        order.into()
    }

    pub fn name(&self, entry: u32) -> &str {
        self.names.get(entry as usize).map_or("", String::as_str)
    }

    pub fn can_be_drawn(&self) -> bool {
        self.plane_points().is_some()
    }

    fn plane_points(&self) -> Option<Vec<[f64; 2]>> {
        match &self.positions {
            Positions::Display(points) => Some(points.clone()),
            _ => self.problem.plane_points(),
        }
    }

    /// The route `order` laid out flat, if it [can be drawn](Self::can_be_drawn).
    pub fn drawing(&self, order: &[u32]) -> Drawing {
        Drawing {
            points: self.plane_points().unwrap_or_default(),
            names: self.names.clone(),
            path: order.iter().map(|&stop| stop as usize).collect(),
            point_of_stop: (0..order.len()).collect(),
        }
    }

    /// The solution that is reported.
    pub fn settle(&self, solution: Solution) -> Solution {
        solution
    }

    /// What the user should know of the route `order`.
    pub fn notes_on(&self, _order: &[u32]) -> Vec<String> {
        self.notes.clone()
    }

    /// A refusal of the solver, with stops as the user knows them.
    pub fn explain(&self, error: &tourloom::Error) -> anyhow::Error {
        numbered_from_one(error)
    }
}

pub fn numbered_from_one(error: &tourloom::Error) -> anyhow::Error {
    anyhow!(error.describe(|stop| format!("stop {}", stop + 1)))
}
