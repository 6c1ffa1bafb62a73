"""One default solve at a time from Python, beside elkai and OR-Tools."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Sequence

import elkai
import uniform
from race import print_head, print_row
from slides import OR_TOOLS_SCALE, or_tools_order
from uniform import Batch, Order, Points

import tourloom

STOPS, COUNT = 20, 200
# The fastest round counts, since noise only ever adds time.
ROUNDS = 3


def ours(points: Points) -> Order:
    return [stop + 1 for stop in tourloom.solve(points).order.tolist()]


def elkai_order(points: Points, **settings: int) -> Order:
    """LKH rounds each leg to a whole number, as OR-Tools does."""
    cities = {str(stop): (x * OR_TOOLS_SCALE, y * OR_TOOLS_SCALE) for stop, (x, y) in enumerate(points, 1)}
    return [int(name) for name in elkai.Coordinates2D(cities).solve_tsp(**settings)[:-1]]


def timed(solver: Callable[[Points], Order], instances: Sequence[Points]) -> Batch:
    start = time.perf_counter()
    results = [{"order": solver(points), "optimal": False} for points in instances]
    return uniform.measured(instances, time.perf_counter() - start, results)


if __name__ == "__main__":
    solvers: dict[str, Callable[[Points], Order]] = {
        "Tourloom": ours,
        "elkai": elkai_order,
        "elkai, one run": lambda points: elkai_order(points, runs=1),
        "OR-Tools": or_tools_order,
    }
    instances = uniform.generated(STOPS, COUNT)
    rounds = [[timed(solver, instances) for solver in solvers.values()] for _ in range(ROUNDS)]
    best = [min(batches, key=lambda batch: batch.seconds) for batches in zip(*rounds)]
    print_head(f"Means over {COUNT} uniform instances of {STOPS} stops", "Solver", "Length", "ms", "Time over ours")
    for name, batch in zip(solvers, best):
        length, ratio = statistics.fmean(batch.lengths), batch.seconds / best[0].seconds
        print_row(name, f"{length:.5f}", f"{1000 * batch.seconds / COUNT:.3f}", f"{ratio:.1f}")
