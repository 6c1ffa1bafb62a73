"""Puts stops in the best order.

>>> solution = solve([(0, 0), (4, 3), (4, 0), (0, 3)])
>>> solution.length
14.0

`Problem` describes places, matrices and TSPLIB files, `Route` what a route must obey, and `Options` how it is found.
Stops are numbered from 0.
"""

from ._diagram import Diagram
from ._errors import (
    DeviceError,
    Error,
    FileError,
    InfeasibleError,
    InternalError,
    InvalidInputError,
    ModelError,
    NoRouteFoundError,
    RuntimeUnavailableError,
    TooLargeError,
    UnfinishedError,
    UnsupportedError,
)
from ._native import CONSTANTS as _CONSTANTS
from ._native import c as _c
from ._options import Options, Progress
from ._problem import Problem
from ._results import Flight, HeatMap, Inventory, Solution
from ._route import Route, Wind
from ._solver import Solver, heat_map, inventory, solve, solve_batch

__version__: str = _c.tsp_version().decode()

MAX_STOPS = _CONSTANTS["TSP_MAX_STOPS"]
MAX_MATRIX_STOPS = _CONSTANTS["TSP_MAX_MATRIX_STOPS"]
MAX_EXACT_STOPS = _CONSTANTS["TSP_MAX_EXACT_STOPS"]
MAX_WIDTH = _CONSTANTS["TSP_MAX_WIDTH"]
MAX_THREADS = _CONSTANTS["TSP_MAX_THREADS"]
MAX_FILE_BYTES = _CONSTANTS["TSP_MAX_FILE_BYTES"]

__all__ = [
    "MAX_EXACT_STOPS",
    "MAX_FILE_BYTES",
    "MAX_MATRIX_STOPS",
    "MAX_STOPS",
    "MAX_THREADS",
    "MAX_WIDTH",
    "DeviceError",
    "Diagram",
    "Error",
    "FileError",
    "Flight",
    "HeatMap",
    "InfeasibleError",
    "InternalError",
    "InvalidInputError",
    "Inventory",
    "ModelError",
    "NoRouteFoundError",
    "Options",
    "Problem",
    "Progress",
    "Route",
    "RuntimeUnavailableError",
    "Solution",
    "Solver",
    "TooLargeError",
    "UnfinishedError",
    "UnsupportedError",
    "Wind",
    "heat_map",
    "inventory",
    "solve",
    "solve_batch",
]
