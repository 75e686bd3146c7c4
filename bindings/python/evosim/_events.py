"""Being told what happens in a world. Observers never change the run."""

import weakref
from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from ._bridge import Array, CData, call, copy_array, decode, dtype_of
from ._errors import InvalidError
from ._native import ffi, lib

if TYPE_CHECKING:
    from ._world import World

KINDS = {
    "milestone": lib.EVO_EVENT_MILESTONE,
    "extinction": lib.EVO_EVENT_EXTINCTION,
    "birth": lib.EVO_EVENT_BIRTH,
    "death": lib.EVO_EVENT_DEATH,
    "encounter": lib.EVO_EVENT_ENCOUNTER,
    "life_history": lib.EVO_EVENT_LIFE_HISTORY,
}
_EVENT = dtype_of("evo_event")


def _mask_of(kinds: Iterable[str]) -> int:
    mask = 0
    for kind in kinds:
        if kind not in KINDS:
            raise InvalidError(f"unknown type of event {kind!r}; expected {', '.join(KINDS)}")
        mask |= KINDS[kind]
    return mask or KINDS["milestone"] | KINDS["extinction"]


def _strings(addresses: Array) -> Array:
    distinct, places = np.unique(addresses, return_inverse=True)
    texts = [decode(ffi.cast("char *", int(address))) for address in distinct]
    return np.array(texts, object)[places]


def _columns_of(events: Array) -> dict[str, Array]:
    """Columns that no longer point into the library's memory."""
    kinds = np.array(list(KINDS), object)
    return {
        "step": events["step"].astype(np.int64),
        "type": kinds[np.searchsorted(list(KINDS.values()), events["type"])],
        "name": _strings(events["name"]),
        **{name: events[name].astype(np.int64) for name in ("id", "other")},
        **{name: events[name].copy() for name in ("x", "y", "amount")},
        "text": _strings(events["text"]),
    }


class Observer:
    """What `World.observe` returns. It listens until `close`, or the end of a `with` block."""

    def __init__(
        self,
        world: "World",
        kinds: Iterable[str],
        function: Callable[["World", pd.DataFrame], object] | None = None,
    ) -> None:
        self._mask = _mask_of(kinds)
        self._function = function
        self._world = weakref.ref(world)
        world._audience.replace(world, [*world._audience.observers, self])

    def _tell(self, world: "World", events: dict[str, Array]) -> None:
        assert self._function
        self._function(world, pd.DataFrame(events))

    def close(self) -> None:
        """Stops listening."""
        if (world := self._world()) is not None:
            others = [each for each in world._audience.observers if each is not self]
            world._audience.replace(world, others)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Recorder(Observer):
    """What `World.record` returns: an observer that keeps all it is told."""

    def __init__(self, world: "World", kinds: Iterable[str]) -> None:
        self._events = [_columns_of(np.empty(0, _EVENT))]
        self._dead: list[pd.DataFrame] = []
        super().__init__(world, kinds)
        has_table = self._mask & lib.EVO_EVENT_LIFE_HISTORY
        self._nobody = world.table("dead")[:0] if has_table else pd.DataFrame()

    def _tell(self, world: "World", events: dict[str, Array]) -> None:
        self._events.append(events)
        if self._mask & lib.EVO_EVENT_LIFE_HISTORY and len(dead := world.table("dead")):
            self._dead.append(dead)

    @property
    def events(self) -> pd.DataFrame:
        """`step`, `type`, `name`, `id`, `other`, `x`, `y`, `amount` and `text`."""
        parts = self._events.copy()
        return pd.DataFrame({key: np.concatenate([p[key] for p in parts]) for key in parts[0]})

    @property
    def dead(self) -> pd.DataFrame:
        """For "life_history": the agents' columns as they last stood, then `died` and `cause`."""
        return pd.concat(self._dead or [self._nobody], ignore_index=True)


class Audience:
    """Shares the library's one observer a world among any number."""

    def __init__(self) -> None:
        self.observers: list[Observer] = []
        self._user: CData = None

    def replace(self, world: "World", observers: list[Observer]) -> None:
        # A strong reference would make a cycle, and keep a large world until the collector ran.
        subject = weakref.ref(world)

        def observe(handle: CData, items: CData, count: int) -> None:
            events, observed = copy_array(items, count, _EVENT), subject()
            failures: list[BaseException] = []
            for observer in observers:
                own = events[events["type"] & observer._mask != 0]
                wants_dead = observer._mask & lib.EVO_EVENT_LIFE_HISTORY
                if observed and (len(own) or (wants_dead and lib.evo_world_rows(handle, b"dead"))):
                    try:
                        observer._tell(observed, _columns_of(own))
                    except BaseException as failure:
                        failures.append(failure)
            for later in failures[1:]:
                failures[0].add_note(f"Another observer raised {later!r}")
            if failures:
                raise failures[0]

        user = ffi.new_handle(observe)
        mask = reduce(or_, (observer._mask for observer in observers), 0)
        with world._changing() as pointer:
            call(lib.evo_world_observe, pointer, mask, lib.on_observe, user)
            self.observers, self._user = observers, user
