//! For each edge of the sparse graph, the probability that it is in the shortest tour.

use super::model::NEIGHBOURS;
use super::neighbourhood::Neighbourhood;
use crate::Result;
use crate::error::try_with_capacity;

/// An undirected graph with probabilities. Each edge is listed at both its ends.
#[derive(Debug, PartialEq)]
pub(crate) struct HeatMap {
    starts: Vec<usize>,
    edges: Vec<(u32, f32)>,
}

impl HeatMap {
    /// Where the network rated an edge from both ends, the two probabilities are averaged.
    pub(super) fn new(neighbourhood: &Neighbourhood, logits: &[[f32; NEIGHBOURS]]) -> Result<Self> {
        let rows = &neighbourhood.rows;
        let probability = |stop: u32, rank: usize| 1.0 / (1.0 + (-logits[stop as usize][rank]).exp());
        let mut once = try_with_capacity(rows.len() * NEIGHBOURS)?;
        let mut starts = vec![0; rows.len() + 1];
        for (stop, row) in (0..).zip(rows) {
            for (rank, &other) in row.stops.iter().enumerate() {
                let heat = match rows[other as usize].rank_of(stop) {
                    Some(_) if other <= stop => continue,
                    Some(back) => f32::midpoint(probability(stop, rank), probability(other, back)),
                    None => probability(stop, rank),
                };
                once.push((stop, other, heat));
                starts[stop as usize + 1] += 1;
                starts[other as usize + 1] += 1;
            }
        }
        for stop in 0..rows.len() {
            starts[stop + 1] += starts[stop];
        }
        let mut edges = try_with_capacity(2 * once.len())?;
        edges.resize(2 * once.len(), (0, 0.0));
        let mut free = starts.clone();
        for (from, to, heat) in once.into_iter().flat_map(|(a, b, heat)| [(a, b, heat), (b, a, heat)]) {
            edges[free[from as usize]] = (to, heat);
            free[from as usize] += 1;
        }
        for &[start, end] in starts.array_windows() {
            edges[start..end].sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        Ok(Self { starts, edges })
    }

    /// The neighbours of `stop` and the probabilities of the edges to them, most probable first.
    pub fn edges(&self, stop: u32) -> impl Iterator<Item = (u32, f32)> {
        self.edges[self.starts[stop as usize]..self.starts[stop as usize + 1]].iter().copied()
    }
}
