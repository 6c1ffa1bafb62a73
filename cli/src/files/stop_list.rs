//! Stops that each have a span of the file to themselves, so that reordering only swaps spans.

use anyhow::Result;
use tourloom::{Place, Problem};

use super::attributes::{Attribute, Heading, plain_number};
use super::{Span, Text};
use crate::input::{Heights, Input, Layout, Positions};
use crate::units::Unit;

#[derive(Default)]
pub struct StopList {
    spans: Vec<Span>,
    names: Vec<String>,
    points: Vec<[f64; 3]>,
    has_height: bool,
    /// Where the first stop with no height lies.
    lacks_height: Option<usize>,
    attributes: Vec<Attribute>,
    notes: Vec<String>,
}

impl StopList {
    /// `position` is `[latitude, longitude]` or `[x, y]`.
    pub fn push(&mut self, span: Span, name: &str, position: [f64; 2], height: Option<f64>) {
        self.has_height |= height.is_some();
        self.lacks_height = self.lacks_height.or(height.is_none().then_some(span.start));
        self.spans.push(span);
        self.names.push(name.trim().to_owned());
        self.points.push([position[0], position[1], height.unwrap_or(0.0)]);
    }

    /// Keeps a `cell` of the stop that was pushed last, unless it is empty. `number` reads the file's numbers.
    pub fn describe(&mut self, heading: &Heading, cell: &str, number: impl Fn(&str) -> Result<f64, String>) {
        if let Some(span) = self.spans.last().filter(|_| !cell.trim().is_empty()) {
            let (stop, value) = (self.spans.len() - 1, heading.read(cell.trim(), number));
            self.attributes.push(Attribute { stop, kind: heading.kind, offset: span.start, value });
        }
    }

    /// Does so for a property of a map's point, if its `name` means anything.
    pub fn add_property(&mut self, name: &str, value: &str) {
        if let Some(heading) = Heading::new(name) {
            self.describe(&heading, value, plain_number);
        }
    }

    pub fn note(&mut self, note: &str) {
        self.notes.push(note.to_owned());
    }

    /// Warns if some of the file's `total` features or placemarks are no stops.
    pub fn note_others(&mut self, total: usize, stops: usize) {
        if stops < total {
            let others = total - stops;
            self.notes.push(format!("of the file's {total} shapes, {others} with no single point stay as they are"));
        }
    }

    /// Whether the last stop repeats the first, as a ring's does.
    pub fn is_ring(&self) -> bool {
        self.points.len() > 2 && self.points.first() == self.points.last()
    }

    pub fn on_plane(mut self, text: &Text) -> Result<Input> {
        let problem = if self.keep_heights(text) {
            Problem::from_points_3d(&self.points)
        } else {
            Problem::from_points(&self.points.iter().map(|&[x, y, _]| [x, y]).collect::<Vec<_>>())
        };
        self.into_input(text, problem, Positions::InProblem)
    }

    pub fn on_earth(mut self, text: &Text, heights: Heights) -> Result<Input> {
        let heights = if self.keep_heights(text) { heights } else { Heights::None };
        let places: Vec<Place> = self.points.iter().copied().map(super::place).collect();
        let input = self.into_input(text, Problem::from_places(&places), Positions::Earth(places, heights))?;
        Ok(Input { unit: Unit::Metres, ..input })
    }

    /// Heights count only if every stop has one: a missing height is not zero.
    fn keep_heights(&mut self, text: &Text) -> bool {
        if let (true, Some(offset)) = (self.has_height, self.lacks_height) {
            self.notes.push(format!("heights are left out, because the stop on line {} has none", text.line(offset)));
            self.points.iter_mut().for_each(|point| point[2] = 0.0);
        }
        self.lacks_height.is_none()
    }

    fn into_input(self, text: &Text, problem: tourloom::Result<Problem>, positions: Positions) -> Result<Input> {
        if let Some([_, inner]) = self.spans.array_windows().find(|[before, span]| span.start < before.end) {
            return Err(text.fault(inner.start, "a stop lies inside another, so the two cannot change places"));
        }
        let problem = problem.map_err(|error| text.fault_in(&self.spans, &error))?;
        let names = if self.names.iter().all(String::is_empty) { Vec::new() } else { self.names };
        Ok(Input {
            names,
            attributes: self.attributes,
            notes: self.notes,
            ..Input::new(problem, positions, Layout::Slots(self.spans))
        })
    }
}
