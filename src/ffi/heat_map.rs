//! The graph network's heat map.

use std::mem::MaybeUninit;

use super::enums::tsp_status;
use super::guard::{create, free, read, required};
use super::options::tsp_options;
use super::problem::tsp_problem;
use super::solver::{or_default, tsp_solver};
use crate::HeatEdge;

/// The graph network's opinion of the edges near each stop.
pub struct tsp_heat_map(Vec<tsp_heat_edge>);

/// One edge of a heat map.
#[repr(C)]
pub struct tsp_heat_edge {
    /// The stops that the edge joins.
    pub stops: [u32; 2],
    /// The model's probability that the edge is in the shortest tour.
    pub probability: f32,
}

/// Runs the graph network of `solver` on `problem`. `options` chooses the model and the device, or is NULL.
/// `out` receives the heat map.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_solver_heat_map(
    solver: Option<&tsp_solver>,
    problem: Option<&tsp_problem>,
    options: Option<&tsp_options>,
    out: Option<&mut MaybeUninit<*mut tsp_heat_map>>,
) -> tsp_status {
    create(out, || {
        let edges = required(solver, "solver")?.0.heat_map(&required(problem, "problem")?.0, or_default(options))?;
        let convert = |HeatEdge { stops, probability }| tsp_heat_edge { stops, probability };
        Ok(tsp_heat_map(edges.into_iter().map(convert).collect()))
    })
}

/// Each edge once. The array has tsp_heat_map_count entries, and lasts until `heat_map` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_heat_map_edges(heat_map: Option<&tsp_heat_map>) -> *const tsp_heat_edge {
    read(heat_map, std::ptr::null(), |heat_map| heat_map.0.as_ptr())
}

/// The number of edges in `heat_map`.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_heat_map_count(heat_map: Option<&tsp_heat_map>) -> usize {
    read(heat_map, 0, |heat_map| heat_map.0.len())
}

/// Frees `heat_map`, which may be NULL, and its edges.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_heat_map_free(heat_map: Option<Box<tsp_heat_map>>) {
    free(heat_map);
}
