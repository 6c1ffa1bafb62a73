//! The 1-trees of a sparse graph, on which an ascent climbs. Their weight is no bound, but their penalties are good ones.

use super::frame::{Frame, OneTree};
use super::sparse::SparseSpanner;
use super::stepper::Stepper;
use crate::circuit::{Circuit, Cost, Edge, Length, cycle};

/// The first step's size. Larger steps cross wide gaps sooner, and take longer to settle.
const FIRST_SIZE: f64 = 0.7;
/// The last step's size is this over the number of steps.
const LAST_SIZE_BY_STEPS: f64 = 0.4;

pub(super) struct Slope<'a> {
    pub frame: &'a Frame<'a>,
    pub edges: Vec<Edge>,
    /// By node, its degree less two in the last tree.
    pub surplus: Vec<i32>,
    spanner: SparseSpanner,
    tree: OneTree,
}

impl<'a> Slope<'a> {
    /// With the edges of a `tour` in it, the graph is connected and the climb has a top.
    pub fn new(frame: &'a Frame<'a>, mut edges: Vec<Edge>, tour: &[u32]) -> Self {
        edges.extend(cycle(tour).map(|nodes| frame.circuit.edge(nodes)));
        edges.retain(|edge| frame.admits(edge.nodes));
        edges.sort_unstable_by_key(|edge| edge.nodes);
        edges.dedup();
        Self { frame, edges, surplus: Vec::new(), spanner: SparseSpanner::default(), tree: OneTree::default() }
    }

    /// Prepares to climb from `penalties` towards a `top` that is about the length of `tour`.
    pub fn stepper(&mut self, penalties: &[Cost], tour: &[u32], top: Length) -> Stepper {
        let gap = (top - self.estimate(penalties)).max(0);
        Stepper::new(self.frame, &self.tree.spanning, penalties, tour, gap)
    }

    pub fn is_tour(&self) -> bool {
        self.surplus.iter().all(|&surplus| surplus == 0)
    }

    /// The value of the minimum 1-tree.
    pub fn estimate(&mut self, penalties: &[Cost]) -> Length {
        self.spanner.span(self.frame, &self.edges, penalties, &mut self.tree.spanning);
        self.tree.spokes = self.frame.lightest_spokes(penalties);
        self.frame.value(&self.tree, penalties, &mut self.surplus)
    }
}

/// The size of the step that comes once a share of an ascent of this many `steps` is `done`.
pub(super) fn step_size(steps: usize, done: f64) -> f64 {
    // Roots and products round alike on every platform, as a power may not.
    let last = (LAST_SIZE_BY_STEPS / steps as f64 / FIRST_SIZE).sqrt().sqrt();
    let shrinking = 1.0 - done * done.sqrt() * (1.0 - last);
    FIRST_SIZE * (shrinking * shrinking) * (shrinking * shrinking)
}

/// Where a climb on a sparse graph ends.
pub(crate) struct Ledge {
    pub edges: Vec<Edge>,
    /// By node.
    pub penalties: Vec<Cost>,
    /// No tour of `edges` is shorter.
    pub floor: Length,
}

/// Climbs some `steps` on `edges` and those of `tour`. `None` if it is interrupted.
pub(crate) fn sparse_ascent(
    circuit: &Circuit,
    edges: &[Edge],
    tour: &[u32],
    steps: usize,
    interrupted: &dyn Fn() -> bool,
) -> Option<Ledge> {
    if interrupted() {
        return None;
    }
    let frame = Frame::new(circuit);
    let mut slope = Slope::new(&frame, edges.to_vec(), tour);
    let mut penalties = vec![0; tour.len()];
    let mut stepper = slope.stepper(&penalties, tour, circuit.length(tour));
    let mut floor = Length::MIN;
    for step in 1..=steps {
        if interrupted() {
            return None;
        }
        floor = floor.max(slope.estimate(&penalties));
        if slope.is_tour() {
            break;
        }
        stepper.step(&slope.surplus, step_size(steps, step as f64 / steps as f64), &mut penalties);
    }
    let at_hub = edges.iter().filter(|edge| edge.nodes.iter().any(|&node| frame.is_hub(node)));
    slope.edges.extend(at_hub);
    Some(Ledge { edges: slope.edges, penalties, floor })
}
