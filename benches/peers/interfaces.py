"""Each feature through each interface, on random problems, and how fast the program reads each format."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from race import print_head, print_row
from solvers import BUILT, TOURLOOM

import tourloom

SMALL = 20
READ_STOPS = 50_000
# The quickest run counts, since noise only ever adds time. The interfaces take turns, so that it falls on all alike.
ROUNDS = 3
# A round repeats a solve for about this long.
ROUND_SECONDS, MOST_REPEATS = 0.02, 10


class Feature(NamedTuple):
    """The drivers in benches/interfaces know each by its name."""

    flags: str
    keywords: dict[str, Any]
    large: int = 1000


FEATURES = {
    "points": Feature("", {}),
    "places": Feature("", {}),
    "matrix": Feature("--matrix", {}),
    "end": Feature("--end 2", {"end": 1}),
    "wind": Feature("--airspeed 3 --wind 90@1", {"wind": (3, 1, 90)}),
    "range": Feature("--range 3", {"range": 3}, 100),
    "budget": Feature("--budget 3", {"budget": 3}, 100),
    "bound": Feature("--bound", {"bound": "always"}),
    "exact": Feature("--exact", {"exact": True}, 100),
    "gcn": Feature("--method gcn", {"method": "gcn"}),
    "am": Feature("--method am", {"method": "am"}, 100),
    "persistence": Feature("", {}),
}

Timing = tuple[float, float]
"""Seconds, and the result."""


def quickest(work: Callable[[], float], repeats: int) -> Timing:
    def once() -> Timing:
        start = time.perf_counter()
        result = work()
        return time.perf_counter() - start, result

    return min(once() for _ in range(repeats))


def driver(language: str, name: str, numbers: NDArray[np.float64], repeats: int) -> Timing:
    command = [str(BUILT / f"release/driver-{language}"), name, str(len(numbers)), str(repeats)]
    seconds, result = map(float, subprocess.check_output(command, input=numbers.tobytes()).split())
    return seconds, result


def in_python(name: str, numbers: NDArray[np.float64]) -> float:
    if name == "persistence":
        return len(tourloom.Diagram(numbers).h1)
    make = {"matrix": tourloom.Problem.from_matrix, "places": tourloom.Problem.from_places}.get(name)
    return float(tourloom.solve(make(numbers) if make else numbers, **FEATURES[name].keywords).length)


def program(*words: object) -> dict[str, Any]:
    command = [str(word) for word in (TOURLOOM, *words, "--json")]
    return dict(json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def by_program(name: str, file: Path) -> float:
    if name == "persistence":
        return len(program(name, file)["h1"])
    return float(program("solve", file, "--threads", 1, *FEATURES[name].flags.split())["length"])


def write_table(file: Path, name: str, numbers: NDArray[np.float64]) -> None:
    header = {"matrix": "", "places": "lat,lon\n"}.get(name, "x,y\n")
    file.write_text(header + "".join(",".join(map(repr, row)) + "\n" for row in numbers.tolist()))


def compare(name: str, stops: int, file: Path) -> None:
    numbers = np.random.default_rng(stops).random((stops, stops if name == "matrix" else 2))
    write_table(file, name, numbers)
    interfaces: list[Callable[[int], Timing]] = [
        *(partial(driver, language, name, numbers) for language in ("rs", "c", "cpp")),
        partial(quickest, partial(in_python, name, numbers)),
        partial(quickest, partial(by_program, name, file)),
    ]
    # A model's first solve loads it.
    repeats = min(math.ceil(ROUND_SECONDS / interfaces[0](2)[0]), MOST_REPEATS) + (name in ("gcn", "am"))
    rounds = [[interface(repeats) for interface in interfaces] for _ in range(ROUNDS)]
    (rust, result), *others = map(min, zip(*rounds))
    if any(other != result for _, other in others):
        sys.exit(f"error: the interfaces disagree on {name}: {result}, {others}")
    print_row(name, str(stops), f"{1000 * rust:.3f}", *(f"{seconds / rust:.2f}" for seconds, _ in others))


def outside_the_solve(*words: object) -> float:
    whole, solve = quickest(lambda: program("solve", *words)["seconds"], 1)
    return whole - solve


def read_each_format(table: Path) -> None:
    write_table(table, "places", np.random.default_rng(0).random((READ_STOPS, 2)).round(7))
    hurried = "--no-improve", "--threads", 1
    print_head(f"Reading {READ_STOPS:,} places and printing their order", "Format", "MB", "ms outside the solve")
    for extension in ("csv", "geojson", "gpx", "kml", "waypoints", "plan"):
        file = table.with_name(f"route.{extension}")
        program("solve", table, *hurried, "-o", file)
        outside = min(outside_the_solve(file, *hurried) for _ in range(ROUNDS))
        print_row(extension, f"{file.stat().st_size / 1e6:.1f}", f"{1000 * outside:.0f}")


if __name__ == "__main__":
    chosen = sys.argv[1:] or [*FEATURES, "formats"]
    with tempfile.TemporaryDirectory() as folder:
        columns = "Feature", "Stops", "Rust, ms", "C", "C++", "Python", "Program"
        print_head("The time in Rust, and the others' over that. The program's is its whole process", *columns)
        for feature in filter(chosen.__contains__, FEATURES):
            for size in SMALL, FEATURES[feature].large:
                compare(feature, size, Path(folder, "stops.csv"))
        if "formats" in chosen:
            read_each_format(Path(folder, "stops.csv"))
