//! Persistence diagrams and landscapes.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use libc::c_int;

use super::enums::{self, tsp_status};
use super::guard::{create, free, guard, per_stop, read, required};
use super::options::tsp_options;
use super::problem::tsp_problem;
use super::solver::or_default;
use crate::topology::{self, Diagram};
use crate::{Error, Result};

/// The scales at which clusters of points merge (dimension 0), and at which loops open and fill in (dimension 1).
pub struct tsp_diagram(Diagram);

impl tsp_diagram {
    fn pairs(&self, dimension: usize) -> Result<&[[f64; 2]]> {
        match dimension {
            0 => Ok(&self.0.h0),
            1 => Ok(&self.0.h1),
            _ => Err(Error::invalid(format!("the dimension must be 0 or 1, not {dimension}"))),
        }
    }
}

/// Finds the exact persistence diagram of points on a plane. `xy` holds x and y for each of `count` points, and may be
/// NULL if there are none. `complex` is a tsp_complex. `out` receives the diagram.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_diagram_from_points(
    xy: *const f64,
    count: usize,
    complex: c_int,
    out: Option<&mut MaybeUninit<*mut tsp_diagram>>,
) -> tsp_status {
    create(out, || {
        // SAFETY: `xy` holds `count` pairs.
        let points = if count == 0 { &[] } else { unsafe { per_stop(xy.cast(), count, "xy") }? };
        topology::diagram(points, enums::complex(complex)?).map(tsp_diagram)
    })
}

/// Finds the diagram of the stops of `problem`, which lie on a plane, or on the Earth near enough to be laid flat, in
/// metres. Others are TSP_ERROR_UNSUPPORTED. `complex` is a tsp_complex. `options` may be NULL; its
/// cancel flag and time limit end the work with TSP_ERROR_INTERRUPTED. `out` receives the diagram.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_diagram_from_problem(
    problem: Option<&tsp_problem>,
    complex: c_int,
    options: Option<&tsp_options>,
    out: Option<&mut MaybeUninit<*mut tsp_diagram>>,
) -> tsp_status {
    create(out, || {
        topology::diagram_of(&required(problem, "problem")?.0, enums::complex(complex)?, or_default(options))
            .map(tsp_diagram)
    })
}

/// The number of pairs that `diagram` has in `dimension` 0 or 1, and 0 in any other.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_diagram_count(diagram: Option<&tsp_diagram>, dimension: usize) -> usize {
    read(diagram, 0, |diagram| diagram.pairs(dimension).map_or(0, <[_]>::len))
}

/// Birth and death for each finite pair of positive persistence in `dimension` 0 or 1, sorted, and NULL in any other.
/// The array has twice tsp_diagram_count entries, and lasts until `diagram` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_diagram_pairs(diagram: Option<&tsp_diagram>, dimension: usize) -> *const f64 {
    read(diagram, ptr::null(), |diagram| diagram.pairs(dimension).map_or(ptr::null(), |pairs| pairs.as_ptr().cast()))
}

/// Samples the first `count` landscapes of `dimension` 0 or 1 of `diagram`. At scale t, the k-th is the k-th largest
/// of min(t - birth, death - t) over the pairs, and never below 0. Each has `samples` evenly spaced values, at least 2,
/// the first at the scale `from` and the last at `to`. `values` receives count * samples numbers, one landscape after
/// another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_diagram_landscapes(
    diagram: Option<&tsp_diagram>,
    dimension: usize,
    count: usize,
    samples: usize,
    from: f64,
    to: f64,
    values: *mut f64,
) -> tsp_status {
    guard(|| {
        let (pairs, values) =
            (required(diagram, "diagram")?.pairs(dimension)?, required(NonNull::new(values), "values")?);
        let landscapes = topology::landscapes(pairs, count, samples, [from, to])?;
        // SAFETY: `values` has room for `count * samples` numbers, which is how many there are.
        unsafe { values.as_ptr().copy_from_nonoverlapping(landscapes.as_ptr(), landscapes.len()) };
        Ok(())
    })
}

/// Frees `diagram`, which may be NULL, and its pairs.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_diagram_free(diagram: Option<Box<tsp_diagram>>) {
    free(diagram);
}
