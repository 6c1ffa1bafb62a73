//! Several flights within a range, and the best route on a budget.
//!
//! One tour of every stop is cut into a first plan. Annealing improves it by removing and inserting stops, and the tour
//! search polishes each flight. The limit is always judged in the user's own costs.

mod anneal;
mod chains;
mod exhaustive;
mod graft;
mod home;
mod insert;
mod job;
mod lines;
mod links;
mod neighbours;
mod pipeline;
mod plan;
mod polish;
mod pool;
mod reach;
mod reconnect;
mod remove;
mod rounds;
mod schedule;
mod start;
mod visits;

use exhaustive::Subsets;
use job::Job;
use plan::Plan;

use crate::error::check_memory;
use crate::problem::Limit;
use crate::watch::Watch;
use crate::{Bound, Device, Ending, Error, ErrorKind, Flight, Method, Options, Problem, Result, Solution};

/// A solve's peak memory, rounded up. It is asked for first, because a later failure would abort the host.
const PEAK_BYTES_PER_STOP: usize = 1000;

pub(crate) fn solve(problem: &Problem, limit: Limit, options: &Options, watch: &Watch) -> Result<Solution> {
    check_options(problem, limit, options)?;
    problem.check_signs(limit)?;
    check_memory(problem.len(), PEAK_BYTES_PER_STOP)?;
    let is_asked_for = options.exact || options.bound == Bound::Always;
    let exhausted = is_asked_for || (options.improve && problem.len() <= exhaustive::FEW_STOPS);
    let job = Job::new(problem, limit, problem.len() > exhaustive::MOST_STOPS)?;
    let exhausted = exhausted || job.count() == 0;
    let plan = if exhausted {
        let subsets = Subsets::new(&job);
        subsets.best().ok_or_else(|| reach::explain(&job, &subsets))?
    } else {
        pipeline::search(&job, options, watch)?
    };
    let ending = match watch.ending() {
        _ if exhausted => Ending::Proved,
        _ if plan.score.meets(&job, options.stop_at) => Ending::TargetReached,
        ending => ending.unwrap_or(Ending::Finished),
    };
    Ok(solution(&job, plan, ending, watch))
}

fn check_options(problem: &Problem, limit: Limit, options: &Options) -> Result<()> {
    let is_classic = matches!(options.method, Method::Auto | Method::Classic);
    let message = if !is_classic {
        format!(
            "the {} method finds one tour of every stop, and cannot keep to a {}; use classic",
            options.method.name(),
            limit.name()
        )
    } else if options.model.is_some() || options.width.is_some() || options.device == Device::Cuda {
        format!("a {} is solved without a model, so it takes no model file, width or CUDA device", limit.name())
    } else if (options.exact || options.bound == Bound::Always) && problem.len() > exhaustive::MOST_STOPS {
        format!(
            "an exact solve or a lower bound with a {} takes at most {} stops, not {}",
            limit.name(),
            exhaustive::MOST_STOPS,
            problem.len()
        )
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn solution(job: &Job, mut plan: Plan, ending: Ending, watch: &Watch) -> Solution {
    plan.flights.sort_by_key(|nodes| job.stops(nodes).min());
    let flight =
        |nodes: &Vec<u32>| Flight { order: job.home.around(job.stops(nodes)), length: job.exact_length(nodes) };
    let flights: Vec<Flight> = plan.flights.iter().map(flight).collect();
    let length = flights.iter().fold(0.0, |sum, flight| sum + flight.length);
    let order = job.home.around(plan.flights.iter().flat_map(|nodes| job.stops(nodes)));
    let mut is_left_out = vec![true; job.problem.len()];
    order.iter().for_each(|&stop| is_left_out[stop as usize] = false);
    let optimal = ending == Ending::Proved;
    watch.report(length, 1.0);
    Solution {
        length,
        flights: if job.is_budget() { Vec::new() } else { flights },
        prize: job.is_budget().then(|| order.iter().map(|&stop| job.problem.prize(stop as usize)).sum()),
        left_out: (0..).zip(is_left_out).filter_map(|(stop, is_left_out)| is_left_out.then_some(stop)).collect(),
        order,
        lower_bound: (optimal && !job.is_budget()).then_some(length),
        optimal,
        branch_nodes: 0,
        method: Method::Classic,
        device: Device::Cpu,
        ending,
        elapsed: watch.elapsed(),
    }
}
