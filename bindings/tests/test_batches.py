"""Batches against the same problems solved one by one."""

import itertools
import threading
from collections.abc import Iterator

import numpy as np
import pytest
from support import RECTANGLE, python, scatter

import tourloom


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("count", [0, 64, 150])
def test_results_keep_their_order(threads: int, count: int) -> None:
    problems = [scatter(5 + index % 20) for index in range(count)]
    together = [
        solution.order.tolist() for solution in tourloom.solve_batch(iter(problems), threads=threads, open=True)
    ]
    assert together == [tourloom.solve(points, open=True).order.tolist() for points in problems]


def test_a_problem_fails_alone() -> None:
    walled_in = tourloom.Problem(RECTANGLE, forbidden_legs=[(0, 1), (0, 2), (0, 3)])
    first, not_finite, infeasible, last = tourloom.solve_batch(
        [RECTANGLE, [(0, np.nan)], walled_in, RECTANGLE], threads=2
    )
    assert first.length == last.length == 14
    assert isinstance(not_finite, tourloom.InvalidInputError)
    assert isinstance(infeasible, tourloom.InfeasibleError)
    assert infeasible.stops == (0,)


def test_what_would_fail_every_problem_is_raised() -> None:
    with pytest.raises(tourloom.DeviceError, match="CPU-only"):
        next(tourloom.solve_batch([RECTANGLE], device="cuda", gpu=0, gpu_memory=2**30))
    with pytest.raises(ZeroDivisionError):
        list(tourloom.solve_batch([(0, 1 / number)] for number in (1, 0)))


def test_an_endless_batch_waits_for_its_reader() -> None:
    taken = 0

    def endless() -> Iterator[np.ndarray]:
        nonlocal taken
        while True:
            taken += 1
            yield scatter(300)

    results = tourloom.solve_batch(endless(), threads=2, improve=False)
    assert len(list(itertools.islice(results, 1000))) == 1000
    assert taken < 1400


def test_progress_and_cancelling() -> None:
    heard: list[tourloom.Progress] = []
    assert len(list(tourloom.solve_batch([RECTANGLE] * 3, progress=heard.append))) == 3
    assert (heard[-1].fraction, heard[-1].length) == (1, 42)
    cancel = threading.Event()
    results = tourloom.solve_batch(
        itertools.repeat(scatter(500)), effort=1e9, progress=lambda _: cancel.set(), cancel=cancel
    )
    assert [solution.ending for solution in results] == ["cancelled"]


def test_a_half_read_batch_lets_python_exit() -> None:
    batch = "tourloom.solve_batch(itertools.repeat(numpy.random.rand(40, 2)), method='am', threads=2)"
    assert python("-c", f"import itertools, numpy, tourloom; kept = {batch}; print(next(kept).method)") == "am\n"


def test_the_inventory_says_why_there_is_no_gpu() -> None:
    text, gpu_count = tourloom.inventory()
    assert gpu_count == 0
    assert "CPU-only" in text
