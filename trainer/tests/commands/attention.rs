//! Training, importing and comparing attention models.

use std::path::Path;
use std::{env, fs};

use tourloom::formats::read_line_instance;
use tourloom::{Method, Options, Problem, solve};

use crate::Folder;

const SMALL: &str =
    "--stops 8 --shapes open --varied 0 --batches 1 --validation-stops 8 --validation-count 100 --warm-up 0";
const PLAIN: &str = "--hints none --norm batch";

/// The last column of a learning curve.
fn gaps(folder: &Folder, run: &str) -> Vec<f64> {
    folder
        .text(&format!("{run}/curve.csv"))
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().unwrap())
        .collect()
}

fn greedy(model: &Path) -> Options {
    Options { model: Some(model.into()), improve: false, width: Some(1), ..Options::default() }
}

#[test]
fn reinforce_shortens_routes_under_each_baseline() {
    let folder = Folder::new();
    folder.succeeds(&format!("reinforce untrained {SMALL} {PLAIN} --steps 1 --rate 1e-12"));
    for baseline in ["exponential", "critic", "rollout", "shared"] {
        let settings = "--batch-stops 256 --steps 40 --checkpoint-every 10 --optimiser adam --rate 2e-4";
        folder.succeeds(&format!("reinforce {baseline} --baseline {baseline} {SMALL} {PLAIN} {settings}"));
        let (before, after) = (gaps(&folder, "untrained")[0], gaps(&folder, baseline)[3]);
        assert!(after < 0.6 * before, "{baseline}: from {before}% to {after}%");
    }
}

#[test]
fn each_kind_learns_by_imitation_and_solves_from_its_export() {
    let folder = Folder::new();
    let circle: Vec<_> = [0.0, 3.0, 1.0, 5.0, 2.0, 4.0].map(|angle: f64| [angle.cos(), angle.sin()]).into();
    let problem = Problem::from_points(&circle).unwrap();
    let settings =
        "--stops 6,14 --batch-stops 100 --batches 1 --validation-stops 8 --validation-count 20 --warm-up 0 --rate 0.02";
    folder.succeeds(&format!("imitate first {settings} --steps 25"));
    for method in [Method::Am, Method::AmP, Method::AmD] {
        let kind = method.name();
        let learn = if method == Method::AmP { "reinforce --rollouts 5" } else { "imitate" };
        folder.succeeds(&format!(
            "{learn} {kind} --kind {kind} --from first/checkpoint.safetensors {settings} --steps 3"
        ));
        assert!(gaps(&folder, kind)[0] < 3.0, "{}", folder.text(&format!("{kind}/curve.csv")));
        assert!(
            folder
                .succeeds(&format!("export {kind}/checkpoint.safetensors -o model.onnx"))
                .contains("matches libtorch")
        );
        let solution = solve(&problem, &greedy(&folder.0.path().join("model.onnx"))).unwrap();
        assert_eq!((solution.method, solution.order), (method, vec![0, 2, 4, 1, 5, 3]));
    }
}

#[test]
fn reinforce_resumes_exactly_with_all_that_its_baseline_knows() {
    let folder = Folder::new();
    for baseline in ["rollout", "critic --kind am-d"] {
        let steps = |run: &str, steps| {
            let settings = "--batch-stops 32 --checkpoint-every 2 --cool-down 0";
            // The number of workers changes nothing.
            let length = format!("--steps {steps} --workers {}", if run.starts_with("whole") { 1 } else { steps });
            folder.succeeds(&format!("reinforce {run} --baseline {baseline} {SMALL} {PLAIN} {settings} {length}"))
        };
        let [whole, broken] = ["whole", "broken"].map(|run| format!("{run}-{}", baseline.len()));
        steps(&whole, 4);
        steps(&broken, 2);
        assert!(steps(&broken, 4).contains("at step 2"));
        assert_eq!(folder.text(&format!("{whole}/curve.csv")), folder.text(&format!("{broken}/curve.csv")));
    }
}

#[test]
fn the_experiments_give_their_tables_and_plots() {
    let folder = Folder::new();
    let runs = "runs --stops 5,6 --runs 2";
    folder.refuses(&format!("experiment sizes {runs}"), "run `experiment curves` first");
    let text =
        folder.succeeds(&format!("experiment curves {runs} --epochs 2 --epoch-steps 1 --batch 4 --validation-count 8"));
    assert!(text.contains(&folder.text("runs/curves-6.md")) && text.contains("Interaction"), "{text}");
    folder.succeeds(&format!("experiment sizes {runs} --count 8"));
    assert_eq!(folder.text("runs/sizes.md").matches("\n| 5 | ").count(), 2);
    assert!(folder.text("runs/curves-5.svg").contains("am-p") && folder.text("runs/sizes.svg").contains("am-p on 6"));
}

#[test]
fn bad_settings_and_files_are_refused_with_their_cause() {
    let folder = Folder::new();
    folder.refuses(&format!("reinforce run {SMALL} --steps 30 --batch-stops 16 --rate 1e30"), "not finite");
    folder.refuses(&format!("reinforce run {SMALL} --rollouts 1"), "2 or more");
    folder.refuses("imitate run --stops 50,20", "the least and the most");
    folder.refuses("imitate run --shapes fixed-ends", "closed or open");
    folder.refuses("import set -o model.onnx", "no tensor named W_placeholder");
    folder.succeeds("train gcn --data set --validation set --steps 1");
    folder.refuses(&format!("imitate run {SMALL} --from gcn/checkpoint.safetensors"), "another kind of network");
}

#[test]
#[ignore = "needs TOURLOOM_TEST_DATA"]
fn imported_weights_give_their_authors_tours() {
    let (folder, data) = (Folder::new(), env::var("TOURLOOM_TEST_DATA").unwrap() + "/data");
    let cycle = |order: &[u32]| {
        let mut edges: Vec<_> =
            order.iter().zip(order.iter().cycle().skip(1)).map(|(&a, &b)| (a.min(b), a.max(b))).collect();
        edges.sort_unstable();
        edges
    };
    for stops in [20, 50, 100] {
        fs::copy(format!("{data}/kool/tsp{stops}.safetensors"), folder.0.path().join(stops.to_string())).unwrap();
        folder.succeeds(&format!("import {stops} -o model.onnx"));
        let options = greedy(&folder.0.path().join("model.onnx"));
        let [problems, tours] = [format!("uniform/tsp{stops}"), format!("kool/greedy{stops}")]
            .map(|name| fs::read_to_string(format!("{data}/{name}.txt")).unwrap());
        let agrees = |(problem, tour): &(&str, &str)| {
            let theirs: Vec<u32> = tour.split_whitespace().map(|stop| stop.parse::<u32>().unwrap() - 1).collect();
            cycle(&solve(&read_line_instance(problem).unwrap().problem, &options).unwrap().order) == cycle(&theirs)
        };
        let same = problems.lines().zip(tours.lines()).filter(agrees).count();
        assert!(same >= 990, "{same} of 1000 at {stops} stops");
    }
}
