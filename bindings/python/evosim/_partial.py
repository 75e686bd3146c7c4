"""Keeping the finished part of a table whose making was cut short."""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from typing import Any

_NOTE = "What was finished is kept: evosim.last_partial() returns it."
_latest: Sized | None = None


@contextmanager
def keeping(finished: Callable[[], Sized]) -> Iterator[None]:
    """Any exception that leaves the block, Ctrl-C included, takes the table so far with it."""
    global _latest
    try:
        yield
    except BaseException as error:
        table = vars(error)["partial"] = finished()
        if len(table):
            _latest = table
            if _NOTE not in getattr(error, "__notes__", ()):
                error.add_note(_NOTE)
        raise


def last_partial() -> Any:
    """The rows that the latest interrupted call had finished, or None if there has been none.

    `World.run`, `census`, `Pool.evolve` and `tournament` keep theirs after Ctrl-C or an error, and
    `plot.animation` keeps its film. A program that catches the exception also finds them in its
    attribute `partial`.
    """
    return _latest
