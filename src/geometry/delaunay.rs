//! The Delaunay graph of points on a plane.

use delaunator::{EMPTY, Point, next_halfedge, triangulate};

use super::{Graph, bounds, extent};

/// The Delaunay graph of `points`. It is connected even where they repeat or lie on a line.
pub(crate) fn delaunay(points: &[[f64; 2]]) -> Graph {
    let ([low, _], size) = (bounds(points), extent(points).max(f64::MIN_POSITIVE));
    let unit: Vec<Point> =
        points.iter().map(|&[x, y]| Point { x: (x - low[0]) / size, y: (y - low[1]) / size }).collect();
    let mesh = triangulate(&unit);
    let mut edges = Vec::with_capacity(3 * points.len());
    let mut joined = vec![false; points.len()];
    for (edge, &twin) in mesh.halfedges.iter().enumerate() {
        joined[mesh.triangles[edge]] = true;
        if twin == EMPTY || edge < twin {
            edges.push([mesh.triangles[edge] as u32, mesh.triangles[next_halfedge(edge)] as u32]);
        }
    }
    if joined.contains(&false) {
        let mut sorted: Vec<u32> = (0..points.len() as u32).collect();
        sorted.sort_by(|&a, &b| points[a as usize].partial_cmp(&points[b as usize]).expect("coordinates are finite"));
        edges.extend(sorted.array_windows().filter(|[a, b]| !(joined[*a as usize] && joined[*b as usize])));
    }
    Graph::from_edges(points.len(), &edges)
}
