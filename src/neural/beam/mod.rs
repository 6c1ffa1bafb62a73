//! Beam search over a heat map, with the dominance rule of Kool, van Hoof, Gromicho and Welling (2022).
//!
//! Routes grow one stop at a time, and the most probable go on. A route's score also counts the two most probable legs
//! that each unvisited stop still has, and the groups of stops that it has cut off. So a route that strands stops pays
//! at once, and not only when it has to go back for them.

mod frontier;
mod legs;
mod pockets;
mod routes;
#[cfg(test)]
mod tests;
mod visited;

use frontier::{Frontier, Step, stop_hash};
use legs::{Leg, Legs};
use pockets::Pockets;
use routes::Routes;
use visited::Visited;

use super::HeatMap;
use super::neighbourhood::distance;
use crate::{BeamPick, Error, ErrorKind, Result};

/// What a route pays for each group of stops that it cuts off. Higher trusts the network more.
const POCKET_PRICE: f32 = 8.0;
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

/// Refuses a beam over `count` stops that would need too much memory.
pub(super) fn check_memory(count: usize, width: usize) -> Result<()> {
    let mebibytes = width.saturating_mul(count * size_of::<[u32; 2]>() + count / 8 + BYTES_PER_ROUTE) >> 20;
    if mebibytes > MAX_MEBIBYTES {
        let need = format!("a beam of width {width} over {count} stops needs {mebibytes} MiB");
        return Err(Error::new(
            ErrorKind::TooLarge,
            format!("{need}, past the limit of {MAX_MEBIBYTES}; lower the width"),
        ));
    }
    Ok(())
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
    check_memory(count, width)?;
    if count == 1 {
        return Ok(vec![0]);
    }
    let legs = Legs::new(heat, count, cost, pick)?;
    let [start, last] = match ends {
        Ends::Closed => [Some(surest_stop(&legs, count)); 2],
        Ends::Open { start, end } => [start, end],
    };
    let fixed_end = last.filter(|_| last != start);
    let mut guide = Guide { legs: &legs, points, last, pockets: Pockets::new(count), onward: Vec::new() };
    let (mut routes, mut frontier) = (Routes::new(count, width, last)?, Frontier::new(width));
    guide.begin(start, &mut frontier);
    for _ in 1..count - usize::from(fixed_end.is_some()) {
        if interrupted() {
            frontier.narrow();
        }
        routes.advance(&mut frontier);
        for (place, (route, visited)) in (0..).zip(routes.iter()) {
            guide.extend(place, route, visited, &mut frontier);
        }
    }
    routes.advance(&mut frontier);
    let way_home = |route: &Step| last.map_or(0, |last| legs.between(route.stop, last).objective);
    let mut order = routes.least_by(|route| route.objective.saturating_add(way_home(route)));
    order.extend(fixed_end);
    Ok(order)
}

/// The stop whose two legs are least in doubt.
fn surest_stop(legs: &Legs, count: usize) -> u32 {
    let doubt = |stop| legs.cheapest_two(stop, |_| true)[1];
    (0..count as u32).min_by(|&a, &b| doubt(a).total_cmp(&doubt(b))).unwrap_or(0)
}

/// Proposes and scores steps.
struct Guide<'a> {
    legs: &'a Legs<'a>,
    points: &'a [[f64; 2]],
    /// The stop that every route must reach in the end. It counts as visited from the start.
    last: Option<u32>,
    pockets: Pockets,
    /// The legs that one route can take, each with the prices of the two cheapest legs beyond it.
    onward: Vec<(Leg, [f32; 2])>,
}

impl Guide<'_> {
    /// Offers `start` as the first stop, or else every stop, favouring those that are dear to pass through.
    fn begin(&self, start: Option<u32>, frontier: &mut Frontier) {
        let stops = start.map_or(0..self.points.len() as u32, |start| start..start + 1);
        for stop in stops.filter(|&stop| start.is_some() || Some(stop) != self.last) {
            let [advance, second] = self.legs.cheapest_two(stop, |_| true);
            frontier.offer(Step {
                parent: 0,
                stop,
                score: -second,
                advance,
                objective: 0,
                visited_hash: stop_hash(stop),
            });
        }
    }

    /// Offers the ways to add a stop to `route`, which has `place` in the beam.
    fn extend(&mut self, place: u32, route: &Step, visited: Visited, frontier: &mut Frontier) {
        let (legs, last) = (self.legs, self.last);
        let cheapest_two = |stop| legs.cheapest_two(stop, |to| !visited.contains(to) || Some(to) == last);

        // The route's end is closed to the other stops now, and those that counted on it need another leg.
        let mut score = route.score - route.advance;
        let is_closed = Some(route.stop) != last;
        self.onward.clear();
        for leg in legs.from(route.stop) {
            if !visited.contains(leg.to) {
                let prices = cheapest_two(leg.to);
                score += if is_closed { (prices[1] - leg.price).max(0.0) } else { 0.0 };
                self.onward.push((*leg, prices));
            } else if Some(leg.to) == last {
                score += (cheapest_two(leg.to)[0] - leg.price).max(0.0);
            }
        }
        if !self.onward.iter().any(|(leg, _)| leg.is_allowed()) {
            let jumps = jumps(legs, self.points, route.stop, visited);
            self.onward.extend(jumps.map(|leg| (leg, cheapest_two(leg.to))));
        }
        if !self.onward.iter().any(|(leg, [_, second])| frontier.admits(score + leg.price - second)) {
            return;
        }
        if frontier.is_wide() {
            score += POCKET_PRICE * self.pockets.count(legs, visited, route.stop) as f32;
        }
        for &(leg, [advance, second]) in &self.onward {
            frontier.offer(Step {
                parent: place,
                stop: leg.to,
                score: score + leg.price - second,
                advance,
                objective: route.objective.saturating_add(leg.objective),
                visited_hash: route.visited_hash ^ stop_hash(leg.to),
            });
        }
    }
}

/// Legs from `stop` to unvisited stops nearby. There is at least one, and only the first may be forbidden.
fn jumps(legs: &Legs, points: &[[f64; 2]], stop: u32, visited: Visited) -> impl Iterator<Item = Leg> {
    let reach = |to: u32| distance(points[stop as usize], points[to as usize]);
    let mut near: Vec<_> = visited.unvisited_around(stop, JUMP_WINDOW).map(|to| (reach(to), to)).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut near = near.into_iter().map(move |(_, to)| legs.between(stop, to));
    near.next().into_iter().chain(near.filter(Leg::is_allowed)).take(JUMPS)
}
