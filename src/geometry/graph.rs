//! A sparse undirected graph.

/// Adjacency lists, stored end to end.
pub(crate) struct Graph {
    starts: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// The graph on `count` nodes with `edges`, each of which is listed once.
    pub fn from_edges(count: usize, edges: &[[u32; 2]]) -> Self {
        let mut starts = vec![0; count + 1];
        for &node in edges.as_flattened() {
            starts[node as usize] += 1;
        }
        for node in 0..count {
            starts[node + 1] += starts[node];
        }
        // Each list is filled from its end, which leaves `starts` pointing at its beginning.
        let mut neighbours = vec![0; 2 * edges.len()];
        for &[a, b] in edges {
            for (from, to) in [(a, b), (b, a)] {
                starts[from as usize] -= 1;
                neighbours[starts[from as usize]] = to;
            }
        }
        Self { starts, neighbours }
    }

    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// Fills `found` with up to `count` nodes near `node` and their distances, nearest first.
    ///
    /// It walks outwards through the graph, which on a Delaunay graph finds the true nearest
    /// neighbours (Dickerson, Drysdale and Sack 1992).
    pub fn nearest<D: PartialOrd + Copy>(
        &self,
        node: u32,
        count: usize,
        distance: impl Fn(u32) -> D,
        found: &mut Vec<(D, u32)>,
    ) {
        /// Bounds the work at a hub, such as the centre of a ring, whose neighbours know each other anyway.
        const MOST_FOLLOWED: usize = 32;
        found.clear();
        let mut frontier = self.neighbours(node);
        for settled in 0..count {
            for &next in frontier {
                if next == node || found.iter().any(|&(_, known)| known == next) {
                    continue;
                }
                let reach = distance(next);
                let at = found.iter().rposition(|&(known, _)| known <= reach).map_or(0, |at| at + 1).max(settled);
                if at < count {
                    found.truncate(count - 1);
                    found.insert(at, (reach, next));
                }
            }
            let Some(&(_, next)) = found.get(settled) else { break };
            frontier = self.neighbours(next);
            frontier = &frontier[..frontier.len().min(MOST_FOLLOWED)];
        }
    }
}
