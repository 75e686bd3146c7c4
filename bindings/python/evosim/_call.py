"""One call from the engine to a Python model.

The model gets copies of its columns, since a view of one that has moved would be a crash. They go
back before rows are added or removed, and when the call ends. A copy is then retired, as it is when
its column is assigned: it keeps its values, and a write to it is an error.
"""

import math
import weakref
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Whole, widened
from ._bridge import (
    Array,
    CData,
    copy_array,
    decode,
    dtype_of,
    indices,
    pointer,
    raise_failure,
    whole,
)
from ._declarations import Column, Grid, Stored, Value
from ._errors import BusyError, InvalidError
from ._handle import Loan
from ._layout import Layout, Table
from ._native import ffi, lib
from ._params import Param


class Call:
    def __init__(self, layout: Layout, state: CData, step: CData, may_change: bool) -> None:
        self.layout = layout
        self.may_change = may_change
        self.has_changed = False
        self._state, self._step = Loan(state), step
        self._error: CData = lib.evo_step_error(step) if step else None
        self._copies: dict[Stored, Array] = {}
        self._retired: list[tuple[Stored, Array, bytes | None]] = []
        self._unverified: set[Stored] = set()
        self._draws = 0
        #: In `start` and `spawn`: agents with a higher id than this get the user's genomes.
        self.founding_after: int | None = None

    def close(self) -> None:
        self._state.give_back()
        for copy in self._copies.values():
            copy.flags.writeable = False

    def engine(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function of step.h, and raises its failure."""
        state = self._require_world()
        # A selector or a renderer that runs meanwhile must not reach back into the model.
        self._state.give_back()
        try:
            result = function(self._step, *arguments)
        finally:
            self._state = Loan(state)
        if self._error.status:
            raise_failure(self._error.status, decode(self._error.message))
        return result

    def _require_world(self) -> CData:
        if not self._step:
            raise BusyError("`check` can read parameters, and nothing else")
        return self._state.pointer

    def require_change(self) -> None:
        if not self.may_change:
            raise BusyError("only `start`, `step`, `spawn` and commands may change the world")

    def parameter(self, name: str) -> Any:
        return self.layout.state.value(self._state.pointer, self.layout.params[name])

    def size(self, size: int | Param[int]) -> int:
        return whole("a size", self.parameter(size.name) if isinstance(size, Param) else size)

    def sides(self, grid: Grid) -> tuple[Any, Any]:
        if grid is self.layout.space:
            return self.parameter("width"), self.parameter("height")
        return self.size(grid.width), self.size(grid.height)

    def stream(self) -> CData:
        """A random stream that this call has not had before."""
        self._draws += 1
        return self.engine(lib.evo_step_random, 0, self._draws)

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.engine(lib.evo_step_random, 0, 0).key)

    def _field(self, declaration: object) -> CData:
        return self.layout.state.field(self._require_world(), declaration)

    def shape(self, table: Table) -> tuple[int, ...]:
        rows = self._field(table)
        return (rows.height, rows.width) if isinstance(table, Grid) else (rows.count,)

    def engine_column(self, name: str) -> Array:
        agents = self._field(None)
        items = getattr(agents, name)
        values = copy_array(items, agents.count, dtype_of(ffi.typeof(items).item)).astype(np.int64)
        values.flags.writeable = False
        return values

    def storage(self, stored: Stored) -> Array:
        """A view of the engine's memory, which must not outlast its next call."""
        shape: tuple[int, ...]
        if isinstance(stored, Value):
            place, shape = self._field(stored), ()
        else:
            length = () if stored.length is None else (self.size(stored.length),)
            place, shape = self._field(stored)[0], (*self.shape(stored.table), *length)
        dtype = np.dtype(stored.dtype)
        memory = ffi.buffer(place, math.prod(shape) * dtype.itemsize) if all(shape) else bytearray()
        return np.frombuffer(memory, dtype).reshape(shape)

    def _lend(self, stored: Stored, values: Array) -> None:
        """Makes a copy of `values` the column that the model sees."""
        if values.dtype.kind == "f":
            copy = values.copy()
        else:
            # No type is wider than uint64, which models ask for to have its bits.
            wide = values if values.dtype == np.uint64 else widened(values)
            copy = Whole.of(wide, stored.name, stored.labels)
        copy.flags.writeable = self.may_change
        self._retire(stored)
        self._copies[stored] = copy

    def _retire(self, stored: Stored) -> None:
        if stored in self._copies:
            self._copies[stored].flags.writeable = False
            # Slices of it stay writable, so it is watched for as long as the model holds any.
            self._retired.append((stored, self._copies.pop(stored), None))
            self._watch_retired()

    def _watch_retired(self) -> None:
        watched, self._retired = self._retired, []
        while watched:
            stored, copy, contents = watched.pop()
            if contents is not None and copy.tobytes() != contents:
                raise InvalidError(
                    f"a write to {stored.name} went to a slice that was taken before rows were"
                    " added or removed, or before the column was assigned; read the column again"
                )
            reference = weakref.ref(copy)
            del copy
            if (held := reference()) is not None:
                self._retired.append((stored, held, contents or held.tobytes()))

    def read(self, stored: Stored) -> Array:
        self._require_world()
        if stored not in self._copies:
            self._lend(stored, self.storage(stored))
        return self._copies[stored]

    def write(self, stored: Stored, values: ArrayLike) -> None:
        self.require_change()
        # `self.x += 1` has changed the copy in place, and assigns that.
        if values is not self._copies.get(stored) or values is None:
            self._lend(stored, stored._for_rows(values, self.storage(stored).shape))
        if isinstance(stored, Column) and stored.heritable:
            self.give_genomes()

    def store(self) -> None:
        """Puts the copies back."""
        copies = self._copies.items() if self.may_change else ()
        # All are converted first, so that a command which is refused here has changed nothing.
        for stored, values in [(stored, stored._convert(copy)) for stored, copy in copies]:
            self.has_changed = True
            self._unverified.add(stored)
            np.copyto(self.storage(stored), values)

    def finish(self) -> None:
        self._watch_retired()
        for stored, copy in self._copies.items() if self.may_change else ():
            stored._verify(copy)
        for stored in self._unverified - self._copies.keys():
            stored._verify(self.storage(stored).copy())
        self.store()

    def release(self, table: Table) -> None:
        """Takes back the copies of a table, which the engine is about to change."""
        self.require_change()
        self.store()
        for column in self.layout.columns_of(table):
            self._retire(column)

    def give_genomes(self, first: int = 0) -> None:
        """Gives founders from the row `first` the user's genomes, so that the model sees them."""
        if self.founding_after is None or not self.engine(lib.evo_step_founder_genome_count):
            return
        self.store()
        is_founder = self.engine_column("id") > self.founding_after
        if self.layout.group and self.layout.mindless:
            is_founder &= ~np.isin(self.storage(self.layout.group), self.layout.mindless)
        for index, row in enumerate(np.flatnonzero(is_founder).tolist()):
            if row >= first:
                self.engine(
                    lib.evo_step_set_genome, row, self.engine(lib.evo_step_founder_genome, index)
                )
        for column, copy in self._copies.items():
            if isinstance(column, Column) and column.heritable:
                copy[...] = self.storage(column)

    def rows(self, table: Table, chosen: ArrayLike) -> Array:
        """Indices for C, from indices or a mask."""
        given, count = np.atleast_1d(chosen), self.shape(table)[0]
        if given.dtype == bool:
            if given.shape != (count,):
                raise InvalidError(f"a mask of shape {given.shape} does not fit {count} rows")
            given = np.flatnonzero(given)
        rows = indices("rows", given).astype(np.uintp, copy=False)
        if rows.size and rows.max() >= count:
            raise InvalidError(f"there is no row {rows.max()} among {count}")
        return rows

    def add(self, table: Table, count: int, values: Mapping[str, ArrayLike]) -> Array:
        count = whole("count", count)
        given = self._new_values(table, count, values)
        self.release(table)
        first = self.shape(table)[0]
        if table is None and self.layout.is_compiled:
            kinds = given[self.layout.group].tolist() if self.layout.group in given else [0] * count
            for kind, alike in groupby(kinds):
                self.engine(lib.evo_step_found, kind, len(list(alike)))
        else:
            self.engine(lib.evo_step_add, self.layout.indices[table], count)
        rows = self._fill(table, first, given)
        if table is None:
            self.give_genomes(first)
        return rows

    def breed(
        self, parents: ArrayLike, mates: ArrayLike | None, values: Mapping[str, ArrayLike]
    ) -> Array:
        firsts = self.rows(None, parents)
        seconds = firsts if mates is None else self.rows(None, mates)
        if len(seconds) != len(firsts):
            raise InvalidError(f"{len(firsts)} parents need as many mates, not {len(seconds)}")
        given = self._new_values(None, len(firsts), values)
        self.release(None)
        for column in self.layout.columns_of(None):
            if column.heritable and column not in given and column not in self.layout.given:
                given[column] = self.storage(column)[firsts]
        first = self.shape(None)[0]
        others = ffi.NULL if mates is None else pointer("size_t", seconds)
        bear = lib.evo_step_breed if self.layout.is_compiled else lib.evopy_add_children
        self.engine(bear, pointer("size_t", firsts), others, len(firsts))
        return self._fill(None, first, given)

    def _new_values(
        self, table: Table, count: int, values: Mapping[str, ArrayLike]
    ) -> dict[Column, Array]:
        columns = {column.name: column for column in self.layout.columns_of(table)}
        given = {}
        for name, value in values.items():
            if name not in columns:
                raise InvalidError(f"no column {name!r} in this table; it has {', '.join(columns)}")
            shape = (count, *self.storage(columns[name]).shape[1:])
            given[columns[name]] = columns[name]._for_rows(value, shape)
        return given

    def _fill(self, table: Table, first: int, given: Mapping[Column, Array]) -> Array:
        for column in self.layout.columns_of(table):
            if column in self.layout.given and column not in given:
                continue  # The engine has filled it.
            values = given[column] if column in given else column._convert(column.initial)
            self.storage(column)[first:] = values
            self._unverified.add(column)
        self.has_changed = True
        return np.arange(first, self.shape(table)[0])

    def remove(self, table: Table, rows: ArrayLike, fate: int) -> None:
        fates = np.zeros(self.shape(table), np.uint8)
        fates[self.rows(table, rows)] = fate
        self.release(table)
        self.engine(lib.evo_step_remove, self.layout.indices[table], pointer("uint8_t", fates))
        self.has_changed = True
