"""Runs each peer on a planar TSPLIB instance, on one thread, until a target length or a limit in seconds.

LKH stops by itself only at exactly the target, and GA-EAX has none. So their time ends when they print a short enough
length.
"""

from __future__ import annotations

import math
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from race import Instance
from solvers import BUILT, Run, run_process

Racer = Callable[[Instance, int, int, float], Run]
"""Takes an instance, a seed, a target and a limit. A run with no tour to show is infinitely long."""

# A run or a population that ends short of the target is followed by another, up to this many.
RESTARTS = 100_000
GA_EAX_CHILDREN = 30
# GA-EAX's usual program keeps a matrix of costs. From here its other one, which takes only EUC_2D, is the quicker.
GA_EAX_LARGE_FROM_STOPS = 10_000
# Python is up within this, and LKH's clock starts after that.
PYTHON_START_SECONDS = 0.05


def follow(command: Sequence[object], lengths: bytes, target: int, limit: float) -> Run:
    """Times a process until it prints a length that meets `target`. The line "start" sets the clock back to zero."""
    words, length = [str(word) for word in ("timeout", limit, "stdbuf", "-oL", *command)], math.inf
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        start = time.perf_counter()
        for line in process.stdout or ():
            if line == b"start\n":
                start = time.perf_counter()
            elif found := re.match(lengths, line):
                length = min(length, int(found[1]))
            if length <= target:
                break
        seconds = time.perf_counter() - start
        process.terminate()
    return Run(seconds, length)


def linkern(instance: Instance, seed: int, target: int, limit: float) -> Run:
    return run_process(BUILT / "peers/linkern", instance.file, seed, target, limit)


def lkh(settings: Sequence[str], instance: Instance, seed: int, target: int, limit: float) -> Run:
    driver = (sys.executable, Path(__file__).with_name("lkh_driver.py"), instance.file)
    command = (*driver, f"SEED = {seed}", f"RUNS = {RESTARTS}", *settings)
    return follow(command, rb".*Cost = (\d+)", target, limit + PYTHON_START_SECONDS)


def ga_eax(population: int, instance: Instance, seed: int, target: int, limit: float, tries: int = RESTARTS) -> Run:
    program = BUILT / f"peers/ga-eax-{'normal' if instance.stops < GA_EAX_LARGE_FROM_STOPS else 'large'}"
    with tempfile.TemporaryDirectory() as folder:
        arguments = (tries, f"{folder}/out", population, GA_EAX_CHILDREN, instance.file, 1)
        return follow(("env", f"SEED={seed}", program, *arguments), rb"\d+: (\d+) ", target, limit)


PEERS: dict[str, Racer] = {
    "linkern": linkern,
    "LKH, Delaunay": partial(lkh, ["CANDIDATE_SET_TYPE = DELAUNAY", "INITIAL_PERIOD = 100"]),
    "LKH, POPMUSIC": partial(lkh, ["CANDIDATE_SET_TYPE = POPMUSIC", "INITIAL_PERIOD = 100"]),
    "GA-EAX, 30": partial(ga_eax, 30),
    "GA-EAX, 100": partial(ga_eax, 100),
    "LKH": partial(lkh, []),
}
