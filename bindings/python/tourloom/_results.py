"""Solutions and heat maps, which are plain data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ._names import DEVICE, ENDING, METHOD, Device, Ending, Method
from ._native import Handle, c, copied, known

if TYPE_CHECKING:
    from numpy.typing import NDArray

HEAT_EDGE = np.dtype([("stops", np.uint32, 2), ("probability", np.float32)])


class Flight(NamedTuple):
    """One of the flights within a range."""

    order: NDArray[np.int64]
    """Begins with the start."""
    length: float


@dataclass(eq=False)
class Solution:
    """A route through every stop, or the flights within a range, or the route on a budget."""

    order: NDArray[np.int64]
    """Each stop once, so a closed tour does not repeat its first. With a budget, only the stops that are visited."""
    length: float
    """In the problem's own units. With a range, the sum over the flights."""
    lower_bound: float | None
    """A length that no route beats, if one was found."""
    optimal: bool
    """Whether the route is proved shortest."""
    method: Method
    device: Device
    ending: Ending
    seconds: float
    flights: list[Flight]
    """Empty without a range."""
    prize: float | None
    """What a route on a budget collects."""
    left_out: NDArray[np.int64]
    """The stops that a route on a budget does not visit."""


class HeatMap(NamedTuple):
    """The graph network's opinion of the edges near each stop."""

    edges: NDArray[np.int64]
    """A row of two stops for each edge."""
    probabilities: NDArray[np.float32]
    """For each edge, that it is in the shortest tour."""


class Inventory(NamedTuple):
    """What a solver finds to run models with."""

    text: str
    """The runtime, its providers, the GPUs or why there are none, and the models."""
    gpu_count: int


def _stops(address: int | None, count: int) -> NDArray[np.int64]:
    return copied(address, count, np.uint32).astype(np.int64)


def _flight(solution: Handle, index: int) -> Flight:
    order = _stops(c.tsp_solution_flight_order(solution, index), c.tsp_solution_flight_stop_count(solution, index))
    return Flight(order, c.tsp_solution_flight_length(solution, index))


def read_solution(solution: Handle) -> Solution:
    return Solution(
        order=_stops(c.tsp_solution_order(solution), c.tsp_solution_count(solution)),
        length=c.tsp_solution_length(solution),
        lower_bound=known(c.tsp_solution_lower_bound(solution)),
        optimal=c.tsp_solution_is_optimal(solution),
        method=METHOD.names[c.tsp_solution_method(solution)],
        device=DEVICE.names[c.tsp_solution_device(solution)],
        ending=ENDING.names[c.tsp_solution_ending(solution)],
        seconds=c.tsp_solution_seconds(solution),
        flights=[_flight(solution, index) for index in range(c.tsp_solution_flight_count(solution))],
        prize=known(c.tsp_solution_prize(solution)),
        left_out=_stops(c.tsp_solution_left_out(solution), c.tsp_solution_left_out_count(solution)),
    )


def read_heat_map(heat_map: Handle) -> HeatMap:
    edges = copied(c.tsp_heat_map_edges(heat_map), c.tsp_heat_map_count(heat_map), HEAT_EDGE)
    return HeatMap(edges["stops"].astype(np.int64), edges["probability"].copy())


def read_inventory(inventory: Handle) -> Inventory:
    return Inventory(c.tsp_inventory_text(inventory).decode(), c.tsp_inventory_gpu_count(inventory))
