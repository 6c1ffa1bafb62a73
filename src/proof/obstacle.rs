//! Quick proofs that forbidden legs leave no route.

use crate::circuit::Circuit;
use crate::{Error, Result};

/// Refuses a problem with a stop that a route can't pass through, or with a group of stops that is cut off.
pub(crate) fn check_for_obstacles(circuit: &Circuit) -> Result<()> {
    let (problem, sites, count) = (circuit.problem, &circuit.sites, circuit.site_count());
    if !problem.has_forbidden_legs() || count < 3 {
        return Ok(());
    }
    let stop = |site: u32| (Some(site) != circuit.depot).then(|| sites.stop(site));
    let allows = |from: u32, to: u32| match (stop(from), stop(to)) {
        _ if from == to => false,
        (None, to) => problem.start().is_none_or(|start| Some(start) == to),
        (from, None) => problem.end().is_none_or(|end| Some(end) == from),
        (Some(from), Some(to)) => problem.allows(from, to),
    };
    let refuse = |cause: &str, stops: &[u32]| {
        let stops: Vec<usize> = stops.iter().map(|&site| sites.stop(site)).collect();
        Err(Error::infeasible(cause).about(stops))
    };
    let mut dead_ends = Vec::new();
    for site in 0..sites.count() {
        let ways_in: Vec<u32> = (0..count).filter(|&from| allows(from, site)).take(2).collect();
        let ways_out: Vec<u32> = (0..count).filter(|&to| allows(site, to)).take(2).collect();
        // The depot stands for both ends of a path, so it is no way through for a stop that has no other.
        if ways_in.is_empty() || ways_out.is_empty() || (ways_in.len() == 1 && ways_in == ways_out) {
            return refuse("{stop} has too few allowed legs for a route to reach and leave it", &[site]);
        }
        if (0..sites.count()).filter(|&other| allows(site, other) || allows(other, site)).nth(1).is_none() {
            dead_ends.push(site);
        }
    }
    if dead_ends.len() > 2 {
        return refuse(
            "{stop}, {stop} and {stop} each have one neighbour, but a route has only two ends",
            &dead_ends[..3],
        );
    }
    let either_way = |a: u32, b: u32| allows(a, b) || allows(b, a);
    if let Some(site) = first_unreached(sites.count(), either_way) {
        return refuse("no allowed legs connect {stop} and {stop}", &[0, site]);
    }
    let is_stop = |site: &u32| *site < sites.count();
    if let Some(site) = first_unreached(count, allows).filter(is_stop) {
        return refuse("no allowed legs lead from {stop} to {stop}", &[0, site]);
    }
    if let Some(site) = first_unreached(count, |to, from| allows(from, to)).filter(is_stop) {
        return refuse("no allowed legs lead from {stop} to {stop}", &[site, 0]);
    }
    Ok(())
}

/// The lowest of `0..count` that can't be reached from 0. It takes time in proportion to the forbidden legs.
fn first_unreached(count: u32, allows: impl Fn(u32, u32) -> bool) -> Option<u32> {
    let (mut frontier, mut unreached) = (vec![0], (1..count).collect::<Vec<u32>>());
    while let Some(from) = frontier.pop() {
        frontier.extend(unreached.extract_if(.., |&mut to| allows(from, to)));
    }
    unreached.first().copied()
}
