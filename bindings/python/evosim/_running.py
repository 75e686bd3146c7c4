"""Stepping a world in slices, between which Ctrl-C acts and a progress bar moves."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from types import FrameType
from typing import Any

import numpy as np

from ._bridge import Array, CData, call, pointer
from ._native import ffi, lib
from ._progress import progress_bar

#: Gives the world for one slice. It takes what to call on Ctrl-C.
Changing = Callable[[Callable[[], None]], AbstractContextManager[CData]]

SLICE_SECONDS = 0.05
SLICE_ROWS = 1024

#: Ctrl-C reaches only the main thread. A pool ends the runs on its own threads through this.
cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)


@contextmanager
def interrupts_deferred(on_interrupt: Callable[[], None]) -> Iterator[None]:
    """Holds Ctrl-C back until the block ends, since inside a callback it would leave half a step.

    A second one acts at once, so that a callback which hangs can still be stopped.
    """
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[FrameType | None] = []

    def hold(number: int, frame: FrameType | None) -> None:
        if held:
            held.clear()
            handler(number, frame)
        else:
            held.append(frame)
            on_interrupt()

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(signal.SIGINT, held.pop())


class Run:
    """One call of `step` or `run`. `width` is the number of statistics."""

    def __init__(
        self,
        steps: int | None,
        every: int = 0,
        width: int = 0,
        until: Callable[[], object] | None = None,
    ) -> None:
        self._limit, self._until = steps, until
        self._steps = steps = 2**64 - 1 if steps is None else steps
        self._buffer = np.empty((min(SLICE_ROWS, steps // every + 1) if every else 0, width))
        self._items = pointer("double", self._buffer)
        self._state = ffi.new("evopy_run *", [steps, every, self._items, len(self._buffer)])
        self._stopped = False
        self.rows: list[Array] = [self._buffer[:0]]

    def stop(self) -> None:
        self._stopped = self._state.stop = True

    def finish(self, changing: Changing, progress: bool | None) -> None:
        with progress_bar(self._limit, "step", progress) as update:
            while self._state.steps and not self._stopped and not (self._until and self._until()):
                if (cancelled := cancellation.get()) and cancelled.is_set():
                    raise CancelledError
                self._advance(changing)
                update(self._steps - self._state.steps)

    def _end_slice(self) -> None:
        self._state.stop = True

    def _advance(self, changing: Changing) -> None:
        # A program's own handler for Ctrl-C may not raise, and then the run goes on.
        self._state.stop = self._stopped
        with changing(self._end_slice) as world:
            try:
                call(lib.evopy_advance, world, self._state, -1 if self._until else SLICE_SECONDS)
            finally:
                if self._state.count:
                    self.rows.append(self._buffer[: self._state.count].copy())


def counts_among(statistics: Sequence[str]) -> Sequence[str]:
    """The statistics that the engine keeps as whole numbers. They come first."""
    return statistics[: statistics.index("deaths_removed") + 1]


def statistics_records(names: tuple[str, ...], rows: Sequence[Array]) -> Array:
    numbers, counts = np.concatenate(rows), len(counts_among(names))
    numbers.view(np.int64)[:, :counts] = numbers[:, :counts].astype(np.int64)
    return numbers.view(_record_type(names))[:, 0]


@lru_cache
def _record_type(names: tuple[str, ...]) -> np.dtype[Any]:
    return np.dtype([(name, np.int64 if name in counts_among(names) else float) for name in names])
