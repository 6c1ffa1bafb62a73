//! Beam search over a heat map, with the dominance rule of Kool, van Hoof, Gromicho and Welling (2022).
//!
//! Routes grow one stop at a time. A route's score is the price of its legs, plus half the price of the two cheapest
//! legs that each unvisited stop still has. So a route that strands a stop pays at once, not when it has to go back.

mod frontier;
mod legs;
mod visited;

use frontier::{Frontier, Step, stop_hash};
use legs::{FORBIDDEN, Leg, Legs};
use visited::VisitedSets;

use super::HeatMap;
use super::neighbourhood::distance;
use crate::error::try_with_capacity;
use crate::{BeamPick, Error, ErrorKind, Result};

/// The most memory that a beam may need.
const MAX_MEBIBYTES: usize = 4096;
/// An upper estimate of the bytes that a route needs whatever its length, mostly for its extensions.
const BYTES_PER_ROUTE: usize = 1280;
/// At a dead end, a route looks at this many unvisited stops each way along the Hilbert curve. More jumps better.
const JUMP_WINDOW: usize = 16;
/// It tries this many of the nearest of them.
const JUMPS: usize = 3;
/// The default width, which is the papers' up to the size where stops times width reaches the budget.
const USUAL_WIDTH: usize = 1280;
const DEFAULT_STEP_BUDGET: usize = 1 << 20;

/// The shape of the route.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ends {
    Closed,
    Open { start: Option<u32>, end: Option<u32> },
}

/// The width for a caller who names none.
pub(crate) fn default_width(stop_count: usize) -> usize {
    (DEFAULT_STEP_BUDGET / stop_count).clamp(1, USUAL_WIDTH)
}

/// A route through all `points`, which are in Hilbert order. A closed one may begin anywhere.
///
/// `cost` is directed, and at most 2^46, which forbids a leg. Once `interrupted`, the search goes on with width 1.
pub(crate) fn beam_search(
    heat: &HeatMap,
    points: &[[f64; 2]],
    cost: &impl Fn(u32, u32) -> i64,
    ends: Ends,
    width: usize,
    pick: BeamPick,
    interrupted: &dyn Fn() -> bool,
) -> Result<Vec<u32>> {
    let count = points.len();
    let mebibytes = width.saturating_mul(count * size_of::<[u32; 2]>() + count / 8 + BYTES_PER_ROUTE) >> 20;
    if mebibytes > MAX_MEBIBYTES {
        let need = format!("a beam of width {width} over {count} stops needs {mebibytes} MiB");
        return Err(Error::new(
            ErrorKind::TooLarge,
            format!("{need}, past the limit of {MAX_MEBIBYTES}; lower the width"),
        ));
    }
    if count == 1 {
        return Ok(vec![0]);
    }
    let legs = Legs::new(heat, count, cost, pick)?;
    let (start, last) = match ends {
        Ends::Closed => {
            let sure = |stop: u32| heat.edges(stop).nth(1).map_or(0.0, |edge| edge.1);
            let stop = (0..count as u32).max_by(|&a, &b| sure(a).total_cmp(&sure(b)));
            (stop, stop)
        }
        Ends::Open { start, end } => (start, end),
    };
    let mut beam = Beam::new(&legs, points, last, width)?;
    let mut frontier = Frontier::new(width);
    beam.begin(start, &mut frontier);
    let ends_apart = last.filter(|_| last != start);
    for length in 1..=count - usize::from(ends_apart.is_some()) {
        if length > 1 {
            beam.extend(&mut frontier);
        }
        if interrupted() {
            frontier.narrow();
        }
        beam.advance(&mut frontier);
    }
    Ok(beam.best_route().into_iter().chain(ends_apart).collect())
}

/// Routes of equal length.
struct Beam<'a> {
    legs: &'a Legs<'a>,
    points: &'a [[f64; 2]],
    /// The stop that every route must reach in the end. It counts as visited from the start.
    last: Option<u32>,
    routes: Vec<Step>,
    /// Each route's slot in `visited`.
    slots: Vec<u32>,
    visited: VisitedSets,
    /// Every step taken, as its parent's place in the generation before and its stop, and where each generation begins.
    history: Vec<[u32; 2]>,
    generations: Vec<usize>,
    /// Buffers that `advance` uses again.
    parent_slots: Vec<u32>,
    heirs: Vec<u32>,
}

impl<'a> Beam<'a> {
    fn new(legs: &'a Legs, points: &'a [[f64; 2]], last: Option<u32>, width: usize) -> Result<Self> {
        let mut visited = VisitedSets::new(points.len(), width)?;
        if let Some(last) = last {
            visited.insert(0, last);
        }
        let history = try_with_capacity(points.len() * width)?;
        let (routes, generations, parent_slots, heirs) = Default::default();
        Ok(Self { legs, points, last, routes, slots: vec![0], visited, history, generations, parent_slots, heirs })
    }

    /// Offers `start` as the first stop, or else every stop, favouring those that are dear to pass through.
    fn begin(&self, start: Option<u32>, frontier: &mut Frontier) {
        let stops = start.map_or(0..self.points.len() as u32, |start| start..start + 1);
        for stop in stops.filter(|&stop| start.is_some() || Some(stop) != self.last) {
            let [first, second] = self.legs.cheapest_two(stop, |_| true);
            let (score, advance) = (-second / 2.0, first / 2.0);
            frontier.offer(Step { parent: 0, stop, score, advance, objective: 0, visited_hash: stop_hash(stop) });
        }
    }

    /// Offers the ways to add a stop to each route.
    fn extend(&self, frontier: &mut Frontier) {
        let mut onward = Vec::new();
        for (parent, (route, &slot)) in (0..).zip(self.routes.iter().zip(&self.slots)) {
            let visited = self.visited.get(slot);
            let is_last = |stop| Some(stop) == self.last;
            let cheapest_two = |stop| self.legs.cheapest_two(stop, |to| !visited.contains(to) || is_last(to));
            let loss = |leg: &Leg, instead: f32| (instead - leg.price).max(0.0) * 0.5;

            // The route's end is closed to all other stops now, and those that counted on it need another leg.
            let mut score = route.score - route.advance;
            onward.clear();
            for leg in self.legs.from(route.stop) {
                if !visited.contains(leg.to) {
                    let prices = cheapest_two(leg.to);
                    let lost = if is_last(route.stop) { 0.0 } else { loss(leg, prices[1]) };
                    score += lost;
                    onward.push((*leg, prices, lost * (1.0 - 0.5 / 0.5)));
                } else if is_last(leg.to) {
                    score += loss(leg, cheapest_two(leg.to)[0]);
                }
            }
            if onward.iter().all(|(leg, ..)| leg.objective >= FORBIDDEN) && frontier.admits(score) {
                onward.extend(self.jumps(route.stop, slot).map(|leg| (leg, cheapest_two(leg.to), 0.0)));
            }
            for &(leg, [first, second], refund) in &onward {
                frontier.offer(Step {
                    parent,
                    stop: leg.to,
                    score: score + leg.price - second / 2.0 - refund,
                    advance: first / 2.0,
                    objective: route.objective.saturating_add(leg.objective),
                    visited_hash: route.visited_hash ^ stop_hash(leg.to),
                });
            }
        }
    }

    /// Allowed legs from `stop` to unvisited stops nearby, or a forbidden one if there are none.
    fn jumps(&self, stop: u32, slot: u32) -> impl Iterator<Item = Leg> {
        let reach = |to: u32| distance(self.points[stop as usize], self.points[to as usize]);
        let mut near: Vec<_> =
            self.visited.get(slot).unvisited_around(stop, JUMP_WINDOW).map(|to| (reach(to), to)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = self.legs.between(stop, near[0].1);
        let others = near.into_iter().skip(1).map(move |(_, to)| self.legs.between(stop, to));
        std::iter::once(nearest).chain(others.filter(|leg| leg.objective < FORBIDDEN)).take(JUMPS)
    }

    /// Replaces the routes by the best of their extensions.
    fn advance(&mut self, frontier: &mut Frontier) {
        const NONE: u32 = u32::MAX;
        frontier.choose(&mut self.routes);
        self.generations.push(self.history.len());
        self.history.extend(self.routes.iter().map(|route| [route.parent, route.stop]));

        // One child takes over its parent's set, so a beam of width 1 copies nothing.
        std::mem::swap(&mut self.slots, &mut self.parent_slots);
        self.heirs.clear();
        self.heirs.resize(self.parent_slots.len(), NONE);
        for (child, route) in (0..).zip(&self.routes) {
            self.heirs[route.parent as usize] = child;
        }
        for (&slot, _) in self.parent_slots.iter().zip(&self.heirs).filter(|&(_, &heir)| heir == NONE) {
            self.visited.release(slot);
        }
        self.slots.clear();
        for (child, route) in (0..).zip(&self.routes) {
            let (slot, heir) = (self.parent_slots[route.parent as usize], self.heirs[route.parent as usize]);
            // The heir is the last child, so the others copy the set before it changes.
            let slot = if child == heir { slot } else { self.visited.duplicate(slot) };
            self.visited.insert(slot, route.stop);
            self.slots.push(slot);
        }
    }

    fn best_route(&self) -> Vec<u32> {
        let total = |route: &Step| {
            route.objective.saturating_add(self.last.map_or(0, |last| self.legs.between(route.stop, last).objective))
        };
        let mut place = (0..self.routes.len()).min_by_key(|&place| total(&self.routes[place])).unwrap_or(0);
        let mut order = vec![0; self.generations.len()];
        for (stop, &generation) in order.iter_mut().zip(&self.generations).rev() {
            let [parent, visited] = self.history[generation + place];
            (*stop, place) = (visited, parent as usize);
        }
        order
    }
}
