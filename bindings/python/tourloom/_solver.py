"""Solving."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from . import _convert as convert
from ._batch import solve_batch as run_batch
from ._errors import Error
from ._names import Device
from ._native import Handle, c
from ._options import Options, options_handle
from ._problem import Problem
from ._results import HeatMap, Inventory, Solution, read_heat_map, read_inventory, read_solution
from ._route import SETTERS as ROUTE_KEYWORDS
from ._route import Route
from ._waiting import wait_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

# Up to here a solve at the default effort runs on the caller's thread. That trades a Ctrl-C which waits for the end of
# the solve against the start of a thread, which would take as long as the smallest solves.
QUICK_STOPS = 200
_QUICK_OPTIONS = frozenset({"method", "improve", "stop_at", "bound", "threads", "seed"})
# These keep it as short, up to these values.
_QUICK_UP_TO = {"effort": 1.0, "time_limit": 0.1}
# So does a proof, up to this many stops.
_QUICK_EXACT_STOPS = 25


class Keywords(Route, Options, total=False):
    """All that `solve` takes."""


class ModelKeywords(TypedDict, total=False):
    """Those of `Options` that say which model runs, and where."""

    model: str | os.PathLike[str] | None
    device: Device | None
    gpu: int | None
    gpu_memory: int | None


def _is_quick(problem: Problem, options: Mapping[str, object]) -> bool:
    for name, value in options.items():
        is_small = name in _QUICK_UP_TO and isinstance(value, (int, float)) and value <= _QUICK_UP_TO[name]
        if not (is_small or name in _QUICK_OPTIONS or (name == "exact" and len(problem) <= _QUICK_EXACT_STOPS)):
            return False
    return len(problem) <= QUICK_STOPS and "range" not in problem._calls and "budget" not in problem._calls


def _posed(problem: Problem | ArrayLike, **route: Any) -> Problem:
    if isinstance(problem, Problem):
        return problem.replace(**route) if route else problem
    return Problem(problem, **route)


class Solver:
    """Keeps loaded models between solves. Threads may share one, as they do through `tourloom.solve`."""

    def __init__(self, runtime: str | os.PathLike[str] | None = None) -> None:
        """`runtime` is the path of another libonnxruntime.so. A process keeps the first that loads."""
        self._runtime = None if runtime is None else convert.path(runtime, "runtime")
        self._handle = Handle(c.tsp_solver_free, c.tsp_solver_new, self._runtime)

    def __reduce__(self) -> tuple[Any, ...] | str:
        return "SHARED" if self is SHARED else (Solver, (self._runtime,))

    def solve(self, problem: Problem | ArrayLike, **keywords: Unpack[Keywords]) -> Solution:
        """Finds a short route through a `Problem`, or through points: a row of x, y or of x, y, z for each stop.

        The keywords are those of `Route` and of `Options`.
        """
        options: dict[str, Any] = dict(keywords)
        problem = _posed(problem, **{name: options.pop(name) for name in keywords if name in ROUTE_KEYWORDS})
        is_quick = _is_quick(problem, options)
        progress, cancel = options.pop("progress", None), options.pop("cancel", None)
        settings = None if is_quick and not options else options_handle(options)
        work = partial(Handle, c.tsp_solution_free, c.tsp_solver_solve, self._handle, problem._handle, settings)
        return read_solution(work() if is_quick else wait_for(work, settings, progress, cancel))

    def solve_batch(
        self, problems: Iterable[Problem | ArrayLike], **keywords: Unpack[Keywords]
    ) -> Generator[Solution | Error, None, None]:
        """Solves `problems` on `threads` threads, and yields for each in turn its solution or its error.

        Each is solved as `solve` would on one thread. Only so many are taken ahead, so there may be any number.
        `progress` hears of the whole batch. After `cancel`, the problems that have not begun give nothing.
        """
        options: dict[str, Any] = dict(keywords)
        pose = partial(_posed, **{name: options.pop(name) for name in keywords if name in ROUTE_KEYWORDS})
        progress, cancel = options.pop("progress", None), options.pop("cancel", None)
        return run_batch(self._handle, problems, pose, options_handle(options), progress, cancel)

    def inventory(self, **keywords: Unpack[ModelKeywords]) -> Inventory:
        """Loads the runtime, tries CUDA, and loads each model on the device."""
        settings = options_handle(keywords)
        return read_inventory(Handle(c.tsp_inventory_free, c.tsp_solver_inventory, self._handle, settings))

    def heat_map(self, problem: Problem | ArrayLike, **keywords: Unpack[ModelKeywords]) -> HeatMap:
        """Runs the graph network on a `Problem` or on points."""
        settings = options_handle(keywords)
        arguments = self._handle, _posed(problem)._handle, settings
        work = partial(Handle, c.tsp_heat_map_free, c.tsp_solver_heat_map, *arguments)
        return read_heat_map(wait_for(work, settings))


SHARED = Solver()
solve = SHARED.solve
solve_batch = SHARED.solve_batch
heat_map = SHARED.heat_map
inventory = SHARED.inventory
