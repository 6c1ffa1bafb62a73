"""Runs each solver on a planar TSPLIB instance, on one thread, until a target length or a limit in seconds."""

from __future__ import annotations

import math
import multiprocessing
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection

from race import Instance
from solvers import BUILT, LKH_TRIALS, Run, lkh_order, run_process

Racer = Callable[[Instance, int, int, float], Run]
"""Takes an instance, a seed, a target and a limit. A run with no tour to show is infinitely long."""

GA_EAX_CHILDREN = 30
# GA-EAX's usual program keeps a matrix of costs. From here its other one, which takes only EUC_2D, is the quicker.
GA_EAX_LARGE_FROM_STOPS = 10_000
# LKH's own limit leaves out its set-up, so it is stopped from outside, this much later.
LKH_GRACE_SECONDS = 0.05


def linkern(instance: Instance, seed: int, target: int, limit: float) -> Run:
    return run_process(BUILT / "peers/linkern", instance.file, seed, target, limit)


def lkh(settings: dict[str, object], instance: Instance, seed: int, target: int, limit: float) -> Run:
    """LKH comes as a Python module, so its time is that of the call alone, with no process to start."""
    text = instance.file.read_text()
    limits = {"OPTIMUM": target, "RUNS": 1, "MAX_TRIALS": LKH_TRIALS, "TIME_LIMIT": limit, "SEED": seed}

    def call(results: Connection) -> None:
        results.send(lkh_order(text, **limits, **settings))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=call, args=(sender,))
    child.start()
    try:
        if not receiver.poll(limit + LKH_GRACE_SECONDS):
            return Run(limit, math.inf)
        seconds, order = receiver.recv()
    finally:
        child.kill()
        child.join()
    rows = text.split("NODE_COORD_SECTION")[1].split()
    points = [(float(rows[3 * stop - 2]), float(rows[3 * stop - 1])) for stop in order]
    legs = map(math.dist, points, points[1:] + points[:1])
    return Run(seconds, sum(math.ceil(leg) if "CEIL_2D" in text else int(leg + 0.5) for leg in legs))


def ga_eax(population: int, instance: Instance, seed: int, target: int, limit: float) -> Run:
    """Its time ends when it prints a generation that meets the target. A population that falls short starts again."""
    program = BUILT / f"peers/ga-eax-{'normal' if instance.stops < GA_EAX_LARGE_FROM_STOPS else 'large'}"
    trials, verbose, length = 1000, 1, math.inf
    with tempfile.TemporaryDirectory() as folder:
        words = (program, trials, f"{folder}/out", population, GA_EAX_CHILDREN, instance.file, verbose)
        command = ["timeout", str(limit), *map(str, words)]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env={"SEED": str(seed)}) as process:
            for line in process.stdout or ():
                if generation := re.match(rb"\d+: (\d+) ", line):
                    length = min(length, int(generation[1]))
                if length <= target:
                    break
            seconds = time.perf_counter() - start
            process.terminate()
    return Run(seconds, length)


PEERS: dict[str, Racer] = {
    "linkern": linkern,
    "LKH, Delaunay": partial(lkh, {"CANDIDATE_SET_TYPE": "DELAUNAY", "INITIAL_PERIOD": 100}),
    "LKH, POPMUSIC": partial(lkh, {"CANDIDATE_SET_TYPE": "POPMUSIC", "INITIAL_PERIOD": 100}),
    "GA-EAX, 30": partial(ga_eax, 30),
    "GA-EAX, 100": partial(ga_eax, 100),
    "LKH": partial(lkh, {}),
}
