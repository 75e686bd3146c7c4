"""Parameters: how they are declared, and how their values travel as text."""

import builtins
import math
import numbers
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, NoReturn, Self, TypeVar, overload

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
_ITEM_TYPES: dict[type, Any] = {str: str, bool: bool, int: numbers.Integral, float: numbers.Real}


@dataclass(eq=False)
class Param(Generic[T]):
    """A parameter of a model, or an argument of a command or report.

    Its type follows from `default`: bool, int, float, str (a choice, if there are `choices`), None
    for a real that may be unset, or a list of bool, int, float or str. `min` and `max` bound a
    number, or the length of a list. One that is `live` may change in mid-run.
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

    @property
    def _item_type(self) -> builtins.type:
        """What a list holds. An empty default stands for texts."""
        items: Any = self.default
        for kind, members in _ITEM_TYPES.items():
            if all(isinstance(item, members) for item in items):
                return kind
        raise InvalidError(f"{self.name} is {items!r}; expected a flat list of numbers or of texts")

    def _check(self) -> None:
        """Refuses options that its type would ignore."""
        is_text = self._item_type is str if self.type == "list" else self.type == "choice"
        if self.choices and not is_text:
            raise InvalidError(f"{self.name} has choices, so its default must be text")
        if self.type in ("flag", "choice", "text") and (self.min, self.max) != (None, None):
            raise InvalidError(f"{self.name} is a {self.type}, so it cannot have a min or a max")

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
            return [_item(param, item) for item in text.split(",")] if text else []
    return text


def _item(param: Param[Any], text: str) -> object:
    """A whole number stays one, so that the list is written back as the same text."""
    kind = param._item_type
    if kind is str:
        return text
    if kind is bool and text in ("true", "false"):
        return text == "true"
    with suppress(ValueError):
        number = float(text)
        if kind is not bool and number.is_integer() and (kind is int or text == str(int(number))):
            return int(text) if text.isdigit() else int(number)
        if kind is float and not math.isnan(number):
            return number
    expected = {bool: "true or false", int: "whole numbers", float: "numbers"}[kind]
    raise InvalidError(f"{param.name} has the item {text!r}; expected {expected}")


class Items(list[Any]):
    """A list parameter inside a model, where a change to it would be lost."""

    @classmethod
    def of(cls, param: Param[Any], text: str) -> Self:
        return cls(map(param._item_type, from_text(param, text)))

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a model cannot change its parameters; make a copy with list()")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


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
