//! The Delaunay graph of points on a plane.

use spade::{DelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

use super::{Graph, into_unit_square};

/// A triangle far outside the unit square. Starting from it, points on a line are no special case.
const FRAME: [[f64; 2]; 3] = [[-1e6, -1e6], [1e6, -1e6], [0.0, 1e6]];

/// The Delaunay graph of `points`, less a few slivers along a nearly straight hull. It is always connected.
///
/// Points go in coarse to fine (Amenta, Choi and Rote 2003), which is quickest if they come in Hilbert order.
/// A sweep is a little quicker on scattered points, but takes quadratic time on rows of them.
pub(crate) fn delaunay(points: &[[f64; 2]]) -> Graph {
    let (unit, count) = (into_unit_square(points), points.len());
    let mut mesh = DelaunayTriangulation::<Point2<f64>>::with_capacity(count + 3, 3 * count + 3, 2 * count + 2);
    let mut insert =
        |[x, y]: [f64; 2]| mesh.insert(mitigate_underflow(Point2::new(x, y))).expect("the point is finite").index();
    FRAME.into_iter().for_each(|corner| _ = insert(corner));
    let mut point_of_vertex: Vec<u32> = Vec::with_capacity(count);
    let mut edges = Vec::with_capacity(3 * count);
    let strides = (0..=count.max(1).ilog(4)).rev().map(|level| 4usize.pow(level));
    for index in strides
        .flat_map(|stride| (stride..=count).step_by(stride).filter(move |nth| nth % (4 * stride) != 0))
        .map(|nth| nth - 1)
    {
        let vertex = insert(unit(points[index])) - FRAME.len();
        match point_of_vertex.get(vertex) {
            Some(&twin) => edges.push([twin, index as u32]),
            None => point_of_vertex.push(index as u32),
        }
    }
    let point = |vertex: usize| Some(point_of_vertex[vertex.checked_sub(FRAME.len())?]);
    let ends = mesh.undirected_edges().map(|edge| edge.vertices().map(|end| point(end.index())));
    edges.extend(ends.filter_map(|[a, b]| Some([a?, b?])));
    Graph::from_edges(count, &edges)
}
