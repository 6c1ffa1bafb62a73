//! The `gpu-check` command: whether the models run on a GPU as they do on the CPU, and how fast.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use rand::{RngExt, SeedableRng};
use tourloom::{Device, Method, ModelEntry, Options, Problem, Rng, Solution, Solver};

use crate::args::{self, DeviceArgs};
use crate::report::{gap, percent, print};

/// The operators that work out shapes, which the runtime keeps on the CPU by choice. Any other there is heavy.
const LIGHT: [&str; 7] = ["Shape", "Cast", "Gather", "Concat", "Unsqueeze", "Squeeze", "Slice"];
/// The sizes at which the devices are compared. They are mixed in one batch, with every shape of route.
const COMPARED_STOPS: [usize; 4] = [5, 20, 57, 100];
/// The most that an edge's probability may differ.
const HEAT_TOLERANCE: f32 = 1e-3;
/// Rounding can turn a near tie, so a few routes may differ, and with them the mean length.
const LEAST_SHARE_SAME: f64 = 0.9;
const LENGTH_TOLERANCE: f64 = 2e-3;
/// A GPU's memory that a run of one problem fits in, and that of a large pack does not.
const LITTLE_MEMORY: usize = 48 << 20;
const TIMED_STOPS: [usize; 3] = [20, 50, 100];
/// The CPU is timed on at most this many problems.
const MOST_ON_CPU: usize = 256;

#[derive(Args)]
#[command(mut_arg("device", |device| device.default_value("cuda")))]
pub struct GpuCheckArgs {
    /// The problems on which the devices are compared
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// The sizes of the batches that are timed
    #[arg(long, value_name = "SIZES", default_value = "1,16,256,4096", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    batches: Vec<u32>,
    #[command(flatten)]
    device: DeviceArgs,
}

struct Check {
    solver: Solver,
    /// For the device that is checked. No search follows the model, whose own routes are compared.
    options: Options,
}

pub fn run(args: &GpuCheckArgs) -> Result<()> {
    let options = Options { improve: false, threads: args::all_cores(), ..args.device.options() };
    let check = Check { solver: args.device.solver(), options };
    let inventory = check.solver.inventory(&check.options)?;
    print(&format!("{inventory}Threads    {}\n\n", check.options.threads))?;

    let (problems, mut failed) = (mixed_problems(args.count as usize)?, 0);
    for model in &inventory.models {
        // One model's failure to run should not hide how the others do.
        let comparisons =
            check.comparisons(model.method, &problems).unwrap_or_else(|error| vec![(false, error.to_string())]);
        for (passed, finding) in [placement(model)].into_iter().chain(comparisons) {
            print(&format!("{:<7}{:<6}{finding}\n", if passed { "ok" } else { "FAILED" }, model.method.name()))?;
            failed += usize::from(!passed);
        }
    }
    check.print_throughput(&args.batches)?;
    ensure!(failed == 0, "{failed} of the checks failed");
    print("\nAll checks passed.\n").map(drop)
}

fn placement(ModelEntry { nodes_on_cpu, nodes_on_cuda, .. }: &ModelEntry) -> (bool, String) {
    let heavy: Vec<&str> = nodes_on_cpu.iter().map(String::as_str).filter(|name| !LIGHT.contains(name)).collect();
    match (nodes_on_cuda, &heavy[..]) {
        (0, _) => (false, "no node runs on CUDA".into()),
        (_, []) => (true, "no heavy node runs on the CPU".into()),
        _ => (false, format!("heavy nodes run on the CPU: {}", heavy.join(", "))),
    }
}

impl Check {
    fn comparisons(&self, method: Method, problems: &[Problem]) -> Result<Vec<(bool, String)>> {
        let greedy = Options { method, width: Some(1), ..self.options.clone() };
        let wide = Options { width: Some(4), sample: method != Method::Gcn, ..greedy.clone() };
        let little = Options { gpu_memory: (greedy.device == Device::Cuda).then_some(LITTLE_MEMORY), ..greedy.clone() };
        let mut findings = Vec::new();
        for (what, options) in [("greedy", greedy), ("width 4", wide), ("in little memory", little)] {
            let (checked, on_cpu) = (self.solve(problems, &options)?, self.solve(problems, &on_cpu(&options))?);
            let same = checked.iter().zip(&on_cpu).filter(|(one, other)| one.order == other.order).count();
            let excess = gap(total(&checked), total(&on_cpu));
            let passed = same as f64 >= LEAST_SHARE_SAME * problems.len() as f64 && excess.abs() <= LENGTH_TOLERANCE;
            let (count, excess) = (problems.len(), percent(excess));
            findings
                .push((passed, format!("{what}: {same} of {count} routes are the CPU's, and {excess} longer in all")));
        }
        if method == Method::Gcn {
            let most = self.heat_difference(problems)?;
            findings
                .push((most <= HEAT_TOLERANCE, format!("probabilities differ from the CPU's by {most:.1e} at most")));
        }
        Ok(findings)
    }

    fn heat_difference(&self, problems: &[Problem]) -> Result<f32> {
        let mut most = 0f32;
        for problem in problems {
            let expected = self.solver.heat_map(problem, &on_cpu(&self.options))?.into_iter();
            let expected: HashMap<_, _> = expected.map(|edge| (edge.stops, edge.probability)).collect();
            for edge in self.solver.heat_map(problem, &self.options)? {
                most = most.max(expected.get(&edge.stops).map_or(1.0, |other| (edge.probability - other).abs()));
            }
        }
        Ok(most)
    }

    fn print_throughput(&self, batches: &[u32]) -> Result<()> {
        let heads: String = batches.iter().map(|size| format!("{size:>9}")).collect();
        print("\nProblems a second by the size of the batch, with no search. The gap is to the default search.\n")?;
        print(&format!("Method  Width  Stops{heads}   On CPU       Gap\n"))?;
        for stops in TIMED_STOPS {
            let (rng, most) =
                (&mut Rng::seed_from_u64(stops as u64), batches.iter().max().map_or(1, |&most| most as usize));
            let problems = (0..most).map(|_| uniform(stops, rng)).collect::<Result<Vec<_>>>()?;
            let few = &problems[..most.min(MOST_ON_CPU)];
            let searched = total(&self.solve(few, &Options { threads: self.options.threads, ..Options::default() })?);
            for (method, width) in
                Method::MODELS.map(|method| (method, 1)).into_iter().chain([(Method::Gcn, 32), (Method::Am, 32)])
            {
                let options = Options { method, width: Some(width), ..self.options.clone() };
                // This run also warms the device up.
                let excess = percent(gap(total(&self.solve(few, &options)?), searched));
                let runs = batches.iter().map(|&size| self.rate(&problems[..size as usize], &options));
                let rates = runs.chain([self.rate(few, &on_cpu(&options))]).collect::<Result<String>>()?;
                print(&format!("{:<6}{width:>7}{stops:>7}{rates}{excess:>10}\n", method.name()))?;
            }
        }
        Ok(())
    }

    /// A cell of the table.
    fn rate(&self, problems: &[Problem], options: &Options) -> Result<String> {
        let began = Instant::now();
        self.solve(problems, options)?;
        Ok(format!("{:>9.0}", problems.len() as f64 / began.elapsed().as_secs_f64()))
    }

    fn solve(&self, problems: &[Problem], options: &Options) -> Result<Vec<Solution>> {
        Ok(self.solver.solve_all(problems, options)?.into_iter().collect::<Result<_, _>>()?)
    }
}

fn on_cpu(options: &Options) -> Options {
    Options { device: Device::Cpu, gpu: None, gpu_memory: None, ..options.clone() }
}

fn total(solutions: &[Solution]) -> f64 {
    solutions.iter().map(|solution| solution.length).sum()
}

fn uniform(stops: usize, rng: &mut Rng) -> Result<Problem> {
    Ok(Problem::from_points(&(0..stops).map(|_| rng.random()).collect::<Vec<_>>())?)
}

/// Closed tours, paths from a start and paths between two ends.
fn mixed_problems(count: usize) -> Result<Vec<Problem>> {
    let rng = &mut Rng::seed_from_u64(0);
    let problem = |number: usize| {
        let mut problem = uniform(COMPARED_STOPS[number % COMPARED_STOPS.len()], rng)?;
        problem.set_open(!number.is_multiple_of(3));
        problem.set_start(0)?;
        if number % 3 == 2 {
            problem.set_end(1)?;
        }
        Ok(problem)
    };
    (0..count).map(problem).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shape_arithmetic_may_stay_on_the_cpu() {
        let passes = |on_cpu: &[&str], nodes_on_cuda| {
            let nodes_on_cpu = on_cpu.iter().map(|&name| name.into()).collect();
            placement(&ModelEntry { method: Method::Am, file: None, nodes_on_cpu, nodes_on_cuda }).0
        };
        assert!(passes(&["Concat", "Gather"], 100));
        assert!(!passes(&["Concat", "Softmax"], 100) && !passes(&[], 0));
    }
}
