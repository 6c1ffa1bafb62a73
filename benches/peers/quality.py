"""The search alone on TSPLIB: the optima that it finds, and what a second thread gains."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

from race import Instance, median_time, print_head, print_row, show_seconds
from solvers import solve

MOST_STOPS_SOLVED = 3000
SECONDS_FOR_OPTIMUM = 60
SLOW_SECONDS = 0.5
THREADED_STOPS = range(5000, 15_200)
THREADED_GAP = 0.1
# Threads change a run's luck, which takes more seeds than the ladder's to even out.
THREADED_SEEDS = range(1, 10)


def find_optima(instances: Sequence[Instance]) -> None:
    print_head(f"Instances that take over {SLOW_SECONDS} s to the optimum on one thread", "Instance", "Seconds", "Gap")
    found = 0
    for instance in instances:
        run = solve(instance.file, "--threads", 1, "--time-limit", SECONDS_FOR_OPTIMUM, "--stop-at", instance.optimum)
        found += run.length <= instance.optimum
        if run.seconds > SLOW_SECONDS:
            print_row(instance.file.stem, f"{run.seconds:.1f}", f"{run.length / instance.optimum - 1:.4%}")
    print(f"\n{found} of {len(instances)} reach their optimum within {SECONDS_FOR_OPTIMUM} s.")


def compare_threads(instances: Sequence[Instance], cap: float) -> None:
    print_head(f"Median seconds to {THREADED_GAP}%", "Instance", "One thread", "Two threads", "Times as fast")
    ratios = []
    for instance in instances:
        target = math.floor(instance.optimum * (1 + THREADED_GAP / 100))
        flags = ("--stop-at", target, "--time-limit", cap)
        turns = [
            [solve(instance.file, *flags, "--seed", seed, "--threads", n) for n in (1, 2)] for seed in THREADED_SEEDS
        ]
        one, two = (median_time(runs, target) for runs in zip(*turns))
        ratios.append(min(one, cap) / min(two, cap))
        print_row(instance.file.stem, show_seconds(one, cap), show_seconds(two, cap), f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}.")
