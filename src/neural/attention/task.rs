//! The problems that an attention model solves, and the loop that has it solve them.

use rand::RngExt;

use super::Kind;
use crate::Rng;

/// AM-D encodes this many times on one route.
const ENCODINGS: usize = 10;

/// What a route through a task's points must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Return to where it began.
    Closed,
    /// Begin at the first point, and end anywhere.
    Open,
    /// Begin at the first point, and end at the last.
    FixedEnds,
}

/// Points on a plane, to be put in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// At least one, and with fixed ends at least two.
    pub points: Vec<[f64; 2]>,
    /// What the route must do.
    pub shape: Shape,
}

impl Task {
    /// The choices that a route takes after its start.
    pub fn steps(&self) -> usize {
        self.points.len() - 1 - usize::from(self.shape == Shape::FixedEnds)
    }

    /// The choices that a model of `kind` takes from each encoding.
    pub fn steps_per_encoding(&self, kind: Kind) -> usize {
        if kind == Kind::AmD { self.points.len().div_ceil(ENCODINGS) } else { self.points.len() }
    }

    /// The task of finishing a route that has `begun` with two stops or more, and each of its points' number in this one.
    pub fn remainder(&self, begun: &[u32]) -> (Self, Vec<u32>) {
        let mut is_left = vec![true; self.points.len()];
        begun.iter().for_each(|&stop| is_left[stop as usize] = false);
        let left = (0..self.points.len() as u32).filter(|&stop| is_left[stop as usize]);
        let home = (self.shape == Shape::Closed).then_some(begun[0]);
        let stops: Vec<u32> = begun.last().copied().into_iter().chain(left).chain(home).collect();
        let shape = if self.shape == Shape::Open { Shape::Open } else { Shape::FixedEnds };
        (Self { points: stops.iter().map(|&stop| self.points[stop as usize]).collect(), shape }, stops)
    }
}

/// How one route is decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rollout {
    /// The first stop, which is 0 unless the route is closed. `None` leaves it to a model that chooses its own.
    pub start: Option<u32>,
    /// Whether each stop is drawn by its probability, or the most probable is taken.
    pub sampled: bool,
}

impl Rollout {
    /// The most probable stop each time, from the first.
    pub const GREEDY: Self = Self { start: Some(0), sampled: false };

    /// A number from 0 to 1 that decides a step, or a negative one for a greedy step.
    pub(super) fn draw(self, rng: &mut Rng) -> f32 {
        if self.sampled { rng.random() } else { -1.0 }
    }
}

/// Whole routes for `tasks` of one size and shape, which take equal shares of `rollouts` in turn.
///
/// `decode` runs a model of this `kind` on tasks, their rollouts and a number of steps. For each rollout it gives the first
/// stop and then a stop for each step.
/// Once `is_late`, AM-D takes all its remaining steps from the next encoding.
pub fn roll_out<E>(
    kind: Kind,
    tasks: &[Task],
    rollouts: &[Rollout],
    is_late: impl Fn() -> bool,
    mut decode: impl FnMut(&[Task], &[Rollout], usize) -> Result<Vec<Vec<u32>>, E>,
) -> Result<Vec<Vec<u32>>, E> {
    let (all_steps, stride) = (tasks[0].steps(), tasks[0].steps_per_encoding(kind));
    let mut routes = decode(tasks, rollouts, stride.min(all_steps))?;
    let going_on: Vec<_> = rollouts.iter().map(|&rollout| Rollout { start: Some(0), ..rollout }).collect();
    let share = rollouts.len() / tasks.len();
    while let left @ 1.. = all_steps + 1 - routes[0].len() {
        let steps = if is_late() { left } else { stride.min(left) };
        let (remainders, numbers): (Vec<_>, Vec<_>) =
            routes.iter().enumerate().map(|(at, route)| tasks[at / share].remainder(route)).unzip();
        let stretches = decode(&remainders, &going_on, steps)?;
        for ((route, stretch), numbers) in routes.iter_mut().zip(stretches).zip(numbers) {
            route.extend(stretch[1..].iter().map(|&stop| numbers[stop as usize]));
        }
    }
    if tasks[0].shape == Shape::FixedEnds {
        routes.iter_mut().for_each(|route| route.push(all_steps as u32 + 1));
    }
    Ok(routes)
}
