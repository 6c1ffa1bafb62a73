//! The stops as the search numbers them.

use rustc_hash::FxHashSet;

use crate::Problem;
use crate::geometry::hilbert_order;
use crate::problem::{Costs, Located};

/// Stops in Hilbert order, with those at one point merged into a site.
///
/// Left apart, repeats would fill each other's candidate lists and hide the legs that lead away.
#[derive(Clone)]
pub(crate) struct Sites {
    /// The stops, site by site.
    stops: Vec<u32>,
    /// Where each site begins in `stops`, and where the last one ends.
    starts: Vec<u32>,
    site_of_stop: Vec<u32>,
    /// Each site on a plane. Empty for a matrix.
    pub plane: Vec<[f64; 2]>,
}

impl Sites {
    pub fn new(problem: &Problem, merge_repeats: bool) -> Self {
        let count = problem.len() as u32;
        let Costs::Located(located) = &problem.costs else {
            return Self::numbered((0..count).collect(), (0..=count).collect(), &[]);
        };
        let plane = located.flatten(&located.entries);
        let point = |stop: u32| located.entries[stop as usize];
        let stops = hilbert_order(&plane, |a, b| point(a).partial_cmp(&point(b)).expect("coordinates are finite"));
        // With forbidden legs, a second visit to a point may be the way round one.
        let merge_repeats = merge_repeats && !problem.has_forbidden_legs();
        let pinned = pinned_stops(problem);
        let is_free = |stop: u32| !pinned.contains(&stop) && leaves_where_it_arrives(located, stop);
        let same_site = |a: u32, b: u32| merge_repeats && point(a) == point(b) && is_free(a) && is_free(b);
        let starts = (0..=count)
            .filter(|&at| at == 0 || at == count || !same_site(stops[at as usize - 1], stops[at as usize]))
            .collect();
        Self::numbered(stops, starts, &plane)
    }

    fn numbered(stops: Vec<u32>, starts: Vec<u32>, plane_of_stop: &[[f64; 2]]) -> Self {
        let mut site_of_stop = vec![0; stops.len()];
        for (site, &[start, end]) in (0..).zip(starts.array_windows()) {
            stops[start as usize..end as usize].iter().for_each(|&stop| site_of_stop[stop as usize] = site);
        }
        let firsts = starts[..starts.len() - 1].iter().map(|&start| stops[start as usize] as usize);
        let plane = firsts.filter_map(|stop| plane_of_stop.get(stop).copied()).collect();
        Self { stops, starts, site_of_stop, plane }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn stops_at(&self, site: u32) -> &[u32] {
        &self.stops[self.starts[site as usize] as usize..self.starts[site as usize + 1] as usize]
    }

    /// The stop that stands for `site`.
    pub fn stop(&self, site: u32) -> usize {
        self.stops[self.starts[site as usize] as usize] as usize
    }

    /// The stop that stands for each site.
    pub fn first_stops(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).map(|site| self.stop(site))
    }

    pub fn site(&self, stop: usize) -> u32 {
        self.site_of_stop[stop]
    }
}

/// The stops that the route's shape or a required leg holds in place.
fn pinned_stops(problem: &Problem) -> FxHashSet<u32> {
    let ends = [problem.start(), problem.end()].into_iter().flatten().map(|stop| stop as u32);
    problem.constraints.required().flatten().chain(ends).collect()
}

fn leaves_where_it_arrives(located: &Located, stop: u32) -> bool {
    located.exit(stop as usize) == located.entries[stop as usize]
}
