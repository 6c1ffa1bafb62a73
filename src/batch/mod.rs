//! Many problems in one call: each on one thread, and many at a time.

mod meter;
mod window;

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::neural::{LazyModel, Models, Seats};
use crate::solve::solve_one;
use crate::{Options, Problem, Result, Solution, Solver, advice};
use meter::Meter;
use window::Window;

/// The problems in progress at once on a GPU, whose packs hold about half of them. More cost a sleeping thread each.
const PROBLEMS_TO_PACK: usize = 512;

/// One problem of a batch. Implement this to have a problem made, or its solution worked on, by the batch's threads.
pub trait BatchItem: Send {
    /// What the batch gives back for it.
    type Output: Send;

    /// About how many stops it has, which decides how far the batch reads ahead.
    fn stops(&self) -> usize;

    /// Turns it into its output. `solve` has the batch's options, and is to be called on this thread.
    fn solve(self, solve: &dyn Fn(&Problem) -> Result<Solution>) -> Self::Output;
}

impl BatchItem for &Problem {
    type Output = Result<Solution>;

    fn stops(&self) -> usize {
        self.len()
    }

    fn solve(self, solve: &dyn Fn(&Problem) -> Result<Solution>) -> Self::Output {
        solve(self)
    }
}

impl BatchItem for Problem {
    type Output = Result<Solution>;

    fn stops(&self) -> usize {
        self.len()
    }

    fn solve(self, solve: &dyn Fn(&Problem) -> Result<Solution>) -> Self::Output {
        solve(&self)
    }
}

impl Solver {
    /// Solves `problems` side by side, and gives `receive` the result of each, in their order.
    ///
    /// Each is solved as [`solve`](Self::solve) would on one thread, and fails alone. Only a bounded number are taken
    /// ahead of their results, so there may be any number. They are taken and received on the caller's thread.
    ///
    /// `progress` hears of the whole batch: its `fraction` is the share of the problems that are received, if the iterator
    /// knows their number, and its `length` is the sum over the routes found. After `cancel`, the problems in progress give
    /// their best routes so far, and the rest are dropped. After a `Break`, nothing more is received.
    ///
    /// The call itself fails only for what would fail every problem: the options, the model or the device.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use tourloom::{Options, Problem, Solver};
    ///
    /// let squares = (1..=100).map(f64::from).map(|side| [[0.0, 0.0], [side, side], [side, 0.0], [0.0, side]]);
    /// let problems = squares.map(|corners| Problem::from_points(&corners).unwrap());
    /// let mut lengths = Vec::new();
    /// Solver::new().solve_batch(problems, &Options { threads: 4, ..Options::default() }, |result| {
    ///     lengths.push(result.unwrap().length);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(lengths[..3], [4.0, 8.0, 12.0]);
    /// # Ok::<(), tourloom::Error>(())
    /// ```
    pub fn solve_batch<T: BatchItem>(
        &self,
        problems: impl IntoIterator<Item = T>,
        options: &Options,
        receive: impl FnMut(T::Output) -> ControlFlow<()>,
    ) -> Result<()> {
        solve_batch(&self.models, problems.into_iter(), options, receive)
    }

    /// The result of each of `problems`, by [`solve_batch`](Self::solve_batch). After `cancel` there may be fewer.
    pub fn solve_all(&self, problems: &[Problem], options: &Options) -> Result<Vec<Result<Solution>>> {
        let mut results = Vec::new();
        self.solve_batch(problems, options, |result| {
            results.push(result);
            ControlFlow::Continue(())
        })?;
        Ok(results)
    }
}

fn solve_batch<T: BatchItem>(
    models: &Models,
    mut problems: impl Iterator<Item = T>,
    options: &Options,
    mut receive: impl FnMut(T::Output) -> ControlFlow<()>,
) -> Result<()> {
    advice::check(options)?;
    // A problem's time would run out while it waits for a seat.
    let fills_packs = models.packs(options) && options.time_limit.is_none();
    let workers = options.threads.max(if fills_packs { PROBLEMS_TO_PACK } else { 1 });
    let seats = fills_packs.then(|| Seats::new(options.threads));
    let model = LazyModel::new(models, seats.as_ref());
    advice::open_if_named(&model, options)?;

    let meter = Arc::new(Meter::new(options.progress.clone(), problems.size_hint().1));
    let cancel = options.cancel.clone().unwrap_or_default().child();
    let progress = meter.for_one_solve().filter(|_| workers == 1);
    let each = Options { threads: 1, progress, cancel: Some(cancel.clone()), ..options.clone() };
    let solve = |problem: &Problem| solve_one(&model, problem, &each).inspect(|found| meter.add_length(found.length));
    let work = |item: T| {
        let _seat = seats.as_ref().map(Seats::take);
        item.solve(&solve)
    };
    let mut deliver = |output| {
        let flow = receive(output);
        meter.count_one();
        flow
    };
    let flow = if workers == 1 {
        let mut taken = std::iter::from_fn(|| if cancel.is_cancelled() { None } else { problems.next() });
        taken.try_for_each(|item| deliver(work(item)))
    } else {
        Window::new(options.threads, workers, &cancel).run(problems, work, deliver, || meter.tick())?
    };
    meter.finish(flow.is_continue() && !cancel.is_cancelled());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::neural::test_points::uniform;

    /// The path of a GPU, with its packs, seats and decoding in the graph, but on the CPU provider.
    #[test]
    fn packed_runs_give_the_routes_of_single_ones() {
        let problem = |seed: u64| {
            let mut problem = Problem::from_points(&uniform([12, 25, 25][seed as usize % 3], seed)).unwrap();
            problem.set_open(seed.is_multiple_of(4));
            problem
        };
        let (problems, packing) = ((0..24).map(problem).collect::<Vec<_>>(), Models::packing_on_cpu());
        for method in Method::MODELS {
            let options =
                Options { method, improve: false, width: Some(3), sample: method == Method::AmP, ..Options::default() };
            let mut alone = problems.iter().map(|problem| crate::solve(problem, &options).unwrap().order);
            let compare = |packed: Result<Solution>| {
                assert_eq!(Some(packed.unwrap().order), alone.next(), "{method:?}");
                ControlFlow::Continue(())
            };
            solve_batch(&packing, problems.iter(), &Options { threads: 2, ..options.clone() }, compare).unwrap();
            assert_eq!(alone.next(), None);
        }
    }
}
