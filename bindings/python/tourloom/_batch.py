"""Batches. The library runs one on a thread of its own, and the caller's thread feeds it and takes its results."""

from __future__ import annotations

import atexit
import ctypes
import threading
from collections.abc import Callable, Generator, Iterable, Sized
from queue import SimpleQueue
from typing import Any

from ._errors import Error
from ._native import Handle, c, last_error
from ._options import Event, Progress
from ._problem import Problem
from ._results import Solution, read_solution
from ._waiting import Errand

# The problems that are made before the library asks for them, and the results that wait for the caller. More take
# memory, and fewer make the two threads wake each other more often.
AHEAD = 64
_NO_COUNT = 2**64 - 1

_Source = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)
_Receiver = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_size_t, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


class _Relay:
    """The library's side of a batch. It tells the caller of each result, and of each time that it wants problems."""

    def __init__(self, tell: Callable[[object], None]) -> None:
        self.problems: SimpleQueue[Problem | None] = SimpleQueue()
        self.room = threading.Semaphore(AHEAD)
        self.is_abandoned = False
        self._tell = tell
        self._lent: Problem | None = None

    def source(self, index: int, _user_data: object) -> int | None:
        if index % AHEAD == 0:
            self._tell(self)
        self._lent = self.problems.get()
        return None if self._lent is None else self._lent._handle.value

    def receiver(self, _index: int, status: int, solution: int | None, _user_data: object) -> bool:
        self._tell(last_error(status) if status else Handle.adopt(c.tsp_solution_free, solution))
        self.room.acquire()
        return not self.is_abandoned

    def abandon(self) -> None:
        self.is_abandoned = True
        self.problems.put(None)
        self.room.release()


def solve_batch(
    solver: Handle,
    items: Iterable[Any],
    pose: Callable[[Any], Problem],
    options: Handle,
    progress: Callable[[Progress], object] | None,
    cancel: Event | None,
) -> Generator[Solution | Error, None, None]:
    count, left = len(items) if isinstance(items, Sized) else _NO_COUNT, iter(items)
    errand = Errand(options, progress, cancel)
    relay = _Relay(errand.tell)
    # An item that makes no problem has its error kept here, under its number, and a single stop takes its place.
    refused: dict[int, Error] = {}
    fed = received = 0

    def feed() -> None:
        nonlocal fed
        for _, item in zip(range(AHEAD), left):
            try:
                relay.problems.put(pose(item))
            except Error as error:
                refused[fed] = error
                relay.problems.put(Problem([(0, 0)]))
            fed += 1
            if fed % AHEAD == 0:
                return
        relay.problems.put(None)

    def abandon() -> None:
        errand.abandon()
        relay.abandon()

    def work() -> None:
        # A batch that is left half read must neither keep Python from exiting nor still be running when it does.
        thread = threading.current_thread()

        def at_exit() -> None:
            abandon()
            thread.join()

        atexit.register(at_exit)
        try:
            c.tsp_solver_solve_batch(solver, count, _Source(relay.source), _Receiver(relay.receiver), None, options)
        finally:
            atexit.unregister(at_exit)

    try:
        for news in errand.run(work, daemon=True):
            if news is relay:
                feed()
                continue
            result = news if isinstance(news, Error) else read_solution(news)
            yield refused.pop(received, result)
            received += 1
            relay.room.release()
    finally:
        abandon()
