//! Many problems in one call.

use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::panic;
use std::thread;

use libc::c_void;

use super::enums::tsp_status;
use super::guard::{catch_silently, create, guard, required};
use super::options::tsp_options;
use super::problem::tsp_problem;
use super::solution::tsp_solution;
use super::solver::{or_default, tsp_solver};
use crate::error::check_memory;
use crate::problem::Costs;
use crate::{BatchItem, Problem, Result, Solution};

/// Gives problem number `index` of a batch, or NULL to end the batch. The problem stays yours, and is copied before any
/// other function of yours is called.
pub type tsp_batch_source = Option<extern "C" fn(index: usize, user_data: *mut c_void) -> *const tsp_problem>;

/// Receives the result of problem number `index`. With TSP_OK, `solution` is yours to free. With another `status` it is
/// NULL, and tsp_last_error names the cause. Return true to go on, or false to end the batch at once.
pub type tsp_batch_receiver = Option<
    extern "C" fn(index: usize, status: tsp_status, solution: *mut tsp_solution, user_data: *mut c_void) -> bool,
>;

/// About how many bytes a problem has for each stop, beside a matrix.
const BYTES_PER_STOP: usize = 100;

/// The copy of a problem. A lack of memory for it, or a panic, is its own failure and not the batch's.
struct Contained(Result<Problem>);

impl Contained {
    fn copy(problem: &Problem) -> Self {
        let row = if matches!(problem.costs, Costs::Matrix(_)) { problem.len() * size_of::<f64>() } else { 0 };
        Self(check_memory(problem.len(), row + BYTES_PER_STOP).map(|()| problem.clone()))
    }
}

impl BatchItem for Contained {
    type Output = thread::Result<Result<Solution>>;

    fn stops(&self) -> usize {
        self.0.as_ref().map_or(0, Problem::len)
    }

    fn solve(self, solve: &dyn Fn(&Problem) -> Result<Solution>) -> Self::Output {
        catch_silently(|| solve(&self.0?))
    }
}

/// Solves up to `count` problems side by side with `solver`, each as tsp_solver_solve would on one thread. Give SIZE_MAX
/// if you do not know how many there are. `source` is asked for each in turn, a bounded number ahead, and `receiver` gets
/// each result in the same order. Both get `user_data`, run on the calling thread, and must not throw or longjmp.
///
/// `options` may be NULL. Its progress tells of the whole batch: the share of `count` that is received, and the sum of the
/// lengths found. After a cancellation the problems in progress give their best routes so far, and the rest give nothing.
/// A problem fails alone. The call fails only for what would fail them all: the options, the model or the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tsp_solver_solve_batch(
    solver: Option<&tsp_solver>,
    count: usize,
    source: tsp_batch_source,
    receiver: tsp_batch_receiver,
    user_data: *mut c_void,
    options: Option<&tsp_options>,
) -> tsp_status {
    guard(|| {
        let (source, receiver) = (required(source, "source")?, required(receiver, "receiver")?);
        // SAFETY: `source` gives null or a problem's handle.
        let problems = (0..count).map_while(|index| unsafe { source(index, user_data).as_ref() });
        let mut index = 0;
        let receive = |outcome: <Contained as BatchItem>::Output| {
            let mut solution = MaybeUninit::new(std::ptr::null_mut());
            let found = || outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)).map(tsp_solution);
            let status = create(Some(&mut solution), found);
            // SAFETY: it began initialised.
            let goes_on = receiver(index, status, unsafe { solution.assume_init() }, user_data);
            index += 1;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let copies = problems.map(|problem| Contained::copy(&problem.0));
        required(solver, "solver")?.0.solve_batch(copies, or_default(options), receive)
    })
}
