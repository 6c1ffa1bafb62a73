//! For each edge of the sparse graph, the probability that it is in the shortest tour.

use super::model::NEIGHBOURS;
use super::neighbourhood::{Neighbourhood, STOPS_PER_CHECK};

/// An undirected graph with probabilities. Each edge is listed at both its ends.
#[derive(Debug, PartialEq)]
pub(crate) struct HeatMap {
    starts: Vec<usize>,
    edges: Vec<(u32, f32)>,
}

impl HeatMap {
    /// Where an edge has `probabilities` at both ends, the two are averaged. `None` once `interrupted`.
    pub(super) fn new(
        graph: &Neighbourhood,
        probabilities: &[[f32; NEIGHBOURS]],
        interrupted: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let rows = &graph.rows;
        let mut starts = vec![0; rows.len() + 1];
        graph.edges().for_each(|(stop, rank)| {
            starts[stop as usize] += 1;
            starts[rows[stop as usize].stops[rank] as usize] += 1;
        });
        for stop in 0..rows.len() {
            starts[stop + 1] += starts[stop];
        }
        // Each list is filled from its end, which leaves `starts` pointing at its beginning.
        let mut edges = vec![(0, 0.0); starts[rows.len()]];
        graph.edges().for_each(|(stop, rank)| {
            let (row, own) = (&rows[stop as usize], probabilities[stop as usize][rank]);
            let other = row.stops[rank];
            let heat = row.rank_back(rank).map_or(own, |back| own.midpoint(probabilities[other as usize][back]));
            for (from, to) in [(stop, other), (other, stop)] {
                starts[from as usize] -= 1;
                edges[starts[from as usize]] = (to, heat);
            }
        });
        for (stop, &[start, end]) in (0..).zip(starts.array_windows()) {
            if stop % STOPS_PER_CHECK == 0 && interrupted() {
                return None;
            }
            // Floats that are not negative are ordered as their bits are.
            edges[start..end].sort_unstable_by_key(|&(to, heat)| u64::from(!heat.to_bits()) << 32 | u64::from(to));
        }
        Some(Self { starts, edges })
    }

    /// Each edge once, with its lower stop first, and its probability.
    pub fn pairs(&self) -> impl Iterator<Item = ([u32; 2], f32)> {
        let onwards = |a| self.edges(a).filter(move |&(b, _)| a < b).map(move |(b, probability)| ([a, b], probability));
        (0..self.starts.len() as u32 - 1).flat_map(onwards)
    }

    /// The neighbours of `stop` and the probabilities of the edges to them, most probable first.
    pub fn edges(&self, stop: u32) -> impl Iterator<Item = (u32, f32)> {
        self.edges[self.starts[stop as usize]..self.starts[stop as usize + 1]].iter().copied()
    }
}
