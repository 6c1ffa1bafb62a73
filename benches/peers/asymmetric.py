"""TSPLIB's asymmetric instances, beside LKH."""

from __future__ import annotations

from collections.abc import Sequence

from race import Instance, Ratios, median_time, print_head, print_row, show_seconds
from solvers import Matrix, lkh, solve, tour_length, tourloom

GAP_SECONDS = 2
# On each instance LKH counts with the fastest of these.
LKH_SETTINGS: tuple[dict[str, object], ...] = (
    {},
    {"INITIAL_PERIOD": 100},
    {"SUBGRADIENT": "NO", "MOVE_TYPE": 3, "PATCHING_C": 3, "PATCHING_A": 2},
)
# OPTIMUM ends a run but not the runs after it, so LKH gets one run, with more trials than fit in any cap.
LKH_TRIALS = 100_000_000


def full_matrix(text: str, stops: int) -> Matrix:
    words = text.split("EDGE_WEIGHT_SECTION")[1].split()
    return [[int(word) for word in words[row * stops : (row + 1) * stops]] for row in range(stops)]


def lkh_time(instance: Instance, text: str, costs: Matrix, cap: float) -> float:
    limits = {"OPTIMUM": instance.optimum, "RUNS": 1, "MAX_TRIALS": LKH_TRIALS, "TIME_LIMIT": cap}
    return min(
        median_time((lkh(text, costs, SEED=seed, **limits, **settings) for seed in instance.seeds), instance.optimum)
        for settings in LKH_SETTINGS
    )


def compare(instances: Sequence[Instance], cap: float) -> None:
    ratios = Ratios(cap)
    title = "Median seconds to the optimum on one thread: Tourloom's whole process, and LKH's call alone"
    print_head(title, "Instance", f"Tourloom's gap after {GAP_SECONDS} s", "Tourloom", "LKH", "Ratio")
    for instance in instances:
        text = instance.file.read_text()
        costs = full_matrix(text, instance.stops)
        timed = solve(instance.file, "--time-limit", GAP_SECONDS, "--threads", 1)
        gap = tour_length(costs, timed.order) / instance.optimum - 1
        runs = (tourloom(instance.file, seed, instance.optimum, cap) for seed in instance.seeds)
        ours = median_time(runs, instance.optimum)
        cells = ratios.add(ours, lkh_time(instance, text, costs, cap))
        print_row(instance.file.stem, f"{gap:.3%}", show_seconds(ours, cap), *cells)
    ratios.print_mean("LKH")
