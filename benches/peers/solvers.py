"""How to run Tourloom and LKH."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elkai import _elkai

BUILT = Path(__file__).resolve().parents[2] / "target"
TOURLOOM = BUILT / "release/tourloom"

Matrix = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Run:
    seconds: float
    length: float
    order: Sequence[int] = ()
    """From 1, where the solver reports it."""


def run_process(*command: object) -> Run:
    """Times a whole process whose last line of output is JSON with a length."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    output = subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout
    seconds = time.perf_counter() - start
    result = json.loads(output.splitlines()[-1])
    return Run(seconds, result["length"], result.get("order", ()))


def solve(file: Path, *flags: object) -> Run:
    return run_process(TOURLOOM, "solve", file, "--json", *flags)


def tourloom(file: Path, seed: int, target: int, cap: float) -> Run:
    return solve(file, "--threads", 1, "--seed", seed, "--stop-at", target, "--time-limit", cap)


def tour_length(costs: Matrix, order: Sequence[int]) -> float:
    if sorted(order) != list(range(1, len(costs) + 1)):
        raise ValueError("the tour does not visit each stop once")
    return sum(costs[order[index - 1] - 1][stop - 1] for index, stop in enumerate(order))


def lkh_order(problem: str, **parameters: object) -> tuple[float, Sequence[int]]:
    """Runs LKH on the text of a TSPLIB file, within this process, and gives its seconds and its tour."""
    settings = "".join(f"{name} = {value}\n" for name, value in {**parameters, "PROBLEM_FILE": ":stdin:"}.items())
    start = time.perf_counter()
    order = _elkai.solve_problem(settings, problem)
    return time.perf_counter() - start, order


def lkh(problem: str, costs: Matrix, **parameters: object) -> Run:
    seconds, order = lkh_order(problem, **parameters)
    return Run(seconds, tour_length(costs, order), order)
