"""The rules of a built-in world, which are in C: what each is handed, and calls of them."""

from dataclasses import dataclass
from typing import NamedTuple

from . import numbers, places
from .values import FLOAT, INT, NONE, Type, Value
from .writer import Writer


class Role(NamedTuple):
    #: As `rule` takes it.
    on: str
    #: Each by its name in Python, with its declaration in C.
    arguments: dict[str, str]
    #: Effects that other rules of the same `on` may have, and this one may not.
    lacks: tuple[str, ...] = ()
    gives: str = "void"

    @property
    def names_in_c(self) -> list[str]:
        return [each.split()[-1].strip("*") for each in self.arguments.values()]


_ME, _ONLOOKER, _CELL = {"me": "agent *me"}, {"me": "const agent *me"}, {"cell": "cell *me"}
_DEEDS = "write move die breed claim claim_cell ask deposit add tally tell".split()  # noqa: SIM905

ROLES = {
    "agents": Role("agents", _ME),
    "senses": Role("agents", _ONLOOKER | {"senses": "senses *in"}, tuple(_DEEDS)),
    "actions": Role("agents", _ME | {"actions": "const actions *out"}),
    "choice": Role("agents", _ME | {"choice": "int choice"}),
    "own senses": Role("agents", _ME | {"senses": "senses *in"}),
    "own brain": Role("agents", _ME | {"senses": "const senses *in"}),
    "pairs": Role("pairs", {"older": "const agent *me", "younger": "const agent *younger"}),
    "cells": Role("cells", _CELL),
    "lone cells": Role("cells", _CELL, ("layers",)),
    "land": Role("land", _CELL),
    "founder": Role("founder", _ME),
    "birth": Role("birth", {"child": "agent *me", "parent": "agent *parent"}),
    "develop": Role("develop", _ME),
    "retire": Role("retire", _ME),
    "merit": Role("merit", _ONLOOKER, gives="double"),
    "colour": Role("colour", _ONLOOKER, gives="uint32_t"),
}


@dataclass(frozen=True, repr=False)
class Native:
    name: str
    role: str
    #: How many actions its world has, and the ranges of its whole numbers. It may index by either.
    actions: int
    ranges: dict[str, tuple[float, float]]

    def __repr__(self) -> str:
        return f"<rule {self.name}({', '.join(ROLES[self.role].arguments)}), in C>"

    def call(self, w: Writer, values: list[Value], named: dict[str, Value]) -> Value:
        role = ROLES[self.role]
        expected = ", ".join(role.arguments)
        if named or len(values) != len(role.arguments):
            w.refuse(f"{self.name} takes ({expected}), by position")
        if w.loops:
            w.refuse(f"{self.name} cannot be called in a loop over neighbours")
        given = role.names_in_c
        for index, (name, value) in enumerate(zip(role.names_in_c, values, strict=True)):
            if name == "choice":
                given[index] = self._known_choice(w, value)
            elif value.c != f"(*{name})":
                w.refuse(f"hand {self.name} this rule's own ({expected})")
            elif value.type.kind == "agent":
                self._check_ranges(w, value)
        w.effect(f"native:{self.name}")
        call = f"{self.name}(c, {', '.join(given)})"
        if role.gives != "void":
            return w.temp(FLOAT if role.gives == "double" else INT, call)
        w.line(f"{call};")
        return NONE

    def _known_choice(self, w: Writer, choice: Value) -> str:
        actions = Type("label", "int", labels=tuple(w.names.actions), declared=True)
        number = w.temp(INT, places.storable(w, "the choice", actions, choice)).c
        message = f"the parent's {self.name} does not know the new actions; hand it one of its own"
        w.check(f"{number} < {self.actions}", ValueError, message)
        return f"(int){number}"

    def _check_ranges(self, w: Writer, agent: Value) -> None:
        for name, (least, most) in self.ranges.items():
            if any(f"{agent.c}.{name} = " in line for line in w.lines):
                value = w.temp(INT, f"(int64_t){agent.c}.{name}")
                numbers.within(w, value, int(least), min(int(most), 2**63 - 1), name)
