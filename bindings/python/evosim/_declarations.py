"""What the body of a `Model` declares: columns, tables, commands, reports and statistics."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arrays import Label, convert
from ._bridge import Array
from ._errors import InvalidError
from ._params import Param

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(eq=False)
class Declaration:
    """Something that takes its name from the attribute that holds it."""

    name: str = field(default="", init=False)
    help: str = field(default="", kw_only=True)

    def __set_name__(self, owner: object, name: str) -> None:
        self.name = name


@dataclass(eq=False)
class Rows(Declaration):
    """A table of things, other than agents, that come and go: `self.food.add(10)`."""

    @overload
    def __get__(self, model: None, owner: object = None) -> Self: ...
    @overload
    def __get__(self, model: object, owner: object = None) -> "OpenRows": ...
    def __get__(self, model: Any, owner: object = None) -> Any:
        return self if model is None else OpenRows(model._call, self)


class OpenRows:
    """A table of `Rows`, inside one of its model's methods."""

    __slots__ = ("_call", "_table")

    def __init__(self, call: Any, table: Rows) -> None:
        self._call, self._table = call, table

    def __len__(self) -> int:
        return int(self._call.shape(self._table)[0])

    def add(self, count: int, /, **columns: ArrayLike) -> Array:
        """Appends rows, with these values in their columns. Returns their indices."""
        rows: Array = self._call.add(self._table, count, columns)
        return rows

    def remove(self, rows: ArrayLike, /) -> None:
        """Removes rows, given by index or by mask. The rest close up, in their order."""
        self._call.remove(self._table, rows, 1)


@dataclass(eq=False)
class Grid(Declaration):
    """A table of cells, whose columns are indexed `[y, x]`. A side may be a parameter.

    In a model with rules, the first is the space in which agents have an `x`, a `y` and a
    `heading`, and its sides are the parameters `width` and `height`. With `wrap`, an agent that
    leaves by one edge comes in at the other. With `diagonals` it has eight headings, and not four.
    """

    width: int | Param[int]
    height: int | Param[int]
    _: KW_ONLY
    wrap: bool = False
    diagonals: bool = False

    @property
    def _is_space(self) -> bool:
        return self.wrap or self.diagonals

    @overload
    def __get__(self, model: None, owner: object = None) -> Self: ...
    @overload
    def __get__(self, model: object, owner: object = None) -> "OpenGrid": ...
    def __get__(self, model: Any, owner: object = None) -> Any:
        return self if model is None else OpenGrid(*model._call.sides(self)[::-1])


class OpenGrid(NamedTuple):
    """A `Grid`, inside one of its model's methods: the shape of its columns."""

    height: int
    width: int


@dataclass(eq=False)
class _Numbers(Declaration):
    dtype: DTypeLike = float
    _: KW_ONLY
    min: float = -math.inf
    max: float = math.inf
    initial: float | str | None = None
    labels: tuple[str, ...] = ()
    statistic: bool = False

    def __post_init__(self) -> None:
        if self.labels:
            if isinstance(self.labels, str):
                raise TypeError(f"expected a list of labels, not the one string {self.labels!r}")
            self.min, self.max = max(self.min, 0), min(self.max, len(self.labels) - 1)
            self.dtype = np.uint16 if self.dtype is float else self.dtype
        elif self._is_flag:
            self.min, self.max = 0, 1
        if self.initial is None:
            self.initial = min(max(0, self.min), self.max)

    @property
    def _is_bounded(self) -> bool:
        return math.isfinite(self.min) or math.isfinite(self.max)

    @property
    def _is_flag(self) -> bool:
        return bool(np.dtype(self.dtype) == bool)

    def _convert(self, values: Any) -> Array:
        return convert(self.name, values, self.dtype, self.labels)

    def _for_rows(self, values: Any, shape: tuple[int, ...]) -> Array:
        converted = self._convert(values)
        try:
            return np.broadcast_to(converted, shape)
        except ValueError:
            message = f"{self.name} needs the shape {shape}, not {converted.shape}"
            raise InvalidError(message) from None

    def _verify(self, values: Array) -> None:
        if not self._is_bounded or not values.size:
            return
        values = np.asarray(values)
        # In 32 bits, the number nearest to a bound may lie just outside it.
        ends: Any = (self.min, self.max)
        low, high = np.array(ends, values.dtype) if values.dtype.kind == "f" else ends
        for value in (values.min(), values.max()):
            if not low <= value <= high:
                raise InvalidError(f"{self.name} is {value}; expected {self.min} to {self.max}")


@dataclass(eq=False)
class Column(_Numbers):
    """A number, or `length` numbers, for each agent or each row of another `table`.

    Args:
        dtype: bool, int, float, or NumPy's uint8, uint16, int32, uint32, uint64 or float32.
            Methods get narrow integers as int64, so that their sums cannot wrap around.
        min, max: What it must lie between whenever a method of the model returns.
        initial: Its value in a new row. By default 0, or the nearer bound.
        labels: Names for the values 0, 1 and so on, as in `self.kind == "wolf"`. If the column is
            called `group`, `species`, `race` or `kind`, they are the agents' groups.
        statistic: Its mean is a statistic, NAME_mean.
        spread: Its standard deviation is one, NAME_sd.
        heritable: It is part of the genome, and children get their first parent's. It needs bounds.
        table: The `Rows` or `Grid` that it belongs to, if not to the agents.
        length: A number, or a parameter that is not live.
        hidden: It is left out of DataFrames and CSV files.
    """

    _: KW_ONLY
    table: Any = None
    length: int | Param[int] | None = None
    spread: bool = False
    heritable: bool = False
    hidden: bool = False

    @overload
    def __get__(self, model: None, owner: object = None) -> Self: ...
    @overload
    def __get__(self, model: object, owner: object = None) -> Array: ...
    def __get__(self, model: Any, owner: object = None) -> Any:
        return self if model is None else model._call.read(self)

    def __set__(self, model: Any, values: ArrayLike) -> None:
        model._call.write(self, values)


@dataclass(eq=False)
class Value(_Numbers):
    """One number for the whole world, kept from step to step. Its arguments are `Column`'s."""

    def __get__(self, model: Any, owner: object = None) -> Any:
        if model is None:
            return self
        value = model._call.read(self)[()]
        return value if isinstance(value, Label) else value.item()

    def __set__(self, model: Any, value: float) -> None:
        model._call.write(self, value)


Stored = Column | Value


def _mark(role: str, arguments: dict[str, Param[Any]]) -> Callable[[Method], Method]:
    for name, argument in arguments.items():
        argument.name = name

    def decorate(method: Method) -> Method:
        vars(method)["_evosim"] = role, arguments
        return method

    return decorate


def command(**arguments: Param[Any]) -> Callable[[Method], Method]:
    """Makes a method a command, for `World.command` and schedules. It takes these keywords."""
    return _mark("command", arguments)


def report(**arguments: Param[Any]) -> Callable[[Method], Method]:
    """Makes a method that returns text a report, for `World.report`. It takes these keywords."""
    return _mark("report", arguments)


def statistic(method: Method) -> Method:
    """Makes the number that a method returns a statistic, worked out only when it is asked for."""
    return _mark("statistic", {})(method)


def ending(method: Method) -> Method:
    """Makes `World.run` and a sweep's runs end once a method returns true. It is a statistic too.

    `World.step` and islands take no heed of it.
    """
    return _mark("ending", {})(method)
