//! The Delaunay graph of points on a plane.

use super::exact::Rescaled;
use super::{Graph, Triangulation, into_unit_square};

/// A triangle far outside the unit square. It takes the place of slivers, whose long edges no tour wants.
const FRAME: [[f64; 2]; 3] = [[-1e6, -1e6], [1e6, -1e6], [0.0, 1e6]];

/// The Delaunay graph of `points`, less a few slivers along a nearly straight hull. It is always connected.
///
/// It is quickest if the points come in Hilbert order.
pub(crate) fn delaunay(points: &[[f64; 2]]) -> Graph {
    delaunay_unless(points, &|| false).expect("nothing interrupts it")
}

/// The same, or `None` once `interrupted`.
pub(crate) fn delaunay_unless(points: &[[f64; 2]], interrupted: &dyn Fn() -> bool) -> Option<Graph> {
    let framed = Rescaled::new(FRAME.into_iter().chain(points.iter().copied().map(into_unit_square(points))).collect());
    let mesh = Triangulation::unless(&framed.points, interrupted)?;
    let point = |corner: u32| corner.checked_sub(FRAME.len() as u32);
    let ends = mesh.repeats.iter().copied().chain(mesh.edges(|_| true).into_iter().map(|edge| mesh.ends(edge)));
    let mut edges = Vec::with_capacity(3 * points.len());
    edges.extend(ends.filter_map(|[a, b]| Some([point(a)?, point(b)?])));
    Some(Graph::from_edges(points.len(), &edges))
}
