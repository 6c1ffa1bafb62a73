//! What each ranking of candidates is worth to the search: the tour edges that it misses, and the time to a gap.
//!
//! `make bench-guidance` runs it, and prints the tables of docs/guidance.md.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use tourloom::{Method, Options, Problem, ablation, formats, solve};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const INSTANCES: [&str; 6] = ["pr1002", "d1291", "fl1577", "pr2392", "fnl4461", "usa13509"];
const GUIDES: [&str; 4] = ["Nearest", "Alpha", "GCN", "GCN with persistence"];
/// The network that `make bench-guidance` trains as the shipped one, but with `--no-persistence`.
const PLAIN_MODEL: &str = "runs/gcn-plain.onnx";
const CANDIDATES: [usize; 2] = [3, 5];
const GAP_PERCENTS: [f64; 2] = [1.0, 0.1];
const SEEDS: u64 = 7;
/// No run takes longer, and none that looks for a reference tour takes longer than the second.
const CAP: Duration = Duration::from_secs(2);
const REFERENCE_CAP: Duration = Duration::from_secs(5);

struct Instance {
    name: String,
    file: PathBuf,
    optimum: f64,
}

impl Instance {
    fn find(name: &str) -> Result<Self> {
        let data = env::var_os("TOURLOOM_TEST_DATA").ok_or("set TOURLOOM_TEST_DATA to a folder with data/tsplib")?;
        let (folder, file) = (Path::new(&data).join("data/tsplib"), format!("{name}.tsp"));
        let optima = fs::read_to_string(folder.join("optima.tsv"))?;
        let row = optima.lines().find(|row| row.split('\t').next() == Some(&file));
        let optimum = row.and_then(|row| row.rsplit('\t').next()).ok_or(format!("optima.tsv has no {file}"))?;
        Ok(Self { name: name.into(), file: folder.join(file), optimum: optimum.parse()? })
    }

    /// The published optimal tour, or else the classic search's best, and which it is.
    fn reference(&self, problem: &Problem) -> Result<(Vec<u32>, String)> {
        let published = self.file.with_extension("opt.tour");
        if published.try_exists()? {
            return Ok((formats::read_tour(&fs::read_to_string(published)?)?, "published".into()));
        }
        let found = solve(problem, &Options { time_limit: Some(REFERENCE_CAP), ..options("Alpha", 0, self.optimum) })?;
        Ok((found.order, format!("ours, {:.3}%", 100.0 * (found.length / self.optimum - 1.0))))
    }

    /// The median seconds that a whole process takes to come within a gap. A run that does not takes for ever.
    fn time_to(&self, percent: f64, guide: &str) -> Result<f64> {
        let target = (self.optimum * (1.0 + percent / 100.0)).floor().to_string();
        let mut times = Vec::new();
        for seed in 1..=SEEDS {
            let mut run = Command::new(env::current_exe()?);
            run.args(["--run", guide, &seed.to_string(), &target]).arg(&self.file);
            let (began, output) = (Instant::now(), run.output()?);
            let seconds = began.elapsed().as_secs_f64();
            match &output.stdout[..] {
                b"true" => times.push(seconds),
                b"false" => times.push(f64::INFINITY),
                _ => return Err(String::from_utf8_lossy(&output.stderr).into()),
            }
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }
}

fn options(guide: &str, seed: u64, target: f64) -> Options {
    let method = if guide.starts_with("GCN") { Method::Gcn } else { Method::Classic };
    let model = (guide == "GCN").then(|| PLAIN_MODEL.into());
    Options { method, model, seed, stop_at: Some(target), time_limit: Some(CAP), ..Options::default() }
}

fn reaches(target: f64, guide: &str, seed: u64, file: &str) -> Result<bool> {
    let (problem, options) = (formats::read_tsplib_file(file)?.problem, options(guide, seed, target));
    Ok(match guide {
        "Nearest" => ablation::length_by_nearest(&problem, &options)? <= target,
        _ => solve(&problem, &options)?.length <= target,
    })
}

fn print_head(title: &str, last_column: &str) {
    println!("\n{title}\n\n| Instance | {} | {last_column} |", GUIDES.join(" | "));
    println!("|---|{}", "---:|".repeat(GUIDES.len() + 1));
}

fn print_misses(instances: &[Instance]) -> Result<()> {
    print_head(&format!("Percent of a stop's tour edges that are not among its best {CANDIDATES:?}"), "Tour");
    for instance in instances {
        let problem = formats::read_tsplib_file(&instance.file)?.problem;
        let (tour, origin) = instance.reference(&problem)?;
        print!("| {} |", instance.name);
        for guide in GUIDES {
            let ranked = ablation::ranked_neighbours(&problem, &options(guide, 1, 0.0), guide == "Nearest")?;
            let missed = CANDIDATES.map(|count| {
                let legs = tour.iter().zip(tour.iter().cycle().skip(1)).flat_map(|(a, b)| [(a, b), (b, a)]);
                let missed =
                    legs.filter(|&(&from, to)| ranked[from as usize].iter().take(count).all(|best| best != to));
                format!("{:.2}", 50.0 * missed.count() as f64 / tour.len() as f64)
            });
            print!(" {} |", missed.join(", "));
        }
        println!(" {origin} |");
    }
    Ok(())
}

fn print_times(instances: &[Instance], percent: f64) -> Result<()> {
    print_head(&format!("Median milliseconds to {percent}%"), "Alpha ÷ GCN with persistence");
    let (cap, mut logarithms) = (CAP.as_secs_f64(), [0.0; GUIDES.len()]);
    let print_row = |name: &str, times: [f64; GUIDES.len()]| {
        let cells = times.map(|time| format!("{}{:.0}", if time > cap { ">" } else { "" }, 1e3 * time.min(cap)));
        println!("| {name} | {} | {:.2} |", cells.join(" | "), times[1].min(cap) / times[3].min(cap));
    };
    for instance in instances {
        let mut times = [0.0; GUIDES.len()];
        for (at, guide) in GUIDES.into_iter().enumerate() {
            times[at] = instance.time_to(percent, guide)?;
            logarithms[at] += times[at].min(cap).ln() / instances.len() as f64;
        }
        print_row(&instance.name, times);
    }
    print_row("Geometric mean", logarithms.map(f64::exp));
    Ok(())
}

/// The arguments name instances, to take in place of the usual ones.
fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--run", guide, seed, target, file] => {
            print!("{}", reaches(target.parse()?, guide, seed.parse()?, file)?);
            return Ok(());
        }
        [] => INSTANCES.to_vec(),
        names => names.to_vec(),
    };
    let instances = names.into_iter().map(Instance::find).collect::<Result<Vec<_>>>()?;
    print_misses(&instances)?;
    GAP_PERCENTS.into_iter().try_for_each(|percent| print_times(&instances, percent))
}
