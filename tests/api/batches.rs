//! Batches against the same problems solved one by one.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::{Arc, Barrier, Mutex};
use std::{iter, panic, thread};

use tourloom::{BatchItem, Cancel, Ending, ErrorKind, Method, Options, Problem, Result, Solution, Solver};

use crate::neural::uniform;

const THREADS: [usize; 3] = [1, 2, 5];

/// Mixed sizes and kinds. The matrix fails with a model, and the last but one with any method.
fn mixed() -> Vec<Problem> {
    let mut problems: Vec<_> =
        [60, 1, 14, 33, 2, 9, 45, 21, 21, 16].into_iter().zip(0..).map(|(n, seed)| uniform(n, seed)).collect();
    problems[2].set_open(true);
    problems[3].set_end(7).unwrap();
    problems[7].set_range(3.0).unwrap();
    (1..21).for_each(|to| problems[8].forbid_leg(0, to).unwrap());
    problems.insert(4, Problem::from_matrix(3, vec![0.0, 9.0, 1.0, 1.0, 0.0, 9.0, 9.0, 1.0, 0.0]).unwrap());
    problems
}

fn timeless(result: Result<Solution>) -> Result<Solution> {
    result.map(|solution| Solution { elapsed: Default::default(), ..solution })
}

#[test]
fn every_method_gives_the_results_of_single_solves_whatever_the_threads() {
    let (solver, problems) = (Solver::new(), mixed());
    for method in Method::ALL {
        let width = Method::MODELS.contains(&method).then_some(3);
        let options =
            Options { method, width, improve: width.is_none() || method == Method::Gcn, seed: 7, ..Options::default() };
        let alone: Vec<_> = problems.iter().map(|problem| timeless(solver.solve(problem, &options))).collect();
        assert!(alone[0].is_ok() && alone[9].is_err() && alone[4].is_ok() == width.is_none());
        for threads in THREADS {
            let together = solver.solve_all(&problems, &Options { threads, ..options.clone() }).unwrap();
            assert_eq!(together.into_iter().map(timeless).collect::<Vec<_>>(), alone, "{method:?} on {threads}");
        }
    }
}

#[test]
fn host_threads_run_batches_on_one_solver_at_once() {
    let (solver, problems) = (Solver::new(), mixed());
    let run = |method| {
        let options = Options { method, improve: false, width: Some(2), threads: 2, ..Options::default() };
        solver.solve_all(&problems, &options).unwrap().into_iter().map(timeless).collect::<Vec<_>>()
    };
    let methods = [Method::Am, Method::Gcn, Method::Am, Method::Gcn];
    let together =
        thread::scope(|scope| methods.map(|method| scope.spawn(move || run(method))).map(|host| host.join().unwrap()));
    assert_eq!(together, methods.map(run));
}

#[test]
fn an_endless_batch_is_taken_only_a_little_ahead() {
    let problem = uniform(300, 1);
    for threads in THREADS {
        let (taken, mut received, mut most_ahead) = (Cell::new(0), 0, 0);
        let problems = iter::repeat(&problem).inspect(|_| taken.set(taken.get() + 1));
        let receive = |_| {
            (received, most_ahead) = (received + 1, most_ahead.max(taken.get() - received));
            if received < 600 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Solver::new()
            .solve_batch(problems, &Options { threads, improve: false, ..Options::default() }, receive)
            .unwrap();
        assert!(received == 600 && most_ahead < 200, "{received} received, and {most_ahead} ahead");
    }
}

/// An item that does what its function does.
struct Doing<F>(F);

impl<T: Send, F: FnOnce(&dyn Fn(&Problem) -> Result<Solution>) -> T + Send> BatchItem for Doing<F> {
    type Output = T;

    fn stops(&self) -> usize {
        100
    }

    fn solve(self, solve: &dyn Fn(&Problem) -> Result<Solution>) -> T {
        self.0(solve)
    }
}

#[test]
fn cancelling_ends_the_problems_in_progress_and_drops_the_rest() {
    let problem = uniform(200, 2);
    for threads in THREADS {
        let (cancel, all_begun) = (Cancel::default(), Barrier::new(threads));
        let item = |solve: &dyn Fn(&Problem) -> Result<Solution>| {
            all_begun.wait();
            cancel.cancel();
            solve(&problem).unwrap().ending
        };
        let options = Options { threads, effort: Some(1e9), cancel: Some(cancel.clone()), ..Options::default() };
        let mut endings = Vec::new();
        let receive = |ending| {
            endings.push(ending);
            ControlFlow::Continue(())
        };
        Solver::new().solve_batch(iter::repeat_with(|| Doing(item)), &options, receive).unwrap();
        assert_eq!(endings, vec![Ending::Cancelled; threads]);
    }
}

#[test]
fn a_break_ends_the_problems_in_progress_but_leaves_the_caller_s_flag() {
    let (problems, cancel) = ([uniform(3, 1), uniform(2000, 2), uniform(2000, 3)], Cancel::default());
    let options = Options { threads: 3, effort: Some(1e9), cancel: Some(cancel.clone()), ..Options::default() };
    Solver::new().solve_batch(&problems, &options, |_| ControlFlow::Break(())).unwrap();
    assert!(!cancel.is_cancelled());
}

#[test]
fn a_panic_reaches_the_caller() {
    let item = |number: u32| Doing(move |_: &dyn Fn(&Problem) -> Result<Solution>| assert_ne!(number, 5));
    let options = Options { threads: 3, ..Options::default() };
    let run = || Solver::new().solve_batch((0..).map(item), &options, ControlFlow::Continue);
    assert!(panic::catch_unwind(panic::AssertUnwindSafe(run)).is_err());
}

#[test]
fn progress_rises_to_the_whole_on_the_caller_s_thread() {
    let problems: Vec<_> = (0..20).map(|seed| uniform(50, seed)).collect();
    for threads in THREADS {
        let (heard, caller) = (Arc::new(Mutex::new(Vec::new())), thread::current().id());
        let reports = heard.clone();
        let listen = move |progress: &tourloom::Progress| {
            assert_eq!(thread::current().id(), caller);
            reports.lock().unwrap().push(*progress);
        };
        let options = Options { threads, progress: Some(Arc::new(listen)), ..Options::default() };
        let total: f64 =
            Solver::new().solve_all(&problems, &options).unwrap().iter().flatten().map(|found| found.length).sum();
        let heard = heard.lock().unwrap();
        let last = heard[heard.len() - 1];
        assert!(heard.is_sorted_by_key(|progress| progress.fraction) && heard[0].fraction < 1.0);
        assert!(last.fraction == 1.0 && (last.length - total).abs() < 1e-9);
    }
}

#[test]
fn what_would_fail_every_problem_fails_the_call() {
    let gcn = concat!(env!("CARGO_MANIFEST_DIR"), "/models/gcn.onnx");
    for (options, kind) in [
        (Options { threads: 0, ..Options::default() }, ErrorKind::InvalidInput),
        (Options { gpu: Some(0), ..Options::default() }, ErrorKind::InvalidInput),
        (Options { model: Some("absent.onnx".into()), ..Options::default() }, ErrorKind::Io),
        (Options { model: Some(gcn.into()), sample: true, ..Options::default() }, ErrorKind::Unsupported),
    ] {
        let problems = [uniform(20, 1)];
        assert_eq!(Solver::new().solve_all(&problems, &options).unwrap_err().kind(), kind);
        assert_eq!(Solver::new().solve(&problems[0], &options).unwrap_err().kind(), kind);
    }
}
