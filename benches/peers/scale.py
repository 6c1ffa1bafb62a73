"""Large generated problems: time and memory, degenerate layouts, and how well limits hold."""

from __future__ import annotations

import json
import math
import os
import random
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from race import print_head, print_row
from solvers import TOURLOOM, solve

SIDE = 10_000_000
# The shortest tour of many uniform points is this times the root of their number and area (Johnson et al. 1996).
BEARDWOOD = 0.7124
LAYOUT_STOPS = 100_000
LARGE_RUNS = ((100_000, 20), (1_000_000, 20), (10_000_000, 60))
# By the number of stops: moments, in seconds, at which to end a solve.
# They fall in all its stages, but for the set-up of a million.
MOMENTS = {
    1000: (0.002, 0.005, 0.01, 0.02, 0.05, 0.3),
    30_000: (0.04, 0.1, 0.2, 0.25, 0.3, 0.5, 0.8, 1.0, 1.2),
    100_000: (0.04, 0.06, 0.09, 0.12, 0.2, 0.5, 0.8, 0.9, 1.0, 1.2, 1.5, 2.0, 3.0),
    1_000_000: (4.0, 6.0),
}

Layout = Callable[[random.Random, int], tuple[float, float]]


def uniform(rng: random.Random, _: int) -> tuple[float, float]:
    return rng.randrange(SIDE), rng.randrange(SIDE)


def clustered(rng: random.Random, index: int) -> tuple[float, float]:
    x, y = uniform(random.Random(index % 100), 0)
    return x + rng.randrange(1000), y + rng.randrange(1000)


LAYOUTS: dict[str, Layout] = {
    "uniform": uniform,
    "one point": lambda _, __: (5, 5),
    "each point ten times": lambda _, index: uniform(random.Random(index // 10), 0),
    "a line": lambda rng, _: (3 * (along := rng.randrange(SIDE)), 4 * along),
    "a grid": lambda _, index: (100 * (index % 316), 100 * (index // 316)),
    "100 tight clusters": clustered,
}


@contextmanager
def generated(layout: Layout, stops: int) -> Iterator[Path]:
    """A TSPLIB file that is gone afterwards."""
    rng = random.Random(stops)
    with tempfile.NamedTemporaryFile("w", suffix=".tsp") as file:
        file.write(f"TYPE: TSP\nDIMENSION: {stops}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n")
        file.writelines("{} {} {}\n".format(index + 1, *layout(rng, index)) for index in range(stops))
        file.flush()
        yield Path(file.name)


def compare() -> None:
    print_head("Uniform stops on two threads", "Stops", "Time limit", "Seconds", "Above the estimate", "Peak MiB")
    for stops, limit in LARGE_RUNS:
        with generated(uniform, stops) as file, tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            command = [str(word) for word in (TOURLOOM, "solve", file, "--json", "--threads", 2, "--time-limit", limit)]
            usage = os.wait4(subprocess.Popen(command, stdout=output).pid, 0)[2]
            seconds = time.perf_counter() - start
            output.seek(-1000, os.SEEK_END)
            length = float(re.findall(rb'"length":([\d.]+)', output.read())[0])
        above = length / (BEARDWOOD * math.sqrt(stops) * SIDE) - 1
        print_row(f"{stops:,}", limit, f"{seconds:.1f}", f"{above:.2%}", usage.ru_maxrss // 1024)
    print_head(f"{LAYOUT_STOPS:,} stops with default settings on one thread", "Layout", "Seconds")
    for name, layout in LAYOUTS.items():
        with generated(layout, LAYOUT_STOPS) as file:
            print_row(name, f"{solve(file, '--threads', 1).seconds:.2f}")


def overrun(file: Path, limit: float, threads: int) -> float:
    """By how many seconds a solve outlasts its time limit."""
    command = [str(word) for word in (TOURLOOM, "solve", file, "--json", "--threads", threads, "--time-limit", limit)]
    return float(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["seconds"]) - limit


def cancel_delay(file: Path, moment: float, threads: int) -> float:
    """Seconds from Ctrl-C to the first output."""
    command = [str(word) for word in (TOURLOOM, "solve", file, "--json", "--threads", threads, "--time-limit", 1000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        time.sleep(moment)
        process.send_signal(signal.SIGINT)
        start = time.perf_counter()
        assert process.stdout is not None
        process.stdout.read(1)
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def check_limits() -> None:
    print_head("Worst milliseconds late, on one or two threads", "Stops", "First tour", "Time limit", "Cancel")
    for stops, moments in MOMENTS.items():
        with generated(uniform, stops) as file:
            first_tour = overrun(file, 0, 1)
            runs = [(moment, 1 + index % 2) for index, moment in enumerate(moments)]
            late, limit = max((overrun(file, *run), run[0]) for run in runs if run[0] > first_tour)
            delay = max(cancel_delay(file, *run) for run in runs)
        print_row(f"{stops:,}", f"{1e3 * first_tour:.0f}", f"{1e3 * late:.1f} of {1e3 * limit:g}", f"{1e3 * delay:.0f}")
