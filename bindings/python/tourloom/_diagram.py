"""Persistence diagrams."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _convert as convert
from ._names import COMPLEX, Complex
from ._native import Handle, c, copied
from ._options import Event, options_handle
from ._problem import Problem
from ._waiting import wait_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# Up to here a diagram is found on the caller's thread, where Ctrl-C waits for it but no thread has to start.
QUICK_POINTS = 10_000


class Diagram:
    """The scales at which clusters of points merge (`h0`), and at which loops open and fill in (`h1`).

    Each holds a sorted row of birth and death for every finite pair of positive persistence.
    """

    def __init__(
        self,
        points: Problem | ArrayLike,
        complex: Complex = "rips",
        *,
        time_limit: float | None = None,
        cancel: Event | None = None,
    ) -> None:
        """Takes a row of x, y for each point, or a `Problem`. Rips scales are edge lengths, and Cech's are radii.

        `time_limit` and `cancel` are as for a solve, but end the work with `UnfinishedError`.
        """
        kind = COMPLEX.value(complex, "complex")
        if not isinstance(points, Problem):
            rows = convert.shaped(convert.numbers(points, "points"), "points", ("n", 2))
            points = Problem(rows) if len(rows) else []
        self._arguments: tuple[object, Complex] = points, complex
        make = partial(Handle, c.tsp_diagram_free)
        if isinstance(points, Problem):
            settings = options_handle({"time_limit": time_limit})
            work = partial(make, c.tsp_diagram_from_problem, points._handle, kind, settings)
            is_quick = len(points) <= QUICK_POINTS and cancel is None
            self._handle = work() if is_quick else wait_for(work, settings, None, cancel)
        else:
            self._handle = make(c.tsp_diagram_from_points, None, 0, kind)
        self.h0, self.h1 = self._pairs(0), self._pairs(1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Diagram, self._arguments

    def _pairs(self, dimension: int) -> NDArray[np.float64]:
        count = c.tsp_diagram_count(self._handle, dimension)
        return copied(c.tsp_diagram_pairs(self._handle, dimension), 2 * count, np.float64).reshape(count, 2)

    def landscapes(self, dimension: int, count: int, samples: int, start: float, stop: float) -> NDArray[np.float64]:
        """A row for each of the first `count` landscapes, at the scales `numpy.linspace(start, stop, samples)`."""
        shape = convert.whole(count, "count"), convert.whole(samples, "samples")
        scales, values = (convert.real(start, "start"), convert.real(stop, "stop")), np.empty(shape)
        dimension = convert.whole(dimension, "dimension")
        c.tsp_diagram_landscapes(self._handle, dimension, *shape, *scales, values.ctypes.data)
        return values
