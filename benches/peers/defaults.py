"""Default settings on uniform stops, on one thread, beside the peers."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import batches
import planar
import scale
import uniform
from race import Instance, print_head, print_row
from solvers import BUILT, lkh_order, run_process, solve
from uniform import Batch, Points

SMALL_COUNT = 1000
LARGE_STOPS = (1000, 10_000, 100_000)
GAP = 1e-4
TRIALS = (15, 20, 25, 30, 40, 50)

Peer = Callable[[Sequence[Points], int], Batch]
"""Solves a set with an amount of effort."""


def lkh_batch(settings: dict[str, object], instances: Sequence[Points], trials: int) -> Batch:
    """The time is that of the calls alone."""
    calls = [lkh_order(uniform.as_tsplib(points), RUNS=1, MAX_TRIALS=trials, **settings) for points in instances]
    lengths = [uniform.length(points, order) for points, (_, order) in zip(instances, calls)]
    return Batch(sum(seconds for seconds, _ in calls), lengths, 0)


def ga_eax_batch(instances: Sequence[Points], population: int) -> Batch:
    """One population for each problem, timed from the start of its `main`."""
    runs = []
    with tempfile.TemporaryDirectory(dir=uniform.MEMORY_FOLDER) as folder:
        for points in instances:
            Path(folder, "one.tsp").write_text(uniform.as_tsplib(points))
            runs.append(planar.ga_eax(population, Instance(Path(folder, "one.tsp"), len(points), 0), 1, 0, 10, tries=1))
    return Batch(sum(run.seconds for run in runs), [run.length / uniform.CONCORDE_SCALE for run in runs], 0)


# Each peer gets ever more effort, until its mean gap is small enough.
PEERS: dict[str, tuple[Peer, str, Sequence[int]]] = {
    "LKH, Delaunay": (
        partial(lkh_batch, {"CANDIDATE_SET_TYPE": "DELAUNAY", "INITIAL_PERIOD": 100}),
        "trials",
        TRIALS,
    ),
    "LKH": (partial(lkh_batch, {}), "trials", TRIALS),
    "GA-EAX": (ga_eax_batch, "members", (15, 20, 30, 50)),
    "linkern": (lambda instances, kicks: batches.linkern(instances, kicks / 100), "kicks", (50, 75, 100, 200)),
}


def compare(count: int | None) -> None:
    instances, optima = uniform.published(100, count or SMALL_COUNT)
    print_head(f"{len(instances)} problems of 100 stops", "Solver", "Mean gap", "Milliseconds each")

    def gap(batch: Batch) -> float:
        return statistics.fmean(batch.lengths) / statistics.fmean(optima) - 1

    def show(name: str, batch: Batch) -> None:
        print_row(name, f"{gap(batch):.4%}", f"{1e3 * batch.seconds / len(instances):.2f}")

    show("Tourloom", uniform.tourloom(instances))
    for name, (peer, unit, efforts) in PEERS.items():
        for effort in efforts:
            if gap(batch := peer(instances, effort)) <= GAP:
                break
        show(f"{name}, {effort} {unit}", batch)

    print_head("Beside linkern's defaults", "Stops", "Tourloom, s", "linkern, s", "Our length over linkern's")
    for stops in LARGE_STOPS:
        with scale.generated(scale.uniform, stops) as file:
            ours, theirs = solve(file, "--threads", 1), run_process(BUILT / "peers/linkern", file, 1)
        print_row(
            f"{stops:,}", f"{ours.seconds:.3f}", f"{theirs.seconds:.3f}", f"{ours.length / theirs.length - 1:+.2%}"
        )
