"""Long calls. Python answers Ctrl-C only between its own instructions, so they run on a thread while it waits."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from . import _convert as convert
from ._native import Handle, c
from ._options import Event, Progress

# Trades how soon a cancel event is seen against how often the waiting thread takes the GIL.
POLL_SECONDS = 0.02

_Callback = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_double), ctypes.c_void_p)


class _End(NamedTuple):
    raised: BaseException | None


def _all_in(queue: SimpleQueue[Any]) -> list[Any]:
    """Waits a moment for a first item."""
    try:
        return [queue.get(timeout=POLL_SECONDS), *[queue.get() for _ in range(queue.qsize())]]
    except Empty:
        return []


class Errand:
    """A call of the library that uses `options`."""

    def __init__(
        self, options: Handle | None, progress: Callable[[Progress], object] | None, cancel: Event | None
    ) -> None:
        if progress is not None and not callable(progress):
            raise convert.wrong_type(progress, "progress", "a function")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise convert.wrong_type(cancel, "cancel", "a threading.Event")
        self._options, self._progress, self._cancel = options, progress, cancel
        self._news: SimpleQueue[object] = SimpleQueue()
        self.tell = self._news.put
        self._flag = Handle(c.tsp_cancel_free, c.tsp_cancel_new)
        if options is not None:
            c.tsp_options_set_cancel(options, self._flag)

    def run(self, work: Callable[[], object], daemon: bool | None = None) -> Iterator[Any]:
        """Starts `work`, gives all that it passes to `tell`, and raises what it raises."""
        self._pass_on_cancel()
        threading.Thread(target=self._work, args=(work,), name="tourloom", daemon=daemon).start()
        while True:
            items = _all_in(self._news)
            # A slow function hears only the latest report, so that it does not hold back the result.
            reports = [item for item in items if isinstance(item, Progress)]
            if reports and self._progress is not None:
                self._progress(reports[-1])
            for item in items:
                self._pass_on_cancel()
                if isinstance(item, _End):
                    if item.raised:
                        raise item.raised
                    return
                if not isinstance(item, Progress):
                    yield item
            self._pass_on_cancel()

    def abandon(self) -> None:
        """Cancels the work, and leaves it to end by itself."""
        c.tsp_cancel_request(self._flag)

    def _pass_on_cancel(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            c.tsp_cancel_request(self._flag)

    def _work(self, work: Callable[[], object]) -> None:
        try:
            if self._progress is not None:
                callback = _Callback(lambda fields, _: self.tell(Progress(*fields[: len(Progress._fields)])))
                c.tsp_options_set_progress(self._options, callback, None)
            work()
            self.tell(_End(None))
        except BaseException as error:
            self.tell(_End(error))


def wait_for(
    work: Callable[[], Handle],
    options: Handle | None = None,
    progress: Callable[[Progress], object] | None = None,
    cancel: Event | None = None,
) -> Handle:
    """Runs `work`, which uses `options`. An exception here cancels it, and leaves it to end by itself."""
    errand = Errand(options, progress, cancel)
    try:
        result: Handle = next(errand.run(lambda: errand.tell(work())))
        return result
    finally:
        errand.abandon()
