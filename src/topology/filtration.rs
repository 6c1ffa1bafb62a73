//! Births and deaths, from a planar graph that holds every edge at which components meet or a hole is born.
//!
//! For Rips that is the relative neighbourhood graph, and for Čech the Gabriel graph. Its minimum spanning tree gives
//! H0. Each of its other edges splits a hole in two, and each of its faces is a hole that is filled at last.

use std::hint::select_unpredictable;

use super::death::rips_death;
use super::faces::Faces;
use super::lune::Lune;
use super::{Complex, Diagram, GoOn};
use crate::Result;
use crate::geometry::exact::{ROUNDING, compare_lengths, squared_distance};
use crate::geometry::{DisjointSets, PatchTree, Triangulation, next, previous};

/// A half-edge of the triangulation, and the scale at which it appears.
type Edge = (u32, f64);

/// The pairs of rescaled points in Hilbert order. They come in no order, and some may last no time.
pub(super) fn pairs(points: &[[f64; 2]], complex: Complex, go_on: GoOn) -> Result<Diagram> {
    go_on()?;
    let mesh = Triangulation::new(points);
    go_on()?;
    let mut faces = triangles(&mesh, complex);
    let mut components = DisjointSets::new(points.len());
    let mut h0 = Vec::with_capacity(points.len());
    let mut births = edges_by_length(&mesh, &faces, complex);
    births.retain(|&(edge, scale)| {
        let [a, b] = mesh.ends(edge);
        let in_tree = components.join(a, b);
        h0.extend(in_tree.then_some([0.0, scale]));
        !in_tree
    });
    if complex == Complex::Rips {
        go_on()?;
        keep_relative_neighbours(&mesh, &PatchTree::new(points), &mut births, &mut faces);
        find_rips_deaths(&mesh, &births, &mut faces, go_on)?;
    }
    // With time run backwards, each birth joins two holes, and the one that is filled sooner ends there.
    let h1 = births.iter().rev().map(|&(edge, birth)| [birth, faces.remove(edge)]).collect();
    Ok(Diagram { h0, h1 })
}

/// The triangles as faces, less each edge that a triangle beside it shows to be outside the graph.
///
/// A face has the largest value of its triangles. For Čech that is its death, and for Rips a bound on it.
fn triangles<'a>(mesh: &'a Triangulation, complex: Complex) -> Faces<'a> {
    let mut values = vec![f64::INFINITY; mesh.triangle_count() as usize];
    let mut covered = Vec::with_capacity(values.len());
    for triangle in (0..mesh.triangle_count()).filter(|&triangle| !mesh.is_ghost(triangle)) {
        let longer = |a, b| select_unpredictable(compare_lengths(mesh.segment(a), mesh.segment(b)).is_lt(), b, a);
        let longest = longer(longer(3 * triangle, 3 * triangle + 1), 3 * triangle + 2);
        let [a, b] = mesh.segment(longest);
        let length = squared_distance(a, b).sqrt();
        let (value, fills_at_once) = match complex {
            Complex::Rips => (length, true),
            Complex::Cech => match sine_if_acute(mesh.segment(previous(longest)), mesh.segment(next(longest))) {
                Some(sine) => (length / 2.0 / sine, false),
                None => (length / 2.0, true),
            },
        };
        values[triangle as usize] = value;
        covered.extend(fills_at_once.then_some(longest));
    }
    let mut faces = Faces::new(mesh, values);
    covered.into_iter().for_each(|edge| _ = faces.remove(edge));
    faces
}

/// The sine of the angle at the corner that one side leaves and another reaches, if it is less than a right angle.
fn sine_if_acute([corner, a]: [[f64; 2]; 2], [b, _]: [[f64; 2]; 2]) -> Option<f64> {
    let [u, v] = [a, b].map(|end| [end[0] - corner[0], end[1] - corner[1]]);
    let lengths = || squared_distance(corner, a).sqrt() * squared_distance(corner, b).sqrt();
    (u[0] * v[0] + u[1] * v[1] > 0.0).then(|| (u[0] * v[1] - u[1] * v[0]) / lengths())
}

/// The edges that are left, in the order of their true lengths.
fn edges_by_length(mesh: &Triangulation, faces: &Faces, complex: Complex) -> Vec<Edge> {
    let share = if complex == Complex::Rips { 1.0 } else { 0.5 };
    let with_scale = |edge| {
        let [a, b] = mesh.segment(edge);
        (edge, share * squared_distance(a, b).sqrt())
    };
    let mut edges: Vec<Edge> = mesh.edges(|edge| faces.has_edge(edge)).into_iter().map(with_scale).collect();
    edges.sort_unstable_by_key(|&(_, scale)| scale.to_bits());
    for ties in edges.chunk_by_mut(|a, b| b.1 - a.1 <= ROUNDING * b.1) {
        ties.sort_unstable_by(|a, b| compare_lengths(mesh.segment(a.0), mesh.segment(b.0)));
    }
    edges
}

/// Removes each edge that has a point in its lune. The lunes of a minimum spanning tree are always empty.
fn keep_relative_neighbours(mesh: &Triangulation, points: &PatchTree, births: &mut Vec<Edge>, faces: &mut Faces) {
    births.retain(|&(edge, _)| {
        let empty = Lune::new(mesh.segment(edge)).is_empty(points);
        if !empty {
            faces.remove(edge);
        }
        empty
    });
}

/// Lowers the value of each bounded face to its death. Every such face lies beside one of `births`.
fn find_rips_deaths(mesh: &Triangulation, births: &[Edge], faces: &mut Faces, go_on: GoOn) -> Result<()> {
    let mut done = vec![false; mesh.triangle_count() as usize];
    let mut boundary = Vec::new();
    for edge in births.iter().flat_map(|&(edge, _)| [edge, mesh.twin(edge)]) {
        let face = faces.left_of(edge);
        if faces.values[face].is_finite() && !std::mem::replace(&mut done[face], true) {
            faces.trace(edge, &mut boundary);
            faces.values[face] = rips_death(&boundary, faces.values[face], go_on)?;
        }
    }
    Ok(())
}
