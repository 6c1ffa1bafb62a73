//! The minimum spanning tree of a sparse graph under changing penalties.

use super::frame::{Frame, weight};
use crate::circuit::{Cost, Edge};
use crate::geometry::Spanner;

/// A weight takes this many bits, its sign included.
const WEIGHT_BITS: u32 = 50;

/// Buffers that last from one tree to the next.
#[derive(Default)]
pub(super) struct SparseSpanner(Spanner);

impl SparseSpanner {
    /// Fills `tree` from `edges`, which connect all fragments.
    pub fn span(&mut self, frame: &Frame, edges: &[Edge], penalties: &[Cost], tree: &mut Vec<Edge>) {
        let link = |edge: &Edge| (weight(edge, penalties), edge.nodes.map(|node| frame.fragment[node as usize]));
        tree.clear();
        self.0.span(frame.fragments, edges.iter().map(link), WEIGHT_BITS, |index| tree.push(edges[index]));
    }
}
