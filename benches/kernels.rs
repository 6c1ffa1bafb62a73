//! The parts of a solve, each reached through the public API with the later stages switched off.
#![expect(missing_docs, reason = "Criterion's macro makes a public function")]

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use tourloom::attention::{Design, Graph, Hints, Inputs, Kind, Rollout, Shape, Task, decode};
use tourloom::{Method, Options, Place, Problem, Rng, formats, solve};

fn points(count: usize) -> Vec<[f64; 2]> {
    let mut rng = Rng::seed_from_u64(1);
    (0..count).map(|_| rng.random()).collect()
}

fn plane(count: usize) -> Problem {
    Problem::from_points(&points(count)).unwrap()
}

/// Evenly over the whole Earth, poles and antimeridian included.
fn world(count: usize) -> Problem {
    let place = |[y, x]: [f64; 2]| Place {
        latitude: (2.0 * y - 1.0).asin().to_degrees(),
        longitude: 360.0 * x - 180.0,
        altitude: 0.0,
    };
    Problem::from_places(&points(count).into_iter().map(place).collect::<Vec<_>>()).unwrap()
}

/// Distances with a detour of up to a fifth in each direction, as roads have.
fn one_way(count: usize) -> Problem {
    let (plane, mut rng) = (plane(count), Rng::seed_from_u64(2));
    let cost = |at| plane.leg(at / count, at % count).unwrap() * rng.random_range(1.0..1.2);
    Problem::from_matrix(count, (0..count * count).map(cost).collect()).unwrap()
}

fn solves(criterion: &mut Criterion) {
    let with_effort = |effort| Options { effort: Some(effort), ..Options::default() };
    let beam = |width| Options { method: Method::Gcn, improve: false, width: Some(width), ..Options::default() };
    let mut run = |name: &str, problem: fn(usize) -> Problem, counts: &[usize], options: Options| {
        let mut group = criterion.benchmark_group(name);
        for &count in counts {
            let problem = problem(count);
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(BenchmarkId::from_parameter(count), |bencher| {
                bencher.iter(|| solve(&problem, &options).unwrap())
            });
        }
    };
    run("greedy", plane, &[100, 1000, 100_000], Options { improve: false, ..Options::default() });
    run("descent", plane, &[100, 1000, 100_000], with_effort(0.0));
    run("descent_on_earth", world, &[1000, 100_000], with_effort(0.0));
    run("kicks", plane, &[10_000], with_effort(0.05));
    run("default", plane, &[10, 20, 100, 1000], Options::default());
    run("default_one_way", one_way, &[20, 100], Options::default());
    run("heat_map", plane, &[100, 1000], beam(1));
    run("beam_1280", plane, &[20, 50, 100], beam(1280));
    for method in [Method::Am, Method::AmP, Method::AmD] {
        run(method.name(), plane, &[20, 50, 100], Options { method, ..beam(1) });
    }
    run("am_1280", plane, &[20, 50, 100], Options { method: Method::Am, ..beam(1280) });
}

/// One encoding of 100 stops, then rollouts by the loop in the graph or by the native decoder.
fn decoders(criterion: &mut Criterion) {
    let graph = Graph::new(Path::new("models/am.onnx"));
    let design = Design { kind: Kind::Am, hints: Hints::OneTrees, imported: false };
    let tasks = [Task { points: points(100), shape: Shape::Closed }];
    for count in [1, 100] {
        let rollouts: Vec<_> = (0..count).map(|start| Rollout { start: Some(start), sampled: false }).collect();
        let [all_steps, no_steps] = [tasks[0].steps(), 0].map(|steps| {
            Inputs::new(design, &tasks, &rollouts).unwrap().with_steps(steps, &rollouts, &mut Rng::seed_from_u64(1))
        });
        criterion.bench_function(&format!("decoder/graph/{count}"), |bencher| {
            bencher.iter(|| graph.outputs(&all_steps).unwrap())
        });
        criterion.bench_function(&format!("decoder/native/{count}"), |bencher| {
            bencher.iter(|| decode(&all_steps, &graph.outputs(&no_steps).unwrap()))
        });
    }
}

fn reading(criterion: &mut Criterion) {
    let mut text = "TYPE: TSP\nDIMENSION: 100000\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n".to_owned();
    for (id, [x, y]) in (1..).zip(points(100_000)) {
        writeln!(text, "{id} {:.3} {:.3}", x * 1e6, y * 1e6).unwrap();
    }
    criterion.bench_function("read_tsplib/100000", |bencher| bencher.iter(|| formats::read_tsplib(&text).unwrap()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = solves, decoders, reading
}
criterion_main!(benches);
