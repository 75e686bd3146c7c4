"""Owning the library's objects, so that none is used once freed or by two threads at once."""

import os
import threading
import weakref
from collections.abc import Callable

from ._bridge import CData
from ._errors import FailedError


class Handle:
    """Owns an object that never changes, which threads may therefore share."""

    __slots__ = ("_destroy", "_pointer")

    def __init__(self, pointer: CData, destroy: Callable[[CData], None]) -> None:
        self._pointer = pointer
        self._destroy = destroy

    @property
    def pointer(self) -> CData:
        # The collector finalises a cycle in any order, so another finaliser can still get here.
        if self._pointer is None:
            raise FailedError("the object was freed, or another thread was using it at a fork")
        return self._pointer

    def __del__(self) -> None:
        pointer, self._pointer = self._pointer, None
        if pointer is not None:
            self._destroy(pointer)


class LockedHandle(Handle):
    """Owns an object that changes. `with handle as pointer` waits for this thread's turn."""

    __slots__ = ("__weakref__", "_lock")

    def __init__(self, pointer: CData, destroy: Callable[[CData], None]) -> None:
        super().__init__(pointer, destroy)
        self._lock = threading.RLock()
        _locked.add(self)

    @property
    def lock(self) -> "threading.RLock":
        """For what loops call. Ctrl-C cannot fall between taking this and a `with` block."""
        _ = self.pointer  # the lock of an abandoned object is never released
        return self._lock

    def __enter__(self) -> CData:
        pointer = self.pointer
        self._lock.acquire()
        return pointer

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def abandon_if_in_use(self) -> None:
        if self._lock.acquire(blocking=False):
            self._lock.release()
        else:
            self._pointer = None


class Loan:
    """What the library lends to a callback. The user may keep it for longer."""

    __slots__ = ("_pointer", "_thread")

    def __init__(self, pointer: CData) -> None:
        self._pointer = pointer
        self._thread: int | None = threading.get_ident()

    @property
    def pointer(self) -> CData:
        if threading.get_ident() != self._thread:
            raise FailedError("this can be used only during its callback, and on that thread")
        return self._pointer

    def give_back(self) -> None:
        self._thread = None


_locked: weakref.WeakSet[LockedHandle] = weakref.WeakSet()


def _after_fork() -> None:
    # The child has none of the other threads, so what they were changing stays half changed.
    for handle in list(_locked):
        handle.abandon_if_in_use()


os.register_at_fork(after_in_child=_after_fork)
