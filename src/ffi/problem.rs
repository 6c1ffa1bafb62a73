//! Making problems, and asking what things cost.

use std::mem::MaybeUninit;

use libc::{c_char, c_int};

use super::enums::{self, tsp_status};
use super::guard::{as_path, create, free, guard, output, per_stop, read, required, slice, string};
use super::{TSP_MAX_MATRIX_STOPS, TSP_MAX_STOPS};
use crate::error::{check_memory, try_collect};
use crate::problem::check_count;
use crate::{Error, ErrorKind, Place, Problem, formats};

/// The stops to visit, what the legs between them cost, and what the route must obey.
/// A new problem asks for a closed tour, reported from stop 0.
pub struct tsp_problem(pub(super) Problem);

/// Makes a problem of points on a plane, with straight-line costs.
/// `xy` holds x and y for each of `count` stops. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_points(
    xy: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    // SAFETY: `xy` holds `count` pairs.
    create(out, || Problem::from_points(unsafe { per_stop(xy.cast(), count, "xy") }?).map(tsp_problem))
}

/// Makes a problem of points in space, with straight-line costs.
/// `xyz` holds x, y and z for each of `count` stops. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_points_3d(
    xyz: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    // SAFETY: `xyz` holds `count` triples.
    create(out, || Problem::from_points_3d(unsafe { per_stop(xyz.cast(), count, "xyz") }?).map(tsp_problem))
}

/// Makes a problem of places on the Earth. Costs are WGS84 geodesics in metres, and altitude adds by Pythagoras.
/// `lat_lon` holds degrees north and degrees east for each of `count` stops. `altitudes` holds `count` heights in
/// metres above one shared level, or is NULL. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_places(
    lat_lon: *const f64,
    altitudes: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    create(out, || {
        // SAFETY: `lat_lon` holds `count` pairs.
        let pairs: &[[f64; 2]] = unsafe { per_stop(lat_lon.cast(), count, "lat_lon") }?;
        // SAFETY: `altitudes` is null or holds `count` values.
        let altitudes = unsafe { slice(altitudes, count) };
        let places = pairs.iter().enumerate().map(|(stop, &[latitude, longitude])| Place {
            latitude,
            longitude,
            altitude: altitudes.map_or(0.0, |altitudes| altitudes[stop]),
        });
        Problem::from_places(&try_collect(places)?).map(tsp_problem)
    })
}

/// Makes a problem from a square matrix, which need not be symmetric. `costs[from * count + to]` is the cost of a
/// leg between two of the `count` stops. INFINITY forbids a leg, and the diagonal is ignored.
/// `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_matrix(
    costs: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    create(out, || {
        check_count(count, TSP_MAX_MATRIX_STOPS)?;
        // SAFETY: `costs` holds `count` rows of `count` values.
        let costs = required(unsafe { slice(costs, count * count) }, "costs")?;
        Problem::from_matrix(count, try_collect(costs.iter().copied())?).map(tsp_problem)
    })
}

/// Makes a problem with TSPLIB's whole-number costs. `rule` is a tsp_tsplib_rule. `coordinates` holds three values
/// for each of `count` stops under a _3D rule, and two under the others. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_tsplib_coordinates(
    coordinates: *const f64,
    count: usize,
    rule: c_int,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    create(out, || {
        let rule = enums::tsplib_rule(rule)?;
        check_count(count, TSP_MAX_STOPS)?;
        // SAFETY: `coordinates` holds the rule's number of values for each stop.
        let values = required(unsafe { slice(coordinates, count * rule.dimensions()) }, "coordinates")?;
        let points = values.chunks(rule.dimensions()).map(|point| [point[0], point[1], *point.get(2).unwrap_or(&0.0)]);
        Problem::from_tsplib_coordinates(&try_collect(points)?, rule).map(tsp_problem)
    })
}

/// Reads the TSPLIB file of type TSP or ATSP at `path`. Its node 1 is stop 0, but an error about the file numbers
/// stops as the file does. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_tsplib_file(
    path: *const c_char,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    create(out, || {
        // SAFETY: `path` is a C string.
        let path = required(unsafe { string(path) }, "path")?;
        Ok(tsp_problem(formats::read_tsplib_file(as_path(path))?.problem))
    })
}

/// As tsp_problem_from_tsplib_file, where the string `text` holds the file's content. `out` receives the problem.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_from_tsplib_text(
    text: *const c_char,
    out: Option<&mut MaybeUninit<*mut tsp_problem>>,
) -> tsp_status {
    create(out, || {
        // SAFETY: `text` is a C string.
        let text = required(unsafe { string(text) }, "text")?;
        Ok(tsp_problem(formats::read_tsplib(&formats::decode(text.to_bytes())?)?.problem))
    })
}

/// Frees `problem`, which may be NULL. Its solutions stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_problem_free(problem: Option<Box<tsp_problem>>) {
    free(problem);
}

/// The number of stops in `problem`.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_problem_count(problem: Option<&tsp_problem>) -> usize {
    read(problem, 0, |problem| problem.0.len())
}

/// Finds the cost in `problem` of going straight from stop `from` to stop `to`.
/// `out` receives it: INFINITY if the leg is forbidden, and NaN if the call fails.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_problem_leg(
    problem: Option<&tsp_problem>,
    from: usize,
    to: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> tsp_status {
    output(out, f64::NAN, || {
        let problem = &required(problem, "problem")?.0;
        problem.existing(from.max(to), "measure a leg at")?;
        Ok(problem.leg(from, to).unwrap_or(f64::INFINITY))
    })
}

/// Finds the length of a route through `problem`, with the leg back unless the route is open. `order` holds each
/// stop once, `count` in all. `out` receives the length: INFINITY if a leg is forbidden, and NaN if the call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_length(
    problem: Option<&tsp_problem>,
    order: *const u32,
    count: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> tsp_status {
    // SAFETY: `order` holds `count` stops.
    output(out, f64::NAN, || required(problem, "problem")?.0.length(unsafe { per_stop(order, count, "order") }?))
}

/// Lays the stops of `problem` out flat for drawing, with x to the east and y to the north. A matrix has no layout.
/// `xy` receives x and y for each of `count` stops, which must be the problem's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_problem_plane_points(
    problem: Option<&tsp_problem>,
    xy: *mut f64,
    count: usize,
) -> tsp_status {
    guard(|| {
        let problem = &required(problem, "problem")?.0;
        let xy = required(std::ptr::NonNull::new(xy), "xy")?;
        if count != problem.len() {
            return Err(Error::invalid(format!("count is {count}, but the problem has {} stops", problem.len())));
        }
        check_memory(count, size_of::<[f64; 3]>() + size_of::<[f64; 2]>())?;
        let points = problem.plane_points();
        let points = points.ok_or_else(|| Error::new(ErrorKind::Unsupported, "a matrix has no coordinates"))?;
        // SAFETY: `xy` has room for `count` pairs, and `points` holds that many.
        unsafe { xy.as_ptr().cast::<[f64; 2]>().copy_from_nonoverlapping(points.as_ptr(), count) };
        Ok(())
    })
}
