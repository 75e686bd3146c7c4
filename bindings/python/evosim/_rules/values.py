"""What the translator knows of an expression: its type, its C, and perhaps its value."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Type:
    #: "bool", "int", "float", "float32", "label", "agent", "place", "cell", "list" or "record".
    #: A "thing" is a Python object, such as a module or a declaration, which has no C.
    kind: str
    #: How it is stored, which may be narrower than how it is read.
    c: str = ""
    #: A float that was written out, which takes the width of what it meets, as in NumPy.
    literal: bool = False
    labels: tuple[str, ...] = ()
    #: Its labels are those of a column, so they are all that there are, and have numbers.
    declared: bool = False
    item: "Type | None" = None
    length: int = 0
    #: A record's, each with its name in Python and in C.
    members: "tuple[tuple[str, str, Type], ...]" = ()

    @property
    def is_number(self) -> bool:
        return self.kind in _RANKS

    @property
    def is_whole(self) -> bool:
        return self.kind in ("bool", "int")

    @property
    def leaf(self) -> "Type":
        return self.item.leaf if self.item else self

    @property
    def size(self) -> int:
        return self.length * self.item.size if self.item else 1

    def declare(self, name: str) -> str:
        return self.item.declare(f"{name}[{self.length}]") if self.item else f"{self.c} {name}"

    def __str__(self) -> str:
        names = {"int": "an int", "agent": "an agent", "label": "a string", "place": "a cell"}
        return f"a list of {self.length}" if self.item else names.get(self.kind, f"a {self.kind}")


BOOL, INT = Type("bool", "bool"), Type("int", "int64_t")
FLOAT, FLOAT32 = Type("float", "double"), Type("float32", "float")
LITERAL = Type("float", "double", literal=True)
#: What the engine keeps in 32 bits, and a rule reads as a float.
NARROW = Type("float", "float")
SMALL = Type("int", "int")
AGENT, PLACE, CELL = Type("agent", "agent"), Type("place", "evo_cell"), Type("cell", "cell")
THING = Type("thing")

_RANKS = {"bool": 0, "int": 1, "float32": 3, "float": 4}
_UNKNOWN: Any = object()


@dataclass(frozen=True)
class Value:
    type: Type
    c: str = ""
    known: Any = _UNKNOWN
    #: Of a list or an agent that may be changed: the variable or column that it is.
    owner: str = ""
    #: A list that nothing else refers to.
    fresh: bool = False
    #: A list that Python would share with another name, of which the C has only a copy.
    is_copy: bool = False
    #: The C for the length of a list parameter, which only its world knows.
    count: str = ""

    @property
    def is_known(self) -> bool:
        return self.known is not _UNKNOWN

    @property
    def is_shared_list(self) -> bool:
        """Whether it is a list that has a name already, so that keeping it would copy it."""
        return bool(self.type.item) and not self.fresh and not self.is_known

    def __str__(self) -> str:
        name = getattr(self.known, "__name__", None) or getattr(self.known, "name", None)
        return str(name or repr(self.known)) if self.type is THING else str(self.type)


def known(value: Any) -> Value:
    """A Python object that is there when the rule is translated."""
    if isinstance(value, np.float32):
        return Value(FLOAT32, f"(float){c_number(float(value))}", value)
    match value := value.item() if isinstance(value, np.generic) else value:
        case bool():
            return Value(BOOL, c_number(value), value)
        case int() if -(2**63) <= value < 2**63:
            return Value(INT, f"(int64_t){c_number(int(value))}", int(value))
        case float():
            return Value(LITERAL, c_number(value), value)
        case str():
            return Value(Type("label", "int", labels=(value,)), "0", value)
    return Value(THING, known=value)


NONE = known(None)


def list_of(item: Type, length: int) -> Type:
    return Type("list", item=item, length=length)


def read_as(stored: Type) -> Type:
    """The type that a rule works in, for what is stored as another."""
    if stored.item:
        return list_of(read_as(stored.item), stored.length)
    if stored.kind == "label":
        return replace(stored, c="int")
    return stored if stored.literal else {"int": INT, "float": FLOAT}.get(stored.kind, stored)


def common(first: Type, second: Type) -> Type | None:
    """The type that holds values of both, if there is one."""
    first, second = read_as(first), read_as(second)
    if first.is_number and second.is_number:
        return max(first, second, key=lambda each: 2 if each.literal else _RANKS[each.kind])
    if first.item and second.item and first.length == second.length:
        item = common(first.item, second.item)
        return list_of(item, first.length) if item else None
    if first.kind == second.kind == "label":
        for one, other in ((first, second), (second, first)):
            if one.declared and set(other.labels) <= set(one.labels):
                return one
        return Type("label", "int", labels=tuple(dict.fromkeys(first.labels + second.labels)))
    return first if first == second and first.c else None


def c_number(number: float) -> str:
    """Exactly that number, in a form that can stand next to any operator."""
    if isinstance(number, bool):
        return str(number).lower()
    if isinstance(number, int):
        text = "-9223372036854775807 - 1" if number == -(2**63) else str(number)
    elif math.isfinite(number):
        text = repr(float(number))
    else:
        text = "(double)NAN" if math.isnan(number) else "-" * (number < 0) + "(double)INFINITY"
    return f"({text})" if text[0] in "-(" else text


def c_text(text: str) -> str:
    """A string literal, in which nothing can end the string, the line or a macro."""
    plain = b" abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:;-'"
    encoded = text.encode(errors="replace")
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in encoded) + '"'


def braced(lines: Iterable[str]) -> str:
    return "{\n" + "".join(f"    {line}\n" for line in lines) + "}"
