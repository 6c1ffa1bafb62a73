//! The quickest way to the cost between two sites, for each kind of problem.

use super::Cost;
use super::cache::LegCache;
use super::globe::GlobePoint;
use super::plane::Plane;
use super::scale::Scale;
use super::sites::Sites;
use crate::problem::{Costs, Located, Rule, difference};
use crate::{Problem, TsplibRule};

/// Up to this many sites, exact geodesics cost too little to be worth approximating.
const MOST_SITES_EXACT: u32 = 16;

/// The cost from one site to another in the user's units, infinite if the leg is forbidden.
pub(crate) type Legs<'a> = Box<dyn Fn(u32, u32) -> f64 + Sync + 'a>;

/// The problem's own costs.
pub(super) fn exact<'a>(problem: &'a Problem, sites: &Sites) -> impl Fn(u32, u32) -> f64 + Sync + use<'a> {
    let stops: Vec<u32> = sites.first_stops().map(|stop| stop as u32).collect();
    move |from, to| problem.leg(stops[from as usize] as usize, stops[to as usize] as usize).unwrap_or(f64::INFINITY)
}

pub(crate) fn legs<'a>(problem: &'a Problem, sites: &Sites) -> Legs<'a> {
    let exact = exact(problem, sites);
    let located = match &problem.costs {
        Costs::Located(located) if located.is_spherical() => located,
        _ => return Box::new(exact),
    };
    let (cache, symmetric) = (LegCache::new(sites.count()), problem.is_symmetric());
    let cached = move |from: u32, to: u32| {
        // One order for both directions keeps symmetric costs symmetric to the last bit.
        let (from, to) = if symmetric { (from.min(to), from.max(to)) } else { (from, to) };
        cache.get_or(from, to, || exact(from, to))
    };
    if located.rule != Rule::Geodesic || sites.count() <= MOST_SITES_EXACT {
        return Box::new(cached);
    }
    let prepared = |place: &dyn Fn(usize) -> [f64; 3]| {
        sites.first_stops().map(|stop| (GlobePoint::new(place(stop)), stop)).collect::<Vec<_>>()
    };
    let entries = prepared(&|stop| located.entries[stop]);
    let exits = located.has_exits().then(|| prepared(&|stop| located.exit(stop)));
    Box::new(move |from, to| {
        let ((exit, from_stop), (entry, to_stop)) =
            (&exits.as_ref().unwrap_or(&entries)[from as usize], &entries[to as usize]);
        if !problem.allows(*from_stop, *to_stop) {
            return f64::INFINITY;
        }
        exit.leg(entry, located.wind.as_ref()).unwrap_or_else(|| cached(from, to))
    })
}

/// The first scale for a problem, and its sites on a plane if costs are straight lines there.
pub(super) fn scale(problem: &Problem, sites: &Sites, required: &[[u32; 2]]) -> (Scale, Plane) {
    let count = f64::from(sites.count());
    let located = match &problem.costs {
        Costs::Located(located) => located,
        Costs::Matrix(matrix) => {
            let [mut lowest, highest] = matrix.range();
            if lowest < 0.0 && !required.is_empty() && !problem.is_symmetric() {
                lowest = lowest_usable(problem, required).min(highest);
            }
            return (Scale::new(lowest, count * (highest - lowest)), Plane::default());
        }
    };
    // A tour is at least as long as the box is wide. Only beside forbidden legs must all of it stay below one of those.
    let legs = if problem.has_forbidden_legs() { count } else { count.min(16.0) };
    let scale = Scale::new(0.0, legs * longest_leg(located, sites));
    if located.wind.is_some() || !problem.is_symmetric() {
        return (scale, Plane::default());
    }
    let is_flat = !problem.has_forbidden_legs() && !located.has_depth();
    let (unit, rounds_up) = match located.rule {
        Rule::Geodesic => {
            let surface = |stop: usize| located.in_space([located.entries[stop][0], located.entries[stop][1], 0.0]);
            let origin = surface(0);
            let point = |stop| difference(origin, surface(stop)).map(|value| value * scale.factor);
            return (scale, Plane::under(sites.first_stops().map(point).collect()));
        }
        _ if !is_flat => return (scale, Plane::default()),
        Rule::Straight => (1, false),
        Rule::Tsplib(TsplibRule::Euc2d) if scale.factor >= 1.0 => (scale.factor as Cost, false),
        Rule::Tsplib(TsplibRule::Ceil2d) if scale.factor >= 1.0 => (scale.factor as Cost, true),
        _ => return (scale, Plane::default()),
    };
    // Floats are moved to the origin first, so that a large offset can't overflow. TSPLIB's must round as they are.
    let origin = if located.rule == Rule::Straight { sites.plane[0] } else { [0.0; 2] };
    let points =
        sites.plane.iter().map(|point| [0, 1].map(|axis| (point[axis] - origin[axis]) * scale.factor)).collect();
    (scale, Plane::flat(points, unit, rounds_up))
}

/// The cheapest one-way leg that `required` ones leave open. A huge negative cost that no route has would cost all precision.
fn lowest_usable(problem: &Problem, required: &[[u32; 2]]) -> f64 {
    let count = problem.len();
    let (mut successors, mut predecessors) = (vec![None; count + 1], vec![None; count + 1]);
    for [from, to] in required.iter().map(|leg| leg.map(|site| site as usize)) {
        (successors[from], predecessors[to]) = (Some(to), Some(from));
    }
    let is_usable = |&(from, to): &(usize, usize)| {
        from != to && successors[from].is_none_or(|next| next == to) && predecessors[to].is_none_or(|last| last == from)
    };
    let legs = (0..count).flat_map(|from| (0..count).map(move |to| (from, to))).filter(is_usable);
    legs.filter_map(|(from, to)| problem.leg(from, to)).fold(f64::INFINITY, f64::min)
}

/// No leg costs more than this.
fn longest_leg(located: &Located, sites: &Sites) -> f64 {
    let corners: Vec<[f64; 3]> = sites
        .first_stops()
        .flat_map(|stop| std::iter::once(located.entries[stop]).chain(located.has_exits().then(|| located.exit(stop))))
        .map(|point| located.in_space(point))
        .collect();
    // Three sides of the box around the points are longer than its diagonal and than any arc in it.
    let length = 3.0 * crate::geometry::extent(&corners) + f64::from(matches!(located.rule, Rule::Tsplib(_)));
    length / located.wind.map_or(1.0, |wind| wind.airspeed - wind.speed)
}
