"""A progress bar that costs short work nothing."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

SECONDS_BEFORE_BAR = 1.0


@contextmanager
def progress_bar(
    total: int | None, unit: str, shown: bool | None
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much is done.

    If `shown` is None, the bar appears after a second, and only on a terminal or in a notebook.
    """
    start, bar = time.monotonic(), None

    def update(done: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif shown or (shown is None and time.monotonic() - start > SECONDS_BEFORE_BAR):
            from tqdm.auto import tqdm

            hidden = False if shown else None
            bar = stack.enter_context(tqdm(total=total, initial=done, unit=unit, disable=hidden))

    with ExitStack() as stack:
        update(0)
        yield update
