"""Parameters: how they are declared, and how their values travel as text."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np

from ._bridge import CData, decode, names
from ._errors import InvalidError
from ._native import lib

T = TypeVar("T")

TYPES = {
    lib.EVO_INTEGER: "integer",
    lib.EVO_REAL: "real",
    lib.EVO_FLAG: "flag",
    lib.EVO_CHOICE: "choice",
    lib.EVO_LIST: "list",
    lib.EVO_TEXT: "text",
}


@dataclass(eq=False)
class Param(Generic[T]):
    """A parameter of a model, or an argument of a command or report.

    Its type follows from `default`: bool, int, float, str (a choice, if there are `choices`), a
    list of str, or None for a real that may be unset. `min` and `max` bound a number, or the
    length of a list. One that is `live` may change in mid-run.
    """

    default: T
    _: KW_ONLY
    min: float | None = None
    max: float | None = None
    choices: tuple[str, ...] = ()
    live: bool = True
    required: bool = False
    help: str = ""
    name: str = field(default="", init=False)

    @property
    def type(self) -> str:
        """One of "integer", "real", "flag", "choice", "list" and "text"."""
        match self.default:
            case bool():
                return "flag"
            case int():
                return "integer"
            case float() | None:
                return "real"
            case str():
                return "choice" if self.choices else "text"
            case list() | tuple():
                return "list"
        raise InvalidError(f"{self.name} cannot have the default {self.default!r}")

    def __set_name__(self, owner: object, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, model: None, owner: object = None) -> Self: ...
    @overload
    def __get__(self, model: object, owner: object = None) -> T: ...
    def __get__(self, model: Any, owner: object = None) -> Any:
        return self if model is None else model._call.parameter(self.name)


def as_text(value: object) -> str:
    """A value as the library reads it."""
    if value is None:
        return "unset"
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(as_text, value))
    return str(value)


def from_text(param: Param[Any], text: str) -> Any:
    """The value that the library writes as `text`."""
    match param.type:
        case "integer":
            return int(float(text))
        case "real":
            return None if text == "unset" else float(text)
        case "flag":
            return text == "true"
        case "list":
            return text.split(",") if text else []
    return text


def read_param(declared: CData) -> Param[Any]:
    param: Param[Any] = Param(
        _read_default(declared),
        choices=names(declared.choices),
        live=declared.live,
        required=declared.required,
        help=decode(declared.help),
    )
    param.name = decode(declared.name)
    if param.type == "real":
        param.min, param.max = declared.min, declared.max
    elif param.type in ("integer", "list"):
        param.min, param.max = int(declared.min), int(declared.max)
    return param


def _read_default(declared: CData) -> object:
    text = decode(declared.text)
    match TYPES[declared.type]:
        case "integer":
            return int(declared.initial)
        case "real":
            return None if math.isnan(declared.initial) else declared.initial
        case "flag":
            return bool(declared.initial)
        case "choice":
            return names(declared.choices)[int(declared.initial)]
        case "list":
            return text.split(",") if text else []
    return text
