//! The ascent of Held and Karp (1971): penalties on the nodes that make the minimum 1-tree heavy, and so a good bound.
//!
//! It climbs on a sparse graph. Now and then it spans the complete one, which proves a bound and shows what edges were missing.

use super::complete::CompleteSpanner;
use super::frame::{Frame, OneTree};
use super::slope::{Slope, step_size};
use super::summit::Summit;
use crate::circuit::{Circuit, Cost, Length};

/// The sparse graph has each node's nearest few besides its Delaunay edges, which along a line are only a path.
const NEAREST: usize = 4;
/// An ascent with fewer steps than this gains less from those than they cost.
const STEPS_FOR_NEAREST: usize = 60;
/// More rounds find missing edges sooner, and each costs as much as twenty steps.
const ROUNDS_PER_ROOT_STEP: f64 = 0.35;

/// How long an ascent may go on.
pub(crate) struct Pace<'a> {
    pub steps: usize,
    /// It ends at a bound above this.
    pub cutoff: Length,
    /// Whether it may be interrupted, so that it should have a bound before its first step.
    pub is_hurried: bool,
    /// The share of the time for it that is used up. Steps shrink by this, if it runs ahead of their count.
    pub time_used: &'a dyn Fn() -> f64,
    /// Hears of the share of work done, and says whether to return at once.
    pub interrupted: &'a dyn Fn(f64) -> bool,
}

impl Pace<'_> {
    /// How often an ascent of this many `steps` spans the complete graph.
    pub fn rounds(steps: f64) -> f64 {
        (ROUNDS_PER_ROOT_STEP * steps.sqrt()).round().max(2.0)
    }
}

struct Ascent<'a> {
    slope: Slope<'a>,
    complete: CompleteSpanner<'a>,
    summit: Option<Summit>,
}

/// Climbs with the help of a `tour` of nodes. `None` if it was interrupted before any bound.
///
/// The circuit has at least three sites, and its fixed edges close no loop.
pub(crate) fn ascend(circuit: &Circuit, tour: &[u32], pace: &Pace) -> Option<Summit> {
    let frame = Frame::new(circuit);
    let edges = circuit.near_edges(0..tour.len() as u32, if pace.steps < STEPS_FOR_NEAREST { 0 } else { NEAREST });
    let mut ascent =
        Ascent { slope: Slope::new(&frame, edges, tour), complete: CompleteSpanner::new(&frame), summit: None };
    ascent.climb(circuit.balancing_penalties(|| (pace.time_used)() > 0.5), tour, pace);
    ascent.summit
}

impl Ascent<'_> {
    fn climb(&mut self, mut penalties: Vec<Cost>, tour: &[u32], pace: &Pace) -> Option<()> {
        if pace.is_hurried {
            self.certify(&penalties, &|| (pace.interrupted)(0.0))?;
        }
        let mut stepper = self.slope.stepper(&penalties, tour, pace.cutoff);
        let (mut best, mut best_penalties) = (Length::MIN, penalties.clone());
        let (rounds, mut round) = (Pace::rounds(pace.steps as f64), 1.0);
        for step in 1.. {
            let done = (f64::from(step) / pace.steps as f64).max((pace.time_used)()).min(1.0);
            let interrupted = || (pace.interrupted)(done);
            if interrupted() {
                break;
            }
            let value = self.slope.estimate(&penalties);
            let is_tour = self.slope.is_tour();
            if value > best {
                best = value;
                best_penalties.clone_from(&penalties);
            }
            stepper.step(&self.slope.surplus, step_size(pace.steps, done), &mut penalties);
            // Edges go missing while steps are large, so rounds come early.
            if done.sqrt() * rounds >= round || done == 1.0 || best > pace.cutoff || is_tour {
                let bound = self.certify(&best_penalties, &interrupted)?;
                if done == 1.0 || bound > pace.cutoff || (is_tour && bound >= value) {
                    break;
                }
                (best, round) = (Length::MIN, (done.sqrt() * rounds).floor() + 1.0);
            }
        }
        Some(())
    }

    /// The bound that `penalties` prove. The sparse graph gains the edges that it lacked for them.
    fn certify(&mut self, penalties: &[Cost], interrupted: &dyn Fn() -> bool) -> Option<Length> {
        let Slope { frame, edges, surplus, .. } = &mut self.slope;
        let spanning = self.complete.span(penalties, edges, interrupted)?;
        let tree = OneTree { spanning, spokes: frame.lightest_spokes(penalties) };
        let bound = frame.value(&tree, penalties, surplus);
        if self.summit.as_ref().is_none_or(|summit| bound > summit.bound) {
            self.summit = Some(Summit { bound, penalties: penalties.to_vec(), tree });
        }
        Some(bound)
    }
}
