"""Sets of uniform instances, and how each solver is run on a whole set in one process."""

from __future__ import annotations

import json
import math
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from race import data_folder
from solvers import BUILT, TOURLOOM

# Concorde takes whole costs, and its sums must stay within 32 bits.
CONCORDE_SCALE = 1_000_000
# Concorde saves its state to files as it goes, so it works in memory.
MEMORY_FOLDER = "/dev/shm"
SET = "set.txt"

Points = Sequence[tuple[float, float]]
Order = Sequence[int]
"""From 1."""


@dataclass(frozen=True)
class Batch:
    seconds: float
    lengths: Sequence[float]
    proved: int


def length(points: Points, order: Order) -> float:
    if sorted(order) != list(range(1, len(points) + 1)):
        raise ValueError("the tour does not visit each stop once")
    return sum(math.dist(points[order[index - 1] - 1], points[stop - 1]) for index, stop in enumerate(order))


def published(stops: int, count: int) -> tuple[list[Points], list[float]]:
    """The first instances of the usual test set, and the lengths of the tours that come with them."""
    instances, lengths = [], []
    for line in (data_folder() / f"uniform/tsp{stops}.txt").read_text().splitlines()[:count]:
        coordinates, tour = line.split("output")
        values = [float(word) for word in coordinates.split()]
        points: Points = list(zip(values[::2], values[1::2]))
        instances.append(points)
        lengths.append(length(points, [int(word) for word in tour.split()[:stops]]))
    return instances, lengths


def generated(stops: int, count: int) -> list[Points]:
    rng = random.Random(stops)
    return [[(rng.random(), rng.random()) for _ in range(stops)] for _ in range(count)]


def run_all(command: Sequence[object], folder: str, cap: float | None = None) -> tuple[float, list[Any]]:
    """Times a whole process, and reads the lines of JSON in its output."""
    start = time.perf_counter()
    output = subprocess.run([str(word) for word in command], cwd=folder, capture_output=True, timeout=cap, check=True)
    seconds = time.perf_counter() - start
    return seconds, [json.loads(line) for line in output.stdout.splitlines() if line.startswith(b"{")]


def measured(instances: Sequence[Points], seconds: float, results: Sequence[Any]) -> Batch:
    lengths = [length(points, result["order"]) for points, result in zip(instances, results)]
    return Batch(seconds, lengths, sum(result["optimal"] for result in results))


@contextmanager
def written(instances: Sequence[Points]) -> Iterator[str]:
    """A folder whose file `SET` has a line for each instance."""
    with tempfile.TemporaryDirectory(dir=MEMORY_FOLDER) as folder:
        lines = (" ".join(f"{x!r} {y!r}" for x, y in points) + "\n" for points in instances)
        Path(folder, SET).write_text("".join(lines))
        yield folder


def tourloom(instances: Sequence[Points], *flags: object, threads: int = 1) -> Batch:
    with written(instances) as folder:
        return measured(instances, *run_all([TOURLOOM, "solve", SET, "--json", "--threads", threads, *flags], folder))


def as_tsplib(points: Points) -> str:
    head = f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n"
    rows = (f"{stop} {x * CONCORDE_SCALE} {y * CONCORDE_SCALE}\n" for stop, (x, y) in enumerate(points, 1))
    return head + "".join(rows) + "EOF\n"


def concorde(instances: Sequence[Points]) -> Batch:
    with tempfile.TemporaryDirectory(dir=MEMORY_FOLDER) as folder:
        files = [f"{index}.tsp" for index in range(len(instances))]
        for file, points in zip(files, instances):
            Path(folder, file).write_text(as_tsplib(points))
        return measured(instances, *run_all([BUILT / "peers/concorde", *files], folder))
