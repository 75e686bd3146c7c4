"""What a world has, by its names in Python and in C. It is all that a rule is translated with."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._errors import InvalidError
from .values import BOOL, FLOAT, FLOAT32, NARROW, SMALL, Type, Value

#: Starts the C name of all that a user names, so that none is a keyword or clashes with the
#: engine's. glue.h takes it off again.
PREFIX = "py_"

_WHOLE = ("uint8", "uint16", "int32", "uint32", "int64", "uint64")
_STORED = {"bool": BOOL, "float32": FLOAT32, "float64": FLOAT}
_STORED |= {name: Type("int", f"{name}_t") for name in _WHOLE}

_BODIES = {
    "": {},
    "grid": {"x": SMALL, "y": SMALL, "heading": Type("int", "uint8_t")},
    "plane": dict.fromkeys(("x", "y", "heading_x", "heading_y", "speed", "radius"), NARROW),
    "continuum": dict.fromkeys(("x", "y", "radius"), FLOAT),
}


@dataclass(frozen=True)
class Slot:
    """A member of `agent`, `cell` or `senses`."""

    c: str
    type: Type


@dataclass
class Names:
    #: The class, and its attributes with those of its bases.
    model: type
    members: dict[str, Any]
    #: "grid", "plane", "continuum" or "".
    space: str
    #: What `self.NAME` reads: parameters and values.
    numbers: dict[str, Value] = field(default_factory=dict)
    #: The body, columns and genes.
    fields: dict[str, Slot] = field(default_factory=dict)
    genes: set[str] = field(default_factory=set)
    #: An agent's memory and weights, as lists.
    arrays: dict[str, Value] = field(default_factory=dict)
    layers: dict[str, Slot] = field(default_factory=dict)
    senses: dict[str, Slot] = field(default_factory=dict)
    #: Each of these gives the C for a name, in the engine's order.
    kinds: dict[str, str] = field(default_factory=dict)
    actions: dict[str, str] = field(default_factory=dict)
    ledgers: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)
    encounters: dict[str, str] = field(default_factory=dict)
    #: Which of "causes" and "encounters" gain each name that a rule uses.
    open: set[str] = field(default_factory=set)
    #: What rules have taken from the user's program: how to read each, and what it was.
    watched: list[tuple[Callable[[], Any], Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.fields |= {name: Slot(name, each) for name, each in _BODIES[self.space].items()}

    def watch(self, read: Callable[[], Any]) -> Any:
        value = read()
        self.watched.append((read, _contents(value)))
        return value

    def is_stale(self) -> bool:
        """Whether a constant or a function that some rule uses has changed."""
        try:
            return any(_contents(read()) != before for read, before in self.watched)
        except LookupError:
            return True

    @property
    def kind(self) -> Type:
        return Type("label", "uint8_t", labels=tuple(self.kinds), declared=True)


def _contents(value: Any) -> Any:
    match value:
        case np.ndarray():
            return value.shape, value.dtype, value.tobytes()
        case list() | tuple():
            return [_contents(each) for each in value]
        case Mapping():
            return {key: _contents(each) for key, each in value.items()}
        case int() | float() | str() | np.generic():
            return repr(value)
    return value if callable(value) else id(value)


def c_name(name: str) -> str:
    if not isinstance(name, str) or not re.fullmatch("[a-z0-9_]{1,63}", name):
        raise InvalidError(f"{name!r} is not 1 to 63 small letters, digits and underscores")
    return PREFIX + name


def stored_as(name: str, dtype: DTypeLike, labels: tuple[str, ...] = ()) -> Type:
    stored = _STORED.get(np.dtype(dtype).name)
    if stored is None:
        expected = ", ".join(_STORED)
        raise InvalidError(f"{name} cannot hold {np.dtype(dtype)}; expected one of {expected}")
    return Type("label", stored.c, labels=tuple(labels), declared=True) if labels else stored
