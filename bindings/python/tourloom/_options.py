"""The settings of a solve."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, TypedDict

from . import _convert as convert
from ._names import BEAM_PICK, BOUND, DEVICE, METHOD, BeamPick, Bound, Device, Method
from ._native import Handle, c


class Progress(NamedTuple):
    """How far a solve has come."""

    length: float
    """Of the best route so far, and infinite while there is none."""
    fraction: float
    """The share of the effort or the time limit that is used up, from 0 to 1."""
    seconds: float


class Event(Protocol):
    def is_set(self) -> bool: ...


class Options(TypedDict, total=False):
    """The keywords of `solve` that say how a route is found. None leaves one at its default."""

    method: Method | None
    """A method asked for by name runs or fails; it never falls back."""
    device: Device | None
    """Where a model runs."""
    gpu: int | None
    """With `device="cuda"`, which GPU, numbered from 0."""
    gpu_memory: int | None
    """With `device="cuda"`, the most bytes that the model takes there."""
    improve: bool | None
    """Whether local search improves the constructed route. By default it does."""
    width: int | None
    """The beam's width, or the most rollouts of an attention model. 1 is greedy."""
    beam_pick: BeamPick | None
    """Which of the beam's finished routes is taken."""
    sample: bool | None
    """Whether an attention model samples all its rollouts but the first."""
    model: str | os.PathLike[str] | None
    """An ONNX model, in place of the embedded one."""
    effort: float | None
    """A factor on the work of the search, by default 1."""
    time_limit: float | None
    """In seconds. Without an effort, the solve uses them all, unless its route is proved shortest or short enough."""
    stop_at: float | None
    """A length that is short enough, or with a budget a prize that is enough."""
    exact: bool | None
    """Goes on until the route is proved shortest."""
    bound: Bound | None
    """When a lower bound is found."""
    threads: int | None
    """The most threads that search, by default 1."""
    seed: int | None
    """The same problem, seed and number of threads give the same order, unless a time limit ends the solve."""
    progress: Callable[[Progress], object] | None
    """Is called on the caller's thread, about 20 times a second. What it raises ends the solve, and is passed on."""
    cancel: Event | None
    """A `threading.Event` or the like. Once it is set, the solve returns its best route so far."""


SETTERS: dict[str, tuple[str, Callable[[Any, str], object]]] = {
    "method": ("tsp_options_set_method", METHOD.value),
    "device": ("tsp_options_set_device", DEVICE.value),
    "gpu": ("tsp_options_set_gpu", convert.whole),
    "gpu_memory": ("tsp_options_set_gpu_memory", convert.whole),
    "improve": ("tsp_options_set_improve", convert.flag),
    "width": ("tsp_options_set_width", convert.whole),
    "beam_pick": ("tsp_options_set_beam_pick", BEAM_PICK.value),
    "sample": ("tsp_options_set_sample", convert.flag),
    "model": ("tsp_options_set_model", convert.path),
    "effort": ("tsp_options_set_effort", convert.real),
    "time_limit": ("tsp_options_set_time_limit", convert.real),
    "stop_at": ("tsp_options_set_stop_at", convert.real),
    "exact": ("tsp_options_set_exact", convert.flag),
    "bound": ("tsp_options_set_bound", BOUND.value),
    "threads": ("tsp_options_set_threads", convert.whole),
    "seed": ("tsp_options_set_seed", convert.whole),
}


def options_handle(options: Mapping[str, object]) -> Handle:
    handle = Handle(c.tsp_options_free, c.tsp_options_new)
    for name, value in options.items():
        if name not in SETTERS:
            raise TypeError(f"{name!r} is not a keyword of tourloom.Route or tourloom.Options")
        if value is not None:
            setter, to_c = SETTERS[name]
            getattr(c, setter)(handle, to_c(value, name))
    return handle
