use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use super::*;
use crate::neural::model::NEIGHBOURS;
use crate::neural::neighbourhood::Neighbourhood;
use crate::neural::test_points::{awkward, uniform};

const FORBIDDEN: i64 = 1 << 46;

/// A heat map that needs no model: the probability falls with an edge's rank by length, at `slope`.
fn heat_by_rank(points: &[[f64; 2]], slope: f32) -> HeatMap {
    let row: [f32; NEIGHBOURS] = std::array::from_fn(|rank| 1.0 / (1.0 + ((rank as f32 - 1.5) * slope).exp()));
    HeatMap::new(&Neighbourhood::new(points, &|| false).unwrap(), &vec![row; points.len()], &|| false).unwrap()
}

/// One-way costs with no pattern.
fn scrambled(from: u32, to: u32) -> i64 {
    (stop_hash(from * 1000 + to) >> 40) as i64
}

fn every_shape(count: u32) -> Vec<Ends> {
    let ends = [None, Some(0)].into_iter().flat_map(|start| [(start, None), (start, Some(count / 2))]);
    ends.map(|(start, end)| Ends::Open { start, end }).chain([Ends::Closed]).collect()
}

/// The cost of `order`, if it has the right ends.
fn length(order: &[u32], ends: Ends, cost: impl Fn(u32, u32) -> i64) -> Option<i64> {
    let (first, last) = (order[0], order[order.len() - 1]);
    let path: i64 = order.array_windows().map(|&[from, to]| cost(from, to)).sum();
    match ends {
        Ends::Closed => Some(path + cost(last, first)),
        Ends::Open { start, end } => (start.unwrap_or(first) == first && end.unwrap_or(last) == last).then_some(path),
    }
}

fn permutations(count: u32) -> Vec<Vec<u32>> {
    (0..count).fold(vec![Vec::new()], |orders, stop| {
        let inserted = |order: &Vec<u32>, at: usize| [&order[..at], &[stop], &order[at..]].concat();
        orders.iter().flat_map(|order| (0..=order.len()).map(|at| inserted(order, at))).collect()
    })
}

fn assert_is_route(order: &[u32], count: usize, ends: Ends) {
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..count as u32));
    assert!(length(order, ends, |_, _| 0).is_some(), "{ends:?}");
}

#[test]
fn a_wide_beam_on_a_flat_heat_map_matches_brute_force() {
    let with_gaps = |from: u32, to: u32| if (from + 2 * to) % 7 == 3 { FORBIDDEN } else { scrambled(from, to) };
    for count in 2..=7 {
        let (points, orders) = (uniform(count as usize, 1), permutations(count));
        let heat = heat_by_rank(&points, 0.0);
        for ends in every_shape(count) {
            for cost in [&scrambled as &dyn Fn(u32, u32) -> i64, &with_gaps] {
                let order = beam_search(&heat, &points, &cost, ends, 1 << 16, BeamPick::Shortest, &|| false).unwrap();
                let best = orders.iter().filter_map(|order| length(order, ends, cost)).min();
                assert_eq!(length(&order, ends, cost), best, "{count} stops, {ends:?}");
            }
        }
    }
}

#[test]
fn the_most_probable_route_matches_brute_force() {
    let points = uniform(7, 2);
    let heat = heat_by_rank(&points, 1.0);
    let surprise = |from, to| (-1e4 * heat.edges(from).find(|edge| edge.0 == to).unwrap().1.ln()) as i64;
    let order = beam_search(&heat, &points, &scrambled, Ends::Closed, 1280, BeamPick::MostProbable, &|| false).unwrap();
    let best = permutations(7).iter().filter_map(|order| length(order, Ends::Closed, surprise)).min();
    assert_eq!(length(&order, Ends::Closed, surprise), best);
}

#[test]
fn every_input_gives_a_route_with_the_right_ends() {
    for points in awkward().into_iter().chain([uniform(700, 3)]) {
        let heat = heat_by_rank(&points, 1.0);
        for ends in every_shape(points.len() as u32) {
            for (width, cost) in [(1, scrambled as fn(u32, u32) -> i64), (9, scrambled), (3, |_, _| FORBIDDEN)] {
                let order = beam_search(&heat, &points, &cost, ends, width, BeamPick::Shortest, &|| false).unwrap();
                assert_is_route(&order, points.len(), ends);
            }
        }
    }
}

#[test]
fn no_cost_is_asked_for_twice_and_an_interruption_still_gives_a_route() {
    let points = uniform(400, 4);
    let (asked, polls) = (RefCell::new(HashSet::new()), Cell::new(0));
    let cost = |from, to| {
        assert!(asked.borrow_mut().insert([from, to]));
        scrambled(from, to)
    };
    let interrupted = || polls.replace(polls.get() + 1) > 200;
    let heat = heat_by_rank(&points, 1.0);
    let order = beam_search(&heat, &points, &cost, Ends::Closed, 64, BeamPick::Shortest, &interrupted).unwrap();
    assert_is_route(&order, points.len(), Ends::Closed);
}

#[test]
fn a_beam_too_large_for_memory_is_refused() {
    let points = uniform(1000, 5);
    let heat = heat_by_rank(&points, 1.0);
    let search = beam_search(&heat, &points, &scrambled, Ends::Closed, crate::MAX_WIDTH, BeamPick::Shortest, &|| false);
    assert_eq!(search.unwrap_err().kind(), ErrorKind::TooLarge);
}
