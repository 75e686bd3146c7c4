"""Races for the world `lifelets`: writing one in Python, checking it, and tournaments."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from . import _registry
from ._arrays import widened
from ._bridge import (
    Array,
    CData,
    call,
    copy_array,
    dtype_of,
    encode,
    pointer,
    require_function,
    whole,
)
from ._errors import InvalidError
from ._genome import Genome, genome_array
from ._handle import Loan
from ._native import ffi, lib
from ._partial import keeping

# Signed, so that differences do not wrap around. The few numbers of 32 bits are all small.
_LIFELET, _REQUEST = dtype_of("evo_lifelet", "i"), dtype_of("evo_lifelet_request", "i")


class RaceBatch:
    """Members of one race. Each array has a record for each, with the fields of lifelets.h.

    A member's request and memory must follow from that member's own records alone.
    """

    __slots__ = ("_loan", "_memory", "_requests", "lifelets")

    def __init__(self, batch: CData, memory: np.dtype[Any]) -> None:
        self._loan = Loan(batch)
        #: What each perceives: `x`, `energy`, `food["dx"]`, `others["race"]` and so on.
        self.lifelets: Array = copy_array(batch.lifelets, batch.count, _LIFELET)
        self._requests = copy_array(batch.requests, batch.count, _REQUEST)
        self._memory = copy_array(batch.memories, batch.count, memory)

    @property
    def requests(self) -> Array:
        """To fill in: `vx`, `vy`, `gift_target`, `gift`, `attack_target`, `attack` and `call`."""
        return self._requests

    @property
    def memory(self) -> Array:
        """Of the race's `memory` type: zero at birth, then kept as it is left."""
        return self._memory

    def __len__(self) -> int:
        return len(self._requests)

    def _draw(self, function: Any) -> NDArray[np.float64]:
        batch = self._loan.pointer
        values = np.empty(batch.count)
        function(batch.randoms, pointer("double", values), len(values))
        return values

    def uniform(self, low: float = 0.0, high: float = 1.0) -> NDArray[np.float64]:
        """One draw for each member, from its own stream."""
        return low + (high - low) * self._draw(lib.evopy_draw_uniform)

    def normal(self) -> NDArray[np.float64]:
        """One standard normal draw for each member, from its own stream."""
        return self._draw(lib.evopy_draw_normal)

    def param(self, name: str) -> float:
        """One of the world's numeric parameters."""
        value = float(lib.evo_race_param(self._loan.pointer, encode(name)))
        if np.isnan(value):
            raise InvalidError(f"the world has no numeric parameter {name!r}")
        return value


class _Race(NamedTuple):
    decide: Callable[[RaceBatch], object]
    memory: np.dtype[Any]
    colour: int
    version: int

    def describe(self, name: str) -> tuple[CData, object]:
        """The race as a struct, and what must outlive that."""

        def decide(lent: CData) -> None:
            batch = RaceBatch(lent, self.memory)
            try:
                self.decide(batch)
            finally:
                batch._loan.give_back()
            ffi.buffer(lent.requests, lent.count * _REQUEST.itemsize)[:] = batch.requests.tobytes()
            if size := lent.count * self.memory.itemsize:
                ffi.buffer(lent.memories, size)[:] = batch.memory.view(np.uint8).tobytes()

        text, user = ffi.new("char[]", encode(name)), ffi.new_handle(decide)
        fields = [ffi.sizeof("evo_race"), text, lib.on_decide, self.memory.itemsize]
        return ffi.new("evo_race *", [*fields, self.colour, self.version, user]), (text, user)


def _install(target: CData, name: str, race: _Race) -> object:
    struct, kept = race.describe(name)
    call(lib.evo_registry_add_race, target, struct)
    return kept


def register_race(
    name: str,
    decide: Callable[[RaceBatch], object],
    *,
    memory: DTypeLike | None = None,
    colour: int = 0xE0E0E0,
    version: int = 1,
) -> None:
    """Adds a race, which the parameter `races` can then name.

    `decide` fills in a `RaceBatch`'s requests. `memory` is the NumPy type of what each member
    remembers, of at most 256 bytes. Snapshots record the `version`.
    """
    require_function("decide", decide)
    dtype = np.dtype([] if memory is None else memory)
    if dtype.hasobject:
        raise InvalidError(f"a race cannot remember Python objects, as {dtype} would")
    numbers = whole("colour", colour, high=0xFFFFFF), whole("version", version, high=2**32 - 1)
    _registry.add(_registry.Extension("race", name, _Race(decide, dtype, *numbers), _install))


def check_race(name: str) -> None:
    """Raises `CallbackError` if a race from `register_race` hides state, or shares it."""
    extension = _registry.current().extensions.get(("race", name))
    if extension is None:
        raise InvalidError(f"no race {name!r} has been registered from Python")
    struct, _kept = extension.definition.describe(name)
    call(lib.evo_race_check, struct)


def tournament(
    entrants: Iterable[str] | Mapping[str, str | Iterable[Genome]],
    *,
    seeds: int = 10,
    steps: int = 3000,
) -> pd.DataFrame:
    """Has every pair of races play every seed from both seats, and returns the table.

    `entrants` lists races, or maps labels to races or to the genomes of champion evolvers. The
    columns are `matches`, `fouls`, `points`, `score`, its 95% `margin`, and `survivors`. If it is
    cut short, `last_partial` has the table of the matches played, without margins.
    """
    sides = dict(entrants) if isinstance(entrants, Mapping) else {name: name for name in entrants}
    races = [side if isinstance(side, str) else "evolver" for side in sides.values()]
    champions = [[] if isinstance(side, str) else list(side) for side in sides.values()]
    fields = [
        (
            ffi.new("char[]", encode(race)),
            genome_array(genomes) if genomes else ffi.NULL,
            len(genomes),
        )
        for race, genomes in zip(races, champions, strict=True)
    ]
    known, structs = _registry.current(), ffi.new("evo_entrant[]", fields)
    lengths = whole("seeds", seeds, 1, 2**32 - 1), whole("steps", steps, 1, 2**32 - 1)
    settings = [ffi.sizeof("evo_tournament"), known.handle.pointer, structs, len(fields), *lengths]
    table = np.zeros(len(fields), dtype_of("evo_standing"))

    def standings() -> pd.DataFrame:
        labels = pd.Index(list(sides), name="entrant")[table["entrant"].astype(int)]
        frame = pd.DataFrame(widened(table), labels).drop(columns="entrant")
        if frame["matches"].sum() == 2 * len(sides) * (len(sides) - 1) * lengths[0]:
            return frame
        # The library sorts the table and works out its margins only at the end.
        played = frame[frame["matches"] > 0].assign(margin=np.nan)
        return played.sort_values(["points", "score"], ascending=False, kind="stable")

    with keeping(standings):
        play = ffi.new("evo_tournament *", settings), pointer("evo_standing", table)
        call(lib.evo_tournament_play, *play)
    return standings()
