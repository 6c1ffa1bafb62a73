//! Solving.

use std::mem::MaybeUninit;
use std::sync::LazyLock;

use libc::c_char;

use super::enums::tsp_status;
use super::guard::{as_path, create, free, required, string};
use super::options::tsp_options;
use super::problem::tsp_problem;
use super::solution::tsp_solution;
use crate::{Options, Solver};

/// Loads each model once, and keeps it between solves. Many threads may solve with one at the same time.
pub struct tsp_solver(pub(super) Solver);

pub(super) fn or_default(options: Option<&tsp_options>) -> &Options {
    static DEFAULT: LazyLock<Options> = LazyLock::new(Options::default);
    options.map_or_else(|| &*DEFAULT, |options| &options.0)
}

/// Finds a short route through the stops of `problem`, with a solver that the whole process shares.
/// `options` may be NULL for the defaults. `out` receives the solution.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_solve(
    problem: Option<&tsp_problem>,
    options: Option<&tsp_options>,
    out: Option<&mut MaybeUninit<*mut tsp_solution>>,
) -> tsp_status {
    create(out, || crate::solve(&required(problem, "problem")?.0, or_default(options)).map(tsp_solution))
}

/// Makes a solver, which loads ONNX Runtime when a model first needs it. `runtime_path` is the path of
/// libonnxruntime.so. If it is NULL, that is $TOURLOOM_ORT_LIBRARY, or else the file beside this library, or else
/// the system's. A process keeps the first runtime that loads. `out` receives the solver.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_solver_new(
    runtime_path: *const c_char,
    out: Option<&mut MaybeUninit<*mut tsp_solver>>,
) -> tsp_status {
    // SAFETY: `runtime_path` is null or a C string.
    let path = unsafe { string(runtime_path) }.map(as_path);
    create(out, || Ok(tsp_solver(path.map_or_else(Solver::new, Solver::with_runtime))))
}

/// As tsp_solve, with your own `solver`, for `problem`. `options` may be NULL. `out` receives the solution.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_solver_solve(
    solver: Option<&tsp_solver>,
    problem: Option<&tsp_problem>,
    options: Option<&tsp_options>,
    out: Option<&mut MaybeUninit<*mut tsp_solution>>,
) -> tsp_status {
    create(out, || {
        required(solver, "solver")?.0.solve(&required(problem, "problem")?.0, or_default(options)).map(tsp_solution)
    })
}

/// Frees `solver`, which may be NULL, and its models. Its solutions stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn tsp_solver_free(solver: Option<Box<tsp_solver>>) {
    free(solver);
}
